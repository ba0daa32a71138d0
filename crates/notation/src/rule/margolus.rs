//! Margolus rules: `M0,8,4,3,2,5,9,7,1,6,10,11,12,13,14,15`, or `MS,D0;8;4;...` as MCell has them.
//!
//! The numbers say what each 2x2 block becomes. Blocks start at even coordinates in even generations,
//! and at odd ones in odd generations.

use cellarium_core::rule::{Blocks, Definition, Family, Period};
use cellarium_core::{Lattice, Rule, Transition};
use nom::character::complete::one_of;
use nom::combinator::cut;
use nom::multi::separated_list1;

use crate::error::Fault;
use crate::syntax::{Checked, after, bounded, whole};

pub(super) fn parse(text: &[u8]) -> Option<Checked<'_, Definition>> {
    let is_list = |rest: &&[u8]| {
        rest.first().is_some_and(u8::is_ascii_digit) && rest.iter().any(|it| b",;".contains(it))
    };
    Some(sixteen(after(text, "MS,D").or(after(text, "M").filter(is_list))?).map(define))
}

fn define(next: [u8; 16]) -> Definition {
    let phases = |next| {
        (0..2).flat_map(move |offset| Blocks { next, offset }.tables().map(Transition::Table))
    };
    Definition {
        name: format!("M{}", spell(next)),
        family: Family::Margolus,
        states: 2,
        lattice: Lattice::Square,
        period: Period::BLOCKS,
        transitions: phases(next).collect(),
        undo: inverse(next).into_iter().flat_map(phases).collect(),
        ..Rule::life().definition().clone()
    }
}

/// What each of the numbers from 0 to 15 becomes.
pub(super) fn sixteen(text: &[u8]) -> Checked<'_, [u8; 16]> {
    let text = text.strip_suffix(b";").unwrap_or(text);
    let numbers = whole(text, separated_list1(one_of(",;"), cut(bounded("each number", 0..=15))))?;
    let numbers: Vec<u8> = numbers.into_iter().map(|number| number as u8).collect();
    let found = numbers.len();
    numbers
        .try_into()
        .map_err(|_| Fault::new(text, format!("the rule needs 16 numbers, not {found}")))
}

pub(super) fn spell(numbers: [u8; 16]) -> String {
    numbers.map(|number| number.to_string()).join(",")
}

/// The numbers that undo these, if no two are equal.
pub(super) fn inverse(numbers: [u8; 16]) -> Option<[u8; 16]> {
    let sources = (0..16).map(|to| (0..16).find(|&from| numbers[usize::from(from)] == to));
    sources.collect::<Option<Vec<u8>>>()?.try_into().ok()
}
