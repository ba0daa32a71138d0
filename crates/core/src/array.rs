//! Cells as a plain array of true states, which is what numerical programs work with.

use num_bigint::BigUint;

use crate::pattern::PatternBuilder;
use crate::rule::exchange;
use crate::{Automaton, Bounds, Misfit, Point, Rect, Snapshot, State};

/// A rectangle of cells. Under a B0 rule it has their true states, and not their difference from
/// the background.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Array {
    /// Where the cells are.
    pub area: Rect,
    /// Their states, row by row.
    pub states: Vec<State>,
}

/// Why some cells do not make an [`Array`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say it")]
pub enum ArrayError {
    #[error("{width} by {height} cells are over the limit of {} for an array", Array::MAX_CELLS)]
    TooLarge { width: BigUint, height: BigUint },
    #[error(transparent)]
    TooFar(#[from] crate::pattern::TooFar),
}

impl Array {
    /// The most cells that an array may have.
    pub const MAX_CELLS: u64 = 1 << 28;

    /// The cells that an array covers: a finite grid whole, and otherwise these `bounds`.
    pub fn area(automaton: &Automaton, bounds: Option<Bounds>) -> Result<Rect, ArrayError> {
        let size = automaton.topology().size();
        let bounds = if size.is_finite() { Some(size.rect().into()) } else { bounds };
        match bounds.unwrap_or(Rect::default().into()) {
            Bounds { width, height, .. } if &width * &height > Array::MAX_CELLS.into() => {
                Err(ArrayError::TooLarge { width, height })
            }
            bounds => Ok(bounds.to_rect().ok_or(crate::pattern::TooFar)?),
        }
    }

    /// The array of the stored states that `rasterize` gives, amid a `background`.
    pub fn capture(area: Rect, background: State, rasterize: impl FnOnce(&mut [State])) -> Array {
        let mut states = vec![0; (area.width * area.height) as usize];
        rasterize(&mut states);
        if background != 0 {
            states.iter_mut().for_each(|state| *state = exchange(*state, background));
        }
        Array { area, states }
    }

    /// The rows, from the top down.
    pub fn rows(&self) -> std::slice::Chunks<'_, State> {
        self.states.chunks(self.area.width.max(1) as usize)
    }

    /// Where the cell `at` is among the states, if it is there.
    #[inline]
    pub fn index(&self, at: Point) -> Option<usize> {
        let Rect { x, y, width, .. } = self.area;
        self.area.contains(at).then(|| ((at.y - y) * width + at.x - x) as usize)
    }

    /// The cells under `automaton`, [placed](Snapshot::place) on its grid. On a line, one column stands for a row.
    pub fn to_snapshot(
        &self,
        automaton: Automaton,
        generation: BigUint,
    ) -> Result<Snapshot, Misfit> {
        if automaton.rule().lattice().geometry().dimensions == 1
            && self.area.width == 1
            && self.area.height > 1
        {
            let row =
                Array { area: Rect::new(0, 0, self.area.height, 1), states: self.states.clone() };
            return row.to_snapshot(automaton, generation);
        }
        let (background, mut canvas) =
            (automaton.rule().background_at(&generation), PatternBuilder::default());
        for (y, row) in (0..).zip(self.rows()) {
            let stored: Vec<State> = row.iter().map(|&it| exchange(it, background)).collect();
            canvas.states(Point::new(0, y), &stored);
        }
        Snapshot::new(automaton, canvas.finish())
            .at(generation)
            .place(self.area.width, self.area.height)
    }
}

impl Snapshot {
    /// The true state of empty space.
    pub fn background(&self) -> State {
        self.automaton.rule().background_at(&self.generation)
    }

    /// The cells of a finite grid, or else those within the bounds.
    #[doc(hidden)]
    pub fn array(&self) -> Result<Array, ArrayError> {
        let area = Array::area(&self.automaton, self.pattern.bounds())?;
        Ok(Array::capture(area, self.background(), |states| self.pattern.rasterize(area, states)))
    }

    /// Moves a rectangle of cells from the origin to the middle of a grid that has edges. One of the grid's size
    /// covers it exactly.
    #[doc(hidden)]
    pub fn place(mut self, width: i64, height: i64) -> Result<Snapshot, Misfit> {
        let size = self.automaton.topology().size();
        let grid = size.rect();
        if width > grid.width || height > grid.height {
            let (width, height) = (width.unsigned_abs().into(), height.unsigned_abs().into());
            return Err(Misfit::Size { width, height, grid: size.to_string() });
        }
        if !size.is_unbounded() {
            // Where there is room, the cells keep their phases under the rule.
            let middle = -Point::new(width / 2, height / 2);
            let phased = middle - self.automaton.rule().period().place(middle);
            let corner = if grid.contains(phased) { phased } else { middle };
            self.pattern = self.pattern.shift(corner.x, corner.y);
        }
        self.check().map(|()| self)
    }

    /// The number of cells in each true state. It is `None` for the background of an infinite grid.
    pub fn counts(&self) -> Vec<Option<BigUint>> {
        let stored = self.pattern.counts(self.automaton.rule().states());
        self.automaton.true_counts(stored, &self.generation)
    }
}

impl Automaton {
    /// What [`Snapshot::counts`] gives, from the number of cells in each stored state but 0.
    #[doc(hidden)]
    pub fn true_counts(&self, stored: Vec<BigUint>, generation: &BigUint) -> Vec<Option<BigUint>> {
        let size = self.topology().size();
        let area = size.width.zip(size.height).map(|(width, height)| BigUint::from(width) * height);
        let others: BigUint = stored[1..].iter().sum();
        let mut counts: Vec<_> = stored.into_iter().map(Some).collect();
        counts[0] = area.map(|area| others.clone().max(area) - others);
        counts.swap(0, self.rule().background_at(generation).into());
        counts
    }
}
