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
use fearless_simd::prelude::*;
use fearless_simd::{Level, Simd, dispatch, u64x8};

use super::bits::{BoxedCircuit, Plane, load, store};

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
            tables.extend(table);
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
        dispatch!(self.level, simd => match planes.len() {
            2 => self.run::<_, _, 2>(simd, circuits, planes, generations),
            3 => self.run::<_, _, 3>(simd, circuits, planes, generations),
            _ => self.run::<_, _, 4>(simd, circuits, planes, generations),
        });
    }

    #[inline(always)]
    fn run<S: Simd, P: Plane, const PLANES: usize>(
        &self,
        simd: S,
        circuits: &[BoxedCircuit],
        planes: &mut [P],
        generations: u32,
    ) {
        let planes = planes.first_chunk_mut::<PLANES>().expect("the rule has these states");
        let mut answer = [P::zeroed()];
        for _ in 0..generations {
            let (mut next, mut circuits) = ([P::zeroed(); PLANES], circuits.iter());
            for (state, fork) in self.forks.iter().enumerate() {
                if fork.ways == [0, 0] {
                    continue;
                }
                if fork.watched != 0
                    && let Some(circuit) = circuits.next()
                {
                    for line in 0..P::LINES {
                        let (now, mut cells) = (load(simd, planes, line), u64x8::splat(simd, 0));
                        for watched in set_bits(fork.watched) {
                            cells |= in_state::<S, PLANES>(now, watched as usize);
                        }
                        store([cells], &mut answer, line);
                    }
                    answer[0].advance(circuit, 1);
                }
                // Where the ways are the same, any answer will do.
                let [no, yes] = fork.ways.map(|way| &BITS[usize::from(way) % BITS.len()]);
                for line in 0..P::LINES {
                    let cells = in_state::<S, PLANES>(load(simd, planes, line), state);
                    let [answer] = load(simd, &answer, line);
                    let mut bits: [_; PLANES] = load(simd, &next, line);
                    for bit in 0..PLANES {
                        bits[bit] |= cells & !answer & no[bit] | cells & answer & yes[bit];
                    }
                    store(bits, &mut next, line);
                }
            }
            *planes = next;
        }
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

/// A diagram that ignores the center as a fork, if it is one, and its two-state rule if it watches anything.
fn fork(diagram: &Diagram) -> Option<(Fork, Option<Table>)> {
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
    let is_yes = |square: u16| {
        let state = |&at: &Point| if square & Table::bit(at) == 0 { 0 } else { alive as State };
        diagram.next(diagram.offsets().iter().map(state)) != no
    };
    let table = (yes != no).then(|| Table::from_fn(is_yes));
    Some((Fork { ways: [no, yes], watched: watched.iter().map(|state| 1 << state).sum() }, table))
}

/// The bits of each state, each as a word of zeros or of ones.
static BITS: [[u64; MOST_PLANES]; 1 << MOST_PLANES] = {
    let (mut bits, mut index) = ([[0; MOST_PLANES]; 1 << MOST_PLANES], 0);
    while index < MOST_PLANES << MOST_PLANES {
        let (state, bit) = (index / MOST_PLANES, index % MOST_PLANES);
        bits[state][bit] = (state as u64 >> bit & 1).wrapping_neg();
        index += 1;
    }
    bits
};

#[inline(always)]
fn in_state<S: Simd, const PLANES: usize>(planes: [u64x8<S>; PLANES], state: usize) -> u64x8<S> {
    let mut differs = u64x8::splat(planes[0].token(), 0);
    for (plane, &bit) in planes.into_iter().zip(&BITS[state % BITS.len()]) {
        differs |= plane ^ bit;
    }
    !differs
}
