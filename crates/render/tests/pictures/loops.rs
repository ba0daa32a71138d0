//! What the defaults make of each kind of pattern.

use serde_json::json;

use super::*;

#[test]
fn the_frame_after_the_last_is_the_first() {
    let studio = Studio::new();
    let cases = [
        ("pulsar", "B3/S23", 3, json!(null)),
        ("lwss", "B3/S23", 4, json!(null)),
        ("glider", "B3/S23", 4, json!(null)),
        ("xq10_57tgi8", "B245/S3H", 10, json!(null)),
        ("xq10_57tgi8", "B245/S3H:T14,14", 10, json!("track")),
        ("glider", "B3/S23:T8,8", 32, json!(null)),
        ("glider", "B3/S23:T100000,100000", 4, json!(null)),
    ];
    for (pattern, rule, period, camera) in cases {
        for trails in [false, true] {
            let start = load(pattern, rule);
            let mut options =
                json!({"fps": 10, "camera": camera, "cell_size": 7, "trails": trails});
            let once = studio.draw(&start, "once.gif", options.clone());
            assert_eq!(once.len(), period, "{pattern} {rule}");
            assert!(once[1..].iter().all(|frame| *frame != once[0]));

            // A longer run shows what really comes after the last frame.
            options["generations"] = (6 * period + 40 / period * period + 1).into();
            let longer = studio.draw(&start, "longer.gif", options);
            let steady = &longer[longer.len() - 2 - period..];
            assert!(steady[..period] == once && steady[period] == once[0], "{pattern} {rule}");
        }
    }
}

#[test]
fn the_grid_scrolls_evenly_under_a_spaceship() {
    let frames = Studio::new().draw(&load("lwss", "B3/S23"), "a.gif", json!({"cell_size": 16}));
    // Two cells a period, by a quarter of a cell a frame, and so on from the last to the first.
    assert_eq!(frames.len(), 8);
    let first_line = |frame: &RgbaImage| {
        let y = (0..2).find(|&y| (0..16).any(|x| rgb(frame, x, y) == WHITE)).unwrap();
        (0..16).find(|&x| rgb(frame, x, y) != WHITE).unwrap()
    };
    let lines: Vec<i64> = frames.iter().chain(&frames[..1]).map(first_line).collect();
    let moves: Vec<i64> = lines.windows(2).map(|pair| (pair[1] - pair[0]).rem_euclid(16)).collect();
    assert!(moves == [4; 8] || moves == [12; 8], "{moves:?}");
    let cells =
        run(&load("lwss", "B3/S23")).flat_map(|cells| [cells.population(), cells.population()]);
    for (frame, population) in frames.iter().zip(cells) {
        assert_eq!(population * 225u8, count(frame, BLACK).into());
    }
}

#[test]
fn a_gun_loops_with_its_stream_leaving() {
    let (studio, mut gun) = (Studio::new(), load("gosper-glider-gun", "B3/S23"));
    gun.pattern = gun.pattern.at_origin();
    let frames = studio.draw(&gun, "a.gif", json!({"viewport": [-2, -2, 44, 30], "cell_size": 1}));
    assert_eq!(frames.len(), 30);
    // Long after the stream has crossed the view, any period of the real gun is the same.
    for (frame, cells) in frames.iter().chain(&frames[..1]).zip(run(&gun).skip(300)) {
        assert_shows(frame, &cells, (-2, -2), 1, &[WHITE, BLACK]);
    }

    let once = studio.draw(&gun, "once.gif", json!({"cell_size": 2}));
    let later = studio.draw(&gun, "later.gif", json!({"cell_size": 2, "generations": 331}));
    assert!(once == later[300..330] && once[0] == later[330]);
    assert!(once.iter().any(|frame| (0..frame.width()).any(|x| rgb(
        frame,
        x.into(),
        i64::from(frame.height()) - 1
    ) == BLACK)));
}

#[test]
fn anything_else_runs_until_it_settles() {
    let studio = Studio::new();
    let small = || json!({"cell_size": 1});
    assert_eq!(studio.draw(&load("beehive", "B3/S23"), "a.gif", small()).len(), 1);

    let diehard = studio.draw(&load("diehard", "B3/S23"), "a.gif", small());
    assert_eq!((diehard.len(), count(&diehard[130], BLACK)), (131, 0));
    for (frame, cells) in diehard.iter().zip(run(&load("diehard", "B3/S23"))) {
        assert_eq!(cells.population(), count(frame, BLACK).into());
    }

    // Its gliders fly 260 cells; the 86 cells that stay are within 110.
    let summary = studio.render(&load("r-pentomino", "B3/S23"), "a.gif", small()).unwrap();
    assert!(summary.frames > 1103 && summary.width < 160 && summary.height < 160, "{summary:?}");
    assert_eq!(count(decode(&studio.path("a.gif")).last().unwrap().buffer(), BLACK), 86);
}

#[test]
fn a_fitting_camera_loses_no_cell() {
    let start = load("r-pentomino", "B3/S23");
    let options =
        json!({"camera": "fit", "size": 120, "generations": 200, "step": 10, "grid": false});
    let frames = Studio::new().draw(&start, "a.gif", options);
    let areas = frames.iter().zip(run(&start).step_by(10)).map(|(frame, cells)| {
        let inside = image::imageops::crop_imm(frame, 1, 1, 118, 118).to_image();
        assert_eq!(ink(&inside), ink(frame));
        ink(frame) / f64::from(u32::try_from(cells.population()).unwrap())
    });
    let areas: Vec<f64> = areas.collect();
    assert!(areas.len() == 21 && areas[0] > 4.0 * areas[20] && areas[20] > 1.0, "{areas:?}");
}

#[test]
#[ignore = "slow in an unoptimized build"]
fn a_methuselah_starts_close_up() {
    let frames = Studio::new().draw(&load("r-pentomino", "B3/S23"), "a.gif", json!({"size": 160}));
    let cell_area = |frame: usize| {
        let population = run(&load("r-pentomino", "B3/S23")).nth(frame).unwrap().population();
        ink(&frames[frame]) / f64::from(u32::try_from(population).unwrap())
    };
    assert!(cell_area(0) >= 100.0 && cell_area(30) < 2.0, "{} {}", cell_area(0), cell_area(30));
}

#[test]
fn a_gun_fills_its_frame() {
    // It is 33 by 21 cells, and its gliders are 30 cells apart.
    let gun = load("simkin-glider-gun", "B3/S23");
    let summary = Studio::new().render(&gun, "a.gif", json!({"cell_size": 1})).unwrap();
    assert!(summary.loops && summary.width < 56 && summary.height < 56, "{summary:?}");
}

#[test]
#[ignore = "slow in an unoptimized build"]
fn a_vast_pattern_runs_until_something_shows() {
    // At a generation a frame, this square would not grow by a pixel.
    let start = slab(cellarium_core::Rect::new(0, 0, 8192, 8192), "B1/S012345678");
    let frames = Studio::new().draw(&start, "a.gif", json!({"size": 100}));
    assert!(ink(frames.last().unwrap()) > 1.3 * ink(&frames[0]));
}
