//! Turning patterns, taking them apart, and finding one in another.

use cellarium_analysis::Clusters;
use cellarium_core::{Cell, Lattice, Point, Rule, State, Transform};
use foldhash::{HashMap, HashSet};
use mlua::{Result, Table};

use super::pattern::{Pattern, listed};
use super::source;
use crate::call::Call;
use crate::error::{OrFault, fault, unknown, wrong};
use crate::fields::deserialize;
use crate::script::Host;

/// The farthest that `components` and `find` may be asked to look around a cell.
const MAX_REACH: u16 = 500;

fn rule(pattern: &Pattern) -> &Rule {
    pattern.0.snapshot.automaton.rule()
}

fn transformed(pattern: &Pattern, transform: Transform) -> Result<Pattern> {
    Ok(pattern.with(rule(pattern).transform(pattern.cells(), transform).or_fault()?))
}

pub(super) fn rotate(this: &Pattern, call: &mut Call) -> Result<Pattern> {
    let angle = 360 / rule(this).lattice().geometry().turns as i64;
    let degrees = call.next("degrees", |value| {
        let degrees = deserialize::<i64>(value).ok().filter(|degrees| degrees % angle == 0);
        degrees.ok_or_else(|| wrong(&format!("a multiple of {angle}"), value))
    })?;
    transformed(this, rule(this).lattice_symmetries()[(degrees.rem_euclid(360) / angle) as usize])
}

pub(super) fn flip(this: &Pattern, call: &mut Call) -> Result<Pattern> {
    let east = Point::new(2, 0);
    // On any lattice, the mirror for x is the one that reverses east; the mirror for y keeps east.
    let image = call.next("axis", |value| match deserialize::<String>(value)?.as_str() {
        "x" => Ok(-east),
        "y" => Ok(east),
        other => Err(unknown("axis", other, &["x", "y"])),
    })?;
    let is_it = |mirror: &Transform| mirror.is_reflection() && mirror.apply_to_shift(east) == image;
    let mirror = rule(this).lattice_symmetries().into_iter().find(is_it);
    let mirror = mirror.ok_or_else(|| fault("the lattice has no such mirror"))?;
    transformed(this, mirror)
}

/// The `reach` or `margin` that a script asks for; 1 by default.
fn reach(given: Option<u16>) -> Result<i64> {
    match given.unwrap_or(1) {
        reach @ ..=MAX_REACH => Ok(reach.into()),
        reach => Err(fault(format!("a distance may be at most {MAX_REACH} cells, not {reach}"))),
    }
}

pub(super) fn components(this: &Pattern, call: &mut Call) -> Result<Table> {
    let (reach, mut clusters) = (reach(call.optional("reach", deserialize)?)?, Clusters::default());
    clusters.find_on(rule(this).lattice(), &mut listed(this.cells())?, reach);
    let components = clusters.iter().map(|cells| this.with(cells.iter().copied().collect()));
    call.lua.create_sequence_from(components)
}

/// What a match must look like: the cells of `part`, and dead cells within a `margin` of them. It is moved
/// so that its first cell is the origin or, if that has another shape, the cell to the right.
fn stencil(part: &[Cell], lattice: Lattice, margin: i64) -> Vec<Cell> {
    let shift = Point::new((!lattice.geometry().allows(part[0].0)).into(), 0) - part[0].0;
    let cells = part.iter().map(|&(at, state)| (at + shift, state));
    let mut covered: HashSet<Point> = cells.clone().map(|(at, _)| at).collect();
    let near = cells.clone().flat_map(|(at, _)| lattice.geometry().surroundings(at, margin));
    cells.chain(near.filter(|&at| covered.insert(at)).map(|at| (at, 0))).collect()
}

pub(super) fn find(this: &Pattern, call: &mut Call) -> Result<Table> {
    let lua = call.lua;
    let part =
        call.next("part", |value| source::read_cells(lua, value, &this.0.snapshot.automaton))?;
    let mut options = call.options()?;
    let (lattice, margin) = (rule(this).lattice(), reach(options.get("margin")?)?);
    let any_orientation = options.get("any_orientation")?.unwrap_or(false);
    options.finish()?;
    if part.is_empty() {
        return Err(fault("the pattern to find is empty"));
    }

    let mut stencils = Vec::new();
    let symmetries = lattice.symmetries();
    for &symmetry in symmetries.iter().take(if any_orientation { symmetries.len() } else { 1 }) {
        let stencil =
            stencil(&listed(&rule(this).transform(&part, symmetry).or_fault()?)?, lattice, margin);
        if !stencils.contains(&stencil) {
            stencils.push(stencil);
        }
    }

    let (cells, host) = (listed(this.cells())?, Host::of(lua));
    let field: HashMap<Point, State> = cells.iter().copied().collect();
    let matches = lua.create_table()?;
    for (anchor, _) in cells {
        host.engine.cancel.check().or_fault()?;
        for stencil in &stencils {
            let shift = anchor - stencil[0].0;
            let placed = stencil.iter().map(|&(at, state)| (at + shift, state));
            if lattice.geometry().allows(shift)
                && placed.clone().all(|(at, state)| field.get(&at).copied().unwrap_or(0) == state)
            {
                matches.raw_push(this.with(placed.filter(|&(_, state)| state != 0).collect()))?;
            }
        }
    }
    Ok(matches)
}
