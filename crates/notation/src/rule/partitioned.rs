//! Partitioned automata: `2PCA4,0,2,4,12,8,5,9,7,1,6,10,11,3,13,14,15`.
//!
//! A state is a set of four particles. Each moves to a neighbor, and the numbers say what the set that
//! arrives at a cell becomes.

use cellarium_core::rule::{Color, Definition, Family};
use cellarium_core::{Lattice, Point, State, Transform, Transition};

use super::diagram;
use super::margolus::{inverse, sixteen, spell};
use crate::error::Fault;
use crate::syntax::{Checked, after};

/// For each particle: where it comes from, its bit there, and its bit when it arrives.
const MOVES: [(Point, State, State); 4] = [
    (Point::new(0, -1), 1, 4),
    (Point::new(1, 0), 2, 8),
    (Point::new(0, 1), 4, 1),
    (Point::new(-1, 0), 8, 2),
];

/// The color of each particle. A set has their average, lighter the larger it is.
const PARTICLES: [Color; 4] = [[235, 70, 60], [235, 190, 30], [50, 130, 245], [40, 190, 120]];

pub(super) fn parse(text: &[u8]) -> Option<Checked<'_, Definition>> {
    after(text, "2PCA4,").map(read)
}

fn read(text: &[u8]) -> Checked<'_, Definition> {
    let next = sixteen(text)?;
    if next[0] != 0 {
        return Err(Fault::new(
            &text[..1],
            "the first number must be 0, so that empty space stays empty",
        ));
    }
    let same = std::array::from_fn(|state| state as State);
    let name = format!("2PCA4,{}", spell(next));
    Ok(Definition {
        undo: Vec::from_iter(
            inverse(next)
                .map(|back| gather(back, MOVES.map(|(at, from, to)| (-at, to, from)), same)),
        ),
        colors: (0..16).map(|state| (state, color(state))).collect(),
        turned_state: Some(turned),
        ..Definition::new(name, Family::Partitioned, 16, Lattice::Square, gather(same, MOVES, next))
    })
}

/// Changes each cell by `before`, moves the particles, and changes each cell by `after`.
fn gather(
    before: [State; 16],
    moves: [(Point, State, State); 4],
    after: [State; 16],
) -> Transition {
    let moves = [&[(Point::ORIGIN, 0, 0)], &moves[..]].concat();
    let read = |arrived: &State, depth: usize, state: State| {
        let (_, from, to) = moves[depth];
        arrived | if before[usize::from(state)] & from != 0 { to } else { 0 }
    };
    diagram(16, &Vec::from_iter(moves.iter().map(|it| it.0)), 0, read, |&arrived| {
        after[usize::from(arrived)]
    })
}

/// The set of the same particles, each going the way that a `transform` takes it.
fn turned(transform: Transform, state: State) -> State {
    let bit = |source: Point| MOVES.iter().find(|it| it.0 == source).map_or(0, |it| it.1);
    let present = MOVES.iter().filter(|&&(_, bit, _)| state & bit != 0);
    present.map(|&(source, ..)| bit(transform.apply_to_shift(source))).sum()
}

fn color(state: State) -> Color {
    let count = state.count_ones();
    std::array::from_fn(|channel| {
        let present = (0..4).filter(|bit| state >> bit & 1 == 1);
        let average =
            present.map(|bit| u32::from(PARTICLES[bit][channel])).sum::<u32>().checked_div(count);
        average.map_or(24, |average| average + (255 - average) * (count - 1) / 4) as u8
    })
}
