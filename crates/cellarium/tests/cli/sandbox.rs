//! A scratch folder to run the binary in.

use std::path::{Path, PathBuf};
use std::process::{Child, Stdio};
use std::time::Duration;
use std::{env, fs, process};

use serde_json::Value;

/// Long enough for a busy machine; it only keeps a hang from stalling the suite.
const TIMEOUT: Duration = Duration::from_secs(120);

/// An empty folder, removed when dropped. Arguments are given as one string and split at spaces.
pub struct Sandbox(tempfile::TempDir);

impl Sandbox {
    pub fn new() -> Sandbox {
        Sandbox(tempfile::tempdir().unwrap())
    }

    /// A sandbox with a copy of all that is in a folder.
    pub fn copy_of(folder: &Path) -> Sandbox {
        let sandbox = Sandbox::new();
        copy_folder(folder, sandbox.0.path());
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Makes a file, and the folders on the way to it.
    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The binary, ready for more arguments, stdin or variables.
    pub fn command(&self, arguments: &str) -> assert_cmd::Command {
        let mut command = assert_cmd::Command::from_std(self.process(arguments));
        command.timeout(TIMEOUT);
        command
    }

    /// Shell commands that stop at the first failure, with the binary on their `PATH`.
    pub fn shell(&self, code: &str) -> assert_cmd::Command {
        let ours = Path::new(env!("CARGO_BIN_EXE_cellarium")).parent().unwrap().to_owned();
        let others = env::var_os("PATH").unwrap();
        let path = env::join_paths([ours].into_iter().chain(env::split_paths(&others))).unwrap();
        let mut command = assert_cmd::Command::new("sh");
        command.args(["-ec", code]).current_dir(&self.0).timeout(TIMEOUT);
        command.env("PATH", path).env("LC_ALL", "C");
        command.env_remove("CELLARIUM_PATH").env_remove("CLICOLOR_FORCE");
        command
    }

    /// Starts the binary with all three streams piped.
    pub fn spawn(&self, arguments: &str) -> Child {
        let mut command = self.process(arguments);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    }

    fn process(&self, arguments: &str) -> process::Command {
        let mut command = process::Command::new(env!("CARGO_BIN_EXE_cellarium"));
        command.args(arguments.split_whitespace()).current_dir(&self.0);
        command.env_remove("CELLARIUM_PATH").env_remove("CLICOLOR_FORCE");
        command
    }

    /// The stdout of a run that must succeed.
    #[track_caller]
    pub fn succeeds(&self, arguments: &str) -> String {
        let run = self.command(arguments).assert().success();
        String::from_utf8_lossy(&run.get_output().stdout).into()
    }

    /// The stderr of a run that must succeed.
    #[track_caller]
    pub fn warnings(&self, arguments: &str) -> String {
        self.fails(0, arguments)
    }

    /// The stderr of a run that must end with `status`.
    #[track_caller]
    pub fn fails(&self, status: i32, arguments: &str) -> String {
        let run = self.command(arguments).assert().code(status);
        String::from_utf8_lossy(&run.get_output().stderr).into()
    }

    /// The records that a successful run prints with `--format json`.
    #[track_caller]
    pub fn records(&self, arguments: &str) -> Vec<Value> {
        json_lines(&self.succeeds(&format!("{arguments} --format json")))
    }

    /// The only record.
    #[track_caller]
    pub fn record(&self, arguments: &str) -> Value {
        let [record] = self.records(arguments).try_into().expect("one record");
        record
    }
}

fn copy_folder(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let (path, copy) = (entry.path(), to.join(entry.file_name()));
        if path.is_dir() {
            copy_folder(&path, &copy);
        } else {
            fs::copy(&path, copy).unwrap();
        }
    }
}

pub fn json_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// Sends a signal, such as `INT`.
pub fn signal(child: &Child, name: &str) {
    let line = format!("kill -{name} {}", child.id());
    assert!(process::Command::new("sh").args(["-c", &line]).status().unwrap().success());
}

/// A file of the conformance data, for tests that are ignored by default.
pub fn conformance(name: &str) -> PathBuf {
    PathBuf::from(env::var_os("CELLARIUM_CONFORMANCE").expect("CELLARIUM_CONFORMANCE")).join(name)
}

/// A file of Golly's, such as `Patterns/Life/Breeders/breeder.lif`, for such tests too.
pub fn golly(name: &str) -> PathBuf {
    PathBuf::from(env::var_os("GOLLY_DIR").unwrap_or("/usr/share/golly".into())).join(name)
}
