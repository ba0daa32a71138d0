//! The memory that the whole process has taken, against the most that it may take.
//!
//! The command's allocator enters what is on the heap, and the engines enter the pages that they
//! map. In a program that sets no limit, nothing is ever refused.

use std::sync::atomic::AtomicIsize;
use std::sync::atomic::Ordering::Relaxed;

/// Engines leave one part in this many free, for the patterns that are made from their tables.
const RESERVE: isize = 8;

static TAKEN: AtomicIsize = AtomicIsize::new(0);
static LIMIT: AtomicIsize = AtomicIsize::new(isize::MAX);

/// Sets the most bytes that the process may take.
pub fn set_limit(bytes: usize) {
    LIMIT.store(bytes.try_into().unwrap_or(isize::MAX), Relaxed);
}

/// Whether a limit has been set.
#[doc(hidden)]
pub fn is_limited() -> bool {
    LIMIT.load(Relaxed) < isize::MAX
}

/// Enters bytes that are taken or, if negative, given back. Says whether the limit still holds.
pub fn enter(bytes: isize) -> bool {
    TAKEN.fetch_add(bytes, Relaxed).saturating_add(bytes) <= LIMIT.load(Relaxed) || bytes <= 0
}

/// Whether more has been taken than the limit allows.
#[doc(hidden)]
pub fn is_over() -> bool {
    TAKEN.load(Relaxed) > LIMIT.load(Relaxed)
}

/// Whether over half of the limit has been taken.
#[doc(hidden)]
pub fn is_half_full() -> bool {
    TAKEN.load(Relaxed) > LIMIT.load(Relaxed) / 2
}

/// Whether work that can do without may take so many more bytes.
pub fn has_room(bytes: usize) -> bool {
    let limit = LIMIT.load(Relaxed);
    TAKEN.load(Relaxed).saturating_add_unsigned(bytes) <= limit - limit / RESERVE
}
