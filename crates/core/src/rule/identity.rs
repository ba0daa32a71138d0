//! A rule's identity: a digest of everything that it does, whatever it is called.
//!
//! Census files hold these digests, so they must never change.
//!
//! A rule of 26 states has 26^9 neighborhoods, too many to hash one by one. So each state at each
//! offset gets a fixed, random-looking *weight*, and the weights at one offset add up to 1. A
//! neighborhood weighs the product of its cells' weights, and the rule's *signature* is
//!
//! ```text
//!   the sum, over all neighborhoods, of  weight(neighborhood) × label(next state)
//! ```
//!
//! modulo a prime. Every neighborhood counts, yet a decision diagram gives the sum in one pass
//! over its nodes. The order in which cells are read does not matter, and a cell that makes no
//! difference drops out, so a table, a tree and a plugin that do the same get the same signature.
//! Two rules that differ anywhere get the same one with a chance of about 2^-100.

use std::sync::Arc;

use super::chance::mix;
use super::{Chance, Diagram, RangeCounts, Spans, Sums, Table, Totals, Transition, decay};
use crate::modular::{PRIME, times};
use crate::{Digest, Point, State};

/// The weights of one of the two independent sums in a signature.
#[derive(Clone, Copy)]
struct Weights(u64);

impl Weights {
    /// A number that looks random.
    fn draw(self, inputs: [i64; 3]) -> u64 {
        let mix = |bits: u64, input: i64| mix(bits ^ input as u64);
        inputs.into_iter().fold(mix(0, self.0 as i64), mix) % PRIME
    }

    /// The weight of each state at an offset.
    fn at(self, offset: Point, states: usize) -> Vec<u64> {
        let others = (1..states as i64).map(|state| self.draw([offset.x, offset.y, state]));
        let rest = others.clone().fold(1, |rest, weight| (rest + PRIME - weight) % PRIME);
        [rest].into_iter().chain(others).collect()
    }

    fn label(self, next: u32) -> u64 {
        self.draw([i64::MAX, i64::MAX, next.into()])
    }

    fn sum_of_diagram(self, diagram: &Diagram) -> u64 {
        let states = diagram.states();
        let labels = (0..=diagram.last_answer()).map(|answer| self.label(answer)).collect();
        let layers = diagram.layers().iter().zip(diagram.offsets()).rev();
        layers.fold(labels, |below: Vec<u64>, (layer, &offset)| {
            let weights = self.at(offset, states);
            let sum = |node: &[u32]| weigh(&weights, node.iter().map(|&to| below[to as usize]));
            layer.chunks(states).map(sum).collect()
        })[0]
    }

    fn sum_of_table(self, table: &Table, states: usize) -> u64 {
        // A neighbor is alive or not, and the center is added last.
        let live = |offset| if offset == Point::ORIGIN { vec![1, 1] } else { self.at(offset, 2) };
        let squares = Table::offsets().map(live).fold(vec![1], |squares: Vec<u64>, weights| {
            weights
                .iter()
                .flat_map(|&weight| squares.iter().map(move |&it| times(it, weight)))
                .collect()
        });
        let mut shares = [[0; 2]; 2];
        for (square, weight) in (0..).zip(squares) {
            let is_alive = square & Table::CENTER != 0;
            let share = &mut shares[usize::from(is_alive)][usize::from(table.lives(square))];
            *share = (*share + weight) % PRIME;
        }
        let fate = |center: usize| {
            let label = |lives| self.label(decay(center as State, lives, states).into());
            weigh(&shares[usize::from(center == 1)], [false, true].map(label))
        };
        weigh(&self.at(Point::ORIGIN, states), (0..states).map(fate))
    }
}

fn weigh(weights: &[u64], values: impl IntoIterator<Item = u64>) -> u64 {
    weights.iter().zip(values).fold(0, |sum, (&weight, value)| (sum + times(weight, value)) % PRIME)
}

fn signature(sum: impl Fn(Weights) -> u64) -> Digest {
    Digest::of_numbers("signature", [Weights(0), Weights(1)].map(sum))
}

impl Diagram {
    /// The digest of what it does.
    pub fn digest(&self) -> Digest {
        signature(|weights| weights.sum_of_diagram(self))
    }
}

impl Transition {
    /// The digest of what it does with so many states.
    pub(super) fn digest(&self, states: usize) -> Digest {
        let of_table = |table: &Table| signature(|weights| weights.sum_of_table(table, states));
        match self {
            Transition::Counts(counts) => of_table(&Table::from_fn(|square| counts.lives(square))),
            Transition::Table(table) => of_table(table),
            Transition::Range(range) => digest_of_range(range),
            Transition::Sums(sums) => digest_of_sums(sums),
            Transition::Diagram(diagram) => diagram.digest(),
            Transition::Function(function) => function.digest(),
            Transition::Totals(totals) => digest_of_totals(totals),
            Transition::Chance(chance) => digest_of_chance(chance, states),
        }
    }
}

/// A count over a range has too many cases even for a diagram, so this is of its numbers. A cell's
/// own share is taken off the counts, which makes `M1` and `M0` spellings of one rule equal.
fn digest_of_range(range: &RangeCounts) -> Digest {
    let (own, others) = (i64::from(range.weights()[0].1), &range.weights()[1..]);
    let values: Vec<u8> = (0..=State::MAX).map(|state| range.value(state)).collect();
    let around = RangeCounts::counts_of(others, &values);
    let without_own = |spans: &Spans, state| -> Vec<i64> {
        let share = own * i64::from(range.value(state));
        let spans: Spans =
            spans.as_slice().iter().map(|it| it.start() - share..=it.end() - share).collect();
        numbers_of(&spans.within(&around))
    };
    let numbers = (values.iter().map(|&value| value.into()))
        .chain(without_own(range.birth(), 0))
        .chain(without_own(range.survival(), 1))
        .chain(others.iter().flat_map(|&(at, weight)| [at.x, at.y, weight.into()]));
    Digest::of_numbers("range", numbers.map(i64::cast_unsigned))
}

fn digest_of_sums(sums: &Sums) -> Digest {
    let of_test = |test: &Arc<RangeCounts>| {
        let values = (0..=State::MAX).map(|state| test.value(state).into());
        values
            .chain(numbers_of(test.birth()))
            .chain(numbers_of(test.survival()))
            .collect::<Vec<i64>>()
    };
    let weights =
        sums.tests()[0].weights().iter().flat_map(|&(at, weight)| [at.x, at.y, weight.into()]);
    let numbers = sums.tests().iter().flat_map(of_test).chain(weights);
    Digest::of_numbers(
        &format!("{} sums {}", sums.tests().len(), sums.choice().digest()),
        numbers.map(i64::cast_unsigned),
    )
}

fn digest_of_totals(totals: &Totals) -> Digest {
    let mut neighbors = totals.offsets().to_vec();
    neighbors.sort_unstable();
    let answers: Vec<u8> = totals.answers().iter().flat_map(|it| it.to_le_bytes()).collect();
    let places = neighbors.iter().flat_map(|at| [at.x, at.y]).map(i64::cast_unsigned);
    let numbers = totals.values().iter().map(|&value| value.into()).chain(places);
    Digest::of_numbers(&format!("totals {}", Digest::of(answers)), numbers)
}

fn digest_of_chance(chance: &Chance, states: usize) -> Digest {
    let shares = chance.odds().iter().flat_map(|odds| odds.shares());
    let shares = shares.flat_map(|&(last, state)| [last.into(), state.into()]);
    let draws = [chance.seed(), chance.anchor().x as u64, chance.anchor().y as u64];
    let label = format!("chance {}", chance.cases().digest(states));
    Digest::of_numbers(&label, draws.into_iter().chain(shares))
}

/// How many spans there are, and their ends.
fn numbers_of(spans: &Spans) -> Vec<i64> {
    let ends = spans.as_slice().iter().flat_map(|span| [*span.start(), *span.end()]);
    [spans.as_slice().len() as i64].into_iter().chain(ends).collect()
}
