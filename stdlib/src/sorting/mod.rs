//! Sorting for the elements whose order is built in.

mod counting;

use std::ops::Range;

use fourtrack_runtime::limits::Limits;
use fourtrack_runtime::platform::to_usize;
use fourtrack_runtime::primitives::int;
use fourtrack_runtime::{Array, ChargedVec, NoGc, Outcome, Thrown, Type, Value, primitives};

use counting::{Tally, sort_by_digits};

const WORDS_IN_A_STEP: usize = 1 << 18;
const STRINGS_IN_A_STEP: usize = 1 << 16;
const BYTES_IN_A_STEP: usize = 1 << 24;
const SAMPLES_FOR_A_PIVOT: usize = 255;
const SIGN: u64 = 1 << 63;

primitives! {
    pub(crate) static PRIMITIVES;
    /// Sorts an array of `Int64`, `UInt64`, `Float64` or `String` by `isless`.
    /// Of numbers, only those that belong from the first index to the second need end in their places.
    SORT_BUILT_IN "sort_built_in!" [Is(Type::ARRAY), Is(Type::INT64), Is(Type::INT64)] -> First, Any => sort;
    /// The indices that would stably sort an array of `Int64`, `UInt64` or `Float64`, or sort it in reverse.
    SORTPERM_BUILT_IN "sortperm_built_in" [Is(Type::ARRAY), Is(Type::BOOL)] -> Is(Type::ARRAY), Any => sorting_indices;
}

fn sort(rt: &NoGc, args: &[Value]) -> Outcome<Value> {
    let array = rt.as_array(args[0]).expect("the signature asks for an array");
    let offset = |index: i64| to_usize(index.max(0)).min(array.len());
    let wanted = offset(int(args[1]).saturating_sub(1))..offset(int(args[2]));
    match array.element_type() {
        Type::INT64 => sort_words(array, wanted, |word| word ^ SIGN, |key| key ^ SIGN)?,
        Type::UINT64 => sort_words(array, wanted, |word| word, |key| key)?,
        Type::FLOAT64 => sort_words(array, wanted, key_of_float, float_of_key)?,
        Type::STRING => sort_strings(rt, array)?,
        _ => return Err(no_order(rt)),
    }
    Ok(args[0])
}

fn sorting_indices(rt: &NoGc, args: &[Value]) -> Outcome<Value> {
    let array = rt.as_array(args[0]).expect("the signature asks for an array");
    let indices = rt.new_array(rt.types.array_type(Type::INT64, 1), &[array.len()])?;
    // At most, each item is paired with its index, and the indices are then copied out.
    let _working = rt.limits().reserve(array.len() * (size_of::<u128>() + size_of::<u64>()))?;
    let flip = if args[1] == Value::bool(true) { u64::MAX } else { 0 };
    let key_in_ties = |word: u64| if f64::from_bits(word).is_nan() { u64::MAX } else { key_of_float(word) };
    let found = match array.element_type() {
        Type::INT64 => indices_by(array, |word| word ^ SIGN ^ flip)?,
        Type::UINT64 => indices_by(array, |word| word ^ flip)?,
        Type::FLOAT64 => indices_by(array, |word| key_in_ties(word) ^ flip)?,
        _ => return Err(no_order(rt)),
    };
    indices.with_words(.., |words, _| {
        words.copy_from_slice(&found);
        Ok(())
    })?;
    Ok(indices.value())
}

fn indices_by(array: Array, key: impl Fn(u64) -> u64 + Send) -> Outcome<Vec<u64>> {
    array.with_words(.., move |words, limits| {
        let in_order = 1..=words.len() as u64;
        if is_sorted(limits, words, WORDS_IN_A_STEP, |&word| key(word))? {
            return limits.burn_fuel(words.len() as u64).map(|()| in_order.collect());
        }
        // Equal keys must keep their order, so only keys that fall strictly can be reversed.
        if words.is_sorted_by(|&one, &next| key(one) > key(next)) {
            return limits.burn_fuel(words.len() as u64).map(|()| in_order.rev().collect());
        }
        if let Some(tally) = Tally::of(words, &key) {
            return limits.burn_fuel(words.len() as u64).map(|()| tally.indices(words, key));
        }
        let with_index = |(&word, index): (&u64, u128)| u128::from(key(word)) << 64 | index;
        let mut pairs: Vec<u128> = words.iter().zip(1..).map(with_index).collect();
        sort_in_steps(limits, &mut pairs, WORDS_IN_A_STEP, |&pair| pair, <[_]>::sort_unstable)?;
        Ok(pairs.into_iter().map(|pair| pair as u64).collect())
    })
}

fn no_order(rt: &NoGc) -> Thrown {
    rt.argument_error("these elements have no built-in order")
}

/// Splits what is too long for one step around a pivot, so that a limit can stop the sort.
fn sort_in_steps<T, K: Ord>(
    limits: Limits,
    items: &mut [T],
    step: usize,
    key: impl Fn(&T) -> K + Copy,
    sort_step: impl Fn(&mut [T]),
) -> Outcome<()> {
    let mut pending = vec![items];
    while let Some(items) = pending.pop() {
        limits.burn_fuel(items.len() as u64)?;
        if items.len() <= step {
            sort_step(items);
            continue;
        } else if is_sorted(limits, items, step, key)? {
            continue;
        }
        let mut sample: Vec<K> = items.iter().step_by(items.len() / SAMPLES_FOR_A_PIVOT.min(step)).map(key).collect();
        sample.sort_unstable();
        let pivot = &sample[sample.len() / 2];
        let (lower, mut upper) = partition(limits, items, step, |item| key(item) < *pivot)?;
        if lower.is_empty() {
            // The pivot is the least item, so its equals are in place.
            (_, upper) = partition(limits, upper, step, |item| key(item) == *pivot)?;
        }
        pending.extend([upper, lower]);
    }
    Ok(())
}

fn is_sorted<T, K: Ord>(limits: Limits, items: &[T], step: usize, key: impl Fn(&T) -> K + Copy) -> Outcome<bool> {
    for start in (0..items.len()).step_by(step) {
        limits.burn_fuel(1)?;
        // The steps overlap by one item.
        if !items[start..items.len().min(start + step + 1)].is_sorted_by_key(key) {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Moves the items for which `goes_first` holds before the others, and gives both parts.
fn partition<'a, T>(
    limits: Limits,
    items: &'a mut [T],
    step: usize,
    goes_first: impl Fn(&T) -> bool,
) -> Outcome<(&'a mut [T], &'a mut [T])> {
    let mut first_part = 0;
    for start in (0..items.len()).step_by(step) {
        let end = items.len().min(start + step);
        limits.burn_fuel((end - start) as u64)?;
        for index in start..end {
            // Always swapping spares a branch that can't be predicted.
            let is_first = goes_first(&items[index]);
            items.swap(first_part, index);
            first_part += usize::from(is_first);
        }
    }
    Ok(items.split_at_mut(first_part))
}

/// Gives the keys that belong in a range, once the lesser ones lie before it and the greater ones after it.
fn select(keys: &mut [u64], wanted: Range<usize>) -> &mut [u64] {
    if wanted.is_empty() {
        return &mut [];
    }
    let leading = if wanted.end < keys.len() { keys.select_nth_unstable(wanted.end).0 } else { keys };
    if wanted.start > 0 { leading.select_nth_unstable(wanted.start - 1).2 } else { leading }
}

/// Sorts words in the order of their keys, from which `word` gives them back.
fn sort_words(
    array: Array,
    wanted: Range<usize>,
    key: impl Fn(u64) -> u64 + Send,
    word: impl Fn(u64) -> u64 + Send,
) -> Outcome<()> {
    array.with_words(.., move |words, limits| {
        if let Some(tally) = Tally::of(words, &key) {
            limits.burn_fuel(words.len() as u64)?;
            tally.write_sorted(words, word);
            return Ok(());
        }
        for item in words.iter_mut() {
            *item = key(*item);
        }
        let outcome = sort_in_steps(limits, select(words, wanted), WORDS_IN_A_STEP, |&key| key, sort_by_digits);
        for item in words.iter_mut() {
            *item = word(*item);
        }
        outcome
    })
}

/// Keys run from -Inf to Inf. Taking this off moves the negative NaNs from the start to the end.
const NEGATIVE_NANS: u64 = !f64::NEG_INFINITY.to_bits();

fn key_of_float(word: u64) -> u64 {
    (if word & SIGN == 0 { word | SIGN } else { !word }).wrapping_sub(NEGATIVE_NANS)
}

fn float_of_key(key: u64) -> u64 {
    let key = key.wrapping_add(NEGATIVE_NANS);
    if key & SIGN == 0 { !key } else { key & !SIGN }
}

fn sort_strings<'rt>(rt: &'rt NoGc, array: Array) -> Outcome<()> {
    let with_bytes = |index| array.item(index).map(|string| (rt.text_argument(string).peek(), string));
    let mut keyed = ChargedVec::<_>::try_collect(rt.limits(), (0..array.len()).map(with_bytes))?;
    // One comparison may read a whole string, so long strings make a step shorter.
    let longest = keyed.iter().map(|(bytes, _)| bytes.len()).max().unwrap_or(0);
    let step = (BYTES_IN_A_STEP / longest.max(1)).clamp(2, STRINGS_IN_A_STEP);
    let sort_step = |step: &mut [(&[u8], Value)]| step.sort_unstable_by_key(|&(bytes, _)| bytes);
    let meter = rt.meter();
    let key = |&(bytes, _): &(&'rt [u8], Value)| {
        meter.spend_on_bytes(bytes.len());
        bytes
    };
    sort_in_steps(rt.limits(), &mut keyed, step, key, sort_step)?;
    for (index, &(_, string)) in keyed.iter().enumerate() {
        array.store(index, string);
    }
    Ok(())
}
