//! Stamp collections: the objects of some records, side by side in one pattern.
//!
//! Labels made of cells would be objects too, so they are comments, which LifeViewer draws.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use cellarium_analysis::classify::Classifier;
use cellarium_core::{Automaton, Cell, Digest, Point, Rect, Snapshot};
use cellarium_engine::{self as engine, World};
use cellarium_io::Document;
use cellarium_io::output::Output;
use cellarium_notation::error::shorten;
use cellarium_notation::pattern::{Format, apgcode};
use num_traits::ToPrimitive;
use serde_json::Value;

use super::Fields;
use super::layout::{self, Slot};
use crate::error::{Error, Result};
use crate::objects;

/// An object is followed through its period cell by cell. It may have this many in all its phases.
const MAX_CELLS: u64 = 1 << 26;

/// The empty cells around each object, for each cell of the rule's range. Two would keep the
/// objects apart; more makes them easy to tell apart.
const MARGIN: i64 = 4;

/// The room above each object for its label, in cells.
const LABEL_HEIGHT: i64 = 3;

/// A label is cut off after this many characters.
const MAX_LABEL: usize = 48;

/// The pixels to a cell at which LifeViewer draws labels at full size. Three letters then take up two cells.
const LABEL_ZOOM: u32 = 16;

/// A stamp collection that is being gathered.
pub(super) struct Stamp {
    output: Output,
    format: Format,
    /// The objects of each automaton, in the order in which those first came.
    sheets: Vec<(Automaton, Vec<Candidate>)>,
    sheet_of: HashMap<Digest, usize>,
    /// The apgcodes that have been taken from lists, with their sheets.
    listed: HashSet<(usize, String)>,
    /// The labels of what cannot be laid out.
    left_out: Vec<String>,
}

/// A pattern that its record says is periodic from `onset` on.
struct Candidate {
    label: String,
    start: Snapshot,
    onset: u64,
}

/// An object that is ready to be placed.
struct Object {
    label: String,
    /// Its cells, in a generation that [`apgcode::generation`] can stand for.
    cells: Vec<Cell>,
    /// The box that it stays in as it moves, with room for the margin and the label.
    room: Rect,
    slot: Slot,
}

impl Stamp {
    pub fn create(path: &Path) -> Result<Stamp> {
        let is_fit = |format: &Format| [Format::Rle, Format::Macrocell].contains(format);
        let format = Format::of(path).ok().filter(is_fit).filter(|_| path != Path::new("-"));
        let format = format.ok_or_else(|| Error::StampFile(path.into()))?;
        let (sheets, sheet_of, listed, left_out) = Default::default();
        Ok(Stamp { output: Output::create(path)?, format, sheets, sheet_of, listed, left_out })
    }

    /// Takes a record's object or, if it stands for several, each of those that has not come before.
    pub fn add(&mut self, record: &Fields, pattern: Option<&Snapshot>) {
        let text = |key: &str| record.get(key).and_then(Value::as_str);
        // A place such as `ships.sss:12` says less than an apgcode, and a long path less than its end.
        let is_place = |name: &&str| {
            name.rsplit_once(':').is_some_and(|(_, line)| line.parse::<u64>().is_ok())
        };
        let name = text("name").filter(|name| !is_place(name));
        let name =
            name.and_then(|it| if it.len() > MAX_LABEL { it.rsplit('/').next() } else { Some(it) });
        let label = name.or(text("apgcode")).map(String::from).or_else(|| motion(record));
        let label =
            label.unwrap_or_else(|| text("name").or(text("rule")).unwrap_or("an object").into());
        // Under chance or between edges, the same cells do something else in another place.
        let is_movable = |start: &&Snapshot| crate::soups::check(&start.automaton).is_ok();
        let Some(start) = pattern.filter(is_movable) else { return self.left_out.push(label) };
        let sheet = *self.sheet_of.entry(start.automaton.digest()).or_insert(self.sheets.len());
        if sheet == self.sheets.len() {
            self.sheets.push((start.automaton.clone(), Vec::new()));
        }
        let candidates = &mut self.sheets[sheet].1;
        let is_mixture = matches!(text("kind"), None | Some("ash"));
        match (text("kind"), listed_codes(record).filter(|_| is_mixture)) {
            (Some("still_life" | "oscillator" | "spaceship"), _) => {
                let onset = record.get("onset").and_then(Value::as_u64).unwrap_or(0);
                candidates.push(Candidate { label, start: start.clone(), onset });
            }
            (_, Some(codes)) => {
                for code in
                    codes.into_iter().filter(|code| self.listed.insert((sheet, code.clone())))
                {
                    match objects::decode(&code, &start.automaton) {
                        Some(start) => candidates.push(Candidate { label: code, start, onset: 0 }),
                        None => self.left_out.push(code),
                    }
                }
            }
            _ => self.left_out.push(label),
        }
    }

    /// Writes a pattern for each rule, and gives warnings.
    pub fn write(mut self, engine: &engine::Options) -> Result<Vec<String>> {
        let (mut documents, engine) = (Vec::new(), engine.per_thread());
        for (automaton, candidates) in self.sheets.iter().filter(|(_, all)| !all.is_empty()) {
            let (mut classifier, mut objects) = (Classifier::new(automaton, &engine)?, Vec::new());
            for candidate in candidates {
                match candidate.measure(&mut classifier, &engine)? {
                    Some(object) => objects.push(object),
                    None => self.left_out.push(candidate.label.clone()),
                }
            }
            documents.extend((!objects.is_empty()).then(|| sheet(automaton, &objects)));
        }
        let (path, mut warnings) = (self.output.path().display().to_string(), Vec::new());
        if let [first, others @ ..] = &self.left_out[..] {
            let more =
                if others.is_empty() { "".into() } else { format!(" and {} more", others.len()) };
            warnings.push(format!(
                "{path} leaves out {}{more}: only still lifes, oscillators and spaceships of the \
                 infinite plane can be kept apart, up to {MAX_CELLS} cells in all phases",
                shorten(first)
            ));
        }
        match documents.len() {
            0 => warnings.push(format!("there are no objects to lay out, so {path} is not written")),
            1 => {}
            rules => warnings.push(format!(
                "a pattern has one rule and the objects have {rules}, so {path} holds a pattern for each"
            )),
        }
        if !documents.is_empty() {
            warnings.extend(Document::save_all(&documents, self.format, self.output)?);
        }
        Ok(warnings)
    }
}

/// A record's period and displacement, such as `p5` or `(2,0)c/18`.
fn motion(record: &Fields) -> Option<String> {
    let [period, dx, dy] =
        ["period", "dx", "dy"].map(|key| record.get(key)?.as_i64().map(i64::abs));
    Some(match (period?, dx?, dy?) {
        (period, 0, 0) => format!("p{period}"),
        (period, dx, dy) => format!("({},{})c/{period}", dx.max(dy), dx.min(dy)),
    })
}

/// The apgcodes of all that a record says it holds, if it has a list of those.
fn listed_codes(record: &Fields) -> Option<Vec<String>> {
    let codes = |key: &str| match record.get(key)? {
        Value::Object(counts) => Some(counts.keys().cloned().collect::<Vec<_>>()),
        Value::Array(codes) => codes.iter().map(|code| Some(code.as_str()?.into())).collect(),
        _ => None,
    };
    codes("objects").or_else(|| Some([codes("oscillators")?, codes("spaceships")?].concat()))
}

impl Candidate {
    /// Follows it through a period, unless it has none or is too large.
    fn measure(
        &self,
        classifier: &mut Classifier,
        engine: &engine::Options,
    ) -> Result<Option<Object>> {
        let mut world = World::new(&self.start, engine)?;
        world.step(self.onset)?;
        let (record, periodic) = classifier.classify(
            &world.snapshot(),
            &objects::without_statistics(),
            &engine.cancel,
        )?;
        let numbers = [&record.dx, &record.dy, &record.period, &record.population];
        let [Some(dx), Some(dy), Some(period), Some(population)] =
            numbers.map(|number| number.as_ref()?.0.to_i64())
        else {
            return Ok(None);
        };
        if !record.kind.is_periodic() || period.saturating_mul(population) as u64 > MAX_CELLS {
            return Ok(None);
        }

        let first =
            objects::in_phase(&periodic, apgcode::generation(periodic.automaton.rule()), engine)?;
        let Ok(cells) = first.pattern.cells().map(Vec::from_iter) else { return Ok(None) };
        let (mut world, mut boxes) = (World::new(&first, engine)?, Vec::new());
        for age in 0..period {
            let drift = Point::new(dx * age / period, dy * age / period);
            boxes.extend(world.bounds().and_then(|it| it.to_rect()).map(|it| it.shift(-drift)));
            world.step(1)?;
        }
        let Some(bounds) = boxes.into_iter().reduce(Rect::union) else { return Ok(None) };

        let (label, margin) =
            (caption(&self.label), MARGIN * i64::from(first.automaton.rule().range()));
        let width = bounds.width.max(label.chars().count() as i64 * 2 / 3) + 2 * margin;
        let size = Point::new(width, bounds.height + 2 * margin + LABEL_HEIGHT);
        let left = bounds.x - (width - bounds.width) / 2;
        let room = Rect::new(left, bounds.y - margin - LABEL_HEIGHT, size.x, size.y);
        let slot = Slot { size, shift: Point::new(dx, dy), period: period as u64 };
        Ok(Some(Object { label, cells, room, slot }))
    }
}

/// A label that is short, and has none of the marks that mean something in a LifeViewer script.
fn caption(label: &str) -> String {
    let plain = |letter: char| match letter {
        '"' => '\'',
        '\\' => '/',
        '[' => '(',
        ']' => ')',
        _ if letter == '#' || letter.is_control() => ' ',
        _ => letter,
    };
    let mut caption: String = label.chars().take(MAX_LABEL).map(plain).collect();
    caption.extend(label.chars().nth(MAX_LABEL).map(|_| "..."));
    caption
}

/// The objects of one automaton as one pattern.
fn sheet(automaton: &Automaton, objects: &[Object]) -> Document {
    let rule = automaton.rule();
    // Rounding an object's move to one that keeps its phases takes up to a period of the rule.
    let slack = Point::new(rule.period().x.into(), rule.period().y.into());
    let slots: Vec<Slot> =
        objects.iter().map(|it| Slot { size: it.slot.size + slack, ..it.slot }).collect();
    let (mut cells, mut labels) = (Vec::new(), Vec::new());
    for (object, corner) in objects.iter().zip(layout::arrange(&slots)) {
        let shift = corner - object.room.corner();
        let shift = shift - rule.period().place(shift);
        cells.extend(object.cells.iter().map(|&(at, state)| (at + shift, state)));
        labels.push((corner + Point::new(object.room.width / 2, LABEL_HEIGHT), &object.label));
    }
    // LifeViewer counts from the top-left cell, so that goes to the origin.
    let corner = Rect::around(cells.iter().map(|cell| cell.0)).unwrap_or_default().corner();
    let origin = corner - rule.period().place(corner);
    let pattern = cells.into_iter().map(|(at, state)| (at - origin, state)).collect();
    let mut document =
        Document::from(Snapshot::new(automaton.clone(), pattern).at(apgcode::generation(rule)));
    let command = |(at, label): (Point, &String)| {
        format!("[[ LABEL {} {} {LABEL_ZOOM} \"{label}\" ]]", at.x - origin.x, at.y - origin.y)
    };
    document.name = Some(format!("Stamp collection of {automaton}"));
    document.comments = labels.into_iter().map(command).collect();
    document
}
