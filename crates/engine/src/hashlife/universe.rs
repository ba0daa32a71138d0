//! The tables with the threads that work on them, and the count of that work.

use cellarium_core::Cancel;

use super::crew::{self, Desk};
use super::future::{Leap, LevelLists, Orders, Solver, Stop, Tools};
use super::leaves::Leaves;
use super::memo::Span;
use super::pages::Full;
use super::squares::{Id, Quad};
use super::tables::Tables;

/// The most questions that are looked up together.
const MAX_BATCH: usize = 512;

/// Threads join in once a question has taken this many answers, a millisecond or two.
pub(super) const WORK_FOR_THREADS: u64 = 1 << 14;

pub(super) struct Universe {
    pub tables: Tables,
    /// The answers worked out since garbage was last collected.
    pub work: u64,
    pub collections: u64,
    /// The answers worked out in all. Past the `allowance`, a leap stops.
    pub effort: u64,
    pub allowance: u64,
    /// Whether the last question took enough work for the next to be worth several threads.
    pub is_busy: bool,
    /// The answers that threads other than the first have worked out.
    pub help: u64,
    /// One for each thread.
    desks: Vec<Desk>,
    batch: usize,
    era: u32,
}

impl Universe {
    pub fn new(kernel: Leaves, memory: usize, threads: usize) -> Result<Universe, Full> {
        Ok(Universe {
            tables: Tables::new(kernel.words, memory)?,
            // All that a batch has learned outlives a collection, so it must be a small part.
            batch: ((memory >> 15) / kernel.words.max(8) / threads).clamp(1, MAX_BATCH),
            desks: vec![Desk { tools: Tools::new(kernel), lists: Vec::new() }],
            work: 0,
            collections: 0,
            effort: 0,
            allowance: u64::MAX,
            is_busy: false,
            help: 0,
            era: 0,
        })
    }

    pub fn kernel(&self) -> &Leaves {
        &self.desks[0].tools.kernel
    }

    /// Adds desks until there are enough for so many threads. Each needs a kernel of its own.
    pub fn hire(&mut self, threads: usize, kernel: impl Fn() -> Option<Leaves>) {
        let desk = |kernel| Desk { tools: Tools::new(kernel), lists: Vec::new() };
        self.desks.extend((self.desks.len()..threads).map_while(|_| kernel().map(desk)));
    }

    /// The future of the square of `level` that has these quarters.
    pub fn future(
        &mut self,
        quad: Quad,
        level: u32,
        leap: Leap,
        cancel: &Cancel,
    ) -> Result<Id, Stop> {
        let Tables { memo, quota, .. } = &mut self.tables;
        if leap.exponent / Span::ERA != self.era {
            memo.clear(quota);
            self.era = leap.exponent / Span::ERA;
        }
        let kernel = &self.desks[0].tools.kernel;
        let (span, depth) = (leap.span(level, kernel), (level - kernel.level) as usize);
        // The empty square has no level, so it must never be found pending.
        memo.reserve(2, quota, cancel)?;
        let (empty, mut added) = ([span, Span::FULL].map(|span| span.ask([0; 4])), 0);
        memo.view().look_up::<false>(&empty, &mut [0; 2], 0, &mut Vec::new(), |_| {
            added += 1;
            0
        });
        memo.note_added(added);
        for Desk { lists, .. } in &mut self.desks {
            lists.resize_with(lists.len().max(depth), LevelLists::default);
        }

        let (question, before) = (span.ask(quad), self.effort);
        loop {
            let allowance = self.allowance.checked_sub(self.effort).ok_or(Stop::Spent)?;
            let orders =
                Orders { leap, cancel, batch: self.batch, allowance, clock: self.worth_clock() };
            // Near the limit one thread goes on alone, since it needs no spare room.
            let is_shared = self.is_busy
                && self.desks.len() > 1
                && crew::make_room(&mut self.tables, self.desks.len(), orders).is_ok();
            let (solved, work) = if is_shared {
                let (solved, [own, help]) =
                    crew::solve(question, depth, &mut self.tables, &mut self.desks, orders);
                self.help += help;
                (solved, own + help)
            } else {
                let (Desk { tools, lists }, mut answer) = (&mut self.desks[0], [0]);
                let mut solver = Solver::new(&mut self.tables, tools, orders);
                let solved = solver.solve(&[question], &mut answer, &mut lists[..depth]);
                (solved.map(|()| answer[0]), solver.work)
            };
            self.count(work);
            if solved.is_err() {
                let all = self.desks.iter_mut().flat_map(|desk| &mut desk.lists);
                all.for_each(|lists| lists.abandon(&mut self.tables.memo));
            }
            if !matches!(solved, Err(Stop::Parted)) {
                self.is_busy =
                    self.effort - before >= WORK_FOR_THREADS || self.is_busy && solved.is_err();
                return solved;
            }
        }
    }

    /// Takes note of answers that have been worked out.
    pub fn count(&mut self, work: u64) {
        (self.work, self.effort) = (self.work + work, self.effort + work);
    }
}
