//! Rule strings and pattern files for Cellarium.
//!
//! Input is recognized by its content, and whatever could be read in two ways is refused with
//! the place and the cause. A [`Library`] turns what people type into rules and [`Document`]s:
//!
//! ```
//! use cellarium_notation::{Library, Overrides};
//!
//! let overrides = Overrides::new(Some("HighLife".into()), Some("torus:8x8".into()));
//! let glider = Library::default().load("xq4_153", &overrides)?;
//! assert_eq!(glider.snapshot.automaton.to_string(), "B36/S23:T8,8");
//! # Ok::<(), cellarium_notation::Error>(())
//! ```
//!
//! This crate is a part of `cellarium`, which re-exports the items that are stable.

pub mod builtin;
pub mod claim;
mod collection;
mod document;
mod entries;
mod error;
mod library;
pub mod limits;
mod load;
mod names;
pub mod output;
mod pattern;
pub mod records;
mod rule;
pub mod soup;
mod syntax;
pub mod text;
mod unquote;

pub use document::Document;
pub use entries::census::checksum as census_checksum;
pub use entries::{Entries, Entry};
pub use error::{Error, Result};
pub use library::{Library, Plugins, RULE_EXTENSIONS};
pub use load::Overrides;
pub use names::{has_extension, suggest};
pub use pattern::{Format, apgcode};
pub use rule::explain::Explanation;
pub use rule::file::export::export as export_rule;
pub use rule::space;
pub use unquote::unquote;
