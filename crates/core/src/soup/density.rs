//! How a soup's cells are shared among the states.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::SoupError;

/// The share of a soup's cells in state 1, in state 2 and so on, written `0.3,0.2`. The others are
/// empty. `all` gives an equal share to every state, 0 included.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Spelling", into = "Spelling")]
pub struct Density(Option<Vec<f64>>);

#[derive(Serialize, Deserialize)]
#[serde(untagged, expecting = "expected a number, a list of numbers, or \"all\"")]
enum Spelling {
    One(f64),
    Several(Vec<f64>),
    Text(String),
}

impl Density {
    /// An equal share for every state.
    pub const ALL: Density = Density(None);

    /// The shares of the states from 1 up.
    pub fn new(shares: Vec<f64>) -> Result<Density, SoupError> {
        let is_each_sound = !shares.is_empty() && shares.iter().all(|it| (0.0..=1.0).contains(it));
        // Decimal shares that add up to 1 may pass it by a rounding error.
        let is_too_much = shares.iter().sum::<f64>() > 1.0 + 1e-9;
        let density = Density(Some(shares));
        match () {
            _ if !is_each_sound => Err(SoupError::Density(density.to_string())),
            _ if is_too_much => Err(SoupError::Overfull(density.to_string())),
            _ => Ok(density),
        }
    }

    /// The shares of the states from 1 up, under a rule of so many.
    pub(super) fn shares(&self, states: usize) -> Result<Vec<f64>, SoupError> {
        match &self.0 {
            None => Ok(vec![1.0 / states as f64; states - 1]),
            Some(shares) if shares.len() < states => Ok(shares.clone()),
            Some(_) => Err(SoupError::TooManyShares(self.to_string(), states)),
        }
    }
}

impl Default for Density {
    /// Half of the cells in state 1.
    fn default() -> Density {
        Density(Some(vec![0.5]))
    }
}

impl FromStr for Density {
    type Err = SoupError;

    /// A share may also be written `37.5%`.
    fn from_str(text: &str) -> Result<Density, SoupError> {
        if text.trim().eq_ignore_ascii_case("all") {
            return Ok(Density::ALL);
        }
        let share = |text: &str| {
            let (number, whole) = text.strip_suffix('%').map_or((text, 1.0), |it| (it, 100.0));
            number.trim().parse().ok().map(|number: f64| number / whole)
        };
        let shares = text.split(',').map(str::trim).map(share).collect::<Option<Vec<f64>>>();
        match shares.map(Density::new) {
            None | Some(Err(SoupError::Density(_))) => Err(SoupError::Density(text.into())),
            Some(density) => density,
        }
    }
}

impl fmt::Display for Density {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Some(shares) = &self.0 else { return formatter.write_str("all") };
        formatter.write_str(&shares.iter().map(f64::to_string).collect::<Vec<_>>().join(","))
    }
}

impl TryFrom<Spelling> for Density {
    type Error = SoupError;

    fn try_from(spelling: Spelling) -> Result<Density, SoupError> {
        match spelling {
            Spelling::One(share) => Density::new(vec![share]),
            Spelling::Several(shares) => Density::new(shares),
            Spelling::Text(text) => text.parse(),
        }
    }
}

impl From<Density> for Spelling {
    fn from(density: Density) -> Spelling {
        match density.0.as_deref() {
            Some(&[share]) => Spelling::One(share),
            _ => Spelling::Text(density.to_string()),
        }
    }
}
