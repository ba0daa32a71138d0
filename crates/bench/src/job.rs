//! Running one process and seeing what it cost.

use std::ffi::{OsStr, OsString};
use std::fmt::Debug;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use crate::Result;

/// A command line.
#[derive(Clone, Debug)]
pub struct Job {
    words: Vec<OsString>,
    folder: PathBuf,
    clocks_itself: bool,
}

/// What a job printed and cost.
#[derive(Clone, Debug)]
pub struct Timing {
    /// Seconds of processor time, the system's included.
    pub cpu: f64,
    /// Seconds from start to end.
    pub wall: f64,
    /// The most memory held, in megabytes.
    pub peak: f64,
    pub stdout: String,
}

impl Job {
    pub fn new(program: impl AsRef<OsStr>, folder: &Path) -> Job {
        Job { words: vec![program.as_ref().into()], folder: folder.into(), clocks_itself: false }
    }

    /// Adds one argument.
    pub fn arg(mut self, argument: impl AsRef<OsStr>) -> Job {
        self.words.push(argument.as_ref().into());
        self
    }

    /// Adds arguments, split at spaces.
    pub fn args(self, arguments: &str) -> Job {
        arguments.split_whitespace().fold(self, Job::arg)
    }

    /// Tells Cellarium how many threads to use.
    pub fn threads(self, count: usize) -> Job {
        self.args(&format!("--threads {count}"))
    }

    /// For a job that prints `seconds N`, to leave out an interpreter's or compiler's time.
    pub fn clocking_itself(self) -> Job {
        Job { clocks_itself: true, ..self }
    }

    /// The job without its output, which would swell this process and so its children's peaks.
    pub fn silent(self) -> Job {
        self.in_shell("exec \"$@\" >/dev/null")
    }

    /// The job, made to fail once it has run for this long.
    pub fn within(self, seconds: f64) -> Job {
        self.in_shell(&format!("exec timeout {:.4} \"$@\"", seconds.max(1e-3)))
    }

    fn in_shell(self, line: &str) -> Job {
        let shell = Job::new("sh", &self.folder).arg("-c").arg(line).arg("sh");
        self.words.iter().fold(shell, Job::arg)
    }

    pub fn run(&self) -> Result<Timing> {
        let line = self.words.join(" ".as_ref()).display().to_string();
        let errors = self.folder.join("stderr");
        let mut command = Command::new(&self.words[0]);
        command.args(&self.words[1..]).current_dir(&self.folder);
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(std::fs::File::create(&errors)?);

        // A child's peak memory starts from this process's, which Linux lets us reset.
        let _ = std::fs::write("/proc/self/clear_refs", "5");
        let started = Instant::now();
        let mut child = command.spawn().map_err(|error| format!("{line}: {error}"))?;
        let mut stdout = String::new();
        child.stdout.take().ok_or("no stdout")?.read_to_string(&mut stdout)?;
        let (status, usage) = wait(child.id())?;
        let wall = started.elapsed().as_secs_f64();
        if status != 0 {
            let complaint = std::fs::read_to_string(errors)?;
            return Err(format!("{line} failed\n{complaint}").into());
        }

        let seconds = |time: libc::timeval| time.tv_sec as f64 + time.tv_usec as f64 / 1e6;
        let cpu = if self.clocks_itself {
            let printed = stdout.lines().find_map(|line| line.strip_prefix("seconds "));
            printed.ok_or("the job did not print its time")?.parse()?
        } else {
            seconds(usage.ru_utime) + seconds(usage.ru_stime)
        };
        let per_megabyte = if cfg!(target_os = "macos") { 1 << 20 } else { 1 << 10 };
        Ok(Timing { cpu, wall, peak: usage.ru_maxrss as f64 / f64::from(per_megabyte), stdout })
    }
}

/// The standard library does not say what a child used.
#[expect(unsafe_code)]
fn wait(child: u32) -> std::io::Result<(i32, libc::rusage)> {
    let mut status = 0;
    // SAFETY: zeros are a valid `rusage`, and both pointers are to locals that outlive the call.
    unsafe {
        let mut usage = std::mem::zeroed();
        match libc::wait4(child as i32, &mut status, 0, &mut usage) {
            -1 => Err(std::io::Error::last_os_error()),
            _ => Ok((status, usage)),
        }
    }
}

impl Timing {
    pub fn median(mut runs: Vec<Timing>) -> Timing {
        let median = |measure: fn(&Timing) -> f64| {
            let mut values: Vec<f64> = runs.iter().map(measure).collect();
            values.sort_by(f64::total_cmp);
            (values[(values.len() - 1) / 2] + values[values.len() / 2]) / 2.0
        };
        let (cpu, wall, peak) = (median(|it| it.cpu), median(|it| it.wall), median(|it| it.peak));
        Timing { cpu, wall, peak, ..runs.swap_remove(0) }
    }

    /// The population in the last line that Cellarium printed as JSON, or a peer as `N: P`.
    pub fn population(&self) -> Result<String> {
        let line = self.stdout.lines().last().unwrap_or_default();
        let text = match serde_json::from_str::<serde_json::Value>(line) {
            Ok(record) => record["population"].to_string(),
            Err(_) => line.split_once(": ").unwrap_or_default().1.into(),
        };
        let digits = text.replace(['"', ','], "");
        digits.parse::<u128>().map_err(|_| format!("no population in `{line}`"))?;
        Ok(digits)
    }
}

/// Fails unless the two answers to the workload `name` are the same.
pub fn agree<T: PartialEq + Debug>(name: &str, answers: [T; 2]) -> Result {
    match answers[0] == answers[1] {
        true => Ok(()),
        false => Err(format!("{name}: the answers differ: {answers:?}").into()),
    }
}
