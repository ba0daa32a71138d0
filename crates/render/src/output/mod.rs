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

use crate::error::{Result, refuse};
use crate::paint::Frame;
use crate::palette::{Ink, Palette};
use crate::{Options, Size};

/// The most pixels on a side of a picture, which is what a GIF can hold.
const MAX_SIDE: u32 = 65_535;
/// The most pixels in a picture.
pub(crate) const MAX_PIXELS: u64 = 1 << 27;
/// The most frames in an animation.
pub(crate) const MAX_FRAMES: u64 = 100_000;
/// The slowest frame rate.
const MIN_FPS: f64 = 0.01;

const FORMATS: [(&str, Format); 6] = [
    // Browsers slow down frames that are shorter than two hundredths of a second.
    ("gif", Format::Film(50.0, gif::open)),
    ("png", Format::Still(png::write_frame)),
    ("apng", Format::Film(100.0, apng::open)),
    ("svg", Format::Still(svg::write)),
    ("mp4", Format::Film(240.0, |file, reel| video::open(file, reel, "mp4"))),
    ("webm", Format::Film(240.0, |file, reel| video::open(file, reel, "webm"))),
];

#[derive(Clone, Copy)]
enum Format {
    Still(WriteStill),
    /// With its highest frame rate.
    Film(f64, OpenFilm),
}

type WriteStill = fn(&mut Output, &Reel, &Frame) -> std::io::Result<()>;
type OpenFilm = fn(Output, Reel) -> Result<Box<dyn Encoder>>;

/// What all the frames of a file share.
pub(crate) struct Reel {
    pub(crate) size: Size,
    pub(crate) fps: f64,
    pub(crate) palette: Palette,
}

/// A file that is being written. Dropping it leaves no file.
pub(crate) trait Encoder: Send {
    fn frame(&mut self, frame: &Frame) -> Result;
    fn finish(self: Box<Self>) -> Result;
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
pub(crate) enum Target {
    Still(Output, WriteStill),
    Strip(Output),
    Frames(Numbering, WriteStill),
    Film(Output, OpenFilm),
}

impl Target {
    pub(crate) fn new(path: &Path, options: &Options) -> Result<Target> {
        options.check()?;
        let (given, name) = (path.extension().unwrap_or_default(), path.display());
        let found = FORMATS.into_iter().find(|(known, _)| given.eq_ignore_ascii_case(known));
        let Some((extension, format)) = found else {
            let known = FORMATS.map(|(known, _)| format!(".{known}")).join(" ");
            refuse!("cannot tell a picture format from {name}; end it in one of {known}")
        };
        let (most, range) = match format {
            Format::Still(_) => (f64::MAX, "up".into()),
            Format::Film(max_fps, _) => (max_fps, format!("to {max_fps}")),
        };
        if let Some(fps) = options.fps.filter(|fps| !(MIN_FPS..=most).contains(fps)) {
            refuse!("--fps must be from {MIN_FPS} {range} in a .{extension} file, not {fps}");
        }
        if let Some(size) = options.size {
            check_size(&size.width.into(), &size.height.into(), "lower --size")?;
        }
        if matches!(extension, "mp4" | "webm") {
            options.size.map_or(Ok(()), |size| video::check_size(extension, size))?;
            video::check_ffmpeg()?;
        }
        let is_utf8 = path.file_name().is_none_or(|name| name.to_str().is_some());
        Ok(match (Numbering::of(path), options.filmstrip, format) {
            (None, true, _) if extension == "png" => Target::Strip(Output::create(path)?),
            (_, true, _) => refuse!("--filmstrip makes one .png file, and {name} is not one"),
            (None, _, Format::Still(write)) => Target::Still(Output::create(path)?, write),
            (None, _, Format::Film(_, open)) => Target::Film(Output::create(path)?, open),
            _ if !is_utf8 => refuse!("the name of numbered frames must be UTF-8, unlike {name}"),
            (Some(numbering), _, Format::Still(write)) => Target::Frames(numbering, write),
            _ => refuse!("numbered frames are .png or .svg files, unlike {name}"),
        })
    }

    pub(crate) fn medium(&self) -> Medium {
        match self {
            Target::Still(..) => Medium::Still,
            Target::Strip(..) => Medium::Strip,
            Target::Frames(..) => Medium::Frames,
            Target::Film(..) => Medium::Film,
        }
    }

    /// Begins to write at least `frames` frames.
    pub(crate) fn open(self, reel: Reel, frames: u64) -> Result<Box<dyn Encoder>> {
        match self {
            Target::Still(file, write) => Ok(Box::new(Still { file, reel, write: Some(write) })),
            Target::Strip(file) => filmstrip::open(file, reel, frames),
            Target::Frames(names, write) => numbered::open(names, write, reel),
            Target::Film(file, open) => open(file, reel),
        }
    }
}

/// The size, if a picture may have it. `advice` says what to do if not.
pub(crate) fn check_size(width: &BigInt, height: &BigInt, advice: &str) -> Result<Size> {
    if let (Ok(width @ ..=MAX_SIDE), Ok(height @ ..=MAX_SIDE)) =
        (width.try_into(), height.try_into())
        && u64::from(width) * u64::from(height) <= MAX_PIXELS
    {
        return Ok(Size { width, height });
    }
    let [width, height] = [width, height].map(|side| crate::text::count(side.magnitude()));
    refuse!(
        "the picture would be {width} by {height} pixels, and the limit is {MAX_SIDE} on a side \
         and {} million in all; {advice}",
        MAX_PIXELS / 1_000_000
    )
}

/// A file that holds one frame. `write` is taken for it, so a second frame is refused.
struct Still {
    file: Output,
    reel: Reel,
    write: Option<WriteStill>,
}

impl Encoder for Still {
    fn frame(&mut self, frame: &Frame) -> Result {
        let Some(write) = self.write.take() else {
            let path = self.file.path().display();
            refuse!("{path} holds one frame; use .gif, a name like frames/%04d.png, or a filmstrip")
        };
        Ok(write(&mut self.file, &self.reel, frame)?)
    }

    fn finish(self: Box<Self>) -> Result {
        Ok(self.file.commit()?)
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
        let (top, bottom) = rows?;
        Some(Rect::new(left as i64, top, (right - left) as i64, bottom - top + 1))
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
