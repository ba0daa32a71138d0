//! Rotations and reflections.

use crate::Point;

/// A rotation or reflection about the origin: (x, y) goes to (xx·x + xy·y, yx·x + yy·y).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Transform {
    xx: i8,
    xy: i8,
    yx: i8,
    yy: i8,
}

impl Transform {
    /// Leaves every point where it is.
    pub const IDENTITY: Transform = Transform::new(1, 0, 0, 1);
    /// Swaps x and y, which is a reflection of both lattices.
    pub const TRANSPOSE: Transform = Transform::new(0, 1, 1, 0);
    /// Swaps left and right on the square lattice.
    pub const FLIP_X: Transform = Transform::new(-1, 0, 0, 1);
    /// Swaps top and bottom on the square lattice.
    pub const FLIP_Y: Transform = Transform::new(1, 0, 0, -1);

    pub(crate) const fn new(xx: i8, xy: i8, yx: i8, yy: i8) -> Transform {
        Transform { xx, xy, yx, yy }
    }

    /// Where `point` goes.
    #[inline]
    pub fn apply(self, point: Point) -> Point {
        Point::new(
            i64::from(self.xx) * point.x + i64::from(self.xy) * point.y,
            i64::from(self.yx) * point.x + i64::from(self.yy) * point.y,
        )
    }

    /// This transform followed by `next`, which must be of the same lattice.
    pub fn then(self, next: Transform) -> Transform {
        Transform::new(
            next.xx * self.xx + next.xy * self.yx,
            next.xx * self.xy + next.xy * self.yy,
            next.yx * self.xx + next.yy * self.yx,
            next.yx * self.xy + next.yy * self.yy,
        )
    }

    /// The transform that undoes this one.
    pub fn inverse(self) -> Transform {
        let sign = if self.is_reflection() { -1 } else { 1 };
        Transform::new(sign * self.yy, -sign * self.xy, -sign * self.yx, sign * self.xx)
    }

    /// Whether it swaps clockwise with counterclockwise.
    pub fn is_reflection(self) -> bool {
        self.xx * self.yy - self.xy * self.yx < 0
    }

    /// Whether it maps upright rectangles to upright rectangles.
    pub(crate) fn is_square(self) -> bool {
        self.xx * self.xy == 0 && self.yx * self.yy == 0
    }
}
