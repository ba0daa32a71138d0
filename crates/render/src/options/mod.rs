//! What to draw and how, as the command line and Lua give it.

mod annotation;
mod keyframe;
mod values;

pub(crate) use annotation::Annotation;
use annotation::{Arrow, Label};
use cellarium_core::{BigUint, Integer, Rule};
pub(crate) use keyframe::Keyframe;
use serde::Deserialize;
use values::one_or_more;
pub(crate) use values::{Destination, Hold};
pub use values::{Size, Viewport};

use crate::error::{Result, refuse};
use crate::paint::Strip;
use crate::{Colors, Theme, ThemeChoice};

/// The most labels, boxes and arrows in a picture.
const MAX_ANNOTATIONS: usize = 10_000;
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
    /// The seconds for which the first and last frames stay [default: 1,2 in a GIF or APNG that
    /// does not loop].
    #[cfg_attr(feature = "clap", arg(long, value_name = "FIRST[,LAST]", help_heading = "Time"))]
    pub(crate) hold: Option<Hold>,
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
    /// Move the camera smoothly from the viewport to these cells, or to `all` of the pattern.
    #[cfg_attr(
        feature = "clap",
        arg(long, value_name = "X,Y,W,H", allow_hyphen_values = true, help_heading = "Framing")
    )]
    pub(crate) zoom_to: Option<Destination>,
    /// The views and speeds that the film passes through.
    #[cfg_attr(feature = "clap", arg(skip))]
    pub(crate) keyframes: Vec<Keyframe>,
    /// How the camera moves. By default it tracks a spaceship, and is otherwise fixed.
    #[cfg_attr(feature = "clap", arg(long, help_heading = "Framing"))]
    pub camera: Option<CameraMode>,
    /// The cells of space around what is shown.
    #[cfg_attr(feature = "clap", arg(long, value_name = "CELLS", help_heading = "Framing"))]
    pub margin: Option<u32>,
    /// Whether to draw grid lines.
    #[cfg_attr(feature = "clap", arg(skip))]
    pub grid: Option<bool>,
    /// Whether to draw the icons of a rule file, where cells are large enough. They are by default.
    #[cfg_attr(feature = "clap", arg(skip))]
    pub icons: Option<bool>,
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
    /// Whether the background is transparent. In text, that is the color `0=transparent`.
    #[cfg_attr(feature = "clap", arg(skip))]
    #[serde(skip)]
    pub transparent: bool,
    /// Write the generation and population under the picture.
    #[cfg_attr(feature = "clap", arg(long, help_heading = "Figures"))]
    pub caption: bool,
    /// Write this under the picture, with the numbers in place of {generation} and {population}.
    #[cfg_attr(feature = "clap", arg(long, value_name = "TEXT", help_heading = "Figures"))]
    pub caption_text: Option<String>,
    /// Write this above the picture. Give it once for each panel.
    #[cfg_attr(feature = "clap", arg(long, value_name = "TEXT", help_heading = "Figures"))]
    #[serde(deserialize_with = "one_or_more")]
    pub title: Vec<String>,
    /// Write text on a cell. It may be given more than once, as may --box and --arrow.
    #[cfg_attr(
        feature = "clap",
        arg(long, value_name = "X,Y,TEXT", allow_hyphen_values = true, help_heading = "Figures")
    )]
    #[serde(deserialize_with = "one_or_more")]
    pub(crate) label: Vec<Label>,
    /// Draw a box around some cells.
    #[cfg_attr(
        feature = "clap",
        arg(
            long = "box",
            value_name = "X,Y,W,H",
            allow_hyphen_values = true,
            help_heading = "Figures"
        )
    )]
    #[serde(rename = "box", deserialize_with = "one_or_more")]
    pub(crate) boxes: Vec<Viewport>,
    /// Draw an arrow from one cell to another.
    #[cfg_attr(
        feature = "clap",
        arg(long, value_name = "X,Y,X,Y", allow_hyphen_values = true, help_heading = "Figures")
    )]
    #[serde(deserialize_with = "one_or_more")]
    pub(crate) arrow: Vec<Arrow>,
    /// Lay the frames side by side in one still.
    #[cfg_attr(feature = "clap", arg(long, help_heading = "Figures"))]
    pub filmstrip: bool,
    /// The panels, or the frames of a filmstrip, in each row.
    #[cfg_attr(feature = "clap", arg(long, value_name = "N", help_heading = "Figures"))]
    pub columns: Option<u32>,
    /// For one panel among several, the pixels on a side that it may have by default.
    #[cfg_attr(feature = "clap", arg(skip))]
    #[serde(skip)]
    pub(crate) panel_side: Option<u32>,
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
        if self.columns == Some(0) {
            refuse!("--columns must be at least 1");
        }
        if self.annotations().len() > MAX_ANNOTATIONS {
            refuse!("a picture may have at most {MAX_ANNOTATIONS} labels, boxes and arrows");
        }
        keyframe::check(self)?;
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

    /// Whether they say where the camera is in each frame.
    pub(crate) fn flies(&self) -> bool {
        self.zoom_to.is_some() || !self.keyframes.is_empty()
    }

    pub(crate) fn has_caption(&self) -> bool {
        self.caption || self.caption_text.is_some()
    }

    pub(crate) fn has_title(&self) -> bool {
        !self.title.is_empty()
    }

    /// The pixels that the title and the caption take from a picture's height.
    pub(crate) fn strips(&self) -> u32 {
        (u32::from(self.has_title()) + u32::from(self.has_caption())) * Strip::HEIGHT
    }

    /// The boxes, arrows and labels, in the order in which they are drawn.
    pub(crate) fn annotations(&self) -> Vec<Annotation<'_>> {
        let lines =
            self.boxes.iter().map(Annotation::Box).chain(self.arrow.iter().map(Annotation::Arrow));
        lines.chain(self.label.iter().map(Annotation::Label)).collect()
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
