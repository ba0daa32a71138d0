//! A Lua state in which a stranger's code can do no harm.
//!
//! `sandbox.lua` decides what the code can see. This side meters what it spends.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use mlua::chunk::ChunkMode;
use mlua::{Function, HookTriggers, IntoLuaMulti, Lua, LuaOptions, StdLib, Table, Value, VmState};

use crate::data::describe;
use crate::error::{Error, OWN_CHUNK, Report, fault};

/// A plugin's Lua values may take this many bytes.
const MAX_MEMORY: usize = 64 << 20;

/// Running a plugin's file, or one call of a function in it, may take this many instructions.
const MAX_INSTRUCTIONS: u64 = 100_000_000;

/// It may also take this long, since one instruction can copy megabytes.
pub(super) const MAX_TIME: Duration = Duration::from_secs(10);

/// The meter is read after this many instructions.
const TICK: u32 = 250;

/// What a plugin has spent.
#[derive(Default)]
struct Meter {
    total: Cell<u64>,
    call: Cell<u64>,
    time: Cell<Duration>,
    last_read: Cell<Option<Instant>>,
}

impl Meter {
    fn restart(&self) {
        self.call.take();
        self.time.take();
        self.last_read.take();
    }

    fn charge(&self, instructions: u32) -> mlua::Result<()> {
        self.total.update(|total| total + u64::from(instructions));
        self.call.update(|call| call + u64::from(instructions));
        let now = Instant::now();
        if let Some(last) = self.last_read.replace(Some(now)) {
            // A long gap may be a process that was suspended, so it never spends the allowance.
            self.time.update(|time| time + (now - last).min(MAX_TIME / 4));
        }
        let limit = match (self.call.get() > MAX_INSTRUCTIONS, self.time.get() > MAX_TIME) {
            (true, _) => format!("{} million instructions", MAX_INSTRUCTIONS / 1_000_000),
            (_, true) => format!("{} seconds", MAX_TIME.as_secs()),
            _ => return Ok(()),
        };
        Err(fault(format!("the plugin ran past its limit of {limit}; does it loop forever?")))
    }
}

/// A plugin's file.
#[derive(Debug)]
pub(super) struct Source {
    pub file: String,
    code: Vec<u8>,
}

impl Source {
    pub fn new(file: &str, code: &[u8]) -> Arc<Source> {
        Arc::new(Source { file: file.into(), code: crate::script::without_preamble(code).into() })
    }

    /// The file's name without its folder and extension.
    pub fn stem(&self) -> String {
        std::path::Path::new(&self.file).file_stem().unwrap_or_default().to_string_lossy().into()
    }

    /// An error of this plugin, in words that name the file.
    pub fn blame(&self, error: &mlua::Error) -> Error {
        let mut message = Report::of(error).message;
        if message.contains("out of memory") || message.contains("not enough memory") {
            message = format!("the plugin needs more than its {} MB of memory", MAX_MEMORY >> 20);
        }
        // Lua shortens a long path from the left.
        let is_placed = message.contains(&format!("{}.lua:", self.stem()));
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
    pub fn open(source: &Source) -> mlua::Result<Sandbox> {
        let libraries = StdLib::MATH | StdLib::STRING | StdLib::TABLE;
        let lua = Lua::new_with(libraries, LuaOptions::default())?;
        let meter = Rc::new(Meter::default());
        let (checked, ticked) = (meter.clone(), meter.clone());
        let check = lua.create_function(move |_, ()| checked.charge(0))?;
        let globals: Table =
            lua.load(include_str!("sandbox.lua")).set_name(OWN_CHUNK).call(check)?;
        lua.set_memory_limit(MAX_MEMORY)?;
        lua.set_global_hook(HookTriggers::new().every_nth_instruction(TICK), move |_, at| {
            ticked.charge(TICK).map(|()| VmState::Continue).map_err(|error| {
                let (file, line) = (at.source().short_src, at.current_line());
                let (file, cause) = (file.unwrap_or_default(), Report::of(&error).message);
                fault(format!("{file}:{}: {cause}", line.unwrap_or(0)))
            })
        })?;
        let chunk = lua.load(&source.code).set_name(format!("@{}", source.file));
        match chunk.set_mode(ChunkMode::Text).set_environment(globals).call(())? {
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
        self.meter.restart();
        function.call(arguments)
    }

    /// The instructions run since the sandbox was opened.
    pub fn instructions(&self) -> u64 {
        self.meter.total.get()
    }
}

/// One thread's copies of plugins. A Lua state stays on the thread that made it.
pub(super) struct Copies<T>(RefCell<Vec<(Weak<Source>, Rc<T>)>>);

impl<T> Copies<T> {
    pub const fn new() -> Copies<T> {
        Copies(RefCell::new(Vec::new()))
    }

    /// This thread's copy of `source`, which `open` makes the first time.
    pub fn get(
        &self,
        source: &Arc<Source>,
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
