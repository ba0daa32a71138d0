//! Detector plugins, which add keys to the records of `classify`.

use std::sync::Arc;

use cellarium_analysis::Classification;
use cellarium_core::Snapshot;
use cellarium_engine::Options;
use cellarium_io::Library;
use mlua::{Function, Result, Value};
use serde_json::{Map, Value as Json};

use super::meter::MAX_TIME;
use super::sandbox::{Copies, PluginFile, Sandbox, at_function};
use crate::call::{Call, Class, Field, Native, Returns, function, wrong};
use crate::data::{to_json, to_lua};
use crate::error::{Error, OrFault, Report, fault, unknown};
use crate::fields::Fields;
use crate::module::world::{self, Running};

/// The world that a detector is given may take this many bytes.
const MAX_WORLD_MEMORY: usize = 512 << 20;

/// A plugin that looks at each classified pattern and adds keys to its record.
#[derive(Clone, Debug)]
pub struct Detector {
    source: Arc<PluginFile>,
    keys: Vec<String>,
}

struct Opened {
    keys: Vec<String>,
    detect: Function,
    sandbox: Sandbox,
}

thread_local!(static COPIES: Copies<Opened> = const { Copies::new() });

fn open(source: &PluginFile) -> Result<Opened> {
    let sandbox = Sandbox::open(source)?;
    Specimen::register(&sandbox.lua)?;
    let mut fields = Fields::new("field", Some(&sandbox.table))?;
    fields.get::<String>("name")?;
    fields.get::<String>("description")?;
    let given = fields.get("keys")?.zip(fields.read("detect", function)?);
    fields.finish()?;
    let (keys, detect) =
        given.ok_or_else(|| fault("a detector needs the list `keys` and the function `detect`"))?;
    Ok(Opened { keys, detect, sandbox })
}

impl Detector {
    /// The detector in the plugin of this name or path.
    pub fn load(library: &Library, name: &str) -> std::result::Result<Detector, Error> {
        let source = super::find(library, name)?;
        let keys = open(&source).map_err(|error| source.blame(&error))?.keys;
        Ok(Detector { source, keys })
    }

    fn run(
        &self,
        record: &Classification,
        start: &Snapshot,
        options: &Options,
    ) -> Result<Map<String, Json>> {
        let opened = COPIES.with(|copies| copies.get(&self.source, || open(&self.source)))?;
        let Opened { keys, detect, sandbox } = &*opened;
        let mut options = options.clone();
        options.memory = options.memory.min(MAX_WORLD_MEMORY);
        // The time is this thread's, so no other may help.
        (options.cancel, options.threads) = (options.cancel.after_cpu_time(MAX_TIME), 1);
        let world = cellarium_engine::World::new(start, &options).or_fault()?;
        let specimen = sandbox.lua.create_any_userdata(Specimen(world))?;
        let found = sandbox.call(detect, (to_lua(&sandbox.lua, record)?, &specimen));
        // The sandbox does not count a world's memory, so the plugin may not collect them.
        specimen.destroy()?;

        let mut added: Map<_, _> = keys.iter().map(|key| (key.clone(), Json::Null)).collect();
        let found: Value = found?;
        let misfit = |error: mlua::Error| at_function(detect, Report::of(&error).message);
        match to_json(&found).map_err(misfit)? {
            Json::Object(entries) => added.extend(entries),
            Json::Array(items) if items.is_empty() => {}
            Json::Null => {}
            _ => return Err(misfit(wrong("a table of keys and values", &found))),
        }
        match added.keys().nth(keys.len()) {
            Some(stray) => Err(misfit(unknown("key", stray, keys))),
            None => Ok(added),
        }
    }
}

impl cellarium_search::batch::Detector for Detector {
    fn keys(&self) -> &[String] {
        &self.keys
    }

    fn detect(
        &self,
        record: &Classification,
        start: &Snapshot,
        options: &Options,
    ) -> std::result::Result<Map<String, Json>, String> {
        self.run(record, start, options).map_err(|error| self.source.blame(&error).to_string())
    }
}

/// A world that can only be run and read.
struct Specimen(cellarium_engine::World);

impl Running for Specimen {
    fn world(&self) -> &cellarium_engine::World {
        &self.0
    }

    fn world_mut(&mut self) -> &mut cellarium_engine::World {
        &mut self.0
    }
}

impl Class for Specimen {
    const NAME: &'static str = "world";
    const FIELDS: &'static [Field<Specimen>] = &world::fields();
    const METHODS: &'static [Native] =
        &[("step", world::step::<Specimen>), ("get", world::get::<Specimen>), ("cells", cells)];
}

/// The cells are copied into Lua, where they count against the plugin's memory.
fn cells(call: &mut Call) -> Returns {
    let pattern = call.this::<Specimen>()?.0.pattern();
    let list = call.lua.create_table()?;
    for (at, state) in pattern.cells().or_fault()? {
        list.raw_push([at.x, at.y, state.into()])?;
    }
    call.give(list)
}
