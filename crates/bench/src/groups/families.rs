//! Triangles, blocks, turns and lines beside a B/S rule on the same torus, and von Neumann's rules beside Golly.

use super::advance;
use crate::job::agree;
use crate::report::Row;
use crate::{Bench, Result, inputs, peers};

const ON_A_TORUS: [(&str, &str); 12] = [
    ("triangular", "B345/S3456L"),
    ("triangular-edges", "B1/S12LE"),
    ("triangular-decay", "345/34/4L"),
    ("triangular-b0", "B03458y/S2346789xL"),
    ("critters", "Critters"),
    ("billiards", "BBM"),
    ("alternating", "B34/S34|B36/S23"),
    ("three-turns", "B2e3/S23|B34/S34|B35/S234"),
    ("rule-30", "Rule30"),
    ("rule-45", "Rule45"),
    ("three-colors", "C1599K3R1"),
    ("line-range-2", "C52K2R2"),
];

/// A name, a file in Golly's `Patterns/Self-Rep/JvN`, and generations.
const MACHINES: [(&str, &str, u64); 4] = [
    ("jvn-sphinx", "sphinx.mc.gz", 1 << 20),
    ("jvn-small", "small-JvN-self-replicator.rle", 1 << 13),
    ("nobili", "codon5-auto-retract.rle", 1 << 20),
    ("hutton", "Hutton-replicator.rle", 1 << 14),
];

pub fn run(bench: &mut Bench) -> Result {
    for (name, rule) in ON_A_TORUS {
        if bench.wants(name) {
            let soup = inputs::soup(bench, "B34/S34:T1024,1024", 1024)?;
            let job = || advance(bench, &soup, 1_000);
            let [ours, plain] =
                bench.time([job().args(&format!("-r {rule} -t torus:1024x1024")), job()])?;
            bench.report(Row::cpu(name, &ours, "B34/S34", &plain).within(4.0));
        }
    }
    if bench.wants("ring") {
        let plain = advance(bench, &inputs::soup(bench, "B34/S34:T1024,1024", 1024)?, 1_000);
        let ring =
            bench.cellarium("run soup:1048576x1 -r Rule30 -t ring:1048576 -g 1000").threads(1);
        let [ours, plain] = bench.time([ring, plain])?;
        bench.report(Row::cpu("ring", &ours, "B34/S34", &plain).within(4.0));
    }
    for (name, file, generations) in MACHINES {
        if bench.wants(name) {
            let file = bench.golly("Patterns/Self-Rep/JvN").join(file);
            let [ours, golly] = bench.time([
                advance(bench, &file, generations),
                peers::bgolly(bench, "JvN", &file, generations),
            ])?;
            agree(name, [ours.population()?, golly.population()?])?;
            bench.report(Row::cpu(name, &ours, "bgolly", &golly).faster(2.0));
        }
    }
    Ok(())
}
