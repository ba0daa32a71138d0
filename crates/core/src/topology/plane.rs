use super::{Seam, Size, Topology};
use crate::Point;

/// The plane: infinite, a strip, or a rectangle with nothing beyond its edges.
#[derive(Clone, Copy, Debug)]
pub struct Plane(Size);

impl Plane {
    /// The plane without edges.
    pub const INFINITE: Plane = Plane::new(Size::new(0, 0));

    /// A plane of this size.
    pub const fn new(size: Size) -> Plane {
        Plane(size)
    }
}

impl Topology for Plane {
    fn suffix(&self) -> String {
        match self.0.sides() {
            (0, 0) => String::new(),
            (width, height) => format!("P{width},{height}"),
        }
    }

    fn size(&self) -> Size {
        self.0
    }

    fn glue(&self, _: Point) -> Option<Point> {
        None
    }

    fn seam(&self) -> Seam {
        Seam::Dead
    }
}
