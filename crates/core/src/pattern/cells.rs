//! Reading a pattern's cells.

use num_bigint::BigInt;

use super::{Block, Node, Pattern, TooFar};
use crate::{Cell, Point, Rect, State};

/// Non-empty squares of one level that stand side by side, from left to right.
struct Band {
    y: i64,
    level: u32,
    squares: Vec<(i64, Node)>,
}

impl Pattern {
    /// The non-zero cells in reading order. They are found as they are asked for, so check the
    /// [`population`](Pattern::population) before collecting them.
    pub fn cells(&self) -> Result<impl Iterator<Item = Cell> + '_, TooFar> {
        Ok(self.bands()?.flat_map(move |band| {
            let squares: std::rc::Rc<[(i64, Node)]> = band.squares.into();
            (0..8).flat_map(move |row| {
                let squares = squares.clone();
                (0..squares.len()).flat_map(move |index| {
                    let (x, node) = squares[index];
                    let cells = self.tree.block(node).cells_at(0xff << (8 * row));
                    cells.map(move |(at, state)| (Point::new(x, band.y) + at, state))
                })
            })
        }))
    }

    /// The non-empty blocks with their top-left cells, in reading order.
    #[doc(hidden)]
    pub fn blocks(&self) -> Result<impl Iterator<Item = (Point, Block)> + '_, TooFar> {
        Ok(self.bands()?.flat_map(move |band| {
            let placed = move |(x, node)| (Point::new(x, band.y), self.tree.block(node));
            band.squares.into_iter().map(placed)
        }))
    }

    /// The rows of blocks, from the top down, found by halving taller bands.
    fn bands(&self) -> Result<impl Iterator<Item = Band> + '_, TooFar> {
        let mut pending = Vec::new();
        if !self.is_empty() {
            let word = |value: &BigInt| i64::try_from(value).ok().filter(|_| self.level < 63);
            let (x, y) = word(&self.x).zip(word(&self.y)).ok_or(TooFar)?;
            if Point::new(x, y).reach() + (1 << self.level) > Point::LIMIT as u64 {
                self.bounds().and_then(|bounds| bounds.to_rect()).ok_or(TooFar)?;
            }
            pending.push(Band { y, level: self.level, squares: vec![(x, self.root)] });
        }
        Ok(std::iter::from_fn(move || {
            loop {
                let band = pending.pop()?;
                if band.level == Block::LEVEL {
                    return Some(band);
                }
                let (level, side) = (band.level - 1, 1 << (band.level - 1));
                for (first, y) in [(2, band.y + side), (0, band.y)] {
                    let mut squares = Vec::with_capacity(2 * band.squares.len());
                    for &(x, node) in &band.squares {
                        let children = self.tree.children(node);
                        squares.extend([(x, children[first]), (x + side, children[first + 1])]);
                    }
                    squares.retain(|&(_, node)| node != Node::EMPTY);
                    if !squares.is_empty() {
                        pending.push(Band { y, level, squares });
                    }
                }
            }
        }))
    }

    /// The state of one cell.
    pub fn get(&self, at: Point) -> State {
        let mut state = [0];
        self.rasterize(Rect::new(at.x, at.y, 1, 1), &mut state);
        state[0]
    }

    /// Fills `states` with the cells of `view`, row by row.
    ///
    /// # Panics
    ///
    /// If `states` does not have one entry for each cell of the view.
    pub fn rasterize(&self, view: Rect, states: &mut [State]) {
        assert_eq!(states.len() as i64, view.width * view.height);
        states.fill(0);
        let size = Rect::new(0, 0, view.width, view.height);
        self.paint_far(self.root, self.level, &self.x - view.x, &self.y - view.y, size, states);
    }

    /// Descends in big integers until a square is small enough for machine words.
    fn paint_far(
        &self,
        node: Node,
        level: u32,
        x: BigInt,
        y: BigInt,
        view: Rect,
        states: &mut [State],
    ) {
        let side = BigInt::from(1) << level;
        let misses =
            |start: &BigInt, length: i64| *start >= length.into() || start + &side <= BigInt::ZERO;
        if node == Node::EMPTY || misses(&x, view.width) || misses(&y, view.height) {
            return;
        }
        if let (..60, Ok(x), Ok(y)) = (level, i64::try_from(&x), i64::try_from(&y)) {
            return self.paint(node, level, Point::new(x, y), view, states);
        }
        for (quarter, child) in self.tree.children(node).into_iter().enumerate() {
            let step = |halves: usize| BigInt::from(halves) << (level - 1);
            self.paint_far(
                child,
                level - 1,
                &x + step(quarter % 2),
                &y + step(quarter / 2),
                view,
                states,
            );
        }
    }

    fn paint(&self, node: Node, level: u32, corner: Point, view: Rect, states: &mut [State]) {
        let square = Rect::new(corner.x, corner.y, 1 << level, 1 << level);
        if node == Node::EMPTY || square.intersection(view).is_none() {
            return;
        }
        if level == Block::LEVEL {
            let cells = self.tree.block(node).cells().map(|(at, state)| (corner + at, state));
            for (at, state) in cells.filter(|&(at, _)| view.contains(at)) {
                states[(at.y * view.width + at.x) as usize] = state;
            }
            return;
        }
        for (quarter, child) in (0..).zip(self.tree.children(node)) {
            let step = Point::new((quarter % 2) << (level - 1), (quarter / 2) << (level - 1));
            self.paint(child, level - 1, corner + step, view, states);
        }
    }
}
