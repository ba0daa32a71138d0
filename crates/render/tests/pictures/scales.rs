//! Scales that are not whole, and cameras that move through them.

use cellarium_core::{Point, Rect};
use serde_json::json;

use super::*;

/// Rules under which nothing changes, with the area of a cell that is 1 wide.
const FROZEN: [(&str, f64); 3] =
    [("B/S012345678", 1.0), ("B/S0123456H", 0.866_025), ("B/S0123456789XYZL", 1.732_051)];

#[test]
fn a_viewport_fills_the_picture_at_any_scale() {
    let (studio, start) = (Studio::new(), slab(Rect::new(0, 0, 1 << 40, 1 << 40), "B3/S23"));
    // The cells start a fifth of the way across the viewport, and a tenth of the way down.
    for side in [10i64, 20, 70, 90, 110, 130, 1000, 12_340, 10 << 30] {
        let options =
            json!({"viewport": [-side / 5, -side / 10, side, side], "size": 120, "grid": false});
        let picture = &studio.draw(&start, "a.png", options)[0];
        assert_shows(picture, &start.pattern, (-24, -12), 1, &[WHITE, BLACK]);
    }
}

#[test]
fn a_pixel_is_the_mean_of_the_cells_that_it_covers() {
    let (studio, start) = (Studio::new(), load("soup:90x90:1:0.6", "B3/S23:T90,90"));
    for side in [30, 45, 50, 77, 100, 250] {
        let picture = &studio.draw(&start, "a.png", json!({"size": side}))[0];
        let cells = 90.0 / f64::from(side);
        let overlap = |pixel: u32, cell: i64| {
            let (from, cell) = (f64::from(pixel) * cells, (cell + 45) as f64);
            ((from + cells).min(cell + 1.0) - from.max(cell)).max(0.0) / cells
        };
        let mut errors = 0.0;
        for (x, y, pixel) in picture.enumerate_pixels() {
            let [left, top] = [x, y].map(|at| (f64::from(at) * cells) as i64 - 45);
            let near = Rect::new(left, top, 4, 4).points().filter(|&at| start.pattern.get(at) == 1);
            let share: f64 = near.map(|at| overlap(x, at.x) * overlap(y, at.y)).sum();
            errors += (1.0 - f64::from(pixel.0[0]) / 255.0 - share).abs();
        }
        // There are 11 shades, so rounding alone is off by 0.025 on average.
        assert!(
            errors / f64::from(side * side) < 0.04,
            "{side}: {}",
            errors / f64::from(side * side)
        );
    }
}

#[test]
fn small_cells_of_two_colors_mix() {
    let mut start = load("A!", "B2/S/C3:T200,200");
    let checks =
        Rect::new(-100, -100, 200, 200).points().map(|at| (at, 1 + ((at.x + at.y) & 1) as u8));
    start.pattern = checks.collect();
    let picture =
        &Studio::new().draw(&start, "a.png", json!({"size": 25, "colors": "red,blue"}))[0];
    assert_eq!(count(picture, [128, 0, 128]), 25 * 25);
}

#[test]
fn in_a_zoom_every_frame_is_new_and_the_scale_changes_evenly() {
    for (rule, cell_area) in FROZEN {
        let start = slab(Rect::new(-40, -40, 80, 80), rule);
        let keyframes = json!([{"frame": 0, "center": [0, 0], "cell_size": 1.3}, {"frame": 30, "cell_size": 0.2, "ease": false}]);
        let frames =
            Studio::new().draw(&start, "a.gif", json!({"keyframes": keyframes, "size": 200}));
        assert_eq!(frames.len(), 31);
        for (time, frame) in (0..).zip(&frames) {
            let scale = (ink(frame) / cell_area).sqrt() / 80.0;
            let expected = 1.3 * (0.2 / 1.3f64).powf(f64::from(time) / 30.0);
            assert!((scale / expected - 1.0).abs() < 0.01, "{rule} {time}: {scale} {expected}");
        }
    }
}

#[test]
fn a_zoom_eases_from_one_viewport_to_the_other() {
    let (studio, start) = (Studio::new(), slab(Rect::new(0, 0, 4, 4), FROZEN[0].0));
    let options = json!({"viewport": [-2, -2, 8, 8], "zoom_to": [-10, -30, 80, 80], "size": 240, "grid": false, "step": 1});
    let frames = studio.draw(&start, "a.apng", options);
    assert_shows(&frames[0], &start.pattern, (-2, -2), 30, &[WHITE, BLACK]);
    assert_shows(frames.last().unwrap(), &start.pattern, (-10, -30), 3, &[WHITE, BLACK]);
    assert!(frames.len() == 50 && frames.windows(2).all(|pair| pair[0] != pair[1]));
    let ratios: Vec<f64> =
        frames.windows(2).map(|pair| (ink(&pair[0]) / ink(&pair[1])).sqrt()).collect();
    let steady = 10f64.powf(1.0 / (49.0 * 0.85));
    assert!(ratios[8..41].iter().all(|ratio| (ratio - steady).abs() < 0.01), "{ratios:?}");
    assert!(ratios[0] < 1.01 && ratios[48] < 1.02, "{ratios:?}");
}

#[test]
fn a_zoom_with_no_viewport_opens_on_the_start_and_speeds_up() {
    let (studio, gun) = (Studio::new(), load("gosper-glider-gun", "B3/S23"));
    let zoom = json!({"zoom_to": [-5000, -5000, 10000, 10000], "size": 120, "grid": false});
    let frames = studio.draw(&gun, "a.apng", zoom);
    // The gun's 36 cells fill the width, and its stream gets some pixels long.
    assert!(ink(&frames[0]) > 36.0 * 4.0, "{}", ink(&frames[0]));
    assert!(frames[frames.len() - 40] != frames[frames.len() - 1]);
}

#[test]
fn a_flight_loses_no_generation() {
    let (studio, blinker) = (Studio::new(), load("blinker", "B3/S23"));
    let view = json!([-3, -3, 8, 8]);
    let tenths = json!({"viewport": view, "keyframes": [{"frame": 0, "step": 0.1}, {"frame": 10}]});
    let huge = json!({"viewport": view, "zoom_to": view, "step": "9007199254740993"});
    for options in [tenths, huge] {
        let frames = studio.draw(&blinker, "a.apng", options);
        assert!(frames.iter().any(|frame| *frame != frames[0]));
    }
}

#[test]
fn a_title_does_not_widen_a_viewport() {
    let options = json!({"viewport": [0, 0, 4, 4], "cell_size": 10, "grid": false, "title": "four by four cells of a pulsar"});
    assert_eq!(Studio::new().draw(&load("pulsar", "B3/S23"), "a.png", options)[0].width(), 40);
}

#[test]
fn large_slanted_cells_keep_their_area_at_any_scale() {
    for (rule, cell_area) in FROZEN {
        let options =
            json!({"keyframes": [{"frame": 0, "cell_size": 3.3}], "size": 200, "grid": false});
        let frame = &Studio::new().draw(&slab(Rect::new(0, 0, 20, 20), rule), "a.gif", options)[0];
        assert!(
            (ink(frame) / (cell_area * 66.0 * 66.0) - 1.0).abs() < 0.02,
            "{rule}: {}",
            ink(frame)
        );
    }
}

#[test]
fn a_sparse_pattern_does_not_shimmer() {
    let (studio, mut start) = (Studio::new(), load("pond", "B3/S23"));
    let ponds = (0..8).fold(Pattern::default(), |all, at| {
        all.union(&start.pattern.shift(at * 997, at * at * 53))
    });
    // While the camera pans, the ink stays the same.
    start.pattern = ponds.clone();
    let keyframes = json!([{"frame": 0, "center": [3500, 1300], "cell_size": 0.011}, {"frame": 20, "center": [3800, 1500]}]);
    let frames = studio.draw(&start, "a.gif", json!({"keyframes": keyframes, "size": "100x50"}));
    let inks: Vec<f64> = frames.iter().map(ink).collect();
    assert!(inks[0] > 4.0 && inks.iter().all(|ink| (ink / inks[0] - 1.0).abs() < 0.15), "{inks:?}");

    // While a glider out of view makes the tree's squares shift, nothing in view changes.
    let glider =
        [(0, 0), (1, 0), (2, 0), (0, 1), (1, 2)].map(|(x, y)| (Point::new(x - 999, y - 999), 1));
    start.pattern = ponds.union(&glider.into_iter().collect());
    let options = json!({"viewport": [-99, -99, 9000, 3000], "size": "100x33", "generations": 2000, "step": 100});
    let frames = studio.draw(&start, "a.apng", options);
    assert!(frames.len() == 20 && frames.iter().all(|frame| *frame == frames[0]));
}

#[test]
fn keyframes_set_the_speed() {
    let studio = Studio::new();
    let keyframes = json!([
        {"frame": 0, "step": 0.5},
        {"frame": 4},
        {"frame": 5, "step": 1},
        {"frame": 8, "step": 1000, "ease": false},
        {"frame": 9},
    ]);
    let options = json!({"keyframes": keyframes, "caption_text": "<{generation}>", "size": 150});
    assert_eq!(studio.render(&load("block", "B3/S23"), "%d.svg", options).unwrap().frames, 10);
    // From 1 to 1,000 by way of 10 and 100, which are rounded to two binary digits.
    for (frame, generation) in
        ["0", "0", "1", "1", "2", "2", "3", "15", "111", "1,111"].iter().enumerate()
    {
        let svg = std::fs::read_to_string(studio.path(&format!("{frame}.svg"))).unwrap();
        let shown = svg.split("&lt;").nth(1).unwrap().split("&gt;").next().unwrap();
        assert!(
            shown == *generation || frame >= 7 && shown.len() == generation.len(),
            "{frame}: {shown}"
        );
    }
}

#[test]
fn a_camera_flies_over_a_diagram() {
    let (studio, start) = (Studio::new(), load("o!", "Rule30"));
    let [near, far] = [[-10, 0, 20, 10], [-50, 0, 100, 50]];
    let frames =
        studio.draw(&start, "a.apng", json!({"viewport": near, "zoom_to": far, "size": "200x100"}));
    for (frame, viewport) in [(&frames[0], near), (frames.last().unwrap(), far)] {
        assert!(
            *frame
                == studio.draw(&start, "a.png", json!({"viewport": viewport, "size": "200x100"}))
                    [0]
        );
    }
    let endless = studio.render(&start, "a.gif", json!({"zoom_to": "0,0,1e9,1e9"}));
    assert!(endless.unwrap_err().to_string().contains("space-time diagram"));
}
