//! Many patterns, soups or rules at a time: bulk classification, censuses and sweeps.
//!
//! Each is a policy above `cellarium-analysis`, which looks at one pattern. A result never depends
//! on the number of threads, on what is cached, or on how the work is split among machines.
//!
//! This crate is a part of `cellarium`, which re-exports the items that are stable.

pub mod batch;
pub mod census;
mod dice;
mod error;
pub mod hunt;
mod objects;
mod parallel;
pub mod query;
pub mod rule_space;
mod shard;
mod soups;
pub mod stated;
pub mod sweep;

pub use error::{Error, MAX_COUNT};
pub use shard::{MAX_SHARDS, Shard, ShardError};
