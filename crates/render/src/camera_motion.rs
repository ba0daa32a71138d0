//! How a camera moves from frame to frame.

use cellarium_core::{BigInt, Point};
use num_integer::Integer;

use crate::Size;
use crate::area::{Area, Place, column};
use crate::camera::Camera;
use crate::flight::{Flight, between};
use crate::lens::{Lens, Zoom};
use crate::palette::Scales;
use crate::stage::Subject;

/// Each frame, a following camera moves by its distance from the pattern divided by this.
const EASING: i64 = 4;
/// The frames that a fitting camera takes to reach a new view.
const REFIT_FRAMES: u32 = 10;
/// It sets off when the pattern is nearer to the edge than its side divided by the first of these,
/// and then leaves its side divided by the second. It rests in between, which keeps a GIF small.
const LEEWAY: [u8; 2] = [20, 6];

/// A displacement in cells, and the time that it takes.
#[derive(Clone, Debug)]
pub(crate) struct Drift {
    pub(crate) dx: BigInt,
    pub(crate) dy: BigInt,
    pub(crate) period: BigInt,
}

#[derive(Clone)]
pub(crate) enum CameraMotion {
    Fixed,
    /// At a steady velocity, whose period counts frames.
    Glide(Drift),
    /// Following the middle of the pattern, at one scale.
    Follow,
    Fit(Fit),
    Fly(Flight),
}

/// A motion that keeps the pattern and a margin of cells in view, at a scale up to `closest`.
#[derive(Clone)]
pub(crate) struct Fit {
    margin: BigInt,
    closest: Zoom,
    /// The view that the camera is on its way to, and the frames left.
    goal: Option<(Camera, u32)>,
}

/// A camera and its motion.
#[derive(Clone)]
pub(crate) struct MovingCamera {
    /// The last view. A gliding camera keeps its first.
    pub(crate) current: Camera,
    pub(crate) motion: CameraMotion,
    /// The number of the next frame. It is negative for those that lead up to the first.
    pub(crate) frame: i64,
}

impl MovingCamera {
    pub(crate) fn new(current: Camera, motion: CameraMotion) -> MovingCamera {
        MovingCamera { current, motion, frame: 0 }
    }

    pub(crate) fn fixed(camera: Camera) -> MovingCamera {
        MovingCamera::new(camera, CameraMotion::Fixed)
    }

    pub(crate) fn flying(flight: Flight) -> MovingCamera {
        MovingCamera::new(flight.camera(0), CameraMotion::Fly(flight))
    }

    /// The scales that may be used.
    pub(crate) fn scales(&self) -> Scales {
        let zoom = self.current.lens.zoom;
        match &self.motion {
            CameraMotion::Fixed | CameraMotion::Glide(_) | CameraMotion::Follow => zoom..=zoom,
            CameraMotion::Fit(fit) => Zoom::FARTHEST..=fit.closest,
            CameraMotion::Fly(Flight(stops)) => {
                let zooms = || stops.iter().map(|stop| stop.camera.lens.zoom);
                zooms().fold(zoom, Zoom::min)..=zooms().fold(zoom, Zoom::max).changing()
            }
        }
    }

    /// Gives every view another size.
    pub(crate) fn resize(&mut self, size: Size) {
        self.current.resize(size);
        if let CameraMotion::Fly(Flight(stops)) = &mut self.motion {
            stops.iter_mut().for_each(|stop| stop.camera.resize(size));
        }
    }

    /// The camera for the next frame, which shows `subject`.
    pub(crate) fn aim(&mut self, subject: &impl Subject) -> Camera {
        let (camera, frame) = (&mut self.current, self.frame);
        self.frame += 1;
        match &mut self.motion {
            CameraMotion::Fixed => {}
            CameraMotion::Glide(velocity) => return glide(camera.clone(), velocity, frame),
            CameraMotion::Follow => subject.area().iter().for_each(|area| follow(camera, area)),
            CameraMotion::Fit(fit) => {
                subject.area().iter().for_each(|area| fit.aim(camera, area, frame <= 0));
            }
            CameraMotion::Fly(flight) => *camera = flight.camera(frame.max(0) as u64),
        }
        camera.clone()
    }
}

fn follow(camera: &mut Camera, area: &Area) {
    let (seen, picture) = (camera.locate(area), camera.picture());
    let lag = |start: i64, end: i64, side: i64| (start + end - side) / 2 / EASING;
    let across = lag(seen.x, seen.right(), picture.width);
    camera.pan(Point::new(across, lag(seen.y, seen.bottom(), picture.height)));
    camera.reveal(area);
}

impl Fit {
    pub(crate) fn new(margin: BigInt, closest: Zoom) -> Fit {
        Fit { margin, closest, goal: None }
    }

    fn aim(&mut self, camera: &mut Camera, cells: &Area, is_first: bool) {
        let (lattice, size) = (camera.lens.lattice, camera.size);
        let needed = cells.grow(&self.margin, lattice);
        let [tight, roomy] =
            LEEWAY.map(|part| needed.grow(&(needed.side(lattice) / part), lattice));
        let exact = Lens::exact(lattice, &roomy, size);
        // Whole pixels are sharper, but below 3 their steps would leave much of the picture empty.
        let best = match exact.zoom.pixels() {
            ..3 if exact.zoom < self.closest => exact,
            _ => Lens { lattice, zoom: self.closest }.fitting(&roomy, size),
        };
        let heading = self.goal.as_ref().map_or(&*camera, |(goal, _)| goal);
        // Zooming in late keeps a pulsing pattern from making the camera zoom in and out.
        if is_first || !heading.holds(&tight) || best.zoom > heading.lens.zoom.doubled() {
            let frames = if is_first { 1 } else { REFIT_FRAMES };
            self.goal = Some((Camera::centered(best, size, &needed), frames));
        }
        let Some((goal, frames)) = self.goal.take() else { return };
        // It hurries if the pattern would get away.
        let mut moves =
            (2..=frames).rev().map(|left| (between(camera, &goal, 1.0 / f64::from(left)), left));
        match moves.find(|(next, _)| next.holds(&needed)) {
            Some((next, left)) => (*camera, self.goal) = (next, Some((goal, left - 1))),
            None => *camera = goal,
        }
    }
}

/// Whole periods move the pinned cell and only the rest moves pixels, so a loop is exact.
fn glide(mut camera: Camera, Drift { dx, dy, period }: &Drift, frame: i64) -> Camera {
    let (periods, rest) = BigInt::from(frame).div_mod_floor(period);
    camera.x += dx * &periods;
    camera.y += dy * &periods;
    let Place(way) = Place::new(column(camera.lens.lattice, dx, dy) * &rest, dy * rest);
    // Rounding away from 0 keeps a whole number of pixels whole.
    let way = way
        .map(|way| if way < BigInt::ZERO { way.div_floor(period) } else { way.div_ceil(period) });
    camera.slide(camera.lens.to_pixels(way, Place::DIGITS));
    camera
}
