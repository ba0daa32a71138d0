//! apgcodes, such as `xq4_153`: what an object is, then its cells in extended Wechsler format.
//!
//! The cells are cut into strips five rows tall, with one base-32 digit for each column of a
//! strip. A multi-state object has one such layer for each bit of its cells' values.
//!
//! A code stands for cells at the origin in a certain [`generation`]. Under a rule that differs from
//! place to place, it begins with as many blank columns and rows as keep each cell in its phase.

use cellarium_core::pattern::set_bits;
use cellarium_core::{Cell, Pattern, Point, Rect, Rule, State};
use nom::Parser;
use nom::bytes::complete::{tag, tag_no_case};
use nom::character::complete::{char, digit1, one_of};
use nom::combinator::recognize as matched;

use super::database::Stated;
use super::{Head, from_line, is_known_rule};
use crate::error::{Fault, Result, offset, shorten};
use crate::syntax::{self, Checked, Parsed, lines};

const DIGITS: &[u8; 36] = b"0123456789abcdefghijklmnopqrstuvwxyz";

/// The values of 256 states of decay need this many bits.
const MAX_LAYERS: usize = 10;

/// The most cells in a code. Objects in a census have at most thousands.
const MAX_CELLS: usize = 1 << 22;

/// What follows the prefix and its underscore for `cells`, in any order and place, as they are
/// now. The canonical code is the shortest of these over all phases and orientations.
pub fn encode(cells: &[Cell], rule: &Rule) -> String {
    let Some(bounds) = Rect::around(cells.iter().map(|&(at, _)| at)) else { return "0".into() };
    let corner = bounds.corner() - rule.period().place(bounds.corner());
    let bounds = bounds.union(Rect::new(corner.x, corner.y, 1, 1));
    let (mut code, mut next) = (String::with_capacity(32), (0, 0, 0));
    let mut push = |(layer, strip, x): (u32, i64, i64), digit: u8| {
        while next.0 < layer {
            code.push_str(if next.2 == 0 { "0_" } else { "_" });
            next = (next.0 + 1, 0, 0);
        }
        if next.1 < strip {
            code.extend((next.1..strip).map(|_| 'z'));
            next.2 = 0;
        }
        push_zeros(&mut code, x - next.2);
        code.push(DIGITS[usize::from(digit)].into());
        next = (layer, strip, x + 1);
    };
    let placed = cells.iter().map(|&(at, state)| (at - bounds.corner(), state));
    let area = bounds.width.saturating_mul((bounds.height + 4) / 5) as usize;
    let values = Values::of(rule);
    if area <= 64 * cells.len() + 256 {
        // Most objects are compact, and filling in their digits is quicker than sorting.
        let (mut digits, width) = (vec![0u8; area.next_multiple_of(8)], bounds.width as usize);
        let layers = cells.iter().fold(0, |layers, &(_, state)| layers | values.value(state));
        for layer in set_bits(layers) {
            for (at, state) in placed.clone() {
                let bit = (values.value(state) >> layer & 1) as u8;
                digits[at.y as usize / 5 * width + at.x as usize] |= bit << (at.y as usize % 5);
            }
            let (mut strip, mut start) = (0, 0);
            for (first, eight) in (0..).step_by(8).zip(digits.as_chunks_mut::<8>().0) {
                let mut left = u64::from_le_bytes(std::mem::take(eight));
                while left != 0 {
                    let shift = left.trailing_zeros() / 8 * 8;
                    let place = first + shift as usize / 8;
                    while place >= start + width {
                        (strip, start) = (strip + 1, start + width);
                    }
                    push((layer, strip, (place - start) as i64), (left >> shift) as u8);
                    left &= !(0xff << shift);
                }
            }
        }
    } else {
        // Layer, strip, column and row within the strip are packed into one number, which sorts fastest.
        let mut bits = Vec::with_capacity(cells.len());
        for (Point { x, y }, state) in placed {
            let layers = set_bits(values.value(state));
            let place = ((y / 5) as u128) << 65 | (x as u128) << 3 | (y % 5) as u128;
            bits.extend(layers.map(|layer| u128::from(layer) << 124 | place));
        }
        bits.sort_unstable();
        for column in bits.chunk_by(|a, b| a >> 3 == b >> 3) {
            let field =
                |low: u32, high: u32| (column[0] << (128 - high) >> (128 - high + low)) as i64;
            let digit = column.iter().fold(0, |digit, bit| digit | 1 << (bit & 7));
            push((field(124, 128) as u32, field(65, 124), field(3, 65)), digit);
        }
    }
    code
}

fn push_zeros(code: &mut String, mut count: i64) {
    while count > 39 {
        code.push_str("yz");
        count -= 39;
    }
    match count {
        0..4 => code.push_str(["", "0", "w", "x"][count as usize]),
        _ => code.extend(['y', DIGITS[count as usize - 4].into()]),
    }
}

/// The generation that codes stand for: the first that begins a period of the rule and its background.
pub fn generation(rule: &Rule) -> u32 {
    rule.period().lead.next_multiple_of(rule.period().t)
}

/// The cells of a whole code, whose top-left corner is the origin.
pub fn decode(code: &str, rule: &Rule) -> Result<Pattern> {
    let source = code.as_bytes();
    read(source, rule).map_err(|fault| fault.in_text(source).within(shorten(code)))
}

/// How states are numbered in layers. Under decay the last state has the lowest value.
#[derive(Clone, Copy)]
struct Values {
    states: u64,
    decays: bool,
}

impl Values {
    fn of(rule: &Rule) -> Values {
        Values { states: rule.states() as u64, decays: rule.decays() }
    }

    fn value(self, state: State) -> u64 {
        match u64::from(state) {
            state @ 2.. if self.decays && state < self.states => 4 * (self.states - state) - 2,
            state => state,
        }
    }

    fn state(self, value: u64) -> Option<State> {
        let is_dying = self.decays && value > 1;
        let state = if is_dying { self.states.checked_sub((value + 2) / 4)? } else { value };
        Some(state as State).filter(|&found| state < self.states && self.value(found) == value)
    }
}

fn prefix(input: &[u8]) -> Parsed<'_, &[u8]> {
    matched((tag_no_case("x"), one_of("spqSPQ"), digit1, char('_'))).parse(input)
}

/// The beginning of a census label that stands for no cells in particular.
fn label(input: &[u8]) -> Parsed<'_, &[u8]> {
    let words = tag("ov_").or(tag("zz_")).or(tag("PATHOLOGICAL"));
    let scores = tag("methuselah_").or(tag("messless_")).or(tag("megasized_"));
    matched((tag("yl"), digit1, char('_'))).or(words).or(scores).parse(input)
}

/// Whether a line begins with such a label.
pub(super) fn is_label(line: &[u8]) -> bool {
    label(line).is_ok()
}

/// What the beginning of a code, or of a label such as `ov_p30`, says that its object does.
pub fn stated(code: &[u8]) -> Option<Stated> {
    let start = tag_no_case("x").or(tag("ov_"));
    let (_, (_, kind, number)) = (start, one_of("spqSPQ"), syntax::unsigned).parse(code).ok()?;
    Some(match kind.to_ascii_lowercase() {
        's' => Stated { period: 1, shift: Some((0, 0)) },
        'p' => Stated { period: number, shift: Some((0, 0)) },
        _ => Stated { period: number, shift: None },
    })
}

/// The code in a line of a list or in a Catagolue address, and the field after it.
pub fn find(line: &[u8]) -> Option<(&[u8], &[u8])> {
    let mut line = line.strip_prefix(b"\"").unwrap_or(line);
    if line.starts_with(b"http") {
        line = &line[memchr::memmem::find(line, b"/object/")? + 8..];
    }
    // Every line of a large file comes here, so most must leave before any parser is tried.
    if !line.contains(&b'_') && !line.starts_with(b"PATHOLOGICAL") {
        return None;
    }
    prefix.or(label).parse(line).ok()?;
    let end = line.iter().position(|byte| b" \t,;/\"".contains(byte)).unwrap_or(line.len());
    let (code, rest) = line.split_at(end);
    // Only the first slash is a separator: a rule may begin with one.
    let rest = rest.strip_prefix(b"/").unwrap_or(rest);
    let field = &rest[rest.iter().take_while(|byte| b" \t,;\"".contains(byte)).count()..];
    // A sentence that begins with a code is chatter.
    let is_sentence = rest.starts_with(b" ") && field.split(|&byte| byte == b' ').count() > 3;
    (!is_sentence).then(|| (code, field.strip_suffix(b"\"").unwrap_or(field)))
}

pub(super) fn recognize(text: &[u8]) -> Option<Checked<'_, Head<'_>>> {
    let line = lines(from_line(text, |line| find(line.trim_ascii()).is_some())?).next()?;
    let (code, field) = find(line.trim_ascii())?;
    let mut head = Head::new(code, |head, rule| {
        head.generation = generation(rule).into();
        read(head.body, rule)
    });
    head.notes.stated = stated(code);
    // A slash marks the rule. After anything else, the field may be a count or a common name.
    if line[offset(line, code) + code.len()..].starts_with(b"/")
        || !field.is_empty() && is_known_rule(&syntax::text(field))
    {
        head.set_rule(field);
    }
    Some(Ok(head))
}

fn read<'a>(code: &'a [u8], rule: &Rule) -> Checked<'a, Pattern> {
    if label(code).is_ok() {
        let message = "this is a census label, from which no cells can be recovered";
        return Err(Fault::new(code, message));
    }
    let advice = "an apgcode is xs, xp or xq, a number, an underscore and the cells, as in xq4_153";
    let (layers, _) = prefix(code).map_err(|error| Fault::from(error).advise(advice))?;
    let mut bits: Vec<(Point, u64)> = Vec::new();
    for (number, layer) in layers.split(|&byte| byte == b'_').enumerate() {
        if layer.is_empty() || number == MAX_LAYERS {
            return Err(Fault::unexpected(layer).advise(advice));
        }
        read_layer(layer, |at| {
            bits.push((at, 1 << number));
            bits.len() <= MAX_CELLS
        })?;
    }
    bits.sort_unstable();
    let values = Values::of(rule);
    let cell = |bits: &[(Point, u64)]| {
        let state = values.state(bits.iter().map(|bit| bit.1).sum()).ok_or_else(|| {
            let message = format!("the code has states that {} lacks", shorten(rule.name()));
            Fault::new(layers, message).advise("a code carries no rule; give it with --rule")
        })?;
        Ok((bits[0].0, state))
    };
    bits.chunk_by(|a, b| a.0 == b.0).map(cell).collect()
}

/// Gives each cell to `accept`, until that says that there are too many.
fn read_layer(mut rest: &[u8], mut accept: impl FnMut(Point) -> bool) -> Checked<'_, ()> {
    let mut at = Point::ORIGIN;
    while !rest.is_empty() {
        match digit(&mut rest)? {
            35 => at = Point::new(0, at.y + 5),
            34 => at.x += 4 + i64::from(digit(&mut rest)?),
            short @ 32.. => at.x += i64::from(short) - 30,
            column => {
                if !set_bits(column.into()).all(|row| accept(at + Point::new(0, row.into()))) {
                    let message = format!("the code has over {MAX_CELLS} cells");
                    return Err(Fault::new(&rest[..0], message));
                }
                at.x += 1;
            }
        }
    }
    Ok(())
}

fn digit<'a>(rest: &mut &'a [u8]) -> Checked<'a, u32> {
    let digit = rest.first().and_then(|&byte| char::from(byte).to_digit(36));
    let digit = digit.ok_or_else(|| {
        Fault::unexpected(rest).advise("the cells of an apgcode are digits and letters")
    })?;
    *rest = &rest[1..];
    Ok(digit)
}
