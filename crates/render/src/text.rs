//! Lettering that needs no installed fonts, and numbers for people to read.

use std::sync::LazyLock;

use ab_glyph::{Font, FontRef, point};
use cellarium_core::{BigInt, BigUint};

/// The pixels from one letter to the next.
pub(crate) const LETTER_WIDTH: usize = 7;
/// The height of a line of text in pixels.
pub(crate) const LINE_HEIGHT: usize = 16;
/// The size, from the font's descent to its ascent, at which letters are that wide.
const FONT_SIZE: f32 = 13.5;
/// The attributes that give text the same measures in an SVG file.
pub(crate) const SVG_FONT: &str = r#"font-family="DejaVu Sans Mono, monospace" font-size="11.6""#;
/// The pixels from the top of a line to its baseline.
pub(crate) const BASELINE: usize = 12;

/// The width of `text` in pixels.
pub(crate) fn width(text: &str) -> usize {
    text.chars().count() * LETTER_WIDTH
}

/// As much of `text` as fits in a width of `pixels`, on one line.
pub(crate) fn shortened(text: &str, pixels: usize) -> String {
    let (text, room) = (without_controls(text), pixels / LETTER_WIDTH);
    match text.chars().nth(room) {
        Some(_) => text.chars().take(room.saturating_sub(1)).chain(['…']).collect(),
        None => text,
    }
}

/// Each pixel that `text` touches, from its top-left corner, and how much of it is covered.
pub(crate) fn pixels(text: &str) -> impl Iterator<Item = (usize, usize, f32)> {
    static FONT: LazyLock<FontRef> = LazyLock::new(|| {
        FontRef::try_from_slice(dejavu::sans_mono::regular()).expect("the font is sound")
    });
    let mut pixels = Vec::new();
    for (left, letter) in (0..).step_by(LETTER_WIDTH).zip(text.chars()) {
        let origin = point(left as f32, BASELINE as f32);
        let glyph = FONT.glyph_id(letter).with_scale_and_position(FONT_SIZE, origin);
        let Some(outline) = FONT.outline_glyph(glyph) else { continue };
        let corner = outline.px_bounds().min;
        outline.draw(|x, y, cover| {
            let (x, y) = (corner.x + x as f32, corner.y + y as f32);
            pixels.push((x as usize, y as usize, cover.min(1.0)));
        });
    }
    pixels.into_iter().filter(|&(_, y, cover)| y < LINE_HEIGHT && cover > 0.0)
}

/// `text` as the content of an XML or HTML element.
pub(crate) fn escape(text: &str) -> String {
    html_escape::encode_text(&without_controls(text)).into()
}

/// `text` with spaces for the characters that XML cannot hold.
pub(crate) fn without_controls(text: &str) -> String {
    text.replace(|it: char| it.is_control() || matches!(it, '\u{fffe}' | '\u{ffff}'), " ")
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

/// A [`count`] that may be negative.
pub fn signed_count(number: &BigInt) -> String {
    let sign = if *number < BigInt::ZERO { "-" } else { "" };
    format!("{sign}{}", count(number.magnitude()))
}
