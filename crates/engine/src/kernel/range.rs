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
use cellarium_core::rule::{FunctionError, RangeCounts};
use fearless_simd::{Simd, prelude::*, u8x64, u16x32, u32x16, u64x8};
use num_traits::AsPrimitive;

use super::Line;
use super::bytes::{CHUNK, Frame, Scratch, Step, chunk, chunk_mut};

/// A vector of counts.
trait Counts<S: Simd>: SimdInt<S, Element: Count, ByteVector = u8x64<S>> {}
impl<S: Simd, V: SimdInt<S, Element: Count, ByteVector = u8x64<S>>> Counts<S> for V {}

trait Count: Pod + From<u8> + AsPrimitive<u8> {}
impl<T: Pod + From<u8> + AsPrimitive<u8>> Count for T {}

pub(super) fn compile<S: Simd>(
    simd: S,
    rule: &Arc<RangeCounts>,
    states: usize,
    frame: Frame,
) -> Box<dyn Step> {
    let possible = rule.possible_counts();
    match (possible.end() - possible.start()).max(1).ilog2() {
        0..8 => Box::new(Sums::<S, u8x64<S>, 1>::new(simd, rule, states, frame)),
        8..16 => Box::new(Sums::<S, u16x32<S>, 2>::new(simd, rule, states, frame)),
        16..32 => Box::new(Sums::<S, u32x16<S>, 4>::new(simd, rule, states, frame)),
        _ => Box::new(Sums::<S, u64x8<S>, 8>::new(simd, rule, states, frame)),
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
        let cost = |&direction: &usize| if direction < CHUNK { 4 } else { 2 };
        self.taps.len() + self.directions.iter().map(cost).sum::<usize>()
    }
}

/// A chunk's counts take `N` vectors `V`.
struct Sums<S, V, const N: usize> {
    simd: S,
    zero: V,
    rule: Arc<RangeCounts>,
    directions: Vec<usize>,
    /// Taps that weigh 1 and −1, in pairs, and those that weigh 1 and are left over.
    pairs: Vec<[usize; 2]>,
    added: Vec<usize>,
    /// Each other weight with the taps that have it.
    weighted: Vec<(V, Vec<usize>)>,
    /// Each span's start, how far it goes beyond that, and 1 for birth or 2 for survival.
    spans: Vec<[V; 3]>,
    /// The zeros before the first sum, into which taps and running sums reach back.
    lead: usize,
    last_state: State,
    frame: Frame,
}

impl<S: Simd, V: Counts<S>, const N: usize> Sums<S, V, N> {
    fn new(simd: S, rule: &Arc<RangeCounts>, states: usize, frame: Frame) -> Self
    where
        i64: AsPrimitive<V::Element>,
    {
        let splat = |number: i64| V::splat(simd, number.as_());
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
        let spans =
            [(rule.birth(), 0), (rule.survival(), 1)].into_iter().flat_map(|(spans, state)| {
                let shift = excess * i64::from(rule.value(state));
                spans.as_slice().iter().map(move |span| {
                    [span.start() + shift, span.end() - span.start(), 1 << state].map(splat)
                })
            });

        let plan = Plan::best(&weights, Vec::new(), &choices);
        let mut taps: BTreeMap<i64, Vec<usize>> = BTreeMap::new();
        plan.taps.into_iter().for_each(|(tap, weight)| taps.entry(weight).or_default().push(tap));
        let [mut added, mut subtracted] =
            [1, -1].map(|sign| taps.remove(&sign).unwrap_or_default());
        let paired = added.len().min(subtracted.len());
        let pairs = added.drain(..paired).zip(subtracted.drain(..paired)).map(Into::into).collect();
        taps.extend((!subtracted.is_empty()).then_some((-1, subtracted)));
        Sums {
            simd,
            zero: splat(0),
            rule: rule.clone(),
            directions: plan.directions,
            pairs,
            added,
            weighted: taps.into_iter().map(|(weight, taps)| (splat(weight), taps)).collect(),
            spans: spans.collect(),
            lead,
            last_state: (states - 1) as State,
            frame,
        }
    }

    #[inline(always)]
    fn run(&self, cells: &[State], next: &mut [State], scratch: &mut Scratch) {
        let length = self.lead + cells.len().next_multiple_of(CHUNK);
        scratch.0.resize(length / V::LEN, Line::default());
        let sums: &mut [V::Element] = bytemuck::cast_slice_mut(&mut scratch.0);
        let (lead, values) = sums.split_at_mut(self.lead);
        lead.fill(0.into());
        let pairs = values.iter_mut().zip(cells);
        if self.rule.counts_only_live() {
            pairs.for_each(|(value, &cell)| *value = u8::from(cell == 1).into());
        } else {
            pairs.for_each(|(value, &cell)| *value = self.rule.value(cell).into());
        }
        for &direction in &self.directions {
            match direction {
                1 => self.sum_across(&mut sums[self.lead..]),
                _ if direction.is_multiple_of(V::LEN) => {
                    self.sum_down(&mut sums[self.lead..], direction)
                }
                _ => self.sum_along(sums, direction),
            }
        }
        for start in self.frame.chunks(cells.len()) {
            let center = start + self.frame.margin();
            *chunk_mut(next, center) = self.judge(chunk(cells, center), &sums[start..]);
        }
    }

    #[inline(always)]
    fn load(&self, sums: &[V::Element], start: usize) -> V {
        V::from_slice(self.simd, &sums[start..start + V::LEN])
    }

    /// Replaces each value by the sum of itself and all before it. Moving values from one 64-bit
    /// word to another is slow, so each word is summed first, and then the words' totals.
    #[inline(always)]
    fn sum_across(&self, values: &mut [V::Element]) {
        let (simd, size) = (self.simd, size_of::<V::Element>());
        let firsts = u8x64::from_fn(simd, |byte| (byte % 16 / 8 * 8 + byte % size) as u8);
        let (mut total, none) = (self.zero, u64x8::splat(simd, 0));
        for values in values.chunks_exact_mut(V::LEN) {
            let own = V::from_slice(simd, values);
            let mut ahead = own;
            for bits in [8, 16, 32] {
                if bits >= 8 * size as u32 {
                    ahead += V::from_bytes((words(ahead) >> bits).to_bytes());
                }
            }
            let word = V::from_bytes(ahead.to_bytes().swizzle_dyn_within_blocks(firsts));
            let mut onward = word;
            onward += V::from_bytes(words(onward).slide::<1>(none).to_bytes());
            onward += V::from_bytes(words(onward).slide::<2>(none).to_bytes());
            onward += V::from_bytes(words(onward).slide::<4>(none).to_bytes());
            total += onward[0];
            (total - onward + (word - ahead + own)).store_slice(values);
        }
    }

    /// Replaces each value by the sum of itself and all above it, in rows of whole vectors.
    #[inline(always)]
    fn sum_down(&self, values: &mut [V::Element], pitch: usize) {
        for column in (0..pitch).step_by(V::LEN) {
            let mut sums = self.zero;
            for row in values.chunks_exact_mut(pitch) {
                sums += self.load(row, column);
                sums.store_slice(&mut row[column..column + V::LEN]);
            }
        }
    }

    /// Replaces each value by the sum of itself and all before it at multiples of any `distance`.
    #[inline(always)]
    fn sum_along(&self, sums: &mut [V::Element], mut distance: usize) {
        let vectors = self.lead / V::LEN..sums.len() / V::LEN;
        // Within a vector each sum would wait for the one before, so first add pairs, then pairs
        // of pairs, until the terms that are left lie a whole vector apart.
        while distance < V::LEN {
            for index in vectors.clone().rev() {
                self.add_behind(sums, index * V::LEN, distance);
            }
            distance *= 2;
        }
        for index in vectors {
            self.add_behind(sums, index * V::LEN, distance);
        }
    }

    #[inline(always)]
    fn add_behind(&self, sums: &mut [V::Element], start: usize, distance: usize) {
        let sum = self.load(sums, start) + self.load(sums, start - distance);
        sum.store_slice(&mut sums[start..start + V::LEN]);
    }

    #[inline(always)]
    fn total(&self, sums: &[V::Element], taps: &[usize]) -> [V; N] {
        let mut totals = [V::splat(self.simd, 0.into()); N];
        for &tap in taps {
            let terms = chunk(sums, tap);
            for (index, total) in totals.iter_mut().enumerate() {
                *total += self.load(terms, index * V::LEN);
            }
        }
        totals
    }

    /// The next state of a chunk of cells, given the sums from their first neighbor's on.
    #[inline(always)]
    fn judge(&self, cells: &[State; CHUNK], sums: &[V::Element]) -> [State; CHUNK] {
        let simd = self.simd;
        let mut counts = self.total(sums, &self.added);
        for &[plus, minus] in &self.pairs {
            let (plus, minus) = (chunk(sums, plus), chunk(sums, minus));
            for (index, count) in counts.iter_mut().enumerate() {
                *count += self.load(plus, index * V::LEN) - self.load(minus, index * V::LEN);
            }
        }
        for (weight, taps) in &self.weighted {
            for (count, total) in counts.iter_mut().zip(&self.total(sums, taps)) {
                *count += *weight * *total;
            }
        }
        let mut verdicts = [V::splat(simd, 0.into()); N];
        for [start, extent, bit] in &self.spans {
            for (verdict, count) in verdicts.iter_mut().zip(&counts) {
                *verdict = (*count - *start).simd_le(*extent).select(*verdict | *bit, *verdict);
            }
        }
        let mut narrow = [0; CHUNK];
        for (narrow, verdict) in narrow.chunks_exact_mut(V::LEN).zip(&verdicts) {
            narrow.iter_mut().zip(verdict.as_slice()).for_each(|(byte, wide)| *byte = wide.as_());
        }

        let (cells, none) = (u8x64::load_array_ref(simd, cells), u8x64::splat(simd, 0));
        let decayed = (cells.simd_eq(0) | cells.simd_eq(self.last_state)).select(none, cells + 1);
        let lives = cells.simd_le(1).select(cells + 1, none) & u8x64::load_array(simd, narrow);
        *lives.simd_eq(0).select(decayed, u8x64::splat(simd, 1))
    }
}

#[inline(always)]
fn words<S: Simd>(counts: impl Counts<S>) -> u64x8<S> {
    u64x8::from_bytes(counts.to_bytes())
}

impl<S: Simd, V: Counts<S>, const N: usize> Step for Sums<S, V, N> {
    fn step(
        &self,
        cells: &[State],
        next: &mut [State],
        scratch: &mut Scratch,
    ) -> Result<(), FunctionError> {
        self.simd.vectorize(
            #[inline(always)]
            || self.run(cells, next, scratch),
        );
        Ok(())
    }
}
