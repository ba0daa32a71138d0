//! The icons of a Golly rule file, which take the place of plain squares where cells are large enough.

use cellarium_core::lattice::Outline;
use cellarium_core::{Rule, State};
use cellarium_notation::rule::file::icons::{self, IconSet};

use crate::blend::{Canvas, Paint};
use crate::lens::Zoom;
use crate::palette::{Ink, Palette};
use crate::{Color, Options, Size, Theme};

/// The most colors of icons that get inks of their own.
const MAX_COLORS: usize = 96;

/// A rule's icons. The ink of a state that has one is the state itself.
#[derive(Clone, Debug, Default)]
pub(crate) struct Icons {
    /// From the smallest to the largest.
    sets: Vec<IconSet>,
    /// By state, whether it is drawn as its icon.
    is_used: Vec<bool>,
    /// The one whole scale for which icons are ready as inks, and those by state.
    stamps: Option<(Zoom, Vec<Vec<Ink>>)>,
}

impl Icons {
    /// The smallest cell that shows an icon, in pixels.
    pub(crate) const FROM: u32 = 7;

    /// The icons that may show in a picture, whose `closest` scale is known.
    pub(crate) fn of_rule(rule: &Rule, options: &Options, theme: &Theme, closest: Zoom) -> Icons {
        let is_square = rule.lattice().geometry().outline == Outline::Square;
        let are_wanted = options.icons != Some(false) && !options.age && is_square;
        let section = rule.icons().filter(|_| are_wanted && closest.pixels() >= Icons::FROM);
        let sets = section.map_or_else(Vec::new, icons::read);
        // Gray icons take any color. Others would undo a choice of colors.
        let are_gray = sets.iter().all(|set| set.is_gray);
        let is_recolored = |state| !theme.rule_colors || options.colors.0.contains_key(&state);
        let is_used = |state| state > 0 && !sets.is_empty() && (are_gray || !is_recolored(state));
        let is_used = (0..=State::MAX).take(rule.states()).map(is_used).collect();
        Icons { sets, is_used, stamps: None }
    }

    pub(crate) fn is_empty(&self) -> bool {
        !self.is_used.contains(&true)
    }

    pub(crate) fn has(&self, ink: Ink) -> bool {
        self.is_used.get(usize::from(ink)) == Some(&true)
    }

    /// Whether a state has an icon that no earlier state has.
    pub(crate) fn is_unique(&self, state: State) -> bool {
        let is_new = |set: &IconSet| (1..state).all(|earlier| set.icon(earlier) != set.icon(state));
        self.has(state) && self.sets.iter().all(is_new)
    }

    /// The colors that icons have of their own.
    pub(crate) fn colors(&self) -> Vec<Color> {
        let mut colors = Vec::new();
        let colored = self.sets.iter().filter(|set| !set.is_gray && !self.is_empty());
        for color in colored.flat_map(|set| &set.pixels).map(|&rgb| Color(rgb)) {
            if colors.len() < MAX_COLORS && color != Color::BLACK && !colors.contains(&color) {
                colors.push(color);
            }
        }
        colors
    }

    /// Adds `strength` times the icon's difference from the background to a square of a canvas.
    pub(crate) fn draw(
        &self,
        canvas: &mut Canvas,
        palette: &Palette,
        ink: Ink,
        [start, end]: [[f64; 2]; 2],
        strength: f32,
    ) {
        let large_enough = self.sets.iter().find(|set| set.side as f64 >= end[0] - start[0] - 0.5);
        let Some(set) = large_enough.or(self.sets.last()) else { return };
        let at = |axis: usize, pixel: usize| {
            start[axis] + (end[axis] - start[axis]) * pixel as f64 / set.side as f64
        };
        for (y, row) in set.icon(ink).chunks(set.side).enumerate() {
            let mut x = 0;
            for run in row.chunk_by(|a, b| a == b) {
                // Black is the background, and a gray icon's white is the state's color.
                let (paint, share) = match run[0] {
                    [gray, ..] if set.is_gray => (palette.paint(ink), f32::from(gray) / 255.0),
                    rgb => (Color(rgb).into(), f32::from(u8::from(rgb != [0; 3]))),
                };
                let change =
                    Paint::CLEAR.plus(paint.plus(palette.paint(0), -1.0), share * strength);
                canvas.fill([at(0, x), at(1, y)], [at(0, x + run.len()), at(1, y + 1)], change);
                x += run.len();
            }
        }
    }

    /// The inks of an icon that is `side` pixels wide, row by row.
    pub(crate) fn stamp(&self, palette: &Palette, ink: Ink, side: u32) -> Vec<Ink> {
        let mut canvas = Canvas::new(Size { width: side, height: side });
        self.draw(&mut canvas, palette, ink, [[0.0; 2], [side.into(); 2]], 1.0);
        let (nearest, background) = (palette.matcher(), palette.paint(0));
        canvas.pixels.iter().map(|&change| nearest(background.plus(change, 1.0))).collect()
    }

    /// The same icons, ready for a scale if that is whole.
    pub(crate) fn stamped(self, palette: &Palette, zoom: Zoom) -> Icons {
        if self.is_empty() || !zoom.is_whole() {
            return self;
        }
        let side = zoom.pixels() - u32::from(palette.is_ruled(zoom.pixels()));
        let stamp = |ink| if self.has(ink) { self.stamp(palette, ink, side) } else { Vec::new() };
        Icons { stamps: Some((zoom, palette.inks().map(stamp).collect())), ..self }
    }

    /// By ink, the stamps for a scale, if they are ready. An ink without an icon has an empty one.
    pub(crate) fn stamps(&self, zoom: Zoom) -> Option<&[Vec<Ink>]> {
        self.stamps.as_ref().filter(|stamps| stamps.0 == zoom).map(|stamps| &stamps.1[..])
    }

    /// Whether any show at a scale.
    pub(crate) fn show_at(&self, zoom: Zoom) -> bool {
        zoom.pixels() >= Icons::FROM && !self.is_empty()
    }
}
