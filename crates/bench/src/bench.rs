//! What a group of workloads has to work with.

use std::ffi::OsStr;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use crate::job::{Job, Timing, agree};
use crate::report::{Row, print_header};
use crate::{Args, Result};

pub struct Bench {
    /// The group that is running.
    pub group: &'static str,
    pub args: Args,
    binary: PathBuf,
    scratch: tempfile::TempDir,
    /// For each row so far, whether it met its target.
    met: Vec<bool>,
    chosen: usize,
}

impl Bench {
    pub fn new(args: Args) -> Result<Bench> {
        let binary = match &args.binary {
            Some(binary) => binary.canonicalize()?,
            None if args.list => PathBuf::new(),
            None => build()?,
        };
        Ok(Bench {
            group: "",
            args,
            binary,
            scratch: tempfile::tempdir()?,
            met: Vec::new(),
            chosen: 0,
        })
    }

    /// Whether to run this workload of the present group. Ask before making its inputs.
    pub fn wants(&mut self, name: &str) -> bool {
        let (name, filters) = (format!("{}/{name}", self.group), &self.args.filters);
        let chosen = filters.is_empty() || filters.iter().any(|filter| name.contains(filter));
        self.chosen += usize::from(chosen);
        if chosen && self.args.list {
            println!("{name}");
        }
        chosen && !self.args.list
    }

    /// A path in the scratch folder, in which jobs run.
    pub fn path(&self, name: &str) -> PathBuf {
        self.scratch.path().join(name)
    }

    /// A path in Golly's data folder.
    pub fn golly(&self, name: &str) -> PathBuf {
        self.args.golly.join(name)
    }

    /// The binary with these arguments, split at spaces.
    pub fn cellarium(&self, arguments: &str) -> Job {
        self.program(&self.binary).args(arguments)
    }

    /// Any other program.
    pub fn program(&self, program: impl AsRef<OsStr>) -> Job {
        Job::new(program, self.scratch.path())
    }

    /// Runs the jobs in turn, several times over, and gives each one's medians.
    pub fn time<const N: usize>(&self, jobs: [Job; N]) -> Result<[Timing; N]> {
        let timings = self.time_all(&jobs, 1)?;
        Ok(timings.try_into().unwrap_or_else(|_| unreachable!("one timing for each job")))
    }

    /// Likewise, with `factor` times as many runs.
    pub fn time_all(&self, jobs: &[Job], factor: usize) -> Result<Vec<Timing>> {
        let mut runs: Vec<Vec<Timing>> = vec![Vec::new(); jobs.len()];
        for _ in 0..factor * self.args.runs.get() {
            for (job, runs) in jobs.iter().zip(&mut runs) {
                let mut timing = job.run()?;
                // Only the first output is read, and the others would swell later jobs' peaks.
                if !runs.is_empty() {
                    timing.stdout = String::new();
                }
                runs.push(timing);
            }
        }
        Ok(runs.into_iter().map(Timing::median).collect())
    }

    /// Times a job with two threads beside the same with one. They must print the same.
    pub fn compare_threads(&mut self, name: &str, job: Job) -> Result {
        let [two, one] = self.time([job.clone().threads(2), job.threads(1)])?;
        agree(name, [two.stdout == one.stdout, true])?;
        let mut row = Row::new(name, two.wall, "one thread", one.wall, "s");
        row.peak = Some(two.peak);
        self.report(row.faster(1.7).note("wall time"));
        Ok(())
    }

    /// Times a job, and then the same at ten times the size.
    pub fn compare_sizes(&mut self, name: &str, jobs: [Job; 2]) -> Result {
        let [small, large] = self.time(jobs)?;
        let note = format!("{:.0} MB for the tenth", small.peak);
        self.report(Row::cpu(name, &large, "a tenth", &small).within(12.0).note(note));
        Ok(())
    }

    /// Prints a result.
    pub fn report(&mut self, row: Row) {
        if self.met.is_empty() {
            print_header();
        }
        self.met.push(row.print(self.group));
    }

    pub fn finish(self) -> Result {
        match self.met.iter().filter(|&&met| !met).count() {
            _ if self.chosen == 0 => Err("no workload matches; see --list".into()),
            missed @ 1.. if self.args.strict => Err(format!("targets missed: {missed}").into()),
            _ => Ok(()),
        }
    }
}

/// Makes the plain release build and says where it is.
fn build() -> Result<PathBuf> {
    let arguments = "build --release --package cellarium --message-format json-render-diagnostics";
    let built = Command::new(env!("CARGO"))
        .args(arguments.split(' '))
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        .stderr(Stdio::inherit())
        .output()?;
    let executable = |line: &str| {
        Some(serde_json::from_str::<serde_json::Value>(line).ok()?["executable"].as_str()?.into())
    };
    let binary = String::from_utf8_lossy(&built.stdout).lines().find_map(executable);
    Ok(binary.filter(|_| built.status.success()).ok_or("the release build failed")?)
}
