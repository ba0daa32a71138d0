//! Positions and rectangles, in machine words and in big integers.

use std::ops::{Add, Neg, Sub};

use num_bigint::{BigInt, BigUint};

/// A position or an offset. Points sort in reading order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Point {
    /// Grows rightward.
    pub x: i64,
    /// Grows downward.
    pub y: i64,
}

impl Point {
    /// The largest coordinate that is handled in machine words. Sums of a few stay in range.
    pub const LIMIT: i64 = 1 << 60;

    /// The point (0, 0).
    pub const ORIGIN: Point = Point::new(0, 0);

    /// The point (`x`, `y`).
    #[inline]
    pub const fn new(x: i64, y: i64) -> Point {
        Point { x, y }
    }

    /// The distance from the origin in king's moves.
    #[inline]
    pub fn reach(self) -> u64 {
        self.x.unsigned_abs().max(self.y.unsigned_abs())
    }
}

impl Ord for Point {
    #[inline]
    fn cmp(&self, other: &Point) -> std::cmp::Ordering {
        (self.y, self.x).cmp(&(other.y, other.x))
    }
}

impl PartialOrd for Point {
    #[inline]
    fn partial_cmp(&self, other: &Point) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl Add for Point {
    type Output = Point;
    #[inline]
    fn add(self, other: Point) -> Point {
        Point::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Point;
    #[inline]
    fn sub(self, other: Point) -> Point {
        Point::new(self.x - other.x, self.y - other.y)
    }
}

impl Neg for Point {
    type Output = Point;
    #[inline]
    fn neg(self) -> Point {
        Point::new(-self.x, -self.y)
    }
}

/// A rectangle of cells within reach of machine words.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Rect {
    /// The leftmost column.
    pub x: i64,
    /// The top row.
    pub y: i64,
    /// The number of columns; never negative.
    pub width: i64,
    /// The number of rows; never negative.
    pub height: i64,
}

impl Rect {
    /// The rectangle whose top-left cell is (`x`, `y`).
    #[inline]
    pub const fn new(x: i64, y: i64, width: i64, height: i64) -> Rect {
        Rect { x, y, width, height }
    }

    /// The smallest rectangle that holds all `points`, if there are any.
    pub fn around(points: impl IntoIterator<Item = Point>) -> Option<Rect> {
        points.into_iter().map(|point| Rect::new(point.x, point.y, 1, 1)).reduce(Rect::union)
    }

    /// The top-left cell.
    #[inline]
    pub fn corner(self) -> Point {
        Point::new(self.x, self.y)
    }

    /// The column just past the last.
    #[inline]
    pub fn right(self) -> i64 {
        self.x + self.width
    }

    /// The row just past the last.
    #[inline]
    pub fn bottom(self) -> i64 {
        self.y + self.height
    }

    /// Whether `point` lies inside.
    #[inline]
    pub fn contains(self, point: Point) -> bool {
        (self.x..self.right()).contains(&point.x) && (self.y..self.bottom()).contains(&point.y)
    }

    /// The smallest rectangle that holds both.
    #[inline]
    pub fn union(self, other: Rect) -> Rect {
        let (x, y) = (self.x.min(other.x), self.y.min(other.y));
        Rect::new(x, y, self.right().max(other.right()) - x, self.bottom().max(other.bottom()) - y)
    }

    /// The cells that lie in both, if any do.
    #[inline]
    pub fn intersection(self, other: Rect) -> Option<Rect> {
        let (x, y) = (self.x.max(other.x), self.y.max(other.y));
        let width = self.right().min(other.right()) - x;
        let height = self.bottom().min(other.bottom()) - y;
        (width > 0 && height > 0).then_some(Rect::new(x, y, width, height))
    }

    /// This rectangle with `margin` more cells on every side.
    #[inline]
    pub fn grow(self, margin: i64) -> Rect {
        let (width, height) = (self.width + 2 * margin, self.height + 2 * margin);
        Rect::new(self.x - margin, self.y - margin, width, height)
    }

    /// This rectangle, moved by `offset`.
    #[inline]
    pub fn shift(self, offset: Point) -> Rect {
        Rect::new(self.x + offset.x, self.y + offset.y, self.width, self.height)
    }

    /// Every position inside, in reading order.
    pub fn points(self) -> impl Iterator<Item = Point> {
        (self.y..self.bottom())
            .flat_map(move |y| (self.x..self.right()).map(move |x| Point::new(x, y)))
    }
}

/// A rectangle of any size, anywhere.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Bounds {
    /// The leftmost column.
    pub x: BigInt,
    /// The top row.
    pub y: BigInt,
    /// The number of columns.
    pub width: BigUint,
    /// The number of rows.
    pub height: BigUint,
}

impl Bounds {
    /// The column just past the last.
    pub fn right(&self) -> BigInt {
        &self.x + BigInt::from(self.width.clone())
    }

    /// The row just past the last.
    pub fn bottom(&self) -> BigInt {
        &self.y + BigInt::from(self.height.clone())
    }

    /// The same rectangle in machine words, if it lies within [`Point::LIMIT`].
    pub fn to_rect(&self) -> Option<Rect> {
        let word = |value: &BigInt| {
            i64::try_from(value).ok().filter(|value| (-Point::LIMIT..=Point::LIMIT).contains(value))
        };
        let (x, y) = (word(&self.x)?, word(&self.y)?);
        Some(Rect::new(x, y, word(&self.right())? - x, word(&self.bottom())? - y))
    }
}

impl From<Rect> for Bounds {
    fn from(rect: Rect) -> Bounds {
        Bounds {
            x: rect.x.into(),
            y: rect.y.into(),
            width: rect.width.unsigned_abs().into(),
            height: rect.height.unsigned_abs().into(),
        }
    }
}
