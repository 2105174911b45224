//! Sorting for the elements whose order is built in.

mod counting;

use fourtrack_runtime::{Array, Outcome, Runtime, Thrown, Type, Value, primitives};

use counting::{Tally, sort_by_digits};

const WORDS_IN_A_STEP: usize = 1 << 18;
const STRINGS_IN_A_STEP: usize = 1 << 16;
const SAMPLES_FOR_A_PIVOT: usize = 255;
const SIGN: u64 = 1 << 63;

primitives! {
    pub(crate) static PRIMITIVES;
    /// Sorts an array of `Int64`, `UInt64`, `Float64` or `String` by `isless`.
    SORT_BUILT_IN "sort_built_in!" [Is(Type::ARRAY)] -> First, Any => sort;
    /// The indices that would stably sort an array of `Int64`, `UInt64` or `Float64`, or sort it in reverse.
    SORTPERM_BUILT_IN "sortperm_built_in" [Is(Type::ARRAY), Is(Type::BOOL)] -> Is(Type::ARRAY), Any => sorting_indices;
}

fn sort(rt: &Runtime, args: &[Value]) -> Outcome<Value> {
    let array = rt.as_array(args[0]).expect("the signature asks for an array");
    let sorted = match array.element_type() {
        Type::INT64 => array.with_words(|words| sort_words(rt, words, |word| word ^ SIGN, |key| key ^ SIGN)),
        Type::UINT64 => array.with_words(|words| sort_words(rt, words, |word| word, |key| key)),
        Type::FLOAT64 => array.with_words(|words| sort_words(rt, words, key_of_float, float_of_key)),
        Type::STRING => Some(sort_strings(rt, array)),
        _ => None,
    };
    sorted.ok_or_else(|| no_order(rt))?.map(|()| args[0])
}

fn sorting_indices(rt: &Runtime, args: &[Value]) -> Outcome<Value> {
    let array = rt.as_array(args[0]).expect("the signature asks for an array");
    // Making this first lets the memory limit refuse the work.
    let indices = rt.new_array(rt.array_type(Type::INT64, 1), &[array.len()])?;
    let flip = if args[1] == Value::bool(true) { u64::MAX } else { 0 };
    let key_in_ties = |word: u64| if f64::from_bits(word).is_nan() { u64::MAX } else { key_of_float(word) };
    let found = match array.element_type() {
        Type::INT64 => array.with_words(|words| indices_by(rt, words, |word| word ^ SIGN ^ flip)),
        Type::UINT64 => array.with_words(|words| indices_by(rt, words, |word| word ^ flip)),
        _ => array.with_words(|words| indices_by(rt, words, |word| key_in_ties(word) ^ flip)),
    };
    let found = found.ok_or_else(|| no_order(rt))??;
    indices.with_words(|words| words.copy_from_slice(&found));
    Ok(indices.value())
}

fn indices_by(rt: &Runtime, words: &[u64], key: impl Fn(u64) -> u64) -> Outcome<Vec<u64>> {
    if let Some(tally) = Tally::of(words, &key) {
        return rt.burn_fuel(words.len() as u64).map(|()| tally.indices(words, key));
    }
    let with_index = |(&word, index): (&u64, u128)| u128::from(key(word)) << 64 | index;
    let mut pairs: Vec<u128> = words.iter().zip(1..).map(with_index).collect();
    sort_in_steps(rt, &mut pairs, WORDS_IN_A_STEP, |&pair| pair, <[_]>::sort_unstable)?;
    Ok(pairs.into_iter().map(|pair| pair as u64).collect())
}

fn no_order(rt: &Runtime) -> Thrown {
    rt.argument_error("these elements have no built-in order")
}

/// Splits what is too long for one step around a pivot, so that a limit can stop the sort.
fn sort_in_steps<T, K: Ord>(
    rt: &Runtime,
    items: &mut [T],
    step: usize,
    key: impl Fn(&T) -> K + Copy,
    sort_step: impl Fn(&mut [T]),
) -> Outcome<()> {
    let mut pending = vec![items];
    while let Some(items) = pending.pop() {
        rt.burn_fuel(items.len() as u64)?;
        if items.len() <= step {
            sort_step(items);
            continue;
        } else if items.is_sorted_by_key(key) {
            continue;
        }
        let mut sample: Vec<K> = items.iter().step_by(items.len() / SAMPLES_FOR_A_PIVOT).map(key).collect();
        sample.sort_unstable();
        let pivot = &sample[sample.len() / 2];
        let (lower, mut upper) = partition(rt, items, step, |item| key(item) < *pivot)?;
        if lower.is_empty() {
            // The pivot is the least item, so its equals are in place.
            (_, upper) = partition(rt, upper, step, |item| key(item) == *pivot)?;
        }
        pending.extend([upper, lower]);
    }
    Ok(())
}

/// Moves the items for which `goes_first` holds before the others, and gives both parts.
fn partition<'a, T>(
    rt: &Runtime,
    items: &'a mut [T],
    step: usize,
    goes_first: impl Fn(&T) -> bool,
) -> Outcome<(&'a mut [T], &'a mut [T])> {
    let mut first_part = 0;
    for start in (0..items.len()).step_by(step) {
        let end = items.len().min(start + step);
        rt.burn_fuel((end - start) as u64)?;
        for index in start..end {
            // Always swapping spares a branch that can't be predicted.
            let is_first = goes_first(&items[index]);
            items.swap(first_part, index);
            first_part += usize::from(is_first);
        }
    }
    Ok(items.split_at_mut(first_part))
}

/// Sorts words in the order of their keys, from which `word` gives them back.
fn sort_words(rt: &Runtime, words: &mut [u64], key: impl Fn(u64) -> u64, word: impl Fn(u64) -> u64) -> Outcome<()> {
    if let Some(tally) = Tally::of(words, &key) {
        rt.burn_fuel(words.len() as u64)?;
        tally.write_sorted(words, word);
        return Ok(());
    }
    words.iter_mut().for_each(|item| *item = key(*item));
    let outcome = sort_in_steps(rt, words, WORDS_IN_A_STEP, |&key| key, sort_by_digits);
    words.iter_mut().for_each(|item| *item = word(*item));
    outcome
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

fn sort_strings(rt: &Runtime, array: Array) -> Outcome<()> {
    let mut keyed: Vec<_> = array.items()?.into_iter().map(|string| (rt.bytes_argument(string), string)).collect();
    let sort_step = |step: &mut [(&[u8], Value)]| step.sort_unstable_by_key(|&(bytes, _)| bytes);
    sort_in_steps(rt, &mut keyed, STRINGS_IN_A_STEP, |&(bytes, _)| bytes, sort_step)?;
    for (index, (_, string)) in keyed.into_iter().enumerate() {
        array.store(index, string);
    }
    Ok(())
}
