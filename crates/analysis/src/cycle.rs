//! Following a list of cells around its cycle.

use cellarium_core::{Automaton, Cancel, Cell, Point, Rect, Rule, Snapshot};
use cellarium_engine::{Error, Options};

use crate::apgcode::Naming;
use crate::runner::Runner;
use crate::space::{self, Space};

/// The most cells, over all phases, that a [`Cycle`] holds.
const MAX_CYCLE_CELLS: u64 = 1 << 21;

/// A search for a period goes on for this many generations, whatever it costs.
const PATIENCE: u64 = 16;

/// How a pattern comes back.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Motion {
    /// After how many generations.
    pub period: u64,
    /// How far from where it was.
    pub shift: Point,
}

/// A periodic pattern with all of its phases.
#[derive(Clone, Debug)]
pub(crate) struct Cycle {
    pub period: u64,
    pub shift: Point,
    /// The cells of each generation of one period, in reading order.
    pub phases: Vec<Vec<Cell>>,
    /// The generation of the first phase. Only its parity matters.
    pub generation: u64,
}

impl Cycle {
    pub fn motion(&self) -> Motion {
        Motion { period: self.period, shift: self.shift }
    }

    /// The phase at `time` generations after the first, or before it, and how far it has moved.
    pub fn at(&self, time: i64) -> (&[Cell], Point) {
        let (laps, phase) =
            (time.div_euclid(self.period as i64), time.rem_euclid(self.period as i64));
        (&self.phases[phase as usize], space::scale(self.shift, laps))
    }

    /// The smallest rectangle that holds every phase of one period.
    pub fn bounds(&self) -> Option<Rect> {
        self.phases.iter().filter_map(|phase| space::bounds(phase)).reduce(Rect::union)
    }

    /// The canonical apgcode, unless the cells are so scattered that it would be too long.
    pub fn apgcode(&self, rule: &Rule) -> Option<String> {
        let mut naming = Naming::new(rule, rule.symmetries(), &self.phases[0], self.motion());
        for (age, phase) in (0..).zip(&self.phases) {
            naming.offer(phase, age, self.generation + age);
        }
        naming.code()
    }
}

/// Runs lists of cells in isolation, all under one automaton. Making one costs more than using it.
pub(crate) struct Tracer {
    automaton: Automaton,
    runner: Runner,
    pub space: Space,
    /// Polled between generations.
    pub cancel: Cancel,
    cells: Vec<Cell>,
}

impl Tracer {
    pub fn new(automaton: &Automaton, options: &Options) -> Result<Tracer, Error> {
        let empty = Snapshot::new(automaton.clone(), Default::default());
        Ok(Tracer {
            automaton: automaton.clone(),
            runner: Runner::new(&empty, false, options)?,
            space: Space::of(automaton),
            cancel: options.cancel.clone(),
            cells: Vec::new(),
        })
    }

    pub fn automaton(&self) -> &Automaton {
        &self.automaton
    }

    /// The effort spent since the tracer was made.
    pub fn effort(&self) -> u64 {
        self.runner.effort()
    }

    /// How `cells` come back, if they do within `limit` generations. They must be in reading
    /// order, and `generation` is theirs.
    ///
    /// After the first few generations, the search also ends once it has cost `effort`.
    pub fn motion(
        &mut self,
        cells: &[Cell],
        generation: u64,
        limit: u64,
        effort: u64,
    ) -> Result<Option<Motion>, Error> {
        self.runner.restart(cells, generation)?;
        let (space, spent) = (self.space, self.runner.effort().saturating_add(effort));
        for period in (1..=limit / space.beat).map(|beats| beats * space.beat) {
            self.step(space.beat)?;
            let count = self.runner.count();
            if count == cells.len() as u64
                && let Some(shift) = space.shift(cells, self.cells()?)
            {
                return Ok(Some(Motion { period, shift }));
            }
            if count == 0 && !space.fills || period >= PATIENCE && self.runner.effort() > spent {
                break;
            }
        }
        Ok(None)
    }

    /// The cycle that `cells` are in, if its period is at most `limit` and it is small enough
    /// to hold. They must be in reading order.
    pub fn cycle(
        &mut self,
        cells: &[Cell],
        generation: u64,
        limit: u64,
    ) -> Result<Option<Cycle>, Error> {
        self.cycle_within(cells, generation, limit, u64::MAX)
    }

    /// As [`cycle`](Tracer::cycle), with a bound on `effort` as in [`motion`](Tracer::motion).
    pub fn cycle_within(
        &mut self,
        cells: &[Cell],
        generation: u64,
        limit: u64,
        effort: u64,
    ) -> Result<Option<Cycle>, Error> {
        let limit = limit.min(MAX_CYCLE_CELLS / (cells.len() as u64 + 1));
        let motion = self.motion(cells, generation, limit, effort)?;
        let Some(Motion { period, shift }) = motion else { return Ok(None) };
        let mut phases = Vec::with_capacity(period as usize);
        self.replay(cells, generation, period, |phase| phases.push(phase.to_vec()))?;
        Ok(Some(Cycle { period, shift, phases, generation }))
    }

    /// Visits `count` generations in turn, starting with `cells` themselves.
    pub fn replay(
        &mut self,
        cells: &[Cell],
        generation: u64,
        count: u64,
        mut visit: impl FnMut(&[Cell]),
    ) -> Result<(), Error> {
        visit(cells);
        if count > 1 {
            self.runner.restart(cells, generation)?;
        }
        for _ in 1..count {
            self.step(1)?;
            visit(self.cells()?);
        }
        Ok(())
    }

    /// What `cells` are after `generations` more.
    pub fn advance(
        &mut self,
        cells: &[Cell],
        generation: u64,
        generations: u64,
    ) -> Result<Vec<Cell>, Error> {
        self.runner.restart(cells, generation)?;
        self.step(generations)?;
        Ok(self.cells()?.to_vec())
    }

    fn step(&mut self, generations: u64) -> Result<(), Error> {
        self.cancel.check()?;
        self.runner.step(generations)
    }

    fn cells(&mut self) -> Result<&[Cell], Error> {
        self.runner.cells(&mut self.cells)?;
        self.cells.sort_by_key(|&(at, _)| at);
        Ok(&self.cells)
    }
}
