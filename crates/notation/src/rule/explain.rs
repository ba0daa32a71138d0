//! A rule in words.

use std::collections::{BTreeMap, BTreeSet};

use cellarium_core::rule::{
    Background, Blocks, Definition, Family, Neighborhood, Parameter, Period, RangeCounts, Spans,
    Table,
};
use cellarium_core::{Automaton, Point, Rule, State, Transition};
use serde::Serialize;

use super::classes::{ClassSet, Classes};
use super::life_like::Isotropic;
use super::spelling::isotropic;
use crate::builtin;

/// The fates of at most this many states of a table are told.
const STATES_TOLD: usize = 32;

/// What there is to say about a rule on its grid.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Explanation {
    /// The canonical form, with its grid suffix.
    pub rule: String,
    /// The name under which it is built in.
    pub name: Option<String>,
    /// What the list of built-in rules says about it.
    pub description: Option<String>,
    /// The family of notations that it belongs to.
    pub family: Family,
    /// The number of states, counting 0.
    pub states: usize,
    /// `square`, `hex`, `triangular` or `line`.
    pub lattice: &'static str,
    /// The number of other cells that a cell looks at.
    pub neighbors: usize,
    /// How far away the farthest of them is.
    pub range: u32,
    /// The rotations and reflections that it obeys.
    pub symmetry: String,
    /// What empty space does: `dead`, `alive`, `strobing` or `changing`.
    pub background: &'static str,
    /// The grid's size.
    pub grid: String,
    /// How cells change, a sentence at a time.
    pub transitions: Vec<String>,
    /// Whether Cellarium can run it backward.
    pub reversible: bool,
    /// Whether chance has a part in it.
    pub chance: bool,
    /// The value of each of a plugin's parameters, if it has any.
    pub parameters: Option<BTreeMap<String, Parameter>>,
}

impl Explanation {
    /// Explains `automaton`. `built_in` gives the built-in rule of a name.
    pub fn of(automaton: &Automaton, built_in: impl Fn(&str) -> Option<Rule>) -> Explanation {
        let (rule, size) = (automaton.rule(), automaton.topology().size());
        let Definition { period, ref transitions, .. } = *rule.definition();
        let turns =
            transitions.chunks(period.places()).take(if period.drifts { 1 } else { usize::MAX });
        let (mut neighbors, mut transitions) = (0, Vec::<String>::new());
        transitions.extend(gist(rule.definition().family).map(String::from));
        let order = "Each generation updates the cells one by one, in a random order.";
        transitions.extend(rule.definition().random_order.map(|_| order.into()));
        for (time, (count, sentences)) in turns.map(|each| describe(each, rule)).enumerate() {
            if period.t > 1 && !period.drifts {
                transitions.push(format!(
                    "From generations {time}, {} and so on:",
                    time + period.t as usize
                ));
            }
            neighbors = count.max(neighbors);
            transitions.extend(sentences);
        }
        if rule.decays() && Blocks::of(&rule.phases()[..period.places()]).is_none() {
            transitions.push(of_decay(rule.states()));
        }
        let (background, remark) = match rule.background() {
            Background::Dead => ("dead", None),
            Background::Alive => {
                ("alive", Some("Empty space is alive, so patterns list the dead cells."))
            }
            Background::Changing => (
                "changing",
                Some("Empty space changes state; patterns hold its state and 0 exchanged."),
            ),
            Background::Strobing => (
                "strobing",
                Some(
                    "Empty space is alive in odd generations; patterns list the cells that differ from it.",
                ),
            ),
        };
        transitions.extend(remark.map(String::from));
        let is_it = |listing: &builtin::Listing| {
            let is_file =
                listing.rule.strip_prefix(rule.name()).is_some_and(|end| end.starts_with('.'));
            (listing.rule == rule.name() || is_file)
                && built_in(&listing.rule).is_some_and(|it| it == *rule)
        };
        let listing = builtin::rules().into_iter().find(is_it);
        let (name, description) =
            listing.map(|listing| (listing.name, listing.description)).unzip();
        Explanation {
            rule: automaton.to_string(),
            name,
            description,
            family: rule.definition().family,
            states: rule.states(),
            lattice: rule.lattice().geometry().name,
            neighbors,
            range: rule.range(),
            symmetry: symmetry(rule),
            background,
            grid: if size.is_unbounded() { "infinite".into() } else { size.to_string() },
            transitions,
            reversible: !rule.definition().undo.is_empty(),
            chance: rule.has_chance(),
            parameters: Some(rule.definition().parameters.clone()).filter(|all| !all.is_empty()),
        }
    }
}

/// How the rules of a family work, where the fates of their states do not show that.
fn gist(family: Family) -> Option<&'static str> {
    Some(match family {
        Family::Partitioned => {
            "A state is a set of four particles, each of which moves to a neighbor; the numbers say what each set of arrivals becomes."
        }
        Family::TotalisticLine => {
            "The sum of a cell and its neighbors picks a digit of the code, lowest first, and that is its next state."
        }
        Family::Bsfkl => {
            "B, S and L count the neighbors in state 1, and F and K those in state 2. Birth takes B and F; K kills state 1 and S keeps it; L kills state 2."
        }
        Family::ExtendedGenerations => {
            "The states from 1 up come in runs, active and inactive by turns. Only active cells count as neighbors or can survive; any other cell goes on to the next state."
        }
        Family::Deficient => {
            "Each condition for birth has a state of its own, from 2 up. A cell is born in that state, unless a neighbor is in it."
        }
        _ => return None,
    })
}

/// The number of neighbors that the transitions of one generation heed, and what they do.
fn describe(places: &[Transition], rule: &Rule) -> (usize, Vec<String>) {
    if let Some(blocks) = Blocks::of(places) {
        return (3, of_blocks(&blocks));
    }
    let period = rule.period();
    // The places of a triangular rule differ only in which way its neighbors lie.
    if !period.is_uniform() && period.skew != Period::TRIANGLES.skew {
        let Period { x, y, .. } = period;
        let first =
            format!("What a cell does depends on its place, which repeats every {x} by {y} cells.");
        let fates = of_fates(places, rule.states());
        return (around(&places[0].offsets()), [first].into_iter().chain(fates).collect());
    }
    let (transition, table) = (&places[0], places[0].table());
    let is_plane = rule.lattice().geometry().dimensions == 2;
    match (transition, table, table.and_then(|it| isotropic(&it, rule.states(), rule.lattice()))) {
        (.., Some(by_class)) if is_plane && rule.period().is_uniform() => {
            (by_class.neighborhood.ring().len(), of_classes(&by_class))
        }
        (_, Some(table), _) if !is_plane => (2, of_line(&table)),
        (_, Some(table), _) => of_table(&table, rule),
        (Transition::Range(counts), ..) => (counts.weights().len() - 1, of_counts(counts)),
        _ => (around(&transition.offsets()), of_fates(&places[..1], rule.states())),
    }
}

fn around(offsets: &[Point]) -> usize {
    offsets.iter().filter(|&&at| at != Point::ORIGIN).count()
}

fn symmetry(rule: &Rule) -> String {
    let (group, all) = (rule.symmetries(), rule.lattice().symmetries().len());
    let mirrors = group.iter().filter(|transform| transform.is_reflection()).count();
    match (group.len() - mirrors, mirrors) {
        _ if group.len() == all && all > 2 => {
            format!("isotropic: all {all} rotations and reflections")
        }
        (1, 0) => "none".into(),
        (1, _) => "one reflection".into(),
        (turns, 0) => format!("rotations by {} degrees", 360 / turns),
        (turns, _) => format!("rotations by {} degrees and {mirrors} reflections", 360 / turns),
    }
}

/// `1, 2 or 3`; `None` for no items.
fn either(items: impl IntoIterator<Item = impl ToString>) -> Option<String> {
    let mut items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    let last = items.pop()?;
    Some(if items.is_empty() { last } else { format!("{} or {last}", items.join(", ")) })
}

/// The two sentences, given when each thing happens.
fn birth_and_survival(birth: Option<String>, survival: Option<String>) -> Vec<String> {
    vec![
        birth.map_or("No cell is ever born.".into(), |when| format!("A dead cell is born {when}.")),
        survival.map_or("No live cell survives.".into(), |when| {
            format!("A live cell survives {when}.")
        }),
    ]
}

fn of_decay(states: usize) -> String {
    match states {
        2 => "Every other cell is dead in the next generation.".into(),
        3 => "A live cell that does not survive spends a generation in state 2, then dies.".into(),
        _ => format!(
            "A live cell that does not survive fades through states 2 to {}, then dies.",
            states - 1
        ),
    }
}

fn of_classes(rule: &Isotropic) -> Vec<String> {
    let classes = Classes::of(rule.neighborhood);
    let when = |set: ClassSet| {
        let counts = classes.by_count.iter().enumerate().filter(|(_, all)| *all & set != 0);
        let counts = either(counts.map(|(count, &all)| {
            let (kept, dropped) = (all & set, all & !set);
            let letters = |set| classes.letters(set).collect::<String>();
            match dropped.count_ones() {
                0 => count.to_string(),
                few if few < kept.count_ones() => {
                    format!("{count} (unless arranged as {})", letters(dropped))
                }
                _ => format!("{count} (arranged as {})", letters(kept)),
            }
        }))?;
        Some(format!("with {counts} live neighbor{}", if counts == "1" { "" } else { "s" }))
    };
    birth_and_survival(when(rule.birth), when(rule.survival))
}

fn of_table(table: &Table, rule: &Rule) -> (usize, Vec<String>) {
    let ring = Neighborhood::Moore.ring().iter();
    let heeded: u16 = ring.filter(|&&at| table.depends_on(at)).map(|&at| Table::bit(at)).sum();
    let living = |center| (0..512).filter(move |&s| s & !heeded == center && table.lives(s));
    let when = |center| match (living(center).count(), 1 << heeded.count_ones()) {
        (0, _) => None,
        (some, all) if some == all => Some("always".into()),
        _ if rule.definition().family == Family::Wolfram => {
            let above = (0..8).filter(|&square| table.lives(square));
            let above = above.map(|s| format!("{}{}{}", s & 1, s >> 1 & 1, s >> 2));
            Some(format!("when the three cells above it are {}", either(above)?))
        }
        _ if rule.definition().family == Family::Tripod => {
            let counts =
                BTreeSet::from_iter(living(center).map(|square| (square & heeded).count_ones()));
            Some(format!("with {} of its neighbors alive", either(counts)?))
        }
        (some, all) => Some(format!("in {some} of the {all} arrangements of its neighbors")),
    };
    (heeded.count_ones() as usize, birth_and_survival(when(0), when(Table::CENTER)))
}

fn of_line(table: &Table) -> Vec<String> {
    let spell = |three: u16| format!("{}{}{}", three & 1, three >> 1 & 1, three >> 2);
    let living = BTreeSet::from_iter((0..8).filter(|three| table.lives(three << 3)).map(spell));
    let when = either(living).map(|cases| format!("A cell is alive next when its left neighbor, itself and its right neighbor are {cases}."));
    vec![when.unwrap_or("No cell is ever alive next.".into())]
}

fn of_blocks(blocks: &Blocks) -> Vec<String> {
    let spell =
        |value: u8| format!("{}{}/{}{}", value & 1, value >> 1 & 1, value >> 2 & 1, value >> 3);
    let changes = (0..).zip(blocks.next).filter(|(from, to)| from != to);
    let first = "The plane is cut into 2x2 blocks, which start at even coordinates in even generations and at odd ones in odd generations.";
    let changes = changes
        .map(|(from, to)| format!("A block with the rows {} becomes {}.", spell(from), spell(to)));
    [first.into()]
        .into_iter()
        .chain(changes)
        .chain(["Any other block stays as it is.".into()])
        .collect()
}

fn of_counts(counts: &RangeCounts) -> Vec<String> {
    let (center, others) = (counts.weights()[0].1, &counts.weights()[1..]);
    let is_plain = counts.counts_only_live() && others.iter().all(|&(_, weight)| weight == 1);
    let when = |spans: &Spans, is_alive: bool| {
        let spans = either(spans.as_slice().iter().map(|span| match (span.start(), span.end()) {
            (low, high) if low == high => low.to_string(),
            (low, high) => format!("{low} to {high}"),
        }))?;
        Some(match center {
            1 if is_plain && is_alive => {
                format!("with {spans} live cells around it, counting itself")
            }
            0 | 1 if is_plain => format!("with {spans} live neighbors"),
            _ => format!("when the weighted sum of its neighborhood is {spans}"),
        })
    };
    birth_and_survival(when(counts.birth(), false), when(counts.survival(), true))
}

/// What may become of each state under some transitions.
fn of_fates(transitions: &[Transition], states: usize) -> Vec<String> {
    if transitions.iter().any(|it| matches!(it, Transition::Function(_))) {
        return vec!["Each neighborhood is worked out when it first occurs.".into()];
    }
    let all: Vec<State> = (0..states).map(|state| state as State).collect();
    let fate = |&own: &State| {
        let mut fates: BTreeSet<State> =
            transitions.iter().filter_map(|it| it.fates(states, &[own], &all)).flatten().collect();
        let mut odds = BTreeSet::new();
        for transition in transitions {
            let Transition::Chance(chance) = transition else { continue };
            let numbers = chance.cases().answers(states, &[own], &all).unwrap_or_default();
            odds.extend(numbers.into_iter().map(|number| &chance.odds()[number as usize]));
        }
        let has_chance = odds.iter().any(|it| it.sure_state().is_none());
        let cause = match Vec::from_iter(odds)[..] {
            [only] if has_chance && transitions.len() == 1 => {
                let each = fates.iter().filter(|&&next| next != own);
                let each =
                    each.map(|&next| format!("{next} with chance {}", significant(only.of(next))));
                return format!("State {own} becomes {}.", either(each).unwrap_or_default());
            }
            _ if has_chance => "by its neighbors and by chance",
            _ => "by its neighbors",
        };
        let may_stay = fates.remove(&own);
        match (may_stay, fates.len(), either(fates).unwrap_or_default()) {
            (_, 0, _) => format!("State {own} never changes."),
            (false, 1, next) => format!("State {own} always becomes {next}."),
            (false, _, next) => format!("State {own} becomes {next}, {cause}."),
            (true, _, next) => format!("State {own} stays or becomes {next}, {cause}."),
        }
    };
    let untold =
        (states > STATES_TOLD).then(|| format!("States from {STATES_TOLD} up are not listed."));
    all.iter().take(STATES_TOLD).map(fate).chain(untold).collect()
}

/// A probability to four digits, which hides that it was rounded to a share of the draws.
fn significant(probability: f64) -> f64 {
    format!("{probability:.3e}").parse().unwrap_or(probability)
}
