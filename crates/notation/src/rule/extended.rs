//! Extended Generations: `R1,B3,S2-3,G1-1-1,NM`, or `b3s23d1-1-1` as Catagolue has it.
//!
//! The last numbers are the lengths of runs of states from 1 up, *active* and inactive by turns. Only active
//! cells count as neighbors, and only they can survive. Any other cell goes on to the next state.

use std::sync::Arc;

use cellarium_core::rule::{Definition, Family, Neighborhood, RangeCounts, Sums, Table};
use cellarium_core::{Lattice, Point, State, Transition};
use nom::Parser;
use nom::character::complete::char;
use nom::combinator::{consumed, cut};
use nom::multi::separated_list1;
use nom::sequence::preceded;

use super::classes::Classes;
use super::diagram;
use super::life_like::{before_d, conditions};
use super::range::{counts, field, has_field, last_field, list, range, spans};
use crate::error::Fault;
use crate::syntax::{Checked, Parsed, bounded, whole};

pub(super) fn parse(text: &[u8]) -> Option<Checked<'_, Definition>> {
    if has_field(text, b'g') {
        return Some(
            with_commas(text).map_err(|fault| fault.or_advise("write it as R1,B3,S2-3,G1-1-1,NM")),
        );
    }
    // With slashes, numbers after a D are CAViewer's for a deficient rule.
    let (birth, survival, runs) = before_d(text)
        .filter(|it| it.2.first().is_some_and(u8::is_ascii_digit) && !text.contains(&b'/'))?;
    Some(with_letters(text, birth, survival, runs))
}

/// The runs as they are spelled, and for each state 1 if it is active.
fn runs(input: &[u8]) -> Parsed<'_, (String, Vec<u8>)> {
    let (rest, (at, lengths)) =
        consumed(separated_list1(char('-'), cut(bounded("the length of a run", 0..=255))))
            .parse(input)?;
    if lengths[1..].contains(&0) || !(1..=255).contains(&lengths.iter().sum::<usize>()) {
        return Err(Fault::new(
            at,
            "the runs must add up to between 1 and 255 states, and only the first may be 0",
        )
        .into());
    }
    let active = lengths
        .iter()
        .zip([1, 0].into_iter().cycle())
        .flat_map(|(&length, is_active)| vec![is_active; length]);
    let spelled = lengths.iter().map(usize::to_string).collect::<Vec<_>>().join("-");
    Ok((rest, (spelled, [0].into_iter().chain(active).collect())))
}

fn next(active: &[u8], cell: State, is_born: bool, survives: bool) -> State {
    match cell {
        0 => is_born.into(),
        _ if survives && active[usize::from(cell)] == 1 => cell,
        _ => ((usize::from(cell) + 1) % active.len()) as State,
    }
}

fn with_commas(text: &[u8]) -> Checked<'_, Definition> {
    let (rest, (range, birth, survival, (runs, active))) =
        (range, counts('b'), counts('s'), preceded(field('g'), runs)).parse(text)?;
    let shape = last_field(rest, range)?;
    let (birth, survival) = (spans(&birth, shape.total())?, spans(&survival, shape.total())?);
    let name = format!("R{range},B{},S{},G{runs},N{}", list(&birth), list(&survival), shape.name);
    Ok(shape.define(name, Family::ExtendedGenerations, active.len(), |weights| {
        let test =
            Arc::new(RangeCounts::with_values(weights, &active, birth.clone(), survival.clone()));
        let answer = |verdict: &u8, cell| next(&active, cell, verdict & 1 != 0, verdict & 2 != 0);
        Transition::Sums(Arc::new(Sums::new(
            active.len(),
            vec![test],
            0,
            |_, _, verdict| verdict,
            answer,
        )))
    }))
}

fn with_letters<'a>(
    text: &[u8],
    birth: &'a [u8],
    survival: &'a [u8],
    lengths: &'a [u8],
) -> Checked<'a, Definition> {
    let (moore, (_, active)) = (Neighborhood::Moore, whole(lengths, runs)?);
    let (birth, survival) = (conditions(birth, moore)?, conditions(survival, moore)?);
    let offsets = [moore.ring(), &[Point::ORIGIN]].concat();
    let read = |&(square, _): &(u16, State), depth: usize, state: State| match offsets[depth] {
        Point::ORIGIN => (square, state),
        at => (square | (Table::bit(at) * u16::from(active[usize::from(state)])), 0),
    };
    let transition = diagram(active.len(), &offsets, (0, 0), read, |&(square, cell)| {
        let class = 1 << Classes::of(moore).index(square);
        next(&active, cell, birth & class != 0, survival & class != 0)
    });
    let name = String::from_utf8_lossy(text).to_lowercase();
    Ok(Definition::new(
        name,
        Family::ExtendedGenerations,
        active.len(),
        Lattice::Square,
        transition,
    ))
}
