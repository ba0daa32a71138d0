//! The body of an RLE or MCell file: runs of cells, as in `2bo$3o!`.
//!
//! In a dense pattern, whether the next byte is a digit or a letter is a coin toss, so a parser
//! that branches on it spends its time on wrong guesses. The common bytes take one path instead:
//! each writes a short run into a window of states, and only a letter moves past what it wrote.
//! Everything else, and a full window, leaves that path.

use std::io::{self, Write};

use cellarium_core::pattern::PatternBuilder;
use cellarium_core::{Cell, Pattern, Point, Rule, State};

use super::{check_room, no_such_state};
use crate::error::Fault;
use crate::syntax::Checked;

/// The longest run that the common path writes.
const SHORT: i8 = 8;

/// The window is painted once it holds this many cells.
const WINDOW: usize = 1024;

/// What the common path does with a byte.
#[derive(Clone, Copy)]
struct Code {
    /// The greatest count that may come before it, or -1 if the byte is never common.
    after: i8,
    /// The count that it leaves.
    count: i8,
    state: State,
    /// All ones for a letter, which moves past its run.
    moves: u8,
}

const RARE: Code = Code { after: -1, count: 0, state: 0, moves: 0 };

/// Writers end a line before it passes this length.
const LINE: usize = 70;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Dialect {
    Rle,
    /// Two-state RLE in which `B` and `O` are `b` and `o`.
    UpperCase,
    /// Lines begin with `#L`, prefixes run from `a`, and a state beyond the rule is 1.
    MCell,
}

struct Scanner<'a, 'r> {
    rest: &'a [u8],
    dialect: Dialect,
    rule: &'r Rule,
    /// The count read so far; 0 if there is none.
    count: u64,
    /// The position of the window's first cell.
    start: Point,
    window: [State; WINDOW + 64],
    filled: usize,
    canvas: PatternBuilder,
}

/// The cells, counted from the origin, and how many rows were begun. `body` ends before any `!`.
pub(super) fn read<'a>(
    body: &'a [u8],
    dialect: Dialect,
    rule: &Rule,
) -> Checked<'a, (Pattern, i64)> {
    let mut codes = [RARE; 256];
    for byte in 0..128 {
        codes[usize::from(byte)] = match (byte, dialect.state(byte)) {
            (b'1'..=b'9', _) => Code { after: 0, count: (byte - b'0') as i8, ..RARE },
            (b'\n', _) => Code { after: 0, ..RARE },
            (_, Some(state)) if usize::from(state) < rule.states() => {
                Code { after: SHORT, count: 0, state, moves: u8::MAX }
            }
            _ => RARE,
        };
    }
    let (start, window, canvas) = (Point::ORIGIN, [0; WINDOW + 64], PatternBuilder::default());
    let mut scanner =
        Scanner { rest: body, dialect, rule, count: 0, start, window, filled: 0, canvas };
    while !scanner.rest.is_empty() {
        scanner.common(&codes);
        scanner.rare()?;
    }
    scanner.paint()?;
    Ok((scanner.canvas.finish(), scanner.start.y + 1))
}

impl Dialect {
    fn state(self, letter: u8) -> Option<State> {
        match (letter, self) {
            (b'.', _) | (b'b', Dialect::Rle) | (b'b' | b'B', Dialect::UpperCase) => Some(0),
            (b'o', _) | (b'O', Dialect::UpperCase) => Some(1),
            (b'A'..=b'X', _) => Some(letter - b'A' + 1),
            _ => None,
        }
    }

    /// How many alphabets a prefix skips.
    fn prefix(self, letter: u8) -> Option<usize> {
        let first = if self == Dialect::MCell { b'a' } else { b'p' };
        (first..first + 10).contains(&letter).then(|| usize::from(letter - first) + 1)
    }
}

impl<'a> Scanner<'a, '_> {
    fn common(&mut self, codes: &[Code; 256]) {
        let Ok(mut count) = i8::try_from(self.count) else { return };
        let (mut filled, mut taken) = (self.filled, 0);
        for &byte in self.rest {
            let code = &codes[usize::from(byte)];
            if count > code.after || filled >= WINDOW {
                break;
            }
            let run = u64::from(code.state) * 0x0101_0101_0101_0101;
            self.window[filled..filled + SHORT as usize].copy_from_slice(&run.to_ne_bytes());
            filled += usize::from((count as u8).max(1) & code.moves);
            (count, taken) = (code.count, taken + 1);
        }
        (self.count, self.filled, self.rest) = (count as u64, filled, &self.rest[taken..]);
    }

    /// Takes one byte or item of any kind.
    fn rare(&mut self) -> Checked<'a, ()> {
        let item = self.rest;
        let Some((&byte, rest)) = item.split_first() else { return Ok(()) };
        self.rest = rest;
        match byte {
            b'0' if self.count == 0 && !rest.first().is_some_and(u8::is_ascii_digit) => {
                return Err(Fault::new(&item[..1], "a run count cannot be 0"));
            }
            b'0'..=b'9' => {
                self.count = 10 * self.count + u64::from(byte - b'0');
                if self.count > Point::LIMIT as u64 {
                    return Err(Fault::new(&item[..1], "the run count is too large"));
                }
            }
            b'#' if self.dialect == Dialect::MCell && rest.starts_with(b"L") => {
                self.rest = &rest[1..]
            }
            b'#' => self.rest = &rest[memchr::memchr(b'\n', rest).unwrap_or(rest.len())..],
            b'$' => {
                self.paint()?;
                self.start = Point::new(0, self.start.y + self.take_count() as i64);
            }
            _ if byte.is_ascii_whitespace() => {}
            _ => {
                let state = self.state(item)?;
                self.run(state, &item[..1])?;
            }
        }
        if self.start.reach() > Point::LIMIT as u64 {
            return Err(Fault::new(&item[..1], "the pattern is more than 2^60 cells across"));
        }
        Ok(())
    }

    /// The state that begins `item`, whose first byte has been taken.
    fn state(&mut self, item: &'a [u8]) -> Checked<'a, State> {
        let (dialect, mut next) = (self.dialect, self.rest.trim_ascii_start());
        if dialect == Dialect::MCell {
            next = next.strip_prefix(b"#L").unwrap_or(next).trim_ascii_start();
        }
        let (state, spelling) = match (dialect.state(item[0]), dialect.prefix(item[0]), next) {
            (Some(state), ..) => (usize::from(state), [item[0], b' ']),
            (_, Some(alphabets), &[letter @ b'A'..=b'X', ..]) => {
                self.rest = &next[1..];
                (24 * alphabets + usize::from(letter - b'A') + 1, [item[0], letter])
            }
            // Old collections mark special live cells this way.
            _ if matches!(item[0], b'x' | b'y' | b'z') => return Ok(1),
            _ => {
                let advice = "RLE has counts, b, o, $ and capital letters, and ends with !";
                return Err(Fault::unexpected(item).advise(advice));
            }
        };
        match state < self.rule.states() {
            true => Ok(state as State),
            false if dialect == Dialect::MCell => Ok(1),
            false => {
                let spelling = format!(" ({})", String::from_utf8_lossy(spelling.trim_ascii()));
                Err(no_such_state(&item[..1], state, &spelling, self.rule))
            }
        }
    }

    fn take_count(&mut self) -> u64 {
        std::mem::take(&mut self.count).max(1)
    }

    fn run(&mut self, state: State, at: &'a [u8]) -> Checked<'a, ()> {
        let length = self.take_count();
        if length <= 64 && self.filled < WINDOW {
            self.window[self.filled..][..64].fill(state);
            self.filled += length as usize;
            return Ok(());
        }
        self.paint()?;
        if state != 0 {
            check_room(&self.canvas, length, at)?;
            self.canvas.run(self.start, length, state);
        }
        self.start.x += length as i64;
        Ok(())
    }

    /// Moves the window's cells to the canvas.
    fn paint(&mut self) -> Checked<'a, ()> {
        self.canvas.states(self.start, &self.window[..self.filled]);
        self.start.x += std::mem::take(&mut self.filled) as i64;
        check_room(&self.canvas, 0, &self.rest[..0])
    }
}

/// Writes cells that come in reading order from the origin on, and the final `!`.
pub(super) fn write(
    cells: impl Iterator<Item = Cell>,
    states: usize,
    out: &mut dyn Write,
) -> io::Result<()> {
    let spell = |state: State| match state {
        0 | 1 if states == 2 => [0, b"bo"[usize::from(state)]],
        0 => [0, b'.'],
        1..=24 => [0, b'A' + state - 1],
        _ => [b'p' + (state - 25) / 24, b'A' + (state - 1) % 24],
    };
    let mut line = Vec::new();
    let mut item = |count: i64, [prefix, letter]: [u8; 2]| -> io::Result<()> {
        let start = line.len();
        match count {
            0 => return Ok(()),
            1 => {}
            2..=9 => line.push(b'0' + count as u8),
            _ => write!(line, "{count}")?,
        }
        line.extend((prefix != 0).then_some(prefix));
        line.push(letter);
        if line.len() > LINE {
            out.write_all(&line[..start])?;
            out.write_all(b"\n")?;
            line.drain(..start);
        }
        Ok(())
    };
    // The run being gathered ends just before `next`.
    let (mut next, mut length, mut current) = (Point::ORIGIN, 0, 0);
    for (at, state) in cells {
        if at != next || state != current {
            item(length, spell(current))?;
            item(at.y - next.y, [0, b'$'])?;
            item(at.x - if at.y == next.y { next.x } else { 0 }, spell(0))?;
            (length, current) = (0, state);
        }
        (next, length) = (at + Point::new(1, 0), length + 1);
    }
    item(length, spell(current))?;
    item(1, [0, b'!'])?;
    line.push(b'\n');
    out.write_all(&line)
}
