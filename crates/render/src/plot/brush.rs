//! The look of one series: its lines, markers and bars.

use plotters::backend::DrawingBackend;
use plotters::coord::Shift;
use plotters::drawing::DrawingArea;
use plotters::element::{Circle, PathElement, Polygon, Rectangle};
use plotters::style::{Color as _, RGBColor};

use super::canvas::{Drawn, Pen, rgb};

/// The markers that follow the circle, which tell series apart in black and white too. Each has
/// a number of corners, the share of a turn at which the first lies, and their distance in radii.
const POLYGONS: [(u32, f64, f64); 4] =
    [(4, 0.125, 1.25), (3, 0.75, 1.4), (4, 0.0, 1.3), (3, 0.25, 1.4)];

pub(super) type Pixel = (i32, i32);

#[derive(Clone, Copy)]
pub(super) struct Brush<'a> {
    /// The place of its series among the others.
    index: usize,
    color: RGBColor,
    pen: Pen<'a>,
}

impl Brush<'_> {
    pub(super) fn new(index: usize, pen: Pen) -> Brush {
        Brush { index, color: rgb(pen.theme.kind(index)), pen }
    }

    pub(super) fn line<B: DrawingBackend<ErrorType: 'static>>(
        self,
        area: &DrawingArea<B, Shift>,
        points: Vec<Pixel>,
    ) -> Drawn {
        let stroke = self.color.stroke_width(2 * self.pen.scale);
        if !self.pen.is_bitmap {
            return Ok(area.draw(&PathElement::new(points, stroke))?);
        }
        // A bitmap's wide paths grow spikes at sharp corners, so dots join plain segments.
        for ends in points.windows(2) {
            area.draw(&PathElement::new(ends, stroke))?;
            area.draw(&Circle::new(ends[1], self.pen.scale, self.color.filled()))?;
        }
        Ok(())
    }

    pub(super) fn marker<B: DrawingBackend<ErrorType: 'static>>(
        self,
        area: &DrawingArea<B, Shift>,
        (x, y): Pixel,
        radius: u32,
    ) -> Drawn {
        let (radius, fill) = (radius * self.pen.scale, self.color.filled());
        let Some(&(corners, first, reach)) = POLYGONS.get((self.index + 4) % 5) else {
            return Ok(area.draw(&Circle::new((x, y), radius, fill))?);
        };
        let corner = |corner: u32| {
            let turn = first + f64::from(corner) / f64::from(corners);
            let (down, across) = (turn * std::f64::consts::TAU).sin_cos();
            let [dx, dy] =
                [across, down].map(|way| (way * reach * f64::from(radius)).round() as i32);
            (x + dx, y + dy)
        };
        Ok(area.draw(&Polygon::new((0..corners).map(corner).collect::<Vec<_>>(), fill))?)
    }

    pub(super) fn bar<B: DrawingBackend<ErrorType: 'static>>(
        self,
        area: &DrawingArea<B, Shift>,
        corners: [Pixel; 2],
    ) -> Drawn {
        area.draw(&Rectangle::new(corners, self.color.mix(0.55).filled()))?;
        Ok(area.draw(&Rectangle::new(corners, self.color.stroke_width(1)))?)
    }

    /// Each end comes with whether it has a cap, which it lacks where the axes cut it off.
    pub(super) fn error_bar<B: DrawingBackend<ErrorType: 'static>>(
        self,
        area: &DrawingArea<B, Shift>,
        ends: [(Pixel, bool); 2],
    ) -> Drawn {
        let (stroke, half) = (self.color.stroke_width(self.pen.scale), 4 * self.pen.scale as i32);
        area.draw(&PathElement::new(ends.map(|(end, _)| end), stroke))?;
        for ((x, y), _) in ends.into_iter().filter(|&(_, has_cap)| has_cap) {
            area.draw(&PathElement::new([(x - half, y), (x + half, y)], stroke))?;
        }
        Ok(())
    }
}
