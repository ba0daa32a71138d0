//! How a camera moves from frame to frame.

use std::ops::RangeInclusive;

use cellarium_core::{BigInt, Point, Snapshot};
use num_integer::Integer;

use crate::area::column;
use crate::camera::{Camera, Lens, Zoom, near};
use crate::plan::framing;
use crate::stage::Subject;
use crate::{Error, Options};

/// A following camera closes one part in this many of its lag each frame.
const EASING: i64 = 4;

/// A displacement in cells, and the time that it takes.
#[derive(Clone, Debug)]
pub(crate) struct Velocity {
    pub(crate) dx: BigInt,
    pub(crate) dy: BigInt,
    pub(crate) period: BigInt,
}

pub(crate) enum CameraMotion {
    Fixed,
    /// At a steady velocity, whose period counts frames.
    Glide(Velocity),
    /// After the middle of the pattern.
    Follow,
    /// So that the pattern and a margin of cells stay in view, at a scale up to `closest`.
    Fit {
        margin: BigInt,
        closest: Zoom,
    },
}

/// A camera and its motion.
pub(crate) struct MovingCamera {
    pub(crate) camera: Camera,
    pub(crate) motion: CameraMotion,
}

impl MovingCamera {
    pub(crate) fn fixed(camera: Camera) -> MovingCamera {
        MovingCamera { camera, motion: CameraMotion::Fixed }
    }

    /// A moving_camera for a pattern whose future is unknown: it `tracks` at one scale, or else fits.
    pub(crate) fn following(
        first: &Snapshot,
        options: &Options,
        tracks: bool,
    ) -> Result<MovingCamera, Error> {
        let area =
            framing::dictated(first, options).unwrap_or_else(|| framing::roomy(first, options));
        let camera = framing::camera(first, &area, options)?;
        let closest = camera.lens.zoom.max(Zoom::cell(options.cell_size.unwrap_or(12)));
        let margin = options.margin.unwrap_or(2).into();
        Ok(MovingCamera {
            camera,
            motion: if tracks {
                CameraMotion::Follow
            } else {
                CameraMotion::Fit { margin, closest }
            },
        })
    }

    /// The scales that may be used.
    pub(crate) fn zooms(&self) -> RangeInclusive<Zoom> {
        match self.motion {
            CameraMotion::Fit { closest, .. } => Zoom::FARTHEST..=closest,
            _ => self.camera.lens.zoom..=self.camera.lens.zoom,
        }
    }

    /// The camera for a frame that shows `subject`. Frames come in order.
    pub(crate) fn aim(&mut self, frame: i64, subject: &impl Subject) -> Camera {
        let camera = &mut self.camera;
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
                if let Some(area) = subject.area().map(|area| area.grow(margin)) {
                    let best = Lens { zoom: *closest, ..camera.lens }.fitting(&area, camera.size);
                    // Zooming in late keeps a pulsing pattern from pumping the camera.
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
fn glide(mut camera: Camera, Velocity { dx, dy, period }: &Velocity, frame: i64) -> Camera {
    let (periods, rest) = BigInt::from(frame).div_mod_floor(period);
    camera.x += dx * &periods;
    camera.y += dy * &periods;
    let lens = camera.lens;
    let across = lens.across(&(column(lens.lattice, dx, dy) * &rest)) / period;
    camera.pan(Point::new(near(across), near(lens.down(&(dy * rest)) / period)));
    camera
}
