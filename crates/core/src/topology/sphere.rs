use std::num::NonZeroU32;

use super::{Seam, Size, Topology, wrap};
use crate::Point;

/// A square whose top edge is joined to its left, and its bottom edge to its right.
#[derive(Clone, Copy, Debug)]
pub struct Sphere(NonZeroU32);

impl Sphere {
    /// A sphere made from a square of this side.
    pub fn new(side: NonZeroU32) -> Sphere {
        Sphere(side)
    }
}

impl Topology for Sphere {
    fn suffix(&self) -> String {
        format!("S{}", self.0)
    }

    fn size(&self) -> Size {
        Size::new(self.0.get(), self.0.get())
    }

    /// Each crossing mirrors the position in that edge and then swaps the axes. Past a corner
    /// the swaps cancel, so a corner cell is its own diagonal neighbor.
    fn glue(&self, outside: Point) -> Option<Point> {
        let side = i64::from(self.0.get());
        let ((across, x), (down, y)) = (wrap(outside.x, side), wrap(outside.y, side));
        let mirror = |at: i64, crossings: i64| if crossings % 2 == 0 { at } else { side - 1 - at };
        let (x, y) = (mirror(x, across), mirror(y, down));
        Some(if (across + down) % 2 == 0 { Point::new(x, y) } else { Point::new(y, x) })
    }

    fn seam(&self) -> Seam {
        Seam::Mutual
    }
}
