//! Any weighted neighborhood, by the running sums and taps of a [plan](super::plan).

use std::collections::BTreeMap;
use std::marker::PhantomData;
use std::sync::Arc;

use cellarium_core::State;
use cellarium_core::rule::{FunctionError, RangeCounts};
use fearless_simd::Simd;

use super::integers::{Integer, Integers, load, splat, sum_across};
use super::plan::Plan;
use super::verdict::{self, Span, judge, verdicts};
use crate::kernel::Line;
use crate::kernel::bytes::{CHUNK, Extent, Scratch, Step, chunk};

/// The taps and spans of a rule, borrowed so that the compiler can be shown their lengths.
#[derive(Clone, Copy)]
struct Terms<'a> {
    pairs: &'a [[usize; 2]],
    added: &'a [usize],
    weighted: &'a [(i64, Vec<usize>)],
    spans: &'a [Span],
}

/// A chunk's sums take `N` vectors `V`, and its counts `M` vectors `W`. Either those are the same,
/// or the sums are bytes and the counts take two: one for the even cells and one for the odd.
pub(super) struct Sums<S, V, const N: usize, W, const M: usize> {
    simd: S,
    rule: Arc<RangeCounts>,
    directions: Vec<usize>,
    /// Taps that weigh 1 and −1, in pairs, and those that weigh 1 and are left over.
    pairs: Vec<[usize; 2]>,
    added: Vec<usize>,
    /// Each other weight with the taps that have it.
    weighted: Vec<(i64, Vec<usize>)>,
    spans: Vec<Span>,
    /// If the taps give changes: how far before the first result the counts are still zero.
    run_up: Option<usize>,
    /// The zeros before the first sum, into which taps and running sums reach back.
    lead: usize,
    /// 0 if the verdicts themselves are wanted.
    last_state: State,
    extent: Extent,
    integers: PhantomData<(V, W)>,
}

impl<S: Simd, V: Integers<S>, const N: usize, W: Integers<S>, const M: usize> Sums<S, V, N, W, M> {
    pub(super) fn new(
        simd: S,
        rule: &Arc<RangeCounts>,
        states: Option<usize>,
        extent: Extent,
        plan: Plan,
    ) -> Self {
        let mut taps: BTreeMap<i64, Vec<usize>> = BTreeMap::new();
        plan.taps.iter().for_each(|&(tap, weight)| taps.entry(weight).or_default().push(tap));
        let [mut added, mut subtracted] =
            [1, -1].map(|sign| taps.remove(&sign).unwrap_or_default());
        let paired = added.len().min(subtracted.len());
        let pairs = added.drain(..paired).zip(subtracted.drain(..paired)).map(Into::into).collect();
        taps.extend((!subtracted.is_empty()).then_some((-1, subtracted)));
        let run_up = plan.greatest_change.map(|_| (2 * extent.range + 1) * extent.pitch);
        Sums {
            simd,
            rule: rule.clone(),
            spans: verdict::spans::<W::Element>(rule, plan.excess),
            directions: plan.directions,
            pairs,
            added,
            weighted: taps.into_iter().collect(),
            run_up,
            lead: plan.lead + run_up.unwrap_or(0),
            last_state: states.map_or(0, |states| (states - 1) as State),
            extent,
            integers: PhantomData,
        }
    }

    #[inline(always)]
    fn run(&self, cells: &[State], next: &mut [State], scratch: &mut Scratch) {
        let sums = self.sums(cells, scratch);
        let Sums { pairs, added, weighted, spans, .. } = self;
        match (&pairs[..], &added[..], &weighted[..], &spans[..]) {
            // A square with one span for birth and one for survival gets loops without loops inside.
            (&[a, b], [], [], &[c, d]) => {
                let terms = Terms { pairs: &[a, b], added: &[], weighted: &[], spans: &[c, d] };
                self.sweep(terms, sums, cells, next);
            }
            _ => self.sweep(Terms { pairs, added, weighted, spans }, sums, cells, next),
        }
    }

    /// Counts and judges all the cells.
    #[inline(always)]
    fn sweep(&self, terms: Terms, sums: &[V::Element], cells: &[State], next: &mut [State]) {
        let (Extent { pitch, .. }, margin) = (self.extent, self.extent.margin());
        let (zeros, last_state) = ([splat(self.simd, 0); M], self.last_state);
        let Some(run_up) = self.run_up else {
            for start in self.extent.chunks(cells.len()) {
                let counts = self.add_taps(terms, zeros, &sums[start..]);
                judge(
                    cells,
                    next,
                    start + margin,
                    verdicts(self.simd, terms.spans, counts, M != N),
                    last_state,
                );
            }
            return;
        };
        // A strip at a time, so that its counts stay in registers on the way down.
        for column in (0..pitch).step_by(CHUNK) {
            let mut counts = zeros;
            for start in (column..run_up + cells.len() - 2 * margin).step_by(pitch) {
                counts = self.add_taps(terms, counts, &sums[start..]);
                if start >= run_up {
                    let center = start - run_up + margin;
                    judge(
                        cells,
                        next,
                        center,
                        verdicts(self.simd, terms.spans, counts, M != N),
                        last_state,
                    );
                }
            }
        }
    }

    /// The cells' values, summed along each direction, with zeros before and a spare chunk after.
    #[inline(always)]
    fn sums<'a>(&self, cells: &[State], scratch: &'a mut Scratch) -> &'a [V::Element] {
        let length = self.lead + cells.len().next_multiple_of(CHUNK) + CHUNK;
        scratch.sums.resize(length / V::LEN, Line::default());
        let sums: &mut [V::Element] = bytemuck::cast_slice_mut(&mut scratch.sums);
        let (lead, values) = sums.split_at_mut(self.lead);
        lead.fill(Default::default());
        let pairs = values.iter_mut().zip(cells);
        if self.rule.counts_only_live() {
            pairs.for_each(|(value, &cell)| *value = Integer::wrap((cell == 1).into()));
        } else {
            pairs.for_each(|(value, &cell)| *value = Integer::wrap(self.rule.value(cell).into()));
        }
        for &direction in &self.directions {
            match direction {
                1 => sum_across::<S, V>(self.simd, &mut sums[self.lead..]),
                _ => self.sum_along(sums, direction),
            }
        }
        sums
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
        let sum =
            load::<S, V>(self.simd, sums, start) + load::<S, V>(self.simd, sums, start - distance);
        sum.store_slice(&mut sums[start..start + V::LEN]);
    }

    #[inline(always)]
    fn total(&self, sums: &[V::Element], taps: &[usize]) -> [V; N] {
        let mut totals = [splat::<S, V>(self.simd, 0); N];
        for &tap in taps {
            let terms = chunk(sums, tap);
            for (index, total) in totals.iter_mut().enumerate() {
                *total += load::<S, V>(self.simd, terms, index * V::LEN);
            }
        }
        totals
    }

    /// Adds the taps of one chunk to `counts`.
    #[inline(always)]
    fn add_taps(&self, terms: Terms, mut counts: [W; M], sums: &[V::Element]) -> [W; M] {
        let mut totals = self.total(sums, terms.added);
        for &[plus, minus] in terms.pairs {
            let (plus, minus) = (chunk(sums, plus), chunk(sums, minus));
            for (index, total) in totals.iter_mut().enumerate() {
                *total += load::<S, V>(self.simd, plus, index * V::LEN)
                    - load::<S, V>(self.simd, minus, index * V::LEN);
            }
        }
        for (weight, taps) in terms.weighted {
            for (total, part) in totals.iter_mut().zip(&self.total(sums, taps)) {
                *total += splat::<S, V>(self.simd, *weight) * *part;
            }
        }
        if M == N {
            for (count, total) in counts.iter_mut().zip(totals) {
                *count += W::from_bytes(total.to_bytes());
            }
        } else {
            let pairs = W::from_bytes(totals[0].to_bytes());
            counts[0] += (pairs << 8) >> 8;
            counts[1] += pairs >> 8;
        }
        counts
    }
}

impl<S: Simd, V: Integers<S>, const N: usize, W: Integers<S>, const M: usize> Step
    for Sums<S, V, N, W, M>
{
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
