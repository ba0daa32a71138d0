//! Rows as CSV that a spreadsheet can safely open.

use std::io::{self, Write};
use std::sync::LazyLock;

use cellarium_notation::printable::printable;
use csv_core::{Writer, WriterBuilder};
use serde_json::Value;

use super::{flatten, is_number};

/// Some locales split at semicolons, which would let a formula start in mid-entry. Calling them comment
/// marks gets them quoted.
static DIALECT: LazyLock<Writer> =
    LazyLock::new(|| WriterBuilder::new().comment(Some(b';')).build());

/// Adds a row and its line end to `out`.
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
    if !DIALECT.should_quote(text.as_bytes()) {
        return out.write_all(text.as_bytes());
    }
    let (mut writer, mut quoted) = (DIALECT.clone(), vec![0; 2 * text.len() + 2]);
    let body = writer.field(text.as_bytes(), &mut quoted).2;
    let end = body + writer.finish(&mut quoted[body..]).1;
    out.write_all(&quoted[..end])
}
