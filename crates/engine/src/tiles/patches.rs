//! A coarse view of where the cells are, at a cost that depends on tiles and not on cells.

use cellarium_core::Rect;

use super::Tiles;

/// The cells of one tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Patch {
    /// The smallest rectangle that holds them.
    pub extent: Rect,
    /// How many there are.
    pub population: u64,
    /// Whether the tile is [awake](Tiles::awake).
    pub awake: bool,
}

impl Tiles {
    /// A patch for each tile that is not empty.
    pub fn patches(&self) -> impl Iterator<Item = Patch> {
        let mut awake = self.awake.iter().peekable();
        self.map.tiles().filter_map(move |tile| {
            let awake = awake.next_if(|call| call.slot == tile.slot()).is_some();
            let (cells, corner) = (self.cells_of(tile), self.map.tiling.area(tile.key).corner());
            let extent = self.layout.extent(cells)?.shift(corner);
            Some(Patch { extent, population: self.layout.count(cells), awake })
        })
    }
}
