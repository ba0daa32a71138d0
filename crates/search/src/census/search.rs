//! A census in progress: sharing out the soups, adding up, and keeping the file up to date.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use cellarium_analysis::Budget;
use cellarium_analysis::soup::{Care, Code, SoupEnd};
use cellarium_core::{Automaton, Snapshot};
use cellarium_engine as engine;
use cellarium_io::claim::Claim;
use cellarium_io::{Library, Overrides};
use cellarium_notation::pattern::rle;
use cellarium_notation::rule::marks;
use foldhash::HashMap;
use serde::Serialize;

use super::file::{Objects, Sightings, specimen};
use super::longest::LongestLived;
use super::ranges::Ranges;
use super::settings::Settings;
use super::{Census, Options, Record, Report, SoupList, View};
use crate::error::{Error, Result, count};
use crate::query::Detectors;
use crate::soups::Soups;
use crate::{Shard, parallel};

/// Soups are shared out in batches that take about this long.
const BATCH_TIME: Duration = Duration::from_millis(10);

/// The first checkpoint comes after this long. The waits then grow with the time spent.
const FIRST_CHECKPOINT: Duration = Duration::from_millis(500);

/// No more work than this is lost to a crash, unless the file is very slow to write.
const LONGEST_CHECKPOINT: Duration = Duration::from_secs(10);

/// The most soups that are run again to look for damage: enough to show the common objects.
const SOUPS_RECHECKED: usize = 100;

/// A new object is a rare find once there have been this many soups for each one known.
const RARITY: u64 = 100;

/// What one soup leaves.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct SoupRecord {
    /// Its number.
    pub soup: u64,
    /// How many there are of each object, by apgcode.
    pub objects: BTreeMap<String, u64>,
    /// About when it settled, if it did.
    pub settling_time: Option<u64>,
    /// The soup as a PATTERN argument or, if it was given, its name or its place in the input.
    pub name: String,
}

/// News from a census in progress, which comes in the order of the soups.
#[derive(Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// This many more soups have been counted.
    Progress(u64),
    /// A soup has been counted. These come only if [`Options::per_soup`] is set.
    Soup(&'a SoupRecord),
    /// A rare object has turned up for the first time.
    Find {
        /// The object.
        apgcode: &'a str,
        /// The soup, [by name](SoupRecord::name).
        soup: &'a str,
    },
}

/// What some consecutive soups leave.
struct Haul {
    soups: Range<u64>,
    objects: Objects,
    longest_lived: LongestLived,
    records: Vec<SoupRecord>,
}

/// A census that can be run, interrupted and resumed.
#[derive(Debug)]
pub struct Search {
    automaton: Automaton,
    list: Option<Arc<SoupList>>,
    options: Options,
    view: View,
    census: Census,
    file: Option<Claim>,
    doubt: Option<String>,
}

impl Search {
    /// Checks the options and, if their output holds a start on this census, takes that up.
    pub fn open(automaton: &Automaton, options: &Options) -> Result<Search, Error> {
        let overrides = Overrides::default().with_rule(automaton.clone());
        match options.from {
            Some(_) => Search::load(&Library::default(), &overrides, options, &Default::default()),
            None => Search::new(automaton, None, options),
        }
    }

    /// The same for a rule that the `overrides` give. If they give none, it is that of the soups, or else Life.
    #[doc(hidden)]
    pub fn load(
        library: &Library,
        overrides: &Overrides,
        options: &Options,
        engine: &engine::Options,
    ) -> Result<Search, Error> {
        let Some(input) = &options.from else {
            return Search::new(&library.automaton_of(overrides)?, None, options);
        };
        options.check_unseeded()?;
        Search::of_list(SoupList::read(library, overrides, input.into(), engine)?, options)
    }

    /// The same for soups that are given.
    #[doc(hidden)]
    pub fn of_list(list: SoupList, options: &Options) -> Result<Search, Error> {
        options.check_unseeded()?;
        Search::new(&list.automaton()?.clone(), Some(Arc::new(list)), options)
    }

    fn new(
        automaton: &Automaton,
        list: Option<Arc<SoupList>>,
        options: &Options,
    ) -> Result<Search> {
        crate::soups::check(automaton)?;
        let (settings, view) =
            (Settings::new(automaton, options, list.as_deref())?, options.view()?);
        let soups = count("soups", list.as_ref().map_or(options.soups, |list| list.count()))?;
        let mut census = Census::new(settings, soups, options.shard.count);
        let (file, mut doubt) = (options.output.as_deref().map(Claim::take).transpose()?, None);
        if let Some(path) = file.as_ref().filter(|file| file.is_replaceable()).map(Claim::path)
            && let Some(old) = Census::replaced(path)?
        {
            if let Some(cause) = conflict(&old, &census, options.shard) {
                return Err(Error::Occupied { path: path.into(), cause });
            }
            (census.is_unchecked, doubt) = (old.is_unchecked, old.doubt());
            census.absorb(old);
        }
        Ok(Search {
            automaton: automaton.clone(),
            list,
            options: options.clone(),
            view,
            census,
            file,
            doubt,
        })
    }

    /// The totals so far. They are sound even after [`run`](Search::run) has failed.
    pub fn census(&self) -> &Census {
        &self.census
    }

    /// What the user should know about the file that is taken up.
    pub fn doubt(&self) -> Option<&str> {
        self.doubt.as_deref()
    }

    /// Warnings, if the soups lose their symmetry under the rule or never reach some of its states, or
    /// if they are added to some that have older labels.
    pub fn warnings(&self) -> Vec<String> {
        let rule = self.automaton.rule();
        let recipe = self.census.settings.recipe().ok().filter(|_| self.list.is_none());
        let of_soups = recipe.iter().flat_map(|it| [it.lost_symmetry(rule), it.unreached(rule)]);
        of_soups
            .chain([self.census.old_labels().filter(|_| self.remaining() > 0)])
            .flatten()
            .collect()
    }

    /// The object of a record or, if there is none, the first soup that has its label.
    pub fn example(&self, record: &Record) -> Snapshot {
        let rle = self.census.objects.get(record.apgcode).and_then(|it| it.rle.as_deref());
        let report = self.report(Detectors::default(), &Default::default());
        let soup = || report.start(&self.census.settings, *record.sample_soups.first()?);
        let empty = || Snapshot::new(self.automaton.clone(), Default::default());
        specimen(record.apgcode, rle, &self.automaton).or_else(soup).unwrap_or_else(empty)
    }

    /// What makes the rows that the options ask for.
    #[doc(hidden)]
    pub fn report(&self, detectors: Detectors, engine: &engine::Options) -> Report {
        let (view, automaton, list) = (self.view, Some(self.automaton.clone()), self.list.clone());
        Report {
            view,
            automaton,
            list,
            settings: self.census.settings.clone(),
            detectors,
            engine: engine.clone(),
        }
    }

    /// How many soups are still to run.
    pub fn remaining(&self) -> u64 {
        self.left().count()
    }

    fn left(&self) -> Ranges {
        self.census.done.gaps(self.options.shard.of(self.census.soups))
    }

    /// Runs the remaining soups. Whatever ends it, the soups counted so far are saved.
    pub fn run(
        &mut self,
        engine: &engine::Options,
        mut watch: impl FnMut(Event) -> io::Result<()>,
    ) -> Result<(), Error> {
        let (automaton, settings) = (&self.automaton, self.census.settings.clone());
        let runner = || runner(automaton, &settings, engine);
        let source = &Source { automaton, settings: &settings, list: self.list.as_deref() };
        // Whatever is wrong with the rule or the file shows before any work is done.
        let damage = damage(&self.census, automaton, engine)?;
        if let Some((path, cause)) = self.options.output.clone().zip(damage) {
            return Err(Error::Occupied { path, cause });
        }
        let (left, size) = (self.left(), AtomicU64::new(1));
        let mut checkpoint = checkpoints(self.file.as_mut());
        checkpoint(&self.census)?;
        let batches = left.iter().flat_map(|mut soups| {
            let size = &size;
            std::iter::from_fn(move || {
                let batch = soups.start..soups.end.min(soups.start + size.load(Relaxed));
                soups.start = batch.end;
                Some(batch).filter(|batch| !batch.is_empty())
            })
        });
        let work = |kept: &mut Option<Soups>, soups: Range<u64>| {
            let runner = match kept {
                Some(runner) => runner,
                None => kept.insert(runner()?),
            };
            let (start, length) = (Instant::now(), soups.end - soups.start);
            let batch = source.run(runner, soups, self.options.per_soup);
            let is_quick = start.elapsed() < BATCH_TIME;
            size.store(if is_quick { 2 * length } else { length.div_ceil(2) }, Relaxed);
            batch
        };
        let census = &mut self.census;
        let add = move |batch: Result<Haul>| {
            let Haul { soups, objects, longest_lived, records } = batch?;
            records.iter().try_for_each(|record| watch(Event::Soup(record)))?;
            if census.soups_done() > RARITY * census.objects.len() as u64 {
                for (apgcode, tally) in &objects {
                    if !census.objects.contains_key(apgcode) {
                        watch(Event::Find { apgcode, soup: &source.name(tally.sample_soups[0])? })?;
                    }
                }
            }
            census.add(std::iter::once(soups.clone()), objects, &longest_lived);
            checkpoint(census)?;
            Ok::<_, Error>(watch(Event::Progress(soups.end - soups.start))?)
        };
        let outcome = parallel::ordered(batches, engine, work, add);
        if let Some(file) = &mut self.file {
            self.census.save(file)?;
        }
        outcome
    }
}

/// Why taking `shard` of the census `wanted` cannot go on from the `old` file, if it cannot.
fn conflict(old: &Census, wanted: &Census, shard: Shard) -> Option<String> {
    let is_extension = shard == Shard::default() && old.soups < wanted.soups;
    old.settings.difference(&wanted.settings).or_else(|| {
        if old.soups != wanted.soups && !is_extension {
            Some(format!("it has soups {}, not {}", old.soups, wanted.soups))
        } else if old.done.within(shard.of(wanted.soups)) != old.done {
            Some(format!("it counts soups {}, which are not all in shard {shard}", old.done))
        } else {
            None
        }
    })
}

fn runner(automaton: &Automaton, settings: &Settings, engine: &engine::Options) -> Result<Soups> {
    let budget = Budget::new(Some(settings.max_generations), settings.max_population);
    Soups::new(automaton, settings.recipe()?, budget, Care::Thorough, engine)
}

/// A file of version 1 has no checksum, so some of its soups are run again. This says so if one of
/// them leaves an object that the file lacks.
pub(super) fn damage(
    census: &Census,
    automaton: &Automaton,
    engine: &engine::Options,
) -> Result<Option<String>> {
    let mut runner = runner(automaton, &census.settings, engine)?;
    // Version 1 counted marks as cells of the objects.
    if marks::base(automaton.rule()).is_some() {
        return Ok(None);
    }
    let settled = census.objects.iter().filter(|(code, _)| {
        census.is_unchecked && census.settings.is_seeded() && code.starts_with('x')
    });
    let soups: BTreeSet<u64> = settled.flat_map(|(_, tally)| tally.sample_soups.clone()).collect();
    for soup in soups.into_iter().take(SOUPS_RECHECKED) {
        runner.run(&census.settings.seed, soup)?;
        // Labels have changed since then, but apgcodes have not.
        let is_lacking =
            |code: &&Code| code.starts_with('x') && !census.objects.contains_key(code.as_ref());
        if let Some(code) = runner.runner.objects().iter().find(is_lacking) {
            return Ok(Some(format!("it is damaged: it lacks `{code}`, which soup {soup} leaves")));
        }
    }
    Ok(None)
}

/// The soups of a census: those of the `list` or, without one, those of the settings' seed.
struct Source<'a> {
    automaton: &'a Automaton,
    settings: &'a Settings,
    list: Option<&'a SoupList>,
}

impl Source<'_> {
    /// A soup's place in its input, or else the soup as a PATTERN argument.
    fn name(&self, soup: u64) -> Result<String> {
        self.list.map_or_else(
            || self.settings.spelling(soup),
            |list| Ok(list.get(soup).name.to_string()),
        )
    }

    fn run(&self, runner: &mut Soups, soups: Range<u64>, per_soup: bool) -> Result<Haul> {
        let (mut tallies, mut records) = (HashMap::<Code, Sightings>::default(), Vec::new());
        let mut longest_lived = LongestLived::default();
        for soup in soups.clone() {
            let end = match self.list {
                Some(list) => runner.run_pattern(&list.pattern(soup)?)?,
                None => runner.run(&self.settings.seed, soup)?,
            };
            let settling_time = if let SoupEnd::Settles(time) = end { Some(time) } else { None };
            longest_lived.add(soup, settling_time);
            for (code, count) in runner.objects() {
                tallies.entry(code.clone()).or_default().add(count, soup);
            }
            for (code, cells) in runner.runner.specimens() {
                if let Some(Sightings { rle: rle @ None, .. }) = tallies.get_mut(code) {
                    *rle = Some(rle::line(&Snapshot::new(
                        self.automaton.clone(),
                        cells.iter().copied().collect(),
                    ))?);
                }
            }
            if per_soup {
                let objects =
                    runner.objects().map(|(code, count)| (code.to_string(), count)).collect();
                records.push(SoupRecord { soup, objects, settling_time, name: self.name(soup)? });
            }
        }
        let objects = tallies.into_iter().map(|(code, tally)| (code.to_string(), tally));
        Ok(Haul { soups, objects: objects.collect(), longest_lived, records })
    }
}

/// A function that saves a census to `file` on its first call, and then whenever a save is due.
fn checkpoints(file: Option<&mut Claim>) -> impl FnMut(&Census) -> io::Result<()> {
    // A pipe or a device cannot be rewritten, so it gets only the final file.
    let mut file = file.filter(|file| file.is_replaceable());
    let (start, mut due) = (Instant::now(), Duration::ZERO);
    move |census| {
        let now = start.elapsed();
        if let Some(file) = file.as_mut().filter(|_| now >= due) {
            census.save(file)?;
            let writing = start.elapsed() - now;
            due = now + (now / 4).clamp(FIRST_CHECKPOINT, LONGEST_CHECKPOINT).max(20 * writing);
        }
        Ok(())
    }
}
