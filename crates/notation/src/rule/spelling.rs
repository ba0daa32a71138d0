//! From a 3x3 table back to a rule string.

use cellarium_core::Lattice;
use cellarium_core::rule::{Neighborhood, Table};

use super::life_like::Isotropic;
use super::map;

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
