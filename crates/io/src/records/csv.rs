//! Rows as CSV that a spreadsheet can safely open.

use std::io::{self, Write};

use cellarium_notation::printable::printable;
use serde_json::Value;

use super::{flatten, is_number};

/// Adds a row and its line end to `out`. A `csv::Writer` for each row would cost more than the row.
pub(super) fn row(out: &mut Vec<u8>, values: &[Value]) -> io::Result<()> {
    let start = out.len();
    for (column, value) in values.iter().enumerate() {
        out.extend((column > 0).then_some(b','));
        match value {
            Value::Null => {}
            Value::Number(number) => serde_json::to_writer(&mut *out, number)?,
            _ => entry(out, value)?,
        }
    }
    // Readers skip a blank line.
    out.write_all(if out.len() == start { b"\"\"\n" } else { b"\n" })
}

fn entry(out: &mut Vec<u8>, value: &Value) -> io::Result<()> {
    let flat = flatten(value);
    let mut text = printable(&flat);
    // Spreadsheets take a leading apostrophe to mean text.
    if text.trim_start().starts_with(['=', '+', '-', '@']) && !is_number(value) {
        text.to_mut().insert(0, '\'');
    }
    // Some locales split at semicolons, which would let a formula start in mid-entry.
    match memchr::memchr3(b',', b';', b'"', text.as_bytes()) {
        Some(_) => write!(out, "\"{}\"", text.replace('"', "\"\"")),
        None => out.write_all(text.as_bytes()),
    }
}
