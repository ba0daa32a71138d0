//! A small square of cells, a bit for each.

use std::ops::{BitAnd, BitOr, Not};

use cellarium_core::Point;
use cellarium_core::pattern::set_bits;

/// The cells in reading order, from the lowest bit of the first word. `WORDS` is 1, 4, 16 or 64, for a side
/// of 8, 16, 32 or 64.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Grid<const WORDS: usize>([u64; WORDS]);

/// The box around the cells of a [`Grid`].
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Bounds {
    pub x: i32,
    pub y: i32,
    pub width: i32,
    pub height: i32,
}

impl<const WORDS: usize> Grid<WORDS> {
    pub const SIDE: usize = 8 * WORDS.isqrt();
    pub const EMPTY: Self = Grid([0; WORDS]);
    const ROW: u64 = u64::MAX >> (64 - Self::SIDE);

    /// The grid of these cells, which must lie within it.
    pub fn of(cells: impl Iterator<Item = Point>) -> Self {
        let mut grid = Self::EMPTY;
        cells.for_each(|at| grid.insert(at.x as usize, at.y as usize));
        grid
    }

    #[inline]
    pub fn insert(&mut self, x: usize, y: usize) {
        let bit = y * Self::SIDE + x;
        self.0[bit / 64] |= 1 << (bit % 64);
    }

    /// Whether the grid has a cell there. It has none outside its square.
    pub fn contains(&self, at: Point) -> bool {
        let side = 0..Self::SIDE as i64;
        side.contains(&at.x) && side.contains(&at.y) && self.row(at.y as usize) >> at.x & 1 == 1
    }

    /// A row, with its leftmost cell in the lowest bit. Rows below the grid are empty.
    #[inline]
    pub fn row(&self, y: usize) -> u64 {
        let bit = y * Self::SIDE;
        self.0.get(bit / 64).map_or(0, |word| word >> (bit % 64) & Self::ROW)
    }

    /// The cells, in reading order.
    pub fn cells(&self) -> impl Iterator<Item = Point> {
        let bits = |(index, &word): (usize, &u64)| {
            set_bits(word).map(move |bit| 64 * index + bit as usize)
        };
        let point = |bit: usize| Point::new((bit % Self::SIDE) as i64, (bit / Self::SIDE) as i64);
        self.0.iter().enumerate().flat_map(bits).map(point)
    }

    #[inline]
    pub fn population(&self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    /// A hash of the cells, whose high bits are the best.
    #[inline]
    pub fn fingerprint(&self) -> u64 {
        let mix = |hash: u64, word: &u64| {
            (hash.rotate_left(26) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15)
        };
        self.0.iter().fold(0, mix)
    }

    /// The box around the cells, which has no size if there are none.
    #[inline]
    pub fn bounds(&self) -> Bounds {
        let Some(first) = self.0.iter().position(|&word| word != 0) else {
            return Bounds::default();
        };
        let last = self.0.iter().rposition(|&word| word != 0).unwrap_or(first);
        let top = (64 * first + self.0[first].trailing_zeros() as usize) / Self::SIDE;
        let bottom = (64 * last + self.0[last].ilog2() as usize) / Self::SIDE;
        let (mut columns, mut width) = (self.0.iter().fold(0, |all, word| all | word), 64);
        while width > Self::SIDE {
            width /= 2;
            columns |= columns >> width;
        }
        let (left, right) = (columns.trailing_zeros(), (columns & Self::ROW | 1).ilog2());
        Bounds {
            x: left as i32,
            y: top as i32,
            width: (right - left + 1) as i32,
            height: (bottom - top + 1) as i32,
        }
    }

    /// The cells moved right and down by so much. None may leave the square.
    #[inline]
    pub fn shift(&self, x: i32, y: i32) -> Self {
        // As no bit is pushed off either end, moving them all is the same as rotating them.
        let by = (y * Self::SIDE as i32 + x) as usize % (64 * WORDS);
        let word = |index: usize| self.0[index.wrapping_sub(by / 64) % WORDS];
        Grid(std::array::from_fn(|index| {
            let pair = u128::from(word(index)) << 64 | u128::from(word(index.wrapping_sub(1)));
            (pair << (by % 64) >> 64) as u64
        }))
    }
}

impl<const WORDS: usize> BitOr for Grid<WORDS> {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Grid(std::array::from_fn(|index| self.0[index] | other.0[index]))
    }
}

impl<const WORDS: usize> BitAnd for Grid<WORDS> {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        Grid(std::array::from_fn(|index| self.0[index] & other.0[index]))
    }
}

impl<const WORDS: usize> Not for Grid<WORDS> {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        Grid(self.0.map(|word| !word))
    }
}
