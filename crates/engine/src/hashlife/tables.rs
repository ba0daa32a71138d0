//! The three tables, and a thread's way to them.

use cellarium_core::Cancel;

use super::future::Stop;
use super::memo::{Memo, MemoView, Question};
use super::pages::{Full, Quota};
use super::squares::{Id, LEAF, Quad, Squares, SquaresView};

/// All squares and all that is known of their futures.
pub(super) struct Tables {
    pub leaves: Squares,
    pub branches: Squares,
    pub memo: Memo,
    pub quota: Quota,
}

/// The tables while none of them grows.
#[derive(Clone, Copy)]
pub(super) struct Views<'a> {
    pub leaves: SquaresView<'a>,
    pub branches: SquaresView<'a>,
    pub memo: MemoView<'a>,
}

/// Questions that one thread has claimed and another is to answer. They are `height` levels above the lowest.
pub(super) struct Job {
    pub questions: Vec<Question>,
    pub height: usize,
}

impl Tables {
    pub fn new(leaf_words: usize, memory: usize) -> Result<Tables, Full> {
        let mut quota = Quota { limit: memory, used: 0 };
        Ok(Tables {
            leaves: Squares::new(leaf_words, LEAF, &mut quota)?,
            branches: Squares::new(2, 0, &mut quota)?,
            memo: Memo::new(0, &mut quota)?,
            quota,
        })
    }

    /// The square made of four.
    pub fn join(&mut self, quad: Quad) -> Result<Id, Full> {
        self.branches.intern(&bytemuck::cast::<Quad, [u64; 2]>(quad), &mut self.quota)
    }

    /// The quarters of each of four branches.
    #[inline(always)]
    pub fn sixteenths(&self, quad: Quad) -> [Quad; 4] {
        quad.map(|id| self.branches.quarters(id))
    }
}

/// A thread's way to the tables: as their owner, or as one of a [crew](super::crew).
pub(super) trait Access {
    const IS_SHARED: bool;

    fn views(&mut self) -> Views<'_>;

    /// Sees that the memo has room for `more` entries.
    fn reserve_answers(&mut self, more: usize, cancel: &Cancel) -> Result<(), Stop>;

    /// Takes note of entries that have been added to the memo.
    fn note_answers(&mut self, added: usize);

    /// The numbers of many leaves, or of many branches.
    fn intern_all(&mut self, are_leaves: bool, squares: &[u64], ids: &mut [Id])
    -> Result<(), Stop>;

    /// The thread's number.
    fn thread(&self) -> usize {
        0
    }

    /// The answers that all threads have worked out, given this thread's and how many of those the others do not know of.
    fn report_work(&self, own: u64, _unreported: u64) -> Result<u64, Stop> {
        Ok(own)
    }

    /// Gives the last of some claimed questions to idle threads, and says how many are left.
    fn share_out(&self, questions: &[Question], _height: usize) -> usize {
        questions.len()
    }

    /// Waits until a question's answer is no longer `pending`, or a job below `height` is offered.
    fn wait(&self, _question: Question, _pending: Id, _height: usize) -> Result<Option<Job>, Stop> {
        Ok(None)
    }
}

impl Access for &mut Tables {
    const IS_SHARED: bool = false;

    #[inline(always)]
    fn views(&mut self) -> Views<'_> {
        Views { leaves: self.leaves.view(), branches: self.branches.view(), memo: self.memo.view() }
    }

    #[inline(always)]
    fn reserve_answers(&mut self, more: usize, cancel: &Cancel) -> Result<(), Stop> {
        Ok(self.memo.reserve(more, &mut self.quota, cancel)?)
    }

    #[inline(always)]
    fn note_answers(&mut self, added: usize) {
        self.memo.note_added(added);
    }

    #[inline(always)]
    fn intern_all(
        &mut self,
        are_leaves: bool,
        squares: &[u64],
        ids: &mut [Id],
    ) -> Result<(), Stop> {
        let store = if are_leaves { &mut self.leaves } else { &mut self.branches };
        Ok(store.intern_all(squares, ids, &mut self.quota)?)
    }
}
