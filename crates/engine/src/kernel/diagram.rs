//! Rule tables and plugins, by a flattened decision diagram.
//!
//! A small diagram is walked by byte shuffles, a layer at a time for a whole vector of cells. If only
//! the sum of the states matters, they are [added up](super::by_sum) instead.
//!
//! In a large one that takes a dependent load per neighbor. So runs of layers are fused into
//! stages: vectors pack the states of a stage's cells into one number, and one lookup takes a
//! cell through the whole stage. Cells with nothing around them are not looked up at all.

use std::ops::Range;

use cellarium_core::State;
use cellarium_core::pattern::set_bits;
use cellarium_core::rule::{Diagram, FunctionError};
use fearless_simd::prelude::*;
use fearless_simd::{Simd, i8x64, u8x64};

use super::by_sum::BySum;
use super::bytes::{CHUNK, Extent, Scratch, Step, chunk, chunk_mut};

/// Layers are fused while a stage has at most this many entries, so that its numbers fit in 16 bits and it stays
/// in the cache. That is one stage for nine states and five inputs.
const STAGE_ENTRIES: usize = 1 << 16;
/// The most stages that a cell is taken through before the next cell is.
const AT_ONCE: usize = 4;
/// A shuffle looks up this many entries.
const PART: usize = 16;
/// The most entries in a layer that is shuffled, since indices are compared as signed bytes.
pub(super) const MAX_ENTRIES: usize = 128;
/// The chunks that are shuffled together: half of AVX2's registers.
const GROUP: usize = 4;
/// With more parts than this in all, shuffles cost more than lookups do on a sparse pattern.
const MAX_PARTS: usize = 40;
/// With more cells of a chunk to look up than this, it is quicker to do all than to pick them out.
const CROWDED: u32 = 44;

pub(super) fn compile<S: Simd>(simd: S, diagram: &Diagram, extent: Extent) -> Box<dyn Step> {
    let starts = diagram.offsets().iter().map(|&offset| extent.index(offset)).collect();
    Box::new(Neighborhoods { reader: reader(simd, diagram), starts, extent })
}

/// A diagram, compiled for this machine's vectors.
pub(super) trait Reader: Send + Sync {
    /// Fills in a window. Each layer's input for the first result is at one of the `starts`. Results
    /// that are [`unwanted`](Scratch::unwanted) may be given any state.
    fn read(
        &self,
        inputs: &[State],
        starts: &[usize],
        next: &mut [State],
        extent: Extent,
        unwanted: u64,
    );
}

pub(super) fn reader<S: Simd>(simd: S, diagram: &Diagram) -> Box<dyn Reader> {
    if let Some(by_sum) = BySum::new(diagram) {
        return Box::new((simd, by_sum));
    }
    match Shuffles::new(diagram) {
        Some(shuffles) => Box::new((simd, shuffles)),
        None => Box::new((simd, Stages::new(diagram))),
    }
}

struct Neighborhoods {
    reader: Box<dyn Reader>,
    starts: Vec<usize>,
    extent: Extent,
}

impl Step for Neighborhoods {
    fn step(
        &self,
        cells: &[State],
        next: &mut [State],
        scratch: &mut Scratch,
    ) -> Result<(), FunctionError> {
        self.reader.read(cells, &self.starts, next, self.extent, scratch.unwanted);
        Ok(())
    }
}

fn fills_space(diagram: &Diagram) -> bool {
    diagram.next(std::iter::repeat(0)) != 0
}

/// The bitwise or of all the inputs of `N` chunks, lane by lane.
#[inline(always)]
fn anything<S: Simd, const N: usize>(simd: S, inputs: &[State], starts: &[usize]) -> u8x64<S> {
    let mut all = u8x64::splat(simd, 0);
    for &start in starts {
        for cells in inputs[start..][..N * CHUNK].as_chunks().0 {
            all |= u8x64::load_array_ref(simd, cells);
        }
    }
    all
}

struct Shuffles {
    /// Each layer's entries, in parts that are repeated to fill a vector. An entry is where its node starts
    /// in the next layer or, in the last layer, the answer.
    layers: Vec<Vec<[u8; CHUNK]>>,
    /// Whether empty space stays empty, and looking for it costs much less than walking it.
    skips_space: bool,
}

/// Entries, each multiplied by `scale`, in the form that shuffles take.
pub(super) fn parts(entries: &[u32], scale: u32) -> Vec<[u8; CHUNK]> {
    let repeat = |part: &[u32]| {
        std::array::from_fn(|at| part.get(at % PART).map_or(0, |it| it * scale) as u8)
    };
    entries.chunks(PART).map(repeat).collect()
}

/// Replaces each index by its entry.
#[inline(always)]
pub(super) fn look_up<S: Simd>(simd: S, parts: &[[u8; CHUNK]], indices: &mut [u8x64<S>]) {
    let (first, others) = (u8x64::load_array_ref(simd, &parts[0]), &parts[1..]);
    if others.is_empty() {
        for index in indices {
            *index = first.swizzle_dyn_within_blocks(*index);
        }
        return;
    }
    for index in indices {
        let (within, mut beyond) = (*index & (PART as u8 - 1), i8x64::from_bytes(*index));
        *index = first.swizzle_dyn_within_blocks(within);
        for part in others {
            beyond -= PART as i8;
            let found = u8x64::load_array_ref(simd, part).swizzle_dyn_within_blocks(within);
            *index = beyond.simd_lt(0).select(*index, found);
        }
    }
}

impl Shuffles {
    fn new(diagram: &Diagram) -> Option<Shuffles> {
        let layers = diagram.layers();
        let all: usize = layers.iter().map(|layer| layer.len().div_ceil(PART)).sum();
        let is_small = all <= MAX_PARTS && layers.iter().all(|layer| layer.len() <= MAX_ENTRIES);
        let split = |(depth, layer): (usize, &Vec<u32>)| {
            parts(layer, if depth + 1 < layers.len() { diagram.states() as u32 } else { 1 })
        };
        let skips_space = !fills_space(diagram) && all > 2 * layers.len();
        is_small.then(|| Shuffles {
            layers: layers.iter().enumerate().map(split).collect(),
            skips_space,
        })
    }

    /// Writes `N` chunks of results. Several at once share the cost of the loops.
    #[inline(always)]
    fn walk<S: Simd, const N: usize>(
        &self,
        simd: S,
        inputs: &[State],
        starts: &[usize],
        next: &mut [State],
    ) {
        let mut nodes = [u8x64::splat(simd, 0); N];
        if !self.skips_space
            || anything::<S, N>(simd, inputs, starts).simd_eq(0).to_bitmask() != u64::MAX
        {
            for (parts, &start) in self.layers.iter().zip(starts) {
                for (nodes, cells) in
                    nodes.iter_mut().zip(inputs[start..][..N * CHUNK].as_chunks().0)
                {
                    *nodes += u8x64::load_array_ref(simd, cells);
                }
                look_up(simd, parts, &mut nodes);
            }
        }
        for (next, nodes) in next[..N * CHUNK].as_chunks_mut().0.iter_mut().zip(nodes) {
            nodes.store_array(next);
        }
    }
}

impl<S: Simd> Reader for (S, Shuffles) {
    fn read(&self, inputs: &[State], starts: &[usize], next: &mut [State], extent: Extent, _: u64) {
        let ((simd, shuffles), margin) = (self, extent.margin());
        simd.vectorize(
            #[inline(always)]
            || {
                let results = next.len() - 2 * margin;
                let bulk = results / (GROUP * CHUNK) * (GROUP * CHUNK);
                for first in (0..bulk).step_by(GROUP * CHUNK) {
                    shuffles.walk::<S, GROUP>(
                        *simd,
                        &inputs[first..],
                        starts,
                        &mut next[first + margin..],
                    );
                }
                for first in (bulk..results).step_by(CHUNK).map(|first| first.min(results - CHUNK))
                {
                    shuffles.walk::<S, 1>(
                        *simd,
                        &inputs[first..],
                        starts,
                        &mut next[first + margin..],
                    );
                }
            },
        );
    }
}

struct Stage {
    /// The layers whose inputs are the digits of this stage's number, most significant first.
    layers: Range<usize>,
    /// By node and number: where the next stage's node starts or, in the last stage, the answer.
    entries: Vec<u32>,
}

struct Stages {
    stages: Vec<Stage>,
    states: u16,
    fills_space: bool,
}

impl Stages {
    fn new(diagram: &Diagram) -> Stages {
        let states = diagram.states();
        let mut stages: Vec<Stage> = Vec::new();
        for (depth, layer) in diagram.layers().iter().enumerate() {
            match stages.last_mut() {
                Some(stage) if stage.entries.len() * states <= STAGE_ENTRIES => {
                    let node = |&node: &u32| &layer[node as usize * states..][..states];
                    stage.entries = stage.entries.iter().flat_map(node).copied().collect();
                    stage.layers.end += 1;
                }
                _ => stages.push(Stage { layers: depth..depth + 1, entries: layer.clone() }),
            }
        }
        for index in 1..stages.len() {
            let numbers = states.pow(stages[index].layers.len() as u32) as u32;
            stages[index - 1].entries.iter_mut().for_each(|node| *node *= numbers);
        }
        Stages { stages, states: states as u16, fills_space: fills_space(diagram) }
    }

    /// For each cell of a chunk, the number that a stage's inputs make.
    #[inline(always)]
    fn numbers(&self, stage: &Stage, inputs: &[State], starts: &[usize]) -> [u16; CHUNK] {
        let mut numbers = [0u16; CHUNK];
        for &start in &starts[stage.layers.clone()] {
            for (number, &state) in numbers.iter_mut().zip(chunk(inputs, start)) {
                *number = number.wrapping_mul(self.states).wrapping_add(state.into());
            }
        }
        numbers
    }

    /// Writes the results for the `busy` cells of a chunk, and perhaps for others. Each cell goes through the last `N`
    /// stages at once, which are all of them unless `N` is [`AT_ONCE`].
    #[inline(always)]
    fn walk<const N: usize>(
        &self,
        inputs: &[State],
        starts: &[usize],
        busy: u64,
        next: &mut [State; CHUNK],
    ) {
        let (earlier, last) =
            self.stages.split_last_chunk::<N>().expect("N is at most the number of stages");
        let mut nodes = [0u32; CHUNK];
        for stage in earlier.iter().filter(|_| N == AT_ONCE) {
            let (numbers, entries) = (self.numbers(stage, inputs, starts), &*stage.entries);
            each_lane(
                busy,
                #[inline(always)]
                |lane| {
                    nodes[lane] = entries[nodes[lane] as usize + usize::from(numbers[lane])];
                },
            );
        }
        let mut numbers = [[0; CHUNK]; N];
        for (numbers, stage) in numbers.iter_mut().zip(last) {
            *numbers = self.numbers(stage, inputs, starts);
        }
        let entries = last.each_ref().map(|stage| &*stage.entries);
        each_lane(
            busy,
            #[inline(always)]
            |lane| {
                let mut node = if N == AT_ONCE { nodes[lane] } else { 0 };
                for (entries, numbers) in entries.iter().zip(&numbers) {
                    node = entries[node as usize + usize::from(numbers[lane])];
                }
                next[lane] = node as State;
            },
        );
    }
}

/// Visits the `busy` lanes of a chunk, or all if that is quicker.
#[inline(always)]
fn each_lane(busy: u64, mut visit: impl FnMut(usize)) {
    if busy.count_ones() > CROWDED {
        for lane in 0..CHUNK {
            visit(lane);
        }
    } else {
        for lane in set_bits(busy) {
            visit(lane as usize % CHUNK);
        }
    }
}

impl<S: Simd> Reader for (S, Stages) {
    fn read(
        &self,
        inputs: &[State],
        starts: &[usize],
        next: &mut [State],
        extent: Extent,
        unwanted: u64,
    ) {
        let (simd, stages) = self;
        simd.vectorize(
            #[inline(always)]
            || {
                for first in extent.chunks(next.len()) {
                    let around = anything::<S, 1>(*simd, &inputs[first..], starts)
                        | u8::from(stages.fills_space);
                    let unwanted = unwanted.rotate_right((first % CHUNK) as u32);
                    let busy = !(around.simd_eq(0).to_bitmask() | unwanted);
                    let (inputs, next) =
                        (&inputs[first..], chunk_mut(next, first + extent.margin()));
                    *next = [0; CHUNK];
                    match stages.stages.len() {
                        _ if busy == 0 => {}
                        1 => stages.walk::<1>(inputs, starts, busy, next),
                        2 => stages.walk::<2>(inputs, starts, busy, next),
                        3 => stages.walk::<3>(inputs, starts, busy, next),
                        _ => stages.walk::<AT_ONCE>(inputs, starts, busy, next),
                    }
                }
            },
        );
    }
}
