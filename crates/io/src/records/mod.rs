//! Records as text, CSV or JSON lines, written as they come.
//!
//! A record is anything that serializes as a struct or a map. Its keys keep their order.

mod csv;
mod fields;

use std::borrow::Cow;
use std::io::{self, Result, Write};

use cellarium_notation::pattern::apgcode;
use cellarium_notation::printable::{is_command, printable};
use fields::fields;
use serde::{Deserialize, Serialize};
use serde_json::ser::{CompactFormatter, Formatter};
use serde_json::{Serializer, Value};

/// A text table's columns are sized to fit this many rows; later rows may widen them.
const MEASURED_ROWS: usize = 500;

/// One long entry does not push a text table's columns further apart than this.
const MAX_COLUMN_WIDTH: usize = 48;

/// JSON readers keep integers up to here exactly.
const EXACT: u64 = 1 << 53;

/// The ways to write records.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Format {
    /// Aligned for reading.
    #[default]
    Text,
    /// A header and a row for each record. No entry is a spreadsheet formula.
    Csv,
    /// One object per line.
    Json,
}

/// Writes a lone record. As text, each key that has a value gets a line of its own.
pub fn write_one(format: Format, mut out: impl Write, record: &impl Serialize) -> Result<()> {
    if format != Format::Text {
        let mut records = Records::new(format, out);
        records.write(record)?;
        return records.finish().map(drop);
    }
    let mut fields = fields(record)?;
    fields.retain(|(_, value)| !flatten(value).is_empty());
    let width = fields.iter().map(|(key, _)| key.chars().count()).max().unwrap_or(0);
    let line = |(key, value): &(Cow<str>, Value)| {
        format!("{:width$}  {}\n", printable(key), printable(&flatten(value)))
    };
    out.write_all(fields.iter().map(line).collect::<String>().as_bytes())?;
    out.flush()
}

/// A stream of records. As text they make a table. End it with [`finish`](Records::finish).
#[derive(Debug)]
pub struct Records<W: Write> {
    format: Format,
    out: W,
    columns: Option<Vec<String>>,
    /// Whether the columns were chosen, so that other keys are left out on purpose.
    chosen: bool,
    has_header: bool,
    /// How many rows size the columns of a text table.
    measured: usize,
    held: Vec<Vec<Value>>,
    layout: Vec<Column>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Column {
    width: usize,
    has_words: bool,
}

impl<W: Write> Records<W> {
    /// A stream whose columns are the keys of its first record.
    pub fn new(format: Format, out: W) -> Records<W> {
        let (held, layout) = Default::default();
        Records {
            format,
            out,
            columns: None,
            chosen: false,
            has_header: false,
            measured: MEASURED_ROWS,
            held,
            layout,
        }
    }

    /// Shows only these keys in text and CSV, with a header even if no record comes.
    pub fn columns(self, keys: impl IntoIterator<Item = impl Into<String>>) -> Records<W> {
        Records { columns: Some(keys.into_iter().map(Into::into).collect()), chosen: true, ..self }
    }

    /// Sizes the columns of a text table by all of its rows, for records that are in memory anyway.
    pub fn all_at_once(self) -> Records<W> {
        Records { measured: usize::MAX, ..self }
    }

    /// Adds a record. The first rows of a text table are held back to size its columns.
    pub fn write(&mut self, record: &impl Serialize) -> Result<()> {
        if self.format == Format::Json {
            let mut line = Vec::with_capacity(1024);
            record.serialize(&mut Serializer::with_formatter(&mut line, SafeJson))?;
            line.push(b'\n');
            return self.out.write_all(&line);
        }
        let mut fields = fields(record)?;
        let keys = fields.iter().map(|(key, _)| key);
        let columns =
            self.columns.get_or_insert_with(|| keys.clone().map(Cow::to_string).collect());
        let is_extra =
            |key: &&Cow<str>| !self.chosen && columns.iter().all(|column| column != *key);
        let row = if keys.clone().eq(columns.iter()) {
            fields.into_iter().map(|(_, value)| value).collect()
        } else if let Some(key) = keys.clone().find(is_extra) {
            let message = format!("a record has the key `{key}`, which the first one lacks");
            return Err(io::Error::new(io::ErrorKind::InvalidData, message));
        } else {
            let value = |column: &String| {
                let field = fields.iter_mut().find(|(key, _)| key == column);
                field.map(|(_, value)| value.take()).unwrap_or_default()
            };
            columns.iter().map(value).collect()
        };
        self.held.push(row);
        if self.format == Format::Csv || self.has_header || self.held.len() >= self.measured {
            self.release()?;
        }
        Ok(())
    }

    /// Writes the rows that are held back. Call it when the next record may be long in coming.
    pub fn flush(&mut self) -> Result<()> {
        if !self.held.is_empty() {
            self.release()?;
        }
        self.out.flush()
    }

    /// Ends the stream and gives the writer back.
    pub fn finish(mut self) -> Result<W> {
        self.release()?;
        self.out.flush()?;
        Ok(self.out)
    }

    fn release(&mut self) -> Result<()> {
        let Some(columns) = self.columns.as_ref().filter(|_| self.format != Format::Json) else {
            return Ok(());
        };
        let mut rows = std::mem::take(&mut self.held);
        self.layout.resize(columns.len(), Column::default());
        if !std::mem::replace(&mut self.has_header, true) {
            for (column, value) in rows.iter().flat_map(|row| row.iter().enumerate()) {
                self.layout[column].has_words |= !value.is_null() && !is_number(value);
            }
            rows.insert(0, columns.iter().map(|key| key.as_str().into()).collect());
        }
        if self.format == Format::Text {
            let text = self.table(&rows);
            return self.out.write_all(text.as_bytes());
        }
        let mut text = Vec::with_capacity(512);
        rows.iter().try_for_each(|row| csv::row(&mut text, row))?;
        self.out.write_all(&text)
    }

    fn table(&mut self, rows: &[Vec<Value>]) -> String {
        let entry = |value| match flatten(value) {
            text if text.is_empty() => "-".into(),
            number if value.is_number() => number,
            Cow::Borrowed(text) if text.len() <= MAX_COLUMN_WIDTH => printable(text),
            text => printable(&cut_codes(&text)).into_owned().into(),
        };
        let entries: Vec<Cow<str>> = rows.iter().flatten().map(entry).collect();
        let rows = entries.chunks(self.layout.len().max(1));
        for (column, entry) in rows.clone().flat_map(|row| row.iter().enumerate()) {
            let width = &mut self.layout[column].width;
            *width = entry.chars().count().min(MAX_COLUMN_WIDTH).max(*width);
        }
        // A search may print a row in microseconds, so this pads by hand and into one string.
        let spaces = " ".repeat(MAX_COLUMN_WIDTH + 2);
        let mut text = String::with_capacity(256);
        for row in rows {
            let start = text.len();
            for (entry, &Column { width, has_words }) in row.iter().zip(&self.layout) {
                let gap = width.saturating_sub(entry.chars().count());
                let (before, after) = if has_words { (0, gap + 2) } else { (gap, 2) };
                text.extend([&spaces[..before], entry, &spaces[..after]]);
            }
            text.truncate(start + text[start..].trim_end().len());
            text.push('\n');
        }
        text
    }
}

/// Writes integers beyond [`EXACT`] as strings, and escapes all that is not [`printable`].
struct SafeJson;

impl Formatter for SafeJson {
    fn write_string_fragment<W: Write + ?Sized>(&mut self, out: &mut W, text: &str) -> Result<()> {
        if text.is_ascii() {
            return out.write_all(text.as_bytes());
        }
        text.chars().try_for_each(|c| {
            if is_command(c) { write!(out, "\\u{:04x}", u32::from(c)) } else { write!(out, "{c}") }
        })
    }

    fn write_u64<W: Write + ?Sized>(&mut self, out: &mut W, value: u64) -> Result<()> {
        self.write_i128(out, value.into())
    }

    fn write_i64<W: Write + ?Sized>(&mut self, out: &mut W, value: i64) -> Result<()> {
        self.write_i128(out, value.into())
    }

    fn write_i128<W: Write + ?Sized>(&mut self, out: &mut W, value: i128) -> Result<()> {
        if value.unsigned_abs() > EXACT.into() {
            write!(out, "\"{value}\"")
        } else {
            CompactFormatter.write_i64(out, value as i64)
        }
    }
}

/// A value as one entry. Lists read `1 2 3` and maps `a:1 b:2`, or as JSON where that would be
/// ambiguous.
fn flatten(value: &Value) -> Cow<'_, str> {
    let is_word = |text: &str| !text.is_empty() && !text.contains(char::is_whitespace);
    let is_plain = |item: &Value| item.is_number() || item.as_str().is_some_and(is_word);
    match value {
        Value::Null => "".into(),
        Value::String(text) => text.into(),
        Value::Number(number) => number.to_string().into(),
        Value::Array(items) if items.iter().all(is_plain) => {
            items.iter().map(flatten).collect::<Vec<_>>().join(" ").into()
        }
        Value::Object(fields)
            if fields.iter().all(|(key, item)| is_word(key) && is_plain(item)) =>
        {
            let pairs = fields.iter().map(|(key, item)| [key, ":", &flatten(item)].concat());
            pairs.collect::<Vec<_>>().join(" ").into()
        }
        other => other.to_string().into(),
    }
}

/// An entry of a text table, in which each apgcode that is wider than a column ends in `…`.
fn cut_codes(entry: &str) -> Cow<'_, str> {
    let cut = |word: &str| {
        let length =
            word.bytes().take_while(|&it| it.is_ascii_alphanumeric() || it == b'_').count();
        match length > MAX_COLUMN_WIDTH && apgcode::find(word.as_bytes()).is_some() {
            true => format!("{}…{}", &word[..MAX_COLUMN_WIDTH - 1], &word[length..]),
            false => word.into(),
        }
    };
    if entry.len() <= MAX_COLUMN_WIDTH {
        entry.into()
    } else {
        entry.split_inclusive(' ').map(cut).collect()
    }
}

/// Whether it is a number, counting the big integers that are held as text.
fn is_number(value: &Value) -> bool {
    let digits = value.as_str().map_or("", |text| text.strip_prefix('-').unwrap_or(text));
    value.is_number() || !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn written(format: Format, records: &[Value]) -> String {
        let mut stream = Records::new(format, Vec::new());
        records.iter().for_each(|record| stream.write(record).unwrap());
        String::from_utf8(stream.finish().unwrap()).unwrap()
    }

    #[test]
    fn each_format() {
        let records = [
            json!({"name": "a, \"b\"", "count": 1u64 << 60, "objects": {"xs4_33": 2, "xp2_7": 1}}),
            json!({"name": "c\u{1b}", "count": -5, "objects": null}),
        ];
        assert_eq!(
            written(Format::Text, &records),
            "name                   count  objects\n\
             a, \"b\"   1152921504606846976  xs4_33:2 xp2_7:1\n\
             c\\u{1b}                   -5  -\n"
        );
        assert_eq!(
            written(Format::Csv, &records),
            "name,count,objects\n\"a, \"\"b\"\"\",1152921504606846976,xs4_33:2 xp2_7:1\nc\\u{1b},-5,\n"
        );
        assert!(written(Format::Json, &records).contains(r#""count":"1152921504606846976""#));
    }

    #[test]
    fn only_a_table_cuts_a_long_apgcode() {
        let (code, path) = (format!("xp2_{}", "7".repeat(99)), "a/".repeat(30));
        let record = [json!({"apgcode": code, "objects": {&code: 2}, "name": path})];
        let short = format!("{}…", &code[..47]);
        assert!(written(Format::Text, &record).ends_with(&format!("{short}  {short}:2  {path}\n")));
        assert!(written(Format::Csv, &record).contains(&format!("{code},{code}:2")));
    }

    #[test]
    fn csv_holds_no_formulas() {
        let record = json!({"a": "=1+1", "b": " @x", "c": "-2+3", "d": "-99999999999999999999"});
        assert_eq!(
            written(Format::Csv, &[record]),
            "a,b,c,d\n'=1+1,' @x,'-2+3,-99999999999999999999\n"
        );
    }

    #[test]
    fn a_key_is_dropped_only_on_purpose() {
        let mut stream = Records::new(Format::Csv, Vec::new());
        stream.write(&json!({"a": 1})).unwrap();
        assert!(stream.write(&json!({"a": 1, "b": 2})).is_err());

        let mut stream = Records::new(Format::Csv, Vec::new()).columns(["b"]);
        stream.write(&json!({"a": 1, "b": 2})).unwrap();
        assert_eq!(stream.finish().unwrap(), b"b\n2\n");
    }

    #[test]
    fn a_lone_record_reads_downward() {
        let mut out = Vec::new();
        write_one(Format::Text, &mut out, &json!({"rule": "B3/S23", "x": null, "y": 3})).unwrap();
        assert_eq!(out, b"rule  B3/S23\ny     3\n");
    }
}
