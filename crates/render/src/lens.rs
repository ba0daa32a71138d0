//! Scales, and the size of a lattice's cells at each.

use std::fmt;

use cellarium_core::lattice::Outline;
use cellarium_core::{BigInt, Lattice, Pattern};
use num_traits::{FromPrimitive, ToPrimitive};

use crate::Size;
use crate::area::Area;
use crate::options::MAX_CELL_SIZE;

/// The binary digits after the point in a number of pixels.
const POINT: u32 = 32;
const ONE: u64 = 1 << POINT;
/// Pixels farther off than this all count as this far.
pub(crate) const FAR: i64 = 1 << 40;

/// The pixels from one cell to the next. Closer is greater.
///
/// It is a number of its own kind, since the farthest scale is too small for an `f64`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Zoom {
    /// The scale is `pixels` times 2 to this power, which is at most 0.
    power: i32,
    /// In units of [`ONE`]: at least 1, and less than 2 if the power is negative.
    pixels: u64,
    /// Whether it is one of many in a camera's move. Nothing is then rounded to whole pixels,
    /// which would make the picture shimmer.
    is_changing: bool,
}

impl Zoom {
    /// The scale at which any pattern is one pixel.
    pub const FARTHEST: Zoom = Zoom { power: -(Pattern::MAX_LEVEL as i32) - 3, ..Zoom::cell(1) };
    /// The scale at which one cell fills the largest picture.
    const CLOSEST: Zoom = Zoom::cell(1 << 16);

    /// `pixels` from one cell to the next.
    pub const fn cell(pixels: u32) -> Zoom {
        Zoom { power: 0, pixels: pixels as u64 * ONE, is_changing: false }
    }

    /// 2 to this power pixels from one cell to the next.
    pub(crate) fn from_log2(log2: f64) -> Zoom {
        let log2 = log2.clamp(Zoom::FARTHEST.log2(), Zoom::CLOSEST.log2());
        // Rounding errors must not spoil a scale that is whole.
        let power = (log2 + 1e-9).floor().min(0.0);
        let pixels = (log2 - power).exp2();
        let pixels = if (pixels - pixels.round()).abs() < 1e-8 { pixels.round() } else { pixels };
        Zoom { power: power as i32, pixels: (pixels * ONE as f64) as u64, is_changing: false }
    }

    pub(crate) fn log2(self) -> f64 {
        self.factor().log2() + f64::from(self.power)
    }

    /// The same scale, as part of a camera's move.
    pub(crate) fn changing(self) -> Zoom {
        Zoom { is_changing: true, ..self }
    }

    pub(crate) fn is_changing(self) -> bool {
        self.is_changing
    }

    /// Whether every cell is the same whole number of pixels, so that one tile of them repeats.
    pub(crate) fn is_whole(self) -> bool {
        self.power == 0 && self == Zoom::cell(self.pixels().min(MAX_CELL_SIZE))
    }

    /// The whole pixels from one cell to the next, or 1 if cells are smaller.
    pub fn pixels(self) -> u32 {
        (self.pixels / ONE) as u32
    }

    /// The fewest doublings that make a cell a pixel wide. It is 0 unless cells are smaller.
    pub fn level(self) -> u32 {
        self.power.unsigned_abs()
    }

    /// The width in pixels of 2 to the power of [`level`](Zoom::level) cells.
    fn factor(self) -> f64 {
        self.pixels as f64 / ONE as f64
    }

    /// The scale at which cells are twice as wide.
    pub fn doubled(self) -> Zoom {
        Zoom::from_log2(self.log2() + 1.0)
    }

    /// The scale at which cells are half as wide, rounded down to whole pixels or a power of two.
    pub fn halved(self) -> Zoom {
        if self.pixels() > 1 { Zoom::cell(self.pixels() / 2) } else { self.smaller() }
    }

    /// A pixel less for each cell, or below a pixel the next power of two.
    fn smaller(self) -> Zoom {
        match self.pixels() {
            ..=1 => Zoom { power: self.power - 1, ..Zoom::cell(1) }.max(Zoom::FARTHEST),
            pixels => Zoom::cell(pixels - 1),
        }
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
    /// The closest lens, up to this one, through which `area` fits a picture and a cell is whole
    /// pixels or a pixel is a power of two cells.
    pub fn fitting(mut self, area: &Area, size: Size) -> Lens {
        loop {
            let ((width, height), pixels) = (self.measure(area), self.zoom.pixels());
            // Hexagons of even width have their upright edges on whole pixels.
            let is_crisp = self.lattice.geometry().shear == 0 || pixels < 6 || pixels % 2 == 0;
            let fits = width <= size.width.into() && height <= size.height.into();
            if (fits && is_crisp) || self.zoom == Zoom::FARTHEST {
                return self;
            }
            self.zoom = self.zoom.smaller();
        }
    }

    /// The lens through which `area` just fills a picture's width or its height.
    pub(crate) fn exact(lattice: Lattice, area: &Area, size: Size) -> Lens {
        let outline = lattice.geometry().outline;
        // In sixths, the corners of triangles reach out by a column and the tips of hexagons by a
        // third of a row.
        let (wider, taller) = match outline {
            Outline::Square => (0, 0),
            Outline::Hexagon => (0, 2),
            Outline::Triangle => (6, 0),
        };
        let across = (6.0 * f64::from(size.width)).log2() - log2(&(area.width() * 3 + wider));
        let height = f64::from(size.height) / row_height(outline);
        let down = (6.0 * height).log2() - log2(&(area.height() * 6 + taller));
        Lens { lattice, zoom: Zoom::from_log2(across.min(down)) }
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
            // A camera moves by up to a pixel to be sharp.
            (1.., _) => (2, 2),
        };
        let (width, height) = (self.across(&area.width()), self.down(&area.height()));
        (width + wider, height + taller)
    }

    /// The width and height of `area` itself, to the nearest pixel.
    pub(crate) fn span(self, area: &Area) -> (BigInt, BigInt) {
        let nearest = |twice: BigInt| (twice + 1u8) / 2u8;
        (nearest(self.across(&(area.width() * 2))), nearest(self.down(&(area.height() * 2))))
    }

    /// The pixels from one column to the next and from one row to the next; where cells are smaller
    /// than a pixel, across 2 to the power of [`Zoom::level`] of them. At a whole scale rows are
    /// rounded, which makes every cell the same pixels.
    pub(crate) fn pitch(self) -> [f64; 2] {
        let (width, is_whole) = (self.zoom.factor(), self.zoom.is_whole());
        let height = width * row_height(self.outline());
        [width, if is_whole { height.round() } else { height }]
    }

    /// The whole pixels from one row to the next.
    pub(crate) fn row_pixels(self) -> u32 {
        self.pitch()[1].round() as u32
    }

    /// Half cells as pixels, rounded down.
    pub(crate) fn across(self, halves: &BigInt) -> BigInt {
        (halves * self.zoom.pixels) >> (self.zoom.level() + POINT + 1)
    }

    /// Rows as pixels, rounded down.
    pub(crate) fn down(self, rows: &BigInt) -> BigInt {
        (rows * (self.pitch()[1] * ONE as f64) as u64) >> (self.zoom.level() + POINT)
    }

    /// Half cells and rows, both with some binary `digits` after the point, as pixels.
    pub(crate) fn to_pixels(self, [halves, rows]: [BigInt; 2], digits: u32) -> [f64; 2] {
        let pixels = |fine: BigInt| {
            let pixels = (fine >> digits).to_f64().unwrap_or_default() / ONE as f64;
            pixels.clamp(-FAR as f64, FAR as f64)
        };
        [self.across(&(halves << POINT)), self.down(&(rows << POINT))].map(pixels)
    }

    /// Pixels as half cells and rows, both with some binary `digits` after the point, rounded down.
    pub(crate) fn to_cells(self, [x, y]: [f64; 2], digits: u32) -> [BigInt; 2] {
        let [width, height] = self.pitch();
        [2.0 * x / width, y / height].map(|cells| {
            let fine = BigInt::from_f64((cells * ONE as f64).floor()).unwrap_or_default();
            fine << (self.zoom.level() + digits) >> POINT
        })
    }
}

/// The height of a row, in the widths of a column.
fn row_height(outline: Outline) -> f64 {
    match outline {
        Outline::Square => 1.0,
        Outline::Hexagon => 0.75f64.sqrt(),
        Outline::Triangle => 3f64.sqrt(),
    }
}

/// The logarithm of a positive number of any size.
fn log2(number: &BigInt) -> f64 {
    let excess = number.bits().saturating_sub(64);
    (number >> excess).to_f64().unwrap_or(1.0).log2() + excess as f64
}
