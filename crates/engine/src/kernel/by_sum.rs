//! Diagrams in which only the sum of the states matters, such as totalistic codes on a line.
//!
//! The states are added up as bytes, and a shuffle finds the answer for the sum.

use cellarium_core::State;
use cellarium_core::rule::Diagram;
use fearless_simd::prelude::*;
use fearless_simd::{Simd, u8x64};

use super::bytes::{CHUNK, Extent};
use super::diagram::{MAX_ENTRIES, Reader, look_up, parts};

const MAX_INPUTS: usize = 32;

/// The answer for each sum, in the form that shuffles take.
pub(super) struct BySum(Vec<[u8; CHUNK]>);

/// The answer for each sum of the states, if nothing else matters.
pub(super) fn answers(diagram: &Diagram) -> Option<Vec<u32>> {
    let states = diagram.states();
    // The node that each sum of the states so far leads to.
    let mut nodes = vec![0];
    for layer in diagram.layers() {
        let mut next = Vec::new();
        for (sum, &node) in nodes.iter().enumerate() {
            let entries = &layer[node as usize * states..][..states];
            next.extend(entries.strip_prefix(&next[sum..])?);
        }
        nodes = next;
    }
    Some(nodes)
}

impl BySum {
    /// `None` unless the answer depends only on the sum of the states, and that is small.
    pub fn new(diagram: &Diagram) -> Option<BySum> {
        let (states, inputs) = (diagram.states(), diagram.layers().len());
        if inputs > MAX_INPUTS || inputs * (states - 1) >= MAX_ENTRIES {
            return None;
        }
        Some(BySum(parts(&answers(diagram)?, 1)))
    }

    /// Fills in a window, for at most `N` inputs.
    #[inline(always)]
    fn add<S: Simd, const N: usize>(
        &self,
        simd: S,
        inputs: &[State],
        starts: &[usize],
        next: &mut [State],
        margin: usize,
    ) {
        let (parts, results) = (&self.0[..], next.len() - 2 * margin);
        // The last chunk overlaps the one before rather than run short.
        for (first, chunks) in [(0, (results - 1) / CHUNK), (results - CHUNK, 1)] {
            let mut terms: [&[[State; CHUNK]]; N] = [&[]; N];
            for (term, start) in terms.iter_mut().zip(starts) {
                *term = &inputs[first + start..].as_chunks().0[..chunks];
            }
            let next = &mut next[first + margin..].as_chunks_mut().0[..chunks];
            for index in 0..chunks {
                let mut sums = [u8x64::splat(simd, 0)];
                for term in &terms[..starts.len()] {
                    sums[0] += u8x64::load_array_ref(simd, &term[index]);
                }
                look_up(simd, parts, &mut sums);
                sums[0].store_array(&mut next[index]);
            }
        }
    }
}

impl<S: Simd> Reader for (S, BySum) {
    fn read(&self, inputs: &[State], starts: &[usize], next: &mut [State], extent: Extent, _: u64) {
        let (simd, by_sum, margin) = (self.0, &self.1, extent.margin());
        simd.vectorize(
            #[inline(always)]
            // A loop over a known number of inputs is unrolled.
            || match starts.len() {
                3 => by_sum.add::<S, 3>(simd, inputs, starts, next, margin),
                5 => by_sum.add::<S, 5>(simd, inputs, starts, next, margin),
                _ => by_sum.add::<S, MAX_INPUTS>(simd, inputs, starts, next, margin),
            },
        );
    }
}
