//! Memory that is mapped straight from the system.
//!
//! The allocator would copy a table to grow it, and so need room for two. Mapped pages grow in
//! place, go back to the system when freed, and can be huge, which spares most TLB misses.

use std::io;

use memmap2::MmapMut;

pub(crate) const HUGE_PAGE: usize = 2 << 20;

/// A map of zeros.
pub(crate) fn new(bytes: usize) -> io::Result<MmapMut> {
    let map = MmapMut::map_anon(bytes)?;
    #[cfg(target_os = "linux")]
    if bytes >= HUGE_PAGE {
        // It is only advice: small pages work too.
        let _ = map.advise(memmap2::Advice::HugePage);
    }
    Ok(map)
}

/// Cuts short a map that [`new`] made, or lengthens it by zeros.
pub(crate) fn resize(map: &mut MmapMut, bytes: usize) -> io::Result<()> {
    // A small map is not aligned for huge pages, so it is copied into one that is.
    if cfg!(target_os = "linux") && map.len() >= HUGE_PAGE {
        #[cfg(target_os = "linux")]
        #[expect(unsafe_code)]
        // SAFETY: no file backs the map, so all of the new length is valid memory.
        unsafe { map.remap(bytes, memmap2::RemapOptions::new().may_move(true)) }?;
    } else {
        let (mut resized, kept) = (new(bytes)?, map.len().min(bytes));
        resized[..kept].copy_from_slice(&map[..kept]);
        *map = resized;
    }
    Ok(())
}
