//! Following a list of cells around its cycle.

use cellarium_core::{Automaton, Cancel, Cell, Rect, Rule, Snapshot};
use cellarium_engine::Options;

use crate::apgcode::Naming;
use crate::metered::MeteredRun;
use crate::space::{self, Lap, Motion, Space};
use crate::{Budget, Result};

/// The most cells, over all phases, that a [`Cycle`] holds.
const MAX_CYCLE_CELLS: u64 = 1 << 21;

/// A search for a period goes on for this many generations, whatever it costs.
const FREE_GENERATIONS: u64 = 16;

/// A periodic pattern with all of its phases.
#[derive(Clone, Debug)]
pub(crate) struct Cycle {
    pub motion: Motion,
    /// The cells of each generation of one period, in reading order.
    pub phases: Vec<Vec<Cell>>,
    /// The generation of the first phase. Only its time within the rule's period matters.
    pub generation: u64,
}

impl Cycle {
    pub fn lap(&self) -> Lap<'_> {
        Lap { cells: &self.phases[0], generation: self.generation, motion: self.motion }
    }

    /// The smallest rectangle that holds every phase of one period.
    pub fn bounds(&self) -> Option<Rect> {
        self.phases.iter().filter_map(|phase| space::bounds(phase)).reduce(Rect::union)
    }

    /// The canonical apgcode, unless the cells are so scattered that it would be too long.
    pub fn apgcode(&self, rule: &Rule) -> Option<String> {
        let mut naming = Naming::new(rule, self.lap(), true, None);
        for (age, phase) in (0..).zip(&self.phases) {
            naming.offer(phase, age);
        }
        naming.code()
    }
}

/// Runs lists of cells in isolation, all under one automaton. Making one costs more than using it.
pub(crate) struct Tracer {
    pub automaton: Automaton,
    runner: MeteredRun,
    pub space: Space,
    /// Polled between generations.
    pub cancel: Cancel,
    cells: Vec<Cell>,
}

impl Tracer {
    pub fn new(automaton: &Automaton, options: &Options) -> Result<Tracer> {
        let empty = Snapshot::new(automaton.clone(), Default::default());
        Ok(Tracer {
            automaton: automaton.clone(),
            runner: MeteredRun::new(&empty, false, options)?,
            space: Space::of(automaton),
            cancel: options.cancel.clone(),
            cells: Vec::new(),
        })
    }

    /// The effort spent since the tracer was made.
    pub fn effort(&self) -> u64 {
        self.runner.effort()
    }

    /// How `cells` come back, if they do within the budget's generations and, after the first few,
    /// its effort. They must be in reading order, at generation `time`.
    pub fn motion(&mut self, cells: &[Cell], time: u64, budget: Budget) -> Result<Option<Motion>> {
        if self.space.is_early(time) {
            return Ok(None);
        }
        self.runner.restart(cells, time)?;
        let (space, spent) = (self.space, self.runner.effort().saturating_add(budget.effort));
        for period in (1..=budget.generations / space.tick).map(|ticks| ticks * space.tick) {
            self.step(space.tick)?;
            let count = self.runner.count();
            if count == cells.len() as u64
                && let Some(shift) = space.shift(cells, self.cells()?, period)
            {
                return Ok(Some(Motion { period, shift }));
            }
            if count == 0 && !space.fills
                || period >= FREE_GENERATIONS && self.runner.effort() > spent
            {
                break;
            }
        }
        Ok(None)
    }

    /// As [`motion`](Tracer::motion), with all phases, unless they are too large to hold.
    pub fn cycle(&mut self, cells: &[Cell], time: u64, budget: Budget) -> Result<Option<Cycle>> {
        let generations = budget.generations.min(MAX_CYCLE_CELLS / (cells.len() as u64 + 1));
        let budget = Budget { generations, ..budget };
        let Some(motion) = self.motion(cells, time, budget)? else { return Ok(None) };
        let mut phases = Vec::with_capacity(motion.period as usize);
        self.replay(Lap { cells, generation: time, motion }, |phase| phases.push(phase.to_vec()))?;
        Ok(Some(Cycle { motion, phases, generation: time }))
    }

    /// Visits each phase of one period in turn.
    pub fn replay(&mut self, lap: Lap, mut visit: impl FnMut(&[Cell])) -> Result<()> {
        visit(lap.cells);
        if lap.motion.period > 1 {
            self.runner.restart(lap.cells, lap.generation)?;
        }
        for _ in 1..lap.motion.period {
            self.step(1)?;
            visit(self.cells()?);
        }
        Ok(())
    }

    /// Visits `cells`, which are at generation `time`, and each generation after them, for as long as `visit` says to.
    pub fn follow(
        &mut self,
        cells: &[Cell],
        time: u64,
        mut visit: impl FnMut(&[Cell]) -> bool,
    ) -> Result<()> {
        self.runner.restart(cells, time)?;
        while visit(self.cells()?) {
            self.step(1)?;
        }
        Ok(())
    }

    /// The same with only the number of cells, which costs much less.
    pub fn follow_population(
        &mut self,
        cells: &[Cell],
        time: u64,
        mut visit: impl FnMut(u64) -> bool,
    ) -> Result<()> {
        self.runner.restart(cells, time)?;
        while visit(self.runner.count()) {
            self.step(1)?;
        }
        Ok(())
    }

    /// What `cells`, which are at generation `time`, become after `generations` more.
    pub fn advance(&mut self, cells: &[Cell], time: u64, generations: u64) -> Result<Vec<Cell>> {
        self.runner.restart(cells, time)?;
        self.step(generations)?;
        Ok(self.cells()?.to_vec())
    }

    fn step(&mut self, generations: u64) -> Result<()> {
        self.cancel.check()?;
        self.runner.step(generations)
    }

    fn cells(&mut self) -> Result<&[Cell]> {
        self.runner.cells(&mut self.cells)?;
        space::sort(&mut self.cells);
        Ok(&self.cells)
    }
}
