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

pub use classify::{Classification, Kind, classify, until_stable};
