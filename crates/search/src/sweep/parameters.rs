//! A plugin over ranges of its parameters: `Ising(T=1.5..3.0)`, `SIR(infection=0..1 by 0.25,seed=1..4)`.

use cellarium_notation::rule::parameters::{self, Settings};

use crate::error::{Error, Result};

/// Every combination of the values of some parameters. The last one changes fastest.
pub(super) struct ParameterRanges {
    plugin: String,
    values: Vec<(String, Values)>,
    /// The grid, with its colon.
    suffix: String,
}

enum Values {
    One(String),
    /// In units of 10 to the `exponent`, so that each value is the decimal that one would write.
    Range {
        first: i128,
        step: i128,
        count: u64,
        exponent: i32,
    },
}

impl ParameterRanges {
    /// `None` if `text` has no range of a parameter. It may also be given by its ends, as `F(p=1)..F(p=5)`.
    pub fn parse(text: &str) -> Option<Result<ParameterRanges>> {
        let (rule, suffix) = text.split_at(text.rfind(')')? + 1);
        let read = |rule| {
            parameters::split(rule).map(|(name, list)| (name, parameters::parse(rule, list)))
        };
        let (plugin, settings) = match rule.split_once(")..") {
            None => read(rule)?,
            Some((low, high)) => match (read(&rule[..=low.len()])?, read(high.trim())?) {
                ((name, Ok(low)), (other, Ok(high))) if name == other => {
                    (name, Ok(between(low, high)?))
                }
                _ => return None,
            },
        };
        let settings = settings.ok().filter(|all| all.iter().any(|it| it.1.contains("..")))?;
        let values = settings.into_iter().map(|(name, text)| Ok((name, Values::parse(text)?)));
        Some(values.collect::<Result<_>>().map(|values| ParameterRanges {
            plugin: plugin.into(),
            values,
            suffix: suffix.into(),
        }))
    }

    /// The number of rules.
    pub fn size(&self) -> u64 {
        self.values.iter().map(|(_, values)| values.count()).fold(1, u64::saturating_mul)
    }

    /// The rule string of one of them.
    pub fn get(&self, mut index: u64) -> String {
        let mut settings = Settings::new();
        for (name, values) in self.values.iter().rev() {
            settings.insert(0, (name.clone(), values.get(index % values.count())));
            index /= values.count();
        }
        parameters::spell(&self.plugin, &settings) + &self.suffix
    }
}

/// The ranges from some settings to others of the same parameters.
fn between(low: Settings, high: Settings) -> Option<Settings> {
    let range = |(name, low): &(String, String)| {
        let (_, high) = high.iter().find(|other| other.0 == *name)?;
        Some((name.clone(), if low == high { low.clone() } else { format!("{low}..{high}") }))
    };
    (low.len() == high.len()).then(|| low.iter().map(range).collect())?
}

impl Values {
    /// Without `by`, the step is one in the last decimal place that either end has.
    fn parse(text: String) -> Result<Values> {
        let Some((first, rest)) = text.split_once("..") else { return Ok(Values::One(text)) };
        let range = || {
            let (last, step) =
                rest.split_once("by").map_or((rest, None), |(last, it)| (last, Some(it)));
            let (first, last) = (decimal(first)?, decimal(last)?);
            let step = step.map_or(Some((1, first.1.min(last.1))), decimal)?;
            let exponent = first.1.min(last.1).min(step.1);
            let scale = |(digits, own): (i64, i32)| {
                10i64.checked_pow(own.abs_diff(exponent))?.checked_mul(digits).map(i128::from)
            };
            let (first, last, step) =
                (scale(first)?, scale(last)?, scale(step).filter(|&it| it > 0)?);
            let count = (u64::try_from(last - first).ok()? / step as u64).checked_add(1)?;
            Some(Values::Range { first, step, count, exponent })
        };
        range().ok_or_else(|| Error::ParameterRange(text.clone()))
    }

    fn count(&self) -> u64 {
        if let Values::Range { count, .. } = self { *count } else { 1 }
    }

    fn get(&self, index: u64) -> String {
        match self {
            Values::One(text) => text.clone(),
            Values::Range { first, step, exponent, .. } => {
                let digits = first + step * i128::from(index);
                let number = format!("{digits}e{exponent}").parse::<f64>().unwrap_or(f64::NAN);
                if *exponent == 0 { digits.to_string() } else { number.to_string() }
            }
        }
    }
}

/// The digits of a number, and the power of 10 of the last of them.
fn decimal(text: &str) -> Option<(i64, i32)> {
    let (digits, exponent) = text.trim().split_once(['e', 'E']).unwrap_or((text.trim(), "0"));
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let exponent = i32::from(exponent.parse::<i8>().ok()?) - i32::try_from(fraction.len()).ok()?;
    Some((format!("{whole}{fraction}").parse().ok()?, exponent))
}
