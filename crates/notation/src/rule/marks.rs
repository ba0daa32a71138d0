//! Taking the marks of History, Super and Investigator off a pattern, and giving a pattern a history.

use std::sync::Arc;

use cellarium_core::rule::{Definition, Family};
use cellarium_core::{Automaton, Rule, Snapshot, State, Transition};

use super::history::{WALL, base_length};
use crate::error::{Error, Result, shorten};

/// The two-state rule to which `rule` adds marks, if it does.
pub fn base(rule: &Rule) -> Option<Rule> {
    let name = &rule.name()[..base_length(rule.name().as_bytes())];
    let is_marked =
        matches!(rule.definition().family, Family::History | Family::Super | Family::Investigator);
    super::parse(if name == "Life" { "B3/S23" } else { name }).filter(|_| is_marked)?.ok()
}

/// What a state is without its mark: dead, alive or a wall.
fn unmarked(state: State) -> State {
    if state == WALL { WALL } else { state % 2 }
}

/// The pattern without its marks, under a rule that makes none, if its live cells then do just the same.
/// Walls stay.
pub fn see_through(snapshot: &Snapshot) -> Option<Snapshot> {
    let (rule, grid) = (snapshot.automaton.rule(), snapshot.automaton.topology());
    let base = base(rule)?;
    let counts = snapshot.pattern.counts(rule.states());
    let mut states =
        (0..=State::MAX).zip(&counts).filter(|(_, count)| count.bits() > 0).map(|it| it.0);
    let plain = match (rule.definition().family, &rule.definition().transitions[..]) {
        // Each of its other states acts on its neighbors, or keeps a cell from being born.
        (Family::Investigator, _) => states.all(|state| state == 1).then_some(base)?,
        _ if counts[usize::from(WALL)].bits() == 0 => base,
        // Beside a wall, some of Super's dead states are never born.
        (_, [Transition::Diagram(marked)])
            if states.all(|state| matches!(state, 0..=WALL | 9..=12)) =>
        {
            let walled = marked.renumbered(|state| unmarked(state as State).into());
            let transitions = vec![Transition::Diagram(Arc::new(walled))];
            Rule::new(Definition {
                transitions,
                family: Family::RuleTable,
                ..rule.definition().clone()
            })
            .ok()?
        }
        _ => return None,
    };
    let cells = snapshot.pattern.map_states(unmarked);
    Some(Snapshot::new(Automaton::new(plain, grid.clone()), cells).at(snapshot.generation.clone()))
}

/// The live cells under the base rule, and a warning if other cells had a part in what they do.
pub fn strip(snapshot: &Snapshot) -> Result<(Snapshot, Option<String>)> {
    let rule = snapshot.automaton.rule();
    let base = base(rule).ok_or_else(|| {
        Error::new(format!(
            "{} has no marks to strip; History, Super and Investigator have",
            shorten(rule.name())
        ))
    })?;
    let is_alive = |state: State| {
        state == 1 || state % 2 == 1 && rule.definition().family != Family::Investigator
    };
    let is_same = see_through(snapshot).is_some_and(|plain| plain.pattern.max_state() < WALL);
    let warning =
        "walls or other active states are left out, so the pattern may now do something else";
    let cells = snapshot.pattern.map_states(|state| is_alive(state).into());
    let plain = Snapshot::new(Automaton::new(base, snapshot.automaton.topology().clone()), cells);
    Ok((plain.at(snapshot.generation.clone()), (!is_same).then(|| warning.into())))
}

/// The same cells under the History of their rule, which marks where they go.
pub fn add_history(snapshot: &Snapshot) -> Result<Snapshot> {
    let rule = snapshot.automaton.rule();
    if base(rule).is_some() {
        return Ok(snapshot.clone());
    }
    let spelled = rule
        .definition()
        .table()
        .and_then(|it| super::spelling::simplest(&it, rule.states(), rule.lattice()));
    let is_plane = rule.lattice().geometry().dimensions == 2;
    let history =
        spelled.filter(|_| is_plane).and_then(|name| super::parse(&format!("{name}History")));
    let history = history.ok_or_else(|| {
        Error::new(format!(
            "{} has no History; that takes a rule of two states at range 1",
            shorten(rule.name())
        ))
    })??;
    let automaton = Automaton::new(history, snapshot.automaton.topology().clone());
    Ok(Snapshot::new(automaton, snapshot.pattern.clone()).at(snapshot.generation.clone()))
}
