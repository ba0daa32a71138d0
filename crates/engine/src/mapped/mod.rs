//! Memory that is mapped straight from the system.
//!
//! The allocator would copy a table to grow it, and so need room for two. Mapped pages grow in
//! place, go back to the system when freed but for a few [`spares`](mod@spares), and can be huge, which saves
//! most TLB misses.

mod spares;

use std::io;
use std::ops::{Deref, DerefMut};

use cellarium_core::ledger;
use cellarium_system::{self as system, MmapMut};
pub use spares::free_spares;
use spares::spares;

pub(crate) const HUGE_PAGE: usize = 2 << 20;

/// Pages that are entered in the process's [`ledger`] for as long as they are held.
struct Map(MmapMut);

impl Map {
    fn new(bytes: usize) -> io::Result<Map> {
        let map = MmapMut::map_anon(bytes)?;
        if bytes >= HUGE_PAGE {
            system::prefer_huge_pages(&map);
        }
        ledger::enter(bytes as isize);
        Ok(Map(map))
    }

    fn len(&self) -> usize {
        self.0.len()
    }

    /// Resizes it without a copy, if this system can.
    fn remap(&mut self, bytes: usize) -> Option<io::Result<()>> {
        let old = self.len();
        #[expect(unsafe_code)]
        // SAFETY: the map is anonymous.
        let remapped = unsafe { system::remap(&mut self.0, bytes) };
        ledger::enter(self.len() as isize - old as isize);
        remapped
    }
}

impl Drop for Map {
    fn drop(&mut self) {
        ledger::enter(-(self.len() as isize));
    }
}

/// Bytes that start as zeros and grow by zeros.
pub struct Mapped {
    /// It is there until this is dropped. Past `len`, it holds what an earlier user left.
    map: Option<Map>,
    len: usize,
    /// The size of the spare that it is in, when that was lent, or 0.
    loan: usize,
}

impl Mapped {
    /// So many zeros.
    pub fn new(bytes: usize) -> io::Result<Mapped> {
        if let Some(spare) = Mapped::borrowed(bytes) {
            return Ok(spare);
        }
        ask_for(bytes)?;
        Ok(Mapped { map: Some(Map::new(bytes)?), len: bytes, loan: 0 })
    }

    /// The same in a spare, if they are many and there is one for them.
    fn borrowed(bytes: usize) -> Option<Mapped> {
        let mut map = (bytes >= HUGE_PAGE).then(|| spares().lend(bytes))??;
        map.0[..bytes].fill(0);
        Some(Mapped { loan: map.len(), map: Some(map), len: bytes })
    }

    /// Cuts it short, which frees the rest, or lengthens it by zeros.
    pub fn resize(&mut self, bytes: usize) -> io::Result<()> {
        let map = self.map.as_mut().expect("it has not been dropped");
        let (kept, capacity) = (self.len.min(bytes), map.len());
        if let Some(spare) = (bytes > capacity).then(|| Mapped::borrowed(bytes)).flatten() {
            self.move_to(spare);
            return Ok(());
        }
        // To grow within a spare, it need only be cleared.
        if bytes <= self.len || bytes > capacity {
            ask_for(bytes.saturating_sub(capacity))?;
            // A small map is not aligned for huge pages, so it is copied into one that is.
            let Some(remapped) = (capacity >= HUGE_PAGE).then(|| map.remap(bytes)).flatten() else {
                return Mapped::new(bytes).map(|new| self.move_to(new));
            };
            remapped?;
        }
        map.0[kept..bytes.min(capacity)].fill(0);
        self.len = bytes;
        Ok(())
    }

    /// Gives the pages back to the system. Dropping it might keep them as a spare.
    pub fn free(mut self) {
        self.map = None;
    }

    /// Becomes `other`, with as many of its own bytes as fit there.
    fn move_to(&mut self, mut other: Mapped) {
        let kept = self.len.min(other.len);
        other[..kept].copy_from_slice(&self[..kept]);
        *self = other;
    }
}

/// Whether the ledger has room for so many bytes, if need be without the spares.
pub fn find_room(bytes: usize) -> bool {
    if !ledger::has_room(bytes) {
        free_spares();
    }
    ledger::has_room(bytes)
}

fn ask_for(bytes: usize) -> io::Result<()> {
    // The ledger counts what the heap has freed as room.
    if bytes >= HUGE_PAGE {
        system::trim_heap();
    }
    if find_room(bytes) || bytes == 0 { Ok(()) } else { Err(io::ErrorKind::OutOfMemory.into()) }
}

impl Drop for Mapped {
    fn drop(&mut self) {
        if self.loan > 0 {
            spares().end_loan(self.loan);
        }
        if let Some(map) = self.map.take_if(|map| map.len() >= HUGE_PAGE && ledger::is_limited()) {
            spares().keep(map);
        }
    }
}

impl Deref for Mapped {
    type Target = [u8];

    #[inline(always)]
    fn deref(&self) -> &[u8] {
        self.map.as_ref().map_or(&[], |map| &map.0[..self.len])
    }
}

impl DerefMut for Mapped {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [u8] {
        self.map.as_mut().map_or(&mut [], |map| &mut map.0[..self.len])
    }
}
