//! Tiles for rules on a line: a stretch of one row, with a byte per cell.
//!
//! A square tile would spend all but one of its rows on nothing.

use cellarium_core::pattern::Block;
use cellarium_core::topology::Seam;
use cellarium_core::{Point, Rect, Rule, State, Transition};
use fearless_simd::prelude::*;
use fearless_simd::{Level, Simd, u8x64};

use super::bytes::{planes_of, tally_bytes};
use super::calls::Call;
use super::changes::{Changes, level, of_row};
use super::layout::{Layout, Shape};
use super::pass::{Share, Worker};
use crate::Error;
use crate::hints::prefetch;
use crate::kernel::{ByteKernel, Line};

const LINE: usize = size_of::<Line>();
/// A longer tile would spend less on scheduling, and more on the space around a small pattern.
const WIDTH: usize = 1024;
/// The generations in a pass. The same periods then sleep as on bit planes.
const STRIDE: usize = 4;

pub(super) struct ByteRowLayout<S> {
    simd: S,
    kernel: ByteKernel,
    /// How far a cell's influence reaches in a pass.
    rim: usize,
}

/// Whether the rule reads only a cell's own row, and its kernel can do without others.
pub(super) fn suits(rule: &Rule) -> bool {
    let is_level = |phase: &Transition| match phase.without_table(rule.states()) {
        Transition::Range(_) | Transition::Sums(_) | Transition::Function(_) => false,
        other => other.offsets().iter().all(|at| at.y == 0),
    };
    rule.lattice().geometry().dimensions == 1
        && 2 * STRIDE * rule.range() as usize <= WIDTH
        && rule.phases().iter().all(is_level)
}

impl<S: Simd> ByteRowLayout<S> {
    pub(super) fn new(simd: S, rule: &Rule, level: Level) -> ByteRowLayout<S> {
        ByteRowLayout {
            simd,
            kernel: ByteKernel::new(rule, 0, level),
            rim: STRIDE * rule.range() as usize,
        }
    }

    /// Calls `visit` with the start, the cells and the non-zero columns of each line that has any.
    #[inline(always)]
    fn lines(&self, tile: &[Line], mut visit: impl FnMut(i64, u8x64<S>, u64)) {
        self.simd.vectorize(
            #[inline(always)]
            || {
                for (x, line) in (0..).step_by(LINE).zip(tile) {
                    let cells = u8x64::from_slice(self.simd, bytemuck::bytes_of(line));
                    let used = !cells.simd_eq(0).to_bitmask();
                    if used != 0 {
                        visit(x, cells, used);
                    }
                }
            },
        );
    }
}

impl<S: Simd> Layout for ByteRowLayout<S> {
    fn shape(&self) -> Shape {
        Shape { width: WIDTH as i64, height: 1, lines: WIDTH / LINE, stride: STRIDE as u32 }
    }

    fn advance(
        &self,
        Share { pass, calls, to, first }: Share,
        worker: &mut Worker,
    ) -> Result<(), Error> {
        let rim = self.rim;
        let stored =
            |slot: usize| &bytemuck::cast_slice::<_, State>(pass.from)[slot * WIDTH..][..WIDTH];
        worker.windows.resize(4 * WIDTH / LINE, Line::default());
        for &Call { slot, .. } in calls {
            let tile = pass.map.tile(slot);
            // Comparing with what was there comes last, by when it has been fetched.
            let place = (slot as usize - first) * WIDTH / LINE;
            (place..place + WIDTH / LINE).for_each(|line| prefetch(to, line));
            let (mut now, mut next) =
                bytemuck::cast_slice_mut::<_, State>(&mut worker.windows).split_at_mut(2 * WIDTH);
            let [west, center, east] = [3, 4, 5].map(|place| stored(tile.links[place] as usize));
            now[..rim].copy_from_slice(&west[WIDTH - rim..]);
            now[rim..][..WIDTH].copy_from_slice(center);
            now[rim + WIDTH..][..rim].copy_from_slice(&east[..rim]);

            let mut inside = 0..WIDTH + 2 * rim;
            if let Some(edge) = &tile.edge {
                inside = (edge.inside.x + rim as i64) as usize
                    ..(edge.inside.right() + rim as i64) as usize;
                for (source, runs) in edge.sources(pass.map) {
                    for run in runs {
                        let length = run.length.into();
                        now[run.to(rim).0..][..length]
                            .copy_from_slice(&stored(source)[run.from(0).0..][..length]);
                    }
                }
            }
            let width = WIDTH.min(inside.end - rim);
            let used = width.max(LINE) + 2 * rim;
            let corner = Point::new(-(rim as i64), 0);
            pass.locate(tile, corner, &mut worker.scratch);
            for done in 0..pass.generations {
                let phase = pass.phase(tile, corner).after(done, pass.period);
                self.kernel.step(&now[..used], &mut next[..used], phase, &mut worker.scratch)?;
                if pass.seam == Seam::Dead && tile.edge.is_some() {
                    next[..inside.start].fill(0);
                    next[inside.end.min(used)..used].fill(0);
                }
                std::mem::swap(&mut now, &mut next);
            }

            let old: &mut [State] = bytemuck::cast_slice_mut(to);
            let (old, new) =
                (&mut old[(slot as usize - first) * WIDTH..][..width], &now[rim..][..width]);
            let differs = |start: usize, end: usize| {
                (start..end.min(width)).fold(0, |any, x| any | (old[x] ^ new[x])) != 0
            };
            let (west, east) = (differs(0, rim), differs(WIDTH - rim, WIDTH));
            worker.calls.announce(tile, level([west, west || east || old != new, east]));
            old.copy_from_slice(new);
        }
        Ok(())
    }

    fn occupied(&self, tile: &[Line]) -> Changes {
        self.extent(tile).map_or(0, |extent| of_row(extent, WIDTH, self.rim))
    }

    fn locate(&self, at: Point) -> Changes {
        of_row(Rect::new(at.x, 0, 1, 1), WIDTH, self.rim)
    }

    fn count(&self, tile: &[Line]) -> u64 {
        let mut count = 0;
        self.lines(tile, |_, _, used| count += u64::from(used.count_ones()));
        count
    }

    fn tally(&self, tile: &[Line], counts: &mut [u64]) {
        tally_bytes(self.simd, tile, counts);
    }

    fn extent(&self, tile: &[Line]) -> Option<Rect> {
        let (mut left, mut right) = (None, 0);
        self.lines(tile, |x, _, used| {
            left.get_or_insert(x + i64::from(used.trailing_zeros()));
            right = x + i64::from(used.ilog2()) + 1;
        });
        left.map(|left| Rect::new(left, 0, right - left, 1))
    }

    fn rows(&self, tile: &[Line], visit: &mut dyn FnMut(Point, &[u64])) {
        self.lines(
            tile,
            #[inline(always)]
            |x, cells, _| planes_of(cells, |planes| visit(Point::new(x, 0), planes)),
        );
    }

    fn add_block(&self, tile: &mut [Line], corner: Point, block: &Block) {
        let cells: &mut [State] = bytemuck::cast_slice_mut(tile);
        for x in (0..8).filter(|&x| (0..WIDTH as i64).contains(&(corner.x + x))) {
            cells[(corner.x + x) as usize] = block.get(x as u32, -corner.y as u32);
        }
    }

    fn get(&self, tile: &[Line], at: Point) -> State {
        bytemuck::cast_slice(tile)[at.x as usize]
    }

    fn set(&self, tile: &mut [Line], at: Point, state: State) {
        bytemuck::cast_slice_mut(tile)[at.x as usize] = state;
    }
}
