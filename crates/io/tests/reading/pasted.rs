//! Every format, as editors, e-mail, forums and web pages leave it.

use std::io::Write;

use flate2::write::GzEncoder;

use crate::read;

/// One pattern under one rule.
const FILES: &[&str] = &[
    "#N Glider\nx = 3, y = 3, rule = B36/S23\nbo$2bo$\n3o!\n",
    "#r 23/36\nbo$2bo$3o!\n",
    "!Name: Glider\n!Rule: B36/S23\n.O.\n..O\nOOO\n",
    "#Life 1.05\n#R 23/36\n#P -1 -1\n.*\n..*\n***\n",
    "#Life 1.06\n#R 23/36\n0 -1\n1 0\n-1 1\n0 1\n1 1\n",
    "[M2] (golly)\n#R B36/S23\n.*$..*$***$\n4 0 0 0 1\n",
    "#MCell 4.20\n#GAME Life\n#RULE 23/36\n#L .A$..A$\n#L 3A\n",
];

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Default::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn disguises(text: &str) -> Vec<Vec<u8>> {
    let each_line = |before: &str, after: &str| -> String {
        text.lines().map(|line| format!("{before}{line}{after}")).collect()
    };
    let marked = format!("\u{feff}{text}");
    let texts = [
        each_line("", "\r\n"),
        each_line("", "\r"),
        each_line("", "\r\r\n"),
        each_line("    ", " \t\n"),
        each_line("> > ", "\n"),
        each_line("\x1b[1;32m", "\x1b[0m\n"),
        each_line("\u{a0}", "\u{200b}\n").replace(' ', "\u{a0}").replace("0 -1", "0 \u{2212}1"),
        format!("<html><body><pre>{}</pre></body></html>", each_line("", "<br />")),
        format!("Look what I found.\n\n[code]{}[/code]\nIt costs 3$. Bye!\n", text.trim()),
        format!("# Notes\n\nSee:\n```text\n{text}```\n\nThanks, Bob\n"),
        format!("On Monday, Ann wrote:\n{}\n-- \nAnn\n", each_line("> ", "\n")),
        format!("\n\n{}\x1a", text.trim()),
        marked.clone(),
    ];
    let encodings = [
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.chars().flat_map(|c| u32::from(c).to_le_bytes()).collect(),
        [b"Caf\xe9 \x96 menu\n", text.as_bytes()].concat(),
        gzip(&gzip(text.as_bytes())),
    ];
    texts.into_iter().map(String::into_bytes).chain(encodings).collect()
}

#[track_caller]
fn assert_is_the_glider(bytes: &[u8]) {
    let (snapshot, text) = (read(bytes).snapshot, String::from_utf8_lossy(bytes));
    assert_eq!(snapshot.automaton.to_string(), "B36/S23", "{text}");
    assert_eq!(snapshot.pattern.at_origin(), read("bo$2bo$3o!").snapshot.pattern, "{text}");
}

#[test]
fn every_format_survives_every_disguise() {
    for file in FILES {
        disguises(file).iter().for_each(|bytes| assert_is_the_glider(bytes));
    }
}

#[test]
fn headers_and_pictures_may_be_untidy() {
    for text in [
        "Code: Select allx = 3, y = 3, rule = B36/S23\nbo$2bo$3o!",
        "x = 3, y = 3, rule = B36 / S23 bo$2bo$3o!",
        "x = 3, y = 3, rule = High Life b o$2bo$3o!",
        "x = 3, y = 3,\nrule =\nB36/S23\nbo$2bo$3o!",
        "y=3 x=3 rule=\"B36/S23\"\nbo$2bo$3o!",
        "x = 3, rule = B36/S23\nbo$\n#C a remark!\n02bo$3o!",
        "rule = B36/S23\nbo$2bo$3o!",
        "x = 3,\ny = 3, rule = B36/S23\nbo$2bo$3o!",
        "x = ?, y = ?, rule = B36/S23\nbo$2bo$3o!",
        "Rule: HighLife\n\n.O.\n..O\nOOO",
        "rule = B36/S23, x = 3, y = 3\n.A$2.A$3A!",
        "x = -1, y = 99999999999, rule = B36/S23\nbx$2by$oxz!",
        "`x = 3, y = 3, rule = B36/S23`\n`bo$2bo$3o!`",
        "#Life 1.06\nx = 3, y = 3, rule = B36/S23\nbo$2bo$3o!",
        "!Rule: HighLife\n. O .\n. . O\nO O O",
        "!Rule: HighLife\n  *\n   *\n ***",
        "!Rule: HighLife\n.O\n2.O\n3O",
        "https://example.org/object/xq4_456/b36s23",
    ] {
        assert_is_the_glider(text.as_bytes());
    }
}

#[test]
fn notes_are_decoded_and_made_harmless() {
    let document = read(b"#O Ren\xe9e\n#C a\x07b\n#C c\x1b[2J\nx = 1, y = 1\no! and after");
    assert_eq!(document.author.unwrap(), "Renée");
    assert_eq!(document.comments, ["a\\u{7}b", "c", "and after"]);
}
