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

/// Slots are marked in groups of this many: one cache line of changes.
const GROUP: usize = 8;

/// The calls that one thread has made.
#[derive(Default)]
pub(super) struct Calls {
    /// The changes that each slot sees.
    seen: Vec<[Changes; GROUP]>,
    /// A byte for each group: 1 if it may have been called, so that listing skips the rest.
    marks: Vec<[u8; 8]>,
    /// The changes that can be seen from tiles that their own tile's links do not reach,
    /// with those tiles' places.
    pub unlinked: Vec<(Call, Around)>,
}

impl Calls {
    pub(super) fn resize(&mut self, slots: usize) {
        self.marks.resize(slots.div_ceil(8 * GROUP), [0; 8]);
        self.seen.resize(8 * self.marks.len(), [0; GROUP]);
    }

    pub(super) fn clear(&mut self) {
        self.seen.fill([0; GROUP]);
        self.unlinked.clear();
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, slot: u32) {
        prefetch(&self.seen, slot as usize / GROUP);
    }

    /// Wakes a tile, unless there are no changes.
    #[inline(always)]
    pub(super) fn wake(&mut self, slot: u32, changes: Changes) {
        self.caller()(slot, changes);
    }

    /// There is no branch on whether there are changes: it could not be predicted.
    #[inline(always)]
    fn caller(&mut self) -> impl FnMut(u32, Changes) {
        let (seen, marks) = (self.seen.as_flattened_mut(), self.marks.as_flattened_mut());
        #[inline(always)]
        move |slot, changes| {
            seen[slot as usize] |= changes;
            marks[slot as usize / GROUP] = 1;
        }
    }

    /// Wakes the tiles that can see the changes in `tile`.
    #[inline(always)]
    pub(super) fn announce(&mut self, tile: &Tile, changes: Changes) {
        let (mut call, links) = (self.caller(), tile.links);
        for place in [1, 3, 4, 5, 7] {
            call(links[place], seen_from(place, changes));
        }
        if changes & CORNERS != 0 {
            for place in [0, 2, 6, 8] {
                call(links[place], seen_from(place, changes));
            }
        }
        drop(call);
        if changes & seen_by(tile.unlinked) != 0 {
            self.unlinked.push((Call { slot: tile.slot(), changes }, tile.unlinked));
        }
    }

    /// Takes over another thread's calls.
    pub(super) fn absorb(&mut self, other: &mut Calls) {
        other.take_groups(|group, seen| {
            self.marks.as_flattened_mut()[group] = 1;
            self.seen[group].iter_mut().zip(seen).for_each(|(all, one)| *all |= one);
        });
        self.unlinked.append(&mut other.unlinked);
    }

    /// Moves one call for each tile that was woken to `list`, in the order of their slots.
    #[inline(always)]
    pub(super) fn drain(&mut self, list: &mut Vec<Call>) {
        self.seen[0][NOWHERE as usize] = 0;
        let mut length = 0;
        self.take_groups(|group, seen| {
            if list.len() < length + GROUP {
                list.resize(length + GROUP, Call { slot: NOWHERE, changes: 0 });
            }
            // Each is written, and only a real one is kept: again there is no branch to guess.
            let (room, mut kept) = (&mut list[length..][..GROUP], 0);
            for (slot, changes) in ((group * GROUP) as u32..).zip(seen) {
                room[kept % GROUP] = Call { slot, changes };
                kept += usize::from(changes != 0);
            }
            length += kept;
        });
        list.truncate(length);
    }

    #[inline(always)]
    fn take_groups(&mut self, mut visit: impl FnMut(usize, [Changes; GROUP])) {
        for (first, marks) in (0..).step_by(8).zip(&mut self.marks) {
            for bit in set_bits(u64::from_le_bytes(take(marks))) {
                let group = first + bit as usize / 8;
                visit(group, take(&mut self.seen[group]));
            }
        }
    }
}
