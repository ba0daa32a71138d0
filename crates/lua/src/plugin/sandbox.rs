//! A Lua state in which a stranger's code can do no harm.
//!
//! `sandbox.lua` decides what the code can see, and a [`Meter`] what it may spend.

use std::any::Any;
use std::cell::RefCell;
use std::path::Path;
use std::rc::Rc;
use std::sync::{Arc, Weak};

use cellarium_core::Digest;
use cellarium_notation::rule::parameters::Settings;
use mlua::{FromLuaMulti, Function, IntoLuaMulti, Lua, ObjectLike, Result, StdLib, Table, Value};

use super::meter::Meter;
use super::rule::parameters::Parameters;
use crate::error::{OWN_CHUNK, describe, fault, message_of};
use crate::fields::Fields;
use crate::script::without_preamble;

/// A plugin's Lua values may take this many bytes.
const MAX_MEMORY: usize = 64 << 20;

/// Some code takes quadratic time to compile, so the meter is read after each piece of this size.
const PIECE: usize = 1 << 10;

/// A plugin's error is cut off after this many bytes.
const MAX_MESSAGE: usize = 2000;

/// What a thread has made of a plugin's file.
type Opened = (Weak<PluginFile>, Rc<dyn Any>);

thread_local!(static OPENED: RefCell<Vec<Opened>> = const { RefCell::new(Vec::new()) });

/// A plugin's file.
#[derive(Debug)]
pub(super) struct PluginFile {
    pub file: String,
    code: Vec<u8>,
    pub digest: Digest,
    /// What the rule string sets its parameters to.
    pub settings: Settings,
}

impl PluginFile {
    pub fn new(file: &str, code: &[u8]) -> Arc<PluginFile> {
        PluginFile::with_settings(file, code, Vec::new())
    }

    pub fn with_settings(file: &str, code: &[u8], settings: Settings) -> Arc<PluginFile> {
        let (digest, code) = (Digest::of(code), without_preamble(code).into());
        Arc::new(PluginFile { file: file.into(), code, digest, settings })
    }

    /// The file's name without its folder and extension.
    pub fn stem(&self) -> String {
        Path::new(&self.file).file_stem().unwrap_or_default().to_string_lossy().into()
    }

    /// The code as a function that sees only `globals`.
    fn compile(&self, lua: &Lua, globals: Table, meter: &Meter) -> Result<Function> {
        let mut pieces = self.code.chunks(PIECE);
        let loaded: (Option<Function>, Value) = lua.scope(|scope| {
            let read = scope.create_function_mut(|lua, ()| {
                meter.check()?;
                pieces.next().map(|piece| lua.create_string(piece)).transpose()
            })?;
            lua.globals().call_function("load", (read, format!("@{}", self.file), "t", globals))
        })?;
        match loaded {
            (Some(function), _) => Ok(function),
            (None, Value::Error(error)) => Err(*error),
            (None, message) => Err(fault(message.to_string()?)),
        }
    }

    /// What `open` makes of this file. A Lua state cannot leave its thread, so each thread opens
    /// the file once and keeps the result.
    pub fn per_thread<T: Any>(self: &Arc<Self>, open: fn(&Self) -> Result<T>) -> Result<Rc<T>> {
        OPENED.with_borrow_mut(|all| {
            let ours = all.iter().find(|(file, _)| file.as_ptr() == Arc::as_ptr(self));
            if let Some(opened) = ours.and_then(|(_, opened)| opened.clone().downcast().ok()) {
                return Ok(opened);
            }
            all.retain(|(file, _)| file.strong_count() > 0);
            let opened = Rc::new(open(self)?);
            all.push((Arc::downgrade(self), opened.clone()));
            Ok(opened)
        })
    }

    /// An error of this plugin, in words that name the file.
    pub fn blame(&self, error: &mlua::Error) -> String {
        let mut message = message_of(error);
        if message.contains("out of memory") || message.contains("not enough memory") {
            message = format!("the plugin needs more than its {} MB of memory", MAX_MEMORY >> 20);
        }
        if message.len() > MAX_MESSAGE {
            message.replace_range(message.floor_char_boundary(MAX_MESSAGE).., "...");
        }
        // Lua shortens a long path from the left.
        let name = Path::new(&self.file).file_name().unwrap_or_default();
        let is_placed = message.contains(&format!("{}:", name.display()));
        if is_placed { message } else { format!("{}: {message}", self.file) }
    }
}

/// A plugin whose file has been run.
pub(super) struct Sandbox {
    /// What the file returned.
    pub table: Table,
    pub lua: Lua,
    pub meter: Rc<Meter>,
    pub parameters: Parameters,
}

impl Sandbox {
    pub fn open(source: &PluginFile) -> Result<Sandbox> {
        let libraries = StdLib::MATH | StdLib::STRING | StdLib::TABLE;
        let lua = Lua::new_with(libraries, Default::default())?;
        let meter = Rc::new(Meter::default());
        let setup = lua.load(include_str!("sandbox.lua")).set_name(OWN_CHUNK);
        let globals: Table = setup.call(meter.lua_functions(&lua)?)?;
        let parameters = Parameters::new(&source.settings);
        globals.raw_set("parameters", parameters.function(&lua)?)?;
        lua.set_memory_limit(MAX_MEMORY)?;
        meter.attach(&lua)?;
        match meter.allow(|| source.compile(&lua, globals, &meter)?.call(()))? {
            Value::Table(table) => Ok(Sandbox { table, lua, meter, parameters }),
            other => Err(fault(format!("a plugin must return a table, not {}", describe(&other)))),
        }
    }

    /// The fields of the plugin's table. Its `name` and `description` are only checked.
    pub fn fields(&self) -> Result<Fields> {
        let mut fields = Fields::new("field", Some(&self.table))?;
        fields.get::<String>("name")?;
        fields.get::<String>("description")?;
        Ok(fields)
    }

    /// Calls one of the plugin's functions with a fresh allowance.
    pub fn call<R: FromLuaMulti>(&self, function: &Function, args: impl IntoLuaMulti) -> Result<R> {
        self.meter.allow(|| function.call(args))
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
