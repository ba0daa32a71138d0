//! The canonical apgcode of a cycle: the shortest over its phases and orientations.

use cellarium_core::{Cell, Point, Rect, Rule, Transform};
use cellarium_notation::pattern::apgcode::encode;

use crate::ring::Ring;
use crate::space::{self, Lap, Motion};

/// A pattern whose empty space alone takes more characters than this gets no apgcode.
const MAX_PADDING: i64 = 1 << 20;

/// The search for a code, fed one phase at a time. It finds the cycle's symmetry on the way, and
/// skips the phases and orientations that would only repeat a code.
pub(crate) struct Naming<'a> {
    rule: &'a Rule,
    group: &'a [Transform],
    lap: Lap<'a>,
    /// The bounds of the first phase.
    bounds: Rect,
    ring: Option<Ring>,
    /// A code can stand for the generations that are multiples of this.
    tick: u64,
    /// Whether it has been seen never to change, though it takes two generations for its blocks to come back.
    pub is_still: bool,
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
    /// The search for the code of a `lap`. Unless that `is_clear` of its grid's edges, it cannot be turned or
    /// moved, except on a `ring`.
    pub fn new(rule: &'a Rule, lap: Lap<'a>, is_clear: bool, ring: Option<Ring>) -> Self {
        let group = if is_clear { rule.symmetries() } else { &[Transform::IDENTITY] };
        let tick = if is_clear && rule.period().drifts { 1 } else { rule.period().t.into() };
        let first = Shape::of(lap.cells);
        let is_symmetry =
            |&turn: &Transform| turn == Transform::IDENTITY || maps(rule, turn, first, first, 0);
        let symmetries: Vec<Transform> = group.iter().copied().filter(is_symmetry).collect();
        let mut orientations = Vec::with_capacity(group.len());
        for &turn in if ring.is_some() { rule.symmetries() } else { group } {
            if !symmetries.iter().any(|same| orientations.contains(&same.then(turn))) {
                orientations.push(turn);
            }
        }
        let (modulus, turned) = (lap.motion.period, Vec::with_capacity(lap.cells.len()));
        let (best, is_too_long, is_still) = (None, false, false);
        Naming {
            rule,
            group,
            lap,
            bounds: first.bounds,
            ring,
            tick,
            is_still,
            symmetries,
            modulus,
            orientations,
            best,
            is_too_long,
            turned,
        }
    }

    /// Considers the phase that comes `age` generations after the first.
    pub fn offer(&mut self, phase: &[Cell], age: u64) {
        let Lap { cells: first, generation, motion } = self.lap;
        self.is_still |= self.rule.period().drifts
            && age == 1
            && motion == Motion { period: 2, shift: Point::ORIGIN }
            && phase == first;
        let (first, later) = (Shape { cells: first, bounds: self.bounds }, Shape::of(phase));
        // The identity is left out: it takes a whole period, unless the grid has edges.
        if (1..self.modulus).contains(&age)
            && age.is_multiple_of(self.tick)
            && motion.period.is_multiple_of(age)
            && self.group[1..].iter().any(|&turn| maps(self.rule, turn, first, later, age))
        {
            self.modulus = age;
        }
        if age >= self.modulus || !(generation + age).is_multiple_of(self.tick) {
            return;
        }
        // A code stands for the start of the rule's period. Where the phases drift, a step makes up for that.
        let drift = ((generation + age) % u64::from(self.rule.period().t)) as i64;
        let placed = phase.iter().map(|&(at, state)| (at + Point::new(drift, drift), state));
        let Rect { width, height, .. } = later.bounds;
        let rows = (phase.len() as i64).min(width.max(height) / 5 + 1);
        self.is_too_long |= (width.max(height) / 20).saturating_mul(rows.max(4)) > MAX_PADDING;
        if self.is_too_long {
            return;
        }
        for &turn in &self.orientations {
            self.turned.clear();
            self.turned.extend(placed.clone().map(|cell| self.rule.transform_cell(cell, turn)));
            if let Some(ring) = self.ring {
                ring.unroll(&mut self.turned);
            }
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
            Motion { period, shift: Point::ORIGIN } if period == 1 || self.is_still => {
                format!("xs{}_{best}", cells.len())
            }
            Motion { period, shift: Point::ORIGIN } => format!("xp{period}_{best}"),
            Motion { period, .. } => format!("xq{period}_{best}"),
        })
    }
}

/// Cells in reading order, with their bounds.
#[derive(Clone, Copy)]
struct Shape<'a> {
    cells: &'a [Cell],
    bounds: Rect,
}

impl Shape<'_> {
    fn of(cells: &[Cell]) -> Shape<'_> {
        Shape { cells, bounds: space::bounds(cells).unwrap_or_default() }
    }
}

/// Whether `turn` maps `from` onto `onto`, with some shift that the rule allows in so many `generations`.
fn maps(rule: &Rule, turn: Transform, from: Shape, onto: Shape, generations: u64) -> bool {
    if from.cells.len() != onto.cells.len() || from.cells.is_empty() {
        return from.cells.len() == onto.cells.len();
    }
    // Bounds that stay upright must land on the others. Otherwise the image that comes first must land
    // on the first cell. Either gives the shift.
    let shift = if turn.upright().is_some() {
        let ends =
            [from.bounds.corner(), Point::new(from.bounds.right() - 1, from.bounds.bottom() - 1)];
        let turned = Rect::around(ends.map(|at| turn.apply(at))).unwrap_or_default();
        if turned.width != onto.bounds.width {
            return false;
        }
        onto.bounds.corner() - turned.corner()
    } else {
        onto.cells[0].0 - from.cells.iter().map(|&(at, _)| turn.apply(at)).min().unwrap_or_default()
    };
    let mut turned = from.cells.iter().rev().map(|&cell| rule.transform_cell(cell, turn));
    turned.all(|(at, state)| onto.cells.binary_search(&(at + shift, state)).is_ok())
        && rule.period().allows(shift, generations)
}
