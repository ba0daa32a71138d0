//! Proving that chance can never change a pattern again.
//!
//! A pattern under a rule with chance may come back by luck, which proves nothing. So it is run under
//! two rules at once: in one, chance always gives the lowest state that it can, and in the other the
//! highest. For as long as they agree, no cell had a choice. If it comes back in that time, it is
//! *absorbed*, and will go on repeating whatever is drawn.

use cellarium_core::{Automaton, BigInt, Pattern, Point, Snapshot};

use crate::{Error, Options, Tiles};

/// The period and the shift with which a pattern is sure to repeat, if that takes at most so many generations.
#[doc(hidden)]
pub fn absorbed(
    start: &Snapshot,
    most: u64,
    options: &Options,
) -> Result<Option<(u64, Point)>, Error> {
    let (rule, grid) = (start.automaton.rule(), start.automaton.topology());
    let [low, high] = rule.extremes().map(|rule| {
        let start = Snapshot::new(Automaton::new(rule, grid.clone()), start.pattern.clone())
            .at(start.generation.clone());
        Tiles::new(&start, options)
    });
    let (mut low, mut high) = (low?, high?);
    let corner = |pattern: &Pattern| {
        let (x, y) = pattern.bounds().map(|bounds| (bounds.x, bounds.y)).unwrap_or_default();
        let free =
            |side: Option<u32>, at: BigInt| i64::try_from(at).ok().filter(|_| side.is_none());
        Point::new(
            free(grid.size().width, x).unwrap_or(0),
            free(grid.size().height, y).unwrap_or(0),
        )
    };
    for period in 1..=most.max(rule.period().t.into()) {
        low.step(1)?;
        high.step(1)?;
        let Some(now) = (low.count() == high.count()).then(|| low.pattern()) else { break };
        // In a random order, any change at all may depend on that order.
        let is_ordered = rule.definition().random_order.is_some();
        if now != high.pattern() || is_ordered && now != start.pattern {
            break;
        }
        let shift = corner(&now) - corner(&start.pattern);
        if rule.period().allows(shift, period) && start.pattern.shift(shift.x, shift.y) == now {
            return Ok(Some((period, shift)));
        }
    }
    Ok(None)
}
