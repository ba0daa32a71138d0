//! The store in which equal squares have one number.

use super::pages::{Full, Pages, Quota, following, hash, place};
use crate::hints::prefetch;

/// A square's number, with [`LEAF`] set if it is a leaf. 0 is the empty square of any level.
pub(super) type Id = u32;

/// The two bits above this are free for the memo's use.
pub(super) const LEAF: Id = 1 << 29;

/// Four squares of one level: NW, NE, SW, SE.
pub(super) type Quad = [Id; 4];

/// Squares of one kind, each a fixed number of words, numbered in the order that they were made.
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

    #[inline(always)]
    pub fn prefetch(&self, id: Id) {
        prefetch(&self.words, number(id) * self.width);
    }

    /// The number of one square.
    pub fn intern(&mut self, square: &[u64], quota: &mut Quota) -> Result<Id, Full> {
        self.reserve(1, quota)?;
        Ok(self.find(square, hash(square)))
    }

    /// The numbers of many squares. Their slots are fetched together, and then the squares that
    /// those point to, so that the waits overlap.
    #[inline(always)]
    pub fn intern_all(
        &mut self,
        squares: &[u64],
        ids: &mut [Id],
        quota: &mut Quota,
    ) -> Result<(), Full> {
        match self.width {
            2 => self.intern_each(squares, 2, ids, quota),
            4 => self.intern_each(squares, 4, ids, quota),
            width => self.intern_each(squares, width, ids, quota),
        }
    }

    #[inline(always)]
    fn intern_each(
        &mut self,
        squares: &[u64],
        width: usize,
        ids: &mut [Id],
        quota: &mut Quota,
    ) -> Result<(), Full> {
        self.reserve(ids.len(), quota)?;
        let squares = squares.chunks_exact(width);
        for square in squares.clone() {
            prefetch(&self.slots, place(hash(square), self.slots.len()));
        }
        for square in squares.clone() {
            let hash = hash(square);
            let slot = self.slots[place(hash, self.slots.len())];
            let likely = (slot ^ hash as u32) & !self.number_bits == 0;
            prefetch(&self.words, (slot & self.number_bits) as usize * usize::from(likely) * width);
        }
        for (id, square) in ids.iter_mut().zip(squares) {
            *id = self.find(square, hash(square));
        }
        Ok(())
    }

    /// There must be room for one more.
    #[inline(always)]
    fn find(&mut self, square: &[u64], hash: u64) -> Id {
        if square.iter().fold(0, |any, word| any | word) == 0 {
            return 0;
        }
        let (slots, words, width) = (&mut *self.slots, &mut *self.words, square.len());
        let mark = hash as u32 & !self.number_bits;
        let mut at = place(hash, slots.len());
        while slots[at] != 0 {
            let number = slots[at] ^ mark;
            if number <= self.number_bits {
                let stored = &words[number as usize * width..][..width];
                if stored.iter().zip(square).fold(0, |any, (a, b)| any | (a ^ b)) == 0 {
                    return number | self.kind;
                }
            }
            at = following(at, slots.len());
        }
        let number = self.len;
        words[number * width..][..width].copy_from_slice(square);
        slots[at] = mark | number as u32;
        self.len += 1;
        number as Id | self.kind
    }

    #[inline(always)]
    fn reserve(&mut self, more: usize, quota: &mut Quota) -> Result<(), Full> {
        let len = self.len + more;
        if len * self.width > self.words.len() || 2 * len > self.slots.len() {
            self.grow(len, quota)?;
        }
        Ok(())
    }

    #[cold]
    fn grow(&mut self, len: usize, quota: &mut Quota) -> Result<(), Full> {
        if len >= LEAF as usize / 2 {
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
        let mut hashes = [0; AHEAD];
        for number in 1..self.len + AHEAD {
            if number > AHEAD {
                let hash = hashes[number % AHEAD];
                let mut at = place(hash, slots.len());
                while slots[at] != 0 {
                    at = following(at, slots.len());
                }
                slots[at] = hash as u32 & !self.number_bits | (number - AHEAD) as u32;
            }
            if number < self.len {
                hashes[number % AHEAD] = hash(&self.words[number * self.width..][..self.width]);
                prefetch(slots, place(hashes[number % AHEAD], slots.len()));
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
        self.slots.shrink(4 * self.len, quota);
        self.index();
    }
}

/// A square's place among those of its kind.
#[inline(always)]
pub(super) fn number(id: Id) -> usize {
    (id & !LEAF) as usize
}
