//! Groups of cells that lie close together.

use cellarium_core::{Cell, Point};

use super::Sets;

/// Cells sorted into groups. One value serves many fields without allocating again.
#[derive(Clone, Debug, Default)]
pub(crate) struct Clusters {
    sets: Sets,
    keys: Vec<u64>,
    /// For each of the last few rows, the cells that may still be near one to come.
    rows: Vec<(usize, usize)>,
    cells: Vec<Cell>,
    /// Where each cluster starts in `cells`, and where the last ends.
    starts: Vec<usize>,
}

impl Clusters {
    /// Groups `cells`, joining any two that are at most `gap` king's moves apart. It leaves them
    /// in reading order.
    pub fn find(&mut self, cells: &mut [Cell], gap: i64) {
        self.sort(cells);
        self.link(cells, gap);
        self.starts.clear();
        self.starts.resize(self.sets.count() + 2, 0);
        let numbers = self.sets.number();
        // A counting sort, in which each cluster's cursor ends up as the start of the next.
        numbers.iter().for_each(|&number| self.starts[number as usize + 2] += 1);
        (1..self.starts.len()).for_each(|index| self.starts[index] += self.starts[index - 1]);
        self.cells.resize(cells.len(), (Point::ORIGIN, 0));
        for (&cell, &number) in cells.iter().zip(numbers) {
            let cursor = &mut self.starts[number as usize + 1];
            self.cells[*cursor] = cell;
            *cursor += 1;
        }
        self.starts.pop();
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

    /// Joins each cell to the near ones before it. Two near cells of one row are joined already,
    /// so of those above, only the first and the last of each row need joining.
    fn link(&mut self, cells: &[Cell], gap: i64) {
        self.sets.reset(cells.len());
        self.rows.clear();
        let (mut start, mut oldest) = (0, 0);
        for row in cells.chunk_by(|a, b| a.0.y == b.0.y) {
            let end = start + row.len();
            for index in start + 1..end {
                if cells[index].0.x - cells[index - 1].0.x <= gap {
                    self.sets.join(index as u32 - 1, index as u32);
                }
            }
            self.rows.push((start, end));
            while row[0].0.y - cells[self.rows[oldest].0].0.y > gap {
                oldest += 1;
            }
            for &(above, above_end) in &self.rows[oldest..self.rows.len() - 1] {
                let (mut first, mut past) = (above, above);
                for (index, &(at, _)) in (start as u32..).zip(row) {
                    while first < above_end && cells[first].0.x < at.x - gap {
                        first += 1;
                    }
                    while past < above_end && cells[past].0.x <= at.x + gap {
                        past += 1;
                    }
                    if first < past {
                        self.sets.join(first as u32, index);
                        self.sets.join(past as u32 - 1, index);
                    }
                }
            }
            start = end;
        }
    }

    /// The clusters in the order of their first cells, each in reading order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[Cell]> {
        self.starts.windows(2).map(|span| &self.cells[span[0]..span[1]])
    }
}
