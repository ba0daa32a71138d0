//! A series as lines, markers and bars, at their [places](super::axis) on the axes.

use std::collections::BTreeSet;
use std::ops::Range;

use super::axis::place;
use super::histogram::{self, MAX_BINS};
use super::{Options, Series, Style};
use crate::error::{Result, refuse};

/// By default, a line through up to this many points has a marker on each.
const DOTTED: usize = 48;
/// The share of the space between two points that their bars fill.
const BAR_WIDTH: f64 = 0.8;

pub(super) type Spot = (f64, f64);

/// What is drawn for one series.
pub(super) struct Marks {
    pub(super) name: String,
    pub(super) style: Style,
    /// `None` breaks a line.
    pub(super) spots: Vec<Option<Spot>>,
    /// The left, right and top of each bar.
    pub(super) bars: Vec<(f64, f64, f64)>,
    /// The lower and upper end of each error bar. The lower is infinite if it has no logarithm.
    pub(super) error_bars: Vec<[Spot; 2]>,
}

/// The marks of each series.
pub(super) fn of(all: &[Series], options: &Options) -> Result<Vec<Marks>> {
    let marks = (1..).zip(all).map(|(number, series)| Marks::new(series, number, options));
    let mut marks = marks.collect::<Result<Vec<_>>>()?;
    let has_bars = |marks: &&mut Marks| marks.style == Style::Bars && marks.bars.is_empty();
    stand_side_by_side(marks.iter_mut().filter(has_bars).collect());
    Ok(marks)
}

impl Marks {
    fn new(series: &Series, number: usize, options: &Options) -> Result<Marks> {
        let Series { name, points, errors, values, bins, style } = series;
        let default = if points.len() <= DOTTED { Style::LinePoints } else { Style::Line };
        let style = style.or(values.as_ref().map(|_| Style::Histogram)).or(options.style);
        let style = style.unwrap_or(default);
        let (across, up) = (|x| place(x, options.log_x), |y| place(y, options.log_y));
        let name = name.clone();
        let mut marks = Marks { name, style, spots: vec![], bars: vec![], error_bars: vec![] };

        if values.is_none() && style != Style::Histogram {
            if bins.is_some() {
                refuse!("series {number} has bins but no values to count; give it `values`");
            }
            marks.spots = points.iter().map(|&(x, y)| across(x).zip(up(y))).collect();
            for (index, (&(x, y), &error)) in (1..).zip(points.iter().zip(errors)) {
                if error < 0.0 {
                    refuse!("point {index} of series {number} has a negative error, {error}");
                }
                if let (Some(x), Some(_), Some(top), true) =
                    (across(x), up(y), up(y + error), error > 0.0)
                {
                    marks
                        .error_bars
                        .push([(x, up(y - error).unwrap_or(f64::NEG_INFINITY)), (x, top)]);
                }
            }
            return Ok(marks);
        }

        if let Some(bins) = bins.filter(|bins| !(1..=MAX_BINS).contains(bins)) {
            refuse!("series {number} must have from 1 to {MAX_BINS} bins, not {bins}");
        }
        let heights = || points.iter().map(|point| point.1).collect();
        let values = values.clone().unwrap_or_else(heights);
        for bin in histogram::bins(&values, *bins, options.x_limits, options.log_x) {
            let bar = across(bin.low).zip(across(bin.high)).zip(up(bin.height));
            match style {
                Style::Bars | Style::Histogram => {
                    marks.bars.extend(bar.map(|((left, right), top)| (left, right, top)));
                }
                Style::Line | Style::Points | Style::LinePoints => {
                    marks.spots.push(bar.map(|((left, right), top)| (left.midpoint(right), top)));
                }
            }
        }
        Ok(marks)
    }

    /// Every place that the axes should cover.
    pub(super) fn extent(&self) -> impl Iterator<Item = Spot> {
        let tops = self.bars.iter().flat_map(|&(left, right, top)| [(left, top), (right, top)]);
        let ends = self.error_bars.iter().flatten().filter(|end| end.1.is_finite());
        self.spots.iter().flatten().chain(ends).copied().chain(tops)
    }
}

/// Turns the points of some series into bars, which share the space around each x.
fn stand_side_by_side(series: Vec<&mut Marks>) {
    let mut all: Vec<f64> =
        series.iter().flat_map(|marks| marks.spots.iter().flatten().map(|spot| spot.0)).collect();
    all.sort_by(f64::total_cmp);
    let gaps = all.windows(2).map(|pair| pair[1] - pair[0]).filter(|&gap| gap > 0.0);
    let room = gaps.reduce(f64::min).unwrap_or(1.0) * BAR_WIDTH;
    let width = room / series.len() as f64;
    for (index, marks) in series.into_iter().enumerate() {
        let left = index as f64 * width - room / 2.0;
        let bar = |(x, y): Spot| (x + left, x + left + width, y);
        marks.bars = marks.spots.drain(..).flatten().map(bar).collect();
        marks.error_bars.iter_mut().flatten().for_each(|end| end.0 += left + width / 2.0);
    }
}

/// Keeps only the first, last, lowest and highest of consecutive points within one `column` of
/// pixels. They draw the same line, however long the series.
pub(super) fn thin(points: &[Spot], column: f64) -> Vec<Spot> {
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

/// The pieces of a line that lie within the axes. `plotters` would drag the rest onto their edge.
pub(super) fn clip(line: &[Spot], across: &Range<f64>, up: &Range<f64>) -> Vec<Vec<Spot>> {
    let mut pieces: Vec<Vec<Spot>> = Vec::new();
    for &[from, to] in line.array_windows() {
        // The shares of the way from one point to the next at which the line enters and leaves.
        let (mut enters, mut leaves) = (0f64, 1f64);
        for (from, to, span) in [(from.0, to.0, across), (from.1, to.1, up)] {
            if from != to {
                let [a, b] = [span.start, span.end].map(|edge| (edge - from) / (to - from));
                (enters, leaves) = (enters.max(a.min(b)), leaves.min(a.max(b)));
            } else if !(span.start..=span.end).contains(&from) {
                leaves = -1.0;
            }
        }
        let at = |share: f64| match share {
            1.0 => to,
            _ => (from.0 + (to.0 - from.0) * share, from.1 + (to.1 - from.1) * share),
        };
        match pieces.last_mut() {
            _ if enters > leaves => {}
            Some(piece) if piece.last() == Some(&at(enters)) => piece.push(at(leaves)),
            _ => pieces.push(vec![at(enters), at(leaves)]),
        }
    }
    pieces
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_leaves_the_axes_and_comes_back() {
        let line = [(0.0, 0.0), (1.0, 1.0), (2.0, 3.0), (3.0, 3.0), (4.0, 1.0)];
        let pieces = clip(&line, &(0.0..4.0), &(0.0..2.0));
        assert_eq!(pieces[0], [(0.0, 0.0), (1.0, 1.0), (1.5, 2.0)]);
        assert_eq!(pieces[1..], [[(3.5, 2.0), (4.0, 1.0)]]);
    }
}
