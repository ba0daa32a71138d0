//! Plots and galleries.

use std::fs;

use cellarium_render::plot::Series;
use cellarium_render::{Gallery, plot};
use serde_json::json;

use super::*;

#[test]
fn a_power_law_is_straight_only_on_logarithmic_axes() {
    let studio = Studio::new();
    let cubes =
        [Series::new("", (0..=1000).map(|x| (f64::from(x), f64::from(x).powi(3))).collect())];
    for is_log in [true, false] {
        let options = json!({"log_x": is_log, "log_y": is_log, "theme": {"states": ["red"]}});
        plot(&cubes, &studio.path("a.png"), &serde_json::from_value(options).unwrap()).unwrap();
        let picture = image::open(studio.path("a.png")).unwrap().into_rgba8();
        let line =
            picture.enumerate_pixels().filter(|(.., pixel)| pixel.0[0] > 200 && pixel.0[1] < 90);
        let line: Vec<(i64, i64)> = line.map(|(x, y, _)| (x.into(), y.into())).collect();
        let (left, right) = (line.iter().min().unwrap(), line.iter().max().unwrap());
        let middle = line.iter().find(|spot| spot.0 == left.0.midpoint(right.0)).unwrap();
        let height = (left.1 - middle.1) as f64 / (left.1 - right.1) as f64;
        assert!((height - if is_log { 0.5 } else { 0.125 }).abs() < 0.01, "{height}");
    }
}

#[test]
fn a_plot_survives_any_numbers_and_words() {
    let studio = Studio::new();
    let wild =
        vec![(0.0, f64::NAN), (1.0, f64::INFINITY), (2.0, -1e300), (f64::MAX, 3.0), (4.0, 1e300)];
    let options = serde_json::from_value(json!({"title": "a <b> & \u{1b} 生"})).unwrap();
    for series in
        [vec![], vec![Series::new("x".repeat(300), wild)], vec![Series::new("", vec![(1.0, 1.0)])]]
    {
        for name in ["a.png", "a.svg"] {
            plot(&series, &studio.path(name), &options).unwrap();
        }
        let svg = fs::read_to_string(studio.path("a.svg")).unwrap();
        assert!(
            svg.contains("a &lt;b&gt; &amp;   生") && !svg.contains("NaN") && !svg.contains("inf")
        );
    }
    assert!(plot(&[], &studio.path("a.gif"), &options).is_err());
}

#[test]
fn a_gallery_keeps_names_as_text() {
    let (studio, name) = (Studio::new(), "</script><img src=x onerror=alert(1)><!-- ROWS TITLE");
    let mut gallery = Gallery::create(studio.path("g"), name, &Default::default()).unwrap();
    gallery
        .add(name, Some(&load("pulsar", "B3/S23")), &json!({"period": 3, "speed": null}))
        .unwrap();
    gallery.add("broken", None, &json!({"detail": name})).unwrap();
    assert!(!studio.path("g/index.html").exists());
    let page = fs::read_to_string(gallery.finish().unwrap()).unwrap();
    assert!(!page.contains("<img") && !page.contains("<!--") && !page.contains("http"));

    let rows: Vec<Value> =
        page.lines().filter_map(|line| serde_json::from_str(line).ok()).collect();
    assert_eq!(
        (rows.len(), &rows[0]["name"], &rows[1]["facts"]["detail"]),
        (2, &json!(name), &json!(name))
    );
    assert_eq!(rows[0]["facts"], json!({"period": 3}));
    assert_eq!(decode(&studio.path("g").join(rows[0]["picture"].as_str().unwrap())).len(), 3);
    fs::write(studio.path("copied.rle"), rows[0]["rle"].as_str().unwrap()).unwrap();
    let copied = load(studio.path("copied.rle").to_str().unwrap(), "B3/S23");
    assert_eq!(copied.pattern.at_origin(), load("pulsar", "B3/S23").pattern.at_origin());
}
