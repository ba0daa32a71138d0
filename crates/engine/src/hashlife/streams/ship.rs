//! Telling, in 32x32 cells, what flies at some velocity.

use std::array::from_fn;

use crate::hashlife::leaves::{Leaves, Rows};

/// The longest period of a ship. After more, too little of 32x32 cells would be known.
const MAX_PERIOD: u32 = 8;

/// A shift, and the generations that it takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::hashlife) struct Velocity {
    pub period: u32,
    pub dx: i32,
    pub dy: i32,
}

impl Velocity {
    /// That of a leaf's cells, if by themselves they are a ship.
    pub fn of(kernel: &Leaves, leaf: &[u64]) -> Option<Velocity> {
        let start = shifted(&Leaves::rows([leaf, &[0; 4], &[0; 4], &[0; 4]]), 8, 8);
        let corner = |rows: &Rows| {
            let y = rows.iter().position(|&row| row != 0)?;
            Some((rows[y].trailing_zeros() as i32, y as i32))
        };
        let (from, mut now) = (corner(&start)?, start);
        for period in 1..=MAX_PERIOD {
            now = kernel.advance(&now, 1);
            let (dx, dy) = corner(&now).map(|to| (to.0 - from.0, to.1 - from.1))?;
            if dx.abs().max(dy.abs()) <= period as i32 && now == shifted(&start, dx, dy) {
                return ((dx, dy) != (0, 0)).then_some(Velocity { period, dx, dy });
            }
        }
        None
    }

    pub fn opposite(self) -> Velocity {
        Velocity { period: self.period, dx: -self.dx, dy: -self.dy }
    }

    /// The lane of a place: a number that does not change along the ships' way.
    pub fn lane(self, x: i64, y: i64) -> i64 {
        x * i64::from(self.dy) - y * i64::from(self.dx)
    }

    /// The most that the lanes of two cells differ by, if both are in one neighborhood.
    pub fn reach(self) -> i64 {
        2 * i64::from(self.dx.abs() + self.dy.abs())
    }

    /// The cells that seem to fly at this velocity, since nothing near them goes astray.
    pub fn fliers(self, kernel: &Leaves, rows: &Rows) -> Rows {
        let astray = surroundings(&self.astray(kernel, rows));
        inner(&from_fn(|y| rows[y] & !astray[y]), self.period)
    }

    /// The places where, after a period, the cells are known not to be the shifted ones.
    pub fn astray(self, kernel: &Leaves, rows: &Rows) -> Rows {
        let (later, expected) =
            (kernel.advance(rows, self.period), shifted(rows, self.dx, self.dy));
        inner(&from_fn(|y| later[y] ^ expected[y]), self.period)
    }
}

fn shifted(rows: &Rows, dx: i32, dy: i32) -> Rows {
    from_fn(|y| {
        let row = rows.get(y.wrapping_add_signed(-dy as isize)).copied().unwrap_or(0);
        if dx < 0 { row >> -dx } else { row << dx }
    })
}

/// The cells that are not within a `border` of so many.
pub(super) fn inner(rows: &Rows, border: u32) -> Rows {
    let kept = u32::MAX >> (2 * border) << border;
    from_fn(|y| if kept >> y & 1 == 1 { rows[y] & kept } else { 0 })
}

/// These places and all within four cells of them, which is as far as a ship of half the speed of light gets.
pub(super) fn surroundings(rows: &Rows) -> Rows {
    [1, 3].into_iter().fold(*rows, |rows, by| {
        let (above, below) = (shifted(&rows, 0, by), shifted(&rows, 0, -by));
        from_fn(|y| above[y] | rows[y] | below[y]).map(|row| row << by | row | row >> by)
    })
}
