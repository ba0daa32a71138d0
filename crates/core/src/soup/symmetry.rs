//! The symmetries of soups, as tables of pieces.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::SoupError;

/// How copies of the random square make up a soup. The names are Catagolue's, such as `D8_1`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Symmetry {
    /// Its place in [`SHAPES`].
    shape: usize,
    /// How many times each cell is then made into 2x2 cells. The name begins with an `i` for each.
    inflations: usize,
}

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
const D2_FALLING: &[Piece] = &[(Upper, FLIP_Y, 0, 0), (Upper, SWAP | FLIP_X, 0, 0)];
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

/// What one name of a symmetry stands for.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    name: &'static str,
    pub pieces: &'static [Piece],
    /// By how many cells the columns and the rows of the pieces overlap. A gutter is -1.
    pub overlap: [i64; 2],
    /// How far the upper row of pieces is moved to the right.
    pub skew: i64,
    /// If all that is then turned by thirds of a circle, as hexagons are, the point to turn it about.
    pub hub: Option<Hub>,
    /// Whether a half turn about that point follows.
    pub has_half_turn: bool,
    /// The width and height, for the soup sizes that Catagolue counts among its symmetries.
    pub size: Option<(u32, u32)>,
}

/// The center of a soup of hexagons.
#[derive(Clone, Copy)]
pub(super) enum Hub {
    /// The bottom-right cell of the top-left square.
    Corner,
    /// Half a side above the middle of its top edge.
    Above,
}

const fn copies(name: &'static str, pieces: &'static [Piece], overlap: [i64; 2]) -> Shape {
    Shape { name, pieces, overlap, skew: 0, hub: None, has_half_turn: false, size: None }
}

const fn strip(name: &'static str, height: u32) -> Shape {
    Shape { size: Some((256 / height, height)), ..copies(name, C1, [0, 0]) }
}

const fn gutter(name: &'static str, skew: i64) -> Shape {
    Shape { skew, ..copies(name, D2, [0, -1]) }
}

const fn thirds(name: &'static str, pieces: &'static [Piece], hub: Hub) -> Shape {
    Shape { hub: Some(hub), ..copies(name, pieces, [1, 1]) }
}

const SHAPES: &[Shape] = &[
    copies("C1", C1, [0, 0]),
    strip("8x32", 8),
    strip("4x64", 4),
    strip("2x128", 2),
    strip("1x256", 1),
    copies("C2_1", C2, [1, 1]),
    copies("C2_2", C2_SWAPPED, [0, 1]),
    copies("C2_4", C2, [0, 0]),
    copies("C4_1", C4, [1, 1]),
    copies("C4_4", C4, [0, 0]),
    copies("D2_+1", D2, [0, 1]),
    copies("D2_+2", D2, [0, 0]),
    copies("D2_x", D2_DIAGONAL, [0, 0]),
    copies("D4_+1", D4, [1, 1]),
    copies("D4_+2", D4, [0, 1]),
    copies("D4_+4", D4, [0, 0]),
    copies("D4_x1", D4_DIAGONAL, [1, 1]),
    copies("D4_x4", D4_DIAGONAL, [0, 0]),
    copies("D8_1", D8, [1, 1]),
    copies("D8_4", D8, [0, 0]),
    gutter("D2_+1_gO1s0", 0),
    gutter("D2_+1_gO1s1", 1),
    gutter("D2_+1_gO1s2", 2),
    copies("D2_xo", D2_FALLING, [0, 0]),
    thirds("C3_1", C1, Hub::Above),
    thirds("C6", C2, Hub::Corner),
    // lifelib puts the mirror of these two beside the hub, so they lose it. Ours are the same soups.
    thirds("D6_1", D2_DIAGONAL, Hub::Above),
    Shape { has_half_turn: true, ..thirds("D12", D2_DIAGONAL, Hub::Above) },
    thirds("D6_1o", D2_FALLING, Hub::Corner),
];

/// A name may begin with this many `i`s.
const MAX_INFLATIONS: usize = 6;

impl Symmetry {
    pub(super) fn shape(self) -> &'static Shape {
        &SHAPES[self.shape]
    }

    /// The pieces of the soup with this seed. apgsearch once transposed `C2_2`, and seeds from `l_` mark
    /// the soups that it made before.
    pub(super) fn pieces(self, seed: &[u8]) -> &'static [Piece] {
        if seed.starts_with(b"l_") && self.shape().name == "C2_2" {
            C2
        } else {
            self.shape().pieces
        }
    }

    /// The side of the square that each cell becomes.
    pub(super) fn scale(self) -> i64 {
        1 << self.inflations
    }

    /// The same for a soup whose size is given in another way.
    pub(super) fn without_size(self) -> Symmetry {
        if self.shape().size.is_some() { Symmetry { shape: 0, ..self } } else { self }
    }

    /// All that are not inflated.
    pub(super) fn all() -> impl Iterator<Item = Symmetry> {
        (0..SHAPES.len()).map(|shape| Symmetry { shape, inflations: 0 })
    }

    pub(super) fn names() -> String {
        let names: Vec<&str> = SHAPES.iter().map(|shape| shape.name).collect();
        format!("{}, after up to {MAX_INFLATIONS} of the letter i", names.join(", "))
    }
}

impl FromStr for Symmetry {
    type Err = SoupError;

    fn from_str(text: &str) -> Result<Symmetry, SoupError> {
        let name = text.trim_start_matches(['i', 'I']);
        let inflations = text.len() - name.len();
        let shape = SHAPES.iter().position(|shape| shape.name.eq_ignore_ascii_case(name));
        let shape = shape.filter(|_| inflations <= MAX_INFLATIONS);
        shape
            .map(|shape| Symmetry { shape, inflations })
            .ok_or_else(|| SoupError::Symmetry(text.into()))
    }
}

impl fmt::Display for Symmetry {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}{}", "i".repeat(self.inflations), self.shape().name)
    }
}
