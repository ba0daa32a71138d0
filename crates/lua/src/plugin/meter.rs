//! What a plugin may spend: instructions, and the processor's time.
//!
//! Lua calls a hook after every so many instructions, and the hook reads the meter. One instruction
//! can compare or copy everything that the plugin holds, so the more it holds, the more often the
//! hook is called. Library functions run no instructions; `sandbox.lua` keeps each of them short.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::time::Duration;

use cellarium_core::{Cancel, Canceled};
use mlua::{Function, HookTriggers, Lua, Result, VmState};

use crate::error::{OrFault, fault, message_of};

/// Running a plugin's file, or one call of a function in it, may take this many instructions.
const MAX_INSTRUCTIONS: u64 = 100_000_000;

/// It may also take this much of the processor's time.
pub(super) const MAX_TIME: Duration = Duration::from_secs(10);

/// All the calls that load a rule or glue a grid may take this much together.
const MAX_LOADING_TIME: Duration = Duration::from_secs(60);

/// The most instructions between two readings. Fewer would slow a plugin by over a tenth.
const LONGEST_TICK: usize = 256;

/// The most bytes that the instructions between two readings could go through. The slowest of
/// them, comparing strings full of zeros, takes about a second for this many.
const BYTES_PER_TICK: usize = 1 << 27;

/// What a plugin has spent.
#[derive(Default)]
pub(super) struct Meter {
    /// The instructions since it was opened, and those in the current call.
    pub instructions: Cell<u64>,
    call: Cell<u64>,
    /// The instructions between two readings.
    tick: Cell<u32>,
    /// During a call, the caller's own `Cancel`, which tells Ctrl-C from the plugin's time limit.
    caller: RefCell<Option<Cancel>>,
}

impl Meter {
    /// Runs plugin code with a fresh allowance.
    pub fn allow<T>(&self, run: impl FnOnce() -> Result<T>) -> Result<T> {
        let caller = Cancel::in_force();
        let limited = caller.after_cpu_time(MAX_TIME);
        self.call.set(0);
        self.caller.replace(Some(caller));
        let result = limited.govern(|| run().map_err(|error| self.explain(error)));
        self.caller.take();
        result
    }

    /// Fails if the allowance is spent. From then on it fails until the call has ended.
    pub fn check(&self) -> Result<()> {
        let limit = if self.call.get() > MAX_INSTRUCTIONS {
            format!("{} million instructions", MAX_INSTRUCTIONS / 1_000_000)
        } else if Cancel::poll().is_err() {
            self.caller.borrow().iter().try_for_each(Cancel::check).or_fault()?;
            format!("{} seconds", MAX_TIME.as_secs())
        } else {
            return Ok(());
        };
        Err(fault(format!("the plugin ran past its limit of {limit}; does it loop forever?")))
    }

    /// Replaces a native function's bare "out of time" with a message that names the limit.
    fn explain(&self, error: mlua::Error) -> mlua::Error {
        let is_stopped = message_of(&error).ends_with(&Canceled::OutOfTime.to_string());
        self.check().err().filter(|_| is_stopped).unwrap_or(error)
    }

    /// The functions `check` and `retune` of `sandbox.lua`.
    pub fn lua_functions(self: &Rc<Meter>, lua: &Lua) -> Result<(Function, Function)> {
        let (checked, tuned) = (self.clone(), self.clone());
        let retune = lua.create_function(move |lua, ()| {
            // Outside a call, the state may be closing.
            if tuned.caller.borrow().is_some() { tuned.attach(lua) } else { Ok(()) }
        })?;
        Ok((lua.create_function(move |_, ()| checked.check())?, retune))
    }

    /// Sets the hook that reads the meter. It runs more often as the plugin holds more memory.
    pub fn attach(self: &Rc<Meter>, lua: &Lua) -> Result<()> {
        let tick =
            (BYTES_PER_TICK / lua.used_memory().next_power_of_two()).clamp(1, LONGEST_TICK) as u32;
        if self.tick.replace(tick) == tick {
            return Ok(());
        }
        let meter = self.clone();
        lua.set_global_hook(HookTriggers::new().every_nth_instruction(tick), move |_, at| {
            meter.instructions.update(|total| total + u64::from(tick));
            meter.call.update(|call| call + u64::from(tick));
            meter.check().map(|()| VmState::Continue).map_err(|error| {
                let (file, line) = (at.source().short_src, at.current_line());
                let (file, cause) = (file.unwrap_or_default(), message_of(&error));
                fault(format!("{file}:{}: {cause}", line.unwrap_or(0)))
            })
        })
    }
}

/// Does `load`, which calls a plugin many times, within the limit for all those calls.
pub(super) fn limit_loading<T>(load: impl FnOnce() -> Result<T>) -> Result<T> {
    let limited = Cancel::in_force().after_cpu_time(MAX_LOADING_TIME);
    limited.govern(load).map_err(|error| match (Cancel::poll(), limited.check()) {
        (Ok(()), Err(_)) => fault(format!(
            "the plugin ran past its limit of {} seconds for loading",
            MAX_LOADING_TIME.as_secs()
        )),
        _ => error,
    })
}
