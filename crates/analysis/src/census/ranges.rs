//! Sets of soups and of shards, by their numbers.

use std::fmt;
use std::ops::Range;

use serde::{Deserialize, Serialize};

/// A set of numbers, as sorted ranges that neither overlap nor touch. It prints as `1,4-6`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub(super) struct Ranges(Vec<(u64, u64)>);

impl Ranges {
    pub fn iter(&self) -> impl Iterator<Item = Range<u64>> {
        self.0.iter().map(|&(start, end)| start..end)
    }

    /// How many numbers there are.
    pub fn count(&self) -> u64 {
        self.iter().map(|range| range.end - range.start).sum()
    }

    /// Whether the invariant holds and every number is below `end`, which a file may get wrong.
    pub fn is_sound(&self, end: u64) -> bool {
        let edges: Vec<u64> = self.0.iter().flat_map(|&(start, end)| [start, end]).collect();
        edges.is_sorted_by(|a, b| a < b) && edges.last().is_none_or(|&last| last <= end)
    }

    pub fn insert(&mut self, range: Range<u64>) {
        if range.is_empty() {
            return;
        }
        let first = self.0.partition_point(|&(_, end)| end < range.start);
        let past = self.0.partition_point(|&(start, _)| start <= range.end);
        let joined =
            self.0[first..past].iter().fold((range.start, range.end), |all, &(start, end)| {
                (all.0.min(start), all.1.max(end))
            });
        self.0.splice(first..past, [joined]);
    }

    /// The numbers of the set that are in `range`.
    pub fn within(&self, range: Range<u64>) -> Ranges {
        let rest = &self.0[self.0.partition_point(|&(_, end)| end <= range.start)..];
        let clipped = rest.iter().map(|&(start, end)| (start.max(range.start), end.min(range.end)));
        Ranges(clipped.take_while(|(start, end)| start < end).collect())
    }

    /// The numbers of `range` that are not in the set.
    pub fn gaps(&self, range: Range<u64>) -> Ranges {
        let inside = self.within(range.clone());
        let starts = [range.start].into_iter().chain(inside.iter().map(|each| each.end));
        let ends = inside.iter().map(|each| each.start).chain([range.end]);
        Ranges(starts.zip(ends).filter(|(start, end)| start < end).collect())
    }
}

impl fmt::Display for Ranges {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let span = |range: Range<u64>| match range.end - 1 {
            last if last == range.start => last.to_string(),
            last => format!("{}-{last}", range.start),
        };
        formatter.write_str(&self.iter().map(span).collect::<Vec<_>>().join(","))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_join_and_leave_gaps() {
        let mut ranges = Ranges::default();
        [8..9, 2..4, 12..20, 4..5, 11..13].into_iter().for_each(|range| ranges.insert(range));
        assert_eq!(ranges.to_string(), "2-4,8,11-19");
        assert_eq!(ranges.within(3..12).to_string(), "3-4,8,11");
        assert_eq!(ranges.gaps(0..15).to_string(), "0-1,5-7,9-10");
        assert!(ranges.is_sound(20) && !ranges.is_sound(19));
    }
}
