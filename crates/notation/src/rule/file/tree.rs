//! `@TREE`: a decision diagram, one node a line, with the root last.

use cellarium_core::rule::{Definition, Diagram, DiagramTooLarge, Family};
use cellarium_core::{Lattice, Point, State};
use nom::bytes::complete::tag_no_case;
use nom::character::complete::{char, space0, space1};
use nom::combinator::consumed;
use nom::multi::many0;
use nom::sequence::preceded;

use super::{literal, statements};
use crate::error::Fault;
use crate::rule::life_like::state_count;
use crate::syntax::{Checked, after, unsigned, whole};

/// The cells that a tree asks about, from the root down. One of four neighbors skips the corners.
pub(super) const ORDER: [Point; 9] = [
    Point::new(-1, -1),
    Point::new(1, -1),
    Point::new(-1, 1),
    Point::new(1, 1),
    Point::new(0, -1),
    Point::new(-1, 0),
    Point::new(1, 0),
    Point::new(0, 1),
    Point::ORIGIN,
];

pub(super) fn read<'a>(name: String, heading: &'a [u8], body: &'a [u8]) -> Checked<'a, Definition> {
    let setting = |key: &'static str| {
        let line = statements(body).take(3).find(|line| after(line, key).is_some());
        let line =
            line.ok_or_else(|| Fault::new(heading, format!("the tree has no {key} line")))?;
        whole(line, preceded((tag_no_case(key), space0, char('='), space0), consumed(unsigned)))
    };
    let states = whole(setting("num_states")?.0, state_count)?;
    let offsets = match setting("num_neighbors")? {
        (_, 4) => &ORDER[4..],
        (_, 8) => &ORDER[..],
        (at, _) => return Err(Fault::new(at, "a tree has 4 or 8 neighbors")),
    };
    let (count_at, count): (_, usize) = setting("num_nodes")?;

    let (mut levels, mut entries) = (Vec::new(), Vec::new());
    for line in statements(body).skip(3) {
        let (level, node): (usize, Vec<(_, u32)>) =
            whole(line, (unsigned, many0(preceded(space1, consumed(unsigned)))))?;
        if node.len() != states || !(1..=offsets.len()).contains(&level) {
            let message =
                format!("a node is a level from 1 to {} and {states} entries", offsets.len());
            return Err(Fault::new(line, message));
        }
        for (at, entry) in node {
            if level == 1 && entry as usize >= states {
                return Err(Fault::new(at, format!("the rule has no state {entry}")));
            }
            if level > 1 && levels.get(entry as usize) != Some(&(level - 1)) {
                let message = format!("{entry} is not an earlier node of level {}", level - 1);
                return Err(Fault::new(at, message));
            }
            entries.push(entry);
        }
        levels.push(level);
    }
    if levels.len() != count {
        let message = format!("the tree has {} nodes, not {count}", levels.len());
        return Err(Fault::new(count_at, message));
    }
    if levels.last() != Some(&offsets.len()) {
        let message = format!("the tree's last node must be its root, of level {}", offsets.len());
        return Err(Fault::new(heading, message));
    }

    let descend =
        |&node: &u32, _, state: State| entries[node as usize * states + usize::from(state)];
    let answer = |&state: &u32| Ok::<_, DiagramTooLarge>(state as State);
    let diagram =
        Diagram::build(states, offsets.into(), usize::MAX, count as u32 - 1, descend, answer)
            .map_err(|error| Fault::new(heading, error.to_string()))?;
    let lattice = lattice(&diagram);
    let transition = literal(diagram);
    Ok(Definition::new(name, Family::RuleTree, states, lattice, transition))
}

/// A tree cannot name its lattice, but one that ignores just NE and SW is drawn on hexagons.
fn lattice(diagram: &Diagram) -> Lattice {
    let is_ignored = |layer: &Vec<u32>| {
        layer.chunks(diagram.states()).all(|node| node.iter().all(|&entry| entry == node[0]))
    };
    let ignored = diagram.layers().iter().map(is_ignored).take(8);
    let is_hex = ignored.eq([false, true, true, false, false, false, false, false]);
    if is_hex { Lattice::Hex } else { Lattice::Square }
}
