//! The census rates, and the census and sweep with two threads and at ten times the size.

use super::stepping::LIFE;
use crate::job::{Job, agree};
use crate::report::{Row, Target};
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
            let [ours, unit] = bench.time([census(bench, rule, soups, 1), LIFE.bgolly(bench)?])?;
            let rate = f64::from(soups) / ours.cpu;
            let note = format!(
                "{soups} soups; {rate:.0} a second, {:.0} a unit (apgsearch: {apgsearch})",
                rate * unit.cpu
            );
            bench.report(
                Row::cpu(name, &ours, "one unit", &unit).target(Target::Faster(1.0)).note(note),
            );
        }
    }
    let sweep =
        |threads| bench.cellarium(&format!("sweep B3/S..B3678/S0124578 --threads {threads}"));
    let threaded = [
        ("threads-census", [2, 1].map(|threads| census(bench, "B3/S23", 30_000, threads))),
        ("threads-sweep", [2, 1].map(sweep)),
    ];
    for (name, jobs) in threaded {
        if bench.wants(name) {
            let [two, one] = bench.time(jobs)?;
            agree(name, [&two.stdout, &one.stdout])?;
            bench.report(Row::wall(name, &two, "one thread", &one).target(Target::Faster(1.7)));
        }
    }
    if bench.wants("soups") {
        let [few, many] = bench.time([10_000, 100_000].map(|n| census(bench, "B3/S23", n, 1)))?;
        let row = Row::cpu("soups", &many, "a tenth", &few).target(Target::Within(12.0));
        bench.report(row.note(format!("{:.0} MB for the tenth", few.peak)));
    }
    Ok(())
}

fn census(bench: &Bench, rule: &str, soups: u32, threads: u32) -> Job {
    bench.cellarium(&format!("census -r {rule} --seed bench --soups {soups} --threads {threads}"))
}
