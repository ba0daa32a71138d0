//! Why a census, a merge or a sweep fails.

use std::io;
use std::path::PathBuf;

use cellarium_core::Canceled;
use cellarium_core::soup::SoupError;

/// The most soups or rules in a search, and the largest budget. JSON readers keep such numbers exactly.
pub const MAX_COUNT: u64 = 1_000_000_000_000_000;

/// Why a census, a merge or a sweep failed. Files that were there are as they were.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages say it")]
pub enum Error {
    #[error(transparent)]
    Engine(#[from] cellarium_engine::Error),
    #[error(transparent)]
    Notation(#[from] cellarium_notation::Error),
    #[error(transparent)]
    Soup(#[from] SoupError),
    #[error(transparent)]
    Classify(#[from] cellarium_analysis::classify::Error),
    #[error(transparent)]
    Write(#[from] io::Error),
    #[error("soups run on the infinite plane, but {0} has edges; leave the grid out")]
    Bounded(String),
    #[error(
        "{0} has chance, so its soups leave no fixed objects to count; sweep can measure what they come to"
    )]
    Chance(String),
    #[error(
        "`{0}` is no range of a parameter; write it like 0.1..0.5 or 1..3 by 0.25, from low to high"
    )]
    ParameterRange(String),
    #[error("`{option}` must be from 1 to {MAX_COUNT}, not {value}")]
    Count { option: &'static str, value: u64 },
    #[error("cannot read {}: {cause}", .path.display())]
    Read { path: PathBuf, cause: String },
    #[error("will not overwrite {}: {cause}; choose another file, or delete this one", .path.display())]
    Occupied { path: PathBuf, cause: String },
    #[error("cannot merge {} with {}: {cause}", .later.display(), .earlier.display())]
    Unmergeable { earlier: PathBuf, later: PathBuf, cause: String },
    #[error("{place}: {cause}")]
    At { place: String, cause: Box<Error> },
    #[error(
        "that is more than {MAX_COUNT} rules; narrow the range, or draw some from it with --random"
    )]
    TooManyRules,
    #[error("its rule is {other}, but the first soup's is {first}; give one rule for all of them")]
    TwoRules { first: String, other: String },
    #[error(
        "a soup must be at generation 0 under a rule whose background takes time to begin its cycle"
    )]
    LateSoup,
    #[error("the pattern is too large to be a soup; try classify")]
    HugeSoup,
    #[error("`{0}` and `{1}` cannot be used together")]
    Together(&'static str, &'static str),
    #[error("the soups of this census cannot be made again from a seed")]
    Unseeded,
    #[error("bad `where`: {0}")]
    Where(String),
    #[error("bad `sort`: {0}")]
    Sort(String),
    #[error("cannot save a stamp collection as {}; give a file whose name ends in .rle or .mc", .0.display())]
    StampFile(PathBuf),
    #[error("{0}")]
    Detector(String),
    #[error("there are no {0}")]
    Nothing(&'static str),
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// The same error, said to have arisen at `place`.
    pub(crate) fn at(self, place: impl ToString) -> Error {
        Error::At { place: place.to_string(), cause: Box::new(self) }
    }
}

/// Options that cannot be met, with `advice` on what to change.
pub(crate) fn refusal(cause: impl std::fmt::Display, advice: impl Into<String>) -> Error {
    cellarium_notation::Error::new(cause).advise(advice).into()
}

impl From<Canceled> for Error {
    fn from(canceled: Canceled) -> Error {
        Error::Engine(canceled.into())
    }
}

/// `value`, if it is a sensible number of soups, generations or cells.
pub(crate) fn count(option: &'static str, value: u64) -> Result<u64, Error> {
    if (1..=MAX_COUNT).contains(&value) { Ok(value) } else { Err(Error::Count { option, value }) }
}
