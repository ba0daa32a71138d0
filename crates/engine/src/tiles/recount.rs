//! Counting the cells again and again, at the cost of only the tiles that have been computed.

use super::Tiles;
use super::calls::Call;

/// So few tiles are quicker to count than to keep track of.
const FEW_TILES: usize = 16;

/// Stands for the count of a tile that has been written since.
const STALE: u32 = u32::MAX;

/// What is known of the cells in one buffer.
#[derive(Default)]
pub(super) struct KnownCounts {
    /// The cells of each slot, or nothing at all if they are not being kept track of.
    counts: Vec<u32>,
    /// The slots that are [`STALE`], and the cells in the others.
    stale: Vec<u32>,
    total: u64,
}

impl KnownCounts {
    pub fn forget(&mut self) {
        self.counts.clear();
    }

    /// Takes note that a pass writes these tiles. Slots that are new since the last count are left for the next.
    #[inline]
    pub fn note_written(&mut self, calls: &[Call]) {
        let known = self.counts.len();
        for &Call { slot, .. } in calls.iter().take_while(|call| (call.slot as usize) < known) {
            let count = std::mem::replace(&mut self.counts[slot as usize], STALE);
            if count != STALE {
                self.total -= u64::from(count);
                self.stale.push(slot);
            }
        }
    }
}

impl Tiles {
    /// The same as [`count`](Tiles::count), and quicker if it is asked every few generations.
    #[doc(hidden)]
    pub fn recount(&mut self) -> u64 {
        if self.map.len() <= FEW_TILES {
            return self.count();
        }
        let KnownCounts { counts, stale, total } = &mut self.known_counts[0];
        if counts.is_empty() {
            stale.clear();
            *total = 0;
        }
        stale.extend(counts.len() as u32..self.map.slots() as u32);
        counts.resize(self.map.slots(), STALE);
        let lines = self.map.tiling.shape.lines;
        for slot in stale.drain(..).map(|slot| slot as usize) {
            let count = self.layout.count(&self.now[slot * lines..][..lines]);
            counts[slot] = count as u32;
            *total += count;
        }
        *total
    }

    /// Has the next recount start afresh, as it must when cells change in any other way than by a pass.
    pub(super) fn forget_counts(&mut self) {
        self.known_counts.iter_mut().for_each(KnownCounts::forget);
    }
}
