//! Wide boxes and diamonds, by sums that roll down the window one row at a time.
//!
//! When a box moves down by one, it gains a row and loses a row. So the sum of each column of the box is
//! kept, and brought up to date by one addition and one subtraction. A running sum across those then gives
//! each count as the difference of two entries. A diamond gains a V of cells and loses a Λ, and
//! their arms are sums along diagonals, which are kept up to date in the same way.
//!
//! The work for a cell does not depend on the range, and all the sums stay in the processor's cache. Only
//! rows and columns that hold cells are added, and only cells within range of those are judged.

use std::marker::PhantomData;
use std::ops::Range;

use cellarium_core::State;
use cellarium_core::rule::{FunctionError, RangeCounts};
use fearless_simd::prelude::*;
use fearless_simd::{Simd, u8x64};
use num_traits::WrappingAdd;

use super::integers::{Integer, Integers, load, splat, sum_across};
use super::verdict::{self, Span, judge, verdicts};
use crate::kernel::Line;
use crate::kernel::bytes::{CHUNK, Extent, Scratch, Step, chunk};

/// At shorter ranges, [taps](super::taps) are quicker, since their sums fit in bytes.
const LEAST_RANGE: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Outline {
    Box,
    Diamond,
}

impl Outline {
    /// The outline of a rule that this kernel suits.
    pub(super) fn of(rule: &RangeCounts, Extent { pitch, range }: Extent) -> Option<Outline> {
        let [(_, 0 | 1), others @ ..] = rule.weights() else { return None };
        let suits = range >= LEAST_RANGE
            && pitch.is_multiple_of(CHUNK)
            && rule.counts_only_live()
            && others.iter().all(|&(_, weight)| weight == 1);
        let is_diamond = || others.iter().all(|(at, _)| at.x.abs() + at.y.abs() <= range as i64);
        match others.len() {
            cells if suits && cells == 4 * range * (range + 1) => Some(Outline::Box),
            cells if suits && cells == 2 * range * (range + 1) && is_diamond() => {
                Some(Outline::Diamond)
            }
            _ => None,
        }
    }
}

/// The counts of a chunk take `N` vectors `V`.
pub(super) struct Rolling<S, V, const N: usize> {
    simd: S,
    outline: Outline,
    spans: Vec<Span>,
    /// Whether a cell can be born with no live neighbors.
    fills_space: bool,
    last_state: State,
    extent: Extent,
    integers: PhantomData<V>,
}

/// Some rows and columns of a window.
#[derive(Clone)]
struct Area {
    rows: Range<usize>,
    columns: Range<usize>,
}

impl<S: Simd, V: Integers<S>, const N: usize> Rolling<S, V, N> {
    pub(super) fn new(
        simd: S,
        rule: &RangeCounts,
        outline: Outline,
        states: usize,
        extent: Extent,
    ) -> Self {
        Rolling {
            simd,
            outline,
            spans: verdict::spans::<V::Element>(rule, (1 - rule.weights()[0].1).into()),
            fills_space: rule.birth().contains(0),
            last_state: (states - 1) as State,
            extent,
            integers: PhantomData,
        }
    }

    #[inline(always)]
    fn run(&self, cells: &[State], next: &mut [State], scratch: &mut Scratch) {
        let Extent { pitch, range } = self.extent;
        let height = cells.len() / pitch;
        let whole = Area { rows: 0..height, columns: 0..pitch };
        let Some(used) = (if self.fills_space { Some(whole) } else { self.occupied(cells) }) else {
            return next[range * pitch..(height - range) * pitch].fill(0);
        };
        let reach = |cells: &Range<usize>, side: usize| {
            cells.start.saturating_sub(range).max(range)..(cells.end + range).min(side - range)
        };
        let judged = Area { rows: reach(&used.rows, height), columns: reach(&used.columns, pitch) };
        next[range * pitch..judged.rows.start * pitch].fill(0);
        // Each list of sums has room to shift by the window's height, or by the range, either way.
        let length = (pitch + 2 * height + 4 * range + 4 * CHUNK).next_multiple_of(CHUNK);
        scratch.sums.clear();
        scratch.sums.resize(3 * length / V::LEN, Line::default());
        let (first, rest) = bytemuck::cast_slice_mut(&mut scratch.sums).split_at_mut(length);
        let (second, third) = rest.split_at_mut(length);
        let window = Window { cells, pitch, used };
        match self.outline {
            Outline::Box => self.roll_box(&window, &judged, next, [first, second]),
            Outline::Diamond => self.roll_diamond(&window, &judged, next, [first, second, third]),
        }
        next[judged.rows.end * pitch..(height - range) * pitch].fill(0);
    }

    /// The rows that hold cells, and the columns, in whole chunks.
    #[inline(always)]
    fn occupied(&self, cells: &[State]) -> Option<Area> {
        let mut area: Option<Area> = None;
        for (y, row) in cells.chunks_exact(self.extent.pitch).enumerate() {
            let (mut first, mut end) = (0, row.len());
            while first < end && self.is_empty(row, first) {
                first += CHUNK;
            }
            while first < end && self.is_empty(row, end - CHUNK) {
                end -= CHUNK;
            }
            if first < end {
                let Area { rows, columns } =
                    area.get_or_insert(Area { rows: y..y, columns: first..end });
                (rows.end, *columns) = (y + 1, columns.start.min(first)..columns.end.max(end));
            }
        }
        area
    }

    #[inline(always)]
    fn is_empty(&self, row: &[State], start: usize) -> bool {
        u8x64::load_array_ref(self.simd, chunk(row, start)).simd_eq(0).all_true()
    }

    #[inline(always)]
    fn roll_box(
        &self,
        window: &Window,
        judged: &Area,
        next: &mut [State],
        [columns, running]: [&mut [V::Element]; 2],
    ) {
        let (range, used) = (self.extent.range, window.used.columns.clone());
        let top = judged.rows.start;
        for y in top - range..top + range {
            window.add(columns, y, 1);
        }
        for y in judged.rows.clone() {
            window.add(columns, y + range, 1);
            // Entry `CHUNK + x` is the sum of the columns up to x.
            let (summed, beyond) = running[CHUNK + used.start..]
                [..window.pitch + CHUNK - used.start]
                .split_at_mut(used.len());
            summed.copy_from_slice(&columns[used.clone()]);
            sum_across::<S, V>(self.simd, summed);
            beyond.fill(summed[summed.len() - 1]);
            self.judge_row(
                window,
                y,
                judged,
                next,
                #[inline(always)]
                |x| {
                    let [right, left] =
                        [x + range, x.wrapping_sub(range + 1)].map(|x| x.wrapping_add(CHUNK));
                    let (right, left) = (chunk(running, right), chunk(running, left));
                    let mut counts = [splat::<S, V>(self.simd, 0); N];
                    for (start, count) in (0..).step_by(V::LEN).zip(&mut counts) {
                        *count = load::<S, V>(self.simd, right, start)
                            - load::<S, V>(self.simd, left, start);
                    }
                    counts
                },
            );
            window.add(columns, y - range, -1);
        }
    }

    /// The change in a count from the row above is the sum of a `falling` part (the V's left arm less the Λ's right)
    /// and a `rising` part (the other two arms). Each part is kept by its diagonal, along which it changes only at the arms' ends.
    #[inline(always)]
    fn roll_diamond(
        &self,
        window: &Window,
        judged: &Area,
        next: &mut [State],
        [falling, rising, counts]: [&mut [V::Element]; 3],
    ) {
        let range = self.extent.range;
        let width = judged.columns.len().next_multiple_of(CHUNK);
        // It goes by the row of the diamond's lowest cell, since its center starts above the window.
        for bottom in window.used.rows.start..judged.rows.end + range {
            let [middle, top] = [range + 1, 2 * range + 1].map(|up| bottom.wrapping_sub(up));
            // Where column 0 is in each list.
            let (fall, rise) =
                (window.cells.len() / window.pitch + range - bottom, range + 1 + bottom);
            window.add(&mut falling[fall..], bottom, 1);
            window.add(&mut falling[fall + range + 1..], middle, -1);
            window.add(&mut falling[fall - range..], middle, -1);
            window.add(&mut falling[fall..], top, 1);
            window.add(&mut rising[rise - 1..], bottom.wrapping_sub(1), 1);
            window.add(&mut rising[rise - range - 1..], middle, -1);
            window.add(&mut rising[rise + range..], middle, -1);
            window.add(&mut rising[rise - 1..], top.wrapping_sub(1), 1);
            let x = judged.columns.start;
            let changes = falling[fall + x..][..width].iter().zip(&rising[rise + x..][..width]);
            for (count, (falling, rising)) in counts[..width].iter_mut().zip(changes) {
                *count = count.wrapping_add(falling).wrapping_add(rising);
            }
            if bottom >= judged.rows.start + range {
                self.judge_row(
                    window,
                    bottom - range,
                    judged,
                    next,
                    #[inline(always)]
                    |column| {
                        let (all, mut counts) =
                            (chunk(counts, column - x), [splat::<S, V>(self.simd, 0); N]);
                        for (start, count) in (0..).step_by(V::LEN).zip(&mut counts) {
                            *count = load(self.simd, all, start);
                        }
                        counts
                    },
                );
            }
        }
    }

    /// Writes row `y`, given the counts of the chunk that starts at any column.
    #[inline(always)]
    fn judge_row(
        &self,
        window: &Window,
        y: usize,
        judged: &Area,
        next: &mut [State],
        counts: impl Fn(usize) -> [V; N],
    ) {
        let start = y * window.pitch;
        next[start..start + window.pitch].fill(0);
        for x in judged.columns.clone().step_by(CHUNK) {
            let verdicts = verdicts(self.simd, &self.spans, counts(x), false);
            judge(window.cells, next, start + x, verdicts, self.last_state);
        }
    }
}

struct Window<'a> {
    cells: &'a [State],
    pitch: usize,
    /// Outside this, all cells are empty.
    used: Area,
}

impl Window<'_> {
    /// Adds 1 or −1 to the sum of each column that has a live cell in row `y`, which may be outside the window.
    #[inline(always)]
    fn add<T: Integer>(&self, sums: &mut [T], y: usize, sign: i64) {
        if self.used.rows.contains(&y) {
            let cells =
                self.cells[y * self.pitch..][self.used.columns.clone()].as_chunks::<CHUNK>().0;
            for (sums, cells) in
                sums[self.used.columns.clone()].as_chunks_mut::<CHUNK>().0.iter_mut().zip(cells)
            {
                for (sum, &cell) in sums.iter_mut().zip(cells) {
                    *sum = sum.wrapping_add(&T::wrap(sign * i64::from(cell == 1)));
                }
            }
        }
    }
}

impl<S: Simd, V: Integers<S>, const N: usize> Step for Rolling<S, V, N> {
    fn step(
        &self,
        cells: &[State],
        next: &mut [State],
        scratch: &mut Scratch,
    ) -> Result<(), FunctionError> {
        self.simd.vectorize(
            #[inline(always)]
            || self.run(cells, next, scratch),
        );
        Ok(())
    }
}
