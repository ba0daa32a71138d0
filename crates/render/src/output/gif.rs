//! GIF: one palette, and for each frame the rectangle that changed.

use std::borrow::Cow;
use std::io;

use cellarium_core::Rect;
use cellarium_io::output::Output;

use super::lzw::Lzw;
use super::{Changes, Encoder, Reel, rows};
use crate::error::Result;
use crate::paint::Frame;
use crate::palette::Ink;

/// Frames are compressed with and without transparency, to see which is smaller: every frame up to
/// this many pixels, and after that one frame in every [`TRIAL_INTERVAL`].
const TRIAL_PIXELS: usize = 1 << 24;
const TRIAL_INTERVAL: u64 = 64;

struct Gif {
    file: gif::Encoder<Output>,
    reel: Reel,
    changes: Changes,
    lzw: Lzw,
    /// The index that lets the frame before show through, if the palette has room for one.
    clear: Option<Ink>,
    /// Whether unchanged pixels compressed better as `clear`, when last tried. They do on a quiet
    /// field, but not on a grid that scrolls.
    prefers_clear: bool,
    tried: usize,
    frames: u64,
    pixels: Vec<Ink>,
    /// The last frame, which is held longer if the next is the same.
    pending: Option<gif::Frame<'static>>,
}

pub(super) fn open(output: Output, reel: Reel) -> Result<Box<dyn Encoder>> {
    let mut colors = reel.palette.bytes();
    let clear = Ink::try_from(reel.palette.colors.len()).ok();
    if clear.is_some() {
        colors.extend(reel.palette.color(0).0);
    }
    let (width, height) = (reel.size.width as u16, reel.size.height as u16);
    let mut file = gif::Encoder::new(output, width, height, &colors).map_err(failure)?;
    file.set_repeat(gif::Repeat::Infinite).map_err(failure)?;
    Ok(Box::new(Gif {
        file,
        reel,
        changes: Changes::default(),
        lzw: Lzw::new(colors.len() / 3),
        clear,
        prefers_clear: true,
        tried: 0,
        frames: 0,
        pixels: Vec::new(),
        pending: None,
    }))
}

impl Encoder for Gif {
    fn frame(&mut self, frame: &Frame) -> Result {
        // Rounding the times, and not the delays, keeps the average rate exact.
        let time = |frame: u64| (frame as f64 * 100.0 / self.reel.fps).round();
        let delay = (time(self.frames + 1) - time(self.frames)) as u16;
        let changed = self.changes.advance(frame, &self.reel);
        self.frames += 1;
        if let (None, Some(pending)) = (changed, &mut self.pending)
            && let Some(longer) = pending.delay.checked_add(delay)
        {
            pending.delay = longer;
            return Ok(());
        }
        let part = changed.unwrap_or(Rect::new(0, 0, 1, 1));
        let (transparent, codes) = self.smallest(part);
        self.flush()?;
        self.pending = Some(gif::Frame {
            delay,
            transparent,
            dispose: gif::DisposalMethod::Keep,
            left: part.x as u16,
            top: part.y as u16,
            width: part.width as u16,
            height: part.height as u16,
            buffer: Cow::Owned(codes),
            ..gif::Frame::default()
        });
        Ok(())
    }

    fn finish(mut self: Box<Self>) -> Result {
        self.flush()?;
        Ok(self.file.into_inner().map_err(failure)?.commit()?)
    }
}

impl Gif {
    fn flush(&mut self) -> io::Result<()> {
        let Some(frame) = self.pending.take() else { return Ok(()) };
        self.file.write_lzw_pre_encoded_frame(&frame).map_err(failure)
    }

    /// The codes of `part` of the frame, and the transparent index that they use, if any.
    fn smallest(&mut self, part: Rect) -> (Option<Ink>, Vec<u8>) {
        let clear = self.clear.filter(|_| self.frames > 1);
        if clear.is_some()
            && (self.tried < TRIAL_PIXELS || self.frames.is_multiple_of(TRIAL_INTERVAL))
        {
            self.tried += (part.width * part.height) as usize;
            let (with, without) = (self.compress(part, clear), self.compress(part, None));
            self.prefers_clear = with.len() < without.len();
            return if self.prefers_clear { (clear, with) } else { (None, without) };
        }
        let clear = clear.filter(|_| self.prefers_clear);
        (clear, self.compress(part, clear))
    }

    fn compress(&mut self, part: Rect, clear: Option<Ink>) -> Vec<u8> {
        let (Changes { before, now }, size) = (&self.changes, self.reel.size);
        self.pixels.clear();
        match clear {
            None => rows(now, size, part).for_each(|row| self.pixels.extend_from_slice(row)),
            Some(clear) => {
                for (old, new) in rows(before, size, part).zip(rows(now, size, part)) {
                    let changed = |(old, new): (&Ink, &Ink)| if old == new { clear } else { *new };
                    self.pixels.extend(old.iter().zip(new).map(changed));
                }
            }
        }
        self.lzw.compress(&self.pixels, clear.unwrap_or(0))
    }
}

fn failure(error: gif::EncodingError) -> io::Error {
    match error {
        gif::EncodingError::Io(error) => error,
        other => io::Error::other(other),
    }
}
