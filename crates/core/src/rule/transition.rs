//! The kinds of transition, and the lowering from dear kinds to cheap ones.

use std::sync::Arc;

use super::{
    Chance, Counts, Diagram, Dice, Function, FunctionError, RangeCounts, Sums, Table, Totals, decay,
};
use crate::{Point, State, Topology, Transform};

/// How a cell's next state follows from its neighborhood, cheapest kind first.
///
/// The first three tell only live from dead: state 1 is alive, and higher states [`decay`].
#[derive(Clone, Debug)]
pub enum Transition {
    /// By the number of live neighbors at range 1.
    Counts(Counts),
    /// By the arrangement of live cells in the 3x3 square.
    Table(Table),
    /// By a weighted count over any range.
    Range(Arc<RangeCounts>),
    /// By several such counts, and the cell's own state.
    Sums(Arc<Sums>),
    /// By the states of any cells, worked out in advance.
    Diagram(Arc<Diagram>),
    /// By sums of any values that the neighbors' states have.
    Totals(Arc<Totals>),
    /// By the states of any cells, worked out on demand.
    Function(Arc<Function>),
    /// By a draw, whose odds a diagram or totals choose.
    Chance(Arc<Chance>),
}

impl Transition {
    /// The cells that are read, the center among them, in the order that
    /// [`next`](Transition::next) takes their states.
    pub fn offsets(&self) -> Vec<Point> {
        match self {
            Transition::Counts(_) | Transition::Table(_) => Table::offsets().collect(),
            Transition::Range(range) => range.weights().iter().map(|&(at, _)| at).collect(),
            Transition::Sums(sums) => Transition::Range(sums.tests()[0].clone()).offsets(),
            Transition::Diagram(diagram) => diagram.offsets().to_vec(),
            Transition::Function(function) => function.offsets().to_vec(),
            Transition::Totals(totals) => totals.offsets().to_vec(),
            Transition::Chance(chance) => chance.cases().offsets(),
        }
    }

    /// The next state of a cell, by the definition, given the state at each of the
    /// [`offsets`](Transition::offsets). Under chance, the highest that it may be.
    pub fn next(&self, states: usize, cells: &[State]) -> Result<State, FunctionError> {
        let square = || (0..9).filter(|&bit| cells[bit] == 1).map(|bit| 1 << bit).sum();
        Ok(match self {
            Transition::Counts(counts) => decay(cells[4], counts.lives(square()), states),
            Transition::Table(table) => decay(cells[4], table.lives(square()), states),
            Transition::Range(range) => decay(cells[0], range.lives(cells), states),
            Transition::Sums(sums) => sums.next(cells),
            Transition::Diagram(diagram) => diagram.next(cells.iter().copied()),
            Transition::Totals(totals) => totals.answer(cells) as State,
            Transition::Function(function) => return function.next(cells),
            Transition::Chance(chance) => {
                chance.odds()[chance.cases().answer(cells)].states().fold(0, State::max)
            }
        })
    }

    /// The same for the cell `at` in one generation, with any chance decided.
    #[inline]
    pub fn next_at(
        &self,
        states: usize,
        cells: &[State],
        (at, generation, grid): (Point, u64, &(dyn Topology + 'static)),
    ) -> Result<State, FunctionError> {
        let Transition::Chance(chance) = self else { return self.next(states, cells) };
        Ok(chance.pick(
            chance.cases().answer(cells),
            at,
            Dice::new(chance.seed(), generation),
            grid,
        ))
    }

    /// The answer of the [`cases`](Chance::cases) of a transition with chance.
    #[inline]
    fn answer(&self, cells: &[State]) -> usize {
        match self {
            Transition::Diagram(diagram) => diagram.answer(cells.iter().copied()) as usize,
            Transition::Totals(totals) => totals.answer(cells) as usize,
            _ => unreachable!("only diagrams and totals choose odds"),
        }
    }

    /// Such cases with other answers.
    pub(super) fn renumbered(&self, number: impl Fn(u32) -> u32) -> Transition {
        match self {
            Transition::Diagram(diagram) => {
                Transition::Diagram(Arc::new(diagram.renumbered(number)))
            }
            Transition::Totals(totals) => Transition::Totals(Arc::new(totals.renumbered(number))),
            _ => unreachable!("only diagrams and totals choose odds"),
        }
    }

    /// The 3x3 table, for the kinds that have one.
    pub fn table(&self) -> Option<Table> {
        match self {
            Transition::Counts(counts) => Some(Table::from_fn(|square| counts.lives(square))),
            Transition::Table(table) => Some(*table),
            _ => None,
        }
    }

    /// Whether it tells only live from dead, and counts only the live.
    pub(super) fn tells_only_live(&self) -> bool {
        match self {
            Transition::Counts(_) | Transition::Table(_) => true,
            Transition::Range(range) => range.counts_only_live(),
            _ => false,
        }
    }

    /// The same as a diagram, if it is a 3x3 table.
    pub fn without_table(&self, states: usize) -> Transition {
        let Some(table) = self.table() else { return self.clone() };
        let offsets: Vec<Point> = Table::offsets()
            .filter(|&at| at != Point::ORIGIN && table.depends_on(at))
            .chain([Point::ORIGIN])
            .collect();
        let read = |&(square, _): &(u16, State), depth: usize, state: State| {
            let center = if offsets[depth] == Point::ORIGIN { state } else { 0 };
            (square | (Table::bit(offsets[depth]) * u16::from(state == 1)), center)
        };
        let next = |&(square, center): &(u16, State)| decay(center, table.lives(square), states);
        Transition::Diagram(Arc::new(Diagram::small(states, offsets.clone(), (0, 0), read, next)))
    }

    /// The next state of a cell whose whole neighborhood is in one `state`.
    pub(super) fn amid(&self, states: usize, state: State) -> Result<State, FunctionError> {
        self.next(states, &vec![state; self.offsets().len()])
    }

    pub(super) fn range(&self) -> u64 {
        self.offsets().into_iter().map(Point::reach).max().unwrap_or(0)
    }

    /// About how many bytes it holds.
    pub(super) fn bytes(&self) -> usize {
        match self {
            Transition::Counts(_) | Transition::Table(_) => size_of::<Table>(),
            Transition::Range(range) => size_of_val(range.weights()),
            Transition::Sums(sums) => {
                sums.tests().iter().map(|test| size_of_val(test.weights())).sum()
            }
            Transition::Diagram(diagram) => {
                diagram.layers().iter().map(|layer| size_of_val(&layer[..])).sum()
            }
            Transition::Function(function) => size_of_val(function.offsets()),
            Transition::Totals(totals) => size_of_val(totals.answers()),
            Transition::Chance(chance) => chance.cases().bytes() + 64 * chance.odds().len(),
        }
    }

    pub(super) fn has_states(&self, states: usize) -> bool {
        match self {
            Transition::Sums(sums) => sums.states() == states,
            Transition::Diagram(diagram) => {
                diagram.states() == states && (diagram.last_answer() as usize) < states
            }
            Transition::Totals(totals) => totals.values().len() == states,
            Transition::Function(function) => function.states() == states,
            _ => true,
        }
    }

    /// The cheapest kind that does the same.
    pub(super) fn lower(self, states: usize) -> Transition {
        let table = match &self {
            Transition::Table(table) => Some(*table),
            Transition::Range(range) if self.range() <= 1 && range.counts_only_live() => {
                Some(self.sample(states))
            }
            Transition::Sums(sums) if self.range() <= 1 => {
                return sums
                    .to_diagram()
                    .map_or(self.clone(), |it| Transition::Diagram(Arc::new(it)).lower(states));
            }
            Transition::Diagram(diagram) if self.range() <= 1 => {
                Some(self.sample(states)).filter(|table| diagram.is_decaying(table))
            }
            _ => None,
        };
        match table {
            Some(table) => table.counts().map_or(Transition::Table(table), Transition::Counts),
            None => self,
        }
    }

    /// What a range-1 transition does among states 0 and 1.
    fn sample(&self, states: usize) -> Table {
        let offsets = self.offsets();
        Table::from_fn(|square| {
            let cells: Vec<State> =
                offsets.iter().map(|&at| (square & Table::bit(at) != 0).into()).collect();
            self.next(states, &cells) == Ok(1)
        })
    }

    /// The transition with 0 and `before` exchanged in the cells that it reads, and 0 and `after` in its
    /// answer. The kinds that tell only live from dead must have two states.
    pub(super) fn exchanged(&self, before: State, after: State) -> Transition {
        let (was_alive, is_alive) = (before == 1, after == 1);
        match self {
            Transition::Counts(counts) => Transition::Counts(counts.inverted(was_alive, is_alive)),
            Transition::Table(table) => Transition::Table(table.inverted(was_alive, is_alive)),
            Transition::Range(range) => {
                Transition::Range(Arc::new(range.inverted(was_alive, is_alive)))
            }
            Transition::Sums(sums) => Transition::Sums(Arc::new(sums.exchanged(before, after))),
            Transition::Diagram(diagram) => {
                Transition::Diagram(Arc::new(diagram.exchanged(0, before, after)))
            }
            Transition::Totals(_) | Transition::Function(_) | Transition::Chance(_) => {
                unreachable!("such a rule holds true states")
            }
        }
    }

    /// Whether the transition is known to commute with `transform`.
    pub(super) fn obeys(&self, transform: Transform) -> bool {
        match self {
            Transition::Counts(counts) => counts.obeys(transform),
            Transition::Table(table) => table.obeys(transform),
            Transition::Range(range) => range.obeys(transform),
            Transition::Sums(sums) => sums.tests()[0].obeys(transform),
            Transition::Diagram(diagram) => diagram.obeys(transform),
            Transition::Function(function) => function.obeys(transform),
            Transition::Totals(totals) => transform.keeps(totals.offsets()),
            Transition::Chance(chance) => chance.cases().obeys(transform),
        }
    }
}
