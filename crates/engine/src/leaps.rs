//! Running `hashlife` in leaps that grow, each of which may be broken off and taken up again.

use std::time::{Duration, Instant};

use cellarium_core::topology::Seam;
use cellarium_core::{Automaton, BigUint, Canceled, Snapshot};
use num_traits::{CheckedSub, ToPrimitive};

use crate::engine::Engine;
use crate::hashlife::Hashlife;
use crate::race::Clock;
use crate::{EngineKind, Error, Options};

/// Strides and leaps start at 2 to this power.
pub(crate) const FIRST_STRIDE: u64 = 5;

/// They double until they take this long. Longer ones would make progress and hand-overs lag.
pub(crate) const STRIDE_TIME: Duration = Duration::from_millis(250);

/// However slow, a leap is at least 2 to minus this power of the generations run so far.
const LEAST_SHARE: u64 = 4;

/// `hashlife` runs only while the grid's edges are this many generations away.
const LEAST_ROOM: u32 = 64;

/// A run that fills its memory this often in its first hundredth is forgetting what it needs, and
/// would never end.
const MAX_EARLY_COLLECTIONS: u64 = 1000;

pub(crate) struct Leaps {
    pub engine: Hashlife,
    automaton: Automaton,
    /// The next leap is 2 to this power.
    pub stride: u64,
    /// The time that has gone into a leap that was broken off.
    pending: Duration,
}

/// How an attempt at a leap ended.
pub(crate) enum Attempt {
    /// It ran some generations. All attempts at them took the `whole` time.
    Done {
        generations: f64,
        whole: f64,
    },
    OutOfTime,
    NearEdge,
}

impl Leaps {
    pub fn new(start: &Snapshot, options: &Options) -> Box<Leaps> {
        let (engine, automaton) = (Hashlife::new(start, options), start.automaton.clone());
        Box::new(Leaps { engine, automaton, stride: FIRST_STRIDE, pending: Duration::ZERO })
    }

    /// Tries the next leap on the way to `most` of the `expected` generations, for as many seconds as
    /// `allowance` gives for its length. It also says how many it took.
    pub fn attempt(
        &mut self,
        most: &BigUint,
        expected: f64,
        allowance: impl FnOnce(f64) -> f64,
        (options, clock): (&Options, &dyn Clock),
    ) -> Result<(Attempt, f64), Error> {
        let mut length = self.engine.next_leap(most, self.stride);
        match room(&self.automaton, &self.engine) {
            room if is_cramped(&room) => return Ok((Attempt::NearEdge, 0.0)),
            Some(room) if room < length => {
                (length, self.stride) = (BigUint::from(1u8) << (room.bits() - 1), room.bits());
            }
            _ => {}
        }
        let (started, before) = (Instant::now(), self.engine.leapt());
        let has_barely_begun = 100.0 * float(&(&before + &length)) < expected;
        self.engine.max_collections =
            if has_barely_begun { MAX_EARLY_COLLECTIONS } else { u64::MAX };
        let cancel = match Duration::try_from_secs_f64(allowance(float(&length)).max(0.0)) {
            Ok(time) => clock.limit(&options.cancel, time, float(&length)),
            Err(_) => options.cancel.clone(),
        };
        let ran = Error::guarding(&cancel, || self.engine.run(&length, &cancel));
        let time = clock.since(started, EngineKind::Hashlife, float(&length));
        self.pending += time;
        if let Err(Error::Canceled(Canceled::OutOfTime)) = ran {
            options.cancel.check()?;
            return Ok((Attempt::OutOfTime, time.as_secs_f64()));
        }
        ran?;
        let whole = std::mem::take(&mut self.pending);
        let may_grow =
            whole < STRIDE_TIME || self.stride + LEAST_SHARE < self.engine.leapt().bits();
        self.stride += u64::from(may_grow && most.bits() > self.stride);
        Ok((
            Attempt::Done { generations: float(&length), whole: whole.as_secs_f64() },
            time.as_secs_f64(),
        ))
    }
}

/// Whether `hashlife` can run the automaton while the pattern is clear of the grid's edges.
pub(crate) fn can_leap(automaton: &Automaton) -> bool {
    let topology = automaton.topology();
    Hashlife::runs(automaton.rule())
        && (topology.size().is_unbounded() || topology.seam() != Seam::Arbitrary)
}

/// Whether `hashlife` could take over the cells of an engine.
pub(crate) fn has_room(automaton: &Automaton, engine: &dyn Engine) -> bool {
    can_leap(automaton) && !is_cramped(&room(automaton, engine))
}

fn is_cramped(room: &Option<BigUint>) -> bool {
    room.as_ref().is_some_and(|room| *room < LEAST_ROOM.into())
}

/// For how many generations the pattern cannot feel the grid's edges. `None` is for ever.
fn room(automaton: &Automaton, engine: &dyn Engine) -> Option<BigUint> {
    let size = automaton.topology().size();
    let bounds = (!size.is_unbounded()).then(|| engine.bounds())??;
    let grid = size.rect();
    let across = size.width.map(|_| (&bounds.x - grid.x).min(grid.right() - bounds.right()));
    let down = size.height.map(|_| (&bounds.y - grid.y).min(grid.bottom() - bounds.bottom()));
    let gap = across.into_iter().chain(down).min()?.to_biguint().unwrap_or_default();
    Some((gap / automaton.rule().range()).checked_sub(&1u8.into()).unwrap_or_default())
}

/// The number, kept far enough from infinity to calculate with.
pub(crate) fn float(number: &BigUint) -> f64 {
    number.to_f64().unwrap_or(f64::MAX).min(1e100)
}
