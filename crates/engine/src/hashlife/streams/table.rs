//! A hash table that can be told what it will be asked next.

use crate::hashlife::pages::{Full, Pages, Quota, following, hash, place};
use crate::hints::prefetch;

/// It maps keys of `N - 1` words, not all zero, to one word.
pub(super) struct Table<const N: usize> {
    /// Open addressing, at most half full. The value comes last.
    entries: Pages<[u64; N]>,
    len: usize,
}

impl<const N: usize> Table<N>
where
    [u64; N]: bytemuck::Pod,
{
    pub fn new(quota: &mut Quota) -> Result<Self, Full> {
        Ok(Table { entries: Pages::new(1, quota)?, len: 0 })
    }

    pub fn free(self, quota: &mut Quota) {
        self.entries.free(quota);
    }

    #[inline(always)]
    pub fn prefetch(&self, key: &[u64]) {
        let at = place(hash(key), self.entries.len());
        prefetch(&self.entries, at);
        prefetch(&self.entries, at + 1);
    }

    #[inline(always)]
    pub fn get(&self, key: &[u64]) -> Option<u64> {
        find(&self.entries, key).ok().map(|at| self.entries[at][N - 1])
    }

    #[inline(always)]
    pub fn insert(&mut self, key: &[u64], value: u64, quota: &mut Quota) -> Result<(), Full> {
        if 2 * self.len >= self.entries.len() {
            self.grow(quota)?;
        }
        put(&mut self.entries, key, value);
        self.len += 1;
        Ok(())
    }

    #[cold]
    fn grow(&mut self, quota: &mut Quota) -> Result<(), Full> {
        if quota.used + 2 * size_of_val(&self.entries[..]) > quota.limit {
            return Err(Full);
        }
        let mut larger = Pages::new(2 * self.entries.len(), quota)?;
        for entry in self.entries.iter().filter(|entry| **entry != [0; N]) {
            put(&mut larger, &entry[..N - 1], entry[N - 1]);
        }
        std::mem::replace(&mut self.entries, larger).free(quota);
        Ok(())
    }
}

/// The place of a key, or else the free place where it belongs.
#[inline(always)]
fn find<const N: usize>(entries: &[[u64; N]], key: &[u64]) -> Result<usize, usize> {
    let mut at = place(hash(key), entries.len());
    loop {
        let stored = &entries[at][..N - 1];
        if stored.iter().zip(key).fold(0, |any, (a, b)| any | (a ^ b)) == 0 {
            return Ok(at);
        } else if stored.iter().fold(0, |any, word| any | word) == 0 {
            return Err(at);
        }
        at = following(at, entries.len());
    }
}

#[inline(always)]
fn put<const N: usize>(entries: &mut [[u64; N]], key: &[u64], value: u64) {
    let (Ok(at) | Err(at)) = find(entries, key);
    entries[at][..N - 1].copy_from_slice(key);
    entries[at][N - 1] = value;
}
