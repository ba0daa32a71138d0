//! Population and bounding box against time.

use std::io;
use std::path::{Path, PathBuf};

use cellarium_core::{BigUint, Integer};
use cellarium_engine::World;
use cellarium_io::output::{self, Output};
use cellarium_io::records::{Format, Records};
use cellarium_render::plot;
use clap::ValueHint;
use num_traits::ToPrimitive;

use crate::arguments::big_count;
use crate::failure::Outcome;
use crate::signals::despite_reader;

/// By default a run up to this long is sampled at every generation.
const EVERY_GENERATION: u32 = 10_000;

/// A longer one is sampled at most 2 to this power times.
const SAMPLES_EXPONENT: u64 = 10;

/// A plot keeps at most this many samples, evenly spread.
const MAX_PLOTTED: usize = 1 << 15;

const COLUMNS: [&str; 6] = ["generation", "population", "x", "y", "width", "height"];

#[derive(clap::Args)]
#[command(next_help_heading = "Over time")]
#[command(group = clap::ArgGroup::new("over_time").multiple(true))]
pub struct SeriesArgs {
    /// Write the population and bounding box against time to a CSV file, or - for stdout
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
    /// The generation, population, width and height of one sample in every `thinning`.
    plotted: Vec<[f64; 4]>,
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
        let table = table.map(|output| Records::new(Format::Csv, output).columns(COLUMNS));
        let series =
            Series { args, table, failure: None, plotted: Vec::new(), thinning: 1, samples: 0 };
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
        let summary = world.summary();
        if self.plotted.len() == MAX_PLOTTED {
            self.plotted = self.plotted.iter().step_by(2).copied().collect();
            self.thinning *= 2;
        }
        if self.samples.is_multiple_of(self.thinning) {
            let (width, height) = (summary.width.as_ref(), summary.height.as_ref());
            let values = [Some(&summary.generation), Some(&summary.population), width, height];
            let float = |value: Option<&Integer>| value.and_then(|value| value.0.to_f64());
            self.plotted.push(values.map(|value| float(value).unwrap_or(0.0)));
        }
        self.samples += 1;
        self.failure =
            self.table.as_mut().and_then(|table| despite_reader(table.write(&summary)).err());
        self.failure.is_none()
    }

    pub fn finish(self, title: &str) -> Outcome {
        self.failure.map_or(Ok(()), Err)?;
        if let Some(table) = self.table {
            despite_reader(table.finish().and_then(Output::commit))?;
        }
        let Some(path) = &self.args.plot else { return Ok(()) };
        let lines = [(1, "population"), (2, "width"), (3, "height")].map(|(column, name)| {
            plot::Series::new(name, self.plotted.iter().map(|row| (row[0], row[column])).collect())
        });
        let mut options = plot::Options::default();
        options.title = Some(title.into());
        (options.x_label, options.y_label) = (Some("generation".into()), Some("cells".into()));
        (options.log_x, options.log_y) = (self.args.doubling, self.args.doubling);
        Ok(plot::plot(&lines, path, &options)?)
    }
}
