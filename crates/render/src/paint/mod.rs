//! Frames as pixels.

mod hex;
mod lettering;
pub(crate) mod marks;
mod smooth;
mod square;
mod stencil;
pub(crate) mod triangle;

use cellarium_core::lattice::Outline;
pub(crate) use lettering::Strip;
use marks::Mark;
pub(crate) use stencil::gap;

use crate::Size;
use crate::palette::{Ink, Palette};
use crate::stage::Field;

/// One pattern in one frame, before it is painted.
pub(crate) struct Panel {
    pub(crate) title: Option<Strip>,
    pub(crate) field: Field,
    pub(crate) marks: Vec<Mark>,
    pub(crate) caption: Option<Strip>,
}

impl Panel {
    /// The pixels above the field.
    pub(crate) fn top(&self) -> u32 {
        self.title.as_ref().map_or(0, |_| Strip::HEIGHT)
    }

    pub(crate) fn size(&self) -> Size {
        let below = self.caption.as_ref().map_or(0, |_| Strip::HEIGHT);
        Size { height: self.top() + self.field.size.height + below, ..self.field.size }
    }

    /// Replaces `pixels` by the panel's, row by row.
    pub(crate) fn paint(&self, palette: &Palette, pixels: &mut Vec<Ink>) {
        let (size, width) = (self.field.size, self.field.size.width as usize);
        pixels.resize(width * self.size().height as usize, 0);
        let (above, rest) = pixels.split_at_mut(width * self.top() as usize);
        let (cells, below) = rest.split_at_mut(width * size.height as usize);
        self.field.paint(palette, cells);
        self.marks.iter().for_each(|mark| mark.paint(size, palette, cells));
        for (strip, pixels) in [(&self.title, above), (&self.caption, below)] {
            strip.iter().for_each(|strip| strip.paint(width, palette, pixels));
        }
    }
}

impl Field {
    /// Fills `pixels`, which are as many as the picture has, row by row.
    pub fn paint(&self, palette: &Palette, pixels: &mut [Ink]) {
        let (zoom, icons) = (self.lens.zoom, &palette.icons);
        match self.lens.outline() {
            _ if !zoom.is_whole() || (icons.show_at(zoom) && icons.stamps(zoom).is_none()) => {
                smooth::paint(self, palette, pixels)
            }
            Outline::Hexagon => stencil::paint(self, palette, pixels, hex::TILE_COLUMNS, hex::hit),
            Outline::Triangle => {
                stencil::paint(self, palette, pixels, triangle::TILE_COLUMNS, triangle::hit)
            }
            Outline::Square => square::paint(self, palette, pixels),
        }
    }
}
