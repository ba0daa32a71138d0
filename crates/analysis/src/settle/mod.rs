//! Running a pattern until it is clear what becomes of it.
//!
//! The run goes in rounds, each as long as all before it, and the engine is interrupted only
//! about 2√n times in n generations. A round is giant steps and then a stretch of single ones:
//!
//! ```text
//!   |-------|-------|-------|-------||||||||
//! ```
//!
//! Three kinds of ending are looked for:
//!
//! - The whole pattern repeats ([`recurrence`]). The stretch is as long as a giant step, so if the
//!   pattern is in a cycle, some generation of the stretch equals one that was seen before.
//! - It has come apart into periodic [`parts`] that never meet.
//! - Its population grows linearly, and guns or puffers account for every cell ([`linear`]).

mod budget;
mod growth;
mod linear;
mod objects;
mod onset;
mod parts;
mod recurrence;
mod trails;

use budget::EFFORT;
pub(crate) use budget::{Budget, Limit};
use cellarium_core::{Canceled, Cell, Snapshot};
use cellarium_engine::{Error, Options};
use growth::Growth;
pub(crate) use linear::Diagram;
pub(crate) use objects::{Counts, Inventory, split};
pub(crate) use onset::onset;
use parts::Territory;
use recurrence::Sightings;
pub(crate) use trails::Source;

use crate::cycle::{Cycle, Motion, Tracer};
use crate::runner::{MAX_LISTED, Runner};

/// A round has at most this many giant steps, and as many single ones, which bounds memory.
const MAX_STEPS: u64 = 1 << 18;

/// What becomes of a pattern.
#[derive(Debug)]
pub(crate) enum Fate {
    /// The whole of it repeats. So does an empty one.
    Periodic(Motion),
    /// It consists of parts that never meet. Their first phases are at the [`Ending`]'s age.
    Parts(Vec<Cycle>),
    /// Guns or puffers make it grow forever.
    Linear(Diagram),
    /// A budget ran out. If it was growing steadily, this is about which power of time it followed.
    Unsettled { limit: Limit, exponent: Option<f64> },
}

/// A pattern's fate, and a moment at which the pattern had met it.
#[derive(Debug)]
pub(crate) struct Ending {
    pub fate: Fate,
    /// The generations from the start to that moment.
    pub age: u64,
    pub snapshot: Snapshot,
    /// Whether the run was long enough to call for HashLife.
    jumps: bool,
}

/// Runs `start`, whose automaton is the tracer's, until its fate is known or the budget is spent.
pub(crate) fn settle(
    tracer: &mut Tracer,
    start: &Snapshot,
    budget: &Budget,
    options: &Options,
) -> Result<Ending, Error> {
    let jumps = budget.jumps();
    let mut runner = Runner::new(start, jumps, options)?;
    let population = runner.count();
    let mut run = Run {
        budget: budget.of(tracer.space, population),
        parity: start.generation.bit(0).into(),
        sightings: Sightings::new(tracer.space),
        growth: Growth::new(population),
        population,
        age: 0,
        traced: tracer.effort(),
        cells: Vec::new(),
        runner,
        tracer,
    };
    let unsettled = |run: &Run, limit| Fate::Unsettled { limit, exponent: run.growth.exponent() };
    let fate = loop {
        match run.round() {
            Ok(()) => {}
            Err(Stop::Found(fate)) => break fate,
            Err(Stop::Spent(limit)) => break unsettled(&run, limit),
            Err(Stop::Failed(Error::Canceled(Canceled::OutOfTime))) => {
                break unsettled(&run, Limit::Time);
            }
            Err(Stop::Failed(Error::OutOfMemory { .. })) => break unsettled(&run, Limit::Memory),
            Err(Stop::Failed(error)) => return Err(error),
        }
    };
    let snapshot = run.runner.snapshot();
    let age = (&snapshot.generation - &start.generation).try_into().unwrap_or(u64::MAX);
    Ok(Ending { fate, age, snapshot, jumps })
}

/// Why there is no further round.
enum Stop {
    Found(Fate),
    Spent(Limit),
    Failed(Error),
}

impl<E: Into<Error>> From<E> for Stop {
    fn from(error: E) -> Stop {
        Stop::Failed(error.into())
    }
}

struct Run<'a> {
    tracer: &'a mut Tracer,
    runner: Runner,
    /// What the tracer had cost before this run.
    traced: u64,
    budget: budget::Allowance,
    /// That of the first generation.
    parity: u64,
    age: u64,
    population: u64,
    sightings: Sightings,
    growth: Growth,
    /// The cells when they were last looked at; empty if there were too many.
    cells: Vec<Cell>,
}

impl Run<'_> {
    fn round(&mut self) -> Result<(), Stop> {
        self.step(0)?;
        let (length, spent) = (self.budget.next_round(self.age), self.runner.effort());
        let stride = length.isqrt().next_power_of_two().max(length / MAX_STEPS);
        let stretch = stride.min(length).min(MAX_STEPS);
        // Listing cells costs far more than running them, and shows little while they multiply.
        let is_growing = self.growth.is_rising();

        let (mut wide, mut series) = (Territory::default(), Vec::new());
        let end = self.age + length - stretch;
        while self.age < end && !self.is_spent(0) {
            let next = end.min((self.age / stride + 1) * stride);
            while is_growing
                && end - self.age <= linear::MAX_SERIES
                && self.age + linear::TICK <= next
            {
                self.step(linear::TICK)?;
                series.push(self.population);
            }
            self.step(next.saturating_sub(self.age))?;
            if !is_growing || self.population < growth::SMALL {
                self.look(&mut wide)?;
            }
        }
        if let Some(period) = linear::population_period(&series) {
            self.try_linear(period, length)?;
        }

        if !self.growth.is_rising() || self.population < growth::SMALL || self.is_spent(stretch) {
            let mut narrow = Territory::default();
            for _ in 0..stretch {
                self.step(1)?;
                self.look(&mut narrow)?;
            }
            wide.extend(&narrow);
            let effort = (self.runner.effort() - spent) / 8;
            [narrow, wide].iter().try_for_each(|territory| self.try_parts(territory, effort))?;
        } else {
            self.step(stretch)?;
        }
        if self.is_spent(0) { Err(Stop::Spent(Limit::Generations)) } else { Ok(()) }
    }

    /// What the run and the checks along the way have cost.
    fn effort(&self) -> u64 {
        self.runner.effort().saturating_add(self.tracer.effort() - self.traced)
    }

    /// Whether the budget ends within so many generations.
    fn is_spent(&self, more: u64) -> bool {
        self.age + more >= self.budget.generations || self.effort() > self.budget.effort
    }

    fn step(&mut self, generations: u64) -> Result<(), Stop> {
        self.tracer.cancel.check()?;
        if generations > 0 {
            self.runner.step(generations)?;
            self.age += generations;
            self.population = self.runner.count();
            self.growth.record(self.age, self.population);
        }
        if self.population > self.budget.population {
            return Err(Stop::Spent(Limit::Population(self.budget.population)));
        }
        Ok(())
    }

    /// Lists the current cells, if they are few enough and near enough.
    fn list(&mut self) -> Result<bool, Error> {
        self.cells.clear();
        match (self.population <= MAX_LISTED).then(|| self.runner.cells(&mut self.cells)) {
            None | Some(Err(Error::TooFar(_))) => Ok(false),
            Some(listed) => listed.map(|()| true),
        }
    }

    /// Adds the current cells to `territory`, and stops if they have been seen before.
    fn look(&mut self, territory: &mut Territory) -> Result<(), Stop> {
        let span = match self.list()? {
            true => self.sightings.note_cells(&self.cells, self.age),
            false => self.sightings.note_tree(&self.runner.pattern(), self.age),
        };
        if !self.tracer.space.size.is_finite() {
            territory.add(&self.cells);
        }
        let Some(span) = span else { return Ok(()) };
        if let Some(motion) = recurrence::prove(&mut self.runner, self.tracer.space, span)? {
            return Err(Stop::Found(Fate::Periodic(motion)));
        }
        // Two patterns had one hash, and the proof has taken the run further.
        (self.age, self.population) = (self.age + span, self.runner.count());
        self.list()?;
        Ok(())
    }

    fn try_linear(&mut self, period: u64, limit: u64) -> Result<(), Stop> {
        if !self.list()? {
            return Ok(());
        }
        self.cells.sort_by_key(|&(at, _)| at);
        let diagram =
            linear::find(self.tracer, &self.cells, self.parity + self.age, period, limit)?;
        diagram.map_or(Ok(()), |diagram| Err(Stop::Found(Fate::Linear(diagram))))
    }

    /// The cells must just have been listed.
    fn try_parts(&mut self, territory: &Territory, effort: u64) -> Result<(), Stop> {
        if self.cells.is_empty() || self.tracer.space.size.is_finite() {
            return Ok(());
        }
        let (generation, limit) = (self.parity + self.age, self.budget.generations);
        let parts = parts::find(self.tracer, &self.cells, generation, territory, limit, effort)?;
        parts.map_or(Ok(()), |parts| Err(Stop::Found(Fate::Parts(parts))))
    }
}
