//! What can be said about one phase under every rule of a space: which condition decides which cells.
//!
//! The same small phases turn up in millions of branches, so the answers are remembered.

use std::hash::{Hash, Hasher};
use std::ops::Range;

use cellarium_core::Point;
use cellarium_notation::rule::space::Deciding;
use foldhash::HashMap;

use super::dead_ends::Signs;
use super::grid::Grid;
use super::plan::Plan;

/// What is remembered is forgotten once it takes about this many bytes. A hunt in a small box needs far less, and
/// one in a large box gains little from more than the processor's cache holds.
const MEMORY: usize = 2 << 20;

/// A phase, with the corner of its box as far from that of the grid as a cell's influence reaches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Phase<const WORDS: usize> {
    /// The cells that differ from the background.
    pub cells: Grid<WORDS>,
    /// Those of them that are not decaying.
    pub live: Grid<WORDS>,
    /// Whether the background is alive, so that these cells are in truth the dead ones.
    pub is_inverted: bool,
}

impl<const WORDS: usize> Hash for Phase<WORDS> {
    #[inline]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u64(self.cells.fingerprint() ^ self.live.fingerprint() >> 32);
    }
}

/// The cells whose future one condition decides.
#[derive(Clone, Copy, Debug)]
pub(super) struct Group<const WORDS: usize> {
    pub condition: usize,
    pub cells: Grid<WORDS>,
}

#[derive(Default)]
pub(super) struct Surveyor<const WORDS: usize> {
    known: HashMap<Phase<WORDS>, (Signs, Range<u32>)>,
    groups: Vec<Group<WORDS>>,
    /// For each condition, where its latest group is.
    places: Vec<u32>,
    counts: Vec<i32>,
}

impl<const WORDS: usize> Surveyor<WORDS> {
    /// The phase's signs of a dead end, and its groups in the reading order of their first cells.
    #[inline(always)]
    pub fn survey(&mut self, phase: &Phase<WORDS>, plan: &Plan) -> (Signs, &[Group<WORDS>]) {
        let (signs, groups) = match self.known.get(phase) {
            Some(known) => known.clone(),
            None => self.learn(phase, plan),
        };
        (signs, &self.groups[groups.start as usize..groups.end as usize])
    }

    #[inline(never)]
    fn learn(&mut self, phase: &Phase<WORDS>, plan: &Plan) -> (Signs, Range<u32>) {
        if (self.groups.len() + 2 * self.known.len()) * size_of::<Group<WORDS>>() > MEMORY {
            self.known.clear();
            self.groups.clear();
        }
        let (first, signs) = (self.groups.len(), plan.dead_ends.signs(phase));
        if !signs.is_too_symmetric {
            self.group(phase, plan);
        }
        let known = (signs, first as u32..self.groups.len() as u32);
        self.known.insert(*phase, known.clone());
        known
    }

    /// Adds a group for each condition that the phase meets.
    fn group(&mut self, phase: &Phase<WORDS>, plan: &Plan) {
        let Surveyor { groups, places, counts, .. } = self;
        let (bounds, reach) = (phase.cells.bounds(), plan.reach as usize);
        let [width, height] = [bounds.width, bounds.height].map(|side| side as usize + 2 * reach);
        let (first, decaying) = (groups.len(), phase.cells & !phase.live);
        places.resize(plan.never() + 1, 0);
        let mut add = |x: usize, y: usize, condition: usize| {
            let mut place = places[condition] as usize;
            if place < first || groups.get(place).is_none_or(|it| it.condition != condition) {
                (place, places[condition]) = (groups.len(), groups.len() as u32);
                groups.push(Group { condition, cells: Grid::EMPTY });
            }
            groups[place].cells.insert(x, y);
        };
        match &plan.deciding {
            Deciding::Square(conditions) => {
                let inverse = if phase.is_inverted { 511 } else { 0 };
                for y in 0..height {
                    let above = y.checked_sub(1).map_or(0, |y| phase.live.row(y));
                    let rows = [above, phase.live.row(y), phase.live.row(y + 1)];
                    let near = rows[0] | rows[1] | rows[2];
                    let near = (near | near << 1 | near >> 1) & !decaying.row(y);
                    for x in cellarium_core::pattern::set_bits(near) {
                        let [a, b, c] = rows.map(|row| (row << 1 >> x & 7) as usize);
                        add(x as usize, y, conditions[(a | b << 3 | c << 6) ^ inverse] as usize);
                    }
                }
            }
            Deciding::Count { weights, .. } => {
                counts.clear();
                counts.resize(width * height, 0);
                for cell in phase.live.cells() {
                    for &(offset, weight) in weights {
                        let Point { x, y } = cell - offset;
                        counts[y as usize * width + x as usize] += weight;
                    }
                }
                let total: i32 = weights.iter().map(|&(_, weight)| weight).sum();
                for (y, row) in counts.chunks(width).enumerate() {
                    let (live, decaying) = (phase.live.row(y), decaying.row(y));
                    for (x, &count) in row.iter().enumerate().filter(|it| decaying >> it.0 & 1 == 0)
                    {
                        let count = if phase.is_inverted { total - count } else { count };
                        add(x, y, plan.by_count((live >> x & 1 == 1) != phase.is_inverted, count));
                    }
                }
            }
        }
    }
}
