//! The shape of the cells. Other code asks a lattice for what it needs, and never which one it is.

use std::ops::RangeInclusive;

use crate::transform::Pivot;
use crate::{Point, Transform};

/// The shape of the cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Lattice {
    /// Squares.
    #[default]
    Square,
    /// Hexagons, on sheared square coordinates.
    Hex,
    /// Triangles. The one at (x, y) points down if x + y is even, and otherwise up.
    Triangular,
    /// A row of cells. Rows do not affect one another.
    Line,
}

/// The range-1 neighborhoods.
///
/// ```text
///   Moore    von Neumann    hex
///   # # #      . # .       # # .
///   # C #      # C #       # C #
///   # # #      . # .       . # #
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Neighborhood {
    /// All eight.
    Moore,
    /// The four that share an edge.
    VonNeumann,
    /// All but NE and SW.
    Hex,
}

impl Neighborhood {
    /// The shape of the cells that it implies.
    pub fn lattice(self) -> Lattice {
        match self {
            Neighborhood::Moore | Neighborhood::VonNeumann => Lattice::Square,
            Neighborhood::Hex => Lattice::Hex,
        }
    }

    /// The neighbors, clockwise from north.
    pub const fn ring(self) -> &'static [Point] {
        const N: Point = Point::new(0, -1);
        const NE: Point = Point::new(1, -1);
        const E: Point = Point::new(1, 0);
        const SE: Point = Point::new(1, 1);
        const S: Point = Point::new(0, 1);
        const SW: Point = Point::new(-1, 1);
        const W: Point = Point::new(-1, 0);
        const NW: Point = Point::new(-1, -1);
        match self {
            Neighborhood::Moore => &[N, NE, E, SE, S, SW, W, NW],
            Neighborhood::VonNeumann => &[N, E, S, W],
            Neighborhood::Hex => &[N, E, SE, S, W, NW],
        }
    }

    /// The neighbors as a [`Table`](crate::rule::Table) square.
    pub const fn square(self) -> u16 {
        match self {
            Neighborhood::Moore => 0b111_101_111,
            Neighborhood::VonNeumann => 0b010_101_010,
            Neighborhood::Hex => 0b110_101_011,
        }
    }
}

/// How a cell is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outline {
    /// As a square.
    Square,
    /// As a hexagon that stands on a corner.
    Hexagon,
    /// As a triangle with one level side.
    Triangle,
}

/// All that tells one lattice from another.
#[derive(Clone, Copy)]
pub struct Geometry {
    /// What records and plugins call it.
    pub name: &'static str,
    /// 1 for a line, and 2 for a plane.
    pub dimensions: usize,
    turn: Transform,
    /// How many turns make a full circle.
    pub turns: usize,
    mirror: Transform,
    /// The cells of the 3x3 square that touch the middle one.
    pub neighborhood: Neighborhood,
    /// The half cells by which each row starts further left than the row above.
    pub shear: i64,
    /// Whether cells point down and up by turns, so that two of them side by side make one step.
    alternates: bool,
    /// How a cell is drawn.
    pub outline: Outline,
}

const SQUARE: Geometry = Geometry {
    name: "square",
    dimensions: 2,
    turn: Transform::new(0, -1, 1, 0),
    turns: 4,
    mirror: Transform::TRANSPOSE,
    neighborhood: Neighborhood::Moore,
    shear: 0,
    alternates: false,
    outline: Outline::Square,
};

const HEX: Geometry = Geometry {
    name: "hex",
    turn: Transform::new(1, -1, 1, 0),
    turns: 6,
    neighborhood: Neighborhood::Hex,
    shear: 1,
    outline: Outline::Hexagon,
    ..SQUARE
};

const TRIANGULAR: Geometry = Geometry {
    name: "triangular",
    turn: HEX.turn.about(Pivot::Vertex),
    turns: 6,
    mirror: Transform::new(-1, 0, -1, 1).about(Pivot::Vertex),
    alternates: true,
    outline: Outline::Triangle,
    ..SQUARE
};

const LINE: Geometry = Geometry {
    name: "line",
    dimensions: 1,
    turn: Transform::IDENTITY,
    turns: 1,
    mirror: Transform::FLIP_X,
    ..SQUARE
};

impl Lattice {
    /// Its facts.
    #[doc(hidden)]
    pub const fn geometry(self) -> Geometry {
        match self {
            Lattice::Square => SQUARE,
            Lattice::Hex => HEX,
            Lattice::Triangular => TRIANGULAR,
            Lattice::Line => LINE,
        }
    }

    /// The smallest clockwise turn that maps the lattice to itself: 90° or 60°. A line has none.
    pub const fn turn(self) -> Transform {
        self.geometry().turn
    }

    /// The symmetries about one point: the rotations, starting with the identity, then the
    /// reflections. Squares have 8, hexagons and triangles 12, and a line 2.
    pub fn symmetries(self) -> Vec<Transform> {
        let Geometry { turn, turns, mirror, .. } = self.geometry();
        let turned = move |last: &Transform| Some(last.then(turn));
        let all = |first| std::iter::successors(Some(first), turned).take(turns);
        all(Transform::IDENTITY).chain(all(mirror)).collect()
    }
}

impl Geometry {
    /// Whether a `shift` takes each cell to one of the same shape.
    pub fn allows(self, shift: Point) -> bool {
        !self.alternates || (shift.x + shift.y) % 2 == 0
    }

    /// How many rows up or down so many `steps` from cell to touching cell can lead.
    #[inline]
    pub fn rows_within(self, steps: i64) -> i64 {
        if self.dimensions > 1 { steps } else { 0 }
    }

    /// How far right of the cell `at` those are that lie `dy` rows down and at most `steps` away.
    #[inline]
    pub fn columns_within(self, at: Point, steps: i64, dy: i64) -> RangeInclusive<i64> {
        if self.alternates {
            let toward_base = if self.allows(at) { dy < 0 } else { dy > 0 };
            let reach = 2 * steps - dy.abs() + i64::from(toward_base);
            return -reach..=reach;
        }
        let lean = self.shear * dy;
        lean.max(0) - steps..=lean.min(0) + steps
    }

    /// The cells at most `steps` away from the one `at`, in reading order.
    pub fn surroundings(self, at: Point, steps: i64) -> impl Iterator<Item = Point> {
        let rows = self.rows_within(steps);
        (-rows..=rows).flat_map(move |dy| {
            self.columns_within(at, steps, dy).map(move |dx| at + Point::new(dx, dy))
        })
    }

    /// The offsets of the cells that share an edge with a `cell` or, with `corners`, any point.
    pub fn touching(self, cell: Point, corners: bool) -> Vec<Point> {
        let around =
            self.surroundings(cell, 1).map(|at| at - cell).filter(|&at| at != Point::ORIGIN);
        // A triangle's level edge is on the side where more cells touch it. Hexagons never meet at just a corner.
        let has_edge = |at: &Point| {
            let [own, opposite] = [at.y, -at.y].map(|dy| self.columns_within(cell, 1, dy).count());
            self.shear != 0 || Neighborhood::VonNeumann.ring().contains(at) && own >= opposite
        };
        around.filter(|at| corners || has_edge(at)).collect()
    }

    /// The steps that an [allowed](Geometry::allows) shift takes, and how many of them are off the nearest
    /// axis. Among triangles the axes are the lines between them, and a step is one side long.
    pub fn legs(self, Point { x, y }: Point) -> (i64, i64) {
        let across = match self.alternates {
            true => [(x + y) / 2, y, (x - y) / 2],
            false => [x, y, x - self.shear * y],
        };
        let across = across.map(i64::abs);
        (across.into_iter().fold(0, i64::max), across.into_iter().fold(i64::MAX, i64::min))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Rect;

    #[test]
    fn symmetries_form_a_group() {
        for (lattice, order) in [
            (Lattice::Square, 8),
            (Lattice::Hex, 12),
            (Lattice::Triangular, 12),
            (Lattice::Line, 2),
        ] {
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
        assert_eq!(Lattice::Triangular.turn().apply(Point::ORIGIN), east);
    }

    #[test]
    fn symmetries_keep_distances() {
        for lattice in [Lattice::Square, Lattice::Hex, Lattice::Triangular] {
            let steps = |from: Point, to: Point| {
                (0..).find(|&steps| lattice.geometry().surroundings(from, steps).any(|at| at == to))
            };
            for turn in lattice.symmetries() {
                for from in [Point::new(-3, 1), Point::new(-2, 1)] {
                    for to in Rect::new(-6, -2, 9, 6).points() {
                        assert_eq!(steps(turn.apply(from), turn.apply(to)), steps(from, to));
                    }
                }
            }
        }
    }
}
