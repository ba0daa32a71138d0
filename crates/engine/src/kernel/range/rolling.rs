//! Wide boxes and diamonds, by sums that roll down the window one row at a time.
//!
//! When a box moves down by one, it gains a row and loses a row. So the sum of each column of the box is
//! kept, and brought up to date by one addition and one subtraction. A running sum across those then gives
//! each count as the difference of two entries. A diamond gains a V of cells and loses a Λ, and
//! their arms are sums along diagonals, which are kept up to date in the same way.
//!
//! The work for a cell does not depend on the range, and all the sums stay in the processor's cache.

use std::marker::PhantomData;
use std::ops::Range;

use cellarium_core::rule::RangeCounts;
use cellarium_core::{Rule, State, Transition};
use fearless_simd::{Level, Simd, dispatch, i16x32, i32x16};
use num_traits::WrappingAdd;

use super::integers::{Integer, Integers, load, splat, sum_across};
use super::verdict::{self, Span, judge, verdicts};
use crate::kernel::Line;
use crate::kernel::bytes::{CHUNK, Scratch, chunk};

/// At shorter ranges, [taps](super::taps) are quicker, since their sums fit in bytes.
const LEAST_RANGE: usize = 64;

/// Some rows and columns of a window. The columns are whole chunks.
#[derive(Clone)]
pub(crate) struct Area {
    pub rows: Range<usize>,
    pub columns: Range<usize>,
}

/// One generation of one square tile.
pub(crate) struct Job<'a> {
    /// The tile with a margin all around, which is at least the rule's range.
    pub window: &'a [State],
    pub side: usize,
    pub margin: usize,
    /// Outside this the window is not read, and counts as empty.
    pub used: Area,
    /// The part of the window to work out. It is within the tile.
    pub judged: Area,
    /// The tile's own cells, and where their next states go.
    pub own: &'a [State],
    pub next: &'a mut [State],
}

trait Phase: Send + Sync {
    fn step(&self, job: &mut Job, scratch: &mut Scratch);
}

pub(crate) struct RollingKernel(Vec<Box<dyn Phase>>);

impl RollingKernel {
    /// The kernel of a rule, if it suits this one.
    pub fn new(rule: &Rule, level: Level) -> Option<RollingKernel> {
        let range = rule.range() as usize;
        let compile = |phase: &Transition| -> Option<Box<dyn Phase>> {
            let Transition::Range(counts) = phase else { return None };
            let outline = Outline::of(counts, range)?;
            Some(match counts.weights().len() <= u16::MAX.into() {
                true => {
                    dispatch!(level, simd => Rolling::<_, i16x32<_>, 2>::boxed(simd, rule, counts, outline))
                }
                false => {
                    dispatch!(level, simd => Rolling::<_, i32x16<_>, 4>::boxed(simd, rule, counts, outline))
                }
            })
        };
        if range < LEAST_RANGE || rule.period().places() > 1 || rule.fills_space() {
            return None;
        }
        rule.phases().iter().map(compile).collect::<Option<_>>().map(RollingKernel)
    }

    /// Does a job at a `time` within the rule's period.
    pub fn step(&self, job: &mut Job, time: u32, scratch: &mut Scratch) {
        self.0[time as usize].step(job, scratch);
    }
}

#[derive(Clone, Copy)]
enum Outline {
    Box,
    Diamond,
}

impl Outline {
    fn of(rule: &RangeCounts, range: usize) -> Option<Outline> {
        let [(_, 0 | 1), others @ ..] = rule.weights() else { return None };
        let is_plain = rule.counts_only_live() && others.iter().all(|&(_, weight)| weight == 1);
        let is_diamond = || others.iter().all(|(at, _)| at.x.abs() + at.y.abs() <= range as i64);
        match others.len() {
            cells if is_plain && cells == 4 * range * (range + 1) => Some(Outline::Box),
            cells if is_plain && cells == 2 * range * (range + 1) && is_diamond() => {
                Some(Outline::Diamond)
            }
            _ => None,
        }
    }
}

/// The counts of a chunk take `N` vectors `V`. They include the center, whatever the rule says.
struct Rolling<S, V, const N: usize> {
    simd: S,
    outline: Outline,
    range: usize,
    spans: Vec<Span>,
    last_state: State,
    integers: PhantomData<V>,
}

impl<S: Simd, V: Integers<S>, const N: usize> Rolling<S, V, N> {
    fn boxed(simd: S, rule: &Rule, counts: &RangeCounts, outline: Outline) -> Box<dyn Phase> {
        Box::new(Self {
            simd,
            outline,
            range: rule.range() as usize,
            spans: verdict::spans::<V::Element>(counts, (1 - counts.weights()[0].1).into()),
            last_state: (rule.states() - 1) as State,
            integers: PhantomData,
        })
    }

    #[inline(always)]
    fn run(&self, job: &mut Job, scratch: &mut Scratch) {
        // Each list of sums has room to shift by the window's height, and by the range either way.
        let length = 3 * job.pitch() + 2 * CHUNK;
        scratch.sums.clear();
        scratch.sums.resize(3 * length / V::LEN, Line::default());
        let (first, rest) = bytemuck::cast_slice_mut(&mut scratch.sums).split_at_mut(length);
        let (second, third) = rest.split_at_mut(length);
        match self.outline {
            Outline::Box => self.roll_box(job, [first, second]),
            Outline::Diamond => self.roll_diamond(job, [first, second, third]),
        }
    }

    #[inline(always)]
    fn roll_box(&self, job: &mut Job, [columns, running]: [&mut [V::Element]; 2]) {
        let (range, used) = (self.range, job.used.columns.clone());
        let (judged, top) = (job.judged.clone(), job.judged.rows.start);
        for y in top - range..top + range {
            job.add(columns, y, 1);
        }
        for y in judged.rows {
            job.add(columns, y + range, 1);
            // Entry `CHUNK + x` is the sum of the columns up to x.
            let (summed, beyond) = running[CHUNK + used.start..]
                [..job.pitch() + CHUNK - used.start]
                .split_at_mut(used.len());
            summed.copy_from_slice(&columns[used.clone()]);
            sum_across::<S, V>(self.simd, summed);
            beyond.fill(summed[summed.len() - 1]);
            self.judge_row(
                job,
                y,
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
            job.add(columns, y - range, -1);
        }
    }

    /// The change in a count from the row above is the sum of a `falling` part (the V's left arm less the Λ's right)
    /// and a `rising` part (the other two arms). Each part is kept by its diagonal, along which it changes only at the arms' ends.
    #[inline(always)]
    fn roll_diamond(&self, job: &mut Job, [falling, rising, counts]: [&mut [V::Element]; 3]) {
        let range = self.range;
        let (judged, width) = (job.judged.clone(), job.judged.columns.len());
        // It goes by the row of the diamond's lowest cell, since its center starts above the window.
        for bottom in job.used.rows.start.min(judged.rows.start + range)..judged.rows.end + range {
            let [middle, top] = [range + 1, 2 * range + 1].map(|up| bottom.wrapping_sub(up));
            // Where column 0 is in each list.
            let (fall, rise) = (job.pitch() + range - bottom, range + 1 + bottom);
            job.add(&mut falling[fall..], bottom, 1);
            job.add(&mut falling[fall + range + 1..], middle, -1);
            job.add(&mut falling[fall - range..], middle, -1);
            job.add(&mut falling[fall..], top, 1);
            job.add(&mut rising[rise - 1..], bottom.wrapping_sub(1), 1);
            job.add(&mut rising[rise - range - 1..], middle, -1);
            job.add(&mut rising[rise + range..], middle, -1);
            job.add(&mut rising[rise - 1..], top.wrapping_sub(1), 1);
            let x = judged.columns.start;
            let changes = falling[fall + x..][..width].iter().zip(&rising[rise + x..][..width]);
            for (count, (falling, rising)) in counts[..width].iter_mut().zip(changes) {
                *count = count.wrapping_add(falling).wrapping_add(rising);
            }
            if bottom >= judged.rows.start + range {
                self.judge_row(
                    job,
                    bottom - range,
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
    fn judge_row(&self, job: &mut Job, y: usize, counts: impl Fn(usize) -> [V; N]) {
        for x in job.judged.columns.clone().step_by(CHUNK) {
            let verdicts = verdicts(self.simd, &self.spans, counts(x), false);
            judge(
                job.own,
                job.next,
                (y - job.margin) * job.side + x - job.margin,
                verdicts,
                self.last_state,
            );
        }
    }
}

impl Job<'_> {
    #[inline(always)]
    fn pitch(&self) -> usize {
        self.side + 2 * self.margin
    }

    /// Adds 1 or −1 to the sum of each column that has a live cell in row `y`, which may be outside the window.
    #[inline(always)]
    fn add<T: Integer>(&self, sums: &mut [T], y: usize, sign: i64) {
        if self.used.rows.contains(&y) {
            let cells =
                self.window[y * self.pitch()..][self.used.columns.clone()].as_chunks::<CHUNK>().0;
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

impl<S: Simd, V: Integers<S>, const N: usize> Phase for Rolling<S, V, N> {
    fn step(&self, job: &mut Job, scratch: &mut Scratch) {
        self.simd.vectorize(
            #[inline(always)]
            || self.run(job, scratch),
        );
    }
}
