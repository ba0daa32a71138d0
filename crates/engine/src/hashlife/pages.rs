//! Arrays that live in pages of their own, within a quota.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::sync::atomic::{AtomicU32, AtomicU64};

use bytemuck::Pod;

use crate::mapped::{HUGE_PAGE, Mapped};

const PAGE: usize = 4 << 10;

/// The quota, or the system, has no more memory to give.
#[derive(Clone, Copy, Debug)]
pub(super) struct Full;

/// The bytes that the tables may take, and have taken.
pub(super) struct Quota {
    pub limit: usize,
    pub used: usize,
}

impl Quota {
    fn whole_pages(&self, bytes: usize) -> usize {
        let huge = bytes >= HUGE_PAGE && self.limit >= 32 * HUGE_PAGE;
        bytes.max(1).next_multiple_of(if huge { HUGE_PAGE } else { PAGE })
    }
}

/// An array that starts as zeros and grows by zeros.
pub(super) struct Pages<T> {
    map: Mapped,
    items: PhantomData<T>,
}

impl<T: Pod> Pages<T> {
    /// An array of at least `len` items. The quota is charged, but not asked.
    pub fn new(len: usize, quota: &mut Quota) -> Result<Pages<T>, Full> {
        let map = Mapped::new(quota.whole_pages(len * size_of::<T>())).map_err(|_| Full)?;
        quota.used += map.len();
        Ok(Pages { map, items: PhantomData })
    }

    /// Grows by up to `percent`. Near the limit it takes only its share of what is left, since
    /// the other tables will soon need theirs.
    pub fn grow(&mut self, percent: usize, quota: &mut Quota) -> Result<(), Full> {
        let (old, room) = (self.map.len(), quota.limit.saturating_sub(quota.used));
        let share = (room as f64 / quota.used as f64 * 100.0) as usize;
        let percent = if old < HUGE_PAGE { 100 } else { percent }.min(share);
        let new = quota.whole_pages(old + old / 100 * percent);
        if share < 5 || new - old > room {
            return Err(Full);
        }
        // What the rest of the process holds may leave less than the quota had counted on.
        self.resize(new, quota).inspect_err(|Full| quota.limit = quota.limit.min(quota.used))
    }

    /// Gives back the pages past the first `len` items.
    pub fn shrink(&mut self, len: usize, quota: &mut Quota) {
        // If the system refuses, the array is only longer than it need be.
        let _ = self.resize(quota.whole_pages(len * size_of::<T>()).min(self.map.len()), quota);
    }

    /// Gives all the pages back to the system, so that no spare stays beside the table that replaces them.
    pub fn free(self, quota: &mut Quota) {
        quota.used -= self.map.len();
        self.map.free();
    }

    fn resize(&mut self, new: usize, quota: &mut Quota) -> Result<(), Full> {
        let old = self.map.len();
        self.map.resize(new).map_err(|_| Full)?;
        quota.used = quota.used + new - old;
        Ok(())
    }
}

/// The form that an item has while threads share it.
///
/// # Safety
///
/// It consists of nothing but atomic integers, which fill it.
#[expect(unsafe_code)]
pub(super) unsafe trait Atomic {
    /// Its form when one thread owns it.
    type Plain: Pod;
}

// SAFETY: it is an atomic integer.
#[expect(unsafe_code)]
unsafe impl Atomic for AtomicU32 {
    type Plain = u32;
}

// SAFETY: likewise.
#[expect(unsafe_code)]
unsafe impl Atomic for AtomicU64 {
    type Plain = u64;
}

impl<T: Pod> Pages<T> {
    /// The items in a form that several threads may read and write.
    #[inline(always)]
    #[expect(unsafe_code, reason = "two threads leap half as fast again as one")]
    pub fn shared<A: Atomic<Plain = T>>(&mut self) -> &[A] {
        const { assert!(size_of::<A>() == size_of::<T>() && align_of::<A>() <= PAGE) };
        // SAFETY: the map starts at a page, any bytes are valid in either form, and nothing else can reach
        // them while they are borrowed.
        unsafe { &*(std::ptr::from_mut::<[T]>(self) as *const [A]) }
    }
}

impl<T: Pod> Deref for Pages<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        bytemuck::cast_slice(&self.map[..self.map.len() / size_of::<T>() * size_of::<T>()])
    }
}

impl<T: Pod> DerefMut for Pages<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        let whole = self.map.len() / size_of::<T>() * size_of::<T>();
        bytemuck::cast_slice_mut(&mut self.map[..whole])
    }
}

/// The hash of an even number of words.
#[inline(always)]
pub(super) fn hash(words: &[u64]) -> u64 {
    let mix = |hash: u64, &[a, b]: &[u64; 2]| {
        let product =
            u128::from(a ^ hash ^ 0x9e37_79b9_7f4a_7c15) * u128::from(b ^ 0xd1b5_4a32_d192_ed03);
        product as u64 ^ (product >> 64) as u64
    };
    // Ids come in arithmetic progressions, which one multiplication leaves in clumps.
    words.as_chunks().0.iter().fold(0, mix).wrapping_mul(0x2545_f491_4f6c_dd1d)
}

/// The place to try after `at`.
#[inline(always)]
pub(super) fn following(at: usize, len: usize) -> usize {
    if at + 1 == len { 0 } else { at + 1 }
}

/// Where a hash belongs in a table of any length. Growing the table keeps the order.
#[inline(always)]
pub(super) fn place(hash: u64, len: usize) -> usize {
    ((u128::from(hash) * len as u128) >> 64) as usize
}
