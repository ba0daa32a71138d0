//! Upright rectangles on any lattice.

use cellarium_core::lattice::Outline;
use cellarium_core::pattern::Visit;
use cellarium_core::{BigInt, Bounds, Lattice, Pattern};

/// A rectangle as it appears in a picture. `left` and `right` count half cells, because each row of
/// hexagons starts half a cell to the left of the row above; `top` and `bottom` count rows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Area {
    pub(crate) left: BigInt,
    pub(crate) top: BigInt,
    pub(crate) right: BigInt,
    pub(crate) bottom: BigInt,
}

/// A point as it appears in a picture: half cells across and rows down, both with
/// [`DIGITS`](Place::DIGITS) binary digits after the point.
#[derive(Clone, Debug)]
pub(crate) struct Place(pub(crate) [BigInt; 2]);

impl Place {
    pub(crate) const DIGITS: u32 = 28;

    pub(crate) fn new(halves: BigInt, rows: BigInt) -> Place {
        Place([halves << Place::DIGITS, rows << Place::DIGITS])
    }
}

/// Where cell (`x`, `y`) starts, in half cells.
pub(crate) fn column(lattice: Lattice, x: &BigInt, y: &BigInt) -> BigInt {
    x * 2 - y * lattice.geometry().shear
}

/// How many columns are about as wide as a row is tall.
pub(crate) fn columns_per_row(lattice: Lattice) -> u32 {
    match lattice.geometry().outline {
        Outline::Square | Outline::Hexagon => 1,
        Outline::Triangle => 2,
    }
}

impl Area {
    /// The area that holds every cell of `bounds`.
    pub fn around(bounds: &Bounds, lattice: Lattice) -> Area {
        let bottom = bounds.bottom();
        Area {
            left: column(lattice, &bounds.x, &(&bottom - 1)),
            right: column(lattice, &bounds.right(), &bounds.y),
            top: bounds.y.clone(),
            bottom,
        }
    }

    /// The smallest area that holds the non-zero cells, if there are any.
    pub fn of(pattern: &Pattern, lattice: Lattice) -> Option<Area> {
        let area = Area::around(&pattern.bounds()?, lattice);
        if lattice.geometry().shear == 0 {
            return Some(area);
        }
        let (first, last) = pattern.fold(None, |visit| match visit {
            Visit::Leaf(block) => {
                let columns = || block.cells().map(|(at, _)| 2 * at.x - at.y);
                Some((BigInt::from(columns().min()?), BigInt::from(columns().max()?)))
            }
            Visit::Branch(level, quarters) => {
                let placed =
                    quarters.into_iter().zip([0, 2, -1, 1]).filter_map(|(span, halves)| {
                        let offset = BigInt::from(halves) << (level - 1);
                        span.map(|(first, last)| (first + &offset, last + &offset))
                    });
                placed.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
            }
        })?;
        let (x, y) = pattern.root_corner();
        let corner = column(lattice, x, y);
        Some(Area { left: &corner + first, right: corner + last + 2, ..area })
    }

    /// The area of the cell at the origin, which stands in for an empty pattern's.
    pub fn origin() -> Area {
        Area { left: 0.into(), top: 0.into(), right: 2.into(), bottom: 1.into() }
    }

    /// The area of one cell.
    pub fn cell(x: &BigInt, y: &BigInt, lattice: Lattice) -> Area {
        Area::origin().shift(&column(lattice, x, y), y)
    }

    /// The top-left and the bottom-right corner.
    pub(crate) fn corners(&self) -> [Place; 2] {
        let Area { left, top, right, bottom } = self.clone();
        [Place::new(left, top), Place::new(right, bottom)]
    }

    pub(crate) fn middle(&self) -> Place {
        let sums = [&self.left + &self.right, &self.top + &self.bottom];
        Place(sums.map(|sum| sum << (Place::DIGITS - 1)))
    }

    /// The width in half cells.
    pub(crate) fn width(&self) -> BigInt {
        &self.right - &self.left
    }

    /// The height in rows.
    pub(crate) fn height(&self) -> BigInt {
        &self.bottom - &self.top
    }

    /// The width, in the heights of a row.
    pub(crate) fn breadth(&self, lattice: Lattice) -> BigInt {
        self.width() / (2 * columns_per_row(lattice))
    }

    /// The longer side, in the heights of a row.
    pub(crate) fn side(&self, lattice: Lattice) -> BigInt {
        self.height().max(self.breadth(lattice))
    }

    pub(crate) fn union(self, other: Area) -> Area {
        Area {
            left: self.left.min(other.left),
            top: self.top.min(other.top),
            right: self.right.max(other.right),
            bottom: self.bottom.max(other.bottom),
        }
    }

    /// This area with `rows` more above and below, and about as much more at the sides.
    pub(crate) fn grow(&self, rows: &BigInt, lattice: Lattice) -> Area {
        let wider = self.widen(&(rows * columns_per_row(lattice)));
        Area { top: &self.top - rows, bottom: &self.bottom + rows, ..wider }
    }

    /// This area with `columns` more at each side.
    pub(crate) fn widen(&self, columns: &BigInt) -> Area {
        Area { left: &self.left - columns * 2, right: &self.right + columns * 2, ..self.clone() }
    }

    /// This area, moved right by `halves` of a cell and down by `rows`.
    pub(crate) fn shift(&self, halves: &BigInt, rows: &BigInt) -> Area {
        Area {
            left: &self.left + halves,
            top: &self.top + rows,
            right: &self.right + halves,
            bottom: &self.bottom + rows,
        }
    }
}
