//! Turning files, folders, archives and names into a stream of patterns.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::io::{self, BufReader, Cursor, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use cellarium_notation::{Entries, Entry, has_extension};

use super::archive::{Archive, Rules};

/// Files with these extensions must hold patterns.
const PATTERNS: [&str; 7] = ["rle", "cells", "lif", "life", "mc", "mcl", "l"];

/// Files with these extensions are not opened, though some of them may quote a pattern.
const OTHERS: &[&str] = &[
    "md", "html", "htm", "pdf", "json", "csv", "tsv", "lua", "py", "pl", "sh", "c", "cpp", "rs",
    "h", "hpp", "cc", "cs", "go", "java", "kt", "rb", "ts", "css", "xml", "js", "rule", "table",
    "tree", "colors", "icons", "png", "gif", "jpg", "jpeg", "svg", "mp4",
];

/// One step of the stream.
pub(super) enum Input {
    /// A PATTERN that is no file.
    Named(OsString),
    /// The text of one pattern.
    Entry(Arc<Origin>, Result<Entry, cellarium_notation::Error>, Company),
    /// Something that could not be opened, and why.
    Unreadable { name: String, cause: String },
    /// A file that is not meant to hold patterns.
    Stray,
    /// The end of a file, an archive or a name.
    End,
}

/// Whether a pattern has its file to itself.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Company {
    Alone,
    AmongOthers,
}

/// The file that a pattern is in.
pub(super) struct Origin {
    pub name: String,
    /// Whether it is no fault if the file holds no pattern.
    pub may_be_stray: bool,
    /// The rules that came with it in an archive.
    pub rules: Option<Arc<Rules>>,
}

pub(super) type Inputs<'a> = Box<dyn Iterator<Item = Input> + Send + 'a>;

/// Everything in `arguments`, in order.
pub(super) fn open(arguments: &[OsString]) -> Inputs<'_> {
    Box::new(arguments.iter().flat_map(|argument| -> Inputs {
        let path = Path::new(argument);
        if path.is_dir() && argument != "-" {
            return Box::new(Walk::new(path).flat_map(|found| ended(found_file(found))));
        }
        ended(match path.exists() {
            _ if argument == "-" => entries(io::stdin(), "stdin".into(), false, None, None),
            true => file(path, false),
            false => Box::new(std::iter::once(Input::Named(argument.clone()))),
        })
    }))
}

/// How many times [`open`] will give [`Input::End`].
pub fn count_files(arguments: &[OsString]) -> u64 {
    let count = |path: &Path| if path.is_dir() { Walk::new(path).count() as u64 } else { 1 };
    arguments.iter().map(Path::new).map(count).sum()
}

fn ended(inputs: Inputs) -> Inputs {
    Box::new(inputs.chain([Input::End]))
}

fn found_file(found: Result<PathBuf, (PathBuf, io::Error)>) -> Inputs<'static> {
    match found.map(|path| (may_be_stray(&path), path)) {
        Err((path, cause)) => unreadable(path.display(), cause),
        // A broken link is reported if it should have been a pattern; a pipe or a device never is.
        Ok((Some(may_be_stray), path)) if path.is_file() || !may_be_stray && !path.exists() => {
            file(&path, may_be_stray)
        }
        Ok(_) => Box::new(std::iter::once(Input::Stray)),
    }
}

/// Whether a file that turned up in a folder may hold no pattern; `None` if it is not to be read.
pub(super) fn may_be_stray(path: &Path) -> Option<bool> {
    let name = path.file_name()?.to_string_lossy().to_ascii_lowercase();
    let extension = name.trim_end_matches(".gz").rsplit_once('.').map_or("", |(_, end)| end);
    let is_prose = ["readme", "license", "copying"].iter().any(|word| name.starts_with(word));
    match PATTERNS.contains(&extension) || extension == "zip" {
        _ if name.starts_with('.') => None,
        true => Some(false),
        false => (!is_prose && !OTHERS.contains(&extension)).then_some(true),
    }
}

fn file(path: &Path, may_be_stray: bool) -> Inputs<'static> {
    let (name, is_zip) = (path.display().to_string(), has_extension(path, &["zip"]));
    match File::open(path) {
        Ok(file) if is_zip => match Archive::open(BufReader::new(file), &name) {
            Ok(archive) => Box::new(archive.flatten()),
            Err(cause) => unreadable(name, cause),
        },
        Ok(file) => entries(file, name, may_be_stray, path.parent(), None),
        Err(cause) => unreadable(name, cause),
    }
}

pub(super) fn unreadable(name: impl ToString, cause: impl std::fmt::Display) -> Inputs<'static> {
    let name = name.to_string();
    let cause = format!("cannot read {name}: {cause}");
    Box::new(std::iter::once(Input::Unreadable { name, cause }))
}

/// The patterns in a member of an archive.
pub(super) fn member(
    bytes: Vec<u8>,
    name: String,
    may_be_stray: bool,
    rules: Option<Arc<Rules>>,
) -> Inputs<'static> {
    let folder = rules.as_ref().map(|rules| rules.folder().to_owned());
    entries(Cursor::new(bytes), name, may_be_stray, folder.as_deref(), rules)
}

fn entries(
    bytes: impl Read + Send + 'static,
    name: String,
    may_be_stray: bool,
    folder: Option<&Path>,
    rules: Option<Arc<Rules>>,
) -> Inputs<'static> {
    let mut entries = Entries::new(bytes, &name, folder).peekable();
    let (origin, mut company) = (Arc::new(Origin { name, may_be_stray, rules }), Company::Alone);
    Box::new(std::iter::from_fn(move || {
        let entry = entries.next()?;
        if company == Company::Alone && entries.peek().is_some() {
            company = Company::AmongOthers;
        }
        Some(Input::Entry(origin.clone(), entry, company))
    }))
}

/// The files under a folder, by name and depth first. Hidden folders are left out.
struct Walk {
    start: Option<PathBuf>,
    /// For each folder that is open, its path, its path without links, and the names still to come.
    open: Vec<(PathBuf, PathBuf, Vec<Box<OsStr>>)>,
}

impl Walk {
    fn new(folder: &Path) -> Walk {
        Walk { start: Some(folder.into()), open: Vec::new() }
    }

    fn enter(&mut self, folder: &Path) -> io::Result<()> {
        let real = folder.canonicalize()?;
        // A link back to a folder that is open would never end.
        if self.open.iter().all(|(_, other, _)| *other != real) {
            let names = fs::read_dir(folder)?.map(|entry| Ok(entry?.file_name().into()));
            let mut names: Vec<Box<OsStr>> = names.collect::<io::Result<_>>()?;
            names.sort_unstable_by(|a, b| b.cmp(a));
            self.open.push((folder.into(), real, names));
        }
        Ok(())
    }
}

impl Iterator for Walk {
    type Item = Result<PathBuf, (PathBuf, io::Error)>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            if let Some(folder) = self.start.take()
                && let Err(cause) = self.enter(&folder)
            {
                return Some(Err((folder, cause)));
            }
            let (folder, _, names) = self.open.last_mut()?;
            let Some(name) = names.pop() else {
                self.open.pop();
                continue;
            };
            let path = folder.join(&*name);
            if !path.is_dir() {
                return Some(Ok(path));
            }
            self.start = (!name.as_encoded_bytes().starts_with(b".")).then_some(path);
        }
    }
}
