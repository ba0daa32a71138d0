//! Transitions by the arrangement of live cells in the 3x3 square.

use super::{Counts, Neighborhood};
use crate::{Point, Rect, Transform};

/// For each of the 512 squares, whether the center is alive next.
///
/// A square is a number whose bits are the cells in reading order:
///
/// ```text
///    1    2    4
///    8   16   32
///   64  128  256
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Table([u64; 8]);

impl Table {
    /// The center's bit in a square.
    pub const CENTER: u16 = 16;

    /// The table that agrees with `lives` on every square.
    pub fn from_fn(mut lives: impl FnMut(u16) -> bool) -> Table {
        let mut words = [0; 8];
        for square in 0..512 {
            words[usize::from(square / 64)] |= u64::from(lives(square)) << (square % 64);
        }
        Table(words)
    }

    /// The bit of a square that stands for the cell at `offset`, which is within range 1.
    #[inline]
    pub const fn bit(offset: Point) -> u16 {
        1 << (3 * offset.y + offset.x + 4)
    }

    /// The cells of a square, from its lowest bit up.
    pub fn offsets() -> impl Iterator<Item = Point> {
        Rect::new(-1, -1, 3, 3).points()
    }

    /// Whether the center of `square` is alive next.
    #[inline]
    pub fn lives(&self, square: u16) -> bool {
        self.0[usize::from(square / 64)] >> (square % 64) & 1 == 1
    }

    /// Whether the cell at `offset`, which is within range 1, ever makes a difference.
    pub fn depends_on(&self, offset: Point) -> bool {
        (0..512).any(|square| self.lives(square) != self.lives(square ^ Table::bit(offset)))
    }

    /// The same transition as counts, if it depends on nothing else.
    #[doc(hidden)]
    pub fn counts(&self) -> Option<Counts> {
        let neighborhoods = [Neighborhood::Moore, Neighborhood::Hex, Neighborhood::VonNeumann];
        neighborhoods.into_iter().find_map(|neighborhood| {
            let mask = |center: u16| {
                let (mut square, mut mask) = (center, u16::from(self.lives(center)));
                for (count, &at) in (1..).zip(neighborhood.ring()) {
                    square |= Table::bit(at);
                    mask |= u16::from(self.lives(square)) << count;
                }
                mask
            };
            let counts = Counts { neighborhood, birth: mask(0), survival: mask(Table::CENTER) };
            (0..512).all(|square| counts.lives(square) == self.lives(square)).then_some(counts)
        })
    }

    pub(super) fn inverted(&self, before: bool, after: bool) -> Table {
        Table::from_fn(|square| self.lives(if before { square ^ 511 } else { square }) != after)
    }

    /// A hex turn takes NE and SW out of the square, so the table must then ignore them.
    pub(super) fn obeys(&self, transform: Transform) -> bool {
        let moves: Vec<(u16, u16)> = Table::offsets()
            .map(|from| (from, transform.apply(from)))
            .filter(|(_, to)| to.reach() <= 1)
            .map(|(from, to)| (Table::bit(from), Table::bit(to)))
            .collect();
        (0..512).all(|square| {
            let moved = moves.iter().filter(|(from, _)| square & from != 0).map(|(_, to)| to).sum();
            self.lives(square) == self.lives(moved)
        })
    }
}
