//! Running passes: which tiles wake, which sleep, and which are freed.

use std::sync::Arc;

use cellarium_core::pattern::set_bits;
use cellarium_core::topology::Seam;
use cellarium_core::{Point, Rect};

use super::Tiles;
use super::layout::CENTER;
use super::map::NOWHERE;
use super::pass::{Pass, Share, Worker};
use crate::Error;
use crate::kernel::Line;

/// A thread is worth waking for this many lines of cells in a pass: some 32 tiles of Life.
const LINES_PER_THREAD: usize = 256;

/// Threads are started once this many tiles have been computed, so that short runs never pay for them.
const WORK_BEFORE_THREADS: u64 = 10_000;

/// Shorter steps always take the longest stride, so that callers know which periods sleep.
const LONG_STEP: u64 = 256;

impl Tiles {
    /// Runs `generations` more. Multiples of four are quickest.
    pub fn step(&mut self, generations: u64) -> Result<(), Error> {
        if self.elapsed.checked_add(generations).is_none() {
            self.start += std::mem::take(&mut self.elapsed);
        }
        let end = self.elapsed + generations;
        let long = generations >= LONG_STEP && self.map.tiling.shape.stride > 1;
        while self.elapsed < end {
            // Inside the pool, a thread that waits for the others spins rather than sleeps.
            match self.pool_if_useful(end - self.elapsed) {
                Some(pool) => pool.install(|| self.run_until(end, long, true))?,
                None => self.run_until(end, long, false)?,
            }
        }
        Ok(())
    }

    /// Whether nothing is changing: the whole pattern repeats in place after two of the last
    /// passes. That is 8 generations after a step of a multiple of 4, or perhaps 6 if it was of 256
    /// or more.
    pub fn is_asleep(&self) -> bool {
        self.awake.is_empty() && self.restless == 0
    }

    /// The areas of the tiles that are awake. If there has been no edit and no change of stride
    /// for two passes, all cells outside them are as they were two passes ago.
    pub fn awake(&self) -> impl ExactSizeIterator<Item = Rect> {
        self.awake.iter().map(|&slot| self.map.tiling.area(self.map.tile(slot).key))
    }

    /// The threads that the next pass can keep busy.
    fn useful_threads(&self) -> usize {
        let lines = self.awake.len() * self.map.tiling.shape.lines;
        let worthwhile = self.work >= WORK_BEFORE_THREADS || lines >= 1 << 16;
        if worthwhile {
            (lines / LINES_PER_THREAD).clamp(1, self.options.threads.max(1))
        } else {
            1
        }
    }

    fn pool_if_useful(&mut self, generations: u64) -> Option<Arc<rayon::ThreadPool>> {
        if !self.wants_pool(generations) {
            return None;
        }
        if self.pool.is_none() {
            // If the system has no threads to give, the work is done without them.
            let pool = rayon::ThreadPoolBuilder::new().num_threads(self.options.threads).build();
            self.pool = pool.ok().map(Arc::new);
            self.options.threads = if self.pool.is_some() { self.options.threads } else { 1 };
            self.workers.resize_with(self.options.threads, Worker::default);
            self.resize();
        }
        self.pool.clone()
    }

    /// Entering the pool costs about as much as a few thousand lines do.
    fn wants_pool(&self, generations: u64) -> bool {
        let shape = self.map.tiling.shape;
        let passes = generations.div_ceil(shape.stride.into());
        self.useful_threads() > 1
            && passes.saturating_mul((self.awake.len() * shape.lines) as u64) >= 1 << 14
    }

    /// Runs passes until generation `end` or, outside the pool, until threads would help.
    fn run_until(&mut self, end: u64, long: bool, pooled: bool) -> Result<(), Error> {
        let longest = self.map.tiling.shape.stride;
        loop {
            let left = end - self.elapsed;
            let stride = left.min((longest - u32::from(long && self.gait.is_short())).into());
            if stride == u64::from(self.stride) && self.is_asleep() {
                let passes = left / stride;
                if passes % 2 == 1 {
                    std::mem::swap(&mut self.now, &mut self.before);
                }
                self.elapsed += passes * stride;
            } else {
                self.options.cancel.check()?;
                let threads = if pooled { self.useful_threads() } else { 1 };
                self.pass(stride as u32, threads).inspect_err(|_| self.forget_wakes())?;
                if long && left > longest.into() {
                    self.gait.observe(self.awake.len(), self.map.len());
                }
            }
            if self.elapsed == end || !pooled && self.options.threads > 1 && self.wants_pool(left) {
                return Ok(());
            }
        }
    }

    fn pass(&mut self, generations: u32, threads: usize) -> Result<(), Error> {
        if generations != self.stride {
            (self.stride, self.restless) = (generations, 2);
        }
        if self.restless > 0 {
            self.wake_all()?;
            self.restless -= 1;
        }
        let pass = Pass {
            map: &self.map,
            from: &self.now,
            seam: self.map.tiling.seam,
            odd: self.start.bit(0) != (self.elapsed % 2 == 1),
            generations,
            cancel: &self.options.cancel,
        };
        let share = Share { pass: &pass, slots: &self.awake, to: &mut self.before, first: 0 };
        share.run(&*self.layout, &mut self.workers[..threads])?;
        std::mem::swap(&mut self.now, &mut self.before);
        self.elapsed += u64::from(generations);
        self.work += self.awake.len() as u64;

        if self.map.tiling.seam == Seam::Arbitrary {
            self.wake_borders()?;
        }
        self.list_awake(threads)?;
        if self.map.len() >= self.crowded {
            self.free_empty();
        }
        Ok(())
    }

    /// After a pass that failed, what is known about sleep no longer holds.
    fn forget_wakes(&mut self) {
        for worker in &mut self.workers {
            worker.woken.fill(0);
            worker.unlinked.clear();
        }
        self.restless = 2;
    }

    fn wake(&mut self, key: Point) -> Result<(), Error> {
        let slot = self.make(key)?;
        self.workers[0].woken[slot as usize] = 1;
        Ok(())
    }

    /// Wakes every tile, and every place that can see a cell.
    fn wake_all(&mut self) -> Result<(), Error> {
        for tile in self.map.tiles() {
            // Only the tiles that have no slot yet are in doubt.
            let seen_by =
                if tile.unlinked == 0 { 0 } else { self.layout.seen_by(self.cells_of(tile)) };
            self.workers[0].wake(tile, seen_by);
            self.workers[0].woken[tile.slot() as usize] = 1;
        }
        if self.automaton.rule().fills_space() {
            self.map.tiling.all_keys().points().try_for_each(|key| self.wake(key))?;
        } else if self.map.tiling.seam == Seam::Arbitrary {
            self.wake_borders()?;
        }
        self.list_awake(1)
    }

    /// Under an arbitrary seam a change anywhere may be seen from any edge, so the tiles there
    /// never sleep. The last row and column may be thin, which puts two deep near those edges.
    fn wake_borders(&mut self) -> Result<(), Error> {
        let all = self.map.tiling.all_keys();
        let borders = [
            Rect { height: 1, ..all },
            Rect { width: 1, ..all },
            Rect { y: all.bottom() - 2, height: 2, ..all },
            Rect { x: all.right() - 2, width: 2, ..all },
        ];
        let borders = borders.into_iter().filter_map(|border| border.intersection(all));
        borders.flat_map(Rect::points).try_for_each(|key| self.wake(key))
    }

    /// Turns the first `workers` workers' wake-up calls into the list of awake tiles.
    fn list_awake(&mut self, workers: usize) -> Result<(), Error> {
        // The workers' calls are in the order of their slots, so new tiles get the same slots for any
        // number of threads.
        for worker in 0..workers {
            let mut unlinked = std::mem::take(&mut self.workers[worker].unlinked);
            for (slot, places) in unlinked.drain(..) {
                set_bits(places.into())
                    .try_for_each(|place| self.wake_unlinked(slot, place as usize))?;
            }
            self.workers[worker].unlinked = unlinked;
        }
        let (first, others) = self.workers[..workers].split_at_mut(1);
        let woken = &mut first[0].woken;
        for other in others {
            woken
                .iter_mut()
                .zip(&mut other.woken)
                .for_each(|(all, one)| *all |= std::mem::take(one));
        }
        woken[NOWHERE as usize] = 0;
        self.awake.clear();
        for (first, flags) in (0..).step_by(64).zip(woken.as_chunks_mut::<64>().0) {
            // The multiplication gathers the lowest bit of each of eight bytes.
            let gather = |bytes: &[u8; 8]| {
                u64::from_le_bytes(*bytes).wrapping_mul(0x0102_0408_1020_4080) >> 56
            };
            let bits =
                flags.as_chunks().0.iter().rev().fold(0, |bits, bytes| bits << 8 | gather(bytes));
            self.awake.extend(set_bits(bits).map(|bit| first + bit));
            *flags = [0; 64];
        }
        Ok(())
    }

    fn wake_unlinked(&mut self, slot: u32, place: usize) -> Result<(), Error> {
        if place != CENTER {
            return self.wake(self.map.tile(slot).key_at(place));
        }
        // The seam is mutual: those that see this tile across an edge are those that it sees.
        let mut index = 0;
        while let Some(&(key, _)) =
            self.map.tile(slot).edge.as_ref().and_then(|edge| edge.plan.get(index))
        {
            self.wake(key)?;
            index += 1;
        }
        Ok(())
    }

    /// Frees the tiles that are asleep and empty in both buffers. It runs each time that their
    /// number has grown by a quarter, which spreads its cost over the tiles that were made.
    fn free_empty(&mut self) {
        let is_empty = |lines: &[Line]| {
            lines.iter().all(|line| line.0.iter().fold(0, |all, word| all | word) == 0)
        };
        let mut awake = self.awake.iter().peekable();
        for slot in 1..self.map.slots() as u32 {
            let lines = self.lines(slot);
            let is_idle =
                awake.next_if_eq(&&slot).is_none() && self.map.tile(slot).slot() != NOWHERE;
            if is_idle && is_empty(&self.now[lines.clone()]) && is_empty(&self.before[lines]) {
                self.map.remove(slot);
            }
        }
        self.crowded = self.map.len() + self.map.slots() / 4 + 32;
    }
}
