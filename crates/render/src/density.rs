//! Zoomed-out pictures, in which each pixel is the mean color of the cells that it covers.
//!
//! The tree is followed down only until a square lies within one pixel or is smaller than one, and
//! each distinct square is summed up once. So the work depends on the picture and the tree, and not
//! on the population. A square that straddles pixels is shared among them by area, so a pattern
//! keeps its total ink while it or the camera moves.
//!
//! True shades would leave a sparse pattern invisible. Two gains make up for that, and both keep
//! shades in proportion: one for the whole picture, and one for specks that stand alone.

use cellarium_core::pattern::{Block, Node, Tree};
use cellarium_core::{BigInt, Bounds, Pattern};

use crate::area::{Place, column};
use crate::blend::{Canvas, Paint};
use crate::camera::Camera;
use crate::palette::{Ink, Palette};

/// Squares of up to 2 to this power pixels a side are placed in floats.
const FLOAT_LEVELS: u32 = 24;
/// A square up to this many pixels wide is not divided further. Less is sharper and slower.
const GRAIN: f64 = 0.5;
/// The least share of a square that any cells count as, so that it does not round to 0.
const LEAST_SHARE: f32 = 1e-20;
/// A picture has true shades if its typical pixel is at least this full. For an emptier one, the
/// gain is the shortfall to some power. That is above 1 because the fullest parts of a sparse pattern
/// say the least: it was chosen so that the live cells of a field of metapixels stand out.
const FULL_ENOUGH: f64 = 0.45;
const GAIN_POWER: f64 = 1.6;
/// The gain leaves the typical pixel short of the full color, past which ink would be lost.
const STRONGEST: f64 = 0.9;
/// The gain stays put until it is off by this ratio, so that a steady pattern has steady shades.
const SLACK: f64 = 1.3;
/// Any 3x3 pixels with cells in the middle hold at least this much of one pixel's full color.
const SPECK: f32 = 0.75;

/// How the fullness of a pixel becomes a shade.
#[derive(Clone, Copy, PartialEq)]
pub enum Shading {
    /// A sparse pattern is made stronger.
    Relative,
    /// A half-full pixel always gets half of the color, which keeps the texture of a diagram.
    Absolute,
}

/// What a square holds.
#[derive(Clone, Copy)]
struct Sum {
    /// The mean of its cells, in which empty ones are clear.
    paint: Paint,
    /// The left, top, right and bottom of its non-zero cells, as shares of its side.
    bounds: [f32; 4],
}

/// A square's top-left corner and its width, in pixels.
#[derive(Clone, Copy)]
struct Square {
    x: f64,
    y: f64,
    side: f64,
}

/// The pixels that are being filled.
struct Exposure<'a> {
    camera: &'a Camera,
    tree: &'a Tree,
    palette: &'a Palette,
    /// A square's height, and how far left its bottom edge starts, as shares of its width.
    aspect: f64,
    slant: f64,
    /// By [`Tree::index`], the place of a square's sum in `sums`, from 1.
    known: Vec<u32>,
    sums: Vec<Sum>,
    canvas: Canvas,
}

/// The ink of each pixel. `gain` is that of the frame before, if any, and becomes this frame's.
pub(crate) fn shade(
    pattern: &Pattern,
    camera: &Camera,
    palette: &Palette,
    shading: Shading,
    gain: &mut Option<f64>,
) -> Vec<Ink> {
    let canvas = means(pattern, camera, palette);
    // A pixel that a cell fills needs no gain, and so there is no jump on the way to larger cells.
    let most = (-2.0 * camera.lens.zoom.log2()).exp2().clamp(1.0, 1e36);
    if let Some(wanted) = wanted_gain(&canvas).filter(|_| shading == Shading::Relative) {
        *gain = Some(gain.unwrap_or(wanted).clamp(wanted / SLACK, wanted * SLACK).clamp(1.0, most));
    }
    develop(&canvas, palette, gain.unwrap_or(1.0) as f32, most as f32)
}

/// The mean of the cells in each pixel, in which empty ones are clear.
pub(crate) fn means(pattern: &Pattern, camera: &Camera, palette: &Palette) -> Canvas {
    let [width, height] = camera.lens.pitch();
    let mut exposure = Exposure {
        camera,
        tree: pattern.tree(),
        palette,
        aspect: height / width,
        slant: camera.lens.lattice.geometry().shear as f64 / 2.0,
        known: vec![0; pattern.tree().size()],
        sums: Vec::new(),
        canvas: Canvas::new(camera.size),
    };
    let ((root, level), (x, y)) = (pattern.root(), pattern.root_corner());
    exposure.descend_far(root, level, x, y, &camera.seen());
    exposure.canvas
}

/// The gain for a picture that has any cells. Its typical pixel is where the average cell is.
fn wanted_gain(canvas: &Canvas) -> Option<f64> {
    let (mut sum, mut squares) = (0.0, 0.0);
    for pixel in canvas.pixels.iter().filter(|pixel| pixel.0[3] > 0.0) {
        let share = f64::from(pixel.opacity());
        (sum, squares) = (sum + share, squares + share * share);
    }
    let typical = (sum > 0.0).then(|| squares / sum)?;
    Some((FULL_ENOUGH / typical).powf(GAIN_POWER).min(STRONGEST / typical))
}

/// The inks of a canvas, at some `gain`, which specks may raise to the `most`.
fn develop(canvas: &Canvas, palette: &Palette, gain: f32, most: f32) -> Vec<Ink> {
    let Canvas { width, height, ref pixels } = *canvas;
    let (ink, background) = (palette.matcher(), palette.paint(0));
    let mut inks = vec![0; pixels.len()];
    for (at, pixel) in pixels.iter().enumerate().filter(|(_, pixel)| pixel.0[3] > 0.0) {
        let (share, mut gain) = (pixel.opacity(), gain);
        if share * gain < SPECK {
            let (x, y) = (at % width, at / width);
            let mut around = 0.0;
            for row in y.saturating_sub(1)..height.min(y + 2) {
                let near = &pixels[row * width..][x.saturating_sub(1)..width.min(x + 2)];
                around += near.iter().map(|pixel| pixel.0[3]).sum::<f32>();
            }
            gain = gain.max((SPECK * 255.0 / around).min(most));
        }
        let gain = gain.min(1.0 / share);
        inks[at] = ink(Paint::CLEAR.plus(*pixel, gain).plus(background, 1.0 - share * gain));
    }
    inks
}

impl Exposure<'_> {
    /// Finds the squares that are small enough for floats, among those that meet the `seen` cells.
    fn descend_far(&mut self, node: Node, level: u32, x: &BigInt, y: &BigInt, seen: &Bounds) {
        let (lens, side) = (self.camera.lens, BigInt::from(1) << level);
        let meets = |at: &BigInt, from: &BigInt, to: BigInt| *at < to && at + &side > *from;
        if node == Node::EMPTY
            || !meets(x, &seen.x, seen.right())
            || !meets(y, &seen.y, seen.bottom())
        {
            return;
        }
        if level <= lens.zoom.level() + FLOAT_LEVELS {
            let [x, y] = self.camera.pixel_of(&Place::new(column(lens.lattice, x, y), y.clone()));
            // Any smaller, it would have no area in floats. It is a speck either way.
            let doublings = (f64::from(level) - f64::from(lens.zoom.level())).max(-20.0);
            return self.descend(
                node,
                level,
                Square { x, y, side: lens.pitch()[0] * doublings.exp2() },
            );
        }
        for (quarter, child) in self.tree.children(node).into_iter().enumerate() {
            let step = |halves: usize| BigInt::from(halves) << (level - 1);
            self.descend_far(
                child,
                level - 1,
                &(x + step(quarter % 2)),
                &(y + step(quarter / 2)),
                seen,
            );
        }
    }

    fn descend(&mut self, node: Node, level: u32, square: Square) {
        let ([left, top], [right, bottom]) = self.corners(square);
        let (width, height) = (self.canvas.width as f64, self.canvas.height as f64);
        if node == Node::EMPTY || right <= 0.0 || bottom <= 0.0 || left >= width || top >= height {
            return;
        }
        if self.is_small(square) {
            let sum = self.sum(node, level);
            self.add(square, sum);
        } else if level == Block::LEVEL {
            let block = self.tree.block(node);
            self.divide(&block, block.occupied(), 0, 8, square);
        } else {
            for (quarter, child) in (0..).zip(self.tree.children(node)) {
                self.descend(child, level - 1, self.quarter(square, quarter));
            }
        }
    }

    /// Adds the quarters of the square of a block that starts at bit `first`, is `side` cells wide,
    /// and has non-zero `cells` at those bits.
    fn divide(&mut self, block: &Block, cells: u64, first: u32, side: u32, square: Square) {
        let half = side / 2;
        let corner: u64 = [0x01, 0x0303, 0x0f0f_0f0f][half as usize / 2];
        for quarter in 0..4 {
            let first = first + half * (quarter % 2 + 8 * (quarter / 2));
            let (cells, square) = (cells & corner << first, self.quarter(square, quarter));
            if cells == 0 {
                continue;
            } else if half == 1 || self.is_small(square) {
                let paint = self.mean(block, cells, half);
                self.add(square, Sum { paint, bounds: [0.0, 0.0, 1.0, 1.0] });
            } else {
                self.divide(block, cells, first, half, square);
            }
        }
    }

    #[inline]
    fn quarter(&self, Square { x, y, side }: Square, quarter: u32) -> Square {
        let (side, across, down) = (side / 2.0, f64::from(quarter % 2), f64::from(quarter / 2));
        Square {
            x: x + (across - down * self.slant) * side,
            y: y + down * side * self.aspect,
            side,
        }
    }

    /// The corners of the pixels that a square may touch.
    #[inline]
    fn corners(&self, Square { x, y, side }: Square) -> ([f64; 2], [f64; 2]) {
        ([x - side * self.slant, y], [x + side, y + side * self.aspect])
    }

    /// Whether dividing a square would change little or nothing.
    #[inline]
    fn is_small(&self, square: Square) -> bool {
        let (start, end) = self.corners(square);
        let is_in_one = |axis: usize| end[axis] <= (start[axis] as i64 + 1) as f64;
        square.side <= GRAIN || (square.side <= 1.0 && is_in_one(0) && is_in_one(1))
    }

    /// Spreads a square's paint over the bounds of its cells, so that it hardly matters where the
    /// tree happens to divide them.
    #[inline]
    fn add(&mut self, Square { x, y, side }: Square, Sum { paint, bounds }: Sum) {
        let [left, top, right, bottom] = bounds.map(f64::from);
        let (x, height) = (x - side * self.slant * (top + bottom) / 2.0, side * self.aspect);
        let paint = Paint::CLEAR.plus(paint, (1.0 / ((right - left) * (bottom - top))) as f32);
        self.canvas.fill(
            [x + left * side, y + top * height],
            [x + right * side, y + bottom * height],
            paint,
        );
    }

    /// The mean paint of a square, `side` cells wide, with non-zero `cells` at those bits of a block.
    #[inline]
    fn mean(&self, block: &Block, mut cells: u64, side: u32) -> Paint {
        let mut mean = Paint::CLEAR;
        while cells != 0 {
            // All the cells that have the state of the first.
            let first = cells.trailing_zeros();
            let (state, alike) = match block.0[1..] == [0; 7] {
                true => (1, cells),
                false => block.0.iter().rev().fold((0, cells), |(state, alike), plane| {
                    let bit = plane >> first & 1;
                    (state << 1 | bit as usize, alike & if bit == 1 { *plane } else { !plane })
                }),
            };
            let paint = self.palette.paint(self.palette.states[state]);
            mean = mean.plus(paint, alike.count_ones() as f32 / (side * side) as f32);
            cells &= !alike;
        }
        mean
    }

    /// The sum of a square that is not empty.
    fn sum(&mut self, node: Node, level: u32) -> Sum {
        if let Some(place) = self.known[self.tree.index(node)].checked_sub(1) {
            return self.sums[place as usize];
        }
        let sum = if level == Block::LEVEL {
            let block = self.tree.block(node);
            let cells = block.occupied();
            let columns = cells.to_le_bytes().into_iter().fold(0, |all, row| all | row);
            let (top, bottom) = (cells.trailing_zeros() / 8, 8 - cells.leading_zeros() / 8);
            let bounds = [columns.trailing_zeros(), top, 8 - columns.leading_zeros(), bottom];
            Sum { paint: self.mean(&block, cells, 8), bounds: bounds.map(|at| at as f32 / 8.0) }
        } else {
            let mut all = Sum { paint: Paint::CLEAR, bounds: [1.0, 1.0, 0.0, 0.0] };
            for (quarter, child) in (0u8..).zip(self.tree.children(node)) {
                if child != Node::EMPTY {
                    all.take_in(self.sum(child, level - 1), quarter);
                }
            }
            all.kept_in_range()
        };
        self.sums.push(sum);
        self.known[self.tree.index(node)] = self.sums.len() as u32;
        sum
    }
}

impl Sum {
    fn take_in(&mut self, Sum { paint, bounds }: Sum, quarter: u8) {
        self.paint = self.paint.plus(paint, 0.25);
        for (axis, start) in [quarter % 2, quarter / 2].map(f32::from).into_iter().enumerate() {
            self.bounds[axis] = self.bounds[axis].min((start + bounds[axis]) / 2.0);
            self.bounds[axis + 2] = self.bounds[axis + 2].max((start + bounds[axis + 2]) / 2.0);
        }
    }

    /// The same sum, with a share and bounds that floats can hold, however vast and empty the square.
    fn kept_in_range(mut self) -> Sum {
        const LEAST_SIDE: f32 = 1.0 / 1024.0;
        for axis in 0..2 {
            self.bounds[axis] = self.bounds[axis].min(1.0 - LEAST_SIDE);
            self.bounds[axis + 2] = self.bounds[axis + 2].max(self.bounds[axis] + LEAST_SIDE);
        }
        let paint = Paint::CLEAR.plus(self.paint, (LEAST_SHARE / self.paint.opacity()).max(1.0));
        Sum { paint, ..self }
    }
}
