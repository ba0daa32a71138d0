//! A sawtooth's population grows without bound, but falls back to the same few cells again and again.
//!
//! The survey's looks show the teeth. They miss the bottoms of the dips between them, so those are found
//! by looking ever more closely around the lowest look.

use super::{Leaper, Leaping, Look};

/// This many dips must reach the same floor, each after a higher peak than the last.
const DIPS: usize = 3;

/// A dip is below this share of the peak before it.
const DEPTH: u64 = 2;

/// The last peak must be this many times the floor.
const HEIGHT: u64 = 6;

/// The population that the pattern keeps coming back to, if it is a sawtooth.
pub(super) fn floor(leaper: &mut Leaper, looks: &[Look]) -> Leaping<Option<u64>> {
    // The index of the lowest look in each dip, and the peak before it.
    let (mut dips, mut peak, mut lowest) = (Vec::<(usize, u64)>::new(), 0, None::<usize>);
    for (index, look) in looks.iter().enumerate() {
        if look.population > peak {
            let is_higher =
                |_: &usize| dips.last().is_none_or(|&(_, last)| peak >= last + last / 2);
            if let Some(lowest) = lowest.take().filter(is_higher) {
                dips.push((lowest, peak));
            }
            peak = look.population;
        } else if look.population < lowest.map_or(peak / DEPTH, |it| looks[it].population) {
            lowest = Some(index);
        }
    }
    let Some(last @ &[.., (previous, _), (latest, top)]) = dips.last_chunk::<DIPS>() else {
        return Ok(None);
    };
    // The teeth must have gone on to the end of the survey.
    let age = |index: usize| looks[index].age as f64;
    if age(looks.len() - 1) / age(latest) > 4.0 * (age(latest) / age(previous)).powi(2) {
        return Ok(None);
    }
    let mut floors = Vec::new();
    for &(index, _) in last {
        floors.push(bottom(leaper, &looks[index - 1], looks[index + 1].age)?);
    }
    let (low, high) =
        floors.iter().fold((u64::MAX, 0), |(low, high), &it| (low.min(it), high.max(it)));
    // The floor differs by the phases of its parts, but must not rise with the peaks.
    Ok((high <= low + low / 4 + 16 && top / HEIGHT >= high).then_some(low))
}

/// The least population that is found between a look and some later age.
fn bottom(leaper: &mut Leaper, from: &Look, mut end: u64) -> Leaping<u64> {
    let mut from = from.clone();
    loop {
        let stride = ((end - from.age) / 16).next_power_of_two();
        let mut looks = vec![from];
        while looks[looks.len() - 1].age < end {
            looks.push(leaper.after(&looks[looks.len() - 1], stride)?);
        }
        let lowest = (0..looks.len()).min_by_key(|&index| looks[index].population).unwrap_or(0);
        if stride <= 4 {
            return Ok(looks[lowest].population);
        }
        end = looks[lowest].age + stride;
        from = looks.swap_remove(lowest.saturating_sub(1));
    }
}
