//! Stepping and loading with two threads, and at ten times the size.

use super::{advance, run_file};
use crate::job::agree;
use crate::report::Row;
use crate::{Bench, Result, inputs};

/// The sides of two squares, one with ten times the area of the other.
const SIDES: [usize; 2] = [1024, 3238];

pub fn run(bench: &mut Bench) -> Result {
    let threaded = [
        ("threads-growth", "B34/S34", 512, 4000),
        ("threads-torus", "B34/S34:T4096,4096", 4096, 1000),
        // Loading uses one thread, which holds back the run above.
        ("threads-long", "B34/S34:T4096,4096", 4096, 10_000),
    ];
    for (name, rule, side, generations) in threaded {
        if bench.wants(name) {
            let file = inputs::soup(bench, rule, side)?;
            bench.compare_threads(name, run_file(bench, &file, generations))?;
        }
    }
    for (name, generations) in [("area-stepping", 2000), ("area-loading", 0)] {
        if bench.wants(name) {
            let job = |side| {
                inputs::soup(bench, "B3/S23", side).map(|file| advance(bench, &file, generations))
            };
            bench.compare_sizes(name, [job(SIDES[0])?, job(SIDES[1])?])?;
        }
    }
    if bench.wants("gliders") {
        // A much longer run would notice that the fleet only moves, and skip to the end.
        let (few, many) = (glider_cost(bench, 32, 12_000)?, glider_cost(bench, 1000, 96)?);
        let row = Row::new("gliders", many, "a thousand", few, "ns").within(3.0);
        bench.report(row.note("a million on tiles, for each glider and generation"));
    }
    Ok(())
}

/// Nanoseconds for one glider and generation among `side` squared, loading apart.
fn glider_cost(bench: &Bench, side: u64, generations: u64) -> Result<f64> {
    let file = inputs::gliders(bench, side)?;
    let job = |generations| advance(bench, &file, generations).args("--engine tiles");
    let [loaded, ran] = bench.time([job(0), job(generations)])?;
    agree("gliders", [ran.population()?, (5 * side * side).to_string()])?;
    Ok((ran.cpu - loaded.cpu) * 1e9 / (side * side * generations) as f64)
}
