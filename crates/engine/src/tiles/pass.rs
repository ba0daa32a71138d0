//! One pass over the tiles that are awake, on one thread or several.
//!
//! A pass reads one buffer and writes the other, and each thread writes its own stretch of slots,
//! so the threads share nothing that changes and the result cannot depend on their number.

use cellarium_core::Cancel;
use cellarium_core::topology::Seam;

use super::layout::{Around, Layout};
use super::map::{Tile, TileMap};
use crate::Error;
use crate::kernel::{Line, Scratch};

/// What all threads read.
pub(super) struct Pass<'a> {
    pub map: &'a TileMap,
    pub from: &'a [Line],
    pub seam: Seam,
    pub odd: bool,
    pub generations: u32,
    pub cancel: &'a Cancel,
}

/// One thread's part of a pass.
pub(super) struct Share<'a> {
    pub pass: &'a Pass<'a>,
    /// The tiles to compute, in ascending order.
    pub slots: &'a [u32],
    /// The buffer to write, from slot `first` on.
    pub to: &'a mut [Line],
    pub first: usize,
}

impl Share<'_> {
    /// Divides the work among the workers.
    pub(super) fn run(self, layout: &dyn Layout, workers: &mut [Worker]) -> Result<(), Error> {
        if workers.len() == 1 || self.slots.len() < workers.len() {
            return layout.advance(self, &mut workers[0]);
        }
        let Share { pass, slots, to, first } = self;
        let (ours, theirs) = slots.split_at(slots.len() * (workers.len() / 2) / workers.len());
        let middle = theirs[0] as usize;
        let (low, high) = to.split_at_mut((middle - first) * layout.shape().lines);
        let (these, those) = workers.split_at_mut(workers.len() / 2);
        let (a, b) = rayon::join(
            || Share { pass, slots: ours, to: low, first }.run(layout, these),
            || Share { pass, slots: theirs, to: high, first: middle }.run(layout, those),
        );
        a.and(b)
    }
}

/// What one thread writes beside cells. Aligned so that two never share a cache line.
#[derive(Default)]
#[repr(align(128))]
pub(super) struct Worker {
    /// For each slot, 1 if its tile must be computed in the next pass. Whole words of them.
    pub woken: Vec<u8>,
    /// The tiles whose changes can be seen from tiles that their links do not reach.
    pub unlinked: Vec<(u32, Around)>,
    pub windows: Vec<Line>,
    pub scratch: Scratch,
}

impl Worker {
    /// Wakes the tiles that can see a change in `tile`.
    #[inline(always)]
    pub(super) fn wake(&mut self, tile: &Tile, seen_by: Around) {
        // A branch here could not be predicted, so the others' wake-up calls go to slot 0.
        let woken = self.woken.as_mut_slice();
        for (place, &slot) in tile.links.iter().enumerate() {
            woken[(slot & u32::from(seen_by >> place & 1).wrapping_neg()) as usize] = 1;
        }
        if seen_by & tile.unlinked != 0 {
            self.unlinked.push((tile.slot(), seen_by & tile.unlinked));
        }
    }
}
