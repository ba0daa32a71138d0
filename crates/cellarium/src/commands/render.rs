//! `cellarium render`

use std::ffi::OsString;
use std::path::PathBuf;

use cellarium_io::Library;
use cellarium_render::{Colors, Options, ThemeChoice, render};
use clap::ValueHint;

use crate::arguments::{EngineArgs, FormatArgs, PATTERN_HELP, RuleArgs};
use crate::failure::{Failure, Outcome};
use crate::progress;

const EXAMPLES: &str = "\
Examples:
  cellarium render lwss -o lwss.gif                       one seamless loop, tracked
  cellarium render gosper-glider-gun -o gun.gif --theme neon --trails
  cellarium render acorn -g 5206 -o ash.png               a still of that generation
  cellarium render soup:64x64 -t torus:64x64 -g 500 --age --caption -o soup.mp4
  cellarium render 'o!' -r Rule30 -o rule30.png           a space-time diagram
  cellarium render pulsar -o frames/%04d.png              a file for each frame
  cellarium render glider --filmstrip -o phases.png";

/// Draw a pattern as a picture or an animation
///
/// Whatever you leave out is chosen to suit the pattern: an oscillator, a spaceship or a gun gets
/// one seamless loop, and anything else runs until it settles. A line is drawn as a space-time
/// diagram.
#[derive(clap::Args)]
#[command(before_help = EXAMPLES)]
pub struct Args {
    #[arg(help = PATTERN_HELP)]
    pattern: OsString,

    /// A .gif, .png, .apng, .svg, .mp4 or .webm file; frames/%04d.png writes numbered frames
    #[arg(short, long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    output: PathBuf,

    #[command(flatten)]
    rule: RuleArgs,

    #[command(flatten)]
    format: FormatArgs,

    #[command(flatten)]
    options: Options,

    #[command(flatten)]
    look: LookArgs,

    /// Draw grid lines [default: from 6 pixels a cell]
    #[arg(long, overrides_with = "no_grid", help_heading = "Look")]
    grid: bool,

    /// Draw no grid lines
    #[arg(long, help_heading = "Look")]
    no_grid: bool,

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
    /// The options, with these colors.
    pub fn apply(self, mut options: Options, library: &Library) -> Outcome<Options> {
        if let Some(name) = &self.theme {
            options.theme = Some(ThemeChoice::Custom(cellarium_lua::theme(library, name)?));
        }
        options.colors = self.colors.unwrap_or_default();
        Ok(options)
    }
}

pub fn run(args: Args) -> Outcome {
    let mut options = args.look.apply(args.options, &args.rule.library())?;
    options.grid = (args.grid || args.no_grid).then_some(args.grid);

    let start = args.rule.load(&args.pattern)?.snapshot;
    let progress = progress::share(1);
    let summary = render(&start, &args.output, &options, &args.engine.options(), |done, all| {
        progress.set_length(all);
        progress.set_position(done);
    })
    .map_err(|error| match error {
        cellarium_render::Error::Engine(cellarium_engine::Error::Irreversible { .. }) => {
            Failure::Usage(error.to_string())
        }
        other => other.into(),
    })?;
    drop(progress);
    args.format.print(&summary)
}
