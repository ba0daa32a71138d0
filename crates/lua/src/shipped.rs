//! The scripts and plugins that are built in.

use cellarium_builtin::SCRIPTS;
use cellarium_io::Library;
use cellarium_notation::builtin;
use include_dir::Dir;
use serde::Deserialize;
use serde_json::{Value, json};

/// The kinds of thing that are built in.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Builtins {
    /// Names to give as a PATTERN.
    Patterns,
    /// Names of rules.
    Rules,
    /// Names of scripts.
    Scripts,
    /// Names of themes.
    Themes,
}

impl Builtins {
    /// A record for each one. The rules that are named in the `library`'s folders come first.
    pub fn list(self, library: &Library) -> Vec<Value> {
        let described = |(name, description)| json!({ "name": name, "description": description });
        match self {
            Builtins::Patterns => builtin::patterns().iter().map(|it| json!(it)).collect(),
            Builtins::Rules => {
                library.named_rules().iter().chain(&builtin::rules()).map(|it| json!(it)).collect()
            }
            Builtins::Scripts => scripts().map(described).collect(),
            Builtins::Themes => cellarium_render::themes().map(described).collect(),
        }
    }
}

/// The shipped scripts by name, each with the first line of its opening comment.
pub(crate) fn scripts() -> impl Iterator<Item = (&'static str, &'static str)> {
    lua_files(&SCRIPTS).map(|(name, code)| {
        (name, code.lines().next().unwrap_or_default().trim_start_matches(['-', ' ']))
    })
}

/// The code of a shipped script.
pub(crate) fn script(name: &str) -> Option<&'static str> {
    find(&SCRIPTS, name)
}

/// The code of a shipped topology, detector or theme.
pub(crate) fn plugin(name: &str) -> Option<&'static str> {
    find(SCRIPTS.get_dir("plugins")?, name)
}

fn find(folder: &'static Dir, name: &str) -> Option<&'static str> {
    let stem = name.strip_suffix(".lua").unwrap_or(name).replace('_', "-");
    lua_files(folder).find(|(name, _)| name.eq_ignore_ascii_case(&stem)).map(|(_, code)| code)
}

fn lua_files(folder: &'static Dir) -> impl Iterator<Item = (&'static str, &'static str)> {
    folder.files().filter_map(|file| {
        Some((file.path().file_name()?.to_str()?.strip_suffix(".lua")?, file.contents_utf8()?))
    })
}
