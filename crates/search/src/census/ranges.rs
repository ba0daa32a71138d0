//! Sets of soups and of shards, by their numbers.

use std::fmt;
use std::ops::Range;

use rangemap::RangeSet;
use serde::{Deserialize, Serialize};

/// A set of numbers. It prints as `1,4-6`, and a file lists the start and the end of each range.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Vec<(u64, u64)>", into = "Vec<(u64, u64)>")]
pub(super) struct Ranges(RangeSet<u64>);

impl Ranges {
    pub fn iter(&self) -> impl Iterator<Item = Range<u64>> {
        self.0.iter().cloned()
    }

    /// How many numbers there are.
    pub fn count(&self) -> u64 {
        self.iter().map(|range| range.end - range.start).sum()
    }

    pub fn insert(&mut self, range: Range<u64>) {
        self.0.extend(Some(range).filter(|range| !range.is_empty()));
    }

    /// The numbers of the set that are in `range`.
    pub fn within(&self, range: Range<u64>) -> Ranges {
        self.gaps(range.clone()).gaps(range)
    }

    /// The numbers of `range` that are not in the set.
    pub fn gaps(&self, range: Range<u64>) -> Ranges {
        Ranges(self.0.gaps(&range).collect())
    }
}

impl TryFrom<Vec<(u64, u64)>> for Ranges {
    type Error = &'static str;

    fn try_from(list: Vec<(u64, u64)>) -> Result<Ranges, &'static str> {
        match list.iter().flat_map(|&(start, end)| [start, end]).is_sorted_by(|a, b| a < b) {
            true => Ok(Ranges(list.into_iter().map(|(start, end)| start..end).collect())),
            false => Err("`done` is not a list of ascending ranges"),
        }
    }
}

impl From<Ranges> for Vec<(u64, u64)> {
    fn from(ranges: Ranges) -> Vec<(u64, u64)> {
        ranges.iter().map(|range| (range.start, range.end)).collect()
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
    }
}
