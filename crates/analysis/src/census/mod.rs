//! Counting what random soups leave behind.
//!
//! What a soup leaves follows from the soup and the settings alone, and totals only add. So the
//! result is the same for any number of threads, shards and interruptions.
//!
//! ```
//! use cellarium_analysis::census::{Options, Search};
//!
//! let mut options = Options::default();
//! options.soups = 20;
//! let mut search = Search::open(&Default::default(), &options)?;
//! search.run(&Default::default(), |_| Ok(()))?;
//! assert!(search.census().records().iter().any(|record| record.name == Some("block")));
//! # Ok::<(), cellarium_analysis::census::Error>(())
//! ```

mod catalog;
mod error;
mod escape;
mod file;
mod growth;
mod merge;
mod names;
mod ranges;
mod rhythm;
mod search;
pub(crate) mod searcher;
mod settings;
mod shard;
mod survey;

pub use error::Error;
pub use file::{Census, ParseError, Record};
pub use merge::merge;
pub use search::{Event, Search, SoupRecord};
use settings::Settings;
pub(crate) use settings::count;
pub use settings::{MAX_COUNT, Options};
pub use shard::{MAX_SHARDS, Shard, ShardError};

/// What stands in place of an apgcode for a soup that did not settle within its budget.
pub const UNRESOLVED: &str = "unresolved";

#[cfg(test)]
mod tests;
