//! `cellarium render`

use std::ffi::OsString;
use std::path::PathBuf;

use cellarium_core::{BigUint, Integer};
use cellarium_notation::Library;
use cellarium_render::{CameraMode, Colors, Options, Size, ThemeChoice, Viewport, render};
use clap::ValueHint;

use crate::arguments::{EngineArgs, FormatArgs, PATTERN_HELP, RuleArgs, big_count, one_of};
use crate::failure::Outcome;
use crate::progress::Progress;

const EXAMPLES: &str = "\
Examples:
  cellarium render lwss -o lwss.gif                       one seamless loop, tracked
  cellarium render gosper-glider-gun -o gun.gif --theme neon --trails
  cellarium render acorn -g 5206 -o ash.png               a still of that generation
  cellarium render soup:64x64 -t torus:64x64 -g 500 --age --caption -o soup.mp4
  cellarium render pulsar -o frames/%04d.png              a file for each frame
  cellarium render glider --filmstrip -o phases.png";

/// Draw a pattern as a picture or an animation
///
/// Whatever you leave out is chosen to suit the pattern: an oscillator, a spaceship or a gun gets
/// one seamless loop, and anything else runs until it settles.
#[derive(clap::Args)]
#[command(before_help = EXAMPLES)]
pub struct Args {
    #[arg(help = PATTERN_HELP)]
    pattern: OsString,

    /// A .gif, .png, .apng, .svg, .mp4 or .webm file; frames/%04d.png writes numbered frames
    #[arg(short, long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    output: PathBuf,

    /// Lay the frames side by side in one .png
    #[arg(long)]
    filmstrip: bool,

    #[command(flatten)]
    rule: RuleArgs,

    #[command(flatten)]
    format: FormatArgs,

    /// Run this many generations before the first frame
    #[arg(long, value_name = "N", value_parser = big_count, help_heading = "Time")]
    start: Option<BigUint>,

    /// Show this many more generations; a still shows the last [default: one loop, or until it
    /// settles]
    #[arg(short, long, value_name = "N", value_parser = big_count, help_heading = "Time")]
    generations: Option<BigUint>,

    /// Generations from one frame to the next
    #[arg(long, value_name = "N", value_parser = big_count, help_heading = "Time")]
    step: Option<BigUint>,

    /// Frames a second
    #[arg(long, value_name = "RATE", help_heading = "Time")]
    fps: Option<f64>,

    /// Pixels from one cell to the next
    #[arg(long, value_name = "PIXELS", help_heading = "Framing")]
    cell_size: Option<u32>,

    /// The picture's size in pixels
    #[arg(long, value_name = "WxH", help_heading = "Framing")]
    size: Option<Size>,

    /// The cells to show
    #[arg(long, value_name = "X,Y,W,H", allow_hyphen_values = true, help_heading = "Framing")]
    viewport: Option<Viewport>,

    /// Stay put, zoom to keep everything in view, or move with the pattern [default: track for a
    /// spaceship, otherwise fixed]
    #[arg(long, help_heading = "Framing")]
    #[arg(value_parser = one_of::<CameraMode>(&["fixed", "fit", "track"]))]
    camera: Option<CameraMode>,

    /// Cells of space around the pattern
    #[arg(long, value_name = "CELLS", help_heading = "Framing")]
    margin: Option<u32>,

    #[command(flatten)]
    look: LookArgs,

    /// Draw grid lines [default: from 6 pixels a cell]
    #[arg(long, overrides_with = "no_grid", help_heading = "Look")]
    grid: bool,

    /// Draw no grid lines
    #[arg(long, help_heading = "Look")]
    no_grid: bool,

    /// Write the generation and population under the picture
    #[arg(long, help_heading = "Look")]
    caption: bool,

    /// Color live cells by age
    #[arg(long, help_heading = "Look")]
    age: bool,

    /// Let dead cells leave fading trails
    #[arg(long, help_heading = "Look")]
    trails: bool,

    #[command(flatten)]
    engine: EngineArgs,
}

/// Which colors.
#[derive(clap::Args)]
pub struct LookArgs {
    /// A name from `cellarium list themes`, or a .lua plugin
    #[arg(long, help_heading = "Look")]
    theme: Option<String>,

    /// Colors by state, such as 0=black,1=#ffd700; state 0 is the background
    #[arg(long, value_name = "STATE=COLOR,...", help_heading = "Look")]
    colors: Option<Colors>,
}

impl LookArgs {
    /// Options with these colors, and defaults for all else.
    pub fn options(self, library: &Library) -> Outcome<Options> {
        let mut options = Options::default();
        if let Some(name) = &self.theme {
            options.theme = Some(ThemeChoice::Custom(cellarium_lua::theme(library, name)?));
        }
        options.colors = self.colors.unwrap_or_default();
        Ok(options)
    }
}

pub fn run(args: Args) -> Outcome {
    let mut options = args.look.options(&args.rule.library())?;
    options.start = args.start.map(Integer::from);
    options.generations = args.generations.map(Integer::from);
    options.step = args.step.map(Integer::from);
    options.fps = args.fps;
    options.cell_size = args.cell_size;
    options.size = args.size;
    options.viewport = args.viewport;
    options.camera = args.camera;
    options.margin = args.margin;
    options.grid = (args.grid || args.no_grid).then_some(args.grid);
    options.caption = args.caption;
    options.age = args.age;
    options.trails = args.trails;
    options.filmstrip = args.filmstrip;

    let start = args.rule.load(&args.pattern)?.snapshot;
    let progress = Progress::share(1);
    let summary = render(&start, &args.output, &options, &args.engine.options(), |done, all| {
        progress.set_length(all);
        progress.set_position(done);
    })?;
    drop(progress);
    args.format.print(&summary)
}
