//! Judging a rule by a handful of soups. A verdict is evidence, never proof.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use cellarium_analysis::population::{MIN_EXPONENT, trend};
use cellarium_analysis::soup::{INTERVAL, SoupEnd};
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
}

impl Behavior {
    /// The keys, in order.
    pub const KEYS: [&'static str; 12] = [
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
    ];

    pub(super) fn of(rule: String, maker: &mut Soups, seed: &str, soups: u64) -> Result<Behavior> {
        let (mut died, mut settled, mut active, mut spreading) = (0, 0, 0, 0);
        let [mut rates, mut exponents, mut densities, mut times] = [const { Vec::new() }; 4];
        let mut seen: BTreeMap<String, u64> = BTreeMap::new();
        for soup in 0..soups {
            let ending = maker.run(seed, soup)?;
            densities.extend(maker.runner.density());
            if let SoupEnd::Settles(time) = ending {
                *(if maker.runner.objects().is_empty() { &mut died } else { &mut settled }) += 1;
                times.push(time as f64);
                for (code, count) in maker.objects() {
                    *seen.entry(code.to_string()).or_default() += count;
                }
                continue;
            }
            let (rate, exponent) = trend(maker.runner.populations(), INTERVAL);
            let spreads =
                ending != SoupEnd::Lingers || exponent.is_some_and(|it| it >= MIN_EXPONENT);
            *(if spreads { &mut spreading } else { &mut active }) += 1;
            rates.push(rate);
            exponents.extend(exponent);
        }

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
        Ok(Behavior {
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
        })
    }
}

/// The middle value, to three decimals.
fn median(mut values: Vec<f64>) -> Option<f64> {
    values.sort_by(f64::total_cmp);
    // Adding zero turns -0 into 0.
    values.get(values.len() / 2).map(|value| (value * 1000.0).round() / 1000.0 + 0.0)
}
