//! Tiles for boxes and diamonds of long range: a byte per cell, with no rim.
//!
//! At such a range a tile sees many times its own area, and most of that is empty. So each tile keeps the
//! box around its cells. Only those boxes are copied into a window and counted, and only the cells
//! within range of them are worked out.

use cellarium_core::{Point, Rect, Rule, State};
use fearless_simd::prelude::*;
use fearless_simd::{Simd, u8x64};

use super::bytes::{ByteSquare, LINE, cells, cells_mut, tally_bytes};
use super::calls::Call;
use super::changes::{Changes, of_square};
use super::layout::{Layout, Shape};
use super::map::Tile;
use super::pass::{Pass, Share, Worker};
use crate::Error;
use crate::kernel::{Area, Job, Line, RollingKernel};

/// The least side of a tile. Each tile sums the columns beyond its sides again, which a smaller one would not repay.
const LEAST_SIDE: usize = 512;

pub(super) struct WideLayout<S> {
    kernel: RollingKernel,
    bytes: ByteSquare<S>,
    side: usize,
    range: usize,
    /// The range, rounded up to whole lines.
    margin: usize,
}

/// A box that holds all of a tile's cells. It is kept in the tile's last line.
fn kept_box(tile: &[Line]) -> Option<Rect> {
    let [x, y, width, height, ..] = tile[tile.len() - 1].0.map(|word| word as i64);
    (width > 0).then(|| Rect::new(x, y, width, height))
}

fn keep_box(tile: &mut [Line], area: Option<Rect>) {
    let Rect { x, y, width, height } = area.unwrap_or_default();
    tile[tile.len() - 1].0 = [x, y, width, height, 0, 0, 0, 0].map(|word| word as u64);
}

/// The area, widened to whole lines.
fn whole_lines(area: Rect) -> Rect {
    let (left, right) =
        (area.x & -(LINE as i64), (area.right() + LINE as i64 - 1) & -(LINE as i64));
    Rect { x: left, width: right - left, ..area }
}

/// Where each row of an area is, in rows of `pitch` cells.
fn rows_of(area: Rect, pitch: usize) -> impl Iterator<Item = std::ops::Range<usize>> {
    (area.y..area.bottom()).map(move |y| {
        y as usize * pitch + area.x as usize..y as usize * pitch + area.right() as usize
    })
}

fn join(area: Option<Rect>, more: Rect) -> Option<Rect> {
    Some(area.map_or(more, |area| area.union(more)))
}

impl<S: Simd> WideLayout<S> {
    pub(super) fn new(simd: S, rule: &Rule, kernel: RollingKernel) -> WideLayout<S> {
        let range = rule.range() as usize;
        let margin = range.next_multiple_of(LINE);
        let side = LEAST_SIDE.max(2 * margin);
        WideLayout { kernel, bytes: ByteSquare { simd, pitch: side, rim: 0 }, side, range, margin }
    }

    fn pitch(&self) -> usize {
        self.side + 2 * self.margin
    }

    fn in_window(&self, area: Rect) -> Rect {
        area.shift(Point::new(self.margin as i64, self.margin as i64))
    }

    fn stored<'a>(&self, pass: &Pass<'a>, slot: usize) -> &'a [Line] {
        &pass.from[slot * self.shape().lines..][..self.shape().lines]
    }

    /// Copies the cells that the `owned` part of a tile sees into the window, and gives the box that they are in.
    fn gather(&self, window: &mut [State], tile: &Tile, owned: Rect, pass: &Pass) -> Option<Rect> {
        let seen = owned.grow(self.range as i64);
        let pieces = (0..9).zip(tile.links).filter_map(|(place, slot)| {
            let (source, side) = (self.stored(pass, slot as usize), self.side as i64);
            let corner = Point::new((place % 3 - 1) * side, (place / 3 - 1) * side);
            Some((cells(source), corner, kept_box(source)?.shift(corner).intersection(seen)?))
        });
        let ghosts = || tile.edge.iter().flat_map(|edge| edge.sources(pass.map));
        let used = match ghosts().next() {
            Some(_) => seen,
            None => pieces.clone().map(|piece| piece.2).reduce(Rect::union)?,
        };
        rows_of(self.in_window(whole_lines(used)), self.pitch())
            .for_each(|row| window[row].fill(0));
        for (source, corner, area) in pieces {
            for (to, from) in rows_of(self.in_window(area), self.pitch())
                .zip(rows_of(area.shift(-corner), self.side))
            {
                window[to].copy_from_slice(&source[from]);
            }
        }
        for (source, runs) in ghosts() {
            let source = cells(self.stored(pass, source));
            for run in runs {
                let (from, to, length) = (run.from(0), run.to(self.margin), run.length.into());
                window[to.1 * self.pitch() + to.0..][..length]
                    .copy_from_slice(&source[from.1 * self.side + from.0..][..length]);
            }
        }
        Some(used)
    }

    /// Copies an area of whole lines from `new` to `old`, which is empty outside it, and says where that changed the tile.
    #[inline(always)]
    fn replace(&self, old: &mut [Line], new: &[State], area: Rect) -> Changes {
        let (mut occupied, mut changed) = (None, None);
        for (y, row) in (area.y..).zip(rows_of(area, self.side)) {
            let lines = cells_mut(old)[row.clone()]
                .as_chunks_mut()
                .0
                .iter_mut()
                .zip(new[row].as_chunks().0);
            for (x, (old, new)) in (area.x..).step_by(LINE).zip(lines) {
                let [before, after] = [&*old, new].map(
                    #[inline(always)]
                    |line| u8x64::load_array_ref(self.bytes.simd, line),
                );
                let line = Rect::new(x, y, LINE as i64, 1);
                if !after.simd_eq(0).all_true() {
                    occupied = join(occupied, line);
                }
                if !after.simd_eq(before).all_true() {
                    (*old, changed) = (*new, join(changed, line));
                }
            }
        }
        keep_box(old, occupied);
        changed.map_or(0, |changed| of_square(changed, self.side, self.range))
    }

    fn square<'a>(&self, tile: &'a [Line]) -> &'a [Line] {
        &tile[..tile.len() - 1]
    }
}

impl<S: Simd> Layout for WideLayout<S> {
    fn shape(&self) -> Shape {
        let side = self.side as i64;
        Shape { width: side, height: side, lines: self.side * self.side / LINE + 1, stride: 1 }
    }

    fn advance(
        &self,
        Share { pass, calls, to, first }: Share,
        worker: &mut Worker,
    ) -> Result<(), Error> {
        let (Shape { width, height, lines, .. }, window_cells) =
            (self.shape(), self.pitch().pow(2));
        worker.windows.resize(window_cells / LINE + lines, Line::default());
        let (window, next) = cells_mut(&mut worker.windows).split_at_mut(window_cells);
        for &Call { slot, .. } in calls {
            pass.cancel.check()?;
            let (tile, old) =
                (pass.map.tile(slot), &mut to[(slot as usize - first) * lines..][..lines]);
            let whole = Rect::new(0, 0, width, height);
            let owned = tile
                .edge
                .as_ref()
                .and_then(|edge| edge.inside.intersection(whole))
                .unwrap_or(whole);
            let used = self.gather(window, tile, owned, pass);
            let judged = used.and_then(|used| used.grow(self.range as i64).intersection(owned));
            let Some(written) =
                judged.into_iter().chain(kept_box(old)).reduce(Rect::union).map(whole_lines)
            else {
                continue;
            };
            rows_of(written, self.side).for_each(|row| next[row].fill(0));
            if let Some((used, judged)) = used.zip(judged) {
                let area = |area: Rect| {
                    let area = self.in_window(whole_lines(area));
                    Area {
                        rows: area.y as usize..area.bottom() as usize,
                        columns: area.x as usize..area.right() as usize,
                    }
                };
                let (own, side, margin) =
                    (cells(self.stored(pass, slot as usize)), self.side, self.margin);
                let mut job =
                    Job { window, side, margin, used: area(used), judged: area(judged), own, next };
                self.kernel.step(&mut job, pass.time, &mut worker.scratch);
                // The last line of each row may reach beyond the grid.
                let beyond = Rect {
                    x: judged.right(),
                    width: whole_lines(judged).right() - judged.right(),
                    ..judged
                };
                rows_of(beyond, side).for_each(|row| next[row].fill(0));
            }
            let changes = self.bytes.simd.vectorize(
                #[inline(always)]
                || self.replace(old, next, written),
            );
            worker.calls.announce(tile, changes);
        }
        Ok(())
    }

    fn occupied(&self, tile: &[Line]) -> Changes {
        self.extent(tile).map_or(0, |extent| of_square(extent, self.side, self.range))
    }

    fn locate(&self, at: Point) -> Changes {
        of_square(Rect::new(at.x, at.y, 1, 1), self.side, self.range)
    }

    fn count(&self, tile: &[Line]) -> u64 {
        self.bytes.count(self.square(tile))
    }

    fn tally(&self, tile: &[Line], counts: &mut [u64]) {
        tally_bytes(self.bytes.simd, self.square(tile), counts);
    }

    fn extent(&self, tile: &[Line]) -> Option<Rect> {
        self.bytes.extent(self.square(tile))
    }

    fn rows(&self, tile: &[Line], visit: &mut dyn FnMut(Point, &[u64])) {
        self.bytes.rows(self.square(tile), visit);
    }

    fn get(&self, tile: &[Line], at: Point) -> State {
        cells(tile)[self.bytes.index(at)]
    }

    fn set(&self, tile: &mut [Line], at: Point, state: State) {
        cells_mut(tile)[self.bytes.index(at)] = state;
        keep_box(tile, join(kept_box(tile), Rect::new(at.x, at.y, 1, 1)));
    }
}
