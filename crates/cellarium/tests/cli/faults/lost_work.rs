//! Lost work.

use super::{assert_says, sandbox};
use crate::census::await_checkpoint;

#[test]
fn a_census_file_has_one_writer_and_a_killed_one_leaves_no_lock() {
    let sandbox = sandbox();
    sandbox.succeeds("census --soups 2 -o other.json");
    let mut first = sandbox.spawn("census --soups 1e9 --shard 1/2 -o t.json");
    await_checkpoint(&sandbox, "t.json");
    for second in ["census --soups 1e9 --shard 2/2 -o t.json", "merge other.json -o t.json"] {
        assert_says(&sandbox.fails(1, second), "another command is writing it");
    }
    first.kill().unwrap();
    first.wait().unwrap();
    sandbox.succeeds("merge t.json -o t.json");
}

#[test]
fn a_census_file_with_any_line_deleted_is_refused() {
    let (sandbox, census) = (sandbox(), "census --soups 3 -o t.json");
    sandbox.succeeds(census);
    let whole = sandbox.read("t.json");
    for lost in whole.split_inclusive('\n') {
        let damaged = whole.replacen(lost, "", 1);
        sandbox.write("t.json", &damaged);
        sandbox.fails(1, census);
        assert_eq!(sandbox.read("t.json"), damaged);
    }
    sandbox.write("t.json", whole.replacen("\"count\":", "\"count\":1", 1));
    assert_says(&sandbox.fails(1, "merge t.json"), "damaged");
    assert_says(&sandbox.fails(1, "classify t.json"), "damaged");
}

#[test]
fn a_lost_object_shows_in_a_file_of_version_1() {
    let sandbox = sandbox();
    let old = include_str!("../../../../search/src/census/version-1.json");
    let lost = old.split_inclusive('\n').find(|line| line.contains("xp2_7")).unwrap();
    sandbox.write("t.json", old.replace(lost, ""));
    assert_says(&sandbox.fails(1, "census --seed bench --soups 10 -o t.json"), "lacks `xp2_7`");
    assert_says(&sandbox.fails(1, "merge t.json -o sum.json"), "lacks `xp2_7`");
}

#[test]
fn a_file_of_several_patterns_is_not_replaced_by_its_first() {
    let sandbox = sandbox();
    let before = sandbox.read("many.rle");
    for command in [
        "script -e '' --pattern many.rle -o many.rle",
        "script -e 'ca.pattern(\"many.rle\"):step():save \"many.rle\"'",
        "run - -o many.rle < many.rle",
        "convert - many.rle < many.rle",
        "run many.rle -o ./many.rle",
    ] {
        let run = sandbox.shell(&format!("cellarium {command}")).assert().code(1);
        assert_says(&String::from_utf8_lossy(&run.get_output().stderr), "would be lost");
        assert_eq!(sandbox.read("many.rle"), before);
    }
}

#[test]
fn a_gallery_is_replaced_only_by_a_whole_new_one() {
    let sandbox = sandbox();
    let files = || sandbox.shell("find G -type f | sort").unwrap().stdout;
    sandbox.succeeds("classify glider --gallery G");
    let of_one = files();
    sandbox.succeeds("classify glider lwss --gallery G");
    let (page, of_two) = (sandbox.read("G/index.html"), files());
    sandbox.fails(1, "classify glidr --gallery G");
    sandbox.fails(1, "script -e ca.gallery(ca.classify_all{'glidr'},'G')");
    assert_eq!((sandbox.read("G/index.html"), files()), (page, of_two));
    sandbox.succeeds("classify glider --gallery G");
    assert_eq!(files(), of_one);
}

#[test]
fn text_that_looks_like_another_pattern_is_not_dropped_without_a_word() {
    let sandbox = sandbox();
    for text in [
        ".O.\n..O\nOOO\nx = 3, y = 1\n3o!\n",
        "0 1 0\n0 0 1\n1 1 1\n\n#Life 1.06\n0 0\n",
        "xq4_153, xp2_7\n",
    ] {
        sandbox.write("both.rle", text);
        assert_says(&sandbox.warnings("run both.rle"), "line 1 looks like another pattern");
        assert_says(&sandbox.fails(1, "convert both.rle both.rle"), "would be lost");
    }
}

#[test]
fn a_rule_file_is_not_replaced_by_its_export() {
    assert_says(&sandbox().fails(2, "rule Order.rule -o ./Order.rule"), "the rule's own file");
}
