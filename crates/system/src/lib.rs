//! What differs from one operating system to another.
//!
//! `linux.rs` has all the code that only some systems can run. `portable.rs` has the same items, in
//! forms that need no more than the standard library offers. No other crate asks which system it is on.
//!
//! This crate is a part of `cellarium`, which re-exports the items that are stable.

mod memory;
#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(not(target_os = "linux"), path = "portable.rs")]
mod this_system;

pub use memmap2::{Mmap, MmapMut};
pub use memory::{Memory, MemoryError};
pub use this_system::*;

/// A request from outside the process.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Signal {
    /// Ctrl-C, pressed at a terminal.
    Key,
    /// SIGINT from anywhere else.
    Interrupt,
    /// SIGTERM.
    Terminate,
    /// A write to a pipe that nothing reads.
    BrokenPipe,
}
