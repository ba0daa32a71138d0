//! Reading a table of named values, such as options, so that no misspelling goes unnoticed.

use std::collections::BTreeMap;

use mlua::{Result, Table, Value};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value as Json};
use serde_path_to_error::Segment;

use crate::data::to_json;
use crate::error::{OrFault, describe, fault, message_of, unknown};

/// The entries of a table that have not been asked for yet.
pub(crate) struct Fields {
    /// What an entry is called in messages.
    noun: &'static str,
    /// Sorted, since Lua's order changes from run to run and the first complaint should not.
    left: BTreeMap<String, Value>,
    known: Vec<&'static str>,
}

impl Fields {
    pub fn new(noun: &'static str, table: Option<&Table>) -> Result<Fields> {
        let mut left = BTreeMap::new();
        for entry in table.iter().flat_map(|table| table.pairs()) {
            let (name, value): (Value, Value) = entry?;
            let lack = || format!("each {noun} needs a name, but {} has none", describe(&value));
            left.insert(name.as_string().ok_or_else(lack).or_fault()?.to_string_lossy(), value);
        }
        Ok(Fields { noun, left, known: Vec::new() })
    }

    /// An entry as it is, if there is one.
    pub fn value(&mut self, name: &'static str) -> Option<Value> {
        self.known.push(name);
        self.left.remove(name)
    }

    /// An entry as `read` understands it.
    pub fn read<T>(
        &mut self,
        name: &'static str,
        read: impl FnOnce(&Value) -> Result<T>,
    ) -> Result<Option<T>> {
        self.value(name).as_ref().map(read).transpose().map_err(|error| self.bad(name, error))
    }

    /// An entry as plain data.
    pub fn get<T: DeserializeOwned>(&mut self, name: &'static str) -> Result<Option<T>> {
        self.read(name, deserialize)
    }

    /// Fails if any entry was not asked for.
    pub fn finish(self) -> Result<()> {
        self.left.keys().next().map_or(Ok(()), |name| Err(unknown(self.noun, name, &self.known)))
    }

    /// The other entries as a struct whose fields all have defaults.
    pub fn rest<T: DeserializeOwned>(self) -> Result<T> {
        let mut all = Map::new();
        for (name, value) in &self.left {
            all.insert(name.clone(), to_json(value).map_err(|error| self.bad(name, error))?);
        }
        serde_path_to_error::deserialize(Json::Object(all)).map_err(|error| {
            let Some(Segment::Map { key }) = error.path().iter().next() else {
                return in_lua_terms(error.inner());
            };
            // serde gives the names that it knows only in its message.
            let text = error.inner().to_string();
            if !text.starts_with(&format!("unknown field `{key}`")) {
                return self.bad(key, in_lua_terms(error.inner()));
            }
            unknown(self.noun, key, &quoted(&text).skip(1).chain(self.known).collect::<Vec<_>>())
        })
    }

    /// An error about the value of an entry.
    pub fn bad(&self, name: &str, error: mlua::Error) -> mlua::Error {
        fault(format!("bad {} `{name}`: {}", self.noun, message_of(&error)))
    }
}

/// A Lua value as any plain data.
pub(crate) fn deserialize<T: DeserializeOwned>(value: &Value) -> Result<T> {
    T::deserialize(to_json(value)?).map_err(|error| in_lua_terms(&error))
}

fn quoted(text: &str) -> impl Iterator<Item = &str> {
    text.split('`').skip(1).step_by(2)
}

/// serde's complaint, without the names of Rust's types.
fn in_lua_terms(error: &serde_json::Error) -> mlua::Error {
    let text = error.to_string();
    if text.starts_with("unknown variant") || text.starts_with("unknown field") {
        let names: Vec<&str> = quoted(&text).collect();
        let noun = if text.starts_with("unknown field") { "key" } else { "choice" };
        return unknown(noun, names[0], &names[1..]);
    }
    let complaint = text.strip_prefix("invalid type: ").or(text.strip_prefix("invalid value: "));
    let Some((found, expected)) = complaint.and_then(|rest| rest.rsplit_once(", expected ")) else {
        return fault(text);
    };
    let expected = match expected {
        "u8" => "a whole number from 0 to 255",
        "u16" => "a whole number from 0 to 65535",
        "u32" => "a whole number from 0 to 4294967295",
        "u64" | "usize" => "a whole number, 0 or more",
        "i32" | "i64" => "a whole number",
        "f32" | "f64" => "a number",
        "a sequence" => "a list",
        "string or map" | "path string" => "a string",
        _ if expected.starts_with("a nonzero") => "a whole number, 1 or more",
        _ if expected.starts_with("struct") || expected == "a map" => "a table",
        _ => expected,
    };
    let found = match found {
        "sequence" => "a list",
        "map" => "a table",
        "null" => "nil",
        _ if found.starts_with("string") => &found["string ".len()..],
        _ => quoted(found).next().unwrap_or(found),
    };
    fault(format!("expected {expected}, got {found}"))
}
