//! The operations on big integers that take more than linear time, in steps of about a millisecond, between which a
//! limit can stop them. Each halves its problem until `dashu` can solve it in one step.

// A `Word` has 32 bits on WebAssembly.
#![cfg_attr(target_family = "wasm", allow(clippy::useless_conversion))]

use dashu_int::fast_div::ConstDivisor;
use dashu_int::ops::{BitTest, DivRem, Gcd, SquareRoot};
use dashu_int::{UBig, Word};
use fourtrack_runtime::Outcome;

/// A step may take as long as multiplying so many pairs of words.
pub(crate) const STEP: u64 = 1 << 24;
/// A greatest common divisor takes about as long as so many products of its operands.
const PRODUCTS_FOR_A_GCD: usize = 4;
/// `dashu` converts one digit at a time, which takes quadratic time. Above this size, halving the number is quicker.
const MOST_BITS_BY_DIGITS: usize = 256;

pub(crate) struct Stepper<'a> {
    pub step: u64,
    /// Hears of the work of each step before it is done.
    pub pay: &'a dyn Fn(u64) -> Outcome<()>,
}

fn halves(number: &UBig, low_bits: usize) -> (UBig, UBig) {
    let (low, high) = number.clone().split_bits(low_bits);
    (high, low)
}

fn digits_at_once(number: &UBig, base: u32) -> Vec<u8> {
    if number.is_zero() {
        vec![0]
    } else {
        number.to_digits(base.into()).into_iter().map(|digit| digit as u8).collect()
    }
}

impl Stepper<'_> {
    /// Whether a product of numbers of so many bits is one step. If so, it is paid for.
    fn is_one_step(&self, left: usize, right: usize) -> Outcome<bool> {
        let work = (left.div_ceil(64) as u64).saturating_mul(right.div_ceil(64) as u64);
        if work <= self.step { (self.pay)(work).map(|()| true) } else { Ok(false) }
    }

    /// Karatsuba's method.
    pub fn product(&self, a: &UBig, b: &UBig) -> Outcome<UBig> {
        if self.is_one_step(a.bit_len(), b.bit_len())? {
            return Ok(a * b);
        }
        let (long, short) = if a.bit_len() >= b.bit_len() { (a, b) } else { (b, a) };
        let half = long.bit_len() / 2;
        let (high, low) = halves(long, half);
        if short.bit_len() <= half {
            return Ok((self.product(&high, short)? << half) + self.product(&low, short)?);
        }
        let (other_high, other_low) = halves(short, half);
        let highs = self.product(&high, &other_high)?;
        let lows = self.product(&low, &other_low)?;
        let mixed = self.product(&(high + low), &(other_high + other_low))? - &highs - &lows;
        Ok((((highs << half) + mixed) << half) + lows)
    }

    pub fn quotient(&self, number: &UBig, divisor: &UBig) -> Outcome<UBig> {
        let bits = number.bit_len().saturating_sub(divisor.bit_len());
        if self.is_one_step(bits, divisor.bit_len())? {
            return Ok(number / divisor);
        }
        if let Some(idle) = divisor.bit_len().checked_sub(bits + 64).filter(|&idle| idle > 64) {
            // Without the divisor's low bits, the quotient is at most one too large.
            let estimate = self.quotient(&(number >> idle), &(divisor >> idle))?;
            return Ok(if self.product(&estimate, divisor)? > *number { estimate - 1_u8 } else { estimate });
        }
        let (high, low) = halves(number, bits / 2);
        let (upper, left) = self.divide(&high, divisor)?;
        Ok((upper << (bits / 2)) + self.quotient(&((left << (bits / 2)) + low), divisor)?)
    }

    /// The quotient and the remainder.
    fn divide(&self, number: &UBig, divisor: &UBig) -> Outcome<(UBig, UBig)> {
        if self.is_one_step(number.bit_len().saturating_sub(divisor.bit_len()), divisor.bit_len())? {
            return Ok(number.div_rem(divisor));
        }
        let quotient = self.quotient(number, divisor)?;
        let remainder = number - self.product(&quotient, divisor)?;
        Ok((quotient, remainder))
    }

    pub fn remainder(&self, number: &UBig, divisor: &UBig) -> Outcome<UBig> {
        Ok(self.divide(number, divisor)?.1)
    }

    /// Euclid's method, until the numbers are short enough.
    pub fn gcd(&self, mut a: UBig, mut b: UBig) -> Outcome<UBig> {
        while !b.is_zero() {
            if self.is_one_step(PRODUCTS_FOR_A_GCD * a.bit_len(), b.bit_len())? {
                return Ok(a.gcd(b));
            }
            let remainder = self.remainder(&a, &b)?;
            a = std::mem::replace(&mut b, remainder);
        }
        Ok(a)
    }

    /// The modulus is above 1.
    pub fn modular_power(&self, base: &UBig, exponent: &UBig, modulus: &UBig) -> Outcome<UBig> {
        let base = self.remainder(base, modulus)?;
        if self.is_one_step(modulus.bit_len().max(64).saturating_mul(exponent.bit_len()), modulus.bit_len())? {
            return Ok(ConstDivisor::new(modulus.clone()).reduce(base).pow(exponent).residue());
        }
        let mut power = UBig::ONE;
        for bit in (0..exponent.bit_len()).rev() {
            power = self.remainder(&self.product(&power, &power)?, modulus)?;
            if exponent.bit(bit) {
                power = self.remainder(&self.product(&power, &base)?, modulus)?;
            }
        }
        Ok(power)
    }

    pub fn power(&self, base: &UBig, exponent: u64) -> Outcome<UBig> {
        (0..u64::BITS - exponent.leading_zeros()).rev().try_fold(UBig::ONE, |power, bit| {
            let square = self.product(&power, &power)?;
            if exponent >> bit & 1 == 1 { self.product(&square, base) } else { Ok(square) }
        })
    }

    /// Newton's method from above, starting at the root of the upper half.
    pub fn root(&self, number: &UBig) -> Outcome<UBig> {
        if self.is_one_step(number.bit_len(), number.bit_len())? {
            return Ok(number.sqrt());
        }
        let quarter = number.bit_len() / 4;
        let mut root = (self.root(&(number >> (2 * quarter)))? + 1_u8) << quarter;
        loop {
            let next = (&root + self.quotient(number, &root)?) >> 1;
            if next >= root {
                return Ok(root);
            }
            root = next;
        }
    }

    /// Highest first.
    pub fn digits(&self, number: &UBig, base: u32) -> Outcome<Vec<u8>> {
        if number.bit_len() <= MOST_BITS_BY_DIGITS {
            (self.pay)(number.bit_len() as u64)?;
            return Ok(digits_at_once(number, base));
        }
        let count = number.bit_len() / (base.ilog2() as usize + 1) / 2;
        let (high, low) = self.divide(number, &self.power(&base.into(), count as u64)?)?;
        let mut digits = self.digits(&high, base)?;
        let lower = self.digits(&low, base)?;
        digits.resize(digits.len() + count - lower.len(), 0);
        digits.extend(lower);
        Ok(digits)
    }

    /// There is none if a digit is too large for the base.
    pub fn number(&self, digits: &[u8], base: u32) -> Outcome<Option<UBig>> {
        let bits = digits.len() * base.ilog2() as usize;
        if bits <= MOST_BITS_BY_DIGITS {
            (self.pay)(bits as u64)?;
            let digits: Vec<Word> = digits.iter().map(|&digit| digit.into()).collect();
            return Ok(UBig::from_digits(base.into(), &digits).ok());
        }
        let (high, low) = digits.split_at(digits.len() / 2);
        match (self.number(high, base)?, self.number(low, base)?) {
            (Some(high), low) if high.is_zero() => Ok(low),
            (Some(high), Some(rest)) => {
                Ok(Some(self.product(&high, &self.power(&base.into(), low.len() as u64)?)? + rest))
            }
            _ => Ok(None),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn small_steps_agree_with_one_large_one() {
        let stepper = Stepper { step: 16, pay: &|_| Ok(()) };
        let power = |base: u8, exponent| UBig::from(base).pow(exponent);
        let numbers = [
            power(0, 1),
            power(7, 1),
            power(3, 700),
            power(2, 2048) - 1_u8,
            power(10, 900),
            power(7, 1500),
            power(3, 1400) - 1_u8,
        ];
        for a in &numbers {
            assert_eq!(stepper.root(a).unwrap(), a.sqrt());
            assert_eq!(stepper.power(a, 5).unwrap(), a.pow(5));
            for base in [10, 16, 62] {
                assert_eq!(stepper.digits(a, base).unwrap(), digits_at_once(a, base));
                assert_eq!(stepper.number(&digits_at_once(a, base), base).unwrap().as_ref(), Some(a));
            }
            for b in &numbers[1..] {
                assert_eq!(stepper.product(a, b).unwrap(), a * b);
                assert_eq!((stepper.quotient(a, b).unwrap(), stepper.remainder(a, b).unwrap()), (a / b, a % b));
                assert_eq!(stepper.gcd(a.clone(), b.clone()).unwrap(), a.gcd(b));
                assert_eq!(stepper.modular_power(a, &UBig::from(11_u8), b).unwrap(), a.pow(11) % b);
            }
        }
    }
}
