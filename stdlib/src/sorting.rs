//! Sorting for the elements whose order is built in, and whose equals can't be told apart.

use fourtrack_runtime::{Array, Outcome, Runtime, Type, Value, primitives};

primitives! {
    pub(crate) static PRIMITIVES;
    /// Sorts an array of `Int64`, `UInt64`, `Float64` or `String` by `isless`.
    SORT_BUILT_IN "sort_built_in!" [Is(Type::ARRAY)] -> First, Any => sort;
}

fn sort(rt: &Runtime, args: &[Value]) -> Outcome<Value> {
    let array = rt.as_array(args[0]).expect("the signature asks for an array");
    rt.burn_fuel(array.len() as u64)?;
    let sorted = match array.element_type() {
        Type::INT64 => array.with_words(|words| words.sort_unstable_by_key(|&word| word as i64)),
        Type::UINT64 => array.with_words(<[u64]>::sort_unstable),
        Type::FLOAT64 => array.with_words(sort_floats),
        Type::STRING => Some(sort_strings(rt, array)?),
        _ => None,
    };
    sorted.map(|()| args[0]).ok_or_else(|| rt.argument_error("these elements have no built-in order"))
}

fn sort_floats(words: &mut [u64]) {
    const SIGN: u64 = 1 << 63;
    // As integers these keys run from -Inf to Inf. The rotation moves the negative NaNs from the start to the end.
    const NEGATIVE_NANS: u64 = !f64::NEG_INFINITY.to_bits();
    for word in words.iter_mut() {
        *word = (if *word & SIGN == 0 { *word | SIGN } else { !*word }).wrapping_sub(NEGATIVE_NANS);
    }
    words.sort_unstable();
    for word in words {
        let key = word.wrapping_add(NEGATIVE_NANS);
        *word = if key & SIGN == 0 { !key } else { key & !SIGN };
    }
}

fn sort_strings(rt: &Runtime, array: Array) -> Outcome<()> {
    let mut keyed: Vec<_> = array.items()?.into_iter().map(|string| (rt.bytes_argument(string), string)).collect();
    keyed.sort_unstable_by_key(|&(bytes, _)| bytes);
    for (index, (_, string)) in keyed.into_iter().enumerate() {
        array.store(index, string);
    }
    Ok(())
}
