//! Copy plans: what a tile near a grid's edge sees beyond it.
//!
//! The topology is asked once, when the tile is made. After that its answers are runs of cells to
//! copy from other tiles, whatever the shape of the grid.

use std::sync::Arc;

use cellarium_core::pattern::TooFar;
use cellarium_core::topology::Seam;
use cellarium_core::{Automaton, Point, Rect, Topology};

use super::layout::Shape;
use super::map::TileMap;
use super::stride::lets_sleep;

/// How tiles lie on a grid. A tile's *key* is its column and row among the tiles.
pub(super) struct Tiling {
    pub topology: Arc<dyn Topology>,
    grid: Rect,
    /// The top-left cell of the tile whose key is (0, 0).
    origin: Point,
    pub seam: Seam,
    /// The layout's shape, with the stride cut down to what the seam allows.
    pub shape: Shape,
    /// How far a cell's influence reaches in one pass.
    depth: i64,
}

/// Cells in a row of one tile that stand in a row of another's window.
#[derive(Clone, Copy)]
pub(super) struct Run {
    from: (i16, i16),
    to: (i16, i16),
    pub length: u16,
}

impl Run {
    /// The column and row of the first cell in the source's window, whose rim is `rim` deep.
    #[inline(always)]
    pub(super) fn from(&self, rim: usize) -> (usize, usize) {
        (rim.wrapping_add_signed(self.from.0.into()), rim.wrapping_add_signed(self.from.1.into()))
    }

    /// Where that cell goes.
    #[inline(always)]
    pub(super) fn to(&self, rim: usize) -> (usize, usize) {
        (rim.wrapping_add_signed(self.to.0.into()), rim.wrapping_add_signed(self.to.1.into()))
    }
}

pub(super) struct Edge {
    /// The part of the window that is on the grid, counted from the tile's top-left cell.
    pub inside: Rect,
    /// The key of each tile that is seen across the edge, with the runs to copy from it.
    pub plan: Vec<(Point, Vec<Run>)>,
}

impl Edge {
    /// The plan, with slots for keys, less the tiles that do not exist.
    #[inline]
    pub(super) fn sources<'a>(
        &'a self,
        map: &'a TileMap,
    ) -> impl Iterator<Item = (usize, &'a [Run])> {
        self.plan.iter().filter_map(|(key, runs)| Some((map.find(*key)? as usize, runs.as_slice())))
    }
}

impl Tiling {
    pub(super) fn new(automaton: &Automaton, mut shape: Shape) -> Tiling {
        let topology = automaton.topology().clone();
        let size = topology.size();
        let seam = if size.is_unbounded() { Seam::Dead } else { topology.seam() };
        // Across a twisted seam, or under chance, the copies would not evolve as their originals do.
        let period = automaton.rule().period();
        if !matches!(seam, Seam::Dead | Seam::Periodic) || automaton.rule().has_chance() {
            shape.stride = 1;
        }
        shape.stride =
            (1..=shape.stride).rfind(|&stride| lets_sleep(period, stride)).unwrap_or(shape.stride);
        // Small grids take one tile, and so do small patterns around the origin.
        let origin = Point::new(
            size.width.map_or(-shape.width / 2, |_| size.corner().x),
            size.height.map_or(-shape.height / 2, |_| size.corner().y),
        );
        let depth = i64::from(shape.stride * automaton.rule().range());
        Tiling { topology, grid: size.rect(), origin, seam, shape, depth }
    }

    /// The key of the tile that owns a cell.
    #[inline]
    pub(super) fn key(&self, cell: Point) -> Point {
        let Point { x, y } = cell - self.origin;
        Point::new(x.div_euclid(self.shape.width), y.div_euclid(self.shape.height))
    }

    /// The keys of the tiles that own the cells of `area`.
    #[inline]
    pub(super) fn keys(&self, area: Rect) -> Rect {
        let (first, last) =
            (self.key(area.corner()), self.key(Point::new(area.right() - 1, area.bottom() - 1)));
        Rect::new(first.x, first.y, last.x + 1 - first.x, last.y + 1 - first.y)
    }

    /// The keys of all tiles on the grid.
    pub(super) fn all_keys(&self) -> Rect {
        self.keys(self.grid)
    }

    /// The cells of a tile, on the grid or not.
    #[inline]
    pub(super) fn area(&self, key: Point) -> Rect {
        let Shape { width, height, .. } = self.shape;
        Rect::new(key.x * width, key.y * height, width, height).shift(self.origin)
    }

    /// Fails if a tile could see where machine words end, which it would take for a wall.
    #[inline]
    pub(super) fn check_reach(&self, key: Point) -> Result<(), TooFar> {
        let seen = self.area(key).grow(self.depth);
        let farthest = seen.corner().reach().max(Point::new(seen.right(), seen.bottom()).reach());
        if farthest < Point::LIMIT as u64 { Ok(()) } else { Err(TooFar) }
    }

    /// What can affect `area` in one pass. A tile of one row sees no other rows.
    fn seen_from(&self, area: Rect) -> Rect {
        let all = area.grow(self.depth);
        if self.shape.height == 1 { Rect { y: area.y, height: 1, ..all } } else { all }
    }

    /// `None` if the tile sees nothing but the grid itself.
    pub(super) fn edge(&self, key: Point) -> Option<Edge> {
        let area = self.area(key);
        let window = self.seen_from(area);
        let inside = window.intersection(self.grid).filter(|&inside| inside != window)?;
        let mut plan: Vec<(Point, Vec<Run>)> = Vec::new();
        let seen = self.seen_from(area.intersection(self.grid)?);
        let outside = (seen.y..seen.bottom()).filter(|_| self.seam != Seam::Dead).flat_map(|y| {
            let on_grid = match (inside.y..inside.bottom()).contains(&y) {
                true => inside.x..inside.right(),
                false => seen.x..seen.x,
            };
            (seen.x..on_grid.start).chain(on_grid.end..seen.right()).map(move |x| Point::new(x, y))
        });
        for (at, cell) in outside.filter_map(|at| Some((at, self.topology.resolve(at)?))) {
            let source = self.key(cell);
            let short = |point: Point| (point.x as i16, point.y as i16);
            let (from, to) = (short(cell - self.area(source).corner()), short(at - area.corner()));
            let index = plan.iter().position(|&(key, _)| key == source).unwrap_or_else(|| {
                plan.push((source, Vec::new()));
                plan.len() - 1
            });
            let end = |start: (i16, i16), run: &Run| (start.0 + run.length as i16, start.1);
            match plan[index].1.last_mut() {
                Some(run) if end(run.from, run) == from && end(run.to, run) == to => {
                    run.length += 1
                }
                _ => plan[index].1.push(Run { from, to, length: 1 }),
            }
        }
        Some(Edge { inside: inside.shift(-area.corner()), plan })
    }
}
