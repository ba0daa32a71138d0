//! Counting what random soups leave behind.
//!
//! What a soup leaves follows from the soup and the settings alone, and totals only add. So the
//! result is the same for any number of threads, shards and interruptions.
//!
//! ```
//! use cellarium_search::census::{Options, Search};
//!
//! let mut options = Options::default();
//! options.soups = 20;
//! let mut search = Search::open(&Default::default(), &options)?;
//! search.run(&Default::default(), |_| Ok(()))?;
//! assert!(search.census().records().iter().any(|record| record.name == Some("block")));
//! # Ok::<(), cellarium_search::Error>(())
//! ```

mod file;
mod list;
mod longest;
mod merge;
mod names;
mod ranges;
mod report;
mod search;
mod settings;

pub use cellarium_analysis::soup::UNRESOLVED;
pub use file::{Census, ParseError, Record};
pub use list::SoupList;
pub use merge::{MergeOptions, Merged, merge};
pub use report::{Finding, Report, View};
pub use search::{Event, Search, SoupRecord};
pub use settings::Options;

#[cfg(test)]
mod tests;
