//! The smallest and the largest rule on the 3x3 square in which a pattern does the same.

use cellarium_core::rule::{Background, Counts, Neighborhood, Table};
use cellarium_core::{Cell, Point, Rule, Transition};
use cellarium_notation::rule::spelling;
use foldhash::HashMap;

use super::Classification;

/// The names of this many rules are remembered for each way of grouping transitions.
const MAX_NAMES: usize = 1 << 12;

/// A set of 3x3 squares, or of classes of them.
pub(super) type Squares = [u64; 8];

/// Works out ranges around one rule that has a 3x3 table.
pub(super) struct TableRanges {
    rule: Rule,
    /// The squares whose center lives.
    living: Squares,
    /// Squares are alike if the rule's symmetries say so, or if they have the same count.
    by_symmetry: Classes,
    by_count: Classes,
}

struct Classes {
    /// For each square, the least that is like it.
    leaders: Vec<u16>,
    names: HashMap<Squares, Option<String>>,
}

impl TableRanges {
    pub fn of(rule: &Rule) -> Option<TableRanges> {
        // Ranges are spelled as rules of the plane, and `scan` can undo only a background of two states.
        if rule.lattice().geometry().dimensions == 1
            || rule.states() > 2 && rule.background() != Background::Dead
        {
            return None;
        }
        let transition = rule.definition().transition()?;
        let table = transition.table().filter(|_| !rule.fills_space())?;
        let whole = rule.lattice().geometry().neighborhood;
        let sees_only = |square: u16| {
            table.lives(square) == table.lives(square & (whole.square() | Table::CENTER))
        };
        let neighborhood = match transition {
            _ if !(0..512).all(sees_only) => return None,
            Transition::Counts(Counts {
                neighborhood: cross @ Neighborhood::VonNeumann, ..
            }) if whole == Neighborhood::Moore => *cross,
            _ => whole,
        };
        let image = |square: u16, turn: cellarium_core::Transform| {
            let live = neighborhood.ring().iter().filter(|&&at| square & Table::bit(at) != 0);
            live.map(|&at| Table::bit(turn.apply(at))).sum::<u16>() | square & Table::CENTER
        };
        let by_symmetry =
            |square| rule.symmetries().iter().map(|&turn| image(square, turn)).fold(511, u16::min);
        let by_count = |square: u16| {
            let count = (square & neighborhood.square()).count_ones() as usize;
            neighborhood.ring()[..count].iter().map(|&at| Table::bit(at)).sum::<u16>()
                | square & Table::CENTER
        };
        let mut living = Squares::default();
        for square in (0..512).filter(|&square| table.lives(square)) {
            insert(&mut living, square);
        }
        let (by_symmetry, by_count) = (Classes::new(by_symmetry), Classes::new(by_count));
        Some(TableRanges { rule: rule.clone(), living, by_symmetry, by_count })
    }

    /// Adds to `used` the squares that decide the generation after `cells`, which are in reading order.
    pub fn scan(&self, cells: &[Cell], generation: u64, used: &mut Squares) {
        let inverse = match self.rule.background() {
            Background::Alive => 511,
            Background::Strobing if generation % 2 == 1 => 511,
            _ => 0,
        };
        // Empty space must keep doing what it does. A live background is one only under B0.
        insert(used, inverse);
        insert(used, 0);
        let (mut start, mut y) = (0, i64::MIN);
        while let Some(&(next, _)) = cells.get(start) {
            y = (y + 1).max(next.y - 1);
            let mut rest = &cells[start..];
            let rows = [y - 1, y, y + 1].map(|y| {
                let row;
                (row, rest) = rest.split_at(rest.iter().take_while(|(at, _)| at.y == y).count());
                row
            });
            start += rows[0].len();
            slide(rows, |square| insert(used, square ^ inverse));
        }
    }

    /// Fills in the record, given all the squares that a period uses.
    pub fn report(&mut self, used: &Squares, record: &mut Classification) {
        [record.min_rule, record.max_rule] = self.by_symmetry.range(used, &self.living, &self.rule);
        [record.min_totalistic_rule, record.max_totalistic_rule] =
            self.by_count.range(used, &self.living, &self.rule);
    }
}

impl Classes {
    fn new(leader: impl Fn(u16) -> u16) -> Classes {
        Classes { leaders: (0..512).map(leader).collect(), names: HashMap::default() }
    }

    /// The smallest and the largest rule, unless one class has both a square whose center must live
    /// and one whose center must die.
    fn range(&mut self, used: &Squares, living: &Squares, rule: &Rule) -> [Option<String>; 2] {
        let (mut needed, mut barred) = (Squares::default(), Squares::default());
        for (word, &bits) in (0..).zip(used) {
            for square in cellarium_core::pattern::set_bits(bits).map(|bit| 64 * word + bit as u16)
            {
                let set = if contains(living, square) { &mut needed } else { &mut barred };
                insert(set, self.leaders[usize::from(square)]);
            }
        }
        if needed.iter().zip(barred).any(|(needed, barred)| needed & barred != 0) {
            return [None, None];
        }
        if self.names.len() >= MAX_NAMES {
            self.names.clear();
        }
        [needed, barred.map(|word| !word)].map(|classes| {
            let name = || {
                let table =
                    Table::from_fn(|square| contains(&classes, self.leaders[usize::from(square)]));
                spelling::simplest(&table, rule.states(), rule.lattice())
            };
            self.names.entry(classes).or_insert_with(name).clone()
        })
    }
}

/// Visits each square along three rows that holds a cell, unless its center is decaying.
fn slide(mut rows: [&[Cell]; 3], mut visit: impl FnMut(u16)) {
    let first =
        |rows: &[&[Cell]; 3]| rows.iter().filter_map(|row| row.first()).map(|cell| cell.0.x).min();
    while let Some(mut x) = first(&rows) {
        let (mut live, mut decaying) = (0, 0);
        loop {
            [live, decaying] = [live, decaying].map(|square: u16| square >> 1 & 0b011_011_011);
            for (y, row) in (-1..).zip(&mut rows) {
                if let [(at, state), rest @ ..] = *row
                    && at.x == x
                {
                    *(if *state == 1 { &mut live } else { &mut decaying }) |=
                        Table::bit(Point::new(1, y));
                    *row = rest;
                }
            }
            if live | decaying == 0 {
                break;
            }
            if decaying & Table::CENTER == 0 {
                visit(live);
            }
            x += 1;
        }
    }
}

fn insert(set: &mut Squares, square: u16) {
    set[usize::from(square / 64)] |= 1 << (square % 64);
}

fn contains(set: &Squares, square: u16) -> bool {
    set[usize::from(square / 64)] >> (square % 64) & 1 == 1
}
