//! The engine for rules that update their cells one by one, in a random order.
//!
//! Each cell sees what the cells before it have just become, so there is nothing to do in parallel.
//! The grid is one plain array, and a neighbor is a fixed distance away in it. Only cells near an edge
//! go by a table of the cell that each position stands for.

use cellarium_core::pattern::PatternBuilder;
use cellarium_core::rule::Dice;
use cellarium_core::{
    Array, Automaton, BigUint, Bounds, Cancel, Pattern, Point, Rect, Snapshot, State, Transition,
};

use crate::engine::{Engine, low_word};
use crate::{EngineKind, Error, Options};

/// A cell, its copy, its place in the order and its entry in the table.
const BYTES_PER_CELL: u64 = 1 + 1 + 8 + 4;

/// A request to stop is looked for after this many cells.
const CELLS_PER_POLL: usize = 1 << 12;

/// In the table, a position that is always empty.
const EMPTY: u32 = u32::MAX;

/// The cells of `area` in the order in which a generation visits them, counted from its corner.
pub(crate) fn order(area: Rect, seed: u64, generation: u64) -> Vec<[u32; 2]> {
    // The seed is changed so that the order has nothing in common with the draws of the cells.
    let (dice, mut order) =
        (Dice::new(!seed, generation), Vec::with_capacity((area.width * area.height) as usize));
    for y in 0..area.height as u32 {
        for x in 0..area.width as u32 {
            let last = order.len();
            let other = (u128::from(dice.roll(last as i64)) * (last as u128 + 1)) >> 64;
            order.push([x, y]);
            order.swap(last, other as usize);
        }
    }
    order
}

#[doc(hidden)]
pub struct InPlace {
    automaton: Automaton,
    cells: Array,
    /// The cells of the grid that see nothing beyond it, and all the positions that any cell sees.
    interior: Rect,
    seen: Rect,
    /// For each position that is seen, the index of the cell that it stands for.
    sources: Vec<u32>,
    generation: BigUint,
    cancel: Cancel,
}

#[doc(hidden)]
impl InPlace {
    pub fn new(start: &Snapshot, options: &Options) -> Result<InPlace, Error> {
        let (rule, topology) = (start.automaton.rule(), start.automaton.topology());
        let offsets = || rule.phases().iter().flat_map(Transition::offsets);
        let across = offsets().map(|at| at.x.abs()).fold(0, i64::max);
        let down = offsets().map(|at| at.y.abs()).fold(0, i64::max);
        let grow = |by: i64| {
            let Rect { x, y, width, height } = topology.size().rect();
            Rect::new(
                x - by * across,
                y - by * down,
                width + 2 * by * across,
                height + 2 * by * down,
            )
        };
        let (interior, seen) = (grow(-1), grow(1));
        let bytes = ((seen.width * seen.height) as u64).saturating_mul(BYTES_PER_CELL);
        if bytes > options.memory as u64 {
            return Err(Error::OutOfMemory { limit: options.memory });
        }
        let cells = start.array().map_err(|error| Error::Unsupported {
            engine: EngineKind::Tiles,
            what: format!("update so many cells in a random order: {error}"),
        })?;
        let source =
            |at| topology.resolve(at).and_then(|it| cells.index(it)).map_or(EMPTY, |it| it as u32);
        Ok(InPlace {
            automaton: start.automaton.clone(),
            sources: seen.points().map(source).collect(),
            cells,
            interior,
            seen,
            generation: start.generation.clone(),
            cancel: options.cancel.clone(),
        })
    }

    fn step(&mut self) -> Result<(), Error> {
        let (rule, grid) = (self.automaton.rule(), &**self.automaton.topology());
        let (period, states, area) = (rule.period(), rule.states(), self.cells.area);
        let (time, generation) = (period.time(&self.generation), low_word(&self.generation));
        let seed = rule.definition().random_order.unwrap_or(0);
        let offsets: Vec<Vec<Point>> = rule.phases().iter().map(Transition::offsets).collect();
        let (cells, mut around) = (&mut self.cells.states, Vec::new());
        for batch in order(area, seed, generation).chunks(CELLS_PER_POLL) {
            self.cancel.check()?;
            for &[x, y] in batch {
                let at = area.corner() + Point::new(x.into(), y.into());
                let (phase, own) =
                    (period.phase(at, time), i64::from(y) * area.width + i64::from(x));
                around.clear();
                if self.interior.contains(at) {
                    let state = |to: &Point| cells[(own + to.y * area.width + to.x) as usize];
                    around.extend(offsets[phase].iter().map(state));
                } else {
                    let place = |to: Point| (to.y * self.seen.width + to.x) as usize;
                    let source = |&to: &Point| self.sources[place(at + to - self.seen.corner())];
                    let state = |source: u32| cells.get(source as usize).copied().unwrap_or(0);
                    around.extend(offsets[phase].iter().map(source).map(state));
                }
                cells[own as usize] =
                    rule.phases()[phase].next_at(states, &around, (at, generation, grid))?;
            }
        }
        self.generation += 1u8;
        Ok(())
    }
}

impl Engine for InPlace {
    /// To users it is the way in which `tiles` runs such rules.
    fn kind(&self) -> EngineKind {
        EngineKind::Tiles
    }

    fn generation(&self) -> BigUint {
        self.generation.clone()
    }

    fn advance(&mut self, generations: &BigUint) -> Result<(), Error> {
        let end = &self.generation + generations;
        while self.generation < end {
            let before = self.cells.states.clone();
            self.step().inspect_err(|_| self.cells.states = before)?;
        }
        Ok(())
    }

    fn pattern(&self) -> Pattern {
        let (mut canvas, Rect { x, y, .. }) = (PatternBuilder::default(), self.cells.area);
        (y..).zip(self.cells.rows()).for_each(|(y, row)| canvas.states(Point::new(x, y), row));
        canvas.finish()
    }

    fn population(&self) -> BigUint {
        self.cells.states.iter().filter(|&&state| state != 0).count().into()
    }

    fn counts(&self, states: usize) -> Vec<BigUint> {
        let mut counts = vec![0u64; states];
        self.cells.states.iter().for_each(|&state| counts[usize::from(state)] += 1);
        counts.into_iter().map(BigUint::from).collect()
    }

    fn bounds(&self) -> Option<Bounds> {
        let ends = (self.cells.area.y..).zip(self.cells.rows()).flat_map(|(y, row)| {
            let is_live = |&state: &State| state != 0;
            let ends = [row.iter().position(is_live), row.iter().rposition(is_live)];
            ends.into_iter().flatten().map(move |x| Point::new(self.cells.area.x + x as i64, y))
        });
        Rect::around(ends).map(Bounds::from)
    }

    fn rasterize(&self, view: Rect, states: &mut [State]) {
        for (state, at) in states.iter_mut().zip(view.points()) {
            *state = self.cells.index(at).map_or(0, |index| self.cells.states[index]);
        }
    }

    fn set(&mut self, at: Point, state: State) -> Result<(), Error> {
        let index = self.cells.index(at).expect("the caller has checked the cell");
        self.cells.states[index] = state;
        Ok(())
    }
}
