//! The file that lets a hunt go on after it has been stopped or killed.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use cellarium_core::Digest;
use cellarium_io::claim::Claim;
use cellarium_io::text;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::branch::Branch;
use super::queue::Queue;
use crate::error::{Error, Result};

const FORMAT: &str = "cellarium-hunt";

/// A branch is a place in one tree, so any change to the walk's forks or their order needs a new version.
const VERSION: u64 = 1;

/// The most bytes in a file: some twenty million finds.
const MAX_BYTES: usize = 1 << 30;

/// No more work than this is lost to a crash, unless the file is very slow to write.
const INTERVAL: Duration = Duration::from_secs(1);

/// How far a hunt has come.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct State {
    /// How many branches were given up at the last generation that is allowed.
    pub given_up: u64,
    pub queue: Queue,
    /// The finds that are kept so far. Walking each again gives its record.
    pub finds: Vec<Branch>,
}

#[derive(Serialize, Deserialize)]
struct Contents<S> {
    format: String,
    version: u64,
    settings: Value,
    state: S,
    checksum: String,
}

fn checksum(settings: &Value, state: &State) -> io::Result<String> {
    Ok(Digest::of(serde_json::to_vec(&(settings, state))?).to_string())
}

#[derive(Debug)]
pub(super) struct Checkpoint {
    file: Claim,
    /// All that decides the finds and their order, by the name of the option.
    settings: Value,
    due: Instant,
}

impl Checkpoint {
    /// Claims the file, and gives the state that it holds. One that holds anything else is an error.
    pub fn open(path: &Path, settings: Value) -> Result<(Checkpoint, Option<State>)> {
        let file = Claim::take(path)?;
        let occupied = |cause: String| Error::Occupied { path: path.into(), cause };
        if !file.is_replaceable() {
            return Err(occupied("a checkpoint must be an ordinary file".into()));
        }
        let has_contents = path.metadata().is_ok_and(|file| file.len() > 0);
        let state = has_contents.then(|| read(path, &settings)).transpose().map_err(occupied)?;
        Ok((Checkpoint { file, settings, due: Instant::now() }, state))
    }

    pub fn is_due(&self) -> bool {
        Instant::now() >= self.due
    }

    /// Replaces the file atomically.
    pub fn save(&mut self, state: &State) -> io::Result<()> {
        let (start, checksum) = (Instant::now(), checksum(&self.settings, state)?);
        let settings = self.settings.clone();
        let contents =
            Contents { format: FORMAT.into(), version: VERSION, settings, state, checksum };
        self.file.write(|out| {
            serde_json::to_writer(&mut *out, &contents)?;
            writeln!(out)
        })?;
        self.due = Instant::now() + INTERVAL.max(20 * start.elapsed());
        Ok(())
    }
}

fn read(path: &Path, settings: &Value) -> Result<State, String> {
    #[derive(Deserialize)]
    struct Header {
        version: u64,
    }
    let file = File::open(path).map_err(|error| error.to_string())?;
    let text = text::read(file, "a checkpoint", MAX_BYTES).map_err(|error| error.summary())?;
    if !text.contains(&format!("\"{FORMAT}\"")) {
        return Err("it is not the checkpoint of a hunt".into());
    }
    let damaged = |error: serde_json::Error| format!("it is damaged: {error}");
    let Header { version } = serde_json::from_str(&text).map_err(damaged)?;
    if version != VERSION {
        return Err(format!(
            "it is a checkpoint of version {version}, and this release reads version {VERSION}"
        ));
    }
    let old: Contents<State> = serde_json::from_str(&text).map_err(damaged)?;
    if checksum(&old.settings, &old.state).ok() != Some(old.checksum) {
        return Err("it is damaged: what it holds does not match its checksum".into());
    }
    match settings
        .as_object()
        .into_iter()
        .flatten()
        .find(|&(key, value)| old.settings[key] != *value)
    {
        Some((key, value)) => Err(format!("its hunt has {key} {}, not {value}", old.settings[key])),
        None => Ok(old.state),
    }
}
