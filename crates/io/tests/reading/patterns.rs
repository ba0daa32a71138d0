//! Writing and reading each format, apgcodes, placement, and files of many patterns.

use cellarium_core::{BigInt, Bounds, Cell, Pattern, Point, Rect, Snapshot};
use cellarium_io::{Document, Library, Overrides};
use cellarium_notation::pattern::{Format, apgcode};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::{automaton, read, read_all, seeded};

fn cells(pattern: &Pattern) -> Vec<Cell> {
    pattern.cells().unwrap().collect()
}

fn corner(document: &Document) -> Point {
    document.snapshot.pattern.bounds().unwrap().to_rect().unwrap().corner()
}

fn written(document: &Document, format: Format) -> (Vec<u8>, Vec<String>) {
    let mut text = Vec::new();
    let warnings = document.write(format, &mut text).unwrap();
    (text, warnings)
}

/// Runs of any state, some long and some far apart.
fn patterns(states: u16) -> impl Strategy<Value = Pattern> {
    let length = prop_oneof![4 => 1..4i64, 1 => 10..100i64, 1 => 500..700i64];
    vec((-700..700i64, -9..9i64, length, 1..states), 0..30).prop_map(|runs| {
        let run =
            |(x, y, length, state)| (x..x + length).map(move |x| (Point::new(x, y), state as u8));
        runs.into_iter().flat_map(run).collect()
    })
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn every_format_keeps_what_it_can_and_warns_of_the_rest(
        two in patterns(2), many in patterns(256), generation in prop_oneof![Just(0), any::<u128>()],
    ) {
        use Format::*;
        let two_state = [Rle, Macrocell, Life106, Plaintext].map(|format| (format, "B36/S23", &two));
        let others = [(Rle, "/2/256:T2999,50", &many), (Macrocell, "/2/256", &many), (Macrocell, "23/3/2", &two)];
        for (format, rule, pattern) in two_state.into_iter().chain(others) {
            let mut before = Document::from(Snapshot::new(automaton(rule), pattern.clone()).at(generation));
            (before.name, before.author) = (Some("Name".into()), Some("Zoë".into()));
            before.comments = vec!["x = 1, y = 1".into(), "".into(), "  indented [b] & so! #".into()];
            let (text, warnings) = written(&before, format);
            let after = read(&text);
            let warns_of = |what: &str| warnings.iter().any(|warning| warning.contains(what));
            let notes = |it: &Document| (it.name.clone(), it.author.clone(), it.comments.clone());
            prop_assert_eq!(notes(&after) != notes(&before), format == Life106);
            prop_assert_eq!(warns_of("comments"), format == Life106);
            prop_assert_eq!(after.snapshot.automaton.to_string(), rule);
            prop_assert_eq!(after.snapshot.pattern.at_origin(), pattern.at_origin());
            prop_assert_eq!(after.snapshot.pattern != *pattern, warns_of("position"));
            prop_assert_eq!(after.snapshot.generation != generation.into(), warns_of("generation"));
            prop_assert!(after.warnings.is_empty() && (warnings.is_empty() || matches!(format, Life106 | Plaintext)));
            prop_assert!(format != Rle || text.split(|&byte| byte == b'\n').all(|line| line.len() <= 70));
        }
    }

    #[test]
    fn an_apgcode_gives_its_cells_back(pattern in patterns(7)) {
        for rule in ["/2/7", "LifeHistory"].map(|rule| automaton(rule).rule().clone()) {
            let code = format!("xs0_{}", apgcode::encode(&cells(&pattern), &rule));
            prop_assert_eq!(apgcode::decode(&code, &rule).unwrap(), pattern.at_origin());
        }
    }
}

#[test]
fn apgcodes_are_those_of_catagolue() {
    for (rle, rule, code) in [
        ("!", "Life", "0"),
        ("3o$2bo$bo!", "Life", "153"),
        ("2o3b2o$2o3b2o!", "Life", "33x33"),
        ("2o40b2o$2o40b2o!", "Life", "33yz033"),
        ("2o100b2o$2o100b2o!", "Life", "33yzyzyi33"),
        ("2o$2o5$2o$2o!", "Life", "33z66"),
        ("BA$BA!", "/2/3", "03_3"),
        ("B10$B!", "/2/3", "0_1zz1"),
    ] {
        let snapshot = read(format!("x = 0, y = 0, rule = {rule}\n{rle}")).snapshot;
        assert_eq!(apgcode::encode(&cells(&snapshot.pattern), snapshot.automaton.rule()), code);
    }
}

#[test]
fn far_and_huge_patterns_are_never_listed() {
    let far: BigInt = BigInt::from(1) << 200;
    let glider = read("bo$2bo$3o!").snapshot.pattern.shift(far.clone(), -far);
    let document = Document::from(Snapshot::new(automaton("Life"), glider));
    for format in [Format::Rle, Format::Macrocell] {
        assert_eq!(read(written(&document, format).0).snapshot.pattern, document.snapshot.pattern);
    }
    let square = Pattern::filled(&Bounds::from(Rect::new(-3, 5, 1 << 40, 1 << 40)), 1);
    let huge = Document::from(Snapshot::new(automaton("Life"), square));
    assert_eq!(read(written(&huge, Format::Macrocell).0).snapshot.pattern, huge.snapshot.pattern);
    for format in [Format::Rle, Format::Plaintext, Format::Life106] {
        let mut text = Vec::new();
        assert!(huge.write(format, &mut text).unwrap_err().to_string().contains("macrocell"));
        assert!(text.is_empty());
    }
}

#[test]
fn cells_go_where_golly_puts_them() {
    for (text, x, y) in [
        ("x = 3, y = 1\n3o!", 0, 0),
        ("#CXRLE Pos=-5,7 Gen=12\nx = 3, y = 1\n3o!", -5, 7),
        ("#R -2 4\nx = 3, y = 1\n3o!", -2, 4),
        ("x = 5, y = 3, rule = B3/S23:T9,8\n3o!", -2, -1),
        ("x = 0, y = 0, rule = B3/S23:T9,8\n3o!", -4, -4),
        ("x = 3, y = 1, rule = B3/S23:T0,8\n3o!", -1, 0),
        ("[M2]\n*$\n", -4, -3),
        ("[M2]\n#R /2/3\n1 0 0 0 2\n", 0, 1),
        ("#MCell\n#BOARD 10x10\n#L 3A", -1, 0),
        ("#P 3 -4\n.*\n", 4, -4),
    ] {
        assert_eq!(corner(&read(text)), Point::new(x, y), "{text}");
    }
}

#[test]
fn a_pattern_is_centered_on_a_grid_that_it_did_not_come_with() {
    let overrides = Overrides::new(None, Some("torus:3x3".into()));
    for pattern in ["Glider", "xq4_153", "3o$o$bo!", "soup:3x3:1:1", "#P 50 50\n***\n*\n.*"] {
        assert_eq!(
            corner(&Library::default().load(pattern, &overrides).unwrap()),
            Point::new(-1, -1)
        );
    }
}

#[test]
fn a_file_may_hold_many_patterns() {
    let text = "xq4_153\n\"xs4_33\",\"12\"\noops\nxp2_7/b36s23\nyl144_1_16\n\n#N First\nx = 1, y = 1\no!\n\
                2o$2o! is a comment\n#N Second\nx = 2, y = 1, rule = /2/3\nAB\nx = 3, y = 1\n3o!\n";
    let summary = |document: Document| {
        let Snapshot { automaton, pattern, .. } = document.snapshot;
        format!("{} {} {automaton}", document.name.unwrap_or_default(), pattern.population())
    };
    let summaries = |text| -> Vec<String> {
        read_all(text).into_iter().map(|each| each.map_or_else(|e| e.summary(), summary)).collect()
    };
    assert_eq!(
        summaries(text),
        [
            " 5 B3/S23",
            " 4 B3/S23",
            "file: line 3: `oops` is no apgcode or RLE",
            " 3 B36/S23",
            "file: line 5: this is a census label, from which no cells can be recovered",
            "First 1 B3/S23",
            "Second 2 /2/3",
            " 3 B3/S23",
        ]
    );
    assert_eq!(summaries("3o!\n2o$\n2o!\nbo$2bo$3o!"), [" 3 B3/S23", " 4 B3/S23", " 5 B3/S23"]);
}
