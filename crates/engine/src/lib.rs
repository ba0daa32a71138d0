//! The engines that run patterns.
//!
//! Results never depend on the engine. [`World`] is the front for all of them; one test harness
//! holds each engine, kernel, vector width and topology to the `reference` engine.
//!
//! This crate is a part of `cellarium`, which re-exports the items that are stable.

mod absorbed;
mod cycle;
mod engine;
mod error;
mod hashlife;
mod hints;
mod in_place;
mod kernel;
mod leaps;
mod mapped;
mod options;
mod race;
mod reference;
mod switch;
mod tiles;
mod world;

pub use absorbed::absorbed;
pub use error::Error;
pub use hashlife::Hashlife;
#[doc(hidden)]
pub use mapped::{find_room, free_spares};
pub use options::{EngineKind, Options};
pub use tiles::{Patch, Tiles};
pub use world::{Summary, World};

/// What `crates/harness` drives. As unit tests it would have the kernels compiled twice.
#[doc(hidden)]
pub mod internals {
    pub use crate::engine::Engine;
    pub use crate::in_place::InPlace;
    pub use crate::kernel::{level, levels};
    pub use crate::mapped::Mapped;
    pub use crate::race::Clock;
    pub use crate::reference::Reference;
    pub use crate::switch::EngineSwitch;
    pub use crate::tiles::buffer::Buffer;
}
