//! Running one soup until it is known what it leaves.
//!
//! The soup is stepped in short intervals and its population noted. When that starts to repeat,
//! the [prover](crate::parts) tries to prove that the field has settled. When it starts to rise
//! evenly, or the budget ends, the classifier is asked about guns and puffers. Each decision
//! follows from the soup alone, never from the soups that this runner ran before.

mod escape;
mod hard;
mod isolate;
mod labels;

use cellarium_core::{Automaton, Cell, Snapshot};
use cellarium_engine::{Options, Tiles};
use escape::Escapees;

pub use crate::catalog::Code;
use crate::catalog::NamingLimits;
use crate::cycle::Tracer;
use crate::parts::{Attempt, Prover};
use crate::population::{self, Invariant};
use crate::{Budget, Clusters, Result};

/// What stands in place of an apgcode for a soup that did not settle within its budget, and did not grow.
pub const UNRESOLVED: &str = "unresolved";

/// The generations between two looks at a soup: a multiple of the commonest periods.
pub const INTERVAL: u64 = 24;

/// The longest period of a population that is noticed, in intervals.
const LONGEST_RHYTHM: usize = 64;

/// Pieces of one object are looked for no further apart than this many times the rule's range.
const MAX_REACH: u64 = 64;

/// From this generation on, a proof is tried each time that its age doubles, in case several
/// long periods hide the rhythm of its population.
const OLD_AGE: u64 = 1024 * INTERVAL;

/// Linear growth is looked for this often, in generations.
const GROWTH_CHECK: u64 = 32 * INTERVAL;

/// In looking for a gun amid ash, the ash is taken to have periods up to this.
const LONGEST_ASH_PERIOD: u64 = 256;

/// It is taken away in clusters of each of these gaps in turn, in ranges of the rule. Wide gaps come
/// first, so that a loose object goes whole; a narrower one may take a gun's own blocks too.
const ASH_GAPS: [i64; 4] = [48, 16, 6, 3];

/// That search gives up on more cells than this that do not repeat. Natural guns have under a hundred, and
/// without a bound a soup that is all astir would cost a hundred times its run.
const MAX_ASTIR: usize = 1000;

/// The most cells in an object that a search which is not thorough works out an apgcode for.
const LARGEST_AT_A_GLANCE: usize = 100;

/// A label that holds no cells, and those of what got it. They are in the phase that an apgcode would be in.
pub type Specimen = (Code, Vec<Cell>);

/// How much is found out about a soup.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Care {
    /// Large objects get labels, and guns and puffers run into a limit.
    Glance,
    /// Large objects are named, and a hard soup is examined as `classify` would.
    Thorough,
}

/// How a soup ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SoupEnd {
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
pub struct SoupRunner {
    options: Options,
    budget: Budget,
    care: Care,
    field: Tiles,
    surveyor: Surveyor,
    escapees: Escapees,
    cells: Vec<Cell>,
    populations: Vec<u64>,
    objects: Vec<Code>,
    specimens: Vec<Specimen>,
}

/// Splits cells into periodic parts. Its catalog of those lasts from soup to soup.
struct Surveyor {
    tracer: Tracer,
    prover: Prover,
    clusters: Clusters,
}

impl Surveyor {
    /// Whether `cells` are shown to be parts that never meet, with periods of at most `limit`.
    fn survey(&mut self, cells: &mut [Cell], generation: u64, limit: u64) -> Result<bool> {
        self.clusters.find(cells, self.tracer.space.gap());
        let budget = Budget::of_generations(limit);
        let attempt = Attempt { generation, budget, reach: limit.min(MAX_REACH) };
        self.prover.prove(&mut self.tracer, self.clusters.iter(), attempt)
    }
}

impl SoupRunner {
    /// A runner for an automaton on the infinite plane.
    pub fn new(
        automaton: &Automaton,
        budget: Budget,
        care: Care,
        options: &Options,
    ) -> Result<SoupRunner> {
        let field = Tiles::new(&Snapshot::new(automaton.clone(), Default::default()), options)?;
        let (prover, clusters, cells, populations, objects, specimens) = Default::default();
        let surveyor = Surveyor { tracer: Tracer::new(automaton, options)?, prover, clusters };
        let (escapees, options) = (Escapees::new(automaton.rule().range()), options.clone());
        Ok(Self {
            options,
            budget,
            care,
            field,
            surveyor,
            escapees,
            cells,
            populations,
            objects,
            specimens,
        })
    }

    /// What the last soup left, with equal objects together: its ash, or else its guns and
    /// puffers, or else a label for how it grows, or else [`UNRESOLVED`].
    pub fn objects(&self) -> &[Code] {
        &self.objects
    }

    /// The guns, puffers and oversized objects among those.
    pub fn specimens(&self) -> &[Specimen] {
        &self.specimens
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

    /// Runs a soup. It is quickest around the origin, which is in the middle of a tile.
    pub fn run(&mut self, soup: &[Cell]) -> Result<SoupEnd> {
        self.field.restart(soup.iter().copied(), 0)?;
        self.escapees.clear();
        self.objects.clear();
        self.specimens.clear();
        self.populations.clear();
        self.populations.push(self.field.count());

        let ending = self.settle()?;
        if matches!(ending, SoupEnd::Overflows | SoupEnd::Lingers) {
            self.objects.push(labels::of_growth(&self.populations).into());
        }
        for code in &mut self.objects {
            if let Some((label, cells)) =
                labels::of_oversized(code, self.surveyor.tracer.automaton.rule())
            {
                *code = label.into();
                self.specimens.push((code.clone(), cells));
            }
        }
        self.objects.sort_unstable();
        Ok(ending)
    }

    fn settle(&mut self) -> Result<SoupEnd> {
        // After a look that fails, as long again must pass before the next.
        let (mut next_survey, mut next_growth) = (0, 0);
        loop {
            self.advance()?;
            let now = self.field.elapsed();
            let population = self.field.count() + self.escapees.population(now);
            self.populations.push(population);
            let overflows = population > self.budget.population;
            let is_last = now >= self.budget.generations;

            let is_old = now.is_multiple_of(OLD_AGE) && (now / OLD_AGE).is_power_of_two();
            let hint = match () {
                _ if overflows => None,
                _ if is_old || is_last => Some((now / 64, 0)),
                _ if now < next_survey => None,
                _ if self.field.is_asleep() => Some((INTERVAL, 0)),
                _ => self.rhythm(Invariant::Population, 1).map(|rhythm| {
                    let limit = rhythm.lag.max(rhythm.run / 2) as u64 * INTERVAL;
                    (limit, (rhythm.lag + rhythm.run) as u64 * INTERVAL)
                }),
            };
            if let Some((limit, calm)) = hint {
                if self.has_settled(limit.max(INTERVAL))? {
                    return Ok(SoupEnd::Settles(now.saturating_sub(calm)));
                }
                next_survey = now + calm.max(limit);
            }

            // What overflows while young is no gun or puffer, or its rhythm would have shown.
            let is_hard = is_last || overflows && now >= OLD_AGE;
            let is_due = now.is_multiple_of(GROWTH_CHECK) && now >= next_growth || overflows;
            let rises = |rhythm: population::Rhythm| rhythm.rises(&self.populations);
            let grows_evenly = || self.rhythm(Invariant::Step, 8).is_some_and(rises);
            if self.care == Care::Thorough && (is_hard || is_due && grows_evenly()) {
                if let Some(ending) = self.resolve()? {
                    return Ok(ending);
                }
                next_growth = 2 * now;
            }
            if overflows || is_last {
                let is_linear = || labels::of_growth(&self.populations) == labels::LINEAR;
                if self.care == Care::Thorough && is_linear() && self.has_hidden_source()? {
                    return Ok(SoupEnd::Grows);
                }
                return Ok(if overflows { SoupEnd::Overflows } else { SoupEnd::Lingers });
            }
        }
    }

    /// A period counts once it has held for `spare` intervals more than its own length.
    #[inline]
    fn rhythm(&self, same: Invariant, spare: usize) -> Option<population::Rhythm> {
        population::rhythm(&self.populations, same, LONGEST_RHYTHM, |lag| lag + spare)
    }

    /// Runs one interval, or less if the population passes its limit.
    fn advance(&mut self) -> Result<()> {
        self.escapees.watch(&mut self.field, &mut self.surveyor)?;
        // At long range a soup could outgrow the machine within one interval.
        let stride = if self.surveyor.tracer.space.range > 4 { 2 } else { INTERVAL };
        self.field.step(stride)?;
        while !self.field.elapsed().is_multiple_of(INTERVAL)
            && self.field.count() <= self.budget.population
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

    fn has_settled(&mut self, limit: u64) -> Result<bool> {
        self.gather();
        if !self.surveyor.survey(&mut self.cells, self.field.elapsed(), limit)? {
            return Ok(false);
        }
        let cells = if self.care == Care::Thorough { usize::MAX } else { LARGEST_AT_A_GLANCE };
        let (Surveyor { tracer, prover, .. }, limits) =
            (&mut self.surveyor, NamingLimits { cells, neighbors: u64::MAX });
        for part in &prover.parts {
            let Some(objects) = prover.catalog.objects(tracer, part, limits)? else {
                self.objects.clear();
                return Ok(false);
            };
            self.objects.extend_from_slice(objects);
        }
        Ok(true)
    }

    /// Whether guns or puffers show once every cluster that repeats on its own is taken away. The
    /// periods of those can make that of the whole field too long to be noticed.
    fn has_hidden_source(&mut self) -> Result<bool> {
        self.gather();
        let (age, brief) = (self.field.elapsed(), Budget::of_generations(LONGEST_ASH_PERIOD));
        let Surveyor { tracer, prover, clusters } = &mut self.surveyor;
        let mut has_tried_large = false;
        for gap in ASH_GAPS {
            clusters.find(&mut self.cells, gap * tracer.space.range);
            let (mut active, mut astir) = (Vec::new(), 0);
            for cluster in clusters.iter() {
                if cluster.len() > MAX_ASTIR {
                    active.extend_from_slice(cluster);
                } else if prover.catalog.identify(tracer, cluster, age, brief)?.is_none() {
                    active.extend_from_slice(cluster);
                    astir += cluster.len();
                }
                if astir > MAX_ASTIR {
                    return Ok(false);
                }
            }
            let is_new = active.len() < self.cells.len();
            self.cells = active;
            // A gun's stream may be one large cluster. Such a field is dear to run, so it gets one try.
            let is_large = self.cells.len() > MAX_ASTIR;
            if !is_new || self.cells.is_empty() || is_large && has_tried_large {
                continue;
            }
            has_tried_large |= is_large;
            let start =
                Snapshot::new(tracer.automaton.clone(), self.cells.iter().copied().collect())
                    .at(age);
            hard::resolve(&start, age, self.budget, tracer, &self.options, &mut self.specimens)?;
            if !self.specimens.is_empty() {
                self.objects.extend(self.specimens.iter().map(|(label, _)| label.clone()));
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn resolve(&mut self) -> Result<Option<SoupEnd>> {
        self.gather();
        let (age, tracer) = (self.field.elapsed(), &mut self.surveyor.tracer);
        let start = Snapshot::new(tracer.automaton.clone(), self.cells.iter().copied().collect());
        let answer = hard::resolve(
            &start.at(age),
            age,
            self.budget,
            tracer,
            &self.options,
            &mut self.specimens,
        )?;
        Ok(answer.map(|(end, codes)| {
            self.objects.extend(codes.into_iter().map(Code::from));
            end
        }))
    }
}

#[cfg(test)]
mod tests;
