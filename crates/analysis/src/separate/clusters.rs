//! Groups of cells that lie close together.

use cellarium_core::{Cell, Point};

use super::Sets;

/// Cells sorted into groups. One value serves many fields without allocating again.
#[derive(Clone, Debug, Default)]
pub(crate) struct Clusters {
    sets: Sets,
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
        cells.sort_by_key(|&(at, _)| at);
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
