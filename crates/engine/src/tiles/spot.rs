//! Spots: computing only the quarter of a window around a small change.
//!
//! In settled ash, what keeps a tile awake is mostly one glider or one small oscillator. A spot is
//! a square of 4x4 [blocks](super::changes) anywhere in the window. After a pass its middle 24x24
//! cells are right, which is all that a change in its middle 2x2 blocks can have reached.
//!
//! No bits need shifting to cut it out. Byte 8·y + x of each line belongs to the block in column x
//! and row y, so a load at that byte fetches four rows of the spot, with a gap after each. The
//! line four further down fills the gaps.

use cellarium_core::Point;
use fearless_simd::prelude::*;
use fearless_simd::{Simd, mask32x8, u8x32, u32x8, u64x4};

use super::changes::{Changes, FIRST_COLUMN};
use super::map::NOWHERE;
use crate::kernel::{Leaf, Line, Window};

const LINE: usize = size_of::<Line>();
const PLANE: usize = size_of::<Window>();

/// The bytes that the loads for one spot span.
const SPAN: usize = 7 * LINE + 28;

/// Rows dealt out over four vectors: lane j of vector i holds row 4·j + i.
type Rows<S> = [u32x8<S>; 4];

/// One of the 5x5 places for a spot.
pub(super) struct Spot {
    /// The blocks whose changes it takes care of.
    serves: Changes,
    /// The 2x2 tiles that can show in it: its own, one beside, one above or below, and one at the
    /// corner. Each has its place among the 3x3, and the number of the spot's first block in its window.
    sources: [(u8, i8); 4],
    /// The bits of a row that show the tile beside, and the lanes that show the one above or below.
    beside: u32,
    beyond: [u32; 8],
}

/// For each row and column of blocks, the spot that serves it and as many after it as can be.
static SPOTS: [[Spot; 8]; 8] = {
    const START: [usize; 8] = [0, 0, 1, 2, 3, 4, 4, 4];
    let (mut spots, mut block) = ([const { [const { Spot::new(0, 0) }; 8] }; 8], 0);
    while block < 64 {
        spots[block / 8][block % 8] = Spot::new(START[block % 8], START[block / 8]);
        block += 1;
    }
    spots
};

impl Spot {
    /// The spot whose first block is in column `x` and row `y`.
    const fn new(x: usize, y: usize) -> Spot {
        // A spot at the window's border also serves the blocks there: nobody owns what is beyond.
        const COLUMNS: [u64; 5] = [0x07, 0x0c, 0x18, 0x30, 0xe0];
        const ROWS: [u64; 5] =
            [0xff_ffff, 0xffff << 16, 0xffff << 24, 0xffff << 32, 0xff_ffff << 40];
        // The other tile along an axis, and where the spot starts in its window.
        const OTHER: [(u8, i8); 5] = [(0, 7), (1, 1), (1, 2), (1, 3), (2, -3)];
        let ((column, left), (row, top)) = (OTHER[x], OTHER[y]);
        let (north, south) = ([!0, 0, 0, 0, 0][y], [0, 0, 0, 0, !0][y]);
        Spot {
            serves: ROWS[y] & (COLUMNS[x] * FIRST_COLUMN),
            sources: [
                (4, 8 * y as i8 + x as i8),
                (3 + column, 8 * y as i8 + left),
                (3 * row + 1, 8 * top + x as i8),
                (3 * row + column, 8 * top + left),
            ],
            beside: [0xff, 0, 0, 0, 0xff << 24][x],
            beyond: [north, north, 0, 0, 0, 0, south, south],
        }
    }

    /// Its top-left cell in the window.
    #[inline(always)]
    pub(super) fn corner(&self) -> Point {
        let block = i64::from(self.sources[0].1);
        Point::new(block % 8 * 8, block / 8 * 8)
    }

    /// Two spots, and how many of them serve all the changes: none if two will not do.
    #[inline(always)]
    pub(super) fn cover(changes: Changes) -> ([&'static Spot; 2], usize) {
        let first = Spot::topmost(changes);
        let rest = changes & !first.serves;
        let second = Spot::topmost(rest);
        let count = usize::from(rest & !second.serves == 0) << u8::from(rest != 0);
        ([first, second], count)
    }

    /// The spot for the leftmost change in the first two rows that have any.
    #[inline(always)]
    fn topmost(changes: Changes) -> &'static Spot {
        let row = changes.trailing_zeros() / 8 % 8;
        let band = changes >> (8 * row);
        &SPOTS[row as usize][(band | band >> 8).trailing_zeros() as usize % 8]
    }

    /// Cuts one plane of the spot out of the tiles around. Plane p of slot s is the window at
    /// `s * planes + p`, and a spare line follows the last.
    #[inline(always)]
    pub(super) fn gather<S: Simd>(
        &self,
        simd: S,
        from: &[Line],
        links: &[u32; 9],
        (plane, planes): (usize, usize),
    ) -> Leaf {
        let from: &[u8] = bytemuck::cast_slice(from);
        let span = |source: usize| {
            let (place, block) = self.sources[source];
            let window = (links[usize::from(place)] as usize * planes + plane) * PLANE;
            // Only the first slot has nothing before it, and it is empty throughout.
            const { assert!(NOWHERE == 0) };
            let start = (window as isize + isize::from(block)).max(0) as usize;
            from[start..start + SPAN].first_chunk().expect("the span is that long")
        };
        let (mut rows, beside) = (load(simd, span(0)), load(simd, span(1)));
        let (beyond, corner) = (load(simd, span(2)), load(simd, span(3)));
        let (bits, lanes) = (u32x8::splat(simd, self.beside), u32x8::load_array(simd, self.beyond));
        for i in 0..4 {
            rows[i] |= beside[i] & bits | (beyond[i] | corner[i] & bits) & lanes;
        }
        Leaf::from_vectors(rows)
    }

    /// Stores the middle of `new` in one plane of the tile, and says where that changed it.
    #[inline(always)]
    pub(super) fn replace<S: Simd>(&self, simd: S, old: &mut Window, new: &Leaf) -> Changes {
        const ROW: u32 = 0x0fff_fff0;
        let first = self.sources[0].1 as usize;
        let span = bytemuck::bytes_of_mut(old)[first..].first_chunk_mut();
        let span: &mut [u8; SPAN] = span.expect("a spot is inside its window");
        let middle = [[0, 0, ROW, 0, ROW, 0, ROW, 0], [0, ROW, 0, ROW, 0, ROW, 0, 0]];
        let mut changes = u32x8::splat(simd, 0);
        for (i, rows) in new.vectors(simd).into_iter().enumerate() {
            for (start, middle) in starts(i).into_iter().zip(middle) {
                let old = vector(simd, span, start);
                let difference = (old ^ rows) & u32x8::load_array(simd, middle);
                (old ^ difference).to_bytes().store_slice(&mut span[start..start + 32]);
                changes |= difference;
            }
        }
        let changes = u64x4::from_bytes(changes.to_bytes());
        let unchanged = (changes | changes >> 32).to_bytes().simd_eq(0).to_bitmask();
        (!unchanged & 0x0f0f_0f0f) << first
    }
}

/// Where the loads for the even and the odd lanes of vector `i` start.
#[inline(always)]
fn starts(i: usize) -> [usize; 2] {
    [i * LINE, (i + 4) * LINE - 4]
}

#[inline(always)]
fn vector<S: Simd>(simd: S, span: &[u8; SPAN], start: usize) -> u32x8<S> {
    u32x8::from_bytes(u8x32::from_slice(simd, &span[start..start + 32]))
}

#[inline(always)]
fn load<S: Simd>(simd: S, span: &[u8; SPAN]) -> Rows<S> {
    let is_even = mask32x8::from_bitmask(simd, 0b0101_0101);
    let mut rows = [u32x8::splat(simd, 0); 4];
    for (i, rows) in rows.iter_mut().enumerate() {
        let [even, odd] = starts(i);
        *rows = is_even.select(vector(simd, span, even), vector(simd, span, odd));
    }
    rows
}
