//! Space-time diagrams: the generations of a line, one below the other.
//!
//! The rows are stacked into an ordinary pattern, which is then drawn like any other. It holds true
//! states, so a background that is alive shows as such, in all the columns that a camera sees.

use cellarium_core::pattern::PatternBuilder;
use cellarium_core::rule::exchange;
use cellarium_core::{
    Automaton, BigInt, BigUint, Bounds, Pattern, Point, Rect, Snapshot, State, topology,
};
use cellarium_engine::World;
use num_traits::ToPrimitive;

use crate::camera::Camera;
use crate::density::Shading;
use crate::error::{Result, refuse};
use crate::stage::{Subject, rasterize_from};
use crate::text::count;

/// The most cells in a diagram. It allows 10,000 generations of Rule 30, in about 70 MB.
pub(crate) const MAX_CELLS: u64 = 1 << 28;
/// The most rows in a diagram, each of which takes a step of the engine.
const MAX_ROWS: u64 = 1 << 20;

/// The row that holds the cells, if they are a single line under a line rule. An empty line is at 0.
pub fn line_of(snapshot: &Snapshot) -> Option<BigInt> {
    let Snapshot { automaton, pattern, .. } = snapshot;
    let has_several_rows = automaton.topology().size().height.is_some_and(|rows| rows > 1);
    if automaton.rule().lattice().geometry().dimensions > 1 || has_several_rows {
        return None;
    }
    match pattern.bounds() {
        Some(bounds) => (bounds.height == 1u8.into()).then_some(bounds.y),
        None => Some(BigInt::ZERO),
    }
}

/// A diagram, as something to draw.
pub struct SpaceTime {
    automaton: Automaton,
    cells: Pattern,
}

impl Subject for SpaceTime {
    const SHADING: Shading = Shading::Absolute;

    fn automaton(&self) -> &Automaton {
        &self.automaton
    }

    fn pattern(&self) -> Pattern {
        self.cells.clone()
    }

    fn rasterize(&self, view: Rect, states: &mut [State]) {
        self.cells.rasterize(view, states);
    }

    fn grid(&self) -> topology::Size {
        topology::Size { height: None, ..self.automaton.topology().size() }
    }
}

/// A diagram in the making.
pub struct Stack {
    automaton: Automaton,
    /// The row that holds the line's cells in every generation.
    line: BigInt,
    /// The diagram's first column.
    left: BigInt,
    /// One row's states.
    states: Vec<State>,
    cells: PatternBuilder,
}

impl Stack {
    /// A diagram of the columns of `view`, unless so many `rows` of them would be too large.
    pub fn new(automaton: &Automaton, line: BigInt, view: &Bounds, rows: &BigInt) -> Result<Stack> {
        let (mut left, mut right) = (view.x.clone(), view.right());
        let grid = automaton.topology().size();
        if grid.width.is_some() {
            (left, right) = (left.max(grid.rect().x.into()), right.min(grid.rect().right().into()));
        }
        let width = (right - &left).max(BigInt::ZERO);
        check_size(&width, rows)?;
        let states = vec![0; width.to_usize().unwrap_or(0)];
        Ok(Stack { automaton: automaton.clone(), line, left, states, cells: Default::default() })
    }

    /// Makes the line, as it is in some `generation`, a `row` of the diagram.
    pub fn add(&mut self, row: i64, subject: &impl Subject, generation: &BigUint) {
        let columns = Rect::new(0, 0, self.states.len() as i64, 1);
        self.states.fill(0);
        rasterize_from(subject, (&self.left, &self.line), columns, &mut self.states);
        let background = subject.automaton().rule().background_at(generation);
        if background != 0 {
            self.states.iter_mut().for_each(|state| *state = exchange(*state, background));
        }
        self.cells.states(Point::new(0, row), &self.states);
    }

    /// The diagram, with its row 0 at `y`.
    pub fn finish(self, y: BigInt) -> SpaceTime {
        SpaceTime { automaton: self.automaton, cells: self.cells.finish().shift(self.left, y) }
    }
}

/// Fails if a diagram of this size would take too much memory or time.
pub(crate) fn check_size(columns: &BigInt, rows: &BigInt) -> Result {
    let advice = "give fewer --generations, or choose a part with --start or --viewport";
    let shown = |number: &BigInt| count(number.magnitude());
    if *rows > MAX_ROWS.into() {
        let (rows, most) = (shown(rows), count(&MAX_ROWS.into()));
        refuse!("the space-time diagram would have {rows} rows, and the limit is {most}; {advice}");
    }
    if columns * rows.max(&1.into()) > MAX_CELLS.into() {
        refuse!(
            "the space-time diagram would be at least {} by {} cells, and the limit is {} million \
             in all; {advice}",
            shown(columns),
            shown(rows),
            MAX_CELLS / 1_000_000
        );
    }
    Ok(())
}

/// Turns a frame into the diagram that starts from it. Row y of that is the line y generations on.
#[derive(Clone)]
pub(crate) struct Future {
    /// The number of rows, unless they go on as far as the camera sees.
    pub(crate) rows: Option<BigInt>,
    pub(crate) engine: cellarium_engine::Options,
}

impl Future {
    /// What `camera` sees of the diagram, and the world at its bottom row. `None` if `frame` is no line.
    pub(crate) fn of(
        &self,
        frame: &Snapshot,
        camera: &Camera,
    ) -> Result<Option<(SpaceTime, World)>> {
        let Some(line) = line_of(frame) else { return Ok(None) };
        let view = camera.seen();
        let top = camera.cell_at(Point::ORIGIN).1.max(BigInt::ZERO);
        let last_seen = camera.cell_at(Point::new(0, camera.picture().bottom() - 1)).1;
        let below_seen = last_seen + (BigInt::from(1) << camera.lens.zoom.level());
        let rows = self.rows.iter().cloned().fold(below_seen, BigInt::min) - &top;
        let mut stack = Stack::new(&frame.automaton, line, &view, &rows)?;

        let mut world = World::new(frame, &self.engine)?;
        for row in 0..rows.to_i64().unwrap_or(0) {
            self.engine.cancel.check()?;
            if row == 0 { world.advance(top.magnitude()) } else { world.step(1) }?;
            stack.add(row, &world, &world.generation());
        }
        Ok(Some((stack.finish(top), world)))
    }
}
