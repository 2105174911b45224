//! Integers of any size. A script holds one as a `String`, so the collector frees it and the memory limit counts it.
//! The string has the 64-bit words of the magnitude, lowest first, and one more byte if the number is negative.

use dashu_int::ops::{BitTest, UnsignedAbs};
use dashu_int::{IBig, Sign, UBig, Word};
use fourtrack_runtime::platform::to_offset;
use fourtrack_runtime::primitives::int;
use fourtrack_runtime::{IntegerFormat, NoGc, Outcome, Param, Type, Value, primitives};

use crate::big_steps::{STEP, Stepper};
use crate::text::numbers::{base, digit_character};

/// The operations that take linear time can't be interrupted, so a number may have at most this many bits.
const MOST_BITS: u64 = 1 << 24;
/// How many products of two words one unit of fuel pays for.
const WORK_PER_FUEL: u64 = 128;

const BIG: Param = Param::Is(Type::STRING);
const INT: Param = Param::Is(Type::INT64);

primitives! {
    pub(crate) static PRIMITIVES;
    BIG_FROM_INTEGER "big_from_integer" [Integer] -> Is(Type::STRING), Checked => |rt, a| {
        let number = rt.as_integer(a[0]).expect("the signature asks for an integer");
        let is_signed = IntegerFormat::of(a[0].ty()).is_some_and(|format| format.signed);
        store(rt, if is_signed { number.into() } else { (number as u128).into() })
    };
    /// The float must be a whole number.
    BIG_FROM_FLOAT "big_from_float" [Is(Type::FLOAT64)] -> Is(Type::STRING), Checked
        => |rt, a| store(rt, a[0].as_float().and_then(|float| IBig::try_from(float).ok()).unwrap_or_default());
    /// `(digits, base)`: from a string with the value of one digit in each byte, highest first.
    BIG_FROM_DIGITS "big_from_digits" [BIG, INT] -> Is(Type::STRING), Checked => |rt, a| {
        let digits = rt.text_argument(a[0]).read()?;
        let base = base(rt, a[1])?;
        check_size(rt, digits.len() as u64 * u64::from(base.ilog2()))?;
        let number = in_steps(rt, |steps| steps.number(digits, base))?.map(IBig::from);
        store(rt, number.ok_or_else(|| rt.argument_error("a digit is too large for the base"))?)
    };
    BIG_TO_FLOAT "big_to_float" [BIG] -> Is(Type::FLOAT64), Pure
        => |rt, a| Ok(Value::float(load(rt, a[0])?.to_f64().value()));
    /// `(number, i)`: the `i`th word of the magnitude, or zero.
    BIG_WORD "big_word" [BIG, INT] -> Is(Type::UINT64), Pure => |rt, a| {
        let word = rt.text_argument(a[0]).peek().as_chunks().0.get(to_offset(int(a[1])));
        Ok(Value::uint(word.copied().map_or(0, u64::from_le_bytes)))
    };
    /// `(number, base)`: the digits of its magnitude.
    BIG_TEXT "big_text" [BIG, INT] -> Is(Type::STRING), Checked => |rt, a| {
        let base = base(rt, a[1])?;
        let digits = in_steps(rt, |steps| steps.digits(&magnitude(rt, a[0])?, base))?;
        rt.string_from_bytes(&digits.into_iter().map(|digit| digit_character(digit, base)).collect::<Vec<_>>())
    };
    BIG_COMPARE "big_compare" [BIG, BIG] -> Is(Type::INT64), Pure => |rt, a| Ok(Value::int(load(rt, a[0])?.cmp(&load(rt, a[1])?) as i64));
    BIG_ADD "big_add" [BIG, BIG] -> Is(Type::STRING), Checked => |rt, a| store(rt, load(rt, a[0])? + load(rt, a[1])?);
    BIG_SUB "big_sub" [BIG, BIG] -> Is(Type::STRING), Checked => |rt, a| store(rt, load(rt, a[0])? - load(rt, a[1])?);
    BIG_MUL "big_mul" [BIG, BIG] -> Is(Type::STRING), Checked => |rt, a| {
        let product = in_steps(rt, |steps| steps.product(&magnitude(rt, a[0])?, &magnitude(rt, a[1])?))?;
        store(rt, sign(rt, a[0]) * sign(rt, a[1]) * product)
    };
    BIG_DIV "big_div" [BIG, BIG] -> Is(Type::STRING), Checked => |rt, a| {
        let quotient = in_steps(rt, |steps| steps.quotient(&magnitude(rt, a[0])?, &divisor(rt, a[1])?))?;
        store(rt, sign(rt, a[0]) * sign(rt, a[1]) * quotient)
    };
    BIG_REM "big_rem" [BIG, BIG] -> Is(Type::STRING), Checked => |rt, a| {
        let remainder = in_steps(rt, |steps| steps.remainder(&magnitude(rt, a[0])?, &divisor(rt, a[1])?))?;
        store(rt, sign(rt, a[0]) * remainder)
    };
    BIG_GCD "big_gcd" [BIG, BIG] -> Is(Type::STRING), Checked
        => |rt, a| store(rt, in_steps(rt, |steps| steps.gcd(magnitude(rt, a[0])?, magnitude(rt, a[1])?))?.into());
    /// `(base, exponent, modulus)`: of their magnitudes.
    BIG_POWERMOD "big_powermod" [BIG, BIG, BIG] -> Is(Type::STRING), Checked => |rt, a| {
        let modulus = divisor(rt, a[2])?;
        if modulus.is_one() {
            return store(rt, IBig::ZERO);
        }
        let power = in_steps(rt, |steps| steps.modular_power(&magnitude(rt, a[0])?, &magnitude(rt, a[1])?, &modulus))?;
        store(rt, power.into())
    };
    BIG_AND "big_and" [BIG, BIG] -> Is(Type::STRING), Checked => |rt, a| store(rt, load(rt, a[0])? & load(rt, a[1])?);
    BIG_OR "big_or" [BIG, BIG] -> Is(Type::STRING), Checked => |rt, a| store(rt, load(rt, a[0])? | load(rt, a[1])?);
    BIG_XOR "big_xor" [BIG, BIG] -> Is(Type::STRING), Checked => |rt, a| store(rt, load(rt, a[0])? ^ load(rt, a[1])?);
    /// Left, or right for a negative count.
    BIG_SHIFT "big_shift" [BIG, INT] -> Is(Type::STRING), Any => |rt, a| {
        let number = load(rt, a[0])?;
        let count = int(a[1]).unsigned_abs();
        if int(a[1]) < 0 || number.is_zero() {
            return store(rt, number >> count.min(MOST_BITS) as usize);
        }
        check_size(rt, count)?;
        store(rt, number << count as usize)
    };
    /// The exponent is read as unsigned.
    BIG_POW "big_pow" [BIG, INT] -> Is(Type::STRING), Any => |rt, a| {
        let base = magnitude(rt, a[0])?;
        let exponent = int(a[1]) as u64;
        check_size(rt, (base.bit_len() as u64).saturating_sub(1).saturating_mul(exponent))?;
        let sign = if exponent % 2 == 1 { sign(rt, a[0]) } else { Sign::Positive };
        store(rt, sign * in_steps(rt, |steps| steps.power(&base, exponent))?)
    };
    /// The whole part of the root of the magnitude.
    BIG_SQRT "big_sqrt" [BIG] -> Is(Type::STRING), Checked
        => |rt, a| store(rt, in_steps(rt, |steps| steps.root(&magnitude(rt, a[0])?))?.into());
}

fn sign(rt: &NoGc, value: Value) -> Sign {
    if rt.text_argument(value).len().is_multiple_of(8) { Sign::Positive } else { Sign::Negative }
}

fn magnitude(rt: &NoGc, value: Value) -> Outcome<UBig> {
    check_size(rt, 8 * (rt.text_argument(value).len() as u64).saturating_sub(1))?;
    Ok(UBig::from_le_bytes(rt.text_argument(value).read()?.as_chunks::<8>().0.as_flattened()))
}

fn load(rt: &NoGc, value: Value) -> Outcome<IBig> {
    Ok(sign(rt, value) * magnitude(rt, value)?)
}

fn store(rt: &NoGc, number: IBig) -> Outcome<Value> {
    let is_negative = number.sign() == Sign::Negative;
    let magnitude = number.unsigned_abs();
    check_size(rt, magnitude.bit_len() as u64)?;
    rt.build_string(8 * magnitude.bit_len().div_ceil(64) + usize::from(is_negative), |room| {
        for (place, word) in room.as_chunks_mut::<{ size_of::<Word>() }>().0.iter_mut().zip(magnitude.as_words()) {
            *place = word.to_le_bytes();
        }
    })
}

fn in_steps<T>(rt: &NoGc, run: impl FnOnce(&Stepper) -> Outcome<T>) -> Outcome<T> {
    run(&Stepper { step: STEP, pay: &|work| rt.burn_fuel(work / WORK_PER_FUEL) })
}

fn check_size(rt: &NoGc, bits: u64) -> Outcome<()> {
    let refusal = || rt.throw_message("OverflowError", format!("a BigInt may have at most {MOST_BITS} bits"));
    if bits <= MOST_BITS { Ok(()) } else { Err(refusal()) }
}

fn divisor(rt: &NoGc, value: Value) -> Outcome<UBig> {
    Some(magnitude(rt, value)?).filter(|number| !number.is_zero()).ok_or_else(|| rt.throw_new("DivideError", &[]))
}
