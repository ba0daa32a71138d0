//! Reading a field as a set of known clusters that never meet.
//!
//! The field is cut where cells are too far apart to share a neighbor, and each part is looked up
//! in the catalog. A part that does not repeat on its own may be a piece of something that does,
//! so it is joined to what lies near. Parts that keep pace and come close are joined too. If what
//! remains all repeats, and no two parts can ever meet, the field has provably settled.

use std::ops::Range;
use std::rc::Rc;

use cellarium_core::{Cell, Point, Rect};
use cellarium_engine::Error;
use num_integer::Integer;

use super::catalog::{Catalog, Species};
use crate::meeting::Flight;
use crate::separate::{Clusters, Sets};

/// Pieces of one object are looked for no further apart than this many times the rule's range.
const MAX_REACH: u64 = 64;

/// The most pairs of cells that are compared to keep two parts apart.
const MAX_COMPARED: u64 = 1 << 12;

pub(super) struct Part {
    cells: Range<usize>,
    /// Where its first cell is.
    pub anchor: Point,
    /// Where it is now or, if it oscillates, ever.
    area: Rect,
    species: Option<Rc<Species>>,
}

impl Part {
    fn flight(&self) -> Option<Flight> {
        self.species.as_ref().map(|species| species.flight.shift(self.anchor))
    }

    /// Whether two parts at rest, which are more than `gap` apart now, may come within it.
    /// Joining them is always safe, but each new combination has to be learned.
    fn may_touch(&self, other: &Part, gap: i64) -> bool {
        let Some((ours, theirs)) = self.species.as_ref().zip(other.species.as_ref()) else {
            return true;
        };
        let (period, offset) = (ours.period.lcm(&theirs.period), other.anchor - self.anchor);
        let touches = |age: u64| {
            let [ours, theirs] = [ours, theirs].map(|it| &it.phases[(age % it.period) as usize]);
            let is_near = |a: &Cell, b: &Cell| (b.0 + offset - a.0).reach() <= gap as u64;
            ours.iter().any(|a| theirs.iter().any(|b| is_near(a, b)))
        };
        let pairs = (period - 1).saturating_mul((self.cells.len() * other.cells.len()) as u64);
        pairs > MAX_COMPARED || (1..period).any(touches)
    }
}

/// One value serves many fields without allocating again.
pub(super) struct Survey {
    range: i64,
    clusters: Clusters,
    sets: Sets,
    cells: Vec<Cell>,
    parts: Vec<Part>,
    joined: Vec<(u32, Part)>,
}

/// The distance in king's moves between the nearest cells of two rectangles; at most 0 if they
/// overlap.
#[inline]
pub(super) fn distance(a: Rect, b: Rect) -> i64 {
    1 + (a.x - b.right()).max(b.x - a.right()).max(a.y - b.bottom()).max(b.y - a.bottom())
}

/// Whether two flights ever come within `gap`. Most pairs are apart along an axis and not closing
/// in, which shows without dividing.
#[inline]
pub(super) fn meet(one: &Flight, two: &Flight, gap: i64) -> bool {
    let (a, b, u, v) = (one.bounds, two.bounds, one.velocity, two.velocity);
    let drift = |u_way: i64, v_way: i64| u_way * v.period as i64 - v_way * u.period as i64;
    let parts =
        |ahead: i64, behind: i64, drift| ahead >= gap && drift >= 0 || behind >= gap && drift <= 0;
    !(parts(a.x - b.right(), b.x - a.right(), drift(u.shift.x, v.shift.x))
        || parts(a.y - b.bottom(), b.y - a.bottom(), drift(u.shift.y, v.shift.y)))
        && one.meets(two, gap)
}

impl Survey {
    pub fn new(range: u32) -> Survey {
        let (clusters, sets, cells, parts, joined) = Default::default();
        Survey { range: range.into(), clusters, sets, cells, parts, joined }
    }

    /// After a survey that succeeded, each part with the place of its first cell.
    pub fn parts(&self) -> impl Iterator<Item = (&Rc<Species>, Point)> {
        self.parts.iter().filter_map(|part| Some((part.species.as_ref()?, part.anchor)))
    }

    /// Whether `field`, at an even generation, is shown to have settled into parts with periods of
    /// at most `limit`.
    pub fn take(
        &mut self,
        field: &mut [Cell],
        limit: u64,
        catalog: &mut Catalog,
    ) -> Result<bool, Error> {
        self.clusters.find(field, 2 * self.range);
        self.cells.clear();
        self.parts.clear();
        for cluster in self.clusters.iter() {
            let start = self.cells.len();
            self.cells.extend_from_slice(cluster);
            self.parts.push(identify(&self.cells, start, limit, catalog)?);
        }
        let mut reach = 2;
        loop {
            self.parts.sort_unstable_by_key(|part| (part.area.y, part.cells.start));
            self.sets.reset(self.parts.len());
            if self.parts.iter().any(|part| part.species.is_none()) {
                reach *= 2;
                if reach > limit.min(MAX_REACH) {
                    return Ok(false);
                }
                self.gather_pieces(reach as i64 * self.range);
            } else if !self.gather_neighbors() {
                return Ok(false);
            } else if self.sets.count() == self.parts.len() {
                return Ok(true);
            }
            self.join(limit, catalog)?;
        }
    }

    /// Puts each part that does not repeat in a set with all that is within `reach`.
    fn gather_pieces(&mut self, reach: i64) {
        for ((a, upper), (b, lower)) in near_pairs(&self.parts, reach) {
            if upper.species.is_none() || lower.species.is_none() {
                self.sets.join(a, b);
            }
        }
    }

    /// Puts parts that keep pace and may touch in one set. False if any others may meet.
    fn gather_neighbors(&mut self) -> bool {
        let gap = 2 * self.range;
        let motion = |part: &Part| part.species.as_ref().map(|it| (it.shift, it.period as i64));
        let rests = |part: &Part| motion(part).is_some_and(|(shift, _)| shift == Point::ORIGIN);
        for ((a, upper), (b, lower)) in near_pairs(&self.parts, gap) {
            if rests(upper) && rests(lower) && upper.may_touch(lower, gap) {
                self.sets.join(a, b);
            }
        }
        let velocity = |part: &Part, other: &Part| {
            let ((shift, _), (_, period)) = motion(part).zip(motion(other))?;
            Some(Point::new(shift.x * period, shift.y * period))
        };
        for (a, ship) in (0..).zip(&self.parts).filter(|(_, part)| !rests(part)) {
            let flight = ship.flight();
            for (b, other) in (0..).zip(&self.parts).filter(|&(b, _)| b != a) {
                if flight.zip(other.flight()).is_some_and(|(one, two)| meet(&one, &two, gap)) {
                    if velocity(ship, other) != velocity(other, ship) {
                        return false;
                    }
                    self.sets.join(a, b);
                }
            }
        }
        true
    }

    /// Makes one part of each set.
    fn join(&mut self, limit: u64, catalog: &mut Catalog) -> Result<(), Error> {
        self.joined.clear();
        self.joined.extend(self.sets.number().iter().copied().zip(self.parts.drain(..)));
        self.joined.sort_unstable_by_key(|&(set, _)| set);
        let mut members = self.joined.drain(..).peekable();
        while let Some((set, mut part)) = members.next() {
            let start = self.cells.len();
            while let Some((_, other)) = members.next_if(|&(next, _)| next == set) {
                self.cells.extend_from_within(other.cells);
            }
            if self.cells.len() > start {
                self.cells.extend_from_within(part.cells);
                self.cells[start..].sort_unstable_by_key(|&(at, _)| at);
                part = identify(&self.cells, start, limit, catalog)?;
            }
            self.parts.push(part);
        }
        Ok(())
    }
}

/// The part that the cells from `start` on make.
#[inline]
fn identify(
    cells: &[Cell],
    start: usize,
    limit: u64,
    catalog: &mut Catalog,
) -> Result<Part, Error> {
    let (anchor, species) = (cells[start].0, catalog.identify(&cells[start..], limit)?);
    let area = match &species {
        Some(species) => species.flight.bounds.shift(anchor),
        None => Rect::around(cells[start..].iter().map(|&(at, _)| at)).unwrap_or_default(),
    };
    Ok(Part { cells: start..cells.len(), anchor, area, species })
}

/// The pairs whose areas are at most `gap` apart, among numbered parts sorted by their top rows.
fn near_pairs(parts: &[Part], gap: i64) -> impl Iterator<Item = ((u32, &Part), (u32, &Part))> {
    (0..).zip(parts).flat_map(move |(a, upper)| {
        let below = (a + 1..).zip(&parts[a as usize + 1..]);
        below
            .take_while(move |(_, lower)| lower.area.y < upper.area.bottom() + gap)
            .filter(move |(_, lower)| distance(upper.area, lower.area) <= gap)
            .map(move |lower| ((a, upper), lower))
    })
}
