//! The `cellarium` module.
//!
//! Each function is a thin front on the library function that the command line uses too, and
//! takes the same serde options. `scripts/library/cellarium.lua` declares them all for editors.

mod analysis;
mod hunt;
mod internals;
mod interpreter;
mod measure;
mod output;
mod parallel;
mod parcel;
mod pattern;
mod pictures;
mod query;
mod rule;
mod search;
mod setting;
mod shapes;
mod source;
mod world;

pub use interpreter::Interpreter;
use mlua::{Function, Lua, Result, Table, Value};

use crate::big::{self, Exact};
use crate::call::{self, Natives};
use crate::error::OWN_CHUNK;
use crate::script::Host;

/// Sets a script's Lua state up, and gives the module and the table of [`internals`].
fn install(lua: &Lua) -> Result<(Table, Table)> {
    call::register(lua, "pattern", pattern::add_members)?;
    call::register(lua, "world", world::add_members)?;
    call::register(lua, "rule", rule::add_members)?;
    call::register(lua, "animation", pictures::add_members)?;
    // Kept aside, since a script may use these names for its own things.
    let globals = lua.globals();
    for name in ["collectgarbage", "math", "tostring"] {
        lua.set_named_registry_value(name, globals.get::<Value>(name)?)?;
    }
    lua.set_named_registry_value("stdout", globals.get::<Table>("io")?.get::<Value>("stdout")?)?;

    let (module, internals) = (lua.create_table()?, lua.create_table()?);
    // The Lua files add `arguments`, `need` and `progress`.
    let natives = Natives(lua, &module);
    natives.add("pattern", source::pattern)?;
    natives.add("draw", source::draw)?;
    natives.add("from_rows", measure::from_rows)?;
    natives.add("soup", source::soup)?;
    natives.add("world", world::new)?;
    natives.add("rule", rule::new)?;
    natives.add("rules", rule::range)?;
    natives.add("random_rule", rule::random)?;
    natives.add("classify", analysis::classify)?;
    natives.add("classify_all", analysis::classify_all)?;
    natives.add("census", search::census)?;
    natives.add("merge", search::merge)?;
    natives.add("sweep", search::sweep)?;
    natives.add("hunt", hunt::hunt)?;
    natives.add("render", pictures::render)?;
    natives.add("animation", pictures::animation)?;
    natives.add("plot", pictures::plot)?;
    natives.add("heatmap", pictures::heatmap)?;
    natives.add("gallery", pictures::gallery)?;
    natives.add("write", output::write)?;
    natives.add("list", output::list)?;
    natives.add("map", parallel::map)?;
    natives.add("integer", |call| call.next("value", big::integer).map(Exact))?;
    internals::add_functions(Natives(lua, &internals))?;
    internals.set("system", std::env::consts::OS)?;
    lua.set_named_registry_value("internals", &internals)?;
    module.set("version", env!("CARGO_PKG_VERSION"))?;
    own_chunk(lua, include_str!("arguments.lua"))?.call::<()>((&module, &internals))?;
    own_chunk(lua, include_str!("prelude.lua"))?.call::<()>((&module, &internals))?;
    lua.set_app_data(parcel::StandardValues::collect(lua)?);
    Ok((module, internals))
}

fn own_chunk(lua: &Lua, code: &str) -> Result<Function> {
    lua.load(code).set_name(OWN_CHUNK).into_function()
}

/// Tells Lua's collector about memory that an object holds outside Lua, so that it runs in time.
fn weigh(lua: &Lua, bytes: usize) -> Result<()> {
    let collect: Function = lua.named_registry_value("collectgarbage")?;
    collect.call(("step", bytes.div_ceil(1024).clamp(1, 1 << 20)))
}

/// A function of Lua's `math` library.
fn math(lua: &Lua, name: &str) -> Result<Function> {
    lua.named_registry_value::<Table>("math")?.get(name)
}

/// Shows the warnings from reading or writing a file.
fn warn_of(lua: &Lua, warnings: &[String]) {
    warnings.iter().for_each(|warning| Host::of(lua).console.warn(warning));
}
