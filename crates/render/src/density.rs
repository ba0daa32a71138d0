//! Zoomed-out pictures, in which a pixel's shade says how full its square of cells is.
//!
//! The tree is followed down only to squares the size of a pixel, and each distinct square is
//! counted once. So the work depends on the picture and the tree, and not on the population.

use cellarium_core::pattern::{Block, Node, Tree};
use cellarium_core::{BigInt, Pattern, Point, Rect, State};
use num_traits::ToPrimitive;

use crate::camera::Camera;
use crate::palette::{FAINTEST, Ink, Palette, SHADES};

/// Squares of up to 2 to this power pixels a side are placed in machine words.
const WORD_LEVELS: u32 = 40;

/// How the fullness of a square becomes a shade.
#[derive(Clone, Copy)]
pub enum Shading {
    /// The fullest pixel gets the full color, which brings out a sparse pattern.
    Relative,
    /// A half-full pixel gets half of the color, which keeps the texture of a dense one.
    Absolute,
}

/// The share of a square's cells that are non-zero, and the state that shows most.
#[derive(Clone, Copy, Default)]
struct Density {
    share: f32,
    state: State,
}

impl Density {
    /// The density of the square at the set bits of `mask`.
    fn of(block: &Block, mask: u64) -> Density {
        let cells = block.occupied() & mask;
        // A vote on each bit of the state narrows the cells down to one common state.
        let mut voters = cells;
        let state = block.0.iter().rev().fold(0, |state, plane| {
            let is_set = 2 * (voters & plane).count_ones() > voters.count_ones();
            voters &= if is_set { *plane } else { !plane };
            state << 1 | State::from(is_set)
        });
        Density { share: cells.count_ones() as f32 / mask.count_ones() as f32, state }
    }

    /// The fuller one. A vast square's share may round to 0, but its state never does.
    fn max(self, other: Density) -> Density {
        if (other.share, other.state) > (self.share, self.state) { other } else { self }
    }
}

/// The pixels that are being filled. Positions count pixel-sized squares from the pinned cell.
struct Exposure<'a> {
    camera: &'a Camera,
    tree: &'a Tree,
    /// The positions that can fall inside the picture.
    reach: Rect,
    /// By [`Tree::index`], for the squares that are the size of a pixel.
    known: Vec<Option<Density>>,
    pixels: Vec<Density>,
}

/// The ink of each pixel.
pub(crate) fn shade(
    pattern: &Pattern,
    camera: &Camera,
    palette: &Palette,
    shading: Shading,
) -> Vec<Ink> {
    let (picture, lens) = (camera.picture().shift(-camera.pin), camera.lens);
    let [top, bottom] =
        [picture.y, picture.bottom()].map(|y| y * 8 / i64::from(lens.row_eighths()));
    let [left, right] = [(picture.x, top), (picture.right(), bottom)]
        .map(|(x, y)| x + lens.lattice.geometry().shear * y / 2);
    let mut exposure = Exposure {
        camera,
        tree: pattern.tree(),
        reach: Rect::new(left, top, right - left, bottom - top).grow(2),
        known: vec![None; pattern.tree().size()],
        pixels: vec![Density::default(); (picture.width * picture.height) as usize],
    };

    let ((root, root_level), (x, y)) = (pattern.root(), pattern.root_corner());
    let level = lens.zoom.level();
    // A square belongs to the pixel that holds its middle.
    let middle = BigInt::from(1) << (level.min(root_level) - 1);
    let (x, y) = ((x - &camera.x + &middle) >> level, (y - &camera.y + &middle) >> level);
    exposure.descend_far(root, root_level, x, y);

    let fullest = exposure.pixels.iter().fold(0.0, |most, pixel| pixel.share.max(most));
    let ink = |pixel: &Density| {
        let strength = match shading {
            Shading::Relative if pixel.share < fullest => (pixel.share / fullest).sqrt(),
            Shading::Relative => 1.0,
            Shading::Absolute => (pixel.share - FAINTEST).max(0.0) / (1.0 - FAINTEST),
        };
        palette.shades[usize::from(pixel.state)][(strength * (SHADES - 1) as f32).round() as usize]
    };
    exposure.pixels.iter().map(|pixel| if pixel.state == 0 { 0 } else { ink(pixel) }).collect()
}

impl Exposure<'_> {
    /// The levels between a square and a pixel.
    fn above(&self, level: u32) -> u32 {
        level.saturating_sub(self.camera.lens.zoom.level())
    }

    fn descend_far(&mut self, node: Node, level: u32, x: BigInt, y: BigInt) {
        let (above, reach) = (self.above(level), self.reach);
        let side = BigInt::from(1) << above;
        let meets = |at: &BigInt, from: i64, to: i64| *at < to.into() && at + &side > from.into();
        if node == Node::EMPTY
            || !meets(&x, reach.x, reach.right())
            || !meets(&y, reach.y, reach.bottom())
        {
            return;
        }
        if let (..=WORD_LEVELS, Some(x), Some(y)) = (above, x.to_i64(), y.to_i64()) {
            return self.descend(node, level, Point::new(x, y));
        }
        for (quarter, child) in self.tree.children(node).into_iter().enumerate() {
            let step = |halves: usize| BigInt::from(halves) << (above - 1);
            self.descend_far(child, level - 1, &x + step(quarter % 2), &y + step(quarter / 2));
        }
    }

    fn descend(&mut self, node: Node, level: u32, at: Point) {
        let side = 1 << self.above(level);
        if node == Node::EMPTY
            || Rect::new(at.x, at.y, side, side).intersection(self.reach).is_none()
        {
            return;
        }
        if side == 1 {
            let density = self.density(node, level);
            self.mark(at, density);
        } else if level == Block::LEVEL {
            let (block, cells) = (self.tree.block(node), 8 / side);
            let corner = (0..cells).fold(0, |mask, row| mask | ((1u64 << cells) - 1) << (8 * row));
            for part in Rect::new(0, 0, side, side).points() {
                let mask = corner << (cells * (8 * part.y + part.x));
                if block.occupied() & mask != 0 {
                    self.mark(at + part, Density::of(&block, mask));
                }
            }
        } else {
            for (quarter, child) in (0..).zip(self.tree.children(node)) {
                let step = Point::new(quarter % 2 * side / 2, quarter / 2 * side / 2);
                self.descend(child, level - 1, at + step);
            }
        }
    }

    fn density(&mut self, node: Node, level: u32) -> Density {
        if node == Node::EMPTY {
            return Density::default();
        }
        if let Some(known) = self.known[self.tree.index(node)] {
            return known;
        }
        let density = if level == Block::LEVEL {
            Density::of(&self.tree.block(node), u64::MAX)
        } else {
            let quarters = self.tree.children(node).map(|child| self.density(child, level - 1));
            let share = quarters.iter().map(|quarter| quarter.share).sum::<f32>() / 4.0;
            Density { share, ..quarters.into_iter().fold(Density::default(), Density::max) }
        };
        *self.known[self.tree.index(node)].insert(density)
    }

    fn mark(&mut self, at: Point, density: Density) {
        let (lens, picture) = (self.camera.lens, self.camera.picture());
        let x = at.x - ((lens.lattice.geometry().shear * at.y) >> 1);
        let [top, below] = [at.y, at.y + 1].map(|y| (y * i64::from(lens.row_eighths())) >> 3);
        // A square of triangles is taller than a pixel.
        for y in top..below.max(top + 1) {
            let pixel = self.camera.pin + Point::new(x, y);
            if picture.contains(pixel) {
                let pixel = &mut self.pixels[(pixel.y * picture.width + pixel.x) as usize];
                *pixel = pixel.max(density);
            }
        }
    }
}
