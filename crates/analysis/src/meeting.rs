//! Whether periodic objects, each going its own way, ever come close enough to interact.

use std::collections::BTreeMap;
use std::ops::{ControlFlow, Range};

use cellarium_core::{Cancel, Canceled, Cell, Point, Rect};
use num_integer::Integer;

use crate::cycle::Cycle;
use crate::space::{self, Space};

/// Two objects whose boxes stay close for more generations than this are taken to touch.
const MAX_ENCOUNTER: i64 = 1 << 16;

/// The most pairs of parts that are examined at one go.
const MAX_PAIRS: usize = 1 << 22;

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
        let velocity = Velocity::new(cycle.shift, cycle.period);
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

    /// The part of `times` during which the boxes are at most `gap` apart, rounded outward.
    pub fn encounter(&self, other: &Flight, gap: i64, times: &Range<i64>) -> Range<i64> {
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

/// Visits each pair of `parts` that touch during `times`, with the times at which they do. For
/// parts of one velocity those are the times within one common period.
///
/// It says whether it got to the end: it stops when `visit` says to, or at [`MAX_PAIRS`].
pub(crate) fn contacts(
    parts: &[Cycle],
    space: Space,
    times: &Range<i64>,
    cancel: &Cancel,
    mut visit: impl FnMut(usize, usize, &mut dyn Iterator<Item = i64>) -> ControlFlow<()>,
) -> Result<bool, Canceled> {
    let gap = space.gap();
    let mut fleets: BTreeMap<Velocity, Vec<(usize, Flight)>> = BTreeMap::new();
    for (index, part) in parts.iter().enumerate() {
        let mut flight = Flight::of(part);
        // Across a finite axis, anything may be next to anything.
        let (corner, size) =
            (flight.bounds.corner(), Point::new(flight.bounds.width, flight.bounds.height));
        let (corner, size) = (space.slide(corner), space.slide(size));
        flight.bounds = Rect::new(corner.x, corner.y, size.x, size.y);
        fleets.entry(flight.velocity).or_default().push((index, flight));
    }
    let mut examine = |&(a, ours): &(usize, Flight), &(b, theirs): &(usize, Flight)| {
        let mut close = ours.encounter(&theirs, gap, times);
        if ours.velocity == theirs.velocity {
            close.end = close.end.min(close.start + parts[a].period.lcm(&parts[b].period) as i64);
        }
        let is_unsure = close.end - close.start > MAX_ENCOUNTER || !space.size.is_unbounded();
        let touches = |&time: &i64| is_unsure || touch(parts[a].at(time), parts[b].at(time), gap);
        let mut touching = close.filter(touches).take(MAX_ENCOUNTER as usize).peekable();
        touching.peek().is_none() || visit(a, b, &mut touching).is_continue()
    };

    let mut pairs = 0;
    let mut done: Vec<(Flight, Vec<(usize, Flight)>)> = Vec::new();
    for (velocity, mut fleet) in fleets {
        fleet.sort_by_key(|(_, flight)| flight.bounds.x);
        for (index, part) in fleet.iter().enumerate() {
            cancel.check()?;
            let reach = part.1.bounds.grow(gap);
            let beside =
                fleet[index + 1..].iter().take_while(|(_, other)| other.bounds.x < reach.right());
            let level = beside.filter(|(_, other)| {
                other.bounds.y < reach.bottom() && reach.y < other.bounds.bottom()
            });
            let crossed =
                done.iter().filter(|(hull, _)| !part.1.encounter(hull, gap, times).is_empty());
            for other in level.chain(crossed.flat_map(|(_, others)| others)) {
                pairs += 1;
                if pairs > MAX_PAIRS || !examine(part, other) {
                    return Ok(false);
                }
            }
        }
        let hull = fleet.iter().map(|(_, flight)| flight.bounds).reduce(Rect::union);
        done.push((Flight { bounds: hull.unwrap_or_default(), velocity }, fleet));
    }
    Ok(true)
}

/// Whether any cell of one placed phase is at most `gap` from a cell of the other.
fn touch(ours: (&[Cell], Point), theirs: (&[Cell], Point), gap: i64) -> bool {
    let (few, many) = if ours.0.len() <= theirs.0.len() { (ours, theirs) } else { (theirs, ours) };
    few.0.iter().any(|&(at, _)| {
        let at = at + few.1 - many.1;
        let level = space::rows(many.0, at.y - gap, at.y + gap);
        level.iter().any(|(other, _)| (other.x - at.x).abs() <= gap)
    })
}
