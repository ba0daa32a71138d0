//! Pictures, animations, plots and galleries.
//!
//! Every frame is made of indices into one palette that is fixed before the first frame, so frames
//! stream to their file. At a whole number of pixels a cell, each pixel is copied from its cell. At
//! any other scale it is the mean of the cells that it covers, in the palette's nearest color.
//!
//! ```text
//! plan      what the pattern does decides the length and the framing
//! camera    which cells are seen, and how large
//! stage     those cells as colors: states, ages, trails or densities
//! paint     those colors as squares, hexagons or triangles, with text and marks
//! sheet     several such panels side by side
//! output    one file for each format
//! ```
//!
//! A line rule's rows are first stacked into a diagram, in `space_time`.
//!
//! This crate is a part of `cellarium`, which re-exports the items that are stable.

mod animation;
mod area;
mod blend;
mod camera;
mod camera_motion;
mod color;
mod color_map;
mod density;
mod error;
mod figure;
mod flight;
mod gallery;
mod history;
mod icons;
mod lens;
mod name;
mod options;
mod output;
mod paint;
mod palette;
mod plan;
pub mod plot;
mod sheet;
mod shoot;
mod space_time;
mod stage;
mod state_colors;
mod text;
mod theme;

pub use animation::Animation;
pub use color::{Color, Coloring, Colors};
pub use color_map::{ColorMap, color_map};
pub use error::Error;
pub use figure::{render, render_panels};
pub use gallery::Gallery;
pub use name::own_name;
pub use options::{CameraMode, Options, Size, Viewport};
pub use plot::plot;
pub use shoot::Summary;
pub use theme::{Theme, ThemeChoice, themes};

/// The parts that the terminal viewer draws with.
#[doc(hidden)]
pub mod live {
    pub use crate::area::Area;
    pub use crate::camera::Camera;
    pub use crate::lens::{Lens, Zoom};
    pub use crate::palette::Palette;
    pub use crate::space_time::{SpaceTime, Stack, line_of};
    pub use crate::stage::{Stage, Subject};
    pub use crate::text::{count, signed_count};
}
