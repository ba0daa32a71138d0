//! What a rule repeats under.
//!
//! Most rules do the same everywhere and always. Others have *phases*: a transition for each place
//! and time within a period.
//!
//! ```text
//!                      x  y  t  skew
//!   Life               1  1  1  0
//!   strobing B0, A|B   1  1  2  0      one transition for even generations, one for odd
//!   triangular         2  1  1  1      a b a b
//!                                      b a b a
//!   Margolus           2  2  2  0      one for each corner of a block, and the blocks move
//! ```
//!
//! A pattern that is moved in place or time keeps its future only if every cell keeps its phase.
//! Whatever sleeps, remembers, skips or compares asks here which moves those are.

use num_bigint::{BigInt, BigUint};

use crate::Point;

/// The columns, rows and generations after which a rule is the same again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Period {
    /// The columns.
    pub x: u32,
    /// The rows.
    pub y: u32,
    /// The generations.
    pub t: u32,
    /// The columns by which the phases move right with each `y` rows.
    pub skew: u32,
    /// Whether the phases of odd generations are those of even ones, moved by (1, 1).
    pub drifts: bool,
    /// The first generations, which have phases of their own that never come again. A rule has them
    /// if its background takes that long to begin its cycle.
    pub lead: u32,
}

impl Period {
    /// The period of a rule that does the same everywhere and always.
    pub const ONE: Period = Period { x: 1, y: 1, t: 1, skew: 0, drifts: false, lead: 0 };
    /// That of a rule on triangles, which point down where x + y is even.
    pub const TRIANGLES: Period = Period { x: 2, skew: 1, ..Period::ONE };
    /// That of a rule on 2x2 blocks which move with each generation.
    pub const BLOCKS: Period = Period { x: 2, y: 2, t: 2, drifts: true, ..Period::ONE };

    /// The number of phases at one time.
    #[inline]
    pub fn places(self) -> usize {
        (self.x * self.y) as usize
    }

    /// Whether the rule does the same everywhere.
    #[inline]
    pub fn is_uniform(self) -> bool {
        self.places() == 1
    }

    /// The generation within the period. Those of the [`lead`](Period::lead) are numbered from `t` up.
    pub fn time(self, generation: &BigUint) -> u32 {
        match u32::try_from(generation) {
            Ok(early) if early < self.lead => self.t + early,
            _ if self.t == 1 => 0,
            _ => (generation % self.t).try_into().unwrap_or(0),
        }
    }

    /// The cell of the first period that is like the one `at`.
    #[inline]
    pub fn place(self, at: Point) -> Point {
        if self.is_uniform() {
            return Point::ORIGIN;
        }
        let [x, y, skew] = [self.x, self.y, self.skew].map(i64::from);
        Point::new((at.x % x - at.y.div_euclid(y) % x * skew).rem_euclid(x), at.y.rem_euclid(y))
    }

    /// The same for a cell of any remoteness.
    pub fn far_place(self, x: &BigInt, y: &BigInt) -> Point {
        let near = |far: &BigInt| (far % self.places()).try_into().unwrap_or(0);
        if self.is_uniform() { Point::ORIGIN } else { self.place(Point::new(near(x), near(y))) }
    }

    /// The number of a cell's phase, among [`Rule::phases`](super::Rule::phases).
    #[inline]
    pub fn phase(self, at: Point, time: u32) -> usize {
        let Point { x, y } = self.place(at);
        time as usize * self.places() + (y * i64::from(self.x) + x) as usize
    }

    /// Whether a pattern that is past the [`lead`](Period::lead) keeps its future when it is moved by
    /// `shift` and delayed by `generations`.
    #[inline]
    pub fn allows(self, shift: Point, generations: u64) -> bool {
        if self.drifts && generations % 2 == 1 {
            return self.place(shift - Point::new(1, 1)) == Point::ORIGIN;
        }
        (self.t == 1 || generations.is_multiple_of(self.t.into()))
            && self.place(shift) == Point::ORIGIN
    }

    /// The cell that is paired with the one `at`: the triangle across its level edge, or the opposite
    /// corner of its block. A mirror that maps the rule's cells onto themselves keeps the pairs.
    pub(crate) fn mate(self, at: Point) -> Point {
        let Point { x, y } = self.place(at);
        at + match self.skew {
            0 => Point::new(i64::from(self.x) - 1 - 2 * x, i64::from(self.y) - 1 - 2 * y),
            _ => Point::new(0, 2 * x - 1),
        }
    }
}
