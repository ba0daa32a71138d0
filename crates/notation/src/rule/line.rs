//! Rules on a line, in Wolfram's numbering: elementary (`Rule110`) and totalistic (`C1599K3R1`).

use cellarium_core::rule::{Definition, Family, MAX_RANGE, Table};
use cellarium_core::{BigUint, Lattice, Point, State, Transition};
use nom::Parser;
use nom::character::complete::digit1;
use nom::sequence::preceded;

use super::diagram;
use crate::error::Fault;
use crate::syntax::{Checked, after, bounded, letter, unsigned, whole};

/// A totalistic rule may have this many pairs of a partial sum and a state, which take a second to work out.
const MAX_CASES: usize = 1 << 24;

pub(super) fn parse(text: &[u8]) -> Option<Checked<'_, Definition>> {
    if let Some(digits) = after(text, "Rule").filter(|digits| whole(digits, digit1).is_ok()) {
        return Some(
            whole(digits, bounded("an elementary rule's number", 0..=255)).map(elementary),
        );
    }
    let field = |name| preceded(letter(name), digit1);
    let (rest, (code, colors)) = (field('c'), field('k')).parse(text).ok()?;
    let range = whole(rest, field('r'))
        .map_err(|fault| fault.advise("end a totalistic code with its range, as in C1599K3R1"));
    Some(range.and_then(|range| totalistic(code, colors, range)))
}

/// Whether rule `number` gives a live cell for three cells, the leftmost in the lowest bit.
pub(super) fn lives(number: usize, three: u16) -> bool {
    number >> ((three & 1) << 2 | three & 2 | three >> 2 & 1) & 1 == 1
}

fn elementary(number: usize) -> Definition {
    let table = Transition::Table(Table::from_fn(|square| lives(number, square >> 3)));
    Definition::new(format!("Rule{number}"), Family::Elementary, 2, Lattice::Line, table)
}

fn totalistic<'a>(digits: &'a [u8], colors: &'a [u8], reach: &'a [u8]) -> Checked<'a, Definition> {
    let code: BigUint = whole(digits, unsigned)?;
    let colors = whole(colors, bounded("the number of colors", 2..=256))?;
    let range = whole(reach, bounded("the range", 1..=MAX_RANGE as usize))?;
    let (next, sums) = (code.to_radix_le(colors as u32), (2 * range + 1) * (colors - 1) + 1);
    if next.len() > sums {
        let fault = Fault::new(
            digits,
            format!("the code is too large for {colors} colors at range {range}"),
        );
        return Err(fault.advise(format!("it must be below {colors}^{sums}")));
    }
    if range * sums * colors > MAX_CASES {
        return Err(Fault::new(reach, format!("the range is too long for {colors} colors")));
    }
    let cells: Vec<Point> = (-(range as i64)..=range as i64).map(|x| Point::new(x, 0)).collect();

    let add = |sum: &usize, _, state: State| sum + usize::from(state);
    let transition = diagram(colors, &cells, 0, add, |&sum| next.get(sum).copied().unwrap_or(0));
    Ok(Definition::new(
        format!("C{code}K{colors}R{range}"),
        Family::TotalisticLine,
        colors,
        Lattice::Line,
        transition,
    ))
}
