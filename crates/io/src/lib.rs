//! Files, and the names that people call things by.
//!
//! Every text comes in through [`text`], and every file goes out through [`output`], which never
//! damages what was there. A [`Library`] turns what people type into rules and [`Document`]s:
//!
//! ```
//! use cellarium_io::{Library, Overrides};
//!
//! let overrides = Overrides::new(Some("HighLife".into()), Some("torus:8x8".into()));
//! let glider = Library::default().load("xq4_153", &overrides)?;
//! assert_eq!(glider.snapshot.automaton.to_string(), "B36/S23:T8,8");
//! # Ok::<(), cellarium_notation::Error>(())
//! ```
//!
//! This crate is a part of `cellarium`, which re-exports the items that are stable.

pub mod claim;
mod collection;
mod document;
mod entries;
mod export;
mod image;
pub mod inputs;
mod library;
mod load;
pub mod output;
pub mod records;
pub mod text;

pub use document::Document;
pub use entries::census::checksum as census_checksum;
pub use entries::{Entries, Entry};
pub use export::{export_rule, save_rule};
pub use library::{Library, Plugins, RULE_EXTENSIONS};
pub use load::Overrides;
