//! Memory that is mapped straight from the system.
//!
//! The allocator would copy a table to grow it, and so need room for two. Mapped pages grow in
//! place, go back to the system when freed, and can be huge, which spares most TLB misses.

use std::io;
use std::ops::{Deref, DerefMut};

use cellarium_core::ledger;
use memmap2::MmapMut;

pub(crate) const HUGE_PAGE: usize = 2 << 20;

/// Pages that are entered in the process's [`ledger`] for as long as they are held.
pub(crate) struct Mapped(MmapMut);

impl Mapped {
    /// A map of zeros.
    pub fn new(bytes: usize) -> io::Result<Mapped> {
        ask_for(bytes)?;
        let map = MmapMut::map_anon(bytes)?;
        #[cfg(target_os = "linux")]
        if bytes >= HUGE_PAGE {
            // It is only advice: small pages work too.
            let _ = map.advise(memmap2::Advice::HugePage);
        }
        ledger::enter(bytes as isize);
        Ok(Mapped(map))
    }

    /// Cuts it short, or lengthens it by zeros.
    pub fn resize(&mut self, bytes: usize) -> io::Result<()> {
        let old = self.len();
        // A small map is not aligned for huge pages, so it is copied into one that is.
        if cfg!(target_os = "linux") && old >= HUGE_PAGE {
            ask_for(bytes.saturating_sub(old))?;
            #[cfg(target_os = "linux")]
            #[expect(unsafe_code)]
            // SAFETY: no file backs the map, so all of the new length is valid memory.
            unsafe { self.0.remap(bytes, memmap2::RemapOptions::new().may_move(true)) }?;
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
