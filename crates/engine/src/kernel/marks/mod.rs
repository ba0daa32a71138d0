//! History, Super and Investigator, on bit planes.
//!
//! These are a two-state *base* rule whose cells carry marks. A cell's next state follows from its own
//! state, from what the base rule says, and from whether *any* neighbor is in some set of states. Each
//! of those questions is answered for a whole plane at once:
//!
//! ```text
//!   for each set of states that the family asks about:
//!       plane  = the cells in that set
//!       answer = the plane after a generation of the base rule, or spread to its neighbors
//!   next = logic on the state's bits and the answers
//! ```
//!
//! Most windows hold only the first few states, and those lead to no others. So each window is run by
//! the simplest [`Marking`] that has all of its states: Super costs what History does until one of
//! its own states is near.

mod history;
mod investigator;
mod states;

use cellarium_core::rule::{Family, Table};
use cellarium_core::{Point, Rule, State, Transition};
use fearless_simd::prelude::*;
use fearless_simd::{Level, Simd, dispatch, u64x8};
use history::{History, Super, Trails};
use investigator::Investigator;
use states::{Cells, States};

use super::bits::{BoxedCircuit, Plane, lines, load, store};
use super::circuit::{Circuit, Rows};

/// What marks do, as logic on `PLANES` bit planes and the answers to `ASKED` questions.
trait Marking<const PLANES: usize, const ASKED: usize> {
    /// The first so many questions are for the base rule. The others ask for any neighbor.
    const FOR_BASE: usize = 1;

    /// The cells that each question is about.
    fn ask<S: Simd>(now: States<S, PLANES>) -> [Cells<S>; ASKED];

    fn next<S: Simd>(now: States<S, PLANES>, answers: [Cells<S>; ASKED]) -> States<S, PLANES>;
}

pub(super) struct Marks {
    is_investigator: bool,
    /// The circuit that adds their neighbors to some cells.
    spread: BoxedCircuit,
    level: Level,
}

impl Marks {
    /// The marks of a rule and its base rule, if it has marks.
    pub(super) fn of(rule: &Rule, level: Level) -> Option<(Marks, Table)> {
        let (Family::History | Family::Super | Family::Investigator, [Transition::Diagram(marked)]) =
            (rule.definition().family, rule.phases())
        else {
            return None;
        };
        let base = Table::from_fn(|square| {
            let state = |&at: &Point| State::from(square & Table::bit(at) != 0);
            marked.next(marked.offsets().iter().map(state)) == 1
        });
        let reads = |x| if marked.offsets().contains(&Point::new(x, -1)) { u64::MAX } else { 0 };
        let spread = Spread { falling: reads(-1), rising: reads(1) };
        let marks = Marks {
            is_investigator: rule.definition().family == Family::Investigator,
            spread: BoxedCircuit(dispatch!(level, simd => Box::new((simd, spread)))),
            level,
        };
        Some((marks, base))
    }

    /// Advances all the planes of a window.
    #[inline(never)]
    pub(super) fn advance<P: Plane>(
        &self,
        base: &BoxedCircuit,
        planes: &mut [P],
        generations: u32,
    ) {
        dispatch!(self.level, simd => match self.is_investigator {
            true if is_empty(simd, &planes[1..]) => planes[0].advance(base, generations),
            true => self.run::<_, _, Investigator, _, _>(simd, base, planes, generations),
            false if planes.len() > 3 && !is_below::<_, _, 3>(simd, planes, 7) => {
                self.run::<_, _, Super, _, _>(simd, base, planes, generations)
            }
            false if !is_below::<_, _, 2>(simd, &planes[..3], 3) => {
                self.run::<_, _, History, _, _>(simd, base, planes, generations)
            }
            false => self.run::<_, _, Trails, _, _>(simd, base, planes, generations),
        });
    }

    #[inline(always)]
    fn run<
        S: Simd,
        P: Plane,
        M: Marking<PLANES, ASKED>,
        const PLANES: usize,
        const ASKED: usize,
    >(
        &self,
        simd: S,
        base: &BoxedCircuit,
        planes: &mut [P],
        generations: u32,
    ) {
        let planes = planes.first_chunk_mut::<PLANES>().expect("the rule has these states");
        let mut answers = [P::zeroed(); ASKED];
        for _ in 0..generations {
            for line in 0..P::LINES {
                store(M::ask(States(load(simd, planes, line))), &mut answers, line);
            }
            for (number, plane) in answers.iter_mut().enumerate() {
                if number < M::FOR_BASE {
                    plane.advance(base, 1);
                } else if !is_empty(simd, std::slice::from_ref(plane)) {
                    plane.advance(&self.spread, 1);
                }
            }
            for line in 0..P::LINES {
                let next = M::next(States(load(simd, planes, line)), load(simd, &answers, line));
                store(next.0, planes, line);
            }
        }
    }
}

#[inline(always)]
fn is_empty<S: Simd, P: Plane>(simd: S, planes: &[P]) -> bool {
    let mut all = u64x8::splat(simd, 0);
    for plane in planes {
        for line in lines(plane) {
            all |= u64x8::load_array_ref(simd, &line.0);
        }
    }
    all.simd_eq(0).all_true()
}

/// Whether every cell is below `state`, which is the highest that `N` planes can hold.
#[inline(always)]
fn is_below<S: Simd, P: Plane, const N: usize>(simd: S, planes: &[P], state: State) -> bool {
    let mut all = u64x8::splat(simd, 0);
    for line in 0..P::LINES {
        all |= States::<S, N>(load(simd, planes, line)).are(state);
    }
    all.simd_eq(0).all_true() && is_empty(simd, &planes[N..])
}

/// A cell is set if it or a neighbor was. Each mask is all ones if the neighborhood has that diagonal.
#[derive(Clone, Copy)]
struct Spread {
    falling: u64,
    rising: u64,
}

impl<S: Simd> Circuit<S> for Spread {
    type Digest = Rows<S>;

    #[inline(always)]
    fn digest(&self, _: S, rows: Rows<S>) -> Rows<S> {
        rows
    }

    #[inline(always)]
    fn next(&self, _: S, [above, here, below]: [Rows<S>; 3], _: usize) -> Rows<S> {
        let west = above & self.falling | here | below & self.rising;
        let east = above & self.rising | here | below & self.falling;
        west << 1 | above | here | below | east >> 1
    }
}
