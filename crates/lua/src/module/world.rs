//! What a script can do with a world, beyond what a detector plugin can.

use cellarium_core::{BigUint, Snapshot};
use cellarium_engine as engine;
use cellarium_io::Library;
use mlua::{AnyUserData, Result, Value};

use super::measure;
use super::pattern::{Pattern, distance, listed};
use super::setting::{self, Choice, Setting};
use super::source;
use crate::big::{natural, state};
use crate::call::{Call, Members, function};
use crate::data::to_lua;
use crate::error::{OrFault, fault};
use crate::world::{self, World, point};

/// Pasting more cells than this starts the engine afresh, which is then quicker than setting each.
const MAX_PASTED_SINGLY: u32 = 4096;

pub(super) fn add_members(class: &mut Members<World>) {
    world::add_common_members(class);
    class.field("background", |this| this.world.background());
    measure::add_members(class, |this| this.world.snapshot());
    class.method("counts", |this, call| measure::counts(call.lua, this.world.counts()));
    class.function("activity", measure::activity);
    class.function("average", measure::average);
    class.function("run_until", run_until);
    class.function("run_until_stable", run_until_stable);
    class.function("set", set);
    class.function("paste", paste);
    class.function("set_rule", set_rule);
    class.method("pattern", |this, _| Ok(Pattern(this.world.snapshot().into())));
    class.method("__tostring", to_text);
}

pub(super) fn new(call: &mut Call) -> Result<AnyUserData> {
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
    lua.create_any_userdata(World { world, options: engine })
}

fn run_until(call: &mut Call) -> Result<bool> {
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
            return Ok(false);
        }
        let mut this = object.borrow_mut::<World>()?;
        this.options.cancel.check().or_fault()?;
        this.world.advance(&generations).or_fault()?;
        left = left.map(|left| left - generations);
    }
    Ok(true)
}

fn run_until_stable(call: &mut Call) -> Result<Value> {
    let World { world, options } = &mut *call.object::<World>()?.borrow_mut()?;
    let budget = call.options()?.rest()?;
    let found = cellarium_analysis::until_stable(world, &budget, options).or_fault()?;
    to_lua(call.lua, &found)
}

fn set(call: &mut Call) -> Result<AnyUserData> {
    let (object, at) = (call.object::<World>()?, point(call)?);
    let state = call.optional("state", state)?.unwrap_or(1);
    object.borrow_mut::<World>()?.world.set(at, state).or_fault()?;
    Ok(object)
}

fn paste(call: &mut Call) -> Result<AnyUserData> {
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
        this.world = engine::World::new(&snapshot, &this.options).or_fault()?;
    }
    Ok(object)
}

fn set_rule(call: &mut Call) -> Result<AnyUserData> {
    let object = call.object::<World>()?;
    let rule = Some(call.next("rule", Choice::read)?);
    let setting = Setting { rule, topology: call.get("topology")? };
    let mut this = object.borrow_mut::<World>()?;
    let mut snapshot = this.world.snapshot();
    let new = setting.automaton(call.lua, &snapshot.automaton)?;
    snapshot.automaton = match setting.topology {
        Some(_) => new,
        None => Library::change_rule(&snapshot.automaton, new),
    };
    this.world = engine::World::new(&snapshot, &this.options).or_fault()?;
    Ok(object)
}

fn to_text(this: &World, _: &mut Call) -> Result<String> {
    let world = &this.world;
    let (rule, generation, cells) =
        (world.automaton(), world.signed_generation(), world.population());
    Ok(format!("a world of {cells} cells at generation {generation} of {rule}"))
}
