//! Wolfram's elementary rules drawn down the plane, such as `W30`: each new row appears below the last.
//!
//! An odd number would fill all empty rows at once. As in LifeViewer, a row then holds only the cells
//! that differ from its background.

use cellarium_core::rule::{Definition, Family, Table};
use cellarium_core::{Lattice, Point, State, Transition};

use super::{diagram, line};
use crate::syntax::{Checked, after, bounded, whole};

pub(super) fn parse(text: &[u8]) -> Option<Checked<'_, Definition>> {
    let digits =
        after(text, "W").filter(|digits| digits.first().is_some_and(u8::is_ascii_digit))?;
    Some(whole(digits, bounded("a Wolfram rule's number", 0..=255)).map(define))
}

fn define(number: usize) -> Definition {
    let drawn = |lives: &dyn Fn(u16) -> bool| {
        Transition::Table(Table::from_fn(|square| square & Table::CENTER != 0 || lives(square)))
    };
    let (states, transition) = match (number % 2, number / 128) {
        (0, _) => (2, drawn(&|above| line::lives(number, above))),
        // The background turns to 1 and stays so.
        (_, 1) => (2, drawn(&|above| !line::lives(number, !above))),
        _ => (3, alternating(number)),
    };
    Definition::new(format!("W{number}"), Family::Wolfram, states, Lattice::Square, transition)
}

/// The background alternates by row. State 1 is a live cell amid dead ones, and 2 a dead one amid live ones.
fn alternating(number: usize) -> Transition {
    let offsets: Vec<Point> = Table::offsets().collect();
    // The cell's own state, and for each state the square of the cells that are in it.
    let read = |&(center, mut squares): &(State, [u16; 3]), depth: usize, state: State| {
        squares[usize::from(state)] |= 1 << depth;
        (if offsets[depth] == Point::ORIGIN { state } else { center }, squares)
    };
    diagram(3, &offsets, (0, [0; 3]), read, |&(center, [_, ones, twos])| match (ones, twos) {
        (1..8, 0) if !line::lives(number, ones) => 2,
        (0, 1..8) if line::lives(number, !twos) => 1,
        _ => center,
    })
}
