//! Classifying many patterns, in parallel and in the order of the input.

use std::collections::{BTreeMap, HashSet};
use std::ffi::OsString;
use std::fmt;
use std::sync::RwLock;

use cellarium_analysis::classify::{Classification, Classifier, Error, Kind, Options};
use cellarium_core::{Automaton, Canceled, Digest};
use cellarium_engine as engine;
use cellarium_io::inputs::{self, Input};
use cellarium_io::{Document, Entry, Library, Overrides};
use cellarium_notation::printable::printable;

use crate::query::{Detectors, Row};
use crate::{objects, parallel, stated};

/// Each thread keeps the classifiers of this many automata, since making one is slow.
const MAX_CLASSIFIERS: usize = 8;

/// The classifier of a rule with more bytes than this is dropped when another rule comes.
const HEAVY_RULE: usize = 1 << 18;

/// How to read and classify many patterns, and which to report.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct Batch {
    /// Where names are looked up.
    pub library: Library,
    /// The rule and the grid to use instead of each pattern's own.
    pub overrides: Overrides,
    /// The budgets for each pattern.
    pub options: Options,
    /// The threads and the memory, which the patterns share.
    pub engine: engine::Options,
    /// Plugins that add keys to the records.
    pub detectors: Detectors,
    /// The kinds to report; all if there are none.
    pub only: Vec<Kind>,
    /// Whether to leave out a pattern whose rule and apgcode an earlier one had.
    pub unique: bool,
}

/// What happens in the course of a batch.
#[derive(Debug)]
#[non_exhaustive]
pub enum Event {
    /// A row to report.
    Row(Box<Row>),
    /// A doubt about the next pattern.
    Warning(String),
    /// All that is known about why the next pattern is an error, even if its row is left out.
    Failure(String),
    /// One more of the files that [`inputs::count_files`] counts is done.
    FileDone,
}

/// How a batch went.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tally {
    /// The number of patterns of each kind, reported or not.
    pub kinds: BTreeMap<Kind, u64>,
    /// The files that were skipped for holding no pattern.
    pub strays: u64,
    /// The patterns that were left out as repeats.
    pub repeats: u64,
    /// The patterns that were not found to do what their file states.
    pub unconfirmed: u64,
}

impl Batch {
    /// Fails if the options make no sense.
    pub fn check(&self) -> Result<(), Error> {
        self.options.check()?;
        self.detectors.typical(Classification::default()).map(drop)
    }

    /// A row with every key, for a [query](crate::query::Query::new).
    pub fn typical(&self) -> Row {
        self.detectors.blank(objects::typical())
    }

    /// Classifies everything in `inputs`: files, folders, zip archives, names, and `-` for stdin.
    /// Memory does not grow with their number, but for a few words per object if `unique` is set.
    pub fn run<E: From<Error>>(
        &self,
        inputs: &[OsString],
        mut sink: impl FnMut(Event) -> Result<(), E>,
    ) -> Result<Tally, E> {
        self.check()?;
        let engine = self.engine.per_thread();
        let (mut tally, mut seen) = (Tally::default(), HashSet::new());
        let turn = RwLock::new(());
        let work = |ready: &mut Vec<Classifier>, input| self.examine(input, ready, &engine, &turn);
        parallel::ordered(inputs::open(inputs), &self.engine, work, |events| {
            let events = events.map_err(|canceled| Error::Engine(canceled.into()))?;
            tally.strays += u64::from(events.is_empty());
            let is_reported = |event: &Event| match event {
                Event::Row(row) => self.count(row, &mut tally, &mut seen),
                _ => true,
            };
            events.into_iter().filter(is_reported).try_for_each(&mut sink)
        })?;
        Ok(tally)
    }

    /// Adds a row to the `tally`, and says whether to report it.
    fn count(&self, row: &Row, tally: &mut Tally, seen: &mut HashSet<Digest>) -> bool {
        let Classification { kind, apgcode, .. } = &row.record;
        *tally.kinds.entry(*kind).or_default() += 1;
        tally.unconfirmed += u64::from(stated::objection(&row.record).is_some());
        let is_wanted = self.only.is_empty() || self.only.contains(kind);
        if is_wanted
            && self.unique
            && let (Some(pattern), Some(code)) = (&row.pattern, apgcode)
            && !seen.insert(Digest::of(format!("{} {code}", pattern.automaton.digest())))
        {
            tally.repeats += 1;
            return false;
        }
        is_wanted
    }

    /// What happens to one input. Nothing does to a file that is not meant to hold patterns.
    ///
    /// Threads share the `turn`, unless one needs all the memory.
    fn examine(
        &self,
        input: Input,
        ready: &mut Vec<Classifier>,
        engine: &engine::Options,
        turn: &RwLock<()>,
    ) -> Result<Vec<Event>, Canceled> {
        let shared = turn.read();
        engine.cancel.check()?;
        let mut timed = engine.clone();
        timed.cancel =
            self.options.deadline(&engine.cancel).expect("the options have been checked");
        let (name, document, rules) = match input {
            Input::End => return Ok(vec![Event::FileDone]),
            Input::Stray => return Ok(Vec::new()),
            Input::Unreadable { name, cause } => return Ok(self.failed(name, None, &cause, &cause)),
            Input::Named(name) => {
                let document = timed.cancel.govern(|| self.library.load(&name, &self.overrides));
                (name.to_string_lossy().into(), document, None)
            }
            Input::Entry { origin, entry, is_alone } => {
                let line = entry.as_ref().ok().filter(|_| !is_alone).map(Entry::line);
                let read = |entry| self.library.read(&entry, &self.overrides);
                let document = timed.cancel.govern(|| entry.and_then(read));
                if origin.may_be_stray && document.as_ref().is_err_and(|it| it.holds_no_pattern()) {
                    return Ok(Vec::new());
                }
                let own = document.as_ref().ok().and_then(|it| it.name.as_deref());
                (origin.name_of(line, own), document, origin.rules.clone())
            }
        };
        let relocate = |message: String| match &rules {
            Some(rules) => rules.relocate(message),
            None => message,
        };
        let Document { mut snapshot, mut warnings, stated, name: own_name, comments, .. } =
            match document {
                Ok(document) => document,
                Err(_) if timed.cancel.check().is_err() => {
                    engine.cancel.check()?;
                    return Ok(vec![self.without_pattern(Classification::unloaded(name))]);
                }
                Err(error) => {
                    let summary = relocate(error.summary());
                    return Ok(self.failed(name, None, &summary, &relocate(error.to_string())));
                }
            };
        let mut classify_within = |ready: &mut _, engine: &_| {
            let classifier = classifier(ready, &snapshot.automaton, engine)?;
            let mut classify =
                |start: &_| Ok(classifier.classify(start, &self.options, &timed.cancel)?.0);
            match stated {
                Some(stated) => stated::check(stated, &mut snapshot, classify),
                None => classify(&snapshot),
            }
        };
        let mut record = classify_within(ready, engine);
        drop(shared);
        // Waiting would use up a time limit.
        if lacked_memory(&record) && self.engine.threads > 1 && self.options.time.is_none() {
            let (_alone, mut whole) = (turn.write(), engine.clone());
            whole.memory = self.engine.memory;
            ready.clear();
            record = classify_within(&mut Vec::new(), &whole);
        }
        let _shared = turn.read();
        let detected = record.map_err(|error| error.to_string()).and_then(|mut record| {
            record.name = Some(name.clone());
            let detect = || self.detectors.detect(&mut record, &snapshot, &timed);
            Ok((timed.cancel.govern(detect)?, record))
        });
        match detected {
            Ok((detected, record)) => {
                warnings.extend(
                    stated::objection(&record).map(|it| format!("{}: {it}", printable(&name))),
                );
                let row =
                    Box::new(Row { record, detected, pattern: Some(snapshot), own_name, comments });
                let warnings = warnings.into_iter().map(relocate).map(Event::Warning);
                Ok(warnings.chain([Event::Row(row)]).collect())
            }
            Err(cause) => {
                engine.cancel.check()?;
                let (rule, failure) = (snapshot.automaton.to_string(), format!("{name}: {cause}"));
                Ok(self.failed(name, Some(rule), cause.lines().next().unwrap_or(""), &failure))
            }
        }
    }

    /// The events of a pattern that is an error: the whole `cause`, and a row with a `detail`.
    fn failed(&self, name: String, rule: Option<String>, detail: &str, cause: &str) -> Vec<Event> {
        let mut record = Classification::default();
        (record.name, record.rule) = (Some(name), rule);
        (record.kind, record.detail) = (Kind::Error, Some(detail.into()));
        vec![Event::Failure(cause.into()), self.without_pattern(record)]
    }

    fn without_pattern(&self, record: Classification) -> Event {
        Event::Row(Box::new(self.detectors.blank(record)))
    }
}

fn lacked_memory(record: &Result<Classification, Error>) -> bool {
    match record {
        Ok(record) => record.lacked_memory,
        Err(error) => matches!(error, Error::Engine(engine::Error::OutOfMemory { .. })),
    }
}

/// The classifier for an automaton, from among those that are `ready` if it is there.
fn classifier<'a>(
    ready: &'a mut Vec<Classifier>,
    automaton: &Automaton,
    engine: &engine::Options,
) -> Result<&'a mut Classifier, engine::Error> {
    if let Some(index) = ready.iter().position(|it| it.automaton() == automaton) {
        return Ok(&mut ready[index]);
    }
    ready.retain(|it| it.automaton().rule().bytes() <= HEAVY_RULE);
    ready.truncate(MAX_CLASSIFIERS - 1);
    ready.insert(0, Classifier::new(automaton, engine)?);
    Ok(&mut ready[0])
}

impl Tally {
    /// The number of patterns, errors included.
    pub fn patterns(&self) -> u64 {
        self.kinds.values().sum()
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let counted =
            |count: u64, noun| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
        formatter.write_str(&counted(self.patterns(), "pattern"))?;
        for (index, (kind, count)) in self.kinds.iter().enumerate() {
            write!(formatter, "{} {count} {kind}", if index == 0 { ":" } else { "," })?;
        }
        if self.unconfirmed > 0 {
            write!(formatter, "; {} not as stated", self.unconfirmed)?;
        }
        if self.repeats > 0 {
            write!(formatter, "; {} left out", counted(self.repeats, "repeat"))?;
        }
        if self.strays > 0 {
            write!(formatter, "; {} skipped", counted(self.strays, "other file"))?;
        }
        Ok(())
    }
}
