//! The list of a chart's named series.

use plotters::backend::DrawingBackend;
use plotters::coord::Shift;
use plotters::drawing::DrawingArea;
use plotters::element::Rectangle;
use plotters::style::Color as _;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::Style;
use super::brush::{Brush, Pixel};
use super::canvas::{Drawn, LABEL, Pen, rgb};
use super::marks::{Marks, Spot};
use crate::text::without_controls;

/// The pixels around the entries, from one to the next, and along the sample of each.
const PADDING: i32 = 8;
const PITCH: i32 = 20;
const SAMPLE: i32 = 24;
/// A line hides as much as this many points between each two of its own.
const STEPS: i32 = 8;

/// Draws it in whichever corner of the axes it hides the least. `locate` gives the pixel of a place.
pub(super) fn draw<B: DrawingBackend<ErrorType: 'static>>(
    area: &DrawingArea<B, Shift>,
    series: &[Marks],
    pen: Pen,
    [(left, top), (right, bottom)]: [Pixel; 2],
    locate: impl Fn(Spot) -> Pixel,
) -> Drawn {
    let [padding, pitch, sample] = [PADDING, PITCH, SAMPLE].map(|it| it * pen.scale as i32);
    let lettering = pen.lettering(LABEL).pos(Pos::new(HPos::Left, VPos::Center));
    let named = series.iter().enumerate().filter(|(_, marks)| !marks.name.is_empty());
    let entries: Vec<_> = named.take(((bottom - top - padding) / pitch).max(1) as usize).collect();
    let mut width = 0;
    for (_, marks) in &entries {
        let letters = area.estimate_text_size(&without_controls(&marks.name), &lettering)?.0;
        width = width.max(letters as i32 + sample + 3 * padding);
    }
    if entries.is_empty() {
        return Ok(());
    }
    let height = entries.len() as i32 * pitch + padding;
    let (near, far) = (left + padding, (right - padding - width).max(left + padding));
    let (upper, lower) = (top + padding, bottom - padding - height);
    let mut corners = [(near, upper), (far, upper), (far, lower), (near, lower)].map(|at| (0, at));
    for (x, y) in series.iter().flat_map(|marks| covered(marks, bottom, &locate)) {
        for (hidden, (left, top)) in &mut corners {
            *hidden += u32::from(
                (*left..*left + width).contains(&x) && (*top..*top + height).contains(&y),
            );
        }
    }
    let (_, (x, y)) = corners.into_iter().min_by_key(|corner| corner.0).unwrap_or_default();

    let backdrop = rgb(pen.theme.background).mix(0.85).filled();
    area.draw(&Rectangle::new([(x, y), (x + width, y + height)], backdrop))?;
    for (row, (index, marks)) in (0..).zip(entries) {
        let (brush, x, y) =
            (Brush::new(index, pen), x + padding, y + (padding + pitch) / 2 + row * pitch);
        if matches!(marks.style, Style::Line | Style::LinePoints) {
            brush.line(area, vec![(x, y), (x + sample, y)])?;
        }
        match marks.style {
            Style::Line => {}
            Style::Points | Style::LinePoints => brush.marker(area, (x + sample / 2, y), 4)?,
            Style::Bars | Style::Histogram => {
                brush.bar(area, [(x, y - pitch / 4), (x + sample, y + pitch / 4)])?;
            }
        }
        area.draw_text(&without_controls(&marks.name), &lettering, (x + sample + padding, y))?;
    }
    Ok(())
}

/// Pixels here and there on a series: along its lines, and down its bars to the `bottom`.
fn covered(
    marks: &Marks,
    bottom: i32,
    locate: &impl Fn(Spot) -> Pixel,
) -> impl Iterator<Item = Pixel> {
    let sparse = marks.spots.iter().flatten().step_by(marks.spots.len() / 1000 + 1);
    let points: Vec<Pixel> = sparse.map(|&at| locate(at)).collect();
    let reach = usize::from(marks.style != Style::Points);
    let lines = (0..points.len()).map(move |at| [points[at.saturating_sub(reach)], points[at]]);
    let tops =
        marks.bars.iter().flat_map(|&(left, right, top)| [(left, top), (right, top)]).map(locate);
    let bars = tops.map(move |(x, y)| [(x, bottom), (x, y)]);
    let error_bars = marks.error_bars.iter().map(move |ends| ends.map(locate));
    lines.chain(bars).chain(error_bars).flat_map(|[from, to]| {
        let between = move |from: i32, to: i32, step: i32| from + (to - from) * step / STEPS;
        (1..=STEPS).map(move |step| (between(from.0, to.0, step), between(from.1, to.1, step)))
    })
}
