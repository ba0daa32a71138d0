//! Proofs that a branch leads nowhere, long before it leaves its box. None of them changes what is found.
//!
//! - **Symmetry is never lost** under a rule that has it. So a phase with a symmetry that the goal lacks
//!   never becomes the goal.
//! - **A lone birth never stops.** If one live cell at the far end of the neighborhood gives birth (B1c in Life's),
//!   then the first and the last cell in reading order move apart in every generation.
//! - **Some fronts never stop.** What is born just beyond one side of the box depends only on the row along that
//!   side. Under B2a, `..##..` there gives `..##..` one row further out, and so on forever. A pattern with such a
//!   front can only come back as a spaceship at the speed of light, so that side must have advanced in every
//!   generation so far. No other side can be such a front too, since only B1c lets a corner keep up with two.

use cellarium_core::rule::Table;
use cellarium_core::{Lattice, Point, Transform};
use cellarium_notation::rule::space::Deciding;

use super::grid::Grid;
use super::plan::{Outline, Value};
use super::survey::Phase;

/// A set of sides of a box.
pub(super) type Sides = u8;

/// The left, top, right and bottom sides, for each that is `true`.
#[inline]
pub(super) fn sides([left, top, right, bottom]: [bool; 4]) -> Sides {
    u8::from(left) | u8::from(top) << 1 | u8::from(right) << 2 | u8::from(bottom) << 3
}

/// What one phase shows, whatever the rule.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Signs {
    pub is_too_symmetric: bool,
    /// Whether its first and last cells are both live.
    has_live_ends: bool,
    /// The sides whose rows hold `#`, `..#..`, `.#.`, `##`, `..##..` and `.##.`.
    fronts: [Sides; 6],
}

/// The proofs that hold in one hunt.
#[derive(Clone, Debug, Default)]
pub(super) struct DeadEnds {
    /// The symmetries that every rule has and the goal lacks.
    foreign: Vec<Transform>,
    /// Whether there is more than one state of decay. A [`Phase`] does not tell those apart.
    has_ages: bool,
    /// The conditions of birth by one cell at either end of the neighborhood.
    lone_births: Option<[usize; 2]>,
    /// The conditions B1c, B1e, B2a, B2c and B3i.
    front_births: Option<[usize; 5]>,
}

impl DeadEnds {
    /// Only a pattern that is to come back (`is_return`) is barred from growing for a while.
    pub fn new(
        (lattice, deciding, states): (Lattice, &Deciding, usize),
        symmetries: &[Transform],
        goal: &Outline,
        is_return: bool,
    ) -> DeadEnds {
        let mut front_births = None;
        let lone_births = match deciding {
            Deciding::Square(conditions) => {
                let birth = |square: u16| conditions[usize::from(square)] as usize;
                front_births = Some([0b001, 0b010, 0b011, 0b101, 0b111].map(birth))
                    .filter(|_| lattice.geometry().turns == 4);
                // The first cell that counts: a corner of the square, or the one above in a cross.
                let first =
                    if birth(1) == birth(0) { Point::new(0, -1) } else { Point::new(-1, -1) };
                Some([first, -first].map(|at| birth(Table::bit(at))))
            }
            Deciding::Count { weights, most } => {
                let mut sorted: Vec<_> = weights.iter().copied().filter(|it| it.1 != 0).collect();
                sorted.sort_unstable();
                let ends = sorted.first().zip(sorted.last()).filter(|(first, last)| {
                    first.0 < Point::ORIGIN && Point::ORIGIN < last.0 && first.1 > 0 && last.1 > 0
                });
                ends.map(|(first, last)| {
                    [first.1, last.1].map(|count| (most + 1) as usize + count as usize)
                })
            }
        };
        let goal = goal.phase::<64>(0);
        let foreign = symmetries.iter().filter(|&&turn| !is_symmetric(&goal, center(&goal), turn));
        DeadEnds {
            foreign: foreign.copied().collect(),
            has_ages: states > 3,
            lone_births: lone_births.filter(|_| is_return),
            front_births: front_births.filter(|_| is_return),
        }
    }

    pub fn signs<const WORDS: usize>(&self, phase: &Phase<WORDS>) -> Signs {
        let (mut signs, bounds) = (Signs::default(), phase.cells.bounds());
        if !self.foreign.is_empty() && (!self.has_ages || phase.cells == phase.live) {
            let center = center(phase);
            signs.is_too_symmetric =
                self.foreign.iter().any(|&turn| is_symmetric(phase, center, turn));
        }
        let [top, bottom] = [bounds.y, bounds.y + bounds.height - 1].map(|y| y as usize);
        let [first, last] = [top, bottom].map(|y| (phase.cells.row(y), phase.live.row(y)));
        signs.has_live_ends = first.0.trailing_zeros() == first.1.trailing_zeros()
            && last.0.leading_zeros() == last.1.leading_zeros();
        if self.front_births.is_some() {
            let column = |x: i32| (top..=bottom).map(|y| (phase.live.row(y) >> x & 1) << y).sum();
            let rows: [u64; 4] =
                [column(bounds.x), first.1, column(bounds.x + bounds.width - 1), last.1];
            for (side, row) in rows.into_iter().enumerate() {
                let single = row & !(row << 1 | row >> 1);
                let pair = row & row >> 1;
                let lone_pair = pair & !(row << 1 | row >> 2);
                let far_single = single & !(row << 2 | row >> 2);
                let far_pair = lone_pair & !(row << 2 | row >> 3);
                let found = [row, far_single, single, pair, far_pair, lone_pair];
                for (sides, places) in signs.fronts.iter_mut().zip(found) {
                    *sides |= u8::from(places != 0) << side;
                }
            }
        }
        signs
    }

    /// Whether a phase on a background that stays dead can never come back, given the conditions so far and the
    /// sides that have `advanced` in every generation.
    #[inline(always)]
    pub fn runs_away(&self, signs: &Signs, values: &[Value], advanced: Sides) -> bool {
        let is_on = |condition: usize| values[condition] == Value::On;
        if self.lone_births.is_some_and(|[a, b]| is_on(a) && is_on(b) && signs.has_live_ends) {
            return true;
        }
        let Some([b1c, b1e, b2a, b2c, b3i]) = self.front_births else { return false };
        if !is_on(b1e) && !is_on(b2a) {
            return false;
        }
        let (b1e, b2a, no_b2c, b3i) =
            (is_on(b1e), is_on(b2a), values[b2c] == Value::Off, is_on(b3i));
        // Each of these rows makes itself again unless B1c is on, and then no front ever stops.
        let lasts = [b1e && b2a, b1e, b1e && no_b2c, b2a && b3i, b2a, b2a && no_b2c];
        let fronts = signs
            .fronts
            .iter()
            .zip(lasts)
            .fold(0, |all, (sides, lasts)| all | (sides * u8::from(lasts)));
        let are_several = fronts & fronts.wrapping_sub(1) != 0;
        fronts & !advanced != 0 || are_several && values[b1c] == Value::Off
    }
}

/// The sum of the positions of a phase's cells, and their number.
fn center<const WORDS: usize>(phase: &Phase<WORDS>) -> (Point, i64) {
    phase.cells.cells().fold((Point::ORIGIN, 0), |(sum, count), at| (sum + at, count + 1))
}

/// Whether `turn` only moves the phase. It must then keep the center of mass, which says how far.
fn is_symmetric<const WORDS: usize>(
    phase: &Phase<WORDS>,
    (sum, count): (Point, i64),
    turn: Transform,
) -> bool {
    let (excess, count) = (sum - turn.apply(sum), count.max(1) as i32);
    let [x, y] = [excess.x, excess.y].map(|it| it as i32);
    let keeps = |grid: &Grid<WORDS>| {
        let back = Point::new((x / count).into(), (y / count).into());
        grid.cells().all(|at| grid.contains(turn.apply(at) + back))
    };
    x % count == 0 && y % count == 0 && keeps(&phase.cells) && keeps(&phase.live)
}
