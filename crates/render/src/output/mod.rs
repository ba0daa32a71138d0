//! File formats. A new one is a file here and a line in [`FORMATS`].

mod apng;
mod filmstrip;
mod gif;
mod lzw;
mod numbered;
pub(crate) mod png;
mod svg;
mod video;

use std::path::Path;

use cellarium_core::{BigInt, Rect};
use cellarium_io::output::Output;
use numbered::Numbering;

use crate::error::refuse;
use crate::paint::Frame;
use crate::palette::{Ink, Palette};
use crate::{Error, Options, Size};

/// The most pixels on a side of a picture, which is what a GIF can hold.
const MAX_SIDE: u32 = 65_535;
/// The most pixels in a picture.
pub(crate) const MAX_PIXELS: u64 = 1 << 27;
/// The most frames in an animation.
pub(crate) const MAX_FRAMES: u64 = 100_000;
/// The slowest frame rate.
const MIN_FPS: f64 = 0.01;

const FORMATS: &[Format] =
    &[gif::FORMAT, png::FORMAT, apng::FORMAT, svg::FORMAT, video::MP4, video::WEBM];

/// Begins a file.
type Open = fn(Output, Reel) -> Result<Box<dyn Encoder>, Error>;

struct Format {
    extension: &'static str,
    /// The highest frame rate, or `None` if it holds one frame.
    max_fps: Option<f64>,
    max_side: u32,
    /// Fails if the format cannot be written on this machine.
    available: fn() -> Result<(), Error>,
    open: Open,
}

impl Format {
    const fn new(extension: &'static str, max_fps: Option<f64>, open: Open) -> Format {
        Format { extension, max_fps, max_side: MAX_SIDE, available: || Ok(()), open }
    }
}

/// What all the frames of a file share.
#[derive(Clone)]
pub(crate) struct Reel {
    pub(crate) size: Size,
    pub(crate) fps: f64,
    pub(crate) palette: Palette,
}

/// A file that is being written. Dropping it leaves no file.
pub(crate) trait Encoder: Send {
    fn frame(&mut self, frame: &Frame) -> Result<(), Error>;
    fn finish(self: Box<Self>) -> Result<(), Error>;
}

/// How frames are shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Medium {
    /// There is one.
    Still,
    /// Side by side.
    Strip,
    /// In a file each.
    Frames,
    /// One after another, over and over.
    Film,
}

/// Where frames will go. Making one checks all that can be checked before any work.
pub(crate) struct Target {
    format: &'static Format,
    place: Place,
}

enum Place {
    File(Output),
    Strip(Output),
    Numbered(Numbering),
}

impl Target {
    pub(crate) fn new(path: &Path, options: &Options) -> Result<Target, Error> {
        options.check()?;
        let extension = path.extension().unwrap_or_default();
        let Some(format) = FORMATS.iter().find(|f| extension.eq_ignore_ascii_case(f.extension))
        else {
            let known: Vec<_> =
                FORMATS.iter().map(|format| format!(".{}", format.extension)).collect();
            refuse!(
                "cannot tell a picture format from {}; end it in one of {}",
                path.display(),
                known.join(" ")
            )
        };
        if let Some(fps) = options.fps {
            let most = format.max_fps.unwrap_or(f64::MAX);
            if !(MIN_FPS..=most).contains(&fps) {
                let range = format.max_fps.map_or("up".into(), |most| format!("to {most}"));
                refuse!(
                    "--fps must be from {MIN_FPS} {range} in a .{} file, not {fps}",
                    format.extension
                );
            }
        }
        if let Some(size) = options.size {
            check_size(&size.width.into(), &size.height.into(), "lower --size")?;
            format.check(size)?;
        }
        (format.available)()?;
        let place = match (Numbering::of(path), options.filmstrip) {
            (None, false) => Place::File(Output::create(path)?),
            (None, true) if format.extension == png::FORMAT.extension => {
                Place::Strip(Output::create(path)?)
            }
            (_, true) => {
                refuse!("--filmstrip makes one .png file, and {} is not one", path.display())
            }
            (Some(_), false) if path.file_name().is_some_and(|name| name.to_str().is_none()) => {
                refuse!("the name of numbered frames must be UTF-8, unlike {}", path.display())
            }
            (Some(numbering), false) if format.max_fps.is_none() => Place::Numbered(numbering),
            (Some(_), false) => {
                refuse!("numbered frames are .png or .svg files, unlike {}", path.display())
            }
        };
        Ok(Target { format, place })
    }

    pub(crate) fn medium(&self) -> Medium {
        match (&self.place, self.format.max_fps) {
            (Place::File(_), None) => Medium::Still,
            (Place::File(_), Some(_)) => Medium::Film,
            (Place::Strip(_), _) => Medium::Strip,
            (Place::Numbered(_), _) => Medium::Frames,
        }
    }

    /// Begins to write at least `frames` frames.
    pub(crate) fn open(self, reel: Reel, frames: u64) -> Result<Box<dyn Encoder>, Error> {
        self.format.check(reel.size)?;
        match self.place {
            Place::File(output) => (self.format.open)(output, reel),
            Place::Strip(output) => filmstrip::open(output, reel, frames),
            Place::Numbered(numbering) => numbered::open(numbering, self.format.open, reel),
        }
    }
}

impl Format {
    fn check(&self, Size { width, height }: Size) -> Result<(), Error> {
        let Format { extension, max_side, .. } = self;
        if width.max(height) > *max_side {
            refuse!(
                "a .{extension} file is at most {max_side} pixels on a side, not {width} by {height}; \
                 lower --size or --cell-size"
            );
        }
        Ok(())
    }
}

/// The size, if a picture may have it. `advice` says what to do if not.
pub(crate) fn check_size(width: &BigInt, height: &BigInt, advice: &str) -> Result<Size, Error> {
    match (u32::try_from(width), u32::try_from(height)) {
        (Ok(width @ ..=MAX_SIDE), Ok(height @ ..=MAX_SIDE))
            if u64::from(width) * u64::from(height) <= MAX_PIXELS =>
        {
            Ok(Size { width, height })
        }
        _ => {
            let [width, height] = [width, height].map(|side| crate::text::count(side.magnitude()));
            refuse!(
                "the picture would be {width} by {height} pixels, and the limit is {MAX_SIDE} on a \
                 side and {} million in all; {advice}",
                MAX_PIXELS / 1_000_000
            )
        }
    }
}

/// A format that holds one frame, which `write` writes.
struct Still {
    output: Output,
    reel: Reel,
    write: Option<WriteStill>,
}

type WriteStill = fn(&mut Output, &Reel, &Frame) -> Result<(), Error>;

fn still(output: Output, reel: Reel, write: WriteStill) -> Result<Box<dyn Encoder>, Error> {
    Ok(Box::new(Still { output, reel, write: Some(write) }))
}

impl Encoder for Still {
    fn frame(&mut self, frame: &Frame) -> Result<(), Error> {
        let Some(write) = self.write.take() else {
            let path = self.output.path().display();
            refuse!("{path} holds one frame; use .gif, a name like frames/%04d.png, or a filmstrip")
        };
        write(&mut self.output, &self.reel, frame)
    }

    fn finish(self: Box<Self>) -> Result<(), Error> {
        Ok(self.output.commit()?)
    }
}

/// The last two frames as pixels, for formats that store only what changed.
#[derive(Default)]
struct Changes {
    before: Vec<Ink>,
    now: Vec<Ink>,
}

impl Changes {
    /// Paints the next frame, and gives the smallest rectangle that holds its changes, if any.
    fn advance(&mut self, frame: &Frame, reel: &Reel) -> Option<Rect> {
        std::mem::swap(&mut self.before, &mut self.now);
        frame.paint(&reel.palette, &mut self.now);
        if self.before.is_empty() {
            return Some(Rect::new(0, 0, reel.size.width.into(), reel.size.height.into()));
        }
        let width = reel.size.width as usize;
        let (mut left, mut right, mut rows) = (width, 0, None);
        for (y, (old, new)) in (0..).zip(self.before.chunks(width).zip(self.now.chunks(width))) {
            if old == new {
                continue;
            }
            rows.get_or_insert((y, y)).1 = y;
            if old[..left] != new[..left] {
                left = (0..left).find(|&x| old[x] != new[x])?;
            }
            if old[right..] != new[right..] {
                right = (right..width).rfind(|&x| old[x] != new[x])? + 1;
            }
        }
        rows.map(|(top, bottom)| {
            Rect::new(left as i64, top, (right - left) as i64, bottom - top + 1)
        })
    }
}

/// The rows of `part` of a picture.
fn rows(pixels: &[Ink], size: Size, part: Rect) -> impl Iterator<Item = &[Ink]> {
    let rows = pixels.chunks(size.width as usize).skip(part.y as usize).take(part.height as usize);
    rows.map(move |row| &row[part.x as usize..part.right() as usize])
}

/// Says that it was a scratch file that could not be written.
fn scratch_failure(error: std::io::Error) -> std::io::Error {
    cellarium_io::output::explain(&std::env::temp_dir(), error)
}
