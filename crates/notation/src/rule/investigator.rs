//! Investigator: a two-state rule with 19 more states, each of which stands in for some kind of neighbor.
//!
//! Those states ignore what is around them. They are for finding out what a reaction needs.

use cellarium_core::rule::{Color, Table};
use cellarium_core::{Point, State, Transition};

use super::diagram;

#[rustfmt::skip]
pub(super) const COLORS: [Color; 21] = [
    [24, 24, 28], [60, 230, 80], [250, 90, 80], [130, 30, 30], [240, 240, 240], [100, 100, 100],
    [250, 160, 60], [140, 80, 20], [90, 170, 255], [30, 70, 150], [190, 190, 250], [80, 80, 130],
    [80, 220, 230], [20, 110, 120], [230, 90, 230], [250, 220, 60], [180, 140, 20],
    [170, 240, 170], [70, 120, 70], [250, 190, 200], [140, 80, 100],
];

/// What matters about the cells read so far, the center first.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Seen {
    center: State,
    /// The cells that count as alive, as a [`Table`] square.
    square: u16,
    /// Whether a neighbor brings an empty center to life, or kills a live one.
    is_forced: bool,
    /// Whether a neighbor allows birth only beside state 1, and whether there is one in that state.
    needs_parent: bool,
    has_parent: bool,
}

/// The transition that adds the states to `table`. The `offsets` are the center and then its neighbors.
pub(super) fn mark(table: &Table, offsets: &[Point]) -> Transition {
    let read = |seen: &Seen, depth: usize, state: State| {
        let (center, is_empty) = (if depth == 0 { state } else { seen.center }, seen.center == 0);
        let is_alive = match state {
            17 | 19 => is_empty,
            18 | 20 => !is_empty,
            _ => matches!(state, 1 | 2 | 4 | 6 | 8 | 10 | 12 | 15 | 16),
        };
        let square = seen.square | (Table::bit(offsets[depth]) * u16::from(is_alive));
        match (center, state) {
            (2.., _) => Seen { center, ..Seen::default() },
            _ if seen.is_forced => *seen,
            (0, 8 | 9 | 12..=14) | (1, 2 | 3 | 6 | 7 | 14 | 16) => {
                Seen { center, is_forced: true, ..Seen::default() }
            }
            (0, 15 | 16) => Seen { square, needs_parent: true, ..*seen },
            (0, 1) => Seen { square, has_parent: true, ..*seen },
            _ => Seen { center, square, ..*seen },
        }
    };
    diagram(COLORS.len(), offsets, Seen::default(), read, |seen| match seen.center {
        6 | 10 | 12 | 19 => seen.center + 1,
        7 | 11 | 13 | 20 => seen.center - 1,
        2.. => seen.center,
        _ if seen.is_forced => 1 - seen.center,
        _ if seen.needs_parent && !seen.has_parent => 0,
        _ => table.lives(seen.square).into(),
    })
}
