//! The census rates, and the census and sweep with two threads and at ten times the size.

use super::stepping::LIFE;
use crate::job::Job;
use crate::report::Row;
use crate::{Bench, Result};

/// Each workload's name and rule, and the soups that apgsearch 5.2 finishes and that we aim to
/// finish in one unit: the time that `bgolly` takes on the `life` workload.
const RATES: [(&str, &str, u32, u32); 4] = [
    ("census-life", "B3/S23", 10_000, 12_500),
    ("census-day-night", "B3678/S34678", 24_000, 36_000),
    ("census-isotropic", "B2n3/S23-q", 3_300, 13_000),
    ("census-hex", "B2/S34H", 2_200, 22_000),
];

pub fn run(bench: &mut Bench) -> Result {
    for (name, rule, apgsearch, soups) in RATES {
        if bench.wants(name) {
            let job = census(bench, rule, soups).threads(1);
            let [ours, unit] = bench.time([job, LIFE.bgolly(bench)?])?;
            let rate = f64::from(soups) / ours.cpu;
            let rates = format!("{rate:.0} a second, {:.0} a unit", rate * unit.cpu);
            let note = format!("{soups} soups; {rates} (apgsearch: {apgsearch})");
            bench.report(Row::cpu(name, &ours, "one unit", &unit).faster(1.0).note(note));
        }
    }
    if bench.wants("threads-census") {
        bench.compare_threads("threads-census", census(bench, "B3/S23", 30_000))?;
    }
    if bench.wants("threads-sweep") {
        bench.compare_threads("threads-sweep", bench.cellarium("sweep B3/S..B3678/S0124578"))?;
    }
    if bench.wants("soups") {
        let jobs = [10_000, 100_000].map(|soups| census(bench, "B3/S23", soups).threads(1));
        bench.compare_sizes("soups", jobs)?;
    }
    Ok(())
}

fn census(bench: &Bench, rule: &str, soups: u32) -> Job {
    bench.cellarium(&format!("census -r {rule} --seed bench --soups {soups}"))
}
