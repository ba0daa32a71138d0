//! Animated PNG. Its header counts the frames, so they go to a scratch file until that is known.

use std::fs::File;
use std::io::{self, Read, Seek, Write};

use cellarium_core::Rect;
use cellarium_io::output::Output;

use super::changes::{Changes, rows};
use super::png::{encoder, failure};
use super::{Encoder, Reel, scratch_failure};
use crate::error::Result;
use crate::paint::Panel;
use crate::sheet::Sheet;

/// The chunk that counts the frames lies within this many bytes of the start.
const HEADER: u64 = 1024;

struct Apng {
    output: Output,
    sheet: Sheet,
    reel: Reel,
    scratch: File,
    writer: png::Writer<File>,
    changes: Changes,
    /// The part of the last frame that changed. It is written once it is known whether it ends the film.
    pending: Option<Rect>,
    frames: u32,
}

pub(super) fn open(output: Output, sheet: Sheet, reel: Reel) -> Result<Box<dyn Encoder>> {
    let scratch = tempfile::tempfile().map_err(scratch_failure)?;
    let mut encoder = encoder(scratch.try_clone()?, sheet.size, &sheet.palette);
    let writer = encoder.set_animated(i32::MAX as u32, 0).and_then(|()| encoder.write_header());
    let writer = writer.map_err(failure).map_err(scratch_failure)?;
    let changes = Changes::default();
    Ok(Box::new(Apng { output, sheet, reel, scratch, writer, changes, pending: None, frames: 0 }))
}

impl Apng {
    /// Writes the last frame, which stays for a `pause` longer than others. Its pixels replace those
    /// of the frame before, transparent ones too.
    fn flush(&mut self, pause: f64) -> Result {
        let Some(part) = self.pending.take() else { return Ok(()) };
        let pixels = rows(&self.changes.now, self.sheet.size, part).collect::<Vec<_>>().concat();
        let pause = if self.frames == 0 { pause.max(self.reel.pauses()[0]) } else { pause };
        let seconds = 1.0 / self.reel.fps + pause;
        let per_second: f64 = if seconds > 1.0 { 100.0 } else { 10_000.0 };
        self.frames += 1;
        let written = (|| {
            self.writer
                .set_frame_delay((seconds * per_second).round() as u16, per_second as u16)?;
            self.writer.reset_frame_position()?;
            self.writer.set_frame_dimension(part.width as u32, part.height as u32)?;
            self.writer.set_frame_position(part.x as u32, part.y as u32)?;
            self.writer.write_image_data(&pixels)
        })();
        Ok(written.map_err(failure).map_err(scratch_failure)?)
    }
}

impl Encoder for Apng {
    fn frame(&mut self, frame: &[Panel]) -> Result {
        self.flush(0.0)?;
        self.pending = self.changes.advance(frame, &self.sheet).or(Some(Rect::new(0, 0, 1, 1)));
        Ok(())
    }

    fn finish(mut self: Box<Self>) -> Result {
        self.flush(self.reel.pauses()[1])?;
        let Apng { mut output, mut scratch, writer, frames, .. } = *self;
        writer.finish().map_err(failure).map_err(scratch_failure)?;
        scratch.rewind()?;
        let mut header = Vec::new();
        (&scratch).take(HEADER).read_to_end(&mut header)?;
        // The chunk is its name, the frames, the plays and a checksum, of four bytes each.
        let start = header.windows(4).position(|name| name == b"acTL");
        let chunk = &mut header[start.expect("an animated PNG has a frame count")..][..16];
        chunk[4..8].copy_from_slice(&frames.to_be_bytes());
        let checksum = crc32fast::hash(&chunk[..12]);
        chunk[12..].copy_from_slice(&checksum.to_be_bytes());
        output.write_all(&header)?;
        io::copy(&mut scratch, &mut output)?;
        Ok(output.commit()?)
    }
}
