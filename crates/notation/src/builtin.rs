//! The rules and patterns that are built in. None is parsed until it is asked for.

use std::path::Path;
use std::sync::LazyLock;

use cellarium_builtin::{PATTERNS, RULES};
use foldhash::HashMap;
use include_dir::{Dir, File};
use serde::Serialize;

use crate::named::{self, Named};
use crate::names::key;

/// One thing that is built in.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Listing {
    /// What to type to get it.
    pub name: String,
    /// Its rule, or for a rule file its file name.
    pub rule: String,
    /// What it is.
    pub description: String,
}

/// Every built-in pattern, by name.
pub fn patterns() -> Vec<Listing> {
    let list = |file: &File| {
        let lines = || file.contents_utf8().unwrap_or_default().lines();
        let rule = lines().find_map(|line| Some(line.split_once("rule = ")?.1));
        let comments: Vec<&str> = lines().filter_map(|line| line.strip_prefix("#C ")).collect();
        let (name, rule) = (stem(file.path()).into(), rule.unwrap_or_default().into());
        Listing { name, rule, description: comments.join(" ") }
    };
    sorted(with_extension(&PATTERNS, "rle").map(list))
}

/// Every built-in rule, by name.
pub fn rules() -> Vec<Listing> {
    let named = catalog().map(Listing::from);
    let files = rule_files().map(|file| {
        let is_lua = file.path().extension().is_some_and(|extension| extension == "lua");
        let name = stem(file.path());
        let name = if is_lua && RULES.contains(format!("{name}.rule")) || spelling(name).is_some() {
            file.path().display().to_string()
        } else {
            name.into()
        };
        // The first paragraph after `@RULE`, or of a plugin's opening comment.
        let lines = file.contents_utf8().unwrap_or_default().lines().skip(usize::from(!is_lua));
        let lines = lines.take_while(|line| !is_lua || line.starts_with("--"));
        let lines =
            lines.map(|line| line.trim_start_matches('-').trim()).skip_while(|l| l.is_empty());
        let description = lines.take_while(|line| !line.is_empty()).collect::<Vec<_>>().join(" ");
        Listing { name, rule: file.path().display().to_string(), description }
    });
    sorted(named.chain(files))
}

fn sorted(listings: impl Iterator<Item = Listing>) -> Vec<Listing> {
    let mut listings: Vec<Listing> = listings.collect();
    listings.sort_by_cached_key(|listing| listing.name.to_lowercase());
    listings
}

impl From<Named<'_>> for Listing {
    fn from(line: Named) -> Listing {
        let name = line.names().next().unwrap_or_default().into();
        Listing { name, rule: line.rule.into(), description: line.description.into() }
    }
}

fn catalog() -> impl Iterator<Item = Named<'static>> {
    let text = RULES.get_file("named.txt").and_then(File::contents_utf8).unwrap_or_default();
    named::read(text).map(|(_, line)| line.expect("the built-in list is well formed"))
}

/// The line of `named.txt` that has this name, ignoring case, spaces and punctuation.
pub fn named(name: &str) -> Option<Named<'static>> {
    // A list of apgcodes may ask once for each of its lines.
    static BY_KEY: LazyLock<HashMap<String, Named>> = LazyLock::new(|| {
        let keyed = |line: Named<'static>| line.names().map(move |name| (key(name), line));
        catalog().flat_map(keyed).collect()
    });
    BY_KEY.get(&key(name)).copied()
}

/// The rule string that a name stands for.
pub(crate) fn spelling(name: &str) -> Option<&'static str> {
    named(name).map(|line| line.rule)
}

/// The tables, and then the plugins.
pub fn rule_files() -> impl Iterator<Item = &'static File<'static>> {
    with_extension(&RULES, "rule").chain(with_extension(&RULES, "lua"))
}

/// All the names of rules, second names included.
pub fn rule_names() -> impl Iterator<Item = &'static str> {
    let named = catalog().flat_map(Named::names);
    named.chain(rule_files().map(|file| stem(file.path())))
}

/// The pattern with this file name or, failing that, this title.
pub fn pattern(name: &str) -> Option<&'static [u8]> {
    let wanted = key(name);
    let files = || with_extension(&PATTERNS, "rle");
    let title =
        |file: &File| Some(key(file.contents_utf8()?.lines().next()?.strip_prefix("#N")?));
    let found = files().find(|file| key(stem(file.path())) == wanted);
    found.or_else(|| files().find(|file| title(file).as_ref() == Some(&wanted))).map(File::contents)
}

/// The names of all patterns.
pub fn pattern_names() -> impl Iterator<Item = &'static str> {
    with_extension(&PATTERNS, "rle").map(|file| stem(file.path()))
}

fn with_extension(
    folder: &'static Dir<'static>,
    extension: &str,
) -> impl Iterator<Item = &'static File<'static>> {
    folder.files().filter(move |file| file.path().extension().is_some_and(|its| its == extension))
}

/// A file's name without its folder and extension.
pub fn stem(path: &Path) -> &str {
    path.file_stem().and_then(|stem| stem.to_str()).unwrap_or_default()
}
