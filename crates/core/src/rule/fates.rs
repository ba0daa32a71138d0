//! Which states a cell can come to.

use std::collections::BTreeSet;

use foldhash::HashSet;

use super::{Diagram, Rule, Transition, decay};
use crate::{Point, State};

/// A function is asked about at most this many neighborhoods.
const MAX_QUESTIONS: usize = 1 << 14;

impl Transition {
    /// The states that a cell in one of the states `own` may become, with neighbors that are `among`
    /// some. It may list one that never comes about, and is `None` if finding out would take too long.
    pub fn fates(&self, states: usize, own: &[State], among: &[State]) -> Option<BTreeSet<State>> {
        let Transition::Chance(chance) = self else {
            return Some(
                self.answers(states, own, among)?.into_iter().map(|it| it as State).collect(),
            );
        };
        let numbers = chance.cases().answers(states, own, among)?.into_iter();
        Some(numbers.flat_map(|number| chance.odds()[number as usize].states()).collect())
    }

    /// The same for the answers of a transition without chance.
    pub fn answers(&self, states: usize, own: &[State], among: &[State]) -> Option<HashSet<u32>> {
        match self {
            Transition::Counts(_) | Transition::Table(_) | Transition::Range(_) => {
                let both = |&cell: &State| [false, true].map(|it| decay(cell, it, states).into());
                Some(own.iter().flat_map(both).collect())
            }
            Transition::Sums(sums) => {
                let center = sums.choice().offsets()[sums.tests().len()];
                Some(walk(sums.choice(), center, own, &[0, 1, 2, 3]))
            }
            Transition::Diagram(diagram) => Some(walk(diagram, Point::ORIGIN, own, among)),
            Transition::Totals(totals) => totals.answers_among(own, among),
            Transition::Function(function) => {
                let neighbors = function.offsets().len() as u32 - 1;
                let count = among.len().checked_pow(neighbors)?.checked_mul(own.len())?;
                let ask = |number: usize| {
                    let digit = |place| number / own.len() / among.len().pow(place) % among.len();
                    let others = (0..neighbors).map(|place| among[digit(place)]);
                    let cells = Vec::from_iter([own[number % own.len()]].into_iter().chain(others));
                    function.next(&cells).ok().map(u32::from)
                };
                (count <= MAX_QUESTIONS).then(|| (0..count).map(ask).collect())?
            }
            Transition::Chance(_) => None,
        }
    }
}

/// Follows every path on which the cell at `center` is in one of the states `own`.
fn walk(diagram: &Diagram, center: Point, own: &[State], among: &[State]) -> HashSet<u32> {
    let layers = diagram.layers().iter().zip(diagram.offsets());
    layers.fold([0].into_iter().collect(), |nodes, (layer, &at)| {
        let read = if at == center { own } else { among };
        let entries = |node: u32| {
            read.iter().map(move |&it| layer[node as usize * diagram.states() + usize::from(it)])
        };
        nodes.into_iter().flat_map(entries).collect()
    })
}

impl Rule {
    /// The states that are known never to occur in a pattern that starts with only 0 and `first`.
    #[doc(hidden)]
    pub fn unreached(&self, first: impl IntoIterator<Item = State>) -> Vec<State> {
        let mut reached: BTreeSet<State> = first.into_iter().chain([0]).collect();
        let mut known = Vec::new();
        while known.len() < reached.len() && reached.len() < self.states() {
            known = reached.iter().copied().collect();
            for phase in self.phases() {
                let Some(fates) = phase.fates(self.states(), &known, &known) else {
                    return Vec::new();
                };
                reached.extend(fates);
            }
        }
        (0..self.states()).map(|state| state as State).filter(|it| !reached.contains(it)).collect()
    }
}
