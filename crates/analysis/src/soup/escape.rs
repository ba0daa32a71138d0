//! Taking escaping spaceships off the field, so that they cost nothing.
//!
//! A ship that is taken off is still accounted for. Whenever the field could reach it before the
//! next look, even at the speed of light, it is put back where it would have been. So a soup
//! evolves exactly as if no ship had been touched.

use cellarium_core::{Cell, Point};
use cellarium_engine::{Patch, Tiles};

use super::{INTERVAL, Surveyor};
use crate::Result;
use crate::catalog::Part;
use crate::flight::Flight;
use crate::separate::Sets;
use crate::space::{Motion, distance};

/// Ships are looked for this often, in generations.
const PATROL: u64 = 4 * INTERVAL;

/// The longest period of a ship that is taken off.
const MAX_PERIOD: u64 = INTERVAL;

/// The most cells in a group that is tried, for each cell of the rule's range squared.
const MAX_CELLS: u64 = 40;

/// Past this many tiles or ships, comparing all pairs would cost more than it saves.
const CROWD: usize = 256;

struct Ship {
    /// The ship as it was when it was taken off, and when that was.
    part: Part,
    since: u64,
    /// Nothing can reach it up to this generation.
    safe_until: u64,
}

impl Ship {
    fn flight(&self, now: u64) -> Flight {
        self.part.flight().after((now - self.since) as i64)
    }

    fn cells(&self, now: u64) -> impl Iterator<Item = Cell> {
        self.part.cells((now - self.since) as i64)
    }

    /// Works out for how long it is safe from `patches`, and says whether that is long enough.
    fn is_clear(&mut self, now: u64, range: i64, patches: impl Iterator<Item = Patch>) -> bool {
        let Motion { period, shift } = self.part.motion();
        let area = self.flight(now).bounds;
        let nearest = patches.map(|patch| distance(area, patch.extent)).min();
        // Rounding may put the ship a cell ahead of its mean speed.
        let room =
            nearest.map_or(u32::MAX.into(), |nearest| (nearest - 2 * range - 2).max(0) as u64);
        self.safe_until = now + room * period / (range as u64 * period + shift.reach());
        self.safe_until >= now + INTERVAL
    }
}

/// The ships that are off the field.
pub(super) struct Escapees {
    range: i64,
    ships: Vec<Ship>,
    patches: Vec<Patch>,
    groups: Sets,
    cells: Vec<Cell>,
}

impl Escapees {
    pub fn new(range: u32) -> Escapees {
        let (ships, patches, groups, cells) = Default::default();
        Escapees { range: range.into(), ships, patches, groups, cells }
    }

    pub fn clear(&mut self) {
        self.ships.clear();
    }

    /// Their cells at generation `now`.
    pub fn cells(&self, now: u64) -> impl Iterator<Item = Cell> {
        self.ships.iter().flat_map(move |ship| ship.cells(now))
    }

    /// How many cells that is.
    pub fn population(&self, now: u64) -> u64 {
        let cells = |Ship { part, since, .. }: &Ship| part.at((now - since) as i64).0.len();
        self.ships.iter().map(cells).sum::<usize>() as u64
    }

    /// Makes the field ready to run for one more [`INTERVAL`].
    pub fn watch(&mut self, field: &mut Tiles, surveyor: &mut Surveyor) -> Result<()> {
        let now = field.elapsed();
        let is_due = |ship: &Ship| ship.safe_until < now + INTERVAL;
        let patrols = now.is_multiple_of(PATROL) && field.awake().len() > 1;
        let patrols = patrols && field.tiles().max(self.ships.len()) < CROWD;
        if !patrols && !self.ships.iter().any(is_due) {
            return Ok(());
        }
        self.patches.clear();
        self.patches.extend(field.patches());
        let endangered =
            |ship: &mut Ship| !ship.is_clear(now, self.range, self.patches.iter().copied());
        let before = self.ships.len();
        for ship in self.ships.extract_if(.., endangered) {
            field.set_all(ship.cells(now))?;
        }
        // The patches do not show a ship that has just been put back.
        if patrols && self.ships.len() == before {
            self.patrol(field, surveyor)?;
        }
        Ok(())
    }

    /// Takes off each small, lonely group of cells that turns out to be nothing but ships.
    fn patrol(&mut self, field: &mut Tiles, surveyor: &mut Surveyor) -> Result<()> {
        let (now, range) = (field.elapsed(), self.range);
        self.groups.reset(self.patches.len());
        for (a, one) in (0..).zip(&self.patches) {
            for (b, other) in (0..a).zip(&self.patches) {
                if distance(one.extent, other.extent) <= range * INTERVAL as i64 {
                    self.groups.join(a, b);
                }
            }
        }
        let (count, groups) = (self.groups.count() as u32, self.groups.number());
        for group in (0..count).filter(|_| count > 1) {
            let patches = |inside: bool| {
                let numbered = self.patches.iter().zip(groups);
                numbered.filter(move |&(_, &number)| (number == group) == inside).map(|(&it, _)| it)
            };
            let population: u64 = patches(true).map(|patch| patch.population).sum();
            if population > MAX_CELLS * (range * range) as u64 || patches(true).any(|it| !it.awake)
            {
                continue;
            }
            let area = patches(true).map(|patch| patch.extent).reduce(|a, b| a.union(b));
            field.cells_in(area.unwrap_or_default(), &mut self.cells);
            if self.cells.len() as u64 != population
                || !surveyor.survey(&mut self.cells, now, MAX_PERIOD)?
            {
                continue;
            }
            let before = self.ships.len();
            let escapes = surveyor.prover.parts.iter().all(|part| {
                let mut ship = Ship { part: part.clone(), since: now, safe_until: now };
                let meets = |other: &Ship| other.flight(now).meets(&ship.flight(now), 2 * range);
                let escapes = part.motion().shift != Point::ORIGIN
                    && !self.ships[..before].iter().any(meets)
                    && ship.is_clear(now, range, patches(false));
                self.ships.push(ship);
                escapes
            });
            match escapes {
                true => field.set_all(self.cells.iter().map(|&(at, _)| (at, 0)))?,
                false => self.ships.truncate(before),
            }
        }
        Ok(())
    }
}
