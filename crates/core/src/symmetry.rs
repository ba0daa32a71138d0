//! Lattices and their rotations and reflections.

use crate::Point;

/// The shape of the cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Lattice {
    /// Squares.
    #[default]
    Square,
    /// Hexagons, on sheared square coordinates.
    Hex,
}

impl Lattice {
    /// What records and plugins call it.
    #[doc(hidden)]
    pub const fn name(self) -> &'static str {
        match self {
            Lattice::Square => "square",
            Lattice::Hex => "hex",
        }
    }

    /// The smallest clockwise turn that maps the lattice to itself: 90° or 60°.
    pub const fn turn(self) -> Transform {
        match self {
            Lattice::Square => Transform::new(0, -1, 1, 0),
            Lattice::Hex => Transform::new(1, -1, 1, 0),
        }
    }

    /// All 8 or 12 symmetries: the rotations, starting with the identity, then the reflections.
    pub fn symmetries(self) -> Vec<Transform> {
        let turned = |last: &Transform| Some(last.then(self.turn()));
        let turns = if self == Lattice::Hex { 6 } else { 4 };
        [Transform::IDENTITY, Transform::TRANSPOSE]
            .into_iter()
            .flat_map(|first| std::iter::successors(Some(first), turned).take(turns))
            .collect()
    }
}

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

    const fn new(xx: i8, xy: i8, yx: i8, yy: i8) -> Transform {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn symmetries_form_a_group() {
        for (lattice, order) in [(Lattice::Square, 8), (Lattice::Hex, 12)] {
            let group = lattice.symmetries();
            assert_eq!(group.iter().collect::<std::collections::HashSet<_>>().len(), order);
            for &first in &group {
                assert_eq!(first.then(first.inverse()), Transform::IDENTITY);
                for &second in &group {
                    let point = Point::new(3, -7);
                    assert!(group.contains(&first.then(second)));
                    assert_eq!(first.then(second).apply(point), second.apply(first.apply(point)));
                }
            }
        }
    }

    #[test]
    fn turns_are_clockwise() {
        let east = Point::new(1, 0);
        assert_eq!(Lattice::Square.turn().apply(east), Point::new(0, 1));
        assert_eq!(Lattice::Hex.turn().apply(east), Point::new(1, 1));
    }
}
