//! Passes over a whole array that Rust's compiler runs on SIMD lanes: sums, dot products, and masks as bits.

use std::ops::{Add, Mul};

use fourtrack_runtime::heap::Plain;
use fourtrack_runtime::platform::{to_offset, to_usize};
use fourtrack_runtime::primitives::int;
use fourtrack_runtime::{Array, NoGc, Outcome, Param, Type, Value, primitives};

/// How many partial sums there are. `Base/collections/reductions.jl` has the same order of additions.
const LANES: usize = 32;

const ARRAY: Param = Param::Is(Type::ARRAY);
const INT: Param = Param::Is(Type::INT64);

primitives! {
    pub(crate) static PRIMITIVES;
    /// `(a, start, from, rounds)`: `start` and so many rounds of 32 floats from index `from` on, added up.
    SUM_IN_LANES "array_sum_in_lanes" [ARRAY, Any, INT, INT] -> Computed(fourtrack_runtime::primitives::element_type), Any
        => |rt, a| if a[1].ty() == Type::FLOAT32 { sum_in_lanes::<f32>(rt, a) } else { sum_in_lanes::<f64>(rt, a) };
    /// `(x, x_from, y, y_from, count)`: the dot product of so many floats of one type, from those indices on.
    DOT "array_dot" [ARRAY, INT, ARRAY, INT, INT] -> Computed(fourtrack_runtime::primitives::element_type), Any
        => |rt, a| if array(rt, a[0]).element_type() == Type::FLOAT32 { dot::<f32>(rt, a) } else { dot::<f64>(rt, a) };
    /// `(words, mask)`: stores an array of `Bool`s as the bits of a vector of words, the first in the lowest.
    PACK "array_pack!" [ARRAY, ARRAY] -> Is(Type::NOTHING), Any => pack;
}

trait Float: Plain + Send + Default + Add<Output = Self> + Mul<Output = Self> {
    fn of(value: Value) -> Option<Self>;
    fn value(self) -> Value;
}

impl Float for f32 {
    fn of(value: Value) -> Option<f32> {
        value.as_float().map(|float| float as f32)
    }

    fn value(self) -> Value {
        Value::float32(self)
    }
}

impl Float for f64 {
    fn of(value: Value) -> Option<f64> {
        value.as_float()
    }

    fn value(self) -> Value {
        Value::float(self)
    }
}

fn array(rt: &NoGc, value: Value) -> Array<'_> {
    rt.as_array(value).expect("the signature asks for an array")
}

fn total<F: Float>(lanes: &[F; LANES]) -> F {
    let four = |at: usize| lanes[at] + lanes[at + 8] + lanes[at + 16] + lanes[at + 24];
    let eight = |at: usize| four(at) + four(at + 4);
    (eight(0) + eight(2)) + (eight(1) + eight(3))
}

fn sum_in_lanes<F: Float>(rt: &NoGc, args: &[Value]) -> Outcome<Value> {
    let start = F::of(args[1]).ok_or_else(|| rt.argument_error("expected a float to start with"))?;
    let skipped = to_offset(int(args[2]));
    let count = to_usize(int(args[3]));
    let sum = Array::read([array(rt, args[0])], |[floats]: [&[F]; 1]| {
        let (first, later) = floats.get(skipped..)?.as_chunks::<LANES>().0.get(..count)?.split_first()?;
        let mut lanes = *first;
        lanes[0] = start + lanes[0];
        for round in later {
            lanes = std::array::from_fn(|lane| lanes[lane] + round[lane]);
        }
        Some(total(&lanes))
    })?;
    let sum = sum.ok_or_else(|| rt.bounds_error(args[0], &[]))?;
    rt.burn_fuel_for_bytes(count * size_of::<[F; LANES]>())?;
    Ok(sum.value())
}

fn dot<F: Float>(rt: &NoGc, args: &[Value]) -> Outcome<Value> {
    let x_skipped = to_offset(int(args[1]));
    let y_skipped = to_offset(int(args[3]));
    let count = to_usize(int(args[4]));
    let product = Array::read([array(rt, args[0]), array(rt, args[2])], |[xs, ys]: [&[F]; 2]| {
        let (x_rounds, x_rest) = xs.get(x_skipped..)?.get(..count)?.as_chunks::<LANES>();
        let (y_rounds, y_rest) = ys.get(y_skipped..)?.get(..count)?.as_chunks::<LANES>();
        let mut lanes = [F::default(); LANES];
        for (x, y) in x_rounds.iter().zip(y_rounds) {
            lanes = std::array::from_fn(|lane| lanes[lane] + x[lane] * y[lane]);
        }
        Some(x_rest.iter().zip(y_rest).fold(total(&lanes), |sum, (&x, &y)| sum + x * y))
    })?;
    let product = product.ok_or_else(|| rt.bounds_error(args[0], &[]))?;
    rt.burn_fuel_for_bytes(count.saturating_mul(2 * size_of::<F>()))?;
    Ok(product.value())
}

fn pack(rt: &NoGc, args: &[Value]) -> Outcome<Value> {
    let mask = array(rt, args[1]);
    rt.burn_fuel_for_bytes(mask.len())?;
    array(rt, args[0]).with_sources([mask], |words: &mut [u64], [verdicts]: [&[bool]; 1], _| {
        let (whole, rest) = verdicts.as_chunks();
        let mut last = [false; 64];
        last[..rest.len()].copy_from_slice(rest);
        for (index, word) in words.iter_mut().enumerate().take(whole.len() + 1) {
            *word = packed(whole.get(index).unwrap_or(&last));
        }
        Ok(Value::NOTHING)
    })
}

/// The first verdict is the lowest bit.
fn packed(verdicts: &[bool; 64]) -> u64 {
    // The product gathers the low bit of each byte in the highest byte.
    let gather =
        |eight: &[bool; 8]| (u64::from_le_bytes(eight.map(u8::from)).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8;
    let (eights, _) = verdicts.as_chunks();
    u64::from_le_bytes(std::array::from_fn(|at| gather(&eights[at])))
}
