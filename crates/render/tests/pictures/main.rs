//! What is written, read back with the `image` crate and compared with the reference engine.

mod cells;
mod diagrams;
mod figures;
mod formats;
mod looks;
mod loops;
mod pages;
mod plots;
mod scales;
mod triangles;

use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};

use cellarium_core::{Pattern, Snapshot};
use cellarium_engine::{EngineKind, World};
use cellarium_io::{Library, Overrides};
use cellarium_render::{Coloring, Error, Options, Summary, render};
use image::codecs::gif::GifDecoder;
use image::codecs::png::PngDecoder;
use image::{AnimationDecoder, RgbaImage};
use serde_json::Value;

const WHITE: [u8; 3] = [255; 3];
const BLACK: [u8; 3] = [0; 3];

/// A scratch folder to draw in.
struct Studio(tempfile::TempDir);

impl Studio {
    fn new() -> Studio {
        Studio(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn render(&self, start: &Snapshot, name: &str, given: Value) -> Result<Summary, Error> {
        render(start, &self.path(name), &options(given), &Default::default(), |_, _| {})
    }

    /// The frames of a new file.
    #[track_caller]
    fn draw(&self, start: &Snapshot, name: &str, options: Value) -> Vec<RgbaImage> {
        self.render(start, name, options).unwrap();
        decode(&self.path(name)).into_iter().map(image::Frame::into_buffer).collect()
    }
}

/// The options, read as Lua reads them.
fn options(mut given: Value) -> Options {
    let colors = given.as_object_mut().unwrap().remove("colors");
    let mut options = serde_json::from_value(given).unwrap();
    colors
        .map(|it| serde_json::from_value::<Coloring>(it).unwrap())
        .unwrap_or_default()
        .apply(&mut options);
    options
}

fn decode(path: &Path) -> Vec<image::Frame> {
    let file = BufReader::new(File::open(path).unwrap());
    let frames = match path.extension().unwrap().to_str().unwrap() {
        "gif" => GifDecoder::new(file).unwrap().into_frames(),
        "apng" => PngDecoder::new(file).unwrap().apng().unwrap().into_frames(),
        _ => return vec![image::Frame::new(image::open(path).unwrap().into_rgba8())],
    };
    frames.collect_frames().unwrap()
}

fn load(pattern: &str, rule: &str) -> Snapshot {
    Library::default().load(pattern, &Overrides::new(Some(rule.into()), None)).unwrap().snapshot
}

/// The cells of each generation, by the reference engine.
fn run(start: &Snapshot) -> impl Iterator<Item = Pattern> + use<> {
    let mut options = cellarium_engine::Options::default();
    options.engine = EngineKind::Reference;
    let mut world = World::new(start, &options).unwrap();
    std::iter::repeat_with(move || (world.pattern(), world.step(1).unwrap()).0)
}

fn rgb(picture: &RgbaImage, x: i64, y: i64) -> [u8; 3] {
    let [red, green, blue, alpha] = picture.get_pixel(x as u32, y as u32).0;
    assert_eq!(alpha, 255);
    [red, green, blue]
}

fn count(picture: &RgbaImage, color: [u8; 3]) -> usize {
    picture.pixels().filter(|pixel| pixel.0[..3] == color).count()
}

/// How many pixels of black a picture on white amounts to.
fn ink(picture: &RgbaImage) -> f64 {
    picture.pixels().map(|pixel| 1.0 - f64::from(pixel.0[0]) / 255.0).sum()
}

/// The seconds for which each frame of a file stays.
fn delays(path: &Path) -> Vec<f64> {
    decode(path)
        .iter()
        .map(|frame| std::time::Duration::from(frame.delay()).as_secs_f64())
        .collect()
}

/// A rectangle of live cells.
fn slab(cells: cellarium_core::Rect, rule: &str) -> Snapshot {
    let mut start = load("o!", rule);
    start.pattern = Pattern::filled(&cells.into(), 1);
    start
}

/// Checks every pixel of a picture of square cells with no grid, whose first cell is `corner`.
#[track_caller]
fn assert_shows(
    picture: &RgbaImage,
    cells: &Pattern,
    corner: (i64, i64),
    cell: i64,
    colors: &[[u8; 3]],
) {
    let (width, height) = (i64::from(picture.width()) / cell, i64::from(picture.height()) / cell);
    let mut states = vec![0; (width * height) as usize];
    cells.rasterize(cellarium_core::Rect::new(corner.0, corner.1, width, height), &mut states);
    for (x, y, _) in picture.enumerate_pixels() {
        let (x, y) = (i64::from(x), i64::from(y));
        let state = states[(y / cell * width + x / cell) as usize];
        assert_eq!(rgb(picture, x, y), colors[usize::from(state)], "pixel ({x}, {y})");
    }
}
