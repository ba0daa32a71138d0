//! History, Super and [Investigator](investigator): a two-state rule whose cells carry marks.
//!
//! Under History and Super, odd states are alive and even ones dead. The base rule decides birth and death, and the marks
//! decide which state stands for them.

use cellarium_core::pattern::set_bits;
use cellarium_core::rule::{Color, Definition, Family, Neighborhood, Table};
use cellarium_core::{Point, State, Transition};

use super::{diagram, investigator, life_like, map, triangular};
use crate::builtin;
use crate::error::Fault;
use crate::syntax::{Checked, after, before};

const VARIANTS: [(&str, Family, usize); 3] = [
    ("History", Family::History, 7),
    ("Super", Family::Super, 26),
    ("Investigator", Family::Investigator, 21),
];

/// Nothing lives beside this state.
pub(super) const WALL: State = 6;

#[rustfmt::skip]
const COLORS: [Color; 26] = [
    [24, 24, 28], [60, 230, 80], [36, 52, 140], [230, 255, 230], [220, 50, 50], [250, 220, 60],
    [120, 120, 120], [250, 150, 60], [130, 70, 20], [80, 200, 250], [20, 90, 110],
    [240, 120, 240], [100, 30, 100], [170, 240, 170], [60, 80, 60], [250, 190, 190],
    [90, 60, 60], [190, 190, 250], [60, 60, 100], [200, 250, 110], [80, 90, 40],
    [110, 250, 210], [40, 90, 80], [250, 110, 150], [100, 50, 70], [190, 150, 250],
];

/// The length of `text` without a final `History`, `Super` or `Investigator`.
pub(super) fn base_length(text: &[u8]) -> usize {
    VARIANTS.iter().find_map(|(word, ..)| before(text, word)).unwrap_or(text).len()
}

pub(super) fn parse(text: &[u8]) -> Option<Checked<'_, Definition>> {
    let (base, (_, family, states)) =
        VARIANTS.into_iter().find_map(|variant| Some((before(text, variant.0)?, variant)))?;
    let definition = match (after(base, "MAP"), builtin::spelling(&String::from_utf8_lossy(base))) {
        (Some(code), _) => map::read(code, map::Order::Reading),
        (_, Some(spelling)) => life_like::parse(spelling.as_bytes())?,
        _ => triangular::parse(base).or_else(|| life_like::parse(base))?,
    };
    Some(definition.and_then(|definition| {
        let complain = |what| Fault::new(base, format!("{family} needs a rule {what}"));
        if matches!(definition.family, Family::Triangular | Family::Tripod) {
            return Err(complain("on the Moore, hex or von Neumann neighborhood"));
        }
        let is_plain = definition.family != Family::Generations;
        let table = definition.table().filter(|_| is_plain);
        let mut table = table.ok_or_else(|| complain("of two states"))?;
        // As in Golly, the marks are then those of the cells that differ from the live background.
        if table.lives(0) && table.lives(511) {
            table = Table::from_fn(|square| !table.lives(square ^ 511));
        } else if table.lives(0) {
            return Err(complain("without B0, or with survival amid all neighbors too"));
        }
        let offsets = [&[Point::ORIGIN], neighborhood(&definition).ring()].concat();
        let (marked, colors) = match family {
            Family::Investigator => {
                (investigator::mark(&table, &offsets), &investigator::COLORS[..])
            }
            _ => (mark(&table, &offsets, states), &COLORS[..states]),
        };
        let name = if definition.name == "B3/S23" { "Life" } else { &definition.name };
        let plain =
            Definition::new(format!("{name}{family}"), family, states, definition.lattice, marked);
        Ok(Definition { colors: (0..).zip(colors.iter().copied()).collect(), ..plain })
    }))
}

/// Marks spread only within the base rule's neighborhood, which its spelling gives.
fn neighborhood(base: &Definition) -> Neighborhood {
    let is_cross =
        base.family == Family::VonNeumann || base.family == Family::Map && base.name.len() < 10;
    if is_cross { Neighborhood::VonNeumann } else { base.lattice.geometry().neighborhood }
}

/// What matters about the cells read so far, the center first.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Seen {
    center: State,
    /// Where they lead in the base rule's diagram.
    node: u32,
    /// A bit for each state of a live neighbor, as far as it can affect a newborn.
    parents: u32,
    wall: bool,
    /// Whether a neighbor sets off the center, which is one of Super's signal states.
    triggered: bool,
}

fn mark(table: &Table, offsets: &[Point], states: usize) -> Transition {
    let add = |square: &u16, depth: usize, state| {
        square | (Table::bit(offsets[depth]) * u16::from(state))
    };
    let Transition::Diagram(base) =
        diagram(2, offsets, 0, add, |&square| table.lives(square).into())
    else {
        unreachable!("it is a diagram")
    };

    let read = |seen: &Seen, depth: usize, state: State| {
        let node = base.layers()[depth][2 * seen.node as usize + usize::from(state % 2)];
        if depth == 0 {
            return Seen { center: state, node, ..*seen };
        }
        let inherits =
            state % 2 == 1 && seen.center.is_multiple_of(2) && !matches!(seen.center, 4 | 6 | 8);
        Seen {
            center: seen.center,
            node,
            parents: if inherits { simplify(seen.parents | 1 << state) } else { seen.parents },
            wall: seen.wall || state == WALL,
            triggered: seen.triggered || triggers(seen.center, state),
        }
    };
    diagram(states, offsets, Seen::default(), read, next)
}

fn next(seen: &Seen) -> State {
    let (center, is_alive) = (seen.center, seen.center % 2 == 1);
    let lives = seen.node == 1 && !(seen.wall && is_alive);
    match center {
        7 | 8 | 13.. if seen.wall => 0,
        _ if is_alive && lives => center,
        WALL => WALL,
        4 | 8 if lives => center - 1,
        _ if lives => newborn(seen.parents),
        3 | 5 => 4,
        1 | 7 | 9 | 11 => center + 1,
        14 => 0,
        _ if is_alive => 0,
        16 | 20 | 22 if seen.triggered => center - 2,
        18 if seen.triggered => 22,
        24 if seen.triggered => 18,
        _ => center,
    }
}

fn triggers(center: State, neighbor: State) -> bool {
    let is_alive = neighbor % 2 == 1;
    match center {
        16 => is_alive || neighbor == 14,
        24 => is_alive || neighbor == 14 || neighbor == 18,
        18 => neighbor == 22,
        20 | 22 => neighbor == center - 2,
        _ => false,
    }
}

/// Whether each parent is 7, or 13 or more.
fn all_leave_no_trail(parents: u32) -> bool {
    parents != 0 && parents & !(1 << 7) & ((1 << 13) - 1) == 0
}

fn newborn(parents: u32) -> State {
    let mut states = set_bits(parents.into()).map(|state| state as State);
    match (states.next(), states.next(), states.next()) {
        (Some(state @ 9..), None, _)
        | (Some(3), Some(state @ 13..), None)
        | (Some(7), Some(state @ (9 | 11)), None) => state,
        _ if all_leave_no_trail(parents) => 13,
        _ => 1,
    }
}

/// One set for all those that give the same newborn whatever joins them.
fn simplify(parents: u32) -> u32 {
    match parents.count_ones() {
        1 => parents,
        _ if all_leave_no_trail(parents) => 1 << 7 | 1 << 13,
        _ if newborn(parents) == 1 => 1 << 1,
        _ => parents,
    }
}
