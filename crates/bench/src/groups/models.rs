//! Models with chance and many states, beside the same in NumPy, and the cost of counting states.

use crate::report::Row;
use crate::{Bench, Result, peers};

const SIDE: usize = 1024;

/// What both NumPy programs begin with. The grid has a rim, so neighbors are slices and nothing is rolled.
const PRELUDE: &str = "
import sys, time, numpy as np
side, generations = map(int, sys.argv[1:])
random = np.random.default_rng(1)
def wrap(padded):
    padded[0], padded[-1] = padded[-2], padded[1]
    padded[:, 0], padded[:, -1] = padded[:, -2], padded[:, 1]
    return padded
";

const FOREST_FIRE: &str = "
trees, padded = random.random((side, side)) < 0.5, np.zeros((side + 2, side + 2), bool)
fire, draws = padded[1:-1, 1:-1], np.empty((side, side), np.float32)
started = time.process_time()
for _ in range(generations):
    wrap(padded)
    random.random(out=draws, dtype=np.float32)
    lit = padded[:-2, 1:-1] | padded[2:, 1:-1] | padded[1:-1, :-2] | padded[1:-1, 2:] | (draws < 1e-5)
    grown = ~(trees | fire) & (draws < 0.01)
    np.logical_and(trees, lit, out=fire)
    trees = trees & ~lit | grown
print('seconds', time.process_time() - started)
print('population:', (trees | fire).sum())
";

const HODGEPODGE: &str = "
padded = random.integers(0, 101, (side + 2, side + 2)).astype(np.uint16)
cells = padded[1:-1, 1:-1]
def square(values):
    rows = values[:-2] + values[1:-1] + values[2:]
    return rows[:, :-2] + rows[:, 1:-1] + rows[:, 2:]
started = time.process_time()
for _ in range(generations):
    wrap(padded)
    sick, ill = square((padded > 0).view(np.uint8)), square((padded == 100).view(np.uint8))
    worse = np.minimum(100, (square(padded) / np.maximum(sick, np.float32(1))).astype(np.uint16) + 34)
    cells[:] = (cells == 0) * ((sick - ill) // 2 + ill // 3) + ((cells > 0) & (cells < 100)) * worse
print('seconds', time.process_time() - started)
print('population:', (cells > 0).sum())
";

/// A name, a plugin, a density, NumPy's program, generations, and the target.
const MODELS: [(&str, &str, &str, &str, u64, f64); 2] = [
    ("forest-fire", "ForestFire", "0.5", FOREST_FIRE, 1000, 5.0),
    ("hodgepodge", "Hodgepodge", "all", HODGEPODGE, 1000, 1.0),
];

/// Prints the time of a step and of `counts`.
const COUNTS: &str = "
local world = ca.world(ca.soup { size = 1024, seed = 1, density = 'all' }):step(20)
local stepping, counting = 0, 0
for _ = 1, 200 do
  local start = os.clock()
  world:step()
  local middle = os.clock()
  world:counts()
  stepping, counting = stepping + middle - start, counting + os.clock() - middle
end
print(stepping * 5, counting * 5)";

pub fn run(bench: &mut Bench) -> Result {
    let grid = format!("-t torus:{SIDE}x{SIDE} --threads 1");
    for (name, rule, density, program, generations, target) in MODELS {
        let wanted = bench.wants(name).then(|| peers::numpy(bench, &format!("{PRELUDE}{program}")));
        let Some(numpy) = wanted.flatten() else { continue };
        let run = format!(
            "run soup:{SIDE}x{SIDE}:1:{density} -r {rule} {grid} -g {generations} --format json"
        );
        let [ours, theirs] =
            bench.time([bench.cellarium(&run), numpy.args(&format!("{SIDE} {generations}"))])?;
        // The two have other draws, so only their densities can agree.
        let (a, b): (f64, f64) = (ours.population()?.parse()?, theirs.population()?.parse()?);
        crate::job::agree(name, [(a / b - 1.0).abs() < 0.15, true])?;
        let rate = (SIDE * SIDE) as f64 * generations as f64 / ours.cpu / 1e6;
        let row = Row::cpu(name, &ours, "numpy", &theirs).faster(target);
        bench.report(row.note(format!("{rate:.0} million cells a second, loading included")));
    }
    for rule in ["Life", "StarWars", "QuadLife", "ForestFire", "Cyclic", "Hodgepodge"] {
        let name = format!("counts-{}", rule.to_lowercase());
        if bench.wants(&name) {
            let printed =
                bench.cellarium(&format!("script -r {rule} {grid} -e")).arg(COUNTS).run()?.stdout;
            let (step, counts) = printed.trim().split_once('\t').ok_or("no times were printed")?;
            bench.report(
                Row::new(&name, counts.parse()?, "a step", step.parse()?, "ms").within(2.0),
            );
        }
    }
    Ok(())
}
