//! Recognizing linear growth.
//!
//! Seen once every period, such a pattern is a diagram of nodes that move steadily, joined by
//! trails that get longer. Around a node, the pattern looks the same in the node's own frame
//! only. Along a trail it looks the same in the frames of both ends:
//!
//! ```text
//!     gun              stream               first glider
//!    [ 0 ] . . . . . [ 0, g ] . . . . . . . [ g ]  -->
//! ```
//!
//! So we cut the plane into tiles and find, for each, the shifts under which it and its
//! surroundings are the same in three snapshots. If every tile has one, and no node is heading
//! for anything, the diagram only ever stretches.

use cellarium_core::{Cell, Point, Rect};
use cellarium_engine::Error;
use foldhash::{HashMap, HashSet};
use num_integer::Integer;

use super::trails::{self, Emitter};
use crate::budget::EFFORT;
use crate::catalog::ObjectCounts;
use crate::cycle::Tracer;
use crate::population::{self, Invariant};
use crate::space::{self, Space};

/// The generations between samples of the population.
pub(super) const TICK: u64 = 4;

/// The population is sampled for at most this many generations of a round.
pub(super) const MAX_SERIES: u64 = 1 << 18;

/// The period of the cells may be up to this many times that of the population.
const MAX_MULTIPLE: u64 = 12;

/// The most shifts that are tried for one tile.
const MAX_CANDIDATES: usize = 24;

/// The most cells that are compared in trying shifts, for one round.
const MAX_COMPARED: usize = 1 << 22;

/// A tile's side, in units of the rule's range.
const TILE: i64 = 8;

/// A node that passes within this many tiles of something is taken to hit it.
const CLEARANCE: f64 = 4.0;

/// A trail may go on for this many periods' growth beyond its last tile. Its youngest ship is too
/// new to have both frames, and in a sparse stream that one may itself be far from the source.
const UNMAPPED_LAPS: i64 = 2;

/// A set of a diagram's shifts, a bit for each.
pub(super) type Frames = u32;

/// A pattern that grows linearly.
#[derive(Debug)]
pub(crate) struct LinearGrowth {
    /// The generations in which every node comes back.
    pub period: u64,
    /// The guns and puffers. Those of one velocity count as one.
    pub sources: Vec<Emitter>,
    /// What they make together in that period, if it comes as separate objects.
    pub output: Option<ObjectCounts>,
    /// The shifts of the nodes in that period.
    shifts: Vec<Point>,
    cells: Vec<Cell>,
}

impl LinearGrowth {
    /// Whether all `cells`, from `earlier` generations before the diagram's `generation`, are
    /// already where they will be in the frame of some node.
    pub(super) fn foretells(
        &self,
        tracer: &mut Tracer,
        generation: u64,
        cells: &[Cell],
        earlier: u64,
    ) -> Result<bool, Error> {
        let laps = earlier.div_ceil(self.period);
        let later = tracer.advance(&self.cells, generation, laps * self.period - earlier)?;
        let stays = |&(at, state): &Cell| {
            let moved = |&shift: &Point| (at + space::scale(shift, laps as i64), state);
            self.shifts.iter().any(|shift| later.binary_search(&moved(shift)).is_ok())
        };
        Ok(cells.iter().all(stays))
    }
}

/// The least period over which the end of a `series` of populations gains the same each time.
pub(super) fn population_period(series: &[u64]) -> Option<u64> {
    const MIN_CHECKS: usize = 16;
    let length = series.len();
    let needed = |lag: usize| {
        (length / 2).saturating_sub(2 * lag).max(lag).max(MIN_CHECKS).min(length - 2 * lag)
    };
    let rhythm =
        population::rhythm(series, Invariant::Gain, length.saturating_sub(MIN_CHECKS) / 2, needed)?;
    rhythm.rises(series).then_some(rhythm.lag as u64 * TICK)
}

/// The diagram of `cells`, if they have one whose period is a multiple of `step` and at most `limit`.
pub(super) fn find(
    tracer: &mut Tracer,
    cells: &[Cell],
    generation: u64,
    step: u64,
    limit: u64,
) -> Result<Option<LinearGrowth>, Error> {
    let (mut snapshots, spent) = (vec![cells.to_vec()], tracer.effort());
    let (mut room, step) = (MAX_COMPARED, step.lcm(&tracer.space.beat));
    for multiple in (1..=MAX_MULTIPLE).take_while(|multiple| 2 * multiple * step <= limit) {
        if tracer.effort() - spent > EFFORT / 2 {
            break;
        }
        for _ in 0..2 {
            snapshots.push(tracer.advance(&snapshots[snapshots.len() - 1], generation, step)?);
        }
        let (period, moments) =
            (multiple * step, [0, 1, 2].map(|lap| &snapshots[(lap * multiple) as usize][..]));
        let Some(map) =
            FrameMap::of(tracer.space, moments, period, &mut room).filter(FrameMap::only_stretches)
        else {
            continue;
        };
        let (sources, output) = trails::explain(tracer, &map, moments, generation, period)?;
        let (shifts, cells) = (map.nodes().collect(), cells.to_vec());
        return Ok((!sources.is_empty()).then_some(LinearGrowth {
            period,
            sources,
            output,
            shifts,
            cells,
        }));
    }
    Ok(None)
}

/// The frames in which each occupied tile of the middle snapshot stays the same.
pub(super) struct FrameMap {
    space: Space,
    shifts: Vec<Point>,
    pub frames: HashMap<Point, Frames>,
}

impl FrameMap {
    /// The map, if there is one and `room` for that many more cells to be compared.
    fn of(
        space: Space,
        [before, now, after]: [&[Cell]; 3],
        period: u64,
        room: &mut usize,
    ) -> Option<FrameMap> {
        let mut map = FrameMap { space, shifts: Vec::new(), frames: HashMap::default() };
        map.frames = now.iter().map(|&(at, _)| (map.tile(at), 0)).collect();
        while let Some(&cell) = now.iter().find(|(at, _)| map.frames[&map.tile(*at)] == 0) {
            let candidates = map.candidates(cell, [before, now, after], period);
            *room = room.checked_sub(candidates.len() * now.len())?;
            let trials = candidates.into_iter().map(|shift| {
                let mut disturbed = map.disturbed(before, shift, now);
                disturbed.extend(map.disturbed(after, -shift, now));
                (shift, disturbed)
            });
            let (shift, disturbed) = trials
                .filter(|(_, disturbed)| !disturbed.contains(&map.tile(cell.0)))
                .min_by_key(|(_, disturbed)| disturbed.len())?;
            let bit = Frames::checked_shl(1, map.shifts.len() as u32)?;
            map.shifts.push(shift);
            let calm = map.frames.iter_mut().filter(|(tile, _)| !disturbed.contains(tile));
            calm.for_each(|(_, frames)| *frames |= bit);
        }
        // A shift between those of a trail's ends fits most of the trail, but is no node's.
        for bit in (0..map.shifts.len()).map(|index| 1 << index) {
            if !map.frames.values().any(|&frames| frames == bit) {
                map.frames.values_mut().for_each(|frames| *frames &= !bit);
            }
        }
        // Nothing may turn up far from the tiles.
        let has_origin = |&(at, _): &Cell| {
            (0..).zip(&map.shifts).any(|(bit, &shift)| map.frames_at(at - shift) >> bit & 1 == 1)
        };
        after.iter().all(has_origin).then_some(map)
    }

    fn tile(&self, at: Point) -> Point {
        let side = TILE * self.space.range;
        self.space.slide(Point::new(at.x.div_euclid(side), at.y.div_euclid(side)))
    }

    fn frames_at(&self, at: Point) -> Frames {
        self.frames.get(&self.tile(at)).copied().unwrap_or(0)
    }

    /// The shifts under which the cells near `cell` were there before and are there after.
    fn candidates(
        &self,
        (at, _): Cell,
        [before, now, after]: [&[Cell]; 3],
        period: u64,
    ) -> Vec<Point> {
        let (space, side, reach) =
            (self.space, TILE * self.space.range, period as i64 * self.space.range);
        let level = space::rows(now, at.y - side, at.y + side).iter().copied();
        let near: Vec<Cell> = level.filter(|(other, _)| (other.x - at.x).abs() <= side).collect();
        let fits = move |&shift: &Point| {
            let holds = |cells: &[Cell], cell: Cell| cells.binary_search(&cell).is_ok();
            let stays = |&(at, state): &Cell| {
                holds(before, (at - shift, state)) && holds(after, (at + shift, state))
            };
            shift.x.abs() <= reach && space.allows(shift) && near.iter().all(stays)
        };
        let shifts =
            space::rows(before, at.y - reach, at.y + reach).iter().map(move |cell| at - cell.0);
        let mut shifts: Vec<Point> = shifts.filter(fits).collect();
        shifts.sort_by_key(|shift| shift.reach());
        shifts.truncate(MAX_CANDIDATES);
        shifts
    }

    /// The occupied tiles in or next to which `now` is not `other` moved by `shift`.
    pub fn disturbed(&self, other: &[Cell], shift: Point, now: &[Cell]) -> HashSet<Point> {
        let (mut changed, mut last) = (HashSet::default(), None);
        space::changes(other, shift, now, |(at, _)| {
            let tile = self.tile(at);
            if last.replace(tile) != Some(tile) {
                changed.insert(tile);
            }
        });
        let around = |tile: &Point| Rect::new(tile.x, tile.y, 1, 1).grow(1).points();
        let is_disturbed = |tile: &Point| around(tile).any(|near| changed.contains(&near));
        self.frames.keys().copied().filter(is_disturbed).collect()
    }

    /// The shifts in a set.
    pub fn members(&self, frames: Frames) -> impl Iterator<Item = Point> + Clone {
        (0..)
            .zip(&self.shifts)
            .filter(move |(bit, _)| frames >> bit & 1 == 1)
            .map(|(_, &shift)| shift)
    }

    /// The shifts of all nodes.
    pub fn nodes(&self) -> impl Iterator<Item = Point> {
        self.members(self.frames.values().fold(0, |all, frames| all | frames))
    }

    /// The cells of the middle snapshot that stay the same under `shift` and under no other.
    pub fn node(&self, shift: Point, now: &[Cell]) -> Vec<Cell> {
        now.iter()
            .copied()
            .filter(|&(at, _)| self.members(self.frames_at(at)).eq([shift]))
            .collect()
    }

    /// Whether no node is heading for another, or for a trail that is not its own.
    fn only_stretches(&self) -> bool {
        let mut obstacles: Vec<(Point, Frames)> = Vec::new();
        let side = TILE * self.space.range;
        for (&tile, &frames) in &self.frames {
            obstacles.push((tile, frames));
            let ends = self.members(frames).min().zip(self.members(frames).max());
            if let Some((a, b)) = ends.filter(|(a, b)| a != b) {
                let beyond = space::scale(b - a, UNMAPPED_LAPS);
                let beyond = Point::new(beyond.x / side, beyond.y / side);
                obstacles.extend([(tile + beyond, frames), (tile - beyond, frames)]);
            }
        }
        let mut nodes = self.frames.iter().filter(|(_, frames)| frames.is_power_of_two());
        nodes.all(|(&node, &own)| {
            let shift = self.shifts[own.trailing_zeros() as usize];
            obstacles.iter().filter(|(_, frames)| frames & own == 0).all(|&(tile, frames)| {
                !is_ahead(tile - node, self.members(frames).map(|other| shift - other))
            })
        })
    }
}

/// Whether `target` lies close to one of the `courses` from the origin, or between two of them.
fn is_ahead(target: Point, mut courses: impl Iterator<Item = Point> + Clone) -> bool {
    let cross = |a: Point, b: Point| a.x as f64 * b.y as f64 - a.y as f64 * b.x as f64;
    let dot = |a: Point, b: Point| a.x as f64 * b.x as f64 + a.y as f64 * b.y as f64;
    let others = courses.clone();
    courses.any(|course| {
        let side = cross(course, target);
        let is_between =
            |other| side > 0.0 && cross(course, other) > 0.0 && cross(target, other) > 0.0;
        dot(course, target) > 0.0 && side.abs() <= CLEARANCE * dot(course, course).sqrt()
            || others.clone().any(is_between)
    })
}
