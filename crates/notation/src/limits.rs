//! The most that readers and writers accept. `docs/limits.md` lists them for users.

/// The bytes of text in one pattern, after unpacking.
pub const MAX_PATTERN_BYTES: usize = 512 << 20;

/// The lines of text in one pattern.
pub const MAX_PATTERN_LINES: usize = 1 << 24;

/// The 8x8 blocks that hold cells, in a format that lists each cell.
pub const MAX_BLOCKS: usize = 1 << 23;

/// The cells of a plaintext picture's bounding box, or of an imported image.
pub const MAX_PICTURE_CELLS: u64 = 1 << 28;

/// The comment lines that are kept from one pattern.
pub const MAX_COMMENTS: usize = 100_000;

/// The digits of a generation number or a position.
pub const MAX_DIGITS: usize = 320;

/// The bytes in a rule string, a rule file or a plugin.
pub const MAX_RULE_BYTES: usize = 32 << 20;

/// The rows of a rule table, once bound variables and symmetries are written out.
pub const MAX_TABLE_ROWS: usize = 1 << 22;

/// The different sets of states in a rule table.
pub const MAX_TABLE_SETS: usize = 1 << 14;

/// The cells along one side of a finite grid.
pub const MAX_GRID_SIDE: usize = 2_000_000_000;
