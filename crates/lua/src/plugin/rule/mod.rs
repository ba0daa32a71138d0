//! Rule plugins.
//!
//! A plugin's function is asked about every case when it is loaded, and the answers become a
//! native transition for each phase, so no Lua runs while stepping. Only where there are too many
//! cases is it asked about each as it first occurs.

mod blocks;
mod cases;
mod description;
mod on_demand;
mod oracle;
pub(crate) mod parameters;
mod results;
mod sums;

use std::sync::Arc;

use cellarium_core::rule::{Definition, Family, Period, Results};
use cellarium_core::{Cancel, Point, Rect, Rule, Transition};
use foldhash::HashMap;
use mlua::{Lua, Result, Table};

use self::blocks::BlockTable;
use self::description::{Description, Input};
use self::oracle::Oracle;
use self::parameters::Parameters;
use super::sandbox::PluginFile;
use crate::error::{OrFault, fault};

/// The rule in a plugin's file, and a warning if it is slow.
pub(super) fn load(source: &Arc<PluginFile>) -> Result<(Rule, Vec<String>)> {
    let oracle = Oracle::open(source)?;
    let parameters = oracle.sandbox.as_ref().map(|it| it.parameters.clone()).unwrap_or_default();
    let rule = compile(&oracle, &parameters, Some(source))?;
    let is_slow = rule.phases().iter().any(|phase| matches!(phase, Transition::Function(_)));
    let advice = advice(&oracle.description);
    let warning = format!("{}: {TOO_MANY}, so it runs many times slower; {advice}", source.file);
    Ok((rule, is_slow.then_some(warning).into_iter().collect()))
}

/// The rule in a table that a script made. Its function cannot leave the script's thread, so it
/// cannot be asked on demand.
pub(crate) fn define(lua: &Lua, table: &Table) -> Result<Rule> {
    compile(&Oracle::new(lua, table)?, &Parameters::default(), None)
}

const TOO_MANY: &str = "the rule has too many cases to work out in advance";

/// How a rule could have fewer cases.
fn advice(description: &Description) -> &'static str {
    match description.input {
        Input::Positions => {
            "read fewer neighbors or, if their order does not matter, use by_count or by_sums"
        }
        Input::Counts => "read fewer counts, or use by_sums",
        Input::Sums => "use fewer sums, or ones with fewer values",
        Input::Block => "use at most 32 states",
    }
}

fn compile(
    oracle: &Oracle,
    parameters: &Parameters,
    source: Option<&Arc<PluginFile>>,
) -> Result<Rule> {
    let description = &oracle.description;
    let (period, seed) = (description.whole_period(), parameters.seed(description.seed.clone())?);
    let mut phases = Phases { oracle, source, seed, blocks: HashMap::default() };
    let places = || Rect::new(0, 0, period.x.into(), period.y.into()).points();
    let all = (0..period.t).flat_map(|time| places().map(move |cell| (cell, time)));
    let mut transitions =
        all.map(|(cell, time)| phases.transition(cell, time)).collect::<Result<Vec<_>>>()?;
    let mut undo = Vec::new();
    if let Some(Some(table)) = phases.blocks.values().next().filter(|_| period == Period::BLOCKS) {
        transitions = table.phases(description.states);
        undo.extend(
            table.inverse(description.states)?.iter().flat_map(|it| it.phases(description.states)),
        );
    }
    let random_order = description.is_in_random_order.then_some(seed);
    let has_chance =
        random_order.is_some() || transitions.iter().any(|it| matches!(it, Transition::Chance(_)));
    let name = description.name.clone().or(source.map(|it| it.stem())).unwrap_or("Unnamed".into());
    let (name, parameters) = parameters.finish(&name, has_chance)?;
    let Description { states, lattice, .. } = *description;
    let plain = Definition::new(name, Family::LuaPlugin, states, lattice, transitions[0].clone());
    let colors = description.colors.clone();
    Rule::new(Definition { period, transitions, undo, colors, random_order, parameters, ..plain })
        .or_fault()
}

/// Makes the transition of each phase.
struct Phases<'a> {
    oracle: &'a Oracle,
    source: Option<&'a Arc<PluginFile>>,
    seed: u64,
    /// What a rule by blocks does at each place and time that it has been asked about.
    blocks: HashMap<description::At, Option<BlockTable>>,
}

impl Phases<'_> {
    fn transition(&mut self, cell: Point, time: u32) -> Result<Transition> {
        let (oracle, description) = (self.oracle, &self.oracle.description);
        let (neighbors, corner) = (description.neighbors_of(cell), blocks::corner(cell, time));
        let first = if description.input == Input::Block {
            cell + blocks::offsets(corner)[0]
        } else {
            cell
        };
        let (at, mut results) =
            (description.period.unwrap_or_default().of(first, time), Results::default());
        oracle.at.set(at);
        let known = match description.input {
            Input::Counts | Input::Positions => cases::compile(oracle, &neighbors, &mut results)?,
            Input::Sums => sums::compile(oracle, &neighbors, &mut results)?,
            Input::Block => {
                if !self.blocks.contains_key(&at) {
                    self.blocks.insert(at, BlockTable::new(oracle, self.seed)?);
                }
                self.blocks[&at].as_ref().map(|table| table.corners[corner].clone())
            }
        };
        Cancel::poll().or_fault()?;
        match (known, self.source) {
            (Some(cases), _) => Ok(results.transition(cases, Point::ORIGIN, self.seed)),
            _ if results.has_chance() || description.rate < 1.0 => {
                Err(on_demand::no_chance(description))
            }
            (None, Some(source)) => on_demand::transition(source, oracle, &neighbors, corner),
            (None, None) => Err(fault(format!(
                "{TOO_MANY}; move it to a plugin file, or {}",
                advice(description)
            ))),
        }
    }
}
