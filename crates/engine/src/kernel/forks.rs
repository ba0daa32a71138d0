//! Rule tables and plugins in which each state has at most two futures, on bit planes.
//!
//! In WireWorld a head becomes a tail and a tail a wire, whatever is around them. A wire becomes a head or
//! stays as it is, and all that it asks is which of its neighbors are heads. Cyclic rules and excitable
//! media are like that too: each state is a *fork*, and the way that a cell takes depends only on which
//! neighbors are in one set of states. That is a two-state rule, so it runs on the kernel of one:
//!
//! ```text
//!   for each state:
//!       answer = the cells in the set that it watches, after a generation of its two-state rule
//!       of the cells in that state, those in the answer take one way and the rest take the other
//! ```
//!
//! Forks are found in the rule's decision diagram, so it does not matter how the rule was written.

use cellarium_core::pattern::set_bits;
use cellarium_core::rule::{Diagram, Table};
use cellarium_core::{Point, Rule, State, Transition};
use fearless_simd::{Level, dispatch};

use super::bits::{BoxedCircuit, Plane};

/// The work grows with the number of states, and past 16 a diagram's lookups are as fast.
const MOST_PLANES: usize = 4;

/// A diagram of forks is small, so a larger one is not worth looking through.
const MOST_ENTRIES: usize = 1 << 14;

pub(super) struct Forks {
    /// One for each state.
    forks: Vec<Fork>,
    level: Level,
}

struct Fork {
    /// The next state if the answer is no, and if it is yes.
    ways: [State; 2],
    /// The states of the neighbors that count as alive, a bit for each. None do if the ways are the same.
    watched: u64,
}

impl Forks {
    /// The forks of a rule, and the two-state rule of each that watches anything.
    pub(super) fn of(rule: &Rule, level: Level) -> Option<(Forks, Vec<Table>)> {
        let [Transition::Diagram(diagram)] = rule.phases() else { return None };
        let is_small = (3..=1 << MOST_PLANES).contains(&rule.states())
            && diagram.layers().iter().map(Vec::len).sum::<usize>() <= MOST_ENTRIES;
        if !is_small || rule.range() > 1 || rule.fills_space() {
            return None;
        }
        let (mut forks, mut tables) = (Vec::new(), Vec::new());
        for center in 0..rule.states() as State {
            let (fork, table) = fork(&given_center(diagram, center))?;
            tables.extend((fork.watched != 0).then_some(table));
            forks.push(fork);
        }
        Some((Forks { forks, level }, tables))
    }

    /// Advances all the planes of a window, given the circuits of the two-state rules.
    #[inline(never)]
    pub(super) fn advance<P: Plane>(
        &self,
        circuits: &[BoxedCircuit],
        planes: &mut [P],
        generations: u32,
    ) {
        dispatch!(self.level, _simd => for _ in 0..generations {
            let (mut next, mut circuits) = ([P::zeroed(); MOST_PLANES], circuits.iter());
            for (state, fork) in (0..).zip(&self.forks) {
                if fork.ways == [0, 0] {
                    continue;
                }
                let mut cells = in_state(planes, state);
                if fork.watched != 0 && let Some(circuit) = circuits.next() {
                    let mut answer = P::zeroed();
                    for watched in set_bits(fork.watched) {
                        combine(&mut answer, &in_state(planes, watched), |all, more| all | more);
                    }
                    answer.advance(circuit, 1);
                    combine(&mut answer, &cells, |answer, cells| answer & cells);
                    combine(&mut cells, &answer, |cells, answer| cells & !answer);
                    put(&mut next, &answer, fork.ways[1]);
                }
                put(&mut next, &cells, fork.ways[0]);
            }
            planes.copy_from_slice(&next[..planes.len()]);
        });
    }
}

/// What a diagram does to a cell in one state. Its equal nodes are merged again.
fn given_center(diagram: &Diagram, center: State) -> Diagram {
    let read = |&node: &u32, depth: usize, state: State| {
        let state = if diagram.offsets()[depth] == Point::ORIGIN { center } else { state };
        diagram.layers()[depth][node as usize * diagram.states() + usize::from(state)]
    };
    Diagram::small(diagram.states(), diagram.offsets().to_vec(), 0, read, |&next| next as State)
}

/// A diagram that ignores the center as a fork and its two-state rule, if it is one.
fn fork(diagram: &Diagram) -> Option<(Fork, Table)> {
    let nodes = || diagram.layers().iter().flat_map(|layer| layer.chunks(diagram.states()));
    let differ = |a: usize, b: usize| nodes().any(|node| node[a] != node[b]);
    let watched: Vec<usize> = (0..diagram.states()).filter(|&state| differ(state, 0)).collect();
    let alive = watched.first().copied().unwrap_or(0);
    let no = diagram.next(std::iter::repeat(0));
    let mut answers = diagram.layers().last()?.iter().map(|&it| it as State).filter(|&it| it != no);
    let yes = answers.next().unwrap_or(no);
    if answers.any(|other| other != yes) || watched.iter().any(|&state| differ(state, alive)) {
        return None;
    }
    let table = Table::from_fn(|square| {
        let state = |&at: &Point| if square & Table::bit(at) == 0 { 0 } else { alive as State };
        diagram.next(diagram.offsets().iter().map(state)) != no
    });
    Some((Fork { ways: [no, yes], watched: watched.iter().map(|state| 1 << state).sum() }, table))
}

#[inline(always)]
fn combine<P: Plane>(to: &mut P, from: &P, logic: impl Fn(u64, u64) -> u64) {
    let to: &mut [u64] = bytemuck::cast_slice_mut(std::slice::from_mut(to));
    for (to, &from) in to.iter_mut().zip(bytemuck::cast_slice(std::slice::from_ref(from))) {
        *to = logic(*to, from);
    }
}

#[inline(always)]
fn in_state<P: Plane>(planes: &[P], state: u32) -> P {
    let flip = |bit: usize| u64::from(state >> bit & 1).wrapping_sub(1);
    let mut cells = planes[0];
    combine(&mut cells, &planes[1], |low, next| (low ^ flip(0)) & (next ^ flip(1)));
    for (bit, plane) in planes.iter().enumerate().skip(2) {
        combine(&mut cells, plane, |cells, plane| cells & (plane ^ flip(bit)));
    }
    cells
}

/// Gives a state to cells that have none yet.
#[inline(always)]
fn put<P: Plane>(planes: &mut [P], cells: &P, state: State) {
    for bit in set_bits(state.into()) {
        combine(&mut planes[bit as usize], cells, |plane, cells| plane | cells);
    }
}
