//! Plaintext: a picture in `.` and `O`, perhaps under comments that begin with `!`.

use std::io::Write;

use cellarium_core::pattern::PatternBuilder;
use cellarium_core::{BigInt, Bounds, Pattern, Point, Rule};
use nom::Parser;
use nom::character::complete::one_of;
use nom::combinator::opt;

use super::{
    Annotated, Head, check_room, check_two_states, from_line, lost_generation, through_line,
    too_large, write_notes,
};
use crate::error::{Fault, Result, offset};
use crate::limits::MAX_PICTURE_CELLS;
use crate::syntax::{Checked, after, is_comment, lines, unsigned};

fn is_live(byte: &u8) -> bool {
    matches!(byte, b'O' | b'*' | b'o')
}

fn is_cell(byte: &u8) -> bool {
    *byte == b'.' || is_live(byte)
}

/// Whether a line is plainly a row with a live cell.
pub(crate) fn is_row(line: &[u8]) -> bool {
    line.iter().all(is_cell) && line.iter().any(is_live)
}

/// Whether a line is a row, or so nearly one that passing over it would lose cells.
pub(crate) fn resembles_row(line: &[u8]) -> bool {
    let marks = || line.iter().filter(|byte| !byte.is_ascii_whitespace() && !byte.is_ascii_digit());
    let (cells, all) = (marks().filter(|byte| is_cell(byte)).count(), marks().count());
    let letters = line.iter().filter(|&&byte| byte.is_ascii_lowercase() && byte != b'o');
    let is_word = !line.contains(&b'.') && letters.count() > 1;
    !is_comment(line) && cells > 0 && 2 * cells >= all && !is_word
}

pub(super) fn recognize(text: &[u8]) -> Option<Checked<'_, Head<'_>>> {
    let written = || lines(text).map(<[u8]>::trim_ascii).filter(|line| !line.is_empty());
    let is_announced = written().next()?.starts_with(b"!");
    let first = offset(text, from_line(text, resembles_row)?);
    let start = memchr::memrchr(b'\n', &text[..first]).map_or(0, |end| end + 1);
    let body = through_line(&text[start..], resembles_row);

    // Rules and dots in prose are no picture: one needs both kinds of cell, or the file to itself.
    let rows = || lines(body).map(<[u8]>::trim_ascii).filter(|l| !l.is_empty() && !is_comment(l));
    let (count, good) = (rows().count(), rows().filter(|row| resembles_row(row)).count());
    let is_alone = written().filter(|line| !is_comment(line)).count() == good;
    let has_live =
        rows().any(|row| row.iter().all(|b| is_cell(b) || *b == b' ') && row.iter().any(is_live));
    let is_clear =
        good > 1 && 2 * good > count && (body.contains(&b'.') || written().any(is_comment));
    if !(is_announced && 2 * good >= count || has_live && (is_alone || is_clear)) {
        return None;
    }

    let mut head = Head::new(body, cells);
    head.heed_chatter(&text[..start]);
    read_comments(&mut head, text);
    if lines(body).any(|line| line.trim_ascii_start().starts_with(b"!")) {
        head.notes.warnings.push(
        "the rows above and below a comment are read as one pattern; if they are two, begin the second with !Name:".into(),
    );
    }
    Some(Ok(head))
}

/// Reads the `!` lines of a text.
pub(super) fn read_comments<'a>(head: &mut Head<'a>, text: &'a [u8]) {
    let comments = || lines(text).filter_map(|line| line.trim_ascii().strip_prefix(b"!"));
    let rule_line = comments().filter(|comment| stated_rule(comment).is_some()).last();
    for comment in comments() {
        match stated_rule(comment) {
            Some(rule) if rule_line == Some(comment) => head.set_rule(rule),
            _ => head.comment(comment),
        }
    }
}

fn stated_rule(comment: &[u8]) -> Option<&[u8]> {
    after(comment.trim_ascii(), "rule:").or(after(comment.trim_ascii(), "rule ="))
}

/// Spaces are dead cells in a picture without dots. In one with dots they only indent it or
/// stand between all its cells.
fn cells<'a>(head: &mut Head<'a>, _: &Rule) -> Checked<'a, Pattern> {
    let rows = || lines(head.body).filter(|line| !is_comment(line)).map(<[u8]>::trim_ascii_end);
    let indent = |row: &[u8]| row.len() - row.trim_ascii_start().len();
    let has_dots = rows().any(|row| row.contains(&b'.'));
    let margin = rows().filter(|row| !row.is_empty()).map(indent).min().unwrap_or(0);
    let is_spaced_out = has_dots
        && rows()
            .all(|row| row.trim_ascii().iter().skip(1).step_by(2).all(u8::is_ascii_whitespace));
    let mut canvas = PatternBuilder::default();
    for (y, row) in (0..).zip(rows()) {
        let (mut x, row) =
            (0, if has_dots { row.trim_ascii() } else { &row[margin.min(row.len())..] });
        for piece in row.split(|&byte| byte == b' ' || is_spaced_out && byte == b'\t') {
            if has_dots && !is_spaced_out && piece.len() < row.len() {
                let fault = Fault::new(&row[piece.len()..][..1], "a space amid the cells of a row");
                return Err(fault.advise("write . for a dead cell"));
            }
            x = read_row(piece, Point::new(x, y), &mut canvas)? + i64::from(!has_dots);
        }
    }
    Ok(canvas.finish())
}

/// Paints a row, in which a count may precede a cell, and gives the column after it.
pub(super) fn read_row<'a>(
    mut row: &'a [u8],
    mut at: Point,
    canvas: &mut PatternBuilder,
) -> Checked<'a, i64> {
    while !row.is_empty() {
        let (rest, (count, cell)) =
            (opt(unsigned::<u32>), one_of(".O*o")).parse(row).map_err(|error| {
                Fault::from(error).or_advise("a row has . for dead cells and O or * for live ones")
            })?;
        let length = count.unwrap_or(1);
        if cell != '.' {
            check_room(canvas, length.into(), &row[..1])?;
            canvas.run(at, length.into(), 1);
        }
        (row, at.x) = (rest, at.x + i64::from(length));
    }
    Ok(at.x)
}

pub(super) fn write(document: Annotated, out: &mut dyn Write) -> Result<Vec<String>> {
    let snapshot = document.snapshot;
    check_two_states(&snapshot.pattern, "plaintext")?;
    let Bounds { x, y, width, height } = super::frame(snapshot);
    let pattern = snapshot.pattern.shift(-&x, -&y);
    if width * height > MAX_PICTURE_CELLS.into() {
        return Err(too_large(&pattern, "plaintext"));
    }
    let cells = pattern.cells().map_err(|_| too_large(&pattern, "plaintext"))?;

    let mut warnings = Vec::from_iter(lost_generation(document, "plaintext"));
    if x != BigInt::ZERO || y != x {
        warnings.push(format!("plaintext cannot hold the position, ({x}, {y})"));
    }
    // Golly knows the format by the `!` that begins it.
    if document.name.is_none() {
        writeln!(out, "!Name:")?;
    }
    write_notes(document, ["!Name: ", "!Author: ", "! "], out)?;
    let rule = snapshot.automaton.to_string();
    let is_life = rule == "B3/S23";
    if !is_life || document.comments.iter().any(|line| stated_rule(line.as_bytes()).is_some()) {
        writeln!(out, "!Rule: {rule}")?;
    }
    if !is_life {
        let caveat = "as a comment, which other programs ignore";
        warnings.push(format!("plaintext holds the rule {rule} {caveat}"));
    }
    let (mut row, mut y) = (vec![b'.'], 0);
    for (at, _) in cells {
        while y < at.y {
            row.push(b'\n');
            out.write_all(&row)?;
            (row, y) = (vec![b'.'], y + 1);
        }
        row.resize(at.x as usize, b'.');
        row.push(b'O');
    }
    row.push(b'\n');
    out.write_all(&row)?;
    Ok(warnings)
}
