//! The rows that `census` and `merge` print.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use cellarium_analysis::classify::{self, Classification, Classifier, Kind};
use cellarium_core::{Automaton, Integer, Snapshot};
use cellarium_engine as engine;
use cellarium_notation::pattern::apgcode;
use serde::Serialize;

use super::file::specimen;
use super::settings::Settings;
use super::{Census, Record, SoupList, SoupRecord, UNRESOLVED};
use crate::error::{Error, Result};
use crate::query::{Detectors, Row};
use crate::{objects, parallel};

/// What each row is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum View {
    /// An object of one census.
    Totals,
    /// An object of several censuses.
    Across,
    /// A soup.
    PerSoup,
    /// One of the soups that took longest to settle.
    LongestLived,
}

/// The record of a row, in any [`View`].
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
#[expect(missing_docs, reason = "each holds the record of its name")]
pub enum Finding {
    Object(Box<Object>),
    Soup(SoupRecord),
    Lifetime(Lifetime),
}

/// The totals of an object, as in a [`Record`], and what it is.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Object {
    apgcode: String,
    count: u64,
    sample_soups: Vec<u64>,
    name: Option<&'static str>,
    kind: Kind,
    period: Option<Integer>,
    speed: Option<String>,
    /// In the phase of the apgcode, or of `rle`.
    population: Option<Integer>,
    /// The cells of the first thing that got a label, which holds none itself.
    rle: Option<String>,
    #[serde(flatten)]
    whereabouts: Option<Whereabouts>,
}

/// Where an object was found among several censuses.
#[derive(Clone, Debug, Default, Serialize)]
struct Whereabouts {
    symmetries: Vec<String>,
    /// The first soup that leaves it, as a PATTERN argument.
    sample: Option<String>,
}

/// How long a soup lived.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Lifetime {
    soup: u64,
    /// The exact generation at which it settled, if the soup and its rule are at hand.
    lifespan: Option<u64>,
    /// The estimate by which it was chosen.
    settling_time: u64,
    /// The soup as a PATTERN argument, or its place in its input.
    name: Option<String>,
}

impl View {
    /// A record with every key, for a [query](crate::query::Query::new).
    pub fn typical(self) -> Finding {
        let Classification { kind, period, speed, population, .. } = objects::typical();
        let (apgcode, name) = (String::from("xq4_153"), Some("glider"));
        match self {
            View::PerSoup => {
                let (objects, name) = (BTreeMap::from([(apgcode, 1)]), "glider".into());
                Finding::Soup(SoupRecord { soup: 1, objects, settling_time: Some(1), name })
            }
            View::LongestLived => Finding::Lifetime(Lifetime {
                soup: 1,
                lifespan: Some(1),
                settling_time: 1,
                name: None,
            }),
            View::Totals | View::Across => {
                let whereabouts = (self == View::Across).then(Whereabouts::default);
                let totals =
                    Object { apgcode, count: 1, sample_soups: vec![1], name, ..Object::default() };
                Finding::Object(Box::new(Object {
                    kind,
                    period,
                    speed,
                    population,
                    whereabouts,
                    ..totals
                }))
            }
        }
    }
}

impl Finding {
    /// What to call it in a gallery.
    pub fn title(&self) -> String {
        match self {
            Finding::Object(object) => object.name.unwrap_or(&object.apgcode).into(),
            Finding::Soup(SoupRecord { soup, .. }) | Finding::Lifetime(Lifetime { soup, .. }) => {
                format!("soup {soup}")
            }
        }
    }
}

/// Makes rows from the censuses of one rule.
#[derive(Clone)]
pub struct Report {
    pub(super) view: View,
    /// The rule, unless a census file names one that cannot be had.
    pub(super) automaton: Option<Automaton>,
    /// The soups, if they were given and are still at hand.
    pub(super) list: Option<Arc<SoupList>>,
    /// Those of the first census.
    pub(super) settings: Settings,
    pub(super) detectors: Detectors,
    pub(super) engine: engine::Options,
}

impl Report {
    /// The row of a soup, as an [event](super::Event::Soup) gives it.
    pub fn soup(&self, record: &SoupRecord) -> Result<Row<Finding>, Error> {
        self.row(
            Finding::Soup(record.clone()),
            self.start(&self.settings, record.soup),
            &self.engine,
        )
    }

    /// The rows that come at the end. They are made even after an interruption.
    pub fn rows(&self, censuses: &[Census]) -> Result<Vec<Row<Finding>>, Error> {
        let mut engine = self.engine.clone();
        if engine.cancel.check().is_err() {
            engine.cancel = Default::default();
        }
        match self.view {
            View::Totals | View::Across => self.objects(censuses, &engine),
            View::PerSoup => Ok(Vec::new()),
            View::LongestLived => self.longest_lived(&censuses[0], &engine),
        }
    }

    /// A closing line.
    pub fn summary(&self, censuses: &[Census]) -> String {
        let (first, sum) =
            (&censuses[0], |of: fn(&Census) -> u64| censuses.iter().map(of).sum::<u64>());
        let (soups, unresolved) = (sum(Census::soups_done), sum(Census::unresolved));
        let noun = if soups == 1 { "soup" } else { "soups" };
        let mut line = format!("{soups} {noun} of {}, {unresolved} unresolved", first.rule());
        if censuses.len() > 1 {
            return line;
        }
        let longest = first.longest_lived().soups.first();
        if let Some((soup, time)) = longest {
            line += &format!("; soup {soup} lived longest, about {time} generations");
        }
        let number = longest.map_or(0, |&(soup, _)| soup);
        line.extend(
            first.soup(number).map(|soup| format!("; as a pattern, soup {number} is {soup}")),
        );
        line
    }

    fn row(
        &self,
        record: Finding,
        pattern: Option<Snapshot>,
        engine: &engine::Options,
    ) -> Result<Row<Finding>> {
        self.detectors.row(record, pattern, &Default::default(), engine)
    }

    /// A soup as it starts.
    pub(super) fn start(&self, settings: &Settings, number: u64) -> Option<Snapshot> {
        let cells = match &self.list {
            Some(list) => list.pattern(number).ok()?,
            None => settings.soup(number)?,
        };
        Some(Snapshot::new(self.automaton.clone()?, cells))
    }

    fn objects(&self, censuses: &[Census], engine: &engine::Options) -> Result<Vec<Row<Finding>>> {
        // Each object with the first census that has it, to which its samples belong.
        let mut all: BTreeMap<&str, (Object, &Census)> = BTreeMap::new();
        for census in censuses {
            for Record { apgcode, count, sample_soups, name } in census.records() {
                let (object, _) = all.entry(apgcode).or_insert_with(|| {
                    let whereabouts = (self.view == View::Across).then(|| Whereabouts {
                        symmetries: Vec::new(),
                        sample: census.soup(sample_soups[0]).ok(),
                    });
                    let (apgcode, sample_soups) = (apgcode.into(), sample_soups.into());
                    (
                        Object { apgcode, sample_soups, name, whereabouts, ..Object::default() },
                        census,
                    )
                });
                object.count = object.count.saturating_add(count);
                object.rle = object.rle.take().or_else(|| census.objects[apgcode].rle.clone());
                if let Some(Whereabouts { symmetries, .. }) = &mut object.whereabouts {
                    symmetries.extend(
                        Some(census.settings.symmetry()).filter(|it| !symmetries.contains(it)),
                    );
                }
            }
        }
        let mut all: Vec<_> = all.into_values().collect();
        all.sort_by_key(|(object, _)| Reverse(object.count));

        let (mut rows, single) = (Vec::with_capacity(all.len()), engine.per_thread());
        let work = |classifier: &mut Option<Classifier>,
                    (mut object, census): (Object, &Census)| {
            let own = self
                .automaton
                .as_ref()
                .and_then(|it| specimen(&object.apgcode, object.rle.as_deref(), it));
            object.describe(own.as_ref(), classifier, &single)?;
            let pattern = own.or_else(|| self.start(&census.settings, object.sample_soups[0]));
            self.row(Finding::Object(Box::new(object)), pattern, &single)
        };
        parallel::ordered(all.into_iter(), engine, work, |row| row.map(|row| rows.push(row)))?;
        Ok(rows)
    }

    fn longest_lived(
        &self,
        census: &Census,
        engine: &engine::Options,
    ) -> Result<Vec<Row<Finding>>> {
        let (mut rows, single) = (Vec::new(), engine.per_thread());
        let work = |(): &mut (), &(soup, settling_time): &(u64, u64)| {
            let (start, mut budgets) =
                (self.start(&census.settings, soup), objects::without_statistics());
            budgets.generations = Some((4 * settling_time + 1024).into());
            let found = start
                .as_ref()
                .map(|start| classify::classify(start, &budgets, &single))
                .transpose()?;
            let listed = self.list.as_ref().map(|list| list.get(soup).name.to_string());
            let (lifespan, name) =
                (found.and_then(|it| it.onset), listed.or(census.soup(soup).ok()));
            let row = self.row(
                Finding::Lifetime(Lifetime { soup, lifespan, settling_time, name }),
                start,
                &single,
            )?;
            Ok::<_, Error>((lifespan.unwrap_or(settling_time), row))
        };
        parallel::ordered(census.longest_lived().soups.iter(), engine, work, |row| {
            row.map(|row| rows.push(row))
        })?;
        rows.sort_by_key(|&(time, _)| Reverse(time));
        Ok(rows.into_iter().map(|(_, row)| row).collect())
    }
}

impl Object {
    /// Works out what it is. Its code says most of that; only what moves or grows has to be run.
    fn describe(
        &mut self,
        cells: Option<&Snapshot>,
        classifier: &mut Option<Classifier>,
        engine: &engine::Options,
    ) -> Result<()> {
        let stated = apgcode::stated(self.apgcode.as_bytes());
        self.period = stated.map(|it| it.period.into());
        self.kind = match stated.map(|it| (it.shift, it.period)) {
            Some((None, _)) => Kind::Spaceship,
            Some((_, 1)) => Kind::StillLife,
            Some(_) => Kind::Oscillator,
            None if self.apgcode == UNRESOLVED => Kind::Unknown,
            None => Kind::Growing,
        };
        let Some(cells) = cells else { return Ok(()) };
        self.population = Some(cells.pattern.population().into());
        if matches!(self.kind, Kind::Spaceship | Kind::Growing) {
            let classifier = match classifier {
                Some(classifier) => classifier,
                None => classifier.insert(Classifier::new(&cells.automaton, engine)?),
            };
            let (found, _) =
                classifier.classify(cells, &objects::without_statistics(), &engine.cancel)?;
            if matches!(found.kind, Kind::Spaceship | Kind::Gun | Kind::Puffer) {
                (self.kind, self.period, self.speed) = (found.kind, found.period, found.speed);
            }
        }
        Ok(())
    }
}
