//! Finding the period of a small pattern that counts.
//!
//! HashLife gains little on a counter: all of it fits in one square, and that square is never the same
//! twice. But its high digits keep still while the low ones count. So here a stretch of time is remembered
//! by its *footprint*: the cells that changed in it, with all that could affect them or their neighbors. The
//! stretch holds for any pattern that is the same on the footprint, and has nothing about to change
//! anywhere else. Two stretches make one of twice the length, as in HashLife.
//!
//! The period then shows in the cells that change most rarely. The pattern is compared at the moments
//! when one of those begins to.

use std::collections::BTreeMap;
use std::rc::Rc;

use cellarium_core::pattern::{PatternBuilder, set_bits};
use cellarium_core::rule::Period;
use cellarium_core::{Pattern, Point, Rect, Snapshot};
use cellarium_engine::{Error, Options, Tiles, find_room};
use foldhash::HashMap;

use super::period::prime_factors;
use super::schedule::MAX_AGE;
use super::{Leaper, Leaping, Look, Stop};
use crate::budget::EFFORT;
use crate::space::{self, Motion};

/// The most words of 64 cells that the pattern's surroundings may take.
const MAX_WORDS: usize = 1 << 13;

/// The shortest stretch is 2 to this power generations, and is simply run.
const SHORTEST: u32 = 6;

/// The time so far is cut into 2 to this power parts, in which cells are seen to change or not.
const PARTS: u32 = 5;

/// So many of the rarest ways of changing are tried each time that the age doubles.
const TRIES: usize = 3;

/// What it is allowed in catching up with the other engines, and how much more once it has.
const TRIAL_EFFORT: u64 = EFFORT / 2;
const FULL_EFFORT: u64 = 3 * EFFORT;

/// The effort of going through one word.
const WORD_EFFORT: u64 = 4;

/// Some cells, as the indices and bits of the words that have any.
type Sparse = Rc<[(u32, u64)]>;

/// The pattern at one moment.
#[derive(Clone, PartialEq)]
struct Field {
    cells: Vec<u64>,
    /// Those that change in the next generation.
    restless: Sparse,
}

/// One word of a footprint.
struct Trace {
    index: usize,
    changed: u64,
    mask: u64,
    before: u64,
    after: u64,
}

struct Stretch {
    footprint: Vec<Trace>,
    restless_after: Sparse,
}

struct Counter {
    tiles: Tiles,
    start: Field,
    /// The cells that the words stand for. The pattern must keep `rim` cells away from its edges.
    area: Rect,
    rim: i64,
    /// By the power of two of their length, and by the cells that are restless at their start.
    known: HashMap<(u32, Sparse), Vec<Rc<Stretch>>>,
    effort_left: u64,
    /// The bytes that it may take.
    memory: usize,
}

/// The first look from which the pattern repeats and its least period, if it stays within `bounds` and is found to.
/// Other engines have followed it to the age of `surveyed`.
pub(super) fn find(
    leaper: &mut Leaper,
    start: &Look,
    bounds: Rect,
    surveyed: u64,
) -> Leaping<Option<(Look, Motion)>> {
    let rule = start.snapshot.automaton.rule();
    let rim = 2 * i64::from(rule.range());
    let mut area = bounds.grow(rim + 16);
    area.width = (area.width as u64).next_multiple_of(64) as i64;
    if rule.states() > 2
        || rule.period() != Period::ONE
        || rim > 16
        || area.width.saturating_mul(area.height) > 64 * MAX_WORDS as i64
    {
        return Ok(None);
    }
    // HashLife has no more to say of a pattern that stays this small.
    leaper.forget(&start.snapshot);
    let found = search(start, area, rim, surveyed, &leaper.options);
    leaper.lacked_memory |= matches!(found, Err(Stop::Failed(Error::OutOfMemory { .. })));
    found
}

fn search(
    start: &Look,
    area: Rect,
    rim: i64,
    surveyed: u64,
    options: &Options,
) -> Leaping<Option<(Look, Motion)>> {
    let blank =
        Field { cells: vec![0; (area.width * area.height / 64) as usize], restless: Rc::new([]) };
    let tiles = Tiles::new(&start.snapshot, options)?;
    let (known, effort_left) = (HashMap::default(), TRIAL_EFFORT);
    let mut counter =
        Counter { tiles, start: blank, area, rim, known, effort_left, memory: options.memory };
    let cells = counter.read()?;
    counter.start = counter.run(&cells, 0)?.0;
    let mut levels = SHORTEST..MAX_AGE.ilog2() - PARTS;
    let ahead = (surveyed.max(1).ilog2() + 1).max(SHORTEST + PARTS);
    let found = levels.find_map(|level| {
        counter.effort_left += if level + PARTS == ahead { FULL_EFFORT } else { 0 };
        counter.find_repeat(level).transpose()
    });
    let Some((age, span)) = found.transpose()? else { return Ok(None) };

    // What has been found is worth finishing.
    counter.effort_left += FULL_EFFORT;
    let mut repeats =
        |age: u64, period: u64| Ok::<_, Stop>(counter.at(age)? == counter.at(age + period)?);
    let mut period = span;
    for prime in prime_factors(span) {
        period /= if repeats(age, period / prime)? { prime } else { 1 };
    }
    let (mut early, mut onset) = (0, if repeats(0, period)? { 0 } else { age });
    while early + 1 < onset {
        let middle = u64::midpoint(early, onset);
        *(if repeats(middle, period)? { &mut onset } else { &mut early }) = middle;
    }
    let cells = counter.at(onset)?.cells;
    let pattern = counter.pattern(&cells);
    let population = cells.iter().map(|word| u64::from(word.count_ones())).sum();
    let snapshot = Snapshot::new(start.snapshot.automaton.clone(), pattern)
        .at(&start.snapshot.generation + onset);
    Ok(Some((Look { age: onset, snapshot, population }, Motion { period, shift: Point::ORIGIN })))
}

impl Counter {
    /// An age at which the pattern is the same as some time later, within the first parts of 2^`level` generations.
    fn find_repeat(&mut self, level: u32) -> Leaping<Option<(u64, u64)>> {
        // For each cell, a bit for each part in which it changes.
        let (mut field, mut parts) = (self.start.clone(), BTreeMap::<(usize, u32), u32>::new());
        for part in 0..1 << PARTS {
            for trace in &self.advance(&mut field, level)?.footprint {
                set_bits(trace.changed)
                    .for_each(|bit| *parts.entry((trace.index, bit)).or_default() |= 1 << part);
            }
            self.spend(16 * parts.len())?;
        }
        let beginnings = |parts: u32| parts & !(parts << 1);
        let ways = parts.into_iter().filter(|&(_, parts)| beginnings(parts).count_ones() > 1);
        let ways: BTreeMap<_, _> =
            ways.map(|(cell, parts)| ((parts.count_ones(), parts), cell)).collect();
        for ((_, parts), cell) in ways.into_iter().take(TRIES) {
            let mut moments: Vec<(u64, Field)> = Vec::new();
            for part in set_bits(beginnings(parts).into()).take(4) {
                let (age, field) = self.first_change(cell, u64::from(part) << level, level)?;
                if let Some((then, _)) = moments.iter().find(|(_, earlier)| *earlier == field) {
                    return Ok(Some((*then, age - then)));
                }
                moments.push((age, field));
            }
        }
        Ok(None)
    }

    /// The moment before a cell first changes in the 2^`level` generations from `age`.
    fn first_change(
        &mut self,
        (index, bit): (usize, u32),
        mut age: u64,
        level: u32,
    ) -> Leaping<(u64, Field)> {
        let mut field = self.at(age)?;
        for level in (0..level).rev() {
            let mut later = field.clone();
            let stretch = self.advance(&mut later, level)?;
            if !stretch.footprint.iter().any(|it| it.index == index && it.changed >> bit & 1 == 1) {
                (age, field) = (age + (1 << level), later);
            }
        }
        Ok((age, field))
    }

    /// The pattern at an age. Each stretch on the way starts at a multiple of its length, as the known ones did.
    fn at(&mut self, age: u64) -> Leaping<Field> {
        let mut field = self.start.clone();
        for level in (0..u64::BITS).rev().filter(|level| age >> level & 1 == 1) {
            self.advance(&mut field, level)?;
        }
        Ok(field)
    }

    /// Takes a field on by 2^`level` generations.
    fn advance(&mut self, field: &mut Field, level: u32) -> Leaping<Rc<Stretch>> {
        let key = (level, field.restless.clone());
        let candidates = self.known.get(&key).map_or(&[][..], Vec::as_slice);
        let fits = |it: &&Rc<Stretch>| {
            it.footprint.iter().all(|trace| field.cells[trace.index] & trace.mask == trace.before)
        };
        let (found, compared) = (candidates.iter().find(fits).cloned(), candidates.len());
        self.spend((1 + compared / 8) * field.cells.len() / 2)?;
        if let Some(stretch) = found {
            stretch
                .footprint
                .iter()
                .for_each(|trace| field.cells[trace.index] ^= trace.before ^ trace.after);
            field.restless = stretch.restless_after.clone();
            return Ok(stretch);
        }
        let before = field.cells.clone();
        let (mut changed, mut mask) = (vec![0; before.len()], vec![0; before.len()]);
        if level <= SHORTEST {
            (*field, changed) = self.run(&before, 1 << level)?;
            mask = self.widened(&changed);
        } else {
            for _ in 0..2 {
                for trace in &self.advance(field, level - 1)?.footprint {
                    changed[trace.index] |= trace.changed;
                    mask[trace.index] |= trace.mask;
                }
            }
        }
        let trace = |(index, mask): (usize, u64)| Trace {
            index,
            changed: changed[index],
            mask,
            before: before[index] & mask,
            after: field.cells[index] & mask,
        };
        let footprint: Vec<Trace> =
            mask.into_iter().enumerate().filter(|it| it.1 != 0).map(trace).collect();
        // Memory is paid for as effort, which keeps it to a few hundred megabytes.
        self.spend(2 * size_of_val(&footprint[..]))?;
        if !find_room(size_of_val(&footprint[..])) {
            return Err(Error::OutOfMemory { limit: self.memory }.into());
        }
        let stretch = Rc::new(Stretch { footprint, restless_after: field.restless.clone() });
        self.known.entry(key).or_default().push(stretch.clone());
        Ok(stretch)
    }

    /// What `cells` become in so many generations, and which of them change on the way.
    fn run(&mut self, cells: &[u64], generations: usize) -> Leaping<(Field, Vec<u64>)> {
        self.spend((generations + 8) * 2 * cells.len())?;
        self.tiles.restart(self.pattern(cells).cells().map_err(Error::from)?, 0)?;
        let (mut now, mut changed, mut left) = (cells.to_vec(), vec![0; cells.len()], generations);
        loop {
            self.tiles.step(1)?;
            let next = self.read()?;
            let differences = now.iter().zip(&next).map(|(old, new)| old ^ new);
            if left == 0 {
                let restless = (0..).zip(differences).filter(|it| it.1 != 0).collect();
                return Ok((Field { cells: now, restless }, changed));
            }
            changed.iter_mut().zip(differences).for_each(|(all, some)| *all |= some);
            (now, left) = (next, left - 1);
        }
    }

    /// The cells on the tiles. If any is too near the edge of the area, the search is over.
    fn read(&self) -> Leaping<Vec<u64>> {
        let (mut cells, inner) = (vec![0; self.start.cells.len()], self.area.grow(-self.rim));
        let mut is_inside = true;
        self.tiles.rows(|start, planes| {
            let Some(last) = planes[0].checked_ilog2() else { return };
            let [first, last] =
                [planes[0].trailing_zeros(), last].map(|bit| start + Point::new(bit.into(), 0));
            is_inside &= inner.contains(first) && inner.contains(last);
            if is_inside {
                for (at, word) in space::words(start - self.area.corner(), planes[0]) {
                    cells[((at.y * self.area.width + at.x) / 64) as usize] |= word;
                }
            }
        });
        if is_inside { Ok(cells) } else { Err(Stop::Spent) }
    }

    fn pattern(&self, cells: &[u64]) -> Pattern {
        let (mut canvas, width) = (PatternBuilder::default(), self.area.width);
        for (place, &word) in (0..).step_by(64).zip(cells).filter(|it| *it.1 != 0) {
            canvas.row(self.area.corner() + Point::new(place % width, place / width), &[word]);
        }
        canvas.finish()
    }

    /// These cells and all within twice the rule's range of them.
    fn widened(&self, cells: &[u64]) -> Vec<u64> {
        let row = self.area.width as usize / 64;
        (0..self.rim).fold(cells.to_vec(), |cells, _| {
            let word = |index: usize| cells.get(index).copied().unwrap_or(0);
            let column = |index: usize| {
                word(index.wrapping_sub(row)) | word(index) | word(index.wrapping_add(row))
            };
            let around = |index: usize| {
                column(index)
                    | column(index) << 1
                    | column(index) >> 1
                    | column(index.wrapping_sub(1)) >> 63
                    | column(index + 1) << 63
            };
            (0..cells.len()).map(around).collect()
        })
    }

    fn spend(&mut self, words: usize) -> Leaping<()> {
        cellarium_core::Cancel::poll().map_err(Error::from)?;
        self.effort_left =
            self.effort_left.checked_sub(words as u64 * WORD_EFFORT).ok_or(Stop::Spent)?;
        Ok(())
    }
}
