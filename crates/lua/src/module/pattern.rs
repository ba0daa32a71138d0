//! Patterns: immutable cells, together with the rule, grid and generation that they came with.

use cellarium_core::{
    Automaton, BigInt, Bounds, Cell, Integer, Pattern as Cells, Point, Snapshot, State,
};
use cellarium_io::Document;
use cellarium_io::output::Output;
use cellarium_notation::pattern::Format;
use cellarium_notation::rule::marks;
use mlua::{Function, IntoLua, Lua, MultiValue, Result, Value};

use super::{analysis, measure, shapes, source};
use crate::big::{Exact, integer, natural, state};
use crate::call::{Call, Members, as_object, path};
use crate::error::{OrFault, fault, wrong};
use crate::script::Host;
use crate::world::advance;

/// Work that goes cell by cell takes patterns of at most this many.
pub(super) const MAX_LISTED: u64 = 1 << 26;

/// `tostring` gives the RLE of patterns up to this many cells.
const MAX_PRINTED: u64 = 100_000;

#[derive(Clone)]
pub(super) struct Pattern(pub Document);

pub(super) fn add_members(class: &mut Members<Pattern>) {
    class.field("name", |this| this.0.name.clone());
    class.field("comments", |this| this.0.comments.clone());
    class.field("rule", |this| this.0.snapshot.automaton.to_string());
    class.field("generation", |this| Exact(this.0.snapshot.generation.clone().into()));
    class.field("population", |this| Exact(this.cells().population().into()));
    crate::world::add_bounds(class, |this| this.cells().bounds());
    class.field("background", |this| this.0.snapshot.background());
    measure::add_members(class, |this| this.0.snapshot.clone());
    class.method("counts", |this, call| measure::counts(call.lua, this.0.snapshot.counts()));
    class.method("shift", shift);
    class.method("at_origin", |this, _| Ok(this.with(this.cells().at_origin())));
    class.method("rotate", shapes::rotate);
    class.method("flip", shapes::flip);
    class.method("crop", crop);
    class.method("recolor", recolor);
    class.method("strip_marks", strip_marks);
    class.method("add_history", |this, _| {
        Ok(Pattern(marks::add_history(&this.0.snapshot).or_fault()?.into()))
    });
    class.method("step", step);
    class.method("bounds", bounds);
    class.method("get", get);
    class.method("count", count);
    class.method("cells", cells);
    class.method("components", shapes::components);
    class.method("find", shapes::find);
    class.method("hash", |this, _| Ok(this.cells().fingerprint()));
    class.method("rle", |this, _| this.0.to_rle().or_fault());
    class.method("apgcode", analysis::apgcode);
    class.method("save", save);
    class.method("__tostring", |this, _| Ok(to_text(this)));
    class.function("union", |call| combine(call, Cells::union));
    class.function("intersection", |call| combine(call, Cells::intersection));
    class.function("difference", |call| combine(call, Cells::difference));
    class.function("__add", |call| combine(call, Cells::union));
    class.function("__mul", |call| combine(call, Cells::intersection));
    class.function("__sub", |call| combine(call, Cells::difference));
    class.function("__eq", equals);
}

impl IntoLua for Pattern {
    fn into_lua(self, lua: &Lua) -> Result<Value> {
        super::weigh(lua, 32 * self.cells().tree().size())?;
        lua.create_any_userdata(self).map(Value::UserData)
    }
}

impl Pattern {
    pub(super) fn cells(&self) -> &Cells {
        &self.0.snapshot.pattern
    }

    /// Other cells under this pattern's rule and generation.
    pub(super) fn with(&self, cells: Cells) -> Pattern {
        let mut snapshot = self.0.snapshot.clone();
        snapshot.pattern = cells;
        Pattern(snapshot.into())
    }
}

/// A pattern's cells as a list, unless there are too many.
pub(super) fn listed(cells: &Cells) -> Result<Vec<Cell>> {
    match cells.population() {
        many if many > MAX_LISTED.into() => Err(fault(format!(
            "{many} cells are too many to go through; the limit is {MAX_LISTED}"
        ))),
        _ => Ok(cells.cells().or_fault()?.collect()),
    }
}

/// A distance or a position of any size that a pattern's tree can span.
pub(super) fn distance(value: &Value) -> Result<BigInt> {
    let within = |distance: &BigInt| distance.bits() <= Integer::MAX_BITS + 1;
    Some(integer(value)?).filter(within).ok_or_else(|| fault("the number is too large"))
}

fn shift(this: &Pattern, call: &mut Call) -> Result<Pattern> {
    let (dx, dy) = (call.next("dx", distance)?, call.next("dy", distance)?);
    Ok(this.with(this.cells().shift(dx, dy)))
}

fn combine(call: &mut Call, operation: fn(&Cells, &Cells) -> Cells) -> Result<Pattern> {
    let lua = call.lua;
    let ours = Pattern(call.next("pattern", |value| source::read(lua, value))?);
    let automaton = &ours.0.snapshot.automaton;
    // A sum that starts from nothing takes the rule of what is added.
    if ours.cells().is_empty() && *automaton == Automaton::default() {
        let theirs = Pattern(call.next("other", |value| source::read(lua, value))?);
        return Ok(theirs.with(operation(ours.cells(), theirs.cells())));
    }
    let theirs = call.next("other", |value| source::read_cells(lua, value, automaton))?;
    Ok(ours.with(operation(ours.cells(), &theirs)))
}

fn crop(this: &Pattern, call: &mut Call) -> Result<Pattern> {
    let (x, y) = (call.next("x", distance)?, call.next("y", distance)?);
    let length = |value: &Value| distance(value).and(natural(value));
    let (width, height) = (call.next("width", length)?, call.next("height", length)?);
    Ok(this.with(this.cells().crop(&Bounds { x, y, width, height })))
}

fn live_state(value: &Value) -> Result<State> {
    Some(state(value)?).filter(|&state| state != 0).ok_or_else(|| wrong("a state from 1 up", value))
}

fn recolor(this: &Pattern, call: &mut Call) -> Result<Pattern> {
    let states: [State; 256] = call.next("states", |value| {
        let Value::Table(changes) = value else { return Ok([state(value)?; 256]) };
        let mut states = std::array::from_fn(|same| same as State);
        for change in changes.pairs() {
            let (from, to) = change?;
            states[usize::from(live_state(&from)?)] = state(&to)?;
        }
        Ok(states)
    })?;
    Ok(this.with(this.cells().map_states(|state| states[usize::from(state)])))
}

fn strip_marks(this: &Pattern, call: &mut Call) -> Result<Pattern> {
    let (plain, warning) = marks::strip(&this.0.snapshot).or_fault()?;
    super::warn_of(call.lua, warning.as_slice());
    Ok(Pattern(plain.into()))
}

fn step(this: &Pattern, call: &mut Call) -> Result<Pattern> {
    let generations = call.optional("generations", integer)?.unwrap_or(1.into());
    let engine = &Host::of(call.lua).engine;
    let mut world = cellarium_engine::World::new(&this.0.snapshot, engine).or_fault()?;
    advance(&mut world, &generations)?;
    Ok(Pattern(world.snapshot().into()))
}

fn bounds(this: &Pattern, call: &mut Call) -> Result<MultiValue> {
    let Some(Bounds { x, y, width, height }) = this.cells().bounds() else {
        return call.lua.pack_multi(Value::Nil);
    };
    call.lua.pack_multi((Exact(x), Exact(y), Exact(width.into()), Exact(height.into())))
}

fn get(this: &Pattern, call: &mut Call) -> Result<State> {
    let (x, y) = (call.next("x", integer)?, call.next("y", integer)?);
    let word = |value: &BigInt| {
        i64::try_from(value).ok().filter(|it| it.unsigned_abs() <= Point::LIMIT as u64)
    };
    let (Some(x), Some(y)) = (word(&x), word(&y)) else {
        let size = this.0.snapshot.automaton.topology().size();
        if size.width.is_some() && word(&x).is_none() || size.height.is_some() && word(&y).is_none()
        {
            return Err(fault("the position is more than 2^60 beyond the grid"));
        }
        return Ok(this.cells().shift(-x, -y).get(Point::ORIGIN));
    };
    let cell = this.0.snapshot.automaton.cell_at(Point::new(x, y)).or_fault()?;
    Ok(cell.map_or(0, |at| this.cells().get(at)))
}

fn count(this: &Pattern, call: &mut Call) -> Result<Exact> {
    let wanted = call.next("state", live_state)?;
    Ok(Exact(this.cells().counts(256).swap_remove(wanted.into()).into()))
}

fn cells(this: &Pattern, call: &mut Call) -> Result<Function> {
    let mut cells = listed(this.cells())?.into_iter();
    super::weigh(call.lua, size_of_val(cells.as_slice()))?;
    call.lua.create_function_mut(move |lua, ()| match cells.next() {
        Some((at, state)) => lua.pack_multi((at.x, at.y, state)),
        None => lua.pack_multi(Value::Nil),
    })
}

fn save(this: &Pattern, call: &mut Call) -> Result<()> {
    let path = call.next("path", path)?;
    let format = call.get::<Option<Format>>("format")?.map_or_else(|| Format::of(&path), Ok);
    Host::of(call.lua).library.check_replaceable(&path).or_fault()?;
    let warnings = this.0.save_as(format.or_fault()?, Output::create(&path).or_fault()?);
    super::warn_of(call.lua, &warnings.or_fault()?);
    Ok(())
}

fn equals(call: &mut Call) -> Result<bool> {
    let (ours, theirs) = (as_object::<Pattern>(&call.value()), as_object::<Pattern>(&call.value()));
    Ok(ours.zip(theirs).is_some_and(|(ours, theirs)| ours.cells() == theirs.cells()))
}

/// RLE on one line, with no header: it fits in a record, and reads back as a PATTERN.
fn to_text(this: &Pattern) -> String {
    let population = this.cells().population();
    let bare = Snapshot::new(this.0.snapshot.automaton.rule().clone(), this.cells().clone());
    let rle = (population <= MAX_PRINTED.into()).then(|| Document::from(bare).to_rle().ok());
    let Some(rle) = rle.flatten() else { return format!("a pattern of {population} cells") };
    let lines = rle.lines().filter(|line| !line.starts_with('#')).skip(1);
    lines.take_while(|line| !line.starts_with('@')).collect()
}
