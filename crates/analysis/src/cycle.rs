//! Following a list of cells around its cycle.

use cellarium_core::{Automaton, Cancel, Cell, Point, Rect, Rule, Snapshot};
use cellarium_engine::{Error, Options};

use crate::Budget;
use crate::apgcode::Naming;
use crate::metered::MeteredRun;
use crate::space::{self, Motion, Space};

/// The most cells, over all phases, that a [`Cycle`] holds.
const MAX_CYCLE_CELLS: u64 = 1 << 21;

/// A search for a period goes on for this many generations, whatever it costs.
const FREE_GENERATIONS: u64 = 16;

/// A periodic pattern with all of its phases.
#[derive(Clone, Debug)]
pub(crate) struct Cycle {
    pub period: u64,
    pub shift: Point,
    /// The cells of each generation of one period, in reading order.
    pub phases: Vec<Vec<Cell>>,
    /// The generation of the first phase. Only its time within the rule's period matters.
    pub generation: u64,
}

impl Cycle {
    pub fn motion(&self) -> Motion {
        Motion { period: self.period, shift: self.shift }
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
    runner: MeteredRun,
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
            runner: MeteredRun::new(&empty, false, options)?,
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

    /// How `cells` come back, if they do within the budget's generations and, after the first few,
    /// its effort. They must be in reading order, and `generation` is theirs.
    pub fn motion(
        &mut self,
        cells: &[Cell],
        generation: u64,
        budget: Budget,
    ) -> Result<Option<Motion>, Error> {
        self.runner.restart(cells, generation)?;
        let (space, spent) = (self.space, self.runner.effort().saturating_add(budget.effort));
        for period in (1..=budget.generations / space.beat).map(|beats| beats * space.beat) {
            self.step(space.beat)?;
            let count = self.runner.count();
            if count == cells.len() as u64
                && let Some(shift) = space.shift(cells, self.cells()?)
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
    pub fn cycle(
        &mut self,
        cells: &[Cell],
        generation: u64,
        mut budget: Budget,
    ) -> Result<Option<Cycle>, Error> {
        budget.generations = budget.generations.min(MAX_CYCLE_CELLS / (cells.len() as u64 + 1));
        let motion = self.motion(cells, generation, budget)?;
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
