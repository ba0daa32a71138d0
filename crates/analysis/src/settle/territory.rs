//! Grouping cells by where cells have lately been, which holds together the pieces of an oscillator.

use cellarium_core::pattern::set_bits;
use cellarium_core::{Cell, Point};
use foldhash::HashMap;

use crate::separate::Clusters;
use crate::space::Space;

/// A territory with more words than this is too large to be worth grouping.
const MAX_TERRITORY: usize = 1 << 18;

/// The places where cells have been seen.
#[derive(Default)]
pub(super) struct Territory {
    /// Rows of 64 places, by the first of them.
    words: HashMap<Point, u64>,
}

impl Territory {
    pub fn add(&mut self, cells: &[Cell]) {
        if self.words.len() > MAX_TERRITORY {
            return;
        }
        let word = |&(at, _): &Cell| Point::new(at.x & !63, at.y);
        for row in cells.chunk_by(|a, b| word(a) == word(b)) {
            let bits = row.iter().fold(0, |bits, (at, _)| bits | 1 << (at.x & 63));
            *self.words.entry(word(&row[0])).or_default() |= bits;
        }
    }

    pub fn extend(&mut self, other: &Territory) {
        other.words.iter().for_each(|(&at, bits)| *self.words.entry(at).or_default() |= bits);
    }

    /// `cells`, grouped by the stretch of territory that they are in, unless it is too large. Each group
    /// is in reading order. The largest come first, as they are the likeliest not to repeat.
    pub fn group(&self, cells: &[Cell], space: Space) -> Option<Vec<Vec<Cell>>> {
        if self.words.len() > MAX_TERRITORY {
            return None;
        }
        let mut words: Vec<(Point, u64)> =
            self.words.iter().map(|(&at, &bits)| (at, bits)).collect();
        words.sort_unstable();
        let places = |(at, bits): (Point, u64)| {
            set_bits(bits).map(move |bit| (at + Point::new(bit.into(), 0), 0))
        };
        let mut all: Vec<Cell> =
            words.into_iter().flat_map(places).chain(cells.iter().copied()).collect();
        let live = |group: &[Cell]| group.iter().copied().filter(|cell| cell.1 != 0).collect();
        let mut groups: Vec<Vec<Cell>> = if space.size.is_unbounded() {
            let mut clusters = Clusters::default();
            clusters.find(&mut all, space.gap());
            clusters.iter().map(live).collect()
        } else {
            // A tube is only ever cut across.
            all.sort_by_key(|&(at, _)| space.slide(at));
            let is_near = |a: &Cell, b: &Cell| space.slide(b.0 - a.0).reach() <= space.gap() as u64;
            all.chunk_by(is_near).map(live).collect()
        };
        groups.retain(|group| !group.is_empty());
        groups.iter_mut().for_each(|group| group.sort_unstable());
        groups.sort_by_key(|group| std::cmp::Reverse(group.len()));
        Some(groups)
    }
}
