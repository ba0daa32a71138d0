//! Two complete hunts, and one with two threads.

use super::stepping::LIFE;
use crate::report::Row;
use crate::{Bench, Result};

/// Each workload's name and arguments, and the units that EnumPattEvo takes for it. A unit is the
/// time that `bgolly` takes on the `life` workload, and we aim for a fifth of EnumPattEvo's time.
const HUNTS: [(&str, &str, f64); 2] =
    [("hunt-blinker", "3o! --box 5x5", 4.0), ("hunt-t-tetromino", "3o$bo! --box 3x4", 3.0)];

pub fn run(bench: &mut Bench) -> Result {
    for (name, arguments, units) in HUNTS {
        if bench.wants(name) {
            let job = bench.cellarium(&format!("hunt {arguments}")).threads(1);
            let [ours, unit] = bench.time([job, LIFE.bgolly(bench)?])?;
            let note = format!("{:.2} units (EnumPattEvo: {units})", ours.cpu / unit.cpu);
            bench.report(Row::cpu(name, &ours, "one unit", &unit).faster(5.0 / units).note(note));
        }
    }
    if bench.wants("threads-hunt") {
        bench
            .compare_threads("threads-hunt", bench.cellarium("hunt 3o$bo! --box 3x5 --smallest"))?;
    }
    Ok(())
}
