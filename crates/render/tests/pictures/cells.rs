//! Pixels against cells.

use std::collections::HashSet;

use cellarium_core::{BigInt, Bounds, Point, Rect};
use serde_json::json;

use super::*;

#[test]
fn every_pixel_of_a_torus_is_its_cell() {
    let studio = Studio::new();
    // The widest case fills the GIF's code table several times a frame, and B0 strobes.
    for (rule, side, cell) in
        [("B3/S23", 33, 9), ("B3/S23", 200, 1), ("B017/S1", 24, 3), ("B3/S23", 1, 2)]
    {
        let start = load(&format!("soup:{side}x{side}:1"), &format!("{rule}:T{side},{side}"));
        for name in ["a.gif", "a.apng"] {
            let frames = studio.draw(
                &start,
                name,
                json!({"generations": 5, "cell_size": cell, "grid": false}),
            );
            assert!(frames.len() == 6 || side == 1);
            for (frame, cells) in frames.iter().zip(run(&start)) {
                assert_eq!(frame.dimensions(), ((side * cell) as u32, (side * cell) as u32));
                assert_shows(frame, &cells, (-(side / 2), -(side / 2)), cell, &[WHITE, BLACK]);
            }
        }
    }
}

#[test]
fn all_256_states_keep_their_colors() {
    let colors: Vec<[u8; 3]> = (0..=255).map(|state| [state, 255 - state, state / 2]).collect();
    let spelled = colors
        .iter()
        .enumerate()
        .map(|(state, [r, g, b])| format!("{state}=#{r:02x}{g:02x}{b:02x}"));
    let mut start = load("o!", "B2/S/C256");
    start.pattern = Rect::new(0, 0, 16, 16).points().zip(0..=255).collect();
    let colors_option = spelled.collect::<Vec<_>>().join(",");
    let options = json!({"generations": 2, "viewport": [0, 0, 16, 16], "cell_size": 2, "colors": colors_option});
    let frames = Studio::new().draw(&start, "a.gif", options);
    assert_eq!(frames.len(), 3);
    frames
        .iter()
        .zip(run(&start))
        .for_each(|(frame, cells)| assert_shows(frame, &cells, (0, 0), 2, &colors));
}

#[test]
fn hexagons_sit_on_a_sheared_lattice() {
    let (start, side, width, rise) = (load("soup:9x9:1", "B2/S34H:T9,9"), 9, 16, 14);
    let frames = Studio::new().draw(&start, "a.gif", json!({"generations": 4, "cell_size": width}));
    assert_eq!(frames.len(), 5);
    for (frame, cells) in frames.iter().zip(run(&start)) {
        let middle = Point::new(i64::from(frame.width()) / 2, i64::from(frame.height()) / 2);
        for cell in Rect::new(-4, -4, side, side).points() {
            let center = middle + Point::new(cell.x * width - cell.y * width / 2, cell.y * rise);
            let color = if cells.get(cell) == 1 { BLACK } else { WHITE };
            // A square of this pitch would not reach the tips.
            for (dx, dy) in [(0, 0), (6, 0), (-6, 0), (0, 7), (0, -7), (6, 3), (-6, -3)] {
                assert_eq!(rgb(frame, center.x + dx, center.y + dy), color, "{cell:?} {dx} {dy}");
            }
            assert_eq!(rgb(frame, center.x + 8, center.y), [0xd6; 3]);
        }
    }
    let lone = &Studio::new().draw(
        &load("o!", "B2/S34H"),
        "a.png",
        json!({"cell_size": 60, "grid": false}),
    )[0];
    let ink = ink(lone);
    let hexagon = 0.75f64.sqrt() * 58.125 * 58.125;
    assert!((ink / hexagon - 1.0).abs() < 0.01, "{ink} pixels of ink");
}

#[test]
fn distance_from_the_origin_changes_nothing() {
    let studio = Studio::new();
    for (pattern, rule) in [("glider", "B3/S23"), ("xq10_57tgi8", "B245/S3H")] {
        let near = load(pattern, rule);
        let mut far = near.clone();
        far.pattern = near.pattern.shift(BigInt::from(3) << 200, BigInt::from(-3).pow(61));
        assert_eq!(studio.draw(&near, "a.png", json!({})), studio.draw(&far, "b.png", json!({})));
    }
}

#[test]
fn a_vast_pattern_is_shaded_by_density() {
    let mut start = load("o!", "B3/S23");
    let side = 1i64 << 40;
    let square = |x: i64| Pattern::filled(&Bounds::from(Rect::new(x, 0, side, side)), 1);
    // A full square, and a lone cell as far away again.
    start.pattern = square(0).union(&start.pattern.at_origin().shift(2 * side, side / 2));
    let picture = &Studio::new().draw(
        &start,
        "a.png",
        json!({"size": "630x300", "viewport": [0, 0, side / 10 * 21, side]}),
    )[0];
    // The square is 300 pixels wide, and the lone cell still shows.
    let part = |x, width| ink(&image::imageops::crop_imm(picture, x, 0, width, 300).to_image());
    assert!(part(0, 400) == 90_000.0 && (0.6..1.0).contains(&part(400, 230)), "{}", part(400, 230));
}

#[test]
fn nothing_is_still_a_picture() {
    let mut start = load("o!", "B3/S23");
    start.pattern = Pattern::default();
    for name in ["a.gif", "a.png", "a.apng"] {
        let frames = Studio::new().draw(&start, name, json!({"grid": false}));
        assert_eq!((frames.len(), count(&frames[0], WHITE) * 4), (1, frames[0].len()));
    }
}

#[test]
fn ages_and_trails_follow_the_cells() {
    let theme = json!({"background": "black", "age": ["red", "blue"], "trail": "lime"});
    let options = json!({"age": true, "trails": true, "theme": theme, "viewport": "-1,-1,3,3", "cell_size": 1});
    let mut blinker = load("3o!", "B3/S23");
    blinker.pattern = blinker.pattern.at_origin().shift(-1, 0);
    let first = &Studio::new().draw(&blinker, "a.gif", options)[0];
    let seen = [(0, 0), (0, 1), (1, 1), (1, 0)].map(|(x, y)| rgb(first, x, y));
    assert_eq!(seen, [BLACK, [255, 0, 0], [0, 0, 255], [0, 204, 0]]);
}

#[test]
fn every_theme_tells_states_apart() {
    let studio = Studio::new();
    for (theme, _) in cellarium_render::themes() {
        for (pattern, rule, states) in
            [("ABC!", "WireWorld", 4), ("ABCD!", "QuadLife", 5), ("ABCDE!", "B2/S/C6", 6)]
        {
            let options = json!({"theme": theme, "cell_size": 1});
            let picture = &studio.draw(&load(pattern, rule), "a.png", options)[0];
            assert_eq!(picture.pixels().collect::<HashSet<_>>().len(), states, "{theme} {rule}");
        }
    }
}

#[test]
fn a_rule_keeps_its_colors_unless_told_otherwise() {
    let start = load("A!", "WireWorld");
    let own =
        start.automaton.rule().definition().colors.iter().find(|color| color.0 == 1).unwrap().1;
    let shown = |options, color| count(&Studio::new().draw(&start, "a.png", options)[0], color) > 0;
    assert!(shown(json!({}), own));
    assert!(!shown(json!({"theme": "colorblind"}), own));
    assert!(shown(json!({"colors": ["#123456"]}), [0x12, 0x34, 0x56]));
}

#[test]
fn a_reversible_rule_is_drawn_backward() {
    let (studio, start) = (Studio::new(), load("soup:12x12:1", "Critters:T12,12"));
    let history: Vec<Pattern> = run(&start).take(6).collect();
    let end = Snapshot::new(start.automaton.clone(), history[5].clone()).at(1u8);
    let options = json!({"generations": -5, "cell_size": 1});
    let frames = studio.draw(&end, "a.gif", options.clone());
    assert_eq!(frames.len(), 6);
    for (frame, cells) in frames.iter().zip(history.iter().rev()) {
        assert_shows(frame, cells, (-6, -6), 1, &[WHITE, BLACK]);
    }
    assert_eq!(studio.draw(&end, "a.png", options)[0], frames[5]);
    studio.render(&end, "a.svg", json!({"generations": -5, "caption": true})).unwrap();
    assert!(std::fs::read_to_string(studio.path("a.svg")).unwrap().contains("gen -4"));
}
