//! Rule tables and plugins, by a flattened decision diagram.
//!
//! A small diagram is walked by byte shuffles, a layer at a time for a whole vector of cells.
//!
//! In a large one that takes a dependent load per neighbor. So runs of layers are fused into
//! stages: vectors pack the states of a stage's cells into one number, and one lookup takes a
//! cell through the whole stage. Cells with nothing around them are not looked up at all.

use std::ops::Range;

use cellarium_core::State;
use cellarium_core::pattern::set_bits;
use cellarium_core::rule::{Diagram, FunctionError};
use fearless_simd::prelude::*;
use fearless_simd::{Simd, u8x64};

use super::bytes::{CHUNK, Extent, Scratch, Step, chunk, chunk_mut};

/// Layers are fused while a stage has at most this many entries, so that it stays in the cache.
const STAGE_ENTRIES: usize = 1 << 14;
/// A shuffle looks up this many entries.
const PART: usize = 16;
/// With more parts than this in all, shuffles cost more than lookups do on a sparse pattern.
const MAX_PARTS: usize = 40;

pub(super) fn compile<S: Simd>(simd: S, diagram: &Diagram, extent: Extent) -> Box<dyn Step> {
    let starts = diagram.offsets().iter().map(|&offset| extent.index(offset)).collect();
    Box::new(Neighborhoods { reader: reader(simd, diagram), starts, extent })
}

/// A diagram, compiled for this machine's vectors.
pub(super) trait Reader: Send + Sync {
    /// Fills in a window. Each layer's input for the first result is at one of the `starts`.
    fn read(&self, inputs: &[State], starts: &[usize], next: &mut [State], extent: Extent);
}

pub(super) fn reader<S: Simd>(simd: S, diagram: &Diagram) -> Box<dyn Reader> {
    let fills_space = diagram.next(std::iter::repeat(0)) != 0;
    match Shuffles::new(diagram) {
        Some(walk) => Box::new(Chunks { simd, walk, fills_space }),
        None => Box::new(Chunks { simd, walk: Stages::new(diagram), fills_space }),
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
        _: &mut Scratch,
    ) -> Result<(), FunctionError> {
        self.reader.read(cells, &self.starts, next, self.extent);
        Ok(())
    }
}

/// A way to take a chunk of cells through a diagram. Those that are not `busy` must come out as 0.
trait Walk: Send + Sync + 'static {
    fn walk<S: Simd>(
        &self,
        simd: S,
        inputs: &[State],
        starts: &[usize],
        busy: u64,
    ) -> [State; CHUNK];
}

struct Chunks<S, W> {
    simd: S,
    walk: W,
    fills_space: bool,
}

impl<S: Simd, W: Walk> Reader for Chunks<S, W> {
    fn read(&self, inputs: &[State], starts: &[usize], next: &mut [State], extent: Extent) {
        let simd = self.simd;
        simd.vectorize(
            #[inline(always)]
            || {
                for first in extent.chunks(next.len()) {
                    let (inputs, mut anything) =
                        (&inputs[first..], u8x64::splat(simd, self.fills_space.into()));
                    for &start in starts {
                        anything |= u8x64::load_array_ref(simd, chunk(inputs, start));
                    }
                    *chunk_mut(next, first + extent.margin()) =
                        match !anything.simd_eq(0).to_bitmask() {
                            0 => [0; CHUNK],
                            busy => self.walk.walk(simd, inputs, starts, busy),
                        };
                }
            },
        );
    }
}

/// Each layer's entries, in parts that are repeated to fill a vector. An entry is where its node starts
/// in the next layer or, in the last layer, the answer.
struct Shuffles(Vec<Vec<[u8; CHUNK]>>);

impl Shuffles {
    fn new(diagram: &Diagram) -> Option<Shuffles> {
        let layers = diagram.layers();
        let parts: usize = layers.iter().map(|layer| layer.len().div_ceil(PART)).sum();
        // Indices are compared as signed bytes.
        let is_small = parts <= MAX_PARTS && layers.iter().all(|layer| layer.len() <= 128);
        let split = |(depth, layer): (usize, &Vec<u32>)| {
            let scale = if depth + 1 < layers.len() { diagram.states() as u32 } else { 1 };
            let repeat = |part: &[u32]| {
                std::array::from_fn(|at| part.get(at % PART).map_or(0, |it| it * scale) as u8)
            };
            layer.chunks(PART).map(repeat).collect()
        };
        is_small.then(|| Shuffles(layers.iter().enumerate().map(split).collect()))
    }
}

impl Walk for Shuffles {
    #[inline(always)]
    fn walk<S: Simd>(&self, simd: S, inputs: &[State], starts: &[usize], _: u64) -> [State; CHUNK] {
        let mut nodes = u8x64::splat(simd, 0);
        for (parts, &start) in self.0.iter().zip(starts) {
            let index = nodes + u8x64::load_array_ref(simd, chunk(inputs, start));
            let (within, mut beyond) =
                (index & (PART as u8 - 1), fearless_simd::i8x64::from_bytes(index));
            nodes = u8x64::load_array_ref(simd, &parts[0]).swizzle_dyn_within_blocks(within);
            for part in &parts[1..] {
                beyond -= PART as i8;
                let found = u8x64::load_array_ref(simd, part).swizzle_dyn_within_blocks(within);
                nodes = beyond.simd_lt(0).select(nodes, found);
            }
        }
        *nodes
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
        Stages { stages, states: states as u16 }
    }
}

impl Walk for Stages {
    #[inline(always)]
    fn walk<S: Simd>(&self, _: S, inputs: &[State], starts: &[usize], busy: u64) -> [State; CHUNK] {
        let mut nodes = [0u32; CHUNK];
        for stage in &self.stages {
            let mut numbers = [0u16; CHUNK];
            for &start in &starts[stage.layers.clone()] {
                for (number, &state) in numbers.iter_mut().zip(chunk(inputs, start)) {
                    *number = number.wrapping_mul(self.states).wrapping_add(state.into());
                }
            }
            for lane in set_bits(busy) {
                let lane = lane as usize % CHUNK;
                nodes[lane] = stage.entries[nodes[lane] as usize + usize::from(numbers[lane])];
            }
        }
        let mut next = [0; CHUNK];
        next.iter_mut().zip(&nodes).for_each(|(state, &answer)| *state = answer as State);
        next
    }
}
