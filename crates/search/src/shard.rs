//! One part of a job that is split among machines.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// The most parts that a job may be split into.
pub const MAX_SHARDS: u64 = 1_000_000;

/// Part I of N, counting from 1, and written `I/N`. The parts are consecutive and equal in size.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Shard {
    pub(crate) number: u64,
    pub(crate) count: u64,
}

/// Text that is no [`Shard`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{0}` is no shard; write I/N, like 2/8, with I from 1 to N and N at most {MAX_SHARDS}")]
pub struct ShardError(String);

impl Shard {
    /// This part of 0..`total`.
    pub(crate) fn of(self, total: u64) -> Range<u64> {
        let cut =
            |parts: u64| (u128::from(total) * u128::from(parts) / u128::from(self.count)) as u64;
        cut(self.number - 1)..cut(self.number)
    }
}

impl Default for Shard {
    /// The whole job.
    fn default() -> Shard {
        Shard { number: 1, count: 1 }
    }
}

impl FromStr for Shard {
    type Err = ShardError;

    fn from_str(text: &str) -> Result<Shard, ShardError> {
        let read = |(number, count): (&str, &str)| {
            Some(Shard { number: number.trim().parse().ok()?, count: count.trim().parse().ok()? })
        };
        let exists =
            |shard: &Shard| (1..=shard.count).contains(&shard.number) && shard.count <= MAX_SHARDS;
        text.split_once('/').and_then(read).filter(exists).ok_or_else(|| ShardError(text.into()))
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}/{}", self.number, self.count)
    }
}

impl TryFrom<String> for Shard {
    type Error = ShardError;

    fn try_from(text: String) -> Result<Shard, ShardError> {
        text.parse()
    }
}

impl From<Shard> for String {
    fn from(shard: Shard) -> String {
        shard.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shards_cover_a_job_exactly_once() {
        for (total, count) in [(10, 3), (2, 5), (u64::MAX, 7)] {
            let parts: Vec<_> =
                (1..=count).map(|number| Shard { number, count }.of(total)).collect();
            assert!(parts.windows(2).all(|pair| pair[0].end == pair[1].start));
            assert_eq!((parts[0].start, parts[parts.len() - 1].end), (0, total));
        }
    }
}
