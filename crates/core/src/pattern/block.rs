//! The leaves of a pattern's tree.

use crate::{Point, State, Transform};

const COLUMN_0: u64 = 0x0101_0101_0101_0101;

/// 8x8 cells as bit planes: bit 8y + x of word p is bit p of the state at (x, y).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Block(pub [u64; 8]);

impl Block {
    /// A block has 2 to this power cells on a side.
    pub const LEVEL: u32 = 3;

    /// The block with `state` at the set bits of `cells`.
    #[inline]
    pub fn of(cells: u64, state: State) -> Block {
        Block(std::array::from_fn(|plane| if state >> plane & 1 == 1 { cells } else { 0 }))
    }

    /// A set bit for each non-zero cell.
    #[inline]
    pub fn occupied(&self) -> u64 {
        self.0.iter().fold(0, |all, plane| all | plane)
    }

    /// The state at (`x`, `y`), both below 8.
    #[inline]
    pub fn get(&self, x: u32, y: u32) -> State {
        self.0.iter().rev().fold(0, |state, plane| state << 1 | (plane >> (8 * y + x) & 1) as State)
    }

    /// Puts `state` at (`x`, `y`), both below 8.
    #[inline]
    pub fn set(&mut self, x: u32, y: u32, state: State) {
        *self = self.overlay(Block::of(1 << (8 * y + x), state), 1 << (8 * y + x));
    }

    /// The non-zero cells, in reading order.
    #[inline]
    pub fn cells(self) -> impl Iterator<Item = (Point, State)> {
        self.cells_at(u64::MAX)
    }

    #[inline]
    pub(super) fn cells_at(self, mask: u64) -> impl Iterator<Item = (Point, State)> {
        let occupied = self.occupied();
        let two_state = occupied == self.0[0] && self.0[1..] == [0; 7];
        set_bits(occupied & mask).map(move |bit| {
            let (x, y) = (bit % 8, bit / 8);
            (Point::new(x.into(), y.into()), if two_state { 1 } else { self.get(x, y) })
        })
    }

    /// The highest state.
    pub fn max_state(&self) -> State {
        let mut highest = u64::MAX;
        self.0.iter().rev().fold(0, |state, plane| {
            let found = highest & plane != 0;
            highest &= if found { *plane } else { u64::MAX };
            state << 1 | State::from(found)
        })
    }

    /// This block with the cells at `mask` taken from `other`.
    #[inline]
    pub(super) fn overlay(self, other: Block, mask: u64) -> Block {
        Block(std::array::from_fn(|plane| self.0[plane] & !mask | other.0[plane] & mask))
    }

    /// The bits of the top-left `width` by `height` cells, both at most 8.
    pub(super) fn corner_mask(width: u32, height: u32) -> u64 {
        (COLUMN_0 * ((1 << width) - 1)) & u64::MAX.unbounded_shr(64 - 8 * height)
    }

    /// The block at (`x`, `y`), both below 8, in a square of four.
    pub(super) fn window([nw, ne, sw, se]: [Block; 4], x: u32, y: u32) -> Block {
        let kept = Block::corner_mask(8 - x, 8);
        let across = |west: u64, east: u64| west >> x & kept | east << (8 - x) & !kept;
        Block(std::array::from_fn(|p| {
            across(nw.0[p], ne.0[p]) >> (8 * y) | across(sw.0[p], se.0[p]).unbounded_shl(64 - 8 * y)
        }))
    }

    /// The block turned or mirrored in place by a symmetry of the square.
    pub(super) fn transform(self, transform: Transform) -> Block {
        let mut block = Block::default();
        for (point, state) in self.cells() {
            let Point { x, y } = within(transform, point, 8);
            block.set(x as u32, y as u32, state);
        }
        block
    }
}

/// Where `point` goes when a square of `side` cells is transformed in place.
pub(super) fn within(transform: Transform, point: Point, side: i64) -> Point {
    let far = transform.apply(Point::new(side - 1, side - 1));
    transform.apply(point) - Point::new(far.x.min(0), far.y.min(0))
}

/// The lowest bit of each of eight bytes, side by side.
#[doc(hidden)]
#[inline(always)]
pub fn lowest_bits(bytes: u64) -> u64 {
    (bytes & COLUMN_0).wrapping_mul(0x0102_0408_1020_4080) >> 56
}

/// The positions of the set bits, lowest first.
#[inline]
pub fn set_bits(mut word: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros())?;
        word &= word - 1;
        Some(bit)
    })
}
