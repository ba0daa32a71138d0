//! PNG stills, with a palette.

use std::io::{self, Write};

use cellarium_io::output::Output;

use crate::Size;
use crate::paint::Panel;
use crate::palette::Palette;
use crate::sheet::Sheet;

pub(super) fn write_frame(file: &mut Output, sheet: &Sheet, frame: &[Panel]) -> io::Result<()> {
    let mut pixels = Vec::new();
    sheet.paint(frame, &mut pixels);
    write(encoder(file, sheet.size, &sheet.palette), &pixels)
}

/// An encoder for one byte a pixel.
pub(super) fn encoder<W: Write>(
    file: W,
    size: Size,
    palette: &Palette,
) -> png::Encoder<'static, W> {
    let mut encoder = png::Encoder::new(file, size.width, size.height);
    encoder.set_color(png::ColorType::Indexed);
    let paints = || palette.inks().map(|ink| palette.paint(ink));
    encoder.set_palette(paints().flat_map(|paint| paint.color().0).collect::<Vec<_>>());
    if palette.is_transparent() {
        encoder.set_trns(paints().map(|paint| paint.0[3] as u8).collect::<Vec<_>>());
    }
    // Differences between indices mean nothing.
    encoder.set_filter(png::Filter::NoFilter);
    encoder
}

/// Writes a picture of red, green and blue bytes.
pub(crate) fn write_rgb(file: impl Write, size: Size, pixels: &[u8]) -> io::Result<()> {
    let mut encoder = png::Encoder::new(file, size.width, size.height);
    encoder.set_color(png::ColorType::Rgb);
    write(encoder, pixels)
}

pub(super) fn write(encoder: png::Encoder<impl Write>, pixels: &[u8]) -> io::Result<()> {
    let mut writer = encoder.write_header().map_err(failure)?;
    writer.write_image_data(pixels).map_err(failure)?;
    writer.finish().map_err(failure)
}

pub(super) fn failure(error: png::EncodingError) -> io::Error {
    match error {
        png::EncodingError::IoError(error) => error,
        other => io::Error::other(other),
    }
}
