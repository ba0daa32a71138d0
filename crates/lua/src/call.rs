//! How native functions and classes reach Lua. Each is one line in a list.

use mlua::{
    AnyUserData, Function, IntoLuaMulti, Lua, MetaMethod, MultiValue, Result, Table,
    UserDataFields, UserDataMethods, UserDataRef, UserDataRefMut, Value,
};
use serde::de::DeserializeOwned;

use crate::data::describe;
use crate::error::{Report, fault, unknown};
use crate::fields::{Fields, deserialize};

/// What a native function gives back.
pub(crate) type Returns = Result<MultiValue>;

/// A native function and its name.
pub(crate) type Native = (&'static str, fn(&mut Call) -> Returns);

/// A read-only field of an object, and its name.
pub(crate) type Field<T> = (&'static str, fn(&Lua, &T) -> Result<Value>);

/// A call of a native function, whose arguments are taken in turn.
pub(crate) struct Call<'a> {
    pub lua: &'a Lua,
    function: &'static str,
    arguments: MultiValue,
}

impl Call<'_> {
    /// The next argument, as `read` understands it.
    pub fn next<T>(&mut self, name: &str, read: impl FnOnce(&Value) -> Result<T>) -> Result<T> {
        read(&self.value()).map_err(|error| {
            let cause = Report::of(&error).message;
            fault(format!("bad argument `{name}` to `{}`: {cause}", self.function))
        })
    }

    /// The next argument, unless it is nil.
    pub fn optional<T>(
        &mut self,
        name: &str,
        read: impl FnOnce(&Value) -> Result<T>,
    ) -> Result<Option<T>> {
        self.next(name, |value| (!value.is_nil()).then(|| read(value)).transpose())
    }

    /// The next argument as plain data.
    pub fn get<T: DeserializeOwned>(&mut self, name: &str) -> Result<T> {
        self.next(name, deserialize)
    }

    /// The next argument as it is.
    pub fn value(&mut self) -> Value {
        self.arguments.pop_front().unwrap_or_default()
    }

    /// All the arguments that are left.
    pub fn rest(&mut self) -> MultiValue {
        std::mem::take(&mut self.arguments)
    }

    /// The next argument as a table of options, which may be left out.
    pub fn options(&mut self) -> Result<Fields> {
        Fields::new("option", self.optional("options", table)?.as_ref())
    }

    /// A subject and then options, or else options alone that may have the subject under `key`.
    pub fn subject_and_options(&mut self, key: &'static str) -> Result<(Option<Value>, Fields)> {
        match self.value() {
            Value::Table(table) if table.raw_len() == 0 && self.arguments.is_empty() => {
                let mut options = Fields::new("option", Some(&table))?;
                Ok((options.value(key), options))
            }
            subject => Ok((Some(subject).filter(|subject| !subject.is_nil()), self.options()?)),
        }
    }

    /// The object that a method was called on.
    pub fn object<T: Class>(&mut self) -> Result<AnyUserData> {
        match self.value() {
            Value::UserData(object) if object.is::<T>() => Ok(object),
            _ => Err(fault(format!(
                "call it with a colon, as in {}:{}(...)",
                T::NAME,
                self.function
            ))),
        }
    }

    /// The same object, to read.
    pub fn this<T: Class>(&mut self) -> Result<UserDataRef<T>> {
        self.object::<T>()?.borrow()
    }

    /// The same object, to change.
    pub fn this_mut<T: Class>(&mut self) -> Result<UserDataRefMut<T>> {
        self.object::<T>()?.borrow_mut()
    }

    /// The function's results.
    pub fn give(&self, results: impl IntoLuaMulti) -> Returns {
        self.lua.pack_multi(results)
    }
}

/// A kind of object.
pub(crate) trait Class: Sized + 'static {
    /// What messages call it.
    const NAME: &'static str;
    const FIELDS: &'static [Field<Self>];
    /// Its methods, and its metamethods under their names in Lua.
    const METHODS: &'static [Native];

    /// The names of its fields and methods.
    fn members() -> Vec<&'static str> {
        let methods =
            Self::METHODS.iter().map(|(name, _)| *name).filter(|name| !name.starts_with("__"));
        Self::FIELDS.iter().map(|(name, _)| *name).chain(methods).collect()
    }

    /// Prepares a Lua state for objects of this class.
    fn register(lua: &Lua) -> Result<()> {
        lua.register_userdata_type::<Self>(|class| {
            class.add_meta_field("__name", Self::NAME);
            for &(name, get) in Self::FIELDS {
                class.add_field_method_get(name, move |lua, this| {
                    go_on().and_then(|()| get(lua, this))
                });
            }
            for &native @ (name, _) in Self::METHODS {
                match name.starts_with("__") {
                    true => class.add_meta_function(name, caller(native)),
                    false => class.add_function(name, caller(native)),
                }
            }
            class.add_meta_function(
                MetaMethod::Index,
                |_, (_, key): (Value, Value)| -> Result<()> {
                    Err(unknown(
                        &format!("{} member", Self::NAME),
                        &key.to_string()?,
                        &Self::members(),
                    ))
                },
            );
            class.add_meta_function(MetaMethod::NewIndex, |_, ()| -> Result<()> {
                Err(fault(format!("the fields of a {} cannot be assigned to", Self::NAME)))
            });
        })
    }

    /// The object that a value is, if it is one.
    fn of(value: &Value) -> Option<UserDataRef<Self>> {
        value.as_userdata()?.borrow().ok()
    }
}

fn caller((function, run): Native) -> impl Fn(&Lua, MultiValue) -> Returns {
    move |lua, arguments| go_on().and_then(|()| run(&mut Call { lua, function, arguments }))
}

/// Fails if the work is to stop. Native work is one instruction to Lua, so it looks for itself.
pub(crate) fn go_on() -> Result<()> {
    cellarium_core::Cancel::poll().map_err(fault)
}

/// A table of native functions.
pub(crate) fn library(lua: &Lua, natives: &[Native]) -> Result<Table> {
    let library = lua.create_table()?;
    for &native in natives {
        library.raw_set(native.0, lua.create_function(caller(native))?)?;
    }
    Ok(library)
}

/// Says that `value` is not what was `expected`.
pub(crate) fn wrong(expected: &str, value: &Value) -> mlua::Error {
    fault(format!("expected {expected}, got {}", describe(value)))
}

pub(crate) fn table(value: &Value) -> Result<Table> {
    value.as_table().cloned().ok_or_else(|| wrong("a table", value))
}

pub(crate) fn function(value: &Value) -> Result<Function> {
    value.as_function().cloned().ok_or_else(|| wrong("a function", value))
}

/// A list of things, or one alone.
pub(crate) fn each<T>(value: &Value, read: impl Fn(&Value) -> Result<T>) -> Result<Vec<T>> {
    match value {
        Value::Table(list) => list.sequence_values().map(|item| read(&item?)).collect(),
        one => Ok(vec![read(one)?]),
    }
}

/// A file name. On Unix it need not be UTF-8.
pub(crate) fn path(value: &Value) -> Result<std::path::PathBuf> {
    let text = value.as_string().ok_or_else(|| wrong("a file name", value))?;
    Ok(cellarium_system::path_of(&text.as_bytes()))
}
