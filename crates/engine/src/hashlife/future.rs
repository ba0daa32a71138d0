//! Working out the futures of squares, a batch at a time.
//!
//! The future of a square is the square half as wide at its center, some generations on:
//!
//! ```text
//! future(square):
//!     if the memo has it, return that
//!     if its quarters are leaves, run the kernel
//!     nine = future(s) for the 9 overlapping squares half as wide     # first half of the time
//!     four = future(s) for the 4 squares that those make up           # second half
//!     return the square made of four
//! ```
//!
//! For a span shorter than the light cone allows, `nine` are plain centers and no time passes.
//! Each line is done for a whole batch of squares before the next, so that every table is read in
//! a tight loop that knows its next addresses, and cache misses overlap.

use std::sync::atomic::Ordering::{Acquire, Release};

use cellarium_core::{Cancel, Canceled};

use super::leaves::Leaves;
use super::memo::{Memo, Question, Span};
use super::pages::Full;
use super::squares::{Id, Quad};
use super::tables::{Access, Job};
use crate::Error;

/// Stands in the memo for an answer that is being worked out. The rest is the thread that has claimed
/// it, and its place in that thread's batch.
const PENDING: Id = 1 << 31;
const THREAD_SHIFT: usize = 16;

/// Cancellation is checked after about this many new answers.
const CHECK_EVERY: u64 = 256;

/// Why a leap did not finish.
pub(super) enum Stop {
    Full,
    /// It has worked out as many answers as it was allowed.
    Spent,
    /// The threads have parted, so that a table can grow or because one of them has stopped.
    Parted,
    Error(Error),
}

impl From<Full> for Stop {
    fn from(_: Full) -> Stop {
        Stop::Full
    }
}

impl From<Canceled> for Stop {
    fn from(canceled: Canceled) -> Stop {
        Stop::Error(canceled.into())
    }
}

/// A leap of 2^`exponent` generations. Only a single generation may start in the midst of the
/// rule's period.
#[derive(Clone, Copy)]
pub(super) struct Leap {
    pub exponent: u32,
    /// The generation that it starts from, within that period.
    pub time: u32,
}

impl Leap {
    /// How much of it passes in a square of `level`.
    pub fn span(self, level: u32, kernel: &Leaves) -> Span {
        match self.time {
            time @ 1.. => Span::single(time),
            _ if self.exponent + kernel.lag >= level => Span::FULL,
            _ => Span::power(self.exponent),
        }
    }

    /// The generations that pass in four leaves.
    pub fn in_leaves(self, kernel: &Leaves) -> u32 {
        1 << self.exponent.min(kernel.level + 1 - kernel.lag)
    }
}

/// The working lists of one level.
#[derive(Default)]
pub(super) struct LevelLists {
    /// The questions of the present batch that the memo could not answer.
    new: Vec<Question>,
    answers: Vec<Id>,
    /// What they ask of the level below: nine for each, and then four for each.
    nines: Round,
    fours: Round,
    /// Squares on their way into the store.
    words: Vec<u64>,
}

#[derive(Default)]
struct Round {
    questions: Vec<Question>,
    answers: Vec<Id>,
}

impl LevelLists {
    /// After a stop, drops the questions that were left open and pins those that were answered, so that
    /// asking again after a collection goes on from there.
    pub fn abandon(&mut self, memo: &mut Memo) {
        let asked = self.nines.questions.drain(..).chain(self.fours.questions.drain(..));
        for question in asked.chain(self.new.drain(..)) {
            memo.pin(question, |answer| answer & PENDING != 0);
        }
    }
}

/// What all threads are told about a leap.
#[derive(Clone, Copy)]
pub(super) struct Orders<'a> {
    pub leap: Leap,
    pub cancel: &'a Cancel,
    /// The most questions that are looked up together.
    pub batch: usize,
    /// The most answers that may be worked out.
    pub allowance: u64,
    pub clock: super::garbage::WorthClock,
}

/// What a thread keeps from leap to leap, but for its lists.
pub(super) struct Tools {
    pub kernel: Leaves,
    /// The leaves that the kernel is to run.
    windows: Vec<u64>,
    spilled: Vec<usize>,
}

impl Tools {
    pub fn new(kernel: Leaves) -> Tools {
        Tools { kernel, windows: Vec::new(), spilled: Vec::new() }
    }
}

/// One thread's work on a leap.
pub(super) struct Solver<'a, A> {
    pub access: A,
    tools: &'a mut Tools,
    orders: Orders<'a>,
    /// The answers that this thread has worked out, and how many of them the other threads know of.
    pub work: u64,
    reported: u64,
    next_check: u64,
    /// The worth of an answer at the lowest level that is used now.
    worth: u8,
}

impl<'a, A: Access> Solver<'a, A> {
    pub fn new(access: A, tools: &'a mut Tools, orders: Orders<'a>) -> Self {
        let worth = orders.clock.worth(0);
        Solver { access, tools, orders, work: 0, reported: 0, next_check: 0, worth }
    }

    /// Answers questions about squares that are as many levels above the leaves as there are `lists`.
    pub fn solve(
        &mut self,
        questions: &[Question],
        answers: &mut [Id],
        lists: &mut [LevelLists],
    ) -> Result<(), Stop> {
        let (own, below) = lists.split_last_mut().expect("a question is above the leaves");
        let (batch, claim) =
            (self.orders.batch, PENDING | (self.access.thread() << THREAD_SHIFT) as Id);
        for (questions, answers) in questions.chunks(batch).zip(answers.chunks_mut(batch)) {
            self.access.reserve_answers(questions.len(), self.orders.cancel)?;
            let (views, worth) =
                (self.access.views(), self.worth + (2 * below.len()).min(60) as u8);
            let quarters = if below.is_empty() { views.leaves } else { views.branches };
            let if_new = |question: Question| {
                question.quad().into_iter().for_each(|id| quarters.prefetch(id));
                own.new.push(question);
                claim | (own.new.len() - 1) as Id
            };
            match A::IS_SHARED {
                true => views.memo.look_up::<true>(
                    questions,
                    answers,
                    worth,
                    &mut self.tools.spilled,
                    if_new,
                ),
                false => views.memo.look_up::<false>(
                    questions,
                    answers,
                    worth,
                    &mut self.tools.spilled,
                    if_new,
                ),
            }
            if !own.new.is_empty() {
                self.access.note_answers(own.new.len());
                self.work_out(own, below)?;
                for answer in &mut *answers {
                    let is_own = ((*answer ^ claim) as usize) < own.answers.len();
                    let worked_out = own.answers[if is_own { *answer ^ claim } else { 0 } as usize];
                    *answer = std::hint::select_unpredictable(is_own, worked_out, *answer);
                }
            }
            if A::IS_SHARED && answers.iter().fold(0, |any, answer| any | answer) & PENDING != 0 {
                self.wait_for(questions, answers, below)?;
            }
            own.new.clear();
        }
        Ok(())
    }

    /// Does a job for another thread.
    pub fn help(&mut self, job: Job, lists: &mut [LevelLists]) -> Result<(), Stop> {
        let (own, below) = lists[..=job.height].split_last_mut().expect("the range is not empty");
        own.new.extend(job.questions);
        self.work_out(own, below)?;
        own.new.clear();
        Ok(())
    }

    /// Gets the answers that other threads have claimed, and meanwhile helps them on the levels below.
    fn wait_for(
        &mut self,
        questions: &[Question],
        answers: &mut [Id],
        below: &mut [LevelLists],
    ) -> Result<(), Stop> {
        for (&question, answer) in questions.iter().zip(answers) {
            while *answer & PENDING != 0 {
                *answer = self.access.views().memo.answer(question).load(Acquire);
                if *answer & PENDING != 0
                    && let Some(job) = self.access.wait(question, *answer, below.len())?
                {
                    self.help(job, below)?;
                }
            }
        }
        Ok(())
    }

    /// Answers the first of the new questions, and gives any others to idle threads.
    #[inline(always)]
    fn work_out(&mut self, own: &mut LevelLists, below: &mut [LevelLists]) -> Result<(), Stop> {
        if self.work >= self.next_check {
            self.check()?;
        }
        let kept = self.access.share_out(&own.new, below.len());
        own.answers.resize(kept, 0);
        if below.is_empty() {
            let generations = self.orders.leap.in_leaves(&self.tools.kernel);
            self.run_leaves(&own.new[..kept], generations, &mut own.words, &mut own.answers)?;
        } else {
            self.run_branches(own, below)?;
            // The work below has pushed these out of the cache.
            let memo = self.access.views().memo;
            own.new[..kept].iter().for_each(|&question| memo.prefetch(question));
        }
        let memo = self.access.views().memo;
        for (&question, &answer) in own.new.iter().zip(&own.answers) {
            memo.answer(question).store(answer, Release);
        }
        self.work += kept as u64;
        Ok(())
    }

    fn check(&mut self) -> Result<(), Stop> {
        self.orders.cancel.check()?;
        let all = self.access.report_work(self.work, self.work - self.reported)?;
        (self.reported, self.next_check) = (self.work, self.work + CHECK_EVERY);
        self.worth = self.orders.clock.worth(all);
        if all > self.orders.allowance { Err(Stop::Spent) } else { Ok(()) }
    }

    fn run_leaves(
        &mut self,
        questions: &[Question],
        generations: u32,
        words: &mut Vec<u64>,
        answers: &mut [Id],
    ) -> Result<(), Stop> {
        let Tools { kernel, windows, .. } = self.tools;
        self.access.views().leaves.read_all(bytemuck::cast_slice(questions), windows);
        words.resize(questions.len() * kernel.words, 0);
        kernel.run(windows, generations, self.orders.leap.time, words).map_err(Stop::Error)?;
        self.access.intern_all(true, words, answers)
    }

    fn run_branches(&mut self, own: &mut LevelLists, below: &mut [LevelLists]) -> Result<(), Stop> {
        let LevelLists { new, answers, nines, fours, words } = own;
        let (level, leap) = (self.tools.kernel.level + 1 + below.len() as u32, self.orders.leap);
        let branches = self.access.views().branches;
        nines.questions.resize(9 * answers.len(), Question::default());
        for (question, out) in new.iter().zip(nines.questions.as_chunks_mut::<9>().0) {
            *out = nine(question.quad().map(|id| branches.quarters(id))).map(Question);
        }
        nines.answers.resize(nines.questions.len(), 0);
        if leap.span(level, &self.tools.kernel) == Span::FULL {
            self.solve(&nines.questions, &mut nines.answers, below)?;
        } else if below.len() == 1 {
            self.run_leaves(&nines.questions, 0, words, &mut nines.answers)?;
        } else {
            let centers =
                nines.questions.iter().map(|it| center(it.0.map(|id| branches.quarters(id))));
            words.clear();
            words.extend(centers.flat_map(bytemuck::cast::<Quad, [u64; 2]>));
            self.access.intern_all(false, words, &mut nines.answers)?;
        }

        let span = leap.span(level - 1, &self.tools.kernel);
        fours.questions.resize(4 * answers.len(), Question::default());
        let groups = nines.answers.as_chunks::<9>().0.iter();
        for (nine, out) in groups.zip(fours.questions.as_chunks_mut::<4>().0) {
            *out = four(nine).map(|quad| span.ask(quad));
        }
        fours.answers.resize(fours.questions.len(), 0);
        self.solve(&fours.questions, &mut fours.answers, below)?;

        words.clear();
        words.extend(
            fours.answers.as_chunks::<2>().0.iter().map(|&ids| bytemuck::cast::<_, u64>(ids)),
        );
        self.access.intern_all(false, words, answers)?;
        nines.questions.clear();
        fours.questions.clear();
        Ok(())
    }
}

/// The square at the center of four whose quarters are given.
#[inline(always)]
pub(super) fn center(quarters: [Quad; 4]) -> Quad {
    std::array::from_fn(|quarter| quarters[quarter][3 - quarter])
}

/// The four overlapping squares that nine make up.
#[inline(always)]
pub(super) fn four(nine: &[Id; 9]) -> [Quad; 4] {
    let [nw, n, ne, w, c, e, sw, s, se] = *nine;
    [[nw, n, w, c], [n, ne, c, e], [w, c, sw, s], [c, e, s, se]]
}

/// The nine overlapping squares, row by row, in a square of four whose quarters are given.
#[inline(always)]
pub(super) fn nine([nw, ne, sw, se]: [Quad; 4]) -> [Quad; 9] {
    let between = |west: Quad, east: Quad| [west[1], east[0], west[3], east[2]];
    let below = |north: Quad, south: Quad| [north[2], north[3], south[0], south[1]];
    let (n, s) = (between(nw, ne), between(sw, se));
    [nw, n, ne, below(nw, sw), below(n, s), below(ne, se), sw, s, se]
}
