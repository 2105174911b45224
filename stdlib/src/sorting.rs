//! Sorting for the elements whose order is built in, and whose equals can't be told apart.

use fourtrack_runtime::{Array, Outcome, Runtime, Type, Value, primitives};

const WORDS_IN_A_STEP: usize = 1 << 19;
const STRINGS_IN_A_STEP: usize = 1 << 17;

primitives! {
    pub(crate) static PRIMITIVES;
    /// Sorts an array of `Int64`, `UInt64`, `Float64` or `String` by `isless`.
    SORT_BUILT_IN "sort_built_in!" [Is(Type::ARRAY)] -> First, Any => sort;
}

fn sort(rt: &Runtime, args: &[Value]) -> Outcome<Value> {
    let array = rt.as_array(args[0]).expect("the signature asks for an array");
    rt.burn_fuel(array.len() as u64)?;
    let sorted = match array.element_type() {
        Type::INT64 => array.with_words(|words| sort_in_steps(rt, words, WORDS_IN_A_STEP, |&word| word as i64)),
        Type::UINT64 => array.with_words(|words| sort_in_steps(rt, words, WORDS_IN_A_STEP, |&word| word)),
        Type::FLOAT64 => array.with_words(|words| sort_floats(rt, words)),
        Type::STRING => Some(sort_strings(rt, array)),
        _ => None,
    };
    sorted.ok_or_else(|| rt.argument_error("these elements have no built-in order"))?.map(|()| args[0])
}

/// Splits what is too long for one step at its median, so that a limit can stop the sort.
fn sort_in_steps<T, K: Ord>(rt: &Runtime, items: &mut [T], step: usize, key: impl Fn(&T) -> K + Copy) -> Outcome<()> {
    rt.burn_fuel(items.len() as u64)?;
    if items.len() <= step {
        items.sort_unstable_by_key(key);
        return Ok(());
    }
    let (lower, _, upper) = items.select_nth_unstable_by_key(items.len() / 2, key);
    sort_in_steps(rt, lower, step, key)?;
    sort_in_steps(rt, upper, step, key)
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
