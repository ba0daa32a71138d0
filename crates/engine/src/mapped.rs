//! Memory that is mapped straight from the system.
//!
//! The allocator would copy a table to grow it, and so need room for two. Mapped pages grow in
//! place, go back to the system when freed, and can be huge, which spares most TLB misses.

use std::io;
use std::ops::{Deref, DerefMut};

use cellarium_core::ledger;
use cellarium_system::{self as system, MmapMut};

pub(crate) const HUGE_PAGE: usize = 2 << 20;

/// Pages that are entered in the process's [`ledger`] for as long as they are held.
pub struct Mapped(MmapMut);

impl Mapped {
    /// A map of zeros.
    pub fn new(bytes: usize) -> io::Result<Mapped> {
        ask_for(bytes)?;
        let map = MmapMut::map_anon(bytes)?;
        if bytes >= HUGE_PAGE {
            system::prefer_huge_pages(&map);
        }
        ledger::enter(bytes as isize);
        Ok(Mapped(map))
    }

    /// Cuts it short, or lengthens it by zeros.
    pub fn resize(&mut self, bytes: usize) -> io::Result<()> {
        let old = self.len();
        ask_for(bytes.saturating_sub(old))?;
        // A small map is not aligned for huge pages, so it is copied into one that is.
        #[expect(unsafe_code)]
        // SAFETY: the map is anonymous.
        if old >= HUGE_PAGE
            && let Some(remapped) = unsafe { system::remap(&mut self.0, bytes) }
        {
            remapped?;
            ledger::enter(bytes as isize - old as isize);
        } else {
            let (mut resized, kept) = (Mapped::new(bytes)?, old.min(bytes));
            resized[..kept].copy_from_slice(&self[..kept]);
            *self = resized;
        }
        Ok(())
    }
}

fn ask_for(bytes: usize) -> io::Result<()> {
    if bytes == 0 || ledger::has_room(bytes) {
        Ok(())
    } else {
        Err(io::ErrorKind::OutOfMemory.into())
    }
}

impl Drop for Mapped {
    fn drop(&mut self) {
        ledger::enter(-(self.len() as isize));
    }
}

impl Deref for Mapped {
    type Target = [u8];

    #[inline(always)]
    fn deref(&self) -> &[u8] {
        &self.0
    }
}

impl DerefMut for Mapped {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [u8] {
        &mut self.0
    }
}
