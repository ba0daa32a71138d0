//! Rule plugins.
//!
//! A plugin's function is asked about every case when it is loaded, and the answers become a
//! native transition, so no Lua runs while stepping. Only where there are too many cases is it
//! asked about each as it first occurs.

mod cases;
mod oracle;

use std::collections::HashSet;
use std::sync::Arc;

use cellarium_core::rule::{
    Color, Definition, Family, Function, FunctionError, MAX_RANGE, Neighborhood,
};
use cellarium_core::{Cancel, Lattice, Point, Rule, State, Transition};
use cellarium_render::Colors;
use mlua::{Lua, Result, Table, Value};

use self::oracle::Oracle;
use super::sandbox::PluginFile;
use crate::call::function;
use crate::error::{OrFault, fault, unknown, wrong};
use crate::fields::{Fields, deserialize};

/// A list of offsets may have this many.
const MAX_NEIGHBORS: usize = 1 << 16;

/// What a rule plugin's table says.
struct Description {
    name: Option<String>,
    states: usize,
    lattice: Lattice,
    neighbors: Vec<Point>,
    /// The names by which `by_position` may read the neighbors, such as `NW`, if they have any.
    compass: Vec<&'static str>,
    colors: Vec<(State, Color)>,
    by_count: bool,
    function: mlua::Function,
}

/// The rule in a plugin's file.
pub(super) fn load(source: &Arc<PluginFile>) -> Result<Rule> {
    let oracle = Oracle::open(source)?;
    let transition = cases::compile(&oracle)?;
    Cancel::poll().or_fault()?;
    let transition = transition.unwrap_or_else(|| on_demand(source.clone(), &oracle.description));
    oracle.description.into_rule(&source.stem(), transition)
}

/// The rule in a table that a script made. Its function cannot leave the script's thread, so it
/// cannot be asked on demand.
pub(crate) fn define(lua: &Lua, table: &Table) -> Result<Rule> {
    let oracle = Oracle::new(lua, table)?;
    let transition = cases::compile(&oracle)?.ok_or_else(|| {
        fault("the rule has too many cases to work out in advance; move it to a plugin file")
    })?;
    oracle.description.into_rule("Unnamed", transition)
}

fn on_demand(source: Arc<PluginFile>, description: &Description) -> Transition {
    let Description { states, by_count, ref neighbors, .. } = *description;
    let digest = source.digest;
    let next = move |cells: &[State]| {
        let mut values: Vec<u32> = cells[1..].iter().map(|&state| state.into()).collect();
        if by_count {
            values = vec![0; states];
            cells[1..].iter().for_each(|&state| values[usize::from(state)] += 1);
        }
        let answer = source.per_thread(Oracle::open).and_then(|it| it.ask(cells[0], &values));
        answer.map(|(state, _)| state).map_err(|error| FunctionError(source.blame(&error)))
    };
    Transition::Function(Arc::new(Function::new(states, neighbors, by_count, digest, next)))
}

impl Description {
    fn read(table: &Table) -> Result<Description> {
        let mut fields = Fields::new("field", Some(table))?;
        let name = fields.read("name", name)?;
        fields.get::<String>("description")?;
        let states = fields.get::<usize>("states")?.unwrap_or(2);
        if !(2..=256).contains(&states) {
            return Err(fault(format!("a rule has 2 to 256 states, not {states}")));
        }
        let moore = (Some(Neighborhood::Moore), Neighborhood::Moore.ring().into());
        let (named, neighbors) = fields.read("neighborhood", neighborhood)?.unwrap_or(moore);
        let lattice = fields.read("lattice", lattice)?;
        let colors = fields.read("colors", |value| colors(value, states))?.unwrap_or_default();
        let functions = (fields.read("by_count", function)?, fields.read("by_position", function)?);
        fields.finish()?;
        let (by_count, function) = match functions {
            (Some(function), None) => (true, function),
            (None, Some(function)) => (false, function),
            _ => return Err(fault("a rule needs one function: `by_count` or `by_position`")),
        };
        let lattice = lattice.or(named.map(Neighborhood::lattice)).unwrap_or_default();
        let has_compass = named.is_some() && !by_count;
        let compass = neighbors.iter().filter(|_| has_compass).map(compass_point).collect();
        Ok(Description { name, states, lattice, neighbors, compass, colors, by_count, function })
    }

    fn into_rule(self, default_name: &str, transition: Transition) -> Result<Rule> {
        let Description { name, states, lattice, colors, .. } = self;
        let name = name.unwrap_or_else(|| default_name.into());
        let plain = Definition::new(name, Family::LuaPlugin, states, lattice, transition);
        Rule::new(Definition { colors, ..plain }).or_fault()
    }
}

fn compass_point(offset: &Point) -> &'static str {
    ["NW", "N", "NE", "W", "C", "E", "SW", "S", "SE"][(3 * offset.y + offset.x + 4) as usize]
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

fn neighborhood(value: &Value) -> Result<(Option<Neighborhood>, Vec<Point>)> {
    if let Value::String(name) = value {
        let named = match name.to_string_lossy().as_str() {
            "moore" => Neighborhood::Moore,
            "von_neumann" => Neighborhood::VonNeumann,
            "hex" => Neighborhood::Hex,
            other => return Err(unknown("name", other, &["moore", "von_neumann", "hex"])),
        };
        return Ok((Some(named), named.ring().into()));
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
            _ if !seen.insert(offset) => "is listed twice".into(),
            _ => continue,
        };
        return Err(fault(format!("{{ {}, {} }} {complaint}", offset.x, offset.y)));
    }
    Ok((None, offsets))
}

fn lattice(value: &Value) -> Result<Lattice> {
    match deserialize::<String>(value)?.as_str() {
        "square" => Ok(Lattice::Square),
        "hex" => Ok(Lattice::Hex),
        other => Err(unknown("lattice", other, &["square", "hex"])),
    }
}

fn colors(value: &Value, states: usize) -> Result<Vec<(State, Color)>> {
    let Colors(colors) = deserialize(value)?;
    match colors.keys().find(|&&state| usize::from(state) >= states) {
        Some(state) => Err(fault(format!("there is no state {state}"))),
        None => Ok(colors.into_iter().map(|(state, color)| (state, color.0)).collect()),
    }
}
