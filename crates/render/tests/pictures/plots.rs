//! Charts and heat maps.

use std::fs;

use cellarium_core::{Point, Rect};
use cellarium_render::plot;
use cellarium_render::plot::{Series, Style, heatmap};
use serde_json::json;

use super::*;

fn styled(points: Vec<(f64, f64)>, style: Style) -> Series {
    let mut series = Series::new("", points);
    series.style = Some(style);
    series
}

/// The pixels of a chart's one series, which is drawn in red.
fn marks(series: Series, mut options: Value) -> Vec<Point> {
    let studio = Studio::new();
    (options["theme"], options["size"]) = (json!({"states": ["red"]}), json!("400x300"));
    plot(&[series], &studio.path("a.png"), &serde_json::from_value(options).unwrap()).unwrap();
    let picture = image::open(studio.path("a.png")).unwrap().into_rgba8();
    let red = picture.enumerate_pixels().filter(|(.., pixel)| pixel.0[0] > 200 && pixel.0[1] < 150);
    red.map(|(x, y, _)| Point::new(x.into(), y.into())).collect()
}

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
fn error_bars_and_limits_are_to_scale() {
    let limits = json!({"x_limits": [0, 2], "y_limits": [0, 10]});
    let whole =
        Rect::around(marks(styled(vec![(-5.0, -25.0), (5.0, 25.0)], Style::Line), limits.clone()));
    let mut point = styled(vec![(1.0, 5.0), (3.0, 5.0)], Style::Points);
    point.errors = vec![2.5, 1.0];
    // The line is cut off at two corners of the axes, and the second point lies outside them.
    let (whole, bar) = (whole.unwrap(), Rect::around(marks(point, limits)).unwrap());
    assert!((2 * bar.height - whole.height).abs() <= 4 && bar.width < 12, "{bar:?} {whole:?}");
    assert!((2 * bar.x + bar.width - 2 * whole.x - whole.width).abs() <= 3, "{bar:?} {whole:?}");
}

#[test]
fn a_histogram_is_as_tall_as_its_counts() {
    let mut series = Series::default();
    series.values = Some(vec![1.0, 2.0, 2.0, 2.0, 2.0]);
    let pixels = marks(series, json!({}));
    let all = Rect::around(pixels.iter().copied()).unwrap();
    let [left, right] = [1, 3].map(|quarter| {
        pixels.iter().filter(|at| at.x == all.x + all.width * quarter / 4).count() as f64
    });
    assert!((right / left - 4.0).abs() < 0.15, "{left} {right}");
}

#[test]
fn series_keep_their_order_and_greek_has_letters() {
    let studio = Studio::new();
    let series = ["ω", "β", "λ"].map(|name| Series::new(name, vec![(0.0, 1.0)]));
    plot(&series, &studio.path("a.svg"), &Default::default()).unwrap();
    let svg = fs::read_to_string(studio.path("a.svg")).unwrap();
    assert_eq!(svg.chars().filter(|letter| !letter.is_ascii()).collect::<String>(), "ωβλ");

    // Letters that a font lacks would all look alike.
    let titled = |title: &str| {
        let options = serde_json::from_value(json!({"title": title, "size": "240x160"})).unwrap();
        plot(&[], &studio.path("a.png"), &options).unwrap();
        fs::read(studio.path("a.png")).unwrap()
    };
    assert!(titled("λ") != titled("ρ") && titled("生") == titled("命"));
}

#[test]
fn a_heat_map_gives_each_cell_its_color_and_the_same_pixels() {
    let studio = Studio::new();
    let rows = [vec![0.0, 1.0, 7.0], vec![f64::NAN, 0.2, 0.2]];
    let theme = json!({"background": "#ff0000", "text": "#ff0000"});
    let options = json!({"color_map": "gray", "limits": [0, 1], "theme": theme});
    let options = serde_json::from_value(options).unwrap();
    heatmap(&rows, &studio.path("a.png"), &options).unwrap();
    let picture = image::open(studio.path("a.png")).unwrap().into_rgba8();
    let expected = [BLACK, WHITE, WHITE, [255, 0, 0], [51; 3], [51; 3]];
    for (cell, color) in Rect::new(0, 0, 3, 2).points().zip(expected) {
        for corner in [0, 169] {
            assert_eq!(
                rgb(&picture, 16 + 170 * cell.x + corner, 16 + 170 * cell.y + corner),
                color
            );
        }
    }
    heatmap(&rows, &studio.path("a.svg"), &options).unwrap();
    let svg = fs::read_to_string(studio.path("a.svg")).unwrap();
    assert!(svg.matches("<image").count() == 2 && svg.ends_with("</svg>\n") && svg.contains("0.4"));
}

#[test]
fn a_heat_map_survives_any_numbers_and_sizes() {
    let studio = Studio::new();
    let tables = [
        vec![vec![f64::NAN]],
        vec![vec![5.0; 3000]],
        vec![vec![-1e300, f64::INFINITY, 1e300]; 400],
        vec![vec![1.0, 1.0 + 1e-11]],
    ];
    for rows in tables {
        let options = json!({"size": "240x160", "title": "a", "label": "b"});
        heatmap(&rows, &studio.path("a.png"), &serde_json::from_value(options).unwrap()).unwrap();
        assert_eq!(image::image_dimensions(studio.path("a.png")).unwrap(), (240, 160));
    }
}
