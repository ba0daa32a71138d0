//! `ca.map`: one function over a list, on a Lua state for each thread.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::{panic, thread};

use mlua::{Function, Lua, Result, Table, Value};

use super::parcel::{Parcel, StandardValues};
use super::{Interpreter, math, setting};
use crate::call::{Call, function, table};
use crate::error::{Error, OrFault, fault, wrong};
use crate::fields::deserialize;
use crate::script::{self, Host};

/// A worker has as much stack as a main thread usually has.
const STACK: usize = 8 << 20;

/// What comes back from a worker. Unlike mlua's errors, these tell `os.exit` from a failure.
type Outcome<T = Parcel> = std::result::Result<T, Error>;

pub(super) fn map(call: &mut Call) -> Result<Table> {
    let lua = call.lua;
    let (list, work) = (call.value(), call.next("function", function)?);
    let mut options = call.options()?;
    let threads = setting::threads(lua, &mut options)?;
    options.finish()?;

    let items = pack_items(lua, &list)?;
    let threads = threads.min(items.len());
    let mut host = Host::clone(&Host::of(lua));
    host.engine.threads = threads;
    host.engine = host.engine.per_thread();
    let (setup, seed) = (pack_setup(lua, work)?, math(lua, "random")?.call(0)?);
    let progress = host.console.progress(Some(items.len() as u64), "items");
    let (next, done) = (AtomicUsize::new(0), AtomicU64::new(0));
    // Items are taken in order, so the earliest failure is always among the results.
    let take_items = || {
        let (worker, mut results) = (worker(&host, &setup, seed), Vec::new());
        loop {
            let index = next.fetch_add(1, Relaxed);
            let Some(item) = items.get(index) else { return results };
            let result = worker.as_ref().map_err(Error::clone).and_then(|work| work(index, item));
            if result.is_err() {
                next.store(items.len(), Relaxed);
            }
            results.push((index, result));
            progress(done.fetch_add(1, Relaxed) + 1);
        }
    };

    let mut results = Vec::new();
    thread::scope(|scope| {
        let run = || host.engine.cancel.govern(take_items);
        let start = |_| thread::Builder::new().stack_size(STACK).spawn_scoped(scope, run);
        for worker in (0..threads).map(start).collect::<Vec<_>>() {
            results.extend(worker.or_fault()?.join().unwrap_or_else(|p| panic::resume_unwind(p)));
        }
        Ok::<(), mlua::Error>(())
    })?;
    results.sort_by_key(|&(index, _)| index);

    let mapped = lua.create_table_with_capacity(results.len(), 0)?;
    for (index, result) in results {
        match result {
            Ok(parcel) => mapped.raw_set(index + 1, parcel.unpack(lua)?)?,
            Err(Error::Exit(status)) => return Err(script::exit(lua, status)),
            Err(error) => {
                let text = error.to_string();
                let (cause, rest) = text.split_at(text.find('\n').unwrap_or(text.len()));
                return Err(fault(format!("{cause}\n  from `map` on item {}{rest}", index + 1)));
            }
        }
    }
    Ok(mapped)
}

/// The items of a list, or the numbers from 1 to a count.
fn pack_items(lua: &Lua, list: &Value) -> Result<Vec<Parcel>> {
    if let Value::Table(list) = list {
        return list.sequence_values().map(|item| Parcel::pack(lua, &item?)).collect();
    }
    let count: u32 = deserialize(list).map_err(|_| wrong("a list or a count to map over", list))?;
    (1..=count).map(|item| Parcel::pack(lua, &Value::Integer(item.into()))).collect()
}

/// What each worker starts from: a list of the function, the script's globals and `package.path`.
fn pack_setup(lua: &Lua, work: Function) -> Result<Parcel> {
    // There is no telling which globals the function uses, so all that can be copied are.
    let globals = lua.create_table()?;
    for entry in lua.globals().pairs::<Value, Value>() {
        let (name, value) = entry?;
        let is_builtin = StandardValues::of(lua).has_global(&name.to_string()?, &value);
        if !is_builtin && Parcel::pack(lua, &value).is_ok() {
            globals.raw_set(name, value)?;
        }
    }
    let path = lua.globals().get::<Table>("package")?.get("path")?;
    let setup = lua.create_sequence_from([Value::Function(work), Value::Table(globals), path])?;
    Parcel::pack(lua, &Value::Table(setup))
}

/// Starts a Lua state on this thread, and gives the function that maps one item in it.
fn worker(host: &Host, setup: &Parcel, seed: i64) -> Outcome<impl Fn(usize, &Parcel) -> Outcome> {
    let interpreter = Interpreter::new(host.clone())?;
    let setup = table(&setup.unpack(&interpreter.lua)?)?;
    let (globals, work) = (interpreter.lua.globals(), setup.get::<Function>(1)?);
    setup.get::<Table>(2)?.for_each(|key: Value, value: Value| globals.raw_set(key, value))?;
    globals.get::<Table>("package")?.set("path", setup.get::<Value>(3)?)?;
    Ok(move |index, item: &Parcel| {
        let lua = &interpreter.lua;
        // Each item has its own seed, so its random numbers do not depend on the thread.
        math(lua, "randomseed")?.call::<()>((seed, index))?;
        let parcel = Parcel::pack(lua, &interpreter.conclude(work.call(item.unpack(lua)?))?)?;
        interpreter.finish().map(|()| parcel)
    })
}
