//! Colors, as people write them.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use cellarium_core::State;
use serde::{Deserialize, Deserializer, de};

use crate::error::{Result, refuse};
use crate::{Error, Options};

/// Red, green and blue. It is read from `#rrggbb`, `#rgb` or any other opaque color of CSS, such as `gold`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct Color(pub [u8; 3]);

impl Color {
    pub(crate) const BLACK: Color = Color([0; 3]);
    pub(crate) const WHITE: Color = Color([255; 3]);

    /// The color `share` of the way from this one to `other`.
    pub(crate) fn mix(self, other: Color, share: f32) -> Color {
        Color(std::array::from_fn(|channel| {
            let (from, to) = (f32::from(self.0[channel]), f32::from(other.0[channel]));
            (from + (to - from) * share).round() as u8
        }))
    }

    /// The color `share` of the way along a gradient, which has at least one stop.
    pub(crate) fn along(stops: &[Color], share: f32) -> Color {
        let place = share.clamp(0.0, 1.0) * (stops.len() - 1) as f32;
        stops[place.floor() as usize].mix(stops[place.ceil() as usize], place.fract())
    }

    /// How different two colors look, roughly.
    pub(crate) fn distance(self, other: Color) -> u32 {
        let squared = |channel: usize| u32::from(self.0[channel].abs_diff(other.0[channel])).pow(2);
        3 * squared(0) + 6 * squared(1) + squared(2)
    }

    /// Black or white, whichever stands out on this color.
    pub(crate) fn opposite(self) -> Color {
        let is_dark = self.distance(Color::BLACK) < self.distance(Color::WHITE);
        if is_dark { Color::WHITE } else { Color::BLACK }
    }
}

impl FromStr for Color {
    type Err = Error;

    fn from_str(text: &str) -> Result<Color> {
        match csscolorparser::parse(text).map(|color| color.to_rgba8()) {
            Ok([red, green, blue, 255]) => Ok(Color([red, green, blue])),
            _ => refuse!("{text:?} is not a color; write it like #ff8800, #f80 or orange"),
        }
    }
}

impl TryFrom<String> for Color {
    type Error = Error;

    fn try_from(text: String) -> Result<Color> {
        text.parse()
    }
}

impl fmt::Display for Color {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let [red, green, blue] = self.0;
        write!(formatter, "#{red:02x}{green:02x}{blue:02x}")
    }
}

/// Colors for some states; state 0 is the background. It is read from `0=black,1=gold`, from a map
/// of the same, or from a list that starts at state 1.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Colors(pub BTreeMap<State, Color>);

/// The option `colors` as people write it: [`Colors`] among which the background may be `transparent`.
#[doc(hidden)]
#[derive(Clone, Debug, Default)]
pub struct Coloring {
    colors: Colors,
    is_transparent: bool,
}

impl Coloring {
    /// Puts it in the options.
    pub fn apply(self, options: &mut Options) {
        (options.colors, options.transparent) = (self.colors, self.is_transparent);
    }

    /// Takes in a state and its color, and gives the number of the next state.
    fn add(&mut self, number: &str, color: &str) -> Result<String> {
        let Ok(state) = number.trim().parse::<State>() else {
            refuse!("{number:?} is not a state; states are numbers from 0 to 255")
        };
        match (color.trim().eq_ignore_ascii_case("transparent"), state) {
            (true, 0) => self.is_transparent = true,
            (true, _) => refuse!("only the background can be transparent; write 0=transparent"),
            (false, _) => drop(self.colors.0.insert(state, color.parse()?)),
        }
        Ok((usize::from(state) + 1).to_string())
    }

    fn opaque(self) -> Result<Colors> {
        if self.is_transparent {
            refuse!("only the options of a picture can make its background transparent");
        }
        Ok(self.colors)
    }
}

impl FromStr for Coloring {
    type Err = Error;

    fn from_str(text: &str) -> Result<Coloring> {
        let (mut coloring, mut next) = (Coloring::default(), "1".to_owned());
        for entry in text.split(',') {
            let (number, color) = entry.split_once('=').unwrap_or((&next, entry));
            next = coloring.add(number, color)?;
        }
        Ok(coloring)
    }
}

impl FromStr for Colors {
    type Err = Error;

    fn from_str(text: &str) -> Result<Colors> {
        text.parse::<Coloring>()?.opaque()
    }
}

impl<'de> Deserialize<'de> for Coloring {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Coloring, D::Error> {
        deserializer.deserialize_any(Coloring::default())
    }
}

impl<'de> Deserialize<'de> for Colors {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Colors, D::Error> {
        deserializer.deserialize_any(Colors::default())
    }
}

impl<'de> de::Visitor<'de> for Coloring {
    type Value = Coloring;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("colors by state, such as \"0=black,1=gold\"")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Coloring, E> {
        text.parse().map_err(E::custom)
    }

    fn visit_seq<A: de::SeqAccess<'de>>(mut self, mut list: A) -> Result<Coloring, A::Error> {
        let mut next = "1".to_owned();
        while let Some(color) = list.next_element::<String>()? {
            next = self.add(&next, &color).map_err(de::Error::custom)?;
        }
        Ok(self)
    }

    fn visit_map<A: de::MapAccess<'de>>(mut self, mut map: A) -> Result<Coloring, A::Error> {
        // Lua's keys are numbers, and JSON's are strings.
        while let Some((key, color)) = map.next_entry::<serde_json::Value, String>()? {
            self.add(key.to_string().trim_matches('"'), &color).map_err(de::Error::custom)?;
        }
        Ok(self)
    }
}

impl<'de> de::Visitor<'de> for Colors {
    type Value = Colors;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        Coloring::default().expecting(formatter)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Colors, E> {
        text.parse().map_err(E::custom)
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, list: A) -> Result<Colors, A::Error> {
        Coloring::default().visit_seq(list)?.opaque().map_err(de::Error::custom)
    }

    fn visit_map<A: de::MapAccess<'de>>(self, map: A) -> Result<Colors, A::Error> {
        Coloring::default().visit_map(map)?.opaque().map_err(de::Error::custom)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_gives_the_same_colors() {
        let expected = Colors([(1, Color([255, 136, 0])), (2, Color([0, 0, 128]))].into());
        for json in [r##""#F80,navy""##, r##""2=000080, 1=#ff8800""##, r##"["f80", "Navy"]"##] {
            assert_eq!(serde_json::from_str::<Colors>(json).unwrap(), expected, "{json}");
        }
        let map = r##"{"1": "#f80", "2": "navy"}"##;
        assert_eq!(serde_json::from_str::<Colors>(map).unwrap(), expected);
    }

    #[test]
    fn bad_colors_and_states_are_refused() {
        for text in ["", "#12", "#+12345", "mauve", "é12", "256=red", "255=red,blue", "x=red"] {
            assert!(text.parse::<Colors>().is_err(), "{text}");
        }
    }
}
