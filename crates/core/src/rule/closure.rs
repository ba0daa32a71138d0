//! Rules that a Rust program defines.

use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;

use super::{
    Definition, Diagram, DiagramTooLarge, Family, Function, FunctionError, Rule, RuleError,
    Transition,
};
use crate::{Digest, Lattice, Point, State};

/// With more neighborhoods than this, asking about them all would take over a second.
const MAX_CASES: u64 = 1 << 21;

impl Rule {
    /// The rule in which a cell becomes `next(cell, states)`, given the states at its `neighbors`'
    /// offsets. The closure must depend on its arguments alone.
    ///
    /// It is asked about every neighborhood now, and the rule then runs as fast as a built-in one.
    /// Past two million neighborhoods it is asked about each as that first occurs. Such a rule is
    /// slower, and equal only to its clones.
    pub fn from_fn(
        name: &str,
        states: usize,
        lattice: Lattice,
        neighbors: &[Point],
        next: impl Fn(State, &[State]) -> State + Send + Sync + 'static,
    ) -> Result<Rule, RuleError> {
        if !(2..=256).contains(&states) {
            return Err(RuleError::States(states));
        }
        let ask = move |cells: &[State]| match next(cells[0], &cells[1..]) {
            state if usize::from(state) < states => Ok(state),
            state => Err(FunctionError(format!("a rule of {states} states gave state {state}"))),
        };
        let offsets = [&[Point::ORIGIN], neighbors].concat();
        let cases =
            (states as u64).checked_pow(offsets.len() as u32).filter(|&cases| cases <= MAX_CASES);
        let transition = if cases.is_some() {
            let (base, mut cells) = (states as u32, vec![0; offsets.len()]);
            let read = |number: &u32, _, state| number * base + u32::from(state);
            let answer = |&(mut number): &u32| {
                for cell in cells.iter_mut().rev() {
                    (*cell, number) = ((number % base) as State, number / base);
                }
                ask(&cells)
            };
            Transition::Diagram(Arc::new(Diagram::build(
                states,
                offsets,
                usize::MAX,
                0,
                read,
                answer,
            )?))
        } else {
            let unique =
                Digest::of_numbers("closure", [0, 1].map(|it| RandomState::new().hash_one(it)));
            Transition::Function(Arc::new(Function::new(states, neighbors, false, unique, ask)))
        };
        Rule::new(Definition::new(name.into(), Family::Closure, states, lattice, transition))
    }
}

impl From<DiagramTooLarge> for FunctionError {
    fn from(error: DiagramTooLarge) -> FunctionError {
        FunctionError(error.to_string())
    }
}
