//! Big integers as options take them and records give them.

use std::fmt;
use std::str::FromStr;

use num_bigint::{BigInt, BigUint};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// JSON readers keep integers up to here exactly.
const EXACT: u64 = 1 << 53;

/// An exact integer. It is read from `1000`, `1,000`, `1e9`, `2.5e6` or `2^100`, and serialized
/// as a number up to 2^53 and as a string beyond.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Integer(pub BigInt);

/// Text that is no [`Integer`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum IntegerError {
    /// It has none of the accepted forms.
    #[error("`{0}` is not a whole number; write it like 1000, 1e9 or 2^100")]
    Malformed(String),
    /// It is past [`Integer::MAX_BITS`].
    #[error("`{0}` is too large; the limit is 2^{limit}", limit = Integer::MAX_BITS)]
    TooLarge(String),
}

impl Integer {
    /// Text may give integers up to 2 to this power.
    pub const MAX_BITS: u64 = 1024;

    /// The value, unless it is negative.
    pub fn to_count(&self) -> Option<BigUint> {
        self.0.to_biguint()
    }

    /// Reads one that cannot be negative.
    #[doc(hidden)]
    pub fn parse_count(text: &str) -> Result<Integer, String> {
        let integer = text.parse::<Integer>().map_err(|error| error.to_string())?;
        integer.to_count().map(Integer::from).ok_or_else(|| "it cannot be negative".into())
    }

    /// Reads one that also fits a machine word.
    #[doc(hidden)]
    pub fn parse_u64(text: &str) -> Result<u64, String> {
        Integer::parse_count(text)?.0.try_into().map_err(|_| "it must be below 2^64".into())
    }
}

impl FromStr for Integer {
    type Err = IntegerError;

    fn from_str(text: &str) -> Result<Integer, IntegerError> {
        let malformed = || IntegerError::Malformed(text.into());
        let too_large = || IntegerError::TooLarge(text.into());
        let digits = |part: &str| match part.len() {
            length if length as u64 > Integer::MAX_BITS => Err(too_large()),
            _ if !part.bytes().all(|byte| byte.is_ascii_digit()) => Err(malformed()),
            _ => part.parse::<BigInt>().map_err(|_| malformed()),
        };
        let exponent = |part: &str| {
            let power = u32::try_from(digits(part)?).ok();
            power.filter(|&power| u64::from(power) <= Integer::MAX_BITS).ok_or_else(too_large)
        };

        let plain = ungroup(text.trim()).ok_or_else(malformed)?;
        let magnitude = plain.strip_prefix('-').unwrap_or(&plain);
        let value = if let Some((base, power)) = magnitude.split_once('^') {
            digits(base)?.pow(exponent(power)?)
        } else if let Some((mantissa, power)) = magnitude.split_once(['e', 'E']) {
            let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
            let fraction = fraction.trim_end_matches('0');
            let power = exponent(power.strip_prefix('+').unwrap_or(power))?;
            let zeros = power.checked_sub(fraction.len() as u32).ok_or_else(malformed)?;
            digits(&format!("{whole}{fraction}"))? * BigInt::from(10).pow(zeros)
        } else {
            digits(magnitude)?
        };
        if value.bits() > Integer::MAX_BITS && value != BigInt::from(1) << Integer::MAX_BITS {
            return Err(too_large());
        }
        Ok(Integer(if plain.starts_with('-') { -value } else { value }))
    }
}

/// Drops digit separators. Commas must group by threes, since `1,5` may mean one and a half.
fn ungroup(text: &str) -> Option<String> {
    text.split(',').skip(1).all(|group| group.len() == 3).then(|| text.replace([',', '_'], ""))
}

impl fmt::Display for Integer {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

macro_rules! integer_from {
    ($($source:ty),*) => {$(
        impl From<$source> for Integer {
            fn from(value: $source) -> Integer {
                Integer(value.into())
            }
        }
    )*};
}
integer_from!(i32, i64, u32, u64, usize, BigInt, BigUint);

impl Serialize for Integer {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match i64::try_from(&self.0) {
            Ok(value) if value.unsigned_abs() <= EXACT => serializer.serialize_i64(value),
            _ => serializer.collect_str(&self.0),
        }
    }
}

impl<'de> Deserialize<'de> for Integer {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Integer, D::Error> {
        deserializer.deserialize_any(NumberOrText)
    }
}

struct NumberOrText;

impl de::Visitor<'_> for NumberOrText {
    type Value = Integer;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a whole number, or a string such as \"2^100\"")
    }

    fn visit_i64<E>(self, value: i64) -> Result<Integer, E> {
        Ok(value.into())
    }

    fn visit_u64<E>(self, value: u64) -> Result<Integer, E> {
        Ok(value.into())
    }

    fn visit_f64<E: de::Error>(self, value: f64) -> Result<Integer, E> {
        if value.fract() != 0.0 {
            Err(E::custom(IntegerError::Malformed(value.to_string())))
        } else if value.abs() > EXACT as f64 {
            Err(E::custom(format!(
                "{value:e} is a float beyond 2^53 and may have lost digits; \
                 give it as a string, such as \"2^100\" or \"1e18\""
            )))
        } else {
            Ok((value as i64).into())
        }
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Integer, E> {
        text.parse().map_err(E::custom)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_every_spelling() {
        for (text, value) in
            [("1000", 1000), ("1,000", 1000), ("1_0", 10), ("2.5e3", 2500), ("-2^10", -1024)]
        {
            assert_eq!(text.parse(), Ok(Integer::from(value)), "{text}");
        }
        assert_eq!("2^1024".parse(), Ok(Integer(BigInt::from(1) << 1024)));
    }

    #[test]
    fn refuses_fractions_and_giants() {
        for text in ["", "1.5", "1,5", "1.25e1", "1e-3", "2^", "--1", "ten"] {
            assert_eq!(text.parse::<Integer>(), Err(IntegerError::Malformed(text.into())));
        }
        for text in ["2^1025", "9^99999999999", "1e400"] {
            assert_eq!(text.parse::<Integer>(), Err(IntegerError::TooLarge(text.into())));
        }
    }
}
