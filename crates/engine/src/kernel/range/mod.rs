//! Larger than Life and HROT, by running sums: [rolling] ones for wide boxes and diamonds, and [taps] for the rest.

mod integers;
mod plan;
mod rolling;
mod taps;
mod verdict;

use std::sync::Arc;

use cellarium_core::rule::RangeCounts;
use fearless_simd::{Simd, i8x64, i16x32, i32x16, i64x8};
use plan::Plan;
pub(crate) use rolling::{Area, Job, RollingKernel};
use taps::Sums;

use super::bytes::{Extent, Step};

/// With no number of `states`, the result for each cell is not its next state but its count's verdict.
pub(super) fn compile<S: Simd>(
    simd: S,
    rule: &Arc<RangeCounts>,
    states: Option<usize>,
    extent: Extent,
) -> Box<dyn Step> {
    let possible = rule.possible_counts();
    let plan = Plan::new(rule, extent, states.is_some());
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
