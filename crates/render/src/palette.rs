//! The colors of one picture, and the index of each.

use std::ops::RangeInclusive;

use cellarium_core::lattice::Outline;
use cellarium_core::{Automaton, State};

use crate::camera::Zoom;
use crate::error::Result;
use crate::{Color, Options};

/// The frames after which a cell ages no more. Nothing earlier shows in a picture.
pub(crate) const OLD: u8 = 32;
/// The frames that a trail lasts.
pub(crate) const TRAIL: u8 = 12;
/// The steps from a grid line or the background to a full color, at a smooth edge.
pub(crate) const TINTS: usize = 4;
/// The shades of density in a zoomed-out picture.
pub(crate) const SHADES: usize = 12;
/// How many different colors stand for ages.
const AGES: f32 = 12.0;
/// The strength of the faintest shade, so that one cell in a billion still shows.
pub(crate) const FAINTEST: f32 = 0.3;
/// The smallest cell that gets grid lines when they are asked for, and when nothing is said.
const RULED_FROM: [u32; 2] = [3, 6];

/// The index of a color in a [`Palette`].
pub(crate) type Ink = u8;

/// Up to 256 colors. The background is first. If they run out, blends take the nearest one.
#[derive(Clone, Debug, Default)]
pub struct Palette {
    pub(crate) colors: Vec<Color>,
    /// By state, for all 256.
    pub(crate) states: Vec<Ink>,
    /// By age, from 1 frame to [`OLD`]; empty unless cells are colored by age.
    pub(crate) ages: Vec<Ink>,
    /// By the frames since a cell died, from 1 to [`TRAIL`]; empty unless there are trails.
    pub(crate) trails: Vec<Ink>,
    /// By state, from faint to full.
    pub(crate) shades: Vec<[Ink; SHADES]>,
    /// By ink, from the gap between slanted cells to full: without and with grid lines.
    pub(crate) edges: [Vec<[Ink; TINTS + 1]>; 2],
    /// From the background to the caption's color.
    pub(crate) text: [Ink; TINTS + 1],
    pub(crate) grid: Ink,
    /// What lies beyond a finite grid, and between the frames of a filmstrip.
    pub(crate) outside: Ink,
    ruled_from: u32,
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
    /// The colors that `options` can call for at any of the `zooms`. Few colors make small files.
    pub fn new(
        automaton: &Automaton,
        options: &Options,
        zooms: RangeInclusive<Zoom>,
    ) -> Result<Palette> {
        let rule = automaton.rule();
        let theme = options.theme(rule)?;
        let chosen = theme.overrides(rule, &options.colors).0;
        let background = chosen.get(&0).copied().unwrap_or(theme.background);
        let theme = theme.on(background);

        let ruled_from = ruled_from(automaton, options)?;
        let mut palette = Palette { colors: vec![background], ruled_from, ..Palette::default() };
        if palette.is_ruled(zooms.end().pixels()) {
            palette.grid = palette.ink(theme.grid());
        }
        if options.caption {
            palette.ink(theme.text());
        }
        palette.states = vec![0];
        for state in 1..rule.states() {
            let own = chosen.get(&(state as State)).copied();
            let ink = palette.ink(own.unwrap_or_else(|| theme.state(rule, state)));
            palette.states.push(ink);
        }
        // A script may feed later frames under a rule with more states.
        palette.states.resize(256, palette.states[rule.states() - 1]);
        if options.filmstrip || !automaton.topology().size().is_unbounded() {
            palette.outside = palette.ink_apart(background.mix(theme.text(), 0.22));
        }
        if options.age {
            // Most of the colors go to the first few frames, where ages differ most.
            let share = |age: u8| (f32::from(age).log(OLD.into()) * AGES).round() / AGES;
            palette.ages = (1..=OLD).map(|age| palette.ink(theme.age(share(age)))).collect();
        }
        if options.trails {
            let left = |gone: u8| 0.8 * (1.0 - f32::from(gone) / f32::from(TRAIL)).powf(1.6);
            let colors = (0..TRAIL).map(|gone| background.mix(theme.trail(), left(gone)));
            palette.trails = colors.map(|color| palette.ink(color)).collect();
        }
        let cells = palette.colors.len();
        if options.caption {
            palette.text = palette.tints(background, theme.text());
        }
        match rule.lattice().geometry().outline {
            Outline::Hexagon | Outline::Triangle => palette.add_edges(cells, &zooms),
            Outline::Square => {}
        }
        if zooms.start().level() > 0 {
            palette.add_shades();
        }
        Ok(palette)
    }

    /// The color of an ink.
    pub fn color(&self, ink: Ink) -> Color {
        self.colors[usize::from(ink)]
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

    /// Red, green and blue of each color in turn.
    pub(crate) fn bytes(&self) -> Vec<u8> {
        self.colors.iter().flat_map(|color| color.0).collect()
    }

    fn add_edges(&mut self, cells: usize, zooms: &RangeInclusive<Zoom>) {
        let ruled = [zooms.start(), zooms.end()].map(|zoom| self.is_ruled(zoom.pixels()));
        for ruled in ruled {
            let gap = self.color(if ruled { self.grid } else { 0 });
            let edges = (0..cells).map(|ink| match ink as Ink {
                ink if self.is_outside(ink) => [ink; TINTS + 1],
                ink => self.tints(gap, self.color(ink)),
            });
            self.edges[usize::from(ruled)] = edges.collect();
        }
    }

    fn add_shades(&mut self) {
        for state in 0..=State::MAX {
            let (background, full) = (self.color(0), self.state(state));
            let shades = std::array::from_fn(|shade| {
                let share = shade as f32 / (SHADES - 1) as f32;
                self.ink(background.mix(full, FAINTEST + (1.0 - FAINTEST) * share))
            });
            self.shades.push(shades);
        }
    }

    fn tints(&mut self, from: Color, to: Color) -> [Ink; TINTS + 1] {
        std::array::from_fn(|tint| self.ink(from.mix(to, tint as f32 / TINTS as f32)))
    }

    /// The ink of a color, which is added if there is room.
    fn ink(&mut self, color: Color) -> Ink {
        let inks = (0..=Ink::MAX).zip(&self.colors);
        match inks.min_by_key(|(_, known)| known.distance(color)) {
            Some((ink, &known)) if known == color || self.colors.len() == 256 => ink,
            _ => self.ink_apart(color),
        }
    }

    /// A new ink that nothing else shares, or the background if there is no room.
    fn ink_apart(&mut self, color: Color) -> Ink {
        let Ok(ink) = Ink::try_from(self.colors.len()) else { return 0 };
        self.colors.push(color);
        ink
    }
}
