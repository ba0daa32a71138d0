//! The kernel for short-range rules that are made of two-state ones. Plane p holds bit p of each state.

use std::borrow::Cow;

use bytemuck::{Pod, Zeroable};
use cellarium_core::rule::{Period, Table};
use cellarium_core::{Rule, Transition};
use fearless_simd::prelude::*;
use fearless_simd::{Level, Simd, dispatch, u32x8, u64x8};

use super::circuit::Compiled;
use super::forks::Forks;
#[cfg(target_arch = "x86_64")]
use super::gates::Tuner;
use super::marks::Marks;
use super::{Phase, blocks, counts, table, triangles};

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
    const LINES: usize = size_of::<Self>() / size_of::<Line>();

    fn advance(&mut self, circuit: &BoxedCircuit, generations: u32);
}

impl Plane for Window {
    #[inline(always)]
    fn advance(&mut self, circuit: &BoxedCircuit, generations: u32) {
        circuit.0.advance_window(self, generations);
    }
}

impl Plane for Leaf {
    #[inline(always)]
    fn advance(&mut self, circuit: &BoxedCircuit, generations: u32) {
        circuit.0.advance_leaf(self, generations);
    }
}

/// The circuit for the windows whose top-left cell is in one phase.
pub(crate) struct BoxedCircuit(pub(super) Box<dyn Compiled>);

pub(crate) struct BitKernel {
    /// One for each phase, unless the higher states have two-state rules of their own.
    circuits: Vec<BoxedCircuit>,
    higher_states: HigherStates,
    #[cfg(target_arch = "x86_64")]
    tuner: Tuner,
    period: Period,
    states: usize,
    /// How much deeper the ring of garbage gets with each generation.
    pub range: u32,
    level: Level,
}

/// What the states from 2 up are, if there are any.
enum HigherStates {
    Decay,
    Marks(Marks),
    Forks(Forks),
}

impl HigherStates {
    /// Those of a rule, and the two-state transitions that run under them.
    fn of(rule: &Rule, level: Level) -> (HigherStates, Cow<'_, [Transition]>) {
        let lower =
            |table: Table| table.counts().map_or(Transition::Table(table), Transition::Counts);
        if let Some((marks, base)) = Marks::of(rule, level) {
            (HigherStates::Marks(marks), vec![lower(base)].into())
        } else if let Some((forks, tables)) = Forks::of(rule, level) {
            (HigherStates::Forks(forks), tables.into_iter().map(lower).collect())
        } else {
            (HigherStates::Decay, rule.phases().into())
        }
    }
}

impl BitKernel {
    /// `None` if the rule needs a [`ByteKernel`](super::ByteKernel).
    pub(crate) fn new(rule: &Rule, level: Level) -> Option<BitKernel> {
        let period = rule.period();
        let compile = |places: &[Transition]| match places {
            [Transition::Counts(counts)] => {
                Some(vec![dispatch!(level, simd => counts::compile(simd, *counts))])
            }
            [Transition::Table(table)] => Some(vec![table::compile(level, table)]),
            _ => match (period.x, period.y, period.skew) {
                (2, 1, 1) => dispatch!(level, simd => triangles::compile(simd, places)),
                (2, 2, 0) => dispatch!(level, simd => blocks::compile(simd, places)),
                _ => None,
            },
        };
        let (higher_states, transitions) = HigherStates::of(rule, level);
        let mut circuits = Vec::with_capacity(transitions.len());
        for places in transitions.chunks(period.places()) {
            circuits.extend(compile(places)?.into_iter().map(BoxedCircuit));
        }
        Some(BitKernel {
            circuits,
            higher_states,
            #[cfg(target_arch = "x86_64")]
            tuner: Tuner::new(level, if period.is_uniform() { &transitions } else { &[] }),
            period,
            states: rule.states(),
            range: rule.range(),
            level,
        })
    }

    /// The number of planes that the rule's states need.
    #[inline]
    pub(crate) fn planes(&self) -> usize {
        (self.states - 1).ilog2() as usize + 1
    }

    /// Whether the rule has two states and range 1, and acts alike everywhere and always.
    pub(crate) fn is_plain(&self) -> bool {
        self.states == 2 && self.range == 1 && self.period == Period::ONE
    }

    /// Takes note of the generations of a [`Window`] that have been run. A kernel that is used much is worth
    /// making faster, and the answer is whether it just was.
    #[inline]
    #[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
    pub(crate) fn note_work(&mut self, work: u64) -> bool {
        #[cfg(target_arch = "x86_64")]
        return self.tuner.note_work(work, &mut self.circuits);
        #[cfg(not(target_arch = "x86_64"))]
        false
    }

    /// Advances all [`planes`](BitKernel::planes) of a window.
    #[inline(always)]
    pub(crate) fn advance<P: Plane>(&self, planes: &mut [P], phase: Phase, generations: u32) {
        match (planes, self.circuits.as_slice()) {
            ([plane], [only]) => plane.advance(only, generations),
            ([plane], _) if self.period.t == 1 => {
                plane.advance(&self.circuits[phase.at(0, 0, self.period)], generations)
            }
            ([plane], _) => {
                self.in_turn(phase, generations).for_each(|circuit| plane.advance(circuit, 1))
            }
            (planes, circuits) => match &self.higher_states {
                HigherStates::Decay => self.advance_with_decay(planes, phase, generations),
                HigherStates::Marks(marks) => marks.advance(&circuits[0], planes, generations),
                HigherStates::Forks(forks) => forks.advance(circuits, planes, generations),
            },
        }
    }

    /// The circuit of each generation.
    #[inline(always)]
    fn in_turn(&self, phase: Phase, generations: u32) -> impl Iterator<Item = &BoxedCircuit> {
        let (places, mut number) = (self.period.places(), phase.at(0, 0, self.period));
        let end = places * self.period.t as usize;
        (0..generations).map(move |_| {
            let circuit = &self.circuits[number];
            number = if number + places < end { number + places } else { number + places - end };
            circuit
        })
    }

    #[inline(never)]
    fn advance_with_decay<P: Plane>(&self, planes: &mut [P], phase: Phase, generations: u32) {
        // Most rules have three or four states, and loops over a known number of planes are unrolled.
        dispatch!(self.level, simd => match planes {
            [_, _] => self.decay_in_turn(simd, planes, phase, generations),
            _ => self.decay_in_turn(simd, planes, phase, generations),
        });
    }

    #[inline(always)]
    fn decay_in_turn<S: Simd, P: Plane>(
        &self,
        simd: S,
        planes: &mut [P],
        phase: Phase,
        generations: u32,
    ) {
        for circuit in self.in_turn(phase, generations) {
            let mut lives = live_cells(simd, planes);
            lives.advance(circuit, 1);
            decay(simd, planes, &lives, self.states);
        }
    }
}

#[inline(always)]
pub(super) fn lines<P: Plane>(plane: &P) -> &[Line] {
    bytemuck::cast_slice(std::slice::from_ref(plane))
}

#[inline(always)]
fn lines_mut<P: Plane>(plane: &mut P) -> &mut [Line] {
    bytemuck::cast_slice_mut(std::slice::from_mut(plane))
}

/// One line of each of the first `N` planes.
#[inline(always)]
pub(super) fn load<S: Simd, P: Plane, const N: usize>(
    simd: S,
    planes: &[P],
    line: usize,
) -> [u64x8<S>; N] {
    let mut cells = [u64x8::splat(simd, 0); N];
    for index in 0..N {
        cells[index] = u64x8::load_array_ref(simd, &lines(&planes[index])[line].0);
    }
    cells
}

#[inline(always)]
pub(super) fn store<S: Simd, P: Plane, const N: usize>(
    cells: [u64x8<S>; N],
    to: &mut [P; N],
    line: usize,
) {
    for index in 0..N {
        cells[index].store_array(&mut lines_mut(&mut to[index])[line].0);
    }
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
