//! Catagolue's labels for what has no apgcode: soups that keep growing, and very large objects.

use cellarium_core::{Cell, Rect, Rule};
use cellarium_notation::pattern::apgcode;

use super::{INTERVAL, UNRESOLVED};
use crate::population::{self, SMALL};

/// The label for linear growth that cannot be named further.
pub(super) const LINEAR: &str = "zz_LINEAR";

const EXPLOSIVE: &str = "zz_EXPLOSIVE";
const QUADRATIC: &str = "zz_QUADRATIC";

/// apgsearch's labels, each with the least power of time that the running total of a population
/// must follow. That is one more than the power of the population itself.
const POWERS: [(f64, &str); 4] =
    [(2.9, QUADRATIC), (2.1, EXPLOSIVE), (1.65, LINEAR), (1.15, "zz_REPLICATOR")];

/// Fewer samples of a population than this show no power of time.
const MIN_SAMPLES: usize = 5;

/// lifelib gives no apgcode whose cells take more characters than this.
const MAX_LENGTH: usize = 1280;

/// Nor one whose box, with a cell more on each side, has a larger area than this.
const MAX_AREA: i64 = 40_000;

/// A shorter code cannot span that area, since a character stands for at most 5 rows or 20 columns.
const SHORT: usize = 40;

/// The label of a soup that has not settled, by its `populations` so far. It must have grown steadily,
/// and by more than a long-lived soup might by chance.
pub(super) fn of_growth(populations: &[u64]) -> &'static str {
    let peak = populations.iter().copied().max().unwrap_or(0);
    if peak < SMALL + 2 * populations[0] {
        return UNRESOLVED;
    }
    if populations.len() < MIN_SAMPLES {
        return EXPLOSIVE;
    }
    let add = |total: &mut u64, population: &u64| {
        *total = total.saturating_add(*population);
        Some(*total)
    };
    let totals: Vec<u64> = populations.iter().scan(0, add).collect();
    let power = population::trend(&totals, INTERVAL).1.unwrap_or(0.0);
    let label = POWERS.iter().find(|(least, _)| power >= *least).map_or(UNRESOLVED, |it| it.1);
    if [LINEAR, EXPLOSIVE].contains(&label) && power_of_area(populations) >= POWERS[0].0 - 1.0 {
        QUADRATIC
    } else {
        label
    }
}

/// The power of time that a population follows, if that is near 2.
///
/// A soup starts as if it had been growing for a while, and passes its limit before that stops
/// mattering, so the power of its running total is too low. But the square root of (t + a)^2 gains
/// as much in one generation as in another, whatever a is.
fn power_of_area(populations: &[u64]) -> f64 {
    // Roots are scaled up, since a series holds whole numbers.
    let roots: Vec<u64> =
        populations.iter().map(|&it| (1000.0 * (it as f64).sqrt()) as u64).collect();
    let [before, now] =
        [&roots[..roots.len().div_ceil(2)], &roots].map(|it| population::trend(it, INTERVAL).0);
    2.0 + 2.0 * (now / before).log2()
}

/// If lifelib finds an object too large for its `code`, its label and its cells.
pub(super) fn of_oversized(code: &str, rule: &Rule) -> Option<(String, Vec<Cell>)> {
    let (start, body) = code.strip_prefix('x').filter(|_| code.len() >= SHORT)?.split_once('_')?;
    let cells: Vec<Cell> = apgcode::decode(code, rule).ok()?.cells().ok()?.collect();
    let Rect { width, height, .. } = crate::space::bounds(&cells)?;
    (body.len() > MAX_LENGTH || (width + 2) * (height + 2) > MAX_AREA)
        .then(|| (format!("ov_{start}"), cells))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn growth_is_labeled_by_its_power() {
        let label = |power: f64| {
            let population =
                |time: u32| 100 + (9000.0 * (f64::from(time) / 400.0).powf(power)) as u64;
            of_growth(&Vec::from_iter((0..=400).map(population)))
        };
        let expected = [UNRESOLVED, "zz_REPLICATOR", LINEAR, EXPLOSIVE, "zz_QUADRATIC"];
        assert_eq!([0.05, 0.58, 1.0, 1.6, 2.2].map(label), expected);
        assert_eq!(of_growth(&Vec::from_iter((2..12).map(|side| 100 * side * side))), QUADRATIC);
        assert_eq!(of_growth(&Vec::from_iter(100..1000)), UNRESOLVED);
    }

    #[test]
    fn an_object_is_oversized_by_its_code_or_its_box() {
        let label = |body: String| Some(of_oversized(&format!("xp2_{body}"), &Rule::life())?.0);
        assert_eq!(label("7".repeat(1280)), None);
        assert_eq!(label("7".repeat(1281)).unwrap(), "ov_p2");
        let corners = |last: &str| format!("1{}yzyzyzyzyzw{last}", "z".repeat(39));
        assert_eq!(label(corners("4")), None);
        assert_eq!(label(corners("8")).unwrap(), "ov_p2");
    }
}
