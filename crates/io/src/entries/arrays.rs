//! Telling the files that hold an array from those that hold text.

use std::io::Cursor;

use cellarium_core::Array;
use cellarium_notation::array::{csv, npy};
use cellarium_notation::error::Result;
use cellarium_notation::limits::MAX_PATTERN_BYTES;
use cellarium_notation::pattern::Format;

use crate::text::{self, Bytes, Lines, ungzip};

pub(super) enum Contents<'a> {
    /// The cells, and any doubt about them.
    Array(Array, Option<String>),
    Text(Lines<'a>),
}

/// Begins to read a file of this `name`. Rows of numbers could be many things, so they need the name `.csv`.
pub(super) fn open<'a>(source: Bytes<'a>, name: &str) -> Result<Contents<'a>> {
    let (mut source, head) = ungzip(source)?;
    if head.starts_with(npy::SIGNATURE) {
        return Ok(Contents::Array(npy::read(source)?, None));
    }
    if Format::of(name.as_ref()).is_ok_and(|format| format == Format::Csv) {
        let text = text::read(source, "a pattern", MAX_PATTERN_BYTES)?;
        if let Some(found) = csv::read(text.as_bytes()) {
            return found.map(|(array, doubt)| Contents::Array(array, doubt));
        }
        source = Box::new(Cursor::new(text));
    }
    Lines::new(source, "a pattern", MAX_PATTERN_BYTES).map(Contents::Text)
}
