//! The colors of one picture, and the index of each.

use std::ops::RangeInclusive;

use cellarium_core::lattice::Outline;
use cellarium_core::{Automaton, State};

use crate::blend::{Matcher, Paint, nearest};
use crate::error::Result;
use crate::icons::Icons;
use crate::lens::Zoom;
use crate::{Color, Options, Theme, state_colors};

/// The frames after which a cell ages no more. Nothing earlier shows in a picture.
pub(crate) const OLD: u8 = 32;
/// The frames that a trail lasts.
pub(crate) const TRAIL: u8 = 12;
/// The steps from a grid line or the background to a full color, at a smooth edge.
pub(crate) const TINTS: usize = 4;
/// The most steps from the background to a full color, where cells are blended. More would look
/// smoother and make larger files.
const SHADES: usize = 10;
/// A blend gets no ink of its own if there is one this near.
const NEAR: f32 = 150.0;
/// How many different colors stand for ages.
const AGES: f32 = 12.0;
/// The smallest cell that gets grid lines when they are asked for, and when nothing is said.
const RULED_FROM: [u32; 2] = [3, 6];

/// The index of a color in a [`Palette`].
pub(crate) type Ink = u8;

/// The farthest and the closest scale of a picture's frames.
pub(crate) type Scales = RangeInclusive<Zoom>;

/// Up to 256 colors. The background is first, and blends are last. If they run out, blends take the
/// nearest one.
#[derive(Clone, Debug, Default)]
pub struct Palette {
    paints: Vec<Paint>,
    matcher: Matcher,
    /// The background, or what stands in for a transparent one where a format needs a color.
    backdrop: Paint,
    /// The color for [`outside`](Palette::outside), which has an ink only if it may be needed.
    surround: Paint,
    /// By state, for all 256.
    pub(crate) states: Vec<Ink>,
    /// By age, from 1 frame to [`OLD`]; empty unless cells are colored by age.
    pub(crate) ages: Vec<Ink>,
    /// By the frames since a cell died, from 1 to [`TRAIL`]; empty unless there are trails.
    pub(crate) trails: Vec<Ink>,
    /// By ink, from the gap between slanted cells to full: without and with grid lines.
    pub(crate) edges: [Vec<[Ink; TINTS + 1]>; 2],
    pub(crate) icons: Icons,
    /// From the background to the color of titles and captions.
    pub(crate) text: [Ink; TINTS + 1],
    /// Labels, boxes and arrows, and what lies under a label.
    pub(crate) mark: Ink,
    pub(crate) plate: Ink,
    pub(crate) grid: Ink,
    /// What lies beyond a finite grid, and between panels or the frames of a filmstrip.
    pub(crate) outside: Ink,
    pub(crate) ruled_from: u32,
    /// How many inks are not blends.
    pure: usize,
}

/// The smallest cell that gets grid lines.
pub(crate) fn ruled_from(automaton: &Automaton, options: &Options) -> Result<u32> {
    Ok(match options.grid {
        Some(true) => RULED_FROM[0],
        None if options.theme(automaton.rule())?.lines => RULED_FROM[1],
        _ => u32::MAX,
    })
}

impl Palette {
    /// The colors that `options` can call for at any of the `scales`. Few colors make small files.
    pub fn new(automaton: &Automaton, options: &Options, scales: Scales) -> Result<Palette> {
        let (rule, closest) = (automaton.rule(), *scales.end());
        let theme = options.theme(rule)?;
        let background = theme.overrides(rule, &options.colors).0.get(&0).copied();
        let theme = background.into_iter().fold(theme, Theme::on);
        let backdrop = theme.background.into();
        let mut palette = Palette {
            paints: vec![if options.transparent { Paint::CLEAR } else { backdrop }],
            backdrop,
            surround: theme.background.mix(theme.text(), 0.22).into(),
            ruled_from: ruled_from(automaton, options)?,
            ..Palette::default()
        };

        // States come first, since 256 of them leave room for nothing else.
        let icons = Icons::of_rule(rule, options, &theme, closest);
        let shows_icon = |state| scales.start().pixels() >= Icons::FROM && icons.is_unique(state);
        palette.states = vec![0];
        for color in state_colors::of(rule, &theme, &options.colors, shows_icon) {
            // Icons are found by ink.
            let ink = if icons.is_empty() { palette.ink(color) } else { palette.ink_apart(color) };
            palette.states.push(ink);
        }
        // A script may feed later frames under a rule with more states.
        palette.states.resize(256, palette.states[rule.states() - 1]);
        if palette.is_ruled(closest.pixels()) {
            palette.grid = palette.ink(theme.grid());
        }
        if options.filmstrip || !automaton.topology().size().is_unbounded() {
            palette.outside = palette.ink_apart(palette.surround);
        }
        palette.add_history(options, &theme);
        let cells = palette.paints.len();
        palette.add_lettering(options, &theme);
        palette.pure = palette.paints.len();

        match rule.lattice().geometry().outline {
            Outline::Hexagon | Outline::Triangle => palette.add_edges(cells, &scales),
            Outline::Square => {}
        }
        for color in icons.colors() {
            palette.blend(color.into());
        }
        if !icons.is_empty() || !closest.is_whole() || !scales.start().is_whole() {
            palette.add_blends(cells);
        }
        palette.icons = icons.stamped(&palette, closest);
        Ok(palette)
    }

    /// One palette for some panels, and for each of them, the ink that each of its own becomes.
    pub(crate) fn merged(parts: &[&Palette]) -> (Palette, Vec<Vec<Ink>>) {
        let mut all = Palette { backdrop: parts[0].backdrop, ..Palette::default() };
        all.ink(parts[0].paint(0));
        all.outside = all.ink(parts[0].surround);
        for &paint in parts.iter().flat_map(|part| &part.paints[..part.pure]) {
            all.ink(paint);
        }
        let inks = |part: &&Palette| part.paints.iter().map(|&paint| all.ink(paint)).collect();
        let inks = parts.iter().map(inks).collect();
        (all, inks)
    }

    /// The color of an ink, on the theme's background if it is not opaque.
    pub fn color(&self, ink: Ink) -> Color {
        self.paint(ink).on(self.backdrop.color())
    }

    #[inline]
    pub(crate) fn paint(&self, ink: Ink) -> Paint {
        self.paints[usize::from(ink)]
    }

    /// Every ink, in order.
    pub(crate) fn inks(&self) -> impl Iterator<Item = Ink> + use<> {
        (0..=Ink::MAX).take(self.paints.len())
    }

    /// A function that gives the ink that is nearest to any paint.
    pub(crate) fn matcher(&self) -> impl Fn(Paint) -> Ink {
        self.matcher.among(&self.paints)
    }

    /// Whether the background is transparent.
    pub fn is_transparent(&self) -> bool {
        self.paint(0) == Paint::CLEAR
    }

    /// The color of a state.
    pub fn state(&self, state: State) -> Color {
        self.color(self.states[usize::from(state)])
    }

    /// Whether an ink stands for cells, and not for the background, the grid or what lies beyond.
    pub fn is_cell(&self, ink: Ink) -> bool {
        let is_blank_edge =
            self.edges.iter().any(|edges| edges.first().is_some_and(|blank| blank.contains(&ink)));
        ink != 0 && ink != self.grid && ink != self.outside && !is_blank_edge
    }

    /// Whether cells of this many pixels have grid lines.
    pub(crate) fn is_ruled(&self, cell: u32) -> bool {
        cell >= self.ruled_from
    }

    /// Whether `ink` is what lies beyond the grid, which has no lines.
    pub(crate) fn is_outside(&self, ink: Ink) -> bool {
        ink == self.outside && ink != 0
    }

    fn add_history(&mut self, options: &Options, theme: &Theme) {
        if options.age {
            // Most of the colors go to the first few frames, where ages differ most.
            let share = |age: u8| (f32::from(age).log(OLD.into()) * AGES).round() / AGES;
            self.ages = (1..=OLD).map(|age| self.ink(theme.age(share(age)))).collect();
        }
        if options.trails {
            let (background, trail) = (self.paint(0), theme.trail().into());
            let left = |gone: u8| 0.8 * (1.0 - f32::from(gone) / f32::from(TRAIL)).powf(1.6);
            self.trails =
                (0..TRAIL).map(|gone| self.ink(background.mix(trail, left(gone)))).collect();
        }
    }

    fn add_lettering(&mut self, options: &Options, theme: &Theme) {
        if options.has_caption() || options.has_title() {
            self.text = self.tints(self.paint(0), theme.text().into());
        }
        if !options.annotations().is_empty() {
            (self.mark, self.plate) = (self.ink(theme.mark()), self.ink(self.backdrop));
            for under in [0, self.plate, self.states[1]] {
                self.tints(self.paint(under), theme.mark().into());
            }
        }
    }

    fn add_edges(&mut self, cells: usize, scales: &Scales) {
        for ruled in [scales.start(), scales.end()].map(|zoom| self.is_ruled(zoom.pixels())) {
            let gap = self.paint(if ruled { self.grid } else { 0 });
            let edges = self.inks().take(cells).map(|ink| match ink {
                ink if self.is_outside(ink) => [ink; TINTS + 1],
                ink => self.tints(gap, self.paint(ink)),
            });
            self.edges[usize::from(ruled)] = edges.collect();
        }
    }

    /// Adds shades between the background and each of the first inks, and with the room that is
    /// left, mixtures of two states.
    fn add_blends(&mut self, cells: usize) {
        let (background, pure) = (self.paint(0), self.paints[1..cells].to_vec());
        let steps = ((256 - self.paints.len()) * 2 / 3 / pure.len().max(1)).clamp(2, SHADES);
        let shades =
            |paint| (1..=steps).map(move |step| background.mix(paint, step as f32 / steps as f32));
        pure.iter().flat_map(|&paint| shades(paint)).for_each(|shade| self.blend(shade));

        let mut states: Vec<Paint> = self.states[1..].iter().map(|&ink| self.paint(ink)).collect();
        states.dedup();
        let pairs = || (1..states.len()).flat_map(|apart| states.iter().zip(&states[apart..]));
        // The strength of a mixture and the share of its second state, the most useful first.
        let mixtures = [(1.0, 0.5), (0.5, 0.5), (0.75, 0.5), (0.25, 0.5), (1.0, 0.25), (1.0, 0.75)];
        for (strength, share) in mixtures {
            for (first, second) in pairs().take(256) {
                self.blend(background.mix(first.mix(*second, share), strength));
            }
        }
    }

    /// Adds a blend, unless a color is much like it. One ink stays free for a GIF's own use.
    fn blend(&mut self, paint: Paint) {
        if self.paints.len() < 255 && nearest(&self.paints, paint).1 > NEAR {
            self.ink(paint);
        }
    }

    fn tints(&mut self, from: Paint, to: Paint) -> [Ink; TINTS + 1] {
        std::array::from_fn(|tint| self.ink(from.mix(to, tint as f32 / TINTS as f32)))
    }

    /// The ink of a color, which is added if there is room.
    fn ink(&mut self, paint: impl Into<Paint>) -> Ink {
        let paint = Paint(paint.into().0.map(f32::round));
        match nearest(&self.paints, paint) {
            (ink, distance) if distance == 0.0 || self.paints.len() == 256 => ink,
            _ => self.ink_apart(paint),
        }
    }

    /// A new ink that nothing else shares, or the background if there is no room.
    fn ink_apart(&mut self, paint: impl Into<Paint>) -> Ink {
        let Ok(ink) = Ink::try_from(self.paints.len()) else { return 0 };
        self.paints.push(paint.into());
        ink
    }
}
