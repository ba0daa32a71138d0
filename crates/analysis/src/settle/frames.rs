//! The map of a [linear](super::linear) diagram: which shifts leave each tile as it is.

use cellarium_core::{Cell, Point, Rect};
use foldhash::{HashMap, HashSet};

use crate::space::{self, Space};

/// The most shifts that are tried for one tile.
const MAX_CANDIDATES: usize = 24;

/// A tile's side, in units of the rule's range.
const TILE: i64 = 8;

/// A node that passes within this many tiles of something is taken to hit it.
const CLEARANCE: f64 = 4.0;

/// A trail may go on for this many periods' growth beyond its last tile. Its youngest ship is too
/// new to have both frames, and in a sparse stream that one may itself be far from the source.
const UNMAPPED_LAPS: i64 = 2;

/// A set of a diagram's shifts, a bit for each.
pub(super) type Frames = u32;

/// Three snapshots of a pattern, a period apart. Their cells are in reading order.
#[derive(Clone, Copy)]
pub(super) struct Snapshots<'a> {
    pub before: &'a [Cell],
    pub now: &'a [Cell],
    pub after: &'a [Cell],
    /// The generation of the first. The others are at the same time within the rule's period.
    pub generation: u64,
    pub period: u64,
}

/// The frames in which each occupied tile of the middle snapshot stays the same.
pub(super) struct FrameMap<'a> {
    space: Space,
    pub snapshots: Snapshots<'a>,
    shifts: Vec<Point>,
    pub frames: HashMap<Point, Frames>,
}

impl<'a> FrameMap<'a> {
    /// The map, if there is one. `room` counts down the cells that may still be compared.
    pub fn of(space: Space, snapshots: Snapshots<'a>, room: &mut usize) -> Option<FrameMap<'a>> {
        let Snapshots { before, now, after, .. } = snapshots;
        let mut map = FrameMap { space, snapshots, shifts: Vec::new(), frames: HashMap::default() };
        map.frames = now.iter().map(|&(at, _)| (map.tile(at), 0)).collect();
        while let Some(&cell) = now.iter().find(|(at, _)| map.frames[&map.tile(*at)] == 0) {
            let candidates = map.candidates(cell.0);
            *room = room.checked_sub(candidates.len() * now.len())?;
            let trial = |shift: Point| (shift, map.disturbed(&[(before, shift), (after, -shift)]));
            let (shift, disturbed) = candidates
                .into_iter()
                .filter(|&shift| map.is_calm_around(cell.0, shift))
                .map(trial)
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

    /// The shifts under which the cells near `at` were there before and are there after.
    fn candidates(&self, at: Point) -> Vec<Point> {
        let Snapshots { before, now, after, period, .. } = self.snapshots;
        let (space, side, reach) =
            (self.space, TILE * self.space.range, period as i64 * self.space.range);
        let level = space::rows(now, at.y - side, at.y + side).iter().copied();
        let near: Vec<Cell> = level.filter(|(other, _)| (other.x - at.x).abs() <= side).collect();
        let fits = move |&shift: &Point| {
            let holds = |cells: &[Cell], cell: Cell| cells.binary_search(&cell).is_ok();
            let stays = |&(at, state): &Cell| {
                holds(before, (at - shift, state)) && holds(after, (at + shift, state))
            };
            shift.x.abs() <= reach && space.allows(shift, period) && near.iter().all(stays)
        };
        let shifts =
            space::rows(before, at.y - reach, at.y + reach).iter().map(move |cell| at - cell.0);
        let mut shifts: Vec<Point> = shifts.filter(fits).collect();
        shifts.sort_by_key(|shift| shift.reach());
        shifts.truncate(MAX_CANDIDATES);
        shifts
    }

    /// Whether the tile of `at`, and those next to it, stay the same under `shift`.
    fn is_calm_around(&self, at: Point, shift: Point) -> bool {
        let Snapshots { before, now, after, .. } = self.snapshots;
        let (tile, side) = (self.tile(at), TILE * self.space.range);
        let reach = if self.space.size.height.is_some() { Point::LIMIT } else { 2 * side };
        let band = |cells, dy: i64| space::rows(cells, at.y - dy - reach, at.y - dy + reach);
        let mut is_calm = true;
        for (other, shift) in [(before, shift), (after, -shift)] {
            space::changes(band(other, shift.y), shift, band(now, 0), |(at, _)| {
                is_calm = is_calm && (self.tile(at) - tile).reach() > 1;
            });
        }
        is_calm
    }

    /// The occupied tiles in or next to which the middle snapshot is not each of the `others`, moved by its shift.
    pub fn disturbed(&self, others: &[(&[Cell], Point)]) -> HashSet<Point> {
        let (mut changed, mut last) = (HashSet::default(), None);
        for &(other, shift) in others {
            space::changes(other, shift, self.snapshots.now, |(at, _)| {
                let tile = self.tile(at);
                if last.replace(tile) != Some(tile) {
                    changed.insert(tile);
                }
            });
        }
        let around = |tile: &Point| Rect::new(tile.x, tile.y, 1, 1).grow(1).points();
        let is_disturbed = |tile: &Point| {
            changed.contains(tile) || around(tile).any(|near| changed.contains(&near))
        };
        self.frames.keys().copied().filter(is_disturbed).collect()
    }

    /// The shifts in a set.
    pub fn members(&self, frames: Frames) -> impl Iterator<Item = Point> + Clone {
        let bits = (0..self.shifts.len()).filter(move |&bit| frames >> bit & 1 == 1);
        bits.map(|bit| self.shifts[bit])
    }

    /// The shifts of all nodes.
    pub fn nodes(&self) -> impl Iterator<Item = Point> {
        self.members(self.frames.values().fold(0, |all, frames| all | frames))
    }

    /// The cells of the middle snapshot that stay the same under `shift` and under no other.
    pub fn node(&self, shift: Point) -> Vec<Cell> {
        let is_in_node = |&(at, _): &Cell| self.members(self.frames_at(at)).eq([shift]);
        self.snapshots.now.iter().copied().filter(is_in_node).collect()
    }

    /// Whether no node is heading for another, or for a trail that is not its own.
    pub fn only_stretches(&self) -> bool {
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
