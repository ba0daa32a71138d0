//! Icons, and the colors that states get by default.

use std::collections::HashSet;
use std::fs;

use cellarium_core::Rect;
use serde_json::json;

use super::*;

/// States 1 to 3 in a row, under a rule file that makes them all black on white. Its icons are a
/// square's left edge, and then its top edge.
fn with_icons(studio: &Studio, color: &str) -> Snapshot {
    let rows =
        ["\"A......\"\n".repeat(7), "\"AAAAAAA\"\n".into(), "\".......\"\n".repeat(6)].concat();
    let file = format!(
        "@RULE Shapes\n@TABLE\nn_states:4\nneighborhood:Moore\nsymmetries:none\n\
         @COLORS\n0 255 255 255\n0 0 0 0 0 0\n\
         @ICONS\nXPM\n\"7 14 2 1\"\n\". c #000000\"\n\"A c {color}\"\n{rows}"
    );
    fs::write(studio.path("Shapes.rule"), file).unwrap();
    let mut start = load("ABC!", studio.path("Shapes.rule").to_str().unwrap());
    start.pattern = start.pattern.at_origin();
    start
}

#[test]
fn icons_take_the_place_of_large_cells() {
    let studio = Studio::new();
    for (color, drawn) in [("#FFFFFF", BLACK), ("#FF0000", [255, 0, 0])] {
        let start = with_icons(&studio, color);
        for (cell, grid) in [(7, false), (15, true)] {
            let options = json!({"viewport": [0, 0, 2, 1], "cell_size": cell, "grid": grid});
            let (picture, line) = (&studio.draw(&start, "a.png", options)[0], i64::from(grid));
            let (side, edge) = (cell - line, (cell - line) / 7);
            for at in Rect::new(0, 0, side, side).points() {
                let seen = [0, cell].map(|left| rgb(picture, left + line + at.x, line + at.y));
                assert_eq!(
                    seen,
                    [at.x, at.y].map(|it| if it < edge { drawn } else { WHITE }),
                    "{at:?}"
                );
            }
        }
    }
    let start = with_icons(&studio, "#FFFFFF");
    let first = |mut options: Value| {
        (options["viewport"], options["grid"]) = (json!([0, 0, 1, 1]), json!(false));
        let picture = &studio.draw(&start, "a.png", options)[0];
        ink(picture) / f64::from(picture.width() * picture.height())
    };
    assert_eq!(
        [json!({"cell_size": 6}), json!({"cell_size": 7, "icons": false})].map(first),
        [1.0; 2]
    );
    assert!((first(json!({"size": 300})) - 1.0 / 7.0).abs() < 0.01);
    studio.render(&start, "a.svg", json!({})).unwrap();
    assert_eq!(fs::read_to_string(studio.path("a.svg")).unwrap().matches("<use").count(), 3);
}

#[test]
fn no_two_states_look_the_same() {
    let studio = Studio::new();
    let colors = |start: &Snapshot, cell| {
        let picture = &studio.draw(start, "a.png", json!({"cell_size": cell, "grid": false}))[0];
        picture.pixels().collect::<HashSet<_>>().len()
    };
    // Where icons show, only the state that has none of its own needs another color.
    assert_eq!([1, 7].map(|cell| colors(&with_icons(&studio, "#FFFFFF"), cell)), [4, 3]);
    for rule in ["B2/S/C256", "C1K256R1", "C1K20R1", "JvN29", "LifeSuper", "B3/S23Investigator"] {
        let mut start = load("o!", rule);
        let states = start.automaton.rule().states();
        start.pattern = Rect::new(0, 0, 4, 64).points().zip((0..=255).take(states)).collect();
        assert_eq!(colors(&start, 1), states, "{rule}");
    }
}

#[test]
fn dying_states_stand_out_and_many_states_make_a_gradient() {
    let row = |rule: &str, states: u8| {
        let mut start = load("o!", rule);
        start.pattern =
            Rect::new(0, 0, states.into(), 2).points().zip((0..states).cycle()).collect();
        let options = json!({"viewport": [0, 0, states, 1], "cell_size": 1});
        let picture = &Studio::new().draw(&start, "a.png", options)[0];
        let lightness = |[red, green, blue]: [u8; 3]| {
            (3 * u32::from(red) + 6 * u32::from(green) + u32::from(blue)) / 10
        };
        (0..states).map(|x| lightness(rgb(picture, x.into(), 0))).collect::<Vec<_>>()
    };
    let star_wars = row("B2/S345/C4", 4);
    assert!(
        star_wars[2] > 80 && star_wars[3] > star_wars[2] + 50 && star_wars[3] < 200,
        "{star_wars:?}"
    );
    let ordered = row("C1K30R1", 30);
    assert!(ordered.is_sorted_by(|a, b| a > b), "{ordered:?}");
}
