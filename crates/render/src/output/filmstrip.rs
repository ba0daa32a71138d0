//! Frames side by side in one PNG, in reading order.

use cellarium_io::output::Output;

use super::{Encoder, Reel, check_size, png};
use crate::Size;
use crate::error::Result;
use crate::paint::Frame;
use crate::palette::Ink;

/// The pixels between frames.
const GAP: u64 = 6;
/// A strip wider than this wraps.
const WIDE: u64 = 1400;

struct Filmstrip {
    output: Output,
    reel: Reel,
    frames: Vec<Vec<Ink>>,
}

pub(super) fn open(output: Output, reel: Reel, frames: u64) -> Result<Box<dyn Encoder>> {
    layout(reel.size, frames)?;
    Ok(Box::new(Filmstrip { output, reel, frames: Vec::new() }))
}

/// The frames in a row, and the size of the sheet.
fn layout(frame: Size, frames: u64) -> Result<(usize, Size)> {
    let (width, height) = (u64::from(frame.width) + GAP, u64::from(frame.height) + GAP);
    let rows = frames.div_ceil((WIDE / width).max(frames.isqrt()));
    let columns = frames.div_ceil(rows);
    let advice = "raise --step, or lower --generations or --cell-size";
    let size = check_size(&(columns * width + GAP).into(), &(rows * height + GAP).into(), advice)?;
    Ok((columns as usize, size))
}

impl Encoder for Filmstrip {
    fn frame(&mut self, frame: &Frame) -> Result {
        layout(self.reel.size, self.frames.len() as u64 + 1)?;
        frame.paint(&self.reel.palette, self.frames.push_mut(Vec::new()));
        Ok(())
    }

    fn finish(mut self: Box<Self>) -> Result {
        let Reel { size, palette, .. } = &self.reel;
        let (columns, sheet) = layout(*size, self.frames.len() as u64)?;
        let [width, height, across] =
            [size.width, size.height, sheet.width].map(|side| side as usize);
        let (mut pixels, gap) =
            (vec![palette.outside; across * sheet.height as usize], GAP as usize);
        for (index, frame) in self.frames.iter().enumerate() {
            let left = gap + index % columns * (width + gap);
            let top = gap + index / columns * (height + gap);
            for (y, row) in (top..).zip(frame.chunks(width)) {
                pixels[y * across + left..][..width].copy_from_slice(row);
            }
        }
        png::write(png::encoder(&mut self.output, sheet, palette), &pixels)?;
        Ok(self.output.commit()?)
    }
}
