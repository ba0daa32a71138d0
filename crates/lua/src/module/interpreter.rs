//! Running scripts.

use std::path::Path;
use std::sync::Arc;

use cellarium_io::Document;
use mlua::{HookTriggers, IntoLuaMulti, Lua, MultiValue, ObjectLike, Table, Value, VmState};

use super::pattern::Pattern;
use super::{output, source};
use crate::data::to_json;
use crate::error::{Error, OrFault};
use crate::script::{Host, Script, ScriptEnd, reason_to_stop, without_preamble};

/// A running script looks for Ctrl-C after this many instructions.
const TICK: u32 = 10_000;

/// A Lua state with the whole standard library, the `cellarium` module and `golly()`.
pub struct Interpreter {
    pub(super) lua: Lua,
    module: Table,
    /// The table that this crate's Rust and Lua share, and scripts do not see.
    internals: Table,
}

impl Interpreter {
    /// A fresh state.
    pub fn new(host: Host) -> Result<Interpreter, Error> {
        // SAFETY: this adds `debug` and C modules, with which Lua code can corrupt memory. Only
        // the user's own programs run here, and they can already start any process.
        #[expect(unsafe_code, reason = "mlua has no other way to load the debug library")]
        let lua = unsafe { Lua::unsafe_new() };
        lua.set_app_data(Arc::new(host));
        lua.set_app_data(ScriptEnd::default());
        let (module, internals) = super::install(&lua)?;
        lua.set_global_hook(HookTriggers::new().every_nth_instruction(TICK), |lua, _| {
            reason_to_stop(lua).or_fault().map(|()| VmState::Continue)
        })?;
        Ok(Interpreter { lua, module, internals })
    }

    /// Lets `require` look in `folder` before all others.
    pub fn require_from(&self, folder: &Path) -> Result<(), Error> {
        self.call("require_from", folder)
    }

    /// Makes the module the global `ca`, as the prompt has it.
    pub fn import_module(&self) -> Result<(), Error> {
        Ok(self.lua.globals().set("ca", &self.module)?)
    }

    /// Makes a pattern the starting universe, with an area selected: x, y, width and height.
    pub fn set_universe(&self, start: Document, selection: Option<[i64; 4]>) -> Result<(), Error> {
        self.call("set_universe", (Pattern(start), selection))
    }

    /// The universe as the script has left it.
    pub fn universe(&self) -> Result<Document, Error> {
        source::read(&self.lua, &self.module.get("universe")?)
            .map_err(|error| Error::Failed(format!("bad `ca.universe`: {}", Error::from(error))))
    }

    /// Runs a script, which finds its `arguments` in `arg` and `...`.
    pub fn run(&self, script: &Script, arguments: &[String]) -> Result<(), Error> {
        let Script { name, code, folder } = script;
        let code = without_preamble(code);
        let header = self.lua.create_string(&code[..code.len().min(4096)])?;
        self.call("begin", (name.as_str(), folder.as_deref(), header, arguments))?;
        let chunk = self.lua.load(code).set_name(format!("@{name}")).into_function()?;
        let arguments = arguments.iter().map(String::as_str).collect::<mlua::Variadic<_>>();
        self.conclude(chunk.call(arguments))
    }

    /// Completes the files that have been left open. Call it when all has run without an error.
    pub fn finish(&self) -> Result<(), Error> {
        self.call("finish", ())
    }

    /// Runs what was typed at a prompt and gives its values as text; `None` if more must follow.
    pub fn evaluate(&self, entry: &str) -> Result<Option<String>, Error> {
        let compile = |code: &str| self.lua.load(code).set_name("=prompt").into_function();
        let is_unfinished =
            |error: &_| matches!(error, mlua::Error::SyntaxError { incomplete_input: true, .. });
        let expression = compile(&format!("return {entry}"));
        // A local would be gone by the next entry.
        let global = entry.trim_start().strip_prefix("local ").and_then(|rest| compile(rest).ok());
        let chunk = match (expression, global.map_or_else(|| compile(entry), Ok)) {
            (Ok(chunk), _) | (_, Ok(chunk)) => chunk,
            (Err(a), Err(b)) if is_unfinished(&a) || is_unfinished(&b) => return Ok(None),
            (_, Err(error)) => return Err(error.into()),
        };
        let show = |value: Value| match &value {
            Value::Table(table) if table.metatable().is_none() => {
                to_json(&value).map_or_else(|_| value.to_string(), |json| Ok(json.to_string()))
            }
            _ => value.to_string(),
        };
        let values = chunk.call::<MultiValue>(());
        let texts = values.and_then(|values| values.into_iter().map(show).collect());
        let texts: Vec<String> = self.conclude(texts)?;
        Ok(Some(texts.join("\t")))
    }

    /// Flushes the output after a call of the user's code. Ctrl-C and `os.exit` override `result`.
    pub(super) fn conclude<T>(&self, result: mlua::Result<T>) -> Result<T, Error> {
        let flushed = output::flush(&self.lua);
        reason_to_stop(&self.lua)?;
        let value = result?;
        flushed?;
        Ok(value)
    }

    /// Calls one of the functions that `prelude.lua` has for Rust.
    fn call(&self, name: &str, arguments: impl IntoLuaMulti) -> Result<(), Error> {
        Ok(self.internals.call_function(name, arguments)?)
    }
}
