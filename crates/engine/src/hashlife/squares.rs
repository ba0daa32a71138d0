//! The store in which equal squares have one number.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU32, AtomicU64};

use super::pages::{Full, Pages, Quota, following, hash, place};
use crate::hints::prefetch;

/// A square's number, with [`LEAF`] set if it is a leaf. 0 is the empty square of any level.
pub(super) type Id = u32;

/// The two bits above this are free for the memo's use.
pub(super) const LEAF: Id = 1 << 29;

/// There are fewer squares of a kind than this.
const MOST: usize = LEAF as usize / 2;

/// Four squares of one level: NW, NE, SW, SE.
pub(super) type Quad = [Id; 4];

/// Squares of one kind, each a fixed number of words. Threads leave some numbers unused, and those are empty.
pub(super) struct Squares {
    words: Pages<u64>,
    width: usize,
    /// [`LEAF`] or 0.
    kind: Id,
    len: usize,
    /// Open addressing. A slot has a number in its low bits and some of the hash above, so that
    /// a square is rarely fetched in vain.
    slots: Pages<u32>,
    number_bits: u32,
}

impl Squares {
    pub fn new(width: usize, kind: Id, quota: &mut Quota) -> Result<Squares, Full> {
        let (words, slots) = (Pages::new(4 * width, quota)?, Pages::new(1, quota)?);
        let mut squares = Squares { words, width, kind, len: 1, slots, number_bits: 0 };
        squares.index();
        Ok(squares)
    }

    /// How many there are, counting the empty one.
    pub fn len(&self) -> usize {
        self.len
    }

    /// The bytes that each takes, with its share of the index.
    pub fn cost(&self) -> usize {
        8 * self.width + 12
    }

    #[inline(always)]
    pub fn get(&self, id: Id) -> &[u64] {
        &self.words[number(id) * self.width..][..self.width]
    }

    /// The quarters of a branch.
    #[inline(always)]
    pub fn quarters(&self, id: Id) -> Quad {
        bytemuck::cast_slice(&self.words)[id as usize]
    }
    /// The number of one square.
    pub fn intern(&mut self, square: &[u64], quota: &mut Quota) -> Result<Id, Full> {
        let mut id = [0];
        self.intern_all(square, &mut id, quota).map(|()| id[0])
    }

    /// The numbers of many squares.
    pub fn intern_all(
        &mut self,
        squares: &[u64],
        ids: &mut [Id],
        quota: &mut Quota,
    ) -> Result<(), Full> {
        self.reserve(ids.len(), quota)?;
        let next = self.len;
        self.len = self.view().intern_all::<false>(squares, ids, next);
        Ok(())
    }

    #[inline(always)]
    pub fn view(&mut self) -> SquaresView<'_> {
        let Squares { width, kind, number_bits, .. } = *self;
        SquaresView {
            words: self.words.shared(),
            slots: self.slots.shared(),
            width,
            kind,
            number_bits,
        }
    }

    /// How many there is room for.
    pub fn capacity(&self) -> usize {
        (self.words.len() / self.width).min(self.slots.len() / 2).min(MOST - 1)
    }

    /// Takes note that a view has used the numbers below `len`.
    pub fn set_len(&mut self, len: usize) {
        self.len = len;
    }

    /// Makes room for `more`.
    #[inline(always)]
    pub fn reserve(&mut self, more: usize, quota: &mut Quota) -> Result<(), Full> {
        let len = self.len + more;
        if len * self.width > self.words.len() || 2 * len > self.slots.len() || len >= MOST {
            self.grow(len, quota)?;
        }
        Ok(())
    }
    #[cold]
    fn grow(&mut self, len: usize, quota: &mut Quota) -> Result<(), Full> {
        if len >= MOST {
            return Err(Full);
        }
        while len * self.width > self.words.len() {
            self.words.grow(12, quota)?;
        }
        while 2 * len > self.slots.len() {
            self.slots.grow(150, quota)?;
            self.index();
        }
        Ok(())
    }

    /// Fills the slots afresh.
    fn index(&mut self) {
        const AHEAD: usize = 16;
        self.slots.fill(0);
        self.number_bits = (self.slots.len() / 2).next_power_of_two() as u32 - 1;
        let slots = &mut *self.slots;
        let mut hashes = [None; AHEAD];
        for number in 1..self.len + AHEAD {
            if let Some(hash) = hashes[number % AHEAD].take() {
                let mut at = place(hash, slots.len());
                while slots[at] != 0 {
                    at = following(at, slots.len());
                }
                slots[at] = hash as u32 & !self.number_bits | (number - AHEAD) as u32;
            }
            if number < self.len
                && let square = &self.words[number * self.width..][..self.width]
                && !is_empty(square)
            {
                prefetch(slots, place(*hashes[number % AHEAD].insert(hash(square)), slots.len()));
            }
        }
    }

    /// Keeps the squares with these ascending numbers, which start with 0, and closes the gaps.
    pub fn retain(
        &mut self,
        numbers: impl Iterator<Item = usize>,
        change: impl Fn(&mut [u64]),
        quota: &mut Quota,
    ) {
        let width = self.width;
        self.len = 0;
        for number in numbers {
            self.words.copy_within(number * width..(number + 1) * width, self.len * width);
            change(&mut self.words[self.len * width..][..width]);
            self.len += 1;
        }
        self.words.shrink((self.len + 1) * width, quota);
        self.words[self.len * width..].fill(0);
        self.slots.shrink(4 * self.len, quota);
        self.index();
    }
}

/// The store as it is while squares are added, by one thread or several. It cannot grow.
#[derive(Clone, Copy)]
pub(super) struct SquaresView<'a> {
    words: &'a [AtomicU64],
    slots: &'a [AtomicU32],
    width: usize,
    kind: Id,
    number_bits: u32,
}

impl SquaresView<'_> {
    /// Copies the words of squares to `words`. What a memo has put on top of the ids is ignored.
    #[inline(always)]
    pub fn read_all(&self, ids: &[Id], words: &mut Vec<u64>) {
        words.resize(ids.len() * self.width, 0);
        match self.width {
            4 => self.read_each(ids, 4, words),
            width => self.read_each(ids, width, words),
        }
    }

    #[inline(always)]
    fn read_each(&self, ids: &[Id], width: usize, words: &mut [u64]) {
        for (&id, to) in ids.iter().zip(words.chunks_exact_mut(width)) {
            let stored = &self.words[number(id) * width..][..width];
            to.iter_mut().zip(stored).for_each(|(to, word)| *to = word.load(Relaxed));
        }
    }

    /// The quarters of a branch.
    #[inline(always)]
    pub fn quarters(&self, id: Id) -> Quad {
        let [north, south] = &self.words.as_chunks().0[id as usize];
        bytemuck::cast([north.load(Relaxed), south.load(Relaxed)])
    }

    #[inline(always)]
    pub fn prefetch(&self, id: Id) {
        prefetch(self.words, number(id) * self.width);
    }

    /// The numbers of many squares. New ones are numbered from `next` on, where there must be room for all, and
    /// it returns the first number that is left.
    pub fn intern_all<const SHARED: bool>(
        &self,
        squares: &[u64],
        ids: &mut [Id],
        next: usize,
    ) -> usize {
        match self.width {
            2 => self.intern_each::<SHARED>(squares, 2, ids, next),
            4 => self.intern_each::<SHARED>(squares, 4, ids, next),
            width => self.intern_each::<SHARED>(squares, width, ids, next),
        }
    }

    /// The slots are fetched together, and then the squares that those point to, so that the waits overlap.
    #[inline(always)]
    fn intern_each<const SHARED: bool>(
        self,
        squares: &[u64],
        width: usize,
        ids: &mut [Id],
        mut next: usize,
    ) -> usize {
        let squares = squares.chunks_exact(width);
        for square in squares.clone() {
            prefetch(self.slots, place(hash(square), self.slots.len()));
        }
        for square in squares.clone() {
            let hash = hash(square);
            let slot = self.slots[place(hash, self.slots.len())].load(Relaxed);
            let likely = (slot ^ hash as u32) & !self.number_bits == 0;
            prefetch(self.words, (slot & self.number_bits) as usize * usize::from(likely) * width);
        }
        for (id, square) in ids.iter_mut().zip(squares) {
            *id = if is_empty(square) {
                0
            } else {
                self.find::<SHARED>(square, &mut next) | self.kind
            };
        }
        next
    }

    /// A square is written before its slot is, so a thread that finds the slot can read it.
    #[inline(always)]
    fn find<const SHARED: bool>(&self, square: &[u64], next: &mut usize) -> u32 {
        let stored =
            |number: usize| self.words[number * square.len()..][..square.len()].iter().zip(square);
        let hash = hash(square);
        let (mark, mut at) = (hash as u32 & !self.number_bits, place(hash, self.slots.len()));
        loop {
            let slot = self.slots[at].load(Acquire);
            if slot == 0 {
                let number = *next as u32;
                stored(*next).for_each(|(to, &word)| to.store(word, Relaxed));
                if !SHARED {
                    self.slots[at].store(mark | number, Relaxed);
                } else if self.slots[at]
                    .compare_exchange(0, mark | number, Release, Relaxed)
                    .is_err()
                {
                    stored(*next).for_each(|(to, _)| to.store(0, Relaxed));
                    continue;
                }
                *next += 1;
                return number;
            }
            let number = slot ^ mark;
            if number <= self.number_bits
                && stored(number as usize).fold(0, |any, (a, b)| any | (a.load(Relaxed) ^ b)) == 0
            {
                return number;
            }
            at = following(at, self.slots.len());
        }
    }
}

#[inline(always)]
fn is_empty(square: &[u64]) -> bool {
    square.iter().fold(0, |any, word| any | word) == 0
}

/// A square's place among those of its kind.
#[inline(always)]
pub(super) fn number(id: Id) -> usize {
    (id % LEAF) as usize
}
