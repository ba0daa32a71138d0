//! Frames side by side in one PNG, in reading order.

use cellarium_io::output::Output;

use super::{Encoder, png};
use crate::error::Result;
use crate::paint::Panel;
use crate::palette::Ink;
use crate::sheet::{Layout, Sheet};

/// By default, a strip wider than about this wraps.
const WIDE: u64 = 1360;

struct Filmstrip {
    output: Output,
    sheet: Sheet,
    columns: Option<u32>,
    frames: Vec<Vec<Ink>>,
}

pub(super) fn open(
    output: Output,
    sheet: Sheet,
    frames: u64,
    columns: Option<u32>,
) -> Result<Box<dyn Encoder>> {
    let strip = Filmstrip { output, sheet, columns, frames: Vec::new() };
    strip.layout(frames)?;
    Ok(Box::new(strip))
}

impl Filmstrip {
    fn layout(&self, frames: u64) -> Result<Layout> {
        let rows = frames.div_ceil((WIDE / u64::from(self.sheet.size.width)).max(frames.isqrt()));
        let columns = self.columns.map_or(frames.div_ceil(rows), |given| frames.min(given.into()));
        let advice = "raise --step, or lower --generations or --cell-size";
        Layout::new(self.sheet.size, frames, columns, advice)
    }
}

impl Encoder for Filmstrip {
    fn frame(&mut self, frame: &[Panel]) -> Result {
        self.layout(self.frames.len() as u64 + 1)?;
        self.sheet.paint(frame, self.frames.push_mut(Vec::new()));
        Ok(())
    }

    fn finish(mut self: Box<Self>) -> Result {
        let (layout, palette) = (self.layout(self.frames.len() as u64)?, &self.sheet.palette);
        let mut pixels =
            vec![palette.outside; layout.size.width as usize * layout.size.height as usize];
        for (index, frame) in self.frames.iter().enumerate() {
            layout.place(index, frame, |ink| ink, &mut pixels);
        }
        png::write(png::encoder(&mut self.output, layout.size, palette), &pixels)?;
        Ok(self.output.commit()?)
    }
}
