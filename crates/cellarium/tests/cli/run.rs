//! `cellarium run`

use std::io::{BufRead, BufReader};

use serde_json::json;

use crate::sandbox::{Sandbox, golly, json_lines, signal};

#[test]
fn every_engine_gives_the_same_record() {
    for engine in ["tiles", "hashlife", "reference"] {
        assert_eq!(
            Sandbox::new().record(&format!("run bo$2bo$3o! -g 40 --engine {engine}")),
            json!({
                "rule": "B3/S23", "generation": 40, "population": 5,
                "x": 10, "y": 10, "width": 3, "height": 3, "engine": engine,
            })
        );
    }
    assert_eq!(Sandbox::new().record("run acorn -g 5206")["population"], 633);
}

#[test]
fn big_numbers_are_exact_and_survive_a_file() {
    let sandbox = Sandbox::new();
    let far = sandbox.record("run bo$2bo$3o! -g 2^100 -o far.mc");
    assert_eq!(far["x"], (1u128 << 98).to_string());
    let further = sandbox.record("run far.mc -g 4");
    assert_eq!(further["generation"], ((1u128 << 100) + 4).to_string());
    assert_eq!(further["x"], ((1u128 << 98) + 1).to_string());
}

#[test]
fn a_huge_pattern_is_refused_as_rle_and_the_old_file_kept() {
    let sandbox = Sandbox::new();
    sandbox.write("out.rle", "old");
    assert!(sandbox.fails(1, "run gosper-glider-gun -g 2^50 -o out.rle").contains("macrocell"));
    assert_eq!(sandbox.read("out.rle"), "old");
}

#[test]
fn the_output_may_be_the_input_or_stdout() {
    let sandbox = Sandbox::new();
    sandbox.write("it.rle", "3o!");
    sandbox.succeeds("run it.rle -g 1 -o it.rle");
    assert!(sandbox.read("it.rle").ends_with("o$o$o!\n"));
    assert_eq!(sandbox.succeeds("run it.rle -o -"), sandbox.read("it.rle"));
}

#[test]
fn bad_outputs_are_refused_before_any_work() {
    for (option, cause) in [("-o no/a.rle", "does not exist"), ("--plot a.bmp", "png")] {
        let message = Sandbox::new().fails(1, &format!("run acorn -r B34/S34 -g 1e15 {option}"));
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn until_stable_says_why_it_stopped() {
    let stop = |arguments: &str| {
        let record = Sandbox::new().record(&format!("run --until-stable {arguments}"));
        json!([record["kind"], record["generation"], record["period"]])
    };
    assert_eq!(stop("diehard"), json!(["dies", 130, null]));
    assert_eq!(stop("diehard --series d.csv"), json!(["dies", 130, null]));
    assert_eq!(stop("glider -t torus:8x8"), json!(["oscillator", 0, 32]));
    assert_eq!(stop("acorn -g 100"), json!(["unknown", 100, null]));
}

#[test]
fn a_series_has_linear_or_doubling_steps() {
    let sandbox = Sandbox::new();
    sandbox.succeeds("run 3o! -g 3 --step 2 --series s.csv --plot s.svg");
    assert_eq!(
        sandbox.read("s.csv"),
        "generation,population,x,y,width,height\n0,3,0,0,3,1\n2,3,0,0,3,1\n3,3,1,-1,1,3\n"
    );
    assert!(sandbox.read("s.svg").contains("<svg"));
    let doubling = sandbox.succeeds("run 3o! -g 10 --doubling --series -");
    let times: Vec<_> = doubling.lines().skip(1).filter_map(|row| row.split(',').next()).collect();
    assert_eq!(times, ["0", "1", "2", "4", "8", "10"]);
}

#[test]
fn work_that_cannot_fit_is_an_error() {
    let message = Sandbox::new().fails(1, "run soup:2000x2000 -g 100 --memory 1M");
    assert!(message.contains("--memory"), "{message}");
}

#[test]
#[cfg(unix)]
fn ctrl_c_saves_the_last_complete_generation() {
    let (sandbox, start) = (Sandbox::new(), "run soup:30x30 -r B34/S34");
    let mut child = sandbox.spawn(&format!("{start} -g 1e9 --step 1 --series - -o saved.rle"));
    // The first line of the series shows that the run is under way.
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    lines.next().unwrap().unwrap();
    signal(&child, "INT");
    lines.for_each(drop);
    assert_eq!(child.wait().unwrap().code(), Some(130));
    let saved = sandbox.record("run saved.rle");
    assert_eq!(sandbox.record(&format!("{start} -g {}", saved["generation"])), saved);
}

#[test]
#[cfg(target_os = "linux")]
fn a_killed_run_leaves_the_folder_as_it_was() {
    let sandbox = Sandbox::new();
    sandbox.write("out.rle", "old");
    let mut child = sandbox.spawn("run glider -g 1e15 --step 1 --series - -o out.rle");
    let mut stdout = BufReader::new(child.stdout.take().unwrap());
    stdout.read_line(&mut String::new()).unwrap();
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(sandbox.read("out.rle"), "old");
    assert_eq!(std::fs::read_dir(sandbox.path("")).unwrap().count(), 1);
}

#[test]
#[cfg(unix)]
fn a_closed_pipe_ends_it_quietly() {
    let sandbox = Sandbox::new();
    let mut child = sandbox.spawn("run glider -g 1e15 --step 1 --series -");
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &b""[..]));
}

#[test]
#[ignore = "needs Golly's patterns"]
fn gollys_patterns_jump_exactly() {
    for (file, options, population) in [
        ("Life/Breeders/breeder.lif", "-g 2^40", json!("1574122161887697318401")),
        ("HashLife/metapixel-galaxy.mc.gz", "-g 2^20 --memory 20M", json!(6_835_194)),
        ("Life/Signal-Circuitry/Turing-Machine-3-state.rle", "-g 2^24", json!(36_550)),
    ] {
        let sandbox = Sandbox::new();
        let run = sandbox
            .command(&format!("run --format json {options}"))
            .arg(golly("Patterns").join(file))
            .assert()
            .success();
        let records = json_lines(&String::from_utf8_lossy(&run.get_output().stdout));
        assert_eq!(records[0]["population"], population, "{file}");
    }
}
