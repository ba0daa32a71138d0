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

use cellarium_core::{Cancel, Cell, Point, Rule, State, Transition};
pub use clusters::Clusters;
use foldhash::{HashMap, HashMapExt};
pub(crate) use sets::Sets;

use crate::Result;
use crate::cycle::Tracer;
use crate::space::Lap;

/// Splitting this many neighbors of cells, over a period, takes about a second.
pub(crate) const MAX_NEIGHBORS: u64 = 1 << 23;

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

/// What periodic cells come apart into.
pub(crate) struct Split {
    /// The true objects in the first phase, each in reading order, ordered by their first cells.
    pub objects: Vec<Vec<Cell>>,
    /// Whether contacts link them all together.
    pub are_linked: bool,
}

impl Split {
    fn whole(cells: &[Cell]) -> Split {
        Split { objects: vec![cells.to_vec()], are_linked: true }
    }
}

/// The rule, applied to one cell at a time.
struct Neighborhoods<'a> {
    rule: &'a Rule,
    /// For each phase, the offsets that matter, with their places among all of them.
    offsets: Vec<Vec<(u32, Point)>>,
    /// For each phase, the place of the cell itself among those.
    centers: Vec<u32>,
    /// For each phase, an empty neighborhood.
    blanks: Vec<Vec<State>>,
}

impl<'a> Neighborhoods<'a> {
    fn new(rule: &'a Rule) -> Neighborhoods<'a> {
        let rows = rule.lattice().geometry().rows_within(rule.range().into());
        let matters = |transition: &Transition, at: Point| match transition {
            _ if at == Point::ORIGIN => true,
            _ if at.y.abs() > rows => false,
            Transition::Counts(counts) => counts.neighborhood.ring().contains(&at),
            Transition::Table(table) => table.depends_on(at),
            _ => true,
        };
        let (mut offsets, mut centers, mut blanks) = (Vec::new(), Vec::new(), Vec::new());
        // Against a background a phase may read the whole square, whatever the rule as written needs.
        for (transition, written) in
            rule.phases().iter().zip(rule.definition().transitions.iter().cycle())
        {
            let all = transition.offsets();
            centers.push(all.iter().take_while(|&&at| at != Point::ORIGIN).count() as u32);
            blanks.push(vec![0; all.len()]);
            offsets.push((0..).zip(all).filter(|&(_, at)| matters(written, at)).collect());
        }
        Neighborhoods { rule, offsets, centers, blanks }
    }

    /// The next state of a cell whose only live neighbors are those `seen`.
    fn next(
        &mut self,
        phase: usize,
        seen: impl Iterator<Item = Sighting> + Clone,
    ) -> Result<State> {
        let cells = &mut self.blanks[phase];
        seen.clone().for_each(|it| cells[it.offset as usize] = it.state);
        let state = self.rule.phases()[phase].next(self.rule.states(), cells);
        seen.for_each(|it| cells[it.offset as usize] = 0);
        Ok(state?)
    }
}

/// The [`objects`] among periodic cells, unless it would take looking at more than `most` neighbors.
pub(crate) fn split(tracer: &Tracer, lap: Lap, most: u64) -> Result<Option<Split>> {
    // Most objects are all of a piece, which is quick to see.
    if tracer.space.sees_all_around && Clusters::is_connected(lap.cells) {
        return Ok(Some(Split::whole(lap.cells)));
    }
    if lap.motion.period.saturating_mul(lap.cells.len() as u64 * tracer.space.neighbors) > most {
        return Ok(None);
    }
    objects(tracer.automaton.rule(), lap, &tracer.cancel).map(Some)
}

/// The true objects in a lap, which must be on the infinite plane. An object's own period may be a
/// divisor of the lap's.
fn objects(rule: &Rule, lap: Lap, cancel: &Cancel) -> Result<Split> {
    let (period, is_uniform) = (rule.period(), rule.period().is_uniform());
    let Lap { cells: start, generation, motion } = lap;
    let mut neighborhoods = Neighborhoods::new(rule);
    let mut islands = Sets::default();
    islands.reset(start.len());
    let mut contacts = BTreeSet::new();
    let mut now: Vec<(Cell, u32)> = start.iter().copied().zip(0..).collect();
    // `sites` are the cells that have a live neighbor. Each heads a linked list in `seen` of the
    // neighbors that it sees, and `places` finds a site by its position. That holds squares of 4x4, so
    // that cells near each other are near in memory.
    let room = 9 * start.len();
    let mut places: HashMap<Point, [Option<u32>; 16]> = HashMap::with_capacity(start.len() / 2);
    let mut sites: Vec<(Point, Option<u32>)> = Vec::with_capacity(room / 2);
    let mut seen: Vec<(Sighting, Option<u32>)> = Vec::with_capacity(room);
    let mut site = Vec::new();

    for generation in generation..generation + motion.period {
        let time = (generation % u64::from(period.t)) as u32;
        cancel.check()?;
        let first_phase = period.phase(Point::ORIGIN, time);
        let phase_at = |at: Point| if is_uniform { first_phase } else { period.phase(at, time) };
        let phases = neighborhoods.offsets.iter().enumerate().skip(first_phase);
        let each = |(phase, offsets)| std::iter::repeat(phase).zip(offsets);
        for (phase, &(offset, step)) in phases.take(period.places()).flat_map(each) {
            for &((at, state), island) in &now {
                if !is_uniform && phase_at(at - step) != phase {
                    continue;
                }
                let Point { x, y } = at - step;
                let square = places.entry(Point::new(x >> 2, y >> 2)).or_default();
                let place = *square[(4 * (y & 3) + (x & 3)) as usize].get_or_insert_with(|| {
                    sites.push((at - step, None));
                    sites.len() as u32 - 1
                });
                let before = sites[place as usize].1.replace(seen.len() as u32);
                seen.push((Sighting { offset, state, island }, before));
            }
        }
        now.clear();
        for &(at, latest) in &sites {
            let phase = phase_at(at);
            let chain = std::iter::successors(latest, |&link| seen[link as usize].1);
            site.clear();
            site.extend(chain.map(|link| seen[link as usize].0));
            let state = neighborhoods.next(phase, site.iter().copied())?;
            let island = islands.first(site[0].island);
            if state != 0 {
                now.push(((at, state), island));
            }
            if state != 0
                || site.iter().any(|sighting| sighting.offset == neighborhoods.centers[phase])
            {
                site.iter().for_each(|other| islands.join(island, other.island));
            } else if site.iter().any(|other| islands.first(other.island) != island) {
                site.iter_mut().for_each(|seen| seen.island = islands.first(seen.island));
                contacts.insert(Contact { phase, sightings: site.clone() });
            }
            if islands.count() == 1 {
                return Ok(Split::whole(start));
            }
        }
        places.clear();
        sites.clear();
        seen.clear();
    }
    now.sort_unstable();
    for (&((at, _), island), first) in now.iter().zip(0..) {
        debug_assert_eq!(at - motion.shift, start[first as usize].0, "the cells must be periodic");
        islands.join(island, first);
    }

    let mut groups = partition::finest(islands, &contacts, &mut neighborhoods)?;
    let mut objects = vec![Vec::new(); groups.count()];
    for (&cell, &number) in start.iter().zip(groups.clone().number()) {
        objects[number as usize].push(cell);
    }
    for Contact { sightings, .. } in &contacts {
        if groups.count() == 1 {
            break;
        }
        sightings.iter().for_each(|other| groups.join(sightings[0].island, other.island));
    }
    Ok(Split { objects, are_linked: groups.count() == 1 })
}

#[cfg(test)]
mod tests;
