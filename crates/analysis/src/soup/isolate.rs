//! Telling a gun or a puffer from whatever only keeps pace with it.
//!
//! A [source](Emitter) is everything that has one velocity, so a gun comes with all the ash of its
//! soup, and with any other gun. Its label must not depend on those.

use cellarium_core::Cell;

use crate::cycle::Tracer;
use crate::settle::Emitter;
use crate::{Budget, Clusters, Result};

/// Clusters are formed with each of these gaps in turn, in ranges of the rule: first those of small
/// objects, then those that hold the parts of a whole gun together.
const GAPS: [i64; 5] = [1, 2, 6, 16, 48];

/// Two groups are taken to be independent after two periods and this many generations, in which a
/// signal from one would have reached the other.
const PATIENCE: u64 = 128;

/// The groups of a source's cells that run as if the others were not there, apart from those that
/// merely repeat.
pub(super) fn independent_groups(source: &Emitter, tracer: &mut Tracer) -> Result<Vec<Vec<Cell>>> {
    let (generation, period) = (source.generation, source.motion.period);
    let future = |tracer: &mut Tracer, cells: &[Cell]| {
        tracer.advance(cells, generation, 2 * period + PATIENCE)
    };
    let (mut rest, mut groups, mut clusters) =
        (source.cells.clone(), Vec::new(), Clusters::default());
    let mut together = future(tracer, &rest)?;
    for gap in GAPS {
        clusters.find(&mut rest, gap * tracer.space.range);
        for cluster in clusters.iter() {
            let others: Vec<Cell> =
                rest.iter().filter(|cell| cluster.binary_search(cell).is_err()).copied().collect();
            let own = future(tracer, cluster)?;
            // Most parts of a gun fail this first test, which spares running all the others.
            if others.is_empty() || own.iter().any(|cell| together.binary_search(cell).is_err()) {
                continue;
            }
            let theirs = future(tracer, &others)?;
            let mut both = [&own[..], &theirs].concat();
            both.sort_unstable();
            // What dies out on its own may be a spark of the gun, and stays with it.
            if both == together && !own.is_empty() {
                groups.push(cluster.to_vec());
                (rest, together) = (others, theirs);
            }
        }
    }
    groups.push(rest);
    let mut active = Vec::new();
    for group in groups {
        if tracer
            .motion(&group, generation, Budget::of_generations(period.max(PATIENCE)))?
            .is_none()
        {
            active.push(group);
        }
    }
    Ok(active)
}
