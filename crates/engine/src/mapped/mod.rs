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
    /// The size of the spare that it began as, or 0.
    loan: usize,
}

impl Mapped {
    /// So many zeros.
    pub fn new(bytes: usize) -> io::Result<Mapped> {
        let spare = (bytes >= HUGE_PAGE).then(|| spares().lend()).flatten();
        let Some(spare) = spare else {
            ask_for(bytes)?;
            return Ok(Mapped { map: Some(Map::new(bytes)?), len: bytes, loan: 0 });
        };
        let mut mapped = Mapped { loan: spare.len(), map: Some(spare), len: 0 };
        mapped.resize(bytes).map(|()| mapped)
    }

    /// Cuts it short, which frees the rest, or lengthens it by zeros.
    pub fn resize(&mut self, bytes: usize) -> io::Result<()> {
        let map = self.map.as_mut().expect("it has not been dropped");
        let (kept, room) = (self.len.min(bytes), map.len());
        if bytes <= self.len || bytes > room {
            ask_for(bytes.saturating_sub(room))?;
            // A small map is not aligned for huge pages, so it is copied into one that is.
            let Some(remapped) = (room >= HUGE_PAGE).then(|| map.remap(bytes)).flatten() else {
                let mut resized = Mapped::new(bytes)?;
                resized[..kept].copy_from_slice(&self[..kept]);
                *self = resized;
                return Ok(());
            };
            remapped?;
        }
        map.0[kept..bytes.min(room)].fill(0);
        self.len = bytes;
        Ok(())
    }
}

fn ask_for(bytes: usize) -> io::Result<()> {
    if !ledger::has_room(bytes) {
        free_spares();
    }
    if bytes == 0 || ledger::has_room(bytes) {
        Ok(())
    } else {
        Err(io::ErrorKind::OutOfMemory.into())
    }
}

impl Drop for Mapped {
    fn drop(&mut self) {
        if let Some(map) = self.map.take().filter(|map| map.len() >= HUGE_PAGE || self.loan > 0) {
            spares().take_back(map, self.loan);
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
