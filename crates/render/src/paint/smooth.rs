//! Cells of at least a pixel, at any scale and position. Each pixel is mixed from the cells that
//! cover it.
//!
//! The picture starts out in the color that lies between cells. Each cell then adds its difference
//! from that, so cells of that color cost nothing.

use cellarium_core::Point;
use cellarium_core::lattice::Outline;

use super::{gap, hex, triangle};
use crate::blend::{Canvas, Paint};
use crate::icons::Icons;
use crate::palette::{Ink, Palette};
use crate::stage::Field;

/// While the scale stays the same, squares from this many pixels wide have their edges rounded to
/// whole pixels. They then differ in width by a pixel, which shows less than blurred edges do.
const SHARP_FROM: f64 = 4.0;
/// Narrower than this, hexagons and triangles are drawn as rectangles of the same area.
const SHAPED_FROM: f64 = 2.5;

pub(super) fn paint(field: &Field, palette: &Palette, pixels: &mut [Ink]) {
    let (lens, [width, height]) = (field.lens, field.lens.pitch());
    // In a zoom, what appears at some size fades in from there on.
    let shown = |from: u32| match width / f64::from(from) {
        ..1.0 => 0.0,
        ratio if lens.zoom.is_changing() => ((ratio - 1.0) * 2.0).min(1.0),
        _ => 1.0,
    };
    let (lines, icons) = (shown(palette.ruled_from), shown(Icons::FROM) as f32);
    let is_square = lens.outline() == Outline::Square;
    let is_sharp = is_square && width >= SHARP_FROM && !lens.zoom.is_changing();
    let between = palette
        .paint(0)
        .mix(palette.paint(palette.grid), if is_square { lines.ceil() } else { lines } as f32);
    let gap = if is_square { lines } else { gap(lens.zoom.pixels()) * shown(5) };

    let mut canvas = Canvas::new(field.size);
    let slant = lens.lattice.geometry().shear as f64 / 2.0;
    let changes: Vec<Paint> =
        palette.inks().map(|ink| palette.paint(ink).plus(between, -1.0)).collect();
    for (row, inks) in (0..).zip(field.inks.chunks(field.columns)) {
        let [left, top] =
            [field.corner[0] - slant * row as f64 * width, field.corner[1] + row as f64 * height];
        for (column, &ink) in (0..).zip(inks) {
            let (change, has_icon) =
                (changes[usize::from(ink)], icons > 0.0 && palette.icons.has(ink));
            if change == Paint::CLEAR && !has_icon {
                continue;
            }
            let gap = if palette.is_outside(ink) { 0.0 } else { gap };
            let start = [left + column as f64 * width, top];
            let corners = [start, [left + (column + 1) as f64 * width, top + height]];
            let [start, end] = if is_sharp {
                corners.map(|corner| corner.map(|at| (at + 0.499).floor()))
            } else {
                corners
            };
            if !is_square && width >= SHAPED_FROM {
                add_slanted(&mut canvas, field, Point::new(column, row), start, gap, change);
                continue;
            }
            // As at a whole scale, a grid line takes the first row and column of a cell's pixels.
            let start = start.map(|at| at + gap);
            if has_icon {
                canvas.fill(start, end, change.mix(changes[0], icons));
                palette.icons.draw(&mut canvas, palette, ink, [start, end], icons);
            } else {
                canvas.fill(start, end, change);
            }
        }
    }

    let nearest = palette.matcher();
    let mut last = (Paint::CLEAR, nearest(between));
    for (pixel, &change) in pixels.iter_mut().zip(&canvas.pixels) {
        if change != last.0 {
            last = (change, nearest(between.plus(change, 1.0)));
        }
        *pixel = last.1;
    }
}

/// Adds a hexagon or a triangle, whose column and row begin at the pixel `start`.
fn add_slanted(
    canvas: &mut Canvas,
    field: &Field,
    cell: Point,
    start: [f64; 2],
    gap: f64,
    change: Paint,
) {
    let pitch @ [width, height] = field.lens.pitch();
    let is_hexagon = field.lens.outline() == Outline::Hexagon;
    let reach = if is_hexagon { [1.0, height / 6.0 + 1.0] } else { [width / 2.0 + 1.0, 1.0] };
    let span = |axis: usize, side: usize| {
        (start[axis] - reach[axis]) as usize
            ..side.min((start[axis] + pitch[axis] + reach[axis] + 1.0) as usize)
    };
    for y in span(1, canvas.height) {
        for x in span(0, canvas.width) {
            let from_middle =
                [x as f64 + 0.5 - start[0] - width / 2.0, y as f64 + 0.5 - start[1] - height / 2.0];
            let depth = match is_hexagon {
                true => hex::depth(pitch, from_middle),
                false => triangle::depth(pitch, from_middle, triangle::points_down(cell)),
            };
            let pixel = &mut canvas.pixels[y * canvas.width + x];
            *pixel = pixel.plus(change, (depth - gap / 2.0 + 0.5).clamp(0.0, 1.0) as f32);
        }
    }
}
