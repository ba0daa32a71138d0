//! Rules as Lua plugins, beside the same rules as strings and tables.

use crate::job::agree;
use crate::report::Row;
use crate::{Bench, Result};

const LIFE: &str = "return { by_position = function(cell, n)
  local count = n.N + n.NE + n.E + n.SE + n.S + n.SW + n.W + n.NW
  return (count == 3 or count + cell == 3) and 1 or 0
end }";

const BOSCO: &str = "local square = {}
for x = -5, 5 do for y = -5, 5 do
  if x ~= 0 or y ~= 0 then square[#square + 1] = { x, y } end
end end
return { neighborhood = square, by_count = function(cell, count)
  return count[1] >= 34 - cell and count[1] <= 45 + 12 * cell and 1 or 0
end }";

/// A name, a plugin, the rule that it equals, a torus's side, and generations.
const WORKLOADS: [(&str, &str, &str, usize, u64); 5] = [
    ("plugin-life", "life.lua", "B3/S23", 2048, 5000),
    ("plugin-generations", "BriansBrain.lua", "/2/3", 1024, 3000),
    ("plugin-range", "bosco.lua", "R5,C0,M1,S34..58,B34..45,NM", 1024, 1000),
    ("plugin-wireworld", "WireWorld.lua", "WireWorld", 512, 1000),
    ("plugin-quadlife", "QuadLife.lua", "QuadLife", 512, 1000),
];

pub fn run(bench: &mut Bench) -> Result {
    for (name, plugin, native, side, generations) in WORKLOADS {
        if !bench.wants(name) {
            continue;
        }
        std::fs::write(bench.path("life.lua"), LIFE)?;
        std::fs::write(bench.path("bosco.lua"), BOSCO)?;
        // Half of the cells are empty, and the rest are in every state.
        let soup = format!(
            "math.randomseed(1)
             local last = ca.rule(ca.universe).states - 1
             local function paint() return math.random(2) == 1 and math.random(last) end
             ca.draw({side}, {side}, paint):save 'states.rle'"
        );
        bench.cellarium(&format!("script -r {native} -e")).arg(soup).run()?;

        let job = |rule: &str, generations: u64| {
            let grid = format!("-r {rule} -t torus:{side}x{side} --engine tiles");
            super::advance(bench, &bench.path("states.rle"), generations).args(&grid)
        };
        let jobs =
            [job(plugin, 0), job(plugin, generations), job(native, 0), job(native, generations)];
        let [our_load, ours, their_load, theirs] = bench.time(jobs)?;
        agree(name, [ours.population()?, theirs.population()?])?;
        let row =
            Row::new(name, ours.cpu - our_load.cpu, "native", theirs.cpu - their_load.cpu, "s");
        let loading =
            format!("loading, left out: {:.3} s and {:.3} s", our_load.cpu, their_load.cpu);
        bench.report(row.within(1.1).note(loading));
    }
    Ok(())
}
