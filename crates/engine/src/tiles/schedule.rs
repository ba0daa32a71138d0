//! Running passes: how long, on how many threads, and when empty tiles are freed.

use std::sync::Arc;

use cellarium_core::Rect;

use super::Tiles;
use super::buffer::Buffer;
use super::calls::Call;
use super::map::NOWHERE;
use super::pass::{Pass, Share, SharedWorker};
use super::stride::lets_sleep;
use crate::Error;
use crate::engine::low_word;
use crate::kernel::Line;

/// Threads share a pass that has this many lines of cells: some 64 tiles of Life.
const LINES_FOR_THREADS: usize = 512;

/// Threads are started once this many tiles have been computed, so that short runs never pay for them.
const WORK_BEFORE_THREADS: u64 = 4_000;

/// While threads are at work, the slots are sorted each time that the average tile has been
/// computed this often.
const PASSES_PER_SORT: u64 = 100;

/// One or two small objects change no more blocks than this.
const FEW_BLOCKS: u32 = 8;

/// Shorter steps always take the longest stride, so that callers know which periods sleep.
const LONG_STEP: u64 = 256;

impl Tiles {
    /// Runs `generations` more. Multiples of four are quickest.
    pub fn step(&mut self, generations: u64) -> Result<(), Error> {
        if self.elapsed.checked_add(generations).is_none() {
            self.start += std::mem::take(&mut self.elapsed);
        }
        let end = self.elapsed + generations;
        let (longest, period) = (self.map.tiling.shape.stride, self.automaton.rule().period());
        if period.lead > 0 {
            self.run_lead(end)?;
        }
        if generations >= LONG_STEP {
            // Keeping track through so many passes would cost more than counting afresh.
            self.forget_counts();
        }
        let long = generations >= LONG_STEP && longest > 1 && lets_sleep(period, longest - 1);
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
        self.awake.is_empty() && self.edits.is_empty() && self.restless == 0
    }

    /// Whether seven in eight of the tiles that are awake see only a few changes.
    #[doc(hidden)]
    pub fn is_calm(&self) -> bool {
        let busy = self.awake.iter().filter(|call| call.changes.count_ones() > FEW_BLOCKS);
        8 * busy.count() <= self.awake.len()
    }

    /// The areas of the tiles that are awake. If there has been no edit and no change of stride
    /// for two passes, all cells outside them are as they were two passes ago.
    pub fn awake(&self) -> impl ExactSizeIterator<Item = Rect> {
        self.awake.iter().map(|call| self.map.tiling.area(self.map.tile(call.slot).key))
    }

    /// Runs what is left of the rule's lead, up to generation `end`. Each generation is a pass like no other.
    #[cold]
    fn run_lead(&mut self, end: u64) -> Result<(), Error> {
        while self.elapsed < end && self.time() >= self.automaton.rule().period().t {
            self.stride = 0;
            self.pass(1, false).inspect_err(|_| self.forget_calls())?;
            self.stride = 0;
        }
        Ok(())
    }

    /// The generation, within the rule's period.
    fn time(&self) -> u32 {
        let period = self.automaton.rule().period();
        if period.t + period.lead == 1 { 0 } else { period.time(&(&self.start + self.elapsed)) }
    }

    /// Whether the next pass can keep several threads busy.
    fn is_worth_sharing(&self) -> bool {
        let lines = self.awake.len() * self.map.tiling.shape.lines;
        let is_long_run = self.work >= WORK_BEFORE_THREADS || lines >= 1 << 16;
        self.options.threads > 1 && lines >= LINES_FOR_THREADS && is_long_run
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
            self.workers.resize_with(self.options.threads, SharedWorker::default);
            self.resize();
        }
        self.pool.clone()
    }

    /// Entering the pool costs about as much as a few thousand lines do.
    fn wants_pool(&self, generations: u64) -> bool {
        let shape = self.map.tiling.shape;
        let passes = generations.div_ceil(shape.stride.into());
        self.is_worth_sharing()
            && passes.saturating_mul((self.awake.len() * shape.lines) as u64) >= 1 << 14
    }

    /// Runs passes until generation `end` or, outside the pool, until threads would help.
    fn run_until(&mut self, end: u64, long: bool, pooled: bool) -> Result<(), Error> {
        let longest = self.map.tiling.shape.stride;
        loop {
            let left = end - self.elapsed;
            let stride =
                left.min((longest - u32::from(long && self.stride_choice.is_short())).into());
            if stride == u64::from(self.stride) && self.is_asleep() {
                let passes = left / stride;
                if passes % 2 == 1 {
                    self.swap_buffers();
                }
                self.elapsed += passes * stride;
            } else {
                self.options.cancel.check()?;
                let is_shared = pooled && self.is_worth_sharing();
                self.pass(stride as u32, is_shared).inspect_err(|_| self.forget_calls())?;
                if long && left > longest.into() {
                    self.stride_choice.observe(self.awake.len(), self.map.len());
                }
            }
            if self.elapsed == end || !pooled && self.wants_pool(left) {
                return Ok(());
            }
        }
    }

    #[inline(always)]
    fn pass(&mut self, generations: u32, is_shared: bool) -> Result<(), Error> {
        let (period, has_chance) =
            (self.automaton.rule().period(), self.automaton.rule().has_chance());
        if generations != self.stride || !lets_sleep(period, generations) || has_chance {
            (self.stride, self.restless) = (generations, 2);
        }
        if self.restless > 0 || !self.edits.is_empty() {
            self.rouse()?;
        }
        let pass = Pass {
            map: &self.map,
            from: &self.now,
            seam: self.map.tiling.seam,
            period,
            time: self.time(),
            generations,
            draws: has_chance.then(|| low_word(&self.start).wrapping_add(self.elapsed)),
            cancel: &self.options.cancel,
        };
        self.known_counts[1].note_written(&self.awake);
        let share = Share { pass: &pass, calls: &self.awake, to: &mut self.before, first: 0 };
        if is_shared {
            share.divide(&*self.layout, &self.workers)?;
            let (first, others) = self.workers.split_at_mut(1);
            let all = &mut first[0].worker().calls;
            others.iter_mut().for_each(|other| all.absorb(&mut other.worker().calls));
        } else {
            self.layout.advance(share, self.workers[0].worker())?;
        }
        self.swap_buffers();
        self.elapsed += u64::from(generations);
        self.work += self.awake.len() as u64;
        self.layout.note_work(self.awake.len() as u64 * u64::from(generations));

        self.finish_calls()?;
        if self.map.len() >= self.crowded {
            self.free_empty();
        }
        if is_shared && self.work >= self.next_sort {
            self.sort();
        }
        Ok(())
    }

    #[inline(always)]
    fn swap_buffers(&mut self) {
        std::mem::swap(&mut self.now, &mut self.before);
        self.known_counts.swap(0, 1);
    }

    /// Puts the slots in reading order. Each thread's stretch of them is then a band of the
    /// pattern, and few of its tiles need cells from another thread's cache.
    fn sort(&mut self) {
        self.next_sort = self.work + PASSES_PER_SORT * self.map.len() as u64;
        if self.map.tiles().is_sorted_by_key(|tile| (tile.key.y, tile.key.x)) {
            return;
        }
        let mut sorted = Buffer::default();
        if sorted.make_room(self.now.len()).is_err() {
            // Order is only a matter of speed.
            return;
        }
        self.forget_counts();
        let mut seen = vec![0; self.map.slots()];
        self.awake.drain(..).for_each(|call| seen[call.slot as usize] = call.changes);
        let (old, lines) = (self.map.sort(), self.map.tiling.shape.lines);
        let calls = (0..).zip(&old).map(|(slot, &old)| Call { slot, changes: seen[old as usize] });
        self.awake.extend(calls.filter(|call| call.changes != 0));
        for buffer in [&mut self.now, &mut self.before] {
            sorted.resize(old.len() * lines);
            for (to, &old) in sorted.chunks_exact_mut(lines).zip(&old) {
                to.copy_from_slice(&buffer[old as usize * lines..][..lines]);
            }
            std::mem::swap(buffer, &mut sorted);
        }
        self.resize();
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
            let is_idle = awake.next_if(|call| call.slot == slot).is_none()
                && self.map.tile(slot).slot() != NOWHERE;
            if is_idle && is_empty(&self.now[lines.clone()]) && is_empty(&self.before[lines]) {
                self.map.remove(slot);
            }
        }
        self.crowded = self.map.len() + self.map.slots() / 4 + 32;
    }
}
