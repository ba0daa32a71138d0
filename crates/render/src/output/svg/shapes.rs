//! The outlines of cells and of the grid, as SVG's path data.

use std::io::{self, Write};

use cellarium_core::Point;
use cellarium_core::lattice::Outline;

use crate::camera::Lens;
use crate::paint::triangle::points_down;
use crate::palette::Ink;
use crate::stage::Field;

/// Writes the cells of one ink. Slanted ones leave a `gap` of some pixels between them.
pub(super) fn cells(file: &mut impl Write, field: &Field, ink: Ink, gap: f64) -> io::Result<()> {
    match field.lens.outline() {
        Outline::Square => squares(file, field, ink),
        Outline::Hexagon => hexagons(file, field, ink, gap),
        Outline::Triangle => triangles(file, field, ink, gap),
    }
}

/// The width and height of a tile of the grid, and the lines in it.
pub(super) fn grid_tile(lens: Lens) -> (f64, f64, String) {
    let (cell, rise) = pitch(lens);
    let half = cell / 2.0;
    match lens.outline() {
        Outline::Square => (cell, cell, format!("M0 0h{cell}v{cell}H0z")),
        Outline::Hexagon => {
            // Three rows of outlines, each cut off where the next tile takes over.
            let tip = rise / 3.0;
            let outline = |x: f64, row: f64| {
                let y = row * rise + tip / 2.0;
                let (foot, side) = (y + 2.0 * tip, 2.0 * tip);
                format!("M{x} {foot:.2}V{y:.2}l{half} -{tip:.2} {half} {tip:.2}v{side:.2}")
            };
            let starts = [(0.0, 0.0), (-half, 1.0), (half, 1.0), (0.0, 2.0)];
            (cell, 2.0 * rise, starts.map(|(x, row)| outline(x, row)).concat())
        }
        Outline::Triangle => {
            let (width, height) = (2.0 * cell, 2.0 * rise);
            let levels = [0.0, rise, height].map(|y| format!("M0 {y}h{width}"));
            let cross = |x: f64| format!("M{x} 0l{width} {height}m-{width} 0l{width} -{height}");
            (width, height, levels.concat() + &cross(-half) + &cross(width - half))
        }
    }
}

/// The pixels from one column to the next, and from one row to the next.
fn pitch(lens: Lens) -> (f64, f64) {
    (lens.zoom.pixels().into(), lens.row_pixels().into())
}

/// The column and row of each cell that has `ink`.
fn places(field: &Field, ink: Ink) -> impl Iterator<Item = Point> {
    let indices = field.inks.iter().enumerate().filter(move |&(_, &found)| found == ink);
    indices.map(|(at, _)| Point::new((at % field.columns) as i64, (at / field.columns) as i64))
}

/// Squares in a row are one rectangle.
fn squares(file: &mut impl Write, field: &Field, ink: Ink) -> io::Result<()> {
    let cell = i64::from(field.lens.zoom.pixels());
    for (row, inks) in (0..).zip(field.inks.chunks(field.columns)) {
        let (mut left, top) = (field.corner.x, field.corner.y + row * cell);
        for run in inks.chunk_by(|a, b| a == b) {
            let length = run.len() as i64 * cell;
            if run[0] == ink {
                write!(file, "M{left} {top}h{length}v{cell}h-{length}z")?;
            }
            left += length;
        }
    }
    Ok(())
}

fn hexagons(file: &mut impl Write, field: &Field, ink: Ink, gap: f64) -> io::Result<()> {
    let (cell, rise) = pitch(field.lens);
    let scale = 1.0 - gap / cell;
    let (half, tip) = (cell / 2.0 * scale, rise / 3.0 * scale);
    let side = 2.0 * tip;
    let hexagon = format!(
        "l{half:.2} {tip:.2}v{side:.2}l-{half:.2} {tip:.2} -{half:.2} -{tip:.2}v-{side:.2}z"
    );
    let in_view = -(cell as i64)..i64::from(field.size.width) + cell as i64;
    for at in places(field, ink) {
        let x = field.corner.x as f64 + (2 * at.x + 1 - at.y) as f64 * cell / 2.0 + 0.5;
        let y = field.corner.y as f64 + at.y as f64 * rise + rise / 2.0 + 0.5 - 2.0 * tip;
        if in_view.contains(&(x as i64)) {
            write!(file, "M{x} {y:.2}{hexagon}")?;
        }
    }
    Ok(())
}

fn triangles(file: &mut impl Write, field: &Field, ink: Ink, gap: f64) -> io::Result<()> {
    let (cell, rise) = pitch(field.lens);
    // Each shrinks toward its center, which is a third of its height from every side.
    let scale = 1.0 - 1.5 * gap / rise;
    // A gap is centered on a row of pixels, like a grid line.
    let offset = if gap == 0.0 { 0.0 } else { 0.5 };
    for at in places(field, ink) {
        // Every path goes clockwise from the tip, since opposite ones would cancel where they overlap.
        let (tip, way) = if points_down(at) { (rise - gap, -1.0) } else { (gap, 1.0) };
        let (across, down) = (way * cell * scale, way * rise * scale);
        let x = field.corner.x as f64 + (at.x as f64 + 0.5) * cell + offset;
        let y = field.corner.y as f64 + at.y as f64 * rise + tip + offset;
        write!(file, "M{x} {y:.2}l{across:.2} {down:.2}h{:.2}z", -2.0 * across)?;
    }
    Ok(())
}
