//! Deficient rules: `R1,D0,S2-3,B1,4,NN`, `b2s23d` and `B2/S23/D`.
//!
//! Every state but 0 is alive. Each condition for birth has a state of its own, from 2 up. A cell is born in
//! that state, unless a neighbor is in it. A cell that survives becomes 1 or, if the rule is *permanent*
//! (`D1`, `dp`), keeps its state.

use std::sync::Arc;

use cellarium_core::rule::{Definition, Family, Neighborhood, RangeCounts, Spans, Sums, Table};
use cellarium_core::{Lattice, Point, State, Transition};
use nom::Parser;
use nom::character::complete::one_of;
use nom::combinator::cut;
use nom::sequence::preceded;

use super::classes::{ClassSet, Classes};
use super::diagram;
use super::life_like::{before_d, conditions};
use super::range::{counts, field, has_field, last_field, list, range, spans};
use crate::error::Fault;
use crate::syntax::Checked;

/// The order in which the arrangements of one count get their states.
const LETTERS: &str = "cekainyqjrtwz";

pub(super) fn parse(text: &[u8]) -> Option<Checked<'_, Definition>> {
    if has_field(text, b'd') {
        return Some(
            with_commas(text).map_err(|fault| fault.or_advise("write it as R1,D0,S2-3,B1,4,NN")),
        );
    }
    let (birth, survival, rest) = before_d(text)?;
    Some(match rest {
        b"" | b"p" | b"P" => with_letters(text, birth, survival, !rest.is_empty()),
        _ => {
            Err(Fault::unexpected(rest)
                .advise("write a deficient rule as b2s23d, b2s23dp or B2/S23/D"))
        }
    })
}

/// `born` is the state in which an empty cell would be born, or 0.
fn next(cell: State, born: State, survives: bool, is_permanent: bool) -> State {
    match cell {
        0 => born,
        _ if is_permanent && survives => cell,
        _ => survives.into(),
    }
}

fn with_commas(text: &[u8]) -> Checked<'_, Definition> {
    let flag = preceded(field('d'), cut(one_of("01")));
    let (rest, (range, flag, survival, birth)) =
        (range, flag, counts('s'), counts('b')).parse(text)?;
    let shape = last_field(rest, range)?;
    if shape.weights.iter().any(|&(_, weight)| weight < 0) {
        return Err(Fault::new(rest, "a deficient rule cannot have negative weights"));
    }
    let (survival, birth) = (spans(&survival, shape.total())?, spans(&birth, shape.total())?);
    let births: Vec<i64> = birth.as_slice().iter().cloned().flatten().take(255).collect();
    let states = births.len() + 2;
    if states > 256 {
        return Err(Fault::new(text, "a deficient rule has at most 254 counts for birth"));
    }
    // The first tests give survival, and then each bit of the state that would be born. Then comes a
    // test for each of those states, of whether a neighbor is in it.
    let with_bit = |bit: u32| {
        (2usize..)
            .zip(&births)
            .filter(|(state, _)| state >> bit & 1 == 1)
            .map(|(_, &it)| it..=it)
            .collect()
    };
    let sets: Vec<Spans> =
        [survival.clone()].into_iter().chain((0..=(states - 1).ilog2()).map(with_bit)).collect();
    let (first, some) = (sets.len().div_ceil(2), [Spans::from_iter([1..=shape.total()])]);
    let name = format!("R{range},D{flag},S{},B{},N{}", list(&survival), list(&birth), shape.name);
    Ok(shape.define(name, Family::Deficient, states, |weights| {
        let neighbors = RangeCounts::new(weights, Spans::default(), Spans::default());
        let test = |counted: &dyn Fn(usize) -> bool, sets: &[Spans]| {
            let values: Vec<u8> = (0..states).map(|state| counted(state).into()).collect();
            Arc::new(neighbors.recounted(
                &values,
                sets[0].clone(),
                sets.get(1).cloned().unwrap_or_default(),
            ))
        };
        let of_all = sets.chunks(2).map(|pair| test(&|state| state != 0, pair));
        let tests =
            of_all.chain((2..states).map(|own| test(&|state| state == own, &some))).collect();
        let read = |&bits: &usize, test: usize, verdict: u8| match test.checked_sub(first) {
            None => bits | usize::from(verdict) << (2 * test),
            Some(birth) if bits >> 1 == birth + 2 && verdict != 0 => bits & 1,
            Some(_) => bits,
        };
        let answer = |bits: &usize, cell| {
            next(cell, (bits >> 1).min(states - 1) as State, bits & 1 == 1, flag == '1')
        };
        Transition::Sums(Arc::new(Sums::new(states, tests, 0, read, answer)))
    }))
}

fn with_letters<'a>(
    text: &[u8],
    birth: &'a [u8],
    survival: &'a [u8],
    is_permanent: bool,
) -> Checked<'a, Definition> {
    let (moore, classes) = (Neighborhood::Moore, Classes::of(Neighborhood::Moore));
    let (birth, survival) = (conditions(birth, moore)?, conditions(survival, moore)?);
    // In Catagolue's spelling, which has no slashes, B8 gives state 1 and is never blocked.
    let is_catagolue = !text.contains(&b'/');
    let in_order = |&all: &ClassSet| match all.count_ones() {
        1 => vec![all],
        _ => LETTERS.chars().map(|letter| classes.lettered(all, letter)).collect(),
    };
    let counts = &classes.by_count[..if is_catagolue { 8 } else { 9 }];
    let births: Vec<ClassSet> =
        counts.iter().flat_map(in_order).filter(|class| class & birth != 0).collect();
    let class = |square: u16| 1 << classes.index(square);
    let born: Vec<State> = (0..512)
        .map(|square| {
            births
                .iter()
                .position(|&it| it == class(square))
                .map_or((birth & class(square) != 0).into(), |index| index as State + 2)
        })
        .collect();

    // Of the states that have been seen, only those that the cells still unread could lead to are remembered.
    let offsets = [moore.ring(), &[Point::ORIGIN]].concat();
    let mut reachable = vec![Vec::from_iter(born.iter().map(|state| (1u64 << state) & !3))];
    for &at in moore.ring()[1..].iter().rev() {
        let later = &reachable[0];
        reachable.insert(
            0,
            (0..512)
                .map(|square| later[square] | later[square | usize::from(Table::bit(at))])
                .collect(),
        );
    }
    let read =
        |&(square, seen, _): &(u16, u64, State), depth: usize, state: State| match offsets[depth] {
            Point::ORIGIN => (square, seen, state),
            at => {
                let square = square | (Table::bit(at) * u16::from(state != 0));
                (square, (seen | 1 << state) & reachable[depth][usize::from(square)], 0)
            }
        };
    let states = births.len() + 2;
    let transition = diagram(states, &offsets, (0, 0, 0), read, |&(square, seen, cell)| {
        next(
            cell,
            if seen == 0 { born[usize::from(square)] } else { 0 },
            survival & class(square) != 0,
            is_permanent,
        )
    });
    let name = match is_catagolue {
        true => String::from_utf8_lossy(text).to_lowercase(),
        false => format!(
            "B{}/S{}/D{}",
            classes.spell(birth),
            classes.spell(survival),
            if is_permanent { "P" } else { "" }
        ),
    };
    Ok(Definition::new(name, Family::Deficient, states, Lattice::Square, transition))
}
