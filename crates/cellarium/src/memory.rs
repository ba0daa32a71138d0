//! `--memory`, for the whole process.
//!
//! Engines and caches look at what is left, and make do. For everything else the allocator keeps
//! count, and ends the command with a message rather than let it pass the limit or abort. Outputs
//! are atomic, so that is always safe.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::io::{self, Write};
use std::sync::OnceLock;

use cellarium_core::ledger;
use cellarium_system::Memory;

use crate::signals;

/// What the program may take beside `--memory`, for rules, buffers and Lua.
const BASE: usize = 16 << 20;

/// A thread tells the ledger once it has taken or freed this many bytes. Telling it of every
/// block would make threads wait on each other.
const BATCH: isize = 64 << 10;

/// What the system's allocator adds to each block, about.
const OVERHEAD: isize = 16;

static ALLOWED: OnceLock<usize> = OnceLock::new();

/// Sets the limit, or its default.
pub fn limit(memory: Option<Memory>) {
    // The default leaves a wide margin, and keeping freed blocks is faster.
    if memory.is_some() {
        cellarium_system::keep_heap_tight();
    }
    ledger::set_limit(
        ALLOWED.get_or_init(|| memory.unwrap_or_else(Memory::share).0).saturating_add(BASE),
    );
}

/// The bytes that `--memory` allows.
pub fn allowed() -> usize {
    ALLOWED.get().copied().unwrap_or(usize::MAX)
}

/// The bytes that a thread has not yet entered in the ledger.
struct Pending(Cell<isize>);

impl Drop for Pending {
    fn drop(&mut self) {
        ledger::enter(self.0.get());
    }
}

thread_local!(static PENDING: Pending = const { Pending(Cell::new(0)) });

#[inline]
fn count(bytes: isize) {
    let is_pending = PENDING.try_with(|Pending(pending)| {
        let total = pending.get().wrapping_add(bytes);
        let is_small = (-BATCH..BATCH).contains(&total);
        pending.set(if is_small { total } else { pending.get() });
        is_small
    });
    if is_pending != Ok(true) {
        enter(bytes);
    }
}

/// Tells the ledger of `bytes`, and of all that is pending.
#[cold]
#[inline(never)]
fn enter(bytes: isize) {
    let pending = PENDING.try_with(|Pending(pending)| pending.take()).unwrap_or(0);
    if ledger::enter(pending.saturating_add(bytes)) {
        return;
    }
    cellarium_engine::free_spares();
    if ledger::is_over() {
        run_out(format_args!(
            "this needs more than the {} MB of memory allowed; raise --memory",
            allowed() >> 20
        ));
    }
}

#[inline]
fn given(block: *mut u8) -> *mut u8 {
    if block.is_null() {
        run_out(format_args!("out of memory: the system has no more to give"));
    }
    block
}

/// The thread may hold any lock, and may not unwind from here. So this only prints and ends.
#[cold]
fn run_out(message: std::fmt::Arguments) -> ! {
    ledger::set_limit(usize::MAX);
    signals::abandon(1, || drop(writeln!(io::stderr(), "error: {message}")))
}

/// The system's allocator, with the count.
struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: each call goes to the system's allocator as it came, and the counting neither allocates
// nor unwinds. It may lock the engines' spare maps, whose holders never allocate.
#[expect(unsafe_code, reason = "an allocator is the only place that sees all memory")]
unsafe impl GlobalAlloc for Counting {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count((layout.size() as isize).saturating_add(OVERHEAD));
        given(unsafe { System.alloc(layout) })
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        count((layout.size() as isize).saturating_add(OVERHEAD));
        given(unsafe { System.alloc_zeroed(layout) })
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        count(size as isize - layout.size() as isize);
        given(unsafe { System.realloc(block, layout, size) })
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        count(-(layout.size() as isize) - OVERHEAD);
        unsafe { System.dealloc(block, layout) }
    }
}
