//! What empty space does under a rule that gives birth amid empty cells.
//!
//! Patterns hold *stored* states: the true ones, with 0 and the background's state exchanged. So empty
//! space is always stored as 0, and engines need not know that it changes. They run transitions in which
//! the same exchange is made on the way in and on the way out, one for each step of the background.

use std::sync::Arc;

use super::{Definition, Family, FunctionError, Period, Sums, Transition};
use crate::State;

/// What empty space does. Patterns hold only the cells that differ from it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Background {
    /// It stays dead.
    Dead,
    /// It is alive throughout: B0 with survival amid all neighbors.
    Alive,
    /// It is dead in even generations and alive in odd ones.
    Strobing,
    /// It does something else, such as going through all the states of a Generations rule.
    Changing,
}

/// The state of empty space at each [time](Period::time), and the period that this gives the rule.
#[derive(Clone, Debug)]
pub(super) struct Orbit {
    pub states: Vec<State>,
    pub period: Period,
}

impl Orbit {
    /// Empty space that is 0 throughout.
    pub fn dead(period: Period) -> Orbit {
        Orbit { states: vec![0; period.t as usize], period }
    }

    /// Follows empty space until it repeats. Where that does not stay uniform, or the rule is a table or
    /// a plugin with cases of its own for it, or has chance, patterns hold true states and the orbit is the dead one.
    pub fn of(rule: &Definition) -> Result<Orbit, FunctionError> {
        use Family::{Bsfkl, Deficient, ExtendedGenerations, TotalisticLine};
        let (period, t) = (rule.period, rule.period.t as usize);
        if rule.random_order.is_some()
            || !rule.transitions.iter().all(Transition::tells_only_live)
                && ![TotalisticLine, Bsfkl, ExtendedGenerations, Deficient].contains(&rule.family)
        {
            return Ok(Orbit::dead(period));
        }
        let mut seen: Vec<State> = vec![0];
        let mut lead = loop {
            let now = seen.len() - 1;
            let places = &rule.transitions[now % t * period.places()..][..period.places()];
            let next = places[0].amid(rule.states, seen[now])?;
            if places[1..].iter().any(|other| other.amid(rule.states, seen[now]) != Ok(next)) {
                return Ok(Orbit::dead(period));
            }
            match ((now + 1) % t..=now).step_by(t).find(|&earlier| seen[earlier] == next) {
                Some(earlier) => break earlier,
                None => seen.push(next),
            }
        };
        // On the plane, space that comes to life for good is taken to be alive from the start, as in Golly.
        if (lead, seen.len()) == (1, 2) && rule.lattice.geometry().dimensions == 2 {
            (seen, lead) = (vec![seen[1]], 0);
        }
        let cycle = seen.len() - lead;
        let drifts = period.drifts && seen.iter().all(|&state| state == 0);
        let mut states = [&seen[lead..], &seen[..lead]].concat();
        states[..cycle].rotate_right(lead % cycle);
        Ok(Orbit {
            states,
            period: Period { t: cycle as u32, lead: lead as u32, drifts, ..period },
        })
    }

    pub fn kind(&self) -> Background {
        match (&self.states[..], self.period.lead) {
            (states, _) if states.iter().all(|&state| state == 0) => Background::Dead,
            ([1], _) => Background::Alive,
            ([0, 1], 0) => Background::Strobing,
            _ => Background::Changing,
        }
    }

    /// The phases that run stored states, given a rule's `transitions` on true ones.
    pub fn phases(&self, transitions: &[Transition], states: usize) -> Vec<Transition> {
        if self.kind() == Background::Dead {
            return transitions.to_vec();
        }
        let (t, lead) = (self.period.t, self.period.lead);
        let transitions: Vec<_> = transitions.iter().map(|it| exchangeable(it, states)).collect();
        let by_time: Vec<_> = transitions.chunks(self.period.places()).collect();
        let first_of_each_time = (0..t).map(|time| time + lead.next_multiple_of(t)).chain(0..lead);
        let phases = first_of_each_time.flat_map(|generation| {
            let [before, after] = [generation, generation + 1]
                .map(|generation| self.states[self.period.time(&generation.into()) as usize]);
            by_time[generation as usize % by_time.len()]
                .iter()
                .map(move |it| it.exchanged(before, after))
        });
        phases.collect()
    }

    /// The phases that take stored states back from `time`, given those that `undo` a rule on true ones.
    pub fn backward(&self, undo: &[Transition], time: u32) -> Vec<Transition> {
        let (t, by_time) =
            (self.period.t as usize, Vec::from_iter(undo.chunks(self.period.places())));
        let phases = (time as usize..time as usize + t).rev().flat_map(|earlier| {
            let (now, then) = (self.states[(earlier + 1) % t], self.states[earlier % t]);
            by_time[earlier % by_time.len()].iter().map(move |it| it.exchanged(now, then))
        });
        phases.collect()
    }
}

/// A kind of transition that does the same, and in which any two states can be exchanged.
fn exchangeable(transition: &Transition, states: usize) -> Transition {
    match transition {
        _ if states == 2 => transition.clone(),
        Transition::Range(range) => {
            Transition::Sums(Arc::new(Sums::decaying(range.clone(), states)))
        }
        _ => transition.without_table(states),
    }
}

/// `state`, with 0 and `background` exchanged: a true state as it is stored, or the other way round.
#[inline]
pub fn exchange(state: State, background: State) -> State {
    if state == 0 {
        background
    } else if state == background {
        0
    } else {
        state
    }
}
