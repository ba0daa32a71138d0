//! The smallest and the largest HROT rule in which a pattern does the same.

use std::collections::BTreeSet;
use std::sync::Arc;

use cellarium_core::rule::{Background, RangeCounts, Spans};
use cellarium_core::{Cell, Point, Rule, Transition};
use cellarium_notation::rule::{parse, spelling};
use foldhash::HashMap;

/// The counts that a pattern has used, for dead cells and for live ones.
pub(super) type Used = [BTreeSet<i64>; 2];

/// Works out ranges around one rule that counts over a range.
pub(super) struct CountRanges {
    rule: Rule,
    counts: Arc<RangeCounts>,
    /// The weights as HROT has them, and what Larger than Life adds to those for a live cell.
    weights: Vec<(Point, i32)>,
    own: i64,
}

impl CountRanges {
    pub fn of(rule: &Rule) -> Option<CountRanges> {
        let counts_of = |rule: &Rule| match rule.definition().transition()? {
            Transition::Range(counts) if counts.counts_only_live() => Some(counts.clone()),
            _ => None,
        };
        let (counts, none) = (counts_of(rule)?, Spans::default());
        let weights =
            counts_of(&parse(&spelling::hrot(rule, &none, &none)?)?.ok()?)?.weights().to_vec();
        let own = i64::from(counts.weights()[0].1 - weights[0].1);
        let is_plain = weights.iter().all(|&(_, weight)| weight >= 0)
            && (rule.states() == 2 || rule.background() == Background::Dead);
        is_plain.then(|| CountRanges { rule: rule.clone(), counts, weights, own })
    }

    /// The number of cells that each cell counts.
    pub fn neighbors(&self) -> usize {
        self.weights.len()
    }

    fn total(&self) -> i64 {
        self.weights.iter().map(|&(_, weight)| i64::from(weight)).sum()
    }

    /// Adds to `used` the counts that decide the generation after `cells`, which are in reading order.
    pub fn scan(&self, cells: &[Cell], generation: u64, used: &mut Used) {
        // Each cell's count and state.
        let mut tallies: HashMap<Point, (i64, u8)> =
            cells.iter().map(|&(at, state)| (at, (0, state))).collect();
        for &(at, _) in cells.iter().filter(|cell| cell.1 == 1) {
            self.weights.iter().for_each(|&(to, weight)| {
                tallies.entry(at - to).or_default().0 += i64::from(weight)
            });
        }
        let (is_inverse, total) = (self.rule.background_at(&generation.into()) == 1, self.total());
        // Empty space must keep doing what it does. A live background is one only under B0.
        used[0].insert(0);
        for (count, state) in tallies.into_values().chain([(0, 0)]).filter(|&(_, state)| state < 2)
        {
            used[usize::from((state == 1) != is_inverse)].insert(if is_inverse {
                total - count
            } else {
                count
            });
        }
    }

    /// The smallest and the largest rule.
    pub fn range(&self, used: &Used) -> [Option<String>; 2] {
        let lives = |state: usize, count: i64| match state {
            0 => self.counts.birth().contains(count),
            _ => self.counts.survival().contains(count + self.own),
        };
        let needed = |state: usize| {
            used[state].iter().filter(|&&it| lives(state, it)).map(|&it| it..=it).collect()
        };
        let allowed = |state: usize| {
            let barred = || used[state].iter().filter(|&&it| !lives(state, it));
            let starts = [0].into_iter().chain(barred().map(|count| count + 1));
            starts
                .zip(barred().map(|count| count - 1).chain([self.total()]))
                .map(|(start, end)| start..=end)
                .collect()
        };
        [
            spelling::hrot(&self.rule, &needed(0), &needed(1)),
            spelling::hrot(&self.rule, &allowed(0), &allowed(1)),
        ]
    }
}
