//! What a rule plugin's table says.

use std::collections::HashSet;

use cellarium_core::rule::{Color, MAX_RANGE, Neighborhood, Parameter, Period};
use cellarium_core::{Lattice, Point, State};
use cellarium_render::Colors;
use mlua::{Function, Result, Table, Value};
use num_integer::Integer;
use serde::Deserialize;

use super::parameters::parameter;
use crate::call::{function, table};
use crate::error::{OrFault, fault, unknown, wrong};
use crate::fields::{Fields, deserialize};

/// A list of offsets may have this many.
const MAX_NEIGHBORS: usize = 1 << 16;

/// The most sums.
const MAX_SUMS: usize = 16;

/// The most places in a period, each of which costs a pass over the grid, and the most phases in all.
const MAX_PLACES: u32 = 64;
const MAX_PHASES: u32 = 512;

/// What the rule's function is told about a cell's surroundings.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Input {
    Counts,
    Positions,
    Sums,
    Block,
}

impl Input {
    const ALL: [Input; 4] = [Input::Counts, Input::Positions, Input::Sums, Input::Block];

    /// The field that holds such a function.
    pub fn field(self) -> &'static str {
        ["by_count", "by_position", "by_sums", "by_block"][self as usize]
    }
}

/// The `period` of the table, or a place and time within it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct At {
    pub x: u32,
    pub y: u32,
    pub t: u32,
}

impl Default for At {
    fn default() -> At {
        At { x: 1, y: 1, t: 1 }
    }
}

impl At {
    /// A cell and a generation, modulo this period.
    pub fn of(self, cell: Point, time: u32) -> At {
        let [x, y] =
            [(cell.x, self.x), (cell.y, self.y)].map(|(at, by)| at.rem_euclid(by.into()) as u32);
        At { x, y, t: time % self.t }
    }
}

pub(super) struct Description {
    pub name: Option<String>,
    pub states: usize,
    pub lattice: Lattice,
    /// On triangles, those of one that points down.
    pub neighbors: Vec<Point>,
    /// The names by which the function may read its neighbors, such as `NW`, or its sums.
    pub names: Vec<String>,
    pub colors: Vec<(State, Color)>,
    pub input: Input,
    pub function: Function,
    /// The function of each sum, in the order of their names.
    pub sums: Vec<Function>,
    /// The function gets the argument `at` if there is one.
    pub period: Option<At>,
    pub rate: f64,
    pub is_in_random_order: bool,
    pub seed: Option<Parameter>,
}

#[derive(PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Update {
    Parallel,
    Random,
}

impl Description {
    pub fn read(table: &Table) -> Result<Description> {
        let mut fields = Fields::new("field", Some(table))?;
        let name = fields.read("name", name)?;
        fields.get::<String>("description")?;
        let states = fields.get::<usize>("states")?.unwrap_or(2);
        if !(2..=256).contains(&states) {
            return Err(fault(format!("a rule has 2 to 256 states, not {states}")));
        }
        let lattice = fields.read("lattice", lattice)?;
        let given = fields.read("neighborhood", |value| neighborhood(value, lattice))?;
        let colors = fields.read("colors", |value| colors(value, states))?.unwrap_or_default();
        let (period, rate) = (fields.read("period", period)?, fields.read("rate", rate)?);
        let is_in_random_order = fields.get("update")? == Some(Update::Random);
        let (seed, sums) = (fields.read("seed", parameter)?, fields.read("sums", sums)?);
        let mut functions = Vec::new();
        for input in Input::ALL {
            functions.extend(fields.read(input.field(), function)?.map(|it| (input, it)));
        }
        fields.finish()?;
        let Ok([(input, function)]) = <[_; 1]>::try_from(functions) else {
            return Err(fault(
                "a rule needs one function: `by_count`, `by_position`, `by_sums` or `by_block`",
            ));
        };
        let is_block = input == Input::Block;
        let complaint = match () {
            _ if sums.is_some() != (input == Input::Sums) => "`sums` and `by_sums` go together",
            _ if is_block
                && (given.is_some() || lattice.unwrap_or_default() != Lattice::Square) =>
            {
                "`by_block` sees its block of four squares, so it takes no `neighborhood` and no other lattice"
            }
            _ if is_block && is_in_random_order => {
                "blocks never overlap, so a random order would change nothing"
            }
            _ if lattice == Some(Lattice::Line) && period.is_some_and(|it| it.y > 1) => {
                "a line has no period in y"
            }
            _ => "",
        };
        if !complaint.is_empty() {
            return Err(fault(complaint));
        }
        let (named, neighbors) = given.unwrap_or_else(|| named(Neighborhood::Moore, lattice));
        let lattice = lattice.or(named.map(Neighborhood::lattice)).unwrap_or_default();
        let (mut names, sums): (Vec<String>, _) = sums.into_iter().flatten().unzip();
        if input == Input::Positions && named.is_some() {
            names = neighbors.iter().map(compass_point).collect();
        }
        let (period, rate) = (period.or(is_block.then(At::default)), rate.unwrap_or(1.0));
        let description = Description {
            name,
            states,
            lattice,
            neighbors,
            names,
            colors,
            input,
            function,
            sums,
            period,
            rate,
            is_in_random_order,
            seed,
        };
        match description.whole_period() {
            Period { x, y, t, .. } if x * y > MAX_PLACES || x * y * t > MAX_PHASES => {
                Err(fault(format!(
                    "a period may have at most {MAX_PLACES} places, and {MAX_PHASES} over all its generations; this one is {x} by {y} by {t}"
                )))
            }
            _ => Ok(description),
        }
    }

    /// The period of the function together with that of any triangles or blocks.
    pub fn whole_period(&self) -> Period {
        let At { x, y, t } = self.period.unwrap_or_default();
        let even = |length: u32| length.lcm(&2);
        match (self.input, self.lattice == Lattice::Triangular) {
            (Input::Block, _) => {
                Period { x: even(x), y: even(y), t: even(t), drifts: x * y * t == 1, ..Period::ONE }
            }
            (_, true) if x * y == 1 => Period { t, ..Period::TRIANGLES },
            (_, true) => Period { x: even(x), y: even(y), t, ..Period::ONE },
            (_, false) => Period { x, y, t, ..Period::ONE },
        }
    }

    /// The offsets of the neighbors of a cell. A triangle that points up has them upside down.
    pub fn neighbors_of(&self, cell: Point) -> Vec<Point> {
        let down = if self.lattice.geometry().allows(cell) { 1 } else { -1 };
        self.neighbors.iter().map(|at| Point::new(at.x, down * at.y)).collect()
    }
}

fn compass_point(offset: &Point) -> String {
    ["NW", "N", "NE", "W", "C", "E", "SW", "S", "SE"][(3 * offset.y + offset.x + 4) as usize].into()
}

/// A name goes into the headers of pattern files, where other characters would end it.
fn name(value: &Value) -> Result<String> {
    let name: String = deserialize(value)?;
    let is_plain = |letter: char| letter.is_alphanumeric() || " _-+'&./".contains(letter);
    if (1..=100).contains(&name.len()) && name.chars().all(is_plain) {
        return Ok(name);
    }
    Err(wrong("a short name of letters and digits", value))
}

/// The offsets of a named neighborhood, and the name again if they are points of the compass.
fn named(name: Neighborhood, lattice: Option<Lattice>) -> (Option<Neighborhood>, Vec<Point>) {
    match lattice {
        Some(Lattice::Line) => (Some(name), vec![Point::new(-1, 0), Point::new(1, 0)]),
        Some(triangles @ Lattice::Triangular) => {
            (None, triangles.geometry().touching(Point::ORIGIN, name == Neighborhood::Moore))
        }
        _ => (Some(name), name.ring().into()),
    }
}

fn neighborhood(
    value: &Value,
    lattice: Option<Lattice>,
) -> Result<(Option<Neighborhood>, Vec<Point>)> {
    if let Value::String(name) = value {
        let name = match name.to_string_lossy().as_str() {
            "moore" => Neighborhood::Moore,
            "von_neumann" => Neighborhood::VonNeumann,
            "hex" if matches!(lattice, Some(Lattice::Line | Lattice::Triangular)) => {
                return Err(fault("\"hex\" does not go with this lattice"));
            }
            "hex" => Neighborhood::Hex,
            other => return Err(unknown("name", other, &["moore", "von_neumann", "hex"])),
        };
        return Ok(named(name, lattice));
    }
    let pairs = deserialize::<Vec<[i32; 2]>>(value).map_err(|_| {
        fault("expected \"moore\", \"von_neumann\", \"hex\" or a list of { dx, dy }")
    })?;
    if !(1..=MAX_NEIGHBORS).contains(&pairs.len()) {
        return Err(fault(format!("expected 1 to {MAX_NEIGHBORS} offsets, got {}", pairs.len())));
    }
    let offsets: Vec<Point> = pairs.iter().map(|&[x, y]| Point::new(x.into(), y.into())).collect();
    let mut seen = HashSet::new();
    for &offset in &offsets {
        let complaint = match offset {
            Point::ORIGIN => "is the cell itself, which the function is given first".into(),
            _ if offset.reach() > MAX_RANGE => format!("is more than {MAX_RANGE} cells away"),
            _ if offset.y != 0 && lattice == Some(Lattice::Line) => "is off the line".into(),
            _ if !seen.insert(offset) => "is listed twice".into(),
            _ => continue,
        };
        return Err(fault(format!("{{ {}, {} }} {complaint}", offset.x, offset.y)));
    }
    Ok((None, offsets))
}

fn lattice(value: &Value) -> Result<Lattice> {
    let all = [Lattice::Square, Lattice::Hex, Lattice::Triangular, Lattice::Line];
    let name: String = deserialize(value)?;
    let found = all.into_iter().find(|it| it.geometry().name == name);
    found.ok_or_else(|| unknown("lattice", &name, &all.map(|it| it.geometry().name)))
}

/// A color for each of some states, or the name of a color map for all of them.
fn colors(value: &Value, states: usize) -> Result<Vec<(State, Color)>> {
    let Colors(colors) = match (deserialize(value), value.as_string()) {
        (Err(_), Some(name)) if !name.to_string_lossy().contains('=') => {
            return cellarium_render::color_map(&name.to_string_lossy(), states).or_fault();
        }
        (colors, _) => colors?,
    };
    match colors.keys().find(|&&state| usize::from(state) >= states) {
        Some(state) => Err(fault(format!("there is no state {state}"))),
        None => Ok(colors.into_iter().map(|(state, color)| (state, color.0)).collect()),
    }
}

fn period(value: &Value) -> Result<At> {
    let period: At = Fields::new("key", Some(&table(value)?))?.rest()?;
    let is_sound = [period.x, period.y, period.t].iter().all(|it| (1..=MAX_PHASES).contains(it));
    is_sound
        .then_some(period)
        .ok_or_else(|| fault(format!("x, y and t must be from 1 to {MAX_PHASES}")))
}

fn rate(value: &Value) -> Result<f64> {
    let rate = deserialize(value).ok().filter(|rate| (0.0..=1.0).contains(rate));
    rate.ok_or_else(|| wrong("a probability from 0 to 1", value))
}

/// The functions by name, in the order of their names.
fn sums(value: &Value) -> Result<Vec<(String, Function)>> {
    let named = |entry: Result<(Value, Value)>| match entry? {
        (Value::String(name), Value::Function(function)) => Ok((name.to_string_lossy(), function)),
        _ => Err(fault(
            "expected a table of functions by name, such as { total = function(state) ... end }",
        )),
    };
    let mut sums =
        table(value)?.pairs().take(MAX_SUMS + 1).map(named).collect::<Result<Vec<_>>>()?;
    sums.sort_by(|a, b| a.0.cmp(&b.0));
    let is_sound = (1..=MAX_SUMS).contains(&sums.len());
    is_sound.then_some(sums).ok_or_else(|| fault(format!("expected 1 to {MAX_SUMS} sums")))
}
