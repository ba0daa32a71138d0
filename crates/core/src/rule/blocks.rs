//! Rules that cut the plane into 2x2 blocks and replace each block whole, as Margolus rules do.
//!
//! Such a rule is kept as a 3x3 table for each place in a block, like any other rule with a period.
//! A block's value is the sum of its live cells:
//!
//! ```text
//!   1  2
//!   4  8
//! ```

use super::{Table, Transition};
use crate::Point;

/// What one generation does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Blocks {
    /// For each value of a block, what it becomes.
    pub next: [u8; 16],
    /// The x and y of the blocks' top-left cells, modulo 2.
    pub offset: i64,
}

impl Blocks {
    /// The blocks that do what the transitions of the four places do, if there are any.
    pub fn of(places: &[Transition]) -> Option<Blocks> {
        let tables: Vec<Table> = places.iter().map(Transition::table).collect::<Option<_>>()?;
        (0..2).filter(|_| tables.len() == 4).find_map(|offset| {
            let next = std::array::from_fn(|value| {
                let lives = |corner: usize| {
                    let cells = (0..4).filter(|cell| value >> cell & 1 == 1);
                    tables[corner ^ (3 * offset)].lives(cells.map(|cell| bit(corner, cell)).sum())
                };
                (0..4).map(|corner| u8::from(lives(corner)) << corner).sum()
            });
            Some(Blocks { next, offset: offset as i64 })
                .filter(|blocks| blocks.tables() == tables[..])
        })
    }

    /// The table of each place, in the order of their [phases](super::Period::phase).
    pub fn tables(&self) -> [Table; 4] {
        std::array::from_fn(|place| {
            let corner = place ^ (3 * self.offset as usize);
            Table::from_fn(|square| {
                let value: usize = (0..4)
                    .filter(|&cell| square & bit(corner, cell) != 0)
                    .map(|cell| 1 << cell)
                    .sum();
                self.next[value] >> corner & 1 == 1
            })
        })
    }
}

/// The bit for one `cell` of a block, in the 3x3 square around its `corner`. Both count from 0 to 3.
fn bit(corner: usize, cell: usize) -> u16 {
    let at = |number: usize| Point::new(number as i64 % 2, number as i64 / 2);
    Table::bit(at(cell) - at(corner))
}
