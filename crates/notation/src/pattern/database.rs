//! The rows of ship databases, each of which is one object with its rule, period and displacement.
//!
//! ```text
//! 5, B3/S23, 1, 1, 4, bo$2bo$3o!                                   an .sss file of the 5S project
//! Glider:Conway, 1970:B3/S23:B3678/S0235678:4/2:1:1:3:3:bo$2bo$3o!   a glider database
//! ```

use std::fmt;

use cellarium_core::Snapshot;
use nom::Parser;
use nom::character::complete::char;
use nom::combinator::opt;

use super::{Head, from_line, note, rle};
use crate::error::{Fault, Result, offset};
use crate::syntax::{Checked, is_comment, lines, signed, text, unsigned, whole};

const SSS_FIELDS: &str = "a row of an .sss file is: population, rule, dx, dy, period, RLE";
const GLIDER_FIELDS: &str =
    "a row of a glider database is name:discoverer:min rule:max rule:period:dx:dy:width:height:RLE";

/// What a file says that its pattern does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stated {
    /// The period.
    pub period: u64,
    /// How far it moves in a period, in some orientation. An apgcode says only whether it moves,
    /// so it has none for a spaceship.
    pub shift: Option<(i64, i64)>,
}

/// A row of an `.sss` file. It prints as one, without a line end.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SssRow {
    /// The least population of any phase.
    pub population: u64,
    /// The rule, as it is written.
    pub rule: String,
    /// How far it moves to the right in a period.
    pub dx: i64,
    /// How far it moves down in a period.
    pub dy: i64,
    /// The period.
    pub period: u64,
    /// The cells, as [one line](rle::line) of RLE.
    pub rle: String,
}

impl SssRow {
    /// The row of a periodic pattern in its phase of fewest cells.
    pub fn new(object: &Snapshot, (dx, dy): (i64, i64), period: u64) -> Result<SssRow> {
        let (rle, rule) = (rle::line(object)?, object.automaton.to_string());
        let population = object.pattern.population().try_into().unwrap_or(u64::MAX);
        Ok(SssRow { population, rule, dx, dy, period, rle })
    }

    /// The rows of a whole file, apart from blank lines and comments. Rules and cells stay text.
    pub fn read_all(file: &str) -> Result<Vec<SssRow>> {
        let rows = lines(file.as_bytes()).map(<[u8]>::trim_ascii);
        let read = |line| {
            let (population, row) = sss(line)?;
            let (rule, rle, (dx, dy)) = (text(row.rule), text(row.cells), row.shift);
            Ok(SssRow { population, rule, dx, dy, period: row.period, rle })
        };
        let rows = rows.filter(|line| !line.is_empty() && !is_comment(line)).map(read);
        rows.collect::<Checked<_>>().map_err(|fault| fault.in_file(file.as_bytes(), 1))
    }
}

impl fmt::Display for SssRow {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let SssRow { population, rule, dx, dy, period, rle } = self;
        write!(formatter, "{population}, {rule}, {dx}, {dy}, {period}, {rle}")
    }
}

/// What both kinds of row have.
struct Row<'a> {
    rule: &'a [u8],
    period: u64,
    shift: (i64, i64),
    cells: &'a [u8],
}

/// Whether a line is meant as a row, though it may be a damaged one.
pub(super) fn is_row(line: &[u8]) -> bool {
    is_sss(line) || is_glider(line)
}

fn is_sss(line: &[u8]) -> bool {
    let digits = line.iter().take_while(|byte| byte.is_ascii_digit()).count();
    let [b',', rest @ ..] = line[digits..].trim_ascii_start() else { return false };
    let fields = fields(rest, b',');
    let names_rule = fields[0].iter().any(|&byte| byte.is_ascii_alphabetic() || byte == b'/');
    let numbers = fields.iter().filter(|field| whole(field, signed::<i64>).is_ok()).count();
    digits > 0
        && (fields.len() >= 3 && ends_in_cells(&fields)
            || names_rule && numbers >= 3 && is_rule(fields[0]))
}

fn is_glider(line: &[u8]) -> bool {
    if memchr::memchr_iter(b':', line).nth(5).is_none() || line.starts_with(b"#") {
        return false;
    }
    let fields = fields(line, b':');
    ends_in_cells(&fields) || is_rule(fields[2])
}

fn is_rule(field: &[u8]) -> bool {
    super::is_known_rule(&text(field))
}

fn ends_in_cells(fields: &[&[u8]]) -> bool {
    fields.last().is_some_and(|last| last.ends_with(b"!") || rle::bare_line(last).is_some())
}

fn fields(line: &[u8], separator: u8) -> Vec<&[u8]> {
    line.split(|&byte| byte == separator).map(<[u8]>::trim_ascii).collect()
}

/// The text of `line` from the start of one field to the end of another.
fn span<'a>(line: &'a [u8], first: &[u8], last: &[u8]) -> &'a [u8] {
    &line[offset(line, first)..offset(line, last) + last.len()]
}

/// An `.sss` row and its population. The rule may hold commas, so the fields count from both ends.
fn sss(line: &[u8]) -> Checked<'_, (u64, Row<'_>)> {
    let fields = fields(line, b',');
    let [population, rule @ .., dx, dy, period, cells] = &fields[..] else {
        return Err(Fault::new(line, "the row has too few fields").advise(SSS_FIELDS));
    };
    let (Some(first), Some(last)) = (rule.first(), rule.last()) else {
        return Err(Fault::new(line, "the row has too few fields").advise(SSS_FIELDS));
    };
    // A spreadsheet puts quotes around a rule that has commas; `set_rule` takes those off.
    let row = row(span(line, first, last), [dx, dy, period, cells]);
    let both = whole(population, unsigned).and_then(|population| Ok((population, row?)));
    both.map_err(|fault| fault.or_advise(SSS_FIELDS))
}

fn row<'a>(rule: &'a [u8], [dx, dy, period, cells]: [&'a [u8]; 4]) -> Checked<'a, Row<'a>> {
    let shift = (whole(dx, signed::<i32>)?.into(), whole(dy, signed::<i32>)?.into());
    // In `10/2`, the pattern is a reflection of itself after half of its period.
    let period =
        whole(period, (unsigned, opt((char('/'), unsigned::<u64>))).map(|(full, _)| full))?;
    if rule.is_empty() {
        return Err(Fault::new(rule, "the row has no rule"));
    }
    match cells.iter().position(|&byte| byte == b'!') {
        Some(end) if end + 1 == cells.len() => Ok(Row { rule, period, shift, cells }),
        Some(end) => Err(Fault::unexpected(&cells[end + 1..])),
        None => {
            Err(Fault::new(&cells[cells.len()..], "the row stops short, without its final `!`"))
        }
    }
}

/// A row of a glider database, which runs under its smallest rule.
fn glider(line: &[u8]) -> Checked<'_, Head<'_>> {
    let fields = fields(line, b':');
    let [name @ .., finder, rule, max_rule, period, dx, dy, _, _, cells] = &fields[..] else {
        return Err(Fault::new(line, "the row has too few fields, or no cells"));
    };
    let (Some(first), Some(last)) = (name.first(), name.last()) else {
        return Err(Fault::new(line, "the row has too few fields, or no cells"));
    };
    let mut head = head(row(rule, [dx, dy, period, cells])?);
    (head.notes.name, head.notes.author) = (note(span(line, first, last)), note(finder));
    head.comment(format!("Works from {} to {}", text(rule), text(max_rule)).as_bytes());
    Ok(head)
}

fn head(row: Row<'_>) -> Head<'_> {
    let mut head = rle::bare(row.cells);
    head.set_rule(row.rule);
    head.notes.stated = Some(Stated { period: row.period, shift: Some(row.shift) });
    head
}

pub(super) fn recognize(text: &[u8]) -> Option<Checked<'_, Head<'_>>> {
    let line = lines(from_line(text, is_row)?).next()?.trim_ascii();
    Some(match is_sss(line) {
        true => sss(line).map(|(_, row)| head(row)),
        false => glider(line).map_err(|fault| fault.or_advise(GLIDER_FIELDS)),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sss_rows_are_had_back() {
        let rows = ["4, B2/S, 1, 0, 1, o$bo$bo$o!", "3, R2,C2,S2,4-5,B3,NM, -2, 1, 17, 3o!"];
        let read = SssRow::read_all(&format!("# ships\n\n{}\r\n{}", rows[0], rows[1])).unwrap();
        assert_eq!(
            (read[1].rule.as_str(), read[1].dx, read[1].period),
            ("R2,C2,S2,4-5,B3,NM", -2, 17)
        );
        assert_eq!(Vec::from_iter(read.iter().map(SssRow::to_string)), rows);
    }

    #[test]
    fn damaged_rows_are_errors() {
        for (line, cause) in [
            ("4, B2/S, 1, 1, o$bo$bo$o!", "too few fields"),
            ("4, B2/S, 1, x, 1, o$bo$bo$o!", "`x` does not belong"),
            ("4, B2/S, 1, 0, 1, o$bo$b", "stops short"),
            ("4, B2/S, 1, 0, 1, o", "stops short"),
            ("Caterpillar::B3/S23:B3/S23:270:0:102", "no cells"),
            ("::B3/S23:B3/S23:two:0:0:3:1:3o!", "`t` does not belong"),
        ] {
            let fault = recognize(line.as_bytes()).expect(line).err().expect(line);
            let message = fault.in_file(line.as_bytes(), 1).to_string();
            assert!(message.contains(cause), "{message}");
        }
    }
}
