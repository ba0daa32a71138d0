//! Rules that are filled in on demand: gather each neighborhood and ask.

use std::sync::Arc;

use cellarium_core::rule::{Function, FunctionError};
use cellarium_core::{Cancel, State};

use super::bytes::{Extent, Scratch, Step};

/// A request to stop is looked for after this many cells are gathered: about a millisecond.
const CELLS_PER_POLL: usize = 1 << 20;

pub(super) fn compile(
    function: &Arc<Function>,
    fills_space: bool,
    extent: Extent,
) -> Box<dyn Step> {
    let indices = function.offsets().iter().map(|&offset| extent.index(offset)).collect();
    Box::new(Questions { function: function.clone(), indices, fills_space, extent })
}

struct Questions {
    function: Arc<Function>,
    indices: Vec<usize>,
    fills_space: bool,
    extent: Extent,
}

impl Step for Questions {
    /// Goes row by row, since a neighborhood that wraps is one that the function should not meet.
    fn step(
        &self,
        cells: &[State],
        next: &mut [State],
        _: &mut Scratch,
    ) -> Result<(), FunctionError> {
        let Extent { pitch, range } = self.extent;
        let (mut seen, mut unpolled) = (vec![0; self.indices.len()], 0);
        for row in 0..cells.len() / pitch - 2 * range {
            for start in row * pitch..(row + 1) * pitch - 2 * range {
                // One window of a wide neighborhood can take minutes.
                unpolled += seen.len();
                if unpolled >= CELLS_PER_POLL {
                    Cancel::poll().map_err(|canceled| FunctionError(canceled.to_string()))?;
                    unpolled = 0;
                }
                seen.iter_mut()
                    .zip(&self.indices)
                    .for_each(|(state, index)| *state = cells[start + index]);
                let matters = self.fills_space || seen.iter().any(|&state| state != 0);
                next[start + self.extent.margin()] =
                    if matters { self.function.next(&seen)? } else { 0 };
            }
        }
        Ok(())
    }
}
