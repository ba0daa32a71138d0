//! The strip of text under a picture.

use cellarium_core::{BigInt, BigUint};

use crate::palette::{Ink, Palette, TINTS};
use crate::text::{self, LETTER_WIDTH, LINE_HEIGHT};

const PADDING: usize = 4;
/// Pictures from this wide have room for whole words.
const WIDE: u32 = 320;

/// Words at the left and at the right, each with its distance from the picture's left edge.
pub(crate) struct Caption(pub(crate) [(usize, String); 2]);

impl Caption {
    /// The height of the strip.
    pub(crate) const HEIGHT: u32 = (LINE_HEIGHT + 2 * PADDING) as u32;
    /// The pixels from the top of the strip to the top of its text.
    pub(crate) const TOP: usize = PADDING;
    /// The narrowest picture that has room for a caption.
    pub(crate) const MIN_WIDTH: u32 = 140;

    /// The generation, or a `label` in its place, and the population if there is room for it.
    pub(crate) fn new(
        width: u32,
        label: Option<&str>,
        generation: &BigInt,
        population: &BigUint,
    ) -> Caption {
        let words = if width < WIDE { ["gen", "pop"] } else { ["generation", "population"] };
        let left =
            label.map_or(format!("{} {}", words[0], text::signed_count(generation)), String::from);
        let mut right = format!("{} {}", words[1], text::count(population));
        let (inset, width) = (PADDING + 2, width as usize);
        if text::width(&left) + LETTER_WIDTH + text::width(&right) + 2 * inset > width {
            right.clear();
        }
        Caption([(inset, left), (width.saturating_sub(inset + text::width(&right)), right)])
    }

    /// Adds the strip to `pixels`.
    pub(super) fn paint(&self, width: usize, palette: &Palette, pixels: &mut Vec<Ink>) {
        let top = pixels.len() / width + Caption::TOP;
        pixels.resize(pixels.len() + width * Caption::HEIGHT as usize, 0);
        for (left, words) in &self.0 {
            for (x, y, cover) in text::pixels(words).filter(|(x, ..)| left + x < width) {
                let tint = (cover * TINTS as f32).round() as usize;
                pixels[(top + y) * width + left + x] = palette.text[tint];
            }
        }
    }
}
