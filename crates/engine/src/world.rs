//! A running pattern, whichever engine runs it.

use cellarium_core::{Automaton, BigUint, Bounds, Pattern, Point, Rect, Snapshot, State};

use crate::engine::Engine;
use crate::reference::Reference;
use crate::{EngineKind, Error, Options, Tiles};

/// A pattern in motion.
pub struct World {
    automaton: Automaton,
    engine: Box<dyn Engine>,
}

impl World {
    /// A world that starts from a snapshot.
    pub fn new(start: &Snapshot, options: &Options) -> Result<World, Error> {
        start.check()?;
        let engine: Box<dyn Engine> = match options.engine {
            EngineKind::Reference => Box::new(Reference::new(start, options)?),
            _ => Box::new(Tiles::new(start, options)?),
        };
        Ok(World { automaton: start.automaton.clone(), engine })
    }

    /// Runs `generations` more.
    pub fn step(&mut self, generations: u64) -> Result<(), Error> {
        self.advance(&generations.into())
    }

    /// Runs any number of generations more.
    pub fn advance(&mut self, generations: &BigUint) -> Result<(), Error> {
        self.engine.advance(generations)
    }

    /// The rule and the grid.
    pub fn automaton(&self) -> &Automaton {
        &self.automaton
    }

    /// The engine that is running now; never [`EngineKind::Auto`].
    pub fn engine(&self) -> EngineKind {
        self.engine.kind()
    }

    /// The current generation.
    pub fn generation(&self) -> BigUint {
        self.engine.generation()
    }

    /// The number of non-zero cells.
    pub fn population(&self) -> BigUint {
        self.engine.population()
    }

    /// The smallest rectangle that holds every non-zero cell, if there are any.
    pub fn bounds(&self) -> Option<Bounds> {
        self.engine.bounds()
    }

    /// The current cells.
    pub fn pattern(&self) -> Pattern {
        self.engine.pattern()
    }

    /// The current cells with their automaton and generation.
    pub fn snapshot(&self) -> Snapshot {
        Snapshot::new(self.automaton.clone(), self.pattern()).at(self.generation())
    }

    /// The state of one cell.
    pub fn get(&self, at: Point) -> State {
        let mut state = [0];
        if at.reach() <= Point::LIMIT as u64 {
            self.rasterize(Rect::new(at.x, at.y, 1, 1), &mut state);
        }
        state[0]
    }

    /// Changes one cell.
    pub fn set(&mut self, at: Point, state: State) -> Result<(), Error> {
        self.automaton.check_cell(at, state)?;
        self.engine.set(at, state)
    }

    /// Fills `states` with the cells of `view`, row by row.
    ///
    /// # Panics
    ///
    /// If `states` does not have one entry for each cell of the view.
    pub fn rasterize(&self, view: Rect, states: &mut [State]) {
        assert_eq!(states.len() as i64, view.width * view.height);
        self.engine.rasterize(view, states);
    }
}
