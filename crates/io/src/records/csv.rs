//! Rows as CSV that a spreadsheet can safely open.

use std::io;

use cellarium_notation::printable::printable;
use serde_json::Value;

use super::{flatten, is_number};

/// Adds rows and their line ends to `out`.
pub(super) fn rows(out: &mut Vec<u8>, rows: &[Vec<Value>]) -> io::Result<()> {
    // Some locales split at semicolons, which would let a formula start in mid-entry. Calling them
    // comment marks gets them quoted.
    let mut writer =
        csv::WriterBuilder::new().comment(Some(b';')).buffer_capacity(512).from_writer(out);
    for row in rows {
        for value in row {
            let flat = flatten(value);
            let text = printable(&flat);
            // Spreadsheets take a leading apostrophe to mean text.
            match text.trim_start().starts_with(['=', '+', '-', '@']) && !is_number(value) {
                true => writer.write_field(format!("'{text}"))?,
                false => writer.write_field(&*text)?,
            }
        }
        writer.write_record(None::<&[u8]>)?;
    }
    writer.flush()
}
