//! Which cells a picture shows, and where.
//!
//! A camera pins one cell, given in big integers, to one pixel. Everything else is drawn relative
//! to that cell, so a picture is exact at any distance from the origin, and moving the camera along
//! with a spaceship gives the very same pixels.

use cellarium_core::lattice::Outline;
use cellarium_core::{BigInt, Bounds, Point, Rect};
use num_integer::Integer;
use num_traits::{Signed, ToPrimitive};

use crate::Size;
use crate::area::{Area, Place, column};
use crate::lens::{FAR, Lens, Zoom};
use crate::paint::triangle;

/// Which cells a picture shows, and at what scale.
#[derive(Clone, Debug, PartialEq)]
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
    /// How far right and down in that pixel the corner is. It is 0 at a whole scale.
    fraction: [f64; 2],
}

/// `pixels` as an `i64`, clamped to [`FAR`] either way.
pub(crate) fn near(pixels: BigInt) -> i64 {
    let far = if pixels.is_negative() { -FAR } else { FAR };
    pixels.to_i64().unwrap_or(far).clamp(-FAR, FAR)
}

impl Camera {
    /// A camera with `area` in the middle of its picture.
    pub fn centered(lens: Lens, size: Size, area: &Area) -> Camera {
        if !lens.zoom.is_whole() {
            return Camera::at(lens, size, &area.middle());
        }
        let (columns, rows) = (&area.left + &area.right, &area.top + &area.bottom);
        let y: BigInt = &rows >> 1;
        let x = ((&columns >> 1) + &y * lens.lattice.geometry().shear) >> 1;
        let left = size.width - lens.across(&(columns - column(lens.lattice, &x, &y) * 2));
        let top = size.height - lens.down(&(rows - &y * 2));
        let pin = Point::new(near(left) >> 1, near(top) >> 1);
        Camera { lens, size, x, y, pin, fraction: [0.0; 2] }
    }

    /// A camera with a place in the middle of its picture.
    pub(crate) fn at(lens: Lens, size: Size, middle: &Place) -> Camera {
        let [halves, y] = middle.0.each_ref().map(|fine| fine >> Place::DIGITS);
        let x = (halves + &y * lens.lattice.geometry().shear) >> 1;
        let mut camera = Camera { lens, size, x, y, pin: Point::ORIGIN, fraction: [0.0; 2] };
        let ([x, y], [half_width, half_height]) = (camera.pixel_of(middle), camera.half_size());
        camera.slide([x - half_width, y - half_height]);
        camera
    }

    /// The same camera, moved by less than a pixel so that small cells do not straddle pixels.
    /// That works where a pixel is a power of two cells.
    pub fn sharpened(mut self) -> Camera {
        let level = self.lens.zoom.level();
        if level > 0 {
            let ([x, y], shear) = (self.corner(), self.lens.lattice.geometry().shear);
            let [past_x, past_y] = [&self.x, &self.y].map(|at| at - (at >> level << level));
            let [dx, dy] = self.lens.to_pixels([&past_x * 2 - &past_y * shear, past_y.clone()], 0);
            (self.x, self.y) = (self.x - past_x, self.y - past_y);
            self.pin = Point::new((x - dx).round() as i64, (y - dy).round() as i64);
            self.fraction = [0.0; 2];
        }
        self
    }

    /// The same view in a picture of another size.
    pub fn resize(&mut self, size: Size) {
        let old = std::mem::replace(&mut self.size, size);
        let half = |old: u32, new: u32| (i64::from(old) - i64::from(new)) / 2;
        self.pan(Point::new(half(old.width, size.width), half(old.height, size.height)));
    }

    fn half_size(&self) -> [f64; 2] {
        [self.size.width, self.size.height].map(|side| f64::from(side) / 2.0)
    }

    /// The place in the middle of the picture.
    pub(crate) fn middle(&self) -> Place {
        let ([x, y], [half_width, half_height]) = (self.corner(), self.half_size());
        let [across, down] = self.lens.to_cells([half_width - x, half_height - y], Place::DIGITS);
        let Place([halves, rows]) = self.pinned();
        Place([halves + across, rows + down])
    }

    /// The top-left corner of the pinned cell.
    fn pinned(&self) -> Place {
        Place::new(column(self.lens.lattice, &self.x, &self.y), self.y.clone())
    }

    /// Where that is in the picture.
    pub(crate) fn corner(&self) -> [f64; 2] {
        [self.pin.x as f64 + self.fraction[0], self.pin.y as f64 + self.fraction[1]]
    }

    /// Where a place is in the picture.
    pub(crate) fn pixel_of(&self, Place([halves, rows]): &Place) -> [f64; 2] {
        let (Place([left, top]), [x, y]) = (self.pinned(), self.corner());
        let [across, down] = self.lens.to_pixels([halves - left, rows - top], Place::DIGITS);
        [x + across, y + down]
    }

    /// The pixels that `area` covers.
    pub fn locate(&self, area: &Area) -> Rect {
        // At a whole scale, an edge halfway across a pixel counts as its start.
        let pixel = |place| self.pixel_of(&place).map(|at| (at + 0.499).floor() as i64);
        let [[left, top], [right, bottom]] = area.corners().map(pixel);
        Rect::new(left, top, (right - left).max(1), (bottom - top).max(1))
    }

    /// Whether all of `area` is in the picture.
    pub fn holds(&self, area: &Area) -> bool {
        let seen = self.locate(area);
        seen.intersection(self.picture()) == Some(seen)
    }

    /// The cell at a pixel.
    pub fn cell_at(&self, pixel: Point) -> (BigInt, BigInt) {
        let (Lens { lattice, zoom }, offset) = (self.lens, pixel - self.pin);
        if self.picks_triangles() {
            let back = self.columns_from_downward(Point::ORIGIN);
            let offset = offset + Point::new(back * i64::from(zoom.pixels()), 0);
            let cell = triangle::hit(self.lens, offset).cell;
            return (&self.x + cell.x - back, &self.y + cell.y);
        }
        let offset = [offset.x as f64 - self.fraction[0], offset.y as f64 - self.fraction[1]];
        let [halves, rows] = self.lens.to_cells(offset, 0);
        (&self.x + ((halves + &rows * lattice.geometry().shear) >> 1), &self.y + rows)
    }

    /// Whether the cell at a pixel is found by its outline, and not just by its column and row.
    fn picks_triangles(&self) -> bool {
        self.lens.outline() == Outline::Triangle && self.lens.zoom.is_whole()
    }

    /// Whether a pixel shows a cell.
    pub fn shows_at(&self, cell: Point, pixel: Point) -> bool {
        if self.picks_triangles() {
            return self.cell_at(pixel) == (cell.x.into(), cell.y.into());
        }
        let bounds = Rect::new(cell.x, cell.y, 1, 1).into();
        self.locate(&Area::around(&bounds, self.lens.lattice)).contains(pixel)
    }

    /// Bounds around every cell that shows in the picture.
    pub fn seen(&self) -> Bounds {
        let spare = self.lens.zoom.pixels().max(self.lens.row_pixels())
            + u32::from(!self.lens.zoom.is_whole());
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

    /// The same, by any distance. At a whole scale it is rounded toward 0.
    pub(crate) fn slide(&mut self, pixels: [f64; 2]) {
        if self.lens.zoom.is_whole() {
            return self.pan(Point::new(pixels[0] as i64, pixels[1] as i64));
        }
        let moved = [0, 1].map(|axis| self.fraction[axis] - pixels[axis]);
        self.pin = self.pin + Point::new(moved[0].floor() as i64, moved[1].floor() as i64);
        self.fraction = moved.map(|at| at - at.floor());
    }

    /// Changes the scale, keeping the cell at `pixel` there.
    pub fn zoom_about(&mut self, pixel: Point, zoom: Zoom) {
        (self.x, self.y) = self.cell_at(pixel);
        (self.lens.zoom, self.fraction) = (zoom, [0.0; 2]);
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
        let (corner, pitch, shear) =
            (self.corner(), self.lens.pitch(), self.lens.lattice.geometry().shear);
        let cell = |axis: usize, pixel: u32| {
            ((f64::from(pixel) - corner[axis]) / pitch[axis]).floor() as i64
        };
        let top = (cell(1, 0) - shear * 2) & !1;
        let bottom = cell(1, self.size.height) + 1 + shear * 3;
        let mut left = cell(0, 0) + shear * (top / 2 - 2);
        let mut right = cell(0, self.size.width) + 1 + shear * (bottom / 2 + 3);
        if self.lens.outline() == Outline::Triangle {
            left -= 1 + self.columns_from_downward(Point::new(left - 1, top));
            right += 1;
        }
        Rect::new(left, top, right - left, bottom - top)
    }
}
