//! How a camera moves from frame to frame.

use std::ops::RangeInclusive;

use cellarium_core::{BigInt, Point};
use num_integer::Integer;

use crate::area::column;
use crate::camera::{Camera, Lens, Zoom, near};
use crate::stage::Subject;

/// Each frame, a following camera moves by its distance from the pattern divided by this.
const EASING: i64 = 4;

/// A displacement in cells, and the time that it takes.
#[derive(Clone, Debug)]
pub(crate) struct Drift {
    pub(crate) dx: BigInt,
    pub(crate) dy: BigInt,
    pub(crate) period: BigInt,
}

pub(crate) enum CameraMotion {
    Fixed,
    /// At a steady velocity, whose period counts frames.
    Glide(Drift),
    /// Following the middle of the pattern, at one scale.
    Follow,
    /// So that the pattern and a margin of cells stay in view, at a scale up to `closest`.
    Fit {
        margin: BigInt,
        closest: Zoom,
    },
}

/// A camera and its motion.
pub(crate) struct MovingCamera {
    pub(crate) current: Camera,
    motion: CameraMotion,
    /// The number of the next frame. It is negative for those that lead up to the first.
    pub(crate) frame: i64,
}

impl MovingCamera {
    pub(crate) fn new(current: Camera, motion: CameraMotion) -> MovingCamera {
        MovingCamera { current, motion, frame: 0 }
    }

    /// The scales that may be used.
    pub(crate) fn zooms(&self) -> RangeInclusive<Zoom> {
        match self.motion {
            CameraMotion::Fit { closest, .. } => Zoom::FARTHEST..=closest,
            _ => self.current.lens.zoom..=self.current.lens.zoom,
        }
    }

    /// The camera for the next frame, which shows `subject`.
    pub(crate) fn aim(&mut self, subject: &impl Subject) -> Camera {
        let (camera, frame) = (&mut self.current, self.frame);
        self.frame += 1;
        match &self.motion {
            CameraMotion::Fixed => {}
            CameraMotion::Glide(velocity) => return glide(camera.clone(), velocity, frame),
            CameraMotion::Follow => {
                if let Some(area) = subject.area() {
                    let (seen, picture) = (camera.locate(&area), camera.picture());
                    let lag = |start: i64, end: i64, side: i64| (start + end - side) / 2 / EASING;
                    let across = lag(seen.x, seen.right(), picture.width);
                    camera.pan(Point::new(across, lag(seen.y, seen.bottom(), picture.height)));
                    camera.reveal(&area);
                }
            }
            CameraMotion::Fit { margin, closest } => {
                if let Some(area) =
                    subject.area().map(|area| area.grow(margin, camera.lens.lattice))
                {
                    let best = Lens { zoom: *closest, ..camera.lens }.fitting(&area, camera.size);
                    // Zooming in late keeps a pulsing pattern from making the camera zoom in and out.
                    let zoom = camera.lens.zoom;
                    if best.zoom < zoom || best.zoom > zoom.doubled() {
                        *camera = Camera::centered(best, camera.size, &area);
                    }
                    camera.reveal(&area);
                }
            }
        }
        camera.clone()
    }
}

/// Whole periods move the pinned cell and only the rest moves pixels, so a loop is exact.
fn glide(mut camera: Camera, Drift { dx, dy, period }: &Drift, frame: i64) -> Camera {
    let (periods, rest) = BigInt::from(frame).div_mod_floor(period);
    camera.x += dx * &periods;
    camera.y += dy * &periods;
    let lens = camera.lens;
    let across = lens.across(&(column(lens.lattice, dx, dy) * &rest)) / period;
    camera.pan(Point::new(near(across), near(lens.down(&(dy * rest)) / period)));
    camera
}
