//! The options that mean the same in every function that has them.

use std::ffi::OsStr;
use std::num::NonZeroUsize;

use cellarium_core::Automaton;
use cellarium_engine::Options;
use cellarium_io::{Document, Overrides};
use cellarium_system::Memory;
use mlua::{Lua, Result, Value};

use super::pattern::Pattern;
use super::rule::Rule;
use crate::call::as_object;
use crate::error::{OrFault, wrong};
use crate::fields::Fields;
use crate::script::Host;
use crate::world::World;

/// The most threads that an option may ask for.
const MAX_THREADS: usize = 1024;

/// A rule as a script gives it.
#[derive(Clone)]
pub(super) enum Choice {
    Text(String),
    Ready(Automaton),
}

impl Choice {
    /// A string, a rule, or a pattern or world whose rule is meant.
    pub fn read(value: &Value) -> Result<Choice> {
        Ok(Choice::Ready(match value {
            Value::String(text) => return Ok(Choice::Text(text.to_string_lossy())),
            _ if let Some(rule) = as_object::<Rule>(value) => rule.0.clone(),
            _ if let Some(pattern) = as_object::<Pattern>(value) => {
                pattern.0.snapshot.automaton.clone()
            }
            _ if let Some(world) = as_object::<World>(value) => world.world.automaton().clone(),
            _ => return Err(wrong("a rule or a string", value)),
        }))
    }
}

/// The options `rule` and `topology`.
#[derive(Clone, Default)]
pub(super) struct Setting {
    pub rule: Option<Choice>,
    pub topology: Option<String>,
}

impl Setting {
    pub fn read(options: &mut Fields) -> Result<Setting> {
        let rule = options.read("rule", Choice::read)?;
        Ok(Setting { rule, topology: options.get("topology")? })
    }

    /// This setting, with the command line's `-r` and `-t` where it is silent.
    pub fn or_host(&self, lua: &Lua) -> Setting {
        let host = Host::of(lua);
        Setting {
            rule: self.rule.clone().or(host.rule.clone().map(Choice::Ready)),
            topology: self.topology.clone().or(host.topology.clone()),
        }
    }

    /// The rule and grid that this setting asks for; where it is silent, those of `own`.
    pub fn automaton(&self, lua: &Lua, own: &Automaton) -> Result<Automaton> {
        let library = &Host::of(lua).library;
        let ready = match &self.rule {
            Some(Choice::Text(rule)) => {
                return library.automaton(rule, self.topology.as_deref()).or_fault();
            }
            Some(Choice::Ready(ready)) => ready,
            None => own,
        };
        match &self.topology {
            Some(topology) => library.on_topology(ready.rule(), topology).or_fault(),
            None => Ok(ready.clone()),
        }
    }

    /// The rule and grid of a new pattern: this setting's, the command line's, or else Life.
    pub fn fresh(&self, lua: &Lua) -> Result<Automaton> {
        self.or_host(lua).automaton(lua, &Automaton::default())
    }

    /// This setting in the form that the readers of pattern files take.
    pub fn overrides(&self, lua: &Lua) -> Overrides {
        let Setting { rule, topology } = self.or_host(lua);
        match rule {
            Some(Choice::Ready(automaton)) => Overrides::new(None, topology).with_rule(automaton),
            Some(Choice::Text(rule)) => Overrides::new(Some(rule), topology),
            None => Overrides::new(None, topology),
        }
    }

    /// Reads a PATTERN.
    pub fn load(&self, lua: &Lua, pattern: &OsStr) -> Result<Document> {
        let document = Host::of(lua).library.load(pattern, &self.overrides(lua)).or_fault()?;
        super::warn_of(lua, &document.warnings);
        Ok(document)
    }

    /// Gives a pattern this rule and grid. If the grid's size changes and it lies outside, it is
    /// centered.
    pub fn apply(&self, lua: &Lua, mut document: Document) -> Result<Document> {
        let snapshot = &mut document.snapshot;
        let before = snapshot.automaton.topology().size();
        snapshot.automaton = self.automaton(lua, &snapshot.automaton)?;
        if snapshot.automaton.topology().size() != before {
            snapshot.center_if_outside();
        }
        Ok(document)
    }
}

/// The options `engine`, `threads` and `memory`.
pub(super) fn engine(lua: &Lua, options: &mut Fields) -> Result<Options> {
    let mut engine = Host::of(lua).engine.clone();
    engine.engine = options.get("engine")?.unwrap_or(engine.engine);
    engine.threads = threads(lua, options)?;
    engine.memory = options.get::<Memory>("memory")?.map_or(engine.memory, |memory| memory.0);
    Ok(engine)
}

/// The option `threads`.
pub(super) fn threads(lua: &Lua, options: &mut Fields) -> Result<usize> {
    let asked = options.get::<NonZeroUsize>("threads")?;
    Ok(asked.map_or(Host::of(lua).engine.threads, |threads| threads.get().min(MAX_THREADS)))
}
