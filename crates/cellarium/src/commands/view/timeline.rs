//! A world that can go back.
//!
//! A rule cannot be run backward, so going back runs forward again from a checkpoint.

use std::time::{Duration, Instant};

use cellarium_core::{BigUint, Snapshot};
use cellarium_engine::{Error, Options, World};

/// How often a running world is remembered, which bounds the time that going back takes.
const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(1);
/// Past this many moments, every other checkpoint is forgotten.
const MAX_MOMENTS: usize = 512;

enum Moment {
    /// The world ran on from this.
    Checkpoint(Snapshot),
    /// This was edited.
    BeforeEdit(Snapshot),
}

pub struct Timeline {
    pub world: World,
    pub engine: Options,
    past: Vec<Moment>,
    remembered: Instant,
}

impl Timeline {
    pub fn new(start: &Snapshot, engine: Options) -> Result<Timeline, Error> {
        let world = World::new(start, &engine)?;
        Ok(Timeline { world, engine, past: Vec::new(), remembered: Instant::now() })
    }

    pub fn advance(&mut self, generations: &BigUint) -> Result<(), Error> {
        let is_running = matches!(self.past.last(), Some(Moment::Checkpoint(_)));
        if !is_running || self.remembered.elapsed() > CHECKPOINT_INTERVAL {
            self.remember(Moment::Checkpoint(self.world.snapshot()));
        }
        self.world.advance(generations)
    }

    /// Call this before changing the world's cells, once for each change that is undone at once.
    pub fn begin_edit(&mut self) {
        self.remember(Moment::BeforeEdit(self.world.snapshot()));
    }

    /// Edits the world by putting another in its place.
    pub fn replace(&mut self, edited: &Snapshot) -> Result<(), Error> {
        let world = World::new(edited, &self.engine)?;
        self.begin_edit();
        self.world = world;
        Ok(())
    }

    /// Goes back some generations, but not past an edit; or, right after an edit, undoes it.
    /// Says whether there was anywhere to go.
    pub fn back(&mut self, generations: &BigUint) -> Result<bool, Error> {
        let now = self.world.generation();
        let wanted = &now - generations.min(&now);
        let run = self.past.iter().enumerate().rev().map_while(|(index, moment)| match moment {
            Moment::Checkpoint(snapshot) => Some((index, snapshot)),
            Moment::BeforeEdit(_) => None,
        });
        let mut from = None;
        for (index, snapshot) in run.filter(|(_, snapshot)| snapshot.generation < now) {
            from = Some((index, snapshot));
            if snapshot.generation <= wanted {
                break;
            }
        }
        if let Some((index, snapshot)) = from {
            let mut world = World::new(snapshot, &self.engine)?;
            world.advance(&(&wanted - (&snapshot.generation).min(&wanted)))?;
            self.world = world;
            self.past.truncate(index + 1);
            return Ok(true);
        }
        let edit = self.past.iter().enumerate().rev().find_map(|(index, moment)| match moment {
            Moment::BeforeEdit(snapshot) => Some((index, snapshot)),
            Moment::Checkpoint(_) => None,
        });
        let Some((index, snapshot)) = edit else { return Ok(false) };
        self.world = World::new(snapshot, &self.engine)?;
        self.past.truncate(index);
        Ok(true)
    }

    /// Goes back to the last edit, or to the start.
    pub fn rewind(&mut self) -> Result<(), Error> {
        let now = self.world.generation();
        let mut run = self.past.iter().rev().map_while(|moment| match moment {
            Moment::Checkpoint(snapshot) => Some(&snapshot.generation),
            Moment::BeforeEdit(_) => None,
        });
        if run.any(|generation| *generation < now) { self.back(&now).map(drop) } else { Ok(()) }
    }

    fn remember(&mut self, moment: Moment) {
        if self.past.len() >= MAX_MOMENTS {
            // The first checkpoint of each run stays, since nothing else leads to that run.
            let mut streak = 0;
            self.past.retain(|moment| {
                streak = if matches!(moment, Moment::Checkpoint(_)) { streak + 1 } else { 0 };
                streak == 0 || streak % 2 == 1
            });
            self.past.drain(..self.past.len().saturating_sub(MAX_MOMENTS - 1));
        }
        self.past.push(moment);
        self.remembered = Instant::now();
    }
}
