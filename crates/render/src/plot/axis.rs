//! Axes: their ends, their ticks and the labels of those.
//!
//! A value's *place* is the value itself, or its logarithm on a logarithmic axis.

use std::ops::Range;

use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter};
use plotters::coord::types::RangedCoordf64;
use serde::Deserialize;

use crate::error::{Result, refuse};
use crate::text;

/// Values beyond this cannot be subtracted from each other.
const HUGE: f64 = f64::MAX / 64.0;
/// Places closer than this, absolutely or as a share of their size, cannot be told apart.
const TINY: f64 = 1e-290;
const PRECISION: f64 = 1e-12;
/// The share of its length that an axis leaves free beyond the data, so that markers are whole.
const PADDING: f64 = 0.03;

/// A lowest and a highest value.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "Vec<f64>")]
pub struct Limits(pub f64, pub f64);

impl TryFrom<Vec<f64>> for Limits {
    type Error = &'static str;

    fn try_from(numbers: Vec<f64>) -> Result<Limits, Self::Error> {
        match numbers[..] {
            [low, high] => Ok(Limits(low, high)),
            _ => Err("expected two numbers, as in { 0, 1 }"),
        }
    }
}

impl Limits {
    /// Their places. `option` names them in an error.
    pub(super) fn places(self, option: &str, is_log: bool) -> Result<Range<f64>> {
        let Limits(low, high) = self;
        match (place(low, is_log), place(high, is_log)) {
            (Some(start), Some(end)) if are_apart(start, end) => Ok(start..end),
            _ if is_log && low <= 0.0 => {
                refuse!("{option} must be above 0 on a logarithmic axis, but they start at {low}")
            }
            _ => {
                refuse!("{option} must go from a lower number to a higher, not {low:?} to {high:?}")
            }
        }
    }
}

/// Where a value is along an axis, if the axis can show it.
pub(super) fn place(value: f64, is_log: bool) -> Option<f64> {
    Some(if is_log { value.log10() } else { value }).filter(|place| place.abs() < HUGE)
}

/// Whether `high` is so far above `low` that an axis can span them.
pub(super) fn are_apart(low: f64, high: f64) -> bool {
    high - low > (low.abs().max(high.abs()) * PRECISION).max(TINY)
}

/// The lowest and the highest of some numbers.
pub(super) fn ends(numbers: impl Iterator<Item = f64>) -> Option<(f64, f64)> {
    numbers.map(|number| (number, number)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
}

/// A stretch of places that covers some. It reaches to 0 if that is near, and `is_padded` leaves a
/// little room beyond the others.
pub(super) fn span(places: impl Iterator<Item = f64>, is_log: bool, is_padded: bool) -> Range<f64> {
    let (low, high) = match ends(places).unwrap_or((0.0, 1.0)) {
        (low, high) if is_log && !are_apart(low, high) => (low - 0.5, high + 0.5),
        ends if is_log => ends,
        (low, high) if low.abs().max(high.abs()) <= TINY => (0.0, 1.0),
        (low, high) if !are_apart(low, high) || low < high / 5.0 => (low.min(0.0), high.max(0.0)),
        ends => ends,
    };
    let padding = if is_padded { (high - low) * PADDING } else { 0.0 };
    let beyond = |end: f64| if end == 0.0 && !is_log { 0.0 } else { padding };
    low - beyond(low)..high + beyond(high)
}

/// An axis, in the form that `plotters` draws.
#[derive(Clone)]
pub(super) struct Axis {
    span: Range<f64>,
    /// The place and the label of each.
    ticks: Vec<(f64, String)>,
}

impl Axis {
    /// An axis with up to about `most` ticks.
    pub(super) fn new(span: Range<f64>, is_log: bool, most: usize) -> Axis {
        let most = most.clamp(3, 12);
        let ticks = if is_log { logarithmic(&span, most) } else { linear(&span, most) };
        Axis { span, ticks }
    }

    /// The letters in its longest label.
    pub(super) fn longest_label(&self) -> u32 {
        self.ticks.iter().map(|(_, label)| label.chars().count() as u32).max().unwrap_or(0)
    }
}

impl Ranged for Axis {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, place: &f64, (first, last): (i32, i32)) -> i32 {
        let share = (place - self.span.start) / (self.span.end - self.span.start);
        first + (f64::from(last - first) * share.clamp(0.0, 1.0)).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        let is_wanted = !hint.weight().allow_light_points();
        self.ticks.iter().map(|&(place, _)| place).filter(|_| is_wanted).collect()
    }

    fn range(&self) -> Range<f64> {
        self.span.clone()
    }
}

impl ValueFormatter<f64> for Axis {
    fn format_ext(&self, place: &f64) -> String {
        let tick = self.ticks.iter().find(|tick| tick.0 == *place);
        tick.map_or_else(String::new, |(_, label)| label.clone())
    }
}

fn linear(span: &Range<f64>, most: usize) -> Vec<(f64, String)> {
    // `plotters` may leave out a tick at the very end.
    let slack = (span.end - span.start) * 1e-9;
    let places = RangedCoordf64::from(span.start - slack..span.end + slack).key_points(most);
    let scale = (span.end - span.start).log10();
    places.into_iter().map(|place| (place, decimal(place, scale))).collect()
}

/// Ticks at powers of ten; on a short axis also at 2 and 5 times them, or else evenly spaced.
fn logarithmic(span: &Range<f64>, most: usize) -> Vec<(f64, String)> {
    let is_on_axis = |place: &f64| (span.start - 1e-9..span.end + 1e-9).contains(place);
    let powers = || (span.start.floor() as i32..=span.end.ceil() as i32).map(f64::from);
    let plain = |place: f64| (place, decimal(10f64.powf(place), place));
    let whole: Vec<f64> = powers().filter(is_on_axis).collect();
    if whole.len() >= 3 {
        let is_plain = whole.iter().all(|power| (-3.0..=4.0).contains(power));
        let stride = whole.len().div_ceil(most) as f64;
        let kept = whole.into_iter().filter(|power| power % stride == 0.0);
        return kept.map(|at| if is_plain { plain(at) } else { (at, power_of_ten(at)) }).collect();
    }
    let round = powers().flat_map(|power| [1f64, 2.0, 5.0].map(|digit| power + digit.log10()));
    let round: Vec<_> = round.filter(is_on_axis).map(plain).collect();
    let values = 10f64.powf(span.start)..10f64.powf(span.end);
    if round.len() >= 3 || values.end > HUGE || !are_apart(values.start, values.end) {
        return round;
    }
    linear(&values, most).into_iter().map(|(value, label)| (value.log10(), label)).collect()
}

/// `10⁻³` for -3.
fn power_of_ten(power: f64) -> String {
    const DIGITS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];
    let raised = |letter: char| letter.to_digit(10).map_or('⁻', |digit| DIGITS[digit as usize]);
    format!("10{}", (power as i32).to_string().chars().map(raised).collect::<String>())
}

/// A value with just the digits that tell it from its neighbors, on an axis of 10^`scale` in length.
fn decimal(value: f64, scale: f64) -> String {
    let (decimals, magnitude) = (2 - scale.floor() as i32, value.abs().log10().floor() as i32);
    let rounded = |text: String| text.parse::<f64>().unwrap_or(value) + 0.0;
    match () {
        _ if magnitude < -decimals => "0".into(),
        _ if !(-4..8).contains(&magnitude) => {
            format!("{:e}", rounded(format!("{value:.*e}", (magnitude + decimals) as usize)))
        }
        _ if magnitude >= 3 && decimals <= 1 => text::signed_count(&(value.round() as i64).into()),
        _ => rounded(format!("{value:.*}", decimals.max(0) as usize)).to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(span: Range<f64>, is_log: bool) -> String {
        let labels = Axis::new(span, is_log, 6).ticks.into_iter().map(|(_, label)| label);
        labels.collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn ticks_are_round_numbers() {
        assert_eq!(labels(0.0..4900.0, false), "0 1,000 2,000 3,000 4,000");
        assert_eq!(labels(-0.1..0.3, false), "-0.1 0 0.1 0.2 0.3");
        assert_eq!(labels(0.0..3e30, false), "0 1e30 2e30 3e30");
    }

    #[test]
    fn a_logarithmic_axis_of_any_length_has_ticks() {
        assert_eq!(labels(0.0..3.0, true), "1 10 100 1,000");
        assert_eq!(labels(-4.0..6.5, true), "10⁻⁴ 10⁻² 10⁰ 10² 10⁴ 10⁶");
        assert_eq!(labels(0.9..2.1, true), "10 20 50 100");
        assert_eq!(labels(2f64.log10()..2.4f64.log10(), true), "2 2.1 2.2 2.3 2.4");
    }
}
