//! MP4 and WebM, by piping frames to `ffmpeg`.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::process::{Child, Command, Stdio};

use cellarium_core::Cancel;
use cellarium_io::output::Output;
use tempfile::NamedTempFile;

use super::{Encoder, Reel, scratch_failure};
use crate::Size;
use crate::error::{Result, refuse};
use crate::paint::Panel;
use crate::palette::Ink;
use crate::sheet::Sheet;

const MP4_FLAGS: &str = "-crf 16 -movflags +faststart";
const WEBM_FLAGS: &str = "-crf 24 -b:v 0 -cpu-used 4";
/// The most pixels on a side that the codecs take.
const MAX_SIDE: u32 = 16_000;

pub(super) fn check_size(extension: &str, Size { width, height }: Size) -> Result {
    if width.max(height) > MAX_SIDE {
        refuse!(
            "a .{extension} file is at most {MAX_SIDE} pixels on a side, not {width} by {height}; \
             lower --size or --cell-size"
        );
    }
    Ok(())
}

pub(super) fn check_ffmpeg() -> Result {
    if let Err(error) = Command::new("ffmpeg").arg("-version").stdin(Stdio::null()).output() {
        let cause = match error.kind() {
            io::ErrorKind::NotFound => "it is not on the PATH".into(),
            _ => error.to_string(),
        };
        refuse!("video needs the program ffmpeg, and {cause}; install it, or write .gif or .apng");
    }
    Ok(())
}

struct Video {
    output: Output,
    sheet: Sheet,
    reel: Reel,
    ffmpeg: Ffmpeg,
    /// What ffmpeg writes to. It needs to seek, which the output may not allow.
    scratch: NamedTempFile,
    pixels: Vec<Ink>,
    /// Those of the last frame.
    colors: Vec<[u8; 3]>,
}

/// The running program, and the file that takes its complaints.
struct Ffmpeg(Child, File);

/// Begins an `mp4` or a `webm` file.
pub(super) fn open(
    output: Output,
    sheet: Sheet,
    reel: Reel,
    format: &str,
) -> Result<Box<dyn Encoder>> {
    let flags = if format == "mp4" { MP4_FLAGS } else { WEBM_FLAGS };
    check_size(format, sheet.size)?;
    let scratch = NamedTempFile::with_prefix("cellarium-").map_err(scratch_failure)?;
    let log = tempfile::tempfile().map_err(scratch_failure)?;
    let (Size { width, height }, fps, background) = (sheet.size, reel.fps, sheet.palette.color(0));
    // Players want chroma at half resolution, which needs even sides. They guess at the color
    // matrix unless the file names it.
    let arguments = format!(
        "-v error -y -f rawvideo -pix_fmt rgb24 -s {width}x{height} -framerate {fps} -i - \
         -vf pad=ceil(iw/2)*2:ceil(ih/2)*2:color={background},scale=out_color_matrix=bt709:out_range=tv \
         -pix_fmt yuv420p -colorspace bt709 -color_range tv -color_primaries bt709 \
         -color_trc iec61966-2-1 {flags} -f {format}"
    );
    let mut command = Command::new("ffmpeg");
    command.args(arguments.split(' ')).arg(scratch.path());
    let child =
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(log.try_clone()?).spawn()?;
    let ffmpeg = Ffmpeg(child, log);
    Ok(Box::new(Video { output, sheet, reel, ffmpeg, scratch, pixels: vec![], colors: vec![] }))
}

impl Video {
    /// Sends the last frame for some more `seconds`.
    fn send(&mut self, seconds: f64) -> Result {
        for _ in 0..(seconds * self.reel.fps).round() as u64 {
            Cancel::poll()?;
            let pipe = self.ffmpeg.0.stdin.as_mut();
            if pipe.is_none_or(|pipe| pipe.write_all(self.colors.as_flattened()).is_err()) {
                return Err(self.ffmpeg.complaint(&self.output)?.into());
            }
        }
        Ok(())
    }
}

impl Encoder for Video {
    fn frame(&mut self, frame: &[Panel]) -> Result {
        let pause = if self.colors.is_empty() { self.reel.pauses()[0] } else { 0.0 };
        self.sheet.paint(frame, &mut self.pixels);
        let palette = &self.sheet.palette;
        let colors: Vec<_> = palette.inks().map(|ink| palette.color(ink).0).collect();
        self.colors = self.pixels.iter().map(|&ink| colors[usize::from(ink)]).collect();
        self.send(1.0 / self.reel.fps + pause)
    }

    fn finish(mut self: Box<Self>) -> Result {
        self.send(self.reel.pauses()[1])?;
        if !self.ffmpeg.0.wait()?.success() {
            return Err(self.ffmpeg.complaint(&self.output)?.into());
        }
        io::copy(&mut File::open(self.scratch.path())?, &mut self.output)?;
        Ok(self.output.commit()?)
    }
}

impl Ffmpeg {
    /// Why it stopped.
    fn complaint(&mut self, output: &Output) -> io::Result<io::Error> {
        let (status, mut log) = (self.0.wait()?, Vec::new());
        self.1.rewind()?;
        self.1.read_to_end(&mut log)?;
        let log = String::from_utf8_lossy(&log);
        let cause = log.lines().next().map_or(status.to_string(), String::from);
        Ok(io::Error::other(format!("ffmpeg could not make {}: {cause}", output.path().display())))
    }
}

impl Drop for Ffmpeg {
    fn drop(&mut self) {
        // It has ended already unless the video was abandoned.
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}
