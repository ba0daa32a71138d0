//! Steering a long run: cutting it into strides, and between them changing engine, skipping
//! cycles and reporting progress.

use std::time::Instant;

use cellarium_core::{Automaton, BigInt, BigUint, Point, Snapshot, State};

use crate::cycle::{CycleDetector, LEAST_INTERVAL, Repeat};
use crate::engine::Engine;
use crate::in_place::InPlace;
use crate::leaps::{Attempt, FIRST_STRIDE, Leaps, STRIDE_TIME, can_leap, float, has_room};
use crate::race::{Clock, Race};
use crate::reference::Reference;
use crate::{EngineKind, Error, Options, Tiles};

/// On a calm pattern, leaps start at up to 2 to this power.
const CALM_STRIDE: u64 = 8;

/// With fewer tiles than this, a step of under 32 generations is over too soon to be worth timing.
const FEW_TILES: usize = 256;

enum Current {
    Reference(Reference),
    Tiles(Box<Tiles>),
    InPlace(Box<InPlace>),
    Hashlife(Box<Leaps>),
}

/// What lies ahead of a stride.
struct Course<'a> {
    /// The generations until the run must stop, at its end or to look for a cycle.
    most: BigUint,
    /// The length of the step that was asked for.
    step: &'a BigUint,
    /// The generations that are likely to follow, in this step and later ones.
    expected: f64,
}

#[doc(hidden)]
pub struct EngineSwitch {
    pub automaton: Automaton,
    pub options: Options,
    current: Current,
    /// Present while `auto` has both engines to choose from.
    race: Option<Race>,
    /// In a race that `tiles` leads, the `hashlife` that follows it.
    scout: Option<Box<Leaps>>,
    /// The next stride of `tiles` is about 2 to this power.
    stride: u64,
    /// The generations that earlier steps ran. As many again are expected.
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
        let hashlife = || Current::Hashlife(Leaps::new(start, options));
        let races = options.engine == EngineKind::Auto && can_leap(&start.automaton);
        let cells = float(&start.pattern.population());
        let (mut race, hashlife_leads) = races.then(|| Race::new(start, cells)).unzip();
        let current = match options.engine {
            EngineKind::Reference => Current::Reference(Reference::new(start, options)?),
            EngineKind::Hashlife if can_leap(&start.automaton) => hashlife(),
            _ if hashlife_leads == Some(true) => hashlife(),
            _ => match on_tiles(start, options) {
                Err(error) if is_too_much(&error) && race.take().is_some() => hashlife(),
                tiles => tiles?,
            },
        };
        let mut scout = None;
        if let (Some(race), Current::Tiles(tiles)) = (&mut race, &current) {
            race.note_start(start, tiles, cells);
            scout = Some(Leaps::new(start, options));
        }
        let (automaton, options) = (start.automaton.clone(), options.clone());
        Ok(EngineSwitch {
            automaton,
            options,
            current,
            race,
            scout,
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
            Current::Hashlife(leaps) => &leaps.engine,
        }
    }

    fn engine_mut(&mut self) -> &mut dyn Engine {
        match &mut self.current {
            Current::Reference(engine) => engine,
            Current::Tiles(engine) => &mut **engine,
            Current::InPlace(engine) => &mut **engine,
            Current::Hashlife(leaps) => &mut leaps.engine,
        }
    }

    /// Changes one cell, on the other engine if this one has no room for it.
    pub fn set(&mut self, at: Point, state: State) -> Result<(), Error> {
        (self.cycle, self.scout) = (None, None);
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
        if let Current::Tiles(tiles) = &mut self.current
            && is_short
            && (self.race.is_none() || tiles.tiles() < FEW_TILES)
        {
            self.scout = None;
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
            let course = Course {
                most: stop - &now,
                step: generations,
                expected: float(&left) + self.history,
            };
            let ran = self.stride(course);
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
        self.history += float(generations);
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

    /// Runs some of a course, and decides what runs the rest.
    fn stride(&mut self, mut course: Course) -> Result<(), Error> {
        if let Current::Hashlife(_) = self.current {
            return self.leap(&course);
        }
        // Tiles take passes of three or four generations, and a shorter one wakes them all.
        let length = course.most.clone().min(BigUint::from(3u8) << (self.stride - 2));
        let started = Instant::now();
        self.engine_mut().advance(&length)?;
        let time = self.clock.since(started, EngineKind::Tiles, float(&length));
        let may_grow = self
            .race
            .as_mut()
            .is_none_or(|race| race.tiles_ran(float(&length), time.as_secs_f64()));
        self.stride +=
            u64::from(may_grow && time < STRIDE_TIME && course.most.bits() > self.stride);
        (course.expected, course.most) = (course.expected - float(&length), course.most - length);
        if self.race.is_some() {
            self.renew_scout(&mut course)?;
            self.run_scout(&course)?;
        } else if self.options.engine == EngineKind::Hashlife
            && has_room(&self.automaton, self.engine())
        {
            self.current = Current::Hashlife(self.leaps_from_here(&mut course)?);
        }
        Ok(())
    }

    /// A `hashlife` with the present cells. It would have to learn ash anew for each of its first short
    /// leaps, so there `tiles` runs the odd generations of the course instead.
    fn leaps_from_here(&mut self, course: &mut Course) -> Result<Box<Leaps>, Error> {
        let stride = if self.is_calm() { self.stride.min(CALM_STRIDE) } else { FIRST_STRIDE };
        if stride > FIRST_STRIDE {
            let odd = &course.most % (1u32 << stride);
            self.engine_mut().advance(&odd)?;
            course.most -= odd;
        }
        let mut leaps = Leaps::new(&self.snapshot(), &self.options);
        leaps.stride = stride;
        Ok(leaps)
    }

    fn is_calm(&self) -> bool {
        matches!(&self.current, Current::Tiles(tiles) if tiles.is_calm())
    }

    /// Sends a scout from the present if there is none, or if the pattern has calmed since the scout's generation.
    fn renew_scout(&mut self, course: &mut Course) -> Result<(), Error> {
        let (Some(race), Current::Tiles(tiles)) = (&mut self.race, &self.current) else {
            return Ok(());
        };
        if (self.scout.is_none() || race.has_calmed() && tiles.is_calm())
            && race.is_scout_due()
            && race.can_afford_scout(course.expected, float(&tiles.population()))
            && has_room(&self.automaton, &**tiles)
        {
            race.send_scout();
            self.scout = None;
            self.scout = Some(self.leaps_from_here(course)?);
        }
        Ok(())
    }

    /// Gives the scout its turn, if one is due. It takes the lead if it catches up, and is dropped if it fails.
    fn run_scout(&mut self, course: &Course) -> Result<(), Error> {
        let (Some(race), Current::Tiles(tiles)) = (&mut self.race, &self.current) else {
            return Ok(());
        };
        let Some(mut turn) =
            self.scout.as_ref().and_then(|_| race.turn(course.expected, float(course.step)))
        else {
            return Ok(());
        };
        let memory = self.options.memory.saturating_sub(tiles.bytes());
        let Some(mut scout) = self.scout.take().filter(|scout| scout.engine.bytes() <= memory)
        else {
            return Ok(());
        };
        scout.engine.limit_memory(memory);
        let front = tiles.generation();
        while scout.engine.generation() < front {
            // It must show its pace at steps of the length that is asked for.
            let most = (&front + &course.most - scout.engine.generation()).min(course.step.clone());
            let means = (&self.options, &*self.clock);
            let Ok((attempt, time)) = scout.attempt(&most, course.expected, |_| turn, means) else {
                return Ok(self.options.cancel.check()?);
            };
            race.scout_took(time);
            turn -= time;
            match attempt {
                Attempt::Done { generations, whole } => race.scout_leapt(generations, whole),
                Attempt::NearEdge => return Ok(()),
                Attempt::OutOfTime => break,
            }
        }
        if scout.engine.generation() < front {
            self.scout = Some(scout);
        } else {
            race.overtake(float(&tiles.population()));
            scout.engine.limit_memory(self.options.memory);
            self.current = Current::Hashlife(scout);
        }
        Ok(())
    }

    /// Has a leading `hashlife` try a leap, and hands over to `tiles` if that is too slow or near an edge.
    fn leap(&mut self, course: &Course) -> Result<(), Error> {
        let Current::Hashlife(leaps) = &mut self.current else { return Ok(()) };
        let allowance = |length| {
            self.race.as_ref().map_or(f64::INFINITY, |race| race.allowance(length, course.expected))
        };
        let means = (&self.options, &*self.clock);
        match (leaps.attempt(&course.most, course.expected, allowance, means)?, &mut self.race) {
            ((Attempt::NearEdge, _), _) => self.start_tiles()?,
            ((Attempt::Done { generations, .. }, time), Some(race)) => {
                race.leader_ran(generations, time)
            }
            ((Attempt::OutOfTime, time), Some(race)) => {
                race.leader_ran(0.0, time);
                if !race.excuse(float(&leaps.engine.population())) {
                    self.fall_back()?;
                }
            }
            (_, None) => {}
        }
        Ok(())
    }

    /// Hands over to `tiles`, and keeps `hashlife` as its scout if there is memory for both.
    fn fall_back(&mut self) -> Result<(), Error> {
        let Current::Hashlife(leaps) = &self.current else { return Ok(()) };
        let mut rest = self.options.clone();
        rest.memory = rest.memory.saturating_sub(leaps.engine.bytes());
        let Ok(mut tiles) = Tiles::new(&self.snapshot(), &rest) else { return self.start_tiles() };
        tiles.limit_memory(self.options.memory);
        if let Current::Hashlife(leaps) =
            std::mem::replace(&mut self.current, Current::Tiles(Box::new(tiles)))
        {
            self.scout = Some(leaps);
        }
        self.stride = FIRST_STRIDE;
        self.race.iter_mut().for_each(Race::fall_back);
        Ok(())
    }

    /// Hands over to the other engine if the one that failed was in a race, which is then over.
    fn recover(&mut self, ran: Result<(), Error>) -> Result<(), Error> {
        let Err(error) = ran else { return Ok(()) };
        // The scout may hold the memory that `tiles` lacks.
        if matches!(error, Error::OutOfMemory { .. }) && self.scout.take().is_some() {
            return Ok(());
        }
        // A leaf's rim holds neighborhoods that never occur, which a plugin may reject.
        let is_doubtful = matches!((&error, &self.current), (Error::Rule(_), Current::Hashlife(_)));
        if !(is_too_much(&error) || is_doubtful) || self.race.take().is_none() {
            return Err(error);
        }
        match &self.current {
            Current::Hashlife(leaps) if leaps.engine.has_started() => {
                self.start_tiles().map_err(|_| error)
            }
            _ => {
                self.start_hashlife(&self.snapshot());
                Ok(())
            }
        }
    }

    fn start_hashlife(&mut self, start: &Snapshot) {
        self.current = Current::Hashlife(Leaps::new(start, &self.options));
        (self.scout, self.stride) = (None, FIRST_STRIDE);
    }

    /// If it fails, the cells are left with a `hashlife` that has not started.
    fn start_tiles(&mut self) -> Result<(), Error> {
        // The old engine's memory is freed before the new one takes any.
        let snapshot = self.snapshot();
        self.start_hashlife(&snapshot);
        self.current = on_tiles(&snapshot, &self.options)?;
        self.race.iter_mut().for_each(Race::fall_back);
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

fn is_too_much(error: &Error) -> bool {
    matches!(error, Error::OutOfMemory { .. } | Error::TooFar(_))
}
