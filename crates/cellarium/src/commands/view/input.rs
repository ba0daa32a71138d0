//! What each key and mouse button does.

use std::path::Path;

use cellarium_core::Point;
use ratatui::crossterm::event::{
    Event, KeyCode, KeyEvent, KeyModifiers, MouseButton, MouseEvent, MouseEventKind,
};

use super::viewer::{Question, Viewer};
use crate::arguments::big_count;
use crate::failure::{Failure, Outcome};

/// The keys, as the help page lists them.
pub const KEYS: [(&str, &str); 20] = [
    ("space", "play or pause"),
    ("n b", "step on, or back and undo"),
    ("] [", "faster, slower"),
    ("g", "go on some generations"),
    ("z", "rewind to the last edit"),
    ("arrows", "pan; also h j k l"),
    ("+ -", "zoom; also the wheel"),
    ("f", "fit"),
    ("t", "follow the pattern"),
    ("i", "identify"),
    ("mouse", "left draws, right pans"),
    ("d", "draw with arrows, enter"),
    ("0-9", "the state to draw"),
    ("tab", "the next state"),
    ("x", "random fill"),
    ("c", "clear"),
    ("r", "change the rule"),
    ("s", "save"),
    ("?", "this help"),
    ("q", "quit"),
];

/// The exit status after Ctrl-C.
const INTERRUPTED: u8 = 130;

impl Viewer {
    pub fn handle(&mut self, event: Event) {
        match event {
            _ if self.exit.is_some() => {}
            Event::Key(key) if !key.is_release() => {
                self.message = None;
                self.attempt(|viewer| viewer.press(key));
            }
            Event::Mouse(mouse) if self.question.is_none() => {
                self.attempt(|viewer| viewer.point(mouse))
            }
            _ => {}
        }
    }

    fn press(&mut self, key: KeyEvent) -> Outcome {
        let is_control = key.modifiers.contains(KeyModifiers::CONTROL);
        if is_control && key.code == KeyCode::Char('c') {
            match self.question.take() {
                Some((Question::Discard(_), _)) => self.exit = Some(INTERRUPTED),
                _ => self.quit(INTERRUPTED),
            }
            return Ok(());
        }
        if let Some((question, answer)) = self.question.take() {
            return self.answer(question, answer, key);
        }
        if is_control || std::mem::take(&mut self.shows_help) {
            return Ok(());
        }
        let states = self.automaton().rule().states();
        match key.code {
            KeyCode::Char(' ') => self.is_playing = !self.is_playing,
            KeyCode::Char('n' | '.') => {
                self.is_playing = false;
                self.step()?;
            }
            KeyCode::Char('b' | ',') | KeyCode::Backspace => self.back()?,
            KeyCode::Char(']') => self.change_speed(1),
            KeyCode::Char('[') => self.change_speed(-1),
            KeyCode::Char('g') => self.ask(Question::Generations, String::new()),
            KeyCode::Char('z') | KeyCode::Home => self.rewind()?,
            KeyCode::Char('h') | KeyCode::Left => self.nudge(Point::new(-1, 0)),
            KeyCode::Char('j') | KeyCode::Down => self.nudge(Point::new(0, 1)),
            KeyCode::Char('k') | KeyCode::Up => self.nudge(Point::new(0, -1)),
            KeyCode::Char('l') | KeyCode::Right => self.nudge(Point::new(1, 0)),
            KeyCode::Char('+' | '=') => self.zoom(true, None),
            KeyCode::Char('-' | '_') => self.zoom(false, None),
            KeyCode::Char('f') => self.fit(),
            KeyCode::Char('t') => {
                self.follows = !self.follows;
                self.keep_up();
            }
            KeyCode::Char('i') => self.identify()?,
            KeyCode::Char('d') => self.toggle_cursor()?,
            KeyCode::Esc => self.cursor = None,
            KeyCode::Enter => match self.cursor {
                Some(cell) => drop(self.flip(cell)?),
                None => self.toggle_cursor()?,
            },
            KeyCode::Char(digit @ '0'..='9') => self.choose_pen(digit as usize - '0' as usize)?,
            KeyCode::Tab => self.choose_pen((usize::from(self.pen) + 1) % states)?,
            KeyCode::BackTab => self.choose_pen((usize::from(self.pen) + states - 1) % states)?,
            KeyCode::Char('x') => self.fill_randomly()?,
            KeyCode::Char('c') => self.clear()?,
            KeyCode::Char('r') => self.ask(Question::Rule, String::new()),
            KeyCode::Char('s') => self.ask(Question::Save, self.saved_name()),
            KeyCode::Char('?') | KeyCode::F(1) => self.shows_help = true,
            KeyCode::Char('q') => self.quit(0),
            _ => {}
        }
        Ok(())
    }

    fn ask(&mut self, question: Question, answer: String) {
        (self.question, self.is_playing) = (Some((question, answer)), false);
    }

    fn answer(&mut self, question: Question, mut answer: String, key: KeyEvent) -> Outcome {
        let agrees = matches!(key.code, KeyCode::Char('y' | 'Y'));
        match (&question, key.code) {
            (Question::Overwrite(path), _) if agrees => self.save(path)?,
            (Question::Discard(status), _) if agrees => self.exit = Some(*status),
            (Question::Discard(_), KeyCode::Char('s')) => {
                self.ask(Question::Save, self.saved_name())
            }
            (Question::Overwrite(_) | Question::Discard(_), _) | (_, KeyCode::Esc) => {}
            (_, KeyCode::Enter) if answer.trim().is_empty() => {}
            (Question::Rule, KeyCode::Enter) => self.change_rule(answer.trim())?,
            (Question::Save, KeyCode::Enter) => self.save_carefully(Path::new(answer.trim()))?,
            (Question::Generations, KeyCode::Enter) => {
                self.advance(&big_count(&answer).map_err(Failure::Error)?)?;
            }
            (_, code) => {
                match (code, key.modifiers.contains(KeyModifiers::CONTROL)) {
                    (KeyCode::Backspace, _) | (KeyCode::Char('h'), true) => drop(answer.pop()),
                    (KeyCode::Char('u'), true) => answer.clear(),
                    (KeyCode::Char(letter), false) => answer.push(letter),
                    _ => {}
                }
                self.ask(question, answer);
            }
        }
        Ok(())
    }

    fn point(&mut self, mouse: MouseEvent) -> Outcome {
        let pixel = Point::new(mouse.column.into(), 2 * i64::from(mouse.row));
        let is_on_picture = self.camera.picture().contains(pixel);
        match mouse.kind {
            MouseEventKind::Down(button) if is_on_picture => {
                (self.message, self.stroke) = (None, None);
                match button {
                    _ if std::mem::take(&mut self.shows_help) => {}
                    MouseButton::Left => self.begin_stroke(pixel)?,
                    _ => self.stroke = Some((pixel, self.pen)),
                }
            }
            MouseEventKind::Drag(MouseButton::Left) if is_on_picture => {
                self.continue_stroke(pixel)?
            }
            MouseEventKind::Drag(MouseButton::Right | MouseButton::Middle) => {
                if let Some((from, state)) = self.stroke {
                    self.pan(from - pixel);
                    self.stroke = Some((pixel, state));
                }
            }
            MouseEventKind::Up(_) => self.stroke = None,
            MouseEventKind::ScrollUp => self.zoom(true, Some(pixel)),
            MouseEventKind::ScrollDown => self.zoom(false, Some(pixel)),
            _ => {}
        }
        Ok(())
    }
}
