//! Triangles against their corners.

use cellarium_core::{BigInt, Bounds, Point, Rect};
use serde_json::json;

use super::*;

const RULE: &str = "B45/S34L";
/// A spaceship under [`RULE`], and its period.
const SHIP: (&str, usize) = ("3bobo$2bo2bo$b2o3bo$2b4o!", 7);

/// How far inside the triangle of `cell` a point is. Column x is `width` pixels from x times that.
fn depth(cell: Point, (width, height): (f64, f64), (x, y): (f64, f64)) -> f64 {
    let (middle, top) = ((cell.x as f64 + 0.5) * width, cell.y as f64 * height);
    let corners = match (cell.x + cell.y) & 1 {
        0 => [(middle - width, top), (middle + width, top), (middle, top + height)],
        _ => [(middle, top), (middle + width, top + height), (middle - width, top + height)],
    };
    let inside = |side: usize| {
        let (from, to) = (corners[side], corners[(side + 1) % 3]);
        let (dx, dy) = (to.0 - from.0, to.1 - from.1);
        (dx * (y - from.1) - dy * (x - from.0)) / dx.hypot(dy)
    };
    (0..3).map(inside).fold(f64::MAX, f64::min)
}

#[test]
fn every_pixel_inside_a_triangle_is_its_cell() {
    let (studio, start) = (Studio::new(), load("soup:16x12:1", RULE));
    for (width, height) in [(1, 2), (2, 3), (3, 5), (4, 7), (7, 12), (12, 21)] {
        // The middle of the view is a cell of either kind.
        for view in [Rect::new(-5, -3, 9, 6), Rect::new(-4, -3, 9, 6), Rect::new(1, 2, 6, 3)] {
            let viewport = [view.x, view.y, view.width, view.height];
            let options = json!({"generations": 2, "cell_size": width, "viewport": viewport});
            for (frame, cells) in studio.draw(&start, "a.apng", options).iter().zip(run(&start)) {
                let size = ((view.width + 1) * width + 1, view.height * height + 1);
                assert_eq!(frame.dimensions(), (size.0 as u32, size.1 as u32));
                // Small triangles touch. Larger ones have lines between them, which run through pixels.
                let (middle, edge) = if width < 5 { (0.5, 0.01) } else { (0.0, 0.99) };
                let pitch = (width as f64, height as f64);
                for (x, y, _) in frame.enumerate_pixels() {
                    let (x, y) = (i64::from(x), i64::from(y));
                    let across = x - (width + 1) / 2 + view.x * width;
                    let point = (across as f64 + middle, (y + view.y * height) as f64 + middle);
                    let near = Rect::new(across.div_euclid(width) - 1, view.y + y / height, 3, 1);
                    let depths = near.points().map(|at| (depth(at, pitch, point), at));
                    let (depth, cell) = depths.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
                    if depth > edge {
                        let color = [WHITE, BLACK][usize::from(cells.get(cell))];
                        assert_eq!(rgb(frame, x, y), color, "{width} {view:?} ({x}, {y})");
                    } else if depth < 0.01 && width >= 6 {
                        assert_eq!(rgb(frame, x, y), [0xd6; 3], "{width} {view:?} ({x}, {y})");
                    }
                }
            }
        }
    }
}

#[test]
fn a_far_triangle_points_as_its_position_says() {
    let (studio, mut start) = (Studio::new(), load("o!", RULE));
    let (cell, far) = (start.pattern.at_origin(), BigInt::from(3u8).pow(200));
    for (x, y, points_down) in [(-&far, far.clone(), true), (&far + 1, -&far, false)] {
        start.pattern = cell.shift(x, y);
        let options = json!({"cell_size": 30, "margin": 0, "grid": false});
        let picture = &studio.draw(&start, "a.png", options.clone())[0];
        assert_eq!(picture.dimensions(), (61, 53));
        let corners = [rgb(picture, 6, 3), rgb(picture, 6, 49)];
        assert_eq!(corners, if points_down { [BLACK, WHITE] } else { [WHITE, BLACK] });

        studio.render(&start, "a.svg", options).unwrap();
        let path = if points_down {
            "M30.5 51.50l-29.13 -50.50h58.27z"
        } else {
            "M30.5 1.50l29.13 50.50h-58.27z"
        };
        let svg = std::fs::read_to_string(studio.path("a.svg")).unwrap();
        assert!(svg.contains(path), "{svg}");
    }
}

#[test]
fn zoomed_out_the_proportions_stay() {
    let mut start = load("o!", RULE);
    start.pattern = Pattern::filled(&Bounds::from(Rect::new(0, 0, 1 << 30, 1 << 30)), 1);
    let picture = &Studio::new().draw(&start, "a.png", json!({"size": 300}))[0];
    // It is solid, and taller than wide by the square root of 3.
    let column = image::imageops::crop_imm(picture, 150, 0, 1, 300).to_image();
    let (width, height) = (ink(picture) / ink(&column), ink(&column));
    assert!(height > 260.0 && (height / width - 3f64.sqrt()).abs() < 0.01, "{width} {height}");
}

#[test]
fn a_ship_loops_without_a_jump_or_a_flip() {
    let (studio, (ship, period)) = (Studio::new(), SHIP);
    for (rule, camera) in [(RULE.into(), json!(null)), (format!("{RULE}:T24,16"), json!("track"))] {
        let (start, mut options) =
            (load(ship, &rule), json!({"fps": 10, "camera": camera, "cell_size": 6}));
        let once = studio.draw(&start, "once.gif", options.clone());
        assert_eq!(once.len(), period);
        options["generations"] = (13 * period + 1).into();
        let longer = studio.draw(&start, "longer.gif", options);
        assert!(longer.iter().zip(once.iter().cycle()).all(|(later, first)| later == first));
    }
}
