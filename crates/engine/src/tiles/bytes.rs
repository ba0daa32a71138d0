//! Reading tiles that have a byte per cell.

use cellarium_core::{Point, Rect, State};
use fearless_simd::prelude::*;
use fearless_simd::{Simd, u8x64};

use super::layout::FEW_STATES;
use crate::kernel::Line;

pub(super) const LINE: usize = size_of::<Line>();

pub(super) fn cells(tile: &[Line]) -> &[State] {
    bytemuck::cast_slice(tile)
}

pub(super) fn cells_mut(tile: &mut [Line]) -> &mut [State] {
    bytemuck::cast_slice_mut(tile)
}

/// Calls `visit` with the bit planes of a line of cells that are not all empty.
#[inline(always)]
pub(super) fn planes_of<S: Simd>(line: u8x64<S>, visit: impl FnOnce(&[u64])) {
    let (mut planes, used) = ([0; 8], line.reduce_max().ilog2() as usize + 1);
    for (bit, plane) in planes[..used].iter_mut().enumerate() {
        *plane = !(line & (1u8 << bit)).simd_eq(0).to_bitmask();
    }
    visit(&planes[..used]);
}

/// Adds the cells of a tile of bytes to the count of each state.
pub(super) fn tally_bytes<S: Simd>(simd: S, tile: &[Line], counts: &mut [u64]) {
    if counts.len() > FEW_STATES {
        // Neighbors are often equal, and each would wait for the last one's count. So they take turns.
        let mut parts = [[0u32; 256]; 4];
        for four in cells(tile).as_chunks::<4>().0 {
            parts.iter_mut().zip(four).for_each(|(part, &state)| part[usize::from(state)] += 1);
        }
        for part in parts {
            counts.iter_mut().zip(part).for_each(|(all, some)| *all += u64::from(some));
        }
        return;
    }
    simd.vectorize(
        #[inline(always)]
        || {
            for (state, count) in (0u8..).zip(counts).skip(1) {
                for line in cells(tile).as_chunks().0 {
                    let equal = u8x64::load_array_ref(simd, line).simd_eq(state);
                    *count += u64::from(equal.to_bitmask().count_ones());
                }
            }
        },
    );
}

/// The form of a square tile: rows of `pitch` bytes, in which an empty `rim` lies around the cells.
pub(super) struct ByteSquare<S> {
    pub simd: S,
    pub pitch: usize,
    pub rim: usize,
}

impl<S: Simd> ByteSquare<S> {
    /// Calls `visit` with the start, the cells and the non-zero columns of each line that has any.
    #[inline(always)]
    fn lines(&self, tile: &[Line], mut visit: impl FnMut(Point, u8x64<S>, u64)) {
        self.simd.vectorize(
            #[inline(always)]
            || {
                for (y, row) in (-(self.rim as i64)..).zip(cells(tile).chunks(self.pitch)) {
                    for x in (0..self.pitch).step_by(LINE) {
                        let line = u8x64::from_slice(self.simd, &row[x..x + LINE]);
                        let used = !line.simd_eq(0).to_bitmask();
                        if used != 0 {
                            visit(Point::new(x as i64 - self.rim as i64, y), line, used);
                        }
                    }
                }
            },
        );
    }

    pub fn index(&self, at: Point) -> usize {
        (at.y as usize + self.rim) * self.pitch + at.x as usize + self.rim
    }

    pub fn count(&self, tile: &[Line]) -> u64 {
        let mut count = 0;
        self.lines(tile, |_, _, used| count += u64::from(used.count_ones()));
        count
    }

    pub fn extent(&self, tile: &[Line]) -> Option<Rect> {
        let mut extent: Option<Rect> = None;
        self.lines(tile, |start, _, used| {
            let (first, last) = (i64::from(used.trailing_zeros()), i64::from(used.ilog2()));
            let piece = Rect::new(start.x + first, start.y, last + 1 - first, 1);
            extent = Some(extent.map_or(piece, |extent| extent.union(piece)));
        });
        extent
    }

    pub fn rows(&self, tile: &[Line], visit: &mut dyn FnMut(Point, &[u64])) {
        self.lines(
            tile,
            #[inline(always)]
            |start, line, _| planes_of(line, |planes| visit(start, planes)),
        );
    }
}
