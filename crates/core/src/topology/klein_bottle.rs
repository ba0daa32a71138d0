use std::num::NonZeroU32;

use super::{Seam, Size, Topology, wrap};
use crate::Point;

/// Which pair of a Klein bottle's edges is joined in reverse.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Twist {
    /// The top and the bottom: `:Kw*,h`.
    TopAndBottom,
    /// The left and the right: `:Kw,h*`.
    LeftAndRight,
}

/// Opposite edges joined, one pair in reverse.
#[derive(Clone, Copy, Debug)]
pub struct KleinBottle {
    size: Size,
    twist: Twist,
    shifted: bool,
}

impl KleinBottle {
    /// A Klein bottle. If `shifted`, the reversed edges are also offset by one cell.
    pub fn new(width: NonZeroU32, height: NonZeroU32, twist: Twist, shifted: bool) -> KleinBottle {
        KleinBottle { size: Size::new(width.get(), height.get()), twist, shifted }
    }
}

impl Topology for KleinBottle {
    fn suffix(&self) -> String {
        let (width, height) = self.size.sides();
        let mark = if self.shifted { "*+1" } else { "*" };
        match self.twist {
            Twist::TopAndBottom => format!("K{width}{mark},{height}"),
            Twist::LeftAndRight => format!("K{width},{height}{mark}"),
        }
    }

    fn size(&self) -> Size {
        self.size
    }

    fn glue(&self, Point { x, y }: Point) -> Option<Point> {
        let (width, height) = self.size.sides();
        let reverse = |along: i64, crossings: i64| {
            if crossings % 2 == 0 { along } else { -1 - i64::from(self.shifted) - along }
        };
        let (x, y) = match self.twist {
            Twist::TopAndBottom => (reverse(x, wrap(y, height).0), y),
            Twist::LeftAndRight => (x, reverse(y, wrap(x, width).0)),
        };
        Some(Point::new(wrap(x, width).1, wrap(y, height).1))
    }

    fn seam(&self) -> Seam {
        Seam::Mutual
    }
}
