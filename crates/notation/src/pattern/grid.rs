//! Grids as programs print them: rows of `0` and `1`, or of `.` and either `#` or `X`, perhaps
//! with a space or a comma between the cells.

use cellarium_core::pattern::PatternBuilder;
use cellarium_core::{Pattern, Point, Rule, State};

use super::{Head, Place, check_room, from_line, through_line};
use crate::error::{Fault, offset};
use crate::syntax::{Checked, is_comment, lines};

/// The marks of a dead cell and of a live one.
const ALPHABETS: [[u8; 2]; 4] = [*b"01", *b".#", *b".X", *b".x"];

/// A grid may have this many lines of other text around it, such as a title. With more, its rows
/// may be any table in a program or a rule.
const MAX_CHATTER: usize = 2;

/// The marks in a line.
fn marks(line: &[u8]) -> impl Iterator<Item = u8> + Clone {
    line.iter().copied().filter(|byte| !b" \t,;".contains(byte))
}

fn is_row(line: &[u8], alphabet: [u8; 2]) -> bool {
    marks(line).next().is_some() && marks(line).all(|mark| alphabet.contains(&mark))
}

/// Whether a line is a row in any of the alphabets.
pub(super) fn is_any_row(line: &[u8]) -> bool {
    ALPHABETS.into_iter().any(|alphabet| is_row(line, alphabet))
}

/// Whether most of a line's separate fields are marks, so that it is a row, if a damaged one.
fn is_meant_as_row(line: &[u8], alphabet: [u8; 2]) -> bool {
    let fields = || line.split(|byte| b"\t,;".contains(byte));
    let marks = fields().filter(|field| is_row(field, alphabet)).count();
    is_row(line, alphabet) || 2 * marks > fields().count()
}

pub(super) fn recognize(text: &[u8]) -> Option<Checked<'_, Head<'_>>> {
    ALPHABETS.into_iter().find_map(|alphabet @ [dead, live]| {
        let is_row = |line: &[u8]| is_row(line, alphabet);
        let is_meant = |line: &[u8]| is_meant_as_row(line, alphabet);
        let body = through_line(from_line(text, is_meant)?, is_meant);
        let written = |text| lines(text).map(<[u8]>::trim_ascii).filter(|line| !line.is_empty());
        let rows = || written(body).filter(|line| is_row(line));
        let others = || written(text).filter(|line| !is_meant(line));
        let has = |mark: u8| rows().any(|row| row.contains(&mark));
        let is_clear = match others().filter(|line| !is_comment(line)).count() {
            // Lines of `#` alone may frame a comment.
            0 => has(dead) || live != b'#' || others().all(|line| line[0] == b'!'),
            1..=MAX_CHATTER => has(dead) && rows().count() > MAX_CHATTER,
            _ => false,
        };
        // Two columns of numbers may be coordinates, and one column a list.
        let is_list = live == b'1'
            && rows()
                .all(|row| marks(row).count() == 1 || row.len() > 2 && marks(row).count() == 2);
        // Chatter may be the rest of a picture in other marks, or of a rule file.
        let is_part = others().any(|line| super::plaintext::resembles_row(line) || line[0] == b'@');
        (has(live) && is_clear && !is_list && !is_part).then(|| {
            let mut head = Head::new(body, cells);
            let [width, height] =
                [marks(rows().next().unwrap_or_default()).count(), rows().count()];
            head.place = Place::Header(width as u32, height as u32);
            head.heed_chatter(&text[..offset(text, body)]);
            super::plaintext::read_comments(&mut head, text);
            check_rows(body, alphabet).map(|()| head)
        })
    })
}

/// A line that is out of step could be a comment as well as a row, so it is refused.
fn check_rows(body: &[u8], alphabet: [u8; 2]) -> Checked<'_, ()> {
    let width = lines(body).find(|line| is_row(line, alphabet)).map_or(0, |row| marks(row).count());
    match lines(body).find(|line| !is_row(line, alphabet) || marks(line).count() != width) {
        None => Ok(()),
        Some(line) => {
            let [dead, live] = alphabet.map(char::from);
            let message =
                format!("each row of this grid needs {width} cells, written {dead} or {live}");
            Err(Fault::new(line, message))
        }
    }
}

fn cells<'a>(head: &mut Head<'a>, _: &Rule) -> Checked<'a, Pattern> {
    let mut canvas = PatternBuilder::default();
    for (y, row) in (0..).zip(lines(head.body)) {
        let states: Vec<State> = marks(row).map(|mark| (!b"0.".contains(&mark)).into()).collect();
        canvas.states(Point::new(0, y), &states);
        check_room(&canvas, 0, row)?;
    }
    Ok(canvas.finish())
}
