//! The soups of a census that took longest to settle.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

/// How many are remembered.
const KEPT: usize = 10;

/// The longest-lived of some soups. Adding gives the same result in any order.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct LongestLived {
    /// How many soups they are chosen from. Files before version 3 have none to choose from.
    pub among: u64,
    /// The number of each, and about when it settled. The latest comes first.
    pub soups: Vec<(u64, u64)>,
}

impl LongestLived {
    /// Takes note of one more soup, and of when it settled if it did.
    pub fn add(&mut self, soup: u64, settling_time: Option<u64>) {
        self.among += 1;
        settling_time.into_iter().for_each(|time| self.insert((soup, time)));
    }

    pub fn merge(&mut self, other: &LongestLived) {
        self.among += other.among;
        other.soups.iter().for_each(|&entry| self.insert(entry));
    }

    fn insert(&mut self, entry: (u64, u64)) {
        let rank = |&(soup, time): &(u64, u64)| (Reverse(time), soup);
        self.soups.insert(self.soups.partition_point(|other| rank(other) < rank(&entry)), entry);
        self.soups.truncate(KEPT);
    }
}
