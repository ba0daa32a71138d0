//! Asking a rule's function about one case, and seeing what it looks at.
//!
//! A case is the cell's state and a value for each *slot*. By count, a slot is a state and its
//! value the number of neighbors in it. By position, a slot is a neighbor and its value the state.

use std::cell::RefCell;
use std::rc::Rc;

use cellarium_core::{Point, State};
use mlua::{Function, IntoLua, Lua, Result, Table, Value};

use super::Description;
use crate::error::{OWN_CHUNK, describe, fault, message_of, unknown};
use crate::plugin::sandbox::at_function;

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
    lua: Lua,
    function: Function,
    metatable: Table,
    states: usize,
    by_count: bool,
    /// The slots' names, if they have any.
    compass: Vec<&'static str>,
    case: Rc<RefCell<Case>>,
}

#[derive(Default)]
struct Case {
    values: Vec<u32>,
    slots_read: Vec<usize>,
    /// An index that was read and is no slot. That gives nil, as `ipairs` needs.
    stray: Option<i64>,
}

pub(super) struct Answer {
    pub state: State,
    /// The slots that the function read, some perhaps more than once.
    pub slots_read: Vec<usize>,
}

impl Oracle {
    pub fn new(lua: &Lua, description: &Description) -> Result<Oracle> {
        let Description { states, by_count, ref neighbors, .. } = *description;
        let named = neighbors.iter().filter(|_| description.has_compass && !by_count);
        let compass: Vec<&str> = named.map(|&at| compass_point(at)).collect();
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
                other => {
                    let other = describe(other);
                    return Err(fault(format!(
                        "expected an index from {first} to {last}, got {other}"
                    )));
                }
            };
            let Case { values, slots_read, stray } = &mut *shared.borrow_mut();
            let slot = slot.filter(|&slot| slot < values.len());
            if slot.is_none() {
                *stray = key.as_integer();
            }
            if slots_read.len() > 2 * values.len() {
                slots_read.sort_unstable();
                slots_read.dedup();
            }
            slots_read.extend(slot);
            Ok(slot.map(|slot| values[slot]))
        })?;
        let keys = match compass.is_empty() {
            true => lua.create_sequence_from(first..=last)?.into_lua(lua)?,
            false => compass.clone().into_lua(lua)?,
        };
        let metatable = lua.load(METATABLE).set_name(OWN_CHUNK).call((index, keys, last))?;
        let function = description.function.clone();
        Ok(Oracle { lua: lua.clone(), function, metatable, states, by_count, compass, case })
    }

    /// The next state of `cell`. `call` calls the function.
    pub fn ask(
        &self,
        cell: State,
        values: &[u32],
        call: impl FnOnce(&Function, (State, Table)) -> Result<Value>,
    ) -> Result<Answer> {
        values.clone_into(&mut self.case.borrow_mut().values);
        self.case.borrow_mut().stray = None;
        let neighbors = self.lua.create_table()?;
        neighbors.set_metatable(Some(self.metatable.clone()))?;
        let result = call(&self.function, (cell, neighbors));
        let slots_read = std::mem::take(&mut self.case.borrow_mut().slots_read);
        let value = result.map_err(|error| {
            fault(format!("{}\n  {}", message_of(&error), self.input(cell, values)))
        })?;
        let number = value.as_integer().map(|whole| whole as f64).or(value.as_number());
        match number.filter(|n| n.fract() == 0.0 && (0.0..self.states as f64).contains(n)) {
            Some(state) => Ok(Answer { state: state as State, slots_read }),
            None => {
                let (value, last, input) =
                    (describe(&value), self.states - 1, self.input(cell, values));
                let message =
                    format!("expected a state from 0 to {last}, but got {value}\n  {input}");
                Err(at_function(&self.function, message))
            }
        }
    }

    /// A case, as the call that a reader would write.
    fn input(&self, cell: State, values: &[u32]) -> String {
        let entries =
            values.iter().enumerate().filter_map(|(slot, value)| match self.compass.get(slot) {
                Some(name) => Some(format!("{name} = {value}")),
                None if self.by_count => (*value > 0).then(|| format!("[{slot}] = {value}")),
                None => Some(value.to_string()),
            });
        let (function, argument) =
            if self.by_count { ("by_count", "count") } else { ("by_position", "n") };
        let entries = entries.collect::<Vec<_>>().join(", ");
        let stray =
            self.case.borrow().stray.map(|index| format!("; there is no {argument}[{index}]"));
        let stray = stray.unwrap_or_default();
        format!("from {function} with cell = {cell}, {argument} = {{ {entries} }}{stray}")
    }
}

fn compass_point(offset: Point) -> &'static str {
    ["NW", "N", "NE", "W", "C", "E", "SW", "S", "SE"][(3 * offset.y + offset.x + 4) as usize]
}
