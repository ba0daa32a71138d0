//! Larger than Life and HROT, by running sums.
//!
//! A count is Σ weight(o)·value(p + o). Replace the values by their running sums along some
//! direction, and the weights by their differences along it, and the count is the same; but the
//! differences are zero wherever the weights are level. Summing across and down leaves a square
//! of any range with four non-zero *taps*, its corners. The two diagonals do as much for a
//! diamond. Each neighborhood gets the directions that leave the least work.
//!
//! Sums wrap, and cancel again in the count, so they use the narrowest integers that hold a count.

use std::collections::BTreeMap;
use std::sync::Arc;

use bytemuck::Pod;
use cellarium_core::State;
use cellarium_core::rule::{FunctionError, RangeCounts, Spans};
use fearless_simd::Simd;
use num_traits::{AsPrimitive, PrimInt, WrappingAdd, WrappingMul, WrappingSub};

use super::Line;
use super::bytes::{CHUNK, Frame, Scratch, Step, chunk, chunk_mut};

/// An unsigned integer that counts are kept in.
trait Count: PrimInt + WrappingAdd + WrappingSub + WrappingMul + From<u8> + Pod + Send + Sync {}
impl<T: PrimInt + WrappingAdd + WrappingSub + WrappingMul + From<u8> + Pod + Send + Sync> Count
    for T
{
}

pub(super) fn compile<S: Simd>(
    simd: S,
    rule: &Arc<RangeCounts>,
    states: usize,
    frame: Frame,
) -> Box<dyn Step> {
    let possible = rule.possible_counts();
    match (possible.end() - possible.start()).max(1).ilog2() {
        0..8 => Box::new((simd, Sums::<u8>::new(rule, states, frame))),
        8..16 => Box::new((simd, Sums::<u16>::new(rule, states, frame))),
        16..32 => Box::new((simd, Sums::<u32>::new(rule, states, frame))),
        _ => Box::new((simd, Sums::<u64>::new(rule, states, frame))),
    }
}

/// Directions to sum along, as distances in the window, and the weights that are then left.
struct Plan {
    directions: Vec<usize>,
    taps: Vec<(usize, i64)>,
}

impl Plan {
    /// The cheapest plan that adds some of the `choices` to these directions.
    fn best(weights: &[i64], directions: Vec<usize>, choices: &[usize]) -> Plan {
        let Some((&direction, rest)) = choices.split_first() else {
            let taps = weights.iter().copied().enumerate().filter(|&(_, weight)| weight != 0);
            return Plan { directions, taps: taps.collect() };
        };
        let ahead = weights[direction..].iter().chain(std::iter::repeat(&0));
        let differences: Vec<i64> =
            weights.iter().zip(ahead).map(|(here, ahead)| here - ahead).collect();
        let with = Plan::best(&differences, [directions.as_slice(), &[direction]].concat(), rest);
        std::cmp::min_by_key(Plan::best(weights, directions, rest), with, Plan::cost)
    }

    /// About how many loads and stores each cell takes.
    fn cost(&self) -> usize {
        let passes =
            |&direction: &usize| 1 + CHUNK.div_ceil(direction).next_power_of_two().ilog2() as usize;
        self.taps.len() + 2 * self.directions.iter().map(passes).sum::<usize>()
    }
}

struct Sums<T> {
    rule: Arc<RangeCounts>,
    directions: Vec<usize>,
    /// Each weight with the taps that have it.
    taps: Vec<(T, Vec<usize>)>,
    /// For dead cells and for live ones, each span's start and how far it goes beyond that.
    spans: [Vec<(T, T)>; 2],
    /// The zeros before the first sum, into which taps and running sums reach back.
    lead: usize,
    last_state: State,
    frame: Frame,
}

impl<T: Count> Sums<T>
where
    i64: AsPrimitive<T>,
{
    fn new(rule: &Arc<RangeCounts>, states: usize, frame: Frame) -> Sums<T> {
        let choices = [1, frame.pitch, frame.pitch - 1, frame.pitch + 1];
        let lead = (choices.iter().sum::<usize>() + 2 * CHUNK).next_multiple_of(CHUNK);
        let mut weights = vec![0; lead + 2 * frame.margin() + 1];
        for &(offset, weight) in rule.weights() {
            weights[lead + frame.index(offset)] = weight.into();
        }
        // The center's state is known when its count is judged, so it may weigh whatever keeps
        // the weights level, and the spans make up for it.
        let center = lead + frame.margin();
        let excess = weights[center + 1] - weights[center];
        weights[center] += excess;
        let spans = |spans: &Spans, state: State| {
            let shift = excess * i64::from(rule.value(state));
            let spans = spans.as_slice().iter();
            spans
                .map(|span| ((span.start() + shift).as_(), (span.end() - span.start()).as_()))
                .collect()
        };

        let plan = Plan::best(&weights, Vec::new(), &choices);
        let mut taps: BTreeMap<T, Vec<usize>> = BTreeMap::new();
        plan.taps
            .into_iter()
            .for_each(|(tap, weight)| taps.entry(weight.as_()).or_default().push(tap));
        Sums {
            rule: rule.clone(),
            directions: plan.directions,
            taps: taps.into_iter().collect(),
            spans: [spans(rule.birth(), 0), spans(rule.survival(), 1)],
            lead,
            last_state: (states - 1) as State,
            frame,
        }
    }
}

impl<T: Count> Sums<T> {
    #[inline(always)]
    fn step(&self, cells: &[State], next: &mut [State], scratch: &mut Scratch) {
        let length = self.lead + cells.len().next_multiple_of(CHUNK);
        scratch.0.resize(length * size_of::<T>() / size_of::<Line>(), Line::default());
        let sums: &mut [T] = bytemuck::cast_slice_mut(&mut scratch.0);
        let (lead, values) = sums.split_at_mut(self.lead);
        lead.fill(T::zero());
        if self.rule.counts_only_live() {
            values
                .iter_mut()
                .zip(cells)
                .for_each(|(value, &cell)| *value = u8::from(cell == 1).into());
        } else {
            values
                .iter_mut()
                .zip(cells)
                .for_each(|(value, &cell)| *value = self.rule.value(cell).into());
        }
        for &direction in &self.directions {
            sum_along(sums, self.lead, direction);
        }
        for start in self.frame.chunks(cells.len()) {
            let center = start + self.frame.margin();
            *chunk_mut(next, center) =
                self.judge(chunk(cells, center), &self.count(&sums[start..]));
        }
    }

    #[inline(always)]
    fn count(&self, sums: &[T]) -> [T; CHUNK] {
        let mut counts = [T::zero(); CHUNK];
        for (weight, taps) in &self.taps {
            let mut total = [T::zero(); CHUNK];
            for &tap in taps {
                total = add(&total, chunk(sums, tap));
            }
            for (count, total) in counts.iter_mut().zip(total) {
                *count = count.wrapping_add(&total.wrapping_mul(weight));
            }
        }
        counts
    }

    #[inline(always)]
    fn judge(&self, cells: &[State; CHUNK], counts: &[T; CHUNK]) -> [State; CHUNK] {
        // First every cell decays; then those that are born or survive become 1.
        let mut next = [0; CHUNK];
        for (next, &cell) in next.iter_mut().zip(cells) {
            *next = if cell == 0 || cell == self.last_state { 0 } else { cell.wrapping_add(1) };
        }
        for (state, spans) in (0..).zip(&self.spans) {
            for (start, extent) in spans {
                for ((next, &cell), count) in next.iter_mut().zip(cells).zip(counts) {
                    *next = if (cell == state) & (count.wrapping_sub(start) <= *extent) {
                        1
                    } else {
                        *next
                    };
                }
            }
        }
        next
    }
}

/// Replaces each value by the sum of itself and all before it at multiples of `distance`.
#[inline(always)]
fn sum_along<T: Count>(sums: &mut [T], lead: usize, mut distance: usize) {
    let chunks = lead / CHUNK..sums.len() / CHUNK;
    // Within a chunk each sum would wait for the one before, so first add pairs, then pairs of
    // pairs, until the terms that are left lie a whole chunk apart.
    while distance < CHUNK {
        for index in chunks.clone().rev() {
            add_behind(sums, index * CHUNK, distance);
        }
        distance *= 2;
    }
    for index in chunks {
        add_behind(sums, index * CHUNK, distance);
    }
}

#[inline(always)]
fn add_behind<T: Count>(sums: &mut [T], start: usize, distance: usize) {
    *chunk_mut(sums, start) = add(chunk(sums, start), chunk(sums, start - distance));
}

#[inline(always)]
fn add<T: Count>(a: &[T; CHUNK], b: &[T; CHUNK]) -> [T; CHUNK] {
    let mut sum = *a;
    sum.iter_mut().zip(b).for_each(|(sum, term)| *sum = sum.wrapping_add(term));
    sum
}

impl<S: Simd, T: Count> Step for (S, Sums<T>) {
    fn step(
        &self,
        cells: &[State],
        next: &mut [State],
        scratch: &mut Scratch,
    ) -> Result<(), FunctionError> {
        self.0.vectorize(
            #[inline(always)]
            || self.1.step(cells, next, scratch),
        );
        Ok(())
    }
}
