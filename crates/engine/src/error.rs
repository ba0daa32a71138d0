//! Why an engine stops.

use cellarium_core::pattern::TooFar;
use cellarium_core::rule::FunctionError;
use cellarium_core::{Cancel, Canceled, Misfit};

use crate::EngineKind;

/// Why a pattern could not be run. After an error in a step, the world stands at some complete
/// generation on the way.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The pattern does not go with its rule or grid.
    #[error(transparent)]
    Misfit(#[from] Misfit),
    /// The work was asked to stop.
    #[error(transparent)]
    Canceled(#[from] Canceled),
    /// The rule's function failed.
    #[error(transparent)]
    Rule(#[from] FunctionError),
    /// The pattern is beyond an engine that works in machine words.
    #[error(transparent)]
    TooFar(#[from] TooFar),
    /// The work does not fit in the memory allowed.
    #[error("the pattern needs more than the {} MB of memory allowed; raise --memory", .limit >> 20)]
    OutOfMemory {
        /// The bytes allowed.
        limit: usize,
    },
    /// The rule cannot run backward.
    #[error(
        "{rule} cannot run backward; that takes a rule of blocks or particles in which no two cases have the same result, on the plane or a torus"
    )]
    Irreversible {
        /// The rule and its grid.
        rule: String,
    },
    /// The engine that was asked for cannot do this.
    #[error("the {engine} engine cannot {what}")]
    Unsupported {
        /// The engine.
        engine: EngineKind,
        /// What it cannot do.
        what: String,
    },
}

impl Error {
    /// Does `work` with `cancel` in force. A rule's function that it stops has not failed.
    #[doc(hidden)]
    pub fn guarding<T>(
        cancel: &Cancel,
        work: impl FnOnce() -> Result<T, Error>,
    ) -> Result<T, Error> {
        cancel.govern(work).map_err(|error| match (error, cancel.check()) {
            (Error::Rule(_), Err(canceled)) => canceled.into(),
            (error, _) => error,
        })
    }
}
