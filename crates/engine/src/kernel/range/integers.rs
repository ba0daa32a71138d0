//! Vectors of integers of any width. Sums wrap, and cancel again later, so the narrowest that hold a count will do.

use bytemuck::Pod;
use fearless_simd::prelude::*;
use fearless_simd::{Simd, u8x64, u64x8};
use num_traits::{AsPrimitive, WrappingAdd};

/// A vector of signed integers.
pub(super) trait Integers<S: Simd>:
    SimdInt<S, Element: Integer, ByteVector = u8x64<S>>
{
}
impl<S: Simd, V: SimdInt<S, Element: Integer, ByteVector = u8x64<S>>> Integers<S> for V {}

pub(super) trait Integer: Pod + Default + AsPrimitive<u8> + WrappingAdd {
    /// The low bits of a number.
    fn wrap(number: i64) -> Self;
}

impl<T: Pod + Default + AsPrimitive<u8> + WrappingAdd> Integer for T
where
    i64: AsPrimitive<T>,
{
    #[inline(always)]
    fn wrap(number: i64) -> T {
        number.as_()
    }
}

#[inline(always)]
pub(super) fn splat<S: Simd, V: Integers<S>>(simd: S, number: i64) -> V {
    V::splat(simd, Integer::wrap(number))
}

#[inline(always)]
fn words<S: Simd>(integers: impl Integers<S>) -> u64x8<S> {
    u64x8::from_bytes(integers.to_bytes())
}

#[inline(always)]
pub(super) fn load<S: Simd, V: Integers<S>>(simd: S, integers: &[V::Element], start: usize) -> V {
    V::from_slice(simd, &integers[start..start + V::LEN])
}

/// Replaces each value by the sum of itself and all before it. Moving values from one 64-bit
/// word to another is slow, so each word is summed first, and then the words' totals.
#[inline(always)]
pub(super) fn sum_across<S: Simd, V: Integers<S>>(simd: S, values: &mut [V::Element]) {
    let size = size_of::<V::Element>();
    let firsts = u8x64::from_fn(simd, |byte| (byte % 16 / 8 * 8 + byte % size) as u8);
    let (mut total, none) = (splat::<S, V>(simd, 0), u64x8::splat(simd, 0));
    for values in values.chunks_exact_mut(V::LEN) {
        let own = V::from_slice(simd, values);
        let mut ahead = own;
        for bits in [8, 16, 32] {
            if bits >= 8 * size as u32 {
                ahead += V::from_bytes((words(ahead) >> bits).to_bytes());
            }
        }
        let word = V::from_bytes(ahead.to_bytes().swizzle_dyn_within_blocks(firsts));
        let mut onward = word;
        onward += V::from_bytes(words(onward).slide::<1>(none).to_bytes());
        onward += V::from_bytes(words(onward).slide::<2>(none).to_bytes());
        onward += V::from_bytes(words(onward).slide::<4>(none).to_bytes());
        total += onward[0];
        (total - onward + (word - ahead + own)).store_slice(values);
    }
}
