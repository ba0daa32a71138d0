//! Turning patterns, taking them apart, and finding one in another.

use cellarium_analysis::Clusters;
use cellarium_core::{Cell, Lattice, Point, Rect, State, Transform};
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

fn lattice(pattern: &Pattern) -> Lattice {
    pattern.0.snapshot.automaton.rule().lattice()
}

pub(super) fn rotate(this: &Pattern, call: &mut Call) -> Result<Pattern> {
    let lattice = lattice(this);
    let angle = 360 / lattice.geometry().turns as i64;
    let degrees = call.next("degrees", |value| {
        let degrees = deserialize::<i64>(value).ok().filter(|degrees| degrees % angle == 0);
        degrees.ok_or_else(|| wrong(&format!("a multiple of {angle}"), value))
    })?;
    let turn = lattice.symmetries()[(degrees.rem_euclid(360) / angle) as usize];
    Ok(this.with(this.cells().transform(turn).or_fault()?))
}

pub(super) fn flip(this: &Pattern, call: &mut Call) -> Result<Pattern> {
    let east = Point::new(1, 0);
    // On any lattice, the mirror for x is the one that reverses east; the mirror for y keeps east.
    let image = call.next("axis", |value| match deserialize::<String>(value)?.as_str() {
        "x" => Ok(-east),
        "y" => Ok(east),
        other => Err(unknown("axis", other, &["x", "y"])),
    })?;
    let is_it = |mirror: &Transform| mirror.is_reflection() && mirror.apply(east) == image;
    let mirror = lattice(this).symmetries().into_iter().find(is_it);
    let mirror = mirror.ok_or_else(|| fault("the lattice has no such mirror"))?;
    Ok(this.with(this.cells().transform(mirror).or_fault()?))
}

/// The `reach` or `margin` that a script asks for; 1 by default.
fn reach(given: Option<u16>) -> Result<i64> {
    match given.unwrap_or(1) {
        reach @ ..=MAX_REACH => Ok(reach.into()),
        reach => Err(fault(format!("a distance may be at most {MAX_REACH} cells, not {reach}"))),
    }
}

/// The offsets within `reach` steps from cell to touching cell.
fn surroundings(lattice: Lattice, reach: i64) -> Vec<Point> {
    let near = |at: &Point| lattice.geometry().columns_within(reach, at.y).contains(&at.x);
    Rect::new(0, 0, 1, 1).grow(reach).points().filter(near).collect()
}

pub(super) fn components(this: &Pattern, call: &mut Call) -> Result<Table> {
    let (reach, mut clusters) = (reach(call.optional("reach", deserialize)?)?, Clusters::default());
    clusters.find_on(lattice(this), &mut listed(this.cells())?, reach);
    let components = clusters.iter().map(|cells| this.with(cells.iter().copied().collect()));
    call.lua.create_sequence_from(components)
}

/// What a match must look like: the cells of `part`, and dead cells `around` them. Positions are
/// relative to its first cell.
fn stencil(part: &[Cell], around: &[Point]) -> Vec<Cell> {
    let cells = part.iter().map(|&(at, state)| (at - part[0].0, state));
    let mut covered: HashSet<Point> = cells.clone().map(|(at, _)| at).collect();
    let near = cells.clone().flat_map(|(at, _)| around.iter().map(move |&offset| at + offset));
    cells.chain(near.filter(|&at| covered.insert(at)).map(|at| (at, 0))).collect()
}

pub(super) fn find(this: &Pattern, call: &mut Call) -> Result<Table> {
    let lua = call.lua;
    let part =
        call.next("part", |value| source::read_cells(lua, value, &this.0.snapshot.automaton))?;
    let mut options = call.options()?;
    let around = surroundings(lattice(this), reach(options.get("margin")?)?);
    let any_orientation = options.get("any_orientation")?.unwrap_or(false);
    options.finish()?;
    if part.is_empty() {
        return Err(fault("the pattern to find is empty"));
    }

    let mut stencils = Vec::new();
    let symmetries = lattice(this).symmetries();
    for &symmetry in symmetries.iter().take(if any_orientation { symmetries.len() } else { 1 }) {
        let stencil = stencil(&listed(&part.transform(symmetry).or_fault()?)?, &around);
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
            let placed = stencil.iter().map(|&(at, state)| (anchor + at, state));
            if placed.clone().all(|(at, state)| field.get(&at).copied().unwrap_or(0) == state) {
                matches.raw_push(this.with(placed.filter(|&(_, state)| state != 0).collect()))?;
            }
        }
    }
    Ok(matches)
}
