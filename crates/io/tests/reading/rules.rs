//! Rule strings, names and grids.

use cellarium_core::rule::Table;
use cellarium_core::{Lattice, Point, Rule, Transition};
use cellarium_io::Library;
use cellarium_notation::builtin;
use cellarium_notation::rule::spelling;
use proptest::prelude::*;

use crate::{automaton, seeded};

const LIFE_MAP: &str =
    "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA";

fn rule(text: &str) -> Rule {
    automaton(text).rule().clone()
}

fn table(rule: &Rule) -> Option<Table> {
    rule.definition().table()
}

#[test]
fn every_spelling_has_one_canonical_form() {
    let cases: &[(&str, &[&str])] = &[
        ("B3/S23", &["b3s23", "S23/B3", "s23b3", "23/3", "B3/23", "23/B3", "B3 / S32", "life"]),
        ("B3/S23", &["Conway's Life", "B3/S23:T0,0", "B3/S23:", "B3/S23:T"]),
        ("B23/S3", &["3/23"]),
        ("B2/S", &["B2", "/2", "SEEDS"]),
        ("B3678/S34678", &["Day & Night", "day and night", "daynight"]),
        ("B3/S23-a", &["B3_S23-a"]),
        ("B2/S13V", &["b2s13v"]),
        ("B2cin/S", &["B2nic/S"]),
        ("B2-a/S", &["B2ceikn/S"]),
        ("B4aceikny/S", &["B4-qjrtwz/S"]),
        ("B4-jqrtw/S", &["B4aceiknyz/S"]),
        ("B23/S", &["B2-3/S"]),
        ("B3/S", &["B2-aceikn3/S"]),
        ("B2ac/S", &["B2a2c/S"]),
        ("B2om/S3H", &["B2-p/S3ompH", "b2mos3h"]),
        ("W30", &["w30"]),
        ("MAPZJN/bg", &["MAPZJN/bg==", "mapZJN/bg"]),
        ("MAPZJN/bg/4", &["MAPZJN/bg==/4"]),
        (
            "345/2/4",
            &["B2/S345/4", "B2/S345/C4", "B2/S345/G4", "G4/B2/S345", "g4b2s345", "StarWars"],
        ),
        ("345/2/4H", &["B2/S345H/4", "g4b2s345h"]),
        ("R5,C0,M1,S34..58,B34..45,NM", &["5,34,45,34,58", "r5b34t45s34t58", "Bosco"]),
        ("R5,C3,M1,S34..58,B34..45,NM", &["g3r5b34t45s34t58", "r5,c3,m1,s34..58,b34..45"]),
        ("R2,C0,S1-4,9,B3", &["R2,C2,S9,1-3,4,B3,NM", "R2,C1,M1,S2..5,10,B3"]),
        ("R2,C0,S,B3,N+", &["R2,C2,S,B3,N+"]),
        ("R1,C0,S2-3,B3,N@ffH", &["R1,C2,S2-3,B3,N@FFh"]),
        ("LifeHistory:T40,40", &["B3/S23History:t40", "lifehistory:torus:40x40"]),
        ("B36/S23Super", &["23/36super", "HighLifeSuper"]),
        ("WireWorld", &["wire world", "Wireworld.rule"]),
        ("B3/S23:T30+5,20", &["B3/S23:T30+35,20"]),
        ("B3/S23:K30,20*", &["B3/S23:K30,20", "B3/S23:klein:30x20"]),
        ("B3/S23:K30*+1,20", &["B3/S23:K30*+3,20"]),
        ("B3/S23:K31*,20", &["B3/S23:K31*+1,20"]),
        ("B3/S23:S9", &["B3/S23:sphere:9"]),
        ("R2,C0,S2,B3:T4,9", &["R2,C0,S2,B3:T0,9"]),
    ];
    for (canonical, spellings) in cases {
        for spelling in spellings.iter().chain([canonical]) {
            assert_eq!(automaton(spelling).to_string(), *canonical, "{spelling}");
        }
    }
}

#[test]
fn a_topology_replaces_the_suffix_and_may_choose_the_lattice() {
    for (rule, topology, expected) in [
        ("B2/S34", "hex-torus:30x20", "B2/S34H:T30,20"),
        ("B2/S34H", "bounded:5x0", "B2/S34H:P5,0"),
        ("B2o/S2m34", "hex", "B2o/S2m34H"),
        ("Life:T8,8", "infinite", "B3/S23"),
        ("LifeHistory", "hex", "B3/S23HHistory"),
        ("StarWars", "hex-bounded:9x9", "345/2/4H:P9,9"),
        ("Bosco", "torus:3x3", "R5,C0,M1,S34..58,B34..45,NM:torus:3x3"),
    ] {
        assert_eq!(
            Library::default().automaton(rule, Some(topology)).unwrap().to_string(),
            expected
        );
        assert_eq!(automaton(expected).to_string(), expected);
    }
}

#[test]
fn mistakes_are_named() {
    for (text, cause) in [
        ("B2/S37H", "only 6 neighbors\n  B2/S37H\n       ^ use a count from 0 to 6"),
        ("B5/SV", "only 4"),
        ("B1k/S", "the letters for 1 are ce"),
        ("B2a2-c/S", "given twice"),
        ("B3/B23", "birth is given twice"),
        ("23", "birth or survival"),
        ("B3/S23/4/5", "`/` does not belong"),
        ("23/3/257", "from 2 to 256"),
        ("B4/S345LE", "under LE a cell has only 3 neighbors"),
        ("W256", "from 0 to 255"),
        ("R501,C0,S2,B3", "from 1 to 500"),
        ("R2,C0,S25,B3", "0 to 24"),
        ("R2,C0,S5-3,B3", "ends before"),
        ("R2,C0,S2,B3,N@ff", "6 hex digits"),
        ("MAPabc", "86"),
        ("B03/S23History", "without B0"),
        ("HighLif", "did you mean HighLife?"),
        ("Life:S20,20", "one size"),
        ("Life:K0,5", "infinite side"),
        ("Life:T5+1,5+1", "only one side"),
        ("Life:T5+1,0", "finite torus"),
        ("Life:T99999999999,5", "from 0 to"),
        ("Life:tours:5x5", "did you mean torus?"),
        ("Bosco:hex", "no form for the hex lattice"),
    ] {
        let message = Library::default().automaton(text, None).unwrap_err().to_string();
        assert!(message.contains(cause), "{text}: {message}");
    }
}

#[test]
fn spellings_of_life_lower_to_the_same_counts() {
    let weighted = "R1,C0,S4,6,B6,NW222202222";
    for text in [LIFE_MAP, "R1,C0,M1,S3..4,B3..3,NM", "R1,C2,S2-3,B3,N@ff", weighted] {
        assert_eq!(table(&rule(text)), table(&Rule::life()), "{text}");
    }
}

#[test]
fn weights_are_read_in_reading_order_with_a_sign_bit() {
    let weights = |text: &str| match &rule(text).definition().transitions[0] {
        Transition::Range(counts) => counts.weights().iter().map(|&(p, w)| (p.x, p.y, w)).collect(),
        _ => Vec::new(),
    };
    assert_eq!(weights("R2,C0,S,B1,N@400001"), [(0, 0, 0), (-1, -2, 1), (2, 2, 1)]);
    let one_digit = format!("R2,C0,S,B1,NW9{0}3{0}7", "0".repeat(11));
    assert_eq!(weights(&one_digit), [(0, 0, 3), (-2, -2, -1), (2, 2, 7)]);
    let two_digits = format!("R2,C0,S,B1,NW0091{}7f", "00".repeat(22));
    assert_eq!(weights(&two_digits), [(0, 0, 0), (-1, -2, -17), (2, 2, 127)]);
    assert_eq!(weights("R2,C0,S,B1,NG")[..3], [(0, 0, 9), (-2, -2, 1), (-1, -2, 2)]);
    assert_eq!(weights("R2,C0,S,B1,NA").len(), 13);

    let by_state = rule("R1,C3,S,B5,NW111101111,025");
    let transition = &by_state.definition().transitions[0];
    let cells: Vec<u8> =
        transition.offsets().iter().map(|&at| 2 * u8::from(at == Point::new(1, 0))).collect();
    assert_eq!(transition.next(3, &cells), Ok(1));
}

#[test]
fn every_named_rule_is_listed_in_canonical_form() {
    let listings = builtin::rules();
    assert!(listings.len() > 40);
    for listing in listings.iter().filter(|listing| !listing.rule.ends_with(".lua")) {
        assert_eq!(rule(&listing.name).name(), listing.rule.trim_end_matches(".rule"));
        assert!(listing.description.ends_with('.'), "{}", listing.name);
    }
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn any_table_has_a_name(words: [u64; 8], is_hex: bool, states in 2..5usize) {
        let (lattice, heeded) = if is_hex { (Lattice::Hex, 0b110_111_011) } else { (Lattice::Square, 511) };
        let lives = |square: u16| square != 0 && words[usize::from(square / 64)] >> (square % 64) & 1 == 1;
        let wanted = Table::from_fn(|square| lives(square & heeded));
        let parsed = rule(&spelling::simplest(&wanted, states, lattice).unwrap());
        prop_assert_eq!((table(&parsed), parsed.states(), parsed.lattice()), (Some(wanted), states, lattice));
    }
}
