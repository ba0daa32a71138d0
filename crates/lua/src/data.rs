//! Plain data between Lua and serde, by way of JSON values.

use cellarium_core::{BigInt, Integer};
use mlua::{IntoLua, Lua, Result, Table, Value};
use serde::Serialize;
use serde_json::{Map, Value as Json, json};

use crate::big::{Big, Exact};
use crate::error::{OrFault, check_canceled, describe, fault};

/// Named values, in order.
pub(crate) type Record = Map<String, Json>;

/// Tables may nest this deep.
const MAX_DEPTH: usize = 32;

/// One value may take about this many bytes. Tables that share parts can stand for far more.
const MAX_BYTES: usize = 256 << 20;

/// The metatable field that lists a record's keys in order, those without a value too.
const KEYS: &str = "__keys";

/// The keys of records whose values are an [`Integer`], which is serialized as text beyond 2^53.
/// Under any other key, text stays text however it looks.
const INTEGER_KEYS: [&str; 9] =
    ["generation", "population", "x", "y", "width", "height", "period", "dx", "dy"];

/// Whether text under this key of a record may be a big integer.
pub(crate) fn is_integer_key(key: &str) -> bool {
    INTEGER_KEYS.contains(&key)
}

/// A Lua value as JSON. Patterns and rules become their text.
pub(crate) fn to_json(value: &Value) -> Result<Json> {
    check_canceled()?;
    convert(value, 0, &mut 0)
}

fn convert(value: &Value, depth: usize, bytes: &mut usize) -> Result<Json> {
    *bytes += size_of::<Json>() + value.as_string().map_or(0, |text| text.as_bytes().len());
    if *bytes > MAX_BYTES {
        return Err(fault(format!("the data takes more than {} MB", MAX_BYTES >> 20)));
    }
    Ok(match value {
        Value::Nil => Json::Null,
        Value::Boolean(flag) => (*flag).into(),
        Value::Integer(number) => (*number).into(),
        // `1e6` and `10 / 2` are floats in Lua, and should do where a count is wanted.
        Value::Number(number) if number.fract() == 0.0 && number.abs() < 2f64.powi(53) => {
            (*number as i64).into()
        }
        Value::Number(number) => (*number).into(),
        Value::String(text) => text.to_string_lossy().into(),
        Value::UserData(big) if big.is::<Big>() => json!(Integer(big.borrow::<Big>()?.0.clone())),
        Value::UserData(_) => value.to_string()?.into(),
        Value::Table(_) if depth == MAX_DEPTH => {
            return Err(fault(format!("a table holds itself, or nests over {MAX_DEPTH} deep")));
        }
        Value::Table(table) => {
            let mut below = |value: &Value| convert(value, depth + 1, bytes);
            let entries = table.pairs().collect::<Result<Vec<(Value, Value)>>>()?;
            let list_keys = |keys: Table| keys.sequence_values().map(|key| below(&key?)).collect();
            let record_keys = table.metatable().and_then(|it| it.raw_get(KEYS).ok());
            let keys: Option<Vec<Json>> = record_keys.map(list_keys).transpose()?;
            let is_place =
                |key: &Value| key.as_usize().is_some_and(|n| (1..=entries.len()).contains(&n));
            if keys.is_none() && entries.iter().all(|(key, _)| is_place(key)) {
                return table.sequence_values().map(|item| below(&item?)).collect();
            }
            let mut named = Vec::new();
            for (key, value) in &entries {
                let name = match below(key) {
                    Ok(Json::String(name)) => name,
                    Ok(Json::Number(number)) => number.to_string(),
                    _ => return Err(fault(format!("{} cannot be a key", describe(key)))),
                };
                named.push((key.as_integer(), name, below(value)?));
            }
            named.sort_by(|a, b| (a.0, &a.1).cmp(&(b.0, &b.1)));
            let keys = keys.iter().flatten().filter_map(Json::as_str);
            let mut map: Record = keys.map(|key| (key.into(), Json::Null)).collect();
            map.extend(named.into_iter().map(|(_, name, value)| (name, value)));
            map.into()
        }
        other => return Err(fault(format!("expected plain data, got {}", describe(other)))),
    })
}

/// The `__tostring` that all records of a state share. It gives JSON.
pub(crate) fn record_printer(lua: &Lua) -> Result<Value> {
    const NAME: &str = "record printer";
    if lua.named_registry_value::<Value>(NAME)?.is_nil() {
        let print = lua.create_function(|_, record| Ok(to_json(&record)?.to_string()))?;
        lua.set_named_registry_value(NAME, print)?;
    }
    lua.named_registry_value(NAME)
}

/// A record, or any other plain data, as a Lua value. Null becomes nil.
pub(crate) fn to_lua(lua: &Lua, data: &impl Serialize) -> Result<Value> {
    from_json(lua, serde_json::to_value(data).or_fault()?, false)
}

/// JSON as a Lua value. JSON holds big integers as text; `may_be_integer` turns such text back.
pub(crate) fn from_json(lua: &Lua, json: Json, may_be_integer: bool) -> Result<Value> {
    match json {
        Json::Null => Ok(Value::Nil),
        Json::Bool(flag) => Ok(Value::Boolean(flag)),
        Json::Number(number) => match number.as_i128() {
            Some(whole) => Exact(whole.into()).into_lua(lua),
            None => number.as_f64().into_lua(lua),
        },
        Json::String(text) => match text.parse::<BigInt>() {
            Ok(number) if number.bits() > 53 && may_be_integer => Exact(number).into_lua(lua),
            _ => text.into_lua(lua),
        },
        Json::Array(items) => {
            let items = items.into_iter().map(|item| from_json(lua, item, may_be_integer));
            items.collect::<Result<Vec<Value>>>()?.into_lua(lua)
        }
        Json::Object(map) => {
            let table = lua.create_table_with_capacity(0, map.len())?;
            let keys = Value::Table(lua.create_sequence_from(map.keys().map(String::as_str))?);
            let metatable = [(KEYS, keys), ("__tostring", record_printer(lua)?)];
            table.set_metatable(Some(lua.create_table_from(metatable)?))?;
            for (key, value) in map {
                let may_be_integer = may_be_integer || is_integer_key(&key);
                table.raw_set(key, from_json(lua, value, may_be_integer)?)?;
            }
            Ok(Value::Table(table))
        }
    }
}
