//! Soups under twenty rules of each family that people would study, as `sweep` finds them.

use super::advance;
use crate::league::League;
use crate::{Bench, Result, inputs};

/// How many rules are taken that settle or stay chaotic, and how many that explode.
const TAKEN: [(&[&str], usize); 2] = [(&["stable", "chaotic"], 17), (&["explosive"], 3)];

/// A name, the rules to draw from, the grid, the soup's side, the generations, and the target for the worst rule.
const FAMILIES: [(&str, &str, &str, usize, u64, f64); 5] = [
    ("life-like", "B3/S..B35678/S012345678", "", 1024, 2_000, 4.0),
    ("isotropic", "B3aij/S2ak3ijnr..B2ein34ceikqtwz5678/S234ceikqtwz5678", "", 1024, 2_000, 2.0),
    ("hex", "--family hex", "", 1024, 2_000, 8.0),
    ("generations", "--family generations", "", 256, 256, 30.0),
    ("ranged", "--family larger-than-life", ":T1024,1024", 1024, 200, 5.0),
];

pub fn run(bench: &mut Bench) -> Result {
    for (name, rules, grid, side, generations, target) in FAMILIES {
        if !bench.wants(name) {
            continue;
        }
        let sweep = format!(
            "sweep {rules} --random 300 --seed bench --soups 2 --max-generations 1000 --format json"
        );
        let swept = bench.cellarium(&sweep).run()?.stdout;
        let swept = swept
            .lines()
            .map(serde_json::from_str)
            .collect::<serde_json::Result<Vec<serde_json::Value>>>()?;
        let mut league = League::default();
        for (verdicts, count) in TAKEN {
            let chosen =
                swept.iter().filter(|it| verdicts.iter().any(|verdict| it["verdict"] == *verdict));
            for rule in chosen
                .filter_map(|it| it["rule"].as_str())
                .take(count)
                .step_by(bench.args.every.get())
            {
                let soup = inputs::soup(bench, &format!("{rule}{grid}"), side)?;
                league.play(bench, rule, advance(bench, &soup, generations), &soup, generations)?;
            }
        }
        league.report(bench, name, target, target);
    }
    Ok(())
}
