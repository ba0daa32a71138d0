//! Stdout for results, stderr for everything else. `println!` panics on a full disk; these don't.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;

use cellarium_io::output::explain;
use cellarium_notation::printable::printable;
use clap::builder::styling::{AnsiColor, Style};

use crate::progress;
use crate::signals::despite_reader;

/// Stdout, line by line. It steps around a progress bar, and its errors say what failed.
pub struct Stdout;

impl Write for Stdout {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_all(bytes).map(|()| bytes.len())
    }

    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        despite_reader(progress::beside_stdout(|| io::stdout().write_all(bytes)))
            .map_err(name_stdout)
    }

    fn flush(&mut self) -> io::Result<()> {
        despite_reader(io::stdout().flush()).map_err(name_stdout)
    }
}

/// An error of writing to stdout, in words that say so.
pub fn name_stdout(error: io::Error) -> io::Error {
    explain(Path::new("to stdout"), error)
}

/// Prints `error: MESSAGE`, for work that goes on. Otherwise return a `Failure`.
pub fn error(message: impl Display) {
    say(AnsiColor::Red.on_default().bold(), "error: ", message);
}

/// Prints `warning: MESSAGE`.
pub fn warn(message: impl Display) {
    say(AnsiColor::Yellow.on_default().bold(), "warning: ", message);
}

/// Prints a remark that is no result, such as a closing tally.
pub fn note(message: impl Display) {
    say(Style::new(), "", message);
}

fn say(style: Style, label: &str, message: impl Display) {
    let lines: Vec<String> = message.to_string().lines().map(harmless).collect();
    let text = format!("{style}{label}{style:#}{}\n", lines.join("\n"));
    // There is nowhere left to report that stderr has failed.
    let _ = progress::beside_stderr(|| anstream::stderr().write_all(text.as_bytes()));
}

/// Messages quote files, which must not command the terminal. Tabs indent Lua's tracebacks.
fn harmless(line: &str) -> String {
    line.split('\t').map(printable).collect::<Vec<_>>().join("\t")
}
