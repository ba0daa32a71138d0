//! The options that mean the same in every command: raw arguments, and the settings they give.
//!
//! A command takes a group with `#[command(flatten)]`.

use std::ffi::OsStr;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::OnceLock;

use cellarium_core::{Automaton, BigUint, Integer, Pattern, Snapshot};
use cellarium_engine::EngineKind;
use cellarium_io::records::{Format, Records};
use cellarium_io::{Document, Library, Overrides};
use cellarium_search::query::{self, Detectors, Query};
use clap::ValueHint;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde::Serialize;
use serde::de::{DeserializeOwned, IntoDeserializer, value};

use crate::failure::Outcome;
use crate::terminal::{self, Stdout};
use crate::{memory, signals};

/// The most threads that `--threads` may ask for.
const MAX_THREADS: i64 = 1024;

/// The help for a PATTERN argument.
pub const PATTERN_HELP: &str = "A file, - for stdin, a built-in name (glider), an apgcode \
    (xq4_153), RLE ('3o$o$bo!') or soup:WxH[:SEED[:DENSITY]]";

/// Where to look for names.
#[derive(clap::Args, Debug, Default)]
pub struct PathArgs {
    /// Look for rules and plugins here, before CELLARIUM_PATH and the built-ins
    #[arg(long = "path", id = "path", value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub folders: Vec<PathBuf>,

    #[arg(skip)]
    library: OnceLock<Library>,
}

impl PathArgs {
    /// The names that these folders give.
    pub fn library(&self) -> Library {
        let new = || cellarium::library(self.folders.clone());
        self.library.get_or_init(|| new().with_warnings(|warning| terminal::warn(warning))).clone()
    }
}

/// Which rule and grid.
#[derive(clap::Args, Debug, Default)]
pub struct RuleArgs {
    /// A rule (B36/S23), a name (HighLife), or a .rule or .lua file [default: the pattern's own,
    /// or B3/S23]
    #[arg(short, long)]
    pub rule: Option<String>,

    /// infinite, torus:WxH, bounded:WxH, klein:WxH, cross:WxH, sphere:N, ring:N, hex,
    /// hex-torus:WxH, hex-bounded:WxH, or a .lua plugin
    #[arg(short, long)]
    pub topology: Option<String>,

    #[command(flatten)]
    pub path: PathArgs,
}

impl RuleArgs {
    /// The names that `--path` gives.
    pub fn library(&self) -> Library {
        self.path.library()
    }

    /// What replaces a pattern's own rule and grid.
    pub fn overrides(&self) -> Overrides {
        Overrides::new(self.rule.clone(), self.topology.clone())
    }

    /// The rule and grid where there is no pattern to have its own.
    pub fn automaton(&self) -> Outcome<Automaton> {
        let rule = self.rule.as_deref().unwrap_or("B3/S23");
        Ok(self.library().automaton(rule, self.topology.as_deref())?)
    }

    /// Reads a PATTERN argument and prints its warnings.
    pub fn load(&self, pattern: impl AsRef<OsStr>) -> Outcome<Document> {
        let document = self.library().load(pattern, &self.overrides())?;
        document.warnings.iter().for_each(terminal::warn);
        Ok(document)
    }

    /// Reads a PATTERN argument if there is one, and otherwise gives an empty pattern.
    pub fn load_or_empty(&self, pattern: Option<impl AsRef<OsStr>>) -> Outcome<Document> {
        let empty = || Ok(Snapshot::new(self.automaton()?, Pattern::default()).into());
        pattern.map_or_else(empty, |pattern| self.load(pattern))
    }
}

/// How to run.
#[derive(clap::Args, Debug)]
pub struct EngineArgs {
    /// How to step; results never depend on it
    #[arg(long, default_value = "auto", help_heading = "Resources")]
    #[arg(value_parser = one_of::<EngineKind>(&["auto", "tiles", "hashlife", "reference"]))]
    engine: EngineKind,

    /// How many threads to use [default: all cores]
    #[arg(long, value_name = "N", help_heading = "Resources")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=MAX_THREADS))]
    threads: Option<u16>,
}

impl EngineArgs {
    /// The settings, with Ctrl-C wired in. No thread is started.
    pub fn options(&self) -> cellarium_engine::Options {
        let cores = || std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
        let mut options = cellarium_engine::Options::default();
        options.engine = self.engine;
        options.threads = self.threads.map_or_else(cores, usize::from);
        options.memory = memory::allowed();
        options.cancel = signals::cancel();
        options
    }
}

/// Which records to report, with what further keys and in what order.
#[derive(clap::Args, Debug)]
pub struct QueryArgs {
    /// Add the keys of a Lua detector, given by name or path, to each record
    #[arg(long = "detector", value_name = "NAME", help_heading = "Query")]
    detectors: Vec<String>,

    #[command(flatten)]
    pub options: query::Options,
}

impl QueryArgs {
    /// Loads the detectors.
    pub fn detectors(&self, library: &Library) -> Outcome<Detectors> {
        Ok(cellarium_lua::detectors(library, &self.detectors)?)
    }

    /// The query over records like the `typical` one.
    pub fn open<T: Serialize>(&self, typical: &impl Serialize) -> Outcome<Query<T>> {
        Ok(Query::new(&self.options, typical, cellarium_lua::condition)?)
    }

    /// Whether there is a stamp collection to write.
    pub fn writes_file(&self) -> bool {
        self.options.stamp.is_some()
    }
}

/// How to print.
#[derive(clap::Args, Debug)]
pub struct FormatArgs {
    /// How to print results; json is one object per line
    #[arg(long, default_value = "text", value_parser = one_of::<Format>(&["text", "csv", "json"]))]
    pub format: Format,
}

impl FormatArgs {
    /// A stream of records to stdout.
    pub fn records(&self) -> Records<Stdout> {
        Records::new(self.format, Stdout)
    }

    /// Prints a lone record.
    pub fn print(&self, record: &impl Serialize) -> Outcome {
        Ok(cellarium_io::records::write_one(self.format, Stdout, record)?)
    }
}

/// A `value_parser` for a library's enum, by the names that serde gives it.
pub fn one_of<T>(names: &'static [&'static str]) -> impl TypedValueParser<Value = T>
where
    T: DeserializeOwned + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(names)
        .try_map(|name| T::deserialize(IntoDeserializer::<value::Error>::into_deserializer(name)))
}

/// A `value_parser` for a count of any size, written like `1000`, `1e9` or `2^100`.
pub fn big_count(text: &str) -> Result<BigUint, String> {
    Ok(Integer::parse_count(text)?.0.into_parts().1)
}
