//! From counts to next states.

use cellarium_core::State;
use cellarium_core::rule::RangeCounts;
use fearless_simd::prelude::*;
use fearless_simd::{Simd, u8x64};
use num_traits::AsPrimitive;

use super::integers::{Integers, splat};
use crate::kernel::bytes::{CHUNK, chunk, chunk_mut};

/// A span's start, how far it goes beyond that, and 1 for birth or 2 for survival. The first two have
/// their sign bits flipped, so that a signed comparison does for an unsigned one.
pub(super) type Span = [i64; 3];

/// A rule's spans, for counts in integers `T` in which the center weighs `excess` more than the rule says.
pub(super) fn spans<T>(rule: &RangeCounts, excess: i64) -> Vec<Span> {
    let sign = 1 << (8 * size_of::<T>() - 1);
    let spans = [(rule.birth(), 0), (rule.survival(), 1)].into_iter().flat_map(|(spans, state)| {
        let shift = excess * i64::from(rule.value(state));
        spans.as_slice().iter().map(move |span| {
            let (start, extent) = (span.start() + shift, span.end() - span.start());
            [start ^ sign, extent ^ sign, 1 << state]
        })
    });
    spans.collect()
}

/// For each count: 1 if it gives birth, plus 2 if it gives survival. The counts are in order
/// or else `interleaved`: those of the even cells, and then those of the odd.
#[inline(always)]
pub(super) fn verdicts<S: Simd, W: Integers<S>, const M: usize>(
    simd: S,
    spans: &[Span],
    counts: [W; M],
    interleaved: bool,
) -> u8x64<S> {
    let zero = splat::<S, W>(simd, 0);
    let mut verdicts = [zero; M];
    for &[start, extent, bit] in spans {
        let [start, extent, bit]: [W; 3] =
            [splat(simd, start), splat(simd, extent), splat(simd, bit)];
        for (verdict, count) in verdicts.iter_mut().zip(counts) {
            *verdict |= (count - start).simd_gt(extent).select(zero, bit);
        }
    }
    if interleaved {
        return (verdicts[0] | verdicts[1] << 8).to_bytes();
    }
    let mut narrow = [0; CHUNK];
    for (narrow, verdict) in narrow.chunks_exact_mut(W::LEN).zip(&verdicts) {
        narrow.iter_mut().zip(verdict.as_slice()).for_each(|(byte, wide)| *byte = wide.as_());
    }
    u8x64::load_array(simd, narrow)
}

/// Writes the next states of the chunk at `start`.
#[inline(always)]
pub(super) fn judge<S: Simd>(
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
