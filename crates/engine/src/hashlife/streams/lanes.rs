//! Proving that the two layers of a square cannot touch.
//!
//! A layer *flies* if, one period on, all of it that is known by then is the same but for the ships' shift. By induction
//! that holds for every later period too, in the ever smaller part that the square decides. So its cells only ever
//! are in the lanes that they use in the first period. If no neighborhood can hold both a lane of one layer and a lane of the
//! other, each evolves as if it were alone.
//!
//! The nine overlapping squares within a square cover all of it that is known after a period, so it flies if they all do.

use cellarium_core::pattern::set_bits;
use foldhash::HashMap;

use super::ship::inner;
use super::table::Table;
use super::{Layers, Streams, rows};
use crate::hashlife::future::nine;
use crate::hashlife::pages::{Full, Quota};
use crate::hashlife::squares::Quad;
use crate::hashlife::universe::Universe;

/// A square with more bands than this is taken not to fly. It is no stream, and would be slow to compare.
const MAX_BANDS: usize = 64;

/// The first and last of some lanes in a row, counted from a square's top-left cell. The last is increased by
/// the reach of a neighborhood, so cells in bands that do not overlap cannot touch.
type Band = [i64; 2];

/// The number of a list of bands. The first list is empty.
type Bands = u32;

/// A list of bands is allowed for every so many bytes of memory; a square that needs yet another is taken not to fly.
const BYTES_PER_LIST: usize = 1 << 16;

pub(super) struct Lanes {
    /// For each layer, the squares that have been looked at, with their bands if they fly.
    known: [Table<3>; 2],
    /// Each is ascending, and its bands are apart. There are few, so each is kept once.
    lists: Vec<Vec<Band>>,
    numbers: HashMap<Vec<Band>, Bands>,
    most_lists: usize,
}

impl Lanes {
    pub fn new(quota: &mut Quota) -> Result<Lanes, Full> {
        let mut lanes = Lanes {
            known: [Table::new(quota)?, Table::new(quota)?],
            lists: Vec::new(),
            numbers: HashMap::default(),
            most_lists: (quota.limit / BYTES_PER_LIST).max(64),
        };
        lanes.number(Vec::new());
        Ok(lanes)
    }

    pub fn free(self, quota: &mut Quota) {
        self.known.into_iter().for_each(|table| table.free(quota));
    }

    #[inline(always)]
    pub fn prefetch(&self, layers: Layers) {
        self.known.iter().zip(layers).for_each(|(table, quad)| table.prefetch(&key(quad)));
    }

    /// The number of a list of bands, which may overlap, unless they are too many.
    fn number(&mut self, bands: Vec<Band>) -> Option<Bands> {
        let bands = joined(bands);
        self.numbers.get(&bands).copied().or_else(|| {
            let number = self.lists.len() as Bands;
            (bands.len() <= MAX_BANDS && self.lists.len() < self.most_lists).then(|| {
                self.lists.push(bands.clone());
                *self.numbers.entry(bands.clone()).or_insert(number)
            })
        })
    }
}

fn key(quad: Quad) -> [u64; 2] {
    bytemuck::cast(quad)
}

impl Streams {
    /// Whether each layer flies its own way, in lanes that keep clear of the other's.
    pub(super) fn are_apart(
        &mut self,
        universe: &mut Universe,
        layers: Layers,
        level: u32,
    ) -> Result<bool, Full> {
        let Some(first) = self.bands(universe, 0, layers[0], level)? else { return Ok(false) };
        let Some(second) = self.bands(universe, 1, layers[1], level)? else { return Ok(false) };
        let [first, second] = [first, second].map(|number| &self.lanes.lists[number as usize]);
        Ok(first.iter().all(|a| second.iter().all(|b| a[1] < b[0] || b[1] < a[0])))
    }

    /// The bands of a square of one layer, if it flies.
    fn bands(
        &mut self,
        universe: &mut Universe,
        layer: usize,
        quad: Quad,
        level: u32,
    ) -> Result<Option<Bands>, Full> {
        if quad == [0; 4] {
            return Ok(Some(0));
        } else if let Some(known) = self.lanes.known[layer].get(&key(quad)) {
            return Ok(known.try_into().ok());
        }
        let bands = match level - universe.kernel().level {
            1 => self.bands_of_leaves(universe, layer, quad),
            _ => self.bands_of_branches(universe, layer, quad, level)?,
        };
        let number = bands.and_then(|bands| self.lanes.number(bands));
        self.lanes.known[layer].insert(
            &key(quad),
            number.map_or(u64::MAX, u64::from),
            &mut universe.tables.quota,
        )?;
        Ok(number)
    }

    fn bands_of_leaves(&self, universe: &Universe, layer: usize, quad: Quad) -> Option<Vec<Band>> {
        let (kernel, mut now) = (universe.kernel(), rows(&universe.tables, quad));
        let velocity = [self.velocity, self.velocity.opposite()][layer];
        if velocity.astray(kernel, &now) != [0; 32] {
            return None;
        }
        let mut bands = Vec::new();
        for generation in 0..velocity.period {
            for (y, row) in (0..).zip(inner(&now, generation)) {
                let lanes = set_bits(row.into()).map(|x| self.velocity.lane(x.into(), y));
                bands.extend(lanes.map(|lane| [lane, lane + velocity.reach()]));
            }
            now = kernel.advance(&now, 1);
        }
        Some(bands)
    }

    fn bands_of_branches(
        &mut self,
        universe: &mut Universe,
        layer: usize,
        quad: Quad,
        level: u32,
    ) -> Result<Option<Vec<Band>>, Full> {
        let (parts, mut bands) = (nine(universe.tables.sixteenths(quad)), Vec::new());
        parts.iter().for_each(|&part| self.lanes.known[layer].prefetch(&key(part)));
        for (at, part) in (0..).zip(parts) {
            let Some(number) = self.bands(universe, layer, part, level - 1)? else {
                return Ok(None);
            };
            let offset = self.velocity.lane(at % 3, at / 3) << (level - 2);
            bands.extend(
                self.lanes.lists[number as usize].iter().map(|band| band.map(|it| it + offset)),
            );
        }
        Ok(Some(bands))
    }
}

/// The same lanes, with overlapping bands made one.
fn joined(mut bands: Vec<Band>) -> Vec<Band> {
    bands.sort_unstable();
    bands.dedup_by(|next, last| {
        let overlaps = next[0] <= last[1];
        last[1] = last[1].max(if overlaps { next[1] } else { i64::MIN });
        overlaps
    });
    bands
}
