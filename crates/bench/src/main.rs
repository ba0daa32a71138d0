//! Times the `cellarium` binary beside its peers, as whole processes.
//!
//! A machine's speed drifts, so every figure is a ratio between jobs that take turns in one run,
//! and none is printed unless the jobs' answers agree.

mod bench;
mod groups;
mod inputs;
mod job;
mod league;
mod peers;
mod report;

use std::path::PathBuf;
use std::process::ExitCode;

use bench::Bench;
use clap::Parser;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

const EXAMPLES: &str = "\
Examples:
  cargo run -p cellarium-bench
  cargo run -p cellarium-bench -- stepping/ jumps/turing --runs 5";

/// Time Cellarium beside its peers
#[derive(Parser)]
#[command(before_help = EXAMPLES)]
struct Args {
    /// Run only the workloads whose GROUP/NAME contains one of these
    filters: Vec<String>,
    /// Print the names of the workloads and run none
    #[arg(long)]
    list: bool,
    /// How many times to run each job; the median counts
    #[arg(long, default_value = "3")]
    runs: std::num::NonZeroUsize,
    /// The binary to time [default: a release build, made now]
    #[arg(long)]
    binary: Option<PathBuf>,
    /// Golly's data folder
    #[arg(long, default_value = "/usr/share/golly")]
    golly: PathBuf,
    /// The conformance data, whose `published/golly-5.1` is a second collection
    #[arg(long)]
    conformance: Option<PathBuf>,
    /// Take only every Nth file of a collection, and every Nth sampled rule
    #[arg(long, default_value = "1", value_name = "N")]
    every: std::num::NonZeroUsize,
    /// Leave lifelib out even if it is installed; it compiles each rule first, which takes minutes
    #[arg(long)]
    no_lifelib: bool,
    /// Fail if a target is missed
    #[arg(long)]
    strict: bool,
}

fn main() -> ExitCode {
    run(Args::parse()).map(|()| ExitCode::SUCCESS).unwrap_or_else(|error| {
        eprintln!("error: {error}");
        ExitCode::FAILURE
    })
}

fn run(args: Args) -> Result {
    let mut bench = Bench::new(args)?;
    for &(group, run) in groups::ALL {
        bench.group = group;
        run(&mut bench)?;
    }
    bench.finish()
}
