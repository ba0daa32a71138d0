//! A plot as a PNG, with smooth lines.

use std::collections::HashMap;
use std::io;

use cellarium_notation::output::Output;

use super::{Drawing, Mark, Spot};
use crate::output::png::write_rgb;
use crate::{Color, text};

/// Lines are drawn in pieces this long, so that few pixels are tried for each.
const PIECE: f64 = 4.0;

pub(super) fn write(drawing: &Drawing, output: &mut Output) -> io::Result<()> {
    let (width, height) = (drawing.size.width as usize, drawing.size.height as usize);
    let mut pixels = vec![drawing.background.0; width * height];
    let mut blend = |x: usize, y: usize, color: Color, cover: f32| {
        if x < width && y < height {
            pixels[y * width + x] = Color(pixels[y * width + x]).mix(color, cover).0;
        }
    };
    for mark in &drawing.marks {
        match mark {
            Mark::Text { at, words, color } => {
                for (x, y, cover) in text::pixels(words) {
                    blend(at.0 as usize + x, at.1 as usize + y, *color, cover);
                }
            }
            Mark::Line { spots, width, color } => {
                stroke(spots, width / 2.0)
                    .into_iter()
                    .for_each(|((x, y), cover)| blend(x, y, *color, cover));
            }
        }
    }
    write_rgb(output, drawing.size, pixels.as_flattened())
}

/// How much of each pixel lies within `radius` of the line through `spots`.
fn stroke(spots: &[Spot], radius: f64) -> HashMap<(usize, usize), f32> {
    let mut covers = HashMap::new();
    for (&from, &to) in spots.iter().zip(spots[1..].iter().chain(spots.last())) {
        let (dx, dy) = (to.0 - from.0, to.1 - from.1);
        let length = dx.hypot(dy).max(f64::EPSILON);
        let (pieces, reach) = ((length / PIECE).ceil(), radius + PIECE / 2.0 + 1.0);
        for piece in 0..pieces as usize {
            let middle = (piece as f64 + 0.5) / pieces;
            let around = |center: f64| (center - reach) as usize..=(center + reach) as usize;
            for y in around(from.1 + middle * dy) {
                for x in around(from.0 + middle * dx) {
                    let (px, py) = (x as f64 + 0.5 - from.0, y as f64 + 0.5 - from.1);
                    let along = ((px * dx + py * dy) / (length * length)).clamp(0.0, 1.0);
                    let cover = radius + 0.5 - (px - along * dx).hypot(py - along * dy);
                    if cover > 0.0 {
                        let known = covers.entry((x, y)).or_insert(0f32);
                        *known = known.max(cover.min(1.0) as f32);
                    }
                }
            }
        }
    }
    covers
}
