//! Themes: plain data, so that a plugin can supply one.

use std::fmt;
use std::sync::LazyLock;

use cellarium_core::Rule;
use serde::de::value::MapAccessDeserializer;
use serde::{Deserialize, Deserializer, de};

use crate::error::{Result, refuse};
use crate::{Color, Colors};

/// A rule's colors that are closer than this to the background cannot be made out.
const VISIBLE: u32 = 20_000;

static BUILT_IN: LazyLock<Vec<Theme>> = LazyLock::new(|| {
    serde_json::from_str(include_str!("themes.json")).expect("the built-in themes are valid")
});

/// A set of colors. Whatever is left out is worked out from `background` and `alive`.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Theme {
    /// What it is called.
    pub name: String,
    /// One line about it.
    pub description: String,
    /// Empty cells.
    pub background: Color,
    /// Live cells, under a rule with two states or with decay.
    pub alive: Option<Color>,
    /// Grid lines.
    pub grid: Option<Color>,
    /// Titles and captions.
    pub text: Option<Color>,
    /// Labels, boxes and arrows.
    pub mark: Option<Color>,
    /// A cell that has just died, in pictures with trails.
    pub trail: Option<Color>,
    /// States 1 and up, under a rule whose states are different kinds of cell.
    pub states: Vec<Color>,
    /// A gradient over the stages of decay.
    pub decay: Vec<Color>,
    /// A gradient from newborn to old cells, in pictures colored by age. It also colors a rule
    /// that has many states and no colors of its own.
    pub age: Vec<Color>,
    /// Whether grid lines are drawn unless the options say otherwise.
    pub lines: bool,
    /// Whether a rule's own colors come before the theme's.
    pub rule_colors: bool,
}

impl Default for Theme {
    fn default() -> Theme {
        Theme {
            name: String::new(),
            description: String::new(),
            background: Color::WHITE,
            alive: None,
            grid: None,
            text: None,
            mark: None,
            trail: None,
            states: Vec::new(),
            decay: Vec::new(),
            age: Vec::new(),
            lines: true,
            rule_colors: false,
        }
    }
}

/// The name and description of each built-in theme.
pub fn themes() -> impl Iterator<Item = (&'static str, &'static str)> {
    BUILT_IN.iter().map(|theme| (theme.name.as_str(), theme.description.as_str()))
}

impl Theme {
    /// A built-in theme. Case and punctuation do not matter.
    pub fn named(name: &str) -> Result<Theme> {
        let key = name.replace(['-', '_', ' '], "").to_lowercase();
        let Some(theme) = BUILT_IN.iter().find(|theme| theme.name == key) else {
            let names: Vec<&str> = themes().map(|(name, _)| name).collect();
            refuse!("there is no theme named {name:?}; the built-in ones are {}", names.join(", "))
        };
        Ok(theme.clone())
    }

    /// The theme when none is asked for: `light`, unless the rule has colors of its own. Those are
    /// nearly always meant for a dark background.
    pub(crate) fn for_rule(rule: &Rule) -> Result<Theme> {
        let (light, dark) = (Theme::named("light")?, Theme::named("dark")?);
        let own = &rule.definition().colors;
        let show_on = |theme: &Theme| {
            own.iter()
                .all(|&(state, rgb)| state == 0 || Color(rgb).distance(theme.background) > VISIBLE)
        };
        let is_light = own.is_empty() || (!show_on(&dark) && show_on(&light));
        Ok(if is_light { Theme { rule_colors: true, ..light } } else { dark })
    }

    /// This theme on another background, without the colors that were matched to the old one.
    pub(crate) fn on(self, background: Color) -> Theme {
        if background == self.background {
            self
        } else if background.opposite() == self.background.opposite() {
            Theme { background, grid: None, ..self }
        } else {
            Theme { background, states: self.states, lines: self.lines, ..Theme::default() }
        }
    }

    /// The colors that replace the theme's under `rule`: its own, then the `custom` ones.
    pub(crate) fn overrides(&self, rule: &Rule, custom: &Colors) -> Colors {
        let own = rule.definition().colors.iter().filter(|_| self.rule_colors);
        Colors(own.map(|&(state, rgb)| (state, Color(rgb))).chain(custom.0.clone()).collect())
    }

    /// The color of a cell that is `share` of the way through its decay.
    pub(crate) fn decay(&self, share: f32) -> Color {
        Color::along(&self.gradient(&self.decay, [0.65, 0.12]), share)
    }

    /// The color `share` of the way through many states that have an order. The lowest is the most
    /// like the background, which is state 0.
    pub(crate) fn ordered(&self, share: f32) -> Color {
        let [young, old] = [0.0, 1.0].map(|end| self.age(end).distance(self.background));
        self.age(if young < old { share } else { 1.0 - share })
    }

    /// One of an endless list of colors that are easy to tell apart.
    pub(crate) fn kind(&self, index: usize) -> Color {
        if let Some(&color) = self.states.get(index) {
            return color;
        }
        // Steps of the golden ratio keep any run of hues well spread.
        let (hue, depth) = ((index as f32 * 0.618_034).fract(), (index as f32 * 0.414_214).fract());
        let channel = |phase: f32| {
            let wave = ((hue + phase) * std::f32::consts::TAU).cos();
            (115.0 + 50.0 * depth + 88.0 * wave) as u8
        };
        Color([0.0, 1.0 / 3.0, 2.0 / 3.0].map(channel))
    }

    pub(crate) fn alive(&self) -> Color {
        self.alive.or(self.states.first().copied()).unwrap_or(self.background.opposite())
    }

    pub(crate) fn grid(&self) -> Color {
        self.grid.unwrap_or(self.background.mix(self.background.opposite(), 0.13))
    }

    pub(crate) fn text(&self) -> Color {
        self.text.unwrap_or(self.background.mix(self.background.opposite(), 0.75))
    }

    pub(crate) fn mark(&self) -> Color {
        let is_dark = self.background.opposite() == Color::WHITE;
        self.mark.unwrap_or(Color(if is_dark { [255, 170, 60] } else { [208, 32, 32] }))
    }

    pub(crate) fn trail(&self) -> Color {
        self.trail.unwrap_or(self.background.mix(self.alive(), 0.4))
    }

    /// The color of a cell that is `share` of the way to old.
    pub(crate) fn age(&self, share: f32) -> Color {
        Color::along(&self.gradient(&self.age, [1.0, 0.45]), share)
    }

    /// `stops`, or if there are none, a gradient between two strengths of the live color.
    fn gradient(&self, stops: &[Color], strengths: [f32; 2]) -> Vec<Color> {
        match stops {
            [] => strengths.map(|strength| self.background.mix(self.alive(), strength)).into(),
            _ => stops.into(),
        }
    }
}

/// A theme as options give it. It is read from a name or from a table of colors.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ThemeChoice {
    /// The name of a built-in theme.
    Named(String),
    /// Any other theme.
    Custom(Theme),
}

impl ThemeChoice {
    pub(crate) fn resolve(&self) -> Result<Theme> {
        match self {
            ThemeChoice::Named(name) => Theme::named(name),
            ThemeChoice::Custom(theme) => Ok(theme.clone()),
        }
    }
}

impl<'de> Deserialize<'de> for ThemeChoice {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<ThemeChoice, D::Error> {
        deserializer.deserialize_any(NameOrTable)
    }
}

struct NameOrTable;

impl<'de> de::Visitor<'de> for NameOrTable {
    type Value = ThemeChoice;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a theme's name or a table of colors")
    }

    fn visit_str<E>(self, name: &str) -> Result<ThemeChoice, E> {
        Ok(ThemeChoice::Named(name.into()))
    }

    fn visit_map<A: de::MapAccess<'de>>(self, table: A) -> Result<ThemeChoice, A::Error> {
        Theme::deserialize(MapAccessDeserializer::new(table)).map(ThemeChoice::Custom)
    }
}
