//! Larger than Life and HROT. These four spellings are one rule:
//! `R5,C0,M1,S34..58,B34..45,NM`, `5,34,45,34,58`, `r5b34t45s34t58`, `R5,C2,S33-57,B34-45`.
//! Catagolue also spells HROT rules with a bit for each count, in hexadecimal: `r2b0000c0s0001f0`.

use std::ops::RangeInclusive;
use std::sync::Arc;

use cellarium_core::rule::{Definition, Family, MAX_RANGE, RangeCounts, Spans};
use cellarium_core::{Point, Transition};
use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::tag;
use nom::character::complete::{char, digit1, hex_digit0, one_of};
use nom::combinator::{consumed, cut, opt};
use nom::multi::separated_list0;
use nom::sequence::preceded;

use super::shape::{Shape, nibble, shape};
use crate::error::Fault;
use crate::syntax::{Checked, Parsed, bounded, letter, unsigned, whole};

/// A span of counts, and where it was written.
pub(super) type Written<'a> = (&'a [u8], RangeInclusive<i64>);

struct Spelling<'a> {
    range: i64,
    states: usize,
    /// Whether a cell counts itself. HROT does not say.
    middle: Option<bool>,
    survival: Vec<Written<'a>>,
    birth: Vec<Written<'a>>,
    shape: Option<Shape>,
}

pub(super) fn parse(text: &[u8]) -> Option<Checked<'_, Definition>> {
    let starts = |parser: fn(&[u8]) -> Parsed<'_, char>| parser(text).is_ok();
    let spelling = if starts(|text| preceded((letter('r'), digit1), char(',')).parse(text)) {
        whole(text, with_commas).map_err(|fault| fault.or_advise("write it as R2,C0,S5-9,B7-8,NM"))
    } else if starts(|text| preceded(digit1, char(',')).parse(text)) {
        whole(text, five_numbers).map_err(|fault| fault.or_advise("write it as 5,34,45,34,58"))
    } else if let Some(spelling) = hexadecimal(text) {
        Ok(spelling)
    } else if starts(|text| preceded((opt(decay), letter('r'), digit1), letter('b')).parse(text)) {
        whole(text, lifelib).map_err(|fault| fault.or_advise("write it as r5b34t45s34t58"))
    } else {
        return None;
    };
    Some(spelling.and_then(define))
}

/// The first field of a rule with commas: `R2`.
pub(super) fn range(input: &[u8]) -> Parsed<'_, i64> {
    preceded(letter('r'), bounded("the range", 1..=MAX_RANGE as usize))
        .map(|range| range as i64)
        .parse(input)
}

/// 0 and 1 mean two states too.
fn states(input: &[u8]) -> Parsed<'_, usize> {
    bounded("the number of states", 0..=256).map(|states| states.max(2)).parse(input)
}

fn decay(input: &[u8]) -> Parsed<'_, usize> {
    preceded(letter('g'), states).parse(input)
}

/// One count, or two with `between` in the middle.
fn span<'a, T>(
    between: impl Parser<&'a [u8], Output = T, Error = Fault<'a>>,
) -> impl Parser<&'a [u8], Output = Written<'a>, Error = Fault<'a>> {
    let ends = (unsigned, opt(preceded(between, cut(unsigned))));
    consumed(ends.map(|(low, high)| low..=high.unwrap_or(low)))
}

/// A comma and the letter that begins a field.
pub(super) fn field<'a>(
    name: char,
) -> impl Parser<&'a [u8], Output = (char, char), Error = Fault<'a>> {
    (char(','), letter(name))
}

/// A field of counts, such as `,S2-3,5`.
pub(super) fn counts<'a>(
    name: char,
) -> impl Parser<&'a [u8], Output = Vec<Written<'a>>, Error = Fault<'a>> {
    preceded(field(name), separated_list0(char(','), span(alt((tag(".."), tag("-"))))))
}

/// Whether `text` is a rule with commas that has this field before its neighborhood.
pub(super) fn has_field(text: &[u8], name: u8) -> bool {
    let fields = text
        .split(|&byte| byte == b',')
        .filter_map(|field| field.first().map(u8::to_ascii_lowercase));
    (letter('r'), digit1, char(',')).parse(text).is_ok()
        && fields.take_while(|&first| first != b'n').any(|first| first == name)
}

/// The end of a rule of a family without state weights: its neighborhood, or nothing for Moore's.
pub(super) fn last_field(input: &[u8], range: i64) -> Checked<'_, Shape> {
    let given = whole(input, opt(preceded(field('n'), cut(|input| shape(input, range, None)))))?;
    Ok(given.unwrap_or_else(|| Shape::moore(range)))
}

/// The counts that are `written`, which must be from 0 to `most`.
pub(super) fn spans<'a>(written: &[Written<'a>], most: i64) -> Checked<'a, Spans> {
    for (at, span) in written {
        if span.is_empty() {
            return Err(Fault::new(at, "the span ends before it begins"));
        }
        if *span.end() > most {
            let fault = Fault::new(at, format!("a count of {} cannot occur", span.end()));
            return Err(fault.advise(format!("this neighborhood gives 0 to {most}")));
        }
    }
    Ok(written.iter().map(|(_, span)| span.clone()).collect())
}

fn with_commas(input: &[u8]) -> Parsed<'_, Spelling<'_>> {
    let (rest, (range, states, middle, (survival, birth), has_shape)) = (
        range,
        opt(preceded(field('c'), cut(states))).map(|states| states.unwrap_or(2)),
        opt(preceded(field('m'), cut(one_of("01")))).map(|flag| flag.map(|flag| flag == '1')),
        alt(((counts('s'), cut(counts('b'))), (counts('b'), counts('s')).map(|(b, s)| (s, b)))),
        opt(field('n')),
    )
        .parse(input)?;
    let (rest, shape) = match has_shape {
        Some(_) => shape(rest, range, Some(states)).map(|(rest, shape)| (rest, Some(shape)))?,
        None => (rest, None),
    };
    Ok((rest, Spelling { range, states, middle, survival, birth, shape }))
}

fn five_numbers(input: &[u8]) -> Parsed<'_, Spelling<'_>> {
    let pair = || preceded(char(','), consumed((unsigned, char(','), unsigned)));
    let pair = || pair().map(|(at, (low, _, high))| (at, low..=high));
    (bounded("the range", 1..=MAX_RANGE as usize), pair(), pair())
        .map(|(range, b, s)| Spelling::inclusive(range as i64, 2, b, s))
        .parse(input)
}

fn lifelib(input: &[u8]) -> Parsed<'_, Spelling<'_>> {
    let span = |name| preceded(letter(name), span(letter('t')));
    (opt(decay), range, span('b'), span('s'))
        .map(|(states, range, b, s)| Spelling::inclusive(range, states.unwrap_or(2), b, s))
        .parse(input)
}

/// The lowest bit of each number stands for one neighbor. A final `z` adds survival with none.
fn hexadecimal(text: &[u8]) -> Option<Spelling<'_>> {
    let set = |name| preceded(letter(name), hex_digit0);
    let (states, range, birth, survival, alone) =
        whole(text, (opt(decay), range, set('b'), set('s'), opt(letter('z')))).ok()?;
    let is_whole = |digits: &[u8]| digits.len() as i64 == range * (range + 1);
    let [birth, mut survival] = [birth, survival].map(|digits| {
        let bits =
            digits.iter().rev().map(nibble).flat_map(|it| [1, 2, 4, 8].map(|bit| it & bit != 0));
        let counts =
            (1..).zip(bits).filter(|&(_, is_set)| is_set).map(|(count, _)| (digits, count..=count));
        (range > 1 && is_whole(digits)).then(|| counts.collect::<Vec<_>>())
    });
    survival.as_mut()?.extend(alone.map(|_| (text, 0..=0)));
    Some(Spelling {
        range,
        states: states.unwrap_or(2),
        middle: None,
        survival: survival?,
        birth: birth?,
        shape: None,
    })
}

impl<'a> Spelling<'a> {
    /// A rule on the whole square, center included.
    fn inclusive(range: i64, states: usize, birth: Written<'a>, survival: Written<'a>) -> Self {
        let (birth, survival) = (vec![birth], vec![survival]);
        Spelling { range, states, middle: Some(true), survival, birth, shape: None }
    }
}

fn define(spelling: Spelling<'_>) -> Checked<'_, Definition> {
    let Spelling { range, states, middle, survival, birth, shape } = spelling;
    let mut shape = shape.unwrap_or_else(|| Shape::moore(range));
    let values = shape.values.take().unwrap_or(vec![0, 1]);
    let counts_itself = middle == Some(true);
    let heaviest = i64::from(values.iter().copied().max().unwrap_or(0));
    let most = shape.total() * heaviest + i64::from(counts_itself);
    spans(&survival, most)?;

    // HROT has no M, so there a cell's own share comes off its survival counts.
    let is_larger_than_life = middle.is_some() && survival.len() == 1 && birth.len() == 1;
    let own = i64::from(counts_itself && !is_larger_than_life);
    let lowered = |(_, span): &Written| (span.start() - own).max(0)..=span.end() - own;
    let survival: Spans = survival.iter().map(lowered).collect();
    let birth = spans(&birth, most)?;
    let head = format!("R{range},C{}", if states == 2 { 0 } else { states });
    let name = match (survival.as_slice(), birth.as_slice()) {
        ([s], [b]) if is_larger_than_life => {
            format!("{head},M{},S{s:?},B{b:?},N{}", u8::from(counts_itself), shape.name)
                .replace("..=", "..")
        }
        _ if shape.name == "M" => format!("{head},S{},B{}", list(&survival), list(&birth)),
        _ => format!("{head},S{},B{},N{}", list(&survival), list(&birth), shape.name),
    };
    let survival = match (counts_itself && is_larger_than_life, shape.weighs_center) {
        (false, _) => survival,
        (true, false) => {
            shape.weights.push((Point::ORIGIN, 1));
            survival
        }
        // As in Golly, a live cell then adds 1 to what the shape gives it.
        (true, true) => {
            survival.as_slice().iter().map(|span| span.start() - 1..=span.end() - 1).collect()
        }
    };
    let family = if is_larger_than_life { Family::LargerThanLife } else { Family::Hrot };
    Ok(shape.define(name, family, states, |weights| {
        Transition::Range(Arc::new(RangeCounts::with_values(
            weights,
            &values,
            birth.clone(),
            survival.clone(),
        )))
    }))
}

/// Spans as HROT writes them: `4-7,9`.
pub(super) fn list(spans: &Spans) -> String {
    let spell = |span: &RangeInclusive<i64>| match (span.start(), span.end()) {
        (low, high) if low == high => low.to_string(),
        (low, high) => format!("{low}-{high}"),
    };
    spans.as_slice().iter().map(spell).collect::<Vec<_>>().join(",")
}
