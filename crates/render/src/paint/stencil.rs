//! Cells with slanted edges.
//!
//! A picture of hexagons or triangles repeats a small tile, so one stencil says which cell each pixel
//! belongs to and how much of the pixel that cell covers. A thin gap parts the cells. Their edges
//! then blend only with the gap's color, which keeps the palette small.

use cellarium_core::{Point, Rect};

use crate::lens::Lens;
use crate::palette::{Ink, Palette, TINTS};
use crate::stage::Field;

/// The pixels between two cells that are `cell` pixels apart. Small ones touch, and have hard edges.
pub(crate) fn gap(cell: u32) -> f64 {
    if cell < 5 { 0.0 } else { (f64::from(cell) / 32.0).max(1.0) }
}

/// The cell that a pixel belongs to, and how many pixels inside that cell's outline it lies.
pub(crate) struct Hit {
    pub(crate) cell: Point,
    pub(crate) depth: f64,
}

/// Paints a field with a tile that is `tile_columns` wide and two rows tall. `hit` counts pixels and
/// cells from the tile's first.
pub(super) fn paint(
    field: &Field,
    palette: &Palette,
    pixels: &mut [Ink],
    tile_columns: usize,
    hit: impl Fn(Lens, Point) -> Hit,
) {
    let (lens, cell) = (field.lens, field.lens.zoom.pixels());
    let (edges, gap) = (&palette.edges[usize::from(palette.is_ruled(cell))], gap(cell));
    let (width, height) = (tile_columns * cell as usize, 2 * lens.row_pixels() as usize);
    // For each pixel of the tile: how far its cell is from the tile's first in the field, and its tint.
    let entry = |pixel: Point| {
        let Hit { cell, depth } = hit(lens, pixel);
        let cover = if gap > 0.0 { (depth - gap / 2.0 + 0.5).clamp(0.0, 1.0) } else { 1.0 };
        ((cell.y * field.columns as i64 + cell.x) as isize, (cover * TINTS as f64).round() as usize)
    };
    let stencil: Vec<_> =
        Rect::new(0, 0, width as i64, height as i64).points().map(entry).collect();

    // Where rows are sheared, the cell in the same place two rows down is one column on.
    let tile_below = 2 * field.columns + lens.lattice.geometry().shear as usize;
    let [left, top] = field.corner.map(|at| -at as usize);
    for (y, pixels) in (top..).zip(pixels.chunks_exact_mut(field.size.width as usize)) {
        let mut first = y / height * tile_below + left / width * tile_columns;
        let (stencil, mut x) = (&stencil[y % height * width..][..width], left % width);
        for pixel in pixels {
            let (offset, tint) = stencil[x];
            let ink = field.inks[first.wrapping_add_signed(offset)];
            *pixel = edges[usize::from(ink)][tint];
            x += 1;
            if x == width {
                (x, first) = (0, first + tile_columns);
            }
        }
    }
}
