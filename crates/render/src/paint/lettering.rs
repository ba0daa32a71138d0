//! The strips of text above and below a picture.

use cellarium_core::{BigInt, BigUint};

use crate::palette::{Ink, Palette, TINTS};
use crate::text::{self, LETTER_WIDTH, LINE_HEIGHT};

const PADDING: usize = 4;
const INSET: usize = PADDING + 2;
/// Pictures from this wide have room for whole words.
const WIDE: u32 = 320;
/// Text widens a picture up to this many pixels.
const WIDEST: usize = 800;

/// A title or a caption: pieces of text, each with its distance from the picture's left edge.
#[derive(Clone)]
pub(crate) struct Strip(pub(crate) Vec<(usize, String)>);

impl Strip {
    /// The height of the strip.
    pub(crate) const HEIGHT: u32 = (LINE_HEIGHT + 2 * PADDING) as u32;
    /// The pixels from the top of the strip to the top of its text.
    pub(crate) const TOP: usize = PADDING;
    /// The narrowest picture that has room for a generation and a population.
    pub(crate) const MIN_WIDTH: u32 = 140;

    /// The width of the narrowest picture that has room for some words, or for the start of many.
    pub(crate) fn width_for(words: &str) -> u32 {
        (text::width(words) + 2 * INSET).min(WIDEST) as u32
    }

    /// The user's own `words`, in the middle.
    pub(crate) fn centered(width: u32, words: &str) -> Strip {
        let words = text::shortened(words, (width as usize).saturating_sub(2 * INSET));
        Strip(vec![((width as usize).saturating_sub(text::width(&words)) / 2, words)])
    }

    /// The generation, or a `label` in its place, and the population if there is room for it.
    pub(crate) fn counts(
        width: u32,
        label: Option<&str>,
        generation: &BigInt,
        population: &BigUint,
    ) -> Strip {
        let words = if width < WIDE { ["gen", "pop"] } else { ["generation", "population"] };
        let room = (width as usize).saturating_sub(2 * INSET);
        let left = match label {
            Some(label) => text::shortened(label, room),
            None => format!("{} {}", words[0], text::signed_count(generation)),
        };
        let right = format!("{} {}", words[1], text::count(population));
        if text::width(&left) + LETTER_WIDTH + text::width(&right) > room {
            return Strip(vec![(INSET, left)]);
        }
        Strip(vec![(INSET, left), (INSET + room - text::width(&right), right)])
    }

    /// Paints the strip's own rows of a picture.
    pub(super) fn paint(&self, width: usize, palette: &Palette, pixels: &mut [Ink]) {
        pixels.fill(0);
        for (left, words) in &self.0 {
            for (x, y, cover) in text::pixels(words).filter(|(x, ..)| left + x < width) {
                let tint = (cover * TINTS as f32).round() as usize;
                if tint > 0 {
                    pixels[(Strip::TOP + y) * width + left + x] = palette.text[tint];
                }
            }
        }
    }
}
