//! What a group of workloads has to work with.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::job::{Job, Timing};
use crate::report::{Report, Row};
use crate::{Args, Result};

pub struct Bench {
    /// The group that is running.
    pub group: &'static str,
    args: Args,
    binary: PathBuf,
    scratch: tempfile::TempDir,
    report: Report,
    chosen: usize,
}

impl Bench {
    pub fn new(args: Args) -> Result<Bench> {
        let binary = match &args.binary {
            Some(binary) => binary.canonicalize()?,
            None if args.list => PathBuf::new(),
            None => build()?,
        };
        let (scratch, report) = (tempfile::tempdir()?, Report::default());
        Ok(Bench { group: "", args, binary, scratch, report, chosen: 0 })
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

    pub fn allows_lifelib(&self) -> bool {
        !self.args.no_lifelib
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

    /// Prints a result.
    pub fn report(&mut self, row: Row) {
        self.report.print(self.group, row);
    }

    pub fn finish(self) -> Result {
        match self.report.missed {
            _ if self.chosen == 0 => Err("no workload matches; see --list".into()),
            1.. if self.args.strict => {
                Err(format!("targets missed: {}", self.report.missed).into())
            }
            _ => Ok(()),
        }
    }
}

/// Makes the plain release build and says where it is.
fn build() -> Result<PathBuf> {
    let built = Command::new(env!("CARGO"))
        .args(
            "build --release --package cellarium --message-format json-render-diagnostics"
                .split(' '),
        )
        .current_dir(Path::new(env!("CARGO_MANIFEST_DIR")))
        .stderr(Stdio::inherit())
        .output()?;
    let executable = |line: &str| {
        Some(serde_json::from_str::<serde_json::Value>(line).ok()?["executable"].as_str()?.into())
    };
    let binary = String::from_utf8_lossy(&built.stdout).lines().find_map(executable);
    Ok(binary.filter(|_| built.status.success()).ok_or("the release build failed")?)
}
