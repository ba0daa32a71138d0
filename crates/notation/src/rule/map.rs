//! `MAP` rules: the next state for every arrangement of a neighborhood, in base64.

use base64::engine::general_purpose::{GeneralPurpose, NO_PAD};
use base64::{Engine, alphabet};
use cellarium_core::Transition;
use cellarium_core::rule::{Definition, Family, Neighborhood, Table};
use nom::bytes::complete::{tag, take};
use nom::character::complete::{char, digit1, one_of};
use nom::combinator::opt;
use nom::sequence::preceded;

use super::life_like::state_count;
use crate::error::Fault;
use crate::syntax::{Checked, after, whole};

const BASE64: GeneralPurpose =
    GeneralPurpose::new(&alphabet::STANDARD, NO_PAD.with_decode_allow_trailing_bits(true));

const LENGTHS: [(usize, Neighborhood); 3] =
    [(86, Neighborhood::Moore), (22, Neighborhood::Hex), (6, Neighborhood::VonNeumann)];

/// Which cell is the most significant in an arrangement's number.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Order {
    /// As Golly reads a plain two-state rule: on the hex lattice, the bottom row comes first.
    Plain,
    /// As Golly reads Generations and History rules: in reading order.
    Reading,
}

impl Order {
    fn of(states: Option<usize>) -> Order {
        if states.is_some() { Order::Reading } else { Order::Plain }
    }

    /// The number of the arrangement in a [`Table`] square.
    fn number(self, neighborhood: Neighborhood, square: u16) -> usize {
        let bits: &[u16] = match (neighborhood, self) {
            (Neighborhood::Moore, _) => &[0, 1, 2, 3, 4, 5, 6, 7, 8],
            (Neighborhood::VonNeumann, _) => &[1, 3, 4, 5, 7],
            (Neighborhood::Hex, Order::Plain) => &[7, 8, 3, 4, 5, 0, 1],
            (Neighborhood::Hex, Order::Reading) => &[0, 1, 3, 4, 5, 7, 8],
        };
        bits.iter().fold(0, |number, bit| number << 1 | usize::from(square >> bit & 1))
    }
}

pub(super) fn parse(text: &[u8]) -> Option<Checked<'_, Definition>> {
    Some(read(after(text, "MAP")?, Order::Plain))
}

/// Reads what follows `MAP`. Slashes and digits are base64 too, so the length decides where it ends.
pub(super) fn read(text: &[u8], order: Order) -> Checked<'_, Definition> {
    let fits = LENGTHS.into_iter().find_map(|(length, neighborhood)| {
        let states = preceded((char('/'), opt(one_of("cCgG"))), digit1);
        let (code, _, states) = whole(text, (take(length), opt(tag("==")), opt(states))).ok()?;
        Some((neighborhood, code, states))
    });
    let (neighborhood, code, states) = fits.ok_or_else(|| {
        Fault::new(text, format!("MAP is followed by {} characters", text.len()))
            .advise("it takes 86, or 22 for hex, or 6 for von Neumann")
    })?;
    let states = states.map(|digits| whole(digits, state_count)).transpose()?;
    let bytes = BASE64.decode(code).map_err(|_| {
        let is_digit = |byte: &&u8| byte.is_ascii_alphanumeric() || b"+/".contains(byte);
        Fault::unexpected(&code[code.iter().take_while(is_digit).count()..])
            .advise("MAP is followed by base64: letters, digits, + and /")
    })?;
    let order = if order == Order::Plain { Order::of(states) } else { order };
    let table = Table::from_fn(|square| {
        let number = order.number(neighborhood, square);
        bytes[number / 8] << (number % 8) & 0x80 != 0
    });
    Ok(definition(&bytes, table, neighborhood, states))
}

/// The rule that does what `table` does, if that depends on `neighborhood` alone.
pub(super) fn define(
    table: Table,
    neighborhood: Neighborhood,
    states: usize,
) -> Option<Definition> {
    let states = (states > 2).then_some(states);
    let mut bytes = vec![0; 1 << (neighborhood.ring().len() - 2)];
    for square in 0..512 {
        if table.lives(square) != table.lives(square & (neighborhood.square() | Table::CENTER)) {
            return None;
        }
        let number = Order::of(states).number(neighborhood, square);
        bytes[number / 8] |= u8::from(table.lives(square)) << (7 - number % 8);
    }
    Some(definition(&bytes, table, neighborhood, states))
}

fn definition(
    bytes: &[u8],
    table: Table,
    neighborhood: Neighborhood,
    states: Option<usize>,
) -> Definition {
    let decay = states.map_or(String::new(), |states| format!("/{states}"));
    let name = format!("MAP{}{decay}", BASE64.encode(bytes));
    let family = if states.is_some() { Family::Generations } else { Family::Map };
    Definition::new(
        name,
        family,
        states.unwrap_or(2),
        neighborhood.lattice(),
        Transition::Table(table),
    )
}
