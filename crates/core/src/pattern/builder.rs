//! Making a pattern from cells, runs and rows, given in any order.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use hashbrown::HashTable;

use super::tree::Blocks;
use super::{Block, Node, Pattern, TreeBuilder};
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
    #[inline(always)]
    pub fn row(&mut self, start: Point, planes: &[u64]) {
        let occupied = planes.iter().fold(0, |all, plane| all | plane);
        let (lead, down) = (start.x & 31, 8 * (start.y & 7));
        for part in 0..3 {
            // The 32 cells that fall on one patch.
            let cut = |plane: u64| (u128::from(plane) << lead >> (32 * part)) as u32;
            if cut(occupied) == 0 {
                continue;
            }
            let patch = self.patch_at(Point::new((start.x >> 5) + part, start.y >> 5));
            let slots = &mut self.patches[patch].slots[(start.y >> 3 & 3) as usize * 4..][..4];
            for (slot, shift) in slots.iter_mut().zip([0, 8, 16, 24]) {
                let piece = |plane: u64| u64::from((cut(plane) >> shift) as u8) << down;
                let mask = piece(occupied);
                if mask == 0 {
                    continue;
                }
                let index = block_in(slot, &mut self.blocks);
                if planes.len() == 1 {
                    self.blocks.paint(index, mask, &[mask]);
                } else {
                    let mut words = [0; 8];
                    words.iter_mut().zip(planes).for_each(|(word, &plane)| *word = piece(plane));
                    self.blocks.paint(index, mask, &words);
                }
            }
        }
    }

    /// Sets the non-zero cells among `states`, from `start` rightward.
    pub fn states(&mut self, start: Point, states: &[State]) {
        const LOW_BITS: u64 = 0x0101_0101_0101_0101;
        let (whole, rest) = states.as_chunks::<64>();
        let mut last = [0; 64];
        last[..rest.len()].copy_from_slice(rest);
        for (x, states) in (start.x..).step_by(64).zip(whole.iter().chain([&last])) {
            let words = states.as_chunks().0.iter().map(|&eight| u64::from_le_bytes(eight));
            let plane = |p: usize| {
                words.clone().rfold(0, |row, word| row << 8 | super::lowest_bits(word >> p))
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
        let patch = self.patch_at(Point::new(place.x >> 2, place.y >> 2));
        let slot = &mut self.patches[patch].slots[((place.y & 3) * 4 + (place.x & 3)) as usize];
        block_in(slot, &mut self.blocks)
    }

    #[inline(always)]
    fn patch_at(&mut self, place: Point) -> usize {
        let is_at = |index: usize| self.patches.get(index).is_some_and(|it| it.place == place);
        if is_at(self.last + 1) {
            self.last += 1;
        } else if !is_at(self.last) {
            self.last = self.look_up(place);
        }
        self.last
    }

    fn look_up(&mut self, place: Point) -> usize {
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
                _ => tree.leaf_from(&self.blocks, slot as usize - 1),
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

/// Where the block of a patch's slot is stored. It is made if there is none.
#[inline(always)]
fn block_in(slot: &mut u32, blocks: &mut Blocks) -> usize {
    if *slot == 0 {
        blocks.push(0);
        *slot = blocks.len() as u32;
    }
    *slot as usize - 1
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
