//! `.rule` files: tables against a plain reading of them, trees, export, and lookup by name.

use std::fs;

use cellarium_core::rule::Neighborhood;
use cellarium_core::{Lattice, Point, Rule, State};
use cellarium_io::{Library, Overrides};
use cellarium_notation::rule::file::export::export as export_rule;
use proptest::collection::vec;
use proptest::prelude::*;

use crate::{automaton, read, read_all, seeded};

fn embedded(file: &str) -> String {
    format!("x = 1, y = 1\no!\n{file}")
}

fn compile(file: &str) -> Rule {
    let name = file.split_whitespace().nth(1).unwrap();
    read(format!("x = 1, y = 1, rule = {name}:T4,4\no!\n{file}")).snapshot.automaton.rule().clone()
}

fn table(states: usize, neighborhood: &str, symmetries: &str, rows: &str) -> String {
    format!(
        "@RULE T\n@TABLE\nn_states:{states}\nneighborhood:{neighborhood}\nsymmetries:{symmetries}\n{rows}\n"
    )
}

/// The next state, given the center and then the cells of `ring`.
fn next(rule: &Rule, ring: &[Point], cells: &[State]) -> State {
    let transition = &rule.phases()[0];
    let state = |at: &Point| match ring.iter().position(|each| each == at) {
        Some(place) => cells[place + 1],
        None if *at == Point::ORIGIN => cells[0],
        None => 0,
    };
    let cells: Vec<State> = transition.offsets().iter().map(state).collect();
    transition.next(rule.states(), &cells).unwrap()
}

/// Entries 0 to 2 are states, and 3 to 6 the variables with these values.
const VARIABLES: [&[State]; 4] = [&[0, 1], &[1, 2], &[0, 1, 2], &[0, 1, 2]];

/// What a row gives for cells in exactly its order.
fn apply(row: &[usize], cells: &[State]) -> Option<State> {
    let mut bound = [Some(0), Some(1), Some(2), None, None, None, None];
    for (&entry, &cell) in row.iter().zip(cells) {
        let is_allowed = entry < 3 || VARIABLES[entry - 3].contains(&cell);
        if !is_allowed || *bound[entry].get_or_insert(cell) != cell {
            return None;
        }
    }
    bound[row[5]]
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn a_table_gives_its_first_matching_row(mut rows in vec(vec(0..7usize, 6), 1..12), kind in 0..5usize) {
        // A result bound to a neighbor could match in two orders, so it is the center or a state.
        rows.iter_mut().for_each(|row| row[5] = if row[5] < 3 { row[5] } else { row[0] });
        let symmetries = ["none", "reflect_horizontal", "rotate4", "rotate4reflect", "permute"];
        let mut orders: Vec<[usize; 4]> = (0..256).map(|n| [n & 3, n >> 2 & 3, n >> 4 & 3, n >> 6]).collect();
        orders.retain(|order| {
            let steps = |step: usize| (0..4).all(|place| order[place] == (order[0] + step * place) % 4);
            match kind {
                0 => order[0] == 0 && steps(1),
                1 => order[0] == 0 && (steps(1) || steps(3)),
                2 => steps(1),
                3 => steps(1) || steps(3),
                _ => (0..4).all(|place| order.contains(&place)),
            }
        });
        let spell = |row: &Vec<usize>| row.iter().map(|&e| &"012abcd"[e..=e]).collect::<Vec<_>>().join(",");
        let text: Vec<String> = rows.iter().map(spell).collect();
        let text = format!("var a={{0,1}}\nvar b={{1,2}}\nvar c={{a,b}}\nvar d{{c}}\n{}", text.join("\n"));
        let file = table(3, "vonNeumann", symmetries[kind], &text);
        let rule = compile(&file.replace("@TABLE", "@TABLE # rows"));
        for number in 0..243u8 {
            let cells = [1, 3, 9, 27, 81].map(|place| number / place % 3);
            let turned = |order: &[usize; 4]| [&cells[..1], &order.map(|place| cells[place + 1])].concat();
            let matched = rows.iter().find_map(|row| orders.iter().find_map(|o| apply(row, &turned(o))));
            prop_assert_eq!(next(&rule, Neighborhood::VonNeumann.ring(), &cells), matched.unwrap_or(cells[0]));
        }
    }

    #[test]
    fn an_exported_rule_does_the_same(samples in vec(any::<[u8; 9]>(), 200), which in 0..8usize) {
        let names = ["B2-a/S12", "345/2/4", "B2/S34H", "B2/S13V", "AntiLife", "WireWorld", "QuadLife", "B2/S3HHistory"];
        let original = automaton(names[which]).rule().clone();
        let copy = compile(&export_rule(&original, "Copy").unwrap());
        prop_assert_eq!((copy.states(), copy.lattice()), (original.states(), original.lattice()));
        prop_assert_eq!(&copy.definition().colors, &original.definition().colors);
        for sample in samples {
            let cells = sample.map(|byte| if byte < 100 { 0 } else { byte % original.states() as u8 });
            let ring = Neighborhood::Moore.ring();
            prop_assert_eq!(next(&copy, ring, &cells), next(&original, ring, &cells));
        }
    }
}

#[test]
fn hex_and_one_dimensional_tables_turn_as_they_say() {
    let hex = compile(&table(3, "hexagonal", "rotate3", "01200002"));
    let ring = Neighborhood::Hex.ring();
    assert_eq!(hex.lattice(), Lattice::Hex);
    assert_eq!(
        [next(&hex, ring, &[0, 0, 0, 1, 2, 0, 0]), next(&hex, ring, &[0, 0, 1, 2, 0, 0, 0])],
        [2, 0]
    );
    let line = compile(&table(3, "oneDimensional", "reflect", "0 1 2 2"));
    assert_eq!(next(&line, &[Point::new(-1, 0), Point::new(1, 0)], &[0, 2, 1]), 2);
}

#[test]
fn colors_come_singly_or_as_a_gradient() {
    let file = table(
        4,
        "Moore",
        "none",
        "@COLORS\n0 0 0 200 100 0 gradient\n3 9 9 9 # last\n7 1 1 1\nwords",
    );
    assert_eq!(
        compile(&file).definition().colors,
        [(1, [0, 0, 0]), (2, [100, 50, 0]), (3, [9, 9, 9])]
    );
}

#[test]
fn birth_amid_nothing_needs_a_finite_grid() {
    let file = table(2, "vonNeumann", "none", "000001");
    let error = read_all(embedded(&file)).remove(0).unwrap_err();
    assert!(error.to_string().contains("use a finite one"), "{error}");
    assert_eq!(next(&compile(&file), &[], &[0]), 1);
}

#[test]
fn mistakes_in_rule_files_are_placed() {
    let tree = |nodes: &str| {
        format!("@RULE T\n@TREE\nnum_states=2\nnum_neighbors=4\nnum_nodes=2\n{nodes}")
    };
    let all: Vec<String> = (0..256).map(|state| state.to_string()).collect();
    let wide = ["a", "b", "c"].map(|name| format!("var {name}={{{}}}\n", all.join(","))).concat();
    for (file, cause) in [
        (table(2, "Moore", "none", "0,1,0"), "line 8: a row needs 10 entries, not 3"),
        (table(2, "vonNeumann", "none", "0,1,0,0,2,1"), "line 8: the rule has no state 2"),
        (table(2, "vonNeumann", "none", "0,q,0,0,0,1"), "no variable is called q"),
        (table(2, "vonNeumann", "none", "var a={0,1}\n0,1,0,0,0,a"), "does not bind"),
        (table(2, "vonNeumann", "none", "0,{0,1},0,0,0,1"), "only states and variables"),
        (table(2, "vonNeumann", "rotate8", ""), "line 7: vonNeumann has no symmetry rotate8"),
        (table(2, "Margolus", "none", ""), "not supported"),
        (table(257, "Moore", "none", ""), "from 2 to 256"),
        (
            table(256, "Moore", "none", &format!("{wide}0,a,a,b,b,c,c,0,0,1")),
            "more than 4194304 rows",
        ),
        ("@RULE T\n@COLORS".into(), "no @TABLE or @TREE"),
        (tree("1 0 1\n2 0 1"), "line 9: 1 is not an earlier node of level 1"),
        (tree("1 0 1"), "has 1 nodes, not 2"),
        (tree("1 0 1\n2 0 0"), "must be its root"),
    ] {
        let message = read_all(embedded(&file)).remove(0).unwrap_err().to_string();
        assert!(message.starts_with("file: line ") && message.contains(cause), "{message}");
    }
}

#[test]
fn an_embedded_rule_is_saved_with_its_pattern() {
    let document = read(format!("x = 1, y = 1, rule = T\nB!\n\n{}", table(3, "Moore", "none", "")));
    assert_eq!(read(document.to_rle().unwrap()).snapshot.automaton.rule().states(), 3);
}

#[test]
fn names_are_found_beside_the_pattern_then_on_the_path_then_built_in() {
    let [beside, on_path] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let pattern = beside.path().join("p.rle");
    fs::write(&pattern, "x = 1, y = 1, rule = wireworld\no!").unwrap();
    let library = Library::new([on_path.path().into()]);
    let states = || {
        library.load(&pattern, &Overrides::default()).unwrap().snapshot.automaton.rule().states()
    };
    assert_eq!(states(), 4);
    for (folder, count) in [(&on_path, 5), (&beside, 6), (&beside, 7)] {
        fs::write(folder.path().join("WIREWORLD.rule"), table(count, "Moore", "none", "")).unwrap();
        assert_eq!(states(), count);
    }

    // A path is for the user to give, not for a file.
    let path = on_path.path().join("WIREWORLD.rule").display().to_string();
    assert_eq!(library.automaton(&format!("{path}:T5,5"), None).unwrap().to_string(), "T:T5,5");
    assert!(read_all(format!("x = 1, y = 1, rule = {path}\no!"))[0].is_err());
}
