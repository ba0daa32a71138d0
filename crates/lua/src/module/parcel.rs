//! Copying Lua values from one state to another, functions and all.
//!
//! A function travels as its bytecode and its upvalues. The standard library and the module do not
//! travel: each state has its own, and a parcel only names their parts.

use std::ffi::c_void;

use foldhash::HashMap;
use mlua::chunk::ChunkMode;
use mlua::{AppDataRef, BString, Function, IntoLua, Lua, ObjectLike, Result, Table, Value};

use super::pattern::Pattern;
use super::rule::Rule;
use crate::big::Big;
use crate::call::as_object;
use crate::data::record_printer;
use crate::error::{describe, fault, message_of};
use crate::world::World;

/// Tables and functions may nest this deep.
const MAX_DEPTH: usize = 150;

/// A library, and perhaps one of its members.
type Name = (String, Option<String>);

/// The libraries that every state has from the start, and their members.
pub(super) struct StandardValues {
    values: HashMap<Name, Value>,
    names: HashMap<*const c_void, Name>,
    debug: Table,
}

impl StandardValues {
    /// Lists those of a state, which must not have run a script yet.
    pub fn collect(lua: &Lua) -> Result<StandardValues> {
        let mut values = HashMap::default();
        let loaded: Table = lua.globals().get::<Table>("package")?.get("loaded")?;
        for entry in loaded.pairs::<String, Table>() {
            let (name, library) = entry?;
            for member in library.pairs::<String, Value>() {
                let (key, value) = member?;
                values.insert((name.clone(), Some(key)), value);
            }
            values.insert((name, None), Value::Table(library));
        }
        values.insert(("record printer".into(), None), record_printer(lua)?);
        let names = values.iter().map(|(name, value)| (value.to_pointer(), name.clone())).collect();
        Ok(StandardValues { values, names, debug: loaded.get("debug")? })
    }

    /// Those that were listed for a script's state.
    pub fn of(lua: &Lua) -> AppDataRef<'_, StandardValues> {
        lua.app_data_ref().expect("the module is installed")
    }

    /// Whether a global is as it was from the start.
    pub fn has_global(&self, name: &str, value: &Value) -> bool {
        self.values.get(&("_G".into(), Some(name.into()))) == Some(value)
    }
}

/// A value that belongs to no state.
pub(super) struct Parcel {
    root: Item,
    objects: Vec<Object>,
}

type Maker = dyn Fn(&Lua) -> Result<Value> + Send + Sync;

enum Item {
    /// A value without identity, as a function that makes it in any state.
    Plain(Box<Maker>),
    Builtin(Name),
    /// An index among the parcel's objects, so that sharing and cycles survive.
    Object(usize),
}

fn plain(value: impl IntoLua + Clone + Send + Sync + 'static) -> Item {
    Item::Plain(Box::new(move |lua| value.clone().into_lua(lua)))
}

/// A value with an identity. Each upvalue has one too, since functions may share an upvalue.
enum Object {
    Table { entries: Vec<(Item, Item)>, metatable: Item },
    Function { bytecode: Vec<u8>, upvalues: Vec<(usize, Item)> },
}

struct Packer<'a> {
    builtins: &'a StandardValues,
    objects: Vec<Object>,
    packed: HashMap<*const c_void, usize>,
}

impl Parcel {
    pub fn pack(lua: &Lua, value: &Value) -> Result<Parcel> {
        let builtins = &StandardValues::of(lua);
        let mut packer = Packer { builtins, objects: Vec::new(), packed: HashMap::default() };
        Ok(Parcel { root: packer.item(value, 0)?, objects: packer.objects })
    }

    pub fn unpack(&self, lua: &Lua) -> Result<Value> {
        let StandardValues { values: builtins, debug, .. } = &*StandardValues::of(lua);
        let blank = |object: &Object| match object {
            Object::Table { .. } => lua.create_table()?.into_lua(lua),
            Object::Function { bytecode, .. } => {
                lua.load(bytecode).set_mode(ChunkMode::Binary).into_function()?.into_lua(lua)
            }
        };
        // A Lua table holds the objects, since mlua limits how many Rust may refer to at once.
        let made = lua.create_table()?;
        self.objects.iter().try_for_each(|object| made.raw_push(blank(object)?))?;
        let value = |item: &Item| match item {
            Item::Plain(make) => make(lua),
            Item::Builtin(name) => Ok(builtins.get(name).cloned().unwrap_or_default()),
            Item::Object(index) => made.raw_get(index + 1),
        };
        let join: Function = debug.get("upvaluejoin")?;
        let set: Function = debug.get("setupvalue")?;
        let (mut owners, mut metatables) = (HashMap::default(), Vec::new());
        for (index, object) in (1..).zip(&self.objects) {
            match object {
                Object::Table { entries, metatable } => {
                    let table: Table = made.raw_get(index)?;
                    entries.iter().try_for_each(|(k, v)| table.raw_set(value(k)?, value(v)?))?;
                    metatables.push((index, metatable));
                }
                Object::Function { upvalues, .. } => {
                    let function: Function = made.raw_get(index)?;
                    for (place, (identity, item)) in (1..).zip(upvalues) {
                        let (owner, its_place) = *owners.entry(identity).or_insert((index, place));
                        let owner: Function = made.raw_get(owner)?;
                        join.call::<()>((&function, place, owner, its_place))?;
                        set.call::<()>((&function, place, value(item)?))?;
                    }
                }
            }
        }
        // Lua reads some of a metatable as it is set, so it must be complete by then.
        for (index, metatable) in metatables {
            made.raw_get::<Table>(index)?.set_metatable(value(metatable)?.as_table().cloned())?;
        }
        value(&self.root)
    }
}

impl Packer<'_> {
    fn item(&mut self, value: &Value, depth: usize) -> Result<Item> {
        let identity = value.to_pointer();
        Ok(match value {
            Value::Nil => plain(None::<bool>),
            Value::Boolean(flag) => plain(*flag),
            Value::Integer(number) => plain(*number),
            Value::Number(number) => plain(*number),
            Value::String(text) => plain(BString::from(&*text.as_bytes())),
            _ if let Some(big) = as_object::<Big>(value) => plain(big.clone()),
            _ if let Some(pattern) = as_object::<Pattern>(value) => plain(pattern.clone()),
            _ if let Some(rule) = as_object::<Rule>(value) => plain(rule.clone()),
            _ if as_object::<World>(value).is_some() => {
                return Err(fault("a world cannot go to another thread; send world:pattern()"));
            }
            _ if let Some(&index) = self.packed.get(&identity) => Item::Object(index),
            _ if let Some(name) = self.builtins.names.get(&identity) => Item::Builtin(name.clone()),
            _ if depth > MAX_DEPTH => {
                return Err(fault(format!("tables nest over {MAX_DEPTH} deep")));
            }
            _ => self.object(value, depth + 1)?,
        })
    }

    /// Packs a table or a function. It is given its index first, so that its parts can refer to it.
    fn object(&mut self, value: &Value, depth: usize) -> Result<Item> {
        let index = self.objects.len();
        self.packed.insert(value.to_pointer(), index);
        self.objects.push(Object::Function { bytecode: Vec::new(), upvalues: Vec::new() });
        self.objects[index] = match value {
            Value::Table(table) => self.table(table, depth)?,
            Value::Function(code) if code.info().what != "C" => self.function(code, depth)?,
            _ => return Err(fault(format!("{} cannot go to another thread", describe(value)))),
        };
        Ok(Item::Object(index))
    }

    fn table(&mut self, table: &Table, depth: usize) -> Result<Object> {
        let mut entries = Vec::new();
        for entry in table.pairs::<Value, Value>() {
            let (key, value) = entry?;
            entries.push((self.item(&key, depth)?, self.item(&value, depth)?));
        }
        let metatable = self.item(&table.metatable().map_or(Value::Nil, Value::Table), depth)?;
        Ok(Object::Table { entries, metatable })
    }

    fn function(&mut self, function: &Function, depth: usize) -> Result<Object> {
        let (mut upvalues, debug) = (Vec::new(), &self.builtins.debug);
        for place in 1..=function.info().num_upvalues {
            let (name, value): (String, Value) =
                debug.call_function("getupvalue", (function, place))?;
            let identity: Value = debug.call_function("upvalueid", (function, place))?;
            let item = self.item(&value, depth).map_err(|error| {
                fault(format!("the function uses `{name}`: {}", message_of(&error)))
            })?;
            upvalues.push((identity.to_pointer() as usize, item));
        }
        Ok(Object::Function { bytecode: function.dump(false), upvalues })
    }
}
