//! A world that can go back.
//!
//! Few rules can be run backward, so going back runs forward again from a checkpoint. Those few
//! also go back past the start.

use std::time::{Duration, Instant};

use cellarium_core::{BigInt, BigUint, Snapshot};
use cellarium_engine::{Error, Options, World};

use super::past::{self, Past};

/// How often a running world is remembered, which bounds the time that going back takes.
const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(1);
/// Past this many moments, every other checkpoint is forgotten.
const MAX_MOMENTS: usize = 512;

/// The world as it was before an edit, or else at a checkpoint from which it ran on.
struct Moment {
    snapshot: Snapshot,
    is_edit: bool,
}

pub struct Timeline {
    pub world: World,
    pub engine: Options,
    /// The generations that are on show above a line. `None` unless the world is one.
    pub line_past: Option<Past>,
    past: Vec<Moment>,
    /// The world's number for generation 0, which going back past it raises by whole periods of the rule.
    origin: BigInt,
    remembered: Instant,
}

impl Timeline {
    pub fn new(start: &Snapshot, engine: Options) -> Result<Timeline, Error> {
        let world = World::new(start, &engine)?;
        let (line_past, origin) = (Past::of(start, None), BigInt::ZERO);
        Ok(Timeline {
            world,
            engine,
            line_past,
            past: Vec::new(),
            origin,
            remembered: Instant::now(),
        })
    }

    /// The generation, which is negative before 0.
    pub fn generation(&self) -> BigInt {
        self.world.signed_generation() - &self.origin
    }

    /// The present. In place of a negative generation, it has one that the rule treats alike.
    pub fn snapshot(&self) -> Snapshot {
        self.world.snapshot().at(self.generation().to_biguint().unwrap_or(self.world.generation()))
    }

    pub fn advance(&mut self, generations: &BigUint) -> Result<(), Error> {
        let is_running = self.run_start() < self.past.len();
        if !is_running || self.remembered.elapsed() > CHECKPOINT_INTERVAL {
            self.remember(Moment { snapshot: self.world.snapshot(), is_edit: false });
        }
        match &mut self.line_past {
            Some(past) => past.advance(&mut self.world, generations),
            None => self.world.advance(generations),
        }
    }

    /// Call this before changing the world's cells, once for each step of undoing.
    pub fn begin_edit(&mut self) {
        self.remember(Moment { snapshot: self.world.snapshot(), is_edit: true });
    }

    /// Edits the world by putting another in its place.
    pub fn replace(&mut self, edited: &Snapshot) -> Result<(), Error> {
        let world = World::new(edited, &self.engine)?;
        self.begin_edit();
        self.world = world;
        self.line_past = Past::of(edited, self.line_past.take());
        Ok(())
    }

    /// Goes back some generations, but not past an edit; or, right after an edit, undoes it.
    /// Says whether there was anywhere to go.
    pub fn back(&mut self, generations: &BigUint) -> Result<bool, Error> {
        let now = self.world.generation();
        let wanted = &now - generations.min(&now);
        let start = self.run_start();
        let earlier =
            (start..self.past.len()).filter(|&at| self.past[at].snapshot.generation < now);
        // A line starts earlier, so that the rows above it are run again too.
        let lead = BigUint::from(if self.line_past.is_some() { past::DEPTH } else { 0 });
        let last_in_time =
            earlier.clone().rfind(|&at| &self.past[at].snapshot.generation + &lead <= wanted);
        // Failing that, the oldest checkpoint since the last edit; failing that, the edit itself.
        let Some(index) = last_in_time.or(earlier.min()).or(start.checked_sub(1)) else {
            return self.reverse(generations);
        };
        let Moment { snapshot, is_edit } = &self.past[index];
        let mut world = World::new(snapshot, &self.engine)?;
        let replayed = &wanted - (&snapshot.generation).min(&wanted);
        let mut line_past = Past::of(snapshot, self.line_past.clone());
        match &mut line_past {
            _ if *is_edit => {}
            Some(past) => past.advance(&mut world, &replayed)?,
            None => world.advance(&replayed)?,
        }
        (self.world, self.line_past) = (world, line_past);
        self.past.truncate(if *is_edit { index } else { index + 1 });
        Ok(true)
    }

    /// Runs the rule backward from the start, which makes a new start. Says whether the rule can.
    fn reverse(&mut self, generations: &BigUint) -> Result<bool, Error> {
        let mut earlier = World::new(&self.world.snapshot(), &self.engine)?;
        match earlier.rewind(generations) {
            Err(Error::Irreversible { .. }) => return Ok(false),
            other => other?,
        }
        self.world = World::new(&earlier.snapshot(), &self.engine)?;
        self.origin += self.world.signed_generation() - earlier.signed_generation();
        self.past.clear();
        Ok(true)
    }

    /// Goes back to the last edit, or to the start.
    pub fn rewind(&mut self) -> Result<(), Error> {
        let now = self.world.generation();
        let has_run = self.past[self.run_start()..].iter().any(|it| it.snapshot.generation < now);
        if has_run { self.back(&now).map(drop) } else { Ok(()) }
    }

    /// The index in `past` at which the checkpoints since the last edit begin.
    fn run_start(&self) -> usize {
        self.past.iter().rposition(|moment| moment.is_edit).map_or(0, |edit| edit + 1)
    }

    fn remember(&mut self, moment: Moment) {
        if self.past.len() >= MAX_MOMENTS {
            // The first checkpoint of each run stays, since nothing else leads to that run.
            let mut streak = 0;
            self.past.retain(|moment| {
                streak = if moment.is_edit { 0 } else { streak + 1 };
                streak == 0 || streak % 2 == 1
            });
            self.past.drain(..self.past.len().saturating_sub(MAX_MOMENTS - 1));
        }
        self.past.push(moment);
        self.remembered = Instant::now();
    }
}
