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

use cellarium_core::{Cancel, Canceled};

use super::leaves::Leaves;
use super::memo::{Memo, Question, Span};
use super::pages::{Full, Quota};
use super::squares::{Id, LEAF, Quad, Squares};
use crate::Error;

/// Stands in the memo for an answer that is being worked out; the rest is its place in the batch.
const PENDING: Id = 1 << 31;

/// The most questions that are looked up together.
const MAX_BATCH: usize = 512;

/// Cancellation is checked after about this many new answers.
const CHECK_EVERY: u64 = 256;

/// Why a leap did not finish.
pub(super) enum Stop {
    Full,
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

/// The working lists of one level.
#[derive(Default)]
struct LevelLists {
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

/// All squares and all that is known of their futures.
pub(super) struct Universe {
    pub kernel: Leaves,
    pub leaves: Squares,
    pub branches: Squares,
    pub memo: Memo,
    pub quota: Quota,
    /// The answers worked out since garbage was last collected.
    pub work: u64,
    pub collections: u64,
    /// The answers worked out in all. Past the `allowance`, a leap stops as if it were out of time.
    pub effort: u64,
    pub allowance: u64,
    next_check: u64,
    batch: usize,
    era: u32,
    frames: Vec<LevelLists>,
}

impl Universe {
    pub fn new(kernel: Leaves, memory: usize) -> Result<Universe, Full> {
        let mut quota = Quota { limit: memory, used: 0 };
        Ok(Universe {
            leaves: Squares::new(kernel.words, LEAF, &mut quota)?,
            branches: Squares::new(2, 0, &mut quota)?,
            memo: Memo::new(0, &mut quota)?,
            // All that a batch has learned outlives a collection, so it must be a small part.
            batch: ((memory >> 15) / kernel.words.max(8)).clamp(1, MAX_BATCH),
            kernel,
            quota,
            work: 0,
            collections: 0,
            effort: 0,
            allowance: u64::MAX,
            next_check: 0,
            era: 0,
            frames: Vec::new(),
        })
    }

    /// The square made of four.
    pub fn join(&mut self, quad: Quad) -> Result<Id, Full> {
        self.branches.intern(&bytemuck::cast::<Quad, [u64; 2]>(quad), &mut self.quota)
    }

    /// The future of the square of `level` that has these quarters. If it stops, what it has
    /// learned so far is pinned, so that asking again after a collection goes on from there.
    pub fn future(
        &mut self,
        quad: Quad,
        level: u32,
        leap: Leap,
        cancel: &Cancel,
    ) -> Result<Id, Stop> {
        if leap.exponent / Span::ERA != self.era {
            self.memo.clear(&mut self.quota);
            self.era = leap.exponent / Span::ERA;
        }
        // The empty square has no level, so it must never be found pending.
        self.memo.reserve(1, &mut self.quota, cancel)?;
        self.memo.look_up(&[self.span(level, leap).ask([0; 4])], &mut [0], 0, |_| 0);

        let mut frames = std::mem::take(&mut self.frames);
        let depth = (level - self.kernel.level) as usize;
        frames.resize_with(frames.len().max(depth), LevelLists::default);
        let (question, mut answer) = ([self.span(level, leap).ask(quad)], [0]);
        self.next_check = 0;
        let solved = self.solve(&question, &mut answer, &mut frames[..depth], leap, cancel);
        if solved.is_err() {
            for frame in &mut frames {
                let asked = frame.nines.questions.drain(..).chain(frame.fours.questions.drain(..));
                for question in asked.chain(frame.new.drain(..)) {
                    self.memo.pin(question, |answer| answer & PENDING != 0);
                }
            }
        }
        self.frames = frames;
        solved.map(|()| answer[0])
    }

    fn span(&self, level: u32, leap: Leap) -> Span {
        match leap {
            Leap { time: time @ 1.., .. } => Span::single(time),
            _ if leap.exponent + self.kernel.lag >= level => Span::FULL,
            _ => Span::power(leap.exponent),
        }
    }

    /// Answers questions about squares that are as many levels above the leaves as there are frames.
    fn solve(
        &mut self,
        questions: &[Question],
        answers: &mut [Id],
        frames: &mut [LevelLists],
        leap: Leap,
        cancel: &Cancel,
    ) -> Result<(), Stop> {
        let level = self.kernel.level + frames.len() as u32;
        let (frame, below) = frames.split_last_mut().expect("a question is above the leaves");
        for (questions, answers) in questions.chunks(self.batch).zip(answers.chunks_mut(self.batch))
        {
            self.memo.reserve(questions.len(), &mut self.quota, cancel)?;
            let worth = self.worth(below.len());
            let quarters = if below.is_empty() { &self.leaves } else { &self.branches };
            self.memo.look_up(questions, answers, worth, |question| {
                question.quad().into_iter().for_each(|id| quarters.prefetch(id));
                frame.new.push(question);
                PENDING | (frame.new.len() - 1) as Id
            });
            if frame.new.is_empty() {
                continue;
            }
            if self.work >= self.next_check {
                cancel.check()?;
                if self.effort > self.allowance {
                    return Err(Canceled::OutOfTime.into());
                }
                self.next_check = self.work + CHECK_EVERY;
            }

            frame.answers.resize(frame.new.len(), 0);
            if below.is_empty() {
                self.run_leaves(frame, leap)?;
            } else {
                self.run_branches(frame, below, level, leap, cancel)?;
            }
            for (&question, &answer) in frame.new.iter().zip(&frame.answers) {
                self.memo.answer(question, answer);
            }
            for answer in answers {
                let pending = *answer & PENDING != 0;
                let worked_out =
                    frame.answers[if pending { *answer ^ PENDING } else { 0 } as usize];
                *answer = std::hint::select_unpredictable(pending, worked_out, *answer);
            }
            self.work += frame.new.len() as u64;
            self.effort += frame.new.len() as u64;
            frame.new.clear();
        }
        Ok(())
    }

    fn run_leaves(&mut self, frame: &mut LevelLists, leap: Leap) -> Result<(), Stop> {
        let generations = 1 << leap.exponent.min(self.kernel.level + 1 - self.kernel.lag);
        frame.words.resize(frame.new.len() * self.kernel.words, 0);
        let windows =
            frame.new.iter().map(|question| question.quad().map(|id| self.leaves.get(id)));
        self.kernel.run(windows, generations, leap.time, &mut frame.words).map_err(Stop::Error)?;
        Ok(self.leaves.intern_all(&frame.words, &mut frame.answers, &mut self.quota)?)
    }

    fn run_branches(
        &mut self,
        frame: &mut LevelLists,
        below: &mut [LevelLists],
        level: u32,
        leap: Leap,
        cancel: &Cancel,
    ) -> Result<(), Stop> {
        let LevelLists { new, answers, nines, fours, words } = frame;
        nines.questions.resize(9 * new.len(), Question::default());
        for (question, out) in new.iter().zip(nines.questions.as_chunks_mut::<9>().0) {
            *out = nine(question.quad().map(|id| self.branches.quarters(id))).map(Question);
        }
        nines.answers.resize(nines.questions.len(), 0);
        if self.span(level, leap) == Span::FULL {
            self.solve(&nines.questions, &mut nines.answers, below, leap, cancel)?;
        } else {
            self.centers(nines, below.len() == 1, words)?;
        }

        let span = self.span(level - 1, leap);
        fours.questions.resize(4 * new.len(), Question::default());
        let groups = nines.answers.as_chunks::<9>().0.iter();
        for (nine, out) in groups.zip(fours.questions.as_chunks_mut::<4>().0) {
            *out = [0, 1, 3, 4].map(|i| span.ask([nine[i], nine[i + 1], nine[i + 3], nine[i + 4]]));
        }
        fours.answers.resize(fours.questions.len(), 0);
        self.solve(&fours.questions, &mut fours.answers, below, leap, cancel)?;

        words.clear();
        words.extend(
            fours.answers.as_chunks::<2>().0.iter().map(|&ids| bytemuck::cast::<_, u64>(ids)),
        );
        self.branches.intern_all(words, answers, &mut self.quota)?;
        nines.questions.clear();
        fours.questions.clear();
        Ok(())
    }

    /// Answers a round with no time passing.
    fn centers(
        &mut self,
        round: &mut Round,
        of_leaves: bool,
        words: &mut Vec<u64>,
    ) -> Result<(), Stop> {
        let quads = round.questions.iter().map(|question| question.0);
        let store = if of_leaves {
            words.resize(quads.len() * self.kernel.words, 0);
            let windows = quads.map(|quad| quad.map(|id| self.leaves.get(id)));
            self.kernel.run(windows, 0, 0, words).map_err(Stop::Error)?;
            &mut self.leaves
        } else {
            words.clear();
            words
                .extend(quads.flat_map(|quad| bytemuck::cast::<Quad, [u64; 2]>(self.center(quad))));
            &mut self.branches
        };
        Ok(store.intern_all(words, &mut round.answers, &mut self.quota)?)
    }

    /// The quarters of the square at the center of four branches.
    #[inline(always)]
    pub fn center(&self, quad: Quad) -> Quad {
        std::array::from_fn(|quarter| self.branches.quarters(quad[quarter])[3 - quarter])
    }
}

/// The nine overlapping squares, row by row, in a square of four whose quarters are given.
#[inline(always)]
fn nine([nw, ne, sw, se]: [Quad; 4]) -> [Quad; 9] {
    let between = |west: Quad, east: Quad| [west[1], east[0], west[3], east[2]];
    let below = |north: Quad, south: Quad| [north[2], north[3], south[0], south[1]];
    let (n, s) = (between(nw, ne), between(sw, se));
    [nw, n, ne, below(nw, sw), below(n, s), below(ne, se), sw, s, se]
}
