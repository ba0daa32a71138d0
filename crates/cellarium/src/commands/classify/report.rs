//! Printing rows: a card for a lone pattern, a table for many, or records for programs.

use std::io::{self, BufWriter, IsTerminal, Write};

use cellarium_analysis::Classification;
use cellarium_io::records::{Format, Records};
use cellarium_search::query::{Detectors, Query, Row};
use cellarium_search::stated;
use serde_json::{Map, Value, json};

use super::card;
use crate::terminal::Stdout;

/// The keys that a table has room for. Any that it is sorted by and those of detectors follow, and then a summary.
const COLUMNS: [&str; 7] = ["name", "rule", "kind", "onset", "period", "speed", "population"];

/// On a terminal, a table's summary is cut off after this many characters.
const MAX_SUMMARY: usize = 60;

pub struct Report {
    records: Records<Box<dyn Write>>,
    is_text: bool,
    is_terminal: bool,
    /// The first row of a text report, until it is clear whether it is the only one.
    first: Option<Row>,
    rows: u64,
}

impl Report {
    pub fn new(format: Format, query: &Query<Classification>, detectors: &Detectors) -> Report {
        let (is_text, is_terminal) = (format == Format::Text, io::stdout().is_terminal());
        let keys = match is_text {
            true => [query.columns(&COLUMNS, detectors), vec!["summary".into()]].concat(),
            false => query.keys().to_vec(),
        };
        let out: Box<dyn Write> =
            if is_terminal { Box::new(Stdout) } else { Box::new(BufWriter::new(Stdout)) };
        let records = Records::new(format, out).columns(keys);
        Report { records, is_text, is_terminal, first: None, rows: 0 }
    }

    pub fn add(&mut self, row: Row) -> io::Result<()> {
        self.rows += 1;
        if self.is_text && self.rows == 1 {
            self.first = Some(row);
            return Ok(());
        }
        self.first.take().into_iter().chain([row]).try_for_each(|row| self.write(&row))
    }

    /// Passes on what is buffered, for a reader that waits while slow patterns run.
    pub fn flush(&mut self) -> io::Result<()> {
        if self.is_text { Ok(()) } else { self.records.flush() }
    }

    /// Ends the report. With `is_card`, the only row of a text report is printed as a card.
    pub fn finish(mut self, is_card: bool) -> io::Result<()> {
        match self.first.take() {
            Some(row) if is_card => return Stdout.write_all(card::of(&row).as_bytes()),
            Some(row) => self.write(&row)?,
            None if self.is_text && self.rows == 0 => return Ok(()),
            None => {}
        }
        self.records.finish().map(drop)
    }

    fn write(&mut self, row: &Row) -> io::Result<()> {
        if !self.is_text {
            return self.records.write(row);
        }
        let record = &row.record;
        let growth = record.exponent.map(card::growth);
        let known = record.apgcode.clone().or_else(|| card::objects(record)).or(growth);
        let objection = stated::objection(record).map(String::from);
        let mut summary = objection.or(known).or_else(|| record.detail.clone()).unwrap_or_default();
        if let Some(form) = json!(record.form).as_str() {
            summary = if summary.is_empty() { form.into() } else { format!("{form}: {summary}") };
        }
        if let Some((end, _)) = summary.char_indices().nth(MAX_SUMMARY).filter(|_| self.is_terminal)
        {
            summary.replace_range(end.., "…");
        }
        let mut fields: Map<String, Value> = serde_json::from_value(json!(row))?;
        fields.entry("summary").or_insert(summary.into());
        self.records.write(&fields)
    }
}
