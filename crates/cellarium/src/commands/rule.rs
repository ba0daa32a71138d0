//! `cellarium rule`

use std::io::Write;
use std::path::PathBuf;

use cellarium_io::records::Format;
use cellarium_io::{export_rule, output};
use cellarium_notation::names::has_extension;
use cellarium_notation::rule::explain::Explanation;
use clap::ValueHint;

use crate::arguments::{FormatArgs, PathArgs};
use crate::failure::{Failure, Outcome};
use crate::terminal::{self, Stdout};

const EXAMPLES: &str = "\
Examples:
  cellarium rule HighLife
  cellarium rule b2nic/s23 --format json      the canonical form, for a script
  cellarium rule B2/S34 -t hex-torus:30x20
  cellarium rule mine.lua -o Mine.rule        the same rule, for Golly";

/// Explain a rule, or export it for Golly
#[derive(clap::Args)]
#[command(before_help = EXAMPLES)]
pub struct Args {
    /// A rule (B36/S23), a name (HighLife), or a .rule or .lua file
    rule: String,

    /// The grid, as for run
    #[arg(short, long)]
    topology: Option<String>,

    /// Write the rule as a Golly .rule file instead; - prints it
    #[arg(short, long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    output: Option<PathBuf>,

    #[command(flatten)]
    path: PathArgs,

    #[command(flatten)]
    format: FormatArgs,
}

pub fn run(args: Args) -> Outcome {
    let library = args.path.library();
    let automaton = library.automaton(&args.rule, args.topology.as_deref())?;
    let Some(path) = args.output else {
        return explain(library.explain(&automaton), &args.format);
    };

    let rule = automaton.rule();
    if !automaton.topology().size().is_unbounded() {
        terminal::warn("a rule file has no grid; put that after the rule's name in Golly");
    }
    if path.as_os_str() == "-" {
        return Ok(Stdout.write_all(export_rule(rule)?.as_bytes())?);
    }
    if !has_extension(&path, &["rule"]) {
        return Err(Failure::Usage("the output's name must end in .rule".into()));
    }
    if output::identity(&path) == output::identity(args.rule.as_ref()) {
        let message = "the export would replace the rule's own file; give it another name";
        return Err(Failure::Usage(message.into()));
    }
    Ok(cellarium_io::save_rule(rule, &path)?)
}

fn explain(mut explanation: Explanation, format: &FormatArgs) -> Outcome {
    if format.format != Format::Text {
        return format.print(&explanation);
    }
    let sentences = std::mem::take(&mut explanation.transitions);
    format.print(&explanation)?;
    Ok(writeln!(Stdout, "\n{}", sentences.join("\n"))?)
}
