//! Rules as plain data.

mod background;
mod blocks;
mod chance;
mod closure;
mod counts;
mod diagram;
mod family;
mod fates;
mod function;
mod identity;
mod parameter;
mod period;
mod range;
mod sums;
mod symmetry;
mod table;
mod totals;
mod transition;

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use background::Orbit;
pub use background::{Background, exchange};
pub use blocks::Blocks;
pub use chance::{Chance, Dice, Odds, Results, TooManyOdds};
pub use counts::Counts;
pub use diagram::{Diagram, DiagramTooLarge};
pub use family::Family;
pub use function::{Function, FunctionError};
pub use parameter::Parameter;
pub use period::Period;
pub use range::{RangeCounts, Spans};
pub use sums::Sums;
pub use table::Table;
pub use totals::Totals;
pub use transition::Transition;

pub use crate::lattice::Neighborhood;
use crate::pattern::TooFar;
use crate::topology::Size;
use crate::{BigUint, Cell, Digest, Lattice, Pattern, State, Transform};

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
    /// For each phase, the transition that undoes its generation. Empty unless the rule is reversible.
    pub undo: Vec<Transition>,
    /// The colors that the rule asks for.
    pub colors: Vec<(State, Color)>,
    /// If states have directions: what each becomes when its cell is turned or mirrored.
    pub turned_state: Option<fn(Transform, State) -> State>,
    /// If a generation updates its cells one by one, in place: the seed of their random order.
    pub random_order: Option<u64>,
    /// The value of each parameter of a plugin.
    pub parameters: BTreeMap<String, Parameter>,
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
        Definition {
            name,
            family,
            states,
            lattice,
            period,
            transitions,
            undo: Vec::new(),
            colors,
            turned_state: None,
            random_order: None,
            parameters: BTreeMap::new(),
        }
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
    /// B0 together with decay. It does not occur, since such rules are run.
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
    orbit: Orbit,
    phases: Vec<Transition>,
    range: u32,
    fills_space: bool,
    has_chance: bool,
    symmetries: OnceLock<Vec<Transform>>,
    digest: OnceLock<Digest>,
    carried_file: Option<Arc<[u8]>>,
    icons: Option<Arc<[u8]>>,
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
        // The transitions of different places are run together, so they stay of one kind.
        if definition.period.is_uniform() {
            definition.transitions =
                definition.transitions.into_iter().map(|each| each.lower(states)).collect();
        }
        let orbit = Orbit::of(&definition)?;
        Ok(Rule::against(definition, orbit, range.max(1) as u32))
    }

    /// The rule that runs the cells which differ from the `orbit` of empty space.
    fn against(definition: Definition, orbit: Orbit, range: u32) -> Rule {
        let phases = orbit.phases(&definition.transitions, definition.states);
        Rule(Arc::new(Lowered {
            fills_space: phases.iter().any(|phase| phase.amid(definition.states, 0) != Ok(0)),
            has_chance: definition.random_order.is_some()
                || phases.iter().any(|phase| matches!(phase, Transition::Chance(_))),
            symmetries: OnceLock::new(),
            digest: OnceLock::new(),
            carried_file: None,
            icons: None,
            definition,
            orbit,
            phases,
            range,
        }))
    }

    /// The rule as it runs on a grid of this size. A line that ends holds true states, and no background.
    pub(crate) fn on(self, size: Size) -> Rule {
        let Lowered { definition, range, .. } = &*self.0;
        let orbit = match size.is_finite() {
            _ if self.lattice().geometry().dimensions > 1 => None,
            true => (self.background() != Background::Dead).then(|| Orbit::dead(definition.period)),
            false => self.fills_space().then(|| Orbit::of(definition).ok()).flatten(),
        };
        orbit.map(|orbit| Rule::against(definition.clone(), orbit, *range)).unwrap_or(self)
    }

    /// The rule that takes a pattern back from `generation`, by one for each of its own generations from 0.
    /// `None` if the rule is not reversible.
    #[doc(hidden)]
    pub fn backward(&self, generation: &BigUint) -> Option<Rule> {
        let Lowered { definition, orbit, range, .. } = &*self.0;
        (!definition.undo.is_empty()).then(|| {
            let period = Period { drifts: false, ..orbit.period };
            let transitions = orbit.backward(&definition.undo, period.time(generation));
            let definition =
                Definition { period, transitions, undo: Vec::new(), ..definition.clone() };
            Rule::against(definition, Orbit::dead(period), *range)
        })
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

    /// Whether chance has a part in it. Its draws are settled by its seed, so runs still repeat exactly.
    pub fn has_chance(&self) -> bool {
        self.0.has_chance
    }

    /// The rules in which chance always gives the lowest state that it can, and the highest, to all cells
    /// at once. Where they agree, chance has no say.
    #[doc(hidden)]
    pub fn extremes(&self) -> [Rule; 2] {
        let Lowered { definition, orbit, range, .. } = &*self.0;
        [false, true].map(|is_highest| {
            let extreme = |transition: &Transition| match transition {
                Transition::Chance(chance) => {
                    Transition::Chance(Arc::new(chance.extreme(is_highest)))
                }
                certain => certain.clone(),
            };
            let transitions = definition.transitions.iter().map(extreme).collect();
            let definition = Definition { transitions, random_order: None, ..definition.clone() };
            Rule::against(definition, orbit.clone(), *range)
        })
    }

    /// The symmetries of the lattice that the rule obeys, starting with the identity. Where states have
    /// directions, as in a partitioned rule, they hold if [`transform`](Rule::transform) turns those too.
    pub fn symmetries(&self) -> &[Transform] {
        self.0.symmetries.get_or_init(|| symmetry::obeyed(&self.0.definition))
    }

    /// All symmetries of the lattice, obeyed or not. If the rule has blocks, they keep those whole.
    #[doc(hidden)]
    pub fn lattice_symmetries(&self) -> Vec<Transform> {
        symmetry::of_lattice(&self.0.definition)
    }

    /// A pattern [turned or mirrored](Pattern::transform), along with any directions that its states have.
    pub fn transform(&self, pattern: &Pattern, transform: Transform) -> Result<Pattern, TooFar> {
        let moved = pattern.transform(transform)?;
        Ok(match self.0.definition.turned_state {
            Some(turned) => moved.map_states(|state| turned(transform, state)),
            None => moved,
        })
    }

    /// The same for one cell.
    #[doc(hidden)]
    #[inline]
    pub fn transform_cell(&self, (at, state): Cell, transform: Transform) -> Cell {
        let turned = self.0.definition.turned_state;
        (transform.apply(at), turned.map_or(state, |turned| turned(transform, state)))
    }

    /// The rule's identity. Rules that differ in any neighborhood have different ones.
    #[doc(hidden)]
    pub fn digest(&self) -> Digest {
        *self.0.digest.get_or_init(|| {
            let Definition { states, lattice, period, ref transitions, random_order, .. } =
                self.0.definition;
            let digests: Vec<String> =
                transitions.iter().map(|each| each.digest(states).to_string()).collect();
            let order = random_order.map(|seed| format!(" in order {seed}")).unwrap_or_default();
            let label = format!("{} on {}{order}", digests.join("|"), lattice.geometry().name);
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

    /// The same rule, with the text of a rule file's `@ICONS` section.
    #[doc(hidden)]
    pub fn with_icons(mut self, section: &[u8]) -> Rule {
        Arc::make_mut(&mut self.0).icons = Some(section.into());
        self
    }

    /// The text that was given to [`with_icons`](Rule::with_icons).
    #[doc(hidden)]
    pub fn icons(&self) -> Option<&[u8]> {
        self.0.icons.as_deref()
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
        let decays = |it: &Transition| {
            matches!(it, Transition::Counts(_) | Transition::Table(_) | Transition::Range(_))
        };
        self.0.definition.transitions.iter().all(decays)
    }

    /// What empty space does.
    #[doc(hidden)]
    pub fn background(&self) -> Background {
        self.0.orbit.kind()
    }

    /// The true state of empty space in a generation. Patterns hold it and 0 [`exchange`]d.
    #[doc(hidden)]
    pub fn background_at(&self, generation: &BigUint) -> State {
        self.0.orbit.states[self.period().time(generation) as usize]
    }

    /// After how many columns, rows and generations both the rule and its background are the same again.
    #[doc(hidden)]
    pub fn period(&self) -> Period {
        self.0.orbit.period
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
