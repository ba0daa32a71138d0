//! Turning files, folders, archives and names into a stream of patterns.

mod archive;

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use archive::Archive;
pub use archive::ArchiveRules;
use cellarium_notation::names::has_extension;
use walkdir::{DirEntry, WalkDir};

use crate::{Entries, Entry};

/// Files with these extensions must hold patterns.
const PATTERNS: [&str; 7] = ["rle", "cells", "lif", "life", "mc", "mcl", "l"];

/// Files with these extensions are not opened, though some of them may quote a pattern.
const OTHERS: &[&str] = &[
    "md", "html", "htm", "pdf", "json", "csv", "tsv", "lua", "py", "pl", "sh", "c", "cpp", "rs",
    "h", "hpp", "cc", "cs", "go", "java", "kt", "rb", "ts", "css", "xml", "js", "rule", "table",
    "tree", "colors", "icons", "png", "gif", "jpg", "jpeg", "svg", "mp4",
];

/// One step of the stream.
#[expect(missing_docs, reason = "the variants describe their fields")]
pub enum Input {
    /// A PATTERN that is no file.
    Named(OsString),
    /// The text of one pattern, which `is_alone` if its file has no others.
    Entry { origin: Arc<Origin>, entry: cellarium_notation::Result<Entry>, is_alone: bool },
    /// Something that could not be opened, and the whole message that says why.
    Unreadable { name: String, cause: String },
    /// A file that is not meant to hold patterns.
    Stray,
    /// The end of a file, an archive or a name.
    End,
}

/// The file that a pattern is in.
pub struct Origin {
    /// Its path, or its place in an archive.
    pub name: String,
    /// Whether it is no fault if the file holds no pattern.
    pub may_be_stray: bool,
    /// The rules that came with it in an archive.
    pub rules: Option<Arc<ArchiveRules>>,
}

impl Origin {
    fn new(name: String, may_be_stray: bool) -> Origin {
        Origin { name, may_be_stray, rules: None }
    }

    /// What to call a pattern that has its `own` name or none. It has a `line` unless it is alone in the file.
    pub fn name_of(&self, line: Option<usize>, own: Option<&str>) -> String {
        match (line, own) {
            (None, _) => self.name.clone(),
            (_, Some(own)) => own.into(),
            (Some(line), None) => format!("{}:{line}", self.name),
        }
    }
}

/// A stream of patterns.
pub type Inputs<'a> = Box<dyn Iterator<Item = Input> + Send + 'a>;

/// Everything in `arguments`, in order.
pub fn open(arguments: &[OsString]) -> Inputs<'_> {
    Box::new(arguments.iter().flat_map(|argument| -> Inputs {
        let path = Path::new(argument);
        if path.is_dir() && argument != "-" {
            return Box::new(walk(path).flat_map(|found| ended(found_file(found))));
        }
        ended(match path.exists() {
            _ if argument == "-" => entries(io::stdin(), Origin::new("stdin".into(), false), None),
            true => file(path, false),
            false => Box::new(std::iter::once(Input::Named(argument.clone()))),
        })
    }))
}

/// How many times [`open`] will give [`Input::End`].
pub fn count_files(arguments: &[OsString]) -> u64 {
    let count = |path: &Path| if path.is_dir() { walk(path).count() as u64 } else { 1 };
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
        Ok(file) => entries(file, Origin::new(name, may_be_stray), path.parent()),
        Err(cause) => unreadable(name, cause),
    }
}

pub(super) fn unreadable(name: impl ToString, cause: impl std::fmt::Display) -> Inputs<'static> {
    let name = name.to_string();
    let cause = format!("cannot read {name}: {cause}");
    Box::new(std::iter::once(Input::Unreadable { name, cause }))
}

/// The patterns in a file, whose rules are looked for in `folder` first.
fn entries<'a>(bytes: impl Read + Send + 'a, origin: Origin, folder: Option<&Path>) -> Inputs<'a> {
    let mut entries = Entries::new(bytes, &origin.name, folder).peekable();
    let (origin, mut is_alone) = (Arc::new(origin), true);
    Box::new(std::iter::from_fn(move || {
        let entry = entries.next()?;
        is_alone = is_alone && entries.peek().is_none();
        Some(Input::Entry { origin: origin.clone(), entry, is_alone })
    }))
}

/// The files under a folder, by name and depth first. Hidden folders are left out, and so is a link
/// back to a folder that is open.
fn walk(folder: &Path) -> impl Iterator<Item = Result<PathBuf, (PathBuf, io::Error)>> + use<> {
    let is_hidden = |it: &DirEntry| it.file_name().as_encoded_bytes().starts_with(b".");
    let is_shown =
        move |it: &DirEntry| it.depth() == 0 || !it.file_type().is_dir() || !is_hidden(it);
    let entries = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
    entries.filter_entry(is_shown).filter_map(|entry| match entry {
        Ok(entry) => (!entry.file_type().is_dir()).then(|| Ok(entry.into_path())),
        Err(error) => {
            let (path, cause) = (error.path()?.to_owned(), error.into_io_error()?);
            Some(if path.is_dir() { Err((path, cause)) } else { Ok(path) })
        }
    })
}
