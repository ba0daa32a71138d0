//! The canonical apgcode of a cycle: the shortest over its phases and orientations.

use cellarium_core::{Cell, Point, Rect, Rule, Transform};
use cellarium_notation::pattern::apgcode::encode;

use crate::space::{self, Lap, Motion};

/// A pattern whose empty space alone takes more characters than this gets no apgcode.
const MAX_PADDING: i64 = 1 << 20;

/// The search for a code, fed one phase at a time. It finds the cycle's symmetry on the way, and
/// skips the phases and orientations that would only repeat a code.
pub(crate) struct Naming<'a> {
    rule: &'a Rule,
    group: &'a [Transform],
    lap: Lap<'a>,
    /// The transforms that map the first phase onto itself. They do the same for every phase.
    pub symmetries: Vec<Transform>,
    /// The first age at which the pattern is an image of its first phase.
    pub modulus: u64,
    orientations: Vec<Transform>,
    best: Option<String>,
    is_too_long: bool,
    turned: Vec<Cell>,
}

impl<'a> Naming<'a> {
    /// The search among the orientations in `group`, which the automaton must obey.
    pub fn new(rule: &'a Rule, group: &'a [Transform], lap: Lap<'a>) -> Self {
        let is_symmetry =
            |&turn: &Transform| turn == Transform::IDENTITY || maps(turn, lap.cells, lap.cells);
        let symmetries: Vec<Transform> = group.iter().copied().filter(is_symmetry).collect();
        let mut orientations = Vec::with_capacity(group.len());
        for &turn in group {
            if !symmetries.iter().any(|same| orientations.contains(&same.then(turn))) {
                orientations.push(turn);
            }
        }
        let (modulus, turned) = (lap.motion.period, Vec::with_capacity(lap.cells.len()));
        let (best, is_too_long) = (None, false);
        Naming { rule, group, lap, symmetries, modulus, orientations, best, is_too_long, turned }
    }

    /// Considers the phase that comes `age` generations after the first.
    pub fn offer(&mut self, phase: &[Cell], age: u64) {
        let beat = u64::from(self.rule.period().t);
        // The identity is left out: it takes a whole period, unless the grid has edges.
        if (1..self.modulus).contains(&age)
            && age.is_multiple_of(beat)
            && self.lap.motion.period.is_multiple_of(age)
            && self.group[1..].iter().any(|&turn| maps(turn, self.lap.cells, phase))
        {
            self.modulus = age;
        }
        // A code stands for generation 0, the start of the rule's period.
        if age >= self.modulus || !(self.lap.generation + age).is_multiple_of(beat) {
            return;
        }
        let Rect { width, height, .. } = space::bounds(phase).unwrap_or_default();
        let rows = (phase.len() as i64).min(width.max(height) / 5 + 1);
        self.is_too_long |= (width.max(height) / 20).saturating_mul(rows.max(4)) > MAX_PADDING;
        if self.is_too_long {
            return;
        }
        for turn in &self.orientations {
            self.turned.clear();
            self.turned.extend(phase.iter().map(|&(at, state)| (turn.apply(at), state)));
            let code = encode(&self.turned, self.rule);
            if self.best.as_ref().is_none_or(|best| (code.len(), &code) < (best.len(), best)) {
                self.best = Some(code);
            }
        }
    }

    /// The code, once every phase has been offered.
    pub fn code(self) -> Option<String> {
        let best = self.best.filter(|_| !self.is_too_long)?;
        let Lap { cells, motion, .. } = self.lap;
        Some(match motion {
            Motion { period: 1, shift: Point::ORIGIN } => format!("xs{}_{best}", cells.len()),
            Motion { period, shift: Point::ORIGIN } => format!("xp{period}_{best}"),
            Motion { period, .. } => format!("xq{period}_{best}"),
        })
    }
}

/// Whether `turn`, with some shift, maps `from` onto `onto`, which is in reading order.
fn maps(turn: Transform, from: &[Cell], onto: &[Cell]) -> bool {
    if from.len() != onto.len() || from.is_empty() {
        return from.len() == onto.len();
    }
    // The image that comes first must land on the first cell, which gives the shift.
    let turned = from.iter().rev().map(|&(at, state)| (turn.apply(at - from[0].0), state));
    let shift = onto[0].0 - turned.clone().map(|(at, _)| at).fold(Point::ORIGIN, Point::min);
    turned.clone().all(|(at, state)| onto.binary_search(&(at + shift, state)).is_ok())
}
