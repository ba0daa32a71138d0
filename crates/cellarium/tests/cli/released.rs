//! What worked with a release still works, and gives the same values for the same keys.
//!
//! Each folder of `tests/released` pins one release, and `tests/released/record` fills it.
//!
//! | In the folder | What |
//! |---|---|
//! | `commands` | Transcripts: commands, and what the release printed for them |
//! | `written` | Files that the release wrote, by `write.sh` |
//! | `given`, `programs` | Other input, and Lua written against the release |
//! | `shipped`, `examples` | Its scripts and plugins, and its Rust examples with `#[test]` added |
//! | `api.txt` | Its Rust API, for `.ci/api` |
//!
//! A transcript runs from top to bottom in a copy of the folder. A line that starts with `$` is a
//! shell command. Its stdout follows, indented, and then `[status N]` unless it succeeded. Other
//! lines are remarks.
//!
//! A JSON record may gain keys, and its `engine` may differ unless the command has `--engine`. If a
//! command has the word `csv`, its rows may gain columns at the end. A comment after a command can
//! allow more:
//!
//! | Comment | Allows |
//! |---|---|
//! | `# any: KEY...` | Other values for these keys, which must still be there |
//! | `# more rows` | New lines among the old ones |

use std::path::{Path, PathBuf};
use std::{fs, thread};

use serde_json::{Map, Value};

use crate::sandbox::Sandbox;

/// The examples stay as they were released, whatever later lints think of them.
#[rustfmt::skip]
#[allow(deprecated, clippy::all)]
#[path = "../released/91e95be/examples"]
mod examples_91e95be {
    mod classify;
    mod step;
    mod topology;
    mod unlisted;
}

/// One command of a transcript, and what the release did with it.
struct Recording {
    line_number: usize,
    command: String,
    stdout: Vec<String>,
    status: i32,
}

fn read_transcript(path: &Path) -> Vec<Recording> {
    let mut recordings: Vec<Recording> = Vec::new();
    for (line, line_number) in fs::read_to_string(path).unwrap().lines().zip(1..) {
        if let Some(command) = line.strip_prefix("$ ") {
            let command = command.into();
            recordings.push(Recording { line_number, command, stdout: Vec::new(), status: 0 });
        } else if let Some(printed) = line.strip_prefix("  ") {
            recordings.last_mut().unwrap().stdout.push(printed.into());
        } else if let Some(status) = line.strip_prefix("[status ") {
            recordings.last_mut().unwrap().status = status.trim_end_matches(']').parse().unwrap();
        }
    }
    assert!(!recordings.is_empty(), "{} has no commands", path.display());
    recordings
}

impl Recording {
    fn comment(&self) -> &str {
        self.command.rsplit_once("  # ").map_or("", |(_, comment)| comment)
    }

    fn allows_any_value_for(&self, key: &str) -> bool {
        let keys = self.comment().split_once("any:").map_or("", |(_, keys)| keys);
        keys.split_whitespace().any(|listed| listed == key)
            || (key == "engine" && !self.command.contains("--engine"))
    }

    /// Whether a line that is printed now says all that the released line said.
    fn accepts(&self, released: &str, now: &str) -> bool {
        let record = |line| serde_json::from_str::<Map<String, Value>>(line).ok();
        if let (Some(released), Some(now)) = (record(released), record(now)) {
            return released.iter().all(|(key, old)| {
                now.get(key).is_some_and(|new| new == old || self.allows_any_value_for(key))
            });
        }
        let is_csv = self.command.contains("csv");
        now.strip_prefix(released)
            .is_some_and(|rest| rest.is_empty() || (is_csv && rest.starts_with(',')))
    }

    /// The first way in which this stdout departs from the release's.
    fn difference(&self, stdout: &str) -> Option<String> {
        let allows_more_rows = self.comment().contains("more rows");
        let mut lines = stdout.lines();
        for released in &self.stdout {
            let now = if allows_more_rows {
                lines.find(|now| self.accepts(released, now))
            } else {
                lines.next()
            };
            if !now.is_some_and(|now| self.accepts(released, now)) {
                return Some(format!(
                    "released: {released}\nnow:      {}",
                    now.unwrap_or("(none)")
                ));
            }
        }
        lines.next().filter(|_| !allows_more_rows).map(|now| format!("a new line: {now}"))
    }

    /// Runs the command, and says what is wrong, if anything is.
    fn replay(&self, sandbox: &Sandbox) -> Option<String> {
        let run = sandbox.shell(&self.command).output().unwrap();
        let difference = if run.status.code() == Some(self.status) {
            self.difference(&String::from_utf8_lossy(&run.stdout))?
        } else {
            format!("released: exit status: {}\nnow:      {}", self.status, run.status)
        };
        Some(format!("$ {}\n{difference}\n{}", self.command, String::from_utf8_lossy(&run.stderr)))
    }
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path())
}

/// A report for each command of a transcript that no longer does what it did.
fn replay_transcript(release: &Path, transcript: &Path) -> Vec<String> {
    let sandbox = Sandbox::copy_of(release);
    let report = |recording: &Recording| {
        let problem = recording.replay(&sandbox)?;
        Some(format!("{}:{}\n{problem}", transcript.display(), recording.line_number))
    };
    read_transcript(transcript).iter().filter_map(report).collect()
}

#[test]
#[ignore = "slow in an unoptimized build"]
fn commands_do_what_they_did_in_each_release() {
    let releases = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released");
    let mut replays = Vec::new();
    for release in entries(&releases).filter(|path| path.is_dir()) {
        for transcript in entries(&release.join("commands")) {
            let release = release.clone();
            replays.push(thread::spawn(move || replay_transcript(&release, &transcript)));
        }
    }
    assert!(!replays.is_empty());
    let reports: Vec<String> = replays.into_iter().flat_map(|each| each.join().unwrap()).collect();
    assert!(reports.is_empty(), "{} commands differ:\n\n{}", reports.len(), reports.join("\n"));
}

#[test]
fn only_what_may_change_is_let_through() {
    let passes = |command: &str, released: &str, now: &str| {
        let stdout = released.lines().map(String::from).collect();
        let recording = Recording { line_number: 1, command: command.into(), stdout, status: 0 };
        recording.difference(now).is_none()
    };
    assert!(passes("run", r#"{"a":1}"#, r#"{"b":2,"a":1}"#));
    assert!(!passes("run", r#"{"a":1}"#, r#"{"a":2}"#));
    assert!(!passes("run", r#"{"a":null}"#, "{}"));
    assert!(passes("run  # any: a", r#"{"a":1}"#, r#"{"a":2}"#));
    assert!(!passes("run  # any: a", r#"{"a":1}"#, "{}"));
    assert!(passes("run", r#"{"engine":"tiles"}"#, r#"{"engine":"hashlife"}"#));
    assert!(!passes("run --engine tiles", r#"{"engine":"tiles"}"#, r#"{"engine":"hashlife"}"#));
    assert!(passes("run --format csv", "1,2", "1,2,3"));
    assert!(!passes("run --format csv", "1,2", "1,23"));
    assert!(!passes("script", "1,2", "1,2,3"));
    assert!(!passes("list", "a", "a\nb") && !passes("list", "a\nb", "a"));
    assert!(passes("list  # more rows", "a\nc", "a\nb\nc\nd"));
    assert!(!passes("list  # more rows", "a\nc", "a\nb"));
}
