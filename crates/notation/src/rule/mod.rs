//! Rule notations. Each family turns its spellings into a [`Definition`] with the canonical name.

pub mod alternating;
mod bsfkl;
pub mod classes;
mod deficient;
pub mod explain;
mod extended;
pub mod file;
pub mod grid;
mod history;
mod investigator;
mod jvn;
pub mod life_like;
mod line;
mod map;
mod margolus;
pub mod marks;
pub mod parameters;
mod partitioned;
mod range;
mod shape;
pub mod space;
pub mod spelling;
mod triangular;
mod unsupported;
mod wolfram;

use std::hash::Hash;
use std::sync::Arc;

use cellarium_core::rule::{Background, Definition, Diagram, Family};
use cellarium_core::{Point, Rule, State, Transition};
pub use unsupported::unsupported;

use crate::error::{Error, Result, shorten};
use crate::syntax::Checked;

/// Reads a rule string that has no spaces and no grid suffix. `None` if it does not look like
/// one of this family.
type Parser = fn(&[u8]) -> Option<Checked<'_, Definition>>;

const FAMILIES: &[Parser] = &[
    history::parse,
    map::parse,
    wolfram::parse,
    jvn::parse,
    line::parse,
    margolus::parse,
    partitioned::parse,
    bsfkl::parse,
    extended::parse,
    deficient::parse,
    range::parse,
    triangular::parse,
    life_like::parse,
];

/// The rule that `text` spells out. `None` if it looks like no notation, and so may be a name.
pub fn parse(text: &str) -> Option<Result<Rule>> {
    let source: Vec<u8> = text.bytes().filter(|byte| !byte.is_ascii_whitespace()).collect();
    let rule = define(&source)?
        .map_err(|fault| fault.in_text(&source))
        .and_then(|definition| Rule::new(definition).map_err(Error::new));
    Some(rule.map_err(|error| error.within(format_args!("rule {}", shorten(text)))))
}

fn define(text: &[u8]) -> Option<Checked<'_, Definition>> {
    FAMILIES.iter().find_map(|family| family(text))
}

/// The rule that `text` spells out once it has the `H` that selects the hex neighborhood.
pub fn parse_on_hex(text: &str) -> Option<Result<Rule>> {
    let (base, marks) = text.split_at(history::base_length(text.as_bytes()));
    let base = if base == "Life" { "B3/S23" } else { base };
    life_like::parse(base.as_bytes()).and_then(|_| parse(&format!("{base}H{marks}")))
}

/// The hex rule with the same counts as a square one.
pub fn to_hex(rule: &Rule) -> Result<Rule> {
    // A file may call its rule anything.
    let is_spelled =
        parse(rule.name()).is_some_and(|named| named.is_ok_and(|named| named == *rule));
    parse_on_hex(rule.name()).filter(|_| is_spelled).unwrap_or_else(|| {
        Err(Error::new(format!("{} has no form for the hex lattice", shorten(rule.name())))
            .advise("use a hex rule, such as B2/S34H or R2,C0,S3-5,B4-5,NH"))
    })
}

/// Whether the rule's name has the letters of isotropic hex rules.
pub(crate) fn has_hex_letters(rule: &Rule) -> bool {
    let base = &rule.name()[..history::base_length(rule.name().as_bytes())];
    base.ends_with('H')
        && base.contains(['o', 'm', 'p'])
        && life_like::parse(base.as_bytes()).is_some_and(|it| it.is_ok())
}

/// Whether a rule file with the rule's name is to be used in its place. People keep tables for the
/// families that Golly lacks or has only lately gained, and name them as the rules are spelled.
pub fn yields_to_files(rule: &Rule) -> bool {
    use Family::*;
    match rule.definition().family {
        LifeLike | VonNeumann | Hex | Isotropic | IsotropicHex | Map | LargerThanLife | History
        | Super => false,
        Wolfram => rule.name().ends_with(['1', '3', '5', '7', '9']),
        Generations | Hrot => rule.states() > 2 && rule.background() != Background::Dead,
        _ => true,
    }
}

/// The transition of a machine that [`Diagram::small`] takes.
fn diagram<M: Eq + Hash>(
    states: usize,
    offsets: &[Point],
    start: M,
    read: impl Fn(&M, usize, State) -> M,
    answer: impl Fn(&M) -> State,
) -> Transition {
    Transition::Diagram(Arc::new(Diagram::small(states, offsets.into(), start, read, answer)))
}
