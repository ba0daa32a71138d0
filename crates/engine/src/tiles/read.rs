//! Reading the cells of the current generation.

use cellarium_core::pattern::{PatternBuilder, set_bits};
use cellarium_core::{Cell, Pattern, Point, Rect, State};

use super::Tiles;
use super::map::Tile;

impl Tiles {
    /// The number of non-zero cells.
    pub fn count(&self) -> u64 {
        self.map.tiles().map(|tile| self.layout.count(self.cells_of(tile))).sum()
    }

    /// The smallest rectangle that holds every non-zero cell, if there are any.
    pub fn extent(&self) -> Option<Rect> {
        self.map.tiles().fold(None, |all: Option<Rect>, tile| {
            let area = self.map.tiling.area(tile.key);
            if all.is_some_and(|all| all.union(area) == all) {
                return all;
            }
            let own = self.layout.extent(self.cells_of(tile)).map(|own| own.shift(area.corner()));
            all.into_iter().chain(own).reduce(Rect::union)
        })
    }

    /// The state of one cell.
    pub fn get(&self, at: Point) -> State {
        let key = self.map.tiling.key(at);
        let corner = self.map.tiling.area(key).corner();
        self.map
            .find(key)
            .map_or(0, |slot| self.layout.get(&self.now[self.lines(slot)], at - corner))
    }

    /// Calls `visit` for pieces of rows that together hold every non-zero cell once, in no
    /// particular order. None is empty. Bit i of plane p is bit p of the state i cells to the right of the point.
    pub fn rows(&self, mut visit: impl FnMut(Point, &[u64])) {
        self.map.tiles().for_each(|tile| self.rows_of(tile, &mut visit));
    }

    /// Like [`rows`](Tiles::rows), but only for the tiles that `area` touches.
    pub fn rows_near(&self, area: Rect, mut visit: impl FnMut(Point, &[u64])) {
        let keys = self.map.tiling.keys(area);
        if keys.width.saturating_mul(keys.height) < self.map.len() as i64 {
            let slots = keys.points().filter_map(|key| self.map.find(key));
            slots.for_each(|slot| self.rows_of(self.map.tile(slot), &mut visit));
        } else {
            let tiles = self.map.tiles().filter(|tile| keys.contains(tile.key));
            tiles.for_each(|tile| self.rows_of(tile, &mut visit));
        }
    }

    fn rows_of(&self, tile: &Tile, visit: &mut impl FnMut(Point, &[u64])) {
        let corner = self.map.tiling.area(tile.key).corner();
        self.layout.rows(self.cells_of(tile), &mut |start, planes| visit(corner + start, planes));
    }

    /// Replaces the contents of `cells` by the non-zero cells, in no particular order.
    pub fn cells(&self, cells: &mut Vec<Cell>) {
        cells.clear();
        self.rows(|start, planes| match *planes {
            // With one plane known to the compiler, there is no loop over planes for each cell.
            [only] => cells.extend(row_cells(start, &[only])),
            _ => cells.extend(row_cells(start, planes)),
        });
    }

    /// Replaces the contents of `cells` by the non-zero cells in `area`, in no particular order.
    pub fn cells_in(&self, area: Rect, cells: &mut Vec<Cell>) {
        cells.clear();
        self.rows_near(area, |start, planes| {
            cells.extend(row_cells(start, planes).filter(|&(at, _)| area.contains(at)));
        });
    }

    /// The cells as a pattern.
    pub fn pattern(&self) -> Pattern {
        let mut builder = PatternBuilder::default();
        self.rows(|start, planes| builder.row(start, planes));
        builder.finish()
    }

    pub(super) fn rasterize(&self, view: Rect, states: &mut [State]) {
        if let [state] = states {
            *state = self.get(view.corner());
            return;
        }
        states.fill(0);
        self.rows_near(view, |start, planes| {
            if (view.y..view.bottom()).contains(&start.y) {
                for (at, state) in row_cells(start, planes).filter(|&(at, _)| view.contains(at)) {
                    states[((at.y - view.y) * view.width + at.x - view.x) as usize] = state;
                }
            }
        });
    }
}

#[inline]
pub(super) fn row_cells(start: Point, planes: &[u64]) -> impl Iterator<Item = Cell> {
    set_bits(planes.iter().fold(0, |all, plane| all | plane)).map(move |bit| {
        let state =
            planes.iter().rev().fold(0, |state, plane| state << 1 | (plane >> bit & 1) as State);
        (Point::new(start.x + i64::from(bit), start.y), state)
    })
}
