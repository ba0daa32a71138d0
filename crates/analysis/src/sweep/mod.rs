//! Trying many rules, to find those that are worth a look.
//!
//! Every rule gets the same soups, or the same pattern. A rule's record depends on nothing else,
//! so the outputs of the shards of a sweep, one after another, are the output of the whole.

mod rules;
mod verdict;

use cellarium_core::{Automaton, Snapshot};
use cellarium_engine::EngineKind;
use cellarium_notation::soup::{Recipe, Size, Symmetry};
use cellarium_notation::space::Family;
use cellarium_notation::{Library, Overrides};
use rules::Rules;
use serde::{Deserialize, Serialize};
pub use verdict::{Behavior, Verdict};

use crate::census::searcher::{Limits, Searcher};
use crate::census::{Error, Shard, count};
use crate::{Classification, classify, parallel};

/// The generations that each soup gets by default.
const GENERATIONS: u64 = 10_000;

/// By default, a soup is spreading once it has this many cells for each that it covered at first.
const EXPANSION: u64 = 10;

/// What to sweep. The fields are named as the flags of `cellarium sweep` are.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Options {
    /// Rules, ranges such as `B3/S23..B38/S238`, and files with one of those on each line.
    pub rules: Vec<String>,
    /// Adds the rules that are one transition away from this one.
    pub near: Option<String>,
    /// Adds this many random rules.
    pub random: Option<u64>,
    /// The family of the random rules.
    pub family: Family,
    /// The grid of every rule. Only a `pattern` can run on one with edges.
    pub topology: Option<String>,
    /// The seed of the soups and of the random rules.
    pub seed: String,
    /// How many soups each rule gets.
    pub soups: u64,
    /// Their size.
    pub size: Size,
    /// The share of their cells that start alive.
    pub density: f64,
    /// A PATTERN to classify under each rule, in place of soups.
    pub pattern: Option<String>,
    /// For how long each soup, or the pattern, is followed.
    pub max_generations: Option<u64>,
    /// How many cells it may grow to.
    pub max_population: Option<u64>,
    /// The part of the rules to try.
    pub shard: Shard,
    /// Rules that have no name to look up. They come before all others.
    #[serde(skip)]
    pub automata: Vec<Automaton>,
    /// Stands in for a `pattern` that has no name.
    #[serde(skip)]
    pub start: Option<Snapshot>,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            rules: Vec::new(),
            near: None,
            random: None,
            family: Family::default(),
            topology: None,
            seed: "cellarium".into(),
            soups: 8,
            size: Size::LARGE,
            density: 0.5,
            pattern: None,
            max_generations: None,
            max_population: None,
            shard: Shard::default(),
            automata: Vec::new(),
            start: None,
        }
    }
}

impl Options {
    fn runs_soups(&self) -> bool {
        self.pattern.is_none() && self.start.is_none()
    }

    /// The options for classifying the pattern.
    fn budgets(&self) -> classify::Options {
        let [generations, population] =
            [self.max_generations, self.max_population].map(|n| n.map(Into::into));
        classify::Options { generations, population, ..Default::default() }
    }
}

/// What a sweep says about one rule.
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub enum Record {
    /// What its soups do.
    Soups(Behavior),
    /// What the pattern does.
    Pattern(Box<Classification>),
}

impl Record {
    /// The verdict, or the pattern's kind, as the record spells it.
    pub fn finding(&self) -> String {
        let word = match self {
            Record::Soups(behavior) => serde_json::to_value(behavior.verdict),
            Record::Pattern(classification) => serde_json::to_value(classification.kind),
        };
        word.unwrap_or_default().as_str().unwrap_or_default().into()
    }
}

/// A sweep whose options have been checked.
pub struct Sweep {
    options: Options,
    rules: Rules,
    recipe: Recipe,
    limits: Limits,
    /// The pattern, or else the first soup.
    start: Snapshot,
}

impl Sweep {
    /// Reads the rules and the pattern, so that a mistake in any of them shows before any work.
    pub fn new(library: &Library, options: &Options) -> Result<Sweep, Error> {
        let rules = Rules::new(library, options)?;
        let recipe = Recipe::new(options.size, options.density, Symmetry::default())?;
        let roomy = EXPANSION * options.size.area().max(1024);
        let limits = Limits {
            generations: count("max_generations", options.max_generations.unwrap_or(GENERATIONS))?,
            population: count("max_population", options.max_population.unwrap_or(roomy))?,
            is_thorough: false,
        };
        count("soups", options.soups)?;
        let start = match (&options.start, &options.pattern) {
            (Some(start), _) => start.clone(),
            (None, Some(pattern)) => load(library, pattern, options, &rules)?,
            (None, None) => {
                Snapshot::new(Automaton::default(), recipe.pattern(&format!("{}0", options.seed))?)
            }
        };
        Ok(Sweep { options: options.clone(), rules, recipe, limits, start })
    }

    /// A warning, if the choice of `engine` has no effect on this sweep.
    pub fn ignores(&self, engine: EngineKind) -> Option<String> {
        match self.options.runs_soups() {
            true => crate::ignored_engine("a sweep of soups", engine),
            false => self.options.budgets().ignores(engine),
        }
    }

    /// How many rules this shard has.
    pub fn rules(&self) -> u64 {
        let part = self.options.shard.of(self.rules.count());
        part.end - part.start
    }

    /// Tries each rule, and gives `sink` its record with the pattern or the first soup, in order.
    pub fn run<E: From<Error>>(
        &self,
        engine: &cellarium_engine::Options,
        mut sink: impl FnMut(Record, Snapshot) -> Result<(), E>,
    ) -> Result<(), E> {
        let work = |(): &mut (), index| {
            let mut start = self.start.clone();
            start.automaton = self.rules.get(index)?;
            match self.examine(&start, engine) {
                Ok(record) => Ok((record, start)),
                Err(error) if engine.cancel.check().is_err() => Err(error),
                Err(error) => Err(error.at(&start.automaton)),
            }
        };
        let indices = self.options.shard.of(self.rules.count());
        parallel::ordered(
            indices,
            engine,
            || (),
            work,
            |result: Result<_, Error>| {
                let (record, start) = result?;
                sink(record, start)
            },
        )
    }

    fn examine(
        &self,
        start: &Snapshot,
        engine: &cellarium_engine::Options,
    ) -> Result<Record, Error> {
        let Options { seed, soups, .. } = &self.options;
        if self.options.runs_soups() {
            let mut searcher = Searcher::new(&start.automaton, self.recipe, self.limits, engine)?;
            let rule = start.automaton.to_string();
            return Ok(Record::Soups(Behavior::observe(rule, &mut searcher, seed, *soups)?));
        }
        Ok(Record::Pattern(Box::new(classify(
            start,
            &self.options.budgets(),
            &engine.per_thread(),
        )?)))
    }
}

/// Reads a pattern under its own rule or, if it has states which that lacks, under the first one.
fn load(
    library: &Library,
    pattern: &str,
    options: &Options,
    rules: &Rules,
) -> Result<Snapshot, Error> {
    let under = |rule| library.load(pattern, &Overrides::new(rule, options.topology.clone()));
    let first = [options.rules.first().cloned(), Some(rules.get(0)?.rule().name().into())];
    let fallback = |error| first.into_iter().find_map(|rule| under(Some(rule?)).ok()).ok_or(error);
    let document = under(None).or_else(fallback)?;
    library.warn_once(document.warnings);
    Ok(document.snapshot)
}
