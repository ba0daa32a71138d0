//! A running pattern, whichever engine runs it.

use cellarium_core::pattern::TooFar;
use cellarium_core::topology::Seam;
use cellarium_core::{
    Array, Automaton, BigInt, BigUint, Bounds, Integer, Pattern, Point, Rect, Snapshot, State,
};
use serde::Serialize;

use crate::race::WallClock;
use crate::switch::EngineSwitch;
use crate::{EngineKind, Error, Options};

/// A pattern in motion.
pub struct World {
    switch: EngineSwitch,
    /// The engine's number for generation 0. It is a whole number of the rule's periods, and not 0 only
    /// in a world that has been run back past that generation.
    origin: BigUint,
}

/// Where a [`World`] stands: the record that `cellarium run` prints.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// The canonical rule, with its grid suffix.
    pub rule: String,
    /// The generation.
    pub generation: Integer,
    /// The number of non-zero cells.
    pub population: Integer,
    /// The leftmost column that has a cell. Like the next three, it is `None` if there are none.
    pub x: Option<Integer>,
    /// The top row that has a cell.
    pub y: Option<Integer>,
    /// The width of the bounding box.
    pub width: Option<Integer>,
    /// The height of the bounding box.
    pub height: Option<Integer>,
    /// The engine that ran last.
    pub engine: EngineKind,
}

impl World {
    /// A world that starts from a snapshot.
    pub fn new(start: &Snapshot, options: &Options) -> Result<World, Error> {
        start.check()?;
        Ok(World {
            switch: EngineSwitch::new(start, options, Box::new(WallClock))?,
            origin: BigUint::ZERO,
        })
    }

    /// Runs `generations` more.
    pub fn step(&mut self, generations: u64) -> Result<(), Error> {
        self.advance(&generations.into())
    }

    /// Runs any number of generations more.
    pub fn advance(&mut self, generations: &BigUint) -> Result<(), Error> {
        self.advance_watched(generations, |_| {})
    }

    /// Like [`advance`](World::advance), but a long run tells `watch` now and then which
    /// generation it has reached.
    pub fn advance_watched(
        &mut self,
        generations: &BigUint,
        mut watch: impl FnMut(&BigUint),
    ) -> Result<(), Error> {
        let cancel = self.switch.options.cancel.clone();
        Error::guarding(&cancel, || self.switch.advance(generations, &mut watch))
    }

    /// Runs a reversible rule backward. After an error, the world is as it was.
    pub fn rewind(&mut self, generations: &BigUint) -> Result<(), Error> {
        let (mut now, options) = (self.snapshot(), &self.switch.options);
        let (rule, grid) = (now.automaton.rule(), now.automaton.topology());
        // What has gone over a dead edge is lost, and a mirrored edge may fold a block onto itself.
        let keeps_all = grid.size().is_unbounded() || grid.seam() == Seam::Periodic;
        let backward = rule.backward(&now.generation).filter(|_| keeps_all);
        let backward =
            backward.ok_or_else(|| Error::Irreversible { rule: now.automaton.to_string() })?;
        let mut past = World::new(
            &Snapshot::new(Automaton::new(backward, grid.clone()), now.pattern),
            options,
        )?;
        past.advance(generations)?;
        let generation = self.signed_generation() - BigInt::from(generations.clone());
        (now.pattern, now.generation) = (past.pattern(), self.unsigned(&generation));
        let origin = (BigInt::from(now.generation.clone()) - generation).into_parts().1;
        *self = World { origin, ..World::new(&now, options)? };
        Ok(())
    }

    /// The current generation, which is negative if the world has been run back past 0.
    pub fn signed_generation(&self) -> BigInt {
        BigInt::from(self.switch.engine().generation()) - BigInt::from(self.origin.clone())
    }

    /// The generation or, if it is negative, the first from 0 up that the rule treats alike.
    fn unsigned(&self, generation: &BigInt) -> BigUint {
        let t = self.automaton().rule().period().t;
        generation.to_biguint().unwrap_or_else(|| (t - generation.magnitude() % t) % t)
    }

    /// The rule and the grid.
    pub fn automaton(&self) -> &Automaton {
        &self.switch.automaton
    }

    /// The engine that is running now; never [`EngineKind::Auto`].
    pub fn engine(&self) -> EngineKind {
        self.switch.engine().kind()
    }

    /// The current generation. For a negative one, it is the first from 0 up that the rule treats alike.
    pub fn generation(&self) -> BigUint {
        if self.origin == BigUint::ZERO {
            self.switch.engine().generation()
        } else {
            self.unsigned(&self.signed_generation())
        }
    }

    /// The number of non-zero cells.
    pub fn population(&self) -> BigUint {
        self.switch.engine().population()
    }

    /// The number of cells in each true state. It is `None` for the background of an infinite grid.
    pub fn counts(&self) -> Vec<Option<BigUint>> {
        let stored = self.switch.engine().counts(self.automaton().rule().states());
        self.automaton().true_counts(stored, &self.generation())
    }

    /// The true state of empty space.
    pub fn background(&self) -> State {
        self.automaton().rule().background_at(&self.generation())
    }

    /// The true states of the cells in `area`.
    #[doc(hidden)]
    pub fn array(&self, area: Rect) -> Array {
        Array::capture(area, self.background(), |states| self.rasterize(area, states))
    }

    /// The smallest rectangle that holds every non-zero cell, if there are any.
    pub fn bounds(&self) -> Option<Bounds> {
        self.switch.engine().bounds()
    }

    /// The current cells.
    pub fn pattern(&self) -> Pattern {
        self.switch.engine().pattern()
    }

    /// The current cells with their automaton and generation.
    pub fn snapshot(&self) -> Snapshot {
        Snapshot::new(self.automaton().clone(), self.pattern()).at(self.generation())
    }

    /// The rule, generation, population and bounds as a record.
    pub fn summary(&self) -> Summary {
        let bounds = self.bounds();
        let measure = |of: fn(Bounds) -> Integer| bounds.clone().map(of);
        Summary {
            rule: self.automaton().to_string(),
            generation: self.signed_generation().into(),
            population: self.population().into(),
            x: measure(|bounds| bounds.x.into()),
            y: measure(|bounds| bounds.y.into()),
            width: measure(|bounds| bounds.width.into()),
            height: measure(|bounds| bounds.height.into()),
            engine: self.engine(),
        }
    }

    /// The state of one cell.
    pub fn get(&self, at: Point) -> State {
        if at.reach() > Point::LIMIT as u64 {
            return self
                .pattern()
                .shift(-BigInt::from(at.x), -BigInt::from(at.y))
                .get(Point::ORIGIN);
        }
        let mut state = [0];
        self.rasterize(Rect::new(at.x, at.y, 1, 1), &mut state);
        state[0]
    }

    /// Changes one cell.
    pub fn set(&mut self, at: Point, state: State) -> Result<(), Error> {
        self.automaton().check_cell(at, state)?;
        if at.reach() > Point::LIMIT as u64 {
            return Err(TooFar.into());
        }
        self.switch.set(at, state)
    }

    /// Fills `states` with the cells of `view`, row by row.
    ///
    /// # Panics
    ///
    /// If `states` does not have one entry for each cell of the view.
    pub fn rasterize(&self, view: Rect, states: &mut [State]) {
        assert_eq!(states.len() as i64, view.width * view.height);
        self.switch.engine().rasterize(view, states);
    }
}
