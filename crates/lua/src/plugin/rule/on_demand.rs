//! The slow path: asking a plugin about each case when it first occurs.

use std::sync::Arc;

use cellarium_core::rule::{Function, FunctionError};
use cellarium_core::{Digest, Point, State, Transition};
use mlua::Result;

use super::description::{Description, Input};
use super::oracle::Oracle;
use super::{TOO_MANY, advice, blocks};
use crate::error::fault;
use crate::plugin::sandbox::PluginFile;

/// The error for a rule with chance that would need this path.
pub(super) fn no_chance(description: &Description) -> mlua::Error {
    fault(format!("{TOO_MANY}, as a rule with odds or a rate must be; {}", advice(description)))
}

/// The transition at the oracle's place and time, for a cell with these `neighbors` or in this `corner` of a block.
pub(super) fn transition(
    source: &Arc<PluginFile>,
    oracle: &Oracle,
    neighbors: &[Point],
    corner: usize,
) -> Result<Transition> {
    let Description { states, input, period, .. } = oracle.description;
    let (source, at, terms) = (source.clone(), oracle.at.get(), oracle.terms()?);
    let mut block = blocks::offsets(corner).to_vec();
    block.remove(corner);
    let neighbors = if input == Input::Block { &block } else { neighbors };
    let digest = match period.is_none() && source.settings.is_empty() {
        true => source.digest,
        false => Digest::of(format!(
            "{} {} {} {} {corner} {:?}",
            source.digest, at.x, at.y, at.t, source.settings
        )),
    };
    let ask = move |oracle: &Oracle, cells: &[State]| {
        let others = || cells[1..].iter().map(|&state| usize::from(state));
        oracle.at.set(at);
        let odds = match input {
            Input::Positions => oracle.ask(cells[0], others().map(|state| state as i64))?.0,
            Input::Counts => {
                let mut counts = vec![0; states];
                others().for_each(|state| counts[state] += 1);
                oracle.ask(cells[0], counts.into_iter())?.0
            }
            Input::Sums => {
                let sum = |terms: &Vec<i32>| others().map(|state| i64::from(terms[state])).sum();
                oracle.ask(cells[0], terms.iter().map(sum))?.0
            }
            Input::Block => {
                let mut block = [cells[0], cells[1], cells[2], cells[3]];
                block[..=corner].rotate_left(1);
                oracle.ask_block(block)?[corner].clone()
            }
        };
        odds.sure_state().ok_or_else(|| no_chance(&oracle.description))
    };
    let next = move |cells: &[State]| {
        let answer = source.per_thread(Oracle::open).and_then(|oracle| ask(&oracle, cells));
        answer.map_err(|error| FunctionError(source.blame(&error)))
    };
    let is_unordered = matches!(input, Input::Counts | Input::Sums);
    Ok(Transition::Function(Arc::new(Function::new(states, neighbors, is_unordered, digest, next))))
}
