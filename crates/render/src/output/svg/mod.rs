//! SVG stills: one path for each color, and a repeating pattern for the grid.

mod shapes;

use std::collections::BTreeSet;
use std::io::{self, Write};

use cellarium_core::lattice::Outline;
use cellarium_io::output::Output;

use super::Reel;
use crate::Size;
use crate::paint::{Caption, Frame, gap};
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
    let is_square = field.lens.outline() == Outline::Square;
    let edges = if is_square { r#" shape-rendering="crispEdges""# } else { "" };
    write!(file, r#"<path fill="{}"{edges} d=""#, palette.color(ink))?;
    let gap = if palette.is_outside(ink) { -0.5 } else { gap(field.lens.zoom.pixels()) };
    shapes::cells(file, field, ink, gap)?;
    writeln!(file, r#""/>"#)
}

fn grid(file: &mut impl Write, field: &Field, palette: &Palette) -> io::Result<()> {
    let (width, height, lines) = shapes::grid_tile(field.lens);
    let [x, y] = [field.corner.x, field.corner.y].map(|corner| corner as f64 + 0.5);
    writeln!(
        file,
        r#"<pattern id="grid" x="{x}" y="{y}" width="{width}" height="{height}" patternUnits="userSpaceOnUse"><path d="{lines}" fill="none" stroke="{}"/></pattern>"#,
        palette.color(palette.grid),
    )?;
    writeln!(file, r#"<rect width="100%" height="100%" fill="url(#grid)"/>"#)
}
