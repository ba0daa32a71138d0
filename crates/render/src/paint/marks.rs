//! Labels, boxes and arrows, where a camera sees them.

use cellarium_core::Rect;

use crate::Size;
use crate::area::Area;
use crate::camera::Camera;
use crate::options::Annotation;
use crate::palette::{Ink, Palette};
use crate::text::{self, LINE_HEIGHT};

/// The width of a line, and the length of an arrow's barbs, in pixels.
pub(crate) const STROKE: f64 = 2.0;
const BARB: f64 = 9.0;
/// The angle between a barb and the shaft.
const BARB_ANGLE: f64 = 0.45;
/// The pixels of a label's plate at each side of its text.
pub(crate) const LABEL_INSET: i64 = 3;

type Pixel = [f64; 2];

/// Something that is drawn over the cells.
pub(crate) enum Mark {
    /// Straight lines from each point to the next.
    Line(Vec<Pixel>),
    /// Text, on a plate that hides the cells under it.
    Label(Rect, String),
}

impl Mark {
    pub(crate) fn of(annotation: &Annotation, camera: &Camera) -> Option<Mark> {
        let lattice = camera.lens.lattice;
        let middle = |[x, y]: &[_; 2]| camera.pixel_of(&Area::cell(x, y, lattice).middle());
        Some(match annotation {
            Annotation::Label(label) => {
                let (picture, [x, y]) = (camera.picture(), middle(&label.cell));
                let words =
                    text::shortened(&label.text, (picture.width - 2 * LABEL_INSET).max(0) as usize);
                let (width, height) =
                    (text::width(&words) as i64 + 2 * LABEL_INSET, LINE_HEIGHT as i64);
                // A label whose cell is in view is kept in view too.
                let start = |middle: f64, length: i64, side: i64| {
                    let start = middle.round() as i64 - length / 2;
                    if (0.0..side as f64).contains(&middle) {
                        start.min(side - length).max(0)
                    } else {
                        start
                    }
                };
                let plate = Rect::new(
                    start(x, width, picture.width),
                    start(y, height, picture.height),
                    width,
                    height,
                );
                plate.intersection(picture)?;
                Mark::Label(plate, words)
            }
            Annotation::Box(viewport) => {
                let corners = Area::around(&viewport.0, lattice).corners();
                let [[left, top], [right, bottom]] =
                    corners.map(|it| settled(camera, camera.pixel_of(&it)));
                Mark::Line(vec![
                    [left, top],
                    [right, top],
                    [right, bottom],
                    [left, bottom],
                    [left, top],
                ])
            }
            Annotation::Arrow(arrow) => {
                let [tail, tip] =
                    [&arrow.from, &arrow.to].map(|cell| settled(camera, middle(cell)));
                let back = (tail[1] - tip[1]).atan2(tail[0] - tip[0]);
                let [left, right] = [back - BARB_ANGLE, back + BARB_ANGLE]
                    .map(|angle| [tip[0] + BARB * angle.cos(), tip[1] + BARB * angle.sin()]);
                Mark::Line(vec![tail, tip, left, right, tip])
            }
        })
    }

    pub(super) fn paint(&self, size: Size, palette: &Palette, pixels: &mut [Ink]) {
        let (width, height) = (i64::from(size.width), i64::from(size.height));
        let (nearest, mark) = (palette.matcher(), palette.paint(palette.mark));
        let mut cover = |x: i64, y: i64, under: Option<Ink>, share: f32| {
            if (0..width).contains(&x) && (0..height).contains(&y) {
                let pixel = &mut pixels[(y * width + x) as usize];
                *pixel = under.unwrap_or(*pixel);
                if share > 0.1 {
                    *pixel = nearest(palette.paint(*pixel).mix(mark, share));
                }
            }
        };
        match self {
            Mark::Label(plate, words) => {
                plate.points().for_each(|at| cover(at.x, at.y, Some(palette.plate), 0.0));
                for (x, y, share) in text::pixels(words) {
                    cover(plate.x + LABEL_INSET + x as i64, plate.y + y as i64, None, share);
                }
            }
            Mark::Line(points) => {
                for &[from, to] in points.array_windows() {
                    for (x, y) in beside(from, to, size) {
                        let distance = distance([x as f64 + 0.5, y as f64 + 0.5], from, to);
                        cover(x, y, None, (STROKE / 2.0 + 0.5 - distance).min(1.0) as f32);
                    }
                }
            }
        }
    }
}

/// A point, moved to a corner of a pixel so that level and upright lines are sharp, unless the
/// camera is on the move.
fn settled(camera: &Camera, point: Pixel) -> Pixel {
    if camera.lens.zoom.is_changing() { point } else { point.map(f64::round) }
}

/// The pixels of a picture that a stroke may touch.
fn beside(from: Pixel, to: Pixel, size: Size) -> impl Iterator<Item = (i64, i64)> {
    let span = |a: f64, b: f64, side: u32| {
        ((a.min(b) - STROKE) as i64).max(0)..((a.max(b) + STROKE + 1.0) as i64).min(side.into())
    };
    span(from[1], to[1], size.height).flat_map(move |y| {
        // Where the line is, just above and just below this row. A level line gives its two ends.
        let [a, b] = [y as f64 - STROKE, y as f64 + STROKE + 1.0].map(|y| {
            let share = (y - from[1]) / (to[1] - from[1]);
            from[0] + (to[0] - from[0]) * if share.is_nan() { 0.0 } else { share.clamp(0.0, 1.0) }
        });
        span(a, b, size.width).map(move |x| (x, y))
    })
}

/// From a point to the nearest point of a line.
fn distance(point: Pixel, from: Pixel, to: Pixel) -> f64 {
    let ([x, y], [dx, dy]) =
        ([point[0] - from[0], point[1] - from[1]], [to[0] - from[0], to[1] - from[1]]);
    let share = ((x * dx + y * dy) / (dx * dx + dy * dy).max(1e-9)).clamp(0.0, 1.0);
    (x - share * dx).hypot(y - share * dy)
}
