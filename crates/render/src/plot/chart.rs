//! Drawing series on a pair of axes, with a legend.

use std::collections::HashSet;
use std::ops::Range;

use plotters::backend::DrawingBackend;
use plotters::chart::ChartBuilder;
use plotters::coord::Shift;
use plotters::drawing::DrawingArea;
use plotters::style::{Color as _, TRANSPARENT};

use super::axis::{Axis, span};
use super::brush::{Brush, Pixel};
use super::canvas::{DIGIT_WIDTH, Drawn, Figure, Inlay, LABEL, Pen, TITLE, rgb};
use super::marks::{self, Marks, Spot, clip, thin};
use super::{Options, Series, Style, legend};
use crate::error::Result;
use crate::text::without_controls;

/// Markers are smaller in a series of more points than this.
const CROWDED: usize = 200;

pub(super) struct Chart<'a> {
    options: &'a Options,
    series: Vec<Marks>,
    across: Range<f64>,
    up: Range<f64>,
}

impl Chart<'_> {
    pub(super) fn new<'a>(series: &[Series], options: &'a Options) -> Result<Chart<'a>> {
        let Options { log_x, log_y, x_limits, y_limits, .. } = *options;
        let across = x_limits.map(|limits| limits.places("x_limits", log_x)).transpose()?;
        let up = y_limits.map(|limits| limits.places("y_limits", log_y)).transpose()?;
        let series = marks::of(series, options)?;

        let extent = || series.iter().flat_map(Marks::extent);
        let is_padded = series.iter().any(|marks| marks.style != Style::Line);
        let across = across.unwrap_or_else(|| span(extent().map(|at| at.0), log_x, is_padded));
        // Bars stand on 0, or on a logarithmic axis somewhat below the lowest of them.
        let bars = series.iter().flat_map(|marks| &marks.bars);
        let feet = bars.map(|&(left, _, top)| (left, if log_y { top - 0.3 } else { 0.0 }));
        let seen = extent().chain(feet).filter(|at| (across.start..=across.end).contains(&at.0));
        let up = up.unwrap_or_else(|| span(seen.map(|at| at.1), log_y, true));
        Ok(Chart { options, series, across, up })
    }

    fn shows(&self, (x, y): Spot) -> bool {
        (self.across.start..=self.across.end).contains(&x)
            && (self.up.start..=self.up.end).contains(&y)
    }

    /// Draws one series. `locate` gives the pixel of a place.
    fn draw_marks<B: DrawingBackend<ErrorType: 'static>>(
        &self,
        area: &DrawingArea<B, Shift>,
        marks: &Marks,
        brush: Brush,
        locate: impl Fn(Spot) -> Pixel,
    ) -> Drawn {
        let is_in = |&at: &Spot| self.shows(at);
        let floor = if self.options.log_y { self.up.start } else { 0.0 };
        // A million marks that fall on a few thousand pixels are drawn a few thousand times.
        let mut drawn = HashSet::new();
        for &(left, right, top) in &marks.bars {
            let corners = [locate((left, top)), locate((right, floor))];
            let is_seen = right > self.across.start && left < self.across.end;
            if is_seen && corners[0].1 != corners[1].1 && drawn.insert(corners) {
                brush.bar(area, corners)?;
            }
        }
        for &[low, high] in &marks.error_bars {
            let is_seen = is_in(&(low.0, low.1.max(self.up.start))) && high.1 >= self.up.start;
            if is_seen && drawn.insert([low, high].map(&locate)) {
                brush.error_bar(area, [low, high].map(|end| (locate(end), is_in(&end))))?;
            }
        }
        let column = (self.across.end - self.across.start) / f64::from(area.dim_in_pixel().0);
        for run in marks.spots.split(Option::is_none) {
            let run: Vec<Spot> = run.iter().flatten().copied().collect();
            let has_line = marks.style != Style::Points;
            let line = if has_line { thin(&run, column) } else { Vec::new() };
            for piece in clip(&line, &self.across, &self.up) {
                brush.line(area, piece.into_iter().map(&locate).collect())?;
            }
            if marks.style != Style::Line || run.len() == 1 {
                let radius = if marks.spots.len() > CROWDED { 2 } else { 4 };
                for at in run.into_iter().filter(is_in).map(&locate) {
                    if drawn.insert([at, at]) {
                        brush.marker(area, at, radius)?;
                    }
                }
            }
        }
        Ok(())
    }
}

impl Figure for Chart<'_> {
    fn draw<B: DrawingBackend<ErrorType: 'static>>(
        &self,
        area: &DrawingArea<B, Shift>,
        pen @ Pen { scale, theme, .. }: Pen,
    ) -> Drawn<Vec<Inlay<'_>>> {
        let (options, (width, height)) = (self.options, area.dim_in_pixel());
        let words = |label: &Option<String>| without_controls(label.as_deref().unwrap_or_default());
        let room = |label: &Option<String>| if label.is_some() { 22 } else { 0 };
        let across = Axis::new(self.across.clone(), options.log_x, (width / scale / 80) as usize);
        let up = Axis::new(self.up.clone(), options.log_y, (height / scale / 45) as usize);

        let mut frame = ChartBuilder::on(area);
        frame
            .margin(12 * scale)
            .margin_right((12 + across.longest_label() * DIGIT_WIDTH / 2) * scale)
            .x_label_area_size((24 + room(&options.x_label)) * scale)
            .y_label_area_size(
                (14 + up.longest_label() * DIGIT_WIDTH + room(&options.y_label)) * scale,
            );
        if options.title.is_some() {
            frame.caption(words(&options.title), pen.lettering(TITLE));
        }
        let mut chart = frame.build_cartesian_2d(across, up)?;
        chart
            .configure_mesh()
            .set_all_tick_mark_size(5 * scale)
            .x_desc(words(&options.x_label))
            .y_desc(words(&options.y_label))
            .label_style(pen.lettering(LABEL))
            .axis_desc_style(pen.lettering(LABEL + 2))
            .axis_style(rgb(theme.text()).stroke_width(scale))
            .bold_line_style(rgb(theme.background.mix(theme.grid(), 0.6)).stroke_width(scale))
            .light_line_style(TRANSPARENT)
            .draw()?;

        let locate = |at: Spot| chart.backend_coord(&at);
        for (index, marks) in self.series.iter().enumerate() {
            self.draw_marks(area, marks, Brush::new(index, pen), locate)?;
        }
        let corners = [(self.across.start, self.up.end), (self.across.end, self.up.start)];
        legend::draw(area, &self.series, pen, corners.map(locate), locate)?;
        Ok(Vec::new())
    }
}
