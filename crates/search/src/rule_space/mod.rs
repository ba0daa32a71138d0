//! Moving through rule space: a rule's neighbors, the rules between two, and random ones.

mod random;

use cellarium_core::{Automaton, Rule};
use cellarium_io::Library;
use cellarium_notation::rule::space::{Space, Values};
use cellarium_notation::{Error, Result};
pub use random::{RandomFamily, random};

use crate::dice::Dice;

/// The most conditions that a rule may have for its neighbors to be listed. An HROT rule of range 15 has 1,922,
/// and its neighbors take 50 MB.
const MAX_CONDITIONS: usize = 2048;

/// The rules that differ from `rule` in one condition: a count or, if it has letters, a letter.
pub fn neighbors(rule: &Rule) -> Result<Vec<Rule>> {
    let (space, mut all) = Space::of(&[rule], false)?;
    let own = all.remove(0);
    if own.len() > MAX_CONDITIONS {
        let cause =
            format!("{} has {} conditions, too many to change one by one", rule.name(), own.len());
        return Err(Error::new(cause).advise("draw rules from a range around it"));
    }
    // With decay, B0 sets all of space cycling, which is no small change.
    let barred = space.empty_birth().filter(|&b0| rule.states() > 2 && own[b0] == 0);
    let mut rules = Vec::new();
    for (condition, most) in
        space.largest().into_iter().enumerate().filter(|it| Some(it.0) != barred)
    {
        for value in (0..=most).filter(|&value| value != own[condition]) {
            let mut values = own.clone();
            values[condition] = value;
            // A family may forbid a change, as History rules do B0.
            rules.extend(space.rule(&values));
        }
    }
    Ok(rules)
}

/// The two rules of `MIN..MAX`, or a lone rule twice. Larger than Life has `..` within one rule, and so may a path.
pub(crate) fn ends(
    library: &Library,
    text: &str,
    topology: Option<&str>,
) -> Result<[Automaton; 2]> {
    let automaton = |text: &str| library.automaton(text, topology);
    let mut error = match automaton(text) {
        Ok(automaton) => return Ok([automaton.clone(), automaton]),
        Err(error) => error,
    };
    for (at, _) in text.match_indices("..") {
        match (automaton(text[..at].trim()), automaton(text[at + 2..].trim())) {
            (Ok(min), Ok(max)) => return Ok([min, max]),
            (Ok(_), Err(cause)) | (Err(cause), Ok(_)) => error = cause,
            (Err(_), Err(_)) => {}
        }
    }
    Err(error)
}

/// Fails unless the second of two rules, whose values are `low` and `high`, includes the first.
pub(crate) fn check_order([min, max]: [&Rule; 2], low: &[u8], high: &[u8]) -> Result<()> {
    if low.iter().zip(high).all(|(low, high)| low <= high) {
        return Ok(());
    }
    Err(Error::new(format!("{} has conditions that {} lacks", min.name(), max.name()))
        .advise("the second rule of a range must include the first"))
}

/// The rules that have every condition of one rule, and none beyond those of another.
#[derive(Clone, Debug)]
pub struct RuleRange {
    space: Space,
    smallest: Values,
    /// Each condition that may be raised, and how many values it may have.
    free: Vec<(usize, u64)>,
}

impl RuleRange {
    /// The rules from `smallest` to `largest`. They vary by letter if either has letters, or `by_letter` is set.
    pub fn new(smallest: &Rule, largest: &Rule, by_letter: bool) -> Result<RuleRange> {
        let (space, values) = Space::of(&[smallest, largest], by_letter)?;
        let (low, high) = (&values[0], &values[1]);
        check_order([smallest, largest], low, high)?;
        let choices = low.iter().zip(high).map(|(low, high)| u64::from(high - low) + 1);
        let free = choices.enumerate().filter(|&(_, choices)| choices > 1).collect();
        Ok(RuleRange { space, smallest: low.clone(), free })
    }

    /// The number of rules, if it is below 2^64.
    pub fn size(&self) -> Option<u64> {
        self.free.iter().try_fold(1u64, |size, &(_, choices)| size.checked_mul(choices))
    }

    /// Rule number `index`, counting from 0 at the smallest.
    pub fn get(&self, mut index: u64) -> Result<Rule> {
        self.choose(|choices| {
            let digit = index % choices;
            index /= choices;
            digit
        })
    }

    /// Random rule number `index` of `seed`. All rules are equally likely and, if the range has a
    /// [size](RuleRange::size), `index` must be below it and no rule comes twice.
    pub(crate) fn draw(&self, seed: &str, index: u64) -> Result<Rule> {
        match self.size() {
            Some(size) => self.get(Dice::new(seed).shuffled(index, size)),
            None => {
                let mut dice = Dice::new(&format!("{seed}:{index}"));
                self.choose(|choices| dice.below(choices))
            }
        }
    }

    /// The rule in which each free condition is raised by what `pick` gives for its number of values.
    fn choose(&self, mut pick: impl FnMut(u64) -> u64) -> Result<Rule> {
        let mut values = self.smallest.clone();
        self.free.iter().for_each(|&(condition, choices)| values[condition] += pick(choices) as u8);
        self.space.rule(&values)
    }
}

#[cfg(test)]
mod tests;
