//! Writing a range-1 rule as a `@TREE`, which Golly can load.

use std::fmt::Write;

use cellarium_core::rule::{Background, Diagram, DiagramTooLarge};
use cellarium_core::{Point, Rule, State, Transition};

use super::tree::ORDER;
use crate::error::{Error, Result, shorten};

/// The most cases that are tried for a rule that has no diagram of its own.
const MAX_CASES: usize = 1 << 22;

impl From<DiagramTooLarge> for Error {
    fn from(error: DiagramTooLarge) -> Error {
        Error::new(error)
    }
}

/// The text of a Golly rule file that does what `rule` does. Golly finds it only as `NAME.rule`.
pub fn export(rule: &Rule, name: &str) -> Result<String> {
    let refuse =
        |error: Error| error.within(format_args!("cannot export {}", shorten(rule.name())));
    if name.is_empty() || name.contains(|c: char| c.is_whitespace() || c.is_control() || c == ':') {
        return Err(refuse(Error::new("a rule file's name must be one word without a colon")));
    }
    let diagram = tree(rule).map_err(refuse)?;
    let (states, layers) = (rule.states(), diagram.layers());
    let nodes = layers.iter().map(Vec::len).sum::<usize>() / states;
    let mut text = format!(
        "@RULE {name}\n\n{}, as exported by Cellarium.\n\n@TREE\n\n\
         num_states={states}\nnum_neighbors={}\nnum_nodes={nodes}\n",
        rule.name(),
        layers.len() - 1
    );
    // Nodes are numbered across all levels, from the bottom up.
    let (mut first_below, mut first) = (0, 0);
    for (level, layer) in (1..).zip(layers.iter().rev()) {
        for node in layer.chunks(states) {
            let _ = write!(text, "{level}");
            for &entry in node {
                let _ = write!(text, " {}", first_below + entry as usize);
            }
            text.push('\n');
        }
        (first_below, first) = (first, first + layer.len() / states);
    }
    for (place, (state, [r, g, b])) in rule.definition().colors.iter().enumerate() {
        let _ =
            writeln!(text, "{}{state} {r} {g} {b}", if place == 0 { "\n@COLORS\n\n" } else { "" });
    }
    if let Some(icons) = rule.icons() {
        let _ = write!(text, "\n@ICONS{}", String::from_utf8_lossy(icons));
    }
    Ok(text)
}

/// The rule as a diagram that asks about the cells in a tree's order.
fn tree(rule: &Rule) -> Result<Diagram> {
    if rule.has_chance() {
        return Err(Error::new("a rule file cannot have chance"));
    }
    if rule.range() > 1 {
        return Err(Error::new("a rule file sees only the eight nearest cells"));
    }
    if matches!(rule.background(), Background::Strobing | Background::Changing) {
        return Err(Error::new("a rule file cannot have a background that alternates"));
    }
    let (states, [transition]) = (rule.states(), rule.phases()) else {
        return Err(Error::new("a rule file does the same in every place and generation"));
    };
    let offsets = transition.offsets();
    let has_corners = ORDER[..4].iter().any(|corner| offsets.contains(corner));
    let order = if has_corners { &ORDER[..] } else { &ORDER[4..] };
    let place = |at: Point| order.iter().position(|&each| each == at).unwrap_or(0);

    if let Transition::Diagram(diagram) = transition {
        let sorted = diagram.sorted_by_key(place)?;
        let read = |&node: &u32, depth: usize, state: State| {
            let asked = sorted.layers().iter().zip(sorted.offsets());
            let asked = asked.filter(|&(_, &at)| at == order[depth]);
            asked.fold(node, |node, (layer, _)| layer[node as usize * states + usize::from(state)])
        };
        return Diagram::build(states, order.into(), usize::MAX, 0, read, |&state| {
            Ok(state as State)
        });
    }
    let ignores_dying = transition.table().is_some();
    let read = |cells: &[State; 9], depth: usize, state: State| {
        let is_dying = ignores_dying && state > 1;
        let is_heeded =
            order[depth] == Point::ORIGIN || !is_dying && offsets.contains(&order[depth]);
        let mut cells = *cells;
        cells[depth] = if is_heeded { state } else { 0 };
        cells
    };
    Diagram::build(states, order.into(), MAX_CASES, [0; 9], read, |cells| {
        let cells: Vec<State> = offsets.iter().map(|&at| cells[place(at)]).collect();
        transition.next(states, &cells).map_err(Error::new)
    })
}
