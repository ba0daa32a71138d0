//! What differs from one frame to the next.

use cellarium_core::Rect;

use crate::Size;
use crate::paint::Panel;
use crate::palette::Ink;
use crate::sheet::Sheet;

/// The last two frames as pixels, for formats that store only what changed.
#[derive(Default)]
pub(super) struct Changes {
    pub(super) before: Vec<Ink>,
    pub(super) now: Vec<Ink>,
}

impl Changes {
    /// Paints the next frame, and gives the smallest rectangle that holds its changes, if any.
    pub(super) fn advance(&mut self, frame: &[Panel], sheet: &Sheet) -> Option<Rect> {
        std::mem::swap(&mut self.before, &mut self.now);
        sheet.paint(frame, &mut self.now);
        let Size { width, height } = sheet.size;
        if self.before.is_empty() {
            return Some(Rect::new(0, 0, width.into(), height.into()));
        }
        difference(self.before.chunks(width as usize), &self.now, width as usize)
    }
}

/// The smallest rectangle that holds the pixels in which a picture differs from some `old` rows.
pub(super) fn difference<'a>(
    old: impl Iterator<Item = &'a [Ink]>,
    new: &[Ink],
    width: usize,
) -> Option<Rect> {
    let (mut left, mut right, mut rows) = (width, 0, None);
    for (y, (old, new)) in (0..).zip(old.zip(new.chunks(width))) {
        if old == new {
            continue;
        }
        rows.get_or_insert((y, y)).1 = y;
        if old[..left] != new[..left] {
            left = (0..left).find(|&x| old[x] != new[x])?;
        }
        if old[right..] != new[right..] {
            right = (right..width).rfind(|&x| old[x] != new[x])? + 1;
        }
    }
    let (top, bottom) = rows?;
    Some(Rect::new(left as i64, top, (right - left) as i64, bottom - top + 1))
}

/// The rows of `part` of a picture.
pub(super) fn rows(pixels: &[Ink], size: Size, part: Rect) -> impl Iterator<Item = &[Ink]> {
    let rows = pixels.chunks(size.width as usize).skip(part.y as usize).take(part.height as usize);
    rows.map(move |row| &row[part.x as usize..part.right() as usize])
}
