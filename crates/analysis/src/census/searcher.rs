//! Running one soup until it is known what it leaves.
//!
//! The soup is stepped in short intervals and its population noted. When that starts to repeat,
//! a [survey](super::survey) tries to prove that the field has settled. When it starts to rise
//! evenly, or the budget ends, the classifier is asked about guns and puffers. Each decision
//! follows from the soup alone, never from the soups that this searcher ran before.

use std::io::Write;

use cellarium_core::{Automaton, Cell, Point, Snapshot};
use cellarium_engine::{Options, Tiles};
use cellarium_notation::soup::Recipe;

use super::catalog::{Catalog, Code};
use super::escape::Escapees;
use super::survey::Survey;
use super::{Error, growth, rhythm};

/// The generations between two looks at a soup: a multiple of the commonest periods, and even, so
/// that a strobing background is always seen in one phase.
pub(crate) const INTERVAL: u64 = 24;

/// From this generation on, a soup is surveyed each time that its age doubles, in case several
/// long periods hide the rhythm of its population.
const OLD_AGE: u64 = 1024 * INTERVAL;

/// Linear growth is looked for this often, in generations.
const GROWTH_CHECK: u64 = 32 * INTERVAL;

/// The most cells in an object that a search which is not thorough works out an apgcode for.
const LARGEST_AT_A_GLANCE: usize = 100;

/// When to give up on a soup.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    pub generations: u64,
    pub population: u64,
    /// Whether large objects are named and the classifier is asked about hard soups. If not,
    /// guns and puffers run into a limit.
    pub is_thorough: bool,
}

/// How a soup ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    /// As periodic objects, if any, from about this generation.
    Settles(u64),
    /// With guns or puffers.
    Grows,
    /// With too many cells.
    Overflows,
    /// Still changing when its generations are up.
    Lingers,
}

/// Runs soups of one kind, one after another, in the same memory.
pub(crate) struct Searcher {
    automaton: Automaton,
    options: Options,
    recipe: Recipe,
    limits: Limits,
    field: Tiles,
    catalog: Catalog,
    survey: Survey,
    escapees: Escapees,
    seed: Vec<u8>,
    cells: Vec<Cell>,
    populations: Vec<u64>,
    objects: Vec<Code>,
}

impl Searcher {
    pub fn new(
        automaton: &Automaton,
        recipe: Recipe,
        limits: Limits,
        options: &Options,
    ) -> Result<Searcher, Error> {
        if !automaton.topology().size().is_unbounded() {
            return Err(Error::Bounded(automaton.to_string()));
        }
        let options = options.per_thread();
        let largest_named = if limits.is_thorough { usize::MAX } else { LARGEST_AT_A_GLANCE };
        let (seed, cells, populations, objects) = Default::default();
        Ok(Searcher {
            field: Tiles::new(&Snapshot::new(automaton.clone(), Default::default()), &options)?,
            catalog: Catalog::new(automaton, largest_named, &options)?,
            survey: Survey::new(automaton.rule().range()),
            escapees: Escapees::new(automaton.rule().range()),
            automaton: automaton.clone(),
            options,
            recipe,
            limits,
            seed,
            cells,
            populations,
            objects,
        })
    }

    /// Keeps memory flat. No [`Code`] may be kept across this.
    pub fn tidy(&mut self) {
        self.catalog.tidy();
    }

    /// The apgcode or label that `code` stands for.
    pub fn text(&self, code: Code) -> &str {
        self.catalog.text(code)
    }

    /// What the last soup left, with equal objects together: its ash, or else its guns and
    /// puffers, or else [`UNRESOLVED`](super::UNRESOLVED).
    pub fn objects(&self) -> &[Code] {
        &self.objects
    }

    /// The last soup's population at generation 0 and after each [`INTERVAL`].
    pub fn populations(&self) -> &[u64] {
        &self.populations
    }

    /// The share of its bounds that the last soup filled, leaving out ships that had escaped.
    pub fn density(&self) -> Option<f64> {
        let bounds = self.field.extent()?;
        Some(self.field.count() as f64 / (bounds.width * bounds.height) as f64)
    }

    /// Runs soup `number` of `seed`.
    pub fn run(&mut self, seed: &str, number: u64) -> Result<Ending, Error> {
        self.seed.clear();
        write!(self.seed, "{seed}{number}")?;
        // The origin is in the middle of a tile, where a soup wakes the fewest others.
        let extent = self.recipe.extent();
        let corner = -Point::new(extent.x / 2, extent.y / 2);
        self.cells.clear();
        self.recipe.cells(&self.seed, |at| self.cells.push((corner + at, 1)))?;
        self.field.restart(self.cells.iter().copied(), 0)?;
        self.escapees.clear();
        self.objects.clear();
        self.populations.clear();
        self.populations.push(self.field.count());

        let ending = self.settle()?;
        if matches!(ending, Ending::Overflows | Ending::Lingers) {
            self.objects.push(self.catalog.code(super::UNRESOLVED));
        }
        self.objects.sort_unstable();
        Ok(ending)
    }

    fn settle(&mut self) -> Result<Ending, Error> {
        // After a look that fails, as long again must pass before the next.
        let (mut next_survey, mut next_growth) = (0, 0);
        loop {
            self.advance()?;
            let now = self.field.elapsed();
            let population = self.field.count() + self.escapees.population(now);
            self.populations.push(population);
            let overflows = population > self.limits.population;
            let is_last = now >= self.limits.generations;

            let is_old = now.is_multiple_of(OLD_AGE) && (now / OLD_AGE).is_power_of_two();
            let hint = match () {
                _ if overflows => None,
                _ if is_old || is_last => Some((now / 64, 0)),
                _ if now < next_survey => None,
                _ if self.field.is_asleep() => Some((INTERVAL, 0)),
                _ => rhythm::steady(&self.populations).map(|rhythm| {
                    let limit = rhythm.lag.max(rhythm.run / 2) as u64 * INTERVAL;
                    (limit, (rhythm.lag + rhythm.run) as u64 * INTERVAL)
                }),
            };
            if let Some((limit, calm)) = hint {
                if self.has_settled(limit.max(INTERVAL))? {
                    return Ok(Ending::Settles(now.saturating_sub(calm)));
                }
                next_survey = now + calm.max(limit);
            }

            // What overflows while young is no gun or puffer, or its rhythm would have shown.
            let is_hard = is_last || overflows && now >= OLD_AGE;
            let is_due = now.is_multiple_of(GROWTH_CHECK) && now >= next_growth || overflows;
            if self.limits.is_thorough
                && (is_hard || is_due && rhythm::rising(&self.populations).is_some())
            {
                if let Some(ending) = self.resolve()? {
                    return Ok(ending);
                }
                next_growth = 2 * now;
            }
            if overflows || is_last {
                return Ok(if overflows { Ending::Overflows } else { Ending::Lingers });
            }
        }
    }

    /// Runs one interval, or less if the population passes its limit.
    fn advance(&mut self) -> Result<(), Error> {
        self.escapees.watch(&mut self.field, &mut self.survey, &mut self.catalog)?;
        // At long range a soup could outgrow the machine within one interval.
        let stride = if self.automaton.rule().range() > 4 { 2 } else { INTERVAL };
        self.field.step(stride)?;
        while !self.field.elapsed().is_multiple_of(INTERVAL)
            && self.field.count() <= self.limits.population
        {
            self.field.step(stride)?;
        }
        Ok(())
    }

    /// Lists every cell, those of the ships that have escaped among them.
    fn gather(&mut self) {
        self.field.cells(&mut self.cells);
        self.cells.extend(self.escapees.cells(self.field.elapsed()));
    }

    fn has_settled(&mut self, limit: u64) -> Result<bool, Error> {
        self.gather();
        let has_settled = self.survey.take(&mut self.cells, limit, &mut self.catalog)?;
        if has_settled {
            self.objects.extend(self.survey.parts().flat_map(|(species, _)| &species.objects));
        }
        Ok(has_settled)
    }

    fn resolve(&mut self) -> Result<Option<Ending>, Error> {
        self.gather();
        let (age, tracer) = (self.field.elapsed(), &mut self.catalog.tracer);
        let start = Snapshot::new(self.automaton.clone(), self.cells.iter().copied().collect());
        let answer = growth::resolve(&start.at(age), age, self.limits, tracer, &self.options)?;
        Ok(answer.map(|(ending, codes)| {
            self.objects.extend(codes.iter().map(|code| self.catalog.code(code)));
            ending
        }))
    }
}
