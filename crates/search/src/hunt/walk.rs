//! The depth-first walk through the tree of a hunt.
//!
//! ```text
//! visit(phase):
//!     if it is the goal, report the rules that agree with all that has been decided
//!     if it is empty, has been seen on the way here, or is a dead end, go back
//!     next = the cells whose conditions are already on
//!     for each condition that the phase meets for the first time:
//!         go on both with it off, and with it on and its cells added to next
//!     visit(next)
//! ```
//!
//! Adding cells only makes a phase larger, so a side of a fork is dropped as soon as `next` outgrows the box.
//! The recursion is kept in lists of our own, so that a walk can pause, and go on from a [`Branch`].

use std::hint::select_unpredictable;

use cellarium_core::rule::Background;
use cellarium_core::{Cancel, Canceled, Cell, Point, State};

use super::branch::{Branch, Fork};
use super::dead_ends::{Sides, sides};

use super::grid::{Bounds, Grid};
use super::plan::{Outline, Plan, Value};
use super::record::Record;
use super::survey::{Group, Phase, Surveyor};
use crate::dice::Dice;

/// A table of 2 to this power tells by a phase's hash in which generation it may have been seen, which ends most
/// cycles at once. The rest are caught by comparing it with the last phase whose generation is a power of two.
const SEEN_BITS: u32 = 10;

/// A walk looks for a request to stop after this many generations.
const POLL: u64 = 1 << 10;

/// Which side of a new fork to take.
pub(super) enum Steering<'a> {
    /// Both, in random order. The walk pauses at the first fork after it has run so many generations.
    Both(Dice, u64),
    /// Only that of the rule with these values, for so many generations.
    Follow(&'a [u8], usize),
}

/// What a walk has come to.
#[derive(Default)]
pub(super) struct Outcome {
    /// Each find, with the branch that leads to just that.
    pub finds: Vec<(Branch, Record)>,
    /// What is left, if the walk has paused.
    pub rest: Option<Branch>,
    /// How many branches were still running at the last generation that is allowed.
    pub given_up: u64,
    /// The conditions that were met while following a rule.
    pub met: Vec<usize>,
}

/// A walker for grids of any size.
pub(super) trait Walk {
    fn walk(&mut self, plan: &Plan, from: &Branch, steering: Steering)
    -> Result<Outcome, Canceled>;
}

/// The walker with the smallest grid that holds the box and all that can be born around it.
pub(super) fn walker(plan: &Plan) -> Box<dyn Walk> {
    match plan.width.max(plan.height) + 2 * plan.reach {
        ..=8 => Box::new(Walker::<1>::new(plan)),
        9..=16 => Box::new(Walker::<4>::new(plan)),
        17..=32 => Box::new(Walker::<16>::new(plan)),
        _ => Box::new(Walker::<64>::new(plan)),
    }
}

/// One generation on the way down.
struct Frame<const WORDS: usize> {
    phase: Phase<WORDS>,
    /// The cells in the first state of decay. Those in later states are found in earlier frames.
    died: Grid<WORDS>,
    /// The cells that are in the next phase under every rule, alive or decaying.
    lasting: Grid<WORDS>,
    /// Where the corner of the grid is on the plane.
    corner: [i32; 2],
    /// The sides that have moved out in every generation so far.
    advanced: Sides,
    /// The width and height of its box.
    size: [i32; 2],
    /// Where this generation's groups end in [`Walker::groups`].
    end: usize,
}

/// A condition that has been given a value.
struct Decision<const WORDS: usize> {
    /// How many frames there were.
    depth: usize,
    /// The live cells of the next phase, as far as they were known before it.
    before: Grid<WORDS>,
    /// `None` if only one value fit the box.
    fork: Option<Fork>,
}

struct Walker<const WORDS: usize> {
    surveyor: Surveyor<WORDS>,
    /// The value of each condition.
    values: Vec<Value>,
    background: Background,
    frames: Vec<Frame<WORDS>>,
    /// Frame by frame, the groups whose conditions were met for the first time. After them comes spare room.
    groups: Vec<Group<WORDS>>,
    /// By hash, the generation in which a phase was last entered, in whichever branch.
    seen: Box<[u32; 1 << SEEN_BITS]>,
    /// One for each of those groups, as far as they have been decided.
    decisions: Vec<Decision<WORDS>>,
    /// The cells of the start in each state of decay.
    ages: Vec<Grid<WORDS>>,
}

/// What a new phase turns out to be.
enum Arrival<const WORDS: usize> {
    Goal,
    DeadEnd,
    /// These cells of the phase after it are live under the conditions so far.
    Onward(Grid<WORDS>),
}

impl<const WORDS: usize> Walk for Walker<WORDS> {
    fn walk(
        &mut self,
        plan: &Plan,
        from: &Branch,
        mut steering: Steering,
    ) -> Result<Outcome, Canceled> {
        let (mut outcome, mut retraced) = (Outcome::default(), from.forks.iter().copied());
        let last = match steering {
            Steering::Follow(_, generations) => generations,
            Steering::Both(..) => plan.max_generations,
        };
        let goal = plan.goal().phase::<WORDS>(plan.reach);
        let (mut generations, mut retracing) = (0, 0);
        let mut arrival = self.begin(plan, from.root);
        'walk: loop {
            let mut onward = None;
            match arrival {
                Arrival::Onward(_) if self.frames.len() > last => outcome.given_up += 1,
                Arrival::Onward(next) => onward = Some(next).filter(|&next| self.fits(plan, next)),
                Arrival::Goal => {
                    outcome.finds.push((self.branch(from.root, false), self.record(plan)))
                }
                Arrival::DeadEnd => {}
            }
            if onward.is_none() && matches!(steering, Steering::Both(..)) {
                onward = self.go_back();
            }
            let Some(mut next) = onward else { break };
            let adding = !self.is_inverted(plan, self.frames.len());
            for group in self.decisions.len()..self.frames[self.frames.len() - 1].end {
                let Group { condition, cells } = self.groups[group];
                let fork = match &mut steering {
                    Steering::Follow(rule, _) => {
                        Some(Fork { is_on: rule[condition] != 0, is_open: false })
                    }
                    _ if !self.fits(plan, next | cells) => None,
                    Steering::Both(dice, budget) => match retraced.next() {
                        Some(fork) => {
                            retracing = generations;
                            Some(fork)
                        }
                        None if generations - retracing >= *budget => {
                            outcome.rest = Some(self.branch(from.root, true));
                            break 'walk;
                        }
                        None => Some(Fork { is_on: dice.flip(), is_open: true }),
                    },
                };
                let is_on = fork.map_or(!adding, |fork| fork.is_on);
                self.decisions.push(Decision { depth: self.frames.len(), before: next, fork });
                self.values[condition] = Value::of(is_on);
                if is_on == adding {
                    next = next | cells;
                }
            }
            generations += 1;
            if generations % POLL == 0 {
                Cancel::poll()?;
            }
            arrival = match steering {
                Steering::Follow(..) if !self.fits(plan, next) => Arrival::DeadEnd,
                _ => self.step(plan, &goal, next),
            };
        }
        if let Steering::Follow(..) = steering {
            outcome.met =
                self.groups[..self.decisions.len()].iter().map(|group| group.condition).collect();
        }
        Ok(outcome)
    }
}

impl<const WORDS: usize> Walker<WORDS> {
    fn new(plan: &Plan) -> Self {
        let (surveyor, values, frames, groups, decisions) = Default::default();
        let ages = (2..plan.states)
            .map(|state| plan.start.grid(plan.reach, |it| usize::from(it) == state));
        let background = Background::Dead;
        Walker {
            surveyor,
            values,
            background,
            frames,
            groups,
            seen: Box::new([0; _]),
            decisions,
            ages: ages.collect(),
        }
    }

    /// Starts afresh at generation 0.
    fn begin(&mut self, plan: &Plan, root: u8) -> Arrival<WORDS> {
        let root = &plan.roots[usize::from(root)];
        self.values.clone_from(&root.values);
        self.background = root.background;
        self.frames.clear();
        self.seen.fill(0);
        self.decisions.clear();
        let phase =
            Phase { is_inverted: self.is_inverted(plan, 0), ..plan.start.phase(plan.reach) };
        let died = self.ages.first().copied().unwrap_or(Grid::EMPTY);
        let Bounds { width, height, .. } = phase.cells.bounds();
        let (lasting, corner, advanced) = (Grid::EMPTY, [0, 0], 0b1111);
        self.frames.push(Frame {
            phase,
            died,
            lasting,
            corner,
            advanced,
            size: [width, height],
            end: 0,
        });
        self.look_ahead(plan, 0)
    }

    /// Whether the background is alive so many generations after the start.
    #[inline]
    fn is_inverted(&self, plan: &Plan, generation: usize) -> bool {
        plan.start.is_inverted(self.background, generation)
    }

    /// Whether the next phase is within the limits if it has these `live` cells.
    #[inline(always)]
    fn fits(&self, plan: &Plan, live: Grid<WORDS>) -> bool {
        let cells = live | self.frames[self.frames.len() - 1].lasting;
        let bounds = cells.bounds();
        bounds.width <= plan.width
            && bounds.height <= plan.height
            && plan.max_population.is_none_or(|most| cells.population() <= most)
    }

    /// Undoes decisions up to the latest open fork, and takes its other side. That gives the live cells of the
    /// next phase so far, unless there is no such fork.
    #[inline(always)]
    fn go_back(&mut self) -> Option<Grid<WORDS>> {
        loop {
            let Group { condition, cells } = self.groups[self.decisions.len().checked_sub(1)?];
            let decision = self.decisions.last_mut()?;
            if let Some(fork @ Fork { is_open: true, .. }) = &mut decision.fork {
                *fork = Fork { is_on: !fork.is_on, is_open: false };
                self.values[condition] = Value::of(fork.is_on);
                self.frames.truncate(decision.depth);
                let frame = &self.frames[decision.depth - 1];
                let will_invert =
                    frame.phase.is_inverted != (self.background == Background::Strobing);
                return Some(if fork.is_on == will_invert {
                    decision.before
                } else {
                    decision.before | cells
                });
            }
            self.values[condition] = Value::Free;
            self.decisions.pop();
        }
    }

    /// Goes on to the phase that has these `live` cells.
    #[inline(always)]
    fn step(&mut self, plan: &Plan, goal: &Phase<WORDS>, live: Grid<WORDS>) -> Arrival<WORDS> {
        let now = self.frames.len();
        let last = &self.frames[now - 1];
        let cells = live | last.lasting;
        let Bounds { x, y, width, height } = cells.bounds();
        let [x, y] = [plan.reach - x, plan.reach - y];
        let advanced = sides([x > 0, y > 0, width - x > last.size[0], height - y > last.size[1]]);
        let first_group = last.end;
        let (cells, is_inverted) = (cells.shift(x, y), self.is_inverted(plan, now));
        let (live, died) = match plan.states {
            2 => (cells, Grid::EMPTY),
            _ => (live.shift(x, y), (last.phase.live & !live).shift(x, y)),
        };
        let phase = Phase { cells, live, is_inverted };
        let (corner, advanced) =
            ([last.corner[0] - x, last.corner[1] - y], last.advanced & advanced);
        self.frames.push(Frame {
            phase,
            died,
            lasting: Grid::EMPTY,
            corner,
            advanced,
            size: [width, height],
            end: 0,
        });

        if (cells, live) == (goal.cells, goal.live) && self.is_like(plan, plan.goal()) {
            return Arrival::Goal;
        }
        let is_repeat = |then: usize| {
            self.frames[then].phase == phase
                && (3..plan.states)
                    .all(|state| self.decaying(now, state) == self.decaying(then, state))
        };
        let slot = (cells.fingerprint() >> (64 - SEEN_BITS)) as usize ^ usize::from(is_inverted);
        let (seen, landmark) = (self.seen[slot] as usize, now.next_power_of_two() / 2);
        if width == 0 || is_repeat(seen.min(now - 1)) || is_repeat(landmark) {
            return Arrival::DeadEnd;
        }
        self.seen[slot] = now as u32;
        self.look_ahead(plan, first_group)
    }

    /// Whether the latest phase, which has the cells of `goal`, also has its background and states of decay.
    fn is_like(&self, plan: &Plan, goal: &Outline) -> bool {
        let now = self.frames.len() - 1;
        let has = |state: usize| {
            self.decaying(now, state) == goal.grid(plan.reach, |it| usize::from(it) == state)
        };
        (goal.cells.is_empty()
            || self.is_inverted(plan, now) == goal.is_inverted(self.background, 0))
            && (3..plan.states).all(has)
    }

    /// Sorts the cells around the latest phase into those that will live, and groups that are yet to be decided.
    /// Those are added at `end`.
    #[inline(always)]
    fn look_ahead(&mut self, plan: &Plan, mut end: usize) -> Arrival<WORDS> {
        let now = self.frames.len() - 1;
        let adding = Value::of(!self.is_inverted(plan, now + 1));
        if plan.states > 2 {
            self.frames[now].lasting =
                self.frames[now].phase.cells & !self.decaying(now, plan.states - 1);
        }
        let frame = &mut self.frames[now];
        let (signs, groups) = self.surveyor.survey(&frame.phase, plan);
        if signs.is_too_symmetric
            || self.background == Background::Dead
                && plan.dead_ends.runs_away(&signs, &self.values, frame.advanced)
        {
            return Arrival::DeadEnd;
        }
        if self.groups.len() < end + groups.len() {
            self.groups.resize(end + groups.len(), Group { condition: 0, cells: Grid::EMPTY });
        }
        // The values are random, so this has no branches: each group is copied, and kept only if it is free.
        let (mut next, values, kept) = (Grid::EMPTY, &self.values[..], &mut self.groups[..]);
        for group in groups {
            let value = values[group.condition];
            next = next | select_unpredictable(value == adding, group.cells, Grid::EMPTY);
            if WORDS == 1 || value == Value::Free {
                kept[end] = *group;
            }
            end += usize::from(value == Value::Free);
        }
        frame.end = end;
        Arrival::Onward(next)
    }

    /// The cells of a generation that are in a `state` of decay. They are those that died so long before.
    fn decaying(&self, generation: usize, state: usize) -> Grid<WORDS> {
        let age = state - 2;
        let (cells, then) = match generation.checked_sub(age) {
            Some(then) => (&self.frames[then].died, then),
            None => (&self.ages[age - generation], 0),
        };
        let ([x, y], [to_x, to_y]) = (self.frames[then].corner, self.frames[generation].corner);
        cells.shift(x - to_x, y - to_y)
    }

    /// The way down to here, with its open forks or without.
    fn branch(&self, root: u8, keeps_open: bool) -> Branch {
        let close = |fork: Fork| Fork { is_open: fork.is_open && keeps_open, ..fork };
        let mut forks = Vec::with_capacity(self.decisions.len());
        forks.extend(self.decisions.iter().filter_map(|decision| decision.fork.map(close)));
        Branch { root, forks }
    }

    /// The record of the goal, which has just been reached.
    #[inline(never)]
    fn record(&self, plan: &Plan) -> Record {
        let now = self.frames.len() - 1;
        let population = |generation: &usize| self.frames[*generation].phase.cells.population();
        let min_population = (0..now).map(|generation| population(&generation)).min().unwrap_or(0);
        // RLE starts at generation 0, so under a strobing rule it cannot hold an odd phase.
        let is_writable = |generation: &usize| {
            self.background != Background::Strobing || !self.is_inverted(plan, *generation)
        };
        let shown = match plan.target {
            None => (0..now).filter(is_writable).min_by_key(population).unwrap_or(0),
            Some(_) => 0,
        };
        let [dx, dy] = self.frames[now].corner.map(i64::from);
        let shift = Some(Point::new(dx, dy)).filter(|_| population(&now) > 0);
        Record::new(
            plan,
            &self.values,
            (shift, now as u64),
            min_population,
            self.cells(plan, shown),
        )
    }

    /// The cells of a generation in reading order, with the corner of their box at the origin.
    fn cells(&self, plan: &Plan, generation: usize) -> Vec<Cell> {
        let margin = Point::new(plan.reach.into(), plan.reach.into());
        let state = |at: Point| {
            (2..plan.states).find(|&state| self.decaying(generation, state).contains(at))
        };
        let grid = &self.frames[generation].phase.cells;
        let mut cells = Vec::with_capacity(grid.population() as usize);
        grid.cells().for_each(|at| cells.push((at - margin, state(at).unwrap_or(1) as State)));
        cells
    }
}
