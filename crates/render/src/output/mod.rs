//! File formats. A new one is a file here and a line in [`FORMATS`].

mod apng;
mod changes;
mod filmstrip;
mod gif;
mod lzw;
mod numbered;
pub(crate) mod png;
mod svg;
mod video;

use std::path::Path;

use cellarium_core::BigInt;
use cellarium_io::output::Output;
use numbered::Numbering;

use crate::error::{Result, refuse};
use crate::options::Hold;
use crate::paint::Panel;
use crate::sheet::Sheet;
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
    ("mp4", Format::Film(240.0, |file, sheet, reel| video::open(file, sheet, reel, "mp4"))),
    ("webm", Format::Film(240.0, |file, sheet, reel| video::open(file, sheet, reel, "webm"))),
];

#[derive(Clone, Copy)]
enum Format {
    Still(WriteStill),
    /// With its highest frame rate.
    Film(f64, OpenFilm),
}

type WriteStill = fn(&mut Output, &Sheet, &[Panel]) -> std::io::Result<()>;
type OpenFilm = fn(Output, Sheet, Reel) -> Result<Box<dyn Encoder>>;

/// How a film is played.
#[derive(Clone, Copy)]
pub(crate) struct Reel {
    pub(crate) fps: f64,
    pub(crate) hold: Hold,
}

impl Reel {
    /// The seconds by which the first frame, and the last, stay longer than the others.
    fn pauses(self) -> [f64; 2] {
        [self.hold.first, self.hold.last].map(|seconds| (seconds - 1.0 / self.fps).max(0.0))
    }
}

/// A file that is being written. Dropping it leaves no file.
pub(crate) trait Encoder: Send {
    fn frame(&mut self, frame: &[Panel]) -> Result;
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
    /// With its columns, if they are given.
    Strip(Output, Option<u32>),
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
        if is_video(path) {
            if options.transparent {
                refuse!(
                    "a .{extension} file cannot be transparent; write .gif or .apng, or give state 0 a color"
                );
            }
            options.size.map_or(Ok(()), |size| video::check_size(extension, size))?;
            video::check_ffmpeg()?;
        }
        let is_utf8 = path.file_name().is_none_or(|name| name.to_str().is_some());
        Ok(match (Numbering::of(path), options.filmstrip, format) {
            (None, true, _) if extension == "png" => {
                Target::Strip(Output::create(path)?, options.columns)
            }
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

    /// Whether players show it over and over.
    pub(crate) fn repeats(&self) -> bool {
        matches!(self, Target::Film(file, _) if !is_video(file.path()))
    }

    /// Fails if it holds only one frame.
    pub(crate) fn check_holds_more(&self) -> Result {
        let Target::Still(file, _) = self else { return Ok(()) };
        Err(holds_one_frame(file))
    }

    /// Begins to write at least `frames` frames.
    pub(crate) fn open(self, sheet: Sheet, reel: Reel, frames: u64) -> Result<Box<dyn Encoder>> {
        match self {
            Target::Still(file, write) => Ok(Box::new(Still { file, sheet, write: Some(write) })),
            Target::Strip(file, columns) => filmstrip::open(file, sheet, frames, columns),
            Target::Frames(names, write) => numbered::open(names, write, sheet),
            Target::Film(file, open) => open(file, sheet, reel),
        }
    }
}

fn is_video(path: &Path) -> bool {
    ["mp4", "webm"].iter().any(|it| path.extension().unwrap_or_default().eq_ignore_ascii_case(it))
}

fn holds_one_frame(file: &Output) -> crate::Error {
    let advice = "use .gif, a name like frames/%04d.png, or a filmstrip";
    crate::Error::Request(format!("{} holds one frame; {advice}", file.path().display()))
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
    sheet: Sheet,
    write: Option<WriteStill>,
}

impl Encoder for Still {
    fn frame(&mut self, frame: &[Panel]) -> Result {
        let write = self.write.take().ok_or_else(|| holds_one_frame(&self.file))?;
        Ok(write(&mut self.file, &self.sheet, frame)?)
    }

    fn finish(self: Box<Self>) -> Result {
        Ok(self.file.commit()?)
    }
}

/// Says that it was a scratch file that could not be written.
fn scratch_failure(error: std::io::Error) -> std::io::Error {
    cellarium_io::output::explain(&std::env::temp_dir(), error)
}
