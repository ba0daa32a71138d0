//! The options `where`, `sort`, `stamp` and `detector`, and the lists of rows that searches give.

use cellarium_engine::Options;
use cellarium_io::Document;
use cellarium_search::query::{self, Detectors, Query, Row};
use mlua::{Lua, Result, Table};
use serde::Serialize;

use super::pattern::Pattern;
use crate::call::{each, path, table};
use crate::data::{from_json, to_lua};
use crate::error::OrFault;
use crate::fields::{Fields, deserialize};
use crate::plugin;
use crate::script::Host;

/// The options `where`, `sort` and `stamp`.
pub(super) fn options(fields: &mut Fields) -> Result<query::Options> {
    let mut options = query::Options::default();
    options.condition = fields.get("where")?;
    options.sort = fields.read("sort", |keys| each(keys, deserialize))?.unwrap_or_default();
    options.stamp = fields.read("stamp", path)?;
    Ok(options)
}

/// The option `detector`.
pub(super) fn detectors(lua: &Lua, fields: &mut Fields) -> Result<Detectors> {
    let names = fields.read("detector", |names| each(names, deserialize::<String>))?;
    plugin::detectors(&Host::of(lua).library, &names.unwrap_or_default()).or_fault()
}

/// A row as a table. `row.pattern` works through the metatable, so it is not listed or printed.
pub(super) fn row(lua: &Lua, found: &Row<impl Serialize>) -> Result<Table> {
    let row = table(&to_lua(lua, found)?)?;
    if let Some((metatable, pattern)) = row.metatable().zip(found.pattern.clone()) {
        let mut document = Document::from(pattern);
        (document.name, document.comments) = (found.own_name.clone(), found.comments.clone());
        metatable.set("__index", lua.create_table_from([("pattern", Pattern(document))])?)?;
    }
    // A detector's big integers come as text, and are restored.
    for (key, value) in &found.detected {
        row.raw_set(key.as_str(), from_json(lua, value.clone(), true)?)?;
    }
    Ok(row)
}

/// The list of the rows that pass a query.
pub(super) struct Rows<'a, T> {
    lua: &'a Lua,
    query: Query<T>,
    list: Table,
}

impl<'a, T: Serialize> Rows<'a, T> {
    pub fn new(lua: &'a Lua, options: &query::Options, typical: &impl Serialize) -> Result<Self> {
        let query = Query::new(options, typical, plugin::condition).or_fault()?;
        Ok(Rows { lua, query, list: lua.create_table()? })
    }

    pub fn add(&mut self, found: Row<T>) -> Result<()> {
        let passed = self.query.offer(found).or_fault()?;
        passed.map_or(Ok(()), |found| self.list.raw_push(row(self.lua, &found)?))
    }

    /// Writes any stamp collection, and gives the list.
    pub fn finish(mut self, engine: &Options) -> Result<Table> {
        for found in self.query.sorted() {
            self.list.raw_push(row(self.lua, &found)?)?;
        }
        super::warn_of(self.lua, &self.query.finish(engine).or_fault()?);
        Ok(self.list)
    }
}
