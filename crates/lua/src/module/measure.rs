//! Arrays and measurements, which patterns and worlds have alike.

use cellarium_analysis::measure::{self, Quantity};
use cellarium_core::{Array, Automaton, BigUint, Rect, Rule, Snapshot};
use mlua::{IntoLua, Lua, Result, Table, Value};

use super::pattern::{MAX_LISTED, Pattern};
use super::setting::Setting;
use super::source;
use crate::big::{Exact, natural, state};
use crate::call::{Call, Members, table};
use crate::error::{OrFault, fault, message_of, wrong};
use crate::world::World;

/// Adds the members that go by a `snapshot` of their object.
pub(super) fn add_members<T: 'static>(class: &mut Members<T>, snapshot: fn(&T) -> Snapshot) {
    let mut add = |name, run: fn(Snapshot, &mut Call) -> Result<mlua::MultiValue>| {
        class.function(name, move |call| {
            let snapshot = snapshot(&*call.this::<T>()?);
            run(snapshot, call)
        });
    };
    add("rows", |this, call| {
        let array = this.array().or_fault()?;
        call.lua.pack_multi(rows(call.lua, array.area, &array.states)?)
    });
    add("entropy", |this, call| call.lua.pack_multi(entropy(&this, call)?));
    add("clusters", |this, call| call.lua.pack_multi(clusters(&this, call)?));
    add("xor", |this, call| call.lua.pack_multi(xor(this, call)?));
    add("hamming", |this, call| {
        call.lua.pack_multi(Exact(xor(this, call)?.cells().population().into()))
    });
}

/// The counts by state. The background of an infinite grid has none.
pub(super) fn counts(lua: &Lua, counts: Vec<Option<BigUint>>) -> Result<Table> {
    lua.create_table_from(
        (0..).zip(counts).map(|(state, count)| (state, count.map(|it| Exact(it.into())))),
    )
}

/// The values of an `area` as a list of rows, and the x and y of its first cell.
fn rows<T: IntoLua + Copy>(lua: &Lua, area: Rect, values: &[T]) -> Result<(Table, i64, i64)> {
    if values.len() as u64 > MAX_LISTED {
        let Rect { width, height, .. } = area;
        return Err(fault(format!(
            "{width} by {height} cells are too many to list; the limit is {MAX_LISTED}"
        )));
    }
    let all = lua.create_table_with_capacity(area.height as usize, 0)?;
    for row in values.chunks(area.width.max(1) as usize) {
        all.raw_push(lua.create_sequence_from(row.iter().copied())?)?;
    }
    Ok((all, area.x, area.y))
}

/// `ca.from_rows`. A list of states alone is one row.
pub(super) fn from_rows(call: &mut Call) -> Result<Pattern> {
    let (array, mut options) = (call.next("rows", array)?, call.options()?);
    let automaton = Setting::read(&mut options)?.fresh(call.lua)?;
    let generation = options.read("generation", natural)?.unwrap_or_default();
    source::labeled(array.to_snapshot(automaton, generation).or_fault()?.into(), options)
}

fn array(value: &Value) -> Result<Array> {
    let list = table(value)?;
    let is_one_row = !matches!(list.raw_get(1)?, Value::Table(_) | Value::Nil);
    let (mut states, mut width, height) =
        (Vec::new(), None, if is_one_row { 1 } else { length(&list)? });
    for y in 1..=height {
        let row = if is_one_row { value.clone() } else { list.raw_get(y)? };
        let row = row.as_table().ok_or_else(|| wrong(&format!("a list for row {y}"), &row))?;
        let cells =
            length(row).map_err(|error| fault(format!("row {y}: {}", message_of(&error))))?;
        let (start, width) = (states.len(), *width.get_or_insert(cells));
        for (x, cell) in (1..).zip(row.sequence_values::<Value>()) {
            states.push(match cell? {
                Value::Boolean(is_alive) => is_alive.into(),
                Value::Integer(small @ 0..256) => small as u8,
                other => state(&other)
                    .map_err(|_| wrong(&format!("a state or a boolean at [{y}][{x}]"), &other))?,
            });
        }
        match states.len() - start {
            found if found != width => {
                return Err(fault(format!("row {y} has {found} cells, but {width} are needed")));
            }
            _ if states.len() as u64 > Array::MAX_CELLS => {
                return Err(fault(format!("an array may have at most {} cells", Array::MAX_CELLS)));
            }
            _ => crate::error::check_canceled()?,
        }
    }
    Ok(Array { area: Rect::new(0, 0, width.unwrap_or(0) as i64, height as i64), states })
}

/// The length of a list, which may have no holes and no other keys.
fn length(list: &Table) -> Result<usize> {
    let mut entries = 0;
    list.for_each(|_: Value, _: Value| {
        entries += 1;
        Ok(())
    })?;
    let is_list = entries == list.raw_len() && !list.contains_key(0)?;
    is_list.then_some(entries).ok_or_else(|| fault("lists count from 1, with no holes"))
}

fn entropy(this: &Snapshot, call: &mut Call) -> Result<f64> {
    let width = call.get::<Option<u32>>("width")?.map_or(1, i64::from);
    let square = this.automaton.rule().lattice().geometry().rows_within(width - 1) + 1;
    measure::entropy(this, width, call.get::<Option<i64>>("height")?.unwrap_or(square)).or_fault()
}

fn clusters(this: &Snapshot, call: &mut Call) -> Result<Vec<u32>> {
    let mut options = call.options()?;
    let (wanted, corners) = (options.read("state", state)?, options.get("corners")?);
    options.finish()?;
    wanted.iter().try_for_each(|&state| this.automaton.check_state(state)).or_fault()?;
    measure::clusters(this, wanted, corners.unwrap_or(false)).or_fault()
}

fn xor(mut this: Snapshot, call: &mut Call) -> Result<Pattern> {
    let lua = call.lua;
    let other = call.next("other", |value| match value.is_userdata() {
        true => Ok(source::read(lua, value)?.snapshot),
        false => {
            let cells = source::read_cells(lua, value, &this.automaton)?;
            Ok(Snapshot::new(this.automaton.clone(), cells).at(this.generation.clone()))
        }
    })?;
    this.pattern = measure::differences(&this, &other).or_fault()?;
    // These cells are marks, and must not be taken for differences from a background.
    if this.background() != 0 {
        this = Snapshot::new(
            Automaton::new(Rule::life(), this.automaton.topology().clone()),
            this.pattern,
        );
    }
    Ok(Pattern(this.into()))
}

/// `world:activity`
pub(super) fn activity(call: &mut Call) -> Result<(Table, i64, i64)> {
    over_time(call, |_| Ok(Quantity::Change))
}

/// `world:average`
pub(super) fn average(call: &mut Call) -> Result<(Table, i64, i64)> {
    over_time(call, |call| {
        Ok(call.optional("state", state)?.map_or(Quantity::State, Quantity::Presence))
    })
}

fn over_time(
    call: &mut Call,
    quantity: fn(&mut Call) -> Result<Quantity>,
) -> Result<(Table, i64, i64)> {
    let World { world, options } = &mut *call.object::<World>()?.borrow_mut()?;
    let (generations, quantity) =
        (call.get::<std::num::NonZeroU32>("generations")?, quantity(call)?);
    if let Quantity::Presence(state) = quantity {
        world.automaton().check_state(state).or_fault()?;
    }
    let (area, means) = measure::average(world, generations.get(), quantity, options).or_fault()?;
    rows(call.lua, area, &means)
}
