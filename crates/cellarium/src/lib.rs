//! A fast cellular automaton toolkit for any rule: the library behind the `cellarium` command.
//!
//! A [`Library`] turns text into an [`Automaton`] (a [`Rule`] on a [`Topology`]) and a
//! [`Snapshot`] (a [`Pattern`] under one). A [`World`] runs a snapshot, [`classify()`] says what it
//! is, and [`render()`] draws it. x grows rightward and y downward.
//!
//! Without its default feature, `cli`, the crate builds only this library.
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
//! # Define a rule, and search it
//!
//! ```
#![doc = include_str!("../examples/search.rs")]
//! ```
//!
//! # Add a topology
//!
//! ```
#![doc = include_str!("../examples/topology.rs")]
//! ```

pub use cellarium_core::pattern::TooFar;
pub use cellarium_core::rule::{FunctionError, RuleError};
pub use cellarium_core::{
    Automaton, BigInt, BigUint, Bounds, Cancel, Canceled, Cell, Integer, IntegerError, Lattice,
    Misfit, Pattern, Point, Rect, Rule, Snapshot, State, Topology, Transform,
};
pub use cellarium_engine::World;
pub use cellarium_io::{Document, Library, Overrides};
pub use cellarium_render::render;

/// The options, record and errors of [`classify()`].
pub mod analysis {
    pub use cellarium_analysis::classify::{
        Classification, Direction, Error, Form, Kind, Options, Structure,
    };
}

/// How a [`World`] runs, and why it may stop.
pub mod engine {
    pub use cellarium_engine::{EngineKind, Error, Options, Summary};
}

/// Reading files of many patterns, writing in a chosen format, and why either may fail.
pub mod notation {
    pub use cellarium_io::output::Output;
    pub use cellarium_io::{Entries, Entry, Plugins};
    pub use cellarium_notation::Error;
    pub use cellarium_notation::pattern::Format;
}

/// Censuses of soups and sweeps of rules.
pub mod search {
    pub use cellarium_core::soup::{Density, Size, SoupError, Symmetry};
    pub use cellarium_search::{Error, Shard, ShardError};

    /// Counting what random soups leave behind.
    pub mod census {
        pub use cellarium_search::census::{
            Census, Event, Options, ParseError, Record, Search, SoupRecord, UNRESOLVED, merge,
        };
    }

    /// Trying many rules.
    pub mod sweep {
        pub use cellarium_search::rule_space::RandomFamily;
        pub use cellarium_search::sweep::{Behavior, Options, Record, Sweep, Verdict};
    }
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
