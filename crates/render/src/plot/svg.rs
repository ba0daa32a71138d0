//! A plot as an SVG file.

use std::io::{self, Write};

use cellarium_notation::output::Output;

use super::{Drawing, Mark};
use crate::Size;
use crate::text::{BASELINE, SVG_FONT, escape};

pub(super) fn write(drawing: &Drawing, file: &mut Output) -> io::Result<()> {
    let Size { width, height } = drawing.size;
    writeln!(
        file,
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" {SVG_FONT} stroke-linecap="round" stroke-linejoin="round">"#
    )?;
    writeln!(file, r#"<rect width="{width}" height="{height}" fill="{}"/>"#, drawing.background)?;
    for mark in &drawing.marks {
        match mark {
            Mark::Text { at: (x, y), words, color } => {
                let y = y + BASELINE as f64;
                writeln!(file, r#"<text x="{x}" y="{y}" fill="{color}">{}</text>"#, escape(words))?;
            }
            Mark::Line { spots, width, color } => {
                write!(file, r#"<path fill="none" stroke="{color}" stroke-width="{width}" d="M"#)?;
                spots.iter().try_for_each(|(x, y)| write!(file, "{x:.1} {y:.1} "))?;
                // A line of no length still gets its round ends, which make a dot.
                writeln!(file, r#"h0"/>"#)?;
            }
        }
    }
    writeln!(file, "</svg>")
}
