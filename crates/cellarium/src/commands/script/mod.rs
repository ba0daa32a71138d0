//! `cellarium script`

mod prompt;

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use cellarium_io::Document;
use cellarium_io::output::identity;
use cellarium_lua::{Console, Error, Host, Interpreter, Script};
use cellarium_notation::pattern::Format;
use clap::ValueHint;

use crate::arguments::{EngineArgs, PATTERN_HELP, RuleArgs};
use crate::failure::{Failure, Outcome};
use crate::terminal::{self, Stdout};
use crate::{progress, signals};

const EXAMPLES: &str = "\
Examples:
  cellarium script experiment.lua -- --soups 100       run a file, with arguments of its own
  cellarium script two-player -- --help                a shipped script; see `list scripts`
  cellarium script -e 'print(ca.classify(\"acorn\"))'    a snippet, with the module as `ca`
  cellarium script invert.lua --pattern glider -o x.rle   a script written for Golly
  cellarium script                                     a prompt";

/// Run a Lua script, or open a prompt
///
/// A script is your own program, and can do all that you can: read and write files, and start
/// other programs. Run only scripts that you trust.
#[derive(clap::Args)]
#[command(before_help = EXAMPLES)]
pub struct Args {
    /// A Lua file, - for stdin, or the name of a shipped script
    #[arg(value_hint = ValueHint::FilePath)]
    file: Option<PathBuf>,

    /// Arguments for the script; put -- before any that begin with a hyphen
    #[arg(value_name = "ARG")]
    words: Vec<String>,

    #[arg(last = true, hide = true)]
    more_words: Vec<String>,

    /// Run this code, before any FILE
    #[arg(short = 'e', long = "eval", value_name = "CODE", allow_hyphen_values = true)]
    snippets: Vec<String>,

    #[arg(long, help = format!("The starting universe. {PATTERN_HELP}"))]
    pattern: Option<OsString>,

    /// What Golly's scripts find selected: X,Y,WIDTH,HEIGHT or none [default: the whole pattern]
    #[arg(long, value_name = "AREA", allow_hyphen_values = true, value_parser = area)]
    select: Option<Area>,

    /// Save the final universe; - prints it as RLE
    #[arg(short, long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    output: Option<PathBuf>,

    #[command(flatten)]
    rule: RuleArgs,

    #[command(flatten)]
    engine: EngineArgs,
}

#[derive(Clone, Copy)]
struct Area(Option<[i64; 4]>);

fn area(text: &str) -> Result<Area, &'static str> {
    let numbers: Option<Vec<i64>> = text.split(',').map(|part| part.trim().parse().ok()).collect();
    match numbers.as_deref() {
        Some(&[x, y, width @ (1..), height @ (1..)]) => Ok(Area(Some([x, y, width, height]))),
        _ if text == "none" => Ok(Area(None)),
        _ => Err("write it like -10,-10,20,20"),
    }
}

pub fn run(args: Args) -> Outcome {
    let to_stdout = args.output.as_deref() == Some(Path::new("-"));
    signals::files_are_due(args.output.is_some() && !to_stdout);
    if let Some(output) = args.output.as_deref().filter(|_| !to_stdout) {
        Format::of(output)?;
        cellarium_io::output::check(output)?;
    }
    let script = match &args.file {
        Some(file) if file == Path::new("-") => Some(Script::from_stdin()?),
        Some(file) => Some(Script::find(file, &args.rule.path.folders)?),
        None => None,
    };
    let (interpreter, start) = start(&args, Terminal { has_stdout: !to_stdout })?;

    let words = [args.words, args.more_words].concat();
    let snippets = args.snippets.iter().map(|code| Script::new("-e", code.as_str()));
    let scripts: Vec<Script> = snippets.chain(script).collect();
    if args.file.is_none() || !args.snippets.is_empty() {
        interpreter.import_module()?;
    }
    let ran = match scripts.is_empty() {
        true => prompt::run(&interpreter),
        false => scripts.iter().try_for_each(|script| interpreter.run(script, &words)),
    };
    match ran {
        Ok(()) | Err(Error::Exit(0)) => interpreter.finish()?,
        Err(Error::Exit(status)) => return Err(Failure::Status(status)),
        Err(error) => return Err(error.into()),
    }

    match args.output {
        Some(_) if to_stdout => Stdout.write_all(interpreter.universe()?.to_rle()?.as_bytes())?,
        Some(output) => {
            args.rule.library().check_replaceable(&output)?;
            let mut universe = interpreter.universe()?;
            // A script that edits a file in place must not cost it its notes.
            if args.pattern.is_some_and(|pattern| identity(pattern.as_ref()) == identity(&output)) {
                (universe.name, universe.author, universe.comments) =
                    (start.name, start.author, start.comments);
            }
            universe.save(&output)?.iter().for_each(terminal::warn);
        }
        None => {}
    }
    Ok(())
}

fn start(args: &Args, console: Terminal) -> Outcome<(Interpreter, Document)> {
    let mut host = Host::new(args.rule.library(), Arc::new(console));
    host.engine = args.engine.options();
    host.topology = args.rule.topology.clone();
    let universe = args.rule.load_or_empty(args.pattern.as_ref())?;
    host.rule = args.rule.rule.is_some().then(|| universe.snapshot.automaton.clone());

    let interpreter = Interpreter::new(host)?;
    for folder in args.rule.path.folders.iter().rev() {
        interpreter.require_from(folder)?;
    }
    let whole = universe.snapshot.pattern.bounds().and_then(|bounds| bounds.to_rect());
    let whole = whole.map(|rect| [rect.x, rect.y, rect.width, rect.height]);
    interpreter.set_universe(universe.clone(), args.select.map_or(whole, |area| area.0))?;
    Ok((interpreter, universe))
}

struct Terminal {
    /// Under `-o -`, stdout is for the pattern alone, and the script prints to stderr.
    has_stdout: bool,
}

impl Console for Terminal {
    fn print(&self, bytes: &[u8]) -> io::Result<()> {
        if self.has_stdout { Stdout.write_all(bytes) } else { io::stderr().write_all(bytes) }
    }

    fn warn(&self, message: &str) {
        terminal::warn(message);
    }

    fn progress(&self, total: Option<u64>, things: &str) -> Box<dyn Fn(u64) + Send + Sync> {
        let bar = progress::count(total, &things.replace(['{', '}'], ""));
        Box::new(move |done| bar.set_position(done))
    }
}
