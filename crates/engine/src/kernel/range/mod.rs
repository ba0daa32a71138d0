//! Larger than Life and HROT, by the running sums of a [plan].
//!
//! Sums wrap, and cancel again in the taps, so they use the narrowest integers that hold what the
//! taps give.

mod plan;

use std::collections::BTreeMap;
use std::marker::PhantomData;
use std::sync::Arc;

use bytemuck::Pod;
use cellarium_core::State;
use cellarium_core::rule::{FunctionError, RangeCounts};
use fearless_simd::prelude::*;
use fearless_simd::{Simd, i8x64, i16x32, i32x16, i64x8, u8x64, u64x8};
use num_traits::AsPrimitive;
use plan::Plan;

use super::Line;
use super::bytes::{CHUNK, Extent, Scratch, Step, chunk, chunk_mut};

/// A vector of signed integers.
trait Integers<S: Simd>: SimdInt<S, Element: Integer, ByteVector = u8x64<S>> {}
impl<S: Simd, V: SimdInt<S, Element: Integer, ByteVector = u8x64<S>>> Integers<S> for V {}

trait Integer: Pod + Default + AsPrimitive<u8> {
    /// The low bits of a number.
    fn wrap(number: i64) -> Self;
}

impl<T: Pod + Default + AsPrimitive<u8>> Integer for T
where
    i64: AsPrimitive<T>,
{
    #[inline(always)]
    fn wrap(number: i64) -> T {
        number.as_()
    }
}

/// With no number of `states`, the result for each cell is not its next state but its count's verdict.
pub(super) fn compile<S: Simd>(
    simd: S,
    rule: &Arc<RangeCounts>,
    states: Option<usize>,
    extent: Extent,
) -> Box<dyn Step> {
    let (plan, possible) = (Plan::new(rule, extent, states.is_some()), rule.possible_counts());
    let has_small_changes =
        rule.counts_only_live() && plan.greatest_change.is_some_and(|most| most <= i8::MAX.into());
    macro_rules! sums {
        ($($integers:tt)*) => {
            Box::new(Sums::<S, $($integers)*>::new(simd, rule, states, extent, plan))
        };
    }
    match (possible.end() - possible.start()).max(1).ilog2() {
        0..8 => sums!(i8x64<S>, 1, i8x64<S>, 1),
        8..16 if has_small_changes => sums!(i8x64<S>, 1, i16x32<S>, 2),
        8..16 => sums!(i16x32<S>, 2, i16x32<S>, 2),
        16..32 => sums!(i32x16<S>, 4, i32x16<S>, 4),
        _ => sums!(i64x8<S>, 8, i64x8<S>, 8),
    }
}

/// The taps and spans of a rule, borrowed so that the compiler can be shown their lengths.
#[derive(Clone, Copy)]
struct Terms<'a> {
    pairs: &'a [[usize; 2]],
    added: &'a [usize],
    weighted: &'a [(i64, Vec<usize>)],
    spans: &'a [[i64; 3]],
}

/// A chunk's sums take `N` vectors `V`, and its counts `M` vectors `W`. Either those are the same,
/// or the sums are bytes and the counts take two: one for the even cells and one for the odd.
struct Sums<S, V, const N: usize, W, const M: usize> {
    simd: S,
    rule: Arc<RangeCounts>,
    directions: Vec<usize>,
    /// Taps that weigh 1 and −1, in pairs, and those that weigh 1 and are left over.
    pairs: Vec<[usize; 2]>,
    added: Vec<usize>,
    /// Each other weight with the taps that have it.
    weighted: Vec<(i64, Vec<usize>)>,
    /// Each span's start, how far it goes beyond that, and 1 for birth or 2 for survival. The first
    /// two have their sign bits flipped, so that a signed comparison does for an unsigned one.
    spans: Vec<[i64; 3]>,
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
    fn new(
        simd: S,
        rule: &Arc<RangeCounts>,
        states: Option<usize>,
        extent: Extent,
        plan: Plan,
    ) -> Self {
        let sign = 1 << (8 * size_of::<W::Element>() - 1);
        let spans =
            [(rule.birth(), 0), (rule.survival(), 1)].into_iter().flat_map(|(spans, state)| {
                let shift = plan.excess * i64::from(rule.value(state));
                spans.as_slice().iter().map(move |span| {
                    let (start, extent) = (span.start() + shift, span.end() - span.start());
                    [start ^ sign, extent ^ sign, 1 << state]
                })
            });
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
            spans: spans.collect(),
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
                judge(cells, next, start + margin, self.verdicts(terms, counts), last_state);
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
                    judge(cells, next, center, self.verdicts(terms, counts), last_state);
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
                1 => self.sum_across(&mut sums[self.lead..]),
                _ => self.sum_along(sums, direction),
            }
        }
        sums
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
        let (mut total, none) = (splat::<S, V>(simd, 0), u64x8::splat(simd, 0));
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
        let mut totals = [splat::<S, V>(self.simd, 0); N];
        for &tap in taps {
            let terms = chunk(sums, tap);
            for (index, total) in totals.iter_mut().enumerate() {
                *total += self.load(terms, index * V::LEN);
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
                *total += self.load(plus, index * V::LEN) - self.load(minus, index * V::LEN);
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

    /// For each count: 1 if it gives birth, plus 2 if it gives survival.
    #[inline(always)]
    fn verdicts(&self, terms: Terms, counts: [W; M]) -> u8x64<S> {
        let (simd, zero) = (self.simd, splat::<S, W>(self.simd, 0));
        let mut verdicts = [zero; M];
        for &[start, extent, bit] in terms.spans {
            let [start, extent, bit]: [W; 3] =
                [splat(simd, start), splat(simd, extent), splat(simd, bit)];
            for (verdict, count) in verdicts.iter_mut().zip(counts) {
                *verdict |= (count - start).simd_gt(extent).select(zero, bit);
            }
        }
        if M != N {
            return (verdicts[0] | verdicts[1] << 8).to_bytes();
        }
        let mut narrow = [0; CHUNK];
        for (narrow, verdict) in narrow.chunks_exact_mut(W::LEN).zip(&verdicts) {
            narrow.iter_mut().zip(verdict.as_slice()).for_each(|(byte, wide)| *byte = wide.as_());
        }
        u8x64::load_array(simd, narrow)
    }
}

/// Writes the next states of the chunk at `start`.
#[inline(always)]
fn judge<S: Simd>(
    cells: &[State],
    next: &mut [State],
    start: usize,
    verdicts: u8x64<S>,
    last: State,
) {
    let simd = verdicts.token();
    let cells = u8x64::load_array_ref(simd, chunk(cells, start));
    let (none, one) = (u8x64::splat(simd, 0), u8x64::splat(simd, 1));
    *chunk_mut(next, start) = *if last == 1 {
        ((cells + 1) & verdicts).min(one)
    } else {
        let decayed = (cells.simd_eq(0) | cells.simd_eq(last)).select(none, cells + 1);
        let lives = cells.simd_le(1).select(cells + 1, none) & verdicts;
        // A third branch, for when the verdicts are wanted, would slow the loops of the other two.
        u8x64::splat(simd, last).simd_eq(0).select(verdicts, lives.simd_eq(0).select(decayed, one))
    };
}

#[inline(always)]
fn splat<S: Simd, V: Integers<S>>(simd: S, number: i64) -> V {
    V::splat(simd, Integer::wrap(number))
}

#[inline(always)]
fn words<S: Simd>(integers: impl Integers<S>) -> u64x8<S> {
    u64x8::from_bytes(integers.to_bytes())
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
