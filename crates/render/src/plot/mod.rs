//! Line plots, as PNG or SVG. They need no installed fonts.

mod axis;
mod raster;
mod svg;

use std::path::Path;

use axis::Axis;
use cellarium_notation::output::Output;
use serde::Deserialize;

use crate::error::refuse;
use crate::output::check_size;
use crate::text::{self, LINE_HEIGHT};
use crate::{Color, Error, Size, Theme, ThemeChoice};

const DEFAULT_SIZE: Size = Size { width: 800, height: 480 };
const MIN_SIZE: Size = Size { width: 240, height: 160 };
/// A series of up to this many points has a dot on each.
const DOTTED: usize = 48;
/// The pixels of space around text.
const SPACE: f64 = 8.0;
const LINE: f64 = LINE_HEIGHT as f64;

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

/// A position in pixels.
type Spot = (f64, f64);

/// What a plot is made of, in either format.
enum Mark {
    /// A line with round ends through at least one spot.
    Line { spots: Vec<Spot>, width: f64, color: Color },
    /// Text with its top-left corner at `at`.
    Text { at: Spot, words: String, color: Color },
}

struct Drawing {
    size: Size,
    background: Color,
    marks: Vec<Mark>,
}

/// Fails if [`plot`] would refuse `path` for its extension, so that a long run need not be wasted.
pub fn check_format(path: &Path) -> Result<(), Error> {
    writer(path).map(drop)
}

type Writer = fn(&Drawing, &mut Output) -> std::io::Result<()>;

fn writer(path: &Path) -> Result<Writer, Error> {
    match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("png") => Ok(raster::write),
        Some("svg") => Ok(svg::write),
        _ => refuse!("cannot tell a plot's format from {}; end it in .png or .svg", path.display()),
    }
}

/// Draws `series` on one pair of axes to `path`, which ends in `.png` or `.svg`.
pub fn plot(series: &[Series], path: &Path, options: &Options) -> Result<(), Error> {
    let write = writer(path)?;
    let size = options.size.unwrap_or(DEFAULT_SIZE);
    check_size(&size.width.into(), &size.height.into(), "lower the size")?;
    if size.width < MIN_SIZE.width || size.height < MIN_SIZE.height {
        refuse!("a plot needs a size of at least {}x{}", MIN_SIZE.width, MIN_SIZE.height);
    }
    let theme =
        options.theme.as_ref().map_or_else(|| Theme::named("light"), ThemeChoice::resolve)?;
    let mut drawing = Drawing { size, background: theme.background, marks: Vec::new() };
    drawing.compose(series, options, &theme);
    Ok(cellarium_notation::output::write(path, |output| write(&drawing, output))?)
}

impl Drawing {
    fn compose(&mut self, series: &[Series], options: &Options, theme: &Theme) {
        let (width, height) = (f64::from(self.size.width), f64::from(self.size.height));
        let (ink, faint) = (theme.text(), theme.background.mix(theme.grid(), 0.7));
        let mut top = SPACE;
        if let Some(title) = &options.title {
            self.text((width / 2.0, top), 0.5, title, theme.background.opposite());
            top += LINE + SPACE / 2.0;
        }
        top = self.heading(top, series, options, theme) + LINE + 1.5 * SPACE;
        let top = top.min(height / 2.0);
        let bottom =
            height - (LINE + SPACE) * if options.x_label.is_some() { 2.0 } else { 1.0 } - SPACE;

        let shows =
            |&&(x, y): &&Spot| Axis::shows(x, options.log_x) && Axis::shows(y, options.log_y);
        let shown = || series.iter().flat_map(|series| &series.points).filter(shows);
        let up = Axis::new(shown().map(|point| point.1), options.log_y, (bottom - top) / 50.0);
        let widest = up.ticks.iter().map(|tick| text::width(&tick.1)).max().unwrap_or(0);
        let (left, right) = ((widest as f64 + 2.5 * SPACE).min(width / 2.0), width - 4.0 * SPACE);
        let across = Axis::new(shown().map(|point| point.0), options.log_x, (right - left) / 90.0);
        let x_at = |share: f64| left + share * (right - left) + 0.5;
        let y_at = |share: f64| bottom + share * (top - bottom) + 0.5;

        for (share, label) in &up.ticks {
            let y = y_at(*share).floor() + 0.5;
            self.line(vec![(x_at(0.0), y), (x_at(1.0), y)], 1.0, faint);
            self.text((left - SPACE, y - LINE / 2.0), 1.0, label, ink);
        }
        for (share, label) in &across.ticks {
            let x = x_at(*share).floor() + 0.5;
            self.line(vec![(x, y_at(0.0)), (x, y_at(1.0))], 1.0, faint);
            self.text((x, bottom + SPACE), 0.5, label, ink);
        }
        let corner = (x_at(0.0), y_at(0.0));
        self.line(vec![(corner.0, y_at(1.0)), corner, (x_at(1.0), corner.1)], 1.0, ink);
        if let Some(label) = &options.x_label {
            self.text(((left + right) / 2.0, bottom + LINE + 1.5 * SPACE), 0.5, label, ink);
        }

        for (index, series) in series.iter().enumerate() {
            let color = theme.kind(index);
            for run in series.points.split(|point| !shows(&point)).filter(|run| !run.is_empty()) {
                let spots = run.iter().map(|&(x, y)| (x_at(across.share(x)), y_at(up.share(y))));
                let spots = thin(&spots.collect::<Vec<_>>());
                if series.points.len() <= DOTTED || run.len() == 1 {
                    spots.iter().for_each(|&spot| self.line(vec![spot], 5.5, color));
                }
                self.line(spots, 1.7, color);
            }
        }
    }

    /// Writes the y axis's label and the legend, and gives the top of their last line.
    fn heading(
        &mut self,
        mut top: f64,
        series: &[Series],
        options: &Options,
        theme: &Theme,
    ) -> f64 {
        let label = options.y_label.as_deref().unwrap_or("");
        self.text((1.5 * SPACE, top), 0.0, label, theme.text());
        let named = || series.iter().enumerate().filter(|(_, series)| !series.name.is_empty());
        let span = |name: &str| text::width(name) as f64 + 5.0 * SPACE;
        let (start, end) = (span(label), f64::from(self.size.width) - 2.0 * SPACE);
        let mut x = start.max(end - named().map(|(_, series)| span(&series.name)).sum::<f64>());
        for (index, series) in named() {
            if x > start && x + span(&series.name) > end + 1.0 {
                (x, top) = (start, top + LINE);
            }
            let middle = top + LINE / 2.0 + 0.5;
            self.line(vec![(x, middle), (x + 2.0 * SPACE, middle)], 3.0, theme.kind(index));
            self.text((x + 3.0 * SPACE, top), 0.0, &series.name, theme.text());
            x += span(&series.name);
        }
        top
    }

    fn line(&mut self, spots: Vec<Spot>, width: f64, color: Color) {
        self.marks.push(Mark::Line { spots, width, color });
    }

    /// Text whose top edge passes through `at`, a `share` of the way along.
    fn text(&mut self, at: Spot, share: f64, words: &str, color: Color) {
        let at = ((at.0 - share * text::width(words) as f64).round().max(0.0), at.1.round());
        self.marks.push(Mark::Text { at, words: words.into(), color });
    }
}

/// Of the spots that follow each other in one column of pixels, the ends and the extremes. They
/// make the same line, however long the series.
fn thin(spots: &[Spot]) -> Vec<Spot> {
    let columns = spots.chunk_by(|a, b| a.0.floor() == b.0.floor());
    let keep = |column: &[Spot]| -> Vec<Spot> {
        let (all, by_height) =
            (0..column.len(), |a: &usize, b: &usize| column[*a].1.total_cmp(&column[*b].1));
        let kept = [
            all.clone().next(),
            all.clone().min_by(by_height),
            all.clone().max_by(by_height),
            all.last(),
        ];
        let kept: std::collections::BTreeSet<usize> = kept.into_iter().flatten().collect();
        kept.into_iter().map(|index| column[index]).collect()
    };
    columns.flat_map(keep).collect()
}
