//! Random numbers that are the same on every machine.

use cellarium_core::soup::Stream;

/// The SplitMix64 generator. It is far quicker than a [`Stream`], which gives it its start.
pub(crate) struct Dice(u64);

impl Dice {
    pub fn new(seed: &str) -> Dice {
        let mut stream = Stream::new(seed.as_bytes());
        Dice(u64::from_le_bytes(std::array::from_fn(|_| stream.byte())))
    }

    #[inline]
    pub fn word(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }

    #[inline]
    pub fn flip(&mut self) -> bool {
        self.word() >> 63 == 1
    }

    /// A number from 0 up to `bound`, which is left out.
    pub fn below(&mut self, bound: u64) -> u64 {
        ((u128::from(self.word()) * u128::from(bound)) >> 64) as u64
    }

    /// Number `index` of a shuffle of the numbers below `size`, without listing them.
    pub fn shuffled(mut self, mut index: u64, size: u64) -> u64 {
        let keys = [(); 4].map(|()| (self.word() | 1, self.word()));
        let bits = u64::BITS - (size - 1).leading_zeros();
        let mask = u64::MAX.checked_shr(64 - bits).unwrap_or(0);
        // Each round permutes the numbers of so many bits. Going on from a result that is too large must
        // lead back below `size`, where the cycle began.
        loop {
            for (factor, term) in keys {
                index = index.wrapping_mul(factor).wrapping_add(term) & mask;
                index ^= index >> bits.div_ceil(2).max(1);
            }
            if index < size {
                return index;
            }
        }
    }
}
