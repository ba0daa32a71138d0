//! Which tiles exist, and who their neighbors are.

use cellarium_core::{Point, Rect};
use foldhash::HashMap;

use super::changes::{Around, CENTER};
use super::edge::{Edge, Tiling};
use crate::hints::prefetch;

/// The slot that stands for every tile that does not exist. It is always empty.
pub(super) const NOWHERE: u32 = 0;

#[derive(Default)]
pub(super) struct Tile {
    /// The slots of the 3x3 tiles around it, its own among them. A free slot has all [`NOWHERE`].
    pub links: [u32; 9],
    /// The tiles around it that cannot be woken by their links alone: those on the grid that do
    /// not exist, and the tile itself if others see it across an edge.
    pub unlinked: Around,
    pub key: Point,
    pub edge: Option<Box<Edge>>,
}

impl Tile {
    pub(super) fn slot(&self) -> u32 {
        self.links[CENTER]
    }

    /// The key at one of the 3x3 places around it.
    pub(super) fn key_at(&self, place: usize) -> Point {
        self.key + Point::new(place as i64 % 3 - 1, place as i64 / 3 - 1)
    }
}

pub(super) struct TileMap {
    pub tiling: Tiling,
    all_keys: Rect,
    tiles: Vec<Tile>,
    slots: HashMap<Point, u32>,
    free: Vec<u32>,
}

impl TileMap {
    pub(super) fn new(tiling: Tiling) -> TileMap {
        let (all_keys, tiles) = (tiling.all_keys(), vec![Tile::default()]);
        TileMap { tiling, all_keys, tiles, slots: HashMap::default(), free: Vec::new() }
    }

    pub(super) fn clear(&mut self) {
        self.tiles.truncate(1);
        self.free.clear();
        self.slots.clear();
        // Clearing costs as much as the table is large, which one big pattern must not pass on.
        self.slots.shrink_to(256);
    }

    /// The number of tiles.
    pub(super) fn len(&self) -> usize {
        self.slots.len()
    }

    /// One more than the highest slot.
    pub(super) fn slots(&self) -> usize {
        self.tiles.len()
    }

    #[inline(always)]
    pub(super) fn tile(&self, slot: u32) -> &Tile {
        &self.tiles[slot as usize]
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, slot: u32) {
        prefetch(&self.tiles, slot as usize);
    }

    pub(super) fn tiles(&self) -> impl Iterator<Item = &Tile> {
        self.tiles.iter().filter(|tile| tile.slot() != NOWHERE)
    }

    #[inline]
    pub(super) fn find(&self, key: Point) -> Option<u32> {
        self.slots.get(&key).copied()
    }

    /// Adds a tile that is on the grid and does not exist, and gives its slot.
    pub(super) fn insert(&mut self, key: Point) -> u32 {
        let slot = self.free.pop().unwrap_or_else(|| {
            self.tiles.push(Tile::default());
            self.tiles.len() as u32 - 1
        });
        let mut tile = Tile { key, edge: self.tiling.edge(key).map(Box::new), ..Tile::default() };
        for place in (0..9).filter(|&place| place != CENTER) {
            if let Some(other) = self.find(tile.key_at(place)) {
                tile.links[place] = other;
                self.tiles[other as usize].links[8 - place] = slot;
                self.tiles[other as usize].unlinked &= !(1 << (8 - place));
            } else if self.all_keys.contains(tile.key_at(place)) {
                tile.unlinked |= 1 << place;
            }
        }
        tile.links[CENTER] = slot;
        tile.unlinked |=
            Around::from(tile.edge.as_ref().is_some_and(|edge| !edge.plan.is_empty())) << CENTER;
        self.tiles[slot as usize] = tile;
        self.slots.insert(key, slot);
        slot
    }

    /// Gives the tiles new slots, in reading order and without gaps. Returns each one's old slot.
    pub(super) fn sort(&mut self) -> Vec<u32> {
        self.tiles.retain(|tile| tile.slot() != NOWHERE);
        self.tiles.sort_unstable_by_key(|tile| (tile.key.y, tile.key.x));
        self.tiles.insert(NOWHERE as usize, Tile::default());
        let old: Vec<u32> = self.tiles.iter().map(Tile::slot).collect();
        let mut new = vec![NOWHERE; old.len() + self.free.len()];
        (0..).zip(&old).for_each(|(slot, &old)| new[old as usize] = slot);
        let links = self.tiles.iter_mut().flat_map(|tile| &mut tile.links);
        links.chain(self.slots.values_mut()).for_each(|slot| *slot = new[*slot as usize]);
        self.free.clear();
        old
    }

    pub(super) fn remove(&mut self, slot: u32) {
        let tile = std::mem::take(&mut self.tiles[slot as usize]);
        for (place, &other) in tile.links.iter().enumerate() {
            if place != CENTER && other != NOWHERE {
                self.tiles[other as usize].links[8 - place] = NOWHERE;
                self.tiles[other as usize].unlinked |= 1 << (8 - place);
            }
        }
        self.slots.remove(&tile.key);
        self.free.push(slot);
    }
}
