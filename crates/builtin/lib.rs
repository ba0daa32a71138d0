//! The folders at the top of the repository, as part of the program.
//!
//! This crate is a part of `cellarium`, which re-exports the items that are stable.

use include_dir::{Dir, include_dir};

/// Rule tables, rule plugins, and the list of named rule strings.
pub static RULES: Dir = include_dir!("$CARGO_MANIFEST_DIR/rules");

/// An RLE file for each pattern.
pub static PATTERNS: Dir = include_dir!("$CARGO_MANIFEST_DIR/patterns");

/// Lua scripts, and the plugins that are no rules.
pub static SCRIPTS: Dir = include_dir!("$CARGO_MANIFEST_DIR/scripts");
