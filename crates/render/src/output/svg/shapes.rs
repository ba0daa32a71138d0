//! The outlines of cells and of the grid, as SVG's path data.

use std::io::{self, Write};

use cellarium_core::Point;
use cellarium_core::lattice::Outline;

use crate::lens::Lens;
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
    let [cell, rise] = lens.pitch();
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

/// A number of pixels, to a hundredth.
pub(super) fn rounded(pixels: f64) -> f64 {
    (pixels * 100.0).round() / 100.0 + 0.0
}

/// The column and row of each cell that has `ink`.
pub(super) fn places(field: &Field, ink: Ink) -> impl Iterator<Item = Point> {
    let indices = field.inks.iter().enumerate().filter(move |&(_, &found)| found == ink);
    indices.map(|(at, _)| Point::new((at % field.columns) as i64, (at / field.columns) as i64))
}

/// Squares in a row are one rectangle.
fn squares(file: &mut impl Write, field: &Field, ink: Ink) -> io::Result<()> {
    let [cell, _] = field.lens.pitch();
    let edge = |axis: usize, place: usize| rounded(field.corner[axis] + place as f64 * cell);
    for (row, inks) in field.inks.chunks(field.columns).enumerate() {
        let (mut column, top) = (0, edge(1, row));
        let height = rounded(edge(1, row + 1) - top);
        for run in inks.chunk_by(|a, b| a == b) {
            if run[0] == ink {
                let left = edge(0, column);
                let length = rounded(edge(0, column + run.len()) - left);
                write!(file, "M{left} {top}h{length}v{height}h-{length}z")?;
            }
            column += run.len();
        }
    }
    Ok(())
}

fn hexagons(file: &mut impl Write, field: &Field, ink: Ink, gap: f64) -> io::Result<()> {
    let [cell, rise] = field.lens.pitch();
    let scale = 1.0 - gap / cell;
    let (half, tip) = (cell / 2.0 * scale, rise / 3.0 * scale);
    let side = 2.0 * tip;
    let hexagon = format!(
        "l{half:.2} {tip:.2}v{side:.2}l-{half:.2} {tip:.2} -{half:.2} -{tip:.2}v-{side:.2}z"
    );
    let in_view = -(cell as i64)..i64::from(field.size.width) + cell as i64;
    for at in places(field, ink) {
        let x = field.corner[0] + (2 * at.x + 1 - at.y) as f64 * cell / 2.0 + 0.5;
        let y = field.corner[1] + at.y as f64 * rise + rise / 2.0 + 0.5 - 2.0 * tip;
        if in_view.contains(&(x as i64)) {
            write!(file, "M{} {y:.2}{hexagon}", rounded(x))?;
        }
    }
    Ok(())
}

fn triangles(file: &mut impl Write, field: &Field, ink: Ink, gap: f64) -> io::Result<()> {
    let [cell, rise] = field.lens.pitch();
    // Each shrinks toward its center, which is a third of its height from every side.
    let scale = 1.0 - 1.5 * gap / rise;
    // A gap is centered on a row of pixels, like a grid line.
    let offset = if gap == 0.0 { 0.0 } else { 0.5 };
    for at in places(field, ink) {
        // Every path goes clockwise from the tip, since opposite ones would cancel where they overlap.
        let (tip, way) = if points_down(at) { (rise - gap, -1.0) } else { (gap, 1.0) };
        let (across, down) = (way * cell * scale, way * rise * scale);
        let x = field.corner[0] + (at.x as f64 + 0.5) * cell + offset;
        let y = field.corner[1] + at.y as f64 * rise + tip + offset;
        write!(file, "M{} {y:.2}l{across:.2} {down:.2}h{:.2}z", rounded(x), -2.0 * across)?;
    }
    Ok(())
}
