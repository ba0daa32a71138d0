//! Scripts, and what the program that runs them provides.

use std::cell::Cell;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use cellarium_core::Automaton;
use cellarium_io::{Library, text};
use cellarium_notation::limits::MAX_PATTERN_BYTES;
use cellarium_notation::names::suggest;
use mlua::Lua;

use crate::error::{Error, fault};
use crate::shipped;

/// Where a script's output goes.
pub trait Console: Send + Sync {
    /// Writes results.
    fn print(&self, bytes: &[u8]) -> io::Result<()>;

    /// Shows a warning, apart from the results.
    fn warn(&self, message: &str);

    /// Starts a progress bar that counts `things`. The function that it gives is told how many
    /// are done, and dropping that ends the bar.
    fn progress(&self, total: Option<u64>, things: &str) -> Box<dyn Fn(u64) + Send + Sync>;
}

/// What the program that runs a script provides to it.
#[derive(Clone)]
#[non_exhaustive]
pub struct Host {
    /// Finds rules and patterns.
    pub library: Library,
    /// The engine, threads and memory of worlds. Its request to cancel stops Lua loops too.
    pub engine: cellarium_engine::Options,
    /// The rule of every pattern for which the script names none.
    pub rule: Option<Automaton>,
    /// The topology of every pattern for which the script names none.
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
    pub(crate) name: String,
    pub(crate) code: Vec<u8>,
    pub(crate) folder: Option<PathBuf>,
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
            let script = Script::new(&file.display().to_string(), read(&file)?);
            return Ok(Script { folder: file.parent().map(Path::to_path_buf), ..script });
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
    text::read_file(path, "a script", MAX_PATTERN_BYTES).map_err(Error::failed)
}

/// The code without a `#!` line, but with its line numbers.
pub(crate) fn without_preamble(code: &[u8]) -> &[u8] {
    let first_line = code.iter().position(|&byte| byte == b'\n').unwrap_or(code.len());
    if code.starts_with(b"#") { &code[first_line..] } else { code }
}

/// The status that a script gave to `os.exit`, kept here so that `pcall` cannot undo the exit.
#[derive(Default)]
pub(crate) struct ScriptEnd(Cell<Option<u8>>);

/// Ends the script with an exit status.
pub(crate) fn exit(lua: &Lua, status: u8) -> mlua::Error {
    lua.app_data_ref::<ScriptEnd>().inspect(|ending| ending.0.set(Some(status)));
    fault("the script has ended")
}

/// Fails if the script has been canceled or has called `os.exit`.
pub(crate) fn reason_to_stop(lua: &Lua) -> Result<(), Error> {
    Host::of(lua).engine.cancel.check()?;
    let status = lua.app_data_ref::<ScriptEnd>().and_then(|ending| ending.0.get());
    status.map_or(Ok(()), |status| Err(Error::Exit(status)))
}
