//! Rules as plain data.

mod counts;
mod diagram;
mod function;
mod identity;
mod range;
mod table;
mod transition;

use std::sync::{Arc, OnceLock};

pub use counts::{Counts, Neighborhood};
pub use diagram::{Diagram, DiagramTooLarge};
pub use function::{Function, FunctionError};
pub use range::{RangeCounts, Spans};
pub use table::Table;
pub use transition::Transition;

use crate::{Digest, Lattice, State, Transform};

/// The farthest that a neighbor may be.
pub const MAX_RANGE: u64 = 500;

/// A color, as red, green and blue.
pub type Color = [u8; 3];

/// What a notation or a plugin says about a rule.
#[derive(Clone, Debug)]
pub struct Definition {
    /// The canonical name, without a grid suffix.
    pub name: String,
    /// The family in words, such as `Life-like` or `rule table`.
    pub family: &'static str,
    /// The number of states, counting 0: from 2 to 256. Under a transition that only tells live
    /// from dead, the states from 2 up are stages of decay.
    pub states: usize,
    /// The shape of the cells.
    pub lattice: Lattice,
    /// How a cell's next state follows from its neighborhood.
    pub transition: Transition,
    /// The colors that the rule asks for.
    pub colors: Vec<(State, Color)>,
}

/// A [`Definition`] that is no rule.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RuleError {
    /// Too few or too many states.
    #[error("a rule has 2 to 256 states, not {0}")]
    States(usize),
    /// A neighbor is past [`MAX_RANGE`].
    #[error("a neighbor may be at most {MAX_RANGE} cells away, not {0}")]
    Range(u64),
    /// B0 together with decay.
    #[error("birth with no neighbors (B0) needs a two-state rule")]
    DecayWithB0,
    /// The transition does not go with the number of states.
    #[error("the transition does not have the rule's {0} states")]
    Mismatch(usize),
    /// The rule's function failed on an empty neighborhood.
    #[error(transparent)]
    Function(#[from] FunctionError),
}

/// A rule, lowered to the cheapest [`Transition`] that fits. Clones are cheap.
///
/// Rules are equal if they do the same, whatever their names and colors.
#[derive(Clone, Debug)]
pub struct Rule(Arc<Lowered>);

impl PartialEq for Rule {
    fn eq(&self, other: &Rule) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.digest() == other.digest()
    }
}

impl Eq for Rule {}

#[derive(Clone, Debug)]
struct Lowered {
    definition: Definition,
    background: Background,
    phases: Vec<Transition>,
    range: u32,
    fills_space: bool,
    symmetries: OnceLock<Vec<Transform>>,
    digest: OnceLock<Digest>,
    carried_file: Option<Arc<[u8]>>,
}

/// What empty space does. Patterns hold only the cells that differ from it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Background {
    /// It stays dead.
    Dead,
    /// It is alive throughout: B0 with survival amid all neighbors.
    Alive,
    /// It is dead in even generations and alive in odd ones: any other B0 rule.
    Strobing,
}

impl Rule {
    /// Checks and lowers a definition.
    #[doc(hidden)]
    pub fn new(mut definition: Definition) -> Result<Rule, RuleError> {
        let states = definition.states;
        if !(2..=256).contains(&states) {
            return Err(RuleError::States(states));
        }
        let range = definition.transition.range();
        if range > MAX_RANGE {
            return Err(RuleError::Range(range));
        }
        if !definition.transition.has_states(states) {
            return Err(RuleError::Mismatch(states));
        }
        definition.transition = definition.transition.lower(states);

        let transition = &definition.transition;
        let neighborhood = transition.offsets().len();
        let amid = |state: State| transition.next(states, &vec![state; neighborhood]);
        let has_b0 = amid(0)? != 0;
        let (background, phases) = match transition.inverted(true, true) {
            Some(_) if has_b0 && states > 2 => return Err(RuleError::DecayWithB0),
            Some(inverse) if has_b0 && amid(1)? == 1 => (Background::Alive, vec![inverse]),
            Some(_) if has_b0 => {
                let phases = [transition.inverted(false, true), transition.inverted(true, false)];
                (Background::Strobing, phases.into_iter().flatten().collect())
            }
            _ => (Background::Dead, vec![transition.clone()]),
        };
        Ok(Rule(Arc::new(Lowered {
            fills_space: has_b0 && background == Background::Dead,
            range: range.max(1) as u32,
            symmetries: OnceLock::new(),
            digest: OnceLock::new(),
            carried_file: None,
            definition,
            background,
            phases,
        })))
    }

    /// Conway's Life, B3/S23.
    pub fn life() -> Rule {
        let definition = Definition {
            name: "B3/S23".into(),
            family: "Life-like",
            states: 2,
            lattice: Lattice::Square,
            transition: Transition::Counts(Counts::LIFE),
            colors: Vec::new(),
        };
        Rule::new(definition).expect("Life is a rule")
    }

    /// The canonical name, without a grid suffix.
    pub fn name(&self) -> &str {
        &self.0.definition.name
    }

    /// The number of states, counting 0.
    pub fn states(&self) -> usize {
        self.0.definition.states
    }

    /// The shape of the cells.
    pub fn lattice(&self) -> Lattice {
        self.0.definition.lattice
    }

    /// How far a cell's influence reaches in one generation; at least 1.
    pub fn range(&self) -> u32 {
        self.0.range
    }

    /// The symmetries of the lattice that the rule obeys, starting with the identity.
    pub fn symmetries(&self) -> &[Transform] {
        self.0.symmetries.get_or_init(|| {
            let Definition { lattice, transition, .. } = &self.0.definition;
            let mut group = lattice.symmetries();
            group.retain(|&each| each == Transform::IDENTITY || transition.obeys(each));
            // A test that gave up must not leave a set that is no group.
            let closed = |a: &Transform| group.iter().all(|b| group.contains(&a.then(*b)));
            if group.iter().all(closed) { group } else { vec![Transform::IDENTITY] }
        })
    }

    /// The rule's identity. Rules that differ in any neighborhood have different ones.
    #[doc(hidden)]
    pub fn digest(&self) -> Digest {
        *self.0.digest.get_or_init(|| {
            let Definition { states, lattice, ref transition, .. } = self.0.definition;
            let label = format!("{} on {}", transition.digest(states), lattice.name());
            Digest::of_numbers(&label, [states as u64, self.fills_space().into()])
        })
    }

    /// The same rule in other colors.
    #[doc(hidden)]
    pub fn with_colors(mut self, colors: Vec<(State, Color)>) -> Rule {
        Arc::make_mut(&mut self.0).definition.colors = colors;
        self
    }

    /// The same rule, with the text of a rule file that came after a pattern and exists nowhere else.
    #[doc(hidden)]
    pub fn carrying(mut self, file: &[u8]) -> Rule {
        Arc::make_mut(&mut self.0).carried_file = Some(file.into());
        self
    }

    /// The text that was given to [`carrying`](Rule::carrying).
    #[doc(hidden)]
    pub fn carried_file(&self) -> Option<&[u8]> {
        self.0.carried_file.as_deref()
    }

    /// About how many bytes it holds, for caches to go by.
    #[doc(hidden)]
    pub fn bytes(&self) -> usize {
        self.phases().iter().map(Transition::bytes).sum::<usize>() + size_of::<Lowered>()
    }

    /// The definition, with its transition lowered but B0 as written.
    #[doc(hidden)]
    pub fn definition(&self) -> &Definition {
        &self.0.definition
    }

    /// Whether the states from 2 up are stages of decay, as opposed to kinds of cell.
    #[doc(hidden)]
    pub fn decays(&self) -> bool {
        !matches!(self.0.definition.transition, Transition::Diagram(_) | Transition::Function(_))
    }

    /// What empty space does.
    #[doc(hidden)]
    pub fn background(&self) -> Background {
        self.0.background
    }

    /// The transitions that engines run, on cells relative to the background: generation g takes
    /// number g modulo their count. There are two if the background strobes, otherwise one.
    #[doc(hidden)]
    pub fn phases(&self) -> &[Transition] {
        &self.0.phases
    }

    /// Whether cells are born amid empty ones in a way that no background stands in for, so that
    /// the rule needs a finite grid.
    #[doc(hidden)]
    pub fn fills_space(&self) -> bool {
        self.0.fills_space
    }
}

/// The next state of `cell` under a transition that tells only live from dead, given whether the
/// transition says that it is born or survives.
#[inline]
pub fn decay(cell: State, lives: bool, states: usize) -> State {
    match cell {
        0 => lives.into(),
        1 if lives => 1,
        _ if usize::from(cell) + 1 == states => 0,
        _ => cell.wrapping_add(1),
    }
}

#[cfg(test)]
mod tests;
