//! Transitions by the number of live neighbors at range 1.

use super::Table;
use crate::{Point, Transform};

/// The range-1 neighborhoods.
///
/// ```text
///   Moore    von Neumann    hex
///   # # #      . # .       # # .
///   # C #      # C #       # C #
///   # # #      . # .       . # #
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Neighborhood {
    /// All eight.
    Moore,
    /// The four that share an edge.
    VonNeumann,
    /// All but NE and SW.
    Hex,
}

impl Neighborhood {
    /// The shape of the cells that it implies.
    pub fn lattice(self) -> crate::Lattice {
        match self {
            Neighborhood::Moore | Neighborhood::VonNeumann => crate::Lattice::Square,
            Neighborhood::Hex => crate::Lattice::Hex,
        }
    }

    /// The neighbors, clockwise from north.
    pub const fn ring(self) -> &'static [Point] {
        const N: Point = Point::new(0, -1);
        const NE: Point = Point::new(1, -1);
        const E: Point = Point::new(1, 0);
        const SE: Point = Point::new(1, 1);
        const S: Point = Point::new(0, 1);
        const SW: Point = Point::new(-1, 1);
        const W: Point = Point::new(-1, 0);
        const NW: Point = Point::new(-1, -1);
        match self {
            Neighborhood::Moore => &[N, NE, E, SE, S, SW, W, NW],
            Neighborhood::VonNeumann => &[N, E, S, W],
            Neighborhood::Hex => &[N, E, SE, S, W, NW],
        }
    }

    /// The neighbors as a [`Table`] square.
    pub const fn square(self) -> u16 {
        match self {
            Neighborhood::Moore => 0b111_101_111,
            Neighborhood::VonNeumann => 0b010_101_010,
            Neighborhood::Hex => 0b110_101_011,
        }
    }
}

/// An outer-totalistic transition. Bit n of a mask stands for n live neighbors.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Counts {
    /// The cells that count.
    pub neighborhood: Neighborhood,
    /// The counts at which a dead cell is born.
    pub birth: u16,
    /// The counts at which a live cell survives.
    pub survival: u16,
}

impl Counts {
    /// B3/S23.
    pub const LIFE: Counts =
        Counts { neighborhood: Neighborhood::Moore, birth: 0b1000, survival: 0b1100 };

    /// Whether the center of a [`Table`] square is alive next.
    pub fn lives(self, square: u16) -> bool {
        let mask = if square & Table::CENTER == 0 { self.birth } else { self.survival };
        mask >> (square & self.neighborhood.square()).count_ones() & 1 == 1
    }

    pub(super) fn inverted(self, before: bool, after: bool) -> Counts {
        let spare = 15 - self.neighborhood.ring().len();
        let reverse = |mask: u16| mask.reverse_bits() >> spare;
        let (birth, survival) = match before {
            true => (reverse(self.survival), reverse(self.birth)),
            false => (self.birth, self.survival),
        };
        let flip = if after { u16::MAX >> spare } else { 0 };
        Counts { birth: birth ^ flip, survival: survival ^ flip, ..self }
    }

    pub(super) fn obeys(self, transform: Transform) -> bool {
        let ring = self.neighborhood.ring();
        let all = u16::MAX >> (15 - ring.len());
        let ignores_neighbors = [self.birth, self.survival].iter().all(|&m| m == 0 || m == all);
        ignores_neighbors || ring.iter().all(|&at| ring.contains(&transform.apply(at)))
    }
}
