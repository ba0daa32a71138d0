//! Proving that a field has come apart into periodic parts that never meet.
//!
//! Any grouping of the cells will do as a guess. If each group is periodic on its own, and no two
//! ever have a neighbor in common, then the field's future is the sum of theirs.
//!
//! A bad guess is mended. A group that does not repeat may be a piece of something that does, so it
//! is joined to what lies near. Parts that keep pace and touch are joined too.

use std::ops::ControlFlow::{Break, Continue};
use std::ops::Range;

use cellarium_core::{Cell, Rect};

use crate::catalog::{Catalog, Part};
use crate::contacts::contacts;
use crate::cycle::Tracer;
use crate::flight::FUTURE;
use crate::separate::Sets;
use crate::{Budget, Result, space};

/// Pieces of one object are first looked for this many times the rule's range apart.
const FIRST_REACH: u64 = 4;

/// How hard to try.
#[derive(Clone, Copy)]
pub(crate) struct Attempt {
    /// The generation of the cells.
    pub generation: u64,
    /// How far each group is followed.
    pub budget: Budget,
    /// Pieces of one object are looked for up to this many times the rule's range apart.
    pub reach: u64,
}

struct Group {
    cells: Range<usize>,
    /// Where it is now or, if it oscillates, ever.
    area: Rect,
    part: Option<Part>,
}

/// Makes the proof. It keeps its buffers, so that using it again allocates nothing.
#[derive(Default)]
pub(crate) struct Prover {
    pub catalog: Catalog,
    /// The parts, after a proof that has succeeded.
    pub parts: Vec<Part>,
    sets: Sets,
    cells: Vec<Cell>,
    groups: Vec<Group>,
    numbered: Vec<(u32, Group)>,
}

impl Prover {
    /// Whether the cells of all `groups`, each in reading order, are shown to have come apart.
    pub fn prove<'a>(
        &mut self,
        tracer: &mut Tracer,
        groups: impl Iterator<Item = &'a [Cell]>,
        attempt: Attempt,
    ) -> Result<bool> {
        self.cells.clear();
        self.groups.clear();
        for cells in groups {
            let start = self.cells.len();
            self.cells.extend_from_slice(cells);
            if !self.add_group(tracer, start, attempt)? && attempt.reach < FIRST_REACH {
                return Ok(false);
            }
        }
        let mut reach = FIRST_REACH;
        loop {
            self.sets.reset(self.groups.len());
            self.parts.clear();
            self.parts.extend(self.groups.iter().map_while(|group| group.part.clone()));
            if self.parts.len() < self.groups.len() {
                if reach > attempt.reach {
                    return Ok(false);
                }
                self.gather_pieces(reach as i64 * tracer.space.range);
                reach *= 2;
            } else if !self.gather_neighbors(tracer)? {
                return Ok(false);
            } else if self.sets.count() == self.groups.len() {
                return Ok(true);
            }
            self.join(tracer, attempt)?;
        }
    }

    /// Makes a group of the cells from `start` on, and says whether it repeats.
    #[inline]
    fn add_group(&mut self, tracer: &mut Tracer, start: usize, attempt: Attempt) -> Result<bool> {
        let cells = &self.cells[start..];
        let part = self.catalog.identify(tracer, cells, attempt.generation, attempt.budget)?;
        let area = match &part {
            Some(part) => part.flight().bounds,
            None => space::bounds(cells).unwrap_or_default(),
        };
        let repeats = part.is_some();
        self.groups.push(Group { cells: start..self.cells.len(), area, part });
        Ok(repeats)
    }

    /// Puts each group that does not repeat in a set with all that is within `reach`.
    fn gather_pieces(&mut self, reach: i64) {
        self.groups.sort_unstable_by_key(|group| (group.area.y, group.cells.start));
        for (a, upper) in (0..).zip(&self.groups) {
            let below = (a + 1..).zip(&self.groups[a as usize + 1..]);
            for (b, lower) in
                below.take_while(|(_, lower)| lower.area.y < upper.area.bottom() + reach)
            {
                let has_piece = upper.part.is_none() || lower.part.is_none();
                if has_piece && space::distance(upper.area, lower.area) <= reach {
                    self.sets.join(a, b);
                }
            }
        }
    }

    /// Puts parts that touch and have one velocity in one set. False if parts of different
    /// velocities may meet.
    fn gather_neighbors(&mut self, tracer: &Tracer) -> Result<bool> {
        let velocity = |index: usize| self.parts[index].species.flight.velocity;
        Ok(contacts(&self.parts, tracer, &FUTURE, |a, b, _| {
            self.sets.join(a as u32, b as u32);
            if velocity(a) == velocity(b) { Continue(()) } else { Break(()) }
        })?)
    }

    /// Makes one group of each set.
    fn join(&mut self, tracer: &mut Tracer, attempt: Attempt) -> Result<()> {
        let mut numbered = std::mem::take(&mut self.numbered);
        numbered.extend(self.sets.number().iter().copied().zip(self.groups.drain(..)));
        numbered.sort_unstable_by_key(|&(set, _)| set);
        let mut members = numbered.drain(..).peekable();
        while let Some((set, group)) = members.next() {
            let start = self.cells.len();
            while let Some((_, other)) = members.next_if(|&(next, _)| next == set) {
                self.cells.extend_from_within(other.cells);
            }
            if self.cells.len() == start {
                self.groups.push(group);
            } else {
                self.cells.extend_from_within(group.cells);
                self.cells[start..].sort_unstable_by_key(|&(at, _)| at);
                self.add_group(tracer, start, attempt)?;
            }
        }
        drop(members);
        self.numbered = numbered;
        Ok(())
    }
}
