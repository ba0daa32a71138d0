//! Rules by totals: look up each cell's value, add up the neighbors', and look up the answer.

use std::sync::Arc;

use cellarium_core::State;
use cellarium_core::rule::{FunctionError, Totals};
use fearless_simd::{Level, dispatch};

use super::bytes::{CHUNK, Extent, Scratch, Step, chunk, chunk_mut};

/// The results are the answers' bytes from bit `shift` up.
pub(super) fn compile(
    level: Level,
    totals: &Arc<Totals>,
    shift: u32,
    extent: Extent,
) -> Box<dyn Step> {
    let neighbors = totals.offsets()[1..].iter().map(|&offset| extent.index(offset)).collect();
    let values = std::array::from_fn(|state| totals.values().get(state).copied().unwrap_or(0));
    Box::new(Lookups { level, totals: totals.clone(), values, neighbors, shift, extent })
}

struct Lookups {
    level: Level,
    totals: Arc<Totals>,
    /// For every byte, so that a lookup needs no check.
    values: [u32; 256],
    neighbors: Vec<usize>,
    shift: u32,
    extent: Extent,
}

impl Lookups {
    /// Where the answers of a chunk are. The loops are plain enough for the compiler to vectorize.
    #[inline(always)]
    fn places(&self, cells: &[State], values: &[u32], first: usize) -> [u32; CHUNK] {
        let (mut places, span) = ([0; CHUNK], self.totals.span() as u32);
        for (place, &cell) in places.iter_mut().zip(chunk(cells, first + self.extent.margin())) {
            *place = u32::from(cell).wrapping_mul(span);
        }
        for &start in &self.neighbors {
            for (place, &value) in places.iter_mut().zip(chunk(values, first + start)) {
                *place = place.wrapping_add(value);
            }
        }
        places
    }
}

impl Step for Lookups {
    fn step(
        &self,
        cells: &[State],
        next: &mut [State],
        scratch: &mut Scratch,
    ) -> Result<(), FunctionError> {
        let (values, answers) = (&mut scratch.values, self.totals.answers());
        values.clear();
        values.extend(cells.iter().map(|&cell| self.values[usize::from(cell)]));
        for first in self.extent.chunks(cells.len()) {
            let places = dispatch!(self.level, _simd => self.places(cells, values, first));
            for (next, place) in
                chunk_mut(next, first + self.extent.margin()).iter_mut().zip(places)
            {
                *next = (answers[place as usize] >> self.shift) as State;
            }
        }
        Ok(())
    }
}
