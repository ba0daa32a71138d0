//! Transitions by the number of live neighbors at range 1.

use super::Table;
use crate::Transform;
use crate::lattice::Neighborhood;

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
