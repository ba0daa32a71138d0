//! Running a two-state rule that sees one row up and one row down, along the rows of a window.
//!
//! A row is a machine word with one bit per cell, so a shift finds every cell's west or east
//! neighbor. The rows are dealt out so that north and south cost nothing either. With n lines,
//! lane j of line i holds row n·j + i:
//!
//! ```text
//!   line 0:   row 0   row  8   row 16  ...  row 56
//!   line 1:   row 1   row  9   row 17  ...  row 57
//!     ...
//!   line 7:   row 7   row 15   row 23  ...  row 63
//! ```
//!
//! The rows above those of a line are the line before it. Only the first and last lines need
//! their neighbors moved over by one lane.

use fearless_simd::prelude::*;
use fearless_simd::{Simd, u32x16, u64x8};

use super::bits::{Leaf, Line, Window};

/// Rows in the machine's own vector.
pub(super) type Rows<S> = <S as Simd>::u64s;

/// The columns 0, 2, 4 and so on of a row.
pub(super) const EVEN_COLUMNS: u64 = 0x5555_5555_5555_5555;

/// A two-state rule as logic on whole rows. It is copied before use, so that the compiler may keep
/// it in registers.
pub(super) trait Circuit<S: Simd>: Copy + Send + Sync + 'static {
    /// What is worked out once for a row, and then serves three rows of results.
    type Digest: Copy;

    fn digest(&self, simd: S, rows: Rows<S>) -> Self::Digest;

    /// The next generation of the middle of three rows. Those are all even or all odd in their window,
    /// as `parity` says.
    fn next(&self, simd: S, rows: [Self::Digest; 3], parity: usize) -> Rows<S>;
}

/// A circuit compiled for this machine's vectors.
pub(super) trait Compiled: Send + Sync {
    fn advance_window(&self, window: &mut Window, generations: u32);
    fn advance_leaf(&self, leaf: &mut Leaf, generations: u32);
}

impl<S: Simd, C: Circuit<S>> Compiled for (S, C) {
    fn advance_window(&self, window: &mut Window, generations: u32) {
        self.0.vectorize(
            #[inline(always)]
            || {
                let (simd, circuit) = *self;
                for _ in 0..generations {
                    let [above, below] = rows_beyond(simd, window);
                    step(simd, &circuit, &above, &mut window.0, &below);
                }
            },
        );
    }

    /// Two 32-bit rows share each word. What a shift carries from one to the other lands in the
    /// ring of garbage.
    fn advance_leaf(&self, leaf: &mut Leaf, generations: u32) {
        self.0.vectorize(
            #[inline(always)]
            || {
                let (simd, circuit) = *self;
                let [even, odd]: [[u32; 16]; 2] = bytemuck::cast(*leaf);
                let (mut even, mut odd) =
                    (u32x16::load_array(simd, even), u32x16::load_array(simd, odd));
                for _ in 0..generations {
                    let ((a, c), (b, d)) = (even.split(), odd.split());
                    let above = bytemuck::cast(*d.slide::<7>(d).combine(b));
                    let below = bytemuck::cast(*c.combine(a.slide::<1>(a)));
                    let mut lines: [Line; 2] = bytemuck::cast([*even, *odd]);
                    step(simd, &circuit, &above, &mut lines, &below);
                    even = u32x16::load_array(simd, bytemuck::cast(lines[0]));
                    odd = u32x16::load_array(simd, bytemuck::cast(lines[1]));
                }
                *leaf = bytemuck::cast([*even, *odd]);
            },
        );
    }
}

/// The rows above those of a window's first line, and the rows below those of its last.
#[inline(always)]
pub(super) fn rows_beyond<S: Simd>(simd: S, window: &Window) -> [Line; 2] {
    let [first, .., last] = &window.0;
    let (first, last) = (u64x8::load_array(simd, first.0), u64x8::load_array(simd, last.0));
    [Line(*last.slide::<7>(last)), Line(*first.slide::<1>(first))]
}

/// One generation, a vector's width of lanes at a time so that the digests stay in registers.
#[inline(always)]
fn step<S: Simd, C: Circuit<S>, const N: usize>(
    simd: S,
    circuit: &C,
    before: &Line,
    lines: &mut [Line; N],
    after: &Line,
) {
    for group in 0..8 / S::u64s::LEN {
        let lanes = || group * S::u64s::LEN..(group + 1) * S::u64s::LEN;
        let mut above = circuit.digest(simd, S::u64s::from_slice(simd, &before.0[lanes()]));
        let mut here = circuit.digest(simd, S::u64s::from_slice(simd, &lines[0].0[lanes()]));
        // The compiler would not unroll a loop this long, and would copy digests around in it.
        macro_rules! for_each_line {
            ($($index:literal)*) => {$(
                if let [line, rest @ ..] = &mut lines[N.min($index)..] {
                    let following = rest.first().unwrap_or(after);
                    let below = circuit.digest(simd, S::u64s::from_slice(simd, &following.0[lanes()]));
                    circuit.next(simd, [above, here, below], $index % 2).store_slice(&mut line.0[lanes()]);
                    (above, here) = (here, below);
                }
            )*};
        }
        const { assert!(N <= 8) };
        for_each_line!(0 1 2 3 4 5 6 7);
        let _ = (above, here);
    }
}
