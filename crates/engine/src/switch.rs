//! Steering a long run: cutting it into strides, and between them changing engine, skipping
//! cycles and reporting progress.

use std::time::{Duration, Instant};

use cellarium_core::topology::Seam;
use cellarium_core::{Automaton, BigInt, BigUint, Canceled, Point, Snapshot, State};
use num_traits::{CheckedSub, ToPrimitive};

use crate::cycle::{CycleDetector, LEAST_INTERVAL, Repeat};
use crate::engine::Engine;
use crate::hashlife::Hashlife;
use crate::in_place::InPlace;
use crate::race::{Clock, Race};
use crate::reference::Reference;
use crate::{EngineKind, Error, Options, Tiles};

/// Strides start at 2 to this power, and `tiles` runs a step no longer than that unwatched.
const FIRST_STRIDE: u64 = 5;

/// On a calm pattern, leaps start at up to 2 to this power.
const CALM_STRIDE: u64 = 8;

/// Strides double until they take this long. Longer ones would make progress and hand-overs lag.
const STRIDE_TIME: Duration = Duration::from_millis(250);

/// However slow, a leap is at least 2 to minus this power of the generations run so far.
const LEAST_SHARE: u64 = 4;

/// A pattern with this many cells, and more of them for each distinct square than a block holds,
/// is cheaper to start on `hashlife` than to spread out into tiles.
const REPETITIVE_CELLS: f64 = 250_000.0;

/// `hashlife` takes over only if the grid's edges are this many generations away.
const LEAST_ROOM: u32 = 64;

/// A run that fills its memory this often in its first hundredth is forgetting what it needs, and
/// would never end.
const MAX_EARLY_COLLECTIONS: u64 = 1000;

enum Current {
    Reference(Reference),
    Tiles(Box<Tiles>),
    InPlace(Box<InPlace>),
    Hashlife(Box<Hashlife>),
}

#[doc(hidden)]
pub struct EngineSwitch {
    pub automaton: Automaton,
    pub options: Options,
    current: Current,
    /// Present while `auto` has both engines to choose from.
    race: Option<Race>,
    /// The next stride is 2 to this power.
    stride: u64,
    /// The generations that earlier long steps ran. As many again are expected.
    history: f64,
    cycle: Option<Repeat>,
    clock: Box<dyn Clock>,
}

#[doc(hidden)]
impl EngineSwitch {
    pub fn new(
        start: &Snapshot,
        options: &Options,
        clock: Box<dyn Clock>,
    ) -> Result<EngineSwitch, Error> {
        let hashlife = || Current::Hashlife(Box::new(Hashlife::new(start, options)));
        let cells = float(&start.pattern.population());
        let races = options.engine == EngineKind::Auto && can_leap(&start.automaton);
        let repetitive = cells > REPETITIVE_CELLS.max(64.0 * start.pattern.tree().size() as f64);
        let mut race = races.then(|| Race::new(cells));
        let current = match options.engine {
            EngineKind::Reference => Current::Reference(Reference::new(start, options)?),
            EngineKind::Hashlife if can_leap(&start.automaton) => hashlife(),
            _ if races && repetitive => hashlife(),
            _ => match on_tiles(start, options) {
                Err(error) if is_too_much(&error) && race.take().is_some() => hashlife(),
                tiles => tiles?,
            },
        };
        let (automaton, options) = (start.automaton.clone(), options.clone());
        Ok(EngineSwitch {
            automaton,
            options,
            current,
            race,
            stride: FIRST_STRIDE,
            history: 0.0,
            cycle: None,
            clock,
        })
    }

    pub fn engine(&self) -> &dyn Engine {
        match &self.current {
            Current::Reference(engine) => engine,
            Current::Tiles(engine) => &**engine,
            Current::InPlace(engine) => &**engine,
            Current::Hashlife(engine) => &**engine,
        }
    }

    fn engine_mut(&mut self) -> &mut dyn Engine {
        match &mut self.current {
            Current::Reference(engine) => engine,
            Current::Tiles(engine) => &mut **engine,
            Current::InPlace(engine) => &mut **engine,
            Current::Hashlife(engine) => &mut **engine,
        }
    }

    /// Changes one cell, on the other engine if this one has no room for it.
    pub fn set(&mut self, at: Point, state: State) -> Result<(), Error> {
        self.cycle = None;
        let set = self.engine_mut().set(at, state);
        if set.is_ok() {
            return set;
        }
        self.recover(set)?;
        self.engine_mut().set(at, state)
    }

    pub fn snapshot(&self) -> Snapshot {
        Snapshot::new(self.automaton.clone(), self.engine().pattern())
            .at(self.engine().generation())
    }

    pub fn advance(
        &mut self,
        generations: &BigUint,
        watch: &mut dyn FnMut(&BigUint),
    ) -> Result<(), Error> {
        let end = self.engine().generation() + generations;
        let is_short = generations.bits() <= FIRST_STRIDE;
        if let (true, Current::Tiles(tiles)) = (is_short, &mut self.current) {
            let ran = tiles.advance(generations);
            if ran.is_ok() {
                return ran;
            }
            self.recover(ran)?;
        }

        let mut detector = None;
        let mut now = self.engine().generation();
        while now < end {
            let left = &end - &now;
            if let Some(cycle) = &self.cycle
                && left >= cycle.period
                && left >= LEAST_INTERVAL.into()
            {
                // The part of a cycle comes first, while the cells are still within reach.
                let cycle = cycle.clone();
                self.advance(&(&left % &cycle.period), watch)?;
                self.skip(&cycle, left / &cycle.period);
                break;
            }
            if detector.is_none() && self.may_skip() && left > (16 * LEAST_INTERVAL).into() {
                detector = Some(CycleDetector::new(&self.automaton, &now));
            }
            let stop = detector.as_ref().map_or(&end, |detector| (&detector.next).min(&end));
            let ran = self.stride(stop - &now, float(&left) + self.history);
            self.recover(ran)?;
            now = self.engine().generation();
            if let Some(due) =
                detector.as_mut().filter(|detector| detector.next == now && now < end)
            {
                self.cycle = due.look(self.engine(), &self.options);
                detector.take_if(|_| self.cycle.is_some());
            }
            watch(&now);
        }
        self.history += if is_short { 0.0 } else { float(generations) };
        Ok(())
    }

    /// Whether to look for a cycle. On the open plane, `hashlife` does better.
    fn may_skip(&self) -> bool {
        let leaps = self.options.engine != EngineKind::Tiles
            && can_leap(&self.automaton)
            && self.automaton.topology().size().is_unbounded();
        self.cycle.is_none() && self.options.engine != EngineKind::Reference && !leaps
    }

    fn skip(&mut self, cycle: &Repeat, times: BigUint) {
        let mut snapshot = self.snapshot();
        snapshot.generation += &cycle.period * &times;
        let times = BigInt::from(times);
        snapshot.pattern = snapshot.pattern.shift(&cycle.shift.0 * &times, &cycle.shift.1 * &times);
        let was_on_tiles = self.engine().kind() == EngineKind::Tiles;
        self.start_hashlife(&snapshot);
        if was_on_tiles {
            // The answer is at hand even if it is too far away for tiles to go on from.
            let _ = self.start_tiles();
        }
    }

    /// Runs at most `most` generations of the `expected`, and decides what runs the next ones.
    fn stride(&mut self, most: BigUint, expected: f64) -> Result<(), Error> {
        let is_whole = most.bits() > self.stride;
        let lengthen = if let Current::Hashlife(hashlife) = &self.current {
            let mut length = hashlife.next_leap(&most, self.stride);
            if let Some(room) = self.room().filter(|room| *room < length) {
                if room < LEAST_ROOM.into() {
                    return self.start_tiles();
                }
                length = BigUint::from(1u8) << (room.bits() - 1);
                self.stride = room.bits();
            }
            self.leap(&length, expected)?
        } else {
            // Tiles take passes of three or four generations, and a shorter one wakes them all.
            let (length, started) =
                (most.clone().min(BigUint::from(3u8) << (self.stride - 2)), Instant::now());
            self.engine_mut().advance(&length)?;
            let time = self.clock.since(started, EngineKind::Tiles, float(&length));
            if self.hashlife_is_due(&length, expected, time) {
                return self.begin_leaping(most - length);
            }
            time < STRIDE_TIME
        };
        self.stride += u64::from(lengthen && is_whole);
        Ok(())
    }

    /// Hands over to `hashlife` for the generations that are `left`. It would have to learn ash
    /// anew for each of its first short leaps, so there `tiles` runs the odd generations instead.
    fn begin_leaping(&mut self, left: BigUint) -> Result<(), Error> {
        let stride = if self.is_calm() { self.stride.min(CALM_STRIDE) } else { FIRST_STRIDE };
        if stride > FIRST_STRIDE {
            self.engine_mut().advance(&(left % (1u32 << stride)))?;
        }
        self.start_hashlife(&self.snapshot());
        self.stride = stride;
        Ok(())
    }

    fn is_calm(&self) -> bool {
        matches!(&self.current, Current::Tiles(tiles) if tiles.is_calm())
    }

    /// Runs `hashlife` for as long as the race allows, and says whether to leap further next time.
    fn leap(&mut self, length: &BigUint, expected: f64) -> Result<bool, Error> {
        let Current::Hashlife(hashlife) = &mut self.current else { return Ok(false) };
        let (started, generations) = (Instant::now(), float(length));
        let has_barely_begun = 100.0 * (float(&hashlife.leapt()) + generations) < expected;
        hashlife.max_collections = if has_barely_begun { MAX_EARLY_COLLECTIONS } else { u64::MAX };
        let allowance = self.race.as_ref().map(|race| race.allowance(generations).max(0.0));
        let cancel = match allowance.and_then(|time| Duration::try_from_secs_f64(time).ok()) {
            Some(time) => self.clock.limit(&self.options.cancel, time, generations),
            None => self.options.cancel.clone(),
        };
        match (Error::guarding(&cancel, || hashlife.run(length, &cancel)), &mut self.race) {
            (Err(Error::Canceled(Canceled::OutOfTime)), Some(race)) => {
                self.options.cancel.check()?;
                if !race.excuse(float(&hashlife.population())) {
                    self.start_tiles()?;
                }
                Ok(false)
            }
            (ran, race) => {
                ran?;
                let time = self.clock.since(started, EngineKind::Hashlife, generations);
                let fair = race
                    .as_mut()
                    .is_none_or(|race| race.hashlife_ran(generations, time.as_secs_f64()));
                Ok(fair
                    && (time < STRIDE_TIME || self.stride + LEAST_SHARE < hashlife.leapt().bits()))
            }
        }
    }

    fn hashlife_is_due(&mut self, ran: &BigUint, expected: f64, time: Duration) -> bool {
        let due = match &mut self.race {
            Some(race) => race.tiles_ran(float(ran), time.as_secs_f64()),
            None => self.options.engine == EngineKind::Hashlife,
        };
        if !due || self.room().is_some_and(|room| room < LEAST_ROOM.into()) {
            return false;
        }
        let population = float(&self.engine().population());
        let (left, is_calm) = (expected - float(ran), self.is_calm());
        self.race.as_mut().is_none_or(|race| race.start_trial(left, population, is_calm))
    }

    /// For how many generations the pattern cannot feel the grid's edges. `None` is for ever.
    fn room(&self) -> Option<BigUint> {
        if !can_leap(&self.automaton) {
            return Some(BigUint::ZERO);
        }
        let size = self.automaton.topology().size();
        let bounds = (!size.is_unbounded()).then(|| self.engine().bounds())??;
        let grid = size.rect();
        let across = size.width.map(|_| (&bounds.x - grid.x).min(grid.right() - bounds.right()));
        let down = size.height.map(|_| (&bounds.y - grid.y).min(grid.bottom() - bounds.bottom()));
        let gap = across.into_iter().chain(down).min()?.to_biguint().unwrap_or_default();
        Some((gap / self.automaton.rule().range()).checked_sub(&1u8.into()).unwrap_or_default())
    }

    /// Hands over to the other engine if the one that failed was in a race, which is then over.
    fn recover(&mut self, ran: Result<(), Error>) -> Result<(), Error> {
        let Err(error) = ran else { return Ok(()) };
        // A leaf's rim holds neighborhoods that never occur, which a plugin may reject.
        let is_doubtful = matches!((&error, &self.current), (Error::Rule(_), Current::Hashlife(_)));
        if !(is_too_much(&error) || is_doubtful) || self.race.take().is_none() {
            return Err(error);
        }
        match &self.current {
            Current::Hashlife(hashlife) if hashlife.has_started() => {
                self.start_tiles().map_err(|_| error)
            }
            _ => {
                self.start_hashlife(&self.snapshot());
                Ok(())
            }
        }
    }

    fn start_hashlife(&mut self, start: &Snapshot) {
        self.current = Current::Hashlife(Box::new(Hashlife::new(start, &self.options)));
        self.stride = FIRST_STRIDE;
    }

    /// If it fails, the cells are left with a `hashlife` that has not started.
    fn start_tiles(&mut self) -> Result<(), Error> {
        // The old engine's memory is freed before the new one takes any.
        let snapshot = self.snapshot();
        self.start_hashlife(&snapshot);
        self.current = on_tiles(&snapshot, &self.options)?;
        Ok(())
    }
}

/// What users know as `tiles`.
fn on_tiles(start: &Snapshot, options: &Options) -> Result<Current, Error> {
    Ok(match start.automaton.rule().definition().random_order {
        Some(_) => Current::InPlace(Box::new(InPlace::new(start, options)?)),
        None => Current::Tiles(Box::new(Tiles::new(start, options)?)),
    })
}

/// Whether `hashlife` can run the automaton while the pattern is clear of the grid's edges.
fn can_leap(automaton: &Automaton) -> bool {
    let topology = automaton.topology();
    Hashlife::runs(automaton.rule())
        && (topology.size().is_unbounded() || topology.seam() != Seam::Arbitrary)
}

fn is_too_much(error: &Error) -> bool {
    matches!(error, Error::OutOfMemory { .. } | Error::TooFar(_))
}

/// The number, kept far enough from infinity to calculate with.
fn float(number: &BigUint) -> f64 {
    number.to_f64().unwrap_or(f64::MAX).min(1e100)
}
