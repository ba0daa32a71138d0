//! Worlds: patterns in motion, which change in place. Scripts and detector plugins both have them.

use cellarium_core::{BigInt, Bounds, Point, State};
use mlua::{AnyUserData, Result};

use crate::big::{Exact, coordinate, integer};
use crate::call::{Call, Members};
use crate::error::OrFault;

pub(crate) struct World {
    pub world: cellarium_engine::World,
    pub options: cellarium_engine::Options,
}

/// Adds the members that run and read a world. Its fields are the keys that `run` prints.
pub(crate) fn add_common_members(class: &mut Members<World>) {
    class.field("rule", |this| this.world.automaton().to_string());
    class.field("generation", |this| Exact(this.world.signed_generation()));
    class.field("population", |this| Exact(this.world.population().into()));
    class.field("engine", |this| this.world.engine().to_string());
    add_bounds(class, |this| this.world.bounds());
    class.function("step", step);
    class.method("get", get);
}

/// Adds the fields `x`, `y`, `width` and `height`, which are nil if there are no cells.
pub(crate) fn add_bounds<T: 'static>(class: &mut Members<T>, bounds: fn(&T) -> Option<Bounds>) {
    class.field("x", move |this| Some(Exact(bounds(this)?.x)));
    class.field("y", move |this| Some(Exact(bounds(this)?.y)));
    class.field("width", move |this| Some(Exact(bounds(this)?.width.into())));
    class.field("height", move |this| Some(Exact(bounds(this)?.height.into())));
}

fn step(call: &mut Call) -> Result<AnyUserData> {
    let object = call.object::<World>()?;
    let generations = call.optional("generations", integer)?.unwrap_or(1.into());
    advance(&mut object.borrow_mut::<World>()?.world, &generations)?;
    Ok(object)
}

/// Runs a world forward or, for a negative number, backward.
pub(crate) fn advance(world: &mut cellarium_engine::World, generations: &BigInt) -> Result<()> {
    match *generations < BigInt::ZERO {
        true => world.rewind(generations.magnitude()).or_fault(),
        false => world.advance(generations.magnitude()).or_fault(),
    }
}

/// The next two arguments as a position.
pub(crate) fn point(call: &mut Call) -> Result<Point> {
    Ok(Point::new(call.next("x", coordinate)?, call.next("y", coordinate)?))
}

fn get(this: &World, call: &mut Call) -> Result<State> {
    let cell = this.world.automaton().cell_at(point(call)?).or_fault()?;
    Ok(cell.map_or(0, |at| this.world.get(at)))
}
