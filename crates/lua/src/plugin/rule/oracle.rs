//! Asking a rule's function about one case, and seeing what it looks at.
//!
//! A case is the cell's state and a value for each *slot*. By count, a slot is a state and its
//! value the number of neighbors in it. By position, a slot is a neighbor and its value the state.
//! By sums, a slot is a sum.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::rc::Rc;

use cellarium_core::State;
use cellarium_core::rule::Odds;
use mlua::{FromLuaMulti, Function, IntoLuaMulti, Lua, MultiValue, Result, Table, Value};

use super::description::{At, Description, Input};
use super::results::{Block, Reader};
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
    /// The place and time that the function is asked about.
    pub at: Cell<At>,
    lua: Lua,
    metatable: Table,
    case: Rc<RefCell<Case>>,
    /// Where the function runs, unless it is a script's own.
    pub sandbox: Option<Sandbox>,
}

#[derive(Default)]
struct Case {
    values: Vec<i64>,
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
        let Description { states, input, ref neighbors, ref names, .. } = description;
        let (first, last, noun) = match input {
            Input::Counts => (0, states - 1, "count"),
            Input::Sums => (1, names.len(), "sum"),
            Input::Positions | Input::Block => (1, neighbors.len(), "neighbor"),
        };
        let case = Rc::new(RefCell::new(Case::default()));
        let (shared, known) = (case.clone(), names.clone());
        let index = lua.create_function(move |_, (_, key): (Value, Value)| {
            let slot = match &key {
                Value::String(name) if !known.is_empty() => {
                    let slot = known.iter().position(|known| name == known);
                    Some(slot.ok_or_else(|| unknown(noun, &name.to_string_lossy(), &known))?)
                }
                other if input == Input::Sums => return Err(wrong("the name of a sum", other)),
                Value::Integer(number) => usize::try_from(number.wrapping_sub(first as i64)).ok(),
                Value::Number(number) if number.fract() == 0.0 && *number >= first as f64 => {
                    Some(*number as usize - first)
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
        let keys = match names.is_empty() {
            true => lua.create_sequence_from(first..=last)?,
            false => lua.create_sequence_from(names.iter().map(String::as_str))?,
        };
        let metatable = lua.load(METATABLE).set_name(OWN_CHUNK).call((index, keys, last))?;
        Ok(Oracle {
            description,
            at: Cell::default(),
            lua: lua.clone(),
            metatable,
            case,
            sandbox: None,
        })
    }

    /// Whether a plugin has run too long to be asked about every case.
    pub fn is_spent(&self) -> bool {
        self.sandbox.as_ref().is_some_and(|it| it.meter.instructions.get() > MAX_INSTRUCTIONS)
    }

    /// What becomes of `cell`, and the slots that the function read.
    pub fn ask(
        &self,
        cell: State,
        values: impl Iterator<Item = i64>,
    ) -> Result<(Odds, BTreeSet<usize>)> {
        let mut case = self.case.borrow_mut();
        case.values.clear();
        case.values.extend(values);
        case.stray = None;
        drop(case);
        let neighbors = self.lua.create_table()?;
        neighbors.set_metatable(Some(self.metatable.clone()))?;
        let function = &self.description.function;
        let result: Result<Value> = match self.at_argument()? {
            Some(at) => self.call(function, (cell, neighbors, at)),
            None => self.call(function, (cell, neighbors)),
        };
        let slots_read = std::mem::take(&mut self.case.borrow_mut().slots_read);
        let odds = self.read(result, |it| self.reader().cell(it, cell), || self.arguments(cell))?;
        Ok((odds, slots_read))
    }

    /// What becomes of each cell of a block.
    pub fn ask_block(&self, block @ [nw, ne, sw, se]: Block) -> Result<[Odds; 4]> {
        let result: Result<MultiValue> =
            self.call(&self.description.function, (nw, ne, sw, se, self.at_argument()?));
        let arguments = || format!("nw = {nw}, ne = {ne}, sw = {sw}, se = {se}");
        self.read(result, |it| self.reader().block(it, block), arguments)
    }

    /// For each sum, what a neighbor in each state adds to it.
    pub fn terms(&self) -> Result<Vec<Vec<i32>>> {
        let Description { states, ref names, ref sums, .. } = self.description;
        let term = |name: &String, function: &Function, state: usize| {
            let place =
                |text: String| format!("{text}\n  from the sum `{name}` with state = {state}");
            let value: Value =
                self.call(function, state).map_err(|error| fault(place(message_of(&error))))?;
            let number = value
                .as_boolean()
                .map(f64::from)
                .or(value.as_integer().map(|it| it as f64))
                .or(value.as_number());
            number
                .filter(|it| it.fract() == 0.0 && it.abs() <= i32::MAX.into())
                .map(|it| it as i32)
                .ok_or_else(|| {
                    let text = format!(
                        "expected a boolean or a whole number below 2^31, but got {}",
                        describe(&value)
                    );
                    at_function(function, place(text))
                })
        };
        names
            .iter()
            .zip(sums)
            .map(|(name, sum)| (0..states).map(|state| term(name, sum, state)).collect())
            .collect()
    }

    fn call<R: FromLuaMulti>(
        &self,
        function: &Function,
        arguments: impl IntoLuaMulti,
    ) -> Result<R> {
        match &self.sandbox {
            Some(sandbox) => sandbox.call(function, arguments),
            None => function.call(arguments),
        }
    }

    fn reader(&self) -> Reader {
        Reader { states: self.description.states, rate: self.description.rate }
    }

    fn at_argument(&self) -> Result<Option<Table>> {
        let At { x, y, t } = self.at.get();
        self.description
            .period
            .map(|_| self.lua.create_table_from([("x", x), ("y", y), ("t", t)]))
            .transpose()
    }

    /// What `read` makes of the result of a call. An error names the `arguments` of that call.
    fn read<R, T>(
        &self,
        result: Result<R>,
        read: impl FnOnce(&R) -> std::result::Result<T, String>,
        arguments: impl Fn() -> String,
    ) -> Result<T> {
        let Description { input, period, ref function, .. } = self.description;
        let with_case = |text: String| {
            let At { x, y, t } = self.at.get();
            let at = period
                .filter(|&it| it != At::default())
                .map(|_| format!(", at = {{ x = {x}, y = {y}, t = {t} }}"));
            format!(
                "{text}\n  from {} with {}{}",
                input.field(),
                arguments(),
                at.unwrap_or_default()
            )
        };
        let result = result.map_err(|error| fault(with_case(message_of(&error))))?;
        read(&result).map_err(|text| at_function(function, with_case(text)))
    }

    /// The arguments that the function was last given.
    fn arguments(&self, cell: State) -> String {
        let Description { input, ref names, .. } = self.description;
        let Case { values, stray, .. } = &*self.case.borrow();
        let entry = |(slot, value): (usize, &i64)| match names.get(slot) {
            Some(name) => Some(format!("{name} = {value}")),
            None if input == Input::Counts => (*value > 0).then(|| format!("[{slot}] = {value}")),
            None => Some(value.to_string()),
        };
        let entries = values.iter().enumerate().filter_map(entry).collect::<Vec<_>>().join(", ");
        let table = ["count", "n", "sums"][input as usize];
        let stray = stray.map_or(String::new(), |index| format!("; there is no {table}[{index}]"));
        format!("cell = {cell}, {table} = {{ {entries} }}{stray}")
    }
}
