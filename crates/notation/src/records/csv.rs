//! Rows as CSV that a spreadsheet can safely open.

use std::io;

use serde_json::Value;

use super::{flatten, is_number, printable};

/// Adds a row and its line end to `out`.
pub(super) fn row(out: &mut Vec<u8>, values: &[Value]) -> io::Result<()> {
    let start = out.len();
    for (column, value) in values.iter().enumerate() {
        out.extend((column > 0).then_some(b','));
        match value {
            Value::Null => {}
            Value::Number(number) => serde_json::to_writer(&mut *out, number)?,
            _ => entry(out, &printable(&flatten(value)), value),
        }
    }
    // Readers skip a blank line.
    out.extend_from_slice(if out.len() == start { b"\"\"\n" } else { b"\n" });
    Ok(())
}

fn entry(out: &mut Vec<u8>, text: &str, value: &Value) {
    // Some locales split at semicolons, which would let a formula start in mid-entry.
    let is_quoted = text.bytes().any(|byte| matches!(byte, b',' | b';' | b'"'));
    out.extend(is_quoted.then_some(b'"'));
    // Spreadsheets take a leading apostrophe to mean text.
    if text.trim_start().starts_with(['=', '+', '-', '@']) && !is_number(value) {
        out.push(b'\'');
    }
    if is_quoted {
        out.extend_from_slice(text.replace('"', "\"\"").as_bytes());
        out.push(b'"');
    } else {
        out.extend_from_slice(text.as_bytes());
    }
}
