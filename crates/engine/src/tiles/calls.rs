//! Wake-up calls: which tiles the next pass must compute, and where.

use std::mem::take;

use cellarium_core::pattern::set_bits;

use super::changes::{Around, CORNERS, Changes, seen_by, seen_from};
use super::map::{NOWHERE, Tile};
use crate::hints::prefetch;

/// A tile's slot, with some of the blocks of its window.
#[derive(Clone, Copy)]
pub(super) struct Call {
    pub slot: u32,
    pub changes: Changes,
}

/// The calls to 64 slots.
#[derive(Clone)]
struct Group {
    /// A bit for each slot that sees any changes, so that listing them skips the rest.
    called: u64,
    seen: [Changes; 64],
}

const SILENT: Group = Group { called: 0, seen: [0; 64] };

/// The calls that one thread has made.
#[derive(Default)]
pub(super) struct Calls {
    groups: Vec<Group>,
    /// The changes that can be seen from tiles that their own tile's links do not reach,
    /// with those tiles' places.
    pub unlinked: Vec<(Call, Around)>,
}

impl Calls {
    pub(super) fn resize(&mut self, slots: usize) {
        self.groups.resize(slots.div_ceil(64), SILENT);
    }

    pub(super) fn clear(&mut self) {
        self.groups.fill(SILENT);
        self.unlinked.clear();
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, slot: u32) {
        let group = &self.groups[slot as usize / 64];
        prefetch(&group.seen, slot as usize % 64);
        prefetch(std::slice::from_ref(&group.called), 0);
    }

    /// Wakes a tile, unless there are no changes.
    #[inline(always)]
    pub(super) fn wake(&mut self, slot: u32, changes: Changes) {
        call(&mut self.groups, slot, changes);
    }

    /// Wakes the tiles that can see the changes in `tile`.
    #[inline(always)]
    pub(super) fn announce(&mut self, tile: &Tile, changes: Changes) {
        let groups = self.groups.as_mut_slice();
        for place in [1, 3, 4, 5, 7] {
            call(groups, tile.links[place], seen_from(place, changes));
        }
        if changes & CORNERS != 0 {
            for place in [0, 2, 6, 8] {
                call(groups, tile.links[place], seen_from(place, changes));
            }
        }
        if changes & seen_by(tile.unlinked) != 0 {
            self.unlinked.push((Call { slot: tile.slot(), changes }, tile.unlinked));
        }
    }

    /// Takes over another thread's calls.
    pub(super) fn absorb(&mut self, other: &mut Calls) {
        for (ours, theirs) in self.groups.iter_mut().zip(&mut other.groups) {
            if theirs.called != 0 {
                ours.called |= take(&mut theirs.called);
                ours.seen.iter_mut().zip(&mut theirs.seen).for_each(|(all, one)| *all |= take(one));
            }
        }
        self.unlinked.append(&mut other.unlinked);
    }

    /// Takes out one call for each tile that was woken, in the order of their slots.
    #[inline(always)]
    pub(super) fn drain(&mut self, mut visit: impl FnMut(Call)) {
        self.groups[0].called &= !(1 << NOWHERE);
        for (first, group) in (0..).step_by(64).zip(&mut self.groups) {
            for bit in set_bits(take(&mut group.called)) {
                let changes = take(&mut group.seen[bit as usize % 64]);
                visit(Call { slot: first + bit, changes });
            }
        }
    }
}

/// There is no branch on whether there are changes: it could not be predicted.
#[inline(always)]
fn call(groups: &mut [Group], slot: u32, changes: Changes) {
    let (group, bit) = (&mut groups[slot as usize / 64], slot as usize % 64);
    group.seen[bit] |= changes;
    group.called |= u64::from(changes != 0) << bit;
}
