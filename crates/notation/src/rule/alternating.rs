//! Rules that take turns: under `A|B`, A steps from the even generations and B from the odd ones.

use cellarium_core::Rule;
use cellarium_core::rule::{Definition, Family, Period};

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
        return Err(Error::new(format!(
            "{names} differ in their number of states or their lattice"
        )));
    }
    let joined = Rule::new(Definition {
        name: parts.iter().map(Rule::name).collect::<Vec<_>>().join("|"),
        family: Family::Alternating,
        period: Period { t: first.period.t * parts.len() as u32, ..first.period },
        transitions: parts.iter().flat_map(|part| part.definition().transitions.clone()).collect(),
        ..first.clone()
    });
    let joined = joined.map_err(Error::new)?;
    Ok(parts.iter().filter_map(Rule::carried_file).fold(joined, Rule::carrying))
}
