//! Transitions with chance.
//!
//! Each neighborhood leads to some [`Odds`], and a *draw* of 32 random bits picks the next state
//! from those. A draw is not taken from a stream but worked out from the seed, the generation and
//! the cell's position. So cells may be computed in any order, on any thread, or again after a save.
//!
//! Saved patterns go on with these draws, so they must never change.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Transition;
use crate::{Point, State, Topology};

/// The number of different draws.
const DRAWS: f64 = 4_294_967_296.0;

/// SplitMix64's step: 2^64 divided by the golden ratio.
const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;

/// SplitMix64's mixing, in which each bit of the input affects all bits of the result.
#[inline(always)]
pub(super) fn mix(bits: u64) -> u64 {
    let bits = bits.wrapping_add(GOLDEN);
    let bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}

/// Random numbers that can be asked for in any order.
#[derive(Clone, Copy, Debug)]
pub struct Dice(u64);

impl Dice {
    /// The numbers of one generation, which is taken modulo 2^64.
    pub fn new(seed: u64, generation: u64) -> Dice {
        Dice(Dice(mix(seed)).roll(generation as i64))
    }

    /// The number at an index.
    #[inline(always)]
    pub fn roll(self, index: i64) -> u64 {
        mix(self.0.wrapping_add(GOLDEN.wrapping_mul(index as u64)))
    }

    /// The numbers of one row of cells.
    #[inline(always)]
    pub fn row(self, y: i64) -> Dice {
        Dice(self.roll(y))
    }

    /// The top bytes of the draws of a row's cells from 8·`group` on. They nearly always decide,
    /// so eight cells share the cost of one number.
    #[inline(always)]
    pub fn top_bytes(self, group: i64) -> [u8; 8] {
        self.roll(group).to_le_bytes()
    }

    /// The draw of one cell.
    #[inline]
    pub fn draw(self, at: Point) -> u32 {
        let row = self.row(at.y);
        let top = row.top_bytes(at.x >> 3)[(at.x & 7) as usize];
        u32::from(top) << 24 | (Dice(!row.0).roll(at.x) >> 40) as u32
    }
}

/// The states that a cell may become, each with the last draw that gives it. The draws ascend.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Odds(Vec<(u32, State)>);

impl Odds {
    /// The odds of always becoming `state`.
    pub fn certain(state: State) -> Odds {
        Odds(vec![(u32::MAX, state)])
    }

    /// Shares the draws out in this order. The probabilities must add up to 1.
    pub fn new(probabilities: impl IntoIterator<Item = (State, f64)>) -> Odds {
        let (mut shares, mut total, mut used) = (Vec::<(u32, State)>::new(), 0.0, 0);
        for (state, probability) in probabilities {
            total += probability;
            let end = (total * DRAWS).round().min(DRAWS) as u64;
            if end > used {
                shares.pop_if(|share| share.1 == state);
                shares.push(((end - 1) as u32, state));
                used = end;
            }
        }
        shares.last_mut().expect("the probabilities add up to 1").0 = u32::MAX;
        Odds(shares)
    }

    /// The last draw of each share, and the state that it gives.
    pub fn shares(&self) -> &[(u32, State)] {
        &self.0
    }

    /// The state, if there is only one.
    #[inline]
    pub fn sure_state(&self) -> Option<State> {
        (self.0.len() == 1).then(|| self.0[0].1)
    }

    /// The states that can come of it.
    pub fn states(&self) -> impl Iterator<Item = State> {
        self.0.iter().map(|share| share.1)
    }

    /// The probability of a state.
    pub fn of(&self, state: State) -> f64 {
        let starts = [0.0].into_iter().chain(self.0.iter().map(|it| f64::from(it.0) + 1.0));
        let own = self.0.iter().zip(starts).filter(|(share, _)| share.1 == state);
        own.map(|(share, start)| (f64::from(share.0) + 1.0 - start) / DRAWS).sum()
    }

    #[inline]
    fn pick(&self, draw: u32) -> State {
        self.0[self.0.iter().take_while(|share| share.0 < draw).count()].1
    }
}

/// A transition whose neighborhoods lead to odds.
#[derive(Clone, Debug)]
pub struct Chance {
    cases: Transition,
    odds: Vec<Odds>,
    anchor: Point,
    seed: u64,
}

impl Chance {
    /// A diagram or totals, whose answers are not states but places among the [`odds`](Chance::odds).
    pub fn cases(&self) -> &Transition {
        &self.cases
    }

    /// All the different odds.
    pub fn odds(&self) -> &[Odds] {
        &self.odds
    }

    /// The offset of the cell whose draw is used. The cells of a block share that of its top-left one.
    pub fn anchor(&self) -> Point {
        self.anchor
    }

    /// The seed of its [`Dice`].
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// What the odds of this `number` give the cell `at`, which is on the `grid`.
    #[inline]
    pub fn pick(
        &self,
        number: usize,
        at: Point,
        dice: Dice,
        grid: &(dyn Topology + 'static),
    ) -> State {
        let odds = &self.odds[number];
        odds.sure_state().unwrap_or_else(|| {
            let source = at + self.anchor;
            let wrapped = (source != at).then(|| grid.resolve(source)).flatten();
            odds.pick(dice.draw(wrapped.unwrap_or(source)))
        })
    }

    /// The transition in which chance always gives the lowest state that it can, or the highest.
    pub(super) fn extreme(&self, is_highest: bool) -> Chance {
        let state =
            |odds: &Odds| if is_highest { odds.states().max() } else { odds.states().min() };
        let odds = self.odds.iter().filter_map(state).map(Odds::certain).collect();
        Chance { odds, cases: self.cases.clone(), ..*self }
    }
}

/// A transition has more different odds than can be numbered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a rule may give at most 65,280 different odds; round its probabilities")]
pub struct TooManyOdds;

/// Numbers the results of a transition that is being worked out. A certain result's number is its
/// state, so a transition without chance needs no more work.
#[derive(Debug)]
pub struct Results {
    uncertain: BTreeMap<Odds, u16>,
    is_certain_result: [bool; 256],
}

impl Default for Results {
    fn default() -> Results {
        Results { uncertain: BTreeMap::new(), is_certain_result: [false; 256] }
    }
}

impl Results {
    /// The number for a diagram or totals to answer with.
    pub fn number(&mut self, odds: Odds) -> Result<u16, TooManyOdds> {
        if let Some(state) = odds.sure_state() {
            self.is_certain_result[usize::from(state)] = true;
            return Ok(state.into());
        }
        let next = u16::try_from(256 + self.uncertain.len()).map_err(|_| TooManyOdds);
        match self.uncertain.get(&odds) {
            Some(&number) => Ok(number),
            None => Ok(*self.uncertain.entry(odds).or_insert(next?)),
        }
    }

    /// Whether any result so far is left to chance.
    pub fn has_chance(&self) -> bool {
        !self.uncertain.is_empty()
    }

    /// The transition of `cases`, which answer with these numbers.
    pub fn transition(mut self, cases: Transition, anchor: Point, seed: u64) -> Transition {
        if !self.has_chance() {
            return cases;
        }
        let certain = (0..=State::MAX).filter(|&it| self.is_certain_result[usize::from(it)]);
        self.uncertain.extend(certain.map(|state| (Odds::certain(state), state.into())));
        let mut places = vec![0; 1 << 16];
        (0..).zip(self.uncertain.values()).for_each(|(place, &it)| places[usize::from(it)] = place);
        let cases = cases.renumbered(|number| places[number as usize]);
        let odds = self.uncertain.into_keys().collect();
        Transition::Chance(Arc::new(Chance { cases, odds, anchor, seed }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Rect;

    /// How many standard deviations `hits` is from what so many `trials` should give.
    fn deviation(hits: usize, trials: usize, probability: f64) -> f64 {
        let mean = trials as f64 * probability;
        (hits as f64 - mean).abs() / (mean * (1.0 - probability)).sqrt()
    }

    #[test]
    fn odds_share_out_every_draw() {
        let odds = Odds::new([(0, 0.25), (1, 0.0), (2, 1.0 / DRAWS), (3, 0.75 - 1.0 / DRAWS)]);
        assert_eq!(odds.shares(), [((1 << 30) - 1, 0), (1 << 30, 2), (u32::MAX, 3)]);
        assert_eq!([0, 1 << 30, (1 << 30) + 1].map(|draw| odds.pick(draw)), [0, 2, 3]);
        assert_eq!([0, 1].map(|state| odds.of(state)), [0.25, 0.0]);
        assert_eq!(Odds::new([(4, 0.5), (4, 0.5)]), Odds::certain(4));
    }

    #[test]
    fn draws_are_unrelated_across_neighbors_generations_and_seeds() {
        let area = Rect::new(-256, -256, 512, 512);
        let offsets = [(1, 0), (0, 1), (1, 1), (-1, 1), (8, 0), (64, 0), (0, 64)];
        let neighbors = offsets.map(|(x, y)| (Dice::new(7, 3), Point::new(x, y)));
        let others = [(7, 4), (7, 5), (8, 3), (3, 7), (8, 2)]
            .map(|(seed, generation)| (Dice::new(seed, generation), Point::ORIGIN));
        for (other, offset) in neighbors.into_iter().chain(others) {
            let differences: Vec<u32> = area
                .points()
                .map(|at| Dice::new(7, 3).draw(at) ^ other.draw(at + offset))
                .collect();
            for bit in 0..32 {
                let hits = differences.iter().filter(|&&it| it >> bit & 1 == 1).count();
                assert!(deviation(hits, differences.len(), 0.5) < 4.5, "{offset:?}, bit {bit}");
            }
        }
    }
}
