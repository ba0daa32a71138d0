//! Moving through rule space: a rule's neighbors, the rules between two, and random ones.

use std::str::FromStr;

use cellarium_core::Rule;
use cellarium_core::pattern::set_bits;
use cellarium_core::rule::{Definition, Neighborhood};
use cellarium_core::soup::Stream;
use cellarium_notation::rule::classes::{ClassSet, Classes};
use cellarium_notation::rule::life_like::Isotropic;
use cellarium_notation::rule::spelling::isotropic;
use cellarium_notation::{Error, Result};
use serde::{Deserialize, Serialize};

fn build(definition: Definition) -> Result<Rule> {
    Rule::new(definition).map_err(Error::new)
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
    let table = rule.definition().table().filter(|_| rule.lattice().geometry().dimensions > 1);
    table.and_then(|table| isotropic(&table, rule.states(), rule.lattice())).ok_or_else(|| {
        Error::new(format!(
            "the conditions for birth and survival of {} cannot be varied",
            rule.name()
        ))
        .advise("use a Life-like, isotropic, Generations or elementary rule")
    })
}

/// Wolfram's number for a rule on a line of two states at range 1. Each bit is a transition.
fn elementary_number(rule: &Rule) -> Option<u8> {
    let is_elementary = rule.lattice().geometry().dimensions == 1 && rule.states() == 2;
    let table = rule.definition().table().filter(|_| is_elementary)?;
    // The left neighbor is the highest bit of a transition's number, and the lowest of a table's row.
    Some((0..8u8).map(|bit| u8::from(table.lives(u16::from(bit.reverse_bits() >> 2))) << bit).sum())
}

fn elementary(number: u8) -> Rule {
    spelled(&format!("Rule{number}"))
}

fn spelled(name: &str) -> Rule {
    let rule = cellarium_notation::rule::parse(name);
    rule.and_then(Result::ok).expect("only rules are spelled here")
}

/// The rules that differ from `rule` by one count or, if it has letters, by one letter.
pub fn neighbors(rule: &Rule) -> Result<Vec<Rule>> {
    if let Some(number) = elementary_number(rule) {
        return Ok((0..8).map(|bit| elementary(number ^ 1 << bit)).collect());
    }
    let (decays, rule) = (rule.states() > 2, transitions(rule)?);
    let mut switches = switches(rule.neighborhood, !rule.is_totalistic());
    // With decay, B0 sets all of space cycling, which is no small change.
    let b0 = [Classes::of(rule.neighborhood).by_count[0], 0];
    switches.retain(|&switch| !decays || switch != b0 || has_any(&rule, b0));
    switches.into_iter().map(|switch| build(flip(rule, switch).define())).collect()
}

/// The rules that have every condition of one rule, and none beyond those of another.
#[derive(Clone, Debug)]
pub struct RuleRange(Choices);

/// The smallest rule of a range, and the conditions that may be added to it.
#[derive(Clone, Debug)]
enum Choices {
    Isotropic { smallest: Isotropic, free: Vec<[ClassSet; 2]> },
    Elementary { smallest: u8, free: u8 },
}

impl RuleRange {
    /// The rules from `smallest` to `largest`. They vary by letter if either has letters.
    pub fn new(smallest: &Rule, largest: &Rule) -> Result<RuleRange> {
        let (from, to) = (smallest.name(), largest.name());
        let not_within = || {
            Error::new(format!("{from} has conditions that {to} lacks"))
                .advise("the second rule of a range must include the first")
        };
        let unlike = || Error::new(format!("{from} and {to} differ in neighborhood or states"));
        match [smallest, largest].map(elementary_number) {
            [Some(low), Some(high)] if low & !high != 0 => return Err(not_within()),
            [Some(low), Some(high)] => {
                return Ok(RuleRange(Choices::Elementary { smallest: low, free: high ^ low }));
            }
            [None, None] => {}
            _ => return Err(unlike()),
        }
        let [mut low, mut high] = [transitions(smallest)?, transitions(largest)?];
        // A rule such as B/S fits every neighborhood, so it takes that of the other.
        let refit = |rule: &Rule, neighborhood| {
            Isotropic::of(&rule.definition().table()?, neighborhood, rule.states())
        };
        if let Some(refitted) = refit(smallest, high.neighborhood) {
            low = refitted;
        } else if let Some(refitted) = refit(largest, low.neighborhood) {
            high = refitted;
        }
        if (low.neighborhood, low.states) != (high.neighborhood, high.states) {
            return Err(unlike());
        }
        if has_any(&low, [!high.birth, !high.survival]) {
            return Err(not_within());
        }
        let mut free = switches(low.neighborhood, !low.is_totalistic() || !high.is_totalistic());
        free.retain(|&switch| has_any(&high, switch) && !has_any(&low, switch));
        Ok(RuleRange(Choices::Isotropic { smallest: low, free }))
    }

    /// The number of rules, if it is below 2^64.
    pub fn size(&self) -> Option<u64> {
        1u64.checked_shl(match &self.0 {
            Choices::Isotropic { free, .. } => free.len() as u32,
            Choices::Elementary { free, .. } => free.count_ones(),
        })
    }

    /// Rule number `index`, counting from 0 at the smallest.
    pub fn get(&self, index: u64) -> Result<Rule> {
        match self.0 {
            Choices::Isotropic { smallest, ref free } => {
                let switches = set_bits(index).filter_map(|bit| free.get(bit as usize));
                build(switches.copied().fold(smallest, flip).define())
            }
            Choices::Elementary { smallest, free } => {
                let bits =
                    set_bits(index).filter_map(|bit| set_bits(free.into()).nth(bit as usize));
                Ok(elementary(bits.fold(smallest, |number, bit| number | 1 << bit)))
            }
        }
    }
}

/// The families that [`random`] draws from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum RandomFamily {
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
    /// Counts of the twelve triangles that touch one.
    Triangular,
    /// Blocks that keep their number of live cells.
    Margolus,
    /// Wolfram's 256 rules on a line.
    Elementary,
}

impl FromStr for RandomFamily {
    type Err = Error;

    fn from_str(name: &str) -> Result<RandomFamily> {
        let name = serde::de::value::StrDeserializer::<serde::de::value::Error>::new(name);
        RandomFamily::deserialize(name).map_err(Error::new)
    }
}

/// Random rule number `index` of `seed`; the same on every machine. If it counts neighbors it never
/// has B0, nor B1, under which every pattern explodes.
pub fn random(family: RandomFamily, seed: &str, index: u64) -> Rule {
    let mut stream = Stream::new(format!("{seed}:{index}").as_bytes());
    let mut below = |bound: usize| usize::from(stream.byte()) * bound / 256;
    let (neighborhood, by_letter, states) = match family {
        RandomFamily::LifeLike => (Neighborhood::Moore, false, None),
        RandomFamily::VonNeumann => (Neighborhood::VonNeumann, false, None),
        RandomFamily::Hex => (Neighborhood::Hex, false, None),
        RandomFamily::Isotropic => (Neighborhood::Moore, true, None),
        RandomFamily::IsotropicHex => (Neighborhood::Hex, true, None),
        RandomFamily::Generations => (Neighborhood::Moore, false, Some(3 + below(8))),
        RandomFamily::LargerThanLife => {
            // Spans that begin between an eighth and a half of the square, where Life's do.
            let range = 2 + below(6);
            let cells = (2 * range + 1).pow(2);
            let [birth, survival] = [(); 2].map(|()| {
                let low = cells / 8 + below(cells * 3 / 8);
                format!("{low},{}", low + below(cells / 4))
            });
            return spelled(&format!("{range},{birth},{survival}"));
        }
        RandomFamily::Triangular => {
            let [birth, survival] = ["23456789xyz", "0123456789xyz"]
                .map(|counts| counts.chars().filter(|_| below(2) == 1).collect::<String>());
            return spelled(&format!("B{birth}/S{survival}L"));
        }
        RandomFamily::Margolus => {
            let next = (0..16u8).map(|block| {
                let alike: Vec<u8> =
                    (0..16u8).filter(|it| it.count_ones() == block.count_ones()).collect();
                alike[below(alike.len())].to_string()
            });
            return spelled(&format!("M{}", next.collect::<Vec<_>>().join(",")));
        }
        RandomFamily::Elementary => return elementary(below(256) as u8),
    };
    let explosive = [Classes::of(neighborhood).by_count[..2].iter().sum(), 0];
    let empty = Isotropic { neighborhood, birth: 0, survival: 0, states };
    let switches = switches(neighborhood, by_letter).into_iter();
    let chosen =
        switches.filter(|&switch| below(2) == 1 && !has_any(&flip(empty, switch), explosive));
    build(chosen.fold(empty, flip).define()).expect("a rule without B0 may have any states")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rule(text: &str) -> Rule {
        cellarium_io::Library::default().automaton(text, None).unwrap().rule().clone()
    }

    #[test]
    fn rule_space_has_neighbors_and_ranges() {
        let names =
            |rules: Vec<Rule>| rules.iter().map(|rule| rule.name().into()).collect::<Vec<String>>();
        let near = names(neighbors(&Rule::life()).unwrap());
        assert_eq!((near.len(), near[6].as_str(), near[11].as_str()), (18, "B36/S23", "B3/S3"));
        assert_eq!(neighbors(&rule("tlife")).unwrap().len(), 102);
        assert_eq!(neighbors(&rule("/2/3")).unwrap().len(), 17);
        assert!(neighbors(&rule("WireWorld")).is_err());

        let span = RuleRange::new(&Rule::life(), &rule("B3678/S0235678")).unwrap();
        assert_eq!(span.size(), Some(256));
        assert_eq!(
            names(vec![span.get(0).unwrap(), span.get(255).unwrap()]),
            ["B3/S23", "B3678/S0235678"]
        );
        assert_eq!(RuleRange::new(&rule("B/SV"), &rule("B2/S1V")).unwrap().size(), Some(4));
        assert!(RuleRange::new(&rule("B36/S23"), &Rule::life()).is_err());

        let all = RuleRange::new(&rule("Rule0"), &rule("Rule255")).unwrap();
        assert_eq!((all.size(), all.get(110).unwrap().name()), (Some(256), "Rule110"));
        assert_eq!(names(neighbors(&rule("Rule110")).unwrap())[..2], ["Rule111", "Rule108"]);
        assert!(RuleRange::new(&rule("Rule0"), &Rule::life()).is_err());
    }

    #[test]
    fn a_printed_rule_parses_to_itself() {
        use RandomFamily::*;
        let families = [
            LifeLike,
            VonNeumann,
            Hex,
            Isotropic,
            IsotropicHex,
            Generations,
            LargerThanLife,
            Triangular,
        ];
        for (family, index) in families.into_iter().cycle().zip(0..448) {
            let drawn = random(family, "seed", index);
            let parsed = rule(drawn.name());
            assert_eq!((parsed.name(), parsed.states()), (drawn.name(), drawn.states()));
            assert_eq!(format!("{:?}", parsed.phases()), format!("{:?}", drawn.phases()));
            assert_eq!(parsed.symmetries().len(), parsed.lattice().symmetries().len());
        }
    }
}
