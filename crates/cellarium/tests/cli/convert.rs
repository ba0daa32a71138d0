//! `cellarium convert`

use std::process::Command;

use crate::sandbox::{self, Sandbox};

const FILE: &str = "#CXRLE Pos=-5,7 Gen=12\n#N Glider\n#O Ann\n#C Flies.\n\
                    x = 3, y = 3, rule = B36/S23:T40,30\nbo$2bo$3o!\n";

#[test]
fn everything_is_kept_through_macrocell_gzip_and_the_same_file() {
    let sandbox = Sandbox::new();
    sandbox.write("a.rle", FILE);
    for files in ["a.rle a.rle", "a.rle b.mc.gz", "b.mc.gz c.RLE.gz"] {
        sandbox.command(&format!("convert {files}")).assert().success().stderr("");
    }
    assert_eq!(sandbox.succeeds("convert c.RLE.gz -"), FILE);
    assert_eq!(std::fs::read(sandbox.path("b.mc.gz")).unwrap()[..2], [0x1f, 0x8b]);
}

#[test]
fn losses_are_warned_of_or_refused() {
    let sandbox = Sandbox::new();
    let run = sandbox.command("convert - - --to plaintext").write_stdin(FILE).assert().success();
    assert!(run.get_output().stdout.ends_with(b"\n.O\n..O\nOOO\n"));
    let warnings = String::from_utf8_lossy(&run.get_output().stderr);
    assert!(["generation", "position", "rule"].iter().all(|lost| warnings.contains(lost)));

    sandbox.write("old.cells", "OO");
    assert!(sandbox.fails(1, "convert brain-ship old.cells").contains("only two states"));
    assert_eq!(sandbox.read("old.cells"), "OO");
    assert!(sandbox.fails(1, "convert glider glider.png").contains("render"));
}

#[test]
fn an_image_is_a_pattern_only_on_request() {
    let sandbox = Sandbox::new();
    sandbox.succeeds("render boat -o boat.png --cell-size 1 --margin 0 --theme light");
    assert!(sandbox.fails(1, "convert boat.png -").contains("--from image"));
    assert!(sandbox.succeeds("convert boat.png - --from image").ends_with("2o$obo$bo!\n"));
    assert!(
        sandbox.succeeds("convert boat.png - --from image --invert").ends_with("2bo$bo$obo!\n")
    );
}

#[test]
#[ignore = "needs bgolly"]
fn golly_opens_what_is_written() {
    let sandbox = Sandbox::new();
    for (start, algorithm, extensions) in [
        ("soup:30x20", "HashLife", "rle mc lif cells"),
        ("bomber", "HashLife", "rle mc lif"),
        ("star-wars-ship", "Generations", "rle mc"),
        ("wireworld-clock", "RuleLoader", "rle mc"),
    ] {
        for extension in extensions.split(' ') {
            sandbox.succeeds(&format!("convert {start} ours.{extension}"));
            let mut golly = Command::new("bgolly");
            golly.arg("-s").arg(sandbox::golly("Rules/"));
            golly.args(format!("-a {algorithm} -m 16 -o theirs.mc ours.{extension}").split(' '));
            assert!(golly.current_dir(sandbox.path("")).output().unwrap().status.success());
            let ours = sandbox.succeeds(&format!("run {start} -g 16 -o -"));
            let theirs = sandbox.succeeds("convert theirs.mc -");
            let cells = |rle: &str| {
                (rle.lines().next().map(String::from), rle[rle.find("x = ").unwrap()..].to_owned())
            };
            assert_eq!(cells(&theirs), cells(&ours), "{start} as {extension}");
        }
    }
}
