//! GIF: one palette, and for each frame the rectangle that changed.
//!
//! A frame cannot make a pixel transparent again. So on a transparent background, each frame holds
//! all that shows, and is wiped before the next.

use std::borrow::Cow;
use std::io;

use cellarium_core::Rect;
use cellarium_io::output::Output;
use gif::DisposalMethod;

use super::changes::{Changes, difference, rows};
use super::lzw::Lzw;
use super::{Encoder, Reel};
use crate::error::Result;
use crate::paint::Panel;
use crate::palette::Ink;
use crate::sheet::Sheet;

/// Frames are compressed with and without transparency, to see which is smaller: every frame up to
/// this many pixels, and after that one frame in every [`TRIAL_INTERVAL`].
const TRIAL_PIXELS: usize = 1 << 24;
const TRIAL_INTERVAL: u64 = 64;
/// A pixel is opaque or it is not. Those that are fainter than this are left out.
const FAINTEST: f32 = 0.22;
/// What is written of a frame that has nothing to write.
const NOTHING: Rect = Rect { x: 0, y: 0, width: 1, height: 1 };

struct Gif {
    file: gif::Encoder<Output>,
    sheet: Sheet,
    reel: Reel,
    changes: Changes,
    lzw: Lzw,
    /// Whether unchanged pixels compressed better when left transparent, when last tried. They do
    /// on a quiet field, but not on a grid that scrolls.
    prefers_clear: bool,
    tried: usize,
    frames: u64,
    pixels: Vec<Ink>,
    /// The last frame, which is held longer if the next is the same.
    pending: Option<gif::Frame<'static>>,
}

pub(super) fn open(output: Output, sheet: Sheet, reel: Reel) -> Result<Box<dyn Encoder>> {
    let palette = &sheet.palette;
    // If there is room, one more index lets the frame before show through.
    let inks = palette.inks().chain([0]).take(256);
    let colors: Vec<u8> = inks.flat_map(|ink| palette.color(ink).0).collect();
    let (width, height) = (sheet.size.width as u16, sheet.size.height as u16);
    let mut file = gif::Encoder::new(output, width, height, &colors).map_err(failure)?;
    file.set_repeat(gif::Repeat::Infinite).map_err(failure)?;
    Ok(Box::new(Gif {
        file,
        sheet,
        reel,
        changes: Changes::default(),
        lzw: Lzw::new(colors.len() / 3),
        prefers_clear: true,
        tried: 0,
        frames: 0,
        pixels: Vec::new(),
        pending: None,
    }))
}

impl Encoder for Gif {
    fn frame(&mut self, frame: &[Panel]) -> Result {
        // Rounding the times, and not the delays, keeps the average rate exact.
        let pause = |frame: u64| if frame > 0 { self.reel.pauses()[0] } else { 0.0 };
        let time = |frame: u64| (100.0 * (frame as f64 / self.reel.fps + pause(frame))).round();
        let delay = (time(self.frames + 1) - time(self.frames)) as u16;
        let changed = self.changes.advance(frame, &self.sheet);
        self.frames += 1;
        if let (None, Some(pending)) = (changed, &mut self.pending)
            && let Some(longer) = pending.delay.checked_add(delay)
        {
            pending.delay = longer;
            return Ok(());
        }
        let (dispose, (part, transparent, codes)) = match self.sheet.palette.is_transparent() {
            true => (DisposalMethod::Background, self.all_that_shows()),
            false => (DisposalMethod::Keep, self.smallest(changed.unwrap_or(NOTHING))),
        };
        self.flush()?;
        self.pending = Some(gif::Frame {
            delay,
            transparent,
            dispose,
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
        if let Some(last) = &mut self.pending {
            let hold = (100.0 * self.reel.hold.last).round() as u16;
            last.delay = last.delay.max(hold);
        }
        self.flush()?;
        Ok(self.file.into_inner().map_err(failure)?.commit()?)
    }
}

/// A part of a frame, the index that is transparent in it, if any, and its codes.
type Compressed = (Rect, Option<Ink>, Vec<u8>);

impl Gif {
    fn flush(&mut self) -> io::Result<()> {
        let Some(frame) = self.pending.take() else { return Ok(()) };
        self.file.write_lzw_pre_encoded_frame(&frame).map_err(failure)
    }

    /// The part of the frame that is not transparent.
    fn all_that_shows(&mut self) -> Compressed {
        let (Sheet { size, palette, .. }, now) = (&self.sheet, &self.changes.now);
        let blank = vec![0; size.width as usize];
        let shown = difference(std::iter::repeat(&blank[..]), now, blank.len());
        // Some decoders take the first frame's size for the picture's.
        let whole = Rect::new(0, 0, size.width.into(), size.height.into());
        let part = if self.frames == 1 { whole } else { shown.unwrap_or(NOTHING) };
        let shows = |ink: Ink| palette.paint(ink).opacity() >= FAINTEST;
        let inks: Vec<Ink> = palette.inks().map(|ink| if shows(ink) { ink } else { 0 }).collect();
        self.pixels.clear();
        self.pixels.extend(rows(now, *size, part).flatten().map(|&ink| inks[usize::from(ink)]));
        (part, Some(0), self.lzw.compress(&self.pixels, 0, inks.len()))
    }

    /// A `part` of the frame, with or without transparency.
    fn smallest(&mut self, part: Rect) -> Compressed {
        // Blends come last in the palette, so a frame without them has shorter codes.
        let highest = |row: &[Ink]| row.iter().copied().fold(0, Ink::max);
        let colors = match self.sheet.palette.inks().count() {
            few @ ..4 => few,
            _ => {
                1 + usize::from(
                    rows(&self.changes.now, self.sheet.size, part).map(highest).fold(0, Ink::max),
                )
            }
        };
        let clear = Ink::try_from(colors).ok().filter(|_| self.frames > 1);
        if clear.is_some()
            && (self.tried < TRIAL_PIXELS || self.frames.is_multiple_of(TRIAL_INTERVAL))
        {
            self.tried += (part.width * part.height) as usize;
            let [with, without] = [clear, None].map(|clear| self.compress(part, clear, colors));
            self.prefers_clear = with.2.len() < without.2.len();
            return if self.prefers_clear { with } else { without };
        }
        self.compress(part, clear.filter(|_| self.prefers_clear), colors)
    }

    /// `clear` is the index for unchanged pixels, if any. It follows the `colors` that are used.
    fn compress(&mut self, part: Rect, clear: Option<Ink>, colors: usize) -> Compressed {
        let (Changes { before, now }, size) = (&self.changes, self.sheet.size);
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
        let colors = colors + usize::from(clear.is_some());
        (part, clear, self.lzw.compress(&self.pixels, clear.unwrap_or(0), colors))
    }
}

fn failure(error: gif::EncodingError) -> io::Error {
    match error {
        gif::EncodingError::Io(error) => error,
        other => io::Error::other(other),
    }
}
