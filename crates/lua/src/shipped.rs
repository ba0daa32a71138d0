//! The scripts and plugins that are built in.

use include_dir::{Dir, File, include_dir};

static SCRIPTS: Dir = include_dir!("$CARGO_MANIFEST_DIR/scripts");

/// The shipped scripts by name, each with the first line of its opening comment.
pub fn scripts() -> impl Iterator<Item = (&'static str, &'static str)> {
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
    folder.files().filter_map(|file: &File| {
        Some((file.path().file_name()?.to_str()?.strip_suffix(".lua")?, file.contents_utf8()?))
    })
}
