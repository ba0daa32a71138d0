//! Smooth moves from one view to another.
//!
//! The scale changes by the same ratio in equal times, which is what looks steady. The middle moves in
//! step with the width of the view, so that in a zoom one point stands still and all else flows
//! straight toward it or away.

use cellarium_core::BigInt;

use crate::area::Place;
use crate::camera::Camera;
use crate::lens::{Lens, Zoom};

/// An eased move spends this share of its time on speeding up, and as much on slowing down.
const RAMP: f64 = 0.15;

/// A camera that passes through some views at given frames. It rests before the first and after the last.
#[derive(Clone)]
pub(crate) struct Flight(pub(crate) Vec<Stop>);

#[derive(Clone)]
pub(crate) struct Stop {
    pub(crate) frame: u64,
    pub(crate) camera: Camera,
    /// The generations from this frame to the next.
    pub(crate) step: f64,
    /// Whether the move that ends here starts and stops gently.
    pub(crate) is_eased: bool,
}

impl Flight {
    /// The stops before and after a frame, and how much of the way between them is done.
    fn leg(&self, frame: u64) -> (&Stop, &Stop, f64) {
        let next = self.0.partition_point(|stop| stop.frame <= frame);
        let (from, to) = (&self.0[next.saturating_sub(1)], &self.0[next.min(self.0.len() - 1)]);
        let time = frame.saturating_sub(from.frame) as f64 / (to.frame - from.frame).max(1) as f64;
        (from, to, if to.is_eased { eased(time.min(1.0)) } else { time.min(1.0) })
    }

    pub(crate) fn camera(&self, frame: u64) -> Camera {
        let (from, to, share) = self.leg(frame);
        between(&from.camera, &to.camera, share)
    }

    /// The generations from a frame to the next. Like the scale it changes by a steady ratio, but
    /// from or to a pause it changes by a steady amount.
    pub(crate) fn step(&self, frame: u64) -> f64 {
        let (&Stop { step: from, .. }, &Stop { step: to, .. }, share) = self.leg(frame);
        if from == to || share == 0.0 {
            return from;
        }
        let step = match from.min(to) {
            0.0 => from + (to - from) * share,
            _ => from.powf(1.0 - share) * to.powf(share),
        };
        // HashLife takes a leap for each binary 1 in a step, so large steps keep two digits.
        let unit = (step.log2().floor() - 1.0).exp2();
        if step > 8.0 { (step / unit).round() * unit } else { step }
    }
}

/// The share of the way that is done after a share of the time. The speed is steady in the middle.
fn eased(time: f64) -> f64 {
    match time {
        _ if time > 0.5 => 1.0 - eased(1.0 - time),
        ..RAMP => time * time / (2.0 * RAMP * (1.0 - RAMP)),
        _ => (time - RAMP / 2.0) / (1.0 - RAMP),
    }
}

/// The camera that is `share` of the way `from` one `to` another.
pub(crate) fn between(from: &Camera, to: &Camera, share: f64) -> Camera {
    if share <= 0.0 || from == to {
        return from.clone();
    } else if share >= 1.0 {
        return to.clone();
    }
    // Counting from the closer view keeps that one exact, however far the other is.
    let (close, far, share) =
        if from.lens.zoom >= to.lens.zoom { (from, to, share) } else { (to, from, 1.0 - share) };
    let doublings = close.lens.zoom.log2() - far.lens.zoom.log2();
    // The view has widened by (2^(share * doublings) - 1) / (2^doublings - 1) of all that it will.
    let rest = |doublings: f64| -(-doublings * std::f64::consts::LN_2).exp_m1();
    let moved = match doublings {
        ..1e-9 => share.log2(),
        _ => (share - 1.0) * doublings + (rest(share * doublings) / rest(doublings)).log2(),
    };
    let digits = (52.0 - moved.floor()) as u32;
    let moved = BigInt::from((moved + f64::from(digits)).exp2() as u64);
    let (Place(start), Place(end)) = (close.middle(), far.middle());
    let middle =
        [0, 1].map(|axis| &start[axis] + (((&end[axis] - &start[axis]) * &moved) >> digits));
    let zoom = Zoom::from_log2(close.lens.zoom.log2() - share * doublings).changing();
    Camera::at(Lens { zoom, ..from.lens }, from.size, &Place(middle))
}
