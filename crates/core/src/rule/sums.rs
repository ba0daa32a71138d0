//! Transitions by several counts over one neighborhood, for rules whose states are more than stages of decay.

use std::hash::Hash;
use std::sync::Arc;

use super::{Diagram, DiagramTooLarge, RangeCounts, decay};
use crate::{Cancel, Point, State};

/// Making a diagram of a range-1 rule is given up after this many reads, which take a tenth of a second.
const MAX_READS: usize = 1 << 21;

/// Each *test* is a count with two sets, and gives a [verdict](RangeCounts::verdict) from 0 to 3. The
/// verdicts and the cell's own state then choose its next state.
#[derive(Clone, Debug)]
pub struct Sums {
    states: usize,
    tests: Vec<Arc<RangeCounts>>,
    choice: Diagram,
}

impl Sums {
    /// The transition of a machine that begins in `start`, and `read`s the number and the verdict of each
    /// of the `tests` in turn. `answer` is given its last memory and the cell's state.
    ///
    /// # Panics
    ///
    /// If there is no test, or their neighborhoods differ.
    pub fn new<M: Clone + Eq + Hash>(
        states: usize,
        tests: Vec<Arc<RangeCounts>>,
        start: M,
        read: impl Fn(&M, usize, u8) -> M,
        answer: impl Fn(&M, State) -> State,
    ) -> Sums {
        assert!(tests[1..].iter().all(|test| test.weights() == tests[0].weights()));
        let read = |(memory, _): &(M, State), depth: usize, symbol: u8| match depth < tests.len() {
            true => (read(memory, depth, symbol.min(3)), 0),
            false => (memory.clone(), answer(memory, symbol.min((states - 1) as State))),
        };
        // A diagram tells its questions apart by their offsets.
        let questions = (0..=tests.len() as i64).map(|x| Point::new(x, 0)).collect();
        let choice = Diagram::small(states.max(4), questions, (start, 0), read, |it| it.1);
        Sums { states, tests, choice }
    }

    /// The transition that does what `counts` does with decay.
    pub(super) fn decaying(counts: Arc<RangeCounts>, states: usize) -> Sums {
        let answer =
            |verdict: &u8, cell: State| decay(cell, verdict >> cell.min(1) & 1 == 1, states);
        Sums::new(states, vec![counts], 0, |_, _, verdict| verdict, answer)
    }

    /// The number of states.
    pub fn states(&self) -> usize {
        self.states
    }

    /// The tests, which all have the same weights.
    pub fn tests(&self) -> &[Arc<RangeCounts>] {
        &self.tests
    }

    /// The diagram that reads the verdict of each test and then the cell's state.
    pub fn choice(&self) -> &Diagram {
        &self.choice
    }

    pub(super) fn next(&self, cells: &[State]) -> State {
        let verdicts = self.tests.iter().map(|test| test.verdict(test.count(cells)));
        self.choice.next(verdicts.chain([cells[0]]))
    }

    pub(super) fn exchanged(&self, before: State, after: State) -> Sums {
        let tests = self.tests.iter().map(|test| Arc::new(test.exchanged(before))).collect();
        Sums { tests, choice: self.choice.exchanged(self.tests.len(), before, after), ..*self }
    }

    /// The same as a diagram of cells, unless that is too large.
    pub(super) fn to_diagram(&self) -> Option<Diagram> {
        // The center comes last, so that the counts need not be kept apart for each of its states.
        let cells: Vec<(Point, i32)> = self.tests[0].weights().iter().rev().copied().collect();
        let read = |(counts, _): &(Vec<i64>, State), depth: usize, state: State| {
            let (at, weight) = cells[depth];
            let add = |(count, test): (&i64, &Arc<RangeCounts>)| {
                count + i64::from(weight) * i64::from(test.value(state))
            };
            (
                counts.iter().zip(&self.tests).map(add).collect(),
                if at == Point::ORIGIN { state } else { 0 },
            )
        };
        let answer = |(counts, center): &(Vec<i64>, State)| {
            let verdicts = self.tests.iter().zip(counts).map(|(test, &count)| test.verdict(count));
            Ok::<_, DiagramTooLarge>(self.choice.next(verdicts.chain([*center])))
        };
        let (offsets, start) =
            (cells.iter().map(|&(at, _)| at).collect(), (vec![0; self.tests.len()], 0));
        Cancel::default()
            .govern(|| Diagram::build(self.states, offsets, MAX_READS, start, read, answer))
            .ok()
    }
}
