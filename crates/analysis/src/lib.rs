//! Saying what a pattern is, and what a soup leaves.
//!
//! Hashes and populations only ever suggest an answer. It is given once cells have been compared,
//! and when a budget runs out first, the answer is that we do not know.
//!
//! [`classify`](mod@classify) and [`soup`] are two policies above the same means:
//!
//! ```text
//! budget      how far a pattern is followed
//! population  what a series of populations suggests: a period, or a power of time
//! catalog     what a group of cells does on its own, and the objects that make it up
//! parts       the proof that a field has come apart into such groups, which never meet
//! settle      running a pattern until one of those, or linear growth, shows its fate
//! leap        following it much further with HashLife, for long periods and for how it grows
//! ```
//!
//! This crate is a part of `cellarium`, which re-exports the items that are stable.

mod apgcode;
mod budget;
mod catalog;
pub mod classify;
mod contacts;
mod cycle;
mod flight;
mod leap;
pub mod measure;
mod metered;
mod parts;
pub mod population;
mod ring;
mod separate;
mod settle;
pub mod soup;
mod space;

pub use budget::Budget;
use cellarium_engine::EngineKind;
pub use classify::{Classification, Kind, classify, until_stable};
pub use separate::Clusters;

/// Nearly all that can fail here is running the engine.
type Result<T, E = cellarium_engine::Error> = std::result::Result<T, E>;

/// A warning that `work` always runs on tiles, if the user has chosen another `engine`.
pub fn ignored_engine(work: &str, engine: EngineKind) -> Option<String> {
    (!matches!(engine, EngineKind::Auto | EngineKind::Tiles))
        .then(|| format!("{work} always runs on tiles, so the engine {engine} is not used"))
}
