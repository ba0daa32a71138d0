//! Rows as CSV that a spreadsheet can safely open.

use cellarium_notation::printable::printable;
use csv_core::WriterBuilder;
use serde_json::Value;

use super::{flatten, is_number};

/// Adds a row and its line end to `out`.
pub(super) fn row(out: &mut Vec<u8>, values: &[Value]) {
    // Some locales split at semicolons, which would let a formula start in mid-entry. Calling them
    // comment marks gets them quoted.
    let mut writer = WriterBuilder::new().comment(Some(b';')).build();
    let mut end = out.len();
    for (column, value) in (1..).zip(values) {
        let flat = flatten(value);
        let mut text = printable(&flat);
        // Spreadsheets take a leading apostrophe to mean text.
        if text.trim_start().starts_with(['=', '+', '-', '@']) && !is_number(value) {
            text.to_mut().insert(0, '\'');
        }
        // There is room for every character to be doubled, for two quotes, and for what ends the entry.
        out.resize(out.len().max(end + 2 * text.len() + 4), 0);
        end += writer.field(text.as_bytes(), &mut out[end..]).2;
        end += match column == values.len() {
            true => writer.terminator(&mut out[end..]).1,
            false => writer.delimiter(&mut out[end..]).1,
        };
    }
    out.truncate(end);
}
