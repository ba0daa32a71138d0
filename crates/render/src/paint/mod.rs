//! Frames as pixels.

mod caption;
mod hex;
mod square;
mod stencil;
pub(crate) mod triangle;

pub(crate) use caption::Caption;
use cellarium_core::lattice::Outline;
pub(crate) use stencil::gap;

use crate::palette::{Ink, Palette};
use crate::stage::Field;

/// One picture, before it is painted.
pub(crate) struct Frame {
    pub(crate) field: Field,
    pub(crate) caption: Option<Caption>,
}

impl Frame {
    /// Replaces `pixels` by the picture's, row by row.
    pub(crate) fn paint(&self, palette: &Palette, pixels: &mut Vec<Ink>) {
        self.field.paint(palette, pixels);
        if let Some(caption) = &self.caption {
            caption.paint(self.field.size.width as usize, palette, pixels);
        }
    }
}

impl Field {
    /// Replaces `pixels` by the field's, row by row.
    pub fn paint(&self, palette: &Palette, pixels: &mut Vec<Ink>) {
        pixels.resize(self.size.width as usize * self.size.height as usize, 0);
        match self.lens.outline() {
            Outline::Hexagon => stencil::paint(self, palette, pixels, hex::TILE_COLUMNS, hex::hit),
            Outline::Triangle => {
                stencil::paint(self, palette, pixels, triangle::TILE_COLUMNS, triangle::hit)
            }
            Outline::Square => square::paint(self, palette, pixels),
        }
    }
}
