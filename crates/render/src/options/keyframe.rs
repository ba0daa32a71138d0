//! The views and speeds that a film passes through, as options give them.

use cellarium_core::Integer;
use serde::Deserialize;

use super::{CameraMode, Destination, Options};
use crate::error::{Result, refuse};
use crate::output::MAX_FRAMES;

/// The most generations from one frame to the next.
const MAX_STEP: f64 = 1e300;

/// One frame of a camera's flight. What it leaves out stays as in the keyframe before.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Keyframe {
    /// Its number, from 0.
    pub(crate) frame: u64,
    /// The cells that fill the picture.
    pub(crate) viewport: Option<Destination>,
    /// The cell in the middle.
    pub(crate) center: Option<[Integer; 2]>,
    /// The pixels from one cell to the next.
    pub(crate) cell_size: Option<f64>,
    /// The generations from one frame to the next.
    pub(crate) step: Option<f64>,
    /// Whether the move that ends here starts and stops gently, as it does by default.
    pub(crate) ease: Option<bool>,
}

/// Fails on keyframes or a zoom that cannot be flown.
pub(super) fn check(options: &Options) -> Result {
    let Options { keyframes, zoom_to, camera, generations, .. } = options;
    if options.flies() && camera.is_some_and(|camera| camera != CameraMode::Fixed) {
        refuse!("--zoom-to and keyframes move the camera themselves; leave out --camera");
    }
    if !keyframes.is_empty() && (zoom_to.is_some() || generations.is_some()) {
        refuse!("keyframes decide the camera and the length; leave out zoom_to and generations");
    }
    let mut earliest = 0;
    for (number, Keyframe { frame, viewport, center, cell_size, step, .. }) in (1..).zip(keyframes)
    {
        if !(earliest..MAX_FRAMES).contains(frame) {
            let last = MAX_FRAMES - 1;
            refuse!("keyframe {number} is at frame {frame}, but must be from {earliest} to {last}");
        }
        earliest = frame + 1;
        if viewport.is_some() && (center.is_some() || cell_size.is_some()) {
            refuse!("keyframe {number} has a viewport, which decides its center and its cell_size");
        }
        if let Some(size) = cell_size.filter(|&size| !(size > 0.0 && size <= 65_535.0)) {
            refuse!(
                "the cell_size of keyframe {number} must be above 0 and at most 65535, not {size:?}"
            );
        }
        if let Some(step) = step.filter(|step| !(0.0..=MAX_STEP).contains(step)) {
            refuse!("the step of keyframe {number} must be from 0 to {MAX_STEP:e}, not {step:?}");
        }
    }
    Ok(())
}
