//! Life 1.05, which has pictures under `#P x y`, and Life 1.06, which has a line for each cell.
//! One reader takes both, since files are often labeled with the wrong one.

use std::io::Write;

use cellarium_core::pattern::PatternBuilder;
use cellarium_core::{BigInt, Pattern, Point, Rule};
use nom::character::complete::one_of;
use nom::multi::many1_count;
use nom::sequence::separated_pair;

use super::plaintext::{read_row, resembles_row};
use super::{
    Annotated, Head, Place, check_room, check_two_states, from_line, lost_generation, tag,
    through_line, too_large,
};
use crate::error::{Fault, Result};
use crate::limits::{MAX_BLOCKS, MAX_COMMENTS};
use crate::syntax::{Checked, after, lines, signed, whole};

/// The most cells that are written, so that the file can be read again.
const MAX_CELLS: usize = MAX_BLOCKS - MAX_COMMENTS;

pub(super) fn is_signature(line: &[u8]) -> bool {
    let version = line.strip_prefix(b"#").and_then(|rest| after(rest.trim_ascii(), "Life"));
    version.is_some_and(|version| version.trim_ascii().starts_with(b"1.0"))
}

pub(super) fn recognize(text: &[u8]) -> Option<Checked<'_, Head<'_>>> {
    let has_blocks = || {
        let mut rest =
            lines(from_line(text, |line| corner(line).is_some())?).map(<[u8]>::trim_ascii);
        let row = rest.find(|line| !matches!(line, [] | [b'#', ..]))?;
        let is_row = row.iter().all(|byte| b".*O".contains(byte));
        from_line(text, |line| line.starts_with(b"#")).filter(|_| is_row)
    };
    let all = from_line(text, is_signature).or_else(has_blocks)?;
    let mut head =
        Head::new(through_line(all, |line| is_numeric(line) || resembles_row(line)), cells);
    head.place = Place::At(BigInt::ZERO, BigInt::ZERO);
    for line in lines(all).map(<[u8]>::trim_ascii).filter(|line| !is_signature(line)) {
        match tag(line) {
            Some((b'N', [])) => head.rule = None,
            Some((b'N', name)) => head.notes.name = super::note(name),
            Some((b'O', author)) => head.notes.author = super::note(author),
            Some((b'R' | b'r', rule)) => head.set_rule_or_remark(rule),
            _ if line.starts_with(b"#R") => head.set_unspaced_rule(line),
            Some((b'D' | b'C' | b'd' | b'c', comment)) => head.comment(comment),
            _ => {}
        }
    }
    Some(Ok(head))
}

/// What follows `#P`.
fn corner(line: &[u8]) -> Option<&[u8]> {
    after(line, "#P").map(<[u8]>::trim_ascii).filter(|rest| rest.is_empty() || is_numeric(rest))
}

fn is_numeric(line: &[u8]) -> bool {
    matches!(line, [b'0'..=b'9', ..] | [b'-' | b'+', b'0'..=b'9', ..]) && !resembles_row(line)
}

pub(super) fn coordinates(line: &[u8]) -> Checked<'_, Point> {
    let pair = whole(line, separated_pair(signed, many1_count(one_of(" \t,;")), signed));
    let (x, y) = pair.map_err(|_| Fault::new(line, "two coordinates expected"))?;
    let point = Some(Point::new(x, y)).filter(|point| point.reach() < Point::LIMIT as u64);
    point.ok_or_else(|| Fault::new(line, "the cell is more than 2^60 from the origin"))
}

fn cells<'a>(head: &mut Head<'a>, _: &Rule) -> Checked<'a, Pattern> {
    let (mut canvas, mut row) = (PatternBuilder::default(), Point::ORIGIN);
    for line in lines(head.body).map(<[u8]>::trim_ascii) {
        match (line, corner(line)) {
            (_, Some([])) => row = Point::ORIGIN,
            (_, Some(position)) => row = coordinates(position)?,
            ([] | [b'#', ..], _) => {}
            _ if is_numeric(line) => {
                canvas.set(coordinates(line)?, 1);
                check_room(&canvas, 0, line)?;
            }
            _ => {
                read_row(line, row, &mut canvas)?;
                row.y += 1;
            }
        }
    }
    Ok(canvas.finish())
}

pub(super) fn write(document: Annotated, out: &mut dyn Write) -> Result<Vec<String>> {
    let (pattern, rule) = (&document.snapshot.pattern, document.snapshot.automaton.to_string());
    check_two_states(pattern, "Life 1.06")?;
    let cells = pattern.cells().ok().filter(|_| pattern.population() <= MAX_CELLS.into());
    let cells = cells.ok_or_else(|| too_large(pattern, "Life 1.06"))?;
    writeln!(out, "#Life 1.06")?;
    let mut warnings = Vec::from_iter(lost_generation(document, "Life 1.06"));
    // LifeViewer takes every digit in the file for a coordinate.
    if document.name.is_some() || document.author.is_some() || !document.comments.is_empty() {
        warnings.push(
            "Life 1.06 cannot hold the name and comments; to keep them, save it as .rle".into(),
        );
    }
    if rule != "B3/S23" {
        writeln!(out, "#R {rule}")?;
        warnings.push(format!("LifeViewer misreads Life 1.06 with a rule, here {rule}; for LifeViewer, save it as .rle"));
    }
    for (at, _) in cells {
        writeln!(out, "{} {}", at.x, at.y)?;
    }
    Ok(warnings)
}
