//! Rule tables and plugins, by a flattened decision diagram.
//!
//! Walking the diagram takes one dependent load per neighbor. So runs of layers are fused into
//! stages: vectors pack the states of a stage's cells into one number, and one lookup takes a
//! cell through the whole stage. Cells with nothing around them are not looked up at all.

use cellarium_core::State;
use cellarium_core::pattern::set_bits;
use cellarium_core::rule::{Diagram, FunctionError};
use fearless_simd::prelude::*;
use fearless_simd::{Simd, u8x64};

use super::bytes::{CHUNK, Extent, Scratch, Step, chunk, chunk_mut};

/// Layers are fused while a stage has at most this many entries, so that it stays in the cache.
const STAGE_ENTRIES: usize = 1 << 14;

pub(super) fn compile<S: Simd>(simd: S, diagram: &Diagram, extent: Extent) -> Box<dyn Step> {
    Box::new((simd, Stages::new(diagram, extent)))
}

struct Stage {
    /// The cells whose states are the digits of this stage's number, most significant first.
    cells: Vec<usize>,
    /// By node and number: where the next stage's node starts or, in the last stage, the answer.
    entries: Vec<u32>,
}

struct Stages {
    stages: Vec<Stage>,
    states: u16,
    fills_space: bool,
    extent: Extent,
}

impl Stages {
    fn new(diagram: &Diagram, extent: Extent) -> Stages {
        let states = diagram.states();
        let mut stages: Vec<Stage> = Vec::new();
        for (layer, &offset) in diagram.layers().iter().zip(diagram.offsets()) {
            match stages.last_mut() {
                Some(stage) if stage.entries.len() * states <= STAGE_ENTRIES => {
                    let node = |&node: &u32| &layer[node as usize * states..][..states];
                    stage.entries = stage.entries.iter().flat_map(node).copied().collect();
                    stage.cells.push(extent.index(offset));
                }
                _ => {
                    stages.push(Stage { cells: vec![extent.index(offset)], entries: layer.clone() })
                }
            }
        }
        for index in 1..stages.len() {
            let numbers = states.pow(stages[index].cells.len() as u32) as u32;
            stages[index - 1].entries.iter_mut().for_each(|node| *node *= numbers);
        }
        let fills_space = diagram.next(std::iter::repeat(0)) != 0;
        Stages { stages, states: states as u16, fills_space, extent }
    }

    #[inline(always)]
    fn step_chunk<S: Simd>(&self, simd: S, cells: &[State], start: usize) -> [State; CHUNK] {
        let mut anything = u8x64::splat(simd, self.fills_space.into());
        for stage in &self.stages {
            for cell in &stage.cells {
                anything |= u8x64::load_array_ref(simd, chunk(cells, start + cell));
            }
        }
        let busy = !anything.simd_eq(0).to_bitmask();
        if busy == 0 {
            return [0; CHUNK];
        }
        let mut nodes = [0u32; CHUNK];
        for stage in &self.stages {
            let mut numbers = [0u16; CHUNK];
            for cell in &stage.cells {
                for (number, &state) in numbers.iter_mut().zip(chunk(cells, start + cell)) {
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

impl<S: Simd> Step for (S, Stages) {
    fn step(
        &self,
        cells: &[State],
        next: &mut [State],
        _: &mut Scratch,
    ) -> Result<(), FunctionError> {
        let (simd, stages) = (self.0, &self.1);
        simd.vectorize(
            #[inline(always)]
            || {
                for start in stages.extent.chunks(cells.len()) {
                    *chunk_mut(next, start + stages.extent.margin()) =
                        stages.step_chunk(simd, cells, start);
                }
            },
        );
        Ok(())
    }
}
