//! Tiles for rules of two states on a line: a stretch of one row, with a bit per cell.
//!
//! The window is the tile's words with one more at each end, which holds the rim.

use cellarium_core::topology::Seam;
use cellarium_core::{Point, Rect, State};
use fearless_simd::Simd;

use super::calls::Call;
use super::changes::{Changes, level, of_row};
use super::layout::{Layout, Shape, within};
use super::pass::{Share, Worker};
use crate::Error;
use crate::kernel::{Line, RowKernel};

/// The words of a tile. As many bytes as a square tile has.
const WORDS: usize = 64;
const WIDTH: usize = 64 * WORDS;
/// The generations in a pass. The same periods then sleep as on square tiles.
const STRIDE: usize = 4;

pub(super) struct BitRowLayout<S> {
    simd: S,
    kernel: RowKernel,
    /// How far a cell's influence reaches in a pass. It is less than a word.
    rim: usize,
}

fn words(tile: &[Line]) -> &[u64] {
    bytemuck::cast_slice(tile)
}

/// Ors at most 64 bits of one row into another, which has a word to spare.
#[inline(always)]
fn add_bits(source: &[u64], from: usize, target: &mut [u64], to: usize, length: usize) {
    let high = source.get(from / 64 + 1).map_or(0, |&word| u128::from(word) << 64);
    let bits =
        ((high | u128::from(source[from / 64])) >> (from % 64)) as u64 & within(0, &(0..length));
    let placed = u128::from(bits) << (to % 64);
    target[to / 64] |= placed as u64;
    target[to / 64 + 1] |= (placed >> 64) as u64;
}

impl<S: Simd> BitRowLayout<S> {
    pub(super) fn new(simd: S, kernel: RowKernel, range: u32) -> BitRowLayout<S> {
        BitRowLayout { simd, kernel, rim: STRIDE * range as usize }
    }

    #[inline(always)]
    fn run(&self, Share { pass, calls, to, first }: Share, worker: &mut Worker) {
        // A word of rim and a spare word come before the tile's own, and after them. Then comes a spare vector.
        const START: usize = 2;
        let stored = |slot: usize| &words(pass.from)[slot * WORDS..][..WORDS];
        let (mut now, mut next) =
            (&mut [0; WORDS + 2 * START + 8], &mut [0; WORDS + 2 * START + 8]);
        for &Call { slot, .. } in calls {
            let tile = pass.map.tile(slot);
            let [west, center, east] = [3, 4, 5].map(|place| stored(tile.links[place] as usize));
            now[START..][..WORDS].copy_from_slice(center);
            (now[START - 1], now[START + WORDS]) = (west[WORDS - 1], east[0]);

            let (mut width, mut walls) = (WIDTH, None);
            if let Some(edge) = &tile.edge {
                width = width.min(edge.inside.right() as usize);
                let ends =
                    [edge.inside.x, edge.inside.right()].map(|x| (x + 64 * START as i64) as usize);
                walls = Some(ends).filter(|_| pass.seam == Seam::Dead);
                for (source, runs) in edge.sources(pass.map) {
                    for run in runs {
                        let (from, to) = (run.from(0).0, run.to(64 * START).0);
                        add_bits(stored(source), from, now, to, run.length.into());
                    }
                }
            }
            let owned = width.div_ceil(64);
            for done in 0..pass.generations {
                let time = pass.phase(tile, Point::ORIGIN).after(done, pass.period).time;
                self.kernel.step(self.simd, time, now, next, owned + 2);
                if let Some([start, end]) = walls {
                    next.iter_mut()
                        .enumerate()
                        .for_each(|(index, word)| *word &= within(index, &(start..end)));
                }
                std::mem::swap(&mut now, &mut next);
            }

            now[START + owned - 1] &= within(owned - 1, &(0..width));
            let old: &mut [u64] = bytemuck::cast_slice_mut(to);
            let (old, new) =
                (&mut old[(slot as usize - first) * WORDS..][..owned], &now[START..][..owned]);
            let [near_west, near_east] = [
                (old[0] ^ new[0]) << (64 - self.rim),
                (old[owned - 1] ^ new[owned - 1]) >> (64 - self.rim),
            ];
            let anywhere = old
                .iter_mut()
                .zip(new)
                .fold(0, |all, (old, &new)| all | (std::mem::replace(old, new) ^ new));
            worker.calls.announce(
                tile,
                level([near_west != 0, anywhere != 0, near_east != 0 && owned == WORDS]),
            );
        }
    }
}

impl<S: Simd> Layout for BitRowLayout<S> {
    fn shape(&self) -> Shape {
        Shape { width: WIDTH as i64, height: 1, lines: WORDS / 8, stride: STRIDE as u32 }
    }

    fn advance(&self, share: Share, worker: &mut Worker) -> Result<(), Error> {
        self.simd.vectorize(
            #[inline(always)]
            || self.run(share, worker),
        );
        Ok(())
    }

    fn occupied(&self, tile: &[Line]) -> Changes {
        self.extent(tile).map_or(0, |extent| of_row(extent, WIDTH, self.rim))
    }

    fn locate(&self, at: Point) -> Changes {
        of_row(Rect::new(at.x, 0, 1, 1), WIDTH, self.rim)
    }

    fn count(&self, tile: &[Line]) -> u64 {
        self.simd.vectorize(
            #[inline(always)]
            || words(tile).iter().map(|word| u64::from(word.count_ones())).sum(),
        )
    }

    fn extent(&self, tile: &[Line]) -> Option<Rect> {
        let words = words(tile);
        let (first, last) =
            (words.iter().position(|&word| word != 0)?, words.iter().rposition(|&word| word != 0)?);
        let left = 64 * first as i64 + i64::from(words[first].trailing_zeros());
        Some(Rect::new(left, 0, 64 * last as i64 + i64::from(words[last].ilog2()) + 1 - left, 1))
    }

    fn rows(&self, tile: &[Line], visit: &mut dyn FnMut(Point, &[u64])) {
        for (x, &word) in (0..).step_by(64).zip(words(tile)).filter(|&(_, &word)| word != 0) {
            visit(Point::new(x, 0), &[word]);
        }
    }

    fn get(&self, tile: &[Line], at: Point) -> State {
        (words(tile)[at.x as usize / 64] >> (at.x % 64) & 1) as State
    }

    fn set(&self, tile: &mut [Line], at: Point, state: State) {
        let word = &mut bytemuck::cast_slice_mut::<_, u64>(tile)[at.x as usize / 64];
        *word = *word & !(1 << (at.x % 64)) | u64::from(state) << (at.x % 64);
    }
}
