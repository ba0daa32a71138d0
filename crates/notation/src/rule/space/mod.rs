//! The rules that differ only in their conditions, such as all HROT rules of one neighborhood.
//!
//! A rule's name is a fixed frame around some lists: `R2,C0,S…,B…,NN`. Taking the lists apart gives a row
//! of numbered *conditions*, such as "birth on 7". Each has a value, which is 0 or 1 in all but totalistic
//! rules on a line. Searches change those values, and a [`Space`] spells the rule that results.

mod parts;

use cellarium_core::rule::{Neighborhood, Table};
use cellarium_core::{Lattice, Point, Rule};
use parts::Part;

use super::classes::Classes;
use crate::error::{Error, Result, shorten};

/// The value of each condition of a [`Space`], which together make one rule.
pub type Values = Vec<u8>;

/// A family of rules with a fixed neighborhood and number of states.
#[derive(Clone, Debug)]
pub struct Space {
    /// The parts of any rule's name.
    parts: Vec<Part>,
    by_letter: bool,
}

/// Which condition decides a cell's future, in a family that has only birth and survival.
#[derive(Clone, Debug)]
pub enum Deciding {
    /// The one that is listed for the cell's 3x3 [square](Table).
    Square(Vec<u32>),
    /// The one for its weighted count of live cells. Survival on each count from 0 to `most` comes
    /// first, and then birth on each.
    Count {
        /// The cells that count, and how much.
        weights: Vec<(Point, i32)>,
        /// The greatest count.
        most: u32,
    },
}

impl Space {
    /// The space that holds all of `rules`, and their values in it. Arrangements of neighbors are conditions of
    /// their own if any rule has letters or `by_letter` is set. Otherwise only counts are.
    pub fn of(rules: &[&Rule], by_letter: bool) -> Result<(Space, Vec<Values>)> {
        let mut all = match parts::of_tables(rules) {
            Some(all) => all,
            None => rules.iter().map(|rule| parts::of(rule)).collect::<Result<_>>()?,
        };
        let frame = |parts: &[Part]| parts.iter().map(Part::frame).collect::<Vec<_>>();
        if let Some(other) = all.iter().position(|parts| frame(parts) != frame(&all[0])) {
            let [first, other] = [0, other].map(|index| shorten(rules[index].name()));
            return Err(Error::new(format!(
                "{first} and {other} differ in family, neighborhood or states"
            )));
        }
        let by_letter = by_letter || all.iter().flatten().any(Part::has_letters);
        let values = |parts: &Vec<Part>| parts.iter().flat_map(|it| it.values(by_letter)).collect();
        let values = all.iter().map(values).collect();
        Ok((Space { parts: all.swap_remove(0), by_letter }, values))
    }

    /// Whether arrangements of neighbors are conditions of their own.
    pub fn is_by_letter(&self) -> bool {
        self.by_letter
    }

    /// The greatest value that each condition may have.
    pub fn largest(&self) -> Values {
        self.parts.iter().flat_map(|it| vec![it.largest(); it.count(self.by_letter)]).collect()
    }

    /// The rule string of these values. Any beyond the last condition are ignored.
    pub fn spell(&self, mut values: &[u8]) -> String {
        let mut name = String::with_capacity(96);
        for part in &self.parts {
            let own;
            (own, values) = values.split_at(part.count(self.by_letter));
            part.spell(own, self.by_letter, &mut name);
        }
        name
    }

    /// The rule of these values.
    pub fn rule(&self, values: &[u8]) -> Result<Rule> {
        spelled(&self.spell(values)).expect("a space spells only notations")
    }

    /// The shape of the cells and how a cell's condition is found, if every rule here has just birth, survival
    /// and perhaps decay, and treats all cells alike.
    pub fn deciding(&self) -> Option<(Lattice, Deciding)> {
        match &self.parts[..] {
            [Part::Isotropic(rule)] => {
                let squares = (0..512).map(|square| self.condition(rule.neighborhood, square));
                Some((rule.neighborhood.lattice(), Deciding::Square(squares.collect())))
            }
            [Part::Hrot { shape, most, .. }]
                if shape.values.is_none() && shape.lattice != Lattice::Triangular =>
            {
                let (weights, most) = (shape.weights.clone(), *most as u32);
                Some((shape.lattice, Deciding::Count { weights, most }))
            }
            _ => None,
        }
    }

    /// The condition of birth with no neighbors, in a family that has [`deciding`](Space::deciding).
    pub fn empty_birth(&self) -> Option<usize> {
        match self.parts[..] {
            [Part::Isotropic(_)] => Some(0),
            [Part::Hrot { most, .. }] => Some(most as usize + 1),
            _ => None,
        }
    }

    fn condition(&self, neighborhood: Neighborhood, square: u16) -> u32 {
        let class = Classes::of(neighborhood).index(square);
        let groups = || parts::groups(neighborhood, self.by_letter);
        let group = groups().position(|set| set >> class & 1 == 1).expect("groups cover all");
        (group + if square & Table::CENTER == 0 { 0 } else { groups().count() }) as u32
    }
}

/// The rule that `name` spells out, if it is a notation, or several that take turns.
pub fn spelled(name: &str) -> Option<Result<Rule>> {
    let part =
        |part: &str| super::parse(part).unwrap_or_else(|| Err(Error::new("it is no notation")));
    super::alternating::parse(name, part).or_else(|| super::parse(name))
}
