//! Text to values and back: rule strings, rule files and pattern formats. Nothing here opens a file.
//!
//! Input is recognized by its content, and whatever could be read in two ways is refused with
//! the place and the cause.
//!
//! This crate is a part of `cellarium`, which re-exports the items that are stable.

pub mod array;
pub mod builtin;
pub mod error;
pub mod limits;
pub mod named;
pub mod names;
pub mod pattern;
pub mod printable;
pub mod rule;
pub mod syntax;

pub use error::{Error, Result};
