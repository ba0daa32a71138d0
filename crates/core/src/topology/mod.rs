//! What lies beyond a grid's edge.
//!
//! The lattice belongs to the rule, so a hex torus needs no code of its own.

mod cross_surface;
mod klein_bottle;
mod plane;
mod sphere;
mod torus;

use std::fmt;

pub use cross_surface::CrossSurface;
pub use klein_bottle::{KleinBottle, Twist};
pub use plane::Plane;
pub use sphere::Sphere;
pub use torus::Torus;

use crate::{Point, Rect};

/// A grid: how large it is, and which cell each position outside it stands for.
pub trait Topology: fmt::Debug + Send + Sync {
    /// What follows the colon in a rule string, such as `T30,20`. Empty for the infinite plane.
    fn suffix(&self) -> String;

    /// The number of columns and rows.
    fn size(&self) -> Size;

    /// The cell that a position outside the grid stands for, or `None` if it is always empty.
    /// Both count from the grid's top-left cell. Along an infinite axis the coordinate must stay
    /// as it is and must not affect the other.
    fn glue(&self, outside: Point) -> Option<Point>;

    /// What engines may assume about [`glue`](Topology::glue). The default is always right; the
    /// others are faster.
    fn seam(&self) -> Seam {
        Seam::Arbitrary
    }

    /// Gets ready to [`glue`](Topology::glue) every position up to `depth` cells outside the grid,
    /// or says why it cannot. It is called before any of them is asked about.
    #[doc(hidden)]
    fn prepare(&self, _depth: u32) -> Result<(), String> {
        Ok(())
    }

    /// Text that only grids which do the same have in common.
    #[doc(hidden)]
    fn identity(&self) -> String {
        self.suffix()
    }
}

impl dyn Topology {
    /// The cell that any position stands for, in pattern coordinates.
    pub fn resolve(&self, point: Point) -> Option<Point> {
        let size = self.size();
        if size.contains(point) {
            return Some(point);
        }
        let cell = self.glue(point - size.corner())? + size.corner();
        size.contains(cell).then_some(cell)
    }
}

/// How a grid's edges are joined.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Seam {
    /// They are not: everything outside is empty.
    Dead,
    /// Copies of the grid tile the plane by translation, so the outside evolves as the inside does.
    Periodic,
    /// Whenever one cell touches another across an edge, the other touches it too.
    Mutual,
    /// In any way at all.
    Arbitrary,
}

/// A grid's columns and rows; `None` is infinite. The grid is centered on the origin.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Size {
    /// The number of columns, at least 1.
    pub width: Option<u32>,
    /// The number of rows, at least 1.
    pub height: Option<u32>,
}

impl Size {
    /// A size in which 0 means infinite, as in rule strings.
    pub const fn new(width: u32, height: u32) -> Size {
        Size {
            width: if width == 0 { None } else { Some(width) },
            height: if height == 0 { None } else { Some(height) },
        }
    }

    /// Whether both axes end.
    pub fn is_finite(self) -> bool {
        self.width.is_some() && self.height.is_some()
    }

    /// Whether neither axis ends.
    pub fn is_unbounded(self) -> bool {
        self.width.is_none() && self.height.is_none()
    }

    /// The top-left cell, (−⌊w/2⌋, −⌊h/2⌋); 0 along an infinite axis.
    pub fn corner(self) -> Point {
        let (width, height) = self.sides();
        Point::new(-(width / 2), -(height / 2))
    }

    /// The cells of the grid. An infinite axis reaches to [`Point::LIMIT`].
    pub fn rect(self) -> Rect {
        let span = |side: Option<u32>| side.map_or(2 * Point::LIMIT, i64::from);
        let (width, height) = (span(self.width), span(self.height));
        Rect::new(-(width / 2), -(height / 2), width, height)
    }

    /// How far `point` is outside the grid, in king's moves; 0 if it is inside.
    #[doc(hidden)]
    pub fn depth(self, point: Point) -> u64 {
        let beyond = |side: Option<u32>, first: i64, at: i64| {
            side.map_or(0, |side| at.abs_diff(at.clamp(first, first + i64::from(side) - 1)))
        };
        let corner = self.corner();
        beyond(self.width, corner.x, point.x).max(beyond(self.height, corner.y, point.y))
    }

    /// Whether `point` is on the grid. Unlike [`rect`](Size::rect), an infinite axis has no end.
    #[doc(hidden)]
    pub fn contains(self, point: Point) -> bool {
        self.depth(point) == 0
    }

    /// Width and height as rule strings give them, with 0 for infinite.
    fn sides(self) -> (i64, i64) {
        (self.width.map_or(0, i64::from), self.height.map_or(0, i64::from))
    }
}

impl fmt::Display for Size {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let side = |side: Option<u32>| side.map_or("infinite".into(), |side| side.to_string());
        write!(formatter, "{} by {}", side(self.width), side(self.height))
    }
}

/// How many whole sides `position` lies beyond the grid, and where in that copy.
/// A side of 0 is infinite.
fn wrap(position: i64, side: i64) -> (i64, i64) {
    if side == 0 { (0, position) } else { (position.div_euclid(side), position.rem_euclid(side)) }
}

#[cfg(test)]
mod tests;
