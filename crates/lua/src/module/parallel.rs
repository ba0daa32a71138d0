//! `ca.map`: one function over a list, on a Lua state for each thread.

use std::rc::Rc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::{panic, thread};

use mlua::{Function, Lua, Result, Table, Value};

use super::parcel::{Builtins, Parcel};
use super::{math, setting};
use crate::call::{Call, Returns, function, table, wrong};
use crate::error::{Error, OrFault, fault};
use crate::fields::deserialize;
use crate::script::{self, Host, Interpreter};

/// A worker has as much stack as a main thread usually has.
const STACK: usize = 8 << 20;

/// What the workers share.
struct Job {
    host: Host,
    /// A list of the function, the script's globals and `package.path`.
    setup: Parcel,
    items: Vec<Parcel>,
    seed: i64,
    next: AtomicUsize,
    done: AtomicU64,
    progress: Box<dyn Fn(u64) + Send + Sync>,
}

pub(super) fn map(call: &mut Call) -> Returns {
    let lua = call.lua;
    let (list, work) = (call.value(), call.next("function", function)?);
    let mut options = call.options()?;
    let threads = setting::threads(lua, &mut options)?;
    options.finish()?;

    let builtins = builtins(lua);
    let pack = |item: Result<Value>| Parcel::pack(&builtins, &item?);
    let items: Result<Vec<Parcel>> = match &list {
        Value::Table(list) => list.sequence_values().map(pack).collect(),
        count => {
            let count = deserialize::<u32>(count)
                .map_err(|_| wrong("a list or a count to map over", count))?;
            (1..=count).map(|item| pack(Ok(Value::Integer(item.into())))).collect()
        }
    };
    let items = items?;
    let threads = threads.min(items.len());
    let mut host = Host::clone(&Host::of(lua));
    host.engine.threads = threads;
    host.engine = host.engine.per_thread();
    let job = Job {
        setup: Parcel::pack(&builtins, &Value::Table(setup(lua, &builtins, work)?))?,
        seed: math(lua, "random")?.call(0)?,
        progress: host.console.progress(Some(items.len() as u64), "items"),
        next: AtomicUsize::new(0),
        done: AtomicU64::new(0),
        host,
        items,
    };

    let mut results = Vec::new();
    thread::scope(|scope| {
        let start = |_| {
            thread::Builder::new()
                .stack_size(STACK)
                .spawn_scoped(scope, || job.host.engine.cancel.govern(|| job.work()))
        };
        for worker in (0..threads).map(start).collect::<Vec<_>>() {
            results.extend(worker.or_fault()?.join().unwrap_or_else(|p| panic::resume_unwind(p)));
        }
        Ok::<(), mlua::Error>(())
    })?;
    results.sort_by_key(|&(index, _)| index);

    let mapped = lua.create_table_with_capacity(results.len(), 0)?;
    for (index, result) in results {
        match result {
            Ok(parcel) => mapped.raw_set(index + 1, parcel.unpack(lua, &builtins)?)?,
            Err(Error::Exit(status)) => return Err(script::exit(lua, status)),
            Err(error) => {
                let text = error.to_string();
                let (cause, rest) = text.split_at(text.find('\n').unwrap_or(text.len()));
                return Err(fault(format!("{cause}\n  from `map` on item {}{rest}", index + 1)));
            }
        }
    }
    call.give(mapped)
}

fn builtins(lua: &Lua) -> Rc<Builtins> {
    lua.app_data_ref::<Rc<Builtins>>().expect("the module is installed").clone()
}

fn setup(lua: &Lua, builtins: &Builtins, work: Function) -> Result<Table> {
    // There is no telling which globals the function uses, so those that cannot travel stay home.
    let globals = lua.create_table()?;
    for entry in lua.globals().pairs::<Value, Value>() {
        let (name, value) = entry?;
        if !builtins.has_global(&name.to_string()?, &value)
            && Parcel::pack(builtins, &value).is_ok()
        {
            globals.raw_set(name, value)?;
        }
    }
    let path = lua.globals().get::<Table>("package")?.get("path")?;
    lua.create_sequence_from([Value::Function(work), Value::Table(globals), path])
}

impl Job {
    /// Takes items until none is left. They are taken in order, so whatever the threads do, the
    /// earliest failure is among the results.
    fn work(&self) -> Vec<(usize, std::result::Result<Parcel, Error>)> {
        let worker = self.worker();
        let mut results = Vec::new();
        loop {
            let index = self.next.fetch_add(1, Relaxed);
            let Some(item) = self.items.get(index) else { return results };
            let result = worker.as_ref().map_err(Error::clone).and_then(|(interpreter, work)| {
                let (lua, builtins) = (&interpreter.lua, builtins(&interpreter.lua));
                // Random numbers depend on the item, not on the thread that takes it.
                math(lua, "randomseed")?.call::<()>((self.seed, index))?;
                let result = work.call(item.unpack(lua, &builtins)?);
                let parcel = Parcel::pack(&builtins, &interpreter.conclude(result)?)?;
                interpreter.finish().map(|()| parcel)
            });
            if result.is_err() {
                self.next.store(self.items.len(), Relaxed);
            }
            results.push((index, result));
            (self.progress)(self.done.fetch_add(1, Relaxed) + 1);
        }
    }

    fn worker(&self) -> std::result::Result<(Interpreter, Function), Error> {
        let interpreter = Interpreter::new(self.host.clone())?;
        let (lua, globals) = (&interpreter.lua, interpreter.lua.globals());
        let setup = table(&self.setup.unpack(lua, &builtins(lua))?)?;
        setup
            .get::<Table>(2)?
            .for_each(|name: Value, value: Value| globals.raw_set(name, value))?;
        globals.get::<Table>("package")?.set("path", setup.get::<Value>(3)?)?;
        Ok((interpreter, setup.get(1)?))
    }
}
