//! Investigator. The states from 2 up ignore their neighbors, and each acts on states 0 and 1 in its own way.

use fearless_simd::Simd;

use super::Marking;
use super::states::{Cells, States};

pub(super) struct Investigator;

impl Marking<5, 6> for Investigator {
    /// Some states count as alive only for a birth, and some only for survival.
    const FOR_BASE: usize = 2;

    #[inline(always)]
    fn ask<S: Simd>(now: States<S, 5>) -> [Cells<S>; 6] {
        let alive = now.among([1, 2, 4, 6, 8, 10, 12, 15, 16]);
        [
            alive | now.among([17, 19]),
            alive | now.among([18, 20]),
            now.among([8, 9, 12, 13, 14]),
            now.among([2, 3, 6, 7, 14, 16]),
            now.among([15, 16]),
            now.are(1),
        ]
    }

    #[inline(always)]
    fn next<S: Simd>(now: States<S, 5>, answers: [Cells<S>; 6]) -> States<S, 5> {
        let [born, survives, must_live, must_die, needs_parent, has_parent] = answers;
        let mut next = now;
        next.set(now.are(0) & (must_live | born & (has_parent | !needs_parent)), 1);
        next.set(now.are(1) & (must_die | !survives), 0);
        // These swap in pairs.
        next.0[0] ^= now.among([6, 7, 10, 11, 12, 13]);
        next.set(now.are(19), 20);
        next.set(now.are(20), 19);
        next
    }
}
