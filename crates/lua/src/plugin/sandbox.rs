//! A Lua state in which a stranger's code can do no harm.
//!
//! `sandbox.lua` decides what the code can see, and a [`Meter`] what it may spend.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::{Arc, Weak};

use cellarium_core::Digest;
use mlua::{Function, IntoLuaMulti, Lua, LuaOptions, StdLib, Table, Value};

use super::meter::Meter;
use crate::error::{Error, OWN_CHUNK, describe, fault, message_of};

/// A plugin's Lua values may take this many bytes.
const MAX_MEMORY: usize = 64 << 20;

/// Some code takes quadratic time to compile, so the meter is read after each piece of this size.
const PIECE: usize = 1 << 10;

/// A plugin's error is cut off after this many bytes.
const MAX_MESSAGE: usize = 2000;

/// A plugin's file.
#[derive(Debug)]
pub(super) struct PluginFile {
    pub file: String,
    code: Vec<u8>,
    pub digest: Digest,
}

impl PluginFile {
    pub fn new(file: &str, code: &[u8]) -> Arc<PluginFile> {
        Arc::new(PluginFile {
            file: file.into(),
            code: crate::script::without_preamble(code).into(),
            digest: Digest::of(code),
        })
    }

    /// The file's name without its folder and extension.
    pub fn stem(&self) -> String {
        std::path::Path::new(&self.file).file_stem().unwrap_or_default().to_string_lossy().into()
    }

    /// An error of this plugin, in words that name the file.
    pub fn blame(&self, error: &mlua::Error) -> Error {
        let mut message = message_of(error);
        if message.contains("out of memory") || message.contains("not enough memory") {
            message = format!("the plugin needs more than its {} MB of memory", MAX_MEMORY >> 20);
        }
        if message.len() > MAX_MESSAGE {
            message.replace_range(message.floor_char_boundary(MAX_MESSAGE).., "...");
        }
        // Lua shortens a long path from the left.
        let name = std::path::Path::new(&self.file).file_name().unwrap_or_default();
        let is_placed = message.contains(&format!("{}:", name.display()));
        Error::Failed(if is_placed { message } else { format!("{}: {message}", self.file) })
    }
}

/// A plugin whose file has been run.
pub(super) struct Sandbox {
    /// What the file returned.
    pub table: Table,
    pub lua: Lua,
    meter: Rc<Meter>,
}

impl Sandbox {
    pub fn open(source: &PluginFile) -> mlua::Result<Sandbox> {
        let libraries = StdLib::MATH | StdLib::STRING | StdLib::TABLE;
        let lua = Lua::new_with(libraries, LuaOptions::default())?;
        let meter = Rc::new(Meter::default());
        let (check, retune) = (meter.checker(&lua)?, meter.retuner(&lua)?);
        let globals: Table =
            lua.load(include_str!("sandbox.lua")).set_name(OWN_CHUNK).call((check, retune))?;
        lua.set_memory_limit(MAX_MEMORY)?;
        meter.attach(&lua)?;
        let run = || compile(&lua, source, globals, &meter)?.call(());
        match meter.allow(run)? {
            Value::Table(table) => Ok(Sandbox { table, lua, meter }),
            other => Err(fault(format!("a plugin must return a table, not {}", describe(&other)))),
        }
    }

    /// Calls one of the plugin's functions with a fresh allowance.
    pub fn call<R: mlua::FromLuaMulti>(
        &self,
        function: &Function,
        arguments: impl IntoLuaMulti,
    ) -> mlua::Result<R> {
        self.meter.allow(|| function.call(arguments))
    }

    /// The instructions run since the sandbox was opened.
    pub fn instructions(&self) -> u64 {
        self.meter.total()
    }
}

/// The plugin's file as a function that sees only `globals`.
fn compile(
    lua: &Lua,
    source: &PluginFile,
    globals: Table,
    meter: &Meter,
) -> mlua::Result<Function> {
    let mut pieces = source.code.chunks(PIECE);
    let loaded: (Option<Function>, Value) = lua.scope(|scope| {
        let read = scope.create_function_mut(|lua, ()| {
            meter.check()?;
            pieces.next().map(|piece| lua.create_string(piece)).transpose()
        })?;
        let load: Function = lua.globals().get("load")?;
        load.call((read, format!("@{}", source.file), "t", globals))
    })?;
    match loaded {
        (Some(function), _) => Ok(function),
        (None, Value::Error(error)) => Err(*error),
        (None, message) => Err(fault(message.to_string()?)),
    }
}

/// One thread's copies of plugins. A Lua state stays on the thread that made it.
pub(super) struct Copies<T>(RefCell<Vec<(Weak<PluginFile>, Rc<T>)>>);

impl<T> Copies<T> {
    pub const fn new() -> Copies<T> {
        Copies(RefCell::new(Vec::new()))
    }

    /// This thread's copy of `source`, which `open` makes the first time.
    pub fn get(
        &self,
        source: &Arc<PluginFile>,
        open: impl FnOnce() -> mlua::Result<T>,
    ) -> mlua::Result<Rc<T>> {
        let mut copies = self.0.borrow_mut();
        if let Some((_, copy)) = copies.iter().find(|(of, _)| of.as_ptr() == Arc::as_ptr(source)) {
            return Ok(copy.clone());
        }
        copies.retain(|(of, _)| of.strong_count() > 0);
        let copy = Rc::new(open()?);
        copies.push((Arc::downgrade(source), copy.clone()));
        Ok(copy)
    }
}

/// An error about what a plugin's function returned, placed at the function's first line.
pub(super) fn at_function(function: &Function, message: impl std::fmt::Display) -> mlua::Error {
    let info = function.info();
    match info.short_src.zip(info.line_defined) {
        Some((file, line)) => fault(format!("{file}:{line}: {message}")),
        None => fault(message),
    }
}
