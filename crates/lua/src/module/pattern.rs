//! Patterns: immutable cells, together with the rule, grid and generation that they came with.

use cellarium_core::{
    Automaton, BigInt, Bounds, Cell, Integer, Pattern as Cells, Point, Snapshot, State,
};
use cellarium_io::Document;
use cellarium_io::output::Output;
use cellarium_notation::pattern::Format;
use mlua::{IntoLua, Lua, Result, Value};

use super::{analysis, shapes, source};
use crate::big::{Exact, integer, natural, state};
use crate::call::{Call, Class, Field, Native, Returns, path, wrong};
use crate::error::{OrFault, fault};
use crate::script::Host;

/// Work that goes cell by cell takes patterns of at most this many.
const MAX_LISTED: u64 = 1 << 26;

/// `tostring` gives the RLE of patterns up to this many cells.
const MAX_PRINTED: u64 = 100_000;

#[derive(Clone)]
pub(crate) struct Pattern(pub Document);

impl Class for Pattern {
    const NAME: &'static str = "pattern";
    const FIELDS: &'static [Field<Pattern>] = &[
        ("name", |lua, this| this.0.name.as_deref().into_lua(lua)),
        ("comments", |lua, this| this.0.comments.clone().into_lua(lua)),
        ("rule", |lua, this| this.0.snapshot.automaton.to_string().into_lua(lua)),
        ("generation", |lua, this| Exact(this.0.snapshot.generation.clone().into()).into_lua(lua)),
        ("population", |lua, this| Exact(this.cells().population().into()).into_lua(lua)),
        ("x", |lua, this| edge::<0>(this.cells().bounds()).into_lua(lua)),
        ("y", |lua, this| edge::<1>(this.cells().bounds()).into_lua(lua)),
        ("width", |lua, this| edge::<2>(this.cells().bounds()).into_lua(lua)),
        ("height", |lua, this| edge::<3>(this.cells().bounds()).into_lua(lua)),
    ];
    const METHODS: &'static [Native] = &[
        ("shift", shift),
        ("at_origin", |call| call.this::<Pattern>()?.change(call, Cells::at_origin)),
        ("rotate", shapes::rotate),
        ("flip", shapes::flip),
        ("union", |call| combine(call, Cells::union)),
        ("intersection", |call| combine(call, Cells::intersection)),
        ("difference", |call| combine(call, Cells::difference)),
        ("crop", crop),
        ("recolor", recolor),
        ("step", step),
        ("bounds", bounds),
        ("get", get),
        ("count", count),
        ("cells", cells),
        ("components", shapes::components),
        ("find", shapes::find),
        ("hash", hash),
        ("rle", rle),
        ("apgcode", analysis::apgcode),
        ("save", save),
        ("__add", |call| combine(call, Cells::union)),
        ("__mul", |call| combine(call, Cells::intersection)),
        ("__sub", |call| combine(call, Cells::difference)),
        ("__eq", equals),
        ("__tostring", to_text),
    ];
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

    fn change(&self, call: &Call, change: impl FnOnce(&Cells) -> Cells) -> Returns {
        call.give(self.with(change(self.cells())))
    }
}

/// The x, y, width or height of some bounds.
pub(super) fn edge<const WHICH: usize>(bounds: Option<Bounds>) -> Option<Exact> {
    let Bounds { x, y, width, height } = bounds?;
    [x, y, width.into(), height.into()].into_iter().nth(WHICH).map(Exact)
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

fn shift(call: &mut Call) -> Returns {
    let this = call.this::<Pattern>()?;
    let (dx, dy) = (call.next("dx", distance)?, call.next("dy", distance)?);
    this.change(call, |cells| cells.shift(dx, dy))
}

fn combine(call: &mut Call, operation: fn(&Cells, &Cells) -> Cells) -> Returns {
    let lua = call.lua;
    let ours = Pattern(call.next("pattern", |value| source::read(lua, value))?);
    let automaton = &ours.0.snapshot.automaton;
    // A sum that starts from nothing takes the rule of what is added.
    if ours.cells().is_empty() && *automaton == Automaton::default() {
        let theirs = Pattern(call.next("other", |value| source::read(lua, value))?);
        return theirs.change(call, |theirs| operation(ours.cells(), theirs));
    }
    let theirs = call.next("other", |value| source::read_cells(lua, value, automaton))?;
    ours.change(call, |ours| operation(ours, &theirs))
}

fn crop(call: &mut Call) -> Returns {
    let this = call.this::<Pattern>()?;
    let (x, y) = (call.next("x", distance)?, call.next("y", distance)?);
    let length = |value: &Value| distance(value).and(natural(value));
    let (width, height) = (call.next("width", length)?, call.next("height", length)?);
    this.change(call, |cells| cells.crop(&Bounds { x, y, width, height }))
}

fn live_state(value: &Value) -> Result<State> {
    Some(state(value)?).filter(|&state| state != 0).ok_or_else(|| wrong("a state from 1 up", value))
}

fn recolor(call: &mut Call) -> Returns {
    let this = call.this::<Pattern>()?;
    let states: [State; 256] = call.next("states", |value| {
        let Value::Table(changes) = value else { return Ok([state(value)?; 256]) };
        let mut states = std::array::from_fn(|same| same as State);
        for change in changes.pairs() {
            let (from, to) = change?;
            states[usize::from(live_state(&from)?)] = state(&to)?;
        }
        Ok(states)
    })?;
    this.change(call, |cells| cells.map_states(|state| states[usize::from(state)]))
}

fn step(call: &mut Call) -> Returns {
    let this = call.this::<Pattern>()?;
    let generations = call.optional("generations", natural)?.unwrap_or(1u8.into());
    let engine = &Host::of(call.lua).engine;
    let mut world = cellarium_engine::World::new(&this.0.snapshot, engine).or_fault()?;
    world.advance(&generations).or_fault()?;
    call.give(Pattern(world.snapshot().into()))
}

fn bounds(call: &mut Call) -> Returns {
    match call.this::<Pattern>()?.cells().bounds() {
        Some(Bounds { x, y, width, height }) => {
            call.give((Exact(x), Exact(y), Exact(width.into()), Exact(height.into())))
        }
        None => call.give(Value::Nil),
    }
}

fn get(call: &mut Call) -> Returns {
    let this = call.this::<Pattern>()?;
    let (x, y) = (call.next("x", integer)?, call.next("y", integer)?);
    let word = |value: &BigInt| {
        i64::try_from(value).ok().filter(|it| it.unsigned_abs() <= Point::LIMIT as u64)
    };
    let (Some(x), Some(y)) = (word(&x), word(&y)) else {
        let size = this.0.snapshot.automaton.topology().size();
        if size.width.is_some() && word(&x).is_none() || size.height.is_some() && word(&y).is_none()
        {
            return Err(crate::error::fault("the position is more than 2^60 beyond the grid"));
        }
        return call.give(this.cells().shift(-x, -y).get(Point::ORIGIN));
    };
    let cell = this.0.snapshot.automaton.cell_at(Point::new(x, y)).or_fault()?;
    call.give(cell.map_or(0, |at| this.cells().get(at)))
}

fn count(call: &mut Call) -> Returns {
    let (this, wanted) = (call.this::<Pattern>()?, call.next("state", live_state)?);
    call.give(Exact(this.cells().map_states(|state| (state == wanted).into()).population().into()))
}

fn cells(call: &mut Call) -> Returns {
    let mut cells = listed(call.this::<Pattern>()?.cells())?.into_iter();
    super::weigh(call.lua, size_of_val(cells.as_slice()))?;
    call.give(call.lua.create_function_mut(move |lua, ()| match cells.next() {
        Some((at, state)) => lua.pack_multi((at.x, at.y, state)),
        None => lua.pack_multi(Value::Nil),
    })?)
}

fn hash(call: &mut Call) -> Returns {
    let this = call.this::<Pattern>()?;
    call.give(this.cells().fingerprint())
}

fn rle(call: &mut Call) -> Returns {
    let this = call.this::<Pattern>()?;
    call.give(this.0.to_rle().or_fault()?)
}

fn save(call: &mut Call) -> Returns {
    let (this, path) = (call.this::<Pattern>()?, call.next("path", path)?);
    let format = call.get::<Option<Format>>("format")?.map_or_else(|| Format::of(&path), Ok);
    Host::of(call.lua).library.check_replaceable(&path).or_fault()?;
    let warnings = this.0.save_as(format.or_fault()?, Output::create(&path).or_fault()?);
    super::warn_of(call.lua, &warnings.or_fault()?);
    call.give(())
}

fn equals(call: &mut Call) -> Returns {
    let (ours, theirs) = (Pattern::of(&call.value()), Pattern::of(&call.value()));
    call.give(ours.zip(theirs).is_some_and(|(ours, theirs)| ours.cells() == theirs.cells()))
}

/// RLE on one line, which is a PATTERN again and fits in a record.
fn to_text(call: &mut Call) -> Returns {
    let this = call.this::<Pattern>()?;
    let population = this.cells().population();
    let bare = Snapshot::new(this.0.snapshot.automaton.rule().clone(), this.cells().at_origin());
    let rle = (population <= MAX_PRINTED.into()).then(|| Document::from(bare).to_rle().ok());
    call.give(match rle.flatten() {
        Some(rle) => {
            let lines = rle.lines().filter(|line| !line.starts_with('#')).skip(1);
            lines.take_while(|line| !line.starts_with('@')).collect()
        }
        None => format!("a pattern of {population} cells"),
    })
}
