//! Planning a weighted count as running sums.
//!
//! A count is Σ weight(o)·value(p + o). Replace the values by their running sums along some
//! direction, and the weights by their differences along it, and the count is the same; but the
//! differences are zero wherever the weights are level. Summing across and down leaves a square
//! of any range with four non-zero *taps*, its corners. The two diagonals do as much for a
//! diamond. Each neighborhood gets the directions that leave the least work.
//!
//! The sum down may just as well come after the taps, which then give the *change* in the count
//! from the row above. Changes are small, so all before them can be done in narrow integers.

use cellarium_core::rule::RangeCounts;

use crate::kernel::bytes::{CHUNK, Extent};

pub(super) struct Plan {
    /// The directions to sum along before the taps, as distances in the window.
    pub directions: Vec<usize>,
    /// Places and weights. A neighborhood's first cell is at place `lead`.
    pub taps: Vec<(usize, i64)>,
    pub lead: usize,
    /// If the taps give changes, how large one can be when values are 0 or 1.
    pub greatest_change: Option<i64>,
    /// How much more the center weighs than the rule says.
    pub excess: i64,
}

impl Plan {
    pub(super) fn new(rule: &RangeCounts, extent: Extent, knows_center: bool) -> Plan {
        let choices = [1, extent.pitch, extent.pitch - 1, extent.pitch + 1];
        let lead = (choices.iter().sum::<usize>() + 2 * CHUNK).next_multiple_of(CHUNK);
        let mut weights = vec![0; lead + 2 * extent.margin() + 1];
        for &(offset, weight) in rule.weights() {
            weights[lead + extent.index(offset)] = weight.into();
        }
        // If the center's state is known when its count is judged, it may weigh whatever keeps the
        // weights level.
        let center = lead + extent.margin();
        let excess = if knows_center { weights[center + 1] - weights[center] } else { 0 };
        weights[center] += excess;

        let (mut directions, taps) = cheapest(&weights, Vec::new(), &choices);
        let mut greatest_change = None;
        if extent.pitch.is_multiple_of(CHUNK) && directions.contains(&extent.pitch) {
            directions.retain(|&direction| direction != extent.pitch);
            // Differences add up to nothing, so the greatest rise is also the greatest fall.
            let rises = differences(&weights, extent.pitch).into_iter().filter(|&it| it > 0);
            greatest_change = Some(rises.sum());
        }
        Plan { directions, taps, lead, greatest_change, excess }
    }
}

/// The directions and taps of the cheapest plan that adds some of the `choices` to `directions`.
fn cheapest(
    weights: &[i64],
    directions: Vec<usize>,
    choices: &[usize],
) -> (Vec<usize>, Vec<(usize, i64)>) {
    let Some((&direction, rest)) = choices.split_first() else {
        let taps = weights.iter().copied().enumerate().filter(|&(_, weight)| weight != 0);
        return (directions, taps.collect());
    };
    let more = [directions.as_slice(), &[direction]].concat();
    let with = cheapest(&differences(weights, direction), more, rest);
    // About how many loads and stores each cell takes.
    std::cmp::min_by_key(cheapest(weights, directions, rest), with, |(directions, taps)| {
        let cost = |&direction: &usize| if direction < CHUNK { 4 } else { 2 };
        taps.len() + directions.iter().map(cost).sum::<usize>()
    })
}

fn differences(weights: &[i64], direction: usize) -> Vec<i64> {
    let ahead = weights[direction..].iter().chain(std::iter::repeat(&0));
    weights.iter().zip(ahead).map(|(here, ahead)| here - ahead).collect()
}
