//! Rules with several counts: the [range] kernel gives each count's verdicts, and a diagram reads them.

use cellarium_core::State;
use cellarium_core::rule::{FunctionError, Sums};
use fearless_simd::{Level, dispatch};

use super::bytes::{Extent, Scratch, Step};
use super::diagram::{self, Reader};
use super::range;

pub(super) fn compile(level: Level, sums: &Sums, extent: Extent) -> Box<dyn Step> {
    let test = |test| dispatch!(level, simd => range::compile(simd, test, None, extent));
    let choice = dispatch!(level, simd => diagram::reader(simd, sums.choice()));
    Box::new(Tests { tests: sums.tests().iter().map(test).collect(), choice, extent })
}

struct Tests {
    tests: Vec<Box<dyn Step>>,
    choice: Box<dyn Reader>,
    extent: Extent,
}

impl Step for Tests {
    fn step(
        &self,
        cells: &[State],
        next: &mut [State],
        scratch: &mut Scratch,
    ) -> Result<(), FunctionError> {
        // A window of verdicts for each test, and then the cells.
        let mut windows = std::mem::take(&mut scratch.verdicts);
        windows.resize(self.tests.len() * cells.len(), 0);
        for (test, verdicts) in self.tests.iter().zip(windows.chunks_mut(cells.len())) {
            verdicts.fill(0);
            test.step(cells, verdicts, scratch)?;
        }
        windows.extend_from_slice(cells);
        let starts =
            (0..=self.tests.len()).map(|window| window * cells.len() + self.extent.margin());
        self.choice.read(&windows, &Vec::from_iter(starts), next, self.extent, scratch.unwanted);
        scratch.verdicts = windows;
        Ok(())
    }
}
