//! Transitions by sums over the neighbors, for rules of too many states to tell each apart.
//!
//! Each sum adds up some function of the neighbors' states. All the sums are packed into one *total*,
//! as the digits of a number in which none can overflow into the next. So a state has one value, one
//! addition for each neighbor gives every sum, and one lookup gives the answer.

use std::sync::Arc;

use foldhash::HashSet;
use num_integer::Integer;

use super::{Diagram, DiagramTooLarge, Transition};
use crate::{Cancel, Point, State};

/// The most entries in the table of answers, which take two bytes each.
const MAX_ENTRIES: u64 = 1 << 26;

/// The most pairs of a state and a total that can occur.
const MAX_CASES: usize = 1 << 24;

/// A diagram that is built in this many reads is small enough to run faster than totals do.
const SMALL_DIAGRAM: usize = 1 << 13;

/// A table of answers, by the cell's state and the total of its neighbors' values.
#[derive(Clone, Debug)]
pub struct Totals {
    offsets: Vec<Point>,
    values: Vec<u32>,
    answers: Vec<u16>,
}

/// One sum as a digit of the total. A neighbor adds `least`, and `unit` for each step of the digit.
struct Digit {
    least: i64,
    unit: i64,
    base: u64,
}

impl Totals {
    /// Asks for the answer to each state of the cell and each list of sums that can occur. A state's
    /// term in sum k is `terms[k][state]`. If that fits in a small diagram, the result is one.
    pub fn build<E: From<DiagramTooLarge>>(
        states: usize,
        neighbors: &[Point],
        terms: &[Vec<i32>],
        mut answer: impl FnMut(State, &[i64]) -> Result<u16, E>,
    ) -> Result<Transition, E> {
        let (count, mut span, mut values) = (neighbors.len() as i64, 1u64, vec![0; states]);
        let mut digits = Vec::new();
        for terms in terms {
            let least = terms.iter().copied().min().map_or(0, i64::from);
            let excesses = || terms.iter().map(|&term| i64::from(term) - least);
            let unit = excesses().fold(0, |all, excess| excess.gcd(&all)).max(1);
            let base = (excesses().fold(0, i64::max) / unit * count) as u64 + 1;
            if span.saturating_mul(base) > MAX_ENTRIES / states as u64 {
                return Err(DiagramTooLarge.into());
            }
            for (value, excess) in values.iter_mut().zip(excesses()) {
                *value += ((excess / unit) as u64 * span) as u32;
            }
            span *= base;
            digits.push(Digit { least, unit, base });
        }
        let reached = reachable(&values, neighbors.len(), MAX_CASES / states)?;
        let (mut answers, mut sums) = (vec![0; states * span as usize], Vec::new());
        for (cell, row) in answers.chunks_mut(span as usize).enumerate() {
            for &total in &reached {
                let mut rest = u64::from(total);
                sums.clear();
                for &Digit { least, unit, base } in &digits {
                    sums.push(count * least + (rest % base) as i64 * unit);
                    rest /= base;
                }
                row[total as usize] = answer(cell as State, &sums)?;
            }
        }
        let offsets = [&[Point::ORIGIN], neighbors].concat();
        let totals = Totals { offsets, values, answers };
        Ok(match totals.to_diagram() {
            Ok(diagram) => Transition::Diagram(Arc::new(diagram)),
            Err(DiagramTooLarge) => Transition::Totals(Arc::new(totals)),
        })
    }

    /// The center, then the neighbors.
    pub fn offsets(&self) -> &[Point] {
        &self.offsets
    }

    /// What a neighbor in each state adds to the total.
    pub fn values(&self) -> &[u32] {
        &self.values
    }

    /// The answer for a cell in state s is at s × [`span`](Totals::span) + the total.
    pub fn answers(&self) -> &[u16] {
        &self.answers
    }

    /// One more than the greatest total.
    pub fn span(&self) -> usize {
        self.answers.len() / self.values.len()
    }

    pub(super) fn answer(&self, cells: &[State]) -> u32 {
        self.entry(cells[0], cells[1..].iter().map(|&it| self.values[usize::from(it)]).sum())
    }

    fn entry(&self, cell: State, total: u32) -> u32 {
        self.answers[usize::from(cell) * self.span() + total as usize].into()
    }

    /// The answers for a cell in one of the states `own`, whose neighbors are `among` some.
    pub(super) fn answers_among(&self, own: &[State], among: &[State]) -> Option<HashSet<u32>> {
        let values: Vec<u32> = among.iter().map(|&it| self.values[usize::from(it)]).collect();
        let totals = reachable(&values, self.offsets.len() - 1, usize::MAX).ok()?;
        let row = |&cell: &State| totals.iter().map(move |&total| self.entry(cell, total));
        Some(own.iter().flat_map(row).collect())
    }

    pub(super) fn renumbered(&self, number: impl Fn(u32) -> u32) -> Totals {
        let answers = self.answers.iter().map(|&it| number(it.into()) as u16).collect();
        Totals { offsets: self.offsets.clone(), values: self.values.clone(), answers }
    }

    fn to_diagram(&self) -> Result<Diagram, DiagramTooLarge> {
        // The center comes last, so that the totals need not be kept apart for each of its states.
        let offsets: Vec<Point> = self.offsets.iter().rev().copied().collect();
        let read = |&so_far: &u32, depth: usize, state: State| match depth + 1 < offsets.len() {
            true => so_far + self.values[usize::from(state)],
            false => self.entry(state, so_far),
        };
        Diagram::numbered(self.values.len(), offsets.clone(), SMALL_DIAGRAM, 0, read, |&it| Ok(it))
    }
}

/// The totals that so many neighbors can have, unless they are over `most`.
fn reachable(values: &[u32], neighbors: usize, most: usize) -> Result<Vec<u32>, DiagramTooLarge> {
    let mut values = values.to_vec();
    values.sort_unstable();
    values.dedup();
    // All neighbors start with the least value, and each round gives one more of them another.
    let mut totals = vec![values[0] * neighbors as u32];
    let mut is_known = vec![false; values[values.len() - 1] as usize * neighbors + 1];
    let mut done = 0;
    for _ in 0..neighbors {
        for index in std::mem::replace(&mut done, totals.len())..done {
            for value in &values[1..] {
                let total = totals[index] + value - values[0];
                if !std::mem::replace(&mut is_known[total as usize], true) {
                    totals.push(total);
                }
            }
            if totals.len() > most || Cancel::poll().is_err() {
                return Err(DiagramTooLarge);
            }
        }
    }
    totals.sort_unstable();
    Ok(totals)
}
