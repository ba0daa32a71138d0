//! The color of each state: the user's, else the rule's, else the theme's.

use cellarium_core::rule::Family;
use cellarium_core::{Rule, State};

use crate::{Color, Colors, Theme};

/// Colors that are no farther apart than this look the same.
const SAME: u32 = 20;
/// A color that replaces a repeated one is at least this far from all others, while there are such.
const APART: u32 = 6000;
/// The most colors that are tried for it.
const CANDIDATES: usize = 512;
/// The states of a rule file are different kinds of cell, but beyond this many, hues are no help.
const MOST_KINDS: usize = 64;

/// The colors of the states from 1 up. `has_icon` says which states are told apart by their shapes.
pub(crate) fn of(
    rule: &Rule,
    theme: &Theme,
    custom: &Colors,
    has_icon: impl Fn(State) -> bool,
) -> Vec<Color> {
    let (chosen, count) = (theme.overrides(rule, custom).0, rule.states() - 1);
    let family = rule.definition().family;
    let is_file = matches!(family, Family::RuleTable | Family::RuleTree);
    let has_order = count > theme.states.len().max(8) && (!is_file || count > MOST_KINDS);
    let themed = |state: usize| match count {
        1 => theme.alive(),
        _ if rule.decays() && state == 1 => theme.alive(),
        // The last stage stops short of the background, and the first of the live color.
        _ if rule.decays() => theme.decay(0.9 * (state as f32 - 1.5) / (count - 1) as f32),
        _ if has_order => theme.ordered((state - 1) as f32 / (count - 1) as f32),
        _ => theme.kind(state - 1),
    };
    let color =
        |state: usize| chosen.get(&(state as State)).copied().unwrap_or_else(|| themed(state));
    let mut colors: Vec<Color> =
        std::iter::once(theme.background).chain((1..=count).map(color)).collect();

    // Golly's files often give states one color and leave it to icons to tell them apart. The user
    // and a plugin's author are taken at their word.
    let is_meant = |state: State| {
        custom.0.contains_key(&state)
            || (family == Family::LuaPlugin && chosen.contains_key(&state))
    };
    for state in (1..=count).filter(|&state| !is_meant(state as State)) {
        let (own, earlier) = (colors[state], &colors[..state]);
        if count > MOST_KINDS || rule.decays() {
            // In a long gradient, another hue would be a blot. The least change will do.
            let nudged =
                |by: u32| Color([0, 1, 2].map(|at| own.0[at] ^ (by >> (3 * at) & 7) as u8));
            colors[state] = (0..512).map(nudged).find(|it| !earlier.contains(it)).unwrap_or(own);
        } else if !has_icon(state as State) && earlier.iter().any(|it| it.distance(own) <= SAME) {
            let room = |color: &Color| colors.iter().map(|it| it.distance(*color)).min();
            let candidates = || (0..CANDIDATES).map(|index| theme.kind(index));
            let apart = candidates().find(|it| room(it) >= Some(APART));
            colors[state] = apart.or_else(|| candidates().max_by_key(room)).unwrap_or(own);
        }
    }
    colors.split_off(1)
}
