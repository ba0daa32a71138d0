//! How to run, as opposed to what to run.

use std::fmt;

use cellarium_core::Cancel;
use serde::{Deserialize, Serialize};

/// The engines.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum EngineKind {
    /// Whichever suits the pattern at each stage of the run.
    #[default]
    Auto,
    /// Vector kernels over the parts that are changing. Best for chaos.
    Tiles,
    /// Remembers the future of every square that it has seen. Best for regular patterns.
    Hashlife,
    /// The textbook method, against which the others are tested.
    Reference,
}

impl fmt::Display for EngineKind {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(formatter)
    }
}

/// The means that an engine may use. Results never depend on them.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// The engine.
    pub engine: EngineKind,
    /// The most threads that one world may use; at least 1.
    pub threads: usize,
    /// The most bytes that one world may use.
    pub memory: usize,
    /// Stops long steps.
    pub cancel: Cancel,
}

impl Default for Options {
    /// The automatic engine on one thread, with 4 GiB.
    fn default() -> Options {
        let memory = usize::try_from(4u64 << 30).unwrap_or(usize::MAX);
        Options { engine: EngineKind::Auto, threads: 1, memory, cancel: Cancel::default() }
    }
}

impl Options {
    /// What each of the [`threads`](Options::threads) may use, when each runs a world of its own.
    #[doc(hidden)]
    pub fn per_thread(&self) -> Options {
        /// Few threads need their whole share at once, so none gets less than a small pattern takes.
        const LEAST: usize = 4 << 20;
        let memory = (self.memory / self.threads.max(1)).max(self.memory.min(LEAST));
        Options { threads: 1, memory, ..self.clone() }
    }
}
