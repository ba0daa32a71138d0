//! Hints to the processor about memory. Without them, HashLife and a million
//! gliders on tiles spend most of their time waiting for it.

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
