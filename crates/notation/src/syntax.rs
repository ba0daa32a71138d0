//! The small parsers that all notations share.

use std::ops::RangeInclusive;
use std::str::FromStr;

use nom::character::complete::{digit1, one_of, satisfy};
use nom::combinator::{eof, opt, recognize};
use nom::{IResult, Parser};

use crate::error::Fault;
use crate::limits::MAX_DIGITS;

/// What a parser leaves, and what it found.
pub(crate) type Parsed<'a, T> = IResult<&'a [u8], T, Fault<'a>>;

/// The outcome of reading a whole text.
pub type Checked<'a, T> = Result<T, Fault<'a>>;

/// One letter, in either case.
pub(crate) fn letter<'a>(lower: char) -> impl Parser<&'a [u8], Output = char, Error = Fault<'a>> {
    satisfy(move |found| found.to_ascii_lowercase() == lower)
}

/// Digits, as a number of any type that can hold them.
pub(crate) fn unsigned<T: FromStr>(input: &[u8]) -> Parsed<'_, T> {
    let (rest, digits) = digit1(input)?;
    Ok((rest, convert(digits)?))
}

/// Digits after an optional sign.
pub(crate) fn signed<T: FromStr>(input: &[u8]) -> Parsed<'_, T> {
    let (rest, digits) = recognize((opt(one_of("+-")), digit1)).parse(input)?;
    Ok((rest, convert(digits)?))
}

fn convert<T: FromStr>(digits: &[u8]) -> Checked<'_, T> {
    let text = str::from_utf8(digits).ok().filter(|text| text.len() <= MAX_DIGITS);
    text.and_then(|text| text.parse().ok())
        .ok_or_else(|| Fault::new(digits, "the number is too large"))
}

/// A number that must lie in `allowed`; `what` names it in the complaint.
pub(crate) fn bounded<'a>(
    what: &'static str,
    allowed: RangeInclusive<usize>,
) -> impl Fn(&'a [u8]) -> Parsed<'a, usize> {
    move |input| {
        let (rest, digits) = digit1(input)?;
        let complain = || {
            let (least, most) = (allowed.start(), allowed.end());
            Fault::new(digits, format!("{what} must be from {least} to {most}"))
        };
        let number = convert(digits).ok().filter(|number| allowed.contains(number));
        Ok((rest, number.ok_or_else(complain)?))
    }
}

/// Runs `parser`, which must use up `input`.
pub(crate) fn whole<'a, T>(
    input: &'a [u8],
    parser: impl Parser<&'a [u8], Output = T, Error = Fault<'a>>,
) -> Checked<'a, T> {
    Ok((parser, eof).parse(input)?.1.0)
}

/// The lines of a text whose lines end in LF.
pub fn lines(mut text: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
    std::iter::from_fn(move || {
        let end = memchr::memchr(b'\n', text).unwrap_or(text.len());
        let line = (!text.is_empty()).then_some(&text[..end]);
        text = &text[text.len().min(end + 1)..];
        line
    })
}

/// What follows `prefix`, which may be in either case.
pub fn after<'a>(text: &'a [u8], prefix: &str) -> Option<&'a [u8]> {
    let (start, rest) = text.split_at_checked(prefix.len())?;
    start.eq_ignore_ascii_case(prefix.as_bytes()).then_some(rest)
}

/// What precedes `suffix`, which may be in either case.
pub(crate) fn before<'a>(text: &'a [u8], suffix: &str) -> Option<&'a [u8]> {
    let (rest, end) = text.split_at(text.len().checked_sub(suffix.len())?);
    end.eq_ignore_ascii_case(suffix.as_bytes()).then_some(rest)
}

/// Bytes as text, without the spaces around them.
pub fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes.trim_ascii()).into_owned()
}

/// Whether a line is a comment in any format.
pub fn is_comment(line: &[u8]) -> bool {
    matches!(line.trim_ascii_start(), [b'#' | b'!', ..])
}

/// Fails if the reading is to stop.
pub(crate) fn check_not_stopped(at: &[u8]) -> Checked<'_, ()> {
    cellarium_core::Cancel::poll().map_err(|canceled| Fault::new(at, canceled.to_string()))
}
