//! Rules with parameters and chance, soups of many states and arrays, in the commands.

use serde_json::json;

use crate::sandbox::Sandbox;

#[test]
fn a_saved_run_with_chance_goes_on_as_an_unbroken_one() {
    let sandbox = Sandbox::new();
    for (rule, grid) in [
        ("ForestFire(growth=0.1,lightning=0.001,seed=7)", "torus:70x30"),
        ("Ising(T=2.5,random_order=true)", "torus:21x21"),
        ("SIR(infection=0.6,neighborhood=moore)", "infinite"),
    ] {
        let start = format!("run soup:9x9 -r {rule} -t {grid}");
        let whole = sandbox.succeeds(&format!("{start} -g 21 -o - --engine reference"));
        assert!(whole.contains(&format!("rule = {rule}")), "{whole}");
        for file in ["half.rle", "half.mc"] {
            sandbox.succeeds(&format!("{start} -g 8 -o {file}"));
            assert_eq!(sandbox.succeeds(&format!("run {file} -g 13 -o -")), whole);
        }
    }
}

/// Patterns that were saved under a rule with chance must go on in the same way in every release.
#[test]
fn the_draws_never_change() {
    let cells = |rule| {
        let run = format!("run soup:8x8 -r {rule} -t torus:50x50 -g 50");
        Sandbox::new().record(&run)["population"].clone()
    };
    let rules = ["ForestFire(seed=7)", "Ising(random_order=true)", "NoisyLife(rate=0.5)"];
    assert_eq!(rules.map(cells), [981, 301, 9]);
}

#[test]
fn parameters_follow_a_path_and_are_shown() {
    let sandbox = Sandbox::new();
    let plugin = "local p = parameters { x = 2, wide = false } \
        return { states = p.x, by_count = function(c) return p.wide and c or 0 end }";
    sandbox.write("models/Mine.lua", plugin);
    let record = sandbox.record("rule models/Mine.lua(x=5,wide=TRUE):T8,8");
    assert_eq!(
        (&record["rule"], &record["states"]),
        (&json!("Mine(wide=true,x=5):T8,8"), &json!(5))
    );
    assert_eq!(record["parameters"], json!({ "wide": true, "x": 5 }));
    sandbox.write("models/typed.rle", "x = 1, y = 1, rule = Mine(wide = true, x = 5)\nD!");
    assert_eq!(sandbox.record("run models/typed.rle -g 3")["population"], 1);
    assert!(sandbox.succeeds("rule ForestFire").contains("State 0 becomes 1 with chance 0.01."));

    sandbox.write("Typo.lua", plugin.replace("p.wide", "p.wdie"));
    assert!(sandbox.fails(1, "rule Typo.lua").contains("did you mean `wide`?"));
}

#[test]
fn a_sweep_goes_over_ranges_of_parameters() {
    let sandbox = Sandbox::new();
    let options = "-t torus:16x16 --density 1 --soups 1 --max-generations 100";
    let sweep = |rules| sandbox.records(&format!("sweep {rules} {options}"));
    let names = |rules| {
        sweep(rules)
            .iter()
            .map(|it| it["rule"].as_str().unwrap().replace(":T16,16", ""))
            .collect::<Vec<_>>()
    };
    assert_eq!(names("Ising(T=0.9..1.1)"), ["Ising(T=0.9)", "Ising(T=1)", "Ising(T=1.1)"]);
    assert_eq!(names("Ising(T=1)..Ising(T=2)"), ["Ising(T=1)", "Ising(T=2)"]);
    assert_eq!(
        names("Voter(noise=0..1e-1,seed=1..2)")[1..3],
        ["Voter(seed=2)", "Voter(noise=0.1,seed=1)"]
    );
    let up: Vec<f64> =
        sweep("Ising(T=1..9by8)").iter().map(|it| it["shares"][1].as_f64().unwrap()).collect();
    assert!(up[0] > 0.98 && (0.3..0.7).contains(&up[1]), "{up:?}");
    assert!(sandbox.fails(1, "sweep Ising(T=3..2)").contains("from low to high"));
    assert!(sandbox.fails(1, "census -r SIR").contains("has chance"));
}

#[test]
fn searches_say_which_states_their_soups_miss() {
    let sandbox = Sandbox::new();
    for search in ["census --soups 3 -r Immigration", "sweep --soups 1 Immigration"] {
        assert!(sandbox.warnings(search).contains("never reach state 2; use --density all"));
        assert!(!sandbox.warnings(&format!("{search} --density all")).contains("never reach"));
    }
    assert!(!sandbox.warnings("sweep --soups 1 --max-generations 30 /2/3").contains("never reach"));
    // The file knows what `all` meant.
    sandbox.succeeds("census --soups 3 -r QuadLife --density all -o part.json");
    assert_eq!(
        sandbox.records("census --soups 6 -r QuadLife --density all -o part.json"),
        sandbox.records("census --soups 6 -r QuadLife --density all")
    );
}

#[test]
fn a_series_counts_each_state() {
    let table = Sandbox::new().succeeds("run 2A! -r /2/3 -t torus:9x9 -g 1 --series -");
    let expected = "generation,population,x,y,width,height,state_0,state_1,state_2\n";
    assert!(table.starts_with(expected) && table.ends_with(",75,4,2\n"), "{table}");
}

#[test]
fn the_slow_path_is_announced_once_and_does_the_same() {
    let sandbox = Sandbox::new();
    let plugin =
        "return { states = STATES, by_block = function(a, b, c, d) return c, a, d, b end }";
    sandbox.write("Slow.lua", plugin.replace("STATES", "40"));
    sandbox.write("Fast.lua", plugin.replace("STATES", "4"));
    let cells = |rule| {
        sandbox
            .succeeds(&format!("run AB$C.A! -r {rule} -g 7 -o -"))
            .lines()
            .last()
            .map(String::from)
    };
    assert_eq!(cells("Slow.lua"), cells("Fast.lua"));
    assert_eq!(
        sandbox
            .warnings("classify A! B! -g 9 -r Slow.lua")
            .matches("use at most 32 states")
            .count(),
        1
    );
}

#[test]
fn tables_of_numbers_are_read_as_people_save_them() {
    let sandbox = Sandbox::new();
    let read = |text: &str| {
        sandbox.write("cells.csv", text);
        sandbox.succeeds("convert cells.csv - -r SIR --to csv")
    };
    for text in [
        "1,0,2\n0,0,1\n",
        "\u{feff}1;0;2\r\n0;0,0;1\r\n\r\n",
        "# saved\n1.0e+00 0.0e+00 2.0e+00\n0 0  1",
        ",0,1,2\n0,1,0,2\n1,0,0,1\n",
        "\"V1\",\"V2\",\"V3\"\n\"1\",0,2,\nFALSE, 0, TRUE,\n",
        "sep=\t\n1\t0\t2\n0\t0\t1\n",
    ] {
        assert_eq!(read(text), "1,0,2\n0,0,1\n", "{text}");
    }
    for (text, words) in [
        ("1,0\n1,0.5\n", "line 2: `0.5` is not a state"),
        ("1,0,1\n1,,1\n", "line 2: a cell is blank"),
        ("1,1\n#N/A,0\n0,1\n", "line 2: `#N/A` is not a state"),
        (",1,1\n1,0,1\n0,1,0\n", "line 1: a cell is blank"),
        ("1\t1\n\t\n1\t0\n", "line 2: a cell is blank"),
        ("1,0,2\n1,2\n", "line 2: this row has 2 cells"),
        ("1,7\n", "state 7 does not exist"),
    ] {
        sandbox.write("cells.csv", text);
        assert!(sandbox.fails(1, "run cells.csv -r SIR").contains(words), "{text}");
    }
}

#[test]
#[ignore = "needs Python with NumPy"]
fn arrays_go_to_numpy_and_back() {
    let program = r#"
import numpy as np, subprocess
cells = np.random.default_rng(1).integers(0, 3, (5, 7))
def through(name, out):
    subprocess.run(["cellarium", "convert", name, out, "-r", "SIR", "-t", "torus:7x5"], check=True)
    return np.load(out) if out.endswith("npy") else np.loadtxt(out, delimiter=",")
for kind in ["u1", "i1", "<i2", ">u4", "i8", "f4", ">f8"]:
    for order in "CF":
        np.save("in.npy", cells.astype(kind, order=order))
        assert (through("in.npy", "out.npy") == cells).all()
np.save("in.npy", cells > 0)
assert (through("in.npy", "out.csv") == (cells > 0)).all()
np.savetxt("in.csv", cells)
assert (through("in.csv", "out.npy") == cells).all()
for bad, words in [(cells - 1, "is -1"), (cells / 2, "is 0.5"), (cells[None], "3 dimensions"), (cells + 0j, "type")]:
    np.save("in.npy", bad)
    run = subprocess.run(["cellarium", "run", "in.npy", "-r", "SIR"], capture_output=True, text=True)
    assert run.returncode == 1 and words in run.stderr, run.stderr
"#;
    let sandbox = Sandbox::new();
    sandbox.write("check.py", program);
    sandbox.shell("for python in python3 /usr/bin/python3; do $python -c 'import numpy' && exec $python check.py; done; false").assert().success();
}

#[test]
fn the_scripts_on_arrays_give_the_known_results() {
    let sandbox = Sandbox::new();
    let pile = sandbox.record("script avalanches -- --size 32 --grains 20000");
    assert!((pile["mean_height"].as_f64().unwrap() - 2.125).abs() < 0.015, "{pile}");
    let rounds = sandbox.records("script schelling -- --size 30");
    let alike = |round: usize| rounds[round]["alike"].as_f64().unwrap();
    assert!(alike(0) < 0.55 && alike(rounds.len() - 1) > 0.8);
    assert!(sandbox.path("avalanches.png").exists() && sandbox.path("schelling.png").exists());
}
