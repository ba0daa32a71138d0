//! The kernel for range-1 rules that tell only live from dead. Plane p holds bit p of each state.

use bytemuck::{Pod, Zeroable};
use cellarium_core::rule::Period;
use cellarium_core::{Rule, Transition};
use fearless_simd::prelude::*;
use fearless_simd::{Level, Simd, dispatch, u32x8, u64x8};

use super::circuit::Compiled;
use super::{Phase, counts, table};

/// A cache line, and the widest vector.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Line(pub [u64; 8]);

/// One plane of a tile: rows of 64 cells, leftmost in the lowest bit, dealt out over the lines as
/// [`circuit`](super::circuit) explains.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Window(pub [Line; Window::LINES]);

impl Window {
    pub(crate) const LINES: usize = 8;
    pub(crate) const ROWS: usize = 8 * Window::LINES;

    #[inline(always)]
    pub(crate) fn row(&self, y: usize) -> u64 {
        self.0[y % Window::LINES].0[y / Window::LINES % 8]
    }

    #[inline(always)]
    pub(crate) fn row_mut(&mut self, y: usize) -> &mut u64 {
        &mut self.0[y % Window::LINES].0[y / Window::LINES % 8]
    }
}

/// One plane of 32x32 cells: rows with the leftmost cell in the lowest bit, dealt out over four
/// vectors so that lane j of vector i holds row 4·j + i. The even vectors make the first line,
/// and the odd ones the second.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Leaf(pub [[u32; 8]; 4]);

impl Leaf {
    /// Where each of the four vectors is stored.
    pub(crate) const ORDER: [usize; 4] = [0, 2, 1, 3];

    #[inline(always)]
    pub(crate) fn from_vectors<S: Simd>([a, b, c, d]: [u32x8<S>; 4]) -> Leaf {
        bytemuck::cast([*a.combine(c), *b.combine(d)])
    }

    #[inline(always)]
    pub(crate) fn vectors<S: Simd>(&self, simd: S) -> [u32x8<S>; 4] {
        let vector = |i: usize| u32x8::load_array_ref(simd, &self.0[Leaf::ORDER[i]]);
        [vector(0), vector(1), vector(2), vector(3)]
    }
}

/// A shape of plane that circuits are compiled for.
pub(crate) trait Plane: Pod {
    const ROWS: usize;

    fn advance(&mut self, circuit: &BoxedCircuit, generations: u32);

    /// Copies some columns of row `y` from another plane.
    fn copy(&mut self, from: &Self, y: usize, columns: u64);
}

impl Plane for Window {
    const ROWS: usize = Window::ROWS;

    #[inline(always)]
    fn advance(&mut self, circuit: &BoxedCircuit, generations: u32) {
        circuit.0.advance_window(self, generations);
    }

    fn copy(&mut self, from: &Window, y: usize, columns: u64) {
        *self.row_mut(y) ^= (self.row(y) ^ from.row(y)) & columns;
    }
}

impl Plane for Leaf {
    const ROWS: usize = 32;

    #[inline(always)]
    fn advance(&mut self, circuit: &BoxedCircuit, generations: u32) {
        circuit.0.advance_leaf(self, generations);
    }

    fn copy(&mut self, from: &Leaf, y: usize, columns: u64) {
        let (vector, lane) = (Leaf::ORDER[y % 4], y / 4);
        self.0[vector][lane] ^= (self.0[vector][lane] ^ from.0[vector][lane]) & columns as u32;
    }
}

/// The circuit of one phase.
pub(crate) struct BoxedCircuit(Box<dyn Compiled>);

pub(crate) struct BitKernel {
    phases: Vec<BoxedCircuit>,
    period: Period,
    states: usize,
    level: Level,
}

impl BitKernel {
    /// `None` if the rule needs a [`ByteKernel`](super::ByteKernel).
    pub(crate) fn new(rule: &Rule, level: Level) -> Option<BitKernel> {
        let compile = |transition: &Transition| match transition {
            Transition::Counts(counts) => {
                Some(dispatch!(level, simd => counts::compile(simd, *counts)))
            }
            Transition::Table(table) => Some(table::compile(level, table)),
            _ => None,
        };
        let phases = rule.phases().iter().map(|phase| compile(phase).map(BoxedCircuit));
        Some(BitKernel {
            phases: phases.collect::<Option<_>>()?,
            period: rule.period(),
            states: rule.states(),
            level,
        })
    }

    /// The number of planes that the rule's states need.
    #[inline]
    pub(crate) fn planes(&self) -> usize {
        (self.states - 1).ilog2() as usize + 1
    }

    /// Advances all [`planes`](BitKernel::planes) of a window.
    #[inline(always)]
    pub(crate) fn advance<P: Plane>(&self, planes: &mut [P], phase: Phase, generations: u32) {
        match (planes, self.phases.as_slice()) {
            ([plane], [only]) => plane.advance(only, generations),
            ([plane], [even, odd]) if self.period.t == 2 => {
                for time in phase.time..phase.time + generations {
                    plane.advance(if time % 2 == 0 { even } else { odd }, 1);
                }
            }
            (planes, _) => self.advance_singly(planes, phase, generations),
        }
    }

    #[inline(never)]
    fn advance_singly<P: Plane>(&self, planes: &mut [P], mut phase: Phase, generations: u32) {
        dispatch!(self.level, simd => for _ in 0..generations {
            if let [plane] = planes {
                self.step(plane, phase);
            } else {
                let mut lives = live_cells(simd, planes);
                self.step(&mut lives, phase);
                decay(simd, planes, &lives, self.states);
            }
            phase.time = if phase.time + 1 == self.period.t { 0 } else { phase.time + 1 };
        });
    }

    /// Replaces the live cells by those that are born or survive.
    #[inline(always)]
    fn step<P: Plane>(&self, plane: &mut P, phase: Phase) {
        match self.period.is_uniform() {
            true => plane.advance(&self.phases[phase.time as usize], 1),
            false => self.step_by_place(plane, phase),
        }
    }

    #[inline(never)]
    fn step_by_place<P: Plane>(&self, plane: &mut P, phase: Phase) {
        let (before, period) = (*plane, self.period);
        let first_columns = (0..64).step_by(period.x as usize).fold(0, |all, x| all | 1u64 << x);
        for number in (phase.time as usize * period.places()..).take(period.places()) {
            let mut after = before;
            after.advance(&self.phases[number], 1);
            for y in 0..P::ROWS {
                if let Some(x) =
                    (0..period.x.min(64) as usize).find(|&x| phase.at(x, y, period) == number)
                {
                    plane.copy(&after, y, first_columns << x);
                }
            }
        }
    }
}

#[inline(always)]
fn lines<P: Plane>(plane: &P) -> &[Line] {
    bytemuck::cast_slice(std::slice::from_ref(plane))
}

#[inline(always)]
fn lines_mut<P: Plane>(plane: &mut P) -> &mut [Line] {
    bytemuck::cast_slice_mut(std::slice::from_mut(plane))
}

/// The cells in state 1.
#[inline(always)]
fn live_cells<S: Simd, P: Plane>(simd: S, planes: &[P]) -> P {
    let mut live = planes[0];
    for plane in &planes[1..] {
        for (live, higher) in lines_mut(&mut live).iter_mut().zip(lines(plane)) {
            live.0 = *(u64x8::load_array(simd, live.0) & !u64x8::load_array(simd, higher.0));
        }
    }
    live
}

/// Adds one to each non-zero cell that does not survive, by a ripple of carries through the
/// planes; empties those in the last state; and puts the newborn in.
#[inline(always)]
fn decay<S: Simd, P: Plane>(simd: S, planes: &mut [P], lives: &P, states: usize) {
    for (index, lives) in lines(lives).iter().enumerate() {
        let lives = u64x8::load_array(simd, lives.0);
        let lowest = u64x8::load_array(simd, lines(&planes[0])[index].0);
        let (mut dying, mut not_last) = (u64x8::splat(simd, 0), u64x8::splat(simd, 0));
        for (bit, plane) in planes.iter().enumerate() {
            let cells = u64x8::load_array(simd, lines(plane)[index].0);
            dying |= cells & if bit == 0 { 0 } else { u64::MAX };
            not_last |= cells ^ ((states as u64 - 1) >> bit & 1).wrapping_neg();
        }
        // A birth is one more increment: from state 0 to state 1.
        let mut carry = dying | (lowest ^ lives);
        for plane in planes.iter_mut() {
            let line = &mut lines_mut(plane)[index];
            let cells = u64x8::load_array(simd, line.0);
            line.0 = *((cells ^ carry) & not_last);
            carry &= cells;
        }
    }
}
