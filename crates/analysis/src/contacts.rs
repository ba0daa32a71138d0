//! Whether periodic parts, each going its own way, ever come close enough to interact.

use std::ops::{ControlFlow, Range};

use cellarium_core::{Canceled, Cell, Point, Rect};
use num_integer::Integer;

use crate::catalog::Part;
use crate::cycle::Tracer;
use crate::flight::Flight;
use crate::space;

/// Two objects whose boxes stay close for more generations than this are taken to touch.
const MAX_ENCOUNTER: i64 = 1 << 16;

/// The most pairs of parts that are examined at one go.
const MAX_PAIRS: usize = 1 << 22;

/// Visits each pair of `parts` that touch during `times`, with the times at which they do. For
/// parts of one velocity those are the times within one common period.
///
/// It says whether it got to the end: it stops when `visit` says to, or at [`MAX_PAIRS`].
pub(crate) fn contacts(
    parts: &[Part],
    Tracer { space, cancel, .. }: &Tracer,
    times: &Range<i64>,
    mut visit: impl FnMut(usize, usize, &mut dyn Iterator<Item = i64>) -> ControlFlow<()>,
) -> Result<bool, Canceled> {
    let gap = space.gap();
    // Across a finite axis, anything may be next to anything.
    let flattened = |Flight { bounds, velocity }| {
        let (corner, size) =
            (space.slide(bounds.corner()), space.slide(Point::new(bounds.width, bounds.height)));
        Flight { bounds: Rect::new(corner.x, corner.y, size.x, size.y), velocity }
    };
    let mut flights: Vec<(usize, Flight)> =
        parts.iter().map(Part::flight).map(flattened).enumerate().collect();
    flights.sort_unstable_by_key(|&(index, flight)| (flight.velocity, flight.bounds.x, index));
    let mut examine = |&(a, ours): &(usize, Flight), &(b, theirs): &(usize, Flight)| {
        let mut close = ours.encounter(&theirs, gap, times);
        if close.is_empty() {
            return true;
        }
        if ours.velocity == theirs.velocity {
            let period = parts[a].motion().period.lcm(&parts[b].motion().period);
            close.end = close.end.min(close.start + period as i64);
        }
        let is_unsure = close.end - close.start > MAX_ENCOUNTER || !space.size.is_unbounded();
        let touches = |&time: &i64| is_unsure || touch(parts[a].at(time), parts[b].at(time), gap);
        let mut touching = close.filter(touches).take(MAX_ENCOUNTER as usize).peekable();
        touching.peek().is_none() || visit(a, b, &mut touching).is_continue()
    };

    // A fleet is the parts of one velocity, and its hull is the box around them all.
    let (mut pairs, mut done) = (0, Vec::<(Flight, &[(usize, Flight)])>::new());
    for fleet in flights.chunk_by(|a, b| a.1.velocity == b.1.velocity) {
        for (index, part) in fleet.iter().enumerate() {
            cancel.check()?;
            let reach = part.1.bounds.grow(gap);
            let beside =
                fleet[index + 1..].iter().take_while(|(_, other)| other.bounds.x < reach.right());
            let level = beside.filter(|(_, other)| {
                other.bounds.y < reach.bottom() && reach.y < other.bounds.bottom()
            });
            let crossed =
                done.iter().filter(|(hull, _)| !part.1.encounter(hull, gap, times).is_empty());
            for other in level.chain(crossed.flat_map(|&(_, others)| others)) {
                pairs += 1;
                if pairs > MAX_PAIRS || !examine(part, other) {
                    return Ok(false);
                }
            }
        }
        let hull =
            fleet.iter().map(|(_, flight)| flight.bounds).fold(fleet[0].1.bounds, Rect::union);
        done.push((Flight { bounds: hull, ..fleet[0].1 }, fleet));
    }
    Ok(true)
}

/// Whether any cell of one placed phase is at most `gap` from a cell of the other.
fn touch(ours: (&[Cell], Point), theirs: (&[Cell], Point), gap: i64) -> bool {
    let (few, many) = if ours.0.len() <= theirs.0.len() { (ours, theirs) } else { (theirs, ours) };
    few.0.iter().any(|&(at, _)| {
        let at = at + few.1 - many.1;
        let level = space::rows(many.0, at.y - gap, at.y + gap);
        level.iter().any(|(other, _)| (other.x - at.x).abs() <= gap)
    })
}
