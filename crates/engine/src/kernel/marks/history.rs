//! History and Super. Odd states are alive, so the lowest plane is what the base rule sees.

use cellarium_core::State;
use fearless_simd::Simd;

use super::Marking;
use super::states::{Cells, States};

/// Nothing lives beside this state.
const WALL: State = 6;

/// States 0 to 2: a cell that has been alive leaves a trail.
pub(super) struct Trails;

impl Marking<2, 1> for Trails {
    #[inline(always)]
    fn ask<S: Simd>(now: States<S, 2>) -> [Cells<S>; 1] {
        [now.0[0]]
    }

    #[inline(always)]
    fn next<S: Simd>(now: States<S, 2>, [lives]: [Cells<S>; 1]) -> States<S, 2> {
        States([lives, now.at_least(1) & !lives])
    }
}

/// States 0 to 6.
pub(super) struct History;

impl Marking<3, 2> for History {
    #[inline(always)]
    fn ask<S: Simd>(now: States<S, 3>) -> [Cells<S>; 2] {
        [now.0[0], now.are(WALL)]
    }

    #[inline(always)]
    fn next<S: Simd>(now: States<S, 3>, [lives, near_wall]: [Cells<S>; 2]) -> States<S, 3> {
        history(now, lives, near_wall)
    }
}

/// Changes the cells that are in one of History's states, and leaves the others.
#[inline(always)]
fn history<S: Simd, const PLANES: usize>(
    now: States<S, PLANES>,
    lives: Cells<S>,
    near_wall: Cells<S>,
) -> States<S, PLANES> {
    let (mut next, dies) = (now, !lives | near_wall);
    next.set(now.among([0, 2]) & lives, 1);
    next.set(now.are(1) & dies, 2);
    next.set(now.are(4) & lives, 3);
    next.set(now.among([3, 5]) & dies, 4);
    next
}

/// States 0 to 25.
pub(super) struct Super;

impl Marking<5, 19> for Super {
    #[inline(always)]
    #[rustfmt::skip]
    fn ask<S: Simd>(now: States<S, 5>) -> [Cells<S>; 19] {
        let [alive, b1, b2, b3, b4] = now.0;
        // The states that a newborn can inherit.
        let heritable = alive & now.at_least(9);
        [
            alive, now.are(WALL), now.are(14), now.are(18), now.are(20), now.are(22),
            now.among([1, 5]), now.are(3), now.are(7), now.among([9, 11]), alive & now.at_least(13),
            heritable & b1, heritable & b2, heritable & b3, heritable & b4,
            heritable & !b1, heritable & !b2, heritable & !b3, heritable & !b4,
        ]
    }

    #[inline(always)]
    fn next<S: Simd>(now: States<S, 5>, answers: [Cells<S>; 19]) -> States<S, 5> {
        let [lives, near_wall, near_14, near_18, near_20, near_22, parents @ ..] = answers;
        let [near_1_or_5, near_3, near_7, near_9_or_11, near_13_up, bits @ ..] = parents;
        let (alive, mut next) = (now.0[0], history(now, lives, near_wall));
        let dies = alive & (!lives | near_wall);
        next.set(dies & now.are(7), 8);
        next.set(dies & now.are(9), 10);
        next.set(dies & now.are(11), 12);
        next.set(dies & now.at_least(13) | now.are(14), 0);

        // Signals travel among the dead states from 14 up.
        let near_life = near_1_or_5 | near_3 | near_7 | near_9_or_11 | near_13_up;
        next.set(now.are(16) & (near_life | near_14), 14);
        next.set(now.are(18) & near_22, 22);
        next.set(now.are(20) & near_18, 18);
        next.set(now.are(22) & near_20, 20);
        next.set(now.are(24) & (near_life | near_14 | near_18), 18);

        next.set(now.are(8) & lives, 7);
        let born = lives & !alive & !now.among([4, WALL, 8]);
        next.set(born, 1);
        // Heritable parents are all in one state unless some bit is set in one and clear in another.
        let (set, clear) = bits.split_at(4);
        let differ = set[0] & clear[0] | set[1] & clear[1] | set[2] & clear[2] | set[3] & clear[3];
        let inherits = (near_9_or_11 & !near_3 | near_13_up & !near_7) & !near_1_or_5 & !differ;
        for (plane, &bit) in next.0[1..].iter_mut().zip(set) {
            *plane |= born & inherits & bit;
        }
        let leaves_no_trail = near_life & !(near_1_or_5 | near_3 | near_9_or_11);
        next.set(born & !inherits & leaves_no_trail, 13);

        next.set(near_wall & (now.among([7, 8]) | now.at_least(13)), 0);
        next
    }
}
