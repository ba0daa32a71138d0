//! Running a script.

use std::cell::Cell;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use cellarium_core::Automaton;
use cellarium_io::{Document, Library, text};
use cellarium_notation::limits::MAX_PATTERN_BYTES;
use cellarium_notation::names::suggest;
use mlua::{Function, HookTriggers, Lua, MultiValue, Table, Value, VmState};

use crate::data::to_json;
use crate::error::{Error, OrFault, fault};
use crate::{module, shipped};

/// A running script looks for Ctrl-C after this many instructions.
const TICK: u32 = 10_000;

/// Where a script's output goes.
pub trait Console: Send + Sync {
    /// Writes results.
    fn print(&self, bytes: &[u8]) -> io::Result<()>;

    /// Reports something that is no result.
    fn warn(&self, message: &str);

    /// Starts a progress bar that counts `things`. The function that it gives is told how many
    /// are done, and dropping that ends the bar.
    fn progress(&self, total: Option<u64>, things: &str) -> Box<dyn Fn(u64) + Send + Sync>;
}

/// What a script runs amid.
#[derive(Clone)]
#[non_exhaustive]
pub struct Host {
    /// Finds rules and patterns.
    pub library: Library,
    /// The means that worlds may use. Its request to cancel stops Lua loops too.
    pub engine: cellarium_engine::Options,
    /// The rule of every pattern for which the script names none.
    pub rule: Option<Automaton>,
    /// Likewise the topology.
    pub topology: Option<String>,
    /// Where output goes.
    pub console: Arc<dyn Console>,
}

impl Host {
    /// A host with the default engine options.
    pub fn new(library: Library, console: Arc<dyn Console>) -> Host {
        Host { library, engine: Default::default(), rule: None, topology: None, console }
    }

    /// Whether a Lua state is a script's, rather than a plugin's.
    pub(crate) fn is_in(lua: &Lua) -> bool {
        lua.app_data_ref::<Arc<Host>>().is_some()
    }

    /// The host of a script's Lua state.
    pub(crate) fn of(lua: &Lua) -> Arc<Host> {
        lua.app_data_ref::<Arc<Host>>().expect("only scripts have the module").clone()
    }
}

/// A Lua program.
#[derive(Clone, Debug)]
pub struct Script {
    name: String,
    code: Vec<u8>,
    folder: Option<PathBuf>,
}

impl Script {
    /// A program that is in no file. Errors call it `name`.
    pub fn new(name: &str, code: impl Into<Vec<u8>>) -> Script {
        Script { name: name.into(), code: code.into(), folder: None }
    }

    /// The program on standard input.
    pub fn from_stdin() -> Result<Script, Error> {
        let code = text::read(io::stdin(), "a script", MAX_PATTERN_BYTES);
        Ok(Script::new("stdin", code.map_err(|error| Error::Failed(format!("stdin: {error}")))?))
    }

    /// The script at `path`; or else the one of that name in one of the `folders`, or among the
    /// shipped scripts.
    pub fn find(path: &Path, folders: &[PathBuf]) -> Result<Script, Error> {
        let name = path.to_string_lossy();
        let within = folders.iter().map(PathBuf::as_path).chain([Path::new("")]);
        let named = within.flat_map(|folder| {
            ["", "lua", "LUA"].map(|it| folder.join(path).with_added_extension(it))
        });
        // A link that leads nowhere is taken too, so that reading it says what is wrong.
        let is_file = |file: &PathBuf| file.symlink_metadata().is_ok() && !file.is_dir();
        if let Some(file) = [path.to_path_buf()].into_iter().chain(named).find(is_file) {
            let name = file.display().to_string();
            let code = read(&file)?;
            return Ok(Script {
                name,
                code: code.into(),
                folder: file.parent().map(Path::to_path_buf),
            });
        }
        if let Some(code) = shipped::script(&name) {
            return Ok(Script::new(&format!("{}.lua", name.trim_end_matches(".lua")), code));
        }
        Err(Error::Failed(match suggest(&name, shipped::scripts().map(|(name, _)| name)) {
            _ if path.is_dir() => format!("{name} is a folder, not a script"),
            Some(near) => format!("there is no script `{name}`; did you mean `{near}`?"),
            None => format!("there is no script `{name}`; see `cellarium list scripts`"),
        }))
    }
}

/// The text of a script's file.
pub(crate) fn read(path: &Path) -> Result<String, Error> {
    let code = text::read_file(path, "a script", MAX_PATTERN_BYTES);
    code.map_err(|error| Error::Failed(error.to_string()))
}

/// The code without a `#!` line, but with its line numbers.
pub(crate) fn without_preamble(code: &[u8]) -> &[u8] {
    let first_line = code.iter().position(|&byte| byte == b'\n').unwrap_or(code.len());
    if code.starts_with(b"#") { &code[first_line..] } else { code }
}

/// How a script has asked to end. No `pcall` may catch that.
#[derive(Default)]
struct ScriptEnd(Cell<Option<u8>>);

/// Ends the script with an exit status.
pub(crate) fn exit(lua: &Lua, status: u8) -> mlua::Error {
    lua.app_data_ref::<ScriptEnd>().inspect(|ending| ending.0.set(Some(status)));
    fault("the script has ended")
}

/// Why the script must not go on, if it must not.
pub(crate) fn reason_to_stop(lua: &Lua) -> Result<(), Error> {
    Host::of(lua).engine.cancel.check()?;
    let status = lua.app_data_ref::<ScriptEnd>().and_then(|ending| ending.0.get());
    status.map_or(Ok(()), |status| Err(Error::Exit(status)))
}

/// A Lua state with the whole standard library, the `cellarium` module and `golly()`.
pub struct Interpreter {
    pub(crate) lua: Lua,
    /// What `prelude.lua` gives to Rust.
    pub(crate) prelude: Table,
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
        let prelude = module::install(&lua)?;
        lua.set_global_hook(HookTriggers::new().every_nth_instruction(TICK), |lua, _| {
            reason_to_stop(lua).or_fault().map(|()| VmState::Continue)
        })?;
        Ok(Interpreter { lua, prelude })
    }

    /// Lets `require` look in `folder` before all others.
    pub fn require_from(&self, folder: &Path) -> Result<(), Error> {
        self.call("require_from", folder)
    }

    /// Makes the module the global `ca`, as the prompt has it.
    pub fn import_module(&self) -> Result<(), Error> {
        Ok(self.lua.globals().set("ca", self.prelude.get::<Table>("module")?)?)
    }

    /// Makes a pattern the starting universe, with an area selected: x, y, width and height.
    pub fn set_universe(&self, start: Document, selection: Option<[i64; 4]>) -> Result<(), Error> {
        self.call("set_universe", (module::pattern::Pattern(start), selection))
    }

    /// The universe as the script has left it.
    pub fn universe(&self) -> Result<Document, Error> {
        let universe = self.prelude.get::<Table>("module")?.get("universe")?;
        let document = module::source::read(&self.lua, &universe);
        document
            .map_err(|error| Error::Failed(format!("bad `ca.universe`: {}", Error::from(error))))
    }

    /// Runs a script, which finds its `arguments` in `arg` and `...`.
    pub fn run(&self, script: &Script, arguments: &[String]) -> Result<(), Error> {
        let Script { name, code, folder } = script;
        let code = without_preamble(code);
        let header = self.lua.create_string(&code[..code.len().min(4096)])?;
        self.call::<()>("begin", (name.as_str(), folder.as_deref(), header, arguments))?;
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

    /// What a call into the user's code comes to.
    pub(crate) fn conclude<T>(&self, result: mlua::Result<T>) -> Result<T, Error> {
        let flushed = module::output::flush(&self.lua);
        reason_to_stop(&self.lua)?;
        let value = result?;
        flushed?;
        Ok(value)
    }

    fn call<R: mlua::FromLuaMulti>(
        &self,
        name: &str,
        arguments: impl mlua::IntoLuaMulti,
    ) -> Result<R, Error> {
        Ok(self.prelude.get::<Function>(name)?.call(arguments)?)
    }
}
