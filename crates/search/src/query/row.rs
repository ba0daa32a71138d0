//! A record with its pattern, and the keys that detectors add to it.

use std::sync::Arc;

use cellarium_analysis::classify::{self, Classification};
use cellarium_core::{Canceled, Snapshot};
use cellarium_engine as engine;
use serde::{Serialize, Serializer};
use serde_json::Value;

use super::{Fields, fields};
use crate::Error;

/// A record with its pattern. It serializes as the record's keys, and then those from detectors.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Row<T = Classification> {
    /// The record.
    pub record: T,
    /// The keys from detectors.
    pub detected: Fields,
    /// The pattern that the record is about, if there is one.
    pub pattern: Option<Snapshot>,
    /// The name that the pattern's file gives it.
    pub own_name: Option<String>,
    /// The comments in that file, a line each.
    pub comments: Vec<String>,
}

impl<T> Row<T> {
    /// A row with no keys from detectors.
    pub fn new(record: T, pattern: Option<Snapshot>) -> Row<T> {
        Row { record, detected: Fields::new(), pattern, own_name: None, comments: Vec::new() }
    }
}

impl<T: Serialize> Serialize for Row<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Joined<'a, T> {
            #[serde(flatten)]
            record: &'a T,
            #[serde(flatten)]
            detected: &'a Fields,
        }
        // Flattening hides the number of keys, which makes a row slower to write.
        if self.detected.is_empty() {
            return self.record.serialize(serializer);
        }
        Joined { record: &self.record, detected: &self.detected }.serialize(serializer)
    }
}

/// A plugin that adds keys to records.
pub trait Detector: Send + Sync {
    /// The keys that it adds.
    fn keys(&self) -> &[String];

    /// The values of those keys for a pattern and its classification. A key that is left out is null.
    fn detect(
        &self,
        record: &Classification,
        pattern: &Snapshot,
        engine: &engine::Options,
    ) -> Result<Fields, String>;
}

/// The detectors of a search. In every search they get a row's pattern and what `classify` says of it.
#[derive(Clone, Default)]
pub struct Detectors(pub Vec<Arc<dyn Detector>>);

impl Detectors {
    /// The keys that they add, in order.
    pub fn keys(&self) -> impl Iterator<Item = &String> {
        self.0.iter().flat_map(|detector| detector.keys())
    }

    /// A row in which their keys are null.
    pub fn blank<T>(&self, record: T) -> Row<T> {
        let detected = self.keys().map(|key| (key.clone(), Value::Null)).collect();
        Row { detected, ..Row::new(record, None) }
    }

    /// The same for the typical record of a [query](super::Query::new). It fails if a key would
    /// come twice.
    pub fn typical<T: Serialize>(&self, record: T) -> Result<Row<T>, classify::Error> {
        let mut all = fields(&record);
        match self.keys().find(|&key| all.insert(key.clone(), Value::Null).is_some()) {
            Some(key) => Err(classify::Error::Key(key.clone())),
            None => Ok(self.blank(record)),
        }
    }

    /// The keys that they add for a classified pattern. If its time runs out during a detector,
    /// that one's keys are null, and the record's `detail` says so.
    pub fn detect(
        &self,
        record: &mut Classification,
        pattern: &Snapshot,
        engine: &engine::Options,
    ) -> Result<Fields, String> {
        let mut detected = Fields::new();
        for detector in &self.0 {
            let mut found = match detector.detect(record, pattern, engine) {
                Err(_) if engine.cancel.check() == Err(Canceled::OutOfTime) => {
                    record
                        .detail
                        .get_or_insert("out of time for the detectors; raise --time".into());
                    Fields::new()
                }
                found => found?,
            };
            let field = |key: &String| (key.clone(), found.swap_remove(key).unwrap_or_default());
            detected.extend(detector.keys().iter().map(field));
        }
        Ok(detected)
    }

    /// The row of any record. If there are detectors, its pattern is classified for them, within
    /// the `budgets`.
    pub fn row<T>(
        &self,
        record: T,
        pattern: Option<Snapshot>,
        budgets: &classify::Options,
        engine: &engine::Options,
    ) -> Result<Row<T>, Error> {
        let mut row = Row { pattern, ..self.blank(record) };
        if let Some(pattern) = row.pattern.as_ref().filter(|_| !self.0.is_empty()) {
            let mut found = classify::classify(pattern, budgets, engine)?;
            let detect = || self.detect(&mut found, pattern, engine);
            row.detected = engine.cancel.govern(detect).map_err(Error::Detector)?;
        }
        Ok(row)
    }
}
