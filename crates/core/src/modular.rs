//! Arithmetic modulo a prime, for the polynomials that stand for patterns and rules.

/// The modulus.
pub(crate) const PRIME: u64 = (1 << 61) - 1;

/// The product of numbers below 2^62. In this arithmetic 2^61 is 1.
pub(crate) const fn times(a: u64, b: u64) -> u64 {
    let product = a as u128 * b as u128;
    ((product as u64 & PRIME) + (product >> 61) as u64) % PRIME
}

pub(crate) fn power(base: u64, exponent: u64) -> u64 {
    (0..u64::BITS - exponent.leading_zeros()).rev().fold(1, |result, bit| {
        times(times(result, result), if exponent >> bit & 1 == 1 { base } else { 1 })
    })
}
