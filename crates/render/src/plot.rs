//! Line plots, as PNG or SVG. They need no installed fonts.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::ops::Range;
use std::path::Path;

use cellarium_io::output;
use plotters::backend::{BitMapBackend, DrawingBackend, SVGBackend};
use plotters::chart::{ChartBuilder, SeriesLabelPosition};
use plotters::drawing::IntoDrawingArea;
use plotters::element::{Circle, PathElement};
use plotters::style::{Color as _, FontStyle, IntoFont, RGBColor, TRANSPARENT, register_font};
use serde::Deserialize;

use crate::error::{Result, refuse};
use crate::output::check_size;
use crate::output::png::write_rgb;
use crate::text::{self, without_controls};
use crate::{Color, Size, Theme, ThemeChoice};

const DEFAULT_SIZE: Size = Size { width: 800, height: 480 };
const MIN_SIZE: Size = Size { width: 240, height: 160 };
/// A series of up to this many points has a dot on each.
const DOTTED: usize = 48;
/// Values beyond this cannot be subtracted from each other.
const HUGE: f64 = f64::MAX / 64.0;
/// A PNG is drawn this many times as large and then shrunk, which smooths its lines.
const FINENESS: u32 = 2;
const FONT: &str = "sans-serif";

/// One line of a plot.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Series {
    /// What the legend calls it. A series with no name is not in the legend.
    pub name: String,
    /// Its x and y values. The line breaks at a point that its axes cannot show, such as 0 on a
    /// logarithmic one.
    pub points: Vec<(f64, f64)>,
}

impl Series {
    /// A named line through `points`.
    pub fn new(name: impl Into<String>, points: Vec<(f64, f64)>) -> Series {
        Series { name: name.into(), points }
    }
}

/// How to draw a plot.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Options {
    /// The heading.
    pub title: Option<String>,
    /// What x measures.
    pub x_label: Option<String>,
    /// What y measures.
    pub y_label: Option<String>,
    /// Whether the x axis is logarithmic.
    pub log_x: bool,
    /// Whether the y axis is logarithmic.
    pub log_y: bool,
    /// The size in pixels; 800x480 by default.
    pub size: Option<Size>,
    /// The theme.
    pub theme: Option<ThemeChoice>,
}

/// Fails if [`plot`] would refuse `path` for its extension, so that a long run need not be wasted.
pub fn check_format(path: &Path) -> Result {
    match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("png" | "svg") => Ok(()),
        _ => refuse!("cannot tell a plot's format from {}; end it in .png or .svg", path.display()),
    }
}

/// Draws `series` on one pair of axes to `path`, which ends in `.png` or `.svg`.
pub fn plot(series: &[Series], path: &Path, options: &Options) -> Result {
    let size @ Size { width, height } = options.size.unwrap_or(DEFAULT_SIZE);
    check_size(&width.into(), &height.into(), "lower the size")?;
    if width < MIN_SIZE.width || height < MIN_SIZE.height {
        refuse!("a plot needs a size of at least {}x{}", MIN_SIZE.width, MIN_SIZE.height);
    }
    let theme =
        options.theme.as_ref().map_or_else(|| Theme::named("light"), ThemeChoice::resolve)?;
    let _ = register_font(FONT, FontStyle::Normal, dejavu::sans::regular());
    let failed = |cause| io::Error::other(format!("cannot draw {}: {cause}", path.display()));
    check_format(path)?;
    if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("svg")) {
        let mut svg = String::new();
        let canvas = SVGBackend::with_string(&mut svg, (width, height));
        draw(canvas, 1, series, options, &theme).map_err(failed)?;
        return Ok(output::write(path, |file| file.write_all(svg.as_bytes()))?);
    }
    let (fine, pitch) = (FINENESS as usize, 3 * (FINENESS * width) as usize);
    let mut large = vec![0; pitch * fine * height as usize];
    let canvas = BitMapBackend::with_buffer(&mut large, (FINENESS * width, FINENESS * height));
    draw(canvas, FINENESS, series, options, &theme).map_err(failed)?;
    // Each byte of the picture is the mean of that channel over a square of the large one.
    let mut small = Vec::new();
    for rows in large.chunks(pitch * fine) {
        small.extend((0..pitch).filter(|at| at % (3 * fine) < 3).map(|at| {
            let square = rows.chunks(pitch).flat_map(|row| row[at..].iter().step_by(3).take(fine));
            (square.map(|&sample| usize::from(sample)).sum::<usize>() / (fine * fine)) as u8
        }));
    }
    Ok(output::write(path, |file| write_rgb(file, size, &small))?)
}

/// Draws the plot, with `scale` of the canvas's pixels to each of the picture's.
fn draw(
    canvas: impl DrawingBackend<ErrorType: 'static>,
    scale: u32,
    series: &[Series],
    options: &Options,
    theme: &Theme,
) -> Result<(), Box<dyn std::error::Error>> {
    let rgb = |Color([red, green, blue])| RGBColor(red, green, blue);
    let lettering = |size: u32| (FONT, size * scale).into_font().color(&rgb(theme.text()));
    let words = |label: &Option<String>| without_controls(label.as_deref().unwrap_or_default());
    let place = |&(x, y): &(f64, f64)| place(x, options.log_x).zip(place(y, options.log_y));
    let placed = || series.iter().flat_map(|series| &series.points).filter_map(place);
    let across = span(placed().map(|at| at.0), options.log_x);
    let up = span(placed().map(|at| at.1), options.log_y);
    let ticks = |pixels: u32, span: &Range<f64>, is_log| {
        let most = if is_log { (span.end - span.start) as usize + 1 } else { 12 };
        most.min((pixels / scale).max(3) as usize)
    };

    let ((width, height), area) = (canvas.get_size(), canvas.into_drawing_area());
    area.fill(&rgb(theme.background))?;
    let mut frame = ChartBuilder::on(&area);
    frame
        .margin(12 * scale)
        .margin_right(32 * scale)
        .x_label_area_size(42 * scale)
        .y_label_area_size(80 * scale);
    if options.title.is_some() {
        frame.caption(words(&options.title), lettering(19));
    }
    let mut chart = frame.build_cartesian_2d(across.clone(), up.clone())?;
    chart
        .configure_mesh()
        .set_all_tick_mark_size(5 * scale)
        .x_labels(ticks(width / 80, &across, options.log_x))
        .y_labels(ticks(height / 45, &up, options.log_y))
        .x_label_formatter(&|&at| label(at, &across, options.log_x))
        .y_label_formatter(&|&at| label(at, &up, options.log_y))
        .x_desc(words(&options.x_label))
        .y_desc(words(&options.y_label))
        .label_style(lettering(14))
        .axis_style(rgb(theme.text()).stroke_width(scale))
        .bold_line_style(rgb(theme.background.mix(theme.grid(), 0.7)).stroke_width(scale))
        .light_line_style(TRANSPARENT)
        .draw()?;

    let column = (across.end - across.start) / f64::from(width);
    for (index, Series { name, points }) in series.iter().enumerate() {
        let pen = rgb(theme.kind(index)).stroke_width(2 * scale);
        let dot = |at, radius| Circle::new(at, radius * scale, pen.filled());
        let placed: Vec<_> = points.iter().map(place).collect();
        for run in placed.split(Option::is_none) {
            let run: Vec<_> = run.iter().flatten().copied().collect();
            if points.len() <= DOTTED || run.len() == 1 {
                chart.draw_series(run.iter().map(|&at| dot(at, 3)))?;
            }
            let line = thin(&run, column);
            if scale == FINENESS {
                // A bitmap's wide paths grow spikes at sharp corners, so dots join plain segments.
                chart.draw_series(line.windows(2).map(|ends| PathElement::new(ends, pen)))?;
                chart.draw_series(line.iter().map(|&at| dot(at, 1)))?;
            } else {
                chart.draw_series([PathElement::new(line, pen)])?;
            }
        }
        if !name.is_empty() {
            let key = move |(x, y)| PathElement::new([(x, y), (x + 16 * scale as i32, y)], pen);
            // An empty series holds the entry in the legend.
            chart.draw_series(None::<Circle<_, u32>>)?.label(without_controls(name)).legend(key);
        }
    }
    if series.iter().any(|series| !series.name.is_empty()) {
        chart
            .configure_series_labels()
            .position(SeriesLabelPosition::UpperLeft)
            .legend_area_size(24 * scale)
            .margin(6 * scale)
            .label_font(lettering(14))
            .background_style(rgb(theme.background).mix(0.8))
            .draw()?;
    }
    Ok(area.present()?)
}

/// Where a value is along an axis, if the axis can show it.
fn place(value: f64, is_log: bool) -> Option<f64> {
    Some(if is_log { value.log10() } else { value }).filter(|place| place.abs() < HUGE)
}

/// An axis that covers `places`. It reaches to 0 if that is near, and to whole powers of ten.
fn span(places: impl Iterator<Item = f64>, is_log: bool) -> Range<f64> {
    let ends = places.map(|place| (place, place)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
    match ends.unwrap_or((0.0, 1.0)) {
        (low, high) if is_log => low.floor()..high.ceil().max(low.floor() + 1.0),
        (low, high) if low.abs().max(high.abs()) < 1e-290 => 0.0..1.0,
        (low, high) if high - low <= high.abs() * 1e-12 || low < high / 3.0 => {
            low.min(0.0)..high.max(0.0)
        }
        (low, high) => low..high,
    }
}

/// The value at a tick, with just the digits that tell it from its neighbors.
fn label(place: f64, span: &Range<f64>, is_log: bool) -> String {
    let (value, scale) =
        if is_log { (10f64.powf(place), place) } else { (place, (span.end - span.start).log10()) };
    let (decimals, magnitude) = (2 - scale.floor() as i32, value.abs().log10().floor() as i32);
    let rounded = |text: String| text.parse::<f64>().unwrap_or(value) + 0.0;
    match () {
        _ if magnitude < -decimals => "0".into(),
        _ if !(-4..8).contains(&magnitude) => {
            format!("{:e}", rounded(format!("{value:.*e}", (magnitude + decimals) as usize)))
        }
        _ if magnitude >= 3 && decimals <= 1 => {
            let sign = if value < 0.0 { "-" } else { "" };
            format!("{sign}{}", text::count(&(value.abs().round() as u64).into()))
        }
        _ => rounded(format!("{value:.*}", decimals.max(0) as usize)).to_string(),
    }
}

/// Keeps only the first, last, lowest and highest of consecutive points within one `column` of
/// pixels. They draw the same line, however long the series.
fn thin(points: &[(f64, f64)], column: f64) -> Vec<(f64, f64)> {
    let mut kept = Vec::new();
    for near in points.chunk_by(|a, b| (a.0 / column).floor() == (b.0 / column).floor()) {
        let by_height = |a: &usize, b: &usize| near[*a].1.total_cmp(&near[*b].1);
        let extremes = [(0..near.len()).min_by(by_height), (0..near.len()).max_by(by_height)];
        let mut indices = BTreeSet::from([0, near.len() - 1]);
        indices.extend(extremes.into_iter().flatten());
        kept.extend(indices.into_iter().map(|index| near[index]));
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ticks_are_round_numbers() {
        assert_eq!(label(4000.0, &(0.0..4900.0), false), "4,000");
        assert_eq!(label(0.1 + 0.2, &(-0.1..0.3), false), "0.3");
        assert_eq!(label(-1e-17, &(-0.1..0.3), false), "0");
        assert_eq!(label(2e30, &(0.0..5e30), false), "2e30");
        assert_eq!([0.0, 3.0, 9.0].map(|at| label(at, &(0.0..9.0), true)), ["1", "1,000", "1e9"]);
    }
}
