//! Saving a rule for Golly.

use std::io::Write;
use std::path::Path;

use cellarium_core::Rule;
use cellarium_notation::names::has_extension;
use cellarium_notation::rule::file::export::export;
use cellarium_notation::{Error, Result};

use crate::output;

/// The text of a Golly rule file that does what `rule` does, named as near to it as Golly allows.
pub fn export_rule(rule: &Rule) -> Result<String> {
    export(rule, &rule.name().replace(|c: char| !c.is_alphanumeric() && c != '-', "_"))
}

/// Writes such a file. Golly finds a rule by its file's name, so the rule is named after that.
pub fn save_rule(rule: &Rule, path: &Path) -> Result<()> {
    let name = path.file_stem().filter(|_| has_extension(path, &["rule"]));
    let name = name.ok_or_else(|| Error::new("the file's name must end in .rule"))?;
    let text = export(rule, &name.to_string_lossy())?;
    Ok(output::write(path, |file| file.write_all(text.as_bytes()))?)
}
