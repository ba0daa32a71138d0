//! Charts and heat maps. Their numbers are read straight from Lua, since there may be millions.

use cellarium_render::plot::{self as chart, Series};
use mlua::{Result, Table, Value};
use num_traits::ToPrimitive;

use super::find_theme;
use crate::big::integer;
use crate::call::{Call, path, table};
use crate::error::{OrFault, check_canceled, describe, fault, message_of, wrong};
use crate::fields::Fields;

/// The most numbers in one call. Rows that are all one table could stand for any amount.
const MAX_NUMBERS: usize = 1 << 26;

pub(in crate::module) fn plot(call: &mut Call) -> Result<()> {
    let (series, path) = (call.next("data", all_series)?, call.next("path", path)?);
    let mut options: chart::Options = call.options()?.rest()?;
    find_theme(call.lua, &mut options.theme)?;
    chart::plot(&series, &path, &options).or_fault()
}

pub(in crate::module) fn heatmap(call: &mut Call) -> Result<()> {
    let (rows, path) = (call.next("rows", rows)?, call.next("path", path)?);
    let mut options: chart::HeatmapOptions = call.options()?.rest()?;
    find_theme(call.lua, &mut options.theme)?;
    chart::heatmap(&rows, &path, &options).or_fault()
}

/// Each entry of a list, as `read` understands it. An error calls the entry a `noun`.
fn list<T>(value: &Value, noun: &str, mut read: impl FnMut(&Value) -> Result<T>) -> Result<Vec<T>> {
    check_canceled()?;
    let entries = table(value)?;
    // An entry under another key, such as 0, must not be left out without a word.
    let mut count = 0;
    entries.for_each(|_: Value, _: Value| {
        count += 1;
        Ok(())
    })?;
    let entry = |place: usize| match entries.raw_get(place)? {
        Value::Nil => {
            Err(fault(format!("{noun} {place} is missing; a list runs from 1, without gaps")))
        }
        entry => {
            read(&entry).map_err(|error| fault(format!("{noun} {place}: {}", message_of(&error))))
        }
    };
    (1..=count).map(entry).collect()
}

/// Any number, a big integer too.
fn number(value: &Value) -> Result<f64> {
    match value {
        Value::Integer(whole) => Ok(*whole as f64),
        Value::Number(float) => Ok(*float),
        other => {
            integer(other).ok().and_then(|big| big.to_f64()).ok_or_else(|| wrong("a number", other))
        }
    }
}

/// Adds to a count of numbers, and fails if they are too many.
fn count_numbers(count: &mut usize, more: usize) -> Result<()> {
    *count += more;
    let refusal =
        || fault(format!("a plot may have at most {} million numbers", MAX_NUMBERS / 1_000_000));
    if *count > MAX_NUMBERS { Err(refusal()) } else { Ok(()) }
}

fn rows(value: &Value) -> Result<Vec<Vec<f64>>> {
    let mut count = 0;
    list(value, "row", |row| count_numbers(&mut count, table(row)?.raw_len()))?;
    list(value, "row", |row| list(row, "column", number))
}

/// A list of series, one list of points, or several lists of points by name.
fn all_series(data: &Value) -> Result<Vec<Series>> {
    let (entries, mut count) = (table(data)?, 0);
    let mut counted = |series: Series| {
        let values = series.values.as_ref().map_or(0, Vec::len);
        count_numbers(&mut count, 3 * series.points.len() + values).map(|()| series)
    };
    match entries.raw_get(1)? {
        Value::Table(first) if first.raw_len() == 0 => {
            list(data, "series", |series| counted(described(&table(series)?)?))
        }
        Value::Nil => {
            let mut named = entries.pairs().collect::<Result<Vec<(Value, Value)>>>()?;
            named.sort_by_cached_key(|(name, _)| (name.as_integer(), name.to_string().ok()));
            let series = |(name, given): (Value, Value)| {
                let read = points(&given).map_err(|error| {
                    let forms = "a list of series, a list of points, or lists of points by name";
                    fault(format!(
                        "under {}: {}; give {forms}",
                        describe(&name),
                        message_of(&error)
                    ))
                });
                let mut series = read?;
                series.name = name.to_string()?;
                counted(series)
            };
            named.into_iter().map(series).collect()
        }
        _ => Ok(vec![points(data)?]),
    }
}

/// A series with its name and style.
fn described(table: &Table) -> Result<Series> {
    let mut fields = Fields::new("key", Some(table))?;
    let points = fields.read("points", points)?;
    let values = fields.read("values", |values| list(values, "value", number))?;
    let name = fields.read("name", |name| match name {
        Value::String(_) | Value::Integer(_) | Value::Number(_) | Value::UserData(_) => {
            name.to_string()
        }
        other => Err(wrong("text or a number", other)),
    })?;
    let (bins, style) = (fields.get("bins")?, fields.get("style")?);
    fields.finish()?;
    if points.is_some() == values.is_some() {
        return Err(fault("give it either `points` or `values`"));
    }
    let mut series = points.unwrap_or_default();
    (series.name, series.values) = (name.unwrap_or_default(), values);
    (series.bins, series.style) = (bins, style);
    Ok(series)
}

/// A series of just points. A lone number is a y, whose x is its place in the list.
fn points(value: &Value) -> Result<Series> {
    let mut place = 0.0;
    let point = |point: &Value| {
        place += 1.0;
        if !point.is_table() {
            return Ok(((place, number(point)?), 0.0));
        }
        match list(point, "number", number)?[..] {
            [x, y] => Ok(((x, y), 0.0)),
            [x, y, error] => Ok(((x, y), error)),
            _ => Err(fault("expected a number, { x, y } or { x, y, error }")),
        }
    };
    let mut series = Series::default();
    (series.points, series.errors) = list(value, "point", point)?.into_iter().unzip();
    Ok(series)
}
