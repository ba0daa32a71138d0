//! Wolfram's elementary rules, such as `W30`, with time drawn downward.

use cellarium_core::rule::{Definition, Family, Table};
use cellarium_core::{Lattice, Transition};

use crate::error::Fault;
use crate::syntax::{Checked, after, bounded, whole};

pub(super) fn parse(text: &[u8]) -> Option<Checked<'_, Definition>> {
    after(text, "W").filter(|digits| digits.first().is_some_and(u8::is_ascii_digit)).map(read)
}

fn read(digits: &[u8]) -> Checked<'_, Definition> {
    let number = whole(digits, bounded("a Wolfram rule's number", 0..=255))?;
    if number % 2 == 1 {
        let message = "odd Wolfram rules are not supported: they fill the plane in one step";
        return Err(Fault::new(digits, message).advise("use an even number"));
    }
    let table = Table::from_fn(|square| {
        let above = (square & 1) << 2 | square & 2 | square >> 2 & 1;
        square & Table::CENTER != 0 || number >> above & 1 == 1
    });
    Ok(Definition::new(
        format!("W{number}"),
        Family::Wolfram,
        2,
        Lattice::Square,
        Transition::Table(table),
    ))
}
