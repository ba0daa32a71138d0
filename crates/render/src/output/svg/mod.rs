//! SVG stills: one path for each color, and a repeating pattern for the grid. Text stays text.

mod shapes;

use std::collections::BTreeSet;
use std::io::{self, Write};

use cellarium_core::lattice::Outline;
use cellarium_core::{Lattice, Point, Rect};
use cellarium_io::output::Output;
use shapes::rounded;

use crate::Size;
use crate::lens::{Lens, Zoom};
use crate::paint::marks::{LABEL_INSET, Mark, STROKE};
use crate::paint::{Panel, Strip, gap};
use crate::palette::{Ink, Palette, TINTS};
use crate::sheet::Sheet;
use crate::stage::Field;
use crate::text::{BASELINE, SVG_FONT, escape};

/// The pixels on a side of an icon, which is then scaled to its cell.
const ICON_SIDE: u32 = 31;

pub(super) fn write(file: &mut Output, sheet: &Sheet, frame: &[Panel]) -> io::Result<()> {
    let Size { width, height } = sheet.size;
    let (namespace, size) =
        ("http://www.w3.org/2000/svg", format!(r#"width="{width}" height="{height}""#));
    writeln!(file, r#"<svg xmlns="{namespace}" {size} viewBox="0 0 {width} {height}">"#)?;
    let Some(panels) = &sheet.panels else {
        Drawing { file, palette: &sheet.palette, number: 0 }.panel(&frame[0])?;
        return writeln!(file, "</svg>");
    };
    // The gaps are the whole picture with a hole for each panel.
    write!(
        file,
        r#"<path {} fill-rule="evenodd" d="M0 0h{width}v{height}H0z"#,
        fill(&sheet.palette, sheet.palette.outside)
    )?;
    for (number, panel) in frame.iter().enumerate() {
        let (Point { x, y }, Size { width, height }) = (panels.layout.corner(number), panel.size());
        write!(file, "M{x} {y}h{width}v{height}h-{width}z")?;
    }
    writeln!(file, r#""/>"#)?;
    for (number, (panel, palette)) in frame.iter().zip(&panels.palettes).enumerate() {
        let Point { x, y } = panels.layout.corner(number);
        writeln!(file, r#"<g transform="translate({x} {y})">"#)?;
        Drawing { file, palette, number }.panel(panel)?;
        writeln!(file, "</g>")?;
    }
    writeln!(file, "</svg>")
}

/// The attributes that fill a shape with an ink.
fn fill(palette: &Palette, ink: Ink) -> String {
    let paint = palette.paint(ink);
    match paint.opacity() {
        1.0 => format!(r#"fill="{}""#, paint.color()),
        opacity => format!(r#"fill="{}" fill-opacity="{opacity:.2}""#, paint.color()),
    }
}

/// One panel on its way into a file.
struct Drawing<'a> {
    file: &'a mut Output,
    palette: &'a Palette,
    /// Its place among the panels, which keeps the names of its parts apart from theirs.
    number: usize,
}

impl Drawing<'_> {
    fn panel(&mut self, panel: &Panel) -> io::Result<()> {
        let (Panel { title, field, marks, caption }, palette) = (panel, self.palette);
        let (Size { width, height }, top) = (panel.size(), panel.top());
        if !palette.is_transparent() {
            writeln!(
                self.file,
                r#"<rect width="{width}" height="{height}" {}/>"#,
                fill(palette, 0)
            )?;
        }
        // An inner picture clips its cells.
        writeln!(self.file, r#"<svg y="{top}" width="{width}" height="{}">"#, field.size.height)?;
        let mut inks: BTreeSet<Ink> = field.inks.iter().copied().filter(|&ink| ink != 0).collect();
        let has_outside = inks.remove(&palette.outside);
        for ink in inks {
            let has_icon = palette.icons.show_at(field.lens.zoom) && palette.icons.has(ink);
            if has_icon { self.icons(field, ink) } else { self.cells(field, ink) }?;
        }
        if palette.is_ruled(field.lens.zoom.pixels()) {
            self.grid(field)?;
        }
        if has_outside {
            self.cells(field, palette.outside)?;
        }
        marks.iter().try_for_each(|mark| self.mark(mark))?;
        writeln!(self.file, "</svg>")?;
        for (strip, top) in [(title, 0), (caption, top + field.size.height)] {
            for (x, words) in strip.iter().flat_map(|strip| &strip.0) {
                let corner = Point::new(*x as i64, i64::from(top) + Strip::TOP as i64);
                self.text(corner, words, palette.text[TINTS])?;
            }
        }
        Ok(())
    }

    /// The cells of one ink.
    fn cells(&mut self, field: &Field, ink: Ink) -> io::Result<()> {
        let is_square = field.lens.outline() == Outline::Square;
        let edges = if is_square { r#" shape-rendering="crispEdges""# } else { "" };
        write!(self.file, r#"<path {}{edges} d=""#, fill(self.palette, ink))?;
        let gap = if self.palette.is_outside(ink) { -0.5 } else { gap(field.lens.zoom.pixels()) };
        shapes::cells(self.file, field, ink, gap)?;
        writeln!(self.file, r#""/>"#)
    }

    /// The cells of one ink, as copies of its icon.
    fn icons(&mut self, field: &Field, ink: Ink) -> io::Result<()> {
        let (name, [cell, _]) = (format!("icon-{}-{ink}", self.number), field.lens.pitch());
        let line = f64::from(u8::from(self.palette.is_ruled(field.lens.zoom.pixels())));
        let icon = Field {
            lens: Lens { lattice: Lattice::Square, zoom: Zoom::cell(1) },
            size: Size { width: ICON_SIDE, height: ICON_SIDE },
            corner: [0.0; 2],
            columns: ICON_SIDE as usize,
            inks: self.palette.icons.stamp(self.palette, ink, ICON_SIDE),
        };
        let scale = (cell - line) / f64::from(ICON_SIDE);
        writeln!(self.file, r#"<defs><g id="{name}" transform="scale({scale:.4})">"#)?;
        let inks: BTreeSet<Ink> = icon.inks.iter().copied().filter(|&ink| ink != 0).collect();
        inks.into_iter().try_for_each(|ink| self.cells(&icon, ink))?;
        writeln!(self.file, "</g></defs>")?;
        for at in shapes::places(field, ink) {
            let [x, y] = [(0, at.x), (1, at.y)]
                .map(|(axis, at)| rounded(field.corner[axis] + at as f64 * cell + line));
            writeln!(self.file, r##"<use href="#{name}" x="{x}" y="{y}"/>"##)?;
        }
        Ok(())
    }

    fn grid(&mut self, field: &Field) -> io::Result<()> {
        let ((width, height, lines), name) =
            (shapes::grid_tile(field.lens), format!("grid-{}", self.number));
        let [x, y] = field.corner.map(|corner| rounded(corner + 0.5));
        writeln!(
            self.file,
            r#"<pattern id="{name}" x="{x}" y="{y}" width="{width}" height="{height}" patternUnits="userSpaceOnUse"><path d="{lines}" fill="none" stroke="{}"/></pattern>"#,
            self.palette.color(self.palette.grid),
        )?;
        writeln!(self.file, r#"<rect width="100%" height="100%" fill="url(#{name})"/>"#)
    }

    fn mark(&mut self, mark: &Mark) -> io::Result<()> {
        match mark {
            Mark::Label(plate @ Rect { x, y, width, height }, words) => {
                let fill = fill(self.palette, self.palette.plate);
                writeln!(
                    self.file,
                    r#"<rect x="{x}" y="{y}" width="{width}" height="{height}" {fill}/>"#
                )?;
                self.text(plate.corner() + Point::new(LABEL_INSET, 0), words, self.palette.mark)
            }
            Mark::Line(points) => {
                let points = points.iter().map(|&[x, y]| format!("{},{}", rounded(x), rounded(y)));
                writeln!(
                    self.file,
                    r#"<polyline points="{}" fill="none" stroke="{}" stroke-width="{STROKE}" stroke-linejoin="round" stroke-linecap="round"/>"#,
                    points.collect::<Vec<_>>().join(" "),
                    self.palette.color(self.palette.mark),
                )
            }
        }
    }

    /// A line of text, from its top-left corner.
    fn text(&mut self, Point { x, y }: Point, words: &str, ink: Ink) -> io::Result<()> {
        let (y, fill, words) = (y + BASELINE as i64, fill(self.palette, ink), escape(words));
        writeln!(
            self.file,
            r#"<text x="{x}" y="{y}" {SVG_FONT} xml:space="preserve" {fill}>{words}</text>"#
        )
    }
}
