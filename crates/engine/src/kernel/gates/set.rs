//! Sets of small numbers, as bits.

use std::array::from_fn;
use std::ops::{BitAnd, BitOr, BitXor, Not};

/// A set of 3x3 squares, numbered as in a `Table`, or of wires.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[repr(align(64))]
pub(super) struct Set([u64; 8]);

impl Set {
    pub(super) const CAPACITY: usize = 512;
    pub(super) const EMPTY: Set = Set([0; 8]);

    pub(super) fn from_fn(contains: impl Fn(u16) -> bool) -> Set {
        let word =
            |first| (0..64).fold(0, |all, bit| all | u64::from(contains(first + bit)) << bit);
        Set(from_fn(|index| word(64 * index as u16)))
    }

    #[inline(always)]
    pub(super) fn contains(self, item: usize) -> bool {
        self.0[item / 64] >> (item % 64) & 1 == 1
    }

    #[inline(always)]
    pub(super) fn only(item: usize) -> &'static Set {
        static ONLY: [Set; Set::CAPACITY] = {
            let (mut sets, mut item) = ([Set::EMPTY; Set::CAPACITY], 0);
            while item < Set::CAPACITY {
                sets[item].0[item / 64] = 1 << (item % 64);
                item += 1;
            }
            sets
        };
        &ONLY[item]
    }

    #[inline(always)]
    pub(super) fn is_empty(self) -> bool {
        self == Set::EMPTY
    }

    #[inline(always)]
    pub(super) fn len(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    pub(super) fn first(self) -> Option<usize> {
        let index = self.0.iter().position(|&word| word != 0)?;
        Some(64 * index + self.0[index].trailing_zeros() as usize)
    }

    /// A hash such that the hash of `a ^ b` is the xor of their hashes.
    #[inline(always)]
    pub(super) fn hash(self) -> u64 {
        let turned = self.0.iter().zip([0, 7, 19, 26, 37, 43, 53, 62]);
        turned.fold(0, |all, (word, turn)| all ^ word.rotate_left(turn))
    }
}

macro_rules! word_by_word {
    ($($operator:ident $method:ident),*) => {$(
        impl $operator for Set {
            type Output = Set;

            #[inline(always)]
            fn $method(mut self, other: Set) -> Set {
                for index in 0..8 {
                    self.0[index] = self.0[index].$method(other.0[index]);
                }
                self
            }
        }
    )*};
}
word_by_word!(BitAnd bitand, BitOr bitor, BitXor bitxor);

impl Not for Set {
    type Output = Set;

    #[inline(always)]
    fn not(self) -> Set {
        self ^ Set([u64::MAX; 8])
    }
}
