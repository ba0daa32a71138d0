//! Panels side by side in one picture.

use cellarium_core::Point;

use crate::Size;
use crate::error::{Result, refuse};
use crate::output::check_size;
use crate::paint::Panel;
use crate::palette::{Ink, Palette};

/// The pixels between tiles and around them.
const GAP: u32 = 6;

/// Rows of tiles of one size, in reading order.
#[derive(Clone, Copy)]
pub(crate) struct Layout {
    tile: Size,
    columns: u32,
    pub(crate) size: Size,
}

impl Layout {
    /// `advice` says what to do if it would be too large.
    pub(crate) fn new(tile: Size, count: u64, columns: u64, advice: &str) -> Result<Layout> {
        let side =
            |tiles: u64, side: u32| tiles * (u64::from(side) + u64::from(GAP)) + u64::from(GAP);
        let (width, height) =
            (side(columns, tile.width), side(count.div_ceil(columns), tile.height));
        let size = check_size(&width.into(), &height.into(), advice)?;
        Ok(Layout { tile, columns: columns as u32, size })
    }

    /// The largest tile with which a layout fits some `size`.
    pub(crate) fn tile_within(size: Size, count: u32, columns: u32) -> Result<Size> {
        let side = |tiles: u32, side: u32| (side.saturating_sub(GAP) / tiles).saturating_sub(GAP);
        let (width, height) =
            (side(columns, size.width), side(count.div_ceil(columns), size.height));
        if width == 0 || height == 0 {
            refuse!(
                "{}x{} pixels leave no room for {count} panels; raise --size",
                size.width,
                size.height
            );
        }
        Ok(Size { width, height })
    }

    /// The top-left pixel of a tile.
    pub(crate) fn corner(&self, index: usize) -> Point {
        let (column, row) = (index as u32 % self.columns, index as u32 / self.columns);
        let start = |place: u32, side: u32| i64::from(GAP + place * (side + GAP));
        Point::new(start(column, self.tile.width), start(row, self.tile.height))
    }

    /// Copies a tile into the `pixels` of the whole, and changes each of its inks on the way.
    pub(crate) fn place(
        &self,
        index: usize,
        tile: &[Ink],
        change: impl Fn(Ink) -> Ink,
        pixels: &mut [Ink],
    ) {
        let Point { x, y } = self.corner(index);
        let lines = pixels.chunks_mut(self.size.width as usize).skip(y as usize);
        for (line, row) in lines.zip(tile.chunks(self.tile.width as usize)) {
            line[x as usize..].iter_mut().zip(row).for_each(|(pixel, &ink)| *pixel = change(ink));
        }
    }
}

/// What all the frames of a file share: their size, their colors and the places of their panels.
pub(crate) struct Sheet {
    pub(crate) size: Size,
    pub(crate) palette: Palette,
    /// Unless there is one panel, which is all of the picture.
    pub(crate) panels: Option<Panels>,
}

pub(crate) struct Panels {
    pub(crate) layout: Layout,
    /// Each is painted as if it were alone, in a palette of its own.
    pub(crate) palettes: Vec<Palette>,
    /// For each of those, the ink of the sheet that each of its inks becomes.
    inks: Vec<Vec<Ink>>,
}

impl Sheet {
    pub(crate) fn single(size: Size, palette: Palette) -> Sheet {
        Sheet { size, palette, panels: None }
    }

    pub(crate) fn of_panels(layout: Layout, palettes: Vec<Palette>) -> Sheet {
        let (palette, inks) = Palette::merged(&palettes.iter().collect::<Vec<_>>());
        Sheet { size: layout.size, palette, panels: Some(Panels { layout, palettes, inks }) }
    }

    /// Replaces `pixels` by those of a frame, row by row.
    pub(crate) fn paint(&self, frame: &[Panel], pixels: &mut Vec<Ink>) {
        let Some(Panels { layout, palettes, inks }) = &self.panels else {
            return frame[0].paint(&self.palette, pixels);
        };
        pixels.clear();
        pixels.resize(self.size.width as usize * self.size.height as usize, self.palette.outside);
        let mut tile = Vec::new();
        for (index, panel) in frame.iter().enumerate() {
            panel.paint(&palettes[index], &mut tile);
            layout.place(index, &tile, |ink| inks[index][usize::from(ink)], pixels);
        }
    }
}
