//! Putting a figure that `plotters` draws into a PNG or an SVG file.

use std::io::{self, Write};
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use cellarium_core::Rect;
use cellarium_io::output;
use plotters::backend::{BitMapBackend, DrawingBackend, SVGBackend};
use plotters::coord::Shift;
use plotters::drawing::{DrawingArea, IntoDrawingArea};
use plotters::style::{FontStyle, IntoFont, RGBColor, TextStyle, register_font};

use crate::error::{Result, refuse};
use crate::output::check_size;
use crate::output::png::write_rgb;
use crate::{Color, Size, Theme, ThemeChoice};

const MIN_SIZE: Size = Size { width: 240, height: 160 };
/// A PNG is drawn twice as large and then shrunk, which smooths its lines.
const FINENESS: u32 = 2;
const FONT: &str = "sans-serif";
/// The sizes of lettering in pixels.
pub(super) const TITLE: u32 = 19;
pub(super) const LABEL: u32 = 15;
/// A digit of a label is at most this many pixels wide.
pub(super) const DIGIT_WIDTH: u32 = 9;

pub(super) type Drawn<T = ()> = Result<T, Box<dyn std::error::Error>>;

/// Something that can be drawn on either kind of canvas.
pub(super) trait Figure {
    /// Draws it, and gives the images that go on top.
    fn draw<B: DrawingBackend<ErrorType: 'static>>(
        &self,
        area: &DrawingArea<B, Shift>,
        pen: Pen,
    ) -> Drawn<Vec<Inlay<'_>>>;
}

/// What a figure is drawn with.
#[derive(Clone, Copy)]
pub(super) struct Pen<'a> {
    /// The canvas's pixels to each of the picture's.
    pub(super) scale: u32,
    pub(super) is_bitmap: bool,
    pub(super) theme: &'a Theme,
}

impl Pen<'_> {
    pub(super) fn lettering(self, size: u32) -> TextStyle<'static> {
        (FONT, size * self.scale).into_font().color(&rgb(self.theme.text()))
    }
}

pub(super) fn rgb(Color([red, green, blue]): Color) -> RGBColor {
    RGBColor(red, green, blue)
}

/// An image that is stretched over a `place` in the picture. `plotters` would write an SVG element
/// for each of its pixels.
pub(super) struct Inlay<'a> {
    pub(super) place: Rect,
    pub(super) size: Size,
    pub(super) colors: &'a [[u8; 3]],
}

/// Fails if a plot cannot be saved under this extension, so that a long run need not be wasted.
pub fn check_format(path: &Path) -> Result {
    match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("png" | "svg") => Ok(()),
        _ => refuse!("cannot tell a plot's format from {}; end it in .png or .svg", path.display()),
    }
}

/// The theme of a figure.
pub(super) fn theme(choice: Option<&ThemeChoice>) -> Result<Theme> {
    choice.map_or_else(|| Theme::named("light"), ThemeChoice::resolve)
}

pub(super) fn save(
    figure: &impl Figure,
    path: &Path,
    size @ Size { width, height }: Size,
    choice: Option<&ThemeChoice>,
) -> Result {
    check_format(path)?;
    check_size(&width.into(), &height.into(), "lower the size")?;
    if width < MIN_SIZE.width || height < MIN_SIZE.height {
        refuse!("a plot needs a size of at least {}x{}", MIN_SIZE.width, MIN_SIZE.height);
    }
    let theme = &theme(choice)?;
    let _ = register_font(FONT, FontStyle::Normal, dejavu::sans::regular());
    let failed = |cause| io::Error::other(format!("cannot draw {}: {cause}", path.display()));
    if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("svg")) {
        let mut svg = String::new();
        let canvas = SVGBackend::with_string(&mut svg, (width, height));
        let inlays =
            draw(figure, canvas, Pen { scale: 1, is_bitmap: false, theme }).map_err(failed)?;
        return Ok(output::write(path, |file| {
            file.write_all(svg.trim_end().trim_end_matches("</svg>").as_bytes())?;
            inlays.iter().try_for_each(|inlay| inlay.write_svg(file))?;
            writeln!(file, "</svg>")
        })?);
    }
    let mut large = vec![0; 3 * (FINENESS * width) as usize * (FINENESS * height) as usize];
    let canvas = BitMapBackend::with_buffer(&mut large, (FINENESS * width, FINENESS * height));
    let inlays =
        draw(figure, canvas, Pen { scale: FINENESS, is_bitmap: true, theme }).map_err(failed)?;
    let mut pixels = halved(large.as_chunks().0, width as usize);
    inlays.iter().for_each(|inlay| inlay.paint(&mut pixels, width as usize));
    Ok(output::write(path, |file| write_rgb(file, size, pixels.as_flattened()))?)
}

fn draw<'a>(
    figure: &'a impl Figure,
    canvas: impl DrawingBackend<ErrorType: 'static>,
    pen: Pen,
) -> Drawn<Vec<Inlay<'a>>> {
    let area = canvas.into_drawing_area();
    area.fill(&rgb(pen.theme.background))?;
    let inlays = figure.draw(&area, pen)?;
    area.present()?;
    Ok(inlays)
}

/// The picture of this `width` in which each pixel is the mean of four of the `large` one.
fn halved(large: &[[u8; 3]], width: usize) -> Vec<[u8; 3]> {
    let mut small = Vec::with_capacity(large.len() / 4);
    for rows in large.chunks(4 * width) {
        let (upper, lower) = rows.split_at(2 * width);
        for (&[a, b], &[c, d]) in upper.as_chunks().0.iter().zip(lower.as_chunks().0) {
            let mean = |at: usize| a[at].midpoint(b[at]).midpoint(c[at].midpoint(d[at]));
            small.push([mean(0), mean(1), mean(2)]);
        }
    }
    small
}

impl Inlay<'_> {
    fn write_svg(&self, file: &mut impl Write) -> io::Result<()> {
        let (Rect { x, y, width, height }, mut png) = (self.place, Vec::new());
        write_rgb(&mut png, self.size, self.colors.as_flattened())?;
        writeln!(
            file,
            r#"<image x="{x}" y="{y}" width="{width}" height="{height}" preserveAspectRatio="none" image-rendering="optimizeSpeed" style="image-rendering:pixelated" href="data:image/png;base64,{}"/>"#,
            BASE64_STANDARD.encode(png)
        )
    }

    /// Each pixel gets the color that it falls on, or the mean of those that fall on it.
    fn paint(&self, pixels: &mut [[u8; 3]], pitch: usize) {
        let sources = |pixel: i64, pixels: i64, side: u32| {
            let [first, end] =
                [pixel, pixel + 1].map(|at| (at * i64::from(side) / pixels) as usize);
            first..end.max(first + 1)
        };
        let Rect { x: left, y: top, width, height } = self.place;
        let columns: Vec<_> = (0..width).map(|x| sources(x, width, self.size.width)).collect();
        for y in 0..height {
            let rows = sources(y, height, self.size.height);
            let line = &mut pixels[(top + y) as usize * pitch + left as usize..];
            for (pixel, columns) in line.iter_mut().zip(&columns) {
                let (mut sums, count) = ([0; 3], rows.len() * columns.len());
                for row in rows.clone() {
                    for color in &self.colors[row * self.size.width as usize..][columns.clone()] {
                        sums = [0, 1, 2].map(|at| sums[at] + usize::from(color[at]));
                    }
                }
                *pixel = sums.map(|sum| (sum / count) as u8);
            }
        }
    }
}
