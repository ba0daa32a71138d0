//! Golly's own patterns, run far ahead, beside its HashLife and lifelib's.

use std::path::PathBuf;

use super::{advance, run_file};
use crate::job::{Job, agree};
use crate::report::Row;
use crate::{Bench, Result, peers};

/// A name, a file under `Patterns`, the exponent of the generations, the population, and the target.
pub struct Workload(pub &'static str, &'static str, u32, u64, f64);

const CATACRYST: Workload = Workload("catacryst", "HashLife/catacryst.mc", 28, 36_313_542_625, 1.5);

pub const WORKLOADS: [Workload; 6] = [
    Workload("metapixel", "HashLife/metapixel-galaxy.mc.gz", 20, 6_835_194, 2.5),
    Workload("turing", "Life/Signal-Circuitry/Turing-Machine-3-state.rle", 24, 36_550, 4.0),
    Workload("twinprimes", "Life/Miscellaneous/twinprimes.rle", 18, 1_130_855, 1.5),
    CATACRYST,
    Workload("propagator", "HashLife/linear-propagator-p237228340.mc.gz", 24, 290_273, 6.0),
    Workload("wireworld", "WireWorld/primes.mc", 20, 62_037, 1.5),
];

/// Jumps of over a second, to be timed on two threads: a name, a file and the exponent of the generations.
const SHARED: [(&str, &str, u32); 5] = [
    ("threads-twinprimes", "Life/Miscellaneous/twinprimes.rle", 20),
    ("threads-catacryst", "HashLife/catacryst.mc", 29),
    ("threads-c512", "HashLife/demonoid-c512-hashlife-friendly.mc.gz", 21),
    ("threads-wireworld", "WireWorld/primes.mc", 23),
    ("threads-propagator", "HashLife/linear-propagator-p237228340.mc.gz", 24),
];

impl Workload {
    fn file(&self, bench: &Bench) -> PathBuf {
        bench.golly("Patterns").join(self.1)
    }

    pub fn job(&self, bench: &Bench) -> Job {
        advance(bench, &self.file(bench), 1 << self.2)
    }
}

pub fn run(bench: &mut Bench) -> Result {
    for workload @ &Workload(name, path, exponent, population, target) in &WORKLOADS {
        if !bench.wants(name) {
            continue;
        }
        let (file, generations) = (workload.file(bench), 1 << exponent);
        let is_life = !path.starts_with("WireWorld");
        let algorithm = if is_life { "HashLife" } else { "RuleLoader" };
        let golly = peers::bgolly(bench, algorithm, &file, generations);
        let mut jobs = vec![workload.job(bench), golly];
        if is_life {
            jobs.extend(peers::lifelib_run(bench, "b3s23", &file, generations));
        }
        let timings = bench.time_all(&jobs, 1)?;
        for timing in &timings {
            agree(name, [population.to_string(), timing.population()?])?;
        }
        bench.report(Row::cpu(name, &timings[0], "bgolly", &timings[1]).faster(target));
        if let Some(lifelib) = timings.get(2) {
            bench.report(Row::cpu(name, &timings[0], "lifelib", lifelib));
        }
    }
    if let Some(folder) = bench.args.conformance.clone().filter(|_| bench.wants("demonoid")) {
        let file = folder.join("published/0hd-demonoid.mc.gz");
        let jobs =
            [advance(bench, &file, 1 << 18), peers::bgolly(bench, "HashLife", &file, 1 << 18)];
        let [ours, golly] = bench.time(jobs)?;
        agree("demonoid", [ours.population()?, golly.population()?])?;
        bench.report(Row::cpu("demonoid", &ours, "bgolly", &golly).faster(15.0));
    }
    for (name, path, exponent) in SHARED {
        if bench.wants(name) {
            let job = run_file(bench, &bench.golly("Patterns").join(path), 1 << exponent);
            let [two, one] = bench.time([job.clone().threads(2), job.threads(1)])?;
            agree(name, [two.population()?, one.population()?])?;
            bench.report(Row::new(name, two.wall, "one thread", one.wall, "s").faster(1.4));
        }
    }
    if bench.wants("memory") {
        let job = CATACRYST.job(bench).args("--memory 100M");
        let [limited, base] = bench.time([job, bench.cellarium("run glider")])?;
        agree("memory", [CATACRYST.3.to_string(), limited.population()?])?;
        let row = Row::new("memory", limited.peak - base.peak, "--memory", 100.0, "MB");
        bench.report(row.within(1.15).note(format!("catacryst, in {:.2} s", limited.cpu)));
    }
    Ok(())
}
