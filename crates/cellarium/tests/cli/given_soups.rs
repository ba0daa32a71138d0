//! `census --from`.

use serde_json::json;

use crate::query::column;
use crate::sandbox::{Sandbox, json_lines};

/// A sandbox whose `soups.rle` holds the first six soups of the default seed under HighLife.
fn with_soups() -> Sandbox {
    let sandbox = Sandbox::new();
    let convert = "for n in 0 1 2 3 4 5; do cellarium convert soup:16x16:cellarium$n - -r HighLife; done >soups.rle";
    sandbox.shell(convert).assert().success();
    sandbox
}

#[test]
fn a_file_stdin_and_a_function_count_as_random_soups_do() {
    let sandbox = with_soups();
    let random = sandbox.records("census -r HighLife --soups 6");
    assert_eq!(sandbox.records("census --from soups.rle"), random);
    let script = r#"for _, row in ipairs(ca.census { rule = "HighLife",
        from = function(n) return n < 6 and "soup:16x16:cellarium" .. n or nil end }) do print(row) end"#;
    for code in [
        "cellarium census --from - --format json <soups.rle".into(),
        format!("cellarium script -e '{script}'"),
    ] {
        let run = sandbox.shell(&code).assert().success();
        assert_eq!(json_lines(&String::from_utf8_lossy(&run.get_output().stdout)), random);
    }
    assert_eq!(
        sandbox.records("census --from soups.rle -r Life"),
        sandbox.records("census --soups 6")
    );
}

#[test]
fn shards_merge_and_resume() {
    let sandbox = with_soups();
    for options in ["-o whole.json", "--shard 1/2 -o 1.json", "--shard 2/2 -o 2.json"] {
        sandbox.succeeds(&format!("census --from soups.rle {options}"));
    }
    sandbox.succeeds("merge 2.json 1.json -o sum.json");
    assert!(sandbox.warnings("census --from soups.rle -o 2.json").contains("3 are left"));
    assert_eq!(
        [sandbox.read("sum.json"), sandbox.read("2.json")],
        [(); 2].map(|()| sandbox.read("whole.json"))
    );

    sandbox.write("soups.rle", sandbox.read("soups.rle").replacen("$", "2$", 1));
    for other in ["--from soups.rle", "-r HighLife --soups 6"] {
        assert!(sandbox.fails(1, &format!("census {other} -o whole.json")).contains("other soups"));
    }
}

#[test]
fn the_soups_of_a_folder_have_their_names_and_lifespans() {
    let sandbox = Sandbox::new();
    for (file, text) in
        [("in/a.rle", "2o$2o!"), ("in/b.txt", "3o!\nb2o$2o$bo!\n"), ("in/notes.txt", "no pattern")]
    {
        sandbox.write(file, text);
    }
    let rows = sandbox.records("census --from in --per-soup");
    assert_eq!(column(&rows, "name"), json!(["in/a.rle", "in/b.txt:1", "in/b.txt:2"]));
    let longest = &sandbox.records("census --from in --longest-lived")[0];
    assert_eq!((&longest["soup"], &longest["lifespan"]), (&json!(2), &json!(1103)));
}

#[test]
fn mistakes_are_named() {
    let sandbox = Sandbox::new();
    sandbox.write("two.sss", "3, B3/S23, 0, 0, 2, 3o!\n3, B36/S23, 0, 0, 2, 3o!\n");
    sandbox.write("bad.rle", "3o!\nx = 1, y = 1\no?o!\n");
    sandbox.write("empty/README", "");
    for (status, input, cause) in [
        (1, "two.sss", "two.sss:2: its rule is B36/S23"),
        (1, "bad.rle", "bad.rle: line 3"),
        (1, "empty", "no soups"),
        (1, "missing.rle", "no such file"),
        (1, "torus-glider", "infinite plane"),
        (2, "glider --seed a", "cannot be used with"),
    ] {
        let message = sandbox.fails(status, &format!("census --from {input} -o a.json"));
        assert!(message.contains(cause) && !sandbox.path("a.json").exists(), "{message}");
    }
}
