//! The Lua prompt.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use cellarium_lua::{Error, Interpreter};
use etcetera::BaseStrategy;
use rustyline::error::ReadlineError;

use crate::signals;
use crate::terminal::{self, Stdout};

/// Reads entries until the end of input. Ctrl-C abandons only the current one.
pub fn run(interpreter: &Interpreter) -> Result<(), Error> {
    let failed = |error: &dyn std::fmt::Display| Error::Failed(error.to_string());
    let mut editor = rustyline::DefaultEditor::new().map_err(|error| failed(&error))?;
    let is_interactive = io::stdin().is_terminal();
    let history = history_file().filter(|_| is_interactive);
    if let Some(history) = &history {
        terminal::note("Lua 5.4, with the cellarium module as `ca`. Ctrl-D leaves.");
        // There is none the first time, and the prompt is useful without.
        let _ = editor.load_history(history);
    }
    let mut entry = String::new();
    loop {
        match editor.readline(if entry.is_empty() { "> " } else { ">> " }) {
            Ok(line) => entry += &(line + "\n"),
            Err(ReadlineError::Interrupted) => {
                entry.clear();
                continue;
            }
            Err(ReadlineError::Eof) if entry.is_empty() || is_interactive => return Ok(()),
            Err(ReadlineError::Eof) => return Err(failed(&"the input ends in mid-statement")),
            Err(error) => return Err(failed(&error)),
        }
        let finishing = is_interactive.then(signals::finish_first);
        match interpreter.evaluate(&entry) {
            Ok(None) => continue,
            Ok(Some(values)) if values.is_empty() => {}
            Ok(Some(values)) => writeln!(Stdout, "{values}").map_err(|error| failed(&error))?,
            Err(error) if !is_interactive || matches!(error, Error::Exit(_)) => return Err(error),
            Err(error) => {
                signals::cancel().withdraw();
                terminal::error(error);
            }
        }
        drop(finishing);
        let _ = editor.add_history_entry(std::mem::take(&mut entry).trim_end());
        if let Some(history) = &history {
            let _ = editor.append_history(history);
        }
    }
}

fn history_file() -> Option<PathBuf> {
    let folders = etcetera::choose_base_strategy().ok()?;
    let folder = folders.state_dir().unwrap_or_else(|| folders.data_dir()).join("cellarium");
    std::fs::create_dir_all(&folder).ok().map(|()| folder.join("history"))
}
