//! The `cellarium` module.
//!
//! Each function is a thin front on the library function that the command line uses too, and
//! takes the same serde options. `scripts/library/cellarium.lua` declares them all for editors.

mod analysis;
mod internals;
pub(crate) mod output;
mod parallel;
mod parcel;
pub(crate) mod pattern;
mod pictures;
mod rule;
mod search;
mod setting;
mod shapes;
pub(crate) mod source;
pub(crate) mod world;

use std::rc::Rc;

use mlua::{Function, Lua, Result, Table, Value};

use crate::big::{self, Exact};
use crate::call::{self, Call, Class, Native, Returns};
use crate::error::OWN_CHUNK;
use crate::script::Host;

/// The native functions. The prelude adds `arguments` and `progress`.
const FUNCTIONS: &[Native] = &[
    ("pattern", source::pattern),
    ("draw", source::draw),
    ("soup", source::soup),
    ("world", world::new),
    ("rule", rule::new),
    ("rules", rule::range),
    ("random_rule", rule::random),
    ("classify", analysis::classify),
    ("classify_all", analysis::classify_all),
    ("census", search::census),
    ("merge", search::merge),
    ("sweep", search::sweep),
    ("render", pictures::render),
    ("animation", pictures::animation),
    ("plot", pictures::plot),
    ("gallery", pictures::gallery),
    ("write", output::write),
    ("list", output::list),
    ("map", parallel::map),
    ("integer", integer),
];

/// Sets a script's Lua state up, and gives the functions that the prelude has for Rust.
pub(crate) fn install(lua: &Lua) -> Result<Table> {
    pattern::Pattern::register(lua)?;
    world::World::register(lua)?;
    rule::Rule::register(lua)?;
    pictures::Animation::register(lua)?;
    // Kept aside, since a script may use these names for its own things.
    let globals = lua.globals();
    for name in ["collectgarbage", "math", "tostring"] {
        lua.set_named_registry_value(name, globals.get::<Value>(name)?)?;
    }
    lua.set_named_registry_value("stdout", globals.get::<Table>("io")?.get::<Value>("stdout")?)?;

    let (module, internals) = (call::library(lua, FUNCTIONS)?, internals::library(lua)?);
    lua.set_named_registry_value("internals", &internals)?;
    module.set("version", env!("CARGO_PKG_VERSION"))?;
    own_chunk(lua, include_str!("arguments.lua"))?.call::<()>((&module, &internals))?;
    let prelude = own_chunk(lua, include_str!("prelude.lua"))?.call((module, internals))?;
    lua.set_app_data(Rc::new(parcel::Builtins::of(lua)?));
    Ok(prelude)
}

fn own_chunk(lua: &Lua, code: &str) -> Result<Function> {
    lua.load(code).set_name(OWN_CHUNK).into_function()
}

fn integer(call: &mut Call) -> Returns {
    let value = call.next("value", big::integer)?;
    call.give(Exact(value))
}

/// Tells Lua's collector about memory that an object holds outside Lua, or it would never hurry.
fn weigh(lua: &Lua, bytes: usize) -> Result<()> {
    let collect: Function = lua.named_registry_value("collectgarbage")?;
    collect.call(("step", bytes.div_ceil(1024).clamp(1, 1 << 20)))
}

/// A function of Lua's `math` library.
fn math(lua: &Lua, name: &str) -> Result<Function> {
    lua.named_registry_value::<Table>("math")?.get(name)
}

/// Passes on what a reader or a writer had to say.
fn warn_of(lua: &Lua, warnings: &[String]) {
    warnings.iter().for_each(|warning| Host::of(lua).console.warn(warning));
}
