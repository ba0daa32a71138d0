//! Ordinary files, as people save them.

use serde_json::json;

use super::{assert_says, cells, column, sandbox};
use crate::sandbox::golly;

/// A text with other line ends, and in other encodings.
fn as_saved(text: &str) -> Vec<Vec<u8>> {
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    vec![
        text.replace('\n', "\r").into(),
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        windows.into(),
    ]
}

#[test]
fn every_reader_gets_its_text_in_the_same_way() {
    let sandbox = sandbox();
    sandbox.succeeds("census --soups 2 -o clean.json");
    let plugin = "-- A comment\nreturn { by_count = function(_, count) return count[1] % 2 end }\n";
    let readers = [
        ("rules.list", "Life\nB36/S23\n23/3/3\n".into(), "sweep rules.list --pattern block"),
        (
            "main.lua",
            "#!/usr/bin/env cellarium\n-- A comment\nprint(1)\n".into(),
            "script main.lua",
        ),
        (
            "part.lua",
            "-- A comment\nreturn 7\n".into(),
            "script -e print((require'part'),dofile'part.lua')",
        ),
        ("X.LUA", plugin.into(), "run o! -g 5 -r X.LUA -o -"),
        ("wrap.lua", sandbox.read("wrap.lua"), "run glider -g 50 -t wrap.lua:8x8 -o -"),
        ("Order.rule", sandbox.read("Order.rule"), "run order.rle -g 1 -o -"),
        ("t.json", sandbox.read("clean.json"), "merge t.json"),
    ];
    for (file, text, command) in readers {
        sandbox.write(file, &text);
        let clean = sandbox.succeeds(command);
        assert!(!clean.is_empty());
        for saved in as_saved(&text) {
            sandbox.write(file, saved);
            assert_eq!(sandbox.succeeds(command), clean, "{file}");
        }
    }
    for list in ["cr.list", "utf16.list"] {
        assert!(sandbox.records(&format!("sweep {list} --pattern block")).len() > 1);
    }
    assert_eq!(sandbox.succeeds("script cr.lua"), "1\n");
}

#[test]
fn joined_files_stay_apart() {
    let sandbox = sandbox();
    let codes = |file| column(&sandbox.records(&format!("classify {file}")), "apgcode");
    assert_eq!(codes("two.cells"), json!(["xq4_153", "xs4_33"]));
    for text in [
        "#MCell 4.20\n#GAME Life\n#RULE 23/3\n#L .A$..A$3A\n\nx = 2, y = 2\n2o$2o!",
        "xq4_153\n....\n.##.\n.##.\n",
        "GIF of a glider:\nx = 3, y = 3\nbo$2bo$3o!\nxs4_33\n",
    ] {
        sandbox.write("both", text);
        assert_eq!(codes("both"), json!(["xq4_153", "xs4_33"]), "{text}");
    }
    for format in ["lif", "mc", "rle"] {
        let save = |name| format!("cellarium convert {name} {name}.{format}");
        let line = format!(
            "{}; {}; cat glider.{format} block.{format} > both",
            save("glider"),
            save("block")
        );
        sandbox.shell(&line).assert().success();
        assert_eq!(codes("both"), json!(["xq4_153", "xs4_33"]), "{format}");
    }
}

#[test]
fn no_letter_is_lost() {
    let sandbox = sandbox();
    assert_says(&sandbox.succeeds("convert windows-1252.rle -"), "Miloš Šimek");
    assert_says(&sandbox.warnings("convert windows-1252.rle -"), "Windows-1252");
}

#[test]
fn what_golly_opens_is_opened() {
    let sandbox = sandbox();
    for file in ["remark.rle", "gun-comment.mc", "padded.rle.gz"] {
        assert_eq!(sandbox.record(&format!("classify {file}"))["apgcode"], "xq4_153", "{file}");
    }
    for file in ["typo/dot.rle", "table/dot.rle"] {
        assert_eq!(cells(&sandbox, &format!("{file} -g 1")), "bo$3o$bo!");
    }
    assert_says(&sandbox.warnings("run typo/dot.rle -g 1"), "line 6");
}

#[test]
fn colors_may_come_from_another_file_than_transitions() {
    let sandbox = sandbox();
    let colors = "@COLORS\n1 255 0 7\n";
    sandbox.write("first/Order.rule", format!("@RULE Order\n{colors}"));
    sandbox.write("Set-shared.rule", format!("@RULE Set-shared\n{colors}"));
    sandbox.write("Set-one.rule", sandbox.read("Order.rule").replace("Order", "Set-one"));
    for rule in ["Order --path first", "Set-one"] {
        assert_eq!(cells(&sandbox, &format!("A.B! -g 1 -r {rule} --path .")), "A2B!");
        sandbox.succeeds(&format!("render A! -o a.svg -r {rule} --path ."));
        assert_says(&sandbox.read("a.svg"), "#ff0007");
    }
}

#[test]
#[ignore = "needs Golly"]
fn gollys_loops_run_under_a_file_of_colors() {
    let (loops, rules) = (golly("Patterns/Loops/Langtons-Loops.rle"), golly("Rules"));
    let run = |first| format!("{} -g 151 {first} --path {}", loops.display(), rules.display());
    let sandbox = sandbox();
    assert_eq!(cells(&sandbox, &run("--path colors-only")), cells(&sandbox, &run("")));
}

#[test]
fn source_code_is_skipped_and_grids_of_marks_are_read() {
    let sandbox = sandbox();
    let records = sandbox.records("classify source grid-01.txt grid-hash.txt");
    assert_eq!(column(&records, "apgcode"), json!(["xq4_153", "xp2_318c", "xq4_153"]));
}

#[test]
fn a_damaged_row_of_a_grid_is_no_comment() {
    let sandbox = sandbox();
    for (text, line) in [("#N/A,1,0\n0,0,1\n1,1,1", "line 1"), ("0,1,0\n0,0,1\n1,?,1", "line 3")] {
        sandbox.write("grid.csv", text);
        assert_says(&sandbox.fails(1, "run grid.csv"), line);
    }
}

#[test]
fn a_comment_cannot_reverse_the_terminals_text() {
    let sandbox = sandbox();
    sandbox.write("names.rle", "#N a\u{202e}b\nx = 1, y = 1\no!\n#N c\u{2066}d\nx = 1, y = 1\no!");
    for command in ["classify names.rle", "classify names.rle --format csv", "convert names.rle -"]
    {
        assert!(sandbox.succeeds(command).is_ascii(), "{command}");
    }
}
