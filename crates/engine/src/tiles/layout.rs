//! What the engine asks of a way to store a tile's cells.

use std::ops::Range;

use cellarium_core::pattern::Block;
use cellarium_core::{Point, Rect, State};

use super::changes::Changes;
use super::pass::{Share, Worker};
use crate::Error;
use crate::kernel::Line;

/// Up to this many states, it is quicker to count each with vectors than to go cell by cell.
pub(super) const FEW_STATES: usize = 32;

#[derive(Clone, Copy, Debug)]
pub(super) struct Shape {
    /// The columns and rows that a tile owns.
    pub width: i64,
    pub height: i64,
    /// The lines that one generation of a tile takes.
    pub lines: usize,
    /// The most generations that a pass can run.
    pub stride: u32,
}

/// Positions count from the tile's top-left cell. An empty tile is all zero bits.
pub(super) trait Layout: Send + Sync {
    fn shape(&self) -> Shape;

    /// Computes a share of a pass.
    fn advance(&self, share: Share, worker: &mut Worker) -> Result<(), Error>;

    /// Takes note of the generations of a tile that have been run, between passes, and says whether the
    /// kernel has been made faster.
    fn note_work(&mut self, _generations: u64) -> bool {
        false
    }

    /// Where the tile differs from an empty one.
    fn occupied(&self, tile: &[Line]) -> Changes;

    /// The map of a change in one cell.
    fn locate(&self, at: Point) -> Changes;

    fn count(&self, tile: &[Line]) -> u64;

    /// Adds to the count of each of the rule's states. That of 0 means nothing.
    fn tally(&self, tile: &[Line], counts: &mut [u64]) {
        counts[1] += self.count(tile);
    }

    fn extent(&self, tile: &[Line]) -> Option<Rect>;

    /// Calls `visit` with the start and the bit planes of each piece of a row, of up to 64 cells,
    /// that is not empty.
    fn rows(&self, tile: &[Line], visit: &mut dyn FnMut(Point, &[u64]));

    fn get(&self, tile: &[Line], at: Point) -> State;

    fn set(&self, tile: &mut [Line], at: Point, state: State);

    /// Puts in the part of a block that falls on the tile, where there are no cells yet.
    fn add_block(&self, tile: &mut [Line], corner: Point, block: &Block) {
        let Shape { width, height, .. } = self.shape();
        for (at, state) in block.cells() {
            if Rect::new(0, 0, width, height).contains(corner + at) {
                self.set(tile, corner + at, state);
            }
        }
    }
}

/// Of the 64 columns in piece `index` of a row, those that are among `columns`, as bits.
#[inline(always)]
pub(super) fn within(index: usize, columns: &Range<usize>) -> u64 {
    let from = |x: usize| u64::MAX.unbounded_shl(x.saturating_sub(64 * index) as u32);
    from(columns.start) & !from(columns.end)
}
