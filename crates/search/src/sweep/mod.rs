//! Trying many rules, to find those that are worth a look.
//!
//! Every rule gets the same soups, or the same pattern. A rule's record depends on nothing else,
//! so the outputs of the shards of a sweep, one after another, are the output of the whole.

mod parameters;
mod rows;
mod rules;
mod verdict;

use cellarium_analysis::classify::Classifier;
use cellarium_analysis::soup::Care;
use cellarium_analysis::{Budget, Classification, classify, ignored_engine};
use cellarium_core::soup::{self, Density, Recipe, Size, Symmetry};
use cellarium_core::{Automaton, BigUint, Snapshot};
use cellarium_engine::{self as engine, EngineKind};
use cellarium_io::{Library, Overrides};
use cellarium_notation::rule::marks;
pub use rows::Finding;
use rules::RuleList;
use serde::{Deserialize, Serialize};
use verdict::Endings;
pub use verdict::{Behavior, Verdict};

use crate::error::{Error, Result, count};
use crate::rule_space::RandomFamily;
use crate::soups::Soups;
use crate::{Shard, parallel};

/// The generations that each soup gets by default.
const GENERATIONS: u64 = 10_000;

/// By default, a soup is spreading once it has this many cells for each that it covered at first.
const EXPANSION: u64 = 10;

/// What to sweep. The fields are named as the flags of `cellarium sweep` are.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(feature = "clap", derive(clap::Args), group(skip), command(about = None, long_about = None))]
#[non_exhaustive]
pub struct Options {
    /// Rules, ranges such as `B3/S23..B38/S238` or `Ising(T=1.5..3.0)`, and files with one of those on each line (`-` for stdin).
    #[cfg_attr(feature = "clap", arg(value_name = "RULE"))]
    pub rules: Vec<String>,
    /// Adds the rules that are one transition away from this one.
    #[cfg_attr(feature = "clap", arg(long, value_name = "RULE"))]
    pub near: Option<String>,
    /// Draws this many random rules from each range or, if there is none, from a family.
    #[cfg_attr(feature = "clap", arg(long, value_name = "N", value_parser = cellarium_core::Integer::parse_u64))]
    pub random: Option<u64>,
    /// The family of the random rules.
    #[cfg_attr(
        feature = "clap",
        arg(long, value_name = "NAME", requires = "random", default_value = "life-like")
    )]
    pub family: RandomFamily,
    /// The grid of every rule.
    #[cfg_attr(feature = "clap", arg(short, long))]
    pub topology: Option<String>,
    /// The seed of the soups and of the random rules.
    #[cfg_attr(feature = "clap", arg(long, value_name = "TEXT", default_value_t = Options::default().seed))]
    pub seed: String,
    /// How many soups each rule gets.
    #[cfg_attr(feature = "clap", arg(long, value_name = "N", value_parser = cellarium_core::Integer::parse_u64, default_value_t = Options::default().soups))]
    pub soups: u64,
    /// Their size: by default 32x32, or all of a finite grid. On a line, as many cells in one row.
    #[cfg_attr(feature = "clap", arg(long, value_name = "WxH"))]
    pub size: Option<Size>,
    /// The share of their cells that start alive; or those of states 1, 2 and so on, as in 0.3,0.2; or `all`.
    #[cfg_attr(feature = "clap", arg(long, value_name = "D", default_value_t))]
    pub density: Density,
    /// A PATTERN to classify under each rule, in place of soups.
    #[cfg_attr(feature = "clap", arg(long, conflicts_with_all = ["soups", "size", "density"]))]
    pub pattern: Option<String>,
    /// For how long each soup, or the pattern, is followed. By default a soup gets 10000 generations.
    #[cfg_attr(feature = "clap", arg(long, value_name = "N", value_parser = cellarium_core::Integer::parse_u64))]
    pub max_generations: Option<u64>,
    /// How many cells it may grow to. By default 10 for each cell of a soup, and at least 10240.
    #[cfg_attr(feature = "clap", arg(long, value_name = "N", value_parser = cellarium_core::Integer::parse_u64))]
    pub max_population: Option<u64>,
    /// Do only part I of N, counting from 1; the parts' outputs in turn are the whole.
    #[cfg_attr(feature = "clap", arg(long, value_name = "I/N", default_value_t))]
    pub shard: Shard,
    /// Rules that are already loaded. They come before all others.
    #[serde(skip)]
    #[cfg_attr(feature = "clap", arg(skip))]
    pub automata: Vec<Automaton>,
    /// A pattern that is already loaded, in place of `pattern`.
    #[serde(skip)]
    #[cfg_attr(feature = "clap", arg(skip))]
    pub start: Option<Snapshot>,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            rules: Vec::new(),
            near: None,
            random: None,
            family: RandomFamily::default(),
            topology: None,
            seed: "cellarium".into(),
            soups: 8,
            size: None,
            density: Density::default(),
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

    /// The soups of an automaton.
    fn recipe(&self, automaton: &Automaton) -> Result<Recipe> {
        let grid = || Size::of_grid(automaton.topology().size());
        let size = self.size.map(Ok).or_else(grid).unwrap_or(Ok(Size::LARGE))?;
        let (size, symmetry) = soup::fit(automaton.rule().lattice(), size, Symmetry::default())?;
        Ok(Recipe::new(size, &self.density, symmetry, automaton.rule().states())?)
    }

    /// The options for classifying the pattern.
    fn budgets(&self) -> classify::Options {
        let mut budgets = classify::Options::default();
        [budgets.generations, budgets.population] =
            [self.max_generations, self.max_population].map(|n| n.map(Into::into));
        budgets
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
        match self {
            Record::Soups(behavior) => format!("{:?}", behavior.verdict).to_lowercase(),
            Record::Pattern(classification) => classification.kind.to_string(),
        }
    }
}

/// A sweep whose options have been checked.
pub struct Sweep {
    options: Options,
    rules: RuleList,
    library: Library,
    budget: Budget,
    /// The pattern, if there is one.
    start: Option<Snapshot>,
}

impl Sweep {
    /// Reads the rules and the pattern, so that a mistake in any of them shows before any work.
    pub fn new(library: &Library, options: &Options) -> Result<Sweep, Error> {
        let rules = RuleList::new(library, options)?;
        let roomy = EXPANSION * options.size.unwrap_or(Size::LARGE).area().max(1024);
        let generations = count("max_generations", options.max_generations.unwrap_or(GENERATIONS))?;
        let population = count("max_population", options.max_population.unwrap_or(roomy))?;
        let budget = Budget::new(Some(generations), population);
        count("soups", options.soups)?;
        let start = match (&options.start, &options.pattern) {
            (Some(start), _) => Some(start.clone()),
            (None, Some(pattern)) => Some(load(library, pattern, options, &rules)?),
            (None, None) => options.recipe(&rules.get(0)?).map(|_| None)?,
        };
        Ok(Sweep { options: options.clone(), rules, library: library.clone(), budget, start })
    }

    /// A warning, if the choice of `engine` has no effect on this sweep.
    pub fn ignores(&self, engine: EngineKind) -> Option<String> {
        match self.options.runs_soups() {
            true => ignored_engine("a sweep of soups", engine),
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
        engine: &engine::Options,
        mut sink: impl FnMut(Record, Snapshot) -> Result<(), E>,
    ) -> Result<(), E> {
        let work = |(): &mut (), index| {
            let automaton = self.rules.get(index)?;
            match self.examine(&automaton, engine) {
                Err(error) if engine.cancel.check().is_ok() => Err(error.at(&automaton)),
                outcome => outcome,
            }
        };
        let indices = self.options.shard.of(self.rules.count());
        let mut is_warned = false;
        parallel::ordered(indices, engine, work, |result: Result<(Record, Snapshot)>| {
            let (record, start) = result?;
            let rule = start.automaton.rule();
            // One warning is enough for a whole range of rules.
            if self.start.is_none() && !is_warned && rule.states() > 2 {
                let warning = self.options.recipe(&start.automaton)?.unreached(rule);
                is_warned = warning.is_some();
                self.library.warn_once(warning.into_iter().collect());
            }
            sink(record, start)
        })
    }

    fn examine(
        &self,
        automaton: &Automaton,
        engine: &engine::Options,
    ) -> Result<(Record, Snapshot)> {
        if let Some(start) = &self.start {
            // Only a rule with marks has their states.
            let unmarked =
                marks::see_through(start).filter(|_| marks::base(automaton.rule()).is_none());
            let mut start = unmarked.unwrap_or_else(|| start.clone());
            start.automaton = automaton.clone();
            let record = classify(&start, &self.options.budgets(), &engine.per_thread())?;
            return Ok((Record::Pattern(Box::new(record)), start));
        }
        let (Options { seed, soups, .. }, recipe) =
            (&self.options, self.options.recipe(automaton)?);
        let soup = |number: u64| -> Result<Snapshot> {
            let (cells, extent) = (recipe.pattern(&format!("{seed}{number}"))?, recipe.extent());
            // Draws go by the generation, so each soup starts in an age of its own.
            let rule = automaton.rule();
            let age = if rule.has_chance() {
                u128::from(number) * u128::from(rule.period().t)
            } else {
                0
            };
            Ok(Snapshot::new(automaton.clone(), cells)
                .at(BigUint::from(age) << 40u8)
                .place(extent.x, extent.y)
                .map_err(engine::Error::from)?)
        };
        let (first, mut endings) = (soup(0)?, Endings::default());
        if crate::soups::check(automaton).is_ok() {
            let mut maker =
                Soups::new(automaton, recipe.clone(), self.budget, Care::Glance, engine)?;
            (0..*soups).try_for_each(|number| endings.run(&mut maker, seed, number))?;
        } else {
            // Chance and edges keep a soup from coming apart into objects, so it is classified whole.
            let mut budgets = self.options.budgets();
            (budgets.generations, budgets.statistics) =
                (Some(self.budget.generations.into()), false);
            // Nothing spreads for ever on a finite grid.
            budgets.population =
                (!automaton.topology().size().is_finite()).then(|| self.budget.population.into());
            let mut classifier = Classifier::new(automaton, &engine.per_thread())?;
            for number in 0..*soups {
                let (record, last) =
                    classifier.classify(&soup(number)?, &budgets, &engine.cancel)?;
                endings.add_whole(&record, &last, self.budget.population);
            }
        }
        Ok((Record::Soups(endings.behavior(automaton.to_string())), first))
    }
}

/// Reads a pattern under its own rule or, if that fails, under the first rule of the sweep.
fn load(library: &Library, pattern: &str, options: &Options, rules: &RuleList) -> Result<Snapshot> {
    let under = |rule| library.load(pattern, &Overrides::new(rule, options.topology.clone()));
    let first = [options.rules.first().cloned(), Some(rules.get(0)?.rule().name().into())];
    let fallback = |error| first.into_iter().find_map(|rule| under(Some(rule?)).ok()).ok_or(error);
    let document = under(None).or_else(fallback)?;
    library.warn_once(document.warnings);
    Ok(document.snapshot)
}
