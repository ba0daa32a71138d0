//! Color maps: gradients that turn a quantity into a color.

use std::str::FromStr;

use cellarium_core::State;
use serde::Deserialize;

use crate::Color;

/// A gradient, by name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ColorMap {
    /// Violet, green, yellow.
    #[default]
    Viridis,
    /// Black, purple, pale yellow.
    Magma,
    /// Black, red, yellow.
    Inferno,
    /// Blue, pink, yellow.
    Plasma,
    /// Blue, gray, yellow; it looks the same with red-green color blindness.
    Cividis,
    /// Black to white.
    Gray,
    /// Blue, white, red: for values on both sides of a middle.
    Diverging,
    /// A wheel of hues that ends where it began: for phases and angles.
    Cyclic,
}

const NAMES: [(&str, ColorMap); 8] = [
    ("viridis", ColorMap::Viridis),
    ("magma", ColorMap::Magma),
    ("inferno", ColorMap::Inferno),
    ("plasma", ColorMap::Plasma),
    ("cividis", ColorMap::Cividis),
    ("gray", ColorMap::Gray),
    ("diverging", ColorMap::Diverging),
    ("cyclic", ColorMap::Cyclic),
];

impl ColorMap {
    /// The color `share` of the way along it, from 0 to 1.
    pub(crate) fn at(self, share: f64) -> Color {
        let (gradient, share) = match self {
            ColorMap::Viridis => (colorous::VIRIDIS, share),
            ColorMap::Magma => (colorous::MAGMA, share),
            ColorMap::Inferno => (colorous::INFERNO, share),
            ColorMap::Plasma => (colorous::PLASMA, share),
            ColorMap::Cividis => (colorous::CIVIDIS, share),
            ColorMap::Gray => return Color::BLACK.mix(Color::WHITE, share as f32),
            ColorMap::Diverging => (colorous::RED_BLUE, 1.0 - share),
            ColorMap::Cyclic => (colorous::RAINBOW, share),
        };
        Color(gradient.eval_continuous(share).into_array())
    }

    /// So many colors, evenly spaced along it.
    pub(crate) fn spread(self, count: usize) -> impl Iterator<Item = Color> {
        // The end of a cyclic map is its start again.
        let steps = if self == ColorMap::Cyclic { count } else { count.max(2) - 1 };
        (0..count).map(move |step| self.at(step as f64 / steps as f64))
    }
}

impl FromStr for ColorMap {
    type Err = String;

    fn from_str(name: &str) -> Result<ColorMap, String> {
        let found = NAMES.iter().find(|(known, _)| known.eq_ignore_ascii_case(name.trim()));
        found.map(|&(_, map)| map).ok_or_else(|| {
            let names = NAMES.map(|(name, _)| name).join(", ");
            format!("there is no color map named {name:?}; use one of: {names}")
        })
    }
}

/// A color for each of a rule's `states`, 0 included, evenly spaced along the color map of this name.
#[doc(hidden)]
pub fn color_map(name: &str, states: usize) -> Result<Vec<(State, [u8; 3])>, String> {
    let colors = name.parse::<ColorMap>()?.spread(states).map(|color| color.0);
    Ok((0..=State::MAX).zip(colors).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn states_span_a_map_and_go_once_around_a_cyclic_one() {
        let gray = color_map("Gray", 3).unwrap();
        assert_eq!(gray, [(0, [0; 3]), (1, [128; 3]), (2, [255; 3])]);
        let wheel = color_map("cyclic", 12).unwrap();
        assert!(wheel.len() == 12 && wheel[11].1 != wheel[0].1);
        assert_eq!(color_map("viridis", 256).unwrap()[255], (255, [253, 231, 37]));
        assert!(color_map("jet", 4).unwrap_err().contains("viridis, magma"));
    }

    #[test]
    fn options_and_plugins_know_the_same_names() {
        for (name, map) in NAMES {
            assert_eq!(serde_json::from_value::<ColorMap>(name.into()).unwrap(), map);
        }
    }
}
