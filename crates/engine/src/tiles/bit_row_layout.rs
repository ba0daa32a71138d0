//! Tiles for the elementary rules on a line: a stretch of one row, with a bit per cell.
//!
//! The window is the tile's words with one more at each end, which holds the rim.

use std::ops::BitXor;

use cellarium_core::rule::Table;
use cellarium_core::topology::Seam;
use cellarium_core::{Point, Rect, Rule, State, Transition};
use fearless_simd::Simd;

use super::calls::Call;
use super::changes::{Changes, level, of_row};
use super::layout::{Layout, Shape};
use super::pass::{Share, Worker};
use crate::Error;
use crate::kernel::Line;

/// The words of a tile. As many bytes as a square tile has.
const WORDS: usize = 64;
const WIDTH: usize = 64 * WORDS;
/// The generations in a pass. The same periods then sleep as on square tiles.
const STRIDE: usize = 4;

pub(super) struct BitRowLayout<S> {
    pub simd: S,
    pub phases: Vec<Polynomial>,
}

/// A cell's next state as a sum of products, with xor for addition. Product i has the west neighbor, the
/// cell and the east neighbor as i has the bits 1, 2 and 4, and is all ones here if the sum has it.
#[derive(Clone, Copy)]
pub(super) struct Polynomial([u64; 8]);

/// The polynomial of each phase, if the rule is an elementary one on a line.
pub(super) fn polynomials(rule: &Rule) -> Option<Vec<Polynomial>> {
    let polynomial = |phase: &Transition| {
        let table = phase
            .table()
            .filter(|table| Table::offsets().all(|at| at.y == 0 || !table.depends_on(at)))?;
        Some(Polynomial(std::array::from_fn(|product| {
            let within = (0..8).filter(|&cells| cells & !product == 0);
            within
                .map(|cells| u64::from(table.lives((cells as u16) << 3)))
                .fold(0, BitXor::bitxor)
                .wrapping_neg()
        })))
    };
    let is_line = rule.lattice().geometry().dimensions == 1 && rule.period().is_uniform();
    (is_line && rule.states() == 2).then(|| rule.phases().iter().map(polynomial).collect())?
}

impl Polynomial {
    /// Steps all but the first and last of the words.
    #[inline(always)]
    fn step(self, now: &[u64], next: &mut [u64]) {
        let has = self.0;
        for (next, words) in next[1..].iter_mut().zip(now.windows(3)) {
            let (west, own, east) =
                (words[1] << 1 | words[0] >> 63, words[1], words[1] >> 1 | words[2] << 63);
            let half = |first: usize| {
                has[first]
                    ^ (west & has[first + 1])
                    ^ (own & (has[first + 2] ^ (west & has[first + 3])))
            };
            *next = half(0) ^ (east & half(4));
        }
    }
}

fn words(tile: &[Line]) -> &[u64] {
    bytemuck::cast_slice(tile)
}

/// The bits of word `index` that lie before bit `end` of a row.
fn before(end: usize, index: usize) -> u64 {
    !u64::MAX.unbounded_shl(end.saturating_sub(64 * index) as u32)
}

impl<S: Simd> BitRowLayout<S> {
    #[inline(always)]
    fn run(&self, Share { pass, calls, to, first }: Share, worker: &mut Worker) {
        // A word of rim and a spare word come before the tile's own, and after them.
        const START: usize = 2;
        let stored = |slot: usize| &words(pass.from)[slot * WORDS..][..WORDS];
        let (mut now, mut next) = (&mut [0; WORDS + 2 * START], &mut [0; WORDS + 2 * START]);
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
                        for (from, to) in
                            (run.from(0).0..).zip(run.to(64 * START).0..).take(run.length.into())
                        {
                            now[to / 64] |=
                                (stored(source)[from / 64] >> (from % 64) & 1) << (to % 64);
                        }
                    }
                }
            }
            let owned = width.div_ceil(64);
            for done in 0..pass.generations {
                let time = pass.phase(tile, Point::ORIGIN).after(done, pass.period).time;
                self.phases[time as usize].step(&now[..owned + 2 * START], next);
                if let Some([start, end]) = walls {
                    next.iter_mut().enumerate().for_each(|(index, word)| {
                        *word &= before(end, index) & !before(start, index)
                    });
                }
                std::mem::swap(&mut now, &mut next);
            }

            now[START + owned - 1] &= before(width, owned - 1);
            let old: &mut [u64] = bytemuck::cast_slice_mut(to);
            let (old, new) =
                (&mut old[(slot as usize - first) * WORDS..][..owned], &now[START..][..owned]);
            let [near_west, near_east] = [
                (old[0] ^ new[0]) << (64 - STRIDE),
                (old[owned - 1] ^ new[owned - 1]) >> (64 - STRIDE),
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
        self.extent(tile).map_or(0, |extent| of_row(extent, WIDTH, STRIDE))
    }

    fn locate(&self, at: Point) -> Changes {
        of_row(Rect::new(at.x, 0, 1, 1), WIDTH, STRIDE)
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
