use std::num::NonZeroU32;

use super::{Seam, Size, Topology, wrap};
use crate::Point;

/// Both pairs of opposite edges joined in reverse: the projective plane.
#[derive(Clone, Copy, Debug)]
pub struct CrossSurface(Size);

impl CrossSurface {
    /// A cross-surface of this size.
    pub fn new(width: NonZeroU32, height: NonZeroU32) -> CrossSurface {
        CrossSurface(Size::new(width.get(), height.get()))
    }
}

impl Topology for CrossSurface {
    fn suffix(&self) -> String {
        let (width, height) = self.0.sides();
        format!("C{width},{height}")
    }

    fn size(&self) -> Size {
        self.0
    }

    /// Past a corner both reversals apply, so a corner cell is its own diagonal neighbor.
    fn glue(&self, outside: Point) -> Option<Point> {
        let (width, height) = self.0.sides();
        let ((across, x), (down, y)) = (wrap(outside.x, width), wrap(outside.y, height));
        Some(Point::new(
            if down % 2 == 0 { x } else { width - 1 - x },
            if across % 2 == 0 { y } else { height - 1 - y },
        ))
    }

    fn seam(&self) -> Seam {
        Seam::Mutual
    }
}
