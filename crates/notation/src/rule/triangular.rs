//! Birth and survival among triangles: `B45/S34L`, `B2/S13LE`, `34/45/4L`. The hex tripod, `B2/S12HT`,
//! is spelled in the same way.

use std::sync::Arc;

use cellarium_core::pattern::set_bits;
use cellarium_core::rule::{Definition, Family, RangeCounts, Spans};
use cellarium_core::{Lattice, Point, Transition};
use nom::Parser;
use nom::bytes::complete::{tag_no_case, take_while};
use nom::character::complete::{char, digit1, one_of};
use nom::combinator::{opt, recognize};
use nom::sequence::preceded;

use super::life_like::state_count;
use super::shape::Shape;
use crate::error::Fault;
use crate::syntax::{Checked, whole};

/// The counts from 0 to 12.
pub(super) const DIGITS: &[u8] = b"0123456789xyz";

/// Each suffix, with the columns of the neighbors in the rows above, beside and below a triangle
/// that points down.
#[rustfmt::skip]
pub(super) const SHAPES: [(&str, [&[i64]; 3]); 8] = [
    ("L", [&[-2, -1, 0, 1, 2], &[-2, -1, 1, 2], &[-1, 0, 1]]),
    ("LE", [&[0], &[-1, 1], &[]]),
    ("LV", [&[-2, -1, 1, 2], &[-2, 2], &[-1, 0, 1]]),
    ("LI", [&[-2, 0, 2], &[-1, 1], &[0]]),
    ("LO", [&[-1, 1], &[-2, 2], &[-1, 1]]),
    ("LB", [&[-1, 0, 1], &[-2, -1, 1, 2], &[-1, 1]]),
    ("LR", [&[-2, 2], &[], &[0]]),
    ("HT", [&[0], &[-1], &[1]]),
];

pub(super) fn parse(text: &[u8]) -> Option<Checked<'_, Definition>> {
    let counts = || take_while(|byte: u8| DIGITS.contains(&byte.to_ascii_lowercase()));
    let suffix = || recognize((one_of("lL"), opt(one_of("eEvViIoObBrR")))).or(tag_no_case("HT"));
    let states = || opt(preceded((char('/'), opt(one_of("cCgG"))), digit1));
    let survival = preceded((opt(char('/')), tag_no_case("S")), counts());
    let labeled = (preceded(tag_no_case("B"), counts()), survival, states(), suffix(), states())
        .map(|(birth, survival, before, suffix, after)| {
            (survival, birth, before.or(after), suffix)
        });
    let bare = (counts(), preceded(char('/'), counts()), states(), suffix());
    let (survival, birth, states, suffix) = whole(text, labeled.or(bare)).ok()?;
    Some(define(birth, survival, states, suffix))
}

fn define<'a>(
    birth: &'a [u8],
    survival: &'a [u8],
    states: Option<&'a [u8]>,
    suffix: &[u8],
) -> Checked<'a, Definition> {
    let shape = SHAPES.iter().find(|shape| shape.0.as_bytes().eq_ignore_ascii_case(suffix));
    let (suffix, rows) = shape.expect("each suffix has a shape");
    let size = rows.iter().map(|row| row.len()).sum::<usize>();
    let set = |digits: &'a [u8]| {
        digits.chunks(1).try_fold(0u64, |set, digit| {
            let count =
                DIGITS[..=size].iter().position(|known| known.eq_ignore_ascii_case(&digit[0]));
            let too_many =
                || Fault::new(digit, format!("under {suffix} a cell has only {size} neighbors"));
            count.map(|count| set | 1 << count).ok_or_else(too_many)
        })
    };
    let (birth, survival) = (set(birth)?, set(survival)?);
    let [b, s] = [birth, survival].map(|set| {
        set_bits(set).map(|count| char::from(DIGITS[count as usize])).collect::<String>()
    });
    let states = states.map(|digits| whole(digits, state_count)).transpose()?;
    let name =
        states.map_or(format!("B{b}/S{s}{suffix}"), |states| format!("{s}/{b}/{states}{suffix}"));

    let (family, lattice) = if *suffix == "HT" {
        (Family::Tripod, Lattice::Hex)
    } else {
        (Family::Triangular, Lattice::Triangular)
    };
    let neighbors =
        (-1..).zip(rows).flat_map(|(y, row)| row.iter().map(move |&x| (Point::new(x, y), 1)));
    let [birth, survival] = [birth, survival]
        .map(|set| set_bits(set).map(|count| count.into()..=count.into()).collect::<Spans>());
    Ok(Shape::plain(String::new(), lattice, neighbors.collect()).define(
        name,
        family,
        states.unwrap_or(2),
        |weights| {
            Transition::Range(Arc::new(RangeCounts::new(weights, birth.clone(), survival.clone())))
        },
    ))
}
