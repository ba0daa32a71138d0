//! Each format, its limits, and frames that are fed one by one.

use std::fs;
use std::process::Command;

use cellarium_render::Animation;
use serde_json::json;

use super::*;

#[test]
fn every_format_holds_the_same_frames() {
    let (studio, start) = (Studio::new(), load("pulsar", "B3/S23"));
    let options = || json!({"cell_size": 6, "caption": true});
    let frames = studio.draw(&start, "a.gif", options());
    assert_eq!(studio.draw(&start, "a.apng", options()), frames);

    studio.render(&start, "new/folder/p-%03d.png", options()).unwrap();
    assert_eq!(fs::read_dir(studio.path("new/folder")).unwrap().count(), 3);
    let strip =
        &studio.draw(&start, "a.png", json!({"cell_size": 6, "caption": true, "filmstrip": true}))
            [0];
    for (index, frame) in (0..).zip(&frames) {
        assert_eq!(decode(&studio.path(&format!("new/folder/p-00{index}.png")))[0].buffer(), frame);
        let (width, height) = frame.dimensions();
        let cut = image::imageops::crop_imm(strip, 6 + index * (width + 6), 6, width, height);
        assert_eq!(cut.to_image(), *frame);
    }
}

#[test]
fn a_still_shows_the_last_generation_asked_for() {
    let start = load("acorn", "B3/S23");
    let options =
        json!({"start": 30, "generations": 20, "viewport": "-40,-40,80,80", "cell_size": 2});
    let picture = &Studio::new().draw(&start, "a.png", options)[0];
    assert_shows(picture, &run(&start).nth(50).unwrap(), (-40, -40), 2, &[WHITE, BLACK]);
}

#[test]
fn an_svg_has_a_shape_for_each_run_or_hexagon() {
    let studio = Studio::new();
    for (rule, shapes) in [("B3/S23", 3), ("B2/S34H", 5)] {
        studio.render(&load("3o$o$bo!", rule), "a.svg", json!({"caption": true})).unwrap();
        let text = fs::read_to_string(studio.path("a.svg")).unwrap();
        let cells = text.lines().find(|line| line.starts_with("<path fill=\"#000000\"")).unwrap();
        assert_eq!(cells.matches('z').count(), shapes);
        assert!(text.contains(">pop 5</text>"));
    }
}

#[test]
fn delays_add_up_to_the_frame_rate() {
    let studio = Studio::new();
    for name in ["a.gif", "a.apng"] {
        // The pattern stops changing, which must not shorten the film.
        studio
            .render(
                &load("2o$o!", "B3/S23"),
                name,
                json!({"generations": 29, "fps": 30, "hold": 0}),
            )
            .unwrap();
        let seconds: f64 = delays(&studio.path(name)).iter().sum();
        assert!((seconds - 1.0).abs() < 0.005, "{name} lasts {seconds}");
    }
}

#[test]
fn impossible_requests_name_the_option_and_leave_the_file() {
    let (studio, start) = (Studio::new(), load("acorn", "B3/S23"));
    // With this start, any work at all would never end.
    let endless = load("soup:20x20:1", "B2/S");
    let cases = [
        (&endless, "a.gif", json!({"start": "1e9", "fps": 60}), "--fps"),
        (&endless, "a.gif", json!({"start": "1e9", "generations": "1e9"}), "--step"),
        (&endless, "a.gif", json!({"start": "1e9", "size": "70000x10"}), "--size"),
        (
            &endless,
            "a.png",
            json!({"start": "1e9", "viewport": "0,0,1e9,5", "cell_size": 1}),
            "--cell-size",
        ),
        (&endless, "a.gif", json!({"start": "1e9", "filmstrip": true}), "--filmstrip"),
        (&endless, "a.gif", json!({"start": "1e9", "theme": "lite"}), "light"),
        (&endless, "a.jpg", json!({"start": "1e9"}), ".gif"),
        (&start, "a.gif", json!({"cell_size": 256}), "--cell-size"),
        (&start, "a.gif", json!({"cell_size": 0}), "--cell-size"),
        (&start, "a.gif", json!({"step": 0}), "--step"),
        (&start, "a.png", json!({"zoom_to": "all"}), "--viewport"),
        (&start, "a.gif", json!({"zoom_to": "all", "camera": "fit"}), "--camera"),
        (&start, "a.gif", json!({"keyframes": [{"frame": 3}, {"frame": 3}]}), "keyframe 2"),
        (&start, "a.gif", json!({"keyframes": [{"frame": 3, "cell_size": 0}]}), "cell_size"),
        (&start, "a.gif", json!({"keyframes": [{"frame": 3, "step": -1}]}), "step"),
        (&start, "a.gif", json!({"title": ["a", "b"]}), "--title"),
        (&start, "a.png", json!({"filmstrip": true, "columns": 0}), "--columns"),
        (&start, "a.gif", json!({"generations": -1}), "cannot run backward"),
        (&start, "a.png", json!({"size": 20, "caption": true}), "--size"),
    ];
    for (start, name, options, option) in cases {
        fs::write(studio.path(name), "old").unwrap();
        let message = studio.render(start, name, options).unwrap_err().to_string();
        assert!(message.contains(option), "{message}");
        assert_eq!(fs::read(studio.path(name)).unwrap(), b"old");
    }
    assert_eq!(fs::read_dir(studio.path("")).unwrap().count(), 3);
}

#[test]
fn an_animation_takes_frames_one_by_one() {
    let (studio, start) = (Studio::new(), load("glider", "B3/S23"));
    let options =
        options(json!({"viewport": {"x": -5, "y": -5, "width": 12, "height": 12}, "cell_size": 3}));
    for name in ["a.gif", "a.apng"] {
        let mut animation = Animation::create(&studio.path(name), &options).unwrap();
        for cells in run(&start).take(5) {
            animation.add(&Snapshot::new(start.automaton.clone(), cells), None).unwrap();
        }
        assert!(animation.add(&load("o!", "B2/S34H"), None).is_err());
        assert!(!studio.path(name).exists());
        assert_eq!(animation.finish().unwrap().frames, 5);
        let frames = decode(&studio.path(name));
        assert_eq!(frames.len(), 5);
        for (frame, cells) in frames.iter().zip(run(&start)) {
            assert_shows(frame.buffer(), &cells, (-5, -5), 3, &[WHITE, BLACK]);
        }
    }
    assert!(Animation::create(&studio.path("b.gif"), &options).unwrap().finish().is_err());
    assert!(!studio.path("b.gif").exists());
}

#[test]
fn an_animation_frames_all_its_frames_at_the_cell_size() {
    let studio = Studio::new();
    // One grows, and the other flies so far that the camera must follow.
    for (start, step, most) in
        [(load("o!", "B1/S012345678"), 2, 4 * 86), (load("glider", "B3/S23"), 40, 4 * 8)]
    {
        let mut animation =
            Animation::create(&studio.path("a.apng"), &options(json!({"cell_size": 4}))).unwrap();
        let history: Vec<_> = run(&start).step_by(step).take(20).collect();
        for cells in &history {
            animation.add(&Snapshot::new(start.automaton.clone(), cells.clone()), None).unwrap();
        }
        let summary = animation.finish().unwrap();
        assert!(summary.width <= most && summary.height <= most, "{summary:?}");
        for (frame, cells) in decode(&studio.path("a.apng")).iter().zip(history) {
            assert_eq!(cells.population() * 16u8, count(frame.buffer(), BLACK).into());
        }
    }
}

#[test]
fn only_a_film_that_does_not_loop_holds_its_ends() {
    let studio = Studio::new();
    let cases = [
        ("r-pentomino", json!({"generations": 3}), [1.0, 0.1, 0.1, 2.0]),
        ("r-pentomino", json!({"generations": 3, "hold": "0.5,3"}), [0.5, 0.1, 0.1, 3.0]),
        ("mold", json!({"generations": 4}), [0.1; 4]),
        ("lwss", json!({"generations": 4}), [0.1; 4]),
        ("mold", json!({"hold": [0, 1]}), [0.1, 0.1, 0.1, 1.0]),
    ];
    for (pattern, mut options, expected) in cases {
        options["fps"] = 10.into();
        for name in ["a.gif", "a.apng"] {
            studio.render(&load(pattern, "B3/S23"), name, options.clone()).unwrap();
            assert_eq!(delays(&studio.path(name)), expected, "{pattern} {options} {name}");
        }
    }
}

#[test]
fn transparent_frames_leave_no_trails() {
    let studio = Studio::new();
    let cases = [
        ("glider", "B3/S23", json!({"camera": "fixed", "grid": false})),
        ("diehard", "B3/S23", json!({"start": 120, "generations": 12, "cell_size": 2})),
        ("ABA$BAB!", "B2/S345/C4", json!({"generations": 9, "cell_size": 7})),
    ];
    for (pattern, rule, mut options) in cases {
        let start = load(pattern, rule);
        for name in ["a.gif", "a.apng", "a.png"] {
            options["colors"] = "0=white".into();
            let opaque = studio.draw(&start, name, options.clone());
            options["colors"] = "0=transparent".into();
            let clear = studio.draw(&start, name, options.clone());
            assert_eq!(clear.len(), opaque.len());
            for (clear, opaque) in
                clear.iter().zip(&opaque).flat_map(|(a, b)| a.pixels().zip(b.pixels()))
            {
                assert!(
                    if opaque.0 == [255; 4] { clear.0[3] == 0 } else { clear == opaque },
                    "{pattern} {name}"
                );
            }
        }
    }
    // Smooth edges fade into whatever lies behind, and not into white.
    let options = || json!({"colors": "0=transparent", "grid": false});
    let hexagon = &studio.draw(&load("o!", "B2/S34H"), "a.png", options())[0];
    assert!(
        hexagon.pixels().all(|it| it.0[..3] == BLACK) && hexagon.pixels().any(|it| it.0[3] == 128)
    );
    studio.render(&load("o!", "B3/S23"), "a.svg", options()).unwrap();
    assert!(!fs::read_to_string(studio.path("a.svg")).unwrap().contains("<rect"));
    assert!(
        studio
            .render(&load("o!", "B3/S23"), "a.mp4", options())
            .unwrap_err()
            .to_string()
            .contains("transparent")
    );
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_video_decodes_to_the_same_cells() {
    let (studio, start) = (Studio::new(), load("pulsar", "B3/S23"));
    let options = || json!({"cell_size": 9, "grid": false});
    let frames = studio.draw(&start, "a.gif", options());
    for name in ["a.mp4", "a.webm"] {
        studio.render(&start, name, options()).unwrap();
        let mut ffmpeg = Command::new("ffmpeg");
        let decoded =
            ffmpeg.arg("-i").arg(studio.path(name)).args("-f rawvideo -pix_fmt gray -".split(' '));
        let (grays, side) =
            (decoded.output().unwrap().stdout, frames[0].width().next_multiple_of(2));
        assert_eq!(grays.len() as u32, 3 * side * side);
        for (frame, grays) in frames.iter().zip(grays.chunks((side * side) as usize)) {
            let agrees = |(x, y, pixel): (u32, u32, &image::Rgba<u8>)| {
                grays[(y * side + x) as usize].abs_diff(pixel.0[0]) < 100
            };
            assert!(frame.enumerate_pixels().all(agrees), "{name}");
        }
    }
}

#[test]
#[ignore = "needs gifsicle"]
fn gifsicle_gains_little() {
    let studio = Studio::new();
    let cases = [
        ("lwss", "B3/S23", json!({})),
        ("pulsar", "B3/S23", json!({})),
        ("gosper-glider-gun", "B3/S23", json!({})),
        ("xq10_57tgi8", "B245/S3H", json!({})),
        ("soup:64x64:1", "B3/S23:T64,64", json!({"generations": 40, "cell_size": 3})),
    ];
    for (pattern, rule, options) in cases {
        studio.render(&load(pattern, rule), "a.gif", options).unwrap();
        let theirs =
            Command::new("gifsicle").arg("-O3").arg(studio.path("a.gif")).output().unwrap();
        let (ours, theirs) = (fs::read(studio.path("a.gif")).unwrap().len(), theirs.stdout.len());
        assert!(ours * 100 <= theirs * 115, "{pattern}: {ours} bytes against {theirs}");
    }
}
