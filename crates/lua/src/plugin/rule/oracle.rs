//! Asking a rule's function about one case, and seeing what it looks at.
//!
//! A case is the cell's state and a value for each *slot*. By count, a slot is a state and its
//! value the number of neighbors in it. By position, a slot is a neighbor and its value the state.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use cellarium_core::State;
use mlua::{Lua, Result, Table, Value};

use super::Description;
use crate::error::{OWN_CHUNK, describe, fault, message_of, unknown, wrong};
use crate::plugin::sandbox::{PluginFile, Sandbox, at_function};

/// After this many Lua instructions, the cases are no longer worked out in advance but on demand.
const MAX_INSTRUCTIONS: u64 = 1_000_000_000;

/// Makes the metatable of the function's second argument, which is otherwise empty.
const METATABLE: &str = "
    local index, keys, length = ...
    local function each(neighbors)
      local place = 0
      return function()
        place = place + 1
        if keys[place] then return keys[place], neighbors[keys[place]] end
      end
    end
    return { __index = index, __pairs = each, __len = function() return length end }";

pub(super) struct Oracle {
    pub description: Description,
    lua: Lua,
    metatable: Table,
    case: Rc<RefCell<Case>>,
    /// Where the function runs, unless it is a script's own.
    sandbox: Option<Sandbox>,
}

#[derive(Default)]
struct Case {
    values: Vec<u32>,
    slots_read: BTreeSet<usize>,
    /// The last index read that was out of range, for errors. It gives nil, as `ipairs` needs.
    stray: Option<i64>,
}

impl Oracle {
    /// The oracle for a plugin's file.
    pub fn open(source: &PluginFile) -> Result<Oracle> {
        let sandbox = Sandbox::open(source)?;
        let oracle = Oracle::new(&sandbox.lua, &sandbox.table)?;
        Ok(Oracle { sandbox: Some(sandbox), ..oracle })
    }

    pub fn new(lua: &Lua, table: &Table) -> Result<Oracle> {
        let description = Description::read(table)?;
        let Description { states, by_count, ref neighbors, ref compass, .. } = description;
        let (first, last) = if by_count { (0, states - 1) } else { (1, neighbors.len()) };

        let case = Rc::new(RefCell::new(Case::default()));
        let (shared, names) = (case.clone(), compass.clone());
        let index = lua.create_function(move |_, (_, key): (Value, Value)| {
            let slot = match &key {
                Value::Integer(number) => usize::try_from(number.wrapping_sub(first as i64)).ok(),
                Value::Number(number) if number.fract() == 0.0 && *number >= first as f64 => {
                    Some(*number as usize - first)
                }
                Value::String(name) if !names.is_empty() => {
                    let slot = names.iter().position(|known| name == known);
                    Some(slot.ok_or_else(|| unknown("neighbor", &name.to_string_lossy(), &names))?)
                }
                other => return Err(wrong(&format!("an index from {first} to {last}"), other)),
            };
            let Case { values, slots_read, stray } = &mut *shared.borrow_mut();
            let slot = slot.filter(|&slot| slot < values.len());
            if slot.is_none() {
                *stray = key.as_integer();
            }
            slots_read.extend(slot);
            Ok(slot.map(|slot| values[slot]))
        })?;
        let keys = match compass.is_empty() {
            true => lua.create_sequence_from(first..=last)?,
            false => lua.create_sequence_from(compass.iter().copied())?,
        };
        let metatable = lua.load(METATABLE).set_name(OWN_CHUNK).call((index, keys, last))?;
        Ok(Oracle { description, lua: lua.clone(), metatable, case, sandbox: None })
    }

    /// Whether a plugin has run too long to be asked about every case.
    pub fn is_spent(&self) -> bool {
        self.sandbox.as_ref().is_some_and(|it| it.meter.instructions.get() > MAX_INSTRUCTIONS)
    }

    /// The next state of `cell`, and the slots that the function read.
    pub fn ask(&self, cell: State, values: &[u32]) -> Result<(State, BTreeSet<usize>)> {
        let Description { states, ref function, .. } = self.description;
        values.clone_into(&mut self.case.borrow_mut().values);
        self.case.borrow_mut().stray = None;
        let neighbors = self.lua.create_table()?;
        neighbors.set_metatable(Some(self.metatable.clone()))?;
        let result: Result<Value> = match &self.sandbox {
            Some(sandbox) => sandbox.call(function, (cell, neighbors)),
            None => function.call((cell, neighbors)),
        };
        let slots_read = std::mem::take(&mut self.case.borrow_mut().slots_read);
        let value = result.map_err(|error| fault(self.with_case(message_of(&error), cell)))?;
        let number = value.as_integer().map(|whole| whole as f64).or(value.as_number());
        let state = number.filter(|n| n.fract() == 0.0 && (0.0..states as f64).contains(n));
        state.map(|state| (state as State, slots_read)).ok_or_else(|| {
            let (value, last) = (describe(&value), states - 1);
            let text = format!("expected a state from 0 to {last}, but got {value}");
            at_function(function, self.with_case(text, cell))
        })
    }

    /// A text, followed by the arguments that the function was last given.
    fn with_case(&self, text: String, cell: State) -> String {
        let Description { by_count, ref compass, .. } = self.description;
        let Case { values, stray, .. } = &*self.case.borrow();
        let entry = |(slot, value): (usize, &u32)| match compass.get(slot) {
            Some(name) => Some(format!("{name} = {value}")),
            None if by_count => (*value > 0).then(|| format!("[{slot}] = {value}")),
            None => Some(value.to_string()),
        };
        let entries = values.iter().enumerate().filter_map(entry).collect::<Vec<_>>().join(", ");
        let (function, table) = if by_count { ("by_count", "count") } else { ("by_position", "n") };
        let stray = stray.map_or(String::new(), |index| format!("; there is no {table}[{index}]"));
        format!("{text}\n  from {function} with cell = {cell}, {table} = {{ {entries} }}{stray}")
    }
}
