//! The names of symmetries, as Catagolue has them for soups.

use cellarium_core::{Lattice, Point, Rect, Transform};

/// The name of the `group` of a pattern that fills `bounds`. Where four turns make a circle, the digit at
/// the end says where the center or the axis is: 1 on a cell, 2 on an edge, 4 on a corner.
pub(super) fn name(group: &[Transform], bounds: Rect, lattice: Lattice) -> &'static str {
    let is_mirrored = group.iter().any(|turn| turn.is_reflection());
    if lattice.geometry().turns == 6 {
        let names = match is_mirrored {
            true => ["D2", "D4", "D6", "D12"],
            false => ["C1", "C2", "C3", "C6"],
        };
        return names[(group.len() >> usize::from(is_mirrored)).min(4) - 1];
    }
    let [even_width, even_height] =
        [bounds.width, bounds.height].map(|side| usize::from(side % 2 == 0));
    let center = even_width + even_height;
    // A mirror may lie anywhere, so it is told by what it does to a knight's move.
    let [flips_x, flips_y] = [Point::new(-2, 1), Point::new(2, -1)]
        .map(|image| group.iter().any(|turn| turn.apply_to_shift(Point::new(2, 1)) == image));
    match (group.len(), is_mirrored) {
        (1, _) => "C1",
        (2, false) => ["C2_1", "C2_2", "C2_4"][center],
        (2, true) if flips_x => ["D2_+1", "D2_+2"][even_width],
        (2, true) if flips_y => ["D2_+1", "D2_+2"][even_height],
        (2, true) => "D2_x",
        (4, false) => ["C4_1", "C4_4"][even_width],
        (4, true) if flips_x => ["D4_+1", "D4_+2", "D4_+4"][center],
        (4, true) => ["D4_x1", "D4_x4"][even_width],
        _ => ["D8_1", "D8_4"][even_width],
    }
}
