//! What to draw and how, as the command line and Lua give it.

use std::str::FromStr;

use cellarium_core::{BigUint, Bounds, Integer, Rule};
use serde::{Deserialize, Deserializer, de};

use crate::error::{Result, refuse};
use crate::{Colors, Error, Theme, ThemeChoice};

/// The most pixels that a cell may be wide.
pub(crate) const MAX_CELL_SIZE: u32 = 256;

/// How to draw a pattern. Whatever is left out is chosen to suit what the pattern does.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(feature = "clap", derive(clap::Args), group(skip), command(about = None, long_about = None))]
#[non_exhaustive]
pub struct Options {
    /// The generations to run before the first frame.
    #[cfg_attr(feature = "clap", arg(long, value_name = "N", value_parser = Integer::parse_count, help_heading = "Time"))]
    pub start: Option<Integer>,
    /// The generations to run after the first frame. A still shows the last of them. By default
    /// one loop, or until the pattern settles. A negative number runs a reversible rule backward.
    #[cfg_attr(
        feature = "clap",
        arg(short, long, value_name = "N", allow_hyphen_values = true, help_heading = "Time")
    )]
    pub generations: Option<Integer>,
    /// The generations from one frame to the next.
    #[cfg_attr(feature = "clap", arg(long, value_name = "N", value_parser = Integer::parse_count, help_heading = "Time"))]
    pub step: Option<Integer>,
    /// Frames a second.
    #[cfg_attr(feature = "clap", arg(long, value_name = "RATE", help_heading = "Time"))]
    pub fps: Option<f64>,
    /// The pixels from one cell to the next.
    #[cfg_attr(feature = "clap", arg(long, value_name = "PIXELS", help_heading = "Framing"))]
    pub cell_size: Option<u32>,
    /// The size of the picture in pixels.
    #[cfg_attr(feature = "clap", arg(long, value_name = "WxH", help_heading = "Framing"))]
    pub size: Option<Size>,
    /// The cells to show.
    #[cfg_attr(
        feature = "clap",
        arg(long, value_name = "X,Y,W,H", allow_hyphen_values = true, help_heading = "Framing")
    )]
    pub viewport: Option<Viewport>,
    /// How the camera moves. By default it tracks a spaceship, and is otherwise fixed.
    #[cfg_attr(feature = "clap", arg(long, help_heading = "Framing"))]
    pub camera: Option<CameraMode>,
    /// The cells of space around what is shown.
    #[cfg_attr(feature = "clap", arg(long, value_name = "CELLS", help_heading = "Framing"))]
    pub margin: Option<u32>,
    /// Whether to draw grid lines.
    #[cfg_attr(feature = "clap", arg(skip))]
    pub grid: Option<bool>,
    /// Write the generation and population under the picture.
    #[cfg_attr(feature = "clap", arg(long, help_heading = "Look"))]
    pub caption: bool,
    /// Color live cells by age.
    #[cfg_attr(feature = "clap", arg(long, help_heading = "Look"))]
    pub age: bool,
    /// Let dead cells leave fading trails.
    #[cfg_attr(feature = "clap", arg(long, help_heading = "Look"))]
    pub trails: bool,
    /// The theme.
    #[cfg_attr(feature = "clap", arg(skip))]
    pub theme: Option<ThemeChoice>,
    /// Colors that replace the theme's and the rule's.
    #[cfg_attr(feature = "clap", arg(skip))]
    pub colors: Colors,
    /// Lay the frames side by side in one still.
    #[cfg_attr(feature = "clap", arg(long))]
    pub filmstrip: bool,
}

impl Options {
    /// Fails on values that no format takes.
    pub(crate) fn check(&self) -> Result {
        let counts = [("start", &self.start, 0), ("step", &self.step, 1)];
        for (name, value, least) in counts {
            if let Some(value) = value.as_ref().filter(|&value| *value < Integer::from(least)) {
                refuse!("--{name} must be at least {least}, not {value}");
            }
        }
        if let Some(size) = self.cell_size.filter(|size| !(1..=MAX_CELL_SIZE).contains(size)) {
            refuse!("--cell-size must be from 1 to {MAX_CELL_SIZE} pixels, not {size}");
        }
        if self.viewport.is_some() && self.camera == Some(CameraMode::Fit) {
            refuse!(
                "--camera fit chooses its own view; leave out --viewport, or use another camera"
            );
        }
        self.theme.as_ref().map_or(Ok(()), |choice| choice.resolve().map(drop))
    }

    pub(crate) fn theme(&self, rule: &Rule) -> Result<Theme> {
        self.theme.as_ref().map_or_else(|| Theme::for_rule(rule), ThemeChoice::resolve)
    }

    pub(crate) fn start(&self) -> BigUint {
        self.start.as_ref().and_then(Integer::to_count).unwrap_or_default()
    }

    /// How many generations to run, in either direction.
    pub(crate) fn generations(&self) -> Option<BigUint> {
        Some(self.generations.as_ref()?.0.magnitude().clone())
    }

    pub(crate) fn is_backward(&self) -> bool {
        self.generations.as_ref().is_some_and(|generations| *generations < Integer::from(0))
    }

    pub(crate) fn step(&self) -> Option<BigUint> {
        self.step.as_ref()?.to_count()
    }

    /// Whether a frame depends on the frames before it.
    pub(crate) fn remembers(&self) -> bool {
        self.age || self.trails
    }
}

/// How the camera moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum CameraMode {
    /// It stays where it is.
    Fixed,
    /// It pans and zooms to keep every cell in view.
    Fit,
    /// It moves with the pattern at one scale.
    Track,
}

/// A picture's size in pixels. It is read from `640x480`, from `640` for a square, or from a list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    /// The number of columns, at least 1.
    pub width: u32,
    /// The number of rows, at least 1.
    pub height: u32,
}

impl FromStr for Size {
    type Err = Error;

    fn from_str(text: &str) -> Result<Size> {
        let (width, height) = text.split_once(['x', 'X', ',']).unwrap_or((text, text));
        match (width.trim().parse(), height.trim().parse()) {
            (Ok(width @ 1..), Ok(height @ 1..)) => Ok(Size { width, height }),
            _ => refuse!("{text:?} is not a size in pixels; write it like 640x480"),
        }
    }
}

/// A rectangle of cells. It is read from `X,Y,WIDTH,HEIGHT` or from a list of those numbers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Viewport(pub Bounds);

impl FromStr for Viewport {
    type Err = Error;

    fn from_str(text: &str) -> Result<Viewport> {
        let numbers: Option<Vec<Integer>> = text.split(',').map(|part| part.parse().ok()).collect();
        let side = |side: &Integer| side.to_count().filter(|side| *side > BigUint::ZERO);
        if let Some([x, y, width, height]) = numbers.as_deref()
            && let (Some(width), Some(height)) = (side(width), side(height))
        {
            return Ok(Viewport(Bounds { x: x.0.clone(), y: y.0.clone(), width, height }));
        }
        refuse!("{text:?} is not a viewport; write X,Y,WIDTH,HEIGHT in cells, like -20,-10,40,20")
    }
}

/// Reads text, a number or a list of numbers, all by way of their spelling on the command line.
fn spelled<'de, D, T>(deserializer: D) -> Result<T, D::Error>
where
    D: Deserializer<'de>,
    T: FromStr<Err = Error>,
{
    use serde_json::Value;
    fn spell(value: &Value) -> String {
        match value {
            Value::String(text) => text.clone(),
            Value::Array(list) => list.iter().map(spell).collect::<Vec<_>>().join(","),
            Value::Object(keys) => {
                let known = ["x", "y", "width", "height"].iter().filter_map(|&key| keys.get(key));
                spell(&known.cloned().collect())
            }
            other => other.to_string().trim_end_matches(".0").into(),
        }
    }
    spell(&Value::deserialize(deserializer)?).parse().map_err(de::Error::custom)
}

impl<'de> Deserialize<'de> for Size {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Size, D::Error> {
        spelled(deserializer)
    }
}

impl<'de> Deserialize<'de> for Viewport {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Viewport, D::Error> {
        spelled(deserializer)
    }
}
