//! Stepping and loading with two threads, and at ten times the size.

use super::advance;
use crate::job::agree;
use crate::report::{Row, Target};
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
            let [two, one] =
                bench.time([2, 1].map(|threads| advance(bench, &file, generations, threads)))?;
            agree(name, [&two.stdout, &one.stdout])?;
            bench.report(Row::wall(name, &two, "one thread", &one).target(Target::Faster(1.7)));
        }
    }
    for (name, generations) in [("area-stepping", 2000), ("area-loading", 0)] {
        if bench.wants(name) {
            let job = |side| {
                inputs::soup(bench, "B3/S23", side)
                    .map(|file| advance(bench, &file, generations, 1))
            };
            let [small, large] = bench.time([job(SIDES[0])?, job(SIDES[1])?])?;
            let row = Row::cpu(name, &large, "a tenth", &small).target(Target::Within(12.0));
            bench.report(row.note(format!("{:.0} MB for the tenth", small.peak)));
        }
    }
    if bench.wants("gliders") {
        // A much longer run would notice that the fleet only moves, and skip to the end.
        let (few, many) = (glider_cost(bench, 32, 12_000)?, glider_cost(bench, 1000, 96)?);
        let row = Row::new("gliders", many, "a thousand", few, "ns").target(Target::Within(3.0));
        bench.report(row.note("a million on tiles, for each glider and generation"));
    }
    Ok(())
}

/// Nanoseconds for one glider and generation among `side` squared, loading apart.
fn glider_cost(bench: &Bench, side: u64, generations: u64) -> Result<f64> {
    let file = inputs::gliders(bench, side)?;
    let job = |generations| advance(bench, &file, generations, 1).args("--engine tiles");
    let [loaded, ran] = bench.time([job(0), job(generations)])?;
    agree("gliders", [ran.population()?, (5 * side * side).to_string()])?;
    Ok((ran.cpu - loaded.cpu) * 1e9 / (side * side * generations) as f64)
}
