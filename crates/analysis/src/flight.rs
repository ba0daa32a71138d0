//! Boxes that glide at steady velocities, and when two of them are close.

use std::ops::Range;

use cellarium_core::{Point, Rect};
use num_integer::Integer;

use crate::cycle::Cycle;
use crate::space;

/// The times from now on.
pub(crate) const FUTURE: Range<i64> = 0..1 << 60;

/// Cells per generation, as a fraction in lowest terms.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Velocity {
    pub period: u64,
    pub shift: Point,
}

impl Velocity {
    pub fn new(shift: Point, period: u64) -> Velocity {
        let common = shift.x.gcd(&shift.y).gcd(&(period as i64));
        let shift = Point::new(shift.x / common, shift.y / common);
        Velocity { period: period / common as u64, shift }
    }
}

/// A box that glides at a steady velocity and always holds an object.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Flight {
    /// Where the box is at time 0.
    pub bounds: Rect,
    pub velocity: Velocity,
}

impl Flight {
    /// The flight of a cycle whose first phase is at time 0.
    pub fn of(cycle: &Cycle) -> Flight {
        let velocity = Velocity::new(cycle.motion.shift, cycle.motion.period);
        let rewound = (0..).zip(&cycle.phases).filter_map(|(age, phase)| {
            Some(Flight { bounds: space::bounds(phase)?, velocity }.after(-age).bounds)
        });
        Flight { bounds: rewound.reduce(Rect::union).unwrap_or_default(), velocity }
    }

    /// The same flight, moved by `offset`.
    pub fn shift(self, offset: Point) -> Flight {
        Flight { bounds: self.bounds.shift(offset), ..self }
    }

    /// The same flight, with `time` as its time 0. The box is rounded outward.
    pub fn after(self, time: i64) -> Flight {
        let period = self.velocity.period as i64;
        let floor = |way: Point| Point::new(way.x.div_euclid(period), way.y.div_euclid(period));
        let way = space::scale(self.velocity.shift, time);
        let bounds = self.bounds.shift(floor(way)).union(self.bounds.shift(-floor(-way)));
        Flight { bounds, ..self }
    }

    /// Whether the boxes are ever at most `gap` apart, from time 0 on.
    pub fn meets(&self, other: &Flight, gap: i64) -> bool {
        !self.encounter(other, gap, &FUTURE).is_empty()
    }

    /// Whether the boxes are apart along an axis and not closing in. Most are, and this shows it
    /// without dividing.
    #[inline]
    fn keeps_off(&self, other: &Flight, gap: i64) -> bool {
        let (a, b, u, v) = (self.bounds, other.bounds, self.velocity, other.velocity);
        let drift = space::scale(u.shift, v.period as i64) - space::scale(v.shift, u.period as i64);
        let parts = |ahead: i64, behind: i64, drift| {
            ahead >= gap && drift >= 0 || behind >= gap && drift <= 0
        };
        parts(a.x - b.right(), b.x - a.right(), drift.x)
            || parts(a.y - b.bottom(), b.y - a.bottom(), drift.y)
    }

    /// The part of `times` during which the boxes are at most `gap` apart, rounded outward.
    #[inline]
    pub fn encounter(&self, other: &Flight, gap: i64, times: &Range<i64>) -> Range<i64> {
        if times.start >= 0 && self.keeps_off(other, gap) {
            return 0..0;
        }
        let (ours, theirs) = (self.bounds.grow(gap), other.bounds);
        let (p, q) = (i128::from(self.velocity.period), i128::from(other.velocity.period));
        let (mut first, mut last) = (i128::from(times.start), i128::from(times.end) - 1);
        let (u, v) = (self.velocity.shift, other.velocity.shift);
        for (near, far, u, v) in [
            (theirs.x - ours.right() + 1, theirs.right() - ours.x - 1, u.x, v.x),
            (theirs.y - ours.bottom() + 1, theirs.bottom() - ours.y - 1, u.y, v.y),
        ] {
            // They overlap while near <= t * speed / (p * q) <= far.
            let speed = i128::from(u) * q - i128::from(v) * p;
            let [near, far] = [near, far].map(|end| i128::from(end).saturating_mul(p * q));
            match speed {
                0 if near <= 0 && 0 <= far => {}
                0 => return 0..0,
                _ => {
                    let (enter, leave) = if speed > 0 { (near, far) } else { (far, near) };
                    first = first.max(Integer::div_floor(&enter, &speed));
                    last = last.min(Integer::div_ceil(&leave, &speed));
                }
            }
        }
        if first <= last { first as i64..last as i64 + 1 } else { 0..0 }
    }
}
