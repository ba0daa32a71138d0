//! Hexagonal cells, with their tips up and down.
//!
//! The picture repeats every cell across and every two rows down, so one small stencil says which
//! cell each pixel belongs to and how much of the pixel that cell covers. A thin gap parts the
//! hexagons. Their edges then blend only with the gap's color, which keeps the palette small.

use cellarium_core::{Point, Rect};

use crate::camera::Lens;
use crate::palette::{Ink, Palette, TINTS};
use crate::stage::Field;

/// The pixels between two hexagons. Small ones touch, and have hard edges.
pub(crate) fn gap(cell: u32) -> f64 {
    if cell < 5 { 0.0 } else { (f64::from(cell) / 32.0).max(1.0) }
}

pub(super) fn paint(field: &Field, palette: &Palette, pixels: &mut [Ink]) {
    let cell = field.lens.zoom.pixels();
    let edges = &palette.edges[usize::from(palette.is_ruled(cell))];
    let (cell, pair) = (cell as usize, 2 * field.lens.row_pixels() as usize);
    let stencil = stencil(field.lens, field.columns);
    let (left, top) = (-field.corner.x as usize, -field.corner.y as usize);
    for (y, pixels) in (top..).zip(pixels.chunks_exact_mut(field.size.width as usize)) {
        // Two rows down, the cell in the same place is one column on.
        let mut first = y / pair * (2 * field.columns + 1) + left / cell;
        let (stencil, mut x) = (&stencil[y % pair * cell..][..cell], left % cell);
        for pixel in pixels {
            let (offset, tint) = stencil[x];
            let ink = field.inks[first.wrapping_add_signed(offset)];
            *pixel = edges[usize::from(ink)][tint];
            x += 1;
            if x == cell {
                (x, first) = (0, first + 1);
            }
        }
    }
}

/// For each pixel of a tile one cell wide and two rows tall: how far its cell is from the tile's
/// first in a field of `columns`, and its tint.
fn stencil(lens: Lens, columns: usize) -> Vec<(isize, usize)> {
    let (width, height) = (f64::from(lens.zoom.pixels()), f64::from(lens.row_pixels()));
    let gap = gap(lens.zoom.pixels());
    // With a gap, a tile's first pixels lie on the line, as they do for squares.
    let middle = if gap > 0.0 { 0.0 } else { 0.49 };
    let depth = |pixel: Point, cell: Point| {
        let across = pixel.x as f64 + middle - (cell.x as f64 - cell.y as f64 / 2.0 + 0.5) * width;
        let down = (pixel.y as f64 + middle - (cell.y as f64 + 0.5) * height) * width / height;
        width / 2.0 - across.abs().max(across.abs() / 2.0 + down.abs() * 0.75)
    };
    let entry = |pixel: Point| {
        let cells = Rect::new(-1, -1, 4, 4).points().map(|cell| (depth(pixel, cell), cell));
        let (depth, cell) = cells.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
        let cover = if gap > 0.0 { (depth - gap / 2.0 + 0.5).clamp(0.0, 1.0) } else { 1.0 };
        ((cell.y * columns as i64 + cell.x) as isize, (cover * TINTS as f64).round() as usize)
    };
    Rect::new(0, 0, width as i64, 2 * height as i64).points().map(entry).collect()
}
