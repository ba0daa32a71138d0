//! A row of cells whose ends are joined, and which is therefore the same however it is rotated.

use std::cmp::{Ordering, Reverse};

use cellarium_core::{Automaton, Cell, Point};

use crate::space::Lap;

/// A line of so many cells, with its ends joined.
#[derive(Clone, Copy)]
pub(crate) struct Ring {
    length: i64,
}

/// Where a ring is cut open to give the same row for all of its rotations.
struct Cut {
    /// The column that comes first.
    start: i64,
    /// The fewest columns by which the row can be rotated onto itself.
    repeat: i64,
}

impl Ring {
    /// The ring that `cells`, which are in reading order, are all on, if there is one.
    pub fn of(automaton: &Automaton, cells: &[Cell]) -> Option<Ring> {
        let (topology, y) = (automaton.topology(), cells.first()?.0.y);
        let (length, grid) = (topology.size().width?.into(), topology.size().rect());
        let is_ring = automaton.rule().lattice().geometry().dimensions == 1
            && topology.resolve(Point::new(grid.right(), y)) == Some(Point::new(grid.x, y));
        (is_ring && cells.last()?.0.y == y).then_some(Ring { length })
    }

    /// Rotates `cells` so that all rotations of a row become equal, and puts them in reading order.
    pub fn unroll(self, cells: &mut [Cell]) {
        cells.sort_unstable();
        let start = self.cut(cells).start;
        cells.iter_mut().for_each(|(at, _)| at.x = (at.x - start).rem_euclid(self.length));
        cells.sort_unstable();
    }

    /// Cuts after the widest gap. If there are several, what follows them decides.
    fn cut(self, cells: &[Cell]) -> Cut {
        let count = cells.len();
        let column = |index: usize| cells[index % count].0.x;
        let key = |index: usize| {
            let gap = (column(index) - column(index + count - 1)).rem_euclid(self.length);
            (Reverse(gap), cells[index % count].1)
        };
        // Two candidates are compared. The loser is out, and so is each start in the stretch that matched.
        let (mut starts, mut matched) = ([0, 1], 0);
        while starts[0].max(starts[1]) < count && matched < count {
            match key(starts[0] + matched).cmp(&key(starts[1] + matched)) {
                Ordering::Equal => matched += 1,
                order => {
                    let loser = usize::from(order == Ordering::Less);
                    starts[loser] += std::mem::take(&mut matched) + 1;
                    starts[loser] += usize::from(starts[0] == starts[1]);
                }
            }
        }
        match starts.map(|start| cells.get(start).map(|cell| cell.0.x)) {
            [Some(a), Some(b)] => Cut { start: a, repeat: (a - b).abs() },
            [a, b] => Cut { start: a.or(b).unwrap_or(0), repeat: self.length },
        }
    }
}

/// The search for the first phase of a lap that is its start rotated, fed one phase at a time.
pub(crate) struct Rotation<'a> {
    ring: Ring,
    lap: Lap<'a>,
    /// The generations that it takes, and how far to the right it goes.
    found: Option<(u64, i64)>,
}

impl<'a> Rotation<'a> {
    pub fn new(ring: Ring, lap: Lap<'a>) -> Rotation<'a> {
        Rotation { ring, lap, found: None }
    }

    /// Considers the phase that comes `age` generations after the first, at the same time of the rule's period.
    pub fn offer(&mut self, phase: &[Cell], age: u64) {
        let (ring, Lap { cells: first, motion, .. }) = (self.ring, self.lap);
        let unrolled = |cells: &[Cell]| {
            let mut cells = cells.to_vec();
            ring.unroll(&mut cells);
            cells
        };
        if self.found.is_none()
            && motion.period.is_multiple_of(age)
            && unrolled(phase) == unrolled(first)
        {
            // A row that repeats around the ring fits in several places, of which the nearest counts.
            let Cut { start, repeat } = ring.cut(first);
            let right = (ring.cut(phase).start - start).rem_euclid(repeat);
            self.found = Some((age, if 2 * right > repeat { right - repeat } else { right }));
        }
    }

    /// What was found, in words.
    pub fn describe(self) -> Option<String> {
        let (age, shift) = self.found?;
        let (side, cells) = (if shift < 0 { "left" } else { "right" }, shift.abs());
        Some(format!("at generation {age} of its cycle it is back, rotated {side} by {cells}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn all_rotations_of_a_row_unroll_alike() {
        let ring = Ring { length: 12 };
        for bits in 1..1 << 12 {
            let row = |by: i64| -> Vec<Cell> {
                let live = (0..12).filter(|x| bits >> ((x + by) % 12) & 1 == 1);
                live.map(|x| (Point::new(x, 0), 1)).collect()
            };
            assert_eq!(Some(ring.cut(&row(0)).repeat), (1..).find(|&by| row(by) == row(0)));
            let [mut a, mut b] = [row(0), row(1)];
            [&mut a, &mut b].into_iter().for_each(|cells| ring.unroll(cells));
            assert_eq!(a, b);
        }
    }
}
