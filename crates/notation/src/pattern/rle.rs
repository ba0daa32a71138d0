//! RLE: `#` lines, a header such as `x = 3, y = 3, rule = B3/S23`, and runs of cells up to a `!`.

use std::io::Write;

use cellarium_core::{BigInt, BigUint, Bounds, Cell, Pattern, Rule, Snapshot};
use nom::Parser;
use nom::bytes::complete::{tag_no_case, take_while};
use nom::character::complete::{alpha1, char, digit1, multispace0, one_of, space0};
use nom::combinator::{opt, recognize};
use nom::sequence::{delimited, preceded, separated_pair};

use super::runs::{self, Dialect};
use super::{
    Annotated, Head, Place, check_listable, frame, from_line, note, tag, too_large, write_notes,
};
use crate::error::{Fault, Result, offset};
use crate::rule::file;
use crate::syntax::{Checked, Parsed, after, is_comment, lines, signed, unsigned, whole};

/// Headers have three keys, and a few programs add their own.
const MAX_HEADER_KEYS: usize = 16;

/// Where `x = 3, y =` begins in a line. Pasting may have put other words before it.
pub fn header_start(line: &[u8]) -> Option<usize> {
    if is_comment(line) {
        return None;
    }
    memchr::memchr_iter(b'=', line).find_map(|equals| {
        let start = line[..equals].trim_ascii_end().len().checked_sub(1)?;
        let (rest, _) = (one_of("xXyY"), equals_sign, size, gap).parse(&line[start..]).ok()?;
        key(rest).is_ok_and(|(_, key)| is_known(key)).then_some(start)
    })
}

fn is_known(key: &[u8]) -> bool {
    ["x", "y", "rule"].iter().any(|known| key.eq_ignore_ascii_case(known.as_bytes()))
}

fn equals_sign(input: &[u8]) -> Parsed<'_, char> {
    delimited(space0, char('='), space0).parse(input)
}

fn size(input: &[u8]) -> Parsed<'_, &[u8]> {
    recognize((opt(one_of("+-")), digit1)).parse(input)
}

fn gap(input: &[u8]) -> Parsed<'_, &[u8]> {
    take_while(|byte: u8| byte.is_ascii_whitespace() || b",;".contains(&byte))(input)
}

/// A word and the `=` after it.
fn key(input: &[u8]) -> Parsed<'_, &[u8]> {
    (alpha1, multispace0, char('='), space0).map(|(key, ..)| key).parse(input)
}

pub(super) fn with_header(text: &[u8]) -> Option<Checked<'_, Head<'_>>> {
    let start = lines(text).find_map(|line| {
        let line = line.trim_ascii_start();
        let only_rule = (tag_no_case("rule"), equals_sign).parse(line).ok().map(|_| 0);
        // A bare `rule =` is common in programs, so it counts only above something like RLE.
        let has_body = |_: &usize| {
            let mut following = lines(&text[offset(text, line)..]).take(3);
            following.any(|it| bare_line(it.trim_ascii()).is_some() || header_start(it).is_some())
        };
        Some(offset(text, line) + only_rule.filter(has_body).or_else(|| header_start(line))?)
    })?;
    // A program may well set `x = 0, y = 0`. Amid other text, a header needs a body too.
    let is_written = |line: &&[u8]| !line.trim_ascii().is_empty() && !is_comment(line);
    let has_chatter = lines(&text[..start]).any(|line| is_written(&line));
    let head = header(&text[start..]);
    let begins_body = |head: &Head| {
        let first =
            lines(head.body).map(<[u8]>::trim_ascii).find(|line| !matches!(line, [] | [b'#', ..]));
        let items = first.and_then(|line| line.split(|&byte| byte == b'!').next());
        head.rule.is_some()
            || items.is_some_and(|items| could_be_body(items) || items.contains(&b'$'))
    };
    if has_chatter
        && !head.as_ref().is_ok_and(begins_body)
        && !lines(&text[start..]).any(|line| line.trim_ascii().ends_with(b"!"))
    {
        return None;
    }
    Some(head.and_then(|head| surround(head, &text[..start])))
}

/// Reads `key = value` pairs, which may be wrapped onto further lines.
fn header(mut rest: &[u8]) -> Checked<'_, Head<'_>> {
    let (mut width, mut height, mut rule) = (0, 0, None);
    for _ in 0..MAX_HEADER_KEYS {
        let Ok((value, key)) = preceded(gap, key).parse(rest) else { break };
        if key.eq_ignore_ascii_case(b"rule") {
            let text = rule_text(value);
            (rule, rest) = (Some(text), &value[offset(value, text) + text.len()..]);
            continue;
        }
        let (next, digits) = size(value).map_err(|_| {
            Fault::unexpected(value).advise("a header reads x = 3, y = 3, rule = B3/S23")
        })?;
        // The sizes never clip the body, so one that makes no sense is as good as none.
        let length = whole(digits, signed).unwrap_or(0);
        match key {
            b"x" | b"X" => width = length,
            b"y" | b"Y" => height = length,
            _ => {}
        }
        rest = next;
    }
    let mut head = Head::new(gap(rest)?.0, cells);
    head.place = Place::Header(width, height);
    rule.into_iter().for_each(|rule| head.set_rule(rule));
    Ok(head)
}

/// The rule that begins `input`. It may hold spaces and commas, and the body may follow on its line.
fn rule_text(input: &[u8]) -> &[u8] {
    let mut lines = lines(input).map(<[u8]>::trim_ascii);
    let is_body =
        |word: &[u8]| bare_line(word).is_some() || word.contains(&b'o') && is_two_state(word);
    let line = match (lines.next(), lines.next()) {
        (Some([]), Some(next)) if !is_body(next) && !is_comment(next) => next,
        (first, _) => first.unwrap_or(input),
    };
    let mut words = line.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()).skip(1);
    let begins_more = |word: &&[u8]| {
        let starts_dead = word.ends_with(b"b") && is_two_state(word);
        let (before, rest) = line.split_at(offset(line, word));
        let is_parameter =
            before.contains(&b'(') && !before.contains(&b')') && rest.contains(&b')');
        !is_parameter && (word[0] == b'#' || starts_dead || is_body(word) || key(rest).is_ok())
    };
    line[..words.find(begins_more).map_or(line.len(), |word| offset(line, word))].trim_ascii_end()
}

fn is_two_state(text: &[u8]) -> bool {
    text.iter().all(|byte| matches!(byte, b'0'..=b'9' | b'b' | b'o' | b'$' | b' ' | b'\t'))
}

/// Whether a line could be part of a body. Words in capitals could too, so spaces rule those out.
fn could_be_body(line: &[u8]) -> bool {
    let is_item = |(place, byte): (usize, &u8)| match byte {
        b'0'..=b'9' | b'.' | b'A'..=b'X' | b'b' | b'o' | b'$' => true,
        b'p'..=b'y' => line.get(place + 1).is_some_and(u8::is_ascii_uppercase),
        _ => false,
    };
    is_two_state(line) || line.iter().enumerate().all(is_item)
}

/// If a line has the marks of a body, whether it has the final `!`.
pub(crate) fn bare_line(line: &[u8]) -> Option<bool> {
    let (items, end) = line.split_at(memchr::memchr(b'!', line).unwrap_or(line.len()));
    let has_marks = items.contains(&b'$') || !end.is_empty() && is_two_state(items);
    let has_cells = items.iter().any(|&byte| byte == b'o' || byte.is_ascii_uppercase());
    (has_marks && has_cells && could_be_body(items)).then_some(!end.is_empty())
}

/// Finds a body by its looks alone. Amid other text it needs both a `$` and its `!`.
pub(super) fn without_header(text: &[u8]) -> Option<Checked<'_, Head<'_>>> {
    let (mut start, mut has_chatter, mut has_marks) = (None, false, false);
    for line in lines(text).map(<[u8]>::trim_ascii).filter(|line| !matches!(line, [] | [b'#', ..]))
    {
        let items = line.split(|&byte| byte == b'!').next()?;
        // A damaged line stays in the body, to be pointed at rather than passed over.
        let is_damaged = items.contains(&b'$') && !items.contains(&b' ') && items.len() > 8;
        if !could_be_body(items) && !is_damaged {
            if has_marks {
                break;
            }
            (start, has_chatter) = (None, true);
            continue;
        }
        let begin = *start.get_or_insert(offset(text, line));
        has_marks |= bare_line(line).is_some();
        if items.len() < line.len() {
            let body = &text[begin..offset(text, items) + items.len()];
            let has_count =
                body.iter().any(u8::is_ascii_digit) && body.iter().any(u8::is_ascii_alphabetic);
            let is_alone = !has_chatter && (has_marks || has_count && !is_damaged);
            if is_alone
                || body.contains(&b'$') && (has_marks || body.contains(&b'o') && !has_chatter)
            {
                return Some(surround(bare(&text[begin..]), &text[..begin]));
            }
            (start, has_chatter, has_marks) = (None, true, false);
        }
    }
    let start = start.filter(|_| has_marks && !has_chatter && text.contains(&b'o'))?;
    Some(surround(bare(&text[start..]), &text[..start]))
}

/// The head of a text that is taken to be a body.
pub fn bare(body: &[u8]) -> Head<'_> {
    Head::new(body, cells)
}

/// Reads the `#` lines above and within the body, and what follows it.
fn surround<'a>(mut head: Head<'a>, above: &'a [u8]) -> Checked<'a, Head<'a>> {
    let (body, rule) = (head.body, head.rule.take());
    head.heed_chatter(above);
    let is_tagged = |line: &&[u8]| line.starts_with(b"#");
    for line in lines(above).map(<[u8]>::trim_ascii).filter(is_tagged) {
        tagged(&mut head, line)?;
    }
    let mut rest = body;
    while let Some(found) = memchr::memchr2(b'#', b'!', rest).filter(|&at| rest[at] == b'#') {
        let line = lines(&rest[found..]).next().unwrap_or_default();
        tagged(&mut head, line)?;
        rest = &rest[found + line.len()..];
    }
    head.rule = rule.or(head.rule);
    head.rule_file = from_line(rest, |line| after(line, "@RULE").is_some());
    rest = &rest[..head.rule_file.map_or(rest.len(), |file| offset(rest, file))];
    let end = memchr::memchr(b'!', rest).map_or(rest.len(), |at| at + 1);
    head.body = &body[..offset(body, rest) + end];
    for line in lines(rest[end..].trim_ascii()) {
        head.comment(after(line, "#C").unwrap_or(line));
    }
    Ok(head)
}

fn tagged<'a>(head: &mut Head<'a>, line: &'a [u8]) -> Checked<'a, ()> {
    if let Some(fields) = after(line, "#CXRLE") {
        return extended(head, fields);
    }
    let Some((tag, rest)) = tag(line) else { return Ok(()) };
    let corner = whole(rest.trim_ascii(), separated_pair(signed, gap, signed));
    match (tag, corner) {
        (b'N' | b'n', _) if head.notes.name.is_none() => head.notes.name = note(rest),
        (b'O' | b'o', _) if head.notes.author.is_none() => head.notes.author = note(rest),
        (b'P' | b'p' | b'R', Ok(_)) if matches!(head.place, Place::At(..)) => {}
        (b'P' | b'p' | b'R', Ok((x, y))) => head.place = Place::At(x, y),
        (b'r' | b'R', _) => head.set_rule_or_remark(rest),
        _ => head.comment(rest),
    }
    Ok(())
}

/// What follows `#CXRLE`: `Pos=-5,7 Gen=12`.
fn extended<'a>(head: &mut Head<'a>, mut fields: &'a [u8]) -> Checked<'a, ()> {
    let advise = |error| Fault::from(error).or_advise("write it as #CXRLE Pos=-5,7 Gen=12");
    while !fields.trim_ascii().is_empty() {
        let (value, key) = preceded(gap, key).parse(fields).map_err(advise)?;
        fields = if key.eq_ignore_ascii_case(b"pos") {
            let (rest, (x, y)) =
                separated_pair(signed, gap, signed).parse(value).map_err(advise)?;
            head.place = Place::At(x, y);
            rest
        } else if key.eq_ignore_ascii_case(b"gen") {
            let (rest, generation) = unsigned(value).map_err(advise)?;
            head.generation = generation;
            rest
        } else {
            take_while(|byte| byte != b' ')(value)?.0
        };
    }
    Ok(())
}

fn cells<'a>(head: &mut Head<'a>, rule: &Rule) -> Checked<'a, Pattern> {
    let whole_body = head.body.trim_ascii_end();
    let body = whole_body.strip_suffix(b"!").unwrap_or(whole_body);
    let items = || lines(body).filter(|line| !is_comment(line));
    let is_upper_case = rule.states() == 2
        && memchr::memchr(b'O', body).is_some()
        && items().all(|line| memchr::memchr2(b'A', b'.', line).is_none());
    let dialect = if is_upper_case { Dialect::UpperCase } else { Dialect::Rle };
    let (pattern, rows) = runs::read(body, dialect, rule)?;
    if body.len() == whole_body.len() {
        let promised = if let Place::Header(_, height) = head.place { height.into() } else { 0 };
        if rows < promised || body.is_empty() || body.last().is_some_and(u8::is_ascii_digit) {
            let fault =
                Fault::new(&body[body.len()..], "the pattern stops short, without its final `!`");
            return Err(fault.advise("if nothing is missing, add the ! here"));
        }
    }
    Ok(pattern)
}

/// The cells of a pattern as one line with no header, such as `bo$2bo$3o!`.
pub fn line(snapshot: &Snapshot) -> Result<String> {
    check_listable(&snapshot.pattern, "RLE")?;
    let corner = snapshot.pattern.bounds().map(|it| (it.x, it.y)).unwrap_or_default();
    // Each cell keeps its phase under the rule.
    let place = snapshot.automaton.rule().period().far_place(&corner.0, &corner.1);
    let pattern = snapshot.pattern.shift(place.x - corner.0, place.y - corner.1);
    let cells = pattern.cells().map_err(|_| too_large(&pattern, "RLE"))?;
    Ok(line_of_cells(cells, snapshot.automaton.rule().states()))
}

/// The same for `cells` in reading order, none of them left of the origin or above it.
pub fn line_of_cells(cells: impl Iterator<Item = Cell>, states: usize) -> String {
    let mut text = Vec::new();
    runs::write(cells, states, &mut text).expect("a list takes any bytes");
    text.into_iter().filter(|&byte| byte != b'\n').map(char::from).collect()
}

/// The cells of such a [`line`].
pub fn read_line(line: &str, rule: &Rule) -> Result<Pattern> {
    cells(&mut bare(line.as_bytes()), rule).map_err(|fault| fault.in_text(line.as_bytes()))
}

pub(super) fn write(document: Annotated, out: &mut dyn Write) -> Result<()> {
    let snapshot = document.snapshot;
    check_listable(&snapshot.pattern, "RLE")?;
    let Bounds { x, y, width, height } = frame(snapshot);
    let pattern = snapshot.pattern.shift(-&x, -&y);
    let cells = pattern.cells().map_err(|_| too_large(&pattern, "RLE"))?;

    // Golly heeds this line only at the very top.
    let is_implied =
        snapshot.automaton.topology().size().is_unbounded() && x == BigInt::ZERO && y == x;
    if snapshot.generation != BigUint::ZERO {
        writeln!(out, "#CXRLE Pos={x},{y} Gen={}", snapshot.generation)?;
    } else if !is_implied {
        writeln!(out, "#CXRLE Pos={x},{y}")?;
    }
    write_notes(document, ["#N ", "#O ", "#C "], out)?;
    writeln!(out, "x = {width}, y = {height}, rule = {}", snapshot.automaton)?;
    let states = snapshot.automaton.rule().states().max(usize::from(pattern.max_state()) + 1);
    runs::write(cells, states, out)?;
    let rule = snapshot.automaton.rule();
    // The header has the rule's name without its punctuation, and the two must agree.
    for (number, line) in lines(rule.carried_file().unwrap_or_default()).enumerate() {
        match number {
            0 => writeln!(out, "@RULE {}", file::plain_name(rule.name()))?,
            _ => out.write_all(&[line, b"\n"].concat())?,
        }
    }
    Ok(())
}
