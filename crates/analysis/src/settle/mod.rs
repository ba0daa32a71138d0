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
//! - It has come apart into periodic [parts](crate::parts) that never meet.
//! - Its population grows linearly, and guns or puffers account for every cell ([`linear`]).

mod frames;
mod linear;
mod onset;
mod recurrence;
mod territory;
mod trails;

use cellarium_core::{Canceled, Cell, Point, Snapshot};
use cellarium_engine::{Error, Options};
pub(crate) use linear::LinearGrowth;
pub(crate) use onset::onset;
use recurrence::ShapeLog;
pub(crate) use recurrence::shift;
use territory::Territory;
pub(crate) use trails::Emitter;

use crate::Result;
use crate::budget::{Budget, DOUBTFUL_EFFORT, EFFORT, Limit};
use crate::catalog::Part;
use crate::cycle::Tracer;
use crate::metered::{MAX_LISTED, MeteredRun};
use crate::parts::{Attempt, Prover};
use crate::population::{self, Peaks};
use crate::space::{self, Motion};

/// The length of the first round.
const FIRST_ROUND: u64 = 16;

/// A round has at most this many giant steps, and as many single ones, which bounds memory.
const MAX_STEPS: u64 = 1 << 18;

/// An [`Adviser`] is asked after this much effort. Sooner, its own cost would slow patterns that are about to settle.
const ADVICE_EFFORT: u64 = EFFORT / 6;

/// It is asked at once if the first round costs this much, unless the pattern is dying down as a soup does.
const HUGE_EFFORT: u64 = ADVICE_EFFORT / 8;

/// Before this age, a grid that is changing all over may yet prove to be an agar.
const BOILING_AGE: u64 = 1 << 11;

/// What becomes of a pattern.
#[derive(Debug)]
pub(crate) enum Fate {
    /// The whole of it repeats. So does an empty one.
    Periodic(Motion),
    /// It consists of parts that never meet. Their first phases are at the [`Settled`]'s age.
    Parts(Vec<Part>),
    /// Guns or puffers make it grow forever.
    Linear(LinearGrowth),
    /// A budget ran out. If it was growing steadily, this is about which power of time it followed.
    Unsettled { limit: Limit, exponent: Option<f64>, is_quadratic: bool },
}

/// A pattern's fate, and a moment at which the pattern had met it.
#[derive(Debug)]
pub(crate) struct Settled {
    pub fate: Fate,
    /// The generations from the start to that moment.
    pub age: u64,
    pub snapshot: Snapshot,
    /// What the run has cost.
    pub effort: u64,
    /// Whether the run was long enough to call for HashLife.
    pub jumps: bool,
}

/// Runs `start`, whose automaton is the tracer's, until its fate is known or the budget is spent.
pub(crate) fn settle(
    tracer: &mut Tracer,
    start: &Snapshot,
    budget: &Budget,
    options: &Options,
) -> Result<Settled> {
    settle_advised(tracer, start, budget, options, None)
}

/// What is asked once, with the age and the effort so far, how much effort the whole run is worth.
pub(crate) type Adviser<'a> = &'a mut dyn FnMut(u64, u64) -> Result<u64>;

/// The same, but the `adviser` may cut the budget of a run that proves dear.
pub(crate) fn settle_advised<'a>(
    tracer: &'a mut Tracer,
    start: &Snapshot,
    budget: &Budget,
    options: &Options,
    adviser: Option<Adviser<'a>>,
) -> Result<Settled> {
    let jumps = budget.jumps();
    let mut runner = MeteredRun::new(start, jumps, options)?;
    let population = runner.count();
    let mut run = Settling {
        budget: *budget,
        prover: Prover::default(),
        start_time: tracer.space.generation(&start.generation),
        sightings: ShapeLog::new(tracer.space),
        growth: Peaks::new(population),
        trend: Peaks::new(population),
        series: Default::default(),
        population,
        age: 0,
        traced: tracer.effort(),
        cells: Vec::new(),
        runner,
        tracer,
        adviser,
    };
    let stop = loop {
        if let Err(stop) = run.round() {
            break stop;
        }
    };
    let has_filled_grid = run.is_fuller_than(16) && run.trend.has_stalled();
    let unsettled = |limit| Fate::Unsettled {
        limit,
        exponent: run.trend.exponent().filter(|_| !has_filled_grid),
        is_quadratic: run.trend.is_quadratic(),
    };
    let fate = match stop {
        Stop::Found(fate) => fate,
        Stop::Spent(limit) => unsettled(limit),
        Stop::Failed(Error::Canceled(Canceled::OutOfTime)) => unsettled(Limit::Time),
        Stop::Failed(Error::OutOfMemory { .. }) => unsettled(Limit::Memory),
        Stop::Failed(error) => return Err(error),
    };
    let snapshot = run.runner.snapshot();
    let age = (&snapshot.generation - &start.generation).try_into().unwrap_or(u64::MAX);
    Ok(Settled { fate, age, snapshot, effort: run.effort(), jumps })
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

struct Settling<'a> {
    tracer: &'a mut Tracer,
    runner: MeteredRun,
    adviser: Option<Adviser<'a>>,
    /// What the tracer had cost before this run.
    traced: u64,
    budget: Budget,
    prover: Prover,
    /// A small generation that is as good as the first.
    start_time: u64,
    age: u64,
    population: u64,
    sightings: ShapeLog,
    growth: Peaks,
    /// The same for every fourth generation only. Rounds differ in which others they see, and a
    /// population that alternates would make that look like growth.
    trend: Peaks,
    series: linear::Series,
    /// The cells when they were last listed; empty if there were too many.
    cells: Vec<Cell>,
}

impl Settling<'_> {
    fn round(&mut self) -> Result<(), Stop> {
        self.step(0)?;
        let left = self.budget.generations.saturating_sub(self.age);
        let length = self.age.max(FIRST_ROUND);
        // A short last round would see little, so it joins the one before.
        let (length, spent) =
            (if left <= length + length / 2 { left } else { length }, self.runner.effort());
        let stride = length.isqrt().next_power_of_two().max(length / MAX_STEPS);
        let stretch = stride.min(length).min(MAX_STEPS);
        // Listing cells costs far more than running them, and shows little while they multiply.
        let is_growing = self.growth.is_rising();

        let mut wide = Territory::default();
        let end = self.age + length - stretch;
        while self.age < end && !self.is_spent(0) {
            let next = end.min((self.age / stride + 1) * stride);
            while is_growing
                && end - self.age <= linear::MAX_SERIES
                && self.age + linear::TICK <= next
            {
                self.step(linear::TICK)?;
            }
            self.step(next.saturating_sub(self.age))?;
            if !is_growing || self.population < population::SMALL {
                self.look(&mut wide)?;
            }
        }
        if is_growing && let Some(period) = self.series.period() {
            self.try_linear(period, self.age.max(length))?;
        }

        // A pattern that has only just stopped rising gets a last chance. One that grows steadily needs none.
        let is_last_chance = self.age + stretch >= self.budget.generations
            || self.is_spent(stretch) && self.trend.exponent().is_none();
        if !self.growth.is_rising() || self.population < population::SMALL || is_last_chance {
            let mut narrow = Territory::default();
            for _ in 0..stretch {
                self.step(1)?;
                self.look(&mut narrow)?;
            }
            wide.extend(&narrow);
            let effort = (self.runner.effort() - spent) / 8;
            if !self.tracer.space.size.is_finite() && self.list()? {
                [narrow, wide]
                    .iter()
                    .try_for_each(|territory| self.try_parts(territory, effort))?;
            }
        } else {
            (0..stretch / linear::TICK).try_for_each(|_| self.step(linear::TICK))?;
            self.step(stretch % linear::TICK)?;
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

    /// Whether a finite grid is crowded, and still changing all over. So many restless cells are unlikely to repeat.
    fn is_boiling(&self) -> bool {
        self.is_fuller_than(4)
            && self.age >= BOILING_AGE
            && self.population > population::SMALL
            && self.runner.is_busy_everywhere()
    }

    /// Whether the grid is finite, and more than one in so many of its `cells` is alive.
    fn is_fuller_than(&self, cells: u64) -> bool {
        let size = self.tracer.space.size;
        let area = || size.rect().width.saturating_mul(size.rect().height) as u64;
        size.is_finite() && self.population > area() / cells
    }

    fn step(&mut self, generations: u64) -> Result<(), Stop> {
        self.tracer.cancel.check()?;
        if generations > 0 {
            self.runner.step(generations)?;
            self.age += generations;
            self.population = self.runner.count();
            self.growth.record(self.age, self.population);
            if self.age.is_multiple_of(linear::TICK) {
                self.trend.record(self.age, self.population);
                self.series.record(self.age, self.population);
            }
        }
        if self.population > self.budget.population {
            return Err(Stop::Spent(Limit::Population(self.budget.population)));
        }
        let effort = self.effort();
        // Under a quick rule the whole budget is soon spent, and an additive one may well repeat within it.
        let is_dear = effort > DOUBTFUL_EFFORT && self.runner.is_slow_to_step();
        if is_dear && !self.budget.covers(self.age) && self.is_boiling() {
            self.budget.effort = self.budget.effort.min(DOUBTFUL_EFFORT);
        }
        let is_huge = (1..=FIRST_ROUND).contains(&self.age)
            && effort > HUGE_EFFORT
            && self.population >= self.growth.highest() / 8 * 7;
        if let Some(worth) = self.adviser.take_if(|_| effort > ADVICE_EFFORT || is_huge) {
            self.budget.effort = self.budget.effort.min(worth(self.age, effort)?);
            if self.is_spent(0) {
                return Err(Stop::Spent(Limit::Generations));
            }
        }
        Ok(())
    }

    /// Lists the current cells in reading order, if they are few enough and near enough.
    fn list(&mut self) -> Result<bool> {
        self.cells.clear();
        match (self.population <= MAX_LISTED).then(|| self.runner.cells(&mut self.cells)) {
            None | Some(Err(Error::TooFar(_))) => Ok(false),
            Some(listed) => listed.map(|()| {
                space::sort(&mut self.cells);
                true
            }),
        }
    }

    /// Adds the current cells to `territory`, and stops if they have been seen before.
    fn look(&mut self, territory: &mut Territory) -> Result<(), Stop> {
        if self.tracer.space.is_early(self.start_time + self.age) {
            return Ok(());
        }
        let span = match (self.population <= MAX_LISTED).then(|| self.read_rows(territory)) {
            None | Some(Err(Error::TooFar(_))) => {
                self.sightings.note_tree(&self.runner.pattern(), self.age)
            }
            Some(span) => span?,
        };
        let Some(span) = span else { return Ok(()) };
        if let Some(motion) = recurrence::prove(&mut self.runner, self.tracer.space, span)? {
            return Err(Stop::Found(Fate::Periodic(motion)));
        }
        // Two patterns had one hash, and the proof has taken the run further.
        (self.age, self.population) = (self.age + span, self.runner.count());
        Ok(())
    }

    /// Adds the current cells to `territory`, and says how long ago the like of them was seen.
    fn read_rows(&mut self, territory: &mut Territory) -> Result<Option<u64>> {
        let (rows, mut first) = (self.runner.rows(self.population), None);
        if !self.tracer.space.size.is_finite() {
            rows.each(|start, planes| {
                let bits = planes.iter().fold(0, |all, plane| all | plane);
                let own = start + Point::new(bits.trailing_zeros().into(), 0);
                first = Some(first.map_or(own, |first| own.min(first)));
                territory.add(start, bits);
            })?;
        }
        self.sightings.note_rows(&rows, first.unwrap_or_default(), self.age)
    }

    fn try_linear(&mut self, period: u64, limit: u64) -> Result<(), Stop> {
        if self.tracer.space.is_early(self.start_time + self.age) || !self.list()? {
            return Ok(());
        }
        let diagram =
            linear::find(self.tracer, &self.cells, self.start_time + self.age, period, limit)?;
        diagram.map_or(Ok(()), |diagram| Err(Stop::Found(Fate::Linear(diagram))))
    }

    /// Stops if the cells, which must just have been listed, have come apart into periodic parts.
    fn try_parts(&mut self, territory: &Territory, effort: u64) -> Result<(), Stop> {
        if self.cells.is_empty() || self.tracer.space.is_early(self.start_time + self.age) {
            return Ok(());
        }
        let Some(groups) = territory.group(&self.cells, self.tracer.space) else { return Ok(()) };
        let budget = Budget { effort, ..self.budget };
        let attempt = Attempt { generation: self.start_time + self.age, budget, reach: 0 };
        match self.prover.prove(self.tracer, groups.iter().map(Vec::as_slice), attempt)? {
            true => Err(Stop::Found(Fate::Parts(std::mem::take(&mut self.prover.parts)))),
            false => Ok(()),
        }
    }
}
