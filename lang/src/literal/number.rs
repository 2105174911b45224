//! Numbers. A literal's form and length decide its type.

use crate::ast::Literal;
use crate::diagnostic::Diagnostic;
use crate::source::Span;

/// The value of a number's text, which may start with a sign.
pub fn number(text: &str, span: Span) -> Result<Literal, Diagnostic> {
    if let Ok(value) = text.parse() {
        return Ok(Literal::Int64(value));
    }
    let signed = text.trim_start_matches('+').replace('_', "").replace('−', "-");
    let magnitude = signed.trim_start_matches('-');
    let literal = match magnitude.split_at_checked(2) {
        Some(("0x", digits)) if digits.contains(['p', 'P']) => {
            hexadecimal_float(digits).map(|value| Literal::Float64(if signed == magnitude { value } else { -value }))
        }
        Some(("0x", _)) => unsigned(magnitude, 4),
        Some(("0o", _)) => unsigned(magnitude, 3),
        Some(("0b", _)) => unsigned(magnitude, 1),
        _ if magnitude.contains('f') => signed.replace('f', "e").parse().ok().map(Literal::Float32),
        _ if magnitude.contains(['.', 'e', 'E']) => signed.parse().ok().map(Literal::Float64),
        _ => {
            let fitting = signed.parse().map(Literal::Int64).or_else(|_| signed.parse().map(Literal::Int128));
            Some(fitting.unwrap_or_else(|_| Literal::BigInt(signed.as_str().into())))
        }
    };
    let message = match literal {
        Some(Literal::Float32(value)) if value.is_infinite() => format!("`{text}` is too large for a Float32"),
        Some(Literal::Float64(value)) if value.is_infinite() => format!("`{text}` is too large for a Float64"),
        Some(literal) => return Ok(literal),
        None => format!("`{text}` is not a valid number"),
    };
    Err(Diagnostic::syntax(message, span))
}

/// The smallest unsigned type that holds the digits after the prefix, leading zeros included.
fn unsigned(text: &str, bits_per_digit: u32) -> Option<Literal> {
    let digits = &text[2..];
    let radix = 1 << bits_per_digit;
    let first = digits.chars().next()?.to_digit(radix)?;
    if !digits.chars().all(|digit| digit.is_digit(radix)) {
        return None;
    }
    let bits = (digits.len() - 1) * bits_per_digit as usize + first.max(1).ilog2() as usize + 1;
    Some(match (bits, u128::from_str_radix(digits, radix)) {
        (..=8, Ok(value)) => Literal::UInt8(value as u8),
        (..=16, Ok(value)) => Literal::UInt16(value as u16),
        (..=32, Ok(value)) => Literal::UInt32(value as u32),
        (..=64, Ok(value)) => Literal::UInt64(value as u64),
        (..=128, Ok(value)) => Literal::UInt128(value),
        _ => Literal::BigInt(text.into()),
    })
}

/// Reads `1.8p3`, rounding once, to the nearest and to even.
fn hexadecimal_float(text: &str) -> Option<f64> {
    let (digits, exponent) = text.split_once(['p', 'P'])?;
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    if whole.is_empty() && fraction.is_empty() {
        return None;
    }
    let mut exponent = i64::from(exponent.parse::<i32>().ok()?) - 4 * fraction.len() as i64;
    let mut mantissa: u128 = 0;
    for digit in whole.chars().chain(fraction.chars()) {
        let digit = u128::from(digit.to_digit(16)?);
        if mantissa < 1 << 100 {
            mantissa = mantissa << 4 | digit;
        } else {
            // Digits this far down only break ties.
            mantissa |= u128::from(digit != 0);
            exponent += 4;
        }
    }
    // A subnormal result has fewer bits than the conversion below would keep.
    const LEAST_EXPONENT: i64 = -1074;
    let excess = LEAST_EXPONENT - exponent;
    if excess > 0 && i64::from(u128::BITS - mantissa.leading_zeros()) - excess < 53 {
        let unit = 1u128 << excess.min(120);
        let kept = mantissa / unit;
        let dropped = mantissa % unit;
        let rounds_up = 2 * dropped > unit || 2 * dropped == unit && kept % 2 == 1;
        return Some(f64::from_bits(kept as u64 + u64::from(rounds_up)));
    }
    // One power of two can't span the whole range of exponents.
    let exponent = exponent.clamp(-2000, 2000) as i32;
    Some(mantissa as f64 * 2f64.powi(exponent / 2) * 2f64.powi(exponent - exponent / 2))
}
