//! Classification, census and rule sweeps for Cellarium.
//!
//! Hashes and populations only ever suggest an answer. It is given once cells have been compared,
//! and when a budget runs out first, the answer is that we do not know.
//!
//! This crate is a part of `cellarium`, which re-exports the items that are stable.

mod apgcode;
pub mod census;
pub mod classify;
mod cycle;
mod meeting;
mod parallel;
mod runner;
mod separate;
mod settle;
mod space;
pub mod sweep;

use cellarium_engine::EngineKind;
pub use classify::{Classification, Kind, classify, until_stable};

/// A warning, unless `engine` is one that leaves `work` to run on tiles.
pub fn ignored_engine(work: &str, engine: EngineKind) -> Option<String> {
    (!matches!(engine, EngineKind::Auto | EngineKind::Tiles))
        .then(|| format!("{work} always runs on tiles, so the engine {engine} is not used"))
}
