//! The automatic choice beside the better engine.
//!
//! That should be `tiles` for the soups and `hashlife` for the long jumps. The other may take
//! years, so it is given a little longer than that one took, and counts only if it finishes.

use super::{advance, jumps, stepping};
use crate::job::{Job, agree};
use crate::report::Row;
use crate::{Bench, Result};

pub fn run(bench: &mut Bench) -> Result {
    for workload in &stepping::WORKLOADS {
        if bench.wants(workload.name) {
            let job = advance(bench, &workload.file(bench)?, workload.generations);
            compare(bench, workload.name, job, ["tiles", "hashlife"])?;
        }
    }
    for workload in &jumps::WORKLOADS {
        if bench.wants(workload.0) {
            compare(bench, workload.0, workload.job(bench), ["hashlife", "tiles"])?;
        }
    }
    Ok(())
}

fn compare(bench: &mut Bench, name: &str, job: Job, engines: [&str; 2]) -> Result {
    let job = |engine| job.clone().arg("--engine").arg(engine);
    let [auto, likely] = bench.time([job("auto"), job(engines[0])])?;
    let (engine, better) = match job(engines[1]).within(likely.cpu).run() {
        Ok(other) if other.cpu < likely.cpu => (engines[1], other),
        _ => (engines[0], likely),
    };
    agree(name, [auto.population()?, better.population()?])?;
    bench.report(Row::cpu(name, &auto, engine, &better).within(1.5));
    Ok(())
}
