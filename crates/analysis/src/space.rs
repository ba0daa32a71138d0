//! What an automaton's grid and background mean for the question "is this the same again?".

use cellarium_core::rule::{Neighborhood, Period};
use cellarium_core::topology::Size;
use cellarium_core::{Automaton, BigUint, Cell, Point, Rect, Transition};

/// How a pattern comes back.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Motion {
    /// After how many generations.
    pub period: u64,
    /// How far from where it was.
    pub shift: Point,
}

/// One period of a pattern that repeats.
#[derive(Clone, Copy)]
pub(crate) struct Lap<'a> {
    /// The first phase, in reading order.
    pub cells: &'a [Cell],
    /// The generation of those cells, which is not [early](Space::is_early). Only its time within the rule's period matters.
    pub generation: u64,
    pub motion: Motion,
}

/// How a pattern may be moved without changing what it does: along infinite axes only, and only
/// as the rule's period allows.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Space {
    pub size: Size,
    /// How far a cell's influence reaches in one generation.
    pub range: i64,
    /// The period of the rule.
    pub period: Period,
    /// The rule's period in time.
    pub beat: u64,
    /// Every pattern's period is a multiple of this: the beat, unless moving can make up for the rest.
    pub tick: u64,
    /// Whether cells have neighbors in other rows than their own.
    pub joins_rows: bool,
    /// Whether an empty grid comes to life.
    pub fills: bool,
    /// The number of cells that the rule reads to update one cell.
    pub neighbors: u64,
    /// Whether each of a cell's eight nearest neighbors can affect it.
    pub sees_all_around: bool,
}

impl Space {
    pub fn of(automaton: &Automaton) -> Space {
        let rule = automaton.rule();
        let sees_all_around = |transition: &Transition| {
            let (offsets, table) = (transition.offsets(), transition.table());
            let matters =
                |at: &Point| table.map_or_else(|| offsets.contains(at), |it| it.depends_on(*at));
            Neighborhood::Moore.ring().iter().all(matters)
        };
        let transitions = &rule.definition().transitions;
        Space {
            neighbors: transitions.iter().map(|it| it.offsets().len() as u64).fold(0, u64::max),
            sees_all_around: transitions.iter().all(sees_all_around),
            period: rule.period(),
            size: automaton.topology().size(),
            range: rule.range().into(),
            beat: rule.period().t.into(),
            tick: if rule.period().drifts { 1 } else { rule.period().t.into() },
            joins_rows: rule.lattice().geometry().dimensions > 1,
            fills: rule.fills_space(),
        }
    }

    /// A small generation from which patterns go on as they do from the given one.
    pub fn generation(self, generation: &BigUint) -> u64 {
        let Period { t, lead, .. } = self.period;
        match self.period.time(generation) {
            time if time >= t => (time - t).into(),
            time => (lead.next_multiple_of(t) + time).into(),
        }
    }

    /// Whether the background has yet to begin its cycle, so that nothing of this generation comes again.
    #[inline]
    pub fn is_early(self, generation: u64) -> bool {
        generation < self.period.lead.into()
    }

    /// Cells that are further apart than this have no neighbor in common.
    pub fn gap(self) -> i64 {
        2 * self.range
    }

    /// `offset` without its part along finite axes.
    pub fn slide(self, offset: Point) -> Point {
        let free = |side: Option<u32>, value: i64| if side.is_none() { value } else { 0 };
        Point::new(free(self.size.width, offset.x), free(self.size.height, offset.y))
    }

    /// The largest part of `offset` by which a pattern may slide. Patterns that differ by a slide
    /// are equal once each is moved back by this part of its first cell's position.
    #[inline]
    pub fn anchor(self, offset: Point) -> Point {
        let free = self.slide(offset);
        let anchor = free - self.period.place(free);
        if self.allows(anchor, 0) {
            return anchor;
        }
        // Skewed phases would take a step across the tube. This many steps along it take none.
        let places = self.period.places() as i64;
        free - Point::new(free.x.rem_euclid(places), free.y.rem_euclid(places))
    }

    /// Whether a pattern may slide by `shift` in so many `generations`.
    #[inline]
    pub fn allows(self, shift: Point, generations: u64) -> bool {
        self.slide(shift) == shift && self.period.allows(shift, generations)
    }

    /// The slide that takes `earlier` to `later` in so many `generations`, if there is one. Both are in
    /// reading order.
    pub fn shift(self, earlier: &[Cell], later: &[Cell], generations: u64) -> Option<Point> {
        let first = earlier.first().zip(later.first());
        let shift = first.map_or(Point::ORIGIN, |(from, to)| self.slide(to.0 - from.0));
        let moved = earlier.iter().map(|&(at, state)| (at + shift, state));
        (earlier.len() == later.len()
            && self.allows(shift, generations)
            && moved.eq(later.iter().copied()))
        .then_some(shift)
    }

    /// Whether cells that stay within `bounds` behave as they would on the infinite plane.
    pub fn is_clear(self, bounds: Rect) -> bool {
        let reach = bounds.grow(self.range);
        let reach = if self.joins_rows {
            reach
        } else {
            Rect { y: bounds.y, height: bounds.height, ..reach }
        };
        self.size.is_unbounded() || !self.fills && self.size.rect().union(reach) == self.size.rect()
    }
}

/// Puts cells that come a tile at a time in reading order.
pub(crate) fn sort(cells: &mut Vec<Cell>) {
    const FEW: usize = 256;
    let around =
        if cells.len() > FEW { Rect::around(cells.iter().map(|cell| cell.0)) } else { None };
    let Some(Rect { y: top, height, .. }) = around.filter(|it| it.height <= cells.len() as i64)
    else {
        return cells.sort_by_key(|&(at, _)| at);
    };
    // They are dealt into rows, each of which is then a few runs that are in order already.
    let mut next = vec![0; height as usize + 1];
    cells.iter().for_each(|(at, _)| next[(at.y - top) as usize + 1] += 1);
    (1..next.len()).for_each(|row| next[row] += next[row - 1]);
    let mut dealt = cells.clone();
    for &cell in &*cells {
        let place = &mut next[(cell.0.y - top) as usize];
        dealt[*place] = cell;
        *place += 1;
    }
    dealt.chunk_by_mut(|a, b| a.0.y == b.0.y).for_each(|row| row.sort_by_key(|(at, _)| at.x));
    *cells = dealt;
}

/// The smallest rectangle that holds `cells`, which are in reading order.
pub(crate) fn bounds(cells: &[Cell]) -> Option<Rect> {
    let (top, bottom) = (cells.first()?.0.y, cells.last()?.0.y);
    let widen = |(left, right): (i64, i64), &(at, _): &Cell| (left.min(at.x), right.max(at.x));
    let (left, right) = cells.iter().fold((i64::MAX, i64::MIN), widen);
    Some(Rect::new(left, top, right - left + 1, bottom - top + 1))
}

/// The cells in the rows from `top` to `bottom`, of a list in reading order.
pub(crate) fn rows(cells: &[Cell], top: i64, bottom: i64) -> &[Cell] {
    let below = &cells[cells.partition_point(|(at, _)| at.y < top)..];
    &below[..below.partition_point(|(at, _)| at.y <= bottom)]
}

/// Visits, in reading order, each place where `later` differs from `earlier` moved by `shift`,
/// with its state in `later`. Both are in reading order.
pub(crate) fn changes(earlier: &[Cell], shift: Point, later: &[Cell], mut visit: impl FnMut(Cell)) {
    let mut earlier = earlier.iter().map(|&(at, state)| (at + shift, state)).peekable();
    for &cell in later {
        while let Some((at, _)) = earlier.next_if(|old| old.0 < cell.0) {
            visit((at, 0));
        }
        if earlier.next_if(|old| old.0 == cell.0) != Some(cell) {
            visit(cell);
        }
    }
    earlier.for_each(|(at, _)| visit((at, 0)));
}

/// A piece of a row that has a cell at each of the `bits` from `start`, as the words of 64 places that it has cells in.
/// Each comes with its first place.
#[inline]
pub(crate) fn words(start: Point, bits: u64) -> impl Iterator<Item = (Point, u64)> {
    let (first, both) = (Point::new(start.x & !63, start.y), u128::from(bits) << (start.x & 63));
    let words = [(first, both as u64), (first + Point::new(64, 0), (both >> 64) as u64)];
    words.into_iter().filter(|&(_, word)| word != 0)
}

/// `offset`, `times` over.
pub(crate) fn scale(offset: Point, times: i64) -> Point {
    Point::new(offset.x * times, offset.y * times)
}

/// The distance in king's moves between the nearest cells of two rectangles; at most 0 if they
/// overlap.
#[inline]
pub(crate) fn distance(a: Rect, b: Rect) -> i64 {
    1 + (a.x - b.right()).max(b.x - a.right()).max(a.y - b.bottom()).max(b.y - a.bottom())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cells_are_sorted_whether_they_are_few_dense_or_scattered() {
        for (side, spread) in [(3, 1), (40, 1), (40, 1000)] {
            let place = |at: Point| (scale(at, spread), (at.x & 3) as u8 + 1);
            let ordered: Vec<Cell> = Rect::new(-9, -9, side, side).points().map(place).collect();
            let mut cells = ordered.clone();
            cells.sort_by_key(|(at, _)| (at.x * 7 + at.y * 3).rem_euclid(11));
            assert_ne!(cells, ordered);
            sort(&mut cells);
            assert_eq!(cells, ordered);
        }
    }
}
