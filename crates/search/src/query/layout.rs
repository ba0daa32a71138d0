//! Placing objects so that no two ever meet.
//!
//! Seen from a frame that moves with it, a periodic object stays in a box. Boxes of one velocity
//! are packed into a block. Blocks with the same downward speed make a band, from the most
//! leftward to the most rightward, and the bands go from the most upward to the most downward:
//!
//! ```text
//!    ↖   ↑   ↗
//!    ←   ·   →        so the gap between any two boxes stays or grows
//!    ↙   ↓   ↘
//! ```

use std::cmp::Ordering;

use cellarium_core::Point;

/// A box that moves by `shift` in every `period`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Slot {
    pub size: Point,
    pub shift: Point,
    pub period: u64,
}

impl Slot {
    /// How its speed along an axis compares with another's.
    fn compare(&self, other: &Slot, axis: fn(Point) -> i64) -> Ordering {
        let scaled = |a: &Slot, b: &Slot| i128::from(axis(a.shift)) * i128::from(b.period);
        scaled(self, other).cmp(&scaled(other, self))
    }
}

/// The top-left corner of each slot. Those of one velocity are in reading order.
pub(super) fn arrange(slots: &[Slot]) -> Vec<Point> {
    let down = |&a: &usize, &b: &usize| slots[a].compare(&slots[b], |shift| shift.y);
    let right = |&a: &usize, &b: &usize| slots[a].compare(&slots[b], |shift| shift.x);
    let mut order: Vec<usize> = (0..slots.len()).collect();
    order.sort_by(|a, b| down(a, b).then(right(a, b)));

    let (mut corners, mut bottom) = (vec![Point::ORIGIN; slots.len()], 0);
    for band in order.chunk_by(|a, b| down(a, b).is_eq()) {
        let (top, mut edge) = (bottom, 0);
        for block in band.chunk_by(|a, b| right(a, b).is_eq()) {
            let area: i64 = block.iter().map(|&it| slots[it].size.x * slots[it].size.y).sum();
            // A block is about twice as wide as it is tall, like a screen.
            let (left, width) = (edge, (2 * area).isqrt());
            let (mut next, mut row_bottom) = (Point::new(left, top), top);
            for &index in block {
                let size = slots[index].size;
                if next.x > left && next.x + size.x > left + width {
                    next = Point::new(left, row_bottom);
                }
                corners[index] = next;
                next.x += size.x;
                (edge, row_bottom) = (edge.max(next.x), row_bottom.max(next.y + size.y));
            }
            bottom = bottom.max(row_bottom);
        }
    }
    corners
}

#[cfg(test)]
mod tests {
    use cellarium_core::Rect;

    use super::*;

    #[test]
    fn slots_never_overlap() {
        let slot = |n: i64| Slot {
            size: Point::new(3 + n * 7 % 11, 2 + n * 5 % 13),
            shift: Point::new(n % 3 - 1, n / 3 % 3 - 1),
            period: 2 + n as u64 % 2,
        };
        let slots: Vec<Slot> = (0..60).map(slot).collect();
        let corners = arrange(&slots);
        for time in (0..600).step_by(6) {
            let place = |(slot, corner): (&Slot, &Point)| {
                let laps = time / slot.period as i64;
                let (x, y) = (corner.x + laps * slot.shift.x, corner.y + laps * slot.shift.y);
                Rect::new(x, y, slot.size.x, slot.size.y)
            };
            let mut cells: Vec<Point> =
                slots.iter().zip(&corners).map(place).flat_map(Rect::points).collect();
            cells.sort_unstable();
            assert!(cells.windows(2).all(|pair| pair[0] != pair[1]), "at {time}");
        }
    }
}
