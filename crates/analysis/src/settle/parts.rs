//! Proving that a pattern has come apart into periodic parts that never meet.
//!
//! Any grouping of the cells will do as a guess. If each group is periodic on its own, and no two
//! ever have a neighbor in common, then the pattern's future is the sum of theirs.

use std::ops::ControlFlow::{Break, Continue};

use cellarium_core::pattern::set_bits;
use cellarium_core::{Cell, Point};
use cellarium_engine::Error;
use foldhash::HashMap;

use crate::cycle::{Cycle, Tracer};
use crate::meeting::{self, FUTURE, Velocity};
use crate::separate::{Clusters, Sets};
use crate::space::Space;

/// A territory with more words than this is too large to be worth grouping.
const MAX_TERRITORY: usize = 1 << 18;

/// The places where cells have been seen. It holds together the pieces of one oscillator.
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

    /// `cells`, grouped by the stretch of territory that they are in.
    fn group(&self, cells: &[Cell], space: Space) -> Vec<Vec<Cell>> {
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
        groups
    }
}

/// The parts of `cells`, if they are periodic within `limit` generations and never meet. Each part
/// is followed for about as long as `effort` allows.
pub(super) fn find(
    tracer: &mut Tracer,
    cells: &[Cell],
    generation: u64,
    territory: &Territory,
    limit: u64,
    effort: u64,
) -> Result<Option<Vec<Cycle>>, Error> {
    if territory.words.len() > MAX_TERRITORY {
        return Ok(None);
    }
    let mut groups = territory.group(cells, tracer.space);
    let mut parts = Vec::new();
    while !groups.is_empty() {
        // The largest is the likeliest to fail.
        groups.sort_by_key(Vec::len);
        while let Some(mut group) = groups.pop() {
            group.sort_unstable();
            let Some(part) = tracer.cycle_within(&group, generation, limit, effort)? else {
                return Ok(None);
            };
            parts.push(part);
        }

        let mut touching = Sets::default();
        touching.reset(parts.len());
        let velocity = |index: usize| Velocity::new(parts[index].shift, parts[index].period);
        let is_clear =
            meeting::contacts(&parts, tracer.space, &FUTURE, &tracer.cancel, |a, b, _| {
                touching.join(a as u32, b as u32);
                if velocity(a) == velocity(b) { Continue(()) } else { Break(()) }
            })?;
        if !is_clear {
            return Ok(None);
        }
        // Parts that keep touching may still be periodic together.
        let mut merged = vec![Vec::new(); touching.count()];
        parts
            .drain(..)
            .zip(touching.number())
            .for_each(|(part, &set)| merged[set as usize].push(part));
        for mut set in merged {
            match set.len() {
                1 => parts.append(&mut set),
                _ => groups.push(set.iter().flat_map(|part| part.phases[0].clone()).collect()),
            }
        }
    }
    Ok(Some(parts))
}

/// The cells of all `parts`, `time` generations after their first phases, in reading order.
pub(super) fn together(parts: &[Cycle], time: i64) -> Vec<Cell> {
    let placed = parts.iter().flat_map(|part| {
        let (phase, shift) = part.at(time);
        phase.iter().map(move |&(at, state)| (at + shift, state))
    });
    let mut cells: Vec<Cell> = placed.collect();
    cells.sort_unstable();
    cells
}
