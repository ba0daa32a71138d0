//! SVG stills: one path for each color, and a repeating pattern for the grid.

use std::collections::BTreeSet;
use std::io::{self, Write};

use cellarium_core::lattice::Outline;
use cellarium_io::output::Output;

use super::Reel;
use crate::Size;
use crate::paint::{Caption, Frame, hex_gap};
use crate::palette::{Ink, Palette};
use crate::stage::Field;
use crate::text::{BASELINE, SVG_FONT, escape};

pub(super) fn write(file: &mut Output, reel: &Reel, frame: &Frame) -> io::Result<()> {
    let Frame { field, caption } = frame;
    let (Size { width, height }, palette) = (reel.size, &reel.palette);
    let (size, background) = (format!(r#"width="{width}" height="{height}""#), palette.color(0));
    let namespace = "http://www.w3.org/2000/svg";
    writeln!(file, r#"<svg xmlns="{namespace}" {size} viewBox="0 0 {width} {height}">"#)?;
    writeln!(file, r#"<rect {size} fill="{background}"/>"#)?;
    // An inner picture clips its cells.
    writeln!(file, r#"<svg width="{width}" height="{}">"#, field.size.height)?;
    let mut inks: BTreeSet<Ink> = field.inks.iter().copied().filter(|&ink| ink != 0).collect();
    let has_outside = inks.remove(&palette.outside);
    inks.into_iter().try_for_each(|ink| cells(file, field, palette, ink))?;
    if palette.is_ruled(field.lens.zoom.pixels()) {
        grid(file, field, palette)?;
    }
    if has_outside {
        cells(file, field, palette, palette.outside)?;
    }
    writeln!(file, "</svg>")?;
    for (x, words) in caption.iter().flat_map(|caption| &caption.0) {
        let y = field.size.height as usize + Caption::TOP + BASELINE;
        let color = palette.color(palette.text[palette.text.len() - 1]);
        let words = escape(words);
        writeln!(file, r#"<text x="{x}" y="{y}" {SVG_FONT} fill="{color}">{words}</text>"#)?;
    }
    writeln!(file, "</svg>")
}

/// The cells of one ink.
fn cells(file: &mut impl Write, field: &Field, palette: &Palette, ink: Ink) -> io::Result<()> {
    let (cell, rise) = (i64::from(field.lens.zoom.pixels()), i64::from(field.lens.row_pixels()));
    let is_square = field.lens.outline() == Outline::Square;
    let edges = if is_square { r#" shape-rendering="crispEdges""# } else { "" };
    write!(file, r#"<path fill="{}"{edges} d=""#, palette.color(ink))?;
    let gap = if palette.is_outside(ink) { -0.5 } else { hex_gap(cell as u32) };
    let scale = 1.0 - gap / cell as f64;
    let (half, tip) = (cell as f64 / 2.0 * scale, rise as f64 / 3.0 * scale);
    let side = 2.0 * tip;
    let hexagon = format!(
        "l{half:.2} {tip:.2}v{side:.2}l-{half:.2} {tip:.2} -{half:.2} -{tip:.2}v-{side:.2}z"
    );
    for (row, inks) in (0..).zip(field.inks.chunks(field.columns)) {
        let (mut column, top) = (0, field.corner.y + row * rise);
        for run in inks.chunk_by(|a, b| is_square && a == b) {
            let (left, length) = (field.corner.x + column * cell, run.len() as i64 * cell);
            column += run.len() as i64;
            if run[0] == ink && is_square {
                write!(file, "M{left} {top}h{length}v{cell}h-{length}z")?;
            } else if run[0] == ink {
                let x = left as f64 + ((1 - row) * cell) as f64 / 2.0 + 0.5;
                let y = top as f64 + rise as f64 / 2.0 + 0.5 - 2.0 * tip;
                if (-cell..i64::from(field.size.width) + cell).contains(&(x as i64)) {
                    write!(file, "M{x} {y:.2}{hexagon}")?;
                }
            }
        }
    }
    writeln!(file, r#""/>"#)
}

fn grid(file: &mut impl Write, field: &Field, palette: &Palette) -> io::Result<()> {
    let (cell, rise) = (f64::from(field.lens.zoom.pixels()), f64::from(field.lens.row_pixels()));
    let (mut height, mut lines) = (cell, format!("M0 0h{cell}v{cell}H0z"));
    if field.lens.outline() == Outline::Hexagon {
        // Three rows of outlines, each cut off where the next tile takes over.
        let (half, tip) = (cell / 2.0, rise / 3.0);
        let outline = |x: f64, row: f64| {
            let y = row * rise + tip / 2.0;
            let (foot, side) = (y + 2.0 * tip, 2.0 * tip);
            format!("M{x} {foot:.2}V{y:.2}l{half} -{tip:.2} {half} {tip:.2}v{side:.2}")
        };
        let starts = [(0.0, 0.0), (-half, 1.0), (half, 1.0), (0.0, 2.0)];
        (height, lines) = (2.0 * rise, starts.map(|(x, row)| outline(x, row)).concat());
    }
    let [x, y] = [field.corner.x, field.corner.y].map(|corner| corner as f64 + 0.5);
    writeln!(
        file,
        r#"<pattern id="grid" x="{x}" y="{y}" width="{cell}" height="{height}" patternUnits="userSpaceOnUse"><path d="{lines}" fill="none" stroke="{}"/></pattern>"#,
        palette.color(palette.grid),
    )?;
    writeln!(file, r#"<rect width="100%" height="100%" fill="url(#grid)"/>"#)
}
