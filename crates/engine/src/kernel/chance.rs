//! Rules with chance: another kernel finds the number of each cell's odds, and draws do the rest.
//!
//! Odds cut the range of draws into shares. A draw's top byte tells which share it is in, unless it
//! equals the top byte of a cut, which happens once in 256 times. So vectors compare top bytes, with
//! byte shuffles to look the cuts up, and only the ties are drawn in full, one cell at a time.

use std::sync::Arc;

use cellarium_core::pattern::set_bits;
use cellarium_core::rule::{Chance, Dice, FunctionError};
use cellarium_core::{Point, State, Topology, Transition};
use fearless_simd::prelude::*;
use fearless_simd::{Level, Simd, dispatch, u8x64};

use super::bytes::{CHUNK, Extent, Scratch, Step, chunk, chunk_mut};
use super::{diagram, totals};

/// A shuffle looks up this many entries. A rule with more odds than this draws one cell at a time.
const MAX_SHUFFLED: usize = 16;

/// Exactly where and when a window is, which draws depend on.
#[derive(Clone, Default)]
pub(crate) struct Site {
    /// The window's top-left cell.
    pub corner: Point,
    /// The generation, modulo 2^64.
    pub generation: u64,
    pub grid: Option<Arc<dyn Topology>>,
}

pub(super) fn compile(level: Level, chance: &Arc<Chance>, extent: Extent) -> Box<dyn Step> {
    let odds = chance.odds();
    let byte = |shift: u32| match chance.cases() {
        Transition::Totals(cases) => totals::compile(level, cases, shift, extent),
        Transition::Diagram(cases) => {
            let cases = cases.renumbered(|number| number >> shift & 0xff);
            dispatch!(level, simd => diagram::compile(simd, &cases, extent))
        }
        _ => unreachable!("only diagrams and totals choose odds"),
    };
    let share = |index: usize| {
        let of = |lane: usize| {
            let shares = odds.get(lane % MAX_SHUFFLED).unwrap_or(&odds[0]).shares();
            shares[index.min(shares.len() - 1)]
        };
        Share {
            last: std::array::from_fn(|lane| (of(lane).0 >> 24) as u8),
            state: std::array::from_fn(|lane| of(lane).1),
        }
    };
    let most = odds.iter().map(|it| it.shares().len()).fold(0, usize::max);
    Box::new(Draws {
        level,
        chance: chance.clone(),
        low_byte: byte(0),
        high_byte: (odds.len() > 256).then(|| byte(8)),
        shares: (0..most).filter(|_| odds.len() <= MAX_SHUFFLED).map(share).collect(),
        extent,
    })
}

/// The same share of each of the odds, repeated to fill a vector.
struct Share {
    /// The top byte of its last draw.
    last: [u8; CHUNK],
    state: [State; CHUNK],
}

struct Draws {
    level: Level,
    chance: Arc<Chance>,
    /// The kernels for the number of each cell's odds.
    low_byte: Box<dyn Step>,
    high_byte: Option<Box<dyn Step>>,
    /// Empty if there are too many odds to shuffle.
    shares: Vec<Share>,
    extent: Extent,
}

impl Draws {
    /// Writes a chunk of states by the top bytes of their draws, and says which those leave in doubt.
    #[inline(always)]
    fn compare<S: Simd>(
        &self,
        simd: S,
        numbers: &[u8; CHUNK],
        tops: &[u8; CHUNK],
        next: &mut [State; CHUNK],
    ) -> u64 {
        let Some(first) = self.shares.first() else { return u64::MAX };
        let (numbers, tops) =
            (u8x64::load_array_ref(simd, numbers), u8x64::load_array_ref(simd, tops));
        let mut states =
            u8x64::load_array_ref(simd, &first.state).swizzle_dyn_within_blocks(numbers);
        let mut ties = 0;
        for (share, following) in self.shares.iter().zip(&self.shares[1..]) {
            let last = u8x64::load_array_ref(simd, &share.last).swizzle_dyn_within_blocks(numbers);
            let state =
                u8x64::load_array_ref(simd, &following.state).swizzle_dyn_within_blocks(numbers);
            ties |= tops.simd_eq(last).to_bitmask();
            states = tops.simd_le(last).select(states, state);
        }
        states.store_array(next);
        ties
    }

    /// Turns the `numbers` of a window's odds into states.
    #[inline(always)]
    fn draw<S: Simd>(
        &self,
        simd: S,
        numbers: &[u8],
        next: &mut [State],
        tops: &mut Vec<[u8; 8]>,
        site: &Site,
    ) {
        let (grid, anchor) = (site.grid.as_deref().expect("the site is set"), self.chance.anchor());
        let (inside, dice) = (grid.size().rect(), Dice::new(self.chance.seed(), site.generation));
        let (low, high) = numbers.split_at(next.len());
        let Extent { pitch, range } = self.extent;
        let (width, rim) = if pitch == 0 { (next.len(), 0) } else { (pitch, range) };
        let (rows, source) = (rim..next.len() / width - rim, site.corner + anchor);
        // All rows are rolled first, since a vector cannot be loaded quickly from bytes that were just stored.
        let groups = width / 8 + 2;
        tops.resize(rows.end * groups, [0; 8]);
        for (y, tops) in (source.y..).zip(tops.chunks_mut(groups)).skip(rows.start) {
            let row = dice.row(y);
            (source.x >> 3..).zip(tops).for_each(|(group, tops)| *tops = row.top_bytes(group));
        }
        for y in rows {
            let tops = &tops[y * groups..].as_flattened()[(source.x & 7) as usize..];
            for x in (0..width).step_by(CHUNK).map(|x| x.min(width - CHUNK)) {
                let (start, first) = (y * width + x, site.corner + Point::new(x as i64, y as i64));
                let next = chunk_mut(next, start);
                let mut doubtful = self.compare(simd, chunk(low, start), chunk(tops, x), next);
                // A block that lies across the grid's edge takes its draw from the far side.
                if first.y + anchor.y < inside.y {
                    doubtful = u64::MAX;
                } else if anchor.x != 0 && (0..CHUNK as i64).contains(&(inside.x - first.x)) {
                    doubtful |= 1 << (inside.x - first.x);
                }
                for lane in set_bits(doubtful).map(|lane| lane as usize % CHUNK) {
                    let at = first + Point::new(lane as i64, 0);
                    let high = high.get(start + lane).map_or(0, |&byte| usize::from(byte));
                    let number = high << 8 | usize::from(low[start + lane]);
                    next[lane] = if inside.contains(at) {
                        self.chance.pick(number, at, dice, grid)
                    } else {
                        0
                    };
                }
            }
        }
    }
}

impl Step for Draws {
    fn step(
        &self,
        cells: &[State],
        next: &mut [State],
        scratch: &mut Scratch,
    ) -> Result<(), FunctionError> {
        let mut numbers = std::mem::take(&mut scratch.verdicts);
        numbers.clear();
        for kernel in [&self.low_byte].into_iter().chain(&self.high_byte) {
            let start = numbers.len();
            numbers.resize(start + cells.len(), 0);
            kernel.step(cells, &mut numbers[start..], scratch)?;
        }
        let Scratch { tops, site, .. } = scratch;
        dispatch!(self.level, simd => self.draw(simd, &numbers, next, tops, site));
        scratch.verdicts = numbers;
        Ok(())
    }
}
