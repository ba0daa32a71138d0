//! Any 3x3 table, by byte shuffles.
//!
//! The 512 answers are 64 bytes. The three cells above and the three beside pick a byte, which a
//! shuffle fetches for every byte of a vector at once, and the three below pick its bit. A byte
//! of a row holds eight cells, so eight rounds do them all:
//!
//! ```text
//!   for bit in 0..8:
//!       byte = table[three(above, bit) + 8·three(here, bit)]
//!       next |= (byte >> three(below, bit) & 1) << bit
//! ```
//!
//! Only AVX-512 shuffles 64 bytes at once. Narrower vectors shuffle each quarter of the table by
//! four of the six cells, and the other two choose among the quarters.

use std::array::from_fn;

use cellarium_core::rule::Table;
use fearless_simd::prelude::*;
use fearless_simd::{Level, Simd, dispatch};

use super::circuit::{Circuit, Compiled, Rows};

pub(super) fn compile(level: Level, table: &Table) -> Box<dyn Compiled> {
    match level {
        #[cfg(target_arch = "x86_64")]
        Level::Avx512(simd) => Shuffles::compile(simd, table),
        #[cfg(target_arch = "x86_64")]
        Level::Avx2(simd) => Shuffles::compile(simd, table),
        #[cfg(target_arch = "x86_64")]
        Level::Sse4_2(simd) => Shuffles::compile(simd, table),
        #[cfg(target_arch = "aarch64")]
        Level::Neon(simd) => Shuffles::compile(simd, table),
        _ => dispatch!(level, simd => Box::new((simd, Lookups(*table)))),
    }
}

#[derive(Clone, Copy)]
struct Shuffles<S: Simd> {
    parts: [S::u8s; 4],
    /// For four cells in a row: the bit that the first three pick, and the one that the last three do.
    bits: [S::u8s; 2],
    /// 7 in every byte. As a constant, the compiler would split the one instruction that uses it.
    low_three: S::u8s,
}

impl<S: Simd> Shuffles<S> {
    fn compile(simd: S, table: &Table) -> Box<dyn Compiled> {
        let bytes: Vec<u8> = (0..64)
            .map(|index| {
                (0..8).map(|below| u8::from(table.lives(index + 64 * below)) << below).sum()
            })
            .collect();
        let repeated =
            |bytes: &[u8]| S::u8s::from_slice(simd, &bytes.repeat(S::u8s::LEN / bytes.len()));
        let parts = match S::u8s::LEN {
            64 => [repeated(&bytes); 4],
            _ => [0, 16, 32, 48].map(|start| repeated(&bytes[start..start + 16])),
        };
        let bits =
            [0, 1].map(|skip| repeated(&from_fn::<u8, 16, _>(|four| 1 << (four >> skip & 7))));
        let low_three = repeated(&[7]);
        Box::new((simd, Shuffles::<S> { parts, bits, low_three }))
    }

    /// Adds to `lives` the next state of the cells at `BIT` of every byte, from the lowest up.
    #[inline(always)]
    fn round<const BIT: u32>(&self, lives: S::u8s, [above, here, below]: [Rows<S>; 3]) -> S::u8s {
        let (above, beside) = (align::<S>(above, BIT, 1), align::<S>(here, BIT, 4));
        if S::u8s::LEN == 64 {
            // AVX-512 shuffles ignore the two highest bits of an index.
            let byte = self.parts[0].swizzle_dyn(beside ^ ((above ^ beside) & self.low_three));
            let is_dead = (byte & self.bits[0].swizzle_dyn(align::<S>(below, BIT, 1))).simd_eq(0);
            // Adding is setting here, and unlike `|` it has a form that is masked by bytes.
            return is_dead.select(lives, lives + (1u8 << BIT));
        }
        let index = (above & 0b111) | (beside & 0b1000);
        let [a, b, c, d] = self.parts;
        let (a, b) = (a.swizzle_dyn_within_blocks(index), b.swizzle_dyn_within_blocks(index));
        let (c, d) = (c.swizzle_dyn_within_blocks(index), d.swizzle_dyn_within_blocks(index));
        let (center, east) = (is_set::<S>(here, BIT), is_set::<S>(here, BIT + 1));
        let byte = east.select(center.select(d, c), center.select(b, a));
        // Two rounds share four cells below.
        let four = align::<S>(below, BIT & !1, 1) & 0b1111;
        let bit = self.bits[BIT as usize % 2].swizzle_dyn_within_blocks(four);
        let (simd, is_live) = (lives.token(), (byte & bit).simd_eq(bit));
        let all = is_live.select(S::u8s::splat(simd, 255), S::u8s::splat(simd, 0));
        // This compiles to one instruction, an average, which shifts the new bit in from the top.
        S::u8s::from_fn(simd, |i| ((u16::from(lives[i]) + u16::from(all[i]) + 1) >> 1) as u8)
    }
}

#[inline(always)]
fn is_set<S: Simd>(rows: Rows<S>, bit: u32) -> S::mask8s {
    S::i8s::from_bytes(align::<S>(rows, bit, 7)).simd_lt(0)
}

/// Shifts whole rows so that bit `from` of each byte lands on bit `to`.
#[inline(always)]
fn align<S: Simd>(rows: Rows<S>, from: u32, to: u32) -> S::u8s {
    if from > to { rows >> (from - to) } else { rows << (to - from) }.to_bytes()
}

impl<S: Simd> Circuit<S> for Shuffles<S> {
    type Digest = Rows<S>;

    #[inline(always)]
    fn digest(&self, _: S, rows: Rows<S>) -> Rows<S> {
        rows
    }

    #[inline(always)]
    fn next(&self, simd: S, rows: [Rows<S>; 3], _: usize) -> Rows<S> {
        let mut lives = S::u8s::splat(simd, 0);
        lives = self.round::<0>(lives, rows);
        lives = self.round::<1>(lives, rows);
        lives = self.round::<2>(lives, rows);
        lives = self.round::<3>(lives, rows);
        lives = self.round::<4>(lives, rows);
        lives = self.round::<5>(lives, rows);
        lives = self.round::<6>(lives, rows);
        S::u64s::from_bytes(self.round::<7>(lives, rows))
    }
}

/// For processors that have no shuffles: one cell at a time.
#[derive(Clone, Copy)]
struct Lookups(Table);

impl Lookups {
    #[inline(never)]
    fn next_row(&self, rows: [u64; 3]) -> u64 {
        let [above, here, below] = rows.map(|row| move |x: u32| (row >> (x - 1) & 7) as u16);
        (1..63).map(|x| u64::from(self.0.lives(above(x) | here(x) << 3 | below(x) << 6)) << x).sum()
    }
}

impl<S: Simd> Circuit<S> for Lookups {
    type Digest = Rows<S>;

    #[inline(always)]
    fn digest(&self, _: S, rows: Rows<S>) -> Rows<S> {
        rows
    }

    #[inline(always)]
    fn next(&self, simd: S, [above, here, below]: [Rows<S>; 3], _: usize) -> Rows<S> {
        S::u64s::from_fn(simd, |lane| self.next_row([above[lane], here[lane], below[lane]]))
    }
}
