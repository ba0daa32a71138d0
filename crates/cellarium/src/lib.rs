//! A fast cellular automaton toolkit for any rule: the library behind the `cellarium` command.
//!
//! A [`Library`] turns text into an [`Automaton`] (a [`Rule`] on a [`Topology`]) and a
//! [`Snapshot`] (a [`Pattern`] under one). A [`World`] runs a snapshot, [`classify()`] says what it
//! is, and [`render()`] draws it. x grows rightward and y downward.
//!
//! What is documented here keeps working in later releases. The `cellarium-*` crates behind it,
//! and items that are hidden from these pages, make no such promise.
//!
//! # Step a pattern
//!
//! ```
#![doc = include_str!("../examples/step.rs")]
//! ```
//!
//! # Classify it
//!
//! ```
#![doc = include_str!("../examples/classify.rs")]
//! ```
//!
//! # Add a topology
//!
//! ```
#![doc = include_str!("../examples/topology.rs")]
//! ```

pub use cellarium_core::{
    Automaton, BigInt, BigUint, Bounds, Cancel, Canceled, Cell, Integer, IntegerError, Lattice,
    Misfit, Pattern, Point, Rect, Rule, Snapshot, State, Topology, Transform, pattern::TooFar,
};
pub use cellarium_engine::World;
pub use cellarium_notation::{Document, Library, Overrides};
pub use cellarium_render::render;

/// The options, record and errors of [`classify()`].
pub mod analysis {
    pub use cellarium_analysis::classify::{
        Classification, Direction, Error, Kind, Options, Structure,
    };
}

/// How a [`World`] runs, and why it may stop.
pub mod engine {
    pub use cellarium_engine::{EngineKind, Error, Options, Summary};
}

/// Why text could not be read or a file written.
pub mod notation {
    pub use cellarium_notation::Error;
}

/// The options, record and errors of [`render()`].
pub mod picture {
    pub use cellarium_render::{
        CameraMode, Color, Colors, Error, Options, Size, Summary, Theme, ThemeChoice, Viewport,
    };
}

/// What a [`Topology`] says about itself.
pub mod topology {
    pub use cellarium_core::topology::{Seam, Size};
}

/// Says what a pattern is, or what it becomes.
pub fn classify(
    pattern: &Snapshot,
    options: &analysis::Options,
    engine: &engine::Options,
) -> Result<analysis::Classification, analysis::Error> {
    // A re-export would also bring in the module of the same name, which is not stable.
    cellarium_analysis::classify(pattern, options, engine)
}

/// The library that the command uses: it searches `folders`, then `CELLARIUM_PATH`, then the
/// built-ins, and it can load Lua plugins.
pub fn library(folders: impl IntoIterator<Item = std::path::PathBuf>) -> Library {
    Library::new(folders).with_plugins(cellarium_lua::plugins())
}
