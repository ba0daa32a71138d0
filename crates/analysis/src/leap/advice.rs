//! What a survey says of how much further a pattern is worth following on tiles.

use std::ops::Range;

use super::schedule::MAX_AGE;
use super::{FAR_AHEAD, FEW_GENERATIONS, Survey};
use crate::budget::{DOUBTFUL_EFFORT, EFFORT};
use crate::population::SMALL;

/// The powers of time that the growth of a gun or a puffer can seem to follow, and the least that a breeder's does.
const LINEAR: Range<f64> = 0.9..1.1;
const BREEDING: f64 = 1.3;

impl Survey {
    /// How much effort in all is worth spending on tiles, which have got to this age.
    pub fn worth_of_tiles(&self, age: u64) -> u64 {
        let Survey { looks, peaks, .. } = self;
        let is_far_ahead = self.age() / FAR_AHEAD >= age;
        let is_bounded = self.is_bounded();
        let is_churning = peaks.is_level()
            && looks[looks.len() - 1].population > SMALL.max(peaks.highest() / 8 * 7);
        match peaks.exponent() {
            // A machine that is too large for tiles.
            _ if is_far_ahead && is_bounded && age < FEW_GENERATIONS => 0,
            // Tiles could add only the names of its parts.
            _ if self.repeat.is_some() => DOUBTFUL_EFFORT,
            Some(exponent) if is_far_ahead && !LINEAR.contains(&exponent) => 0,
            // Growth that HashLife cannot follow far is seldom that of guns or puffers.
            Some(exponent) if !is_far_ahead && exponent < BREEDING => DOUBTFUL_EFFORT,
            // Its parts are flying apart, so a later look will do if tiles do not soon succeed.
            None if self.age() >= MAX_AGE && peaks.is_level() && !is_bounded => DOUBTFUL_EFFORT,
            // Any period is for leaps to find, unless it is a collection of oscillators.
            None if is_far_ahead && is_bounded => EFFORT / 3 * 2,
            // HashLife finds little order in it, and it is not dying down as a soup does.
            None if !is_far_ahead && is_churning => DOUBTFUL_EFFORT,
            _ => EFFORT,
        }
    }
}
