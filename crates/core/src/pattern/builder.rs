//! Making a pattern from cells, runs and rows, given in any order.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use hashbrown::HashTable;

use super::tree::Blocks;
use super::{Block, Node, Pattern, TreeBuilder, set_bits};
use crate::{Cell, Point, Rect, State};

/// A canvas that becomes a [`Pattern`]. Later writes replace earlier ones.
///
/// Positions must be within twice [`Point::LIMIT`].
#[derive(Debug, Default)]
pub struct PatternBuilder {
    blocks: Blocks,
    /// Hashing and sorting patches rather than blocks is what makes dense patterns load quickly.
    patches: Vec<Patch>,
    /// The index of each patch, by its place.
    indices: HashTable<u32>,
    /// Writes come in rows, so the next usually goes to the same patch or the one after it.
    last: usize,
}

/// 4x4 blocks.
#[derive(Debug)]
struct Patch {
    /// The position, in units of patches.
    place: Point,
    /// One more than where each block is stored, or 0.
    slots: [u32; 16],
}

impl PatternBuilder {
    /// Sets one cell.
    #[inline]
    pub fn set(&mut self, at: Point, state: State) {
        self.run(at, 1, state);
    }

    /// Sets `length` cells from `start` rightward. The caller bounds the length.
    #[inline]
    pub fn run(&mut self, start: Point, length: u64, state: State) {
        let (mut x, end) = (start.x, start.x + length as i64);
        while x < end {
            let count = (8 - (x & 7)).min(end - x);
            let mask = ((1 << count) - 1) << (8 * (start.y & 7) + (x & 7));
            let index = self.block_at(Point::new(x >> 3, start.y >> 3));
            match state {
                1 => self.blocks.paint(index, mask, &[mask]),
                _ => self.blocks.paint(index, mask, &Block::of(mask, state).0),
            }
            x += count;
        }
    }

    /// Sets the non-zero cells among up to 64 from `start` rightward: bit i of `planes[p]` is
    /// bit p of the state i cells along.
    #[inline]
    pub fn row(&mut self, start: Point, planes: &[u64]) {
        let (lead, down) = (start.x & 7, 8 * (start.y & 7));
        let bytes = |plane: u64| (u128::from(plane) << lead).to_le_bytes();
        let occupied = bytes(planes.iter().fold(0, |all, plane| all | plane));
        let used = (0..9).fold(0, |used, byte| used | u64::from(occupied[byte] != 0) << byte);
        for byte in set_bits(used) {
            let piece = |row: [u8; 16]| u64::from(row[byte as usize % 16]) << down;
            let index = self.block_at(Point::new((start.x >> 3) + i64::from(byte), start.y >> 3));
            if planes.len() == 1 {
                self.blocks.paint(index, piece(occupied), &[piece(occupied)]);
            } else {
                let mut words = [0; 8];
                words.iter_mut().zip(planes).for_each(|(word, &plane)| *word = piece(bytes(plane)));
                self.blocks.paint(index, piece(occupied), &words);
            }
        }
    }

    /// Sets the non-zero cells among `states`, from `start` rightward.
    pub fn states(&mut self, start: Point, states: &[State]) {
        const LOW_BITS: u64 = 0x0101_0101_0101_0101;
        // Multiplying by this gathers the low bit of each byte in the top byte.
        const GATHER: u64 = 0x0102_0408_1020_4080;
        let (whole, rest) = states.as_chunks::<64>();
        let mut last = [0; 64];
        last[..rest.len()].copy_from_slice(rest);
        for (x, states) in (start.x..).step_by(64).zip(whole.iter().chain([&last])) {
            let words = states.as_chunks().0.iter().map(|&eight| u64::from_le_bytes(eight));
            let plane = |p: usize| {
                let byte = |word: u64| (word >> p & LOW_BITS).wrapping_mul(GATHER) >> 56;
                words.clone().rfold(0, |row, word| row << 8 | byte(word))
            };
            match words.clone().fold(0, |all, word| all | word) & !LOW_BITS {
                0 => self.row(Point::new(x, start.y), &[plane(0)]),
                _ => self.row(Point::new(x, start.y), &std::array::from_fn::<_, 8, _>(plane)),
            }
        }
    }

    /// The number of 8x8 blocks touched so far, by which readers bound their memory.
    pub fn blocks(&self) -> usize {
        self.blocks.len()
    }

    #[inline]
    fn block_at(&mut self, place: Point) -> usize {
        let outer = Point::new(place.x >> 2, place.y >> 2);
        if self.patches.get(self.last).is_none_or(|patch| patch.place != outer) {
            self.last = self.patch_at(outer);
        }
        let slot = &mut self.patches[self.last].slots[((place.y & 3) * 4 + (place.x & 3)) as usize];
        if *slot == 0 {
            self.blocks.push(0);
            *slot = self.blocks.len() as u32;
        }
        *slot as usize - 1
    }

    #[inline]
    fn patch_at(&mut self, place: Point) -> usize {
        if self.patches.get(self.last + 1).is_some_and(|patch| patch.place == place) {
            return self.last + 1;
        }
        let hash = |place: Point| FixedState::default().hash_one(place);
        let stored = |&index: &u32| self.patches[index as usize].place;
        let entry = self.indices.entry(hash(place), |i| stored(i) == place, |i| hash(stored(i)));
        let index = *entry.or_insert(self.patches.len() as u32).get() as usize;
        if index == self.patches.len() {
            self.patches.push(Patch { place, slots: [0; 16] });
        }
        index
    }

    /// The pattern.
    pub fn finish(self) -> Pattern {
        let places = self.patches.iter().map(|patch| patch.place);
        let Point { x: left, y: top } = Rect::around(places.clone()).unwrap_or_default().corner();
        let mut tree = TreeBuilder::with_capacity(self.blocks.len());
        let mut order: Vec<(u128, u32)> =
            places.map(|at| spread(at.x - left) | spread(at.y - top) << 1).zip(0..).collect();
        order.sort_unstable();

        let patch = |(key, index): (u128, u32)| {
            let leaves = self.patches[index as usize].slots.map(|slot| match slot {
                0 => Node::EMPTY,
                _ => tree.leaf(self.blocks.get(slot as usize - 1)),
            });
            let quarters =
                [0, 2, 8, 10].map(|at| tree.branch([0, 1, 4, 5].map(|to| leaves[at + to])));
            (key, tree.branch(quarters))
        };
        let mut squares: Vec<(u128, Node)> = order.into_iter().map(patch).collect();
        let mut level = Block::LEVEL + 2;
        // In Z order the quarters of each square are adjacent.
        while squares.last().is_some_and(|&(key, _)| key > 0) {
            let join = |quarters: &[(u128, Node)]| {
                let mut children = [Node::EMPTY; 4];
                quarters.iter().for_each(|&(key, node)| children[key as usize & 3] = node);
                (quarters[0].0 >> 2, tree.branch(children))
            };
            squares = squares.chunk_by(|a, b| a.0 >> 2 == b.0 >> 2).map(join).collect();
            level += 1;
        }
        let root = squares.first().map_or(Node::EMPTY, |&(_, node)| node);
        tree.finish(root, level, (32 * left).into(), (32 * top).into())
    }
}

/// Moves bit i to bit 2i.
fn spread(value: i64) -> u128 {
    [32, 16, 8, 4, 2, 1].into_iter().fold(u128::from(value as u64), |bits, gap| {
        (bits | bits << gap) & (u128::MAX / ((1 << gap) + 1))
    })
}

impl FromIterator<Cell> for Pattern {
    fn from_iter<I: IntoIterator<Item = Cell>>(cells: I) -> Pattern {
        let mut builder = PatternBuilder::default();
        cells.into_iter().for_each(|(at, state)| builder.set(at, state));
        builder.finish()
    }
}
