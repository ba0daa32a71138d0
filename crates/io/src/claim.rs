//! Being the only writer of a file that is rewritten as work goes on.
//!
//! The claim is the system's lock on the file itself, so it ends with its process however that
//! ends, and there is no lock file to leave behind. Each new draft is locked before it takes the
//! file's name.

use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use same_file::Handle;

use crate::output::{Output, explain, identity};

/// The sole right to replace a file, for as long as this lives.
#[derive(Debug)]
pub struct Claim {
    path: PathBuf,
    /// The locked file. A pipe or a device has none.
    held: Option<Handle>,
    /// Whether the file is an empty one that was made only to be locked.
    is_placeholder: bool,
}

impl Claim {
    /// Claims the file at `path`, which need not exist. It fails if another writer has it.
    pub fn take(path: &Path) -> io::Result<Claim> {
        let mut claim = Claim { path: path.into(), held: None, is_placeholder: false };
        let is_stream = fs::metadata(path).is_ok_and(|old| !old.is_file() && !old.is_dir());
        if is_stream || Output::create(path)?.draft().is_none() {
            return Ok(claim);
        }
        // Another writer may replace the file between its being opened and locked.
        while !claim.holds_file() {
            let is_new = !path.exists();
            let file = OpenOptions::new().append(true).create(true).open(path);
            claim.held = Some(file.and_then(lock).map_err(|error| explain(path, error))?);
            claim.is_placeholder = is_new;
        }
        claim.is_placeholder &= fs::metadata(path).is_ok_and(|file| file.len() == 0);
        Ok(claim)
    }

    /// The path that was claimed.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether the file can be written more than once, as a pipe or a device cannot.
    pub fn is_replaceable(&self) -> bool {
        self.held.is_some()
    }

    /// Replaces the file by what `fill` writes. If that fails, nothing changes.
    pub fn write(&mut self, fill: impl FnOnce(&mut Output) -> io::Result<()>) -> io::Result<()> {
        let mut output = Output::create(&self.path)?;
        fill(&mut output)?;
        if self.is_replaceable() && self.path.exists() && !self.holds_file() {
            let cause = io::Error::other("something else has replaced it meanwhile");
            return Err(explain(&self.path, cause));
        }
        let draft = output.draft().map(|draft| draft.try_clone().and_then(lock)).transpose();
        let draft = draft.map_err(|error| explain(&self.path, error))?;
        output.commit()?;
        (self.held, self.is_placeholder) = (draft, false);
        Ok(())
    }

    fn holds_file(&self) -> bool {
        self.held.as_ref().is_some_and(|held| {
            open(&self.path).and_then(Handle::from_file).is_ok_and(|now| now == *held)
        })
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        if self.is_placeholder && self.holds_file() {
            let _ = fs::remove_file(identity(&self.path));
        }
    }
}

fn open(path: &Path) -> io::Result<File> {
    OpenOptions::new().append(true).open(path)
}

fn lock(file: File) -> io::Result<Handle> {
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => Err(io::Error::new(
            ErrorKind::ResourceBusy,
            "another command is writing it; wait for that, or give each a file of its own",
        )),
        // Where the file system has no locks, a second writer is still noticed before each write.
        Ok(()) | Err(TryLockError::Error(_)) => Handle::from_file(file),
    }
}
