//! B/S rules, by bit-sliced addition.
//!
//! Each bit of a vector is a different cell, so one chain of adders counts the neighbors of
//! hundreds of cells at once. The count is left partly added, which saves Life the last carries:
//!
//! ```text
//!   count = ones + 2·pairs,   where pairs = twos[0] + twos[1] + 2·fours
//! ```
//!
//! Life needs four more operations from there. Every other rule takes the same twenty or so.

use std::ops::BitXor;

use cellarium_core::rule::{Counts, Neighborhood};
use fearless_simd::Simd;
use fearless_simd::prelude::*;

use super::circuit::{Circuit, Compiled, Rows};

pub(super) fn compile<S: Simd>(simd: S, counts: Counts) -> Box<dyn Compiled> {
    let any = Polynomial(terms(counts.birth, counts.survival));
    match (counts.neighborhood, any.0[8]) {
        _ if counts == Counts::LIFE => Box::new((simd, (Moore::<8>, Life))),
        // Most rules do the same with eight neighbors as with none, which saves a carry.
        (Neighborhood::Moore, OfCenter::Never) => Box::new((simd, (Moore::<7>, any))),
        (Neighborhood::Moore, _) => Box::new((simd, (Moore::<8>, any))),
        (Neighborhood::Hex, _) => Box::new((simd, (Hex, any))),
        (Neighborhood::VonNeumann, _) => Box::new((simd, (VonNeumann, any))),
    }
}

/// A row, and what each of its cells sees to the west and east.
#[derive(Clone, Copy)]
pub(super) struct Triple<V> {
    west: V,
    center: V,
    east: V,
    /// The sum of all three, low bit first.
    sum: (V, V),
}

#[derive(Clone, Copy)]
struct Count<V> {
    ones: V,
    twos: [V; 2],
    fours: V,
}

/// Adds up one shape of neighborhood.
trait Adder: Copy + Send + Sync + 'static {
    /// The highest count that has a term of its own.
    const HIGHEST: usize;

    fn count<S: Simd>(simd: S, rows: [Triple<Rows<S>>; 3]) -> Count<Rows<S>>;
}

/// Turns counts into cells.
trait Decision<S: Simd>: Copy + Send + Sync + 'static {
    fn lives<A: Adder>(&self, center: Rows<S>, count: Count<Rows<S>>) -> Rows<S>;
}

impl<S: Simd, A: Adder, V: Decision<S>> Circuit<S> for (A, V) {
    type Digest = Triple<Rows<S>>;

    #[inline(always)]
    fn digest(&self, simd: S, center: Rows<S>) -> Self::Digest {
        let (west, east) = (center << 1, center >> 1);
        Triple { west, center, east, sum: add3(simd, west, east, center) }
    }

    #[inline(always)]
    fn next(&self, simd: S, rows: [Self::Digest; 3], _: usize) -> Rows<S> {
        self.1.lives::<A>(rows[1].center, A::count(simd, rows))
    }
}

#[derive(Clone, Copy)]
struct Moore<const HIGHEST: usize>;

impl<const HIGHEST: usize> Adder for Moore<HIGHEST> {
    const HIGHEST: usize = HIGHEST;

    #[inline(always)]
    fn count<S: Simd>(simd: S, [above, here, below]: [Triple<Rows<S>>; 3]) -> Count<Rows<S>> {
        let sides = add2::<S>(here.west, here.east);
        let (ones, carry) = add3(simd, above.sum.0, sides.0, below.sum.0);
        let (twos, fours) = add3(simd, above.sum.1, sides.1, below.sum.1);
        Count { ones, twos: [carry, twos], fours }
    }
}

#[derive(Clone, Copy)]
struct Hex;

impl Adder for Hex {
    const HIGHEST: usize = 6;

    #[inline(always)]
    fn count<S: Simd>(simd: S, [above, here, below]: [Triple<Rows<S>>; 3]) -> Count<Rows<S>> {
        let upper = add3(simd, above.west, above.center, here.west);
        add_halves::<S>(upper, add3(simd, here.east, below.center, below.east))
    }
}

#[derive(Clone, Copy)]
struct VonNeumann;

impl Adder for VonNeumann {
    const HIGHEST: usize = 4;

    #[inline(always)]
    fn count<S: Simd>(_: S, [above, here, below]: [Triple<Rows<S>>; 3]) -> Count<Rows<S>> {
        add_halves::<S>(add2::<S>(above.center, below.center), add2::<S>(here.west, here.east))
    }
}

/// B3/S23 as a fixed circuit: exactly one pair, and a live center or one more neighbor.
#[derive(Clone, Copy)]
struct Life;

impl<S: Simd> Decision<S> for Life {
    #[inline(always)]
    fn lives<A: Adder>(&self, center: Rows<S>, count: Count<Rows<S>>) -> Rows<S> {
        (center | count.ones) & ((count.twos[0] ^ count.twos[1]) & !count.fours)
    }
}

/// The four functions of one bit, as places in `[0, center, !center, 1]`.
#[derive(Clone, Copy)]
pub(super) enum OfCenter {
    Never,
    Same,
    Opposite,
    Always,
}

/// Any rule, as a polynomial over the count's bits, with xor for addition. There is a term for each
/// count, which is the product of that count's bits and some function of the center.
#[derive(Clone, Copy)]
struct Polynomial([OfCenter; 9]);

/// In the polynomial for a `function` of some bits, with xor for addition, the factor of the `product` of a set of them.
pub(super) fn coefficient<T: BitXor<Output = T> + Default>(
    product: usize,
    function: impl Fn(usize) -> T,
) -> T {
    (0..=product).filter(|bits| bits & !product == 0).map(function).fold(T::default(), T::bitxor)
}

/// The terms of the polynomial for these sets of counts.
pub(super) fn terms<const N: usize>(birth: u16, survival: u16) -> [OfCenter; N] {
    use OfCenter::*;
    let answers = |count: usize| (birth >> count & 1) << 1 | survival >> count & 1;
    std::array::from_fn(|term| {
        [Never, Same, Opposite, Always][usize::from(coefficient(term, answers))]
    })
}

impl<S: Simd> Decision<S> for Polynomial {
    #[inline(always)]
    fn lives<A: Adder>(&self, center: Rows<S>, count: Count<Rows<S>>) -> Rows<S> {
        // Picking a function from memory takes no arithmetic, as masks for it would.
        let none = S::u64s::splat(center.token(), 0);
        let functions = [none, center, !center, !none];
        let term = |count: usize| &functions[self.0[count] as usize];
        let ones = count.ones;
        let (twos, carry) = add2::<S>(count.twos[0], count.twos[1]);
        let low = *term(0) ^ (ones & *term(1)) ^ (twos & (*term(2) ^ (ones & *term(3))));
        let (fours, eights) = add2::<S>(carry, count.fours);
        match A::HIGHEST {
            4 => low ^ (fours & *term(4)),
            6 => low ^ (fours & (*term(4) ^ (ones & *term(5)) ^ (twos & *term(6)))),
            highest => {
                let high = *term(4) ^ (ones & *term(5)) ^ (twos & (*term(6) ^ (ones & *term(7))));
                let up_to_seven = low ^ (fours & high);
                if highest == 7 { up_to_seven } else { up_to_seven ^ (eights & *term(8)) }
            }
        }
    }
}

/// The count of two numbers of two bits each.
#[inline(always)]
fn add_halves<S: Simd>(a: (Rows<S>, Rows<S>), b: (Rows<S>, Rows<S>)) -> Count<Rows<S>> {
    let ((ones, carry), (twos, fours)) = (add2::<S>(a.0, b.0), add2::<S>(a.1, b.1));
    Count { ones, twos: [carry, twos], fours }
}

/// A half adder: the sum and the carry.
#[inline(always)]
pub(super) fn add2<S: Simd>(a: Rows<S>, b: Rows<S>) -> (Rows<S>, Rows<S>) {
    (a ^ b, a & b)
}

/// A full adder: the sum and the carry.
#[inline(always)]
pub(super) fn add3<S: Simd>(simd: S, a: Rows<S>, b: Rows<S>, c: Rows<S>) -> (Rows<S>, Rows<S>) {
    // The compiler does not find that each output is one AVX-512 instruction.
    #[cfg(target_arch = "x86_64")]
    if let (8, Some(avx512)) = (S::u64s::LEN, simd.level().as_avx512()) {
        let [sum, carry] = add3_avx512(avx512, a.as_slice(), b.as_slice(), c.as_slice());
        return (S::u64s::from_slice(simd, &sum), S::u64s::from_slice(simd, &carry));
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = simd;
    let (half, carry) = add2::<S>(a, b);
    (half ^ c, carry | (half & c))
}

fearless_simd::kernel!(
    #[inline(always)]
    fn add3_avx512(avx512: Avx512, a: &[u64], b: &[u64], c: &[u64]) -> [[u64; 8]; 2] {
        use std::arch::x86_64::_mm512_ternarylogic_epi64 as ternary;

        use fearless_simd::u64x8;
        let a = u64x8::from_slice(avx512, a).into();
        let b = u64x8::from_slice(avx512, b).into();
        let c = u64x8::from_slice(avx512, c).into();
        let sum = u64x8::simd_from(avx512, ternary::<0b1001_0110>(a, b, c));
        let carry = u64x8::simd_from(avx512, ternary::<0b1110_1000>(a, b, c));
        [*sum, *carry]
    }
);
