//! A census file as a list of patterns.

use std::sync::Arc;

use cellarium_core::Digest;
use cellarium_notation::error::{Error, Result};
use cellarium_notation::pattern::apgcode;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::{Entry, StatedRule};

#[derive(Deserialize)]
struct Census {
    settings: Settings,
    objects: Map<String, Value>,
}

#[derive(Deserialize)]
struct Settings {
    rule: String,
    rule_identity: Option<String>,
}

/// A digest of all the other values in a census file, so that it may be laid out anew but not changed.
pub fn checksum(file: &Value) -> String {
    let mut values = file.clone();
    values.as_object_mut().map(|keys| keys.remove("checksum"));
    values.sort_all_objects();
    Digest::of(values.to_string()).to_string()
}

/// An entry like `blank` for each object in the `text` of a census file, under the census's rule.
pub(super) fn objects(text: &[u8], blank: &Entry) -> Result<Vec<Entry>> {
    let damaged = |cause: String| Error::new(format!("the census file is damaged: {cause}"));
    let file: Value = serde_json::from_slice(text).map_err(|error| damaged(error.to_string()))?;
    let Census { settings, objects } =
        Census::deserialize(&file).map_err(|error| damaged(error.to_string()))?;
    if file["version"] != 1 && file["checksum"] != checksum(&file) {
        return Err(damaged("what it holds does not match its checksum".into()));
    }
    // Keys keep their order, so each is looked for from the one before.
    let line_finder = || {
        let (mut rest, mut line) = (text, 1);
        move |key: &str| {
            let start = memchr::memmem::find(rest, format!("\"{key}\"").as_bytes()).unwrap_or(0);
            line += memchr::memchr_iter(b'\n', &rest[..start]).count();
            rest = &rest[start..];
            line
        }
    };
    let line = line_finder()("rule");
    let rule = Arc::new(StatedRule { text: settings.rule, line, digest: settings.rule_identity });
    let mut line_of = line_finder();
    let entry = |code: &String| Entry {
        text: format!("{code}\n").into(),
        first_line: line_of(code),
        is_whole_file: false,
        stated_rule: Some(rule.clone()),
        ..blank.clone()
    };
    let codes = objects.keys().filter(|code| apgcode::find(code.as_bytes()).is_some());
    let entries = Some(Vec::from_iter(codes.map(entry))).filter(|all| !all.is_empty());
    entries.ok_or_else(|| Error::no_pattern("the census has no objects"))
}
