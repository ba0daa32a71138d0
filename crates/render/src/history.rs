//! What the cells in view did in earlier frames, for ages and trails.

use cellarium_core::{BigInt, Point, Rect, State};

use crate::camera::{Camera, near};
use crate::palette::{Ink, OLD, Palette, TRAIL};

/// A mark for each cell of a window: `n` up to [`OLD`] if it has lived for `n` frames, `OLD + n` if
/// it died `n` frames ago, and otherwise 0.
#[derive(Default)]
pub(crate) struct History {
    x: BigInt,
    y: BigInt,
    window: Rect,
    marks: Vec<u8>,
}

impl History {
    /// Takes in the next frame's states and replaces them by inks. States above `last_living` are
    /// stages of decay, which keep their own colors.
    pub(crate) fn color(
        &mut self,
        camera: &Camera,
        cells: &mut [State],
        last_living: State,
        palette: &Palette,
    ) {
        self.follow(camera);
        for (cell, mark) in cells.iter_mut().zip(&mut self.marks) {
            let lives = (1..=last_living).contains(cell);
            *mark = match *mark {
                age @ 1..=OLD if lives => OLD.min(age + 1),
                _ if lives => 1,
                _ if *cell != 0 && *mark <= OLD + 1 => OLD + 1,
                1..=OLD => OLD + 1,
                gone if gone > OLD && gone < OLD + TRAIL => gone + 1,
                _ => 0,
            };
            let remembered: Option<&Ink> = match (*cell, *mark) {
                (_, age @ 1..=OLD) => palette.ages.get(usize::from(age - 1)),
                (0, gone @ 1..) => palette.trails.get(usize::from(gone - OLD - 1)),
                _ => None,
            };
            *cell = *remembered.unwrap_or(&palette.states[usize::from(*cell)]);
        }
    }

    /// Moves to the camera's window, keeping what is known of the cells that stay in it.
    fn follow(&mut self, camera: &Camera) {
        let moved = Point::new(near(&self.x - &camera.x), near(&self.y - &camera.y));
        let (old, new) = (self.window.shift(moved), camera.window());
        if old != new {
            let mut marks = vec![0; (new.width * new.height) as usize];
            let kept = old.intersection(new).unwrap_or_default();
            for y in kept.y..kept.bottom() {
                let [from, to] = [old, new].map(|w| ((y - w.y) * w.width + kept.x - w.x) as usize);
                let width = kept.width as usize;
                marks[to..to + width].copy_from_slice(&self.marks[from..from + width]);
            }
            self.marks = marks;
        }
        (self.x, self.y, self.window) = (camera.x.clone(), camera.y.clone(), new);
    }
}
