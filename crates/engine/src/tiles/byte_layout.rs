//! Tiles with a byte per cell: a square window, with an empty rim as deep as the rule's range.
//!
//! Away from a grid's edges, a tile computes only the rows near the changes that it sees, and a kernel may skip the
//! columns that are far from them. So an ant costs a small part of a tile.

use std::ops::Range;

use cellarium_core::topology::Size;
use cellarium_core::{Point, Rect, Rule, State};
use fearless_simd::prelude::*;
use fearless_simd::{Level, Simd, u8x64};

use super::bytes::{ByteSquare, LINE, cells, cells_mut, tally_bytes};
use super::calls::Call;
use super::changes::{Changes, Cuts, EVERYWHERE};
use super::edge::Edge;
use super::layout::{Layout, Shape, within};
use super::pass::{Pass, Share, Worker};
use crate::Error;
use crate::hints::prefetch;
use crate::kernel::{ByteKernel, Line};

/// Tiles are walked down a column of lines, which the processor does not foresee. So each line is
/// fetched this many rows early.
const LEAD: usize = 12;

pub(super) struct ByteLayout<S> {
    simd: S,
    kernel: ByteKernel,
    bytes: ByteSquare<S>,
    /// The side of the window: a whole number of lines.
    pitch: usize,
    rim: usize,
    /// The side of the square that the tile owns.
    side: usize,
    fills_space: bool,
    cuts: Cuts,
    /// For each line of a row, what its columns are.
    columns: Vec<Columns>,
}

/// Sets of the 64 columns of a line, as bits.
#[derive(Clone, Copy)]
struct Columns {
    west_rim: u64,
    east_rim: u64,
    /// Those in each column of blocks.
    blocks: [u64; 8],
}

/// A wider window wastes less on its rim; a narrower one sleeps more and stays in the cache.
/// On a grid of few tiles, a slightly wider one may also spare a column that is mostly empty.
fn pitch(rim: usize, grid: Size) -> usize {
    let least = (8 * rim).min(4 * rim + 256).next_multiple_of(LINE);
    let Size { width: Some(width), height: Some(height) } = grid else { return least };
    let computed = |&pitch: &usize| {
        let tiles = |cells: u32| (cells as usize).div_ceil(pitch - 2 * rim) as u128;
        tiles(width) * pitch as u128 * (u128::from(height) + tiles(height) * 2 * rim as u128)
    };
    (least..=least + least / 3).step_by(LINE).min_by_key(computed).unwrap_or(least)
}

impl<S: Simd> ByteLayout<S> {
    pub(super) fn new(simd: S, rule: &Rule, grid: Size, level: Level) -> ByteLayout<S> {
        let rim = rule.range() as usize;
        let pitch = pitch(rim, grid);
        let side = pitch - 2 * rim;
        let cuts = Cuts::new(pitch, rim);
        let columns = (0..pitch / LINE).map(|line| Columns {
            west_rim: within(line, &(0..rim)),
            east_rim: within(line, &(side + rim..pitch)),
            blocks: std::array::from_fn(|block| within(line, &cuts.block(block))),
        });
        let kernel = ByteKernel::new(rule, pitch, level);
        ByteLayout {
            simd,
            kernel,
            bytes: ByteSquare { simd, pitch, rim },
            pitch,
            rim,
            side,
            fills_space: rule.fills_space(),
            cuts,
            columns: columns.collect(),
        }
    }

    #[inline(always)]
    fn load(&self, cells: &[State], start: usize) -> u8x64<S> {
        u8x64::from_slice(self.simd, &cells[start..start + LINE])
    }

    /// 255 in the columns of a set, and 0 in the others.
    #[inline(always)]
    fn mask(&self, columns: u64) -> u8x64<S> {
        let (all, none) = (u8x64::splat(self.simd, 255), u8x64::splat(self.simd, 0));
        fearless_simd::mask8x64::from_bitmask(self.simd, columns).select(all, none)
    }

    fn stored<'a>(&self, pass: &Pass<'a>, slot: usize) -> &'a [State] {
        &cells(pass.from)[slot * self.pitch * self.pitch..][..self.pitch * self.pitch]
    }

    /// Fills some rows of a window from the 3x3 tiles around it.
    #[inline(always)]
    fn gather(&self, window: &mut [State], wanted: &Range<usize>, links: &[u32; 9], pass: &Pass) {
        let (pitch, rim, side) = (self.pitch, self.rim, self.side);
        // For the tiles above, beside and below: their first row to copy, where it goes, and how many.
        let bands = [(side, 0, rim), (rim, rim, side), (rim, side + rim, rim)];
        for (links, (from, to, rows)) in links.as_chunks::<3>().0.iter().zip(bands) {
            let rows = wanted.start.saturating_sub(to)..rows.min(wanted.end.saturating_sub(to));
            let [west, center, east] = links.map(|slot| self.stored(pass, slot as usize));
            for (x, columns) in (0..).step_by(LINE).zip(&self.columns) {
                let (west_rim, east_rim) =
                    (self.mask(columns.west_rim), self.mask(columns.east_rim));
                for row in rows.clone() {
                    let start = (from + row) * pitch + x;
                    let mut line = self.load(center, start);
                    prefetch(center, start + LEAD * pitch);
                    if columns.west_rim != 0 {
                        line |= self.load(west, start + side) & west_rim;
                        prefetch(west, start + side + LEAD * pitch);
                    }
                    if columns.east_rim != 0 {
                        line |= self.load(east, start - side) & east_rim;
                        prefetch(east, start - side + LEAD * pitch);
                    }
                    line.store_slice(&mut window[(to + row) * pitch + x..][..LINE]);
                }
            }
        }
    }

    /// Brings in the cells that stand beyond the grid's edge.
    fn add_ghosts(&self, window: &mut [State], edge: &Edge, pass: &Pass) {
        for (source, runs) in edge.sources(pass.map) {
            let source = self.stored(pass, source);
            for run in runs {
                let (from, to, length) = (run.from(self.rim), run.to(self.rim), run.length.into());
                window[to.1 * self.pitch + to.0..][..length]
                    .copy_from_slice(&source[from.1 * self.pitch + from.0..][..length]);
            }
        }
    }

    /// Of some rows of a window, those that the kernel must see: those that can come alive, with all that they see.
    #[inline(always)]
    fn needed_rows(&self, window: &[State], rows: Range<usize>) -> Range<usize> {
        let is_live = |&y: &usize| {
            let row = &window[y * self.pitch..][..self.pitch];
            self.fills_space || row.iter().fold(0, |all, state| all | state) != 0
        };
        let Some(first) = rows.clone().find(is_live) else { return 0..0 };
        let (last, reach) = (rows.clone().rfind(is_live).unwrap_or(first), 2 * self.rim + 1);
        first.saturating_sub(reach).max(rows.start)..rows.end.min(last + 1 + reach)
    }

    /// Stores some columns and rows of `new`, and says where that changed the tile.
    #[inline(always)]
    fn replace(
        &self,
        old: &mut [State],
        new: &[State],
        [across, down]: [Range<usize>; 2],
    ) -> Changes {
        let mut map = 0;
        for (index, columns) in self.columns.iter().enumerate() {
            let kept = self.mask(within(index, &across));
            for block_row in 0..8 {
                let (rows, mut changes) = (self.cuts.block(block_row), u8x64::splat(self.simd, 0));
                for y in rows.start.max(down.start)..rows.end.min(down.end) {
                    let start = y * self.pitch + index * LINE;
                    let before = self.load(old, start);
                    let change = (self.load(new, start) ^ before) & kept;
                    changes |= change;
                    prefetch(old, start + LEAD * self.pitch);
                    (before ^ change).store_slice(&mut old[start..start + LINE]);
                }
                let changed = !changes.simd_eq(0).to_bitmask();
                if changed != 0 {
                    for (block, columns) in (8 * block_row..).zip(columns.blocks) {
                        map |= Changes::from(changed & columns != 0) << block;
                    }
                }
            }
        }
        map
    }
}

impl<S: Simd> Layout for ByteLayout<S> {
    fn shape(&self) -> Shape {
        let side = self.side as i64;
        Shape { width: side, height: side, lines: self.pitch * self.pitch / LINE, stride: 1 }
    }

    fn advance(&self, share: Share, worker: &mut Worker) -> Result<(), Error> {
        let (Share { pass, calls, to, first }, lines) = (share, self.shape().lines);
        worker.windows.resize(2 * lines, Line::default());
        self.simd.vectorize(
            #[inline(always)]
            || {
                for &Call { slot, changes } in calls {
                    // One tile can be long work at a long range or under a plugin.
                    pass.cancel.check()?;
                    let (tile, pitch, rim) = (pass.map.tile(slot), self.pitch, self.rim);
                    let (window, next) = cells_mut(&mut worker.windows).split_at_mut(lines * LINE);
                    let [mut across, mut down] =
                        self.cuts.affected(if tile.edge.is_some() { EVERYWHERE } else { changes });
                    let mut seen = down.start - rim..down.end + rim;
                    self.gather(window, &seen, &tile.links, pass);
                    if let Some(edge) = &tile.edge {
                        self.add_ghosts(window, edge, pass);
                        across.end = across.end.min(rim + edge.inside.right() as usize);
                        down.end = down.end.min(rim + edge.inside.bottom() as usize);
                        seen.end = down.end.max(rim + 2) + rim;
                    }
                    let needed = self.needed_rows(window, seen);
                    let used = needed.start * pitch..needed.end * pitch;
                    if !needed.is_empty() {
                        let corner = Point::new(-(rim as i64), needed.start as i64 - rim as i64);
                        pass.locate(tile, corner, &mut worker.scratch);
                        if pitch == LINE {
                            worker.scratch.unwanted = !within(0, &across).rotate_right(rim as u32);
                        }
                        self.kernel.step(
                            &window[used.clone()],
                            &mut next[used],
                            pass.phase(tile, corner),
                            &mut worker.scratch,
                        )?;
                    }
                    for y in
                        down.clone().filter(|&y| y < needed.start + rim || y + rim >= needed.end)
                    {
                        next[y * pitch..][..pitch].fill(0);
                    }
                    let old = cells_mut(&mut to[(slot as usize - first) * lines..][..lines]);
                    worker.calls.announce(tile, self.replace(old, next, [across, down]));
                }
                Ok(())
            },
        )
    }

    fn occupied(&self, tile: &[Line]) -> Changes {
        self.extent(tile).map_or(0, |extent| self.cuts.map(extent))
    }

    fn locate(&self, at: Point) -> Changes {
        self.cuts.map(Rect::new(at.x, at.y, 1, 1))
    }

    fn count(&self, tile: &[Line]) -> u64 {
        self.bytes.count(tile)
    }

    fn tally(&self, tile: &[Line], counts: &mut [u64]) {
        tally_bytes(self.bytes.simd, tile, counts);
    }

    fn extent(&self, tile: &[Line]) -> Option<Rect> {
        self.bytes.extent(tile)
    }

    fn rows(&self, tile: &[Line], visit: &mut dyn FnMut(Point, &[u64])) {
        self.bytes.rows(tile, visit);
    }

    fn get(&self, tile: &[Line], at: Point) -> State {
        cells(tile)[self.bytes.index(at)]
    }

    fn set(&self, tile: &mut [Line], at: Point, state: State) {
        cells_mut(tile)[self.bytes.index(at)] = state;
    }
}
