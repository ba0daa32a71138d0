//! Rotations and reflections.

use crate::Point;

/// A rotation or reflection. Among squares and hexagons it is about the origin: (x, y) goes to
/// (xx·x + xy·y, yx·x + yy·y). Among triangles it is about the lowest corner of the one at the origin, and
/// under a rule of 2x2 blocks about the middle of the block there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Transform {
    xx: i8,
    xy: i8,
    yx: i8,
    yy: i8,
    pivot: Pivot,
}

/// The point that a transform leaves where it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Pivot {
    /// The center of the cell at the origin.
    Cell,
    /// The corner between the squares at (0, 0) and (1, 1).
    Corner,
    /// The vertex between the triangles at (0, 0) and (0, 1). The matrix is one of the hex lattice,
    /// and acts on the triangles' [centers](center_of).
    Vertex,
}

impl Transform {
    /// Leaves every point where it is.
    pub const IDENTITY: Transform = Transform::new(1, 0, 0, 1);
    /// Swaps x and y, which is a reflection of both the square and the hex lattice.
    pub const TRANSPOSE: Transform = Transform::new(0, 1, 1, 0);
    /// Swaps left and right on the square lattice.
    pub const FLIP_X: Transform = Transform::new(-1, 0, 0, 1);
    /// Swaps top and bottom on the square lattice.
    pub const FLIP_Y: Transform = Transform::new(1, 0, 0, -1);

    pub(crate) const fn new(xx: i8, xy: i8, yx: i8, yy: i8) -> Transform {
        Transform { xx, xy, yx, yy, pivot: Pivot::Cell }
    }

    /// The same matrix about another point. There is only one identity.
    pub(crate) const fn about(self, pivot: Pivot) -> Transform {
        match self {
            Transform { xx: 1, xy: 0, yx: 0, yy: 1, .. } => Transform::IDENTITY,
            _ => Transform { pivot, ..self },
        }
    }

    /// Where `point` goes.
    #[inline]
    pub fn apply(self, point: Point) -> Point {
        match self.pivot {
            Pivot::Cell => self.multiply(point),
            Pivot::Corner => {
                let far = self.multiply(Point::new(1, 1));
                self.multiply(point) + Point::new((1 - far.x) / 2, (1 - far.y) / 2)
            }
            Pivot::Vertex => triangle_at(self.multiply(center_of(point))),
        }
    }

    /// What a `shift` that maps the lattice onto itself becomes.
    #[doc(hidden)]
    pub fn apply_to_shift(self, shift: Point) -> Point {
        self.apply(shift) - self.apply(Point::ORIGIN)
    }

    #[inline]
    fn multiply(self, point: Point) -> Point {
        Point::new(
            i64::from(self.xx) * point.x + i64::from(self.xy) * point.y,
            i64::from(self.yx) * point.x + i64::from(self.yy) * point.y,
        )
    }

    /// This transform followed by `next`, which must be of the same lattice.
    pub fn then(self, next: Transform) -> Transform {
        let product = Transform::new(
            next.xx * self.xx + next.xy * self.yx,
            next.xx * self.xy + next.xy * self.yy,
            next.yx * self.xx + next.yy * self.yx,
            next.yx * self.xy + next.yy * self.yy,
        );
        product.about(if self.pivot == Pivot::Cell { next.pivot } else { self.pivot })
    }

    /// The transform that undoes this one.
    pub fn inverse(self) -> Transform {
        let sign = if self.is_reflection() { -1 } else { 1 };
        Transform::new(sign * self.yy, -sign * self.xy, -sign * self.yx, sign * self.xx)
            .about(self.pivot)
    }

    /// Whether it swaps clockwise with counterclockwise.
    pub fn is_reflection(self) -> bool {
        self.xx * self.yy - self.xy * self.yx < 0
    }

    /// The same about the origin, if it maps upright rectangles of cells to upright rectangles.
    #[doc(hidden)]
    #[inline]
    pub fn upright(self) -> Option<Transform> {
        (self.pivot != Pivot::Vertex && self.xx * self.xy == 0 && self.yx * self.yy == 0)
            .then(|| self.about(Pivot::Cell))
    }

    /// Whether it maps a set of offsets onto itself.
    pub(crate) fn keeps(self, offsets: &[Point]) -> bool {
        let all: std::collections::BTreeSet<Point> = offsets.iter().copied().collect();
        offsets.iter().all(|&at| all.contains(&self.apply(at)))
    }
}

/// The centers and vertices of the triangles together make a hex lattice. This is a triangle's center
/// in that lattice, whose origin is the [`Pivot::Vertex`], and whose (0, 1) is the triangle below that.
fn center_of(Point { x, y }: Point) -> Point {
    // How far down it is, in thirds of a row. The center of a triangle is nearer to its level side.
    let depth = 3 * y - 2 + ((x + y) & 1);
    Point::new(x, (x + depth) / 2)
}

fn triangle_at(center: Point) -> Point {
    Point::new(center.x, (2 * center.y - center.x).div_euclid(3) + 1)
}
