//! Transitions by a weighted count over any range: Larger than Life and HROT.

use std::ops::RangeInclusive;
use std::sync::Arc;

use crate::{Point, State, Transform};

/// A set of counts, as sorted spans that neither overlap nor touch.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Spans(Vec<RangeInclusive<i64>>);

impl FromIterator<RangeInclusive<i64>> for Spans {
    fn from_iter<I: IntoIterator<Item = RangeInclusive<i64>>>(spans: I) -> Spans {
        let mut sorted: Vec<_> = spans.into_iter().filter(|span| !span.is_empty()).collect();
        sorted.sort_by_key(|span| *span.start());
        let mut merged: Vec<RangeInclusive<i64>> = Vec::new();
        for span in sorted {
            match merged.last_mut() {
                Some(last) if *span.start() <= last.end().saturating_add(1) => {
                    *last = *last.start()..=*last.end().max(span.end());
                }
                _ => merged.push(span),
            }
        }
        Spans(merged)
    }
}

impl Spans {
    /// The spans, lowest first.
    pub fn as_slice(&self) -> &[RangeInclusive<i64>] {
        &self.0
    }

    /// Whether `count` is in the set.
    pub fn contains(&self, count: i64) -> bool {
        self.0.iter().any(|span| span.contains(&count))
    }

    pub(super) fn within(&self, all: &RangeInclusive<i64>) -> Spans {
        self.0
            .iter()
            .map(|span| *span.start().max(all.start())..=*span.end().min(all.end()))
            .collect()
    }

    fn complement(&self, all: &RangeInclusive<i64>) -> Spans {
        let starts = [*all.start()].into_iter().chain(self.0.iter().map(|span| span.end() + 1));
        let ends = self.0.iter().map(|span| span.start() - 1).chain([*all.end()]);
        starts.zip(ends).map(|(start, end)| start..=end).collect()
    }
}

/// A cell is born or survives by its count: the sum, over the neighborhood, of each position's
/// weight times the value of the state there.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RangeCounts {
    weights: Arc<[(Point, i32)]>,
    values: Vec<u8>,
    birth: Spans,
    survival: Spans,
}

impl RangeCounts {
    /// A transition in which state 1 has value 1 and the others 0. Each offset is given once; the
    /// center counts only if it is given.
    pub fn new(
        weights: impl IntoIterator<Item = (Point, i32)>,
        birth: Spans,
        survival: Spans,
    ) -> RangeCounts {
        RangeCounts::with_values(weights, &[0, 1], birth, survival)
    }

    /// A transition in which state s has `values[s]`, or 0 past the end of them.
    pub fn with_values(
        weights: impl IntoIterator<Item = (Point, i32)>,
        values: &[u8],
        birth: Spans,
        survival: Spans,
    ) -> RangeCounts {
        let mut list = vec![(Point::ORIGIN, 0)];
        for (offset, weight) in weights {
            match offset {
                Point::ORIGIN => list[0].1 = weight,
                _ if weight != 0 => list.push((offset, weight)),
                _ => {}
            }
        }
        list[1..].sort_unstable();
        RangeCounts::sharing(list.into(), values, birth, survival)
    }

    /// Another count with the same weights, which are not copied.
    pub fn recounted(&self, values: &[u8], birth: Spans, survival: Spans) -> RangeCounts {
        RangeCounts::sharing(self.weights.clone(), values, birth, survival)
    }

    fn sharing(
        weights: Arc<[(Point, i32)]>,
        values: &[u8],
        birth: Spans,
        survival: Spans,
    ) -> RangeCounts {
        let used = values.iter().rposition(|&value| value != 0).map_or(0, |last| last + 1);
        let all = RangeCounts::counts_of(&weights, values);
        RangeCounts {
            weights,
            values: values[..used].into(),
            birth: birth.within(&all),
            survival: survival.within(&all),
        }
    }

    /// Each offset with its weight: the center first, even if it weighs nothing, then the cells
    /// that count, in reading order.
    pub fn weights(&self) -> &[(Point, i32)] {
        &self.weights
    }

    /// What a cell in `state` adds to a count, before weighting.
    #[inline]
    pub fn value(&self, state: State) -> u8 {
        self.values.get(usize::from(state)).copied().unwrap_or(0)
    }

    /// Whether state 1 has value 1 and all others 0.
    pub fn counts_only_live(&self) -> bool {
        self.values == [0, 1]
    }

    /// The counts at which a dead cell is born.
    pub fn birth(&self) -> &Spans {
        &self.birth
    }

    /// The counts at which a live cell survives.
    pub fn survival(&self) -> &Spans {
        &self.survival
    }

    /// The span that holds every count that can occur.
    pub fn possible_counts(&self) -> RangeInclusive<i64> {
        RangeCounts::counts_of(&self.weights, &self.values)
    }

    /// The span that holds every sum of these `weights`, each times one of the `values`.
    pub(super) fn counts_of(weights: &[(Point, i32)], values: &[u8]) -> RangeInclusive<i64> {
        let most = i64::from(values.iter().copied().max().unwrap_or(0));
        let terms = || weights.iter().map(|&(_, weight)| i64::from(weight) * most);
        terms().filter(|&term| term < 0).sum()..=terms().filter(|&term| term > 0).sum()
    }

    /// 1 if `count` gives birth, plus 2 if it gives survival.
    pub fn verdict(&self, count: i64) -> u8 {
        u8::from(self.birth.contains(count)) | u8::from(self.survival.contains(count)) << 1
    }

    pub(super) fn count(&self, cells: &[State]) -> i64 {
        let terms = self.weights.iter().zip(cells);
        terms.map(|(&(_, w), &cell)| i64::from(w) * i64::from(self.value(cell))).sum()
    }

    pub(super) fn lives(&self, cells: &[State]) -> bool {
        if cells[0] == 0 { &self.birth } else { &self.survival }.contains(self.count(cells))
    }

    /// The same count, of cells in which 0 and `background` have been exchanged.
    pub(super) fn exchanged(&self, background: State) -> RangeCounts {
        let values: Vec<u8> =
            (0..=State::MAX).map(|state| self.value(super::exchange(state, background))).collect();
        self.recounted(&values, self.birth.clone(), self.survival.clone())
    }

    pub(super) fn inverted(&self, before: bool, after: bool) -> RangeCounts {
        let all = self.possible_counts();
        let total = all.start() + all.end();
        let reverse = |spans: &Spans| -> Spans {
            spans.0.iter().map(|span| total - span.end()..=total - span.start()).collect()
        };
        let mut range = self.clone();
        if before {
            (range.birth, range.survival) = (reverse(&self.survival), reverse(&self.birth));
        }
        if after {
            range.birth = range.birth.complement(&all);
            range.survival = range.survival.complement(&all);
        }
        range
    }

    pub(super) fn obeys(&self, transform: Transform) -> bool {
        // A table of the whole square, since there may be a million weights to look up.
        let range = self.weights.iter().map(|(at, _)| at.reach()).max().unwrap_or(0) as i64;
        let index = |at: Point| ((at.y + range) * (2 * range + 1) + at.x + range) as usize;
        let mut square = vec![0; index(Point::new(range, range)) + 1];
        self.weights.iter().for_each(|&(at, weight)| square[index(at)] = weight);
        self.weights.iter().all(|&(at, weight)| {
            let moved = transform.apply(at);
            moved.reach() as i64 <= range && square[index(moved)] == weight
        })
    }
}
