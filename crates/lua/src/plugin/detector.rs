//! Detector plugins, which add keys to the records of a search.

use std::sync::Arc;

use cellarium_analysis::Classification;
use cellarium_core::Snapshot;
use cellarium_engine::Options;
use cellarium_io::Library;
use cellarium_search::query::{self, Detectors};
use mlua::{Function, Result, Table, Value};
use serde_json::Value as Json;

use super::meter::MAX_TIME;
use super::sandbox::{PluginFile, Sandbox, at_function};
use crate::call::{self, Call, function};
use crate::data::{Record, to_json, to_lua};
use crate::error::{Error, OrFault, fault, message_of, unknown, wrong};
use crate::world::{self, World};

/// The world that a detector is given may take this many bytes.
const MAX_WORLD_MEMORY: usize = 512 << 20;

/// A plugin that looks at each classified pattern and adds keys to its record.
#[derive(Clone, Debug)]
struct Detector {
    source: Arc<PluginFile>,
    keys: Vec<String>,
}

/// The plugin's keys, its function, and the sandbox that it lives in.
fn open(source: &PluginFile) -> Result<(Vec<String>, Function, Sandbox)> {
    let sandbox = Sandbox::open(source)?;
    call::register(&sandbox.lua, "world", |class| {
        world::add_common_members(class);
        class.method("cells", cells);
    })?;
    let mut fields = sandbox.fields()?;
    let given = fields.get("keys")?.zip(fields.read("detect", function)?);
    fields.finish()?;
    let (keys, detect) =
        given.ok_or_else(|| fault("a detector needs the list `keys` and the function `detect`"))?;
    Ok((keys, detect, sandbox))
}

/// The detectors in the plugins of these names or paths.
pub fn detectors(library: &Library, names: &[String]) -> std::result::Result<Detectors, Error> {
    let load =
        |name: &String| Ok(Arc::new(Detector::load(library, name)?) as Arc<dyn query::Detector>);
    names.iter().map(load).collect::<std::result::Result<_, _>>().map(Detectors)
}

impl Detector {
    /// The detector in the plugin of this name or path.
    fn load(library: &Library, name: &str) -> std::result::Result<Detector, Error> {
        let source = super::find(library, name)?;
        let (keys, ..) = open(&source).map_err(|error| Error::Failed(source.blame(&error)))?;
        Ok(Detector { source, keys })
    }

    fn run(&self, record: &Classification, start: &Snapshot, options: &Options) -> Result<Record> {
        let (keys, detect, sandbox) = &*self.source.per_thread(open)?;
        let mut options = options.clone();
        options.memory = options.memory.min(MAX_WORLD_MEMORY);
        // The limit counts only this thread's CPU time, so the world may not use other threads.
        (options.cancel, options.threads) = (options.cancel.after_cpu_time(MAX_TIME), 1);
        let world = cellarium_engine::World::new(start, &options).or_fault()?;
        let specimen = sandbox.lua.create_any_userdata(World { world, options })?;
        let found = sandbox.call(detect, (to_lua(&sandbox.lua, record)?, &specimen));
        // The sandbox does not count a world's memory, so the plugin must not keep the world.
        specimen.destroy()?;

        let mut added: Record = keys.iter().map(|key| (key.clone(), Json::Null)).collect();
        let found: Value = found?;
        let misfit = |error: mlua::Error| at_function(detect, message_of(&error));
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

impl query::Detector for Detector {
    fn keys(&self) -> &[String] {
        &self.keys
    }

    fn detect(
        &self,
        record: &Classification,
        start: &Snapshot,
        options: &Options,
    ) -> std::result::Result<Record, String> {
        self.run(record, start, options).map_err(|error| self.source.blame(&error))
    }
}

/// The cells are copied into Lua, where they count against the plugin's memory.
fn cells(this: &World, call: &mut Call) -> Result<Table> {
    let pattern = this.world.pattern();
    let list = call.lua.create_table()?;
    for (at, state) in pattern.cells().or_fault()? {
        list.raw_push([at.x, at.y, state.into()])?;
    }
    Ok(list)
}
