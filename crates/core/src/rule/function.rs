//! Transitions whose domain is too large to enumerate.

use std::fmt;
use std::sync::RwLock;

use foldhash::HashMap;

use crate::{Digest, Point, State, Transform, ledger};

/// The answers are forgotten when they take about this many bytes, so that memory stays bounded.
const MEMO_BYTES: usize = 64 << 20;

/// Why a [`Function`] gave no state. The text names the input that caused it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct FunctionError(pub String);

type Callback = Box<dyn Fn(&[State]) -> Result<State, FunctionError> + Send + Sync>;

/// A transition that asks a function about each neighborhood as it first occurs.
pub struct Function {
    states: usize,
    offsets: Vec<Point>,
    by_count: bool,
    digest: Digest,
    source: Callback,
    memo: RwLock<HashMap<Box<[State]>, State>>,
}

impl Function {
    /// `source` is given the center's state and then that of each of the `neighbors`. It must
    /// always give the same answer. If `by_count`, the neighbors' states come sorted. Its
    /// answers are too many to digest, so `digest` is that of whatever decides them.
    pub fn new(
        states: usize,
        neighbors: &[Point],
        by_count: bool,
        digest: Digest,
        source: impl Fn(&[State]) -> Result<State, FunctionError> + Send + Sync + 'static,
    ) -> Function {
        let offsets = [Point::ORIGIN].iter().chain(neighbors).copied().collect();
        Function {
            states,
            offsets,
            by_count,
            digest,
            source: Box::new(source),
            memo: RwLock::default(),
        }
    }

    /// The number of states.
    pub fn states(&self) -> usize {
        self.states
    }

    /// The center, then the neighbors.
    pub fn offsets(&self) -> &[Point] {
        &self.offsets
    }

    /// The next state, given the state at each of the [`offsets`](Function::offsets).
    pub fn next(&self, cells: &[State]) -> Result<State, FunctionError> {
        let mut key: Box<[State]> = cells.into();
        if self.by_count {
            key[1..].sort_unstable();
        }
        if let Some(state) = self.memo.read().ok().and_then(|memo| memo.get(&key).copied()) {
            return Ok(state);
        }
        let state = (self.source)(&key)?;
        if usize::from(state) >= self.states {
            return Err(FunctionError(format!(
                "the rule turns {key:?} into unknown state {state}"
            )));
        }
        if let Ok(mut memo) = self.memo.write() {
            let bytes = memo.len() * (key.len() + 48);
            // A map that grows needs room for itself twice over.
            if bytes > MEMO_BYTES || !ledger::has_room(2 * bytes) {
                memo.clear();
            }
            memo.insert(key, state);
        }
        Ok(state)
    }

    pub(super) fn digest(&self) -> Digest {
        self.digest
    }

    pub(super) fn obeys(&self, transform: Transform) -> bool {
        self.by_count && transform.keeps(&self.offsets)
    }
}

impl fmt::Debug for Function {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Function").field("offsets", &self.offsets).finish_non_exhaustive()
    }
}
