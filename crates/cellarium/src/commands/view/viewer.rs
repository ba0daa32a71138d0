//! What the viewer knows and what it can do, apart from keys and screens.

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use cellarium_analysis::classify;
use cellarium_core::{Automaton, BigUint, Bounds, Pattern, Point, Rect, Snapshot, State};
use cellarium_notation::{Document, Library, soup};
use cellarium_render::live::{Area, Camera, Lens, Palette, Stage, Subject, Zoom, count};
use cellarium_render::{Options, Size, ThemeChoice};

use super::timeline::Timeline;
use crate::failure::{Failure, Outcome};

/// The closest scale, and the closest that fitting chooses.
const CLOSEST: Zoom = Zoom::cell(16);
const CLOSEST_FIT: Zoom = Zoom::cell(2);
/// The screen is drawn at most 2 to this power times a second; higher speeds take longer steps.
const FRAME_RATE: u32 = 5;
const MAX_SPEED: u32 = 1000;
/// The most cells on a side of a random fill.
const MAX_FILL: i64 = 1024;

/// What the bottom line is asking for.
#[derive(Clone, Debug, PartialEq)]
pub enum Question {
    Rule,
    Save,
    Generations,
    Overwrite(PathBuf),
    /// Whether to lose the edits and exit with this status.
    Discard(u8),
}

pub struct Viewer {
    pub timeline: Timeline,
    pub camera: Camera,
    pub stage: Stage,
    pub is_playing: bool,
    /// It runs 2 to this power generations a second.
    pub speed: u32,
    pub follows: bool,
    /// The state that is drawn.
    pub pen: State,
    /// The cell that the keys draw in, while they do.
    pub cursor: Option<Point>,
    /// The mouse's last pixel while a button is down, and the state that it is drawing.
    pub stroke: Option<(Point, State)>,
    pub question: Option<(Question, String)>,
    pub message: Option<String>,
    pub shows_help: bool,
    pub has_edits: bool,
    pub exit: Option<u8>,
    /// Whether the user has left the camera where fitting put it.
    is_fitted: bool,
    saved_as: Option<PathBuf>,
    document: Document,
    library: Library,
    look: Options,
}

impl Viewer {
    pub fn new(
        document: Document,
        library: Library,
        mut look: Options,
        engine: cellarium_engine::Options,
    ) -> Outcome<Viewer> {
        look.theme.get_or_insert(ThemeChoice::Named("dark".into()));
        let start = &document.snapshot;
        let lens = Lens { lattice: start.automaton.rule().lattice(), zoom: CLOSEST_FIT };
        Ok(Viewer {
            timeline: Timeline::new(start, engine)?,
            camera: Camera::centered(lens, Size { width: 1, height: 1 }, &Area::origin()),
            stage: stage(&start.automaton, &look)?,
            is_playing: false,
            speed: 4,
            follows: false,
            pen: 1,
            cursor: None,
            stroke: None,
            question: None,
            message: None,
            shows_help: false,
            has_edits: false,
            exit: None,
            is_fitted: true,
            saved_as: None,
            document,
            library,
            look,
        })
    }

    pub fn automaton(&self) -> &Automaton {
        self.timeline.world.automaton()
    }

    /// Does something, and if it fails, pauses and says why.
    pub fn attempt(&mut self, action: impl FnOnce(&mut Viewer) -> Outcome) {
        if let Err(Failure::Error(message) | Failure::Usage(message)) = action(self) {
            self.message = message.lines().next().map(String::from);
            self.is_playing = false;
        }
    }

    /// The time from one step to the next while playing.
    pub fn interval(&self) -> Duration {
        Duration::from_secs(1) / (1 << self.speed.min(FRAME_RATE))
    }

    fn stride(&self) -> BigUint {
        BigUint::from(1u8) << self.speed.saturating_sub(FRAME_RATE)
    }

    pub fn change_speed(&mut self, change: i32) {
        self.speed = self.speed.saturating_add_signed(change).min(MAX_SPEED);
    }

    pub fn step(&mut self) -> Outcome {
        self.advance(&self.stride())
    }

    pub fn advance(&mut self, generations: &BigUint) -> Outcome {
        self.timeline.advance(generations)?;
        self.keep_up();
        Ok(())
    }

    pub fn back(&mut self) -> Outcome {
        self.is_playing = false;
        if !self.timeline.back(&self.stride())? {
            self.message = Some("this is the start".into());
        }
        self.adopt_rule()
    }

    pub fn rewind(&mut self) -> Outcome {
        self.is_playing = false;
        self.timeline.rewind()?;
        self.keep_up();
        Ok(())
    }

    /// While following, keeps the whole pattern in view.
    pub fn keep_up(&mut self) {
        let Some(area) = self.follows.then(|| self.timeline.world.area()).flatten() else { return };
        let Camera { lens, size, .. } = self.camera;
        let (seen, picture) = (self.camera.locate(&area), self.camera.picture());
        if seen.intersection(picture) != Some(seen) {
            self.aim(lens, size, &area);
        }
    }

    /// Takes on the screen's size in pixels.
    pub fn resize(&mut self, size: Size) {
        let old = std::mem::replace(&mut self.camera.size, size);
        if old != size && self.is_fitted {
            self.fit();
        } else if old != size {
            let half = |old: u32, new: u32| (i64::from(old) - i64::from(new)) / 2;
            self.camera.pan(Point::new(half(old.width, size.width), half(old.height, size.height)));
            self.align();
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
        self.aim(lens, size, &area);
        self.is_fitted = true;
    }

    /// Centers on `area`, halving the scale of `lens` until it fits.
    fn aim(&mut self, mut lens: Lens, size: Size, area: &Area) {
        let fitting = lens.fitting(area, size).zoom;
        while lens.zoom > fitting {
            lens.zoom = lens.zoom.halved();
        }
        self.camera = Camera::centered(lens, size, area);
        self.align();
    }

    /// Puts cells on whole characters, so that the mouse can point at each.
    fn align(&mut self) {
        let (x, y) = self.camera.cell_at(Point::ORIGIN);
        let cell = Bounds { x, y, width: 1u8.into(), height: 1u8.into() };
        let top = self.camera.locate(&Area::around(&cell, self.camera.lens.lattice)).y;
        self.camera.pan(Point::new(0, top & 1));
    }

    pub fn pan(&mut self, pixels: Point) {
        self.camera.pan(pixels);
        (self.is_fitted, self.follows) = (false, false);
    }

    /// Zooms in or out about a pixel, or else about the cursor or the middle.
    pub fn zoom(&mut self, closer: bool, about: Option<Point>) {
        let zoom = self.camera.lens.zoom;
        let place = self.cursor_pixels().unwrap_or(self.camera.picture());
        let about = about.unwrap_or(middle(place));
        self.camera
            .zoom_about(about, if closer { zoom.doubled().min(CLOSEST) } else { zoom.halved() });
        self.align();
        self.is_fitted = false;
    }

    fn cell_at(&self, pixel: Point) -> Outcome<Point> {
        let (x, y) = self.camera.cell_at(pixel);
        let cell = Bounds { x, y, width: 1u8.into(), height: 1u8.into() }.to_rect();
        cell.map(Rect::corner)
            .ok_or(Failure::Error("this is too far from the origin to edit".into()))
    }

    fn area_of(&self, cell: Point) -> Area {
        Area::around(&Rect::new(cell.x, cell.y, 1, 1).into(), self.camera.lens.lattice)
    }

    pub fn cursor_pixels(&self) -> Option<Rect> {
        self.cursor.map(|cell| self.camera.locate(&self.area_of(cell)))
    }

    pub fn toggle_cursor(&mut self) -> Outcome {
        if self.cursor.take().is_none() {
            self.cursor = Some(self.cell_at(middle(self.camera.picture()))?);
            while self.camera.lens.zoom.level() > 0 {
                self.zoom(true, None);
            }
        }
        Ok(())
    }

    /// Moves the cursor by a cell if there is one, and otherwise the camera by an eighth.
    pub fn nudge(&mut self, direction: Point) {
        if let Some(cell) = self.cursor.map(|cell| cell + direction) {
            self.cursor = Some(cell);
            self.camera.reveal(&self.area_of(cell));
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
        let state = if self.timeline.world.get(cell) == self.pen { 0 } else { self.pen };
        self.automaton()
            .check_cell(cell, state)
            .map_err(|_| Failure::Error("that is outside the grid".into()))?;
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
                self.cell_at(from + Point::new(way.x * step / steps, way.y * step / steps))?;
            if self.automaton().check_cell(cell, state).is_ok() {
                self.timeline.world.set(cell, state)?;
            }
        }
        self.stroke = Some((to, state));
        Ok(())
    }

    /// Puts a soup of the pen's state on the part of the grid in view, or in the middle of the view.
    pub fn fill_randomly(&mut self) -> Outcome {
        let (picture, grid) = (self.camera.picture(), self.automaton().topology().size());
        let part = if grid.is_finite() {
            picture
        } else {
            picture.grow(-picture.height.min(picture.width) / 4)
        };
        let corners = [part.corner(), Point::new(part.right() - 1, part.bottom() - 1)];
        let center = self.cell_at(middle(picture))?;
        let most = Rect::new(center.x, center.y, 0, 0).grow(MAX_FILL / 2);
        let seen = Rect::around([self.cell_at(corners[0])?, self.cell_at(corners[1])?]);
        let Some(rect) = seen.and_then(|seen| seen.intersection(most)?.intersection(grid.rect()))
        else {
            return Err(Failure::Error("none of the grid is in view".into()));
        };
        let seed = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos();
        let soup = soup::parse(&format!("soup:{}x{}:{seed}", rect.width, rect.height))?;
        let soup = soup.at_origin().shift(rect.x, rect.y).map_states(|_| self.pen.max(1));
        let rest = self.timeline.world.pattern().difference(&Pattern::filled(&rect.into(), 1));
        self.edit(self.automaton().clone(), rest.union(&soup))
    }

    pub fn clear(&mut self) -> Outcome {
        self.edit(self.automaton().clone(), Pattern::default())
    }

    /// Changes the rule, and the grid too if `text` has a suffix. States that it lacks become 1.
    pub fn change_rule(&mut self, text: &str) -> Outcome {
        let named =
            self.library.automaton(text, None).map_err(|error| Failure::Error(error.summary()))?;
        let keeps_grid = named.topology().size().is_unbounded() && !text.contains(':');
        let grid = if keeps_grid { self.automaton() } else { &named }.topology().clone();
        let states = named.rule().states();
        let cells = self.timeline.world.pattern();
        let cells = cells.map_states(|state| if usize::from(state) < states { state } else { 1 });
        self.edit(Automaton::new(named.rule().clone(), grid), cells)
    }

    fn edit(&mut self, automaton: Automaton, pattern: Pattern) -> Outcome {
        let generation = self.timeline.world.generation();
        self.timeline.replace(&Snapshot::new(automaton, pattern).at(generation))?;
        self.has_edits = true;
        self.adopt_rule()
    }

    /// Matches the colors, the lattice and the pen to the world's rule.
    fn adopt_rule(&mut self) -> Outcome {
        self.stage = stage(self.automaton(), &self.look)?;
        let rule = self.automaton().rule().clone();
        self.pen = self.pen.min((rule.states() - 1) as State);
        if rule.lattice() != self.camera.lens.lattice {
            self.fit();
        }
        self.keep_up();
        Ok(())
    }

    pub fn identify(&mut self) -> Outcome {
        let mut options = classify::Options::default();
        options.statistics = false;
        let found = classify(&self.timeline.world.snapshot(), &options, &self.timeline.engine)?;
        let facts = [
            Some(found.kind.to_string().replace('_', " ")),
            found
                .onset
                .filter(|&onset| onset > 0)
                .map(|onset| format!("after {} generations", count(&onset.into()))),
            found
                .period
                .filter(|period| *period > 1.into())
                .map(|period| format!("period {period}")),
            found.speed,
            found.apgcode,
            found.detail,
        ];
        self.message = Some(facts.into_iter().flatten().collect::<Vec<_>>().join(", "));
        Ok(())
    }

    /// The file that was last saved, as an answer to start from.
    pub fn saved_name(&self) -> String {
        self.saved_as.as_deref().map_or(String::new(), |path| path.display().to_string())
    }

    /// Saves, but first asks if that would replace a file that the viewer did not write.
    pub fn save_carefully(&mut self, path: &Path) -> Outcome {
        if path.exists() && self.saved_as.as_deref() != Some(path) {
            self.question = Some((Question::Overwrite(path.into()), String::new()));
            return Ok(());
        }
        self.save(path)
    }

    pub fn save(&mut self, path: &Path) -> Outcome {
        self.document.snapshot = self.timeline.world.snapshot();
        let warnings = self.document.save(path)?;
        let saved = format!("saved {}", path.display());
        self.message = Some([saved].into_iter().chain(warnings).collect::<Vec<_>>().join("; "));
        (self.has_edits, self.saved_as) = (false, Some(path.into()));
        Ok(())
    }

    pub fn quit(&mut self, status: u8) {
        if self.has_edits {
            self.question = Some((Question::Discard(status), String::new()));
        } else {
            self.exit = Some(status);
        }
    }
}

fn stage(automaton: &Automaton, look: &Options) -> Outcome<Stage> {
    Ok(Stage::new(Palette::new(automaton, look, Zoom::FARTHEST..=CLOSEST)?))
}

fn middle(rect: Rect) -> Point {
    Point::new(rect.x + rect.width / 2, rect.y + rect.height / 2)
}
