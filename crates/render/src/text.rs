//! Lettering that needs no installed fonts, and numbers for people to read.

use cellarium_core::BigUint;
use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster, get_raster_width};

/// The pixels from one letter to the next.
pub(crate) const LETTER_WIDTH: usize = get_raster_width(FontWeight::Regular, RasterHeight::Size16);
/// The height of a line of text in pixels.
pub(crate) const LINE_HEIGHT: usize = RasterHeight::Size16.val();
/// The attributes that give text the same measures in an SVG file.
pub(crate) const SVG_FONT: &str = r#"font-family="Noto Sans Mono, monospace" font-size="12""#;
/// The pixels from the top of a line to its baseline.
pub(crate) const BASELINE: usize = 12;

/// The width of `text` in pixels.
pub(crate) fn width(text: &str) -> usize {
    text.chars().count() * LETTER_WIDTH
}

/// Each pixel that `text` touches, from its top-left corner, and how much of it is covered.
pub(crate) fn pixels(text: &str) -> impl Iterator<Item = (usize, usize, f32)> {
    let glyph = |letter| get_raster(letter, FontWeight::Regular, RasterHeight::Size16);
    let glyphs = text.chars().filter_map(move |letter| glyph(letter).or(glyph('?')));
    glyphs.enumerate().flat_map(|(place, glyph)| {
        glyph.rows().enumerate().flat_map(move |(y, row)| {
            let covered = row.iter().enumerate().filter(|(_, cover)| **cover > 0);
            covered.map(move |(x, &cover)| (place * LETTER_WIDTH + x, y, f32::from(cover) / 255.0))
        })
    })
}

/// `text` as the content of an XML or HTML element.
pub(crate) fn escape(text: &str) -> String {
    let text = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    text.replace(
        |letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}'),
        " ",
    )
}

/// A count as `1,234,567`, or as `1.234e15` once that is too long to take in.
pub fn count(number: &BigUint) -> String {
    let digits = number.to_string();
    if digits.len() > 12 {
        return format!("{}.{}e{}", &digits[..1], &digits[1..4], digits.len() - 1);
    }
    let groups = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy);
    groups.collect::<Vec<_>>().join(",")
}
