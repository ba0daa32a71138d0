//! Judging a rule by a handful of soups. A verdict is evidence, never proof.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use cellarium_analysis::population::{MIN_EXPONENT, trend};
use cellarium_analysis::soup::{INTERVAL, SoupEnd};
use cellarium_analysis::{Classification, Kind};
use cellarium_core::{BigUint, Snapshot};
use num_traits::ToPrimitive;
use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::soups::Soups;

/// How a rule behaves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Verdict {
    /// Nothing is left of any soup.
    Dies,
    /// At least half of the soups settle or die, and some leave objects.
    Stable,
    /// Most soups stay active, but few spread.
    Chaotic,
    /// More than a quarter of the soups spread.
    Explosive,
}

/// A rule's verdict, with the measurements behind it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Behavior {
    /// The rule's canonical name.
    pub rule: String,
    /// What the counts of soups below add up to.
    pub verdict: Verdict,
    /// How many soups left nothing.
    pub died: u64,
    /// How many settled into periodic objects.
    pub settled: u64,
    /// How many were still changing at the end, but not growing.
    pub active: u64,
    /// How many were growing at the end.
    pub spreading: u64,
    /// The cells gained in a generation: the median of the soups that did not settle.
    pub growth_rate: Option<f64>,
    /// The power of time that a population followed: the median of the soups that did not settle.
    pub exponent: Option<f64>,
    /// The share of its bounding box that a soup fills at the end: the median of those with cells.
    pub density: Option<f64>,
    /// The generation, to the nearest 24 or so, at which soups settled or died: their median.
    pub settling_time: Option<u64>,
    /// The oscillators that the soups left, commonest first.
    pub oscillators: Vec<String>,
    /// The spaceships that the soups left, commonest first.
    pub spaceships: Vec<String>,
    /// On a finite grid, the share of its cells in each state at the end, from 0 up: the mean of the soups.
    pub shares: Option<Vec<f64>>,
}

impl Behavior {
    /// The keys, in order.
    pub const KEYS: [&'static str; 13] = [
        "rule",
        "verdict",
        "died",
        "settled",
        "active",
        "spreading",
        "growth_rate",
        "exponent",
        "density",
        "settling_time",
        "oscillators",
        "spaceships",
        "shares",
    ];
}

/// How the soups of one rule have ended.
#[derive(Default)]
pub(super) struct Endings {
    died: u64,
    settled: u64,
    active: u64,
    spreading: u64,
    rates: Vec<f64>,
    exponents: Vec<f64>,
    densities: Vec<f64>,
    times: Vec<f64>,
    seen: BTreeMap<String, u64>,
    /// The cells in each state, over all soups.
    counts: Vec<f64>,
}

impl Endings {
    /// Runs one more soup on the plane.
    pub fn run(&mut self, maker: &mut Soups, seed: &str, number: u64) -> Result<()> {
        let ending = maker.run(seed, number)?;
        self.densities.extend(maker.runner.density());
        if let SoupEnd::Settles(time) = ending {
            *(if maker.runner.objects().is_empty() {
                &mut self.died
            } else {
                &mut self.settled
            }) += 1;
            self.times.push(time as f64);
            for (code, count) in maker.objects() {
                *self.seen.entry(code.to_string()).or_default() += count;
            }
            return Ok(());
        }
        let (rate, exponent) = trend(maker.runner.populations(), INTERVAL);
        let spreads = ending != SoupEnd::Lingers || exponent.is_some_and(|it| it >= MIN_EXPONENT);
        *(if spreads { &mut self.spreading } else { &mut self.active }) += 1;
        self.rates.push(rate);
        self.exponents.extend(exponent);
        Ok(())
    }

    /// Adds a soup that has been classified, and had come to `last`. Past `most` cells it is spreading, if it has room to.
    pub fn add_whole(&mut self, record: &Classification, last: &Snapshot, most: u64) {
        let (grid, population) = (last.automaton.topology().size(), last.pattern.population());
        *match record.kind {
            Kind::Dies => &mut self.died,
            Kind::Unknown if grid.is_finite() || population <= most.into() => &mut self.active,
            Kind::Growing if grid.is_finite() => &mut self.active,
            Kind::Unknown | Kind::Growing | Kind::Gun | Kind::Puffer => &mut self.spreading,
            _ => &mut self.settled,
        } += 1;
        let float = |number: BigUint| number.to_f64().unwrap_or(f64::NAN);
        self.times.extend(record.onset.map(|onset| onset as f64));
        self.exponents.extend(record.exponent);
        self.densities.extend(
            last.pattern.bounds().map(|it| float(population) / float(it.width * it.height)),
        );
        for (code, count) in record.objects.iter().flatten() {
            *self.seen.entry(code.clone()).or_default() += count;
        }
        if grid.is_finite() {
            self.counts.resize(last.automaton.rule().states(), 0.0);
            self.counts
                .iter_mut()
                .zip(last.counts())
                .for_each(|(all, own)| *all += own.map_or(0.0, float));
        }
    }

    pub fn behavior(self, rule: String) -> Behavior {
        let Endings {
            died,
            settled,
            active,
            spreading,
            rates,
            exponents,
            densities,
            times,
            seen,
            counts,
        } = self;
        let (soups, cells) = (died + settled + active + spreading, counts.iter().sum::<f64>());
        let verdict = match () {
            _ if died == soups => Verdict::Dies,
            _ if 4 * spreading > soups => Verdict::Explosive,
            _ if 2 * (active + spreading) > soups => Verdict::Chaotic,
            _ => Verdict::Stable,
        };
        let commonest = |prefixes: [&str; 2]| {
            let is_wanted = |code: &&String| prefixes.iter().any(|prefix| code.starts_with(prefix));
            let mut codes: Vec<String> = seen.keys().filter(is_wanted).cloned().collect();
            codes.sort_by_key(|code| (Reverse(seen[code]), code.len()));
            codes
        };
        Behavior {
            rule,
            verdict,
            died,
            settled,
            active,
            spreading,
            growth_rate: median(rates),
            exponent: median(exponents),
            density: median(densities),
            settling_time: median(times).map(|time| time as u64),
            oscillators: commonest(["xp", "ov_p"]),
            spaceships: commonest(["xq", "ov_q"]),
            shares: (cells > 0.0)
                .then(|| counts.iter().map(|it| (it / cells * 1e4).round() / 1e4).collect()),
        }
    }
}

/// The middle value, to three decimals.
fn median(mut values: Vec<f64>) -> Option<f64> {
    values.sort_by(f64::total_cmp);
    // Adding zero turns -0 into 0.
    values.get(values.len() / 2).map(|value| (value * 1000.0).round() / 1000.0 + 0.0)
}
