//! `cellarium render`

use std::ffi::OsString;
use std::path::PathBuf;

use cellarium_io::Library;
use cellarium_render::{Coloring, Options, ThemeChoice, own_name, render_panels};
use clap::{ArgAction, ArgMatches, Command, FromArgMatches, ValueHint};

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
  cellarium render glider --filmstrip -o phases.png
  cellarium render acorn -r Life -r HighLife -o both.gif  panels, in step
  cellarium render big.mc --viewport 0,0,40,30 --zoom-to all -o zoom.gif";

/// Draw a pattern as a picture or an animation
///
/// Whatever you leave out is chosen to suit the pattern: an oscillator, a spaceship or a gun gets
/// one seamless loop, and anything else runs until it settles. A line is drawn as a space-time
/// diagram. Several patterns or rules are drawn side by side.
#[derive(clap::Args)]
#[command(before_help = EXAMPLES)]
pub struct Args {
    #[arg(help = PATTERN_HELP, required = true, value_name = "PATTERN")]
    patterns: Vec<OsString>,

    /// A .gif, .png, .apng, .svg, .mp4 or .webm file; frames/%04d.png writes numbered frames
    #[arg(short, long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    output: PathBuf,

    #[command(flatten)]
    rules: Rules,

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

    /// Draw plain cells in place of a rule file's icons
    #[arg(long, help_heading = "Look")]
    no_icons: bool,

    #[command(flatten)]
    engine: EngineArgs,
}

/// The usual arguments about the rule, once for each `-r`.
struct Rules(Vec<RuleArgs>);

impl clap::Args for Rules {
    fn augment_args(command: Command) -> Command {
        RuleArgs::augment_args(command).mut_arg("rule", |rule| rule.action(ArgAction::Append))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Rules::augment_args(command)
    }
}

impl FromArgMatches for Rules {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Rules, clap::Error> {
        let rules = matches.get_many::<String>("rule");
        let rules = rules.map_or(vec![None], |rules| rules.cloned().map(Some).collect());
        let with = |rule| Ok(RuleArgs { rule, ..RuleArgs::from_arg_matches(matches)? });
        rules.into_iter().map(with).collect::<Result<_, _>>().map(Rules)
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Rules::from_arg_matches(matches).map(|rules| *self = rules)
    }
}

/// Which colors.
#[derive(clap::Args)]
pub struct LookArgs {
    /// A name from `cellarium list themes`, or a .lua plugin
    #[arg(long, help_heading = "Look")]
    theme: Option<String>,

    /// Colors by state, such as 0=black,1=#ffd700; state 0 is the background, which may be
    /// `transparent`
    #[arg(long, value_name = "STATE=COLOR,...", help_heading = "Look")]
    colors: Option<Coloring>,
}

impl LookArgs {
    /// The options, with these colors.
    pub fn apply(self, mut options: Options, library: &Library) -> Outcome<Options> {
        if let Some(name) = &self.theme {
            options.theme = Some(ThemeChoice::Custom(cellarium_lua::theme(library, name)?));
        }
        self.colors.unwrap_or_default().apply(&mut options);
        Ok(options)
    }
}

pub fn run(args: Args) -> Outcome {
    let mut options = args.look.apply(args.options, &args.rules.0[0].library())?;
    options.grid = (args.grid || args.no_grid).then_some(args.grid);
    options.icons = Some(!args.no_icons);

    let mut panels = Vec::new();
    for pattern in &args.patterns {
        if pattern == "-" && args.rules.0.len() > 1 {
            return Err(Failure::Usage(
                "standard input is read only once; for several rules, give a file".into(),
            ));
        }
        for rule in &args.rules.0 {
            let document = rule.load(pattern)?;
            let name = own_name(document.name.as_deref(), &pattern.to_string_lossy());
            panels.push((name, document.snapshot));
        }
    }
    let progress = progress::share(1);
    let summary =
        render_panels(&panels, &args.output, &options, &args.engine.options(), |done, all| {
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
