//! Where patterns come from.

use cellarium_core::pattern::PatternBuilder;
use cellarium_core::soup::{Recipe, Size};
use cellarium_core::{Automaton, Pattern as Cells, Point, Rect, Rule, Snapshot};
use cellarium_io::Document;
use mlua::{Lua, Result, Table, Value};

use super::pattern::Pattern;
use super::setting::{Choice, Setting};
use crate::big::{coordinate, natural, state};
use crate::call::{Call, as_object, function, path};
use crate::error::{OrFault, describe, fault, wrong};
use crate::fields::{Fields, deserialize};
use crate::script::Host;
use crate::world::World;

const ROWS: &str = "for rows of states, use ca.from_rows";

/// An argument that stands for a pattern: a pattern, a world, a PATTERN string or a list of cells.
pub(super) fn read(lua: &Lua, value: &Value) -> Result<Document> {
    read_under(lua, value, &Setting::default())
}

pub(super) fn read_under(lua: &Lua, value: &Value, setting: &Setting) -> Result<Document> {
    let document = match value {
        Value::String(_) => return setting.load(lua, path(value)?.as_os_str()),
        Value::Table(list) => {
            let cells = Snapshot::new(Rule::life(), from_list(lua, list)?);
            return setting.or_host(lua).apply(lua, cells.into());
        }
        _ if let Some(pattern) = as_object::<Pattern>(value) => pattern.0.clone(),
        _ if let Some(world) = as_object::<World>(value) => world.world.snapshot().into(),
        _ => return Err(wrong("a pattern, a world, a string or a list of cells", value)),
    };
    setting.apply(lua, document)
}

/// Cells to add to something under `automaton`. They stay where they are, whatever the grid.
pub(super) fn read_cells(lua: &Lua, value: &Value, automaton: &Automaton) -> Result<Cells> {
    if let Some(pattern) = as_object::<Pattern>(value) {
        return Ok(pattern.cells().clone());
    }
    let rule = Some(Choice::Ready(automaton.rule().clone().into()));
    let setting = Setting { rule, topology: Some("infinite".into()) };
    Ok(read_under(lua, value, &setting)?.snapshot.pattern)
}

fn from_list(lua: &Lua, list: &Table) -> Result<Cells> {
    let mut builder = PatternBuilder::default();
    // Rows of zeros and ones, given by mistake, also read as cells. The sign of that is a list
    // within 2x2 that has a dead cell or names a cell twice.
    let (mut is_binary, mut entries) = (true, 0u64);
    for entry in list.pairs::<Value, Value>() {
        let (place, cell) = entry?;
        let read = |cell: &Table| {
            let at = Point::new(coordinate(&cell.get(1)?)?, coordinate(&cell.get(2)?)?);
            Ok((at, cell.get::<Option<Value>>(3)?.map_or(Ok(1), |third| state(&third))?))
        };
        let cell: Option<Result<_>> =
            cell.as_table().filter(|cell| place.is_integer() && cell.raw_len() <= 3).map(read);
        let Some(Ok((at, state))) = cell else {
            let (place, forms) = (describe(&place), "{ x, y } or { x, y, state }");
            return Err(fault(format!("entry {place} of the cells is not {forms}; {ROWS}")));
        };
        builder.set(at, state);
        is_binary &= Rect::new(0, 0, 2, 2).contains(at) && state < 2;
        entries += 1;
    }
    let cells = builder.finish();
    if is_binary && list.raw_len() > 1 && cells.population() < entries.into() {
        Host::of(lua).library.warn_once(vec![format!(
            "a list of zeros and ones is read as cells, {{ x, y, state }}; {ROWS}"
        )]);
    }
    Ok(cells)
}

/// Gives a new pattern the `generation` and `name` among the options.
pub(super) fn labeled(mut document: Document, mut options: Fields) -> Result<Pattern> {
    let generation = options.read("generation", natural)?;
    document.snapshot.generation = generation.unwrap_or(document.snapshot.generation);
    document.name = options.get("name")?.or(document.name);
    options.finish()?;
    Ok(Pattern(document))
}

pub(super) fn pattern(call: &mut Call) -> Result<Pattern> {
    let (source, mut options) = (call.value(), call.options()?);
    let document = read_under(call.lua, &source, &Setting::read(&mut options)?)?;
    labeled(document, options)
}

pub(super) fn draw(call: &mut Call) -> Result<Pattern> {
    let area = Rect::new(0, 0, call.get::<u32>("width")?.into(), call.get::<u32>("height")?.into());
    let (paint, mut options) = (call.next("paint", function)?, call.options()?);
    let mut builder = PatternBuilder::default();
    for at @ Point { x, y } in area.points() {
        let state = match paint.call((x, y))? {
            Value::Nil | Value::Boolean(false) => 0,
            Value::Boolean(true) => 1,
            other => state(&other).map_err(|_| {
                wrong(&format!("a state or a boolean for the cell ({x}, {y})"), &other)
            })?,
        };
        if state != 0 {
            builder.set(at, state);
        }
    }
    let automaton = Setting::read(&mut options)?.fresh(call.lua)?;
    // A canvas that would pass an edge is centered, so one as large as the grid covers it exactly.
    let size = automaton.topology().size();
    let start = |side: Option<u32>, length: i64| {
        if side.is_some_and(|side| length > side.div_ceil(2).into()) { -(length / 2) } else { 0 }
    };
    let mut snapshot = Snapshot::new(automaton, builder.finish());
    snapshot.slide(start(size.width, area.width).into(), start(size.height, area.height).into());
    snapshot.center_if_outside();
    labeled(snapshot.into(), options)
}

pub(super) fn soup(call: &mut Call) -> Result<Pattern> {
    let mut options = call.options()?;
    let seed = seed_or_random(call.lua, &mut options)?;
    let size = options.value("size").unwrap_or(Value::Integer(16));
    let (density, symmetry) = (options.get("density")?, options.get("symmetry")?);
    let setting = Setting::read(&mut options)?;
    let rule = setting.fresh(call.lua)?.rule().clone();
    let size = match size {
        Value::Integer(length) if rule.lattice().geometry().dimensions == 1 => {
            format!("{length}x1").parse().or_fault()
        }
        other => soup_size(&other),
    };
    let (size, states) = (size.map_err(|error| options.bad("size", error))?, rule.states());
    let recipe =
        Recipe::new(size, &density.unwrap_or_default(), symmetry.unwrap_or_default(), states);
    let spelling = recipe.or_fault()?.spelling(&seed);
    let mut document = setting.load(call.lua, spelling.as_ref())?;
    document.name = Some(spelling);
    labeled(document, options)
}

/// A seed is text. An integer stands for its digits.
pub(super) fn seed(value: &Value) -> Result<String> {
    match value {
        Value::String(_) | Value::Integer(_) => value.to_string(),
        _ => Err(wrong("a string or an integer", value)),
    }
}

/// The option `seed`, or else one from `math.random`, so that `math.randomseed` settles it too.
pub(super) fn seed_or_random(lua: &Lua, options: &mut Fields) -> Result<String> {
    options
        .read("seed", seed)?
        .map_or_else(|| Ok(format!("{:016x}", super::math(lua, "random")?.call::<i64>(0)?)), Ok)
}

/// `"WxH"`, or the side of a square.
pub(super) fn soup_size(value: &Value) -> Result<Size> {
    match value {
        Value::Integer(side) => format!("{side}x{side}").parse().or_fault(),
        _ => deserialize(value),
    }
}
