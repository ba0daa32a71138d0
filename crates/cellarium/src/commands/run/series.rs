//! Population, bounding box and the count of each state against time.

use std::io;
use std::path::{Path, PathBuf};

use cellarium_core::{BigUint, Integer};
use cellarium_engine::{Summary, World};
use cellarium_io::output::{self, Output};
use cellarium_io::records::{Format, Records};
use cellarium_render::plot;
use clap::ValueHint;
use num_traits::ToPrimitive;
use serde::Serialize;

use crate::arguments::big_count;
use crate::failure::Outcome;
use crate::signals::despite_reader;

/// By default a run up to this long is sampled at every generation.
const EVERY_GENERATION: u32 = 10_000;

/// A longer one is sampled at most 2 to this power times.
const SAMPLES_EXPONENT: u64 = 10;

/// A plot keeps at most this many samples, evenly spread.
const MAX_PLOTTED: usize = 1 << 15;

/// A plot of a finite grid has a line for each state, if there are at most this many.
const MAX_STATES_PLOTTED: usize = 8;

#[derive(Serialize)]
struct Sample {
    generation: Integer,
    population: Integer,
    x: Option<Integer>,
    y: Option<Integer>,
    width: Option<Integer>,
    height: Option<Integer>,
    /// `state_0` and so on, if there are more than two.
    #[serde(flatten)]
    counts: serde_json::Map<String, serde_json::Value>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Over time")]
#[command(group = clap::ArgGroup::new("over_time").multiple(true))]
pub struct SeriesArgs {
    /// Write the population, the bounding box and, if there are over two states, their counts against time to a CSV file, or - for stdout
    #[arg(long, value_name = "FILE", group = "over_time", value_hint = ValueHint::FilePath)]
    pub series: Option<PathBuf>,

    /// Draw them to a .png or .svg file
    #[arg(long, value_name = "FILE", group = "over_time", value_hint = ValueHint::FilePath)]
    pub plot: Option<PathBuf>,

    /// Sample every N generations [default: 1, or about 1,000 samples past 10,000 generations]
    #[arg(long, value_name = "N", value_parser = positive, requires = "over_time")]
    step: Option<BigUint>,

    /// Sample after 1, 2, 4, 8, ... generations, and plot on logarithmic axes
    #[arg(long, conflicts_with = "step", requires = "over_time")]
    doubling: bool,
}

fn positive(text: &str) -> Result<BigUint, String> {
    Some(big_count(text)?).filter(|count| count.bits() > 0).ok_or("it must be at least 1".into())
}

pub struct Series<'a> {
    args: &'a SeriesArgs,
    table: Option<Records<Output>>,
    /// What stopped the table.
    failure: Option<io::Error>,
    /// The generation and the value of each line, for one sample in every `thinning`.
    plotted: Vec<(f64, Vec<f64>)>,
    lines: Vec<String>,
    thinning: u64,
    samples: u64,
}

impl Series<'_> {
    /// `None` if none is asked for.
    pub fn new(args: &SeriesArgs) -> Outcome<Option<Series<'_>>> {
        if let Some(path) = &args.plot {
            plot::check_format(path)?;
            output::check(path)?;
        }
        let open =
            |path: &Path| Output::create(if path == "-" { Path::new("/dev/stdout") } else { path });
        let table = args.series.as_deref().map(open).transpose()?;
        let table = table.map(|output| Records::new(Format::Csv, output));
        let series = Series {
            args,
            table,
            failure: None,
            plotted: Vec::new(),
            lines: Vec::new(),
            thinning: 1,
            samples: 0,
        };
        Ok((args.series.is_some() || args.plot.is_some()).then_some(series))
    }

    /// When the sample after the one at `done` is due, in a run of `total` generations.
    pub fn next(&self, done: &BigUint, total: &BigUint) -> BigUint {
        let one = BigUint::from(1u8);
        let step = match &self.args.step {
            Some(step) => step.clone(),
            None if self.args.doubling => done.clone().max(one),
            None if *total <= EVERY_GENERATION.into() => one,
            // HashLife takes a power of two in one leap.
            None => one << ((total - 1u8).bits() - SAMPLES_EXPONENT),
        };
        (done + step).min(total.clone())
    }

    /// Takes a sample, and says whether it is worth going on.
    pub fn add(&mut self, world: &World) -> bool {
        let Summary { generation, population, x, y, width, height, .. } = world.summary();
        let (states, grid) =
            (world.automaton().rule().states(), world.automaton().topology().size());
        let counts = if states > 2 { world.counts() } else { Vec::new() };
        if self.plotted.len() == MAX_PLOTTED {
            self.plotted = self.plotted.iter().step_by(2).cloned().collect();
            self.thinning *= 2;
        }
        if self.samples.is_multiple_of(self.thinning) {
            let float =
                |value: Option<&Integer>| value.and_then(|value| value.0.to_f64()).unwrap_or(0.0);
            let mut lines = vec![("population".into(), float(Some(&population)))];
            if grid.is_finite() && (3..=MAX_STATES_PLOTTED).contains(&states) {
                let count =
                    |state: usize| counts[state].as_ref().and_then(BigUint::to_f64).unwrap_or(0.0);
                lines = (0..states).map(|state| (format!("state {state}"), count(state))).collect();
            } else {
                lines.extend(
                    [("width", &width), ("height", &height)]
                        .map(|(name, it)| (name.into(), float(it.as_ref()))),
                );
            }
            let values;
            (self.lines, values) = lines.into_iter().unzip();
            self.plotted.push((float(Some(&generation)), values));
        }
        let column = |(state, count): (usize, Option<BigUint>)| {
            (format!("state_{state}"), serde_json::json!(count.map(Integer::from)))
        };
        let counts = counts.into_iter().enumerate().map(column).collect();
        let sample = Sample { generation, population, x, y, width, height, counts };
        self.samples += 1;
        self.failure =
            self.table.as_mut().and_then(|table| despite_reader(table.write(&sample)).err());
        self.failure.is_none()
    }

    pub fn finish(self, title: &str) -> Outcome {
        self.failure.map_or(Ok(()), Err)?;
        if let Some(table) = self.table {
            despite_reader(table.finish().and_then(Output::commit))?;
        }
        let Some(path) = &self.args.plot else { return Ok(()) };
        let line = |(index, name): (usize, &String)| {
            plot::Series::new(
                name,
                self.plotted.iter().map(|(at, values)| (*at, values[index])).collect(),
            )
        };
        let lines: Vec<_> = self.lines.iter().enumerate().map(line).collect();
        let mut options = plot::Options::default();
        options.title = Some(title.into());
        (options.x_label, options.y_label) = (Some("generation".into()), Some("cells".into()));
        (options.log_x, options.log_y) = (self.args.doubling, self.args.doubling);
        Ok(plot::plot(&lines, path, &options)?)
    }
}
