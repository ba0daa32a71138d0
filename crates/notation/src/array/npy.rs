//! NumPy's `.npy`: a signature, a header that is a Python dictionary, and the numbers.

use std::io::{self, Read, Write};

use cellarium_core::{Array, Cancel, State};
use nom::Parser;
use nom::bytes::complete::{tag, take_until};
use nom::character::complete::{char, multispace0, one_of};
use nom::combinator::opt;
use nom::multi::many0;
use nom::sequence::{delimited, preceded, terminated};

use crate::error::{Error, Result, shorten};
use crate::syntax::{Parsed, unsigned};

/// How each such file begins.
pub const SIGNATURE: &[u8] = b"\x93NUMPY";

/// NumPy itself refuses a header of over 10,000 bytes.
const MAX_HEADER: u64 = 1 << 16;

/// The numbers are read this many at a time, so that a false size takes no memory.
const BATCH: u64 = 1 << 16;

/// How each number is stored.
#[derive(Clone, Copy)]
struct Element {
    is_big_endian: bool,
    /// NumPy's letter: `b`, `u`, `i` or `f`.
    kind: char,
    bytes: usize,
}

impl Element {
    fn number(self, bytes: &[u8]) -> f64 {
        let push = |bits: u64, &byte: &u8| bits << 8 | u64::from(byte);
        let bits = if self.is_big_endian {
            bytes.iter().fold(0, push)
        } else {
            bytes.iter().rfold(0, push)
        };
        let spare = 64 - 8 * self.bytes;
        match (self.kind, self.bytes) {
            ('f', 4) => f32::from_bits(bits as u32).into(),
            ('f', _) => f64::from_bits(bits),
            ('i', _) => ((bits << spare).cast_signed() >> spare) as f64,
            _ => bits as f64,
        }
    }
}

/// Reads a file that has the [`SIGNATURE`].
pub fn read(mut source: impl Read) -> Result<Array> {
    let mut take = |length: u64| {
        Cancel::poll().map_err(Error::new)?;
        let mut bytes = Vec::new();
        match source.by_ref().take(length).read_to_end(&mut bytes) {
            Ok(read) if read as u64 == length => Ok(bytes),
            Ok(_) => Err(Error::new("the array ends too soon")),
            Err(error) => Err(Error::unreadable(&error)),
        }
    };
    let length_bytes = if take(8)?[SIGNATURE.len()] == 1 { 2 } else { 4 };
    let length = take(length_bytes)?.iter().rfold(0, |all, &byte| all << 8 | u64::from(byte));
    let header = take(length.min(MAX_HEADER))?;
    let damaged = |_| Error::new("the array's header is damaged");
    let (_, element) = preceded(key("descr"), element).parse(&header).map_err(|_| {
        Error::new(format!(
            "the array is of a type that holds no states: {}",
            shorten(header.trim_ascii())
        ))
        .advise("save it with .astype(numpy.uint8)")
    })?;
    let order = tag("True").map(|_| true).or(tag("False").map(|_| false));
    let (_, is_by_columns) =
        preceded(key("fortran_order"), order).parse(&header).map_err(damaged)?;
    let side = terminated(unsigned::<u64>, (opt(char('L')), opt(char(',')), multispace0));
    let shape = delimited(char('('), many0(side), char(')'));
    let (width, height) = match preceded(key("shape"), shape).parse(&header).map_err(damaged)?.1[..]
    {
        [width] => (width, 1),
        [height, width] => (width, height),
        ref other => {
            return Err(Error::new(format!(
                "the array has {} dimensions, not 1 or 2",
                other.len()
            )));
        }
    };
    let mut array = super::sized(width, height)?;
    let place = |index: u64| {
        if is_by_columns {
            (index % height, index / height)
        } else {
            (index / width, index % width)
        }
    };
    for first in (0..width * height).step_by(BATCH as usize) {
        let bytes = take(BATCH.min(width * height - first) * element.bytes as u64)?;
        for (index, number) in
            (first..).zip(bytes.chunks(element.bytes).map(|it| element.number(it)))
        {
            array.states.push(super::state(number).ok_or_else(|| {
                let (row, column) = place(index);
                Error::new(format!(
                    "the entry [{row}, {column}] is {number}, not a state from 0 to 255"
                ))
            })?);
        }
    }
    if is_by_columns {
        let at = |index: u64| array.states[(index % width * height + index / width) as usize];
        array.states = (0..width * height).map(at).collect::<Vec<State>>();
    }
    Ok(array)
}

/// Skips to the value of a key of the header.
fn key<'a>(name: &'static str) -> impl Fn(&'a [u8]) -> Parsed<'a, ()> {
    move |input| {
        (take_until(name), tag(name), one_of("'\""), multispace0, char(':'), multispace0)
            .map(drop)
            .parse(input)
    }
}

fn element(input: &[u8]) -> Parsed<'_, Element> {
    let sizes = (one_of("bui"), one_of("1248")).or((char('f'), one_of("48")));
    let element = |(order, (kind, size))| Element {
        is_big_endian: order == '>',
        kind,
        bytes: size as usize - '0' as usize,
    };
    delimited(one_of("'\""), (one_of("<>|="), sizes), one_of("'\"")).map(element).parse(input)
}

/// Writes an array of unsigned bytes with two dimensions.
pub fn write(array: &Array, out: &mut dyn Write) -> io::Result<()> {
    let (height, width) = (array.area.height, array.area.width);
    let header =
        format!("{{'descr': '|u1', 'fortran_order': False, 'shape': ({height}, {width}), }}");
    // Spaces and a line end bring the numbers to byte 128.
    out.write_all(&[SIGNATURE, &[1, 0, 118, 0], format!("{header:117}\n").as_bytes()].concat())?;
    out.write_all(&array.states)
}
