//! The smallest squares, and running four of them through a kernel.

use cellarium_core::pattern::{Block, lowest_bits};
use cellarium_core::rule::Period;
use cellarium_core::{Point, Rule, State};
use fearless_simd::Level;

use super::memo::Span;
use crate::Error;
use crate::kernel::{BitKernel, ByteKernel, Leaf, Phase, Scratch};

/// The longest range that `hashlife` runs. Leaves grow with the range, and large ones rarely repeat.
pub(crate) const MAX_RANGE: u32 = 32;

/// A kernel gives 64 results at once, which takes this many cells of a window of 4x4 leaves.
const LEAST_CELLS: usize = 64 + 2 * 9;
/// Of those results, which start at (1, 1), the ones that can reach the center in the last generation and
/// in the one before.
const SMALL_CONES: [u64; 2] = [0x1e_1e1e_1e00, 0x3f3f_3f3f_3f3f];

/// 32x32 cells of two states, with the leftmost of a row in its lowest bit.
pub(super) type Rows = [u32; 32];

/// The layout of leaves under one rule.
pub(super) struct Leaves {
    /// A leaf has 2 to this power cells on a side.
    pub level: u32,
    /// The center of a square of level k is known for 2^(k − lag) generations.
    pub lag: u32,
    /// The length of a leaf.
    pub words: usize,
    cells: Cells,
    /// The place of every square's top-left cell, within the rule's period.
    pub corner: Point,
}

enum Cells {
    /// 16x16 cells. Each bit plane is 16 rows of 16 bits, in the order of a kernel's [`Leaf`].
    Bits { kernel: BitKernel, windows: Vec<Leaf> },
    /// A byte for each cell, row by row. The kernel is dear, so the square is as small as the
    /// range allows: 4x4 at range 1.
    Bytes(Box<Bytes>),
}

struct Bytes {
    kernel: ByteKernel,
    side: usize,
    range: usize,
    period: Period,
    now: Vec<State>,
    next: Vec<State>,
    scratch: Scratch,
}

impl Leaves {
    /// `None` if `hashlife` cannot run the rule.
    pub fn new(rule: &Rule, corner: Point, vectors: Level) -> Option<Leaves> {
        if !Leaves::suit(rule) {
            return None;
        }
        let lag = 2 + rule.range().next_power_of_two().ilog2();
        if let Some(kernel) = BitKernel::new(rule, vectors) {
            let (words, windows) = (4 * kernel.planes(), Vec::new());
            return Some(Leaves {
                level: 4,
                lag,
                words,
                cells: Cells::Bits { kernel, windows },
                corner,
            });
        }
        // A full span must be a whole number of the rule's periods.
        let least = if rule.range() == 1 { 2 } else { Block::LEVEL };
        let level = (lag - 1 + rule.period().t.ilog2()).max(least);
        let side = 1 << level;
        let bytes = Bytes {
            kernel: ByteKernel::new(rule, 2 * side, vectors),
            side,
            range: rule.range() as usize,
            period: rule.period(),
            now: vec![0; (4 * side * side).max(LEAST_CELLS)],
            next: vec![0; (4 * side * side).max(LEAST_CELLS)],
            scratch: Scratch::default(),
        };
        Some(Leaves {
            level,
            lag,
            words: side * side / 8,
            cells: Cells::Bytes(Box::new(bytes)),
            corner,
        })
    }

    /// Equal squares share a future only if they are in the same phase. Squares lie an even number
    /// of cells apart, and long leaps start a multiple of [`Span::MAX_PERIOD`] generations apart.
    pub fn suit(rule: &Rule) -> bool {
        let is_aligned = |(x, y)| rule.period().allows(Point::new(x, y), Span::MAX_PERIOD.into());
        rule.range() <= MAX_RANGE
            && !rule.fills_space()
            && !rule.has_chance()
            && [(2, 0), (0, 2)].into_iter().all(is_aligned)
    }
    /// For each four `leaves`, writes the leaf at their center some generations on.
    pub fn run(
        &mut self,
        leaves: &[u64],
        generations: u32,
        time: u32,
        centers: &mut [u64],
    ) -> Result<(), Error> {
        let phase = Phase { corner: self.corner, time };
        let words = self.words;
        let fours = leaves
            .chunks_exact(4 * words)
            .map(|four| [0, 1, 2, 3].map(|at| &four[at * words..][..words]));
        match &mut self.cells {
            // Three loops, so that the kernel's long chains of instructions overlap one another.
            Cells::Bits { kernel, windows } => {
                let planes = self.words / 4;
                windows.resize(windows.len().max(fours.len() * planes), Leaf::default());
                let windows = &mut windows[..fours.len() * planes];
                for (four, window) in fours.zip(windows.chunks_exact_mut(planes)) {
                    for (plane, window) in window.iter_mut().enumerate() {
                        *window = spread(four.map(|leaf| rows(leaf)[plane]));
                    }
                }
                if generations > 0 {
                    let each = windows.chunks_exact_mut(planes);
                    each.for_each(|window| kernel.advance(window, phase, generations));
                    // A leaf is a quarter of a window.
                    kernel.note_work(windows.len() as u64 * u64::from(generations) / 4);
                }
                for (window, center) in windows.iter().zip(rows_mut(centers)) {
                    *center = std::array::from_fn(|at| (window.0[at / 4][2 + at % 4] >> 8) as u16);
                }
            }
            Cells::Bytes(bytes) => {
                for (four, center) in fours.zip(centers.chunks_exact_mut(self.words)) {
                    bytes.run(four, generations as usize, phase, center)?;
                }
            }
        }
        Ok(())
    }

    /// Whether the rule has two states and range 1, and acts alike everywhere and always.
    pub fn is_plain(&self) -> bool {
        matches!(&self.cells, Cells::Bits { kernel, .. } if kernel.is_plain())
    }

    /// The rows of four leaves of a [plain](Leaves::is_plain) rule.
    pub fn rows(four: [&[u64]; 4]) -> Rows {
        let window = spread(four.map(|leaf| rows(leaf)[0]));
        std::array::from_fn(|y| window.0[Leaf::ORDER[y % 4]][y / 4])
    }

    /// The leaf at the center of such rows.
    pub fn center(rows: &Rows) -> [u64; 4] {
        let mut leaf = [0u16; 16];
        (0..16).for_each(|y| leaf[place(y)] = (rows[8 + y] >> 8) as u16);
        bytemuck::cast(leaf)
    }

    /// Such rows some generations on. With each, one more cell all around the border is garbage.
    pub fn advance(&self, rows: &Rows, generations: u32) -> Rows {
        let mut window = [Leaf::default()];
        (0..32).for_each(|y| window[0].0[Leaf::ORDER[y % 4]][y / 4] = rows[y]);
        if let Cells::Bits { kernel, .. } = &self.cells {
            kernel.advance(&mut window, Phase { corner: self.corner, time: 0 }, generations);
        }
        std::array::from_fn(|y| window[0].0[Leaf::ORDER[y % 4]][y / 4])
    }

    /// Leaves are converted by squares of this level: one leaf, or four that make up a block.
    pub fn patch_level(&self) -> u32 {
        self.level.max(Block::LEVEL)
    }

    /// Writes the block in column `x` and row `y` of a patch that was empty there.
    pub fn set_block(&self, patch: &mut [u64], x: usize, y: usize, block: Block) {
        match &self.cells {
            Cells::Bits { .. } => {
                for (plane, word) in rows_mut(patch).iter_mut().zip(block.0) {
                    for (row, byte) in (8 * y..).zip(word.to_le_bytes()) {
                        plane[place(row)] |= u16::from(byte) << (8 * x);
                    }
                }
            }
            Cells::Bytes(bytes) => {
                let states: &mut [State] = bytemuck::cast_slice_mut(patch);
                for (at, state) in block.cells() {
                    states[bytes.index(8 * x + at.x as usize, 8 * y + at.y as usize)] = state;
                }
            }
        }
    }

    /// The block in column `x` and row `y` of a patch.
    pub fn block(&self, patch: &[u64], x: usize, y: usize) -> Block {
        let mut block = Block::default();
        match &self.cells {
            Cells::Bits { .. } => {
                for (plane, word) in rows(patch).iter().zip(&mut block.0) {
                    let byte = |row: usize| (plane[place(8 * y + row)] >> (8 * x)) as u8;
                    *word = u64::from_le_bytes(std::array::from_fn(byte));
                }
            }
            Cells::Bytes(bytes) => {
                let states: &[State] = bytemuck::cast_slice(patch);
                for row in 0..8 {
                    // A leaf is at least four cells wide.
                    let half = |left: usize| {
                        let cells = &states[bytes.index(8 * x + left, 8 * y + row)..][..4];
                        u64::from(bytemuck::pod_read_unaligned::<u32>(cells).to_le())
                    };
                    let cells = half(0) | half(4) << 32;
                    for (plane, word) in block.0.iter_mut().enumerate() {
                        *word |= lowest_bits(cells >> plane) << (8 * row);
                    }
                }
            }
        }
        block
    }
}

impl Bytes {
    /// Where a cell is in a patch, whose leaves follow one another.
    fn index(&self, x: usize, y: usize) -> usize {
        let (level, low) = (self.side.trailing_zeros(), self.side - 1);
        (((2 * (y >> level) + (x >> level)) << level | y & low) << level) + (x & low)
    }

    fn run(
        &mut self,
        four: [&[u64]; 4],
        generations: usize,
        phase: Phase,
        center: &mut [u64],
    ) -> Result<(), Error> {
        let (side, pitch) = (self.side, 2 * self.side);
        for (quarter, leaf) in four.into_iter().enumerate() {
            let corner = quarter / 2 * side * pitch + quarter % 2 * side;
            copy_square(bytemuck::cast_slice(leaf), side, &mut self.now[corner..], pitch, side);
        }
        for done in 0..generations {
            // Only the rows that can still reach the center matter.
            let reach = (generations - done) * self.range;
            let (top, rows) = (side / 2 - reach, side + 2 * reach);
            let cone = if side > 4 { top * pitch..(top + rows) * pitch } else { 0..self.now.len() };
            let corner = phase.corner + Point::new(0, if side > 4 { top as i64 } else { 0 });
            let phase = Phase { corner, ..phase.after(done as u32, self.period) };
            self.scratch.unwanted = if side > 4 { 0 } else { !SMALL_CONES[generations - done - 1] };
            self.kernel.step(
                &self.now[cone.clone()],
                &mut self.next[cone],
                phase,
                &mut self.scratch,
            )?;
            std::mem::swap(&mut self.now, &mut self.next);
        }
        let middle = &self.now[side / 2 * (pitch + 1)..];
        copy_square(middle, pitch, bytemuck::cast_slice_mut(center), side, side);
        Ok(())
    }
}

#[inline(always)]
fn copy_square(from: &[State], from_pitch: usize, to: &mut [State], to_pitch: usize, side: usize) {
    for x in (0..side).step_by(4) {
        for y in 0..side {
            to[y * to_pitch + x..][..4].copy_from_slice(&from[y * from_pitch + x..][..4]);
        }
    }
}

#[inline(always)]
fn rows(leaves: &[u64]) -> &[[u16; 16]] {
    bytemuck::cast_slice(leaves)
}

#[inline(always)]
fn rows_mut(leaves: &mut [u64]) -> &mut [[u16; 16]] {
    bytemuck::cast_slice_mut(leaves)
}

/// Where a row is in a plane of a leaf.
#[inline(always)]
fn place(row: usize) -> usize {
    4 * Leaf::ORDER[row % 4] + row / 4
}

/// One plane of four leaves as the kernel's window.
#[inline(always)]
fn spread([nw, ne, sw, se]: [[u16; 16]; 4]) -> Leaf {
    let beside = |west: [u16; 16], east: [u16; 16]| -> [[u32; 4]; 4] {
        bytemuck::cast::<[u32; 16], _>(std::array::from_fn(|at| {
            u32::from(west[at]) | u32::from(east[at]) << 16
        }))
    };
    let (north, south) = (beside(nw, ne), beside(sw, se));
    Leaf(std::array::from_fn(|vector| bytemuck::cast([north[vector], south[vector]])))
}
