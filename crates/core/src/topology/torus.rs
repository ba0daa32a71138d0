use super::{Seam, Size, Topology, wrap};
use crate::Point;

/// Opposite edges joined, one pair perhaps with a shift. With one infinite axis, a tube.
#[derive(Clone, Copy, Debug)]
pub struct Torus {
    size: Size,
    shift: Point,
}

impl Torus {
    /// A torus of this size.
    pub const fn new(size: Size) -> Torus {
        Torus { size, shift: Point::ORIGIN }
    }

    /// A torus on which crossing the bottom edge adds `x` to the column, or crossing the right
    /// edge adds `y` to the row. `None` if both are given, or one is and the size is not finite.
    pub fn shifted(size: Size, x: i32, y: i32) -> Option<Torus> {
        let shift = Point::new(x.into(), y.into());
        (shift == Point::ORIGIN || size.is_finite() && (x == 0 || y == 0))
            .then_some(Torus { size, shift })
    }
}

impl Topology for Torus {
    fn suffix(&self) -> String {
        let signed = |shift: i64| if shift == 0 { String::new() } else { format!("{shift:+}") };
        match self.size.sides() {
            (0, 0) => String::new(),
            (w, h) => format!("T{w}{},{h}{}", signed(self.shift.x), signed(self.shift.y)),
        }
    }

    fn size(&self) -> Size {
        self.size
    }

    fn glue(&self, outside: Point) -> Option<Point> {
        let (width, height) = self.size.sides();
        let x = outside.x + self.shift.x * wrap(outside.y, height).0;
        let y = outside.y + self.shift.y * wrap(outside.x, width).0;
        Some(Point::new(wrap(x, width).1, wrap(y, height).1))
    }

    fn seam(&self) -> Seam {
        Seam::Periodic
    }
}
