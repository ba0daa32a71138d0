//! Classifying many patterns, in parallel and in the order of the input.

use std::collections::{BTreeMap, HashSet};
use std::ffi::OsString;
use std::fmt;
use std::sync::Arc;

use cellarium_analysis::classify::{Classification, Classifier, Error, Kind, Options};
use cellarium_core::{Automaton, Canceled, Digest, Snapshot};
use cellarium_engine as engine;
use cellarium_io::inputs::{self, Company, Input};
use cellarium_io::{Document, Library, Overrides};
use serde::{Serialize, Serializer};
use serde_json::{Map, Value};

use crate::parallel;

/// Each thread stays ready for this many automata.
const MAX_CLASSIFIERS: usize = 8;

/// It stays ready for a rule of more bytes than this only until another comes.
const HEAVY_RULE: usize = 1 << 18;

/// A plugin that adds keys to records.
pub trait Detector: Send + Sync {
    /// The keys that it adds.
    fn keys(&self) -> &[String];

    /// The values of those keys for a pattern and its record. A key that is left out is null.
    fn detect(
        &self,
        record: &Classification,
        pattern: &Snapshot,
        engine: &engine::Options,
    ) -> Result<Map<String, Value>, String>;
}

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
    pub detectors: Vec<Arc<dyn Detector>>,
    /// The kinds to report; all if there are none.
    pub only: Vec<Kind>,
    /// Whether to leave out a pattern whose rule and apgcode an earlier one had.
    pub unique: bool,
}

/// A pattern's record with the keys that detectors added.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Row {
    /// The record.
    pub record: Classification,
    /// The keys from detectors.
    pub detected: Map<String, Value>,
    /// The pattern, if it could be read. It is not serialized.
    pub pattern: Option<Snapshot>,
}

impl Serialize for Row {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Joined<'a> {
            #[serde(flatten)]
            record: &'a Classification,
            #[serde(flatten)]
            detected: &'a Map<String, Value>,
        }
        // Flattening hides the number of keys, which makes a row dearer to write.
        match self.detected.is_empty() {
            true => self.record.serialize(serializer),
            false => {
                Joined { record: &self.record, detected: &self.detected }.serialize(serializer)
            }
        }
    }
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
}

enum Examined {
    Row { row: Box<Row>, warnings: Vec<String>, failure: Option<String> },
    Stray,
    FileDone,
}

impl Batch {
    /// The keys of every row, in order. It fails if the options make no sense.
    pub fn keys(&self) -> Result<Vec<String>, Error> {
        self.options.check()?;
        let mut keys = Classification::keys();
        for key in self.detectors.iter().flat_map(|detector| detector.keys()) {
            if keys.contains(key) {
                return Err(Error::Key(key.clone()));
            }
            keys.push(key.clone());
        }
        Ok(keys)
    }

    /// Classifies everything in `inputs`: files, folders, zip archives, names, and `-` for stdin.
    /// Memory does not grow with their number, but for a few words per object if `unique` is set.
    pub fn run<E: From<Error>>(
        &self,
        inputs: &[OsString],
        mut sink: impl FnMut(Event) -> Result<(), E>,
    ) -> Result<Tally, E> {
        self.keys()?;
        let engine = self.engine.per_thread();
        let (mut tally, mut seen) = (Tally::default(), HashSet::new());
        let work = |ready: &mut Vec<Classifier>, input| self.examine(input, ready, &engine);
        parallel::ordered(inputs::open(inputs), &self.engine, Vec::new, work, |outcome| {
            let (row, warnings, failure) =
                match outcome.map_err(|canceled| Error::Engine(canceled.into()))? {
                    Examined::Row { row, warnings, failure } => (row, warnings, failure),
                    Examined::FileDone => return sink(Event::FileDone),
                    Examined::Stray => {
                        tally.strays += 1;
                        return Ok(());
                    }
                };
            let remarks = warnings.into_iter().map(Event::Warning);
            remarks.chain(failure.map(Event::Failure)).try_for_each(&mut sink)?;
            let Classification { kind, apgcode, .. } = &row.record;
            *tally.kinds.entry(*kind).or_default() += 1;
            if !self.only.is_empty() && !self.only.contains(kind) {
                return Ok(());
            }
            if let (true, Some(pattern), Some(code)) = (self.unique, &row.pattern, apgcode)
                && !seen.insert(Digest::of(format!("{} {code}", pattern.automaton.digest())))
            {
                tally.repeats += 1;
                return Ok(());
            }
            sink(Event::Row(row))
        })?;
        Ok(tally)
    }

    fn examine(
        &self,
        input: Input,
        ready: &mut Vec<Classifier>,
        engine: &engine::Options,
    ) -> Result<Examined, Canceled> {
        engine.cancel.check()?;
        let mut timed = engine.clone();
        timed.cancel =
            self.options.deadline(&engine.cancel).expect("the options have been checked");
        let rules = match &input {
            Input::Entry(origin, ..) => origin.rules.clone(),
            _ => None,
        };
        let relocate = |message: String| match &rules {
            Some(rules) => rules.relocate(message),
            None => message,
        };
        let (name, document) = match input {
            Input::End => return Ok(Examined::FileDone),
            Input::Stray => return Ok(Examined::Stray),
            Input::Unreadable { name, cause } => {
                return Ok(self.failed(name, None, cause.clone(), cause));
            }
            Input::Named(name) => (
                name.to_string_lossy().into(),
                timed.cancel.govern(|| self.library.load(&name, &self.overrides)),
            ),
            Input::Entry(origin, entry, company) => {
                let line = entry
                    .as_ref()
                    .ok()
                    .filter(|_| company == Company::AmongOthers)
                    .map(|entry| entry.line());
                let read =
                    |entry| timed.cancel.govern(|| self.library.read(&entry, &self.overrides));
                let document = entry.and_then(read);
                let name = match (&document, line) {
                    (Err(error), _) if origin.may_be_stray && error.holds_no_pattern() => {
                        return Ok(Examined::Stray);
                    }
                    (_, None) => origin.name.clone(),
                    (Ok(Document { name: Some(name), .. }), _) => name.clone(),
                    (_, Some(line)) => format!("{}:{line}", origin.name),
                };
                (name, document)
            }
        };
        let Document { snapshot, warnings, .. } = match document {
            Ok(document) => document,
            Err(_) if timed.cancel.check().is_err() => {
                engine.cancel.check()?;
                return Ok(self.without_pattern(Classification::unloaded(name), None));
            }
            Err(error) => {
                let summary = relocate(error.summary().to_string());
                return Ok(self.failed(name, None, summary, relocate(error.to_string())));
            }
        };
        let classifier = classifier(ready, &snapshot.automaton, engine).map_err(Error::from);
        let record = classifier
            .and_then(|classifier| classifier.classify(&snapshot, &self.options, &timed.cancel));
        let detected = record.map_err(|error| error.to_string()).and_then(|(mut record, _)| {
            record.name = Some(name.clone());
            let detect = || detect(&self.detectors, &mut record, &snapshot, &timed);
            Ok((timed.cancel.govern(detect)?, record))
        });
        match detected {
            Ok((detected, record)) => {
                let row = Box::new(Row { record, detected, pattern: Some(snapshot) });
                let warnings = warnings.into_iter().map(relocate).collect();
                Ok(Examined::Row { row, warnings, failure: None })
            }
            Err(cause) => {
                engine.cancel.check()?;
                let (summary, failure) =
                    (cause.lines().next().unwrap_or_default(), format!("{name}: {cause}"));
                Ok(self.failed(name, Some(&snapshot.automaton), summary.into(), failure))
            }
        }
    }

    fn failed(
        &self,
        name: String,
        automaton: Option<&Automaton>,
        detail: String,
        failure: String,
    ) -> Examined {
        let (name, rule, detail) = (Some(name), automaton.map(Automaton::to_string), Some(detail));
        let mut record = Classification::default();
        (record.name, record.rule, record.kind, record.detail) = (name, rule, Kind::Error, detail);
        self.without_pattern(record, Some(failure))
    }

    fn without_pattern(&self, record: Classification, failure: Option<String>) -> Examined {
        let keys = self.detectors.iter().flat_map(|detector| detector.keys());
        let detected = keys.map(|key| (key.clone(), Value::Null)).collect();
        let row = Box::new(Row { record, detected, pattern: None });
        Examined::Row { row, warnings: Vec::new(), failure }
    }
}

/// The keys that `detectors` add to a record. Those of one that runs out of the pattern's time have
/// no values, and the record says so.
pub fn detect(
    detectors: &[Arc<dyn Detector>],
    record: &mut Classification,
    pattern: &Snapshot,
    engine: &engine::Options,
) -> Result<Map<String, Value>, String> {
    let mut detected = Map::new();
    for detector in detectors {
        let mut found = match detector.detect(record, pattern, engine) {
            Err(_) if engine.cancel.check() == Err(Canceled::OutOfTime) => {
                record.detail.get_or_insert("out of time for the detectors; raise --time".into());
                Map::new()
            }
            found => found?,
        };
        let field = |key: &String| (key.clone(), found.swap_remove(key).unwrap_or_default());
        detected.extend(detector.keys().iter().map(field));
    }
    Ok(detected)
}

/// The classifier for an automaton, from among those that are `ready` if it is there.
fn classifier<'a>(
    ready: &'a mut Vec<Classifier>,
    automaton: &Automaton,
    engine: &engine::Options,
) -> Result<&'a mut Classifier, engine::Error> {
    let index = match ready.iter().position(|it| it.automaton() == automaton) {
        Some(index) => index,
        None => {
            ready.retain(|it| it.automaton().rule().bytes() <= HEAVY_RULE);
            ready.truncate(MAX_CLASSIFIERS - 1);
            ready.insert(0, Classifier::new(automaton, engine)?);
            0
        }
    };
    Ok(&mut ready[index])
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
        if self.repeats > 0 {
            write!(formatter, "; {} left out", counted(self.repeats, "repeat"))?;
        }
        if self.strays > 0 {
            write!(formatter, "; {} skipped", counted(self.strays, "other file"))?;
        }
        Ok(())
    }
}
