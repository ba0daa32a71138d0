//! Space-time diagrams against a plain stepper that knows nothing of backgrounds.

use cellarium_core::{BigInt, Point};
use cellarium_render::{Animation, Gallery};
use serde_json::json;

use super::*;

/// A ring this long stands in for the infinite line.
const LONG: usize = 1001;

/// The generations of a ring, in true states. `next` is given a cell between its neighbors.
fn stepped(first: Vec<u8>, rows: usize, next: impl Fn([u8; 3]) -> u8) -> Pattern {
    let width = first.len();
    let step = |row: &Vec<u8>| {
        Some((0..width).map(|x| next([width - 1, 0, 1].map(|dx| row[(x + dx) % width]))).collect())
    };
    let rows = (0..).zip(std::iter::successors(Some(first), step).take(rows));
    let placed =
        |(y, row)| (-(width as i64 / 2)..).map(move |x| Point::new(x, y)).zip::<Vec<u8>>(row);
    rows.flat_map(placed).collect()
}

fn elementary(number: u8) -> impl Fn([u8; 3]) -> u8 {
    move |[west, cell, east]| number >> (4 * west + 2 * cell + east) & 1
}

fn lone_cell() -> Vec<u8> {
    (0..LONG).map(|x| u8::from(x == LONG / 2)).collect()
}

fn seed(rule: &str) -> Snapshot {
    let mut start = load("o!", rule);
    start.pattern = start.pattern.at_origin();
    start
}

#[test]
fn every_elementary_rule_is_drawn_in_true_cells() {
    let studio = Studio::new();
    for number in 0..=255 {
        let options = json!({"viewport": [-15, 0, 31, 12], "cell_size": 1});
        let picture = &studio.draw(&seed(&format!("Rule{number}")), "a.png", options)[0];
        assert_eq!(picture.dimensions(), (31, 12));
        let truth = stepped(lone_cell(), 12, elementary(number));
        assert_shows(picture, &truth, (-15, 0), 1, &[WHITE, BLACK]);
    }
}

#[test]
fn no_options_are_needed() {
    let studio = Studio::new();
    for (number, left, columns, cell) in [(30, -129, 259, 3), (1, -64, 129, 6), (255, -64, 129, 6)]
    {
        let start = seed(&format!("Rule{number}"));
        let picture = &studio.draw(&start, "a.png", json!({"grid": false}))[0];
        assert_eq!(picture.dimensions(), (columns * cell, 128 * cell), "Rule{number}");
        let truth = stepped(lone_cell(), 128, elementary(number));
        assert_shows(picture, &truth, (left, 0), cell.into(), &[WHITE, BLACK]);
    }

    let (near, mut far) = (seed("Rule45"), seed("Rule45"));
    far.pattern = near.pattern.shift(BigInt::from(3) << 200, BigInt::from(-3).pow(61));
    assert!(studio.draw(&near, "a.png", json!({})) == studio.draw(&far, "a.png", json!({})));
}

#[test]
fn a_background_of_three_colors_is_true() {
    let studio = Studio::new();
    // The background of the second goes 0, 1, 2, 2, ... and that of the third 0, 2, 1, 0, ...
    for code in [1599u32, 1 + 2 * 27 + 2 * 729 + 9, 2 + 729 + 2 * 3] {
        let next = |cells: [u8; 3]| (code / 3u32.pow(cells.iter().sum::<u8>().into()) % 3) as u8;
        let options = json!({"start": 1, "viewport": [-20, 2, 41, 20], "cell_size": 1, "colors": ["black", "red"]});
        let picture = &studio.draw(&seed(&format!("C{code}K3R1")), "a.png", options)[0];
        let truth = stepped(lone_cell(), 23, next);
        assert_shows(picture, &truth, (-20, 3), 1, &[WHITE, BLACK, [255, 0, 0]]);
    }
}

#[test]
fn a_ring_fills_the_width_and_scrolls() {
    let studio = Studio::new();
    for number in [110, 45] {
        let start = load("soup:200x1:1", &format!("Rule{number}:T200,1"));
        let first = (-100..100).map(|x| start.pattern.get(Point::new(x, 0))).collect();
        let truth = stepped(first, 300, elementary(number));
        let cases = [
            (json!({}), (800, 800), 4),
            (json!({"generations": 49, "cell_size": 2}), (400, 100), 2),
            (json!({"size": "600x240"}), (600, 240), 3),
        ];
        for (options, size, cell) in cases {
            let picture = &studio.draw(&start, "a.png", options)[0];
            assert_eq!(picture.dimensions(), size);
            assert_shows(picture, &truth, (-100, 0), cell, &[WHITE, BLACK]);
        }
        let options = json!({"generations": 9, "step": 3, "cell_size": 1});
        let frames = studio.draw(&start, "a.gif", options);
        assert_eq!(frames.len(), 4);
        for (top, frame) in (0..).step_by(3).zip(&frames) {
            assert_shows(frame, &truth, (-100, top), 1, &[WHITE, BLACK]);
        }
    }
}

#[test]
fn a_cycle_scrolls_in_a_loop() {
    let (studio, start) = (Studio::new(), load("o!", "Rule170:T7,1"));
    let summary = studio.render(&start, "a.gif", json!({"cell_size": 1})).unwrap();
    assert_eq!((summary.frames, summary.loops), (7, true));
}

#[test]
fn scripts_and_galleries_get_diagrams() {
    let studio = Studio::new();
    let given = options(json!({"cell_size": 1}));
    let mut animation = Animation::create(&studio.path("a.gif"), &given).unwrap();
    for number in [110, 45] {
        animation.add(&seed(&format!("Rule{number}")), None).unwrap();
    }
    animation.finish().unwrap();
    for (number, frame) in [110, 45].into_iter().zip(decode(&studio.path("a.gif"))) {
        let truth = stepped(lone_cell(), 128, elementary(number));
        assert_shows(frame.buffer(), &truth, (-129, 0), 1, &[WHITE, BLACK]);
    }

    let mut gallery = Gallery::create(studio.path("g"), "", &Default::default()).unwrap();
    gallery.add("ring", Some(&load("o!", "Rule30:T33,1")), &json!({})).unwrap();
    gallery.finish().unwrap();
    let thumbnail =
        std::fs::read_dir(studio.path("g/thumbnails")).unwrap().next().unwrap().unwrap();
    let truth = stepped((0..33).map(|x| u8::from(x == 16)).collect(), 33, elementary(30));
    assert_shows(decode(&thumbnail.path())[0].buffer(), &truth, (-16, 0), 4, &[WHITE, BLACK]);
}

#[test]
fn several_rows_are_drawn_as_they_are() {
    let picture =
        &Studio::new().draw(&load("o$bo!", "Rule30"), "a.png", json!({"cell_size": 1}))[0];
    assert_eq!((picture.dimensions(), count(picture, BLACK)), ((6, 6), 2));
}

#[test]
fn a_diagram_that_is_too_large_is_refused() {
    let cases = [
        ("Rule30", json!({"generations": "1e30"}), "rows"),
        ("Rule30", json!({"generations": 1_000_000}), "million in all"),
        ("Rule30:T100,1", json!({"generations": "1e9"}), "rows"),
        ("Rule30", json!({"viewport": "0,0,1e12,10"}), "space-time diagram"),
        ("Rule30", json!({"age": true}), "--age"),
    ];
    for (rule, options, words) in cases {
        let error = Studio::new().render(&seed(rule), "a.png", options).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
}

#[test]
fn zoomed_out_a_striped_background_is_gray() {
    let options = json!({"generations": 399, "size": 110});
    let picture = &Studio::new().draw(&seed("Rule1"), "a.png", options)[0];
    assert!((100..156).contains(&rgb(picture, 5, 55)[0]), "{:?}", rgb(picture, 5, 55));
}
