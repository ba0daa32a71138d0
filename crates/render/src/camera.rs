//! Which cells a picture shows, and where.
//!
//! A camera pins one cell, given in big integers, to one pixel. Everything else is drawn relative
//! to that cell, so a picture is exact at any distance from the origin, and moving the camera along
//! with a spaceship gives the very same pixels.

use std::fmt;

use cellarium_core::lattice::Outline;
use cellarium_core::{BigInt, Bounds, Lattice, Pattern, Point, Rect};
use num_integer::Integer;
use num_traits::{Signed, ToPrimitive};

use crate::Size;
use crate::area::{Area, column};
use crate::paint::triangle;

/// Pixels farther off than this all count as this far.
const FAR: i64 = 1 << 40;

/// A scale: whole pixels a cell, or a power of two cells a pixel. Closer is greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Zoom(i32);

impl Zoom {
    /// The scale at which any pattern is one pixel.
    pub const FARTHEST: Zoom = Zoom(-(Pattern::MAX_LEVEL as i32) - 2);

    /// `pixels` from one cell to the next.
    pub const fn cell(pixels: u32) -> Zoom {
        Zoom(pixels as i32)
    }

    /// The pixels from one cell to the next, or 1 if cells are smaller.
    pub fn pixels(self) -> u32 {
        self.0.max(1) as u32
    }

    /// A pixel is 2 to this power cells wide.
    pub fn level(self) -> u32 {
        (1 - self.0).max(0) as u32
    }

    /// The scale at which cells are twice as wide.
    pub fn doubled(self) -> Zoom {
        Zoom(if self.0 > 0 { self.0 * 2 } else { self.0 + 1 })
    }

    /// The scale at which cells are half as wide.
    pub fn halved(self) -> Zoom {
        Zoom(if self.0 > 1 { self.0 / 2 } else { self.0 - 1 }).max(Zoom::FARTHEST)
    }
}

impl fmt::Display for Zoom {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.level() {
            level @ 0..=10 => write!(formatter, "{}:{}", self.pixels(), 1 << level),
            level => write!(formatter, "1:2^{level}"),
        }
    }
}

/// A lattice at a scale.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lens {
    /// The shape of the cells.
    pub lattice: Lattice,
    /// Their size.
    pub zoom: Zoom,
}

impl Lens {
    /// The closest lens, up to this one, through which `area` fits a picture.
    pub fn fitting(mut self, area: &Area, size: Size) -> Lens {
        loop {
            let (width, height) = self.measure(area);
            // Hexagons of even width have their upright edges on whole pixels.
            let is_crisp =
                self.lattice.geometry().shear == 0 || self.zoom.0 < 6 || self.zoom.0 % 2 == 0;
            let fits = width <= size.width.into() && height <= size.height.into();
            if (fits && is_crisp) || self.zoom == Zoom::FARTHEST {
                return self;
            }
            self.zoom.0 -= 1;
        }
    }

    pub(crate) fn outline(self) -> Outline {
        self.lattice.geometry().outline
    }

    /// The width and height in pixels that `area` needs.
    pub(crate) fn measure(self, area: &Area) -> (BigInt, BigInt) {
        let (wider, taller) = match (self.zoom.level(), self.outline()) {
            // The tips of hexagons reach into the rows above and below.
            (0, Outline::Hexagon) => (1, self.row_pixels() / 3 + 1),
            // The corners of triangles reach into the columns at the sides.
            (0, Outline::Triangle) => (self.zoom.pixels() + 1, 1),
            (0, Outline::Square) => (0, 0),
            (1.., _) => (2, 2),
        };
        (self.across(&area.width()) + wider, self.down(&area.height()) + taller)
    }

    /// The pixels from one row to the next. Rounding makes every cell the same pixels.
    pub(crate) fn row_pixels(self) -> u32 {
        match self.outline() {
            Outline::Hexagon => (f64::from(self.zoom.pixels()) * 0.75f64.sqrt()).round() as u32,
            Outline::Triangle => (f64::from(self.zoom.pixels()) * 3f64.sqrt()).round() as u32,
            Outline::Square => self.zoom.pixels(),
        }
    }

    /// [`Self::row_pixels`] in eighths. Zoomed out, rows need not be whole pixels, and keep the
    /// lattice's proportions to within 1%.
    pub(crate) fn row_eighths(self) -> u32 {
        match (self.zoom.level(), self.outline()) {
            (1.., Outline::Hexagon) => 7,
            (1.., Outline::Triangle) => 14,
            (0, _) | (_, Outline::Square) => 8 * self.row_pixels(),
        }
    }

    /// Whether triangles are drawn one by one, so that a cell is not the rectangle of its column and row.
    fn shows_triangles(self) -> bool {
        self.outline() == Outline::Triangle && self.zoom.level() == 0
    }

    /// Half cells as pixels.
    pub(crate) fn across(self, halves: &BigInt) -> BigInt {
        (halves * self.zoom.pixels()) >> (self.zoom.level() + 1)
    }

    /// Rows as pixels.
    pub(crate) fn down(self, rows: &BigInt) -> BigInt {
        (rows * self.row_eighths()) >> (self.zoom.level() + 3)
    }
}

/// Which cells a picture shows, and at what scale.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Camera {
    /// The lattice and the scale.
    pub lens: Lens,
    /// The size of the picture.
    pub size: Size,
    /// The cell that is pinned.
    pub(crate) x: BigInt,
    pub(crate) y: BigInt,
    /// The pixel at the top-left corner of that cell.
    pub(crate) pin: Point,
}

/// `pixels` as an `i64`, clamped to [`FAR`] either way.
pub(crate) fn near(pixels: BigInt) -> i64 {
    let far = if pixels.is_negative() { -FAR } else { FAR };
    pixels.to_i64().unwrap_or(far).clamp(-FAR, FAR)
}

impl Camera {
    /// A camera with `area` in the middle of its picture.
    pub fn centered(lens: Lens, size: Size, area: &Area) -> Camera {
        let (columns, rows) = (&area.left + &area.right, &area.top + &area.bottom);
        let y: BigInt = &rows >> 1;
        let x = ((&columns >> 1) + &y * lens.lattice.geometry().shear) >> 1;
        let left = size.width - lens.across(&(columns - column(lens.lattice, &x, &y) * 2));
        let top = size.height - lens.down(&(rows - &y * 2));
        Camera { lens, size, x, y, pin: Point::new(near(left) >> 1, near(top) >> 1) }
    }

    /// The pixels that `area` covers.
    pub fn locate(&self, area: &Area) -> Rect {
        let area = area.shift(&-column(self.lens.lattice, &self.x, &self.y), &-&self.y);
        let [left, right] = [area.left, area.right].map(|side| near(self.lens.across(&side)));
        let [top, bottom] = [area.top, area.bottom].map(|side| near(self.lens.down(&side)));
        Rect::new(left, top, (right - left).max(1), (bottom - top).max(1)).shift(self.pin)
    }

    /// The cell at a pixel.
    pub fn cell_at(&self, pixel: Point) -> (BigInt, BigInt) {
        let (Lens { lattice, zoom }, offset) = (self.lens, pixel - self.pin);
        if self.lens.shows_triangles() {
            let back = self.columns_from_downward(Point::ORIGIN);
            let offset = offset + Point::new(back * i64::from(zoom.pixels()), 0);
            let cell = triangle::hit(self.lens, offset).cell;
            return (&self.x + cell.x - back, &self.y + cell.y);
        }
        let rows = BigInt::from(offset.y) << (zoom.level() + 3);
        let rows = rows.div_floor(&self.lens.row_eighths().into());
        let halves =
            (BigInt::from(offset.x) << (zoom.level() + 1)).div_floor(&zoom.pixels().into());
        (&self.x + ((halves + &rows * lattice.geometry().shear) >> 1), &self.y + rows)
    }

    /// Whether a pixel shows a cell.
    pub fn shows_at(&self, cell: Point, pixel: Point) -> bool {
        if self.lens.shows_triangles() {
            return self.cell_at(pixel) == (cell.x.into(), cell.y.into());
        }
        let bounds = Rect::new(cell.x, cell.y, 1, 1).into();
        self.locate(&Area::around(&bounds, self.lens.lattice)).contains(pixel)
    }

    /// Bounds around every cell that shows in the picture.
    pub fn seen(&self) -> Bounds {
        let spare = self.lens.zoom.pixels().max(self.lens.row_pixels());
        let around = self.picture().grow(spare.into());
        let (x, y) = self.cell_at(around.corner());
        let (right, bottom) = self.cell_at(Point::new(around.right(), around.bottom()));
        Bounds { width: (right - &x).into_parts().1, height: (bottom - &y).into_parts().1, x, y }
    }

    /// 0 if the triangle at `offset` from the pinned one points down, and otherwise 1.
    fn columns_from_downward(&self, offset: Point) -> i64 {
        (&self.x + &self.y + offset.x + offset.y).is_odd().into()
    }

    /// Moves the camera right and down by some pixels.
    pub fn pan(&mut self, pixels: Point) {
        self.pin = self.pin - pixels;
    }

    /// Changes the scale, keeping the cell at `pixel` there.
    pub fn zoom_about(&mut self, pixel: Point, zoom: Zoom) {
        (self.x, self.y) = self.cell_at(pixel);
        self.lens.zoom = zoom;
        self.pin = pixel - Point::new(zoom.pixels() as i64 / 2, self.lens.row_pixels() as i64 / 2);
    }

    /// The picture's pixels.
    pub fn picture(&self) -> Rect {
        Rect::new(0, 0, self.size.width.into(), self.size.height.into())
    }

    /// Pans as little as it takes to show `area`, or if that is too large, to stay inside it.
    pub fn reveal(&mut self, area: &Area) {
        let (seen, picture) = (self.locate(area), self.picture());
        if seen.intersection(picture.grow(FAR / 2)).is_none() {
            *self = Camera::centered(self.lens, self.size, area);
            return;
        }
        let least = |start: i64, end: i64| 0.clamp(start.min(end), start.max(end));
        let (right, bottom) = (seen.right() - picture.width, seen.bottom() - picture.height);
        self.pan(Point::new(least(seen.x, right), least(seen.y, bottom)));
    }

    /// The cells that cover the picture with some to spare, counted from the pinned cell. The first
    /// row is an even one, and the first triangle points down. It is for cells of a pixel or more.
    pub(crate) fn window(&self) -> Rect {
        let (cell, row) = (i64::from(self.lens.zoom.pixels()), i64::from(self.lens.row_pixels()));
        let (picture, shear) =
            (self.picture().shift(-self.pin), self.lens.lattice.geometry().shear);
        let top = (picture.y.div_euclid(row) - shear * 2) & !1;
        let bottom = picture.bottom().div_euclid(row) + 1 + shear * 3;
        let mut left = picture.x.div_euclid(cell) + shear * (top / 2 - 2);
        let mut right = picture.right().div_euclid(cell) + 1 + shear * (bottom / 2 + 3);
        if self.lens.shows_triangles() {
            left -= 1 + self.columns_from_downward(Point::new(left - 1, top));
            right += 1;
        }
        Rect::new(left, top, right - left, bottom - top)
    }
}
