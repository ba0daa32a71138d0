//! Finding the first row of a table that matches, one cell at a time.
//!
//! After each cell, all that matters is what remains of the rows that still match, in order.
//! Those lists are the memories from which a [`Diagram`] is built. Under `permute` a row's
//! remaining sets are kept sorted and any of them may match the next cell, so no row is ever
//! written out in all 8! orders.

use std::sync::Arc;

use cellarium_core::rule::{Diagram, DiagramTooLarge, Function};
use cellarium_core::{Digest, Point, State, Transition};
use foldhash::{HashMap, HashSet};

use super::literal;
use crate::limits::{MAX_TABLE_ROWS, MAX_TABLE_SETS};

/// A table whose diagram takes more steps than this to build is matched on demand instead.
const DIAGRAM_WORK: usize = 1 << 27;

/// The steps that it costs to keep a remainder, as opposed to looking at one.
const KEEPING_WORK: usize = 8;

const SET_BITS: u32 = MAX_TABLE_SETS.ilog2();

/// A set of states. 0 is the set of all, and 1 to 256 are the single states.
pub(super) type SetId = u16;

/// The sets that the cells yet to be read must be in, the next in the lowest bits, above a byte
/// for the result. So a remainder that every neighborhood matches is less than 256.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
struct Remainder(u128);

impl Remainder {
    fn new(sets: impl DoubleEndedIterator<Item = SetId>, result: State) -> Remainder {
        let sets = sets.rev().fold(0, |packed, set| packed << SET_BITS | u128::from(set));
        Remainder(sets << 8 | u128::from(result))
    }

    fn result(self) -> State {
        self.0 as State
    }

    fn set(self, place: u32) -> SetId {
        (self.0 >> (8 + place * SET_BITS)) as SetId % (1 << SET_BITS)
    }

    fn without(self, place: u32) -> Remainder {
        let below = (1 << (8 + place * SET_BITS)) - 1;
        Remainder(self.0 & below | self.0 >> SET_BITS & !below)
    }
}

type Members = [u64; 4];

fn members(states: impl IntoIterator<Item = usize>) -> Members {
    let mut words = [0; 4];
    states.into_iter().for_each(|state| words[state / 64] |= 1 << (state % 64));
    words
}

pub(super) struct Matcher {
    states: usize,
    ring: &'static [Point],
    /// The orders in which a row's neighbors may be read; `None` for any.
    orders: Option<Vec<Vec<usize>>>,
    sets: Vec<Members>,
    ids: HashMap<Members, SetId>,
    /// Each row's center, and the rest of it.
    rows: Vec<(SetId, Remainder)>,
}

impl Matcher {
    pub fn new(states: usize, ring: &'static [Point], orders: Option<Vec<Vec<usize>>>) -> Matcher {
        let singles = (0..256).map(|state| members([state]));
        let sets: Vec<Members> = [members(0..states)].into_iter().chain(singles).collect();
        let ids = sets.iter().copied().zip(0..).collect();
        Matcher { states, ring, orders, sets, ids, rows: Vec::new() }
    }

    pub fn only(state: State) -> SetId {
        SetId::from(state) + 1
    }

    /// `None` if there are too many different sets.
    pub fn set(&mut self, states: &[State]) -> Option<SetId> {
        let members = members(states.iter().map(|&state| state.into()));
        let id = *self.ids.entry(members).or_insert(self.sets.len() as SetId);
        if usize::from(id) == self.sets.len() {
            self.sets.push(members);
        }
        (usize::from(id) < MAX_TABLE_SETS).then_some(id)
    }

    pub fn has_room(&self, rows: usize) -> bool {
        let copies = self.orders.as_ref().map_or(1, Vec::len);
        rows.saturating_mul(copies) <= MAX_TABLE_ROWS - self.rows.len()
    }

    pub fn add(&mut self, center: SetId, neighbors: &[SetId], result: State) {
        let Some(orders) = &self.orders else {
            let mut sorted = neighbors.to_vec();
            sorted.sort_unstable_by(|a, b| b.cmp(a));
            return self.rows.push((center, Remainder::new(sorted.into_iter(), result)));
        };
        for order in orders {
            let sets = order.iter().map(|&place| neighbors[place]);
            self.rows.push((center, Remainder::new(sets, result)));
        }
    }

    fn contains(&self, set: SetId, state: State) -> bool {
        self.sets[usize::from(set)][usize::from(state / 64)] >> (state % 64) & 1 == 1
    }

    /// What remains after cell number `depth`, the center being 0, is found in `state`.
    fn read(&self, before: &[Remainder], depth: usize, state: State) -> Vec<Remainder> {
        let mut after = Vec::new();
        if depth == 0 {
            let rows = self.rows.iter().filter(|&&(center, _)| self.contains(center, state));
            after.extend(rows.map(|&(_, remainder)| remainder));
            // If no row matches, the cell keeps its state.
            after.push(Remainder(state.into()));
        }
        let places = if self.orders.is_some() { 1 } else { (self.ring.len() + 1 - depth) as u32 };
        for &remainder in before {
            let is_new =
                |&place: &u32| place == 0 || remainder.set(place - 1) != remainder.set(place);
            let matches = |&place: &u32| self.contains(remainder.set(place), state);
            after.extend((0..places).filter(is_new).filter(matches).map(|p| remainder.without(p)));
        }

        // Lists that mean the same should be equal: order among rows of one result does not
        // matter, nor do rows that an earlier one hides.
        after.chunk_by_mut(|a, b| a.result() == b.result()).for_each(<[_]>::sort_unstable);
        let certain = after.iter().position(|remainder| remainder.0 < 256);
        after.truncate(certain.map_or(after.len(), |place| place + 1));
        let mut seen = HashSet::with_capacity_and_hasher(after.len(), Default::default());
        after.retain(|remainder| seen.insert(remainder.0 >> 8));
        after.shrink_to_fit();
        after
    }

    pub fn into_transition(self) -> Transition {
        if let Ok(diagram) = self.diagram() {
            return literal(diagram);
        }
        let (states, ring, by_count) = (self.states, self.ring, self.orders.is_none());
        let sets = self.sets.iter().flatten().copied();
        let rows = self.rows.iter().flat_map(|&(center, Remainder(rest))| {
            [center.into(), rest as u64, (rest >> 64) as u64]
        });
        let sizes = [ring.len(), by_count.into(), self.sets.len()].map(|size| size as u64);
        let digest = Digest::of_numbers("table", sizes.into_iter().chain(sets).chain(rows));
        let next = move |cells: &[State]| {
            let read = |rows: Vec<_>, (depth, &state)| self.read(&rows, depth, state);
            Ok(cells.iter().enumerate().fold(Vec::new(), read)[0].result())
        };
        Transition::Function(Arc::new(Function::new(states, ring, by_count, digest, next)))
    }

    fn diagram(&self) -> Result<Diagram, DiagramTooLarge> {
        let offsets = [Point::ORIGIN].iter().chain(self.ring).copied().collect();
        let mut work = 0;
        let read = |before: &Vec<Remainder>, depth, state| {
            // An empty list marks the point where the work ran out.
            if work > DIAGRAM_WORK {
                return Vec::new();
            }
            let after = self.read(before, depth, state);
            work += before.len() + KEEPING_WORK * (after.len() + 1);
            after
        };
        let answer =
            |rows: &Vec<Remainder>| rows.first().map(|row| row.result()).ok_or(DiagramTooLarge);
        Diagram::build(self.states, offsets, DIAGRAM_WORK / KEEPING_WORK, Vec::new(), read, answer)
    }
}
