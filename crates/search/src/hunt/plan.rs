//! The tree that a hunt searches: its rules, its limits and its goal, all checked.

use cellarium_core::rule::Background;
use cellarium_core::{Cell, Lattice, Point, Rule, Snapshot, State, Transform};
use cellarium_io::{Library, Overrides};
use cellarium_notation::pattern::rle;
use cellarium_notation::rule::space::{Deciding, Space, Values};
use serde_json::{Map, json};

use super::Options;
use super::branch::Branch;
use super::dead_ends::DeadEnds;
use super::grid::Grid;
use super::survey::Phase;
use super::walk::{Steering, walker};
use crate::error::{Error, Result, count, refusal};
use crate::rule_space;

/// The side of the largest grid. It holds the box and, on each side, the rule's range.
const MAX_SIDE: i32 = 64;

/// What is known of a condition in some branch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Value {
    Off,
    On,
    Free,
}

impl Value {
    #[inline]
    pub fn of(is_on: bool) -> Value {
        if is_on { Value::On } else { Value::Off }
    }
}

/// The top of a tree: rules in which empty space does the same.
#[derive(Clone, Debug)]
pub(super) struct Root {
    pub background: Background,
    pub values: Vec<Value>,
}

/// A pattern that fits the box, with the corner of its own box at the origin.
#[derive(Clone, Debug)]
pub(super) struct Outline {
    pub cells: Vec<Cell>,
    /// Whether its generation is odd, which matters under a strobing rule.
    pub is_odd: bool,
}

impl Outline {
    fn new(
        what: &str,
        snapshot: &Snapshot,
        [width, height]: [i32; 2],
        rule: &Rule,
    ) -> Result<Outline> {
        let (pattern, is_odd) = (snapshot.pattern.at_origin(), snapshot.generation.bit(0));
        if let Some(own) = pattern.bounds()
            && (own.width > (width as u32).into() || own.height > (height as u32).into())
        {
            let size = format!("{}x{}", own.width, own.height);
            let cause =
                format!("the {what} is {size}, and does not fit the box of {width}x{height}");
            return Err(refusal(cause, "give a larger box"));
        }
        let automaton = cellarium_core::Automaton::from(rule.clone());
        automaton.check_state(pattern.max_state()).map_err(cellarium_engine::Error::from)?;
        let cells = pattern.cells().expect("the box is small").collect();
        Ok(Outline { cells, is_odd })
    }

    /// The cells whose states are `wanted`, at `margin` from the edges of a grid.
    pub fn grid<const WORDS: usize>(
        &self,
        margin: i32,
        wanted: impl Fn(State) -> bool,
    ) -> Grid<WORDS> {
        let corner = Point::new(margin.into(), margin.into());
        Grid::of(self.cells.iter().filter(|cell| wanted(cell.1)).map(|cell| cell.0 + corner))
    }

    /// The pattern on a dead background.
    pub fn phase<const WORDS: usize>(&self, margin: i32) -> Phase<WORDS> {
        let (cells, live) = (self.grid(margin, |_| true), self.grid(margin, |state| state == 1));
        Phase { cells, live, is_inverted: false }
    }

    /// Whether the `background` is alive so many `generations` after this pattern's.
    #[inline]
    pub fn is_inverted(&self, background: Background, generations: usize) -> bool {
        background == Background::Alive
            || background == Background::Strobing && self.is_odd != (generations % 2 == 1)
    }
}

#[derive(Debug)]
pub(super) struct Plan {
    pub space: Space,
    pub lattice: Lattice,
    pub deciding: Deciding,
    pub states: usize,
    /// How far away the cells are that decide a cell's future.
    pub reach: i32,
    /// The symmetries that every rule of the space has.
    pub symmetries: Vec<Transform>,
    pub roots: Vec<Root>,
    pub width: i32,
    pub height: i32,
    pub max_population: Option<u32>,
    pub max_generations: usize,
    pub start: Outline,
    pub target: Option<Outline>,
    pub dead_ends: DeadEnds,
    /// How many conditions the space has.
    conditions: usize,
}

impl Plan {
    pub fn new(library: &Library, start: &Snapshot, options: &Options) -> Result<Plan> {
        let own = start.automaton.rule();
        let ends =
            options.rules.as_ref().map(|text| rule_space::ends(library, text, None)).transpose()?;
        let mut automata = ends.iter().flatten().chain([&start.automaton]);
        if let Some(bounded) = automata.find(|it| !it.topology().size().is_unbounded()) {
            let cause = format!("a hunt runs on the infinite plane, but {bounded} has edges");
            return Err(refusal(cause, "leave the grid out"));
        }
        // The pattern's own rule comes first if it has a say, and the ends of the range last.
        let has_say = options.keep > 0 || ends.is_none();
        let own_rule = Some(own).filter(|_| has_say);
        let rules: Vec<&Rule> =
            own_rule.into_iter().chain(ends.iter().flatten().map(|it| it.rule())).collect();
        let (space, values, (lattice, deciding)) = space_of(&rules, options.totalistic)?;
        let (rule, conditions) = (rules[0], values[0].len());
        let reach = reach(&deciding);
        let [width, height] = box_sides(options, reach)?;
        let symmetries = symmetries(lattice, &deciding);

        let start = Outline::new("pattern", start, [width, height], rule)?;
        if start.cells.is_empty() {
            return Err(Error::Nothing("cells in the pattern"));
        }
        let load = |text| library.load(text, &Overrides::default().with_rule(rule.clone()));
        let target = options.target.as_ref().map(load).transpose()?.map(|it| it.snapshot);
        let target = options.loaded_target.as_ref().or(target.as_ref());
        let target =
            target.map(|it| Outline::new("target", it, [width, height], rule)).transpose()?;
        let goal = target.as_ref().unwrap_or(&start);
        let dead_ends =
            DeadEnds::new((lattice, &deciding, rule.states()), &symmetries, goal, target.is_none());
        let population =
            options.max_population.map(|most| count("max_population", most)).transpose()?;
        if population.is_some_and(|most| most < start.cells.len() as u64) {
            let cause = format!("the pattern itself has {} cells", start.cells.len());
            return Err(refusal(cause, "raise --max-population"));
        }
        let generations = count("max_generations", options.max_generations)?;
        let mut plan = Plan {
            states: rule.states(),
            roots: Vec::new(),
            max_population: population.and_then(|most| most.try_into().ok()),
            max_generations: generations.try_into().unwrap_or(usize::MAX),
            space,
            lattice,
            deciding,
            reach,
            symmetries,
            width,
            height,
            start,
            target,
            dead_ends,
            conditions,
        };

        let mut allowed = vec![Value::Free; conditions];
        if let (Some([min, max]), [.., low, high]) = (&ends, &values[..]) {
            rule_space::check_order([min.rule(), max.rule()], low, high)?;
            let value =
                |(&low, &high)| if low == high { Value::of(low == 1u8) } else { Value::Free };
            allowed = low.iter().zip(high).map(value).collect();
        }
        if has_say {
            for condition in plan.kept(&values[0], options.keep)? {
                let value = Value::of(values[0][condition] == 1);
                if ![Value::Free, value].contains(&allowed[condition]) {
                    let cause =
                        format!("no rule of the range starts the pattern as {} does", own.name());
                    return Err(refusal(cause, "widen `rules`, or lower `keep`"));
                }
                allowed[condition] = value;
            }
        }
        plan.roots = plan.roots_within(allowed)?;
        Ok(plan)
    }

    /// All that decides the tree, by the name of the option that gives it.
    pub fn settings(&self) -> Map<String, serde_json::Value> {
        let pattern = |outline: &Outline| {
            let cells = rle::line_of_cells(outline.cells.iter().copied(), self.states);
            if outline.is_odd { format!("{cells} at an odd generation") } else { cells }
        };
        let range = |root: &Root| self.range(&root.values).join("..");
        let settings = [
            ("pattern", json!(pattern(&self.start))),
            ("target", json!(self.target.as_ref().map(pattern))),
            ("box", json!(format!("{}x{}", self.width, self.height))),
            ("totalistic", json!(!self.space.is_by_letter())),
            ("rules", json!(self.roots.iter().map(range).collect::<Vec<_>>().join(" "))),
            ("max_population", json!(self.max_population)),
            ("max_generations", json!(self.max_generations)),
        ];
        settings.into_iter().map(|(key, value)| (key.into(), value)).collect()
    }

    /// The smallest and the largest rule that have these `values`.
    pub fn range(&self, values: &[Value]) -> [String; 2] {
        [Value::On, Value::Free].map(|also| {
            let values = values.iter().map(|&value| u8::from(value == Value::On || value == also));
            self.space.spell(&values.collect::<Vec<_>>())
        })
    }

    /// What the pattern is to become.
    #[inline]
    pub fn goal(&self) -> &Outline {
        self.target.as_ref().unwrap_or(&self.start)
    }

    /// A condition beyond those of the space, which is always off. It is that of counts below 0.
    pub fn never(&self) -> usize {
        self.conditions
    }

    /// The condition for a cell with this count, if conditions are by [count](Deciding::Count).
    #[inline]
    pub fn by_count(&self, is_alive: bool, count: i32) -> usize {
        let first = if is_alive { 0 } else { self.conditions / 2 };
        usize::try_from(count).map_or(self.never(), |count| first + count)
    }

    /// The conditions for empty space when it is dead, and when it is alive.
    fn background_conditions(&self) -> [usize; 2] {
        match &self.deciding {
            Deciding::Square(conditions) => [0, 511].map(|square| conditions[square] as usize),
            Deciding::Count { weights, .. } => {
                [self.by_count(false, 0), self.by_count(true, weights.iter().map(|it| it.1).sum())]
            }
        }
    }

    /// A root for each thing that empty space may do, given the `allowed` values.
    fn roots_within(&self, mut allowed: Vec<Value>) -> Result<Vec<Root>> {
        use Value::{Free, Off, On};
        allowed.push(Off);
        let [empty, full] = self.background_conditions();
        if self.states > 2 && allowed[empty] != Off {
            let cause =
                "a hunt cannot search rules that have both decay and birth with no neighbors (B0)";
            return Err(refusal(cause, "leave out one of them"));
        }
        let root = |(background, needs): (Background, &[(usize, Value)])| {
            let mut values = allowed.clone();
            needs.iter().for_each(|&(condition, value)| values[condition] = value);
            let is_allowed = needs.iter().all(|&(at, value)| [Free, value].contains(&allowed[at]));
            is_allowed.then_some(Root { background, values })
        };
        let roots: [(_, &[_]); 3] = [
            (Background::Dead, &[(empty, Off)]),
            (Background::Strobing, &[(empty, On), (full, Off)]),
            (Background::Alive, &[(empty, On), (full, On)]),
        ];
        Ok(roots.into_iter().filter_map(root).collect())
    }

    /// The conditions that decide the background and the first `generations` under the rule of these `values`.
    fn kept(&mut self, values: &[u8], generations: u64) -> Result<Vec<usize>> {
        let [empty, full] = self.background_conditions();
        let mut kept = if values[empty] == 0 { vec![empty] } else { vec![empty, full] };
        kept.retain(|&condition| condition != self.never());
        let mut allowed = vec![Value::Free; self.conditions];
        kept.iter().for_each(|&condition| allowed[condition] = Value::of(values[condition] == 1));
        self.roots = self.roots_within(allowed)?;
        let generations = self.max_generations.min(generations.try_into().unwrap_or(usize::MAX));
        let top = Branch { root: 0, forks: Vec::new() };
        kept.extend(walker(self).walk(self, &top, Steering::Follow(values, generations))?.met);
        Ok(kept)
    }
}

/// The space that holds `rules`, their values in it, and how its conditions apply.
fn space_of(
    rules: &[&Rule],
    totalistic: bool,
) -> Result<(Space, Vec<Values>, (Lattice, Deciding))> {
    let is_searchable =
        |rule: &Rule| Space::of(&[rule], false).is_ok_and(|it| it.0.deciding().is_some());
    let unsearchable = |rule: &Rule| {
        refusal(
            format!("a hunt cannot search rules like {}", rule.name()),
            "use a Life-like, isotropic, Generations or HROT rule on squares or hexagons",
        )
    };
    if let Some(rule) = rules.iter().find(|rule| !is_searchable(rule)) {
        return Err(unsearchable(rule));
    }
    let (space, values) = Space::of(rules, !totalistic)?;
    if totalistic && space.is_by_letter() {
        return Err(refusal(
            "a hunt that is `totalistic` takes no rules with letters",
            "leave out one or the other",
        ));
    }
    let deciding = space.deciding().ok_or_else(|| unsearchable(rules[0]))?;
    Ok((space, values, deciding))
}

fn box_sides(options: &Options, reach: i32) -> Result<[i32; 2]> {
    let size =
        options.box_size.ok_or_else(|| refusal("a hunt needs a `box`", "give one like 5x5"))?;
    let (text, most) = (size.to_string(), MAX_SIDE - 2 * reach);
    let side = |side: &str| side.parse().ok().filter(|&side| side <= most);
    let sides =
        text.split_once('x').and_then(|(width, height)| Some([side(width)?, side(height)?]));
    sides.ok_or_else(|| {
        let cause = format!("a box of {size} is too large at range {reach}");
        refusal(cause, format!("a side and twice the range may add up to {MAX_SIDE}"))
    })
}

fn reach(deciding: &Deciding) -> i32 {
    match deciding {
        Deciding::Square(_) => 1,
        Deciding::Count { weights, .. } => {
            weights.iter().map(|it| it.0.reach() as i32).fold(1, i32::max)
        }
    }
}

fn symmetries(lattice: Lattice, deciding: &Deciding) -> Vec<Transform> {
    let mut symmetries = lattice.symmetries();
    if let Deciding::Count { weights, .. } = deciding {
        let turned = |turn: Transform| {
            let counted = weights.iter().filter(|it| it.1 != 0);
            counted
                .map(|&(at, weight)| (turn.apply(at), weight))
                .collect::<std::collections::BTreeSet<_>>()
        };
        let own = turned(Transform::IDENTITY);
        symmetries.retain(|&turn| turned(turn) == own);
    }
    symmetries
}
