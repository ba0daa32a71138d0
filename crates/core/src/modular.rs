//! Arithmetic modulo a prime, for the polynomials that stand for patterns and rules.

/// The modulus.
pub(crate) const PRIME: u64 = (1 << 61) - 1;

/// The remainder of a number below 2^124. In this arithmetic 2^61 is 1.
pub(crate) const fn reduce(number: u128) -> u64 {
    ((number as u64 & PRIME) + (number >> 61) as u64) % PRIME
}

/// The product of numbers below 2^62.
pub(crate) const fn times(a: u64, b: u64) -> u64 {
    reduce(a as u128 * b as u128)
}

pub(crate) fn power(base: u64, exponent: u64) -> u64 {
    (0..u64::BITS - exponent.leading_zeros()).rev().fold(1, |result, bit| {
        times(times(result, result), if exponent >> bit & 1 == 1 { base } else { 1 })
    })
}
