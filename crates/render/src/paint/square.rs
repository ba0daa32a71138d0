//! Square cells. A grid line takes the first row and column of each cell's pixels.

use crate::palette::{Ink, Palette};
use crate::stage::Field;

/// Cells up to this wide are painted with one store each.
const WORD: usize = 8;

pub(super) fn paint(field: &Field, palette: &Palette, pixels: &mut [Ink]) {
    let (cell, width) = (field.lens.zoom.pixels() as usize, field.size.width as usize);
    let [left, top] = field.corner.map(|at| -at as usize);
    let is_ruled = palette.is_ruled(cell as u32);
    // One row of cells as a row of pixels: through their middles, and along their top edges.
    let mut middle = vec![0; field.columns * cell + WORD];
    let mut edge = middle.clone();
    let mut painted = None;
    for (y, pixels) in (top..).zip(pixels.chunks_exact_mut(width)) {
        let row = y / cell;
        if painted.replace(row) != Some(row) {
            let inks = &field.inks[row * field.columns..][..field.columns];
            widen(inks, cell, &mut middle);
            if is_ruled {
                let above = &field.inks[row.saturating_sub(1) * field.columns..];
                rule(inks, above, cell, palette, &mut middle, &mut edge);
            }
        }
        let line = if is_ruled && y % cell == 0 { &edge } else { &middle };
        pixels.copy_from_slice(&line[left..left + width]);
        if let Some(stamps) = palette.icons.stamps(field.lens.zoom)
            && let Some(down) = (y % cell).checked_sub(is_ruled.into())
        {
            let inks = &field.inks[row * field.columns..][..field.columns];
            let side = cell - usize::from(is_ruled);
            for (end, &ink) in (cell..).step_by(cell).zip(inks).filter(|(_, ink)| **ink != 0) {
                // A stamp ends where its cell does, and both may be cut off at the picture's sides.
                let (start, seen) = (end - side, (end - side).max(left)..end.min(left + width));
                let stamp = stamps[usize::from(ink)].get(down * side..).unwrap_or_default();
                if !stamp.is_empty() && !seen.is_empty() {
                    let part = &stamp[seen.start - start..seen.end - start];
                    pixels[seen.start - left..seen.end - left].copy_from_slice(part);
                }
            }
        }
    }
}

fn widen(inks: &[Ink], cell: usize, line: &mut [Ink]) {
    if cell == 1 {
        line[..inks.len()].copy_from_slice(inks);
    } else if cell <= WORD {
        // Each store spills into the next cell, which is painted over it.
        for (x, &ink) in inks.iter().enumerate() {
            line[x * cell..x * cell + WORD].copy_from_slice(&[ink; WORD]);
        }
    } else {
        line.chunks_mut(cell).zip(inks).for_each(|(pixels, &ink)| pixels.fill(ink));
    }
}

/// Draws the lines that border any cell inside the grid.
fn rule(
    inks: &[Ink],
    above: &[Ink],
    cell: usize,
    palette: &Palette,
    middle: &mut [Ink],
    edge: &mut [Ink],
) {
    let between = |cells: &[Ink]| match cells.iter().all(|&ink| palette.is_outside(ink)) {
        true => palette.outside,
        false => palette.grid,
    };
    for x in 0..inks.len() {
        let west = x.saturating_sub(1);
        middle[x * cell] = between(&[inks[x], inks[west]]);
        edge[x * cell..][..cell].fill(between(&[inks[x], above[x]]));
        edge[x * cell] = between(&[inks[x], inks[west], above[x], above[west]]);
    }
}
