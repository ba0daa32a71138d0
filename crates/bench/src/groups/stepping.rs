//! Random soups under each family of rules, beside Golly's best algorithm for it.

use std::path::PathBuf;

use super::advance;
use crate::job::{Timing, agree};
use crate::report::Row;
use crate::{Bench, Result, inputs, peers};

/// The most memory that any of them may take, in megabytes.
const MOST_MEMORY: f64 = 64.0;

pub struct Workload {
    pub name: &'static str,
    rule: &'static str,
    side: usize,
    pub generations: u64,
    algorithm: &'static str,
    target: f64,
    /// What the bare kernel reaches with AVX2, in billions of cells a second.
    ceiling: Option<f64>,
}

const fn soup(
    name: &'static str,
    rule: &'static str,
    side: usize,
    generations: u64,
    target: f64,
) -> Workload {
    Workload { name, rule, side, generations, algorithm: "QuickLife", target, ceiling: Some(48.0) }
}

const fn isotropic(name: &'static str, rule: &'static str) -> Workload {
    Workload { ceiling: None, ..soup(name, rule, 2048, 10_000, 2.0) }
}

const fn ranged(name: &'static str, rule: &'static str) -> Workload {
    Workload { algorithm: "Larger than Life", ceiling: None, ..soup(name, rule, 1024, 1_000, 5.0) }
}

pub const LIFE: Workload =
    Workload { ceiling: Some(115.0), ..soup("life", "B3/S23", 2048, 20_000, 4.0) };

pub const WORKLOADS: [Workload; 8] = [
    LIFE,
    soup("day-night", "B3678/S34678", 2048, 5_000, 4.0),
    soup("growth", "B34/S34", 512, 4_000, 8.0),
    isotropic("isotropic", "B2n3/S23-q"),
    soup("hex", "B245/S3H", 1024, 5_000, 8.0),
    Workload { algorithm: "Generations", ..soup("generations", "345/2/4", 512, 512, 30.0) },
    ranged("range-5", "R5,C0,M1,S34..58,B34..45,NM:T1024,1024"),
    soup("torus", "B34/S34:T1024,1024", 1024, 1_000, 30.0),
];

/// Other rules of those families, with their family's target. The hardest that we know are here.
const RELATIVES: [Workload; 10] = [
    soup("highlife", "B36/S23", 2048, 20_000, 4.0),
    soup("anneal", "B4678/S35678", 2048, 5_000, 4.0),
    isotropic("tlife", "B3/S2-i34q"),
    isotropic("just-friends", "B2-a/S12"),
    Workload { side: 1024, ..isotropic("slow-burn", "B3-j6i/S23-c4i") },
    Workload { side: 1024, ..isotropic("few-letters", "B2n34j/S23-q") },
    Workload {
        side: 1024,
        generations: 3_000,
        ..isotropic("many-letters", "B2e3ai4arw5678/S3-an4ar5i678")
    },
    ranged("range-2", "R2,C0,M1,S7..11,B7..9,NM:T1024,1024"),
    ranged("range-10", "R10,C0,M1,S123..212,B123..170,NM:T1024,1024"),
    ranged("range-30", "R30,C0,M1,S1046..1850,B1046..1384,NM:T1024,1024"),
];

/// Golly 3.3 has only a table for LifeHistory, so all the rules with marks are timed beside that.
const HISTORY: Workload = Workload {
    algorithm: "RuleLoader",
    ceiling: None,
    ..soup("history", "LifeHistory", 512, 2_000, 30.0)
};

/// A name, a rule with marks, and a workload of Golly's that ends with the same population.
const MARKED: [(&str, &str, Workload); 3] = [
    ("history", "LifeHistory", HISTORY),
    ("super", "LifeSuper", HISTORY),
    (
        "investigator",
        "LifeInvestigator",
        Workload { rule: "B3/S23", algorithm: "QuickLife", ..HISTORY },
    ),
];

impl Workload {
    pub fn file(&self, bench: &Bench) -> Result<PathBuf> {
        inputs::soup(bench, self.rule, self.side)
    }

    /// The same job for `bgolly`.
    pub fn bgolly(&self, bench: &Bench) -> Result<crate::job::Job> {
        Ok(peers::bgolly(bench, self.algorithm, &self.file(bench)?, self.generations))
    }

    /// The rate over the starting square. A soup that spreads does more than that, and one that
    /// settles does less.
    fn rate(&self, timing: &Timing) -> String {
        let rate = (self.side * self.side) as f64 * self.generations as f64 / timing.cpu / 1e9;
        let share =
            self.ceiling.map(|ceiling| format!(", {:.0}% of the ceiling", 100.0 * rate / ceiling));
        format!("{rate:.1} Gcells/s{}", share.unwrap_or_default())
    }
}

pub fn run(bench: &mut Bench) -> Result {
    let mut peak: Option<f64> = None;
    for workload in WORKLOADS.iter().chain(&RELATIVES) {
        let Workload { name, generations, target, .. } = *workload;
        if bench.wants(name) {
            let ours = advance(bench, &workload.file(bench)?, generations);
            let [ours, golly] = bench.time([ours, workload.bgolly(bench)?])?;
            agree(name, [ours.population()?, golly.population()?])?;
            let row = Row::cpu(name, &ours, "bgolly", &golly);
            bench.report(row.faster(target).note(workload.rate(&ours)));
            peak = Some(ours.peak.max(peak.unwrap_or(0.0)));
        }
    }
    for (name, rule, alike) in MARKED {
        if bench.wants(name) {
            let population = alike.bgolly(bench)?.run()?.population()?;
            let ours = advance(bench, &HISTORY.file(bench)?, HISTORY.generations);
            let [ours, golly] = bench.time([ours.arg("-r").arg(rule), HISTORY.bgolly(bench)?])?;
            agree(name, [ours.population()?, population])?;
            let row = Row::cpu(name, &ours, "bgolly", &golly);
            bench.report(row.faster(HISTORY.target).note(HISTORY.rate(&ours)));
        }
    }
    if let Some(peak) = peak {
        bench.report(Row::new("memory", peak, "the limit", MOST_MEMORY, "MB").within(1.0));
    }
    if bench.wants("start-up") {
        std::fs::write(bench.path("glider.rle"), "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n")?;
        let golly = peers::bgolly(bench, "QuickLife", &bench.path("glider.rle"), 4);
        let timings =
            bench.time_all(&[bench.cellarium("run glider -g 4 --format json"), golly], 20)?;
        agree("start-up", [timings[0].population()?, timings[1].population()?])?;
        bench.report(Row::cpu("start-up", &timings[0], "bgolly", &timings[1]).within(3.0));
    }
    Ok(())
}
