//! Text that is no pattern, and patterns with a mistake.

use cellarium_io::Library;

use crate::{read, read_all};

#[test]
fn text_without_a_pattern_is_never_read_as_one() {
    for text in [
        "",
        "#C only a comment",
        "Hello, world!\nIt costs 5$!",
        "HELP!",
        "bob",
        "Dear all,\n\n...\n\nbob!",
        "# Title\n\n* one\n* two\n\n***\n\nThe end.",
        "A rule:\n*****\nand another:\n*****\n",
        "name,count\nglider,3",
        "1 2\n3 4",
        "1.5\n2.5\n3.5",
        "...\n...",
        "x = 3\ny = 4\nprint(x)",
        "let x = 3;\nrule = load()\n",
        "! is how Fortran starts a comment\nprint *, 1",
        "@RULE Name\n@TABLE",
        "\0\0\0\0",
        "GIF89a",
    ] {
        let error = read_all(text).remove(0).expect_err(text);
        assert!(error.holds_no_pattern(), "{text}: {error}");
    }
}

#[test]
fn mistakes_are_placed() {
    for (text, cause) in [
        ("x = 3, y = 3\nbo$2bo$\n3o?!", "line 3: `?` does not belong here"),
        ("x = 3, y = 3\nbo$2b", "line 2: the pattern stops short"),
        ("x = 3, y = 3\n", "the pattern stops short"),
        ("x = 3, y = 3\n0o!", "line 2: a run count cannot be 0"),
        ("x = 3, y = 3\nAB!", "line 2: state 2 (B) in a rule with 2 states"),
        ("x = 3, y = 3, rule = /2/256\nyP!", "line 2: state 256 (yP)"),
        ("x = 3, y = three\no!", "line 1: `t` does not belong here"),
        ("bo$2b?$3o$bo$\nbo$2bo$3o!", "line 1: `?` does not belong here"),
        ("x = 1, y = 1\n1000000000000000000b1000000000000000000bo!", "2^60 cells across"),
        ("#CXRLE Pos=1\nx = 1, y = 1\no!", "line 1: the text ends too soon"),
        ("#CXRLE Pos=9,9\nx = 1, y = 1, rule = Life:T4,4\no!", "outside the 4 by 4 grid"),
        (".O.\n.X.\nOOO", "line 2: `X` does not belong here"),
        (".O.\n..O\nOO0", "line 3: the text ends too soon"),
        (".O.\n. .O\nOOO", "line 2: a space amid the cells"),
        ("#Life 1.06\n0 0\n9999999999999999999 0", "line 3: two coordinates expected"),
        ("#Life 1.05\n#P 0 0\n4000000000*", "line 3: a run of 4000000000 cells"),
        ("[M2]\n.........*$", "line 2: a leaf is only 8 by 8"),
        ("[M2]\n1 0 0 0 2", "line 2: state 2 in a rule with 2 states"),
        ("[M2]\n2000 0 0 0 0", "line 2: a node's level must be from 1 to"),
        ("#MCell\n#GAME Cyclic CA\n#L A", "line 2: MCell's game Cyclic CA is not supported"),
        ("#MCell\n#GAME Margolus\n#L A", "line 2: there is no #RULE line"),
        ("xq4_15y", "the text ends too soon"),
        ("xq1_03_3", "states that B3/S23 lacks"),
    ] {
        let error = read_all(text).remove(0).expect_err(text);
        let message = error.to_string();
        assert!(message.starts_with("file: ") && message.contains(cause), "{text}: {message}");
        assert!(!error.holds_no_pattern());
    }
}

#[test]
fn a_macrocell_file_without_its_root_draws_a_warning() {
    assert!(read("[M2]\n*$\n**$\n4 1 0 0 0\n").warnings[0].contains("cut short"));
}

#[test]
fn lines_are_counted_through_a_long_body() {
    let long = format!("x = 9, y = 9\n{}o!\n", "2b3o12bo$\n".repeat(20_000));
    let [first, second] = read_all(format!("{long}x = 1, y = 1\no?!")).try_into().unwrap();
    assert_eq!(first.unwrap().snapshot.pattern.population(), 80_001u32.into());
    assert!(second.unwrap_err().to_string().contains("line 20004: `?`"));
}

#[test]
fn a_shift_that_a_klein_bottle_cannot_have_is_refused() {
    let grid = |text| Library::default().automaton("B3/S23", Some(text));
    assert_eq!(grid("klein:30*+1x20").unwrap().to_string(), "B3/S23:K30*+1,20");
    for text in ["klein:31*+1x20", "klein:30*+2x20"] {
        assert!(grid(text).unwrap_err().to_string().contains("shift is +1"), "{text}");
    }
}
