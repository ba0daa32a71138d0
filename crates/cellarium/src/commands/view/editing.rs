//! Changing the cells and the rule.

use std::time::SystemTime;

use cellarium_core::rule::exchange;
use cellarium_core::{Automaton, Bounds, Pattern, Point, Rect, Snapshot, State, soup};
use cellarium_io::Library;
use cellarium_render::live::Area;

use super::framing::middle;
use super::game::side_of;
use super::viewer::{CLOSEST_FIT, Viewer};
use crate::failure::{Failure, Outcome};

/// The most cells on a side of a random fill.
const MAX_FILL: i64 = 1024;

impl Viewer {
    fn cell_at(&self, pixel: Point) -> Outcome<Point> {
        let (x, y) = self.camera.cell_at(pixel);
        let cell = Bounds { x, y, width: 1u8.into(), height: 1u8.into() }.to_rect();
        cell.map(Rect::corner)
            .ok_or(Failure::Error("this is too far from the origin to edit".into()))
    }

    /// The cell at a pixel or, if the world is a line, its present cell in that column.
    fn editable_near(&self, pixel: Point) -> Outcome<Point> {
        let cell = self.cell_at(pixel)?;
        Ok(Point { y: self.line().and_then(|y| y.try_into().ok()).unwrap_or(cell.y), ..cell })
    }

    /// Whether a cell is in the present. Those above a line are its past.
    fn is_present(&self, cell: Point) -> bool {
        self.line().is_none_or(|y| *y == cell.y.into())
    }

    /// How the world stores a state that is seen. A line is seen in true states.
    fn stored(&self, seen: State) -> State {
        let background = self.automaton().rule().background_at(&self.timeline.world.generation());
        if self.line().is_some() { exchange(seen, background) } else { seen }
    }

    fn area_of(&self, cell: Point) -> Area {
        Area::around(&Rect::new(cell.x, cell.y, 1, 1).into(), self.camera.lens.lattice)
    }

    pub fn cursor_pixels(&self) -> Option<Rect> {
        self.cursor.map(|cell| self.cell_pixels(cell.x.into(), cell.y.into()))
    }

    pub fn toggle_cursor(&mut self) -> Outcome {
        if self.cursor.take().is_none() {
            let cell = self.editable_near(middle(self.camera.picture()))?;
            self.cursor = Some(cell);
            self.camera.reveal(&self.area_of(cell));
            while self.camera.lens.zoom.level() > 0 {
                self.zoom(true, None);
            }
        }
        Ok(())
    }

    /// Moves the cursor by a cell if there is one, and otherwise the camera by an eighth.
    pub fn nudge(&mut self, direction: Point) {
        if let Some(cell) = self.cursor.map(|cell| cell + direction) {
            if self.is_present(cell) {
                self.cursor = Some(cell);
                self.camera.reveal(&self.area_of(cell));
            }
        } else {
            let Rect { width, height, .. } = self.camera.picture();
            let eighth = |side: i64| (side / 16).max(1) * 2;
            self.pan(Point::new(direction.x * eighth(width), direction.y * eighth(height)));
        }
    }

    pub fn choose_pen(&mut self, state: usize) -> Outcome {
        let states = self.automaton().rule().states();
        if state >= states {
            return Err(Failure::Error(format!("this rule has states 0 to {}", states - 1)));
        }
        self.pen = state as State;
        Ok(())
    }

    /// Puts the pen's state in a cell, or takes it out if it is there. Gives the state put in.
    pub fn flip(&mut self, cell: Point) -> Outcome<State> {
        if !self.is_present(cell) {
            return Err(Failure::Error("only the lowest row, the present, can be edited".into()));
        }
        let pen = self.stored(self.pen);
        let state = if self.timeline.world.get(cell) == pen { self.stored(0) } else { pen };
        let outside = |_| Failure::Error("that is outside the grid".into());
        self.automaton().check_cell(cell, state).map_err(outside)?;
        self.timeline.begin_edit();
        self.timeline.world.set(cell, state)?;
        (self.has_edits, self.is_playing) = (true, false);
        Ok(state)
    }

    pub fn begin_stroke(&mut self, pixel: Point) -> Outcome {
        if self.camera.lens.zoom < CLOSEST_FIT {
            return Err(Failure::Error("zoom in with + to draw with the mouse".into()));
        }
        self.stroke = Some((pixel, self.flip(self.cell_at(pixel)?)?));
        Ok(())
    }

    /// Draws on from the mouse's last pixel, leaving no gaps however fast it moved.
    pub fn continue_stroke(&mut self, to: Point) -> Outcome {
        let Some((from, state)) = self.stroke else { return Ok(()) };
        let (way, steps) = (to - from, (to - from).reach() as i64);
        for step in 1..=steps {
            let cell =
                self.editable_near(from + Point::new(way.x * step / steps, way.y * step / steps))?;
            if self.automaton().check_cell(cell, state).is_ok() {
                self.timeline.world.set(cell, state)?;
            }
        }
        self.stroke = Some((to, state));
        Ok(())
    }

    /// Puts a soup of the pen's state on the part of the grid in view, or in the middle of the view.
    /// In the two-color game it fills that player's half of it, around any cells of the other.
    pub fn fill_randomly(&mut self) -> Outcome {
        let (picture, grid) = (self.camera.picture(), self.automaton().topology().size());
        let inset = if grid.is_finite() { 0 } else { picture.height.min(picture.width) / 4 };
        let part = picture.grow(-inset);
        let corners = [part.corner(), Point::new(part.right() - 1, part.bottom() - 1)];
        let center = self.editable_near(middle(picture))?;
        let most = Rect::new(center.x, center.y, 0, 0).grow(MAX_FILL / 2);
        let seen = Rect::around([self.editable_near(corners[0])?, self.editable_near(corners[1])?]);
        let Some(rect) = seen.and_then(|seen| seen.intersection(most)?.intersection(grid.rect()))
        else {
            return Err(Failure::Error("none of the grid is in view".into()));
        };
        let (pen, cells) = (self.pen.max(1), self.timeline.world.pattern());
        let (rect, kept) = match self.game {
            Some(_) => (side_of(pen, rect), cells.map_states(|it| if it == pen { 0 } else { it })),
            None => (rect, Pattern::default()),
        };
        let seed = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos();
        let soup = soup::parse(&format!("soup:{}x{}:{seed}", rect.width, rect.height), 2)?;
        let soup = soup.at_origin().shift(rect.x, rect.y).map_states(|_| pen);
        let rest = cells.difference(&Pattern::filled(&rect.into(), 1));
        self.edit(self.automaton().clone(), rest.union(&soup).union(&kept))
    }

    pub fn clear(&mut self) -> Outcome {
        self.edit(self.automaton().clone(), Pattern::default())
    }

    /// Changes the rule, and the grid too if `text` has a suffix. States that it lacks become 1.
    pub fn change_rule(&mut self, text: &str) -> Outcome {
        let named =
            self.library.automaton(text, None).map_err(|error| Failure::Error(error.summary()))?;
        let named =
            if text.contains(':') { named } else { Library::change_rule(self.automaton(), named) };
        let states = named.rule().states();
        let cells = self.timeline.world.pattern();
        let cells = cells.map_states(|state| if usize::from(state) < states { state } else { 1 });
        self.edit(named, cells)
    }

    fn edit(&mut self, automaton: Automaton, pattern: Pattern) -> Outcome {
        let (generation, old_line) = (self.timeline.world.generation(), self.line().cloned());
        self.timeline.replace(&Snapshot::new(automaton, pattern).at(generation))?;
        self.has_edits = true;
        if self.line().is_some_and(|line| Some(line) != old_line.as_ref()) {
            self.cursor = None;
            self.fit();
        }
        self.adopt_rule()
    }
}
