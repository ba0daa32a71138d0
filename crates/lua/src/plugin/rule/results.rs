//! Reading what a rule's function returns: a state or odds, for one cell or for a block.

use std::collections::BTreeMap;

use cellarium_core::State;
use cellarium_core::rule::Odds;
use mlua::{MultiValue, Table, Value};

use crate::error::describe;

/// Decimal probabilities that add up to 1 may pass it, or miss it, by this much.
const ROUNDING: f64 = 1e-10;

/// The most results that the odds of one block may have.
const MAX_BLOCKS: usize = 4096;

/// The four cells of a block: NW, NE, SW and SE.
pub(super) type Block = [State; 4];

/// What is wrong with a result.
type Checked<T> = Result<T, String>;

/// How results are read under one rule.
#[derive(Clone, Copy)]
pub(super) struct Reader {
    pub states: usize,
    pub rate: f64,
}

impl Reader {
    /// The odds of a cell that is in state `own`.
    pub fn cell(self, result: &Value, own: State) -> Checked<Odds> {
        if self.rate == 1.0 && !result.is_table() {
            return self.state(result).map(Odds::certain);
        }
        Ok(Odds::new(self.at_rate(self.states_of(result, own)?, own)))
    }

    /// The odds of each cell of a block. One draw for all four gives one of the blocks that may come.
    pub fn block(self, results: &MultiValue, own: Block) -> Checked<[Odds; 4]> {
        let blocks = match results.iter().collect::<Vec<_>>()[..] {
            [Value::Table(list)] if list.raw_len() > 0 => [(self.four(list)?, 1.0)].into(),
            [Value::Table(odds)] => self.odds(odds, own, |key| match key {
                Value::Table(list) => self.four(list),
                other => Err(format!(
                    "expected a block such as {{ 0, 0, 1, 1 }}, but got {}",
                    describe(other)
                )),
            })?,
            ref cells @ [_, _, _, _] => self.product(cells, own)?,
            ref other => {
                return Err(format!(
                    "expected four states, or odds, but got {} results",
                    other.len()
                ));
            }
        };
        let blocks = self.at_rate(blocks, own);
        Ok(std::array::from_fn(|corner| {
            Odds::new(blocks.iter().map(|(it, &share)| (it[corner], share)))
        }))
    }

    fn state(self, value: &Value) -> Checked<State> {
        let number = value.as_boolean().map(f64::from).or_else(|| number(value));
        let state = number.filter(|it| it.fract() == 0.0 && (0.0..self.states as f64).contains(it));
        let complaint = || {
            format!("expected a state from 0 to {}, but got {}", self.states - 1, describe(value))
        };
        state.map(|state| state as State).ok_or_else(complaint)
    }

    fn states_of(self, result: &Value, own: State) -> Checked<BTreeMap<State, f64>> {
        match result {
            Value::Table(odds) => self.odds(odds, own, |key| self.state(key)),
            sure => Ok([(self.state(sure)?, 1.0)].into()),
        }
    }

    fn four(self, list: &Table) -> Checked<Block> {
        let states = list.sequence_values::<Value>().take(5).flatten().map(|it| self.state(&it));
        let states = states.collect::<Checked<Vec<State>>>()?;
        states.try_into().map_err(|_| "expected a block of four states".into())
    }

    /// The blocks that come of odds for each cell by itself.
    fn product(self, cells: &[&Value], own: Block) -> Checked<BTreeMap<Block, f64>> {
        let mut blocks = vec![(own, 1.0)];
        for (corner, result) in cells.iter().enumerate() {
            let states = self.states_of(result, own[corner])?;
            if blocks.len() * states.len() > MAX_BLOCKS {
                return Err(format!("the odds give more than {MAX_BLOCKS} different blocks"));
            }
            let with = |(mut block, share): (Block, f64)| {
                states.iter().map(move |(&state, own_share)| {
                    block[corner] = state;
                    (block, share * own_share)
                })
            };
            blocks = blocks.into_iter().flat_map(with).collect();
        }
        Ok(blocks.into_iter().collect())
    }

    /// The probability of each result. What the table leaves over goes to staying as it is.
    fn odds<T: Ord>(
        self,
        table: &Table,
        own: T,
        read: impl Fn(&Value) -> Checked<T>,
    ) -> Checked<BTreeMap<T, f64>> {
        let mut entries = Vec::new();
        for (key, value) in table.pairs::<Value, Value>().flatten() {
            if entries.len() == MAX_BLOCKS {
                return Err(format!("odds may have at most {MAX_BLOCKS} entries"));
            }
            let share =
                number(&value).filter(|share| *share >= -ROUNDING).map(|share| share.max(0.0));
            let complaint =
                || format!("a probability must be from 0 to 1, not {}", describe(&value));
            entries.push((read(&key)?, share.ok_or_else(complaint)?));
        }
        // Lua's order changes from run to run, and rounding must not.
        entries.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        let total: f64 = entries.iter().map(|entry| entry.1).sum();
        if total > 1.0 + ROUNDING {
            return Err(format!(
                "the odds add up to {}, which is more than 1",
                (total * 1e10).round() / 1e10
            ));
        }
        entries.extend((total < 1.0 - ROUNDING).then_some((own, 1.0 - total)));
        let mut odds = BTreeMap::new();
        entries.into_iter().for_each(|(result, share)| *odds.entry(result).or_default() += share);
        Ok(odds)
    }

    /// The odds when it is only with the rule's rate that anything happens at all.
    fn at_rate<T: Ord>(self, mut odds: BTreeMap<T, f64>, own: T) -> BTreeMap<T, f64> {
        odds.values_mut().for_each(|share| *share *= self.rate);
        *odds.entry(own).or_default() += 1.0 - self.rate;
        odds
    }
}

fn number(value: &Value) -> Option<f64> {
    value.as_integer().map(|whole| whole as f64).or(value.as_number())
}
