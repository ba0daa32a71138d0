//! A table of numbers as colors, with a bar that explains them.

use std::ops::Range;
use std::path::Path;

use cellarium_core::Rect;
use plotters::backend::DrawingBackend;
use plotters::chart::ChartBuilder;
use plotters::coord::Shift;
use plotters::drawing::DrawingArea;
use plotters::element::Rectangle;
use plotters::style::Color as _;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use serde::Deserialize;

use super::axis::{Axis, Limits, are_apart, ends, place};
use super::canvas::{self, DIGIT_WIDTH, Drawn, Figure, Inlay, LABEL, Pen, TITLE, rgb};
use crate::color_map::ColorMap;
use crate::error::{Result, refuse};
use crate::text::without_controls;
use crate::{Size, ThemeChoice};

/// The colors that are taken from a color map.
const LEVELS: usize = 256;
/// By default the longer side of the table gets about this many pixels: more if it has more cells,
/// up to the second number. The shorter side is stretched to the third if need be.
const DEFAULT_SIDE: u32 = 512;
const LARGEST_DEFAULT_SIDE: u32 = 2048;
const SHORTEST_SIDE: u32 = 128;
/// The pixels around the figure, between the table and the bar, and across the bar.
const MARGIN: u32 = 16;
const BAR: u32 = 16;
const TITLE_HEIGHT: u32 = 24;

/// How to draw a heat map.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct HeatmapOptions {
    /// The colors, from low values to high.
    pub color_map: ColorMap,
    /// The values at the two ends of the color map. By default the lowest and the highest.
    pub limits: Option<Limits>,
    /// The heading.
    pub title: Option<String>,
    /// What the values measure.
    pub label: Option<String>,
    /// The size in pixels. By default, one that gives every cell the same whole number of them.
    pub size: Option<Size>,
    /// The theme, for the background and the lettering.
    pub theme: Option<ThemeChoice>,
}

struct Heatmap<'a> {
    options: &'a HeatmapOptions,
    /// The number of columns and rows.
    cells: Size,
    colors: Vec<[u8; 3]>,
    /// The color bar, from the top down, and the values that it spans.
    bar: Vec<[u8; 3]>,
    span: Range<f64>,
}

/// Draws `rows` of numbers, the first at the top, to `path`, which ends in `.png` or `.svg`.
/// A cell that holds NaN is left blank.
pub fn heatmap(rows: &[Vec<f64>], path: &Path, options: &HeatmapOptions) -> Result {
    let columns = rows.first().map_or(0, Vec::len);
    if let Some((index, row)) = (1..).zip(rows).find(|(_, row)| row.len() != columns) {
        refuse!("row {index} of the heat map has {} numbers, but row 1 has {columns}", row.len());
    }
    let (Ok(width @ 1..), Ok(height)) = (columns.try_into(), rows.len().try_into()) else {
        refuse!("the heat map has no numbers; give a list of rows, each a list of numbers");
    };
    let span = match options.limits {
        Some(limits) => limits.places("limits", false)?,
        None => span(rows, options.color_map),
    };
    let blank = canvas::theme(options.theme.as_ref())?.background.0;
    let levels = (0..LEVELS).rev().map(|level| level as f64 / (LEVELS - 1) as f64);
    let bar: Vec<_> = levels.map(|share| options.color_map.at(share).0).collect();
    let color = |&value: &f64| match (span.end - value) / (span.end - span.start) {
        from_top if from_top.is_nan() => blank,
        from_top => bar[(from_top.clamp(0.0, 1.0) * (LEVELS - 1) as f64 + 0.5) as usize],
    };
    let colors = rows.iter().flatten().map(color).collect();
    let map = Heatmap { options, cells: Size { width, height }, colors, bar, span };
    canvas::save(&map, path, options.size.unwrap_or(map.default_size()), options.theme.as_ref())
}

/// The values that a color map spans by default. A diverging one has 0 in its middle if it can.
fn span(rows: &[Vec<f64>], color_map: ColorMap) -> Range<f64> {
    let values = rows.iter().flatten().filter_map(|&value| place(value, false));
    match ends(values).unwrap_or((0.0, 1.0)) {
        (low, high) if !are_apart(low, high) => low..high + high.abs().max(1.0),
        (low, high) if color_map == ColorMap::Diverging && low < 0.0 && high > 0.0 => {
            low.min(-high)..high.max(-low)
        }
        (low, high) => low..high,
    }
}

impl Heatmap<'_> {
    fn axis(&self, height: u32) -> Axis {
        Axis::new(self.span.clone(), false, (height / 50) as usize)
    }

    /// The pixels above the table, and those to its right.
    fn surround(&self) -> (u32, u32) {
        let above = MARGIN + if self.options.title.is_some() { TITLE_HEIGHT } else { 0 };
        let numbers = self.axis(u32::MAX).longest_label().min(12) * DIGIT_WIDTH;
        let label = if self.options.label.is_some() { 24 } else { 0 };
        (above, MARGIN + BAR + 12 + numbers + label + MARGIN / 2)
    }

    fn default_size(&self) -> Size {
        let Size { width, height } = self.cells;
        let side = width.max(height);
        let longer = (DEFAULT_SIDE / side).max(1) * side.min(LARGEST_DEFAULT_SIDE);
        let Size { width, height } = self.table(Size { width: longer, height: longer });
        let (above, right) = self.surround();
        Size { width: (MARGIN + width + right).max(240), height: above + height + MARGIN }
    }

    /// The size of the table within some `room`. Its cells are square unless it would be a sliver.
    fn table(&self, room: Size) -> Size {
        let sides = [(self.cells.width, room.width), (self.cells.height, room.height)];
        let [across, down] = sides.map(|(cells, room)| f64::from(room) / f64::from(cells));
        let [width, height] = sides.map(|(cells, room)| {
            ((f64::from(cells) * across.min(down)).round() as u32).max(SHORTEST_SIDE).min(room)
        });
        Size { width, height }
    }
}

impl Figure for Heatmap<'_> {
    fn draw<B: DrawingBackend<ErrorType: 'static>>(
        &self,
        area: &DrawingArea<B, Shift>,
        pen @ Pen { scale, theme, .. }: Pen,
    ) -> Drawn<Vec<Inlay<'_>>> {
        let ((width, height), (above, right)) = (area.dim_in_pixel(), self.surround());
        let room =
            Size { width: width / scale - MARGIN - right, height: height / scale - above - MARGIN };
        let table = self.table(room);
        let left = MARGIN + (room.width - table.width) / 2;
        let top = above + (room.height - table.height) / 2;
        let bar_left = left + table.width + MARGIN;
        let at = |x: u32, y: u32| ((x * scale) as i32, (y * scale) as i32);

        if let Some(title) = &self.options.title {
            let centered = pen.lettering(TITLE).pos(Pos::new(HPos::Center, VPos::Center));
            let middle = at(width / scale / 2, top - TITLE_HEIGHT + 4);
            area.draw_text(&without_controls(title), &centered, middle)?;
        }
        let line = rgb(theme.text());
        let beside =
            area.clone().shrink(at(bar_left, top), at(right - MARGIN * 3 / 2, table.height));
        ChartBuilder::on(&beside)
            .right_y_label_area_size((right - MARGIN * 3 / 2 - BAR) * scale)
            .build_cartesian_2d(0..1, self.axis(table.height))?
            .configure_mesh()
            .disable_mesh()
            .set_all_tick_mark_size(4 * scale)
            .y_desc(without_controls(self.options.label.as_deref().unwrap_or_default()))
            .label_style(pen.lettering(LABEL))
            .axis_desc_style(pen.lettering(LABEL + 2))
            .axis_style(line.stroke_width(scale))
            .draw()?;

        let bar = Size { width: 1, height: LEVELS as u32 };
        let parts =
            [(left, table.width, self.cells, &self.colors), (bar_left, BAR, bar, &self.bar)];
        let mut inlays = Vec::new();
        for (left, width, size, colors) in parts {
            let (right, bottom) = at(left + width + 1, top + table.height + 1);
            // A bitmap's rectangles include their last row and column.
            let end = i32::from(pen.is_bitmap);
            area.draw(&Rectangle::new(
                [at(left - 1, top - 1), (right - end, bottom - end)],
                line.filled(),
            ))?;
            let place = Rect::new(left.into(), top.into(), width.into(), table.height.into());
            inlays.push(Inlay { place, size, colors });
        }
        Ok(inlays)
    }
}
