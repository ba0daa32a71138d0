//! Making a pattern from cells, runs and rows, given in any order.

use foldhash::HashMap;

use super::tree::Blocks;
use super::{Block, Node, Pattern, TreeBuilder, set_bits};
use crate::{Cell, Point, State};

/// A canvas that becomes a [`Pattern`]. Later writes replace earlier ones.
///
/// Positions must be within twice [`Point::LIMIT`].
#[derive(Debug, Default)]
pub struct PatternBuilder {
    blocks: Blocks,
    /// For each patch of 4x4 blocks, one more than where each of its blocks is stored, or 0.
    /// Hashing and sorting patches rather than blocks is what makes dense patterns load quickly.
    patches: Vec<[u32; 16]>,
    /// Where each patch is stored, by its position in units of patches.
    places: HashMap<Point, u32>,
    /// Writes come in runs, so the next usually goes to the same patch.
    last: Option<(Point, usize)>,
    count: usize,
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
        let occupied = u128::from(planes.iter().fold(0, |all, plane| all | plane)) << lead;
        let bytes = occupied.to_le_bytes();
        let used = (0..9).fold(0, |used, byte| used | u64::from(bytes[byte] != 0) << byte);
        for byte in set_bits(used) {
            let piece = |row: u128| u64::from((row >> (8 * byte)) as u8) << down;
            let mut words = [0; 8];
            for (word, &plane) in words.iter_mut().zip(planes) {
                *word = piece(u128::from(plane) << lead);
            }
            let index = self.block_at(Point::new((start.x >> 3) + i64::from(byte), start.y >> 3));
            self.blocks.paint(index, piece(occupied), &words[..planes.len()]);
        }
    }

    /// Sets the non-zero cells among `states`, from `start` rightward.
    pub fn states(&mut self, start: Point, states: &[State]) {
        const LOW_BITS: u64 = 0x0101_0101_0101_0101;
        // Multiplying by this gathers the low bit of each byte in the top byte.
        const GATHER: u64 = 0x0102_0408_1020_4080;
        let (lead, down) = ((start.x & 7) as usize, 8 * (start.y & 7));
        let (first, rest) = states.split_at(states.len().min(8 - lead));
        let (middle, last) = rest.as_chunks::<8>();
        let pack = |states: &[State]| states.iter().rfold(0, |row, &s| row << 8 | u64::from(s));
        let middle = middle.iter().map(|&eight| u64::from_le_bytes(eight));
        let rows = [pack(first) << (8 * lead)].into_iter().chain(middle).chain([pack(last)]);
        for (x, row) in (start.x >> 3..).zip(rows).filter(|&(_, row)| row != 0) {
            let index = self.block_at(Point::new(x, start.y >> 3));
            let plane = |p: usize| (row >> p & LOW_BITS).wrapping_mul(GATHER) >> 56 << down;
            if row & !LOW_BITS == 0 {
                self.blocks.paint(index, plane(0), &[plane(0)]);
            } else {
                let block = Block(std::array::from_fn(plane));
                self.blocks.paint(index, block.occupied(), &block.0);
            }
        }
    }

    /// The number of 8x8 blocks touched so far, by which readers bound their memory.
    pub fn blocks(&self) -> usize {
        self.count
    }

    #[inline]
    fn block_at(&mut self, place: Point) -> usize {
        let outer = Point::new(place.x >> 2, place.y >> 2);
        let patch = match self.last {
            Some((last, patch)) if last == outer => patch,
            _ => self.patch_at(outer),
        };
        let slot = &mut self.patches[patch][((place.y & 3) * 4 + (place.x & 3)) as usize];
        if *slot == 0 {
            self.count = self.blocks.push_empty() + 1;
            *slot = self.count as u32;
        }
        *slot as usize - 1
    }

    fn patch_at(&mut self, place: Point) -> usize {
        let patch = *self.places.entry(place).or_insert(self.patches.len() as u32) as usize;
        if patch == self.patches.len() {
            self.patches.push([0; 16]);
        }
        self.last = Some((place, patch));
        patch
    }

    /// The pattern.
    pub fn finish(self) -> Pattern {
        let left = self.places.keys().map(|place| place.x).min().unwrap_or(0);
        let top = self.places.keys().map(|place| place.y).min().unwrap_or(0);
        let mut tree = TreeBuilder::with_capacity(self.count);
        let placed = self.places.into_iter();
        let mut order: Vec<(u128, u32)> = placed
            .map(|(at, index)| (spread(at.x - left) | spread(at.y - top) << 1, index))
            .collect();
        order.sort_unstable();

        let patch = |(key, index): (u128, u32)| {
            let leaves = self.patches[index as usize].map(|slot| match slot {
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
