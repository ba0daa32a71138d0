//! Splitting a settled field into its true objects.
//!
//! An island is a set of cells that touch, in one generation or from one to the next. Islands
//! influence each other only through empty cells that stay empty: one island alone might give
//! birth there, which another prevents. Such a cell is a contact. The true objects are the most
//! groups of islands such that no group, on its own, gives birth at any contact.
//!
//! ```text
//!   ##.##   two objects: neither      ##..   one object: without the block,
//!   ##.##   block needs the other     ##..   the table would give birth in
//!                                     ....   the gap
//!                                     ####
//!                                     #..#
//! ```
//!
//! Nothing here depends on the rule, and spaceships are treated as oscillators are, so a
//! flotilla comes apart just as a pseudo still life does.

mod clusters;
mod partition;
mod sets;

use std::collections::BTreeSet;

use cellarium_core::rule::Table;
use cellarium_core::{Cancel, Cell, Point, Rule, State, Transition};
use cellarium_engine::Error;
pub(crate) use clusters::Clusters;
pub(crate) use sets::Sets;

/// A non-zero cell as another sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Sighting {
    /// Which of the transition's offsets it is at.
    offset: u32,
    state: State,
    /// A cell of the first generation that is on the same island.
    island: u32,
}

/// An empty cell that stays empty while it sees several islands.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Contact {
    phase: usize,
    sightings: Vec<Sighting>,
}

/// The rule, applied to one cell at a time.
struct Neighborhoods<'a> {
    rule: &'a Rule,
    /// For each phase, the offsets that matter, with their places among all of them.
    offsets: Vec<Vec<(u32, Point)>>,
    /// For each phase, an empty neighborhood.
    blanks: Vec<Vec<State>>,
}

impl<'a> Neighborhoods<'a> {
    fn new(rule: &'a Rule) -> Neighborhoods<'a> {
        let matters = |transition: &Transition, at: Point| match transition {
            _ if at == Point::ORIGIN => true,
            Transition::Counts(counts) => counts.neighborhood.ring().contains(&at),
            Transition::Table(table) => {
                (0..512).any(|square| table.lives(square) != table.lives(square ^ Table::bit(at)))
            }
            _ => true,
        };
        let (mut offsets, mut blanks) = (Vec::new(), Vec::new());
        for transition in rule.phases() {
            let all = transition.offsets();
            blanks.push(vec![0; all.len()]);
            offsets.push((0..).zip(all).filter(|&(_, at)| matters(transition, at)).collect());
        }
        Neighborhoods { rule, offsets, blanks }
    }

    /// The next state of a cell that sees only `sightings`.
    fn next(
        &mut self,
        phase: usize,
        sightings: impl Iterator<Item = Sighting> + Clone,
    ) -> Result<State, Error> {
        let cells = &mut self.blanks[phase];
        sightings.clone().for_each(|seen| cells[seen.offset as usize] = seen.state);
        let state = self.rule.phases()[phase].next(self.rule.states(), cells);
        sightings.for_each(|seen| cells[seen.offset as usize] = 0);
        Ok(state?)
    }
}

/// The true objects among `cells`, each in reading order and in the order of their first cells.
///
/// The cells must be on the infinite plane at `generation`, and come back moved by `displacement`
/// after `period`. An object's own period may be a divisor of that.
pub(crate) fn objects(
    rule: &Rule,
    cells: &[Cell],
    generation: u64,
    period: u64,
    displacement: Point,
    cancel: &Cancel,
) -> Result<Vec<Vec<Cell>>, Error> {
    let mut start = cells.to_vec();
    start.sort_unstable();
    let mut neighborhoods = Neighborhoods::new(rule);
    let mut islands = Sets::default();
    islands.reset(start.len());
    let mut contacts = BTreeSet::new();
    let mut now: Vec<(Cell, u32)> = start.iter().copied().zip(0..).collect();
    let mut seen = Vec::new();

    let phases = rule.phases().len();
    for phase in (generation % 2..).take(period as usize).map(|age| age as usize % phases) {
        cancel.check()?;
        seen.clear();
        // One sorted run for each offset, which a stable sort merges quickly.
        for &(offset, step) in &neighborhoods.offsets[phase] {
            let sighting = |&((at, state), island): &(Cell, u32)| {
                (at - step, step == Point::ORIGIN, Sighting { offset, state, island })
            };
            seen.extend(now.iter().map(sighting));
        }
        seen.sort_by_key(|&(at, ..)| at);
        now.clear();
        for site in seen.chunk_by(|a, b| a.0 == b.0) {
            let sightings = site.iter().map(|&(.., sighting)| sighting);
            let state = neighborhoods.next(phase, sightings.clone())?;
            let island = islands.first(site[0].2.island);
            if state != 0 {
                now.push(((site[0].0, state), island));
            }
            if state != 0 || site.iter().any(|&(_, is_center, _)| is_center) {
                sightings.for_each(|other| islands.join(island, other.island));
            } else if sightings.clone().any(|other| islands.first(other.island) != island) {
                let named =
                    |seen: Sighting| Sighting { island: islands.first(seen.island), ..seen };
                contacts.insert(Contact { phase, sightings: sightings.map(named).collect() });
            }
            if islands.count() == 1 {
                return Ok(vec![start]);
            }
        }
    }
    for (&((at, _), island), first) in now.iter().zip(0..) {
        debug_assert_eq!(at - displacement, start[first as usize].0, "the cells must be periodic");
        islands.join(island, first);
    }

    let mut groups = partition::finest(islands, &contacts, &mut neighborhoods)?;
    let mut objects = vec![Vec::new(); groups.count()];
    for (cell, &number) in start.into_iter().zip(groups.number()) {
        objects[number as usize].push(cell);
    }
    Ok(objects)
}

#[cfg(test)]
mod tests;
