//! The values that records spell as text: speeds, and the words of keys such as `kind`.

use cellarium_analysis::classify::{Form, Kind};
use num_integer::Integer;
use serde::de::{DeserializeOwned, IntoDeserializer, value};

use crate::sweep::Verdict;

/// The cells that a speed such as `2c/5`, `c/4d` or `(2,1)c/6` covers in a generation, along its longer leg.
pub fn speed_value(speed: &str) -> Option<f64> {
    Some(legs(speed)?.0)
}

/// The cells a generation along the longer leg and the shorter.
pub(super) fn legs(speed: &str) -> Option<(f64, f64)> {
    let speed = speed.to_lowercase();
    let bare = ["orthogonal", "diagonal", "o", "d"].iter().find_map(|way| speed.strip_suffix(way));
    let [a, b, period] = terms(bare.unwrap_or(&speed).trim())?.map(|term| term as f64);
    Some((a.max(b) / period, a.min(b) / period))
}

/// The two legs and the period.
fn terms(speed: &str) -> Option<[u64; 3]> {
    let number = |digits: &str| digits.trim().parse::<u64>().ok();
    let (cells, period) = speed.split_once('c')?;
    let period = if period.is_empty() { 1 } else { number(period.strip_prefix('/')?)? };
    let (a, b) = match cells.strip_prefix('(') {
        Some(pair) => pair.strip_suffix(')')?.split_once(',')?,
        None => (if cells.is_empty() { "1" } else { cells }, "0"),
    };
    Some([number(a)?, number(b)?, period]).filter(|_| period > 0)
}

/// Whether a key holds a speed.
pub fn is_speed_key(key: &str) -> bool {
    key.ends_with("speed")
}

/// Fails if no record can have this `text` for this `key`.
pub fn check_text(key: &str, text: &str) -> Result<(), String> {
    fn is_word<T: DeserializeOwned>(text: &str) -> Result<(), value::Error> {
        T::deserialize(text.into_deserializer()).map(drop)
    }
    let is_lowest = |[a, b, period]: [u64; 3]| a.gcd(&b).gcd(&period) == 1;
    let checked = match key {
        "kind" if is_word::<Form>(text).is_ok() => return Err(format!("write form == \"{text}\"")),
        "kind" if text != "predecessor" => is_word::<Kind>(text),
        "form" => is_word::<Form>(text),
        "verdict" => is_word::<Verdict>(text),
        _ if is_speed_key(key) && !terms(text).is_some_and(is_lowest) => {
            return Err(
                "records give a speed in lowest terms and without its direction, such as \"c/4\""
                    .into(),
            );
        }
        _ => Ok(()),
    };
    checked.map_err(|error| error.to_string().replace("variant", key))
}
