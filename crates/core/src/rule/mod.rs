//! Rules as plain data.

mod closure;
mod counts;
mod diagram;
mod family;
mod function;
mod identity;
mod period;
mod range;
mod table;
mod transition;

use std::sync::{Arc, OnceLock};

pub use counts::Counts;
pub use diagram::{Diagram, DiagramTooLarge};
pub use family::Family;
pub use function::{Function, FunctionError};
pub use period::Period;
pub use range::{RangeCounts, Spans};
pub use table::Table;
pub use transition::Transition;

pub use crate::lattice::Neighborhood;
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
    /// The notation.
    pub family: Family,
    /// The number of states, counting 0: from 2 to 256. Under a transition that only tells live
    /// from dead, the states from 2 up are stages of decay.
    pub states: usize,
    /// The shape of the cells.
    pub lattice: Lattice,
    /// After how many columns, rows and generations the rule is the same again.
    pub period: Period,
    /// For each [phase](Period::phase), how a cell's next state follows from its neighborhood.
    pub transitions: Vec<Transition>,
    /// The colors that the rule asks for.
    pub colors: Vec<(State, Color)>,
}

impl Definition {
    /// A rule without colors that does the same everywhere and always.
    pub fn new(
        name: String,
        family: Family,
        states: usize,
        lattice: Lattice,
        transition: Transition,
    ) -> Definition {
        let (period, transitions, colors) = (Period::ONE, vec![transition], Vec::new());
        Definition { name, family, states, lattice, period, transitions, colors }
    }

    /// The transition, unless there are several.
    pub fn transition(&self) -> Option<&Transition> {
        self.transitions.first().filter(|_| self.period == Period::ONE)
    }

    /// Its 3x3 table, if it has one.
    pub fn table(&self) -> Option<Table> {
        self.transition()?.table()
    }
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
    /// B0 together with phases in time, or in only some places.
    #[error("birth with no neighbors (B0) needs a rule that does not alternate")]
    PhasesWithB0,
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
    period: Period,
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
        let range = definition.transitions.iter().map(Transition::range).fold(0, u64::max);
        if range > MAX_RANGE {
            return Err(RuleError::Range(range));
        }
        if !definition.transitions.iter().all(|each| each.has_states(states)) {
            return Err(RuleError::Mismatch(states));
        }
        definition.transitions =
            definition.transitions.into_iter().map(|each| each.lower(states)).collect();

        let (background, mut phases) = against_background(&definition)?;
        // One pattern is stored in one way, and 3x3 tables have a way of their own.
        if !phases.iter().all(Transition::is_table) {
            phases = phases.into_iter().map(|phase| phase.without_table(states)).collect();
        }
        let t = (phases.len() / definition.period.places()) as u32;
        Ok(Rule(Arc::new(Lowered {
            period: Period { t, ..definition.period },
            fills_space: phases.iter().any(|phase| phase.amid(states, 0) != Ok(0)),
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
        let life = Transition::Counts(Counts::LIFE);
        Rule::new(Definition::new("B3/S23".into(), Family::LifeLike, 2, Lattice::Square, life))
            .expect("Life is a rule")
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
            let Definition { lattice, transitions, .. } = &self.0.definition;
            let mut group = lattice.symmetries();
            // Where the phases lie is not checked, so such a rule is not known to obey any.
            let obeys =
                |each| self.period().is_uniform() && transitions.iter().all(|it| it.obeys(each));
            group.retain(|&each| each == Transform::IDENTITY || obeys(each));
            // A test that gave up must not leave a set that is no group.
            let closed = |a: &Transform| group.iter().all(|b| group.contains(&a.then(*b)));
            if group.iter().all(closed) { group } else { vec![Transform::IDENTITY] }
        })
    }

    /// The rule's identity. Rules that differ in any neighborhood have different ones.
    #[doc(hidden)]
    pub fn digest(&self) -> Digest {
        *self.0.digest.get_or_init(|| {
            let Definition { states, lattice, period, ref transitions, .. } = self.0.definition;
            let digests: Vec<String> =
                transitions.iter().map(|each| each.digest(states).to_string()).collect();
            let label = format!("{} on {}", digests.join("|"), lattice.geometry().name);
            let layout =
                [period.x, period.y, period.skew].into_iter().filter(|_| !period.is_uniform());
            let numbers = [states as u64, self.fills_space().into()];
            Digest::of_numbers(&label, numbers.into_iter().chain(layout.map(u64::from)))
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

    /// The definition, with its transitions lowered but B0 as written.
    #[doc(hidden)]
    pub fn definition(&self) -> &Definition {
        &self.0.definition
    }

    /// Whether the states from 2 up are stages of decay, as opposed to kinds of cell.
    #[doc(hidden)]
    pub fn decays(&self) -> bool {
        let knows_states =
            |it: &Transition| matches!(it, Transition::Diagram(_) | Transition::Function(_));
        !self.0.definition.transitions.iter().any(knows_states)
    }

    /// What empty space does.
    #[doc(hidden)]
    pub fn background(&self) -> Background {
        self.0.background
    }

    /// After how many columns, rows and generations both the rule and its background are the same again.
    #[doc(hidden)]
    pub fn period(&self) -> Period {
        self.0.period
    }

    /// For each [phase](Period::phase), the transition that engines run. It works on the cells that
    /// differ from the background.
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

/// What empty space does, and the phases that run the cells which differ from it.
fn against_background(definition: &Definition) -> Result<(Background, Vec<Transition>), RuleError> {
    let Definition { states, period, ref transitions, .. } = *definition;
    let amid =
        |state| transitions.iter().map(|it| it.amid(states, state)).collect::<Result<Vec<_>, _>>();
    let inverted = |before, after| {
        transitions.iter().map(|it| it.inverted(before, after)).collect::<Option<Vec<_>>>()
    };
    let born = amid(0)?;
    let Some(inverse) =
        born.iter().any(|&state| state != 0).then(|| inverted(true, true)).flatten()
    else {
        return Ok((Background::Dead, transitions.clone()));
    };
    let survived = amid(1)?;
    match () {
        _ if states > 2 => Err(RuleError::DecayWithB0),
        _ if period.t > 1 || born.contains(&0) || survived.iter().any(|&it| it != survived[0]) => {
            Err(RuleError::PhasesWithB0)
        }
        _ if survived[0] == 1 => Ok((Background::Alive, inverse)),
        _ => {
            let phases = [inverted(false, true), inverted(true, false)];
            Ok((Background::Strobing, phases.into_iter().flatten().flatten().collect()))
        }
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
