//! `cellarium view`
//!
//! A character is two pixels, one above the other, and the pixels come from the same camera and
//! painters as `render`'s. Only this file touches the real terminal.

mod editing;
mod framing;
mod game;
mod input;
mod past;
mod screen;
#[cfg(test)]
mod tests;
mod timeline;
mod viewer;

use std::collections::VecDeque;
use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use cellarium_core::Cancel;
use ratatui::DefaultTerminal;
use ratatui::crossterm::event::{self, DisableMouseCapture, EnableMouseCapture, Event};
use ratatui::crossterm::style::Print;
use ratatui::crossterm::{cursor, execute};
use screen::Depth;
use viewer::Viewer;

use super::render::LookArgs;
use crate::arguments::{EngineArgs, PATTERN_HELP, RuleArgs};
use crate::failure::{Failure, Outcome};
use crate::signals;

const EXAMPLES: &str = "\
Examples:
  cellarium view gosper-glider-gun               space plays, ? lists the keys, q quits
  cellarium view soup:80x60 -r B2/S34H           hexagons
  cellarium view 'o!' -r Rule30                  a line, with its past above it
  cellarium view -r Immigration -t torus:40x20   a game for two: 1 x 2 x, then space";

/// How long the viewer sleeps before it looks for a signal.
const NAP: Duration = Duration::from_millis(100);
/// Work that takes longer than this can be stopped with any key.
const STOPPABLE_AFTER: Duration = Duration::from_millis(400);

/// Watch and edit a pattern in the terminal
#[derive(clap::Args)]
#[command(before_help = EXAMPLES)]
pub struct Args {
    #[arg(help = PATTERN_HELP)]
    pattern: Option<OsString>,

    #[command(flatten)]
    rule: RuleArgs,

    #[command(flatten)]
    look: LookArgs,

    #[command(flatten)]
    engine: EngineArgs,
}

pub fn run(args: Args) -> Outcome {
    let document = args.rule.load_or_empty(args.pattern)?;
    let library = args.rule.library();
    let look = args.look.apply(Default::default(), &library)?;
    if !io::stdout().is_terminal() {
        return Err(Failure::Error("`view` needs a terminal; `render` writes pictures".into()));
    }
    // A key stops the work in hand without ending the program, so it has a request of its own.
    let (mut engine, stop) = (args.engine.options(), Cancel::default());
    engine.cancel = stop.clone();
    let mut viewer = Viewer::new(document, library, look, engine)?;

    let _restoring = signals::finish_first();
    let mut session = Session::begin()?;
    let (depth, mut events, mut due) = (Depth::of_terminal(), VecDeque::new(), Instant::now());
    loop {
        session.0.draw(|frame| screen::draw(frame, &mut viewer, depth))?;
        while events.is_empty() && !(viewer.is_playing && Instant::now() >= due) {
            signals::cancel().check().map_err(|_| Failure::Status(130))?;
            let wait =
                if viewer.is_playing { due.saturating_duration_since(Instant::now()) } else { NAP };
            gather(wait.min(NAP), &mut events)?;
        }
        gather(Duration::ZERO, &mut events)?;
        let ticks = events.is_empty();
        if ticks {
            due = Instant::now() + viewer.interval();
        }
        let began = Instant::now();
        events = attended(&stop, || {
            if ticks {
                viewer.attempt(Viewer::step);
            }
            events.into_iter().for_each(|event| viewer.handle(event));
        });
        if began.elapsed() >= STOPPABLE_AFTER {
            // The "working" notice bypassed ratatui's buffer, so the whole screen is drawn anew.
            session.0.resize(session.0.size()?.into())?;
        }
        match viewer.exit.or(signals::interrupted_status()) {
            Some(0) => return Ok(()),
            Some(status) => return Err(Failure::Status(status)),
            None => {}
        }
    }
}

/// Takes the events that have come, after waiting up to `wait` for the first.
fn gather(mut wait: Duration, events: &mut VecDeque<Event>) -> io::Result<()> {
    while event::poll(std::mem::take(&mut wait))? {
        let event = event::read()?;
        if !event.as_mouse_event().is_some_and(|mouse| mouse.kind.is_moved()) {
            events.push_back(event);
        }
    }
    Ok(())
}

/// Does `work`. If it drags on, a key or a signal requests `stop`. Gives the events that came.
fn attended(stop: &Cancel, work: impl FnOnce()) -> VecDeque<Event> {
    let (working, finished) = mpsc::channel::<()>();
    let watch = move || {
        let (mut events, mut wait) = (VecDeque::new(), STOPPABLE_AFTER);
        while finished.recv_timeout(wait) == Err(RecvTimeoutError::Timeout) {
            if wait == STOPPABLE_AFTER {
                let notice = Print(" working; any key stops it ");
                let _ = execute!(io::stdout(), cursor::MoveTo(0, 0), notice);
                wait = NAP / 4;
            }
            let is_gone = gather(Duration::ZERO, &mut events).is_err();
            let is_signaled = signals::cancel().check().is_err();
            if is_gone || is_signaled || events.iter().any(Event::is_key_press) {
                stop.request();
            }
        }
        events
    };
    let events = thread::scope(|scope| {
        let watcher = scope.spawn(watch);
        stop.govern(work);
        drop(working);
        watcher.join().unwrap_or_default()
    });
    stop.withdraw();
    events
}

/// The terminal in raw mode. Dropping this puts it back, whatever happened.
struct Session(DefaultTerminal);

impl Session {
    fn begin() -> io::Result<Session> {
        let session = Session(ratatui::try_init().inspect_err(|_| drop(ratatui::try_restore()))?);
        signals::on_abandon(Session::restore);
        execute!(io::stdout(), EnableMouseCapture)?;
        Ok(session)
    }

    fn restore() {
        let _ = execute!(io::stdout(), DisableMouseCapture, cursor::Show);
        let _ = ratatui::try_restore();
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        Session::restore();
    }
}
