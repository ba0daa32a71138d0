//! Working out all the answers of a rule by count or by position, and lowering them to a native transition.
//!
//! Only the slots that the function reads are varied. A Generations rule of 256 states reads just
//! `count[1]`, so it has a few hundred cases, not 10^17.

use std::sync::Arc;

use cellarium_core::rule::{Diagram, DiagramTooLarge, RangeCounts, Results, Totals, decay};
use cellarium_core::{Cancel, Lattice, Point, State, Transition};
use foldhash::HashMap;
use mlua::Result;

use super::description::{Description, Input};
use super::oracle::Oracle;
use crate::error::OrFault;
use crate::plugin::sandbox::at_function;

/// At most this many cases are worked out in advance.
const MAX_CASES: usize = 1 << 21;

/// Building the decision diagram may take this many steps.
const MAX_DIAGRAM_STEPS: usize = 1 << 24;

/// With more neighbors than this, adding them up is quicker than a diagram that asks about each.
const MAX_ASKED: usize = 24;

/// A first look at this many cases of each state shows early if there will be too many.
const GLANCE: usize = 200;

/// The answers for each state of the cell.
struct Cases<'a> {
    description: &'a Description,
    neighbors: &'a [Point],
    domain: Domain,
    rows: Vec<Row>,
}

/// The answers for one state of the cell.
#[derive(Clone, Default)]
struct Row {
    /// The slots that the function has been seen to read.
    slots: Vec<usize>,
    /// The number of each result. The key has the slots' values as its digits, the first slot's lowest.
    answers: HashMap<u128, u16>,
}

/// The slots of a rule, and the values that they can take.
#[derive(Clone, Copy)]
struct Domain {
    slots: usize,
    /// One more than the highest value.
    base: u32,
    /// Whether the values are counts, which always add up to the number of neighbors.
    by_count: bool,
}

impl Domain {
    fn of(Description { states, neighbors, input, .. }: &Description) -> Domain {
        let by_count = *input == Input::Counts;
        let (slots, base) = match by_count {
            true => (*states, neighbors.len() + 1),
            false => (neighbors.len(), *states),
        };
        Domain { slots, base: base as u32, by_count }
    }

    /// The number of cases if `read` slots vary; infinite if their keys would overflow.
    fn cases(self, read: usize) -> f64 {
        let base = f64::from(self.base);
        match self.by_count {
            _ if u128::from(self.base).checked_pow(read as u32).is_none() => f64::INFINITY,
            true => (1..=read.min(self.slots - 1)).map(|k| (base - 1.0) / k as f64 + 1.0).product(),
            false => base.powi(read as i32),
        }
    }

    /// Each case in which `slots` vary. By count, one other slot takes the neighbors that are left.
    fn each(self, slots: &[usize]) -> impl Iterator<Item = Vec<u32>> + use<> {
        let spare = (0..self.slots).find(|slot| !slots.contains(slot)).unwrap_or(0);
        let varied: Vec<usize> =
            slots.iter().copied().filter(|&slot| !self.by_count || slot != spare).collect();
        let mut first = vec![0; self.slots];
        if self.by_count {
            first[spare] = self.base - 1;
        }
        std::iter::successors(Some(first), move |last| {
            let mut values = last.clone();
            for &slot in &varied {
                if self.by_count && values[spare] > 0 {
                    values[spare] -= 1;
                } else if self.by_count {
                    values[spare] = std::mem::take(&mut values[slot]);
                    continue;
                } else if values[slot] + 1 == self.base {
                    values[slot] = 0;
                    continue;
                }
                values[slot] += 1;
                return Some(values);
            }
            None
        })
    }

    fn key(self, slots: &[usize], values: &[u32]) -> u128 {
        let base = u128::from(self.base);
        slots.iter().rev().fold(0, |key, &slot| key * base + u128::from(values[slot]))
    }
}

/// The cheapest transition that answers with the numbers of the oracle's `results`; `None` if it would take too much.
pub(super) fn compile(
    oracle: &Oracle,
    neighbors: &[Point],
    results: &mut Results,
) -> Result<Option<Transition>> {
    let description = &oracle.description;
    let rows = vec![Row::default(); description.states];
    let mut cases = Cases { description, neighbors, domain: Domain::of(description), rows };
    for most in [GLANCE, MAX_CASES] {
        for cell in 0..description.states {
            if !cases.explore(oracle, results, cell, most)? {
                return Ok(None);
            }
        }
    }
    if let Some(counts) = cases.as_live_counts().filter(|_| !results.has_chance()) {
        return Ok(Some(Transition::Range(Arc::new(counts))));
    }
    let diagram = || Some(Transition::Diagram(Arc::new(cases.as_diagram().ok()?)));
    Ok(match neighbors.len() > MAX_ASKED {
        true => cases.as_totals().or_else(diagram),
        false => diagram().or_else(|| cases.as_totals()),
    })
}

impl Cases<'_> {
    /// Asks about the first `most` cases of `cell`, and starts over whenever the function reads a
    /// new slot. It gives false if there are too many cases, or the plugin has run too long.
    fn explore(
        &mut self,
        oracle: &Oracle,
        results: &mut Results,
        cell: usize,
        most: usize,
    ) -> Result<bool> {
        let Cases { description, domain, ref mut rows, .. } = *self;
        let cases = |row: &Row| domain.cases(row.slots.len());
        'again: while rows.iter().map(cases).sum::<f64>() <= MAX_CASES as f64 {
            let Row { slots, answers } = &mut rows[cell];
            for values in domain.each(slots).take(most) {
                if oracle.is_spent() || Cancel::poll().is_err() {
                    return Ok(false);
                }
                let (odds, mut slots_read) =
                    oracle.ask(cell as State, values.iter().map(|&it| it.into()))?;
                let number = results.number(odds).or_fault()?;
                slots_read.retain(|slot| !slots.contains(slot));
                if !slots_read.is_empty() {
                    slots.extend(slots_read);
                    slots.sort_unstable();
                    answers.clear();
                    continue 'again;
                }
                let earlier = answers.insert(domain.key(slots, &values), number);
                if earlier.is_some_and(|earlier| earlier != number) {
                    let message = "the function gave two answers for one input; \
                                   it must not remember earlier calls";
                    return Err(at_function(&description.function, message));
                }
            }
            return Ok(true);
        }
        Ok(false)
    }

    /// The rule as births and survivals, if it depends only on the number of neighbors in state 1.
    fn as_live_counts(&self) -> Option<RangeCounts> {
        let (domain, states) = (self.domain, self.description.states);
        // Its kernel is for whole planes, on which all cells do alike but for the way that they point.
        let Description { lattice, period, .. } = *self.description;
        let is_long_line =
            lattice == Lattice::Line && self.neighbors.iter().any(|at| at.reach() > 1);
        if !domain.by_count || is_long_line || period.is_some_and(|it| it.x * it.y > 1) {
            return None;
        }
        let lives = [0, 1].map(|cell| {
            let Row { slots, answers } = &self.rows[cell];
            let mut values = vec![0; states];
            let lives = |live: u32| {
                (values[0], values[1]) = (domain.base - 1 - live, live);
                answers[&domain.key(slots, &values)] == 1
            };
            (0..domain.base).map(lives).collect::<Vec<bool>>()
        });
        let agrees = |(cell, Row { slots, answers }): (usize, &Row)| {
            domain.each(slots).all(|values| {
                // The neighbors that the function does not count may or may not be alive.
                let uncounted =
                    domain.base - 1 - slots.iter().map(|&slot| values[slot]).sum::<u32>();
                let mut live = match slots.contains(&1) || slots.len() == states - 1 {
                    true => values[1]..=values[1],
                    false => 0..=uncounted,
                };
                let answer = answers[&domain.key(slots, &values)];
                live.all(|live| {
                    answer
                        == u16::from(decay(
                            cell as State,
                            lives[cell.min(1)][live as usize],
                            states,
                        ))
                })
            })
        };
        if states > 2 && lives[0][0] || !self.rows.iter().enumerate().all(agrees) {
            return None;
        }
        let [birth, survival] = lives.map(|lives| {
            (0..).zip(lives).filter(|&(_, lives)| lives).map(|(count, _)| count..=count).collect()
        });
        let weights = self.neighbors.iter().map(|&at| (at, 1));
        Some(RangeCounts::new(weights, birth, survival))
    }

    /// A rule by count as sums, one for each state that it counts, unless they are too many.
    fn as_totals(&self) -> Option<Transition> {
        let (domain, states) =
            (Some(self.domain).filter(|it| it.by_count)?, self.description.states);
        let is_counted = |state: &usize| self.rows.iter().any(|row| row.slots.contains(state));
        // State 0 takes the neighbors that are left, if all states are counted.
        let mut counted: Vec<usize> = (0..states).filter(is_counted).collect();
        let spare = (counted.len() == states).then(|| counted.remove(0));
        let terms =
            counted.iter().map(|&it| (0..states).map(|state| (state == it).into()).collect());
        let mut values = vec![0; states];
        let answer = |cell: State, sums: &[i64]| {
            counted.iter().zip(sums).for_each(|(&state, &sum)| values[state] = sum as u32);
            spare
                .iter()
                .for_each(|&it| values[it] = domain.base - 1 - sums.iter().sum::<i64>() as u32);
            let Row { slots, answers } = &self.rows[usize::from(cell)];
            Ok::<_, DiagramTooLarge>(answers[&domain.key(slots, &values)])
        };
        Totals::build(states, self.neighbors, &terms.collect::<Vec<_>>(), answer).ok()
    }

    /// The rule as a decision diagram, unless that is too large.
    fn as_diagram(&self) -> std::result::Result<Diagram, DiagramTooLarge> {
        let Cases { description, domain, .. } = *self;
        let offsets = [Point::ORIGIN].iter().chain(self.neighbors).copied().collect();
        let read = |&(cell, key): &(State, u128), depth: usize, state: State| {
            let Some(neighbor) = depth.checked_sub(1) else { return (state, 0) };
            let (slot, value) = if domain.by_count { (state.into(), 1) } else { (neighbor, state) };
            let digit = self.rows[usize::from(cell)].slots.binary_search(&slot);
            let weight = digit.map_or(0, |digit| u128::from(domain.base).pow(digit as u32));
            (cell, key + weight * u128::from(value))
        };
        let answer =
            |&(cell, key): &(State, u128)| Ok(self.rows[usize::from(cell)].answers[&key].into());
        Diagram::numbered(description.states, offsets, MAX_DIAGRAM_STEPS, (0, 0), read, answer)
    }
}
