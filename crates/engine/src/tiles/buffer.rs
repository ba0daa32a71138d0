//! Where the cells of all the slots are kept.

use std::io;
use std::ops::{Deref, DerefMut};

use crate::kernel::Line;
use crate::mapped::{HUGE_PAGE, Mapped};

/// A vector of lines. A small one costs no system call, and a large one grows without a copy.
pub enum Buffer {
    Small(Vec<Line>),
    Large { map: Mapped, len: usize },
}

impl Default for Buffer {
    fn default() -> Buffer {
        Buffer::Small(Vec::new())
    }
}

impl Buffer {
    /// Maps room for `lines` in all, unless they are few enough for a vector.
    pub fn make_room(&mut self, lines: usize) -> io::Result<()> {
        let bytes = lines * size_of::<Line>();
        let room = || (bytes + bytes / 2).next_multiple_of(HUGE_PAGE);
        match self {
            Buffer::Large { map, .. } if bytes <= map.len() => Ok(()),
            Buffer::Large { map, .. } => map.resize(room()),
            Buffer::Small(_) if bytes < HUGE_PAGE => Ok(()),
            Buffer::Small(_) => Mapped::new(room()).map(|mut map| {
                bytemuck::cast_slice_mut(&mut map)[..self.len()].copy_from_slice(self);
                *self = Buffer::Large { map, len: self.len() };
            }),
        }
    }

    /// Cuts it short, or lengthens it by empty lines, for which room must have been made.
    pub fn resize(&mut self, lines: usize) {
        match self {
            Buffer::Small(small) => small.resize(lines, Line::default()),
            Buffer::Large { len, .. } => {
                let kept = std::mem::replace(len, lines).min(lines);
                self[kept..].fill(Line::default());
            }
        }
    }
}

impl Deref for Buffer {
    type Target = [Line];

    #[inline(always)]
    fn deref(&self) -> &[Line] {
        match self {
            Buffer::Small(small) => small,
            Buffer::Large { map, len } => &bytemuck::cast_slice(map)[..*len],
        }
    }
}

impl DerefMut for Buffer {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [Line] {
        match self {
            Buffer::Small(small) => small,
            Buffer::Large { map, len } => &mut bytemuck::cast_slice_mut(map)[..*len],
        }
    }
}
