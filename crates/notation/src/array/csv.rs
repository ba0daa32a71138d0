//! Rows of numbers, as NumPy, pandas, R and spreadsheets save them.

use std::io::{self, Write};

use cellarium_core::Array;

use crate::error::{Fault, Result, offset, shorten};
use crate::syntax::{Checked, after, check_not_stopped, lines};

/// The array in `text`, and any doubt about it. `None` if it is not rows of numbers.
pub fn read(text: &[u8]) -> Option<Result<(Array, Option<String>)>> {
    // A spreadsheet's errors, such as #N/A, are no comments, and a row of blank cells is no blank line.
    let is_written = |line: &&[u8]| match line.trim_ascii() {
        [b'#', b'A'..=b'Z', b'A'..=b'Z' | b'/', ..] => true,
        [b'#', ..] | [b'`', b'`', b'`', ..] => false,
        [] => line.contains(&b'\t'),
        _ => true,
    };
    let rows: Vec<&[u8]> = lines(text.trim_ascii_end())
        .filter(is_written)
        .skip_while(|it| after(it, "sep=").is_some())
        .collect();
    let separator = *b";\t, "
        .iter()
        .find(|it| rows.last().is_some_and(|row| row.trim_ascii().contains(it)))
        .unwrap_or(&b',');
    let is_numbers = |row: &[u8]| fields(row, separator).all(|it| number(it).is_some());
    let mut first = fields(rows.first()?, separator);
    // pandas and R name the rows as well as the columns, and leave the corner blank.
    let are_names = |names: Vec<&[u8]>| {
        let counts_from =
            |start: usize| names.iter().zip(start..).all(|(it, at)| number(it) == Some(at as f64));
        counts_from(0)
            || counts_from(1)
            || names.iter().all(|it| !it.is_empty() && number(it).is_none())
    };
    let has_row_names = first.clone().next().is_some_and(<[u8]>::is_empty)
        && are_names(first.clone().skip(1).collect())
        && are_names(rows[1..].iter().filter_map(|row| fields(row, separator).next()).collect());
    let has_header = has_row_names || first.all(|it| number(it).is_none());
    let body = &rows[usize::from(has_header)..];
    let is_table =
        fields(body.first()?, separator).skip(has_row_names.into()).any(|it| number(it).is_some())
            && rows.iter().any(|row| is_numbers(row) || has_row_names);
    // What states a rule, or has its cells side by side, may be in a format of patterns.
    let states_rule =
        text[..offset(text, body[0])].windows(4).any(|it| it.eq_ignore_ascii_case(b"rule"));
    let is_other = || {
        (states_rule || !body[0].contains(&separator)) && crate::pattern::recognize(text).is_some()
    };
    (is_table && !is_other()).then(|| {
        let width = fields(body[0], separator).count() - usize::from(has_row_names);
        let mut array = super::sized(width as u64, body.len() as u64)?;
        let fill = |row: &&[u8]| {
            add_row(&mut array, row, separator, has_row_names)
                .map_err(|fault| fault.in_file(text, 1))
        };
        body.iter().try_for_each(fill)?;
        let counts_up = width > 1
            && body.len() > 1
            && array.states[..width].iter().map(|&it| usize::from(it)).eq(0..width);
        let doubt =
            "the first row is read as cells; if it names the columns, save the file without it";
        Ok((array, (counts_up && !has_header).then(|| doubt.into())))
    })
}

/// The fields of a row, without their quotes. A separator may end it.
fn fields(row: &[u8], separator: u8) -> impl Iterator<Item = &[u8]> + Clone {
    let row = row.trim_ascii_end();
    let fields =
        row.strip_suffix(&[separator]).unwrap_or(row).split(move |&byte| byte == separator);
    fields.map(<[u8]>::trim_ascii).filter(move |it| separator != b' ' || !it.is_empty()).map(
        |field| match field {
            [b'"', inside @ .., b'"'] => inside,
            bare => bare,
        },
    )
}

fn number(field: &[u8]) -> Option<f64> {
    match field {
        &[digit @ b'0'..=b'9'] => Some((digit - b'0').into()),
        _ if field.eq_ignore_ascii_case(b"true") => Some(1.0),
        _ if field.eq_ignore_ascii_case(b"false") => Some(0.0),
        // Where a semicolon parts the fields, a comma is the decimal point.
        _ if field.contains(&b',') => str::from_utf8(field).ok()?.replace(',', ".").parse().ok(),
        _ => str::from_utf8(field).ok()?.parse().ok(),
    }
}

fn add_row<'a>(array: &mut Array, row: &'a [u8], separator: u8, has_name: bool) -> Checked<'a, ()> {
    check_not_stopped(row)?;
    let start = array.states.len();
    for field in fields(row, separator).skip(has_name.into()) {
        array.states.push(number(field).and_then(super::state).ok_or_else(|| match field {
            [] => Fault::new(field, "a cell is blank").advise("write 0 for an empty cell"),
            _ => Fault::new(field, format!("`{}` is not a state from 0 to 255", shorten(field))),
        })?);
    }
    match (array.states.len() - start, array.area.width as usize) {
        (found, width) if found == width => Ok(()),
        (found, width) => Err(Fault::new(
            row,
            format!(
                "this row has {found} cell{}, but the first has {width}",
                if found == 1 { "" } else { "s" }
            ),
        )),
    }
}

/// Writes a line for each row, with commas between the states.
pub fn write(array: &Array, out: &mut dyn Write) -> io::Result<()> {
    let fields: Vec<String> = (0..256).map(|state| format!("{state},")).collect();
    // A file with no rows would not be read back.
    for row in array.rows().chain(array.states.is_empty().then_some(&[0][..])) {
        let line: String = row.iter().map(|&state| fields[usize::from(state)].as_str()).collect();
        writeln!(out, "{}", line.trim_end_matches(','))?;
    }
    Ok(())
}
