//! The operations on big integers that take more than linear time, in steps of about a millisecond, between which a
//! limit can stop them. Each halves its problem until `num-bigint` can solve it in one step.

use fourtrack_runtime::Outcome;
use num_bigint::BigUint;
use num_traits::{One, Zero};

/// A step may take as long as multiplying so many pairs of words.
pub(crate) const STEP: u64 = 1 << 24;

pub(crate) struct Stepper<'a> {
    pub step: u64,
    /// Hears of the work of each step before it is done.
    pub pay: &'a dyn Fn(u64) -> Outcome<()>,
}

fn halves(number: &BigUint, low_bits: u64) -> (BigUint, BigUint) {
    let high = number >> low_bits;
    let low = number - (&high << low_bits);
    (high, low)
}

impl Stepper<'_> {
    /// Whether a product of numbers of so many bits is one step. If so, it is paid for.
    fn is_one_step(&self, left: u64, right: u64) -> Outcome<bool> {
        let work = left.div_ceil(64).saturating_mul(right.div_ceil(64));
        if work <= self.step { (self.pay)(work).map(|()| true) } else { Ok(false) }
    }

    /// Karatsuba's method.
    pub fn product(&self, a: &BigUint, b: &BigUint) -> Outcome<BigUint> {
        if self.is_one_step(a.bits(), b.bits())? {
            return Ok(a * b);
        }
        let (long, short) = if a.bits() >= b.bits() { (a, b) } else { (b, a) };
        let half = long.bits() / 2;
        let (high, low) = halves(long, half);
        if short.bits() <= half {
            return Ok((self.product(&high, short)? << half) + self.product(&low, short)?);
        }
        let (other_high, other_low) = halves(short, half);
        let highs = self.product(&high, &other_high)?;
        let lows = self.product(&low, &other_low)?;
        let mixed = self.product(&(high + low), &(other_high + other_low))? - &highs - &lows;
        Ok((((highs << half) + mixed) << half) + lows)
    }

    pub fn quotient(&self, number: &BigUint, divisor: &BigUint) -> Outcome<BigUint> {
        let bits = number.bits().saturating_sub(divisor.bits());
        if self.is_one_step(bits, divisor.bits())? {
            return Ok(number / divisor);
        }
        if let Some(idle) = divisor.bits().checked_sub(bits + 64).filter(|&idle| idle > 64) {
            // Without the divisor's low bits, the quotient is at most one too large.
            let estimate = self.quotient(&(number >> idle), &(divisor >> idle))?;
            return Ok(if self.product(&estimate, divisor)? > *number { estimate - 1_u8 } else { estimate });
        }
        let (high, low) = halves(number, bits / 2);
        let (upper, left) = self.divide(&high, divisor)?;
        Ok((upper << (bits / 2)) + self.quotient(&((left << (bits / 2)) + low), divisor)?)
    }

    /// The quotient and the remainder.
    fn divide(&self, number: &BigUint, divisor: &BigUint) -> Outcome<(BigUint, BigUint)> {
        let quotient = self.quotient(number, divisor)?;
        let remainder = number - self.product(&quotient, divisor)?;
        Ok((quotient, remainder))
    }

    pub fn remainder(&self, number: &BigUint, divisor: &BigUint) -> Outcome<BigUint> {
        match self.is_one_step(number.bits().saturating_sub(divisor.bits()), divisor.bits())? {
            true => Ok(number % divisor),
            false => self.divide(number, divisor).map(|(_, remainder)| remainder),
        }
    }

    pub fn power(&self, base: &BigUint, exponent: u64) -> Outcome<BigUint> {
        (0..u64::BITS - exponent.leading_zeros()).rev().try_fold(BigUint::one(), |power, bit| {
            let square = self.product(&power, &power)?;
            if exponent >> bit & 1 == 1 { self.product(&square, base) } else { Ok(square) }
        })
    }

    /// Newton's method from above, starting at the root of the upper half.
    pub fn root(&self, number: &BigUint) -> Outcome<BigUint> {
        if self.is_one_step(number.bits(), number.bits())? {
            return Ok(number.sqrt());
        }
        let quarter = number.bits() / 4;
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
    pub fn digits(&self, number: &BigUint, base: u32) -> Outcome<Vec<u8>> {
        if base.is_power_of_two() || self.is_one_step(number.bits(), number.bits())? {
            return Ok(number.to_radix_be(base));
        }
        let count = number.bits() / u64::from(base.ilog2() + 1) / 2;
        let (high, low) = self.divide(number, &self.power(&base.into(), count)?)?;
        let mut digits = self.digits(&high, base)?;
        let lower = self.digits(&low, base)?;
        digits.resize(digits.len() + count as usize - lower.len(), 0);
        digits.extend(lower);
        Ok(digits)
    }

    /// There is none if a digit is too large for the base.
    pub fn number(&self, digits: &[u8], base: u32) -> Outcome<Option<BigUint>> {
        let bits = digits.len() as u64 * u64::from(base.ilog2());
        if self.is_one_step(bits, bits)? {
            return Ok(BigUint::from_radix_be(digits, base));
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
        let power = |base: u8, exponent| BigUint::from(base).pow(exponent);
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
                assert_eq!(stepper.digits(a, base).unwrap(), a.to_radix_be(base));
                assert_eq!(stepper.number(&a.to_radix_be(base), base).unwrap().as_ref(), Some(a));
            }
            for b in &numbers[1..] {
                assert_eq!(stepper.product(a, b).unwrap(), a * b);
                assert_eq!((stepper.quotient(a, b).unwrap(), stepper.remainder(a, b).unwrap()), (a / b, a % b));
            }
        }
    }
}
