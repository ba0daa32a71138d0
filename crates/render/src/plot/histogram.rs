//! Counting values in bins.

use super::axis::{Limits, are_apart, ends, place};

/// The most bins that may be asked for.
pub(super) const MAX_BINS: usize = 10_000;
/// Unless it is given, the number of bins is the square root of the number of values, within these.
const DEFAULT_BINS: (usize, usize) = (5, 40);

/// The values from `low` up to `high`, and how many they are.
#[derive(Debug, PartialEq)]
pub(super) struct Bin {
    pub(super) low: f64,
    pub(super) high: f64,
    /// The count; on a logarithmic axis, where bins widen, the count per unit of width.
    pub(super) height: f64,
}

/// The histogram of the `values` that an axis can show. Whole numbers get bins of whole widths,
/// perhaps fewer than were asked for, since other bins would hold them unevenly.
pub(super) fn bins(
    values: &[f64],
    asked: Option<usize>,
    limits: Option<Limits>,
    is_log: bool,
) -> Vec<Bin> {
    let is_shown = |value: &f64| {
        place(*value, is_log).is_some() && limits.is_none_or(|it| (it.0..=it.1).contains(value))
    };
    let values: Vec<f64> = values.iter().copied().filter(is_shown).collect();
    let Some((least, most)) = ends(values.iter().copied()) else { return Vec::new() };
    let count = asked.unwrap_or(values.len().isqrt().clamp(DEFAULT_BINS.0, DEFAULT_BINS.1));
    let are_whole = values.iter().all(|value| value.fract() == 0.0 && value.abs() < 1e15);

    let edges = match limits {
        _ if are_whole => whole_edges(least, most + 1.0, count, is_log),
        Some(Limits(low, high)) => even_edges(low, high, count, is_log),
        None if are_apart(least, most) => even_edges(least, most, count, is_log),
        None => vec![least - least.abs() / 10.0, most + most.abs() / 10.0],
    };
    let mut counts = vec![0u32; edges.len() - 1];
    for value in values {
        // The last bin includes its upper edge.
        counts[edges[1..edges.len() - 1].partition_point(|&edge| edge <= value)] += 1;
    }
    // A whole number stands in the middle of its bar, but a logarithmic axis has no room below 1.
    let shift = if are_whole && !is_log { 0.5 } else { 0.0 };
    let bin = |(ends, count): (&[f64], u32)| {
        let height = f64::from(count) / if is_log { ends[1] - ends[0] } else { 1.0 };
        Bin { low: ends[0] - shift, high: ends[1] - shift, height }
    };
    edges.windows(2).zip(counts).map(bin).collect()
}

/// The edges of `count` bins that look equally wide.
fn even_edges(low: f64, high: f64, count: usize, is_log: bool) -> Vec<f64> {
    let edge = |index: usize| match index as f64 / count as f64 {
        share if is_log => low.powf(1.0 - share) * high.powf(share),
        share => low + (high - low) * share,
    };
    (0..=count).map(edge).collect()
}

/// The edges of at most `count` bins, all at whole numbers.
fn whole_edges(low: f64, high: f64, count: usize, is_log: bool) -> Vec<f64> {
    if is_log {
        let mut edges: Vec<_> =
            even_edges(low, high, count, true).into_iter().map(f64::round).collect();
        edges.dedup();
        return edges;
    }
    let width = ((high - low) / count as f64).ceil();
    (0..=((high - low) / width).ceil() as usize).map(|index| low + index as f64 * width).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn heights(bins: &[Bin]) -> Vec<f64> {
        bins.iter().map(|bin| bin.height).collect()
    }

    #[test]
    fn every_value_is_in_one_bin() {
        let values = [0.0, 0.1, 0.5, 0.6, 0.99, 1.0, f64::NAN];
        assert_eq!(heights(&bins(&values, Some(4), None, false)), [2.0, 0.0, 2.0, 2.0]);
        assert_eq!(heights(&bins(&values, Some(2), Some(Limits(0.2, 0.9)), false)), [1.0, 1.0]);
        assert_eq!(heights(&bins(&[0.5; 3], None, None, false)), [3.0]);
    }

    #[test]
    fn dice_get_a_bar_for_each_face() {
        let throws: Vec<f64> = (0..600).map(|throw| f64::from(throw % 6 + 1)).collect();
        let bins = bins(&throws, None, None, false);
        assert_eq!((heights(&bins), bins[0].low, bins[5].high), (vec![100.0; 6], 0.5, 6.5));
    }

    #[test]
    fn logarithmic_bins_of_evenly_spread_values_are_level() {
        let values: Vec<f64> = (0..=1000).map(f64::from).collect();
        let bins = bins(&values, Some(20), None, true);
        assert!(bins.len() > 15 && heights(&bins).iter().all(|&height| height == 1.0), "{bins:?}");
    }
}
