//! The values of options that are several numbers.

use std::str::FromStr;

use cellarium_core::{BigUint, Bounds, Integer};
use serde::{Deserialize, Deserializer, de};
use serde_json::Value;

use crate::Error;
use crate::error::{Result, refuse};

/// The most seconds for which a frame may stay. A GIF cannot hold much more.
const MAX_HOLD: f64 = 600.0;

/// A picture's size in pixels. It is read from `640x480`, from `640` for a square, or from a list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    /// The number of columns, at least 1.
    pub width: u32,
    /// The number of rows, at least 1.
    pub height: u32,
}

impl FromStr for Size {
    type Err = Error;

    fn from_str(text: &str) -> Result<Size> {
        let (width, height) = text.split_once(['x', 'X', ',']).unwrap_or((text, text));
        match (width.trim().parse(), height.trim().parse()) {
            (Ok(width @ 1..), Ok(height @ 1..)) => Ok(Size { width, height }),
            _ => refuse!("{text:?} is not a size in pixels; write it like 640x480"),
        }
    }
}

/// A rectangle of cells. It is read from `X,Y,WIDTH,HEIGHT` or from a list of those numbers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Viewport(pub Bounds);

impl FromStr for Viewport {
    type Err = Error;

    fn from_str(text: &str) -> Result<Viewport> {
        let numbers: Option<Vec<Integer>> = text.split(',').map(|part| part.parse().ok()).collect();
        let side = |side: &Integer| side.to_count().filter(|side| *side > BigUint::ZERO);
        if let Some([x, y, width, height]) = numbers.as_deref()
            && let (Some(width), Some(height)) = (side(width), side(height))
        {
            return Ok(Viewport(Bounds { x: x.0.clone(), y: y.0.clone(), width, height }));
        }
        refuse!("{text:?} is not a viewport; write X,Y,WIDTH,HEIGHT in cells, like -20,-10,40,20")
    }
}

/// Where a zoom ends. It is read as a viewport is, or from `all`.
#[derive(Clone, Debug)]
pub(crate) enum Destination {
    Cells(Viewport),
    /// The whole pattern.
    All,
}

impl FromStr for Destination {
    type Err = Error;

    fn from_str(text: &str) -> Result<Destination> {
        match text.parse() {
            _ if text.trim() == "all" => Ok(Destination::All),
            Ok(cells) => Ok(Destination::Cells(cells)),
            Err(error) => refuse!("{error}, or `all`"),
        }
    }
}

/// The least seconds for which the first and the last frame stay. It is read from `1,2`, from one
/// number for both, or from a list.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Hold {
    pub(crate) first: f64,
    pub(crate) last: f64,
}

impl FromStr for Hold {
    type Err = Error;

    fn from_str(text: &str) -> Result<Hold> {
        let (first, last) = text.split_once(',').unwrap_or((text, text));
        let seconds =
            |part: &str| part.trim().parse().ok().filter(|it| (0.0..=MAX_HOLD).contains(it));
        match (seconds(first), seconds(last)) {
            (Some(first), Some(last)) => Ok(Hold { first, last }),
            _ => refuse!(
                "{text:?} is not a hold; write seconds from 0 to {MAX_HOLD}, like 2 or 0.5,3"
            ),
        }
    }
}

/// Reads text, a number or a list of numbers, all by way of their spelling on the command line.
pub(super) fn spelled<'de, D, T>(deserializer: D) -> Result<T, D::Error>
where
    D: Deserializer<'de>,
    T: FromStr<Err = Error>,
{
    fn spell(value: &Value) -> String {
        match value {
            Value::String(text) => text.clone(),
            Value::Array(list) => list.iter().map(spell).collect::<Vec<_>>().join(","),
            Value::Object(keys) => {
                let known = ["x", "y", "width", "height"].iter().filter_map(|&key| keys.get(key));
                spell(&known.cloned().collect())
            }
            other => other.to_string().trim_end_matches(".0").into(),
        }
    }
    spell(&Value::deserialize(deserializer)?).parse().map_err(de::Error::custom)
}

/// Lets serde read some types as they are [`spelled`].
macro_rules! deserialize_as_spelled {
    ($($name:ty),*) => {$(
        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<$name, D::Error> {
                super::values::spelled(deserializer)
            }
        }
    )*};
}
pub(super) use deserialize_as_spelled;

deserialize_as_spelled!(Size, Viewport, Destination, Hold);

/// Reads a list of values, or one alone.
pub(super) fn one_or_more<'de, D, T>(deserializer: D) -> Result<Vec<T>, D::Error>
where
    D: Deserializer<'de>,
    T: de::DeserializeOwned,
{
    let list = match Value::deserialize(deserializer)? {
        // One value may be a list itself, of numbers.
        Value::Array(list) if !list.first().is_some_and(Value::is_number) => list,
        one => vec![one],
    };
    list.into_iter().map(|value| T::deserialize(value).map_err(de::Error::custom)).collect()
}
