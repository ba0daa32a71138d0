//! What the viewer knows and what it can do, apart from keys and screens.

use std::path::{Path, PathBuf};
use std::time::Duration;

use cellarium_analysis::classify;
use cellarium_core::{Automaton, BigInt, BigUint, Point, State};
use cellarium_io::{Document, Library};
use cellarium_render::live::{Area, Camera, Lens, Palette, Stage, Zoom, count};
use cellarium_render::{Options, Size, ThemeChoice};

use super::game::Game;
use super::timeline::Timeline;
use crate::failure::{Failure, Outcome};

/// The closest scale, and the closest that fitting chooses.
pub const CLOSEST: Zoom = Zoom::cell(16);
pub const CLOSEST_FIT: Zoom = Zoom::cell(2);
/// The screen is drawn at most 2 to this power times a second; higher speeds take longer steps.
const FRAME_RATE: u32 = 5;
const MAX_SPEED: u32 = 1000;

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
    /// Under the rule of the two-color game, its score.
    pub game: Option<Game>,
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
    pub is_fitted: bool,
    saved_as: Option<PathBuf>,
    document: Document,
    pub library: Library,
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
        look.icons = Some(false);
        let start = &document.snapshot;
        let lens = Lens { lattice: start.automaton.rule().lattice(), zoom: CLOSEST_FIT };
        Ok(Viewer {
            timeline: Timeline::new(start, engine)?,
            game: Game::under(start.automaton.rule(), &library, None),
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

    /// The row that holds the cells, if they are a line and so are shown with their past.
    pub fn line(&self) -> Option<&BigInt> {
        self.timeline.line_past.as_ref().map(|past| &past.line)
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
        match &mut self.game {
            Some(game) => {
                if let Some(result) = game.advance(&mut self.timeline, generations)? {
                    (self.message, self.is_playing) = (Some(result), false);
                }
            }
            None => self.timeline.advance(generations)?,
        }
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

    /// Matches the colors, the lattice and the pen to the world's rule.
    pub fn adopt_rule(&mut self) -> Outcome {
        self.stage = stage(self.automaton(), &self.look)?;
        let rule = self.automaton().rule().clone();
        self.game = Game::under(&rule, &self.library, self.game.take());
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
        let onset = found.onset.filter(|&onset| onset > 0);
        let period = found.period.filter(|period| *period > 1.into());
        let facts = [
            Some(found.kind.to_string().replace('_', " ")),
            onset.map(|onset| format!("after {} generations", count(&onset.into()))),
            period.map(|period| format!("period {period}")),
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
        self.document.snapshot = self.timeline.snapshot();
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
