//! Large maps that have been freed, and are kept for the next table.
//!
//! A fresh page costs several times what clearing a used one does, and in a virtual machine far more. A program
//! that sets no limit in the [`ledger`] keeps none, since nothing would ever free them.

use std::sync::{Mutex, MutexGuard, PoisonError};

use cellarium_core::ledger;

use super::{HUGE_PAGE, Map};

/// The most bytes that are spare or on loan.
const MOST: usize = 512 << 20;

/// A borrower keeps what it does not use until it shrinks or is dropped. So bytes are kept only if the process has room for
/// this many times as much.
const HEADROOM: usize = 16;

/// The allocator locks these to free them, so nothing may be allocated while they are locked.
pub(super) struct Spares {
    maps: [Option<Map>; 8],
    lent: usize,
}

static SPARES: Mutex<Spares> = Mutex::new(Spares { maps: [const { None }; 8], lent: 0 });

/// Those of the whole process.
pub(super) fn spares() -> MutexGuard<'static, Spares> {
    SPARES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Gives those that are not on loan back to the system.
pub fn free_spares() {
    spares().maps = Default::default();
}

impl Spares {
    /// Lends the smallest that has so many bytes.
    pub fn lend(&mut self, bytes: usize) -> Option<Map> {
        let fitting = self.maps.iter_mut().filter(|map| size(map) >= bytes);
        let map = fitting.min_by_key(|map| size(map))?.take()?;
        self.lent += map.len();
        Some(map)
    }

    /// Ends a loan of so many bytes.
    pub fn end_loan(&mut self, bytes: usize) {
        self.lent -= bytes;
    }

    /// Keeps as much of the map as there is room for.
    pub fn keep(&mut self, mut map: Map) {
        let held = self.lent + self.maps.iter().map(size).sum::<usize>();
        let mut pages = map.len().min(MOST - held) / HUGE_PAGE;
        while pages > 0 && !ledger::has_room(HEADROOM.saturating_mul(held + pages * HUGE_PAGE)) {
            pages /= 2;
        }
        if let Some(least) = self.maps.iter_mut().min_by_key(|map| size(map))
            && size(least) < pages * HUGE_PAGE
            && let Some(Ok(())) = map.remap(pages * HUGE_PAGE)
        {
            *least = Some(map);
        }
    }
}

fn size(map: &Option<Map>) -> usize {
    map.as_ref().map_or(0, Map::len)
}
