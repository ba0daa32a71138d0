//! The neighborhoods of rules with a range: what follows the `N`.

use cellarium_core::rule::{Definition, Family, Period};
use cellarium_core::{Lattice, Point, Rect, Transition};
use nom::Parser;
use nom::character::complete::{anychar, char, hex_digit1, one_of};
use nom::combinator::{opt, recognize};
use nom::sequence::preceded;

use crate::error::Fault;
use crate::syntax::{Checked, Parsed};

/// Whether the offset (x, y) is a neighbor at range r.
type Outline = fn(i64, i64, i64) -> bool;

const OUTLINES: &[(char, Lattice, Outline)] = &[
    ('M', Lattice::Square, |_, _, _| true),
    ('N', Lattice::Square, |x, y, r| x.abs() + y.abs() <= r),
    ('C', Lattice::Square, |x, y, r| x * x + y * y <= r * r + r),
    ('2', Lattice::Square, |x, y, r| x * x + y * y <= r * r),
    ('B', Lattice::Square, |x, y, _| (x + y) % 2 != 0),
    ('D', Lattice::Square, |x, y, _| (x + y) % 2 == 0),
    ('+', Lattice::Square, |x, y, _| x * y == 0),
    ('X', Lattice::Square, |x, y, _| x.abs() == y.abs()),
    ('*', Lattice::Square, |x, y, _| x * y == 0 || x.abs() == y.abs()),
    ('#', Lattice::Square, |x, y, _| x.abs() == 1 || y.abs() == 1),
    ('H', Lattice::Hex, |x, y, r| (x - y).abs() <= r),
    ('A', Lattice::Hex, |x, y, _| x * y == 0 || x == y),
    ('3', Lattice::Hex, |x, y, _| x * y == 0 && x + y < 0 || x == y && x > 0),
];

/// The cells that count, and how much.
#[derive(Debug)]
pub(super) struct Shape {
    /// What follows the `N` in the canonical name.
    pub name: String,
    pub lattice: Lattice,
    /// Includes the center only if the shape gives it a weight of its own.
    pub weights: Vec<(Point, i32)>,
    pub weighs_center: bool,
    /// What each state adds to a count, if the rule says.
    pub values: Option<Vec<u8>>,
}

impl Shape {
    pub fn moore(range: i64) -> Shape {
        Shape::outlined(&OUTLINES[0], range)
    }

    fn outlined(&(letter, lattice, has): &(char, Lattice, Outline), range: i64) -> Shape {
        let weights = around(range).filter(|at| has(at.x, at.y, range)).map(|at| (at, 1)).collect();
        Shape::plain(letter.into(), lattice, weights)
    }

    pub fn plain(name: String, lattice: Lattice, weights: Vec<(Point, i32)>) -> Shape {
        Shape { name, lattice, weights, weighs_center: false, values: None }
    }

    /// The triangles that are at most `range` steps from corner to corner away, around one that points down.
    fn triangular(range: i64) -> Shape {
        let is_near = |at: &Point| {
            at.y.abs() <= range && at.x.abs() <= 2 * range - at.y.abs() + i64::from(at.y < 0)
        };
        Shape::plain(
            "L".into(),
            Lattice::Triangular,
            around(2 * range).filter(is_near).map(|at| (at, 1)).collect(),
        )
    }

    /// The greatest count of cells that each add 1.
    pub fn total(&self) -> i64 {
        self.weights.iter().map(|&(_, weight)| i64::from(weight.max(0))).sum()
    }

    /// The rule that has this `transition` for the weights. A triangle that points up has them upside down.
    pub fn define(
        self,
        name: String,
        family: Family,
        states: usize,
        transition: impl Fn(Vec<(Point, i32)>) -> Transition,
    ) -> Definition {
        let flipped = self.weights.iter().map(|&(at, weight)| (Point::new(at.x, -at.y), weight));
        let up = (self.lattice == Lattice::Triangular).then(|| transition(flipped.collect()));
        let mut rule =
            Definition::new(name, family, states, self.lattice, transition(self.weights));
        if let Some(up) = up {
            rule.transitions.push(up);
            rule.period = Period::TRIANGLES;
        }
        rule
    }
}

fn square(range: i64) -> impl Iterator<Item = Point> {
    Rect::new(0, 0, 1, 1).grow(range).points()
}

fn around(range: i64) -> impl Iterator<Item = Point> {
    square(range).filter(|&at| at != Point::ORIGIN)
}

/// Reads a shape. It may give a value to each state only if it is told the number of `states`.
pub(super) fn shape(input: &[u8], range: i64, states: Option<usize>) -> Parsed<'_, Shape> {
    let (rest, letter) = anychar(input)?;
    match letter.to_ascii_uppercase() {
        'L' => Ok((rest, Shape::triangular(range))),
        '@' | 'W' => spelled_out(input, range, states),
        'G' => {
            let weight = |at: Point| ((range + 1 - at.x.abs()) * (range + 1 - at.y.abs())) as i32;
            let weights = square(range).map(|at| (at, weight(at))).collect();
            let (name, lattice) = ("G".into(), Lattice::Square);
            Ok((rest, Shape { name, lattice, weights, weighs_center: true, values: None }))
        }
        letter => match OUTLINES.iter().find(|outline| outline.0 == letter) {
            Some(outline) => Ok((rest, Shape::outlined(outline, range))),
            None => Err(Fault::new(&input[..1], "there is no such neighborhood")
                .advise("use one of M N C 2 B D + X * # H A 3 L G @ W")
                .into()),
        },
    }
}

/// `@` and a bit for each cell, or `W` and a weight for each cell and perhaps for each state.
fn spelled_out(input: &[u8], range: i64, states: Option<usize>) -> Parsed<'_, Shape> {
    let weighs_center = input[0] != b'@';
    let grid = || opt(recognize(one_of("hHlL")));
    let (rest, (digits, early_grid, values, late_grid)) =
        (hex_digit1, grid(), opt(preceded(char(','), hex_digit1)), grid()).parse(&input[1..])?;
    let (lattice, suffix) = match early_grid.or(late_grid) {
        None => (Lattice::Square, ""),
        Some(b"h" | b"H") => (Lattice::Hex, "H"),
        Some(_) => (Lattice::Triangular, "L"),
    };
    let weights = if weighs_center { weights(digits, range)? } else { bits(digits, range)? };
    let lower = |digits: &[u8]| String::from_utf8_lossy(digits).to_lowercase();
    let mut name = format!("{}{}", if weighs_center { 'W' } else { '@' }, lower(digits));
    if let Some(values) = values {
        let states = states
            .ok_or_else(|| Fault::new(values, "this family of rules has no state weights"))?;
        if !weighs_center || values.len() != states {
            let fault = Fault::new(values, "these are no state weights");
            return Err(fault
                .advise(format!("NW takes a digit for each of {states} states"))
                .into());
        }
        name = format!("{name},{}", lower(values));
    }
    let values = values.map(|values| values.iter().map(nibble).collect());
    Ok((rest, Shape { name: name + suffix, lattice, weights, weighs_center, values }))
}

pub(super) fn nibble(&digit: &u8) -> u8 {
    char::from(digit).to_digit(16).unwrap_or(0) as u8
}

fn bits(digits: &[u8], range: i64) -> Checked<'_, Vec<(Point, i32)>> {
    let wanted = range * (range + 1);
    if digits.len() as i64 != wanted {
        let message =
            format!("N@ takes {wanted} hex digits at range {range}, not {}", digits.len());
        return Err(Fault::new(digits, message));
    }
    let bits = digits.iter().map(nibble).flat_map(|n| [8, 4, 2, 1].map(|bit| n & bit != 0));
    Ok(around(range).zip(bits).filter(|&(_, is_set)| is_set).map(|(at, _)| (at, 1)).collect())
}

fn weights(digits: &[u8], range: i64) -> Checked<'_, Vec<(Point, i32)>> {
    let cells = (2 * range as usize + 1).pow(2);
    if digits.len() != cells && digits.len() != 2 * cells {
        let (twice, found) = (2 * cells, digits.len());
        let message =
            format!("NW takes {cells} or {twice} hex digits at range {range}, not {found}");
        return Err(Fault::new(digits, message));
    }
    let weight = |digits: &[u8]| {
        let value = digits.iter().fold(0, |value, digit| value << 4 | i32::from(nibble(digit)));
        let minus = 1 << (4 * digits.len() - 1);
        if value < minus { value } else { minus - value }
    };
    Ok(square(range).zip(digits.chunks(digits.len() / cells).map(weight)).collect())
}
