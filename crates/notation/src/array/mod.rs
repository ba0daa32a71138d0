//! The formats of numerical programs: a rectangle of true states, and nothing else.

pub mod csv;
pub mod npy;

use cellarium_core::{Array, Rect, State};

use crate::error::{Error, Result};

/// The state that a number is, if it is one.
fn state(number: f64) -> Option<State> {
    (number.fract() == 0.0 && (0.0..256.0).contains(&number)).then_some(number as State)
}

/// An array with room for so many cells, of which it has none yet.
pub(crate) fn sized(width: u64, height: u64) -> Result<Array> {
    if width.max(1).saturating_mul(height.max(1)) > Array::MAX_CELLS {
        let most = Array::MAX_CELLS;
        return Err(Error::new(format!("{width} by {height} cells are over the limit of {most}")));
    }
    Ok(Array { area: Rect::new(0, 0, width as i64, height as i64), states: Vec::new() })
}
