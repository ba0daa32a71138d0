//! Grouping cells by where cells have lately been, which holds together the pieces of an oscillator.

use cellarium_core::pattern::set_bits;
use cellarium_core::{Cell, Point};
use foldhash::HashMap;

use crate::separate::Clusters;
use crate::space::{self, Space};

/// A territory with more words than this is too large to be worth grouping.
const MAX_TERRITORY: usize = 1 << 18;

/// The places where cells have been seen.
#[derive(Default)]
pub(super) struct Territory {
    /// Rows of 64 places, by the first of them.
    words: HashMap<Point, u64>,
}

impl Territory {
    /// Adds the places at the `bits` from `start`.
    #[inline]
    pub fn add(&mut self, start: Point, bits: u64) {
        if self.words.len() <= MAX_TERRITORY {
            space::words(start, bits)
                .for_each(|(at, word)| *self.words.entry(at).or_default() |= word);
        }
    }

    pub fn extend(&mut self, other: &Territory) {
        other.words.iter().for_each(|(&at, bits)| *self.words.entry(at).or_default() |= bits);
    }

    /// `cells`, grouped by the stretch of territory that they are in, unless it is too large. They and each
    /// group are in reading order. The largest come first, as they are the likeliest not to repeat.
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
        let (places, mut all): (Vec<Cell>, _) =
            (words.into_iter().flat_map(places).collect(), Vec::new());
        // Every place, with the cell that is in it or state 0.
        space::changes(&places, Point::ORIGIN, cells, |cell| all.push(cell));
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
