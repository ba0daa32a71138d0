//! An axis's range and its ticks.

use crate::text;

/// Values beyond this cannot be subtracted from each other.
const HUGE: f64 = f64::MAX / 8.0;

pub(super) struct Axis {
    is_log: bool,
    /// The ends, as logarithms if the axis is logarithmic.
    low: f64,
    high: f64,
    /// How far along each label goes, from 0 to 1.
    pub(super) ticks: Vec<(f64, String)>,
}

impl Axis {
    /// Whether an axis has a place for `value`.
    pub(super) fn shows(value: f64, is_log: bool) -> bool {
        if is_log { value > 0.0 && value.is_finite() } else { value.abs() < HUGE }
    }

    /// An axis that covers `values`, with about `wanted` ticks.
    pub(super) fn new(values: impl Iterator<Item = f64>, is_log: bool, wanted: f64) -> Axis {
        let places = values.map(|value| if is_log { value.log10() } else { value });
        let ends = places.map(|place| (place, place)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
        let (mut low, mut high) = ends.unwrap_or((0.0, 1.0));
        if is_log {
            (low, high) = (low.floor(), high.ceil().max(low.floor() + 1.0));
        } else if high - low <= (high.abs() * 1e-12).max(1e-300) {
            (low, high) =
                if high.abs() < 1e-290 { (0.0, 1.0) } else { (low.min(0.0), high.max(0.0)) };
        } else if low > 0.0 && low < high / 3.0 {
            low = 0.0;
        }

        let rough = (high - low) / wanted.max(2.0);
        let rough = if is_log { rough.max(1.0) } else { rough };
        let power = 10f64.powf(rough.log10().floor());
        let step = [1.0, 2.0, 5.0]
            .map(|digit| digit * power)
            .into_iter()
            .find(|&step| step >= rough * 0.8);
        let step = step.unwrap_or(10.0 * power);
        // The ends move out to ticks, unless that would waste much of the room.
        let (first, last) = ((low / step).floor(), (high / step).ceil());
        let slack = (high - low) * 0.12;
        low = if low - first * step <= slack { low.min(first * step) } else { low };
        high = if last * step - high <= slack { high.max(last * step) } else { high };

        let places = (first as i64..=last as i64).map(|multiple| multiple as f64 * step);
        let label = |place: f64| match is_log {
            true if !(-3.0..=6.0).contains(&place) => format!("1e{place}"),
            true => label(10f64.powf(place), 10f64.powf(place)),
            false => label(place, step),
        };
        let ticks = places.map(|place| ((place - low) / (high - low), label(place)));
        let ticks = ticks.filter(|(share, _)| (-1e-9..=1.0 + 1e-9).contains(share)).collect();
        Axis { is_log, low, high, ticks }
    }

    /// How far along `value` is, from 0 to 1.
    pub(super) fn share(&self, value: f64) -> f64 {
        (if self.is_log { value.log10() } else { value } - self.low) / (self.high - self.low)
    }
}

/// `value` with just the digits that tell it from its neighbors a `step` away.
fn label(value: f64, step: f64) -> String {
    let exponent = |number: f64| (number.abs().log10() + 1e-13).floor() as i32;
    match exponent(step) {
        _ if value == 0.0 => "0".into(),
        last if last < -5 || value.abs() >= 1e9 || last >= 6 => {
            format!("{value:.*e}", (exponent(value) - last).max(0) as usize)
        }
        last @ ..0 => format!("{value:.*}", -last as usize),
        _ => {
            let digits = text::count(&(value.abs().round() as u64).into());
            if value < 0.0 { format!("-{digits}") } else { digits }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(values: &[f64], is_log: bool) -> Vec<String> {
        let axis = Axis::new(values.iter().copied(), is_log, 5.0);
        assert!(values.iter().all(|&value| (0.0..=1.0).contains(&axis.share(value))), "{values:?}");
        axis.ticks.into_iter().map(|tick| tick.1).collect()
    }

    #[test]
    fn ticks_are_round_numbers() {
        assert_eq!(
            labels(&[7.0, 4900.0], false),
            ["0", "1,000", "2,000", "3,000", "4,000", "5,000"]
        );
        assert_eq!(labels(&[-0.1, 0.3], false), ["-0.1", "0", "0.1", "0.2", "0.3"]);
        assert_eq!(labels(&[2.0, 900.0], true), ["1", "10", "100", "1,000"]);
    }

    #[test]
    fn any_range_has_a_few_distinct_ticks() {
        let ranges =
            [[0.0, 0.0], [5.0, 5.0], [1e-200, 1e300], [1e15, 1e15 + 4e3], [1e-320, 2e-320]];
        for (range, is_log) in
            ranges.iter().flat_map(|range| [(range, false), (range, range[0] > 0.0)])
        {
            let labels = labels(range, is_log);
            assert!((2..12).contains(&labels.len()), "{range:?}: {labels:?}");
            assert!(labels.windows(2).all(|pair| pair[0] != pair[1]), "{labels:?}");
        }
    }
}
