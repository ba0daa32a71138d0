//! Hexagonal cells, with their tips up and down.

use cellarium_core::{Point, Rect};

use super::stencil::{Hit, gap};
use crate::lens::Lens;

/// The columns after which the picture repeats.
pub(super) const TILE_COLUMNS: usize = 1;

/// The hexagon at a pixel of the tile.
pub(super) fn hit(lens: Lens, pixel: Point) -> Hit {
    let [width, height] = lens.pitch();
    // With a gap, a tile's first pixels lie on the line, as they do for squares.
    let middle = if gap(lens.zoom.pixels()) > 0.0 { 0.0 } else { 0.49 };
    let depth_in = |cell: Point| {
        let across = pixel.x as f64 + middle - (cell.x as f64 - cell.y as f64 / 2.0 + 0.5) * width;
        let down = pixel.y as f64 + middle - (cell.y as f64 + 0.5) * height;
        depth([width, height], [across, down])
    };
    let cells = Rect::new(-1, -1, 4, 4).points().map(|cell| (depth_in(cell), cell));
    let (depth, cell) = cells.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
    Hit { cell, depth }
}

/// How many pixels inside a hexagon a point is, which lies so far from its middle.
#[inline]
pub(super) fn depth([width, height]: [f64; 2], [across, down]: [f64; 2]) -> f64 {
    width / 2.0 - across.abs().max(across.abs() / 2.0 + (down * width / height).abs() * 0.75)
}
