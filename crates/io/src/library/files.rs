//! Rule files and plugins, and finding them in folders.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use cellarium_notation::builtin::stem;
use cellarium_notation::error::Result;
use cellarium_notation::limits::MAX_RULE_BYTES;
use cellarium_notation::names::{Likeness, has_extension};
use cellarium_notation::rule::parameters::{self, Settings};
use foldhash::HashMap;

use super::{Context, Library};
use crate::text::{self, unquote};

/// The extensions of files that define rules. In one folder, the earlier wins.
pub const RULE_EXTENSIONS: &[&str] = &["rule", "lua", "table", "tree"];

/// A library forgets the folders that it has listed when they are this many.
const MAX_LISTINGS: usize = 32;

/// The rule files in each folder, and when it last changed.
pub(super) type Listings = HashMap<PathBuf, (Option<SystemTime>, Arc<[PathBuf]>)>;

/// A rule file or a plugin.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct RuleFile {
    /// What errors call it, with its extension. Empty for one that follows a pattern.
    pub name: String,
    pub text: Vec<u8>,
    pub first_line: usize,
    /// What a plugin's parameters are set to.
    pub settings: Settings,
}

impl RuleFile {
    pub(super) fn new(name: String, text: impl Into<Vec<u8>>) -> RuleFile {
        RuleFile { name, text: text.into(), first_line: 1, settings: Vec::new() }
    }

    pub(super) fn read(path: &Path) -> Result<RuleFile> {
        let text = match has_extension(path, &["lua"]) {
            true => text::read_file(path, "a plugin", MAX_RULE_BYTES)?,
            false => unquote(&text::read_file(path, "a rule file", MAX_RULE_BYTES)?),
        };
        Ok(RuleFile::new(path.display().to_string(), text))
    }
}

impl Library {
    /// The file at a path, or else those of that name in the folders that are searched, in turn.
    pub(super) fn paths(
        &self,
        name: &str,
        extensions: &[&str],
        context: Context,
    ) -> Vec<(Likeness, PathBuf)> {
        let ((bare, extensions), path) = (split_extension(name, extensions), Path::new(name));
        // Anything may be behind a path, such as a pipe, but a bare name must have its extension.
        let is_meant = bare != name || is_path(name);
        if !context.is_from_file && is_meant && path.exists() && !path.is_dir() {
            return vec![(Likeness::Exact, path.into())];
        }
        let mut found = Vec::new();
        for files in self.folders(context).filter(|_| !is_path(name)).map(|it| self.listing(it)) {
            for extension in extensions {
                let files = files.iter().filter(|file| has_extension(file, &[extension]));
                let named = |it: &PathBuf| Some((Likeness::of(bare, stem(it))?, it.clone()));
                found.extend(files.filter_map(named));
            }
        }
        found
    }

    pub(super) fn folders<'a>(&'a self, context: Context<'a>) -> impl Iterator<Item = &'a Path> {
        context.folder.into_iter().chain(self.folders.iter().map(PathBuf::as_path))
    }

    /// The rule files and plugins in a folder. They are cached, since each of a million patterns in
    /// the folder may look for its rule there.
    pub(super) fn listing(&self, folder: &Path) -> Arc<[PathBuf]> {
        let folder = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
        let changed = fs::metadata(folder).and_then(|metadata| metadata.modified()).ok();
        if let Some((_, files)) = self.caches().listings.get(folder).filter(|old| old.0 == changed)
        {
            return files.clone();
        }
        let is_rule = |path: &PathBuf| has_extension(path, RULE_EXTENSIONS) && path.is_file();
        let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
        let mut files: Vec<PathBuf> = paths.filter(is_rule).collect();
        files.sort();
        let files: Arc<[PathBuf]> = files.into();
        // Clocks tick coarsely, so a folder that has only just changed may change again unseen.
        if changed.is_some_and(|time| time.elapsed().map_or(true, |age| age.as_millis() > 50)) {
            let listings = &mut self.caches().listings;
            if listings.len() >= MAX_LISTINGS {
                listings.clear();
            }
            listings.insert(folder.into(), (changed, files.clone()));
        }
        files
    }
}

pub(super) fn is_path(name: &str) -> bool {
    name.contains(std::path::is_separator)
}

/// A name or a path, and what follows its colon. A path may have colons of its own.
pub(super) fn split_suffix(text: &str) -> (&str, &str) {
    let mut ends = text.match_indices(':').map(|(at, _)| at).chain([text.len()]);
    let is_file = |start: &str| {
        has_extension(parameters::split(start).map_or(start, |it| it.0), RULE_EXTENSIONS)
    };
    let end_of_path = ends.clone().find(|&end| is_file(&text[..end]));
    let end = end_of_path.or_else(|| ends.next()).unwrap_or(text.len());
    (text[..end].trim(), text.get(end + 1..).unwrap_or_default())
}

/// A name without its extension, and the extensions that it allows.
pub(super) fn split_extension<'a>(
    name: &'a str,
    extensions: &'a [&'a str],
) -> (&'a str, &'a [&'a str]) {
    let Some((bare, own)) = name.rsplit_once('.') else { return (name, extensions) };
    match extensions.iter().find(|it| it.eq_ignore_ascii_case(own)) {
        Some(extension) => (bare, std::slice::from_ref(extension)),
        None => (name, extensions),
    }
}
