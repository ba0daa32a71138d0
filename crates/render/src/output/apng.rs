//! Animated PNG. Its header counts the frames, so they go to a scratch file until that is known.

use std::fs::File;
use std::io::{self, Read, Seek, Write};

use cellarium_core::Rect;
use cellarium_io::output::Output;

use super::png::{encoder, failure};
use super::{Changes, Encoder, Reel, rows, scratch_failure};
use crate::error::Result;
use crate::paint::Frame;

/// The chunk that counts the frames lies within this many bytes of the start.
const HEADER: u64 = 1024;

struct Apng {
    output: Output,
    reel: Reel,
    scratch: File,
    writer: png::Writer<File>,
    changes: Changes,
    frames: u32,
}

pub(super) fn open(output: Output, reel: Reel) -> Result<Box<dyn Encoder>> {
    let scratch = tempfile::tempfile().map_err(scratch_failure)?;
    let mut encoder = encoder(scratch.try_clone()?, reel.size, &reel.palette);
    let per_second: f64 = if reel.fps < 1.0 { 100.0 } else { 10_000.0 };
    let delay = (per_second / reel.fps).round() as u16;
    let writer = (|| {
        encoder.set_animated(i32::MAX as u32, 0)?;
        encoder.set_frame_delay(delay, per_second as u16)?;
        encoder.write_header()
    })();
    let writer = writer.map_err(failure).map_err(scratch_failure)?;
    Ok(Box::new(Apng { output, reel, scratch, writer, changes: Changes::default(), frames: 0 }))
}

impl Encoder for Apng {
    fn frame(&mut self, frame: &Frame) -> Result {
        let part = self.changes.advance(frame, &self.reel).unwrap_or(Rect::new(0, 0, 1, 1));
        let pixels = rows(&self.changes.now, self.reel.size, part).collect::<Vec<_>>().concat();
        self.frames += 1;
        let written = (|| {
            self.writer.reset_frame_position()?;
            self.writer.set_frame_dimension(part.width as u32, part.height as u32)?;
            self.writer.set_frame_position(part.x as u32, part.y as u32)?;
            self.writer.write_image_data(&pixels)
        })();
        Ok(written.map_err(failure).map_err(scratch_failure)?)
    }

    fn finish(self: Box<Self>) -> Result {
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
