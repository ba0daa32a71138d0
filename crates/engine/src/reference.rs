//! The textbook method: each live cell reports to its neighbors, and then the rule is applied to
//! every cell that heard something. It is slow, and short enough to check by eye.

use cellarium_core::pattern::TooFar;
use cellarium_core::{
    Automaton, BigUint, Bounds, Cancel, Cell, Pattern, Point, Rect, Snapshot, State, Transition,
};
use foldhash::HashMap;

use crate::engine::{Engine, low_word};
use crate::{EngineKind, Error, Options, in_place};

/// The most positions that are walked in one generation beyond the edges or across a whole grid.
const MAX_WALK: i64 = 1 << 24;

#[doc(hidden)]
pub struct Reference {
    automaton: Automaton,
    cells: HashMap<Point, State>,
    generation: BigUint,
    memory: usize,
    cancel: Cancel,
}

impl Reference {
    #[doc(hidden)]
    pub fn new(start: &Snapshot, options: &Options) -> Result<Reference, Error> {
        if start.pattern.population() > (options.memory / 64).into() {
            return Err(Error::OutOfMemory { limit: options.memory });
        }
        Ok(Reference {
            automaton: start.automaton.clone(),
            cells: start.pattern.cells()?.collect(),
            generation: start.generation.clone(),
            memory: options.memory,
            cancel: options.cancel.clone(),
        })
    }

    fn step(&mut self) -> Result<(), Error> {
        let rule = self.automaton.rule();
        let (period, time) = (rule.period(), rule.period().time(&self.generation));
        let offsets: Vec<Vec<Point>> = rule.phases().iter().map(Transition::offsets).collect();
        let grid = self.automaton.topology().size().rect();
        // The grid's rectangle ends where machine words do, and that end is no wall.
        if self.live().any(|(at, _)| at.reach() + u64::from(rule.range()) >= Point::LIMIT as u64) {
            return Err(TooFar.into());
        }
        let blank = |at| vec![0; offsets[period.phase(at, time)].len()];
        let most_tallies = self.memory / (2 * blank(Point::ORIGIN).len() + 128);

        // A cell's tally is the state that it sees at each offset.
        let mut tallies: HashMap<Point, Vec<State>> = HashMap::default();
        if rule.fills_space() {
            tallies.extend(walk(grid)?.map(|at| (at, blank(at))));
        }
        for (at, state) in self.live().chain(self.ghosts()?) {
            for phase in (time as usize * period.places()..).take(period.places()) {
                for (index, seer) in offsets[phase].iter().map(|&offset| at - offset).enumerate() {
                    if grid.contains(seer) && period.phase(seer, time) == phase {
                        tallies.entry(seer).or_insert_with(|| blank(seer))[index] = state;
                    }
                }
            }
            self.cancel.check()?;
            if tallies.len() > most_tallies {
                return Err(Error::OutOfMemory { limit: self.memory });
            }
        }

        let mut next = HashMap::default();
        for (at, tally) in tallies {
            match rule.phases()[period.phase(at, time)].next_at(
                rule.states(),
                &tally,
                (at, low_word(&self.generation), &**self.automaton.topology()),
            )? {
                0 => None,
                state => next.insert(at, state),
            };
        }
        self.cells = next;
        self.generation += 1u8;
        Ok(())
    }

    /// Updates one cell after another, each by what its neighbors are at that moment.
    fn step_in_order(&mut self, seed: u64) -> Result<(), Error> {
        let (rule, topology) = (self.automaton.rule(), &**self.automaton.topology());
        let (grid, generation) = (topology.size().rect(), low_word(&self.generation));
        let mut cells: HashMap<Point, State> =
            walk(grid)?.map(|at| (at, 0)).chain(self.live()).collect();
        for [x, y] in in_place::order(grid, seed, generation) {
            let at = grid.corner() + Point::new(x.into(), y.into());
            let transition =
                &rule.phases()[rule.period().phase(at, rule.period().time(&self.generation))];
            let state = |offset| topology.resolve(at + offset).map_or(0, |cell| cells[&cell]);
            let around: Vec<State> = transition.offsets().into_iter().map(state).collect();
            cells.insert(
                at,
                transition.next_at(rule.states(), &around, (at, generation, topology))?,
            );
            self.cancel.check()?;
        }
        cells.retain(|_, state| *state != 0);
        self.cells = cells;
        self.generation += 1u8;
        Ok(())
    }

    fn live(&self) -> impl Iterator<Item = Cell> {
        self.cells.iter().map(|(&at, &state)| (at, state))
    }

    /// The positions within range outside the grid that stand for live cells.
    fn ghosts(&self) -> Result<Vec<Cell>, Error> {
        let (topology, range) = (self.automaton.topology(), self.automaton.rule().range().into());
        let Some(live) = Rect::around(self.cells.keys().copied()) else { return Ok(Vec::new()) };
        let (size, mut inside) = (topology.size(), topology.size().rect());
        // Along an infinite axis, ghosts stand level with their cells.
        if size.width.is_none() {
            (inside.x, inside.width) = (live.x, live.width);
        }
        if size.height.is_none() {
            (inside.y, inside.height) = (live.y, live.height);
        }
        let mut borders = Vec::new();
        if size.width.is_some() {
            let columns = [inside.x - range, inside.right()];
            borders.extend(columns.map(|x| Rect::new(x, inside.y, range, inside.height)));
        }
        if size.height.is_some() {
            let (outer, rows) = (inside.grow(range), [inside.y - range, inside.bottom()]);
            borders.extend(rows.map(|y| Rect::new(outer.x, y, outer.width, range)));
        }
        let mut ghosts = Vec::new();
        for border in borders {
            let ghost = |at| Some((at, *self.cells.get(&topology.resolve(at)?)?));
            ghosts.extend(walk(border)?.filter_map(ghost));
        }
        Ok(ghosts)
    }
}

fn walk(area: Rect) -> Result<impl Iterator<Item = Point>, Error> {
    if area.width.saturating_mul(area.height) > MAX_WALK {
        let what = "run a grid this large".into();
        return Err(Error::Unsupported { engine: EngineKind::Reference, what });
    }
    Ok(area.points())
}

impl Engine for Reference {
    fn kind(&self) -> EngineKind {
        EngineKind::Reference
    }

    fn generation(&self) -> BigUint {
        self.generation.clone()
    }

    fn advance(&mut self, generations: &BigUint) -> Result<(), Error> {
        let end = &self.generation + generations;
        while self.generation < end {
            self.cancel.check()?;
            match self.automaton.rule().definition().random_order {
                Some(seed) => self.step_in_order(seed)?,
                None => self.step()?,
            }
        }
        Ok(())
    }

    fn pattern(&self) -> Pattern {
        self.live().collect()
    }

    fn population(&self) -> BigUint {
        self.cells.len().into()
    }

    fn bounds(&self) -> Option<Bounds> {
        Rect::around(self.cells.keys().copied()).map(Bounds::from)
    }

    fn rasterize(&self, view: Rect, states: &mut [State]) {
        for (state, at) in states.iter_mut().zip(view.points()) {
            *state = self.cells.get(&at).copied().unwrap_or(0);
        }
    }

    fn set(&mut self, at: Point, state: State) -> Result<(), Error> {
        match state {
            0 => self.cells.remove(&at),
            _ => self.cells.insert(at, state),
        };
        Ok(())
    }
}
