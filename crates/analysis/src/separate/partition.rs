//! The search for the most groups of islands that can each stand alone.
//!
//! Start with every island apart. A group that gives birth at a contact must be joined to one of
//! the other groups there. Usually there is only one; otherwise each is tried. This also finds
//! the pseudo objects that come apart in three or four pieces but not in two.

use std::collections::BTreeSet;

use super::{Contact, Neighborhoods, Sets};
use crate::Result;

/// How many contacts are looked at before the search stops weighing choices. Its answer is then
/// still a set of independent objects, but one of them might come apart further.
const EFFORT: usize = 50_000;

pub(super) fn finest(
    islands: Sets,
    contacts: &BTreeSet<Contact>,
    neighborhoods: &mut Neighborhoods,
) -> Result<Sets> {
    let mut best: Option<Sets> = None;
    let mut pending = vec![islands];
    let mut effort = 0;
    let mut present = Vec::new();
    while let Some(mut groups) = pending.pop() {
        if best.as_ref().is_some_and(|best| effort > EFFORT || groups.count() <= best.count()) {
            continue;
        }
        let before = groups.count();
        let mut choice = None;
        for Contact { phase, sightings } in contacts {
            present.clear();
            present.extend(sightings.iter().map(|seen| groups.first(seen.island)));
            for (index, &group) in present.iter().enumerate() {
                let own = sightings.iter().zip(&present).filter(|&(_, &other)| other == group);
                if present[..index].contains(&group)
                    || neighborhoods.next(*phase, own.map(|(&seen, _)| seen))? == 0
                {
                    continue;
                }
                let mut others: Vec<u32> =
                    present.iter().copied().filter(|&g| g != group).collect();
                others.sort_unstable();
                others.dedup();
                if others.len() == 1 || effort > EFFORT {
                    groups.join(group, others[0]);
                } else {
                    choice.get_or_insert((group, others));
                }
                break;
            }
        }
        effort += contacts.len();
        match choice {
            // A join may have settled the choice, or upset a contact that was passed.
            _ if groups.count() < before => pending.push(groups),
            Some((group, others)) => pending.extend(others.into_iter().rev().map(|other| {
                let mut joined = groups.clone();
                joined.join(group, other);
                joined
            })),
            None => best = Some(groups),
        }
    }
    Ok(best.unwrap_or_default())
}
