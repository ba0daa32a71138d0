//! Worlds: patterns in motion, which change in place.

use cellarium_core::{BigUint, Point, Snapshot};
use cellarium_engine::{self as engine, Options};
use cellarium_io::Library;
use mlua::{IntoLua, Result};

use super::pattern::{Pattern, distance, edge, listed};
use super::setting::{self, Choice, Setting};
use super::source;
use crate::big::{Exact, coordinate, natural, state};
use crate::call::{Call, Class, Field, Native, Returns, function};
use crate::data::to_lua;
use crate::error::{OrFault, fault};

/// Pasting more cells than this starts the engine afresh, which is then quicker than setting each.
const MAX_PASTED_SINGLY: u32 = 4096;

pub(crate) struct World {
    world: engine::World,
    options: Options,
}

/// A class whose objects are worlds. Detector plugins get one that can do less.
pub(crate) trait Running: Class {
    fn world(&self) -> &engine::World;
    fn world_mut(&mut self) -> &mut engine::World;
}

impl Running for World {
    fn world(&self) -> &engine::World {
        &self.world
    }

    fn world_mut(&mut self) -> &mut engine::World {
        &mut self.world
    }
}

/// The keys of the record that `run` prints.
pub(crate) const fn fields<T: Running>() -> [Field<T>; 8] {
    [
        ("rule", |lua, this| this.world().automaton().to_string().into_lua(lua)),
        ("generation", |lua, this| Exact(this.world().generation().into()).into_lua(lua)),
        ("population", |lua, this| Exact(this.world().population().into()).into_lua(lua)),
        ("x", |lua, this| edge::<0>(this.world().bounds()).into_lua(lua)),
        ("y", |lua, this| edge::<1>(this.world().bounds()).into_lua(lua)),
        ("width", |lua, this| edge::<2>(this.world().bounds()).into_lua(lua)),
        ("height", |lua, this| edge::<3>(this.world().bounds()).into_lua(lua)),
        ("engine", |lua, this| this.world().engine().to_string().into_lua(lua)),
    ]
}

impl Class for World {
    const NAME: &'static str = "world";
    const FIELDS: &'static [Field<World>] = &fields();
    const METHODS: &'static [Native] = &[
        ("step", step::<World>),
        ("run_until", run_until),
        ("run_until_stable", run_until_stable),
        ("get", get::<World>),
        ("set", set),
        ("paste", paste),
        ("set_rule", set_rule),
        ("pattern", snapshot),
        ("__tostring", to_text),
    ];
}

impl World {
    /// Goes on from another snapshot. If that fails, nothing changes.
    fn restart(&mut self, snapshot: &Snapshot) -> Result<()> {
        self.world = engine::World::new(snapshot, &self.options).or_fault()?;
        Ok(())
    }
}

pub(super) fn new(call: &mut Call) -> Returns {
    let (lua, (source, mut options)) = (call.lua, call.subject_and_options("pattern")?);
    let setting = Setting::read(&mut options)?;
    let generation = options.read("generation", natural)?;
    let engine = setting::engine(lua, &mut options)?;
    options.finish()?;

    let mut start = match source {
        Some(source) => source::read_under(lua, &source, &setting)?.snapshot,
        None => Snapshot::new(setting.fresh(lua)?, Default::default()),
    };
    start.generation = generation.unwrap_or(start.generation);
    let world = engine::World::new(&start, &engine).or_fault()?;
    super::weigh(lua, (64 << 10) + 128 * start.pattern.tree().size())?;
    call.give(lua.create_any_userdata(World { world, options: engine })?)
}

pub(crate) fn step<T: Running>(call: &mut Call) -> Returns {
    let object = call.object::<T>()?;
    let generations = call.optional("generations", natural)?.unwrap_or(1u8.into());
    object.borrow_mut::<T>()?.world_mut().advance(&generations).or_fault()?;
    call.give(object)
}

fn run_until(call: &mut Call) -> Returns {
    let (object, condition) = (call.object::<World>()?, call.next("condition", function)?);
    let mut options = call.options()?;
    let mut left = options.read("generations", natural)?;
    let stride = options.read("step", natural)?.unwrap_or(1u8.into());
    options.finish()?;
    if stride == BigUint::ZERO {
        return Err(fault("bad option `step`: expected 1 or more, got 0"));
    }
    while !condition.call::<bool>(&object)? {
        let generations = left.as_ref().map_or(&stride, |left| left.min(&stride)).clone();
        if generations == BigUint::ZERO {
            return call.give(false);
        }
        let mut this = object.borrow_mut::<World>()?;
        this.options.cancel.check().or_fault()?;
        this.world.advance(&generations).or_fault()?;
        left = left.map(|left| left - generations);
    }
    call.give(true)
}

fn run_until_stable(call: &mut Call) -> Returns {
    let World { world, options } = &mut *call.this_mut::<World>()?;
    let budget = call.options()?.rest()?;
    let found = cellarium_analysis::until_stable(world, &budget, options).or_fault()?;
    call.give(to_lua(call.lua, &found)?)
}

fn point(call: &mut Call) -> Result<Point> {
    Ok(Point::new(call.next("x", coordinate)?, call.next("y", coordinate)?))
}

pub(crate) fn get<T: Running>(call: &mut Call) -> Returns {
    let (this, at) = (call.this::<T>()?, point(call)?);
    let cell = this.world().automaton().cell_at(at).or_fault()?;
    call.give(cell.map_or(0, |at| this.world().get(at)))
}

fn set(call: &mut Call) -> Returns {
    let (object, at) = (call.object::<World>()?, point(call)?);
    let state = call.optional("state", state)?.unwrap_or(1);
    object.borrow_mut::<World>()?.world.set(at, state).or_fault()?;
    call.give(object)
}

fn paste(call: &mut Call) -> Returns {
    let (object, lua) = (call.object::<World>()?, call.lua);
    let automaton = object.borrow::<World>()?.world.automaton().clone();
    let cells = call.next("pattern", |value| source::read_cells(lua, value, &automaton))?;
    let dx = call.optional("dx", distance)?.unwrap_or_default();
    let dy = call.optional("dy", distance)?.unwrap_or_default();
    let pasted = Snapshot::new(automaton, cells.shift(dx, dy));
    pasted.check().or_fault()?;

    let mut this = object.borrow_mut::<World>()?;
    let is_near = pasted.pattern.bounds().is_none_or(|bounds| bounds.to_rect().is_some());
    if is_near && pasted.pattern.population() <= MAX_PASTED_SINGLY.into() {
        for (at, state) in listed(&pasted.pattern)? {
            this.world.set(at, state).or_fault()?;
        }
    } else {
        let mut snapshot = this.world.snapshot();
        snapshot.pattern = snapshot.pattern.union(&pasted.pattern);
        this.restart(&snapshot)?;
    }
    call.give(&object)
}

fn set_rule(call: &mut Call) -> Returns {
    let object = call.object::<World>()?;
    let rule = Some(call.next("rule", Choice::read)?);
    let setting = Setting { rule, topology: call.get("topology")? };
    let mut this = object.borrow_mut::<World>()?;
    let mut snapshot = this.world.snapshot();
    let new = setting.automaton(call.lua, &snapshot.automaton)?;
    snapshot.automaton = if setting.topology.is_some() {
        new
    } else {
        Library::change_rule(&snapshot.automaton, new)
    };
    this.restart(&snapshot)?;
    call.give(&object)
}

fn snapshot(call: &mut Call) -> Returns {
    let snapshot = call.this::<World>()?.world.snapshot();
    call.give(Pattern(snapshot.into()))
}

fn to_text(call: &mut Call) -> Returns {
    let world = &call.this::<World>()?.world;
    let (rule, generation, cells) = (world.automaton(), world.generation(), world.population());
    call.give(format!("a world of {cells} cells at generation {generation} of {rule}"))
}
