//! Charts and heat maps, as PNG or SVG. They need no installed fonts.

mod axis;
mod brush;
mod canvas;
mod chart;
mod heatmap;
mod histogram;
mod legend;
mod marks;

use std::path::Path;

pub use axis::Limits;
pub use canvas::check_format;
pub use heatmap::{HeatmapOptions, heatmap};
use serde::Deserialize;

use crate::error::Result;
use crate::{Size, ThemeChoice};

const DEFAULT_SIZE: Size = Size { width: 800, height: 480 };

/// One set of data in a plot.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Series {
    /// What the legend calls it. A series with no name is not in the legend.
    pub name: String,
    /// Its x and y values. A line breaks at a point that its axes cannot show, such as 0 on a
    /// logarithmic one.
    pub points: Vec<(f64, f64)>,
    /// How far each point's error bar reaches above and below it. 0, NaN or no entry is no bar.
    pub errors: Vec<f64>,
    /// Numbers to count in bins, which then take the place of `points`.
    pub values: Option<Vec<f64>>,
    /// The number of those bins.
    pub bins: Option<usize>,
    /// How it is drawn. By default `values` are a histogram, and `points` have the plot's style.
    pub style: Option<Style>,
}

impl Series {
    /// A named line through `points`.
    pub fn new(name: impl Into<String>, points: Vec<(f64, f64)>) -> Series {
        Series { name: name.into(), points, ..Series::default() }
    }
}

/// How a series is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Style {
    /// A line through the points.
    Line,
    /// A marker at each point.
    Points,
    /// Both.
    LinePoints,
    /// A bar from 0 to each point.
    Bars,
    /// A bar for each bin of the values.
    Histogram,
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
    /// The ends of the x axis. By default it covers the data.
    pub x_limits: Option<Limits>,
    /// The ends of the y axis. By default it covers the data that is within the x axis.
    pub y_limits: Option<Limits>,
    /// The style of the series that have none. By default a line, with markers if its points are few.
    pub style: Option<Style>,
    /// The size in pixels; 800x480 by default.
    pub size: Option<Size>,
    /// The theme.
    pub theme: Option<ThemeChoice>,
}

/// Draws `series` on one pair of axes to `path`, which ends in `.png` or `.svg`.
pub fn plot(series: &[Series], path: &Path, options: &Options) -> Result {
    let chart = chart::Chart::new(series, options)?;
    canvas::save(&chart, path, options.size.unwrap_or(DEFAULT_SIZE), options.theme.as_ref())
}
