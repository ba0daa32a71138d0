//! Asking about states, and setting them, for a whole line of cells in bit planes.
//!
//! The states named are constants, so each call compiles to a few gates.

use cellarium_core::State;
use fearless_simd::prelude::*;
use fearless_simd::{Simd, u64x8};

/// A set of the cells of one line.
pub(super) type Cells<S> = u64x8<S>;

/// One line of each plane, the lowest bit first.
#[derive(Clone, Copy)]
pub(super) struct States<S: Simd, const PLANES: usize>(pub [Cells<S>; PLANES]);

impl<S: Simd, const PLANES: usize> States<S, PLANES> {
    /// The cells in `state`, which these planes can hold.
    #[inline(always)]
    pub(super) fn are(self, state: State) -> Cells<S> {
        let mut cells = u64x8::splat(self.0[0].token(), u64::MAX);
        for bit in (0..PLANES).rev() {
            cells &= if state >> bit & 1 == 1 { self.0[bit] } else { !self.0[bit] };
        }
        cells
    }

    #[inline(always)]
    pub(super) fn among<const N: usize>(self, states: [State; N]) -> Cells<S> {
        let mut cells = u64x8::splat(self.0[0].token(), 0);
        for state in states {
            cells |= self.are(state);
        }
        cells
    }

    #[inline(always)]
    pub(super) fn at_least(self, state: State) -> Cells<S> {
        let mut cells = u64x8::splat(self.0[0].token(), u64::MAX);
        for bit in 0..PLANES {
            cells = if state >> bit & 1 == 1 { cells & self.0[bit] } else { cells | self.0[bit] };
        }
        cells
    }

    #[inline(always)]
    pub(super) fn set(&mut self, cells: Cells<S>, state: State) {
        for (bit, plane) in self.0.iter_mut().enumerate() {
            *plane = if state >> bit & 1 == 1 { *plane | cells } else { *plane & !cells };
        }
    }
}
