//! Groups of cells that lie close together.

use std::ops::Range;

use cellarium_core::{Cell, Lattice, Point};

use super::Sets;

/// Consecutive cells of one row, each near the next.
#[derive(Clone, Debug)]
struct Run {
    y: i64,
    left: i64,
    right: i64,
    cells: Range<usize>,
}

/// Cells sorted into groups. It keeps its buffers, so that using it again allocates nothing.
#[derive(Clone, Debug, Default)]
pub struct Clusters {
    sets: Sets,
    keys: Vec<u64>,
    runs: Vec<Run>,
    cells: Vec<Cell>,
    /// Where each cluster starts in `cells`, and where the last ends.
    starts: Vec<usize>,
}

impl Clusters {
    /// Groups `cells`, joining any two that are at most `gap` king's moves apart. It leaves them
    /// in reading order.
    pub fn find(&mut self, cells: &mut [Cell], gap: i64) {
        self.find_on(Lattice::Square, cells, gap);
    }

    /// The same, by steps from cell to touching cell on a lattice.
    pub fn find_on(&mut self, lattice: Lattice, cells: &mut [Cell], gap: i64) {
        self.sort(cells);
        self.link(lattice, cells, gap);
        self.starts.clear();
        self.starts.resize(self.sets.count() + 2, 0);
        let numbers = self.sets.number();
        // A counting sort, in which each cluster's cursor ends up as the start of the next.
        for (run, &number) in self.runs.iter().zip(numbers) {
            self.starts[number as usize + 2] += run.cells.len();
        }
        (1..self.starts.len()).for_each(|index| self.starts[index] += self.starts[index - 1]);
        self.cells.resize(cells.len(), (Point::ORIGIN, 0));
        for (run, &number) in self.runs.iter().zip(numbers) {
            let cursor = &mut self.starts[number as usize + 1];
            self.cells[*cursor..*cursor + run.cells.len()]
                .copy_from_slice(&cells[run.cells.clone()]);
            *cursor += run.cells.len();
        }
        self.starts.pop();
    }

    /// Whether `cells`, which are in reading order, are all joined by king's moves.
    pub(super) fn is_connected(cells: &[Cell]) -> bool {
        let mut clusters =
            Clusters { runs: Vec::with_capacity(cells.len()), ..Clusters::default() };
        clusters.link(Lattice::Square, cells, 1);
        clusters.sets.count() == 1
    }

    /// Puts cells in reading order. Machine words sort several times as fast as cells do, so
    /// they are packed if they fit.
    fn sort(&mut self, cells: &mut [Cell]) {
        const BITS: u32 = 28;
        let Some(&(first, _)) = cells.first() else { return };
        let corner = first - Point::new(1 << (BITS - 1), 1 << (BITS - 1));
        let mut all = 0;
        self.keys.clear();
        self.keys.extend(cells.iter().map(|&(at, state)| {
            let (x, y) = ((at.x - corner.x) as u64, (at.y - corner.y) as u64);
            all |= x | y;
            (y << BITS | x) << 8 | u64::from(state)
        }));
        if all >> BITS != 0 {
            return cells.sort_unstable_by_key(|&(at, _)| at);
        }
        self.keys.sort_unstable();
        for (cell, &key) in cells.iter_mut().zip(&self.keys) {
            let (x, y) = (key >> 8 & ((1 << BITS) - 1), key >> (8 + BITS));
            *cell = (corner + Point::new(x as i64, y as i64), key as u8);
        }
    }

    /// Cuts the cells into runs, and joins each run to the near ones above it.
    fn link(&mut self, lattice: Lattice, cells: &[Cell], gap: i64) {
        self.runs.clear();
        let (mut start, geometry) = (0, lattice.geometry());
        let beside = *geometry.columns_within(Point::ORIGIN, gap, 0).end();
        for run in cells.chunk_by(|a, b| a.0.y == b.0.y && b.0.x - a.0.x <= beside) {
            let (first, last, end) = (run[0].0, run[run.len() - 1].0, start + run.len());
            self.runs.push(Run { y: first.y, left: first.x, right: last.x, cells: start..end });
            start = end;
        }
        self.sets.reset(self.runs.len());
        // What lies so many rows above each run comes in reading order too, so one pass finds it.
        for rise in 1..=geometry.rows_within(gap) {
            // What is near a cell may depend on whether x + y is even.
            let [even, odd] = [0, 1].map(|x| geometry.columns_within(Point::new(x, 0), gap, -rise));
            let (mut first, lefts, rights) =
                (0, [*even.start(), *odd.start()], [*even.end(), *odd.end()]);
            for (index, run) in (0..).zip(&self.runs) {
                let reach = |x: i64, by: &[i64; 2]| x + by[((x + run.y) & 1) as usize];
                let (y, left, right) =
                    (run.y - rise, reach(run.left, &lefts), reach(run.right, &rights));
                while (self.runs[first].y, self.runs[first].right) < (y, left) {
                    first += 1;
                }
                let above = (first as u32..).zip(&self.runs[first..]);
                for (other, _) in above.take_while(|(_, it)| it.y == y && it.left <= right) {
                    self.sets.join(other, index);
                }
            }
        }
    }

    /// The clusters in the order of their first cells, each in reading order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[Cell]> {
        self.starts.windows(2).map(|span| &self.cells[span[0]..span[1]])
    }
}
