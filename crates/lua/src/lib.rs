//! Lua scripts and plugins for Cellarium.
//!
//! There are two kinds of Lua here, trusted differently. A *script* is the user's own program: an
//! [`Interpreter`] gives it the whole standard library, the `cellarium` module and `golly()`. A
//! *plugin* is data that strangers share: it runs in a sandbox, and what it says is turned into
//! native values when it is loaded.
//!
//! This crate is a part of `cellarium`, which re-exports the items that are stable.

mod big;
mod call;
mod data;
mod error;
mod fields;
mod module;
mod plugin;
mod script;
mod shipped;
mod world;

pub use error::Error;
pub use module::Interpreter;
pub use plugin::{condition, detectors, plugins, theme};
pub use script::{Console, Host, Script};
pub use shipped::Builtins;
