//! Hints to the processor and the system about memory. Without them, HashLife and a million
//! gliders on tiles spend most of their time waiting for it.

pub(crate) const HUGE_PAGE: usize = 2 << 20;

/// Starts to fetch `items[index]`, which need not exist, into the cache.
#[inline(always)]
#[cfg_attr(any(target_arch = "x86_64", target_arch = "aarch64"), expect(unsafe_code))]
pub(crate) fn prefetch<T>(items: &[T], index: usize) {
    let _address = items.as_ptr().wrapping_add(index);
    // SAFETY: a prefetch is a hint that never faults, whatever the address.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch(_address.cast(), _MM_HINT_T0);
    }
    // SAFETY: likewise.
    #[cfg(target_arch = "aarch64")]
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) _address, options(nostack, readonly));
    }
}

/// Makes room for `len` items in all. A large vector moves to huge pages, which spares most page
/// faults and TLB misses.
#[inline]
pub(crate) fn make_room<T>(items: &mut Vec<T>, len: usize) {
    if len > items.capacity() {
        let mut larger = Vec::with_capacity(len.max(2 * items.capacity()));
        if len * size_of::<T>() >= HUGE_PAGE {
            ask_for_huge_pages(larger.spare_capacity_mut());
        }
        larger.append(items);
        *items = larger;
    }
}

#[cfg(target_os = "linux")]
#[expect(unsafe_code)]
fn ask_for_huge_pages<T>(room: &mut [T]) {
    let (start, bytes) = (room.as_mut_ptr().cast::<u8>(), size_of_val(room));
    let skipped = start.align_offset(HUGE_PAGE).min(bytes);
    let advice = rustix::mm::Advice::LinuxHugepage;
    // SAFETY: the range is within `room`, and this advice changes no contents.
    let _ = unsafe { rustix::mm::madvise(start.add(skipped).cast(), bytes - skipped, advice) };
}

#[cfg(not(target_os = "linux"))]
fn ask_for_huge_pages<T>(_: &mut [T]) {}
