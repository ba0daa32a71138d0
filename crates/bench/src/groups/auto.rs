//! The automatic choice beside the better engine.
//!
//! That is `tiles` for the soups and `hashlife` for the long jumps. The other engine would take
//! minutes or years, so it is not run.

use std::path::Path;

use super::{advance, jumps, stepping};
use crate::job::agree;
use crate::report::{Row, Target};
use crate::{Bench, Result};

pub fn run(bench: &mut Bench) -> Result {
    for workload in &stepping::WORKLOADS {
        if bench.wants(workload.name) {
            compare(bench, workload.name, &workload.file(bench)?, workload.generations, "tiles")?;
        }
    }
    for workload in &jumps::WORKLOADS {
        if bench.wants(workload.0) {
            compare(bench, workload.0, &workload.file(bench), workload.generations(), "hashlife")?;
        }
    }
    Ok(())
}

fn compare(bench: &mut Bench, name: &str, file: &Path, generations: u64, engine: &str) -> Result {
    let job = |engine| advance(bench, file, generations, 1).arg("--engine").arg(engine);
    let [auto, better] = bench.time([job("auto"), job(engine)])?;
    agree(name, [auto.population()?, better.population()?])?;
    bench.report(Row::cpu(name, &auto, engine, &better).target(Target::Within(1.5)));
    Ok(())
}
