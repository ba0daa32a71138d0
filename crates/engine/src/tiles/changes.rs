//! Maps of where cells have changed, and who can see that.
//!
//! A tile's window is cut into 8x8 *blocks*, and a map has a bit for each, in reading order.
//! Neighboring windows overlap by exactly one row or column of blocks:
//!
//! ```text
//!   this tile's window   0 1 2 3 4 5 6 7
//!   the one to the east                0 1 2 3 4 5 6 7
//! ```
//!
//! So a shift turns one tile's map into what another sees of it.

use std::ops::Range;

use cellarium_core::Rect;

/// A set of the blocks of a window.
pub(super) type Changes = u64;

pub(super) const EVERYWHERE: Changes = u64::MAX;

/// The first block of each row.
pub(super) const FIRST_COLUMN: Changes = 0x0101_0101_0101_0101;

/// The four blocks that the diagonal neighbors share.
pub(super) const CORNERS: Changes = 0x8100_0000_0000_0081;

/// A set of the 3x3 tiles around a tile, one bit each in reading order.
pub(super) type Around = u16;

/// The tile's own place among those around it.
pub(super) const CENTER: usize = 4;

/// What the tile at one of the 3x3 places sees of the middle one's changes, in its own window.
#[inline(always)]
pub(super) const fn seen_from(place: usize, changes: Changes) -> Changes {
    let columns = match place % 3 {
        0 => (changes & FIRST_COLUMN) << 7,
        1 => changes,
        _ => changes >> 7 & FIRST_COLUMN,
    };
    match place / 3 {
        0 => columns << 56,
        1 => columns,
        _ => columns >> 56,
    }
}

/// The blocks that any of some tiles can see.
#[inline(always)]
pub(super) fn seen_by(tiles: Around) -> Changes {
    static SEEN: [Changes; 512] = {
        let (mut seen, mut tiles) = ([0; 512], 1usize);
        while tiles < 512 {
            // Seeing is mutual.
            let first = seen_from(8 - tiles.trailing_zeros() as usize, EVERYWHERE);
            seen[tiles] = first | seen[tiles & (tiles - 1)];
            tiles += 1;
        }
        seen
    };
    SEEN[usize::from(tiles) % 512]
}

/// A map for a layout that knows only whether something changed near the tile's first edge,
/// anywhere, and near its last edge: from top to bottom, and within that from west to east.
#[inline(always)]
fn coarse(changed: [[bool; 3]; 3]) -> Changes {
    let block = |place: usize| 8 * [0, 3, 7][place / 3] + [0, 3, 7][place % 3];
    (0..9).fold(0, |map, place| map | Changes::from(changed[place / 3][place % 3]) << block(place))
}

/// The same for a tile of one row, which no other row sees.
#[inline(always)]
pub(super) fn level(changed: [bool; 3]) -> Changes {
    coarse([[false; 3], changed, [false; 3]])
}

/// The map of changes in `area`, in such a tile of this `width` whose neighbors see `rim` cells into it.
pub(super) fn of_row(area: Rect, width: usize, rim: usize) -> Changes {
    level([area.x < rim as i64, true, area.right() > (width - rim) as i64])
}

/// The same in a square tile of this `side`.
pub(super) fn of_square(area: Rect, side: usize, rim: usize) -> Changes {
    let (near, far) = (rim as i64, (side - rim) as i64);
    let columns = [area.x < near, true, area.right() > far];
    let rows = [area.y < near, true, area.bottom() > far];
    coarse(rows.map(|row| columns.map(|column| row && column)))
}

/// The blocks of a square window with any depth of rim. The outer ones are what it shares with its
/// neighbors, and the six between divide the rest evenly.
#[derive(Clone, Copy)]
pub(super) struct Cuts {
    /// Where each row or column of blocks starts, and where the last ends.
    starts: [usize; 9],
    rim: usize,
}

impl Cuts {
    pub fn new(side: usize, rim: usize) -> Cuts {
        let start = |block| match block {
            0 => 0,
            8 => side,
            _ => 2 * rim + (side - 4 * rim) * (block - 1) / 6,
        };
        Cuts { starts: std::array::from_fn(start), rim }
    }

    /// The window's rows in a row of blocks, or its columns in a column of them.
    #[inline(always)]
    pub fn block(&self, index: usize) -> Range<usize> {
        self.starts[index]..self.starts[index + 1]
    }

    /// The map of changes in an `area` of the tile.
    pub fn map(&self, area: Rect) -> Changes {
        let block =
            |at: i64| self.starts.partition_point(|&start| start <= at as usize + self.rim) - 1;
        let columns: Changes = (block(area.x)..=block(area.right() - 1)).map(|x| 1 << x).sum();
        (block(area.y)..=block(area.bottom() - 1)).map(|y| columns << (8 * y)).sum()
    }

    /// The window's columns and rows that the tile owns and that some changes can affect.
    #[inline(always)]
    pub fn affected(&self, changes: Changes) -> [Range<usize>; 2] {
        let columns = changes.to_le_bytes().into_iter().fold(0, |all, row| all | row);
        let near = |first: u32, last: u32| {
            let (start, end) = (self.starts[first as usize], self.starts[last as usize + 1]);
            start.max(2 * self.rim) - self.rim..(end + self.rim).min(self.starts[8] - self.rim)
        };
        [
            near(columns.trailing_zeros(), columns.ilog2()),
            near(changes.trailing_zeros() / 8, changes.ilog2() / 8),
        ]
    }
}
