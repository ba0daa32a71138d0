//! What the trails of a linear diagram are made of, and which of their ends makes them.

use std::collections::{BTreeMap, BTreeSet};

use cellarium_core::{Cell, Point, Rect};

use super::frames::{FrameMap, Snapshots};
use super::recurrence;
use crate::Result;
use crate::budget::{Budget, EFFORT};
use crate::catalog::{Catalog, ObjectCounts, Part};
use crate::cycle::Tracer;
use crate::separate::Clusters;
use crate::space::{self, Motion, Space};

/// A gun's box is measured in this many of its phases.
const PHASES: u64 = 16;

/// The pieces of an object in a trail are taken to be up to this many ranges apart: first as in
/// dense debris, then as in a large, loose spaceship.
const LOOSENESS: [i64; 3] = [4, 16, 48];

/// The budget for finding out whether a piece of a diagram repeats within `period`.
fn brief(period: u64) -> Budget {
    Budget { effort: EFFORT / 64, ..Budget::of_generations(period) }
}

/// A gun or a puffer.
#[derive(Debug)]
pub(crate) struct Emitter {
    /// Its own least period, which divides the diagram's, and its shift in that time.
    pub motion: Motion,
    /// Its cells with the start of its trails, which may be cut anywhere.
    pub cells: Vec<Cell>,
    /// The generation of those cells.
    pub generation: u64,
}

impl Emitter {
    /// The box around a gun in all its phases, without the ships that are leaving.
    pub fn bounds(&self, tracer: &mut Tracer) -> Result<Option<Rect>> {
        let budget = Budget { effort: 0, ..brief(self.motion.period) };
        let (mut cells, mut generation) = (self.cells.clone(), self.generation);
        let (mut bounds, mut clusters) = (Vec::new(), Clusters::default());
        let step = self.motion.period.div_ceil(PHASES);
        for _ in 0..self.motion.period.min(PHASES) {
            clusters.find(&mut cells, tracer.space.gap());
            for cluster in clusters.iter() {
                let motion = tracer.motion(cluster, generation, budget)?;
                if motion.is_none_or(|motion| motion.shift == Point::ORIGIN) {
                    bounds.extend(space::bounds(cluster));
                }
            }
            cells = tracer.advance(&cells, generation, step)?;
            generation += step;
        }
        Ok(bounds.into_iter().reduce(Rect::union))
    }
}

/// The sources of a diagram, what they make in its period, and whether that is a wick. There are no
/// sources if it is not clear for every trail which end makes it.
pub(super) fn explain(
    tracer: &mut Tracer,
    map: &FrameMap,
) -> Result<(Vec<Emitter>, Option<ObjectCounts>, bool)> {
    let Snapshots { generation, period, .. } = map.snapshots;
    let attempt = |&looseness: &i64| output(tracer, map.snapshots, looseness).transpose();
    let output = LOOSENESS.iter().find_map(attempt).transpose()?;
    // A node that would repeat on its own, such as an escaping glider, makes nothing. It may
    // still fit a trail that points its way.
    let mut idle = BTreeSet::new();
    for shift in map.nodes() {
        let is_made = output.as_ref().is_some_and(|output| output.shifts.contains(&shift));
        let cells = map.node(shift);
        if !is_made && tracer.motion(&cells, generation, brief(period))?.is_some() {
            idle.insert(shift);
        }
    }
    let is_wick = output.is_none() && is_wick(tracer.space, map);
    let mut source = |shift| source(tracer, map, Motion { period, shift });
    let trails: BTreeSet<_> =
        map.frames.values().filter(|frames| frames.count_ones() > 1).collect();
    let mut makers = BTreeSet::new();
    for &frames in trails {
        // The frames of a trail lie on a line, with those of its ends outermost.
        let members = map.members(frames).filter(|shift| !idle.contains(shift));
        let ends = members.clone().min().zip(members.clone().max());
        let Some((a, b)) = ends.filter(|(a, b)| a != b) else { continue };
        let maker = if let Some(Product { shifts, .. }) = &output {
            match [a, b].map(|end| shifts.contains(&end)) {
                [false, true] => Some(a),
                [true, false] => Some(b),
                // Two streams that leave in opposite directions fit each other's frames.
                [true, true] => members.clone().find(|shift| !shifts.contains(shift)),
                // Ships on their way from one part of a source to another.
                [false, false] => continue,
            }
        } else if is_wick {
            // Each end that moves draws the wick out.
            makers.extend([a, b].into_iter().filter(|&end| end != Point::ORIGIN));
            continue;
        } else {
            // Other debris that is not made of objects repeats in step with what lays it. An end that is
            // fed by a gun is out of step, since each signal has further to go than the last.
            let (tail, head) = if a == Point::ORIGIN { (a, b) } else { (b, a) };
            let is_laid = tail == Point::ORIGIN
                && source(head)?.motion.period.is_multiple_of(source(tail)?.motion.period);
            is_laid.then_some(head)
        };
        let Some(maker) = maker else { return Ok((Vec::new(), None, false)) };
        makers.insert(maker);
    }
    let sources = makers.into_iter().map(source).collect::<Result<_, _>>()?;
    Ok((sources, output.map(|output| output.objects), is_wick))
}

/// Whether the diagram gains no new pieces, and its longest piece lengthens as fast as a pair of its nodes draw apart.
fn is_wick(space: Space, map: &FrameMap) -> bool {
    let (Snapshots { before, now, after, .. }, mut clusters) = (map.snapshots, Clusters::default());
    let [(pieces, first), (_, second), (later_pieces, third)] = [before, now, after].map(|cells| {
        clusters.find(&mut cells.to_vec(), space.gap());
        let widen =
            |[width, height]: [i64; 2], it: Rect| [width.max(it.width), height.max(it.height)];
        (clusters.iter().count(), clusters.iter().filter_map(space::bounds).fold([0, 0], widen))
    });
    pieces == later_pieces
        && (0..2).any(|axis| {
            let gain = second[axis] - first[axis];
            let draw_apart =
                map.nodes().any(|a| map.nodes().any(|b| [a.x - b.x, a.y - b.y][axis] == gain));
            gain > 0 && gain == third[axis] - second[axis] && draw_apart
        })
}

/// The node that comes back by `lap`, with its least period.
fn source(tracer: &mut Tracer, map: &FrameMap, lap: Motion) -> Result<Emitter> {
    let Snapshots { now, generation, .. } = map.snapshots;
    let is_own = |frames| map.members(frames).eq([lap.shift]);
    let (mut later, mut age, mut motion) = (now.to_vec(), 0, lap);
    for period in recurrence::divisors(lap.period) {
        let laps = (lap.period / period) as i64;
        let shift = Point::new(lap.shift.x / laps, lap.shift.y / laps);
        if space::scale(shift, laps) != lap.shift || !tracer.space.allows(shift, period) {
            continue;
        }
        later = tracer.advance(&later, generation + age, period - age)?;
        age = period;
        let disturbed = map.disturbed(&[(&later, -shift)]);
        if !map.frames.iter().any(|(tile, &frames)| is_own(frames) && disturbed.contains(tile)) {
            motion = Motion { period, shift };
            break;
        }
    }
    Ok(Emitter { motion, cells: map.node(lap.shift), generation })
}

/// What a period adds to a pattern.
struct Product {
    objects: ObjectCounts,
    /// How far those move in a period.
    shifts: BTreeSet<Point>,
}

/// The objects by which two snapshots differ, if that is all that they differ by.
///
/// Their clusters are compared by shape. Sources and the ends of trails are the same in both and
/// cancel. Of the rest, what is not periodic is cut into tighter clusters and compared again.
fn output(tracer: &mut Tracer, snapshots: Snapshots, looseness: i64) -> Result<Option<Product>> {
    let Snapshots { before, now, generation, period, .. } = snapshots;
    let mut surplus = BTreeMap::from([(before.to_vec(), -1), (now.to_vec(), 1)]);
    let mut periodic: Vec<(Part, i64)> = Vec::new();
    let (mut clusters, mut catalog) = (Clusters::default(), Catalog::default());
    for gap in [looseness, looseness * 3 / 4, 2, 1].map(|ranges| ranges * tracer.space.range) {
        for (mut cells, count) in std::mem::take(&mut surplus) {
            clusters.find(&mut cells, gap);
            for cluster in clusters.iter() {
                let anchor = tracer.space.anchor(cluster[0].0);
                let shape = cluster.iter().map(|&(at, state)| (at - anchor, state)).collect();
                *surplus.entry(shape).or_default() += count;
            }
        }
        surplus.retain(|_, count| *count != 0);
        for (shape, count) in std::mem::take(&mut surplus) {
            match catalog.identify(tracer, &shape, generation, brief(period))? {
                Some(part) if period.is_multiple_of(part.motion().period) => {
                    periodic.push((part, count))
                }
                _ => _ = surplus.insert(shape, count),
            }
        }
    }

    if !surplus.is_empty() {
        return Ok(None);
    }
    let mut gains: BTreeMap<(String, Point), i64> = BTreeMap::new();
    for (part, count) in &periodic {
        let Some(objects) = catalog.count(tracer, std::slice::from_ref(part))? else {
            return Ok(None);
        };
        let shift = space::scale(part.motion().shift, (period / part.motion().period) as i64);
        for (code, copies) in objects {
            *gains.entry((code, shift)).or_default() += count * copies as i64;
        }
    }
    let mut output = Product { objects: ObjectCounts::new(), shifts: BTreeSet::new() };
    for ((code, shift), gain) in gains.into_iter().filter(|&(_, gain)| gain != 0) {
        let Ok(gain) = u64::try_from(gain) else { return Ok(None) };
        output.shifts.insert(shift);
        *output.objects.entry(code).or_default() += gain;
    }
    Ok(Some(output))
}
