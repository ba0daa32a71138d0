//! Tiles of bit planes: 56x56 cells in the middle of a 64x64 window.
//!
//! The rim of four cells is stored empty, so filling it from the neighbors is a shift and an or.
//! It is then deep enough for four generations at range 1, and two at range 2.

use cellarium_core::pattern::Block;
use cellarium_core::topology::Seam;
use cellarium_core::{Point, Rect, State};
use fearless_simd::prelude::*;
use fearless_simd::{Simd, u8x64, u64x8};

use super::calls::Call;
use super::changes::Changes;
use super::edge::Edge;
use super::layout::{FEW_STATES, Layout, Shape};
use super::map::NOWHERE;
use super::pass::{Pass, Share, Worker};
use super::read::row_cells;
use super::spot::Spot;
use crate::Error;
use crate::hints::prefetch;
use crate::kernel::{BitKernel, Leaf, Line, Phase, Window};

const RIM: usize = 4;
const WIDTH: usize = 64 - 2 * RIM;
const HEIGHT: usize = Window::ROWS - 2 * RIM;
const COLUMNS: u64 = ((1 << WIDTH) - 1) << RIM;

/// Where a window starts, from its tile's top-left cell.
const CORNER: Point = Point::new(-(RIM as i64), -(RIM as i64));

/// When a buffer has more lines than this, tiles are fetched [`LEAD`] turns before they are due.
const CACHED_LINES: usize = 1 << 17;
const LEAD: usize = 4;

/// The cells that a tile owns.
const OWNED: Window = {
    let (mut window, mut y) = (Window([Line([0; 8]); Window::LINES]), RIM);
    while y < RIM + HEIGHT {
        window.0[y % Window::LINES].0[y / Window::LINES] = COLUMNS;
        y += 1;
    }
    window
};

pub(super) struct BitLayout<S> {
    pub simd: S,
    pub kernel: BitKernel,
}

#[inline(always)]
fn planes(lines: &[Line]) -> &[Window] {
    bytemuck::cast_slice(lines.as_chunks::<{ Window::LINES }>().0)
}

#[inline(always)]
fn planes_mut(lines: &mut [Line]) -> &mut [Window] {
    bytemuck::cast_slice_mut(lines.as_chunks_mut::<{ Window::LINES }>().0)
}

/// The sum of bytes that are each at most 64, so that pairs of them fit in a byte too.
#[inline(always)]
fn total<S: Simd>(counts: u8x64<S>) -> u64 {
    let pairs = u64x8::from_bytes(counts.to_bytes());
    let pairs = (pairs + (pairs >> 8)) & 0x00ff_00ff_00ff_00ff;
    pairs.reduce_sum().wrapping_mul(0x0001_0001_0001_0001) >> 48
}

/// Starts to fetch `count` windows into the cache.
#[inline(always)]
fn fetch(windows: &[Window], first: usize, count: usize) {
    let lines: &[Line] = bytemuck::cast_slice(windows);
    (first * Window::LINES..(first + count) * Window::LINES).for_each(|line| prefetch(lines, line));
}

impl<S: Simd> BitLayout<S> {
    /// Runs a share of a pass. `window` and `leaf` have room for each plane.
    #[inline(always)]
    fn run(&self, share: Share, worker: &mut Worker, window: &mut [Window], leaf: &mut [Leaf]) {
        let Share { pass, calls, to, first } = share;
        let (from, to, count) = (planes(pass.from), planes_mut(to), window.len());
        // Each cover is worked out a turn early, so that the branch on it need not wait.
        let cover = |index: usize| Spot::cover(calls.get(index).map_or(0, |call| call.changes));
        let mut next = cover(0);
        for (index, &Call { slot, .. }) in calls.iter().enumerate() {
            let (spots, used) = std::mem::replace(&mut next, cover(index + 1));
            if pass.from.len() > CACHED_LINES
                && let Some([near, .., far]) = calls.get(index + LEAD..=index + 2 * LEAD)
            {
                // The links come first, since they say what else is needed.
                pass.map.prefetch(far.slot);
                fetch(to, (near.slot as usize - first) * count, count);
                for slot in pass.map.tile(near.slot).links.into_iter().filter(|&it| it != NOWHERE) {
                    fetch(from, slot as usize * count, count);
                    worker.calls.prefetch(slot);
                }
            }
            let tile = pass.map.tile(slot);
            let old = &mut to[(slot as usize - first) * count..][..count];
            let mut changes = 0;
            if used > 0 && tile.edge.is_none() {
                for spot in &spots[..used] {
                    for (plane, leaf) in leaf.iter_mut().enumerate() {
                        *leaf = spot.gather(self.simd, pass.from, &tile.links, (plane, count));
                    }
                    self.kernel.advance(
                        leaf,
                        pass.phase(tile, CORNER + spot.corner()),
                        pass.generations,
                    );
                    for (leaf, old) in leaf.iter().zip(&mut *old) {
                        changes |= spot.replace(self.simd, old, leaf);
                    }
                }
            } else {
                for (plane, window) in window.iter_mut().enumerate() {
                    self.gather(window, &from[plane..], &tile.links, count);
                }
                match &tile.edge {
                    None => self.kernel.advance(window, pass.phase(tile, CORNER), pass.generations),
                    Some(edge) => {
                        self.advance_at_edge(window, edge, pass, pass.phase(tile, CORNER))
                    }
                }
                for (window, old) in window.iter().zip(old) {
                    changes |= self.replace(old, window);
                }
            }
            worker.calls.announce(tile, changes);
        }
    }

    /// Fills a window from the 3x3 tiles around it.
    #[inline(always)]
    fn gather(&self, window: &mut Window, from: &[Window], links: &[u32; 9], count: usize) {
        let simd = self.simd;
        let tiles = |row: usize| {
            let tile = |column: usize| &from[links[3 * row + column] as usize * count];
            [tile(0), tile(1), tile(2)]
        };
        let join = |[west, center, east]: [&Window; 3], y: usize| {
            center.row(y) | west.row(y) >> WIDTH | east.row(y) << WIDTH
        };
        let (north, [west, center, east], south) = (tiles(0), tiles(1), tiles(2));
        let first_lane = u64x8::load_array(simd, [!0, 0, 0, 0, 0, 0, 0, 0]);
        let last_lane = u64x8::load_array(simd, [0, 0, 0, 0, 0, 0, 0, !0]);
        for (index, line) in window.0.iter_mut().enumerate() {
            let mut rows = u64x8::load_array_ref(simd, &center.0[index].0)
                | u64x8::load_array_ref(simd, &west.0[index].0) >> WIDTH as u32
                | u64x8::load_array_ref(simd, &east.0[index].0) << WIDTH as u32;
            if index < RIM {
                rows |= first_lane & join(north, index + HEIGHT);
            }
            if index + RIM >= Window::LINES {
                rows |= last_lane & join(south, 7 * Window::LINES + index - HEIGHT);
            }
            rows.store_array(&mut line.0);
        }
    }

    /// Brings in the cells that stand beyond the grid's edge, advances, and clears what is outside.
    #[inline(always)]
    fn advance_at_edge(&self, window: &mut [Window], edge: &Edge, pass: &Pass, phase: Phase) {
        for (source, runs) in edge.sources(pass.map) {
            let source = &planes(pass.from)[source * window.len()..];
            for (window, source) in window.iter_mut().zip(source) {
                for run in runs {
                    let (from, to) = (run.from(RIM), run.to(RIM));
                    let cells = source.row(from.1) >> from.0 & u64::MAX >> (64 - run.length);
                    *window.row_mut(to.1) |= cells << to.0;
                }
            }
        }
        let inside = edge.inside.shift(Point::new(RIM as i64, RIM as i64));
        let columns = (u64::MAX >> (64 - inside.width)) << inside.x;
        let lanes = u64x8::load_array(self.simd, [0, 1, 2, 3, 4, 5, 6, 7]) * Window::LINES as u64;
        // Nothing may be born beyond a dead edge even for a generation.
        let at_once = if pass.seam == Seam::Dead { 1 } else { pass.generations };
        for done in 0..pass.generations / at_once {
            self.kernel.advance(window, phase.after(done, pass.period), at_once);
            for plane in window.iter_mut() {
                for (index, line) in (0..).zip(&mut plane.0) {
                    let rows = u64x8::load_array_ref(self.simd, &line.0) & columns;
                    let kept = (lanes + index - inside.y as u64).simd_lt(inside.height as u64);
                    kept.select(rows, u64x8::splat(self.simd, 0)).store_array(&mut line.0);
                }
            }
        }
    }

    /// Stores the owned part of `new`, and says where that changed the tile.
    #[inline(always)]
    fn replace(&self, old: &mut Window, new: &Window) -> Changes {
        let simd = self.simd;
        let mut changes = u64x8::splat(simd, 0);
        for index in 0..Window::LINES {
            let rows = u64x8::load_array_ref(simd, &new.0[index].0)
                & u64x8::load_array(simd, OWNED.0[index].0);
            changes |= rows ^ u64x8::load_array_ref(simd, &old.0[index].0);
            rows.store_array(&mut old.0[index].0);
        }
        // A lane holds eight rows that follow one another, so each byte is a block.
        !changes.to_bytes().simd_eq(0).to_bitmask()
    }

    /// A set bit for each non-zero cell.
    #[inline(always)]
    fn non_zero(&self, tile: &[Line]) -> Window {
        let (mut occupied, higher) = (planes(tile)[0], &planes(tile)[1..]);
        for plane in higher {
            for (all, line) in occupied.0.iter_mut().zip(&plane.0) {
                all.0 =
                    *(u64x8::load_array(self.simd, all.0) | u64x8::load_array(self.simd, line.0));
            }
        }
        occupied
    }

    /// A set bit for each row that is not empty.
    #[inline(always)]
    fn rows_used(&self, window: &Window) -> u64 {
        let mut rows = u64x8::splat(self.simd, 0);
        let mut bits = u64x8::from_fn(self.simd, |lane| 1 << (lane * Window::LINES));
        for line in &window.0 {
            rows = u64x8::load_array_ref(self.simd, &line.0).simd_eq(0).select(rows, rows | bits);
            bits <<= 1;
        }
        rows.reduce_sum()
    }
}

impl<S: Simd> Layout for BitLayout<S> {
    fn shape(&self) -> Shape {
        let lines = self.kernel.planes() * Window::LINES;
        Shape {
            width: WIDTH as i64,
            height: HEIGHT as i64,
            lines,
            stride: RIM as u32 / self.kernel.range,
        }
    }

    fn advance(&self, share: Share, worker: &mut Worker) -> Result<(), Error> {
        self.simd.vectorize(
            #[inline(always)]
            || match self.kernel.planes() {
                1 => self.run(share, worker, &mut [Window::default()], &mut [Leaf::default()]),
                planes => {
                    let (mut window, mut leaf) = ([Window::default(); 8], [Leaf::default(); 8]);
                    self.run(share, worker, &mut window[..planes], &mut leaf[..planes]);
                }
            },
        );
        Ok(())
    }

    fn note_work(&mut self, generations: u64) -> bool {
        self.kernel.note_work(generations)
    }

    fn occupied(&self, tile: &[Line]) -> Changes {
        self.simd.vectorize(
            #[inline(always)]
            || self.replace(&mut Window::default(), &self.non_zero(tile)),
        )
    }

    fn locate(&self, at: Point) -> Changes {
        1 << ((at.y as usize + RIM) / 8 * 8 + (at.x as usize + RIM) / 8)
    }

    fn count(&self, tile: &[Line]) -> u64 {
        self.simd.vectorize(
            #[inline(always)]
            || {
                let (first, higher) = (&planes(tile)[0], &planes(tile)[1..]);
                let mut counts = u8x64::splat(self.simd, 0);
                for index in 0..Window::LINES {
                    let line = |plane: &Window| u64x8::load_array_ref(self.simd, &plane.0[index].0);
                    let mut cells = line(first);
                    for plane in higher {
                        cells |= line(plane);
                    }
                    counts += cells.to_bytes().count_ones();
                }
                total(counts)
            },
        )
    }

    fn tally(&self, tile: &[Line], counts: &mut [u64]) {
        if counts.len() == 2 {
            counts[1] += self.count(tile);
            return;
        }
        if counts.len() > FEW_STATES {
            return self.rows(tile, &mut |start, planes| {
                row_cells(start, planes).for_each(|(_, state)| counts[usize::from(state)] += 1);
            });
        }
        self.simd.vectorize(
            #[inline(always)]
            || {
                for (state, count) in counts.iter_mut().enumerate().skip(1) {
                    let mut equal = [u64x8::splat(self.simd, u64::MAX); Window::LINES];
                    for (bit, plane) in planes(tile).iter().enumerate() {
                        let flip = (state as u64 >> bit & 1).wrapping_sub(1);
                        for (equal, line) in equal.iter_mut().zip(&plane.0) {
                            *equal &= u64x8::load_array_ref(self.simd, &line.0) ^ flip;
                        }
                    }
                    let mut counts = u8x64::splat(self.simd, 0);
                    for line in equal {
                        counts += line.to_bytes().count_ones();
                    }
                    *count += total(counts);
                }
            },
        );
    }

    fn extent(&self, tile: &[Line]) -> Option<Rect> {
        let (columns, rows) = self.simd.vectorize(
            #[inline(always)]
            || {
                let occupied = self.non_zero(tile);
                let words = occupied.0.iter().flat_map(|line| line.0);
                (words.fold(0, |all, row| all | row), self.rows_used(&occupied))
            },
        );
        let start = |bits: u64| i64::from(bits.trailing_zeros()) - RIM as i64;
        let length = |bits: u64| i64::from(bits.ilog2() + 1 - bits.trailing_zeros());
        (rows != 0).then(|| Rect::new(start(columns), start(rows), length(columns), length(rows)))
    }

    fn rows(&self, tile: &[Line], visit: &mut dyn FnMut(Point, &[u64])) {
        let used = self.simd.vectorize(
            #[inline(always)]
            || self.rows_used(&self.non_zero(tile)),
        );
        let (planes, mut words) = (planes(tile), [0; 8]);
        for y in cellarium_core::pattern::set_bits(used) {
            words
                .iter_mut()
                .zip(planes)
                .for_each(|(word, plane)| *word = plane.row(y as usize) >> RIM);
            visit(Point::new(0, i64::from(y) - RIM as i64), &words[..planes.len()]);
        }
    }

    fn get(&self, tile: &[Line], at: Point) -> State {
        let (x, y) = (at.x as usize + RIM, at.y as usize + RIM);
        planes(tile)
            .iter()
            .rev()
            .fold(0, |state, plane| state << 1 | (plane.row(y) >> x & 1) as State)
    }

    fn set(&self, tile: &mut [Line], at: Point, state: State) {
        let (x, y) = (at.x as usize + RIM, at.y as usize + RIM);
        let put = |plane: &mut Window, bit: State| {
            *plane.row_mut(y) = plane.row(y) & !(1 << x) | u64::from(bit) << x
        };
        match planes_mut(tile) {
            [only] => put(only, state),
            planes => (0..).zip(planes).for_each(|(bit, plane)| put(plane, state >> bit & 1)),
        }
    }

    fn add_block(&self, tile: &mut [Line], corner: Point, block: &Block) {
        for (plane, cells) in planes_mut(tile).iter_mut().zip(block.0) {
            for (y, byte) in (corner.y..).zip(cells.to_le_bytes()) {
                if (0..HEIGHT as i64).contains(&y) {
                    // What goes around an end of the word lands in the rim.
                    let row = u64::from(byte).rotate_left((corner.x + RIM as i64) as u32);
                    *plane.row_mut(y as usize + RIM) |= row & COLUMNS;
                }
            }
        }
    }
}
