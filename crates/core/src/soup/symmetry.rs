//! The symmetries of soups, as tables of pieces.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::SoupError;

/// How copies of the random square make up a soup. The names are Catagolue's, such as `D8_1`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Symmetry(pub(super) usize);

/// One copy of the random square: the part taken, how it is turned, and its column and row.
/// A turn is a sum of [`SWAP`], [`FLIP_X`] and [`FLIP_Y`], done in that order.
pub(super) type Piece = (Part, u8, i64, i64);

pub(super) const SWAP: u8 = 1;
pub(super) const FLIP_X: u8 = 2;
pub(super) const FLIP_Y: u8 = 4;
const HALF_TURN: u8 = FLIP_X | FLIP_Y;

/// The whole square, or a triangle on one side of its rising diagonal, which belongs to both.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Part {
    All,
    Upper,
    Lower,
}

use Part::{All, Lower, Upper};

const C1: &[Piece] = &[(All, 0, 0, 0)];
const C2: &[Piece] = &[(All, 0, 0, 1), (All, HALF_TURN, 1, 0)];
const C2_SWAPPED: &[Piece] = &[(All, SWAP, 1, 0), (All, SWAP | HALF_TURN, 0, 1)];
const C4: &[Piece] = &[C2[0], C2[1], (All, SWAP | FLIP_X, 0, 0), (All, SWAP | FLIP_Y, 1, 1)];
const D2: &[Piece] = &[(All, 0, 0, 1), (All, FLIP_Y, 0, 0)];
const D2_DIAGONAL: &[Piece] = &[(Upper, 0, 0, 0), (Upper, SWAP | HALF_TURN, 0, 0)];
const D4: &[Piece] = &[D2[0], D2[1], (All, FLIP_X, 1, 1), (All, HALF_TURN, 1, 0)];
const D4_DIAGONAL: &[Piece] = &octants(Lower);
const D8: &[Piece] = &octants(Upper);

/// Eight triangles: the upper one on the rising diagonal of the soup, `falling` on the other.
const fn octants(falling: Part) -> [Piece; 8] {
    [
        (Upper, 0, 0, 1),
        (Upper, SWAP | HALF_TURN, 0, 1),
        (Upper, SWAP, 1, 0),
        (Upper, HALF_TURN, 1, 0),
        (falling, FLIP_Y, 0, 0),
        (falling, SWAP | FLIP_X, 0, 0),
        (falling, FLIP_X, 1, 1),
        (falling, SWAP | FLIP_Y, 1, 1),
    ]
}

/// Each symmetry's name, its pieces, and by how many cells their columns and rows overlap.
pub(super) const SYMMETRIES: &[(&str, &[Piece], [i64; 2])] = &[
    ("C1", C1, [0, 0]),
    ("8x32", C1, [0, 0]),
    ("C2_1", C2, [1, 1]),
    ("C2_2", C2_SWAPPED, [0, 1]),
    ("C2_4", C2, [0, 0]),
    ("C4_1", C4, [1, 1]),
    ("C4_4", C4, [0, 0]),
    ("D2_+1", D2, [0, 1]),
    ("D2_+2", D2, [0, 0]),
    ("D2_x", D2_DIAGONAL, [0, 0]),
    ("D4_+1", D4, [1, 1]),
    ("D4_+2", D4, [0, 1]),
    ("D4_+4", D4, [0, 0]),
    ("D4_x1", D4_DIAGONAL, [1, 1]),
    ("D4_x4", D4_DIAGONAL, [0, 0]),
    ("D8_1", D8, [1, 1]),
    ("D8_4", D8, [0, 0]),
];

impl Symmetry {
    /// Catagolue counts this shape among its symmetries: 8 rows of 32 cells.
    pub(super) const WIDE: Symmetry = Symmetry(1);

    pub(super) fn all() -> impl Iterator<Item = Symmetry> {
        (0..SYMMETRIES.len()).map(Symmetry)
    }

    pub(super) fn names() -> String {
        SYMMETRIES.iter().map(|(name, ..)| *name).collect::<Vec<_>>().join(", ")
    }
}

impl FromStr for Symmetry {
    type Err = SoupError;

    fn from_str(text: &str) -> Result<Symmetry, SoupError> {
        let index = SYMMETRIES.iter().position(|(name, ..)| name.eq_ignore_ascii_case(text));
        index.map(Symmetry).ok_or_else(|| SoupError::Symmetry(text.into()))
    }
}

impl fmt::Display for Symmetry {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(SYMMETRIES[self.0].0)
    }
}
