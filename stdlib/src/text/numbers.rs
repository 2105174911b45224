//! Numbers as text, and floats from text.

use fourtrack_runtime::platform::to_usize;
use fourtrack_runtime::primitives::int;
use fourtrack_runtime::{IntegerFormat, NoGc, Outcome, Runtime, Type, Value, primitives};
use smallvec::SmallVec;

use super::{INT, STRING, span};

const DIGITS: &[u8; 62] = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
/// The significant digits of a float that is shown compactly.
const COMPACT_DIGITS: usize = 6;

primitives! {
    pub(crate) static PRIMITIVES;
    /// `(integer, base, pad)`: at least `pad` digits, after any sign.
    INTEGER_TEXT "integer_text" [Integer, Is(Type::INT64), Is(Type::INT64)] -> Is(Type::STRING), Checked => integer_text;
    /// `(float, compact)`: the fewest digits that read back as the same float, and no more than six if compact.
    FLOAT_TEXT "float_text" [Float, Is(Type::BOOL)] -> Is(Type::STRING), Pure
        => |rt, a| Ok(rt.string(&float_text(a[0], a[1] == Value::bool(true))));
    /// `(F, span)`: the nearest float of that type, or `nothing`.
    TEXT_TO_FLOAT "text_to_float" [Is(Type::TYPE), STRING, INT, INT] -> Computed(float_or_nothing), Checked => |rt, a| {
        let written = std::str::from_utf8(span(rt, &a[1..])?).unwrap_or_default();
        Ok(parse_float(rt.type_argument(a[0]), written.trim()).unwrap_or(Value::NOTHING))
    };
}

pub(crate) fn base(rt: &NoGc, value: Value) -> Outcome<u32> {
    match int(value) {
        base @ 2..=62 => Ok(base as u32),
        _ => Err(rt.throw_new("DomainError", &[value, rt.string("the base must be between 2 and 62")])),
    }
}

pub(crate) fn digit_character(digit: u8, base: u32) -> u8 {
    let character = DIGITS[usize::from(digit)];
    if base <= 36 { character.to_ascii_lowercase() } else { character }
}

fn integer_text(rt: &NoGc, args: &[Value]) -> Outcome<Value> {
    let number = rt.as_integer(args[0]).expect("the signature asks for an integer");
    let base = base(rt, args[1])?;
    let negative = number < 0 && IntegerFormat::of(args[0].ty()).is_some_and(|format| format.signed);
    let mut rest = if negative { number.unsigned_abs() } else { number as u128 };
    let mut digits = SmallVec::<[u8; 64]>::new();
    while rest > 0 {
        let quotient = match u64::try_from(rest) {
            _ if base.is_power_of_two() => rest >> base.ilog2(),
            // A division of 128 bits is a call.
            Ok(word) => u128::from(word / u64::from(base)),
            Err(_) => rest / u128::from(base),
        };
        digits.push(digit_character((rest - quotient * u128::from(base)) as u8, base));
        rest = quotient;
    }
    rt.build_string(digits.len().max(to_usize(int(args[2]).max(0))).saturating_add(negative.into()), |room| {
        room.fill(b'0');
        for (place, digit) in room.iter_mut().rev().zip(digits) {
            *place = digit;
        }
        if negative {
            room[0] = b'-';
        }
    })
}

pub(super) fn float_text(value: Value, compact: bool) -> String {
    let x = value.as_float().expect("the signature asks for a float");
    let sign = if x.is_sign_negative() { "-" } else { "" };
    match x.classify() {
        std::num::FpCategory::Nan => return "NaN".into(),
        std::num::FpCategory::Infinite => return format!("{sign}Inf"),
        std::num::FpCategory::Zero => return format!("{sign}0.0"),
        _ => {}
    }
    let mut buffer = ryu::Buffer::new();
    let is_single = value.ty() == Type::FLOAT32;
    let shortest = if is_single { buffer.format_finite(x.abs() as f32) } else { buffer.format_finite(x.abs()) };
    if !compact && (0.001..1e5).contains(&x.abs()) {
        return [sign, shortest].concat();
    }
    let (mut digits, mut exponent) = decimal_parts(shortest);
    if compact && digits.len() > COMPACT_DIGITS {
        (digits, exponent) = decimal_parts(&format!("{:.*e}", COMPACT_DIGITS - 1, x.abs()));
    }
    let with_point = |whole: usize| {
        let padded = format!("{digits:0<width$}", width = whole + 1);
        format!("{sign}{}.{}", &padded[..whole], &padded[whole..])
    };
    // A zero after the point must be a true digit, also when the others are rounded.
    let hides_fraction = compact && exponent + 1 >= digits.len() as i32 && (x - x.round()).abs() > 0.05;
    match exponent {
        -4..0 => format!("{sign}0.{}{digits}", "0".repeat((-exponent - 1) as usize)),
        0..6 if !hides_fraction => with_point(exponent as usize + 1),
        _ => format!("{}e{exponent}", with_point(1)),
    }
}

/// The significant digits of a positive decimal number, and the power of ten of the first.
fn decimal_parts(written: &str) -> (String, i32) {
    let (mantissa, exponent) = written.split_once('e').unwrap_or((written, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = [whole, fraction].concat();
    let leading_zeros = digits.len() - digits.trim_start_matches('0').len();
    let exponent: i32 = exponent.parse().expect("a formatted float has a valid exponent");
    (digits.trim_matches('0').into(), exponent + whole.len() as i32 - 1 - leading_zeros as i32)
}

fn float_or_nothing(rt: &Runtime, args: &[Type]) -> Type {
    match rt.types.as_type_singleton(args[0]) {
        Some(float @ (Type::FLOAT32 | Type::FLOAT64)) => rt.types.union(&[float, Type::NOTHING]),
        _ => Type::ANY,
    }
}

fn parse_float(ty: Type, written: &str) -> Option<Value> {
    let value = match ty {
        Type::FLOAT32 => Value::float32(written.parse().ok()?),
        Type::FLOAT64 => Value::float(written.parse().ok()?),
        _ => return None,
    };
    // Julia refuses a number that is out of range, where Rust rounds it to zero or infinity.
    let has_magnitude = written.bytes().take_while(|byte| !b"eE".contains(byte)).any(|it| (b'1'..=b'9').contains(&it));
    let x = value.as_float()?;
    (!has_magnitude || x != 0.0 && x.is_finite()).then_some(value)
}
