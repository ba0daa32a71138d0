//! Where the viewer looks.

use cellarium_core::{BigInt, Point, Rect};
use cellarium_render::Size;
use cellarium_render::live::{Area, Camera, Lens, Subject};

use super::viewer::{CLOSEST, CLOSEST_FIT, Viewer};

/// The pixels that fitting leaves below a line.
const BELOW_LINE: i64 = 2;

impl Viewer {
    /// While following, keeps the whole pattern in view.
    pub fn keep_up(&mut self) {
        let Some(area) = self.follows.then(|| self.timeline.world.area()).flatten() else { return };
        if !self.camera.holds(&area) {
            self.aim(self.camera.lens, &area);
        }
    }

    /// Takes on the screen's size in pixels.
    pub fn resize(&mut self, size: Size) {
        if self.camera.size != size {
            self.camera.resize(size);
            if self.is_fitted { self.fit() } else { self.align() }
        }
    }

    /// Shows the whole pattern, or the whole of a small grid.
    pub fn fit(&mut self) {
        let (lattice, size) = (self.automaton().rule().lattice(), self.camera.size);
        let lens = Lens { lattice, zoom: CLOSEST_FIT };
        let grid = self.automaton().topology().size();
        let grid = grid.is_finite().then(|| Area::around(&grid.rect().into(), lattice));
        let small_grid = grid.filter(|grid| lens.fitting(grid, size).zoom.level() == 0);
        let area = small_grid.or_else(|| self.timeline.world.area()).unwrap_or_else(Area::origin);
        self.aim(lens, &area);
        self.is_fitted = true;
    }

    /// Centers on `area`, halving the scale of `lens` until it fits. A line goes to the bottom.
    fn aim(&mut self, mut lens: Lens, area: &Area) {
        let fitting = lens.fitting(area, self.camera.size).zoom;
        while lens.zoom > fitting {
            lens.zoom = lens.zoom.halved();
        }
        self.camera = Camera::centered(lens, self.camera.size, area).sharpened();
        if let Some(row) = self.line_pixels() {
            let bottom = self.camera.picture().bottom() - BELOW_LINE;
            self.camera.pan(Point::new(0, row.bottom() - bottom));
        }
        self.align();
    }

    /// Puts cells on whole characters, so that the mouse can point at each.
    fn align(&mut self) {
        let (x, y) = self.camera.cell_at(Point::ORIGIN);
        self.camera.pan(Point::new(0, self.cell_pixels(x, y).y & 1));
    }

    /// The pixels of a cell's column and row.
    pub fn cell_pixels(&self, x: BigInt, y: BigInt) -> Rect {
        self.camera.locate(&Area::cell(&x, &y, self.camera.lens.lattice))
    }

    /// The pixels of a line's present row, if there is one.
    fn line_pixels(&self) -> Option<Rect> {
        let row = self.cell_pixels(BigInt::ZERO, self.line()?.clone());
        Some(Rect { x: 0, width: self.camera.picture().width, ..row })
    }

    pub fn pan(&mut self, pixels: Point) {
        self.camera.pan(pixels);
        (self.is_fitted, self.follows) = (false, false);
    }

    /// Zooms in or out about a pixel, or else about the cursor, a line or the middle.
    pub fn zoom(&mut self, closer: bool, about: Option<Point>) {
        let zoom = self.camera.lens.zoom;
        let picture = self.camera.picture();
        let line = self.line_pixels().and_then(|row| row.intersection(picture));
        let place = self.cursor_pixels().or(line).unwrap_or(picture);
        let about = about.unwrap_or(middle(place));
        self.camera
            .zoom_about(about, if closer { zoom.doubled().min(CLOSEST) } else { zoom.halved() });
        self.align();
        self.is_fitted = false;
    }
}

pub fn middle(rect: Rect) -> Point {
    Point::new(rect.x + rect.width / 2, rect.y + rect.height / 2)
}
