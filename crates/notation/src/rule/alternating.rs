//! Rules that take turns: under `A|B`, A steps from the even generations and B from the odd ones.

use cellarium_core::rule::{Background, Definition, Family, Period};
use cellarium_core::{Rule, Transition};

use crate::error::{Error, Result, shorten};

/// The most rules that may take turns.
const MAX_TURNS: usize = 64;

/// The rule that `text` spells out, given what each of its parts stands for. `None` if it has only one.
pub fn parse(text: &str, rule: impl FnMut(&str) -> Result<Rule>) -> Option<Result<Rule>> {
    let parts: Vec<&str> = text.splitn(MAX_TURNS + 1, '|').map(str::trim).collect();
    let placed = |error: Error| error.within(format_args!("rule {}", shorten(text)));
    match parts.len() {
        1 => None,
        2..=MAX_TURNS => Some(
            parts
                .into_iter()
                .map(rule)
                .collect::<Result<Vec<_>>>()
                .and_then(|parts| join(&parts).map_err(placed)),
        ),
        _ => Some(Err(placed(Error::new(format!("at most {MAX_TURNS} rules may take turns"))))),
    }
}

fn join(parts: &[Rule]) -> Result<Rule> {
    let first = parts[0].definition();
    let kind = |it: &Definition| (it.states, it.lattice, it.period);
    if let Some(other) = parts.iter().find(|part| kind(part.definition()) != kind(first)) {
        let names = format!("{} and {}", shorten(&first.name), shorten(other.name()));
        let (ours, theirs) = (first, other.definition());
        let what = match () {
            _ if ours.states != theirs.states => {
                format!("have {} and {} states", ours.states, theirs.states)
            }
            _ if ours.lattice != theirs.lattice => "are on different lattices".into(),
            _ => "do not both have blocks, or the same period".into(),
        };
        return Err(Error::new(format!("{names} {what}, so they cannot take turns")));
    }
    if let Some(part) = parts.iter().find(|part| part.definition().random_order.is_some()) {
        let name = shorten(part.name());
        return Err(Error::new(format!(
            "{name} updates in a random order, so it cannot take turns"
        )));
    }
    // On the plane, such a rule may be taken to start on a live background, which the others would not.
    let is_plane = first.lattice.geometry().dimensions == 2;
    if let Some(part) = parts.iter().find(|part| is_plane && part.background() != Background::Dead)
    {
        return Err(Error::new(format!(
            "{} gives birth with no neighbors (B0), so it cannot take turns",
            shorten(part.name())
        )));
    }
    // Each part keeps its own time, as the blocks of a Margolus rule do.
    let (places, own) = (first.period.places(), first.period.t as usize);
    let t = if parts.len().is_multiple_of(own) { parts.len() } else { parts.len() * own };
    let in_turn = |of: fn(&Definition) -> &[Transition]| -> Option<Vec<_>> {
        let turn =
            |time: usize| of(parts[time % parts.len()].definition()).chunks(places).nth(time % own);
        Some((0..t).map(turn).collect::<Option<Vec<_>>>()?.concat())
    };
    let joined = Rule::new(Definition {
        name: parts.iter().map(Rule::name).collect::<Vec<_>>().join("|"),
        family: Family::Alternating,
        period: Period { t: t as u32, drifts: false, ..first.period },
        transitions: in_turn(|part| &part.transitions).unwrap_or_default(),
        undo: in_turn(|part| &part.undo).unwrap_or_default(),
        parameters: Default::default(),
        ..first.clone()
    });
    let joined = joined.map_err(Error::new)?;
    Ok(parts.iter().filter_map(Rule::carried_file).fold(joined, Rule::carrying))
}
