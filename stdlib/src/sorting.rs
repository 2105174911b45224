//! Sorting for the elements whose order is built in, and whose equals can't be told apart.

use fourtrack_runtime::{Array, Outcome, Runtime, Type, Value, primitives};

const WORDS_IN_A_STEP: usize = 1 << 18;
const STRINGS_IN_A_STEP: usize = 1 << 16;
const SAMPLES_FOR_A_PIVOT: usize = 255;

primitives! {
    pub(crate) static PRIMITIVES;
    /// Sorts an array of `Int64`, `UInt64`, `Float64` or `String` by `isless`.
    SORT_BUILT_IN "sort_built_in!" [Is(Type::ARRAY)] -> First, Any => sort;
}

fn sort(rt: &Runtime, args: &[Value]) -> Outcome<Value> {
    let array = rt.as_array(args[0]).expect("the signature asks for an array");
    let sorted = match array.element_type() {
        Type::INT64 => array.with_words(|words| sort_in_steps(rt, words, WORDS_IN_A_STEP, |&word| word as i64)),
        Type::UINT64 => array.with_words(|words| sort_in_steps(rt, words, WORDS_IN_A_STEP, |&word| word)),
        Type::FLOAT64 => array.with_words(|words| sort_floats(rt, words)),
        Type::STRING => Some(sort_strings(rt, array)),
        _ => None,
    };
    sorted.ok_or_else(|| rt.argument_error("these elements have no built-in order"))?.map(|()| args[0])
}

/// Splits what is too long for one step around a pivot, so that a limit can stop the sort.
fn sort_in_steps<T, K: Ord>(rt: &Runtime, items: &mut [T], step: usize, key: impl Fn(&T) -> K + Copy) -> Outcome<()> {
    let mut pending = vec![items];
    while let Some(items) = pending.pop() {
        rt.burn_fuel(items.len() as u64)?;
        if items.len() <= step {
            items.sort_unstable_by_key(key);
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

fn sort_floats(rt: &Runtime, words: &mut [u64]) -> Outcome<()> {
    const SIGN: u64 = 1 << 63;
    // As integers these keys run from -Inf to Inf. The rotation moves the negative NaNs from the start to the end.
    const NEGATIVE_NANS: u64 = !f64::NEG_INFINITY.to_bits();
    for word in words.iter_mut() {
        *word = (if *word & SIGN == 0 { *word | SIGN } else { !*word }).wrapping_sub(NEGATIVE_NANS);
    }
    let outcome = sort_in_steps(rt, words, WORDS_IN_A_STEP, |&word| word);
    for word in words {
        let key = word.wrapping_add(NEGATIVE_NANS);
        *word = if key & SIGN == 0 { !key } else { key & !SIGN };
    }
    outcome
}

fn sort_strings(rt: &Runtime, array: Array) -> Outcome<()> {
    let mut keyed: Vec<_> = array.items()?.into_iter().map(|string| (rt.bytes_argument(string), string)).collect();
    sort_in_steps(rt, &mut keyed, STRINGS_IN_A_STEP, |&(bytes, _)| bytes)?;
    for (index, (_, string)) in keyed.into_iter().enumerate() {
        array.store(index, string);
    }
    Ok(())
}
