//! Birth and survival at range 1, with or without letters and decay:
//! `B3/S23`, `23/3`, `B2-a/S12`, `B2o/S2m34H`, `345/2/4`, `g4b2s345`.

use cellarium_core::Transition;
use cellarium_core::rule::{Definition, Family, Neighborhood, Table};
use nom::Parser;
use nom::bytes::complete::{take_while, take_while1};
use nom::character::complete::{char, one_of, satisfy};
use nom::combinator::{opt, recognize};
use nom::multi::many0;

use super::classes::{ClassSet, Classes};
use crate::error::Fault;
use crate::syntax::{Checked, Parsed, bounded, letter, whole};

const FORM: &str = "write birth and survival counts, as in B3/S23";

/// A rule that treats all rotations and reflections alike.
#[derive(Clone, Copy, Debug)]
pub struct Isotropic {
    /// The cells that count.
    pub neighborhood: Neighborhood,
    /// The arrangements amid which a cell is born.
    pub birth: ClassSet,
    /// Those amid which one survives.
    pub survival: ClassSet,
    /// Given for Generations rules.
    pub states: Option<usize>,
}

impl Isotropic {
    /// The rule that does what `table` does, if there is one in this neighborhood.
    pub fn of(table: &Table, neighborhood: Neighborhood, states: usize) -> Option<Isotropic> {
        let classes = Classes::of(neighborhood);
        // The classes seen, by the center's state now and next.
        let mut seen: [[ClassSet; 2]; 2] = [[0; 2]; 2];
        for square in 0..512 {
            let (now, next) = (square & Table::CENTER != 0, table.lives(square));
            seen[usize::from(now)][usize::from(next)] |= 1 << classes.index(square);
        }
        let [[stays_dead, birth], [death, survival]] = seen;
        let states = (states > 2).then_some(states);
        (stays_dead & birth | death & survival == 0).then_some(Isotropic {
            neighborhood,
            birth,
            survival,
            states,
        })
    }

    fn table(&self) -> Table {
        let classes = Classes::of(self.neighborhood);
        Table::from_fn(|square| {
            let set = if square & Table::CENTER == 0 { self.birth } else { self.survival };
            set >> classes.index(square) & 1 == 1
        })
    }

    /// Whether the rule needs no letters.
    pub fn is_totalistic(&self) -> bool {
        let counts = &Classes::of(self.neighborhood).by_count;
        let is_whole = |set: ClassSet| counts.iter().all(|&all| set & all == 0 || set & all == all);
        is_whole(self.birth) && is_whole(self.survival)
    }

    /// The canonical rule string.
    pub fn name(&self) -> String {
        let classes = Classes::of(self.neighborhood);
        let (birth, survival) = (classes.spell(self.birth), classes.spell(self.survival));
        let suffix = match self.neighborhood {
            Neighborhood::Moore => "",
            Neighborhood::VonNeumann => "V",
            Neighborhood::Hex => "H",
        };
        match self.states {
            Some(states) => format!("{survival}/{birth}/{states}{suffix}"),
            None => format!("B{birth}/S{survival}{suffix}"),
        }
    }

    /// The rule as data.
    pub fn define(&self) -> Definition {
        let family = match (self.neighborhood, self.is_totalistic()) {
            _ if self.states.is_some() => Family::Generations,
            (Neighborhood::Moore, true) => Family::LifeLike,
            (Neighborhood::Moore, false) => Family::Isotropic,
            (Neighborhood::VonNeumann, _) => Family::VonNeumann,
            (Neighborhood::Hex, true) => Family::Hex,
            (Neighborhood::Hex, false) => Family::IsotropicHex,
        };
        let (states, transition) = (self.states.unwrap_or(2), Transition::Table(self.table()));
        Definition::new(self.name(), family, states, self.neighborhood.lattice(), transition)
    }
}

pub(super) fn parse(text: &[u8]) -> Option<Checked<'_, Definition>> {
    let start = match text.to_ascii_lowercase()[..] {
        [b'b', b's', next, ..] | [b's', b'b', next, ..] => next,
        [b'b' | b's' | b'c' | b'g', next, ..] | [next, ..] => next,
        [] => return None,
    };
    (start.is_ascii_digit() || start == b'/').then(|| read(text).map(|rule| rule.define()))
}

/// What stands between two slashes.
#[derive(Clone, Copy)]
struct Part<'a> {
    all: &'a [u8],
    label: Option<char>,
    body: &'a [u8],
    suffix: Option<&'a [u8]>,
}

fn part(input: &[u8]) -> Parsed<'_, Part<'_>> {
    let is_body = |byte: u8| {
        (byte.is_ascii_alphanumeric() || byte == b'-') && !b"bsghvl".contains(&(byte | 32))
    };
    let suffix = recognize(one_of("hHvV")).or(recognize((one_of("lL"), opt(one_of("eEvViIoO")))));
    let (rest, (label, body, suffix)) =
        (opt(one_of("bscgBSCG")), take_while(is_body), opt(suffix)).parse(input)?;
    let (all, label) = (&input[..input.len() - rest.len()], label.map(|l| l.to_ascii_lowercase()));
    Ok((rest, Part { all, label, body, suffix }))
}

/// Up to three parts. One with a label needs no slash before it.
fn parts(text: &[u8]) -> Checked<'_, Vec<Part<'_>>> {
    let (mut rest, first) = part(text)?;
    let mut parts = vec![first];
    while !rest.is_empty() {
        let (next, (slash, part)) = (opt(one_of("/_")), part).parse(rest)?;
        if slash.is_none() && part.label.is_none() || parts.len() == 3 {
            return Err(Fault::unexpected(rest).advise(FORM));
        }
        parts.push(part);
        rest = next;
    }
    Ok(parts)
}

fn read(text: &[u8]) -> Checked<'_, Isotropic> {
    let mut parts = parts(text)?;
    let mut suffixes = parts.iter().filter_map(|part| part.suffix);
    let neighborhood = match (suffixes.next(), suffixes.next()) {
        (None, _) => Neighborhood::Moore,
        (_, Some(second)) => return Err(Fault::new(second, "the neighborhood is given twice")),
        (Some(b"h" | b"H"), _) => Neighborhood::Hex,
        (Some(b"v" | b"V"), _) => Neighborhood::VonNeumann,
        (Some(other), _) => {
            return Err(Fault::new(other, "a triangular rule has only counts")
                .advise("write it like B45/S34L"));
        }
    };
    match parts[..] {
        [Part { label: None, all, .. }] => {
            return Err(Fault::new(all, "these counts could be for birth or survival").advise(FORM));
        }
        [_, _, Part { label: None, body: [], .. }] => parts.truncate(2),
        _ => {}
    }

    // Survival, birth and states: parts without a label fill what is left, in that order.
    let mut slots: [Option<&[u8]>; 3] = [None; 3];
    for part in &parts {
        let (slot, what) = match part.label {
            Some('s') => (0, "survival"),
            Some('b') => (1, "birth"),
            Some(_) => (2, "the number of states"),
            None => continue,
        };
        if slots[slot].replace(part.body).is_some() {
            return Err(Fault::new(part.all, format!("{what} is given twice")).advise(FORM));
        }
    }
    let unlabeled = parts.iter().filter(|part| part.label.is_none());
    for (slot, part) in slots.iter_mut().filter(|slot| slot.is_none()).zip(unlabeled) {
        *slot = Some(part.body);
    }
    let [survival, birth, states] = slots;
    Ok(Isotropic {
        neighborhood,
        birth: conditions(birth.unwrap_or_default(), neighborhood)?,
        survival: conditions(survival.unwrap_or_default(), neighborhood)?,
        states: states.map(|digits| whole(digits, state_count)).transpose()?,
    })
}

pub(super) fn state_count(input: &[u8]) -> Parsed<'_, usize> {
    bounded("the number of states", 2..=256)(input)
}

/// The classes that counts and letters such as `2-a34ei` select.
pub(super) fn conditions(text: &[u8], neighborhood: Neighborhood) -> Checked<'_, ClassSet> {
    let letters = opt(take_while1(|byte: u8| byte.is_ascii_alphabetic()));
    let term = (recognize(satisfy(|c| c.is_ascii_digit())), opt(char('-')), letters);
    let classes = Classes::of(neighborhood);
    let (mut set, mut seen, mut seen_with_minus) = (0, 0, 0);
    for (digit, minus, letters) in whole(text, many0(term)).map_err(|fault| fault.advise(FORM))? {
        let count = usize::from(digit[0] - b'0');
        let all = *classes.by_count.get(count).ok_or_else(|| too_many(digit, neighborhood))?;
        let mut named = 0;
        for letter in letters.unwrap_or_default().chunks(1) {
            let wanted = char::from(letter[0].to_ascii_lowercase());
            let class = classes.lettered(all, wanted);
            if class == 0 {
                let advice = match classes.letters(all).collect::<String>().as_str() {
                    "" => format!("a count of {count} takes no letters here"),
                    known => format!("the letters for {count} are {known}"),
                };
                let message = format!("there is no arrangement {count}{wanted}");
                return Err(Fault::new(letter, message).advise(advice));
            }
            named |= class;
        }
        let is_minus = minus.is_some() && named != 0;
        if all & (if is_minus { seen } else { seen_with_minus }) != 0 {
            let fault = Fault::new(digit, format!("{count} is given twice, once with a minus"));
            return Err(fault.advise("give all its letters in one place"));
        }
        seen |= all;
        seen_with_minus |= if is_minus { all } else { 0 };
        set |= if is_minus || named == 0 { all & !named } else { named };
    }
    Ok(set)
}

/// The birth and survival conditions of a rule such as `b2s23d` or `B2/S23/D`, and what follows the `d`.
/// They are not yet read as [`conditions`].
pub(super) fn before_d(text: &[u8]) -> Option<(&[u8], &[u8], &[u8])> {
    let body = || {
        take_while(|byte: u8| {
            byte.is_ascii_digit() || b"-aceijknqrtwyz".contains(&byte.to_ascii_lowercase())
        })
    };
    let then = |name| (opt(char('/')), letter(name));
    let (rest, (_, birth, _, survival, _)) =
        (letter('b'), body(), then('s'), body(), then('d')).parse(text).ok()?;
    Some((birth, survival, rest))
}

fn too_many(digit: &[u8], neighborhood: Neighborhood) -> Fault<'_> {
    let message = match neighborhood {
        Neighborhood::Moore => "a cell cannot have 9 neighbors",
        Neighborhood::VonNeumann => "a cell has only 4 von Neumann neighbors",
        Neighborhood::Hex => "a cell on a hex grid has only 6 neighbors",
    };
    let most = neighborhood.ring().len();
    Fault::new(digit, message).advise(format!("use a count from 0 to {most}"))
}
