//! One pass over the tiles that are awake, on one thread or several.
//!
//! A pass reads one buffer and writes the other, and each share of it writes its own stretch of
//! slots, so the threads share nothing that changes and the result cannot depend on their number.

use std::sync::{Mutex, PoisonError};

use cellarium_core::rule::Period;
use cellarium_core::topology::Seam;
use cellarium_core::{Cancel, Point};

use super::calls::{Call, Calls};
use super::layout::Layout;
use super::map::{Tile, TileMap};
use crate::Error;
use crate::kernel::{Line, Phase, Scratch};

/// Tiles differ in cost, so a pass is cut into shares this small for idle threads to take.
const LINES_PER_SHARE: usize = 512;

/// What all threads read.
pub(super) struct Pass<'a> {
    pub map: &'a TileMap,
    pub from: &'a [Line],
    pub seam: Seam,
    pub period: Period,
    /// The generation, within the period.
    pub time: u32,
    pub generations: u32,
    /// Under a rule with chance, the generation modulo 2^64.
    pub draws: Option<u64>,
    pub cancel: &'a Cancel,
}

impl Pass<'_> {
    /// The phase of a window whose top-left cell is at `offset` from a tile's.
    #[inline(always)]
    pub fn phase(&self, tile: &Tile, offset: Point) -> Phase {
        let corner = if self.period.is_uniform() {
            Point::ORIGIN
        } else {
            self.map.tiling.area(tile.key).corner() + offset
        };
        Phase { corner, time: self.time }
    }

    /// Tells a kernel with chance exactly where and when such a window is.
    #[inline(always)]
    pub fn locate(&self, tile: &Tile, offset: Point, scratch: &mut Scratch) {
        if let Some(generation) = self.draws {
            let (site, tiling) = (&mut scratch.site, &self.map.tiling);
            (site.corner, site.generation) = (tiling.area(tile.key).corner() + offset, generation);
            site.grid.get_or_insert_with(|| tiling.topology.clone());
        }
    }
}

/// A part of a pass.
pub(super) struct Share<'a> {
    pub pass: &'a Pass<'a>,
    /// The tiles to compute, in ascending order.
    pub calls: &'a [Call],
    /// The buffer to write, from slot `first` on.
    pub to: &'a mut [Line],
    pub first: usize,
}

impl Share<'_> {
    /// Runs it on the threads of the current pool, each with its own worker.
    pub(super) fn divide(self, layout: &dyn Layout, workers: &[SharedWorker]) -> Result<(), Error> {
        let lines = layout.shape().lines;
        if self.calls.len() <= LINES_PER_SHARE.div_ceil(lines) {
            let shared = &workers[rayon::current_thread_index().unwrap_or(0)];
            let worker = &mut shared.0.lock().unwrap_or_else(PoisonError::into_inner);
            return self.pass.cancel.govern(|| layout.advance(self, worker));
        }
        let Share { pass, calls, to, first } = self;
        let (ours, theirs) = calls.split_at(calls.len() / 2);
        let middle = theirs[0].slot as usize;
        let (low, high) = to.split_at_mut((middle - first) * lines);
        let (a, b) = rayon::join(
            || Share { pass, calls: ours, to: low, first }.divide(layout, workers),
            || Share { pass, calls: theirs, to: high, first: middle }.divide(layout, workers),
        );
        a.and(b)
    }
}

/// What one thread writes beside cells.
#[derive(Default)]
pub(super) struct Worker {
    pub calls: Calls,
    pub windows: Vec<Line>,
    pub scratch: Scratch,
}

/// A worker that a thread of the pool can take. Aligned so that two never share a cache line.
#[derive(Default)]
#[repr(align(128))]
pub(super) struct SharedWorker(Mutex<Worker>);

impl SharedWorker {
    pub(super) fn worker(&mut self) -> &mut Worker {
        self.0.get_mut().unwrap_or_else(PoisonError::into_inner)
    }
}
