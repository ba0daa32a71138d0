//! Triangular cells.
//!
//! A triangle's level side is two columns long. It has its own column in the middle, and reaches half
//! a column into each of its neighbors'. So cameras place triangles as they do tall rectangles.
//!
//! ```text
//!     | 0 | 1 | 2 |
//!   .-------.-------.
//!    \     / \     /      row 0
//!     \   /   \   /
//!       '-------'
//! ```

use cellarium_core::Point;

use super::stencil::{Hit, gap};
use crate::lens::Lens;

/// The columns after which the picture repeats.
pub(super) const TILE_COLUMNS: usize = 2;

/// Whether a cell points down, if it is counted from one that does.
pub(crate) fn points_down(cell: Point) -> bool {
    (cell.x + cell.y) & 1 == 0
}

/// The triangle at any pixel. Both are counted from a triangle that points down.
pub(crate) fn hit(lens: Lens, pixel: Point) -> Hit {
    let (width, height) = (i64::from(lens.zoom.pixels()), i64::from(lens.row_pixels()));
    let column = Point::new(pixel.x.div_euclid(width), pixel.y.div_euclid(height));
    // With a gap, the first pixels of a row lie on the line, as they do for squares.
    let middle = if gap(lens.zoom.pixels()) > 0.0 { 0.0 } else { 0.5 };
    let [x, y] =
        [pixel.x.rem_euclid(width), pixel.y.rem_euclid(height)].map(|it| it as f64 + middle);
    let (width, height) = (width as f64, height as f64);

    let (across, from_tip) = (x - width / 2.0, if points_down(column) { height - y } else { y });
    let to_slant = (from_tip * width - across.abs() * height) / width.hypot(height);
    if to_slant >= 0.0 {
        Hit { cell: column, depth: to_slant.min(height - from_tip) }
    } else {
        // It is in a corner of the neighbor, whose level side is at this one's tip.
        let cell = column + Point::new(if across < 0.0 { -1 } else { 1 }, 0);
        Hit { cell, depth: from_tip.min(-to_slant) }
    }
}

/// How many pixels inside an equilateral triangle a point is, which lies so far from the middle of
/// its column and row.
#[inline]
pub(super) fn depth([_, height]: [f64; 2], [across, down]: [f64; 2], points_down: bool) -> f64 {
    let from_tip = height / 2.0 + if points_down { -down } else { down };
    (from_tip / 2.0 - across.abs() * 0.75f64.sqrt()).min(height - from_tip)
}
