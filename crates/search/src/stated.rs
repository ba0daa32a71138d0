//! Checking a pattern against what its database says about it.

use cellarium_analysis::classify::{Classification, Error, Kind};
use cellarium_core::{Integer, Lattice, Point, Snapshot};
use cellarium_notation::pattern::database::Stated;
use num_traits::ToPrimitive;

/// How the `detail` of a pattern begins if it is not as stated. Users look for these words.
const OBJECTION: &str = "stated as ";

/// The record of a pattern, whose `detail` says so if it does not do what is `stated`.
///
/// A row does not say its generation. If the rule takes turns, as a B0 rule does, and the pattern is as stated
/// only from a later turn, it is moved to that generation.
pub(crate) fn check(
    stated: Stated,
    pattern: &mut Snapshot,
    mut classify: impl FnMut(&Snapshot) -> Result<Classification, Error>,
) -> Result<Classification, Error> {
    let (lattice, turns) =
        (pattern.automaton.rule().lattice(), pattern.automaton.rule().period().t);
    let mut record = classify(pattern)?;
    if agrees(stated, &record, lattice) {
        return Ok(record);
    }
    for turn in 1..turns {
        let later = pattern.clone().at(&pattern.generation + turn);
        let mut record = classify(&later)?;
        if agrees(stated, &record, lattice) {
            record.detail.get_or_insert(format!("it is saved at generation {}", later.generation));
            *pattern = later;
            return Ok(record);
        }
    }
    let claim = motion(stated.period.into(), stated.shift);
    record.detail = Some(format!("{OBJECTION}{claim}, but {}", finding(&record)));
    Ok(record)
}

/// What [`check`] has found wrong, if anything.
pub fn objection(record: &Classification) -> Option<&str> {
    record.detail.as_deref().filter(|detail| detail.starts_with(OBJECTION))
}

fn shift(record: &Classification) -> Option<(i64, i64)> {
    record.dx.as_ref()?.0.to_i64().zip(record.dy.as_ref()?.0.to_i64())
}

/// Databases are careless of signs, and turn a ship without turning its displacement.
fn agrees(stated: Stated, record: &Classification, lattice: Lattice) -> bool {
    let legs = |(x, y)| lattice.geometry().legs(Point::new(x, y));
    let moves_so = match (stated.shift, shift(record)) {
        (Some((x, y)), Some(found)) => [(x, y), (x, -y)].map(legs).contains(&legs(found)),
        (None, _) => record.kind == Kind::Spaceship,
        (_, None) => false,
    };
    let is_periodic = record.kind.is_periodic() && record.onset == Some(0);
    is_periodic && record.period == Some(stated.period.into()) && moves_so
}

fn motion(period: Integer, shift: Option<(i64, i64)>) -> String {
    match shift {
        Some((0, 0)) if period == 1.into() => "a still life".into(),
        Some((0, 0)) => format!("an oscillator of period {period}"),
        Some((x, y)) => format!("a spaceship of period {period} that moves ({x}, {y})"),
        None => format!("a spaceship of period {period}"),
    }
}

fn finding(record: &Classification) -> String {
    let what = match (record.kind, &record.period) {
        (Kind::Unknown, _) => {
            return format!(
                "that is not confirmed: {}",
                record.detail.as_deref().unwrap_or_default()
            );
        }
        (Kind::Dies, _) => return format!("it dies at generation {}", record.onset.unwrap_or(0)),
        (kind, Some(period)) if kind.is_periodic() => motion(period.clone(), shift(record)),
        (kind, Some(period)) => format!("a {kind} of period {period}"),
        (kind, None) => kind.to_string(),
    };
    match record.onset {
        Some(onset @ 1..) => format!("it becomes {what} at generation {onset}"),
        _ => format!("it is {what}"),
    }
}
