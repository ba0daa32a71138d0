//! Images as patterns, one cell for each pixel.

use std::path::Path;

use cellarium_core::pattern::PatternBuilder;
use cellarium_core::{Pattern, Point, State};
use cellarium_notation::error::{Error, Result};
use cellarium_notation::limits::MAX_PICTURE_CELLS;
use cellarium_notation::pattern::Place;
use image::{ImageError, ImageReader, Limits};

/// Dark pixels are alive or, if `invert`, light ones. Transparent ones never are.
pub(crate) fn read(path: &Path, invert: bool) -> Result<(Pattern, Place)> {
    let open = || {
        let reader = ImageReader::open(path).and_then(ImageReader::with_guessed_format);
        reader.map_err(|error| Error::unreadable(&error))
    };
    let explain = |error| match error {
        ImageError::Unsupported(_) => Error::new("this is no PNG or GIF image"),
        damage => Error::new(format!("the image cannot be read: {damage}")),
    };
    let (width, height) = open()?.into_dimensions().map_err(explain)?;
    if u64::from(width) * u64::from(height) > MAX_PICTURE_CELLS {
        let message =
            format!("{width} by {height} is over the limit of {MAX_PICTURE_CELLS} pixels");
        return Err(Error::new(message));
    }
    let mut reader = open()?;
    reader.limits(Limits::no_limits());
    let image = reader.decode().map_err(explain)?.into_luma_alpha8();
    let mut canvas = PatternBuilder::default();
    for (y, row) in (0..).zip(image.rows()) {
        let states: Vec<State> =
            row.map(|pixel| (pixel[1] >= 128 && (pixel[0] < 128) != invert).into()).collect();
        canvas.states(Point::new(0, y), &states);
    }
    Ok((canvas.finish(), Place::Header(width, height)))
}
