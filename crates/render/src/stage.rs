//! The cells that a camera sees, as inks: indices into the palette.

use cellarium_core::topology::{self, Seam};
use cellarium_core::{
    Automaton, BigInt, BigUint, Bounds, Lattice, Pattern, Point, Rect, Snapshot, State,
};
use cellarium_engine::World;
use num_traits::ToPrimitive;

use crate::area::Area;
use crate::camera::{Camera, near};
use crate::density::Shading;
use crate::history::History;
use crate::lens::{Lens, Zoom};
use crate::palette::{Ink, Palette};
use crate::{Size, density};

/// What is drawn: a world as it runs, or a snapshot that needs no engine.
pub trait Subject {
    /// How it is shaded when zoomed out.
    const SHADING: Shading = Shading::Relative;

    /// The rule and the grid.
    fn automaton(&self) -> &Automaton;
    /// The cells.
    fn pattern(&self) -> Pattern;
    /// Fills `states` with the cells of `view`, row by row.
    fn rasterize(&self, view: Rect, states: &mut [State]);

    /// The number of non-zero cells.
    fn population(&self) -> BigUint {
        self.pattern().population()
    }

    /// The size of the grid, beyond which there are no cells.
    fn grid(&self) -> topology::Size {
        self.automaton().topology().size()
    }

    /// The area of the non-zero cells, if there are any.
    fn area(&self) -> Option<Area> {
        Area::of(&self.pattern(), self.automaton().rule().lattice())
    }
}

impl Subject for Snapshot {
    fn automaton(&self) -> &Automaton {
        &self.automaton
    }

    fn pattern(&self) -> Pattern {
        self.pattern.clone()
    }

    fn rasterize(&self, view: Rect, states: &mut [State]) {
        self.pattern.rasterize(view, states);
    }
}

impl Subject for World {
    fn automaton(&self) -> &Automaton {
        self.automaton()
    }

    fn pattern(&self) -> Pattern {
        self.pattern()
    }

    fn rasterize(&self, view: Rect, states: &mut [State]) {
        self.rasterize(view, states);
    }

    fn population(&self) -> BigUint {
        self.population()
    }

    fn area(&self) -> Option<Area> {
        let lattice = self.automaton().rule().lattice();
        // The bounds spare us a copy of the cells, but on hexagons they are not tight.
        match lattice.geometry().shear {
            0 => Some(Area::around(&self.bounds()?, lattice)),
            _ => Area::of(&self.pattern(), lattice),
        }
    }
}

/// An ink for each cell that covers a picture. When zoomed out, each pixel is a square cell.
#[derive(Clone, PartialEq)]
pub struct Field {
    pub(crate) lens: Lens,
    pub(crate) size: Size,
    /// Where the top-left corner of the first cell is, in pixels.
    pub(crate) corner: [f64; 2],
    pub(crate) columns: usize,
    pub(crate) inks: Vec<Ink>,
}

/// Turns one frame after another into [`Field`]s.
pub struct Stage {
    /// The colors.
    pub palette: Palette,
    /// Whether copies of a torus fill the plane, so that a camera can cross its edges.
    pub(crate) tiles_torus: bool,
    history: History,
    /// How much stronger than true the last zoomed-out frame was.
    gain: Option<f64>,
}

impl Stage {
    /// A stage that has seen no frames.
    pub fn new(palette: Palette) -> Stage {
        Stage { palette, tiles_torus: false, history: History::default(), gain: None }
    }

    /// The inks of the next frame.
    pub fn expose<S: Subject>(&mut self, subject: &S, camera: &Camera) -> Field {
        let (lens, size) = (camera.lens, camera.size);
        if lens.zoom.level() > 0 {
            let mut inks = density::shade(
                &subject.pattern(),
                camera,
                &self.palette,
                S::SHADING,
                &mut self.gain,
            );
            self.mask_pixels(subject.grid(), camera, &mut inks);
            let lens = Lens { lattice: Lattice::Square, zoom: Zoom::cell(1) };
            return Field { lens, size, corner: [0.0; 2], columns: size.width as usize, inks };
        }

        let (window, automaton) = (camera.window(), subject.automaton());
        let mut inks = vec![0; (window.width * window.height) as usize];
        let pinned = (&camera.x, &camera.y);
        let is_tiled = self.tiles_torus && automaton.topology().seam() == Seam::Periodic;
        match nearby(pinned).filter(|_| is_tiled) {
            Some(pinned) => tile(subject, window.shift(pinned), &mut inks),
            None => rasterize_from(subject, pinned, window, &mut inks),
        }
        self.color(automaton, camera, &mut inks);
        if !is_tiled {
            self.mask_cells(subject.grid(), camera, &mut inks);
        }

        let left = window.x - lens.lattice.geometry().shear * window.y / 2;
        let ([x, y], [width, height]) = (camera.corner(), lens.pitch());
        let corner = [x + left as f64 * width, y + window.y as f64 * height];
        Field { lens, size, corner, columns: window.width as usize, inks }
    }

    /// Replaces states by inks.
    fn color(&mut self, automaton: &Automaton, camera: &Camera, cells: &mut [State]) {
        let palette = &self.palette;
        if !palette.ages.is_empty() || !palette.trails.is_empty() {
            let last_living = if automaton.rule().decays() { 1 } else { State::MAX };
            self.history.color(camera, cells, last_living, palette);
        } else if automaton.rule().states() == 2 {
            let alive = palette.states[1];
            cells.iter_mut().for_each(|cell| *cell = if *cell == 0 { 0 } else { alive });
        } else {
            cells.iter_mut().for_each(|cell| *cell = palette.states[usize::from(*cell)]);
        }
    }

    /// Marks the cells of the camera's window that lie beyond the grid.
    fn mask_cells(&self, size: topology::Size, camera: &Camera, inks: &mut [Ink]) {
        let Some(grid) = grid(size, camera) else { return };
        let window = camera.window();
        let [left, right] = [grid.x.clone(), grid.right()].map(|x| near(x - &camera.x) - window.x);
        let [top, bottom] = [grid.y.clone(), grid.bottom()].map(|y| near(y - &camera.y) - window.y);
        for (y, row) in (0..).zip(inks.chunks_mut(window.width as usize)) {
            self.mask_row(row, if (top..bottom).contains(&y) { [left, right] } else { [0, 0] });
        }
    }

    /// Marks the pixels of a zoomed-out picture that lie beyond the grid.
    fn mask_pixels(&self, size: topology::Size, camera: &Camera, inks: &mut [Ink]) {
        let Some(grid) = grid(size, camera) else { return };
        let rows = camera.locate(&Area::around(&grid, camera.lens.lattice));
        for (y, row) in (0..).zip(inks.chunks_mut(camera.size.width as usize)) {
            let (_, cells_y) = camera.cell_at(Point::new(0, y));
            let cells = Bounds { y: cells_y, height: 1u8.into(), ..grid.clone() };
            let inside = camera.locate(&Area::around(&cells, camera.lens.lattice));
            let crosses = (rows.y..rows.bottom()).contains(&y);
            self.mask_row(row, if crosses { [inside.x, inside.right()] } else { [0, 0] });
        }
    }

    fn mask_row(&self, row: &mut [Ink], inside: [i64; 2]) {
        let [left, right] = inside.map(|x| x.clamp(0, row.len() as i64) as usize);
        let (before, rest) = row.split_at_mut(left);
        let beyond = before.iter_mut().chain(&mut rest[right - left..]);
        beyond.filter(|ink| **ink == 0).for_each(|ink| *ink = self.palette.outside);
    }
}

/// A cell's position in machine words, if it is well within their range.
fn nearby((x, y): (&BigInt, &BigInt)) -> Option<Point> {
    Some(Point::new(x.to_i64()?, y.to_i64()?)).filter(|at| at.reach() < Point::LIMIT as u64 / 2)
}

/// Fills `states` with the cells of `view`, which is counted from an `origin` of any remoteness.
pub(crate) fn rasterize_from(
    subject: &impl Subject,
    origin: (&BigInt, &BigInt),
    view: Rect,
    states: &mut [State],
) {
    match nearby(origin) {
        Some(origin) => subject.rasterize(view.shift(origin), states),
        None => subject.pattern().shift(-origin.0, -origin.1).rasterize(view, states),
    }
}

/// The cells of a grid that has an edge. An infinite axis reaches well past what `camera` sees.
fn grid(size: topology::Size, camera: &Camera) -> Option<Bounds> {
    let mut grid = Bounds::from(size.rect());
    let reach = camera.x.magnitude() + camera.y.magnitude() + 1u8;
    let reach = reach << (camera.lens.zoom.level() + 48);
    for (side, start, length) in
        [(size.width, &mut grid.x, &mut grid.width), (size.height, &mut grid.y, &mut grid.height)]
    {
        if side.is_none() {
            (*start, *length) = (-BigInt::from(reach.clone()), &reach * 2u8);
        }
    }
    (!size.is_unbounded()).then_some(grid)
}

/// Fills `states` with the cells that the positions of `view` stand for.
fn tile(subject: &impl Subject, view: Rect, states: &mut [State]) {
    let topology = subject.automaton().topology();
    let mut sources = view.points().map(|point| topology.resolve(point)).peekable();
    let mut rest = states;
    while let Some(first) = sources.next() {
        let follows = |run: i64| first.map(|first| first + Point::new(run, 0));
        let run = (1..).find(|&run| sources.next_if_eq(&follows(run)).is_none()).unwrap_or(1);
        let (cells, after) = rest.split_at_mut(run as usize);
        if let Some(first) = first {
            subject.rasterize(Rect::new(first.x, first.y, run, 1), cells);
        }
        rest = after;
    }
}
