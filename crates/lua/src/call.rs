//! How native functions and classes reach Lua.
//!
//! A native function takes its arguments from a [`Call`], which words the errors about them. It
//! returns any type that mlua can push straight onto Lua's stack.

use mlua::{
    AnyUserData, Function, IntoLua, IntoLuaMulti, Lua, MetaMethod, MultiValue, Result, Table,
    UserDataFields, UserDataMethods, UserDataRef, UserDataRegistry, Value,
};
use serde::de::DeserializeOwned;

use crate::error::{check_canceled, fault, message_of, unknown, wrong};
use crate::fields::{Fields, deserialize};

/// The class or library that a native function belongs to, and its name there, for messages.
type Name = (&'static str, &'static str);

/// A call of a native function, whose arguments are taken in turn.
pub(crate) struct Call<'a> {
    pub lua: &'a Lua,
    name: Name,
    /// The arguments that have not been taken yet.
    pub arguments: MultiValue,
}

impl Call<'_> {
    /// The next argument, as `read` understands it.
    pub fn next<T>(&mut self, name: &str, read: impl FnOnce(&Value) -> Result<T>) -> Result<T> {
        let (_, function) = self.name;
        read(&self.value()).map_err(|error| {
            fault(format!("bad argument `{name}` to `{function}`: {}", message_of(&error)))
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

    /// The next argument as a table of options, which may be left out.
    pub fn options(&mut self) -> Result<Fields> {
        Fields::new("option", self.optional("options", table)?.as_ref())
    }

    /// The arguments of a function that may be called as `f(subject, options)` or as
    /// `f { key = subject, ... }`.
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
    pub fn object<T: 'static>(&mut self) -> Result<AnyUserData> {
        let (class, method) = self.name;
        match self.value() {
            Value::UserData(object) if object.is::<T>() => Ok(object),
            _ => Err(fault(format!("call it with a colon, as in {class}:{method}(...)"))),
        }
    }

    /// The same object, to read.
    pub fn this<T: 'static>(&mut self) -> Result<UserDataRef<T>> {
        self.object::<T>()?.borrow()
    }
}

/// Prepares a Lua state for objects of a class, which have the members that `add` gives them.
pub(crate) fn register<T: 'static>(
    lua: &Lua,
    class: &'static str,
    add: fn(&mut Members<T>),
) -> Result<()> {
    lua.register_userdata_type::<T>(|registry| {
        let mut members = Members { class, registry, names: Vec::new() };
        add(&mut members);
        let (names, noun) = (members.names, format!("{class} member"));
        registry.add_meta_field("__name", class);
        registry.add_meta_function(MetaMethod::Index, move |_, (_, key): (Value, Value)| {
            Err::<(), _>(unknown(&noun, &key.to_string()?, &names))
        });
        registry.add_meta_function(MetaMethod::NewIndex, move |_, ()| -> Result<()> {
            Err(fault(format!("the fields of a {class} cannot be assigned to")))
        });
    })
}

/// The fields and methods of a class that is being registered.
pub(crate) struct Members<'a, T> {
    class: &'static str,
    registry: &'a mut UserDataRegistry<T>,
    names: Vec<&'static str>,
}

impl<T: 'static> Members<'_, T> {
    /// Adds a read-only field.
    pub fn field<R: IntoLua>(&mut self, name: &'static str, get: impl Fn(&T) -> R + 'static) {
        self.names.push(name);
        self.registry.add_field_method_get(name, move |_, it| check_canceled().map(|()| get(it)));
    }

    /// Adds a method or a metamethod that only reads its object.
    pub fn method<R: IntoLuaMulti + 'static>(
        &mut self,
        name: &'static str,
        run: fn(&T, &mut Call) -> Result<R>,
    ) {
        self.function(name, move |call| run(&*call.this::<T>()?, call));
    }

    /// Adds a method or a metamethod that takes its object from the call itself.
    pub fn function<R: IntoLuaMulti + 'static>(
        &mut self,
        name: &'static str,
        run: impl Fn(&mut Call) -> Result<R> + 'static,
    ) {
        let run = caller((self.class, name), run);
        if name.starts_with("__") {
            return self.registry.add_meta_function(name, run);
        }
        self.names.push(name);
        self.registry.add_function(name, run);
    }
}

/// A table that is being filled with native functions.
pub(crate) struct Natives<'a>(pub &'a Lua, pub &'a Table);

impl Natives<'_> {
    pub fn add<R: IntoLuaMulti + 'static>(
        &self,
        name: &'static str,
        run: fn(&mut Call) -> Result<R>,
    ) -> Result<()> {
        self.1.raw_set(name, self.0.create_function(caller(("cellarium", name), run))?)
    }
}

/// A native function in the form that mlua takes.
fn caller<R>(
    name: Name,
    run: impl Fn(&mut Call) -> Result<R>,
) -> impl Fn(&Lua, MultiValue) -> Result<R> {
    move |lua, arguments| {
        check_canceled()?;
        run(&mut Call { lua, name, arguments })
    }
}

/// The object that a value is, if it is a `T`.
pub(crate) fn as_object<T: 'static>(value: &Value) -> Option<UserDataRef<T>> {
    value.as_userdata()?.borrow().ok()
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
