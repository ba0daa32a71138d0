//! From a 3x3 table, or sets of counts, back to a rule string.

use cellarium_core::rule::{Family, Neighborhood, Spans, Table};
use cellarium_core::{Lattice, Rule};

use super::life_like::Isotropic;
use super::{map, range};

/// The simplest name of the rule that `table` gives: counts if they suffice, else letters, else `MAP`.
pub fn simplest(table: &Table, states: usize, lattice: Lattice) -> Option<String> {
    let name = isotropic(table, states, lattice).map(|rule| rule.name());
    name.or_else(|| Some(map::define(*table, lattice.geometry().neighborhood, states)?.name))
}

/// `table` in the neighborhood that gives it the fewest letters.
pub fn isotropic(table: &Table, states: usize, lattice: Lattice) -> Option<Isotropic> {
    let of = |neighborhood| Isotropic::of(table, neighborhood, states);
    let whole = of(lattice.geometry().neighborhood)?;
    let cross = Neighborhood::VonNeumann.square() | Table::CENTER;
    let ignores_corners = |square: u16| table.lives(square) == table.lives(square & cross);
    let is_cross = !whole.is_totalistic() && (0..512).all(ignores_corners);
    if is_cross { of(Neighborhood::VonNeumann).or(Some(whole)) } else { Some(whole) }
}

/// The name of the HROT rule that has the neighborhood and the states of `like`, and these counts. They
/// leave the cell itself out, unless the neighborhood weighs it. `None` unless `like` is spelled with a range.
pub fn hrot(like: &Rule, birth: &Spans, survival: &Spans) -> Option<String> {
    let name = like.name();
    let (reach, _) = name.split_once(',').filter(|_| name.starts_with('R'))?;
    let is_by_range = matches!(like.definition().family, Family::LargerThanLife | Family::Hrot);
    let states = if like.states() == 2 { 0 } else { like.states() };
    let shape = name.find(",N").map(|at| &name[at..]).filter(|&it| it != ",NM").unwrap_or("");
    is_by_range.then(|| {
        format!("{reach},C{states},S{},B{}{shape}", range::list(survival), range::list(birth))
    })
}
