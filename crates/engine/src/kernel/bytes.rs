//! The kernel for rules that need a byte per cell: long ranges and many states.
//!
//! A window is one flat slice, row after row, so a neighbor is a fixed distance away and the
//! loops need not know where rows end. What wraps from one row to the next lands in the garbage.

use cellarium_core::rule::{FunctionError, Period};
use cellarium_core::{Point, Rule, State, Transition};
use fearless_simd::{Level, dispatch};

use super::chance::{self, Site};
use super::{Phase, diagram, function, range, sums, totals};

/// The cells that a kernel works on at once.
pub(super) const CHUNK: usize = 64;

/// Room for a kernel's intermediate results, kept from call to call.
#[derive(Default)]
pub(crate) struct Scratch {
    pub(super) sums: Vec<super::Line>,
    pub(super) verdicts: Vec<State>,
    pub(super) values: Vec<u32>,
    pub(super) tops: Vec<[u8; 8]>,
    other_place: Vec<State>,
    /// Under a rule with chance, the caller sets this for each window.
    pub(crate) site: Site,
    /// The results that the caller will not look at. Bit i stands for result i and every 64th after it.
    pub(crate) unwanted: u64,
}

/// One transition, compiled for a width of window.
pub(super) trait Step: Send + Sync {
    fn step(
        &self,
        cells: &[State],
        next: &mut [State],
        scratch: &mut Scratch,
    ) -> Result<(), FunctionError>;
}

/// The width of the windows, and how far the rule reaches.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    pub pitch: usize,
    pub range: usize,
}

impl Extent {
    /// The index of the first cell whose whole neighborhood is in the window.
    pub(super) fn margin(self) -> usize {
        self.range * (self.pitch + 1)
    }

    /// Where the cell at `offset` is, counted from the top-left cell of the neighborhood.
    pub(super) fn index(self, offset: Point) -> usize {
        (self.margin() as i64 + offset.y * self.pitch as i64 + offset.x) as usize
    }

    /// For each chunk of results, where its first neighborhood starts. The last chunk overlaps
    /// the one before rather than run short.
    #[inline(always)]
    pub(super) fn chunks(self, length: usize) -> impl Iterator<Item = usize> {
        let results = length - 2 * self.margin();
        (0..results).step_by(CHUNK).map(move |start| start.min(results - CHUNK))
    }
}

#[inline(always)]
pub(super) fn chunk<T>(items: &[T], start: usize) -> &[T; CHUNK] {
    items[start..].first_chunk().expect("the chunk is inside the window")
}

#[inline(always)]
pub(super) fn chunk_mut<T>(items: &mut [T], start: usize) -> &mut [T; CHUNK] {
    items[start..].first_chunk_mut().expect("the chunk is inside the window")
}

pub(crate) struct ByteKernel {
    phases: Vec<Box<dyn Step>>,
    period: Period,
    pitch: usize,
}

impl ByteKernel {
    /// A kernel for windows `pitch` cells wide. A diagram or totals that read one row may have a pitch of 0, for
    /// windows of one row.
    pub(crate) fn new(rule: &Rule, pitch: usize, level: Level) -> ByteKernel {
        let (extent, states) = (Extent { pitch, range: rule.range() as usize }, rule.states());
        let compile = |transition: &Transition| match &transition.without_table(states) {
            Transition::Range(counts) => {
                dispatch!(level, simd => range::compile(simd, counts, Some(states), extent))
            }
            Transition::Sums(sums) => sums::compile(level, sums, extent),
            Transition::Diagram(diagram) => {
                dispatch!(level, simd => diagram::compile(simd, diagram, extent))
            }
            Transition::Function(function) => {
                function::compile(function, rule.fills_space(), extent)
            }
            Transition::Totals(totals) => totals::compile(level, totals, 0, extent),
            Transition::Chance(chance) => chance::compile(level, chance, extent),
            Transition::Counts(_) | Transition::Table(_) => unreachable!("it has become a diagram"),
        };
        ByteKernel {
            phases: rule.phases().iter().map(compile).collect(),
            period: rule.period(),
            pitch,
        }
    }

    /// Writes the generation after `cells` to `next`. Both are equally long,
    /// and have at least 64 cells from the first that gets a result to the
    /// last. The ring of garbage holds valid states or what was there before.
    #[inline]
    pub(crate) fn step(
        &self,
        cells: &[State],
        next: &mut [State],
        phase: Phase,
        scratch: &mut Scratch,
    ) -> Result<(), FunctionError> {
        let (period, first) = (self.period, phase.time as usize * self.period.places());
        self.phases[first].step(cells, next, scratch)?;
        for number in first + 1..first + period.places() {
            let mut other = std::mem::take(&mut scratch.other_place);
            other.resize(next.len(), 0);
            self.phases[number].step(cells, &mut other, scratch)?;
            let width = if self.pitch == 0 { next.len() } else { self.pitch };
            for (y, (to, from)) in next.chunks_mut(width).zip(other.chunks(width)).enumerate() {
                let start = (0..period.x as usize).find(|&x| phase.at(x, y, period) == number);
                (start.unwrap_or(to.len())..to.len())
                    .step_by(period.x as usize)
                    .for_each(|x| to[x] = from[x]);
            }
            scratch.other_place = other;
        }
        Ok(())
    }
}
