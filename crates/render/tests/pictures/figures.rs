//! Panels, titles, captions and marks.

use std::fs;

use cellarium_core::Rect;
use cellarium_render::render_panels;
use image::imageops::crop_imm;
use serde_json::json;

use super::*;

const MARK: [u8; 3] = [208, 32, 32];

fn panels(
    studio: &Studio,
    starts: &[Snapshot],
    name: &str,
    given: Value,
) -> (Summary, Vec<RgbaImage>) {
    let named: Vec<_> =
        (1..).zip(starts).map(|(at, start)| (format!("{at}"), start.clone())).collect();
    let summary =
        render_panels(&named, &studio.path(name), &options(given), &Default::default(), |_, _| {});
    (
        summary.unwrap(),
        decode(&studio.path(name)).into_iter().map(image::Frame::into_buffer).collect(),
    )
}

#[test]
fn panels_equal_the_single_pictures() {
    let studio = Studio::new();
    let rules = ["B3/S23", "B2/S34H", "B45/S34L", "WireWorld", "B017/S1:T12,12", "Rule30"];
    let starts = rules.map(|rule| load(if rule == "Rule30" { "o!" } else { "soup:8x8:1" }, rule));
    let shared = json!({"generations": 4, "caption": true, "viewport": [-7, -7, 14, 14], "box": [0, 0, 3, 3]});
    for name in ["a.gif", "a.png"] {
        let mut options = shared.clone();
        (options["title"], options["size"], options["columns"]) =
            (json!(rules), json!("474x340"), json!(3));
        let (summary, frames) = panels(&studio, &starts, name, options);
        assert_eq!((summary.width, summary.height), (474, 340));
        for ((place, start), rule) in (0..).zip(&starts).zip(rules) {
            let mut options = shared.clone();
            (options["title"], options["size"]) = (json!(rule), json!("150x161"));
            let alone = studio.draw(start, name, options);
            assert_eq!(alone.len(), frames.len(), "{rule}");
            for (frame, alone) in frames.iter().zip(&alone) {
                let panel = crop_imm(frame, 6 + place % 3 * 156, 6 + place / 3 * 167, 150, 161);
                // These panels have more than 256 colors in all, so a few blends take the nearest.
                let slack = |pixel: &image::Rgba<u8>| {
                    if [WHITE, BLACK, MARK].iter().any(|it| pixel.0[..3] == *it) || place < 2 {
                        0
                    } else {
                        24
                    }
                };
                for (seen, alone) in panel.to_image().pixels().zip(alone.pixels()) {
                    assert!(
                        (0..4).all(|at| seen[at].abs_diff(alone[at]) <= slack(alone)),
                        "{rule} {seen:?} {alone:?}"
                    );
                }
            }
        }
    }
}

#[test]
fn panels_loop_together() {
    let cases: [(&[&str], u64); 2] =
        [(&["blinker", "pulsar", "glider"], 12), (&["gosper-glider-gun", "mold"], 60)];
    for (patterns, period) in cases {
        let starts: Vec<_> = patterns.iter().map(|pattern| load(pattern, "B3/S23")).collect();
        let (summary, frames) =
            panels(&Studio::new(), &starts, "a.gif", json!({"cell_size": 2, "title": ""}));
        assert_eq!((summary.frames, summary.loops, frames.len() as u64), (period, true, period));
    }
}

#[test]
fn one_pattern_under_two_rules_has_one_view() {
    let starts = ["B/S012345678", "B1/S012345678"].map(|rule| load("o!", rule));
    let (summary, frames) =
        panels(&Studio::new(), &starts, "a.gif", json!({"generations": 30, "title": ""}));
    let width = (summary.width - 18) / 2;
    let [left, right] =
        [6, 12 + width].map(|x| crop_imm(&frames[0], x, 0, width, summary.height).to_image());
    assert!(left == right && count(&left, BLACK) > 0);
}

#[test]
fn marks_lie_on_their_cells() {
    let (studio, start) = (Studio::new(), load("b!", "B3/S23"));
    let marked = |key: &str, mark: Value| {
        let options =
            json!({"viewport": [-5, -5, 20, 10], "cell_size": 10, "grid": false, key: mark});
        let picture = &studio.draw(&start, "a.png", options)[0];
        let red = picture.enumerate_pixels().filter(|(.., pixel)| pixel.0[1] < 160);
        let bounds =
            Rect::around(red.map(|(x, y, _)| cellarium_core::Point::new(x.into(), y.into())));
        (bounds, count(picture, MARK))
    };
    let (frame, pixels) = marked("box", json!([0, 0, 4, 2]));
    assert!(frame == Some(Rect::new(49, 49, 42, 22)) && pixels > 220, "{frame:?} {pixels}");
    let arrow = marked("arrow", json!([[0, 0, 10, 0]])).0.unwrap();
    assert!(arrow.x == 54 && arrow.right() == 156 && (8..=12).contains(&arrow.height), "{arrow:?}");
    let label = marked("label", json!([5, 0, "HλH"])).0.unwrap();
    assert!(
        (2 * label.x + label.width - 210).abs() <= 3 && (17..=21).contains(&label.width),
        "{label:?}"
    );
    assert_eq!(marked("label", json!("1e30,0,far away")).0, None);
    assert_eq!(marked("arrow", json!("-1e30,0,1e30,0")).1, 400);
}

#[test]
fn words_stay_text_in_an_svg() {
    let (studio, words) = (Studio::new(), "ρ < 1, & <b>\u{7}");
    let options = json!({"title": words, "caption_text": format!("{words}{{population}}"), "label": [0, 0, words]});
    studio.render(&load("glider", "B3/S23"), "a.svg", options).unwrap();
    let svg = fs::read_to_string(studio.path("a.svg")).unwrap();
    assert!(
        svg.matches(">ρ &lt; 1, &amp; &lt;b&gt; ").count() == 3 && svg.contains(" 5</text>"),
        "{svg}"
    );
}
