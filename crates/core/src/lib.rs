//! The values that the rest of Cellarium exchanges: rules, topologies and patterns.
//!
//! A rule is data. Every notation and every plugin lowers to one of a few [`Transition`] kinds,
//! so engines never meet a notation. Nothing here does I/O.
//!
//! # Coordinates
//!
//! x grows rightward and y downward. The hex lattice uses the same coordinates, sheared: its
//! cells touch all of their square neighbors but NE and SW.
//!
//! ```text
//!   (-1,-1) (0,-1) (1,-1)        NW  N  NE          NW  N
//!   (-1, 0) (0, 0) (1, 0)        W   C  E         W   C   E
//!   (-1, 1) (0, 1) (1, 1)        SW  S  SE          S   SE
//! ```
//!
//! This crate is a part of `cellarium`, which re-exports the items that are stable.

mod array;
mod automaton;
mod cancel;
mod digest;
mod geometry;
mod integer;
pub mod lattice;
pub mod ledger;
mod modular;
pub mod pattern;
pub mod rule;
pub mod soup;
pub mod topology;
mod transform;

pub use array::{Array, ArrayError};
pub use automaton::{Automaton, Misfit, Snapshot};
pub use cancel::{Cancel, Canceled};
pub use digest::Digest;
pub use geometry::{Bounds, Point, Rect};
pub use integer::{Integer, IntegerError};
pub use lattice::Lattice;
pub use num_bigint::{BigInt, BigUint};
pub use pattern::Pattern;
pub use rule::{Rule, Transition};
pub use topology::Topology;
pub use transform::Transform;

/// What a cell holds. 0 is empty.
pub type State = u8;

/// A position and the state there.
pub type Cell = (Point, State);
