//! Taking a rule's name apart into its frame and its lists of conditions, and spelling those again.

use std::sync::Arc;

use cellarium_core::rule::{Family, Neighborhood, Spans};
use cellarium_core::{BigUint, Rule};

use super::Values;
use crate::error::{Error, Result, shorten};
use crate::rule::classes::{ClassSet, Classes};
use crate::rule::life_like::{Isotropic, before_d, conditions};
use crate::rule::range::{counts, list};
use crate::rule::shape::{Shape, shape};
use crate::rule::triangular::{DIGITS, SHAPES};
use crate::rule::{history, margolus, parse, spelling};

/// A stretch of a rule's name.
#[derive(Clone, Debug)]
pub(super) enum Part {
    /// What all rules of the space have.
    Text(String),
    /// All of a rule like `B3/S23`. Birth comes first among its conditions.
    Isotropic(Isotropic),
    /// All of an HROT rule, with what stands before and after its lists.
    Hrot { ends: [String; 2], shape: Arc<Shape>, most: i64, survival: Spans, birth: Spans },
    /// Counts and letters of the Moore neighborhood: `2-a34`.
    Letters(ClassSet),
    /// Counts from 0 up, as a digit each: `236`.
    Digits(Values),
    /// Counts from 0 up, as spans: `2-3,6`.
    Spans(Values),
    /// Numbers from 0 to 15, each of which is four conditions.
    Nibbles(Vec<u8>),
    /// One number, with a condition for each digit in this base, lowest first.
    Code(Values, usize),
}

/// The classes that each condition of birth, or of survival, stands for.
pub(super) fn groups(
    neighborhood: Neighborhood,
    by_letter: bool,
) -> impl Iterator<Item = ClassSet> {
    let counts = &Classes::of(neighborhood).by_count;
    let classes = counts.iter().sum::<ClassSet>().count_ones() as usize;
    let length = if by_letter { classes } else { counts.len() };
    (0..length).map(move |index| if by_letter { 1 << index } else { counts[index] })
}

fn spans_of(values: &[u8]) -> Spans {
    (0..).zip(values).filter(|&(_, &value)| value != 0).map(|(count, _)| count..=count).collect()
}

fn values_of(spans: &Spans, most: i64) -> Values {
    (0..=most).map(|count| spans.contains(count).into()).collect()
}

impl Part {
    /// A text that is the same for two parts just if they differ only in their values.
    pub fn frame(&self) -> String {
        let mut frame = format!("{} up to {}: ", self.count(true), self.largest());
        self.spell(&vec![0; self.count(true)], true, &mut frame);
        frame
    }

    pub fn has_letters(&self) -> bool {
        match *self {
            Part::Isotropic(rule) => !rule.is_totalistic(),
            Part::Letters(set) => {
                groups(Neighborhood::Moore, false).any(|all| ![0, all].contains(&(set & all)))
            }
            _ => false,
        }
    }

    /// The greatest value of its conditions.
    pub fn largest(&self) -> u8 {
        if let Part::Code(_, base) = self { (base - 1) as u8 } else { 1 }
    }

    /// How many conditions it has.
    pub fn count(&self, by_letter: bool) -> usize {
        match self {
            Part::Text(_) => 0,
            Part::Isotropic(rule) => 2 * groups(rule.neighborhood, by_letter).size_hint().0,
            Part::Hrot { most, .. } => 2 * (*most as usize + 1),
            Part::Letters(_) => groups(Neighborhood::Moore, by_letter).size_hint().0,
            Part::Digits(values) | Part::Spans(values) | Part::Code(values, _) => values.len(),
            Part::Nibbles(numbers) => 4 * numbers.len(),
        }
    }

    pub fn values(&self, by_letter: bool) -> Values {
        let of_set = |neighborhood, set: ClassSet| {
            groups(neighborhood, by_letter).map(move |group| u8::from(set & group != 0))
        };
        match self {
            Part::Text(_) => Vec::new(),
            &Part::Isotropic(Isotropic { neighborhood, birth, survival, .. }) => {
                of_set(neighborhood, birth).chain(of_set(neighborhood, survival)).collect()
            }
            Part::Hrot { most, survival, birth, .. } => {
                [survival, birth].map(|spans| values_of(spans, *most)).concat()
            }
            &Part::Letters(set) => of_set(Neighborhood::Moore, set).collect(),
            Part::Digits(values) | Part::Spans(values) | Part::Code(values, _) => values.clone(),
            Part::Nibbles(numbers) => numbers
                .iter()
                .flat_map(|number| [0, 1, 2, 3].map(|bit| number >> bit & 1))
                .collect(),
        }
    }

    /// Adds to `name` this part with other `values`.
    pub fn spell(&self, values: &[u8], by_letter: bool, name: &mut String) {
        let set = |neighborhood, values: &[u8]| -> ClassSet {
            groups(neighborhood, by_letter).zip(values).map(|(all, &on)| all * u64::from(on)).sum()
        };
        let (first, second) = values.split_at(values.len() / 2);
        name.push_str(&match self {
            Part::Text(text) => text.clone(),
            &Part::Isotropic(rule) => {
                let [birth, survival] = [first, second].map(|it| set(rule.neighborhood, it));
                Isotropic { birth, survival, ..rule }.name()
            }
            Part::Hrot { ends: [head, tail], .. } => {
                format!("{head},S{},B{}{tail}", list(&spans_of(first)), list(&spans_of(second)))
            }
            Part::Letters(_) => {
                Classes::of(Neighborhood::Moore).spell(set(Neighborhood::Moore, values))
            }
            Part::Digits(_) => {
                let chosen = DIGITS.iter().zip(values).filter(|&(_, &value)| value != 0);
                chosen.map(|(&digit, _)| char::from(digit)).collect()
            }
            Part::Spans(_) => list(&spans_of(values)),
            Part::Nibbles(_) => {
                let number = |bits: &[u8]| bits.iter().rfold(0, |high, bit| 2 * high + bit);
                values.chunks(4).map(|bits| number(bits).to_string()).collect::<Vec<_>>().join(",")
            }
            Part::Code(_, base) => {
                BigUint::from_radix_le(values, *base as u32).unwrap_or_default().to_string()
            }
        });
    }
}

/// The parts of isotropic rules at range 1, whatever their names, if they fit one neighborhood.
pub(super) fn of_tables(rules: &[&Rule]) -> Option<Vec<Vec<Part>>> {
    let fit = |rule: &Rule, neighborhood| {
        let is_flat = rule.lattice().geometry().dimensions == 2;
        let table = rule.definition().table()?;
        Isotropic::of(&table, neighborhood, rule.states())
            .filter(|_| is_flat && rule.definition().family != Family::Tripod)
    };
    let own = |rule: &Rule| {
        let named = fit(rule, Neighborhood::VonNeumann).filter(|_| rule.name().ends_with('V'));
        named.or(spelling::isotropic(&rule.definition().table()?, rule.states(), rule.lattice()))
    };
    // A rule such as B/S fits every neighborhood, so it takes that of the others.
    rules.iter().rev().find_map(|rule| {
        let neighborhood = own(rule)?.neighborhood;
        rules.iter().map(|rule| Some(vec![Part::Isotropic(fit(rule, neighborhood)?)])).collect()
    })
}

/// The parts of a rule.
pub(super) fn of(rule: &Rule) -> Result<Vec<Part>> {
    let by_name = of_name(rule.name(), rule.definition().family);
    by_name.or_else(|| of_tables(&[rule])?.pop()).ok_or_else(|| {
        Error::new(format!("the conditions of {} cannot be varied", shorten(rule.name())))
            .advise("use a rule that lists them, such as B3/S23 or R2,C0,S5-9,B7-8")
    })
}

fn text(text: &str) -> Part {
    Part::Text(text.into())
}

fn of_name(name: &str, family: Family) -> Option<Vec<Part>> {
    let inner = |name: &str| of(&parse(name)?.ok()?).ok();
    Some(match family {
        Family::Alternating => {
            name.split('|').map(inner).collect::<Option<Vec<_>>>()?.join(&text("|"))
        }
        Family::History | Family::Super | Family::Investigator => {
            let (base, marks) = name.split_at(history::base_length(name.as_bytes()));
            let base = if base == "Life" { "B3/S23" } else { base };
            [inner(base)?, vec![text(marks)]].concat()
        }
        Family::Elementary => vec![text("Rule"), code(name.strip_prefix("Rule")?, 2, 8)?],
        Family::TotalisticLine => {
            let [_, number, colors, range] = *name.split(['C', 'K', 'R']).collect::<Vec<_>>()
            else {
                return None;
            };
            let (base, reach): (usize, usize) = (colors.parse().ok()?, range.parse().ok()?);
            let code = code(number, base, (2 * reach + 1) * (base - 1) + 1)?;
            vec![text("C"), code, text(&format!("K{colors}R{range}"))]
        }
        Family::Margolus => {
            let numbers = margolus::sixteen(name.strip_prefix('M')?.as_bytes()).ok()?;
            vec![text("M"), Part::Nibbles(numbers.into())]
        }
        Family::Partitioned => {
            let numbers = margolus::sixteen(name.strip_prefix("2PCA4,")?.as_bytes()).ok()?;
            vec![text("2PCA4,0,"), Part::Nibbles(numbers[1..].into())]
        }
        Family::LargerThanLife | Family::Hrot => vec![hrot(name)?],
        Family::Bsfkl | Family::ExtendedGenerations | Family::Deficient if name.contains(',') => {
            with_commas(name)?
        }
        Family::Bsfkl => with_digits(name, 5, 8),
        Family::ExtendedGenerations | Family::Deficient => {
            let (birth, survival, rest) = before_d(name.as_bytes())?;
            let letters = |list| conditions(list, Neighborhood::Moore).ok().map(Part::Letters);
            let [b, s, d] = if name.contains('/') { ["B", "/S", "/D"] } else { ["b", "s", "d"] };
            let tail = format!("{d}{}", String::from_utf8_lossy(rest));
            vec![text(b), letters(birth)?, text(s), letters(survival)?, text(&tail)]
        }
        Family::Triangular | Family::Tripod if name.contains(',') => vec![hrot(name)?],
        Family::Triangular | Family::Tripod => {
            let (_, rows) = SHAPES.iter().find(|(suffix, _)| name.ends_with(suffix))?;
            with_digits(name, 2, rows.iter().map(|row| row.len()).sum())
        }
        _ => return None,
    })
}

fn code(number: &str, base: usize, digits: usize) -> Option<Part> {
    let mut values = number.parse::<BigUint>().ok()?.to_radix_le(base as u32);
    values.resize(digits, 0);
    Some(Part::Code(values, base))
}

/// A name that starts with so many `lists` of digits, which count up to `most`.
fn with_digits(name: &str, lists: usize, most: usize) -> Vec<Part> {
    let (mut parts, mut rest) = (Vec::new(), name);
    for index in 0..lists {
        let slash = usize::from(index > 0 && rest.starts_with('/'));
        let is_label = |c: char| "BSbsfkl".contains(c);
        let (label, after) =
            rest.split_at(slash + usize::from(rest[slash..].starts_with(is_label)));
        let digits;
        (digits, rest) = after.split_at(after.bytes().take_while(|it| DIGITS.contains(it)).count());
        let values = DIGITS[..=most].iter().map(|digit| digits.as_bytes().contains(digit).into());
        parts.extend([text(label), Part::Digits(values.collect())]);
    }
    parts.push(text(rest));
    parts
}

/// The fields before the neighborhood, the neighborhood as it is written, and its shape.
fn split_shape(name: &str, states: Option<usize>) -> Option<(&str, &str, Shape)> {
    let (fields, tail) = name.split_at(name.find(",N").unwrap_or(name.len()));
    let range = fields.strip_prefix('R')?.split(',').next()?.parse().ok()?;
    let written = tail.strip_prefix(",N").unwrap_or("M");
    Some((fields, tail, shape(written.as_bytes(), range, states).ok()?.1))
}

/// The counts of the field that `text` starts with, each lowered `by` so much, and what follows them.
fn spans(text: &str, letter: char, by: i64) -> Option<(Spans, &str)> {
    let (rest, written) = nom::Parser::parse(&mut counts(letter), text.as_bytes()).ok()?;
    let spans = written.iter().map(|(_, span)| (span.start() - by).max(0)..=span.end() - by);
    Some((spans.collect(), &text[text.len() - rest.len()..]))
}

/// Larger than Life is spelled as HROT, in which a cell does not count itself.
fn hrot(name: &str) -> Option<Part> {
    let states = name.split(',').nth(1)?.strip_prefix('C')?.parse::<usize>().ok()?.max(2);
    let (fields, tail, shape) = split_shape(name, Some(states))?;
    let (head, lists) = fields.split_at(fields.find(",S")?);
    let (survival, rest) = spans(lists, 's', head.ends_with(",M1").into())?;
    let (birth, _) = spans(rest, 'b', 0)?;
    let ends = [head.split(",M").next()?, if tail == ",NM" { "" } else { tail }].map(String::from);
    let heaviest = shape.values.iter().flatten().copied().max().unwrap_or(1);
    let most = shape.total() * i64::from(heaviest);
    Some(Part::Hrot { ends, shape: shape.into(), most, survival, birth })
}

fn with_commas(name: &str) -> Option<Vec<Part>> {
    let (mut rest, tail, shape) = split_shape(name, None)?;
    let mut parts = Vec::new();
    let is_list = |c: char| "BSFKL".contains(c);
    while let Some(at) = rest.find(is_list) {
        let letter = char::from(rest.as_bytes()[at]).to_ascii_lowercase();
        let (counts, after) = spans(&rest[at - 1..], letter, 0)?;
        parts.extend([text(&rest[..=at]), Part::Spans(values_of(&counts, shape.total()))]);
        rest = after;
    }
    parts.push(text(&format!("{rest}{tail}")));
    Some(parts)
}
