//! The viewer as characters: the picture, a status line and a help line.

use std::collections::BTreeSet;
use std::env;

use cellarium_core::{BigUint, Point, State};
use cellarium_notation::printable::printable;
use cellarium_render::Size;
use cellarium_render::live::{count, signed_count};
use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::{Color, Style, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, Clear, Paragraph};

use super::game::{Game, only};
use super::input::KEYS;
use super::viewer::{Question, Viewer};

const HINTS: &str = "? help  q quit  space play  n step  b back  +- zoom  f fit  d draw  s save";
const DRAWING_HINTS: &str = "? help  arrows move  enter flip a cell  0-9 state  b undo  esc done";
const GAME_HINTS: &str =
    "? help  q quit  1 2 player  x fill a side  d draw  space play  z replay  c clear";
const CURSOR: [u8; 3] = [255, 200, 40];
/// Each state's cells are counted if the rule has up to this many, and the pattern this many cells.
const SCORED_STATES: usize = 5;
const SCORED_CELLS: u32 = 50_000;
/// The width of a column of the help page.
const HELP_COLUMN: usize = 35;

/// The colors that the terminal can show.
#[derive(Clone, Copy, PartialEq)]
pub enum Depth {
    None,
    Indexed,
    Full,
}

impl Depth {
    pub fn of_terminal() -> Depth {
        match env::var("COLORTERM").as_deref() {
            _ if env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty()) => Depth::None,
            Ok("truecolor" | "24bit") => Depth::Full,
            _ => Depth::Indexed,
        }
    }

    fn color(self, [red, green, blue]: [u8; 3]) -> Color {
        match self {
            Depth::None => Color::Reset,
            Depth::Full => Color::Rgb(red, green, blue),
            Depth::Indexed => {
                Color::Indexed(anstyle_lossy::rgb_to_xterm((red, green, blue).into()).0)
            }
        }
    }
}

pub fn draw(frame: &mut Frame, viewer: &mut Viewer, depth: Depth) {
    // A tiny terminal gives up the status line first, and keeps the line that asks questions.
    let rows = frame.area().height;
    let lines = [4, 1].map(|least| Constraint::Length((rows >= least).into()));
    let [picture, status, bottom] =
        Layout::vertical([Constraint::Fill(1), lines[0], lines[1]]).areas(frame.area());
    if !picture.is_empty() {
        draw_picture(frame, picture, viewer, depth);
    }
    frame.render_widget(status_line(viewer, depth), status);
    draw_bottom_line(frame, bottom, viewer);
    if viewer.shows_help {
        draw_help(frame);
    }
}

fn draw_picture(frame: &mut Frame, place: Rect, viewer: &mut Viewer, depth: Depth) {
    viewer.resize(Size { width: place.width.into(), height: 2 * u32::from(place.height) });
    let mut pixels = vec![0; 2 * place.area() as usize];
    let (timeline, camera) = (&viewer.timeline, &viewer.camera);
    let field = match timeline.line_past.as_ref().and_then(|it| it.diagram(&timeline.world, camera))
    {
        Some(diagram) => viewer.stage.expose(&diagram, camera),
        None => viewer.stage.expose(&timeline.world, camera),
    };
    let (palette, cursor) = (&viewer.stage.palette, cursor_shape(viewer));
    field.paint(palette, &mut pixels);
    let background = palette.color(0).0;
    for position in place.positions() {
        let [upper, lower] = [0, 1].map(|half| {
            let (x, y) = (usize::from(position.x), 2 * usize::from(position.y) + half);
            let ink = pixels[y * usize::from(place.width) + x];
            let is_hidden = depth == Depth::None && !palette.is_cell(ink);
            let color = if is_hidden { background } else { palette.color(ink).0 };
            let tinted = || [0, 1, 2].map(|channel| color[channel].midpoint(CURSOR[channel]));
            let pixel = Point::new(x as i64, y as i64);
            if cursor.contains(&pixel) { tinted() } else { color }
        });
        // The glyph covers the cells, so that the picture survives without colors.
        let (glyph, fore, back) = match (upper == background, lower == background) {
            (true, true) => (' ', background, background),
            (true, false) => ('▄', lower, upper),
            (false, false) if upper == lower => ('█', upper, upper),
            (false, _) => ('▀', upper, lower),
        };
        let cell = &mut frame.buffer_mut()[position];
        let shows_through = back == background && palette.is_transparent();
        let back = if shows_through { Color::Reset } else { depth.color(back) };
        cell.set_char(glyph).set_fg(depth.color(fore)).set_bg(back);
    }
    // The mouse points at a character's upper pixel, and so does the terminal's own cursor if it can.
    if let Some(pixel) = cursor.iter().find(|pixel| pixel.y % 2 == 0).or(cursor.first()) {
        frame.set_cursor_position((pixel.x as u16, pixel.y as u16 / 2));
    }
}

/// The pixels in view that show the cursor's cell.
fn cursor_shape(viewer: &Viewer) -> BTreeSet<Point> {
    let Some((cell, pixels)) = viewer.cursor.zip(viewer.cursor_pixels()) else {
        return BTreeSet::new();
    };
    // A triangle reaches into the columns at its sides.
    let near = pixels.grow(pixels.width).intersection(viewer.camera.picture()).unwrap_or_default();
    near.points().filter(|&pixel| viewer.camera.shows_at(cell, pixel)).collect()
}

fn status_line(viewer: &Viewer, depth: Depth) -> Line<'static> {
    let (world, states) = (&viewer.timeline.world, viewer.automaton().rule().states());
    let swatch = |state: State| Span::raw("■").fg(depth.color(viewer.stage.palette.state(state).0));
    let (generation, population) =
        (signed_count(&viewer.timeline.generation()), world.population());
    let mut spans = vec![
        Span::raw(if viewer.is_playing { " playing " } else { " paused " }).reversed(),
        Span::raw(format!(" gen {}  pop {}", generation, count(&population))).bold(),
    ];
    let is_scored = (3..=SCORED_STATES).contains(&states) && population <= SCORED_CELLS.into();
    if is_scored || viewer.game.is_some() {
        let cells = world.pattern();
        for state in 1..states as State {
            let score = count(&only(&cells, state).population());
            spans.extend([" ".into(), swatch(state), format!("{state}:{score}").into()]);
        }
    }
    if let Some([first, second]) = viewer.game.as_ref().and_then(Game::wins) {
        spans.push(Span::raw(format!("  wins {first}-{second}")).bold());
    }
    if states > 2 || viewer.pen != 1 {
        spans.extend([format!("  pen {} ", viewer.pen).into(), swatch(viewer.pen)]);
    }
    let facts = [
        viewer.cursor.map(|Point { x, y }| format!("at {x},{y}")),
        Some(format!("{}/s", count(&(BigUint::from(1u8) << viewer.speed)))),
        Some(viewer.camera.lens.zoom.to_string()),
        viewer.follows.then(|| "following".into()),
        viewer.has_edits.then(|| "edited".into()),
        Some(printable(&viewer.automaton().to_string()).into()),
    ];
    spans.extend(facts.into_iter().flatten().map(|fact| Span::raw(format!("  {fact}"))));
    Line::from(spans)
}

fn draw_bottom_line(frame: &mut Frame, place: Rect, viewer: &Viewer) {
    let Some((question, answer)) = &viewer.question else {
        let line = match &viewer.message {
            Some(message) => Line::raw(printable(message)).bold(),
            None if viewer.cursor.is_some() => Line::raw(DRAWING_HINTS).dim(),
            None => Line::raw(if viewer.game.is_some() { GAME_HINTS } else { HINTS }).dim(),
        };
        return frame.render_widget(line, place);
    };
    let words = match question {
        Question::Rule => "rule:".into(),
        Question::Save => "save as:".into(),
        Question::Generations => "generations to go on:".into(),
        Question::Overwrite(path) => format!("replace {}? y/n", path.display()),
        Question::Discard(_) => "discard your edits? y/n, or s to save".into(),
    };
    let line = Line::raw(printable(&format!("{words} {answer}")).to_string()).bold();
    // A long answer scrolls, so that its end stays in view.
    let width = line.width() as u16;
    let hidden = if answer.is_empty() { 0 } else { (width + 1).saturating_sub(place.width) };
    frame.render_widget(Paragraph::new(line).scroll((0, hidden)), place);
    frame.set_cursor_position((width - hidden, place.y));
}

fn draw_help(frame: &mut Frame) {
    let columns = (usize::from(frame.area().width) / (HELP_COLUMN + 1)).clamp(1, 2);
    let rows = KEYS.len().div_ceil(columns);
    let entry = |(key, effect): &(&str, &str)| {
        [Span::raw(format!(" {key:7}")).bold(), Span::raw(format!("{effect:0$}", HELP_COLUMN - 8))]
    };
    let line = |row| KEYS.iter().skip(row).step_by(rows).flat_map(entry).collect::<Line>();
    let [width, height] =
        [columns * HELP_COLUMN, rows].map(|side| Constraint::Length(side as u16 + 2));
    let place = frame.area().centered(width, height);
    let page = Paragraph::new((0..rows).map(line).collect::<Vec<_>>()).style(Style::reset());
    frame.render_widget(Clear, place);
    frame.render_widget(page.block(Block::bordered().title(" keys ")), place);
}
