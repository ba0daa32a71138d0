use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use crate::sandbox::Sandbox;

/// A folder with `1.json` to `4.json`, the shards of a census, and `whole.json`.
fn shards() -> Sandbox {
    let sandbox = Sandbox::new();
    for shard in 1..=4 {
        sandbox.succeeds(&format!("census --soups 102 --shard {shard}/4 -o {shard}.json"));
    }
    sandbox.succeeds("census --soups 102 -o whole.json");
    sandbox
}

#[test]
fn shards_add_up_to_the_unsharded_run_in_any_order() {
    let sandbox = shards();
    sandbox.succeeds("merge 4.json 2.json -o sum.json");
    let totals = sandbox.succeeds("merge 3.json sum.json 1.json -o sum.json");
    assert_eq!(totals, sandbox.succeeds("census --soups 102"));
    assert_eq!(sandbox.read("sum.json"), sandbox.read("whole.json"));
}

#[test]
fn missing_shards_are_named_and_can_be_filled_in() {
    let sandbox = shards();
    assert!(sandbox.fails(0, "merge 2.json -o sum.json").contains("shards 1,3-4 of 4 are missing"));
    assert!(!sandbox.fails(0, "merge whole.json").contains("missing"));
    sandbox.succeeds("census --soups 102 --shard 1/8 -o eighth.json");
    assert!(sandbox.fails(0, "merge eighth.json 2.json 3.json 4.json").contains("shard 2 of 8 is"));
    sandbox.succeeds("census --soups 102 -o sum.json");
    assert_eq!(sandbox.read("sum.json"), sandbox.read("whole.json"));
}

#[test]
fn what_does_not_add_up_is_refused() {
    let sandbox = shards();
    sandbox.succeeds("census --soups 102 --shard 2/4 --seed other -o seed.json");
    sandbox.succeeds("census --soups 200 --shard 4/4 -o longer.json");
    sandbox.write("cut.json", &sandbox.read("1.json")[..300]);
    let whole = sandbox.read("whole.json");
    for (files, cause) in [
        ("1.json 2.json 1.json", "1.json with 1.json: they overlap, in soups 0-24"),
        ("1.json 2.json whole.json", "overlap"),
        ("1.json seed.json", "seed \"other\", not \"cellarium\""),
        ("1.json longer.json", "soups 200, not 102"),
        ("cut.json", "cut.json: it is damaged"),
        ("absent.json", "cannot read absent.json"),
        ("1.json 2.json -o whole.json", "soups 51-101, which the merged files lack"),
    ] {
        let message = sandbox.fails(1, &format!("merge {files}"));
        assert!(message.contains(cause), "{message}");
    }
    assert_eq!(sandbox.read("whole.json"), whole);
}

/// The first try at shard 2 is killed once it has made its file.
const UNLUCKY: &str = r#"#!/bin/sh
case "$*" in *"--shard 2/3"*)
    if mkdir killed 2>/dev/null; then
        "$REAL" "$@" &
        until [ -s "my shards/shard-2.json" ]; do sleep 0.01; done
        kill -9 $! $$
    fi
esac
exec "$REAL" "$@"
"#;

#[test]
#[ignore = "needs GNU parallel"]
fn gnu_parallel_survives_a_killed_job() {
    let sandbox = Sandbox::new();
    sandbox.write("unlucky", UNLUCKY);
    std::fs::set_permissions(sandbox.path("unlucky"), PermissionsExt::from_mode(0o755)).unwrap();
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/../../scripts/cluster/census-parallel.sh");
    let run = Command::new(script)
        .args(["my shards", "3", "--soups", "3000", "-r", "Conway's Life"])
        .envs([("CELLARIUM", "./unlucky"), ("REAL", env!("CARGO_BIN_EXE_cellarium"))])
        .current_dir(sandbox.path(""))
        .output()
        .unwrap();
    assert!(run.status.success(), "{}", String::from_utf8_lossy(&run.stderr));
    assert!(sandbox.path("killed").exists());
    assert_eq!(run.stdout, sandbox.succeeds("census --soups 3000 -o whole.json").as_bytes());
    assert_eq!(sandbox.read("my shards/census.json"), sandbox.read("whole.json"));
}
