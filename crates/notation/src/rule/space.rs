//! Moving through rule space: a rule's neighbors, the rules between two, and random ones.

use std::str::FromStr;

use cellarium_core::pattern::set_bits;
use cellarium_core::rule::{Definition, Neighborhood, Table};
use cellarium_core::{Lattice, Rule};
use serde::{Deserialize, Serialize};

use super::classes::{ClassSet, Classes};
use super::life_like::Isotropic;
use super::map;
use crate::error::{Error, Result};
use crate::soup::Stream;

/// The rule that `table` gives with `states` states, under its simplest name: counts if they
/// suffice, else letters, else `MAP`.
pub fn named(table: Table, states: usize, lattice: Lattice) -> Result<Rule> {
    let definition = isotropic(&table, states, lattice).map(|rule| rule.define());
    let definition = definition.or_else(|| as_map(table, states, lattice));
    build(definition.ok_or_else(|| Error::new("a hex rule cannot depend on NE or SW"))?)
}

/// The name that [`named`] would give, without the cost of making the rule.
pub fn name(table: &Table, states: usize, lattice: Lattice) -> Option<String> {
    let name = isotropic(table, states, lattice).map(|rule| rule.name());
    name.or_else(|| Some(as_map(*table, states, lattice)?.name))
}

fn as_map(table: Table, states: usize, lattice: Lattice) -> Option<Definition> {
    let neighborhood =
        if lattice == Lattice::Hex { Neighborhood::Hex } else { Neighborhood::Moore };
    map::define(table, neighborhood, states)
}

fn build(definition: Definition) -> Result<Rule> {
    Rule::new(definition).map_err(Error::new)
}

/// `table` in the neighborhood that gives it the fewest letters.
pub(super) fn isotropic(table: &Table, states: usize, lattice: Lattice) -> Option<Isotropic> {
    let of = |neighborhood| Isotropic::of(table, neighborhood, states);
    if lattice == Lattice::Hex {
        return of(Neighborhood::Hex);
    }
    let moore = of(Neighborhood::Moore)?;
    let cross = Neighborhood::VonNeumann.square() | Table::CENTER;
    let ignores_corners = |square: u16| table.lives(square) == table.lives(square & cross);
    let is_cross = !moore.is_totalistic() && (0..512).all(ignores_corners);
    if is_cross { of(Neighborhood::VonNeumann).or(Some(moore)) } else { Some(moore) }
}

/// Birth and survival, each cut into counts or, if `by_letter`, into classes.
fn switches(neighborhood: Neighborhood, by_letter: bool) -> Vec<[ClassSet; 2]> {
    let counts = &Classes::of(neighborhood).by_count;
    let sets: Vec<ClassSet> = match by_letter {
        true => set_bits(counts.iter().sum()).map(|index| 1 << index).collect(),
        false => counts.clone(),
    };
    sets.iter().map(|&set| [set, 0]).chain(sets.iter().map(|&set| [0, set])).collect()
}

fn flip(rule: Isotropic, [birth, survival]: [ClassSet; 2]) -> Isotropic {
    Isotropic { birth: rule.birth ^ birth, survival: rule.survival ^ survival, ..rule }
}

fn has_any(rule: &Isotropic, [birth, survival]: [ClassSet; 2]) -> bool {
    rule.birth & birth | rule.survival & survival != 0
}

fn transitions(rule: &Rule) -> Result<Isotropic> {
    let table = rule.definition().transition.table();
    table.and_then(|table| isotropic(&table, rule.states(), rule.lattice())).ok_or_else(|| {
        Error::new(format!("{} has no list of birth and survival conditions to vary", rule.name()))
            .advise("use a Life-like, isotropic or Generations rule")
    })
}

/// The rules that differ from `rule` by one count or, if it has letters, by one letter.
pub fn neighbors(rule: &Rule) -> Result<Vec<Rule>> {
    let rule = transitions(rule)?;
    let switches = switches(rule.neighborhood, !rule.is_totalistic());
    // Only B0 with decay is no rule.
    Ok(switches.into_iter().filter_map(|switch| build(flip(rule, switch).define()).ok()).collect())
}

/// The rules that have every condition of one rule, and none beyond those of another.
#[derive(Clone, Debug)]
pub struct Span {
    smallest: Isotropic,
    free: Vec<[ClassSet; 2]>,
}

impl Span {
    /// The rules from `smallest` to `largest`. They vary by letter if either has letters.
    pub fn new(smallest: &Rule, largest: &Rule) -> Result<Span> {
        let [mut low, mut high] = [transitions(smallest)?, transitions(largest)?];
        // A rule such as B/S fits every neighborhood, so it takes that of the other.
        let refit = |rule: &Rule, neighborhood| {
            Isotropic::of(&rule.definition().transition.table()?, neighborhood, rule.states())
        };
        if let Some(refitted) = refit(smallest, high.neighborhood) {
            low = refitted;
        } else if let Some(refitted) = refit(largest, low.neighborhood) {
            high = refitted;
        }
        let (from, to) = (smallest.name(), largest.name());
        if (low.neighborhood, low.states) != (high.neighborhood, high.states) {
            return Err(Error::new(format!("{from} and {to} differ in neighborhood or states")));
        }
        if has_any(&low, [!high.birth, !high.survival]) {
            return Err(Error::new(format!("{from} has conditions that {to} lacks"))
                .advise("the second rule of a range must include the first"));
        }
        let mut free = switches(low.neighborhood, !low.is_totalistic() || !high.is_totalistic());
        free.retain(|&switch| has_any(&high, switch) && !has_any(&low, switch));
        Ok(Span { smallest: low, free })
    }

    /// The number of rules, if it is below 2^64.
    pub fn size(&self) -> Option<u64> {
        1u64.checked_shl(self.free.len() as u32)
    }

    /// Rule number `index`, counting from 0 at the smallest.
    pub fn get(&self, index: u64) -> Result<Rule> {
        let switches = set_bits(index).filter_map(|bit| self.free.get(bit as usize));
        build(switches.copied().fold(self.smallest, flip).define())
    }
}

/// The families that [`random`] draws from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Family {
    /// Counts of the eight neighbors.
    #[default]
    LifeLike,
    /// Counts of the four neighbors that share an edge.
    VonNeumann,
    /// Counts of six neighbors.
    Hex,
    /// Hensel's letters.
    Isotropic,
    /// The letters of the hex lattice.
    IsotropicHex,
    /// Life-like with 3 to 10 states.
    Generations,
    /// One span each for birth and survival, at range 2 to 7.
    LargerThanLife,
}

impl FromStr for Family {
    type Err = Error;

    fn from_str(name: &str) -> Result<Family> {
        let name = serde::de::value::StrDeserializer::<serde::de::value::Error>::new(name);
        Family::deserialize(name).map_err(Error::new)
    }
}

/// Random rule number `index` of `seed`; the same on every machine. It never has B0, nor B1,
/// under which every pattern explodes.
pub fn random(family: Family, seed: &str, index: u64) -> Rule {
    let mut stream = Stream::new(format!("{seed}:{index}").as_bytes());
    let mut below = |bound: usize| usize::from(stream.byte()) * bound / 256;
    let (neighborhood, by_letter, states) = match family {
        Family::LifeLike => (Neighborhood::Moore, false, None),
        Family::VonNeumann => (Neighborhood::VonNeumann, false, None),
        Family::Hex => (Neighborhood::Hex, false, None),
        Family::Isotropic => (Neighborhood::Moore, true, None),
        Family::IsotropicHex => (Neighborhood::Hex, true, None),
        Family::Generations => (Neighborhood::Moore, false, Some(3 + below(8))),
        Family::LargerThanLife => {
            // Spans that begin between an eighth and a half of the square, where Life's do.
            let range = 2 + below(6);
            let cells = (2 * range + 1).pow(2);
            let [birth, survival] = [(); 2].map(|()| {
                let low = cells / 8 + below(cells * 3 / 8);
                format!("{low},{}", low + below(cells / 4))
            });
            let rule = super::parse(&format!("{range},{birth},{survival}"));
            return rule.and_then(Result::ok).expect("the spans lie within the square");
        }
    };
    let explosive = [Classes::of(neighborhood).by_count[..2].iter().sum(), 0];
    let empty = Isotropic { neighborhood, birth: 0, survival: 0, states };
    let switches = switches(neighborhood, by_letter).into_iter();
    let chosen =
        switches.filter(|&switch| below(2) == 1 && !has_any(&flip(empty, switch), explosive));
    build(chosen.fold(empty, flip).define()).expect("a rule without B0 may have any states")
}
