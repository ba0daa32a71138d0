//! Counting the true objects in periodic parts.

use std::collections::BTreeMap;

use cellarium_core::{Cell, Point};
use cellarium_engine::Error;
use foldhash::HashMap;

use crate::cycle::{Cycle, Motion, Tracer};
use crate::separate::{self, Clusters};

/// Splitting is dear. It is done up to this many neighbors of cells, over a period.
const MAX_SEPARATED: u64 = 1 << 23;

/// An inventory names shapes up to this many cells, in all their phases together.
const MAX_NAMED: u64 = 1 << 21;

/// How many there are of each object, by apgcode.
pub(crate) type Counts = BTreeMap<String, u64>;

/// Names the objects in parts, and remembers those of the shapes that it has met.
#[derive(Default)]
pub(crate) struct Inventory {
    known: HashMap<(Vec<Cell>, u64), Option<Vec<String>>>,
    /// The cells in all phases of the shapes that have been named.
    named: u64,
}

impl Inventory {
    /// The objects in all `parts`, unless they are too large to name.
    pub fn count(&mut self, tracer: &mut Tracer, parts: &[Cycle]) -> Result<Option<Counts>, Error> {
        let mut counts = Counts::new();
        for part in parts {
            let Some(codes) = self.name(tracer, part)? else { return Ok(None) };
            for code in codes {
                *counts.entry(code.clone()).or_default() += 1;
            }
        }
        Ok(Some(counts))
    }

    /// The apgcode of each object in `part`.
    pub fn name(&mut self, tracer: &mut Tracer, part: &Cycle) -> Result<Option<&[String]>, Error> {
        let cells = &part.phases[0];
        let anchor = tracer.space.slide(cells.first().map_or(Point::ORIGIN, |cell| cell.0));
        let shape = cells.iter().map(|&(at, state)| (at - anchor, state)).collect();
        let key = (shape, part.generation % tracer.space.beat);
        if !self.known.contains_key(&key) {
            self.named += part.period * cells.len() as u64;
            let codes = if self.named <= MAX_NAMED { name(tracer, part)? } else { None };
            self.known.insert(key.clone(), codes);
        }
        Ok(self.known[&key].as_deref())
    }
}

/// The true objects among periodic cells of the plane, unless there are too many cells to tell.
pub(crate) fn split(
    tracer: &Tracer,
    cells: &[Cell],
    generation: u64,
    Motion { period, shift }: Motion,
) -> Result<Option<Vec<Vec<Cell>>>, Error> {
    // Most objects are all of a piece, which is quick to see.
    if tracer.space.sees_all_around {
        let (mut clusters, mut cells) = (Clusters::default(), cells.to_vec());
        clusters.find(&mut cells, 1);
        if clusters.iter().len() == 1 {
            return Ok(Some(vec![cells]));
        }
    }
    if period.saturating_mul(cells.len() as u64 * tracer.space.neighbors) > MAX_SEPARATED {
        return Ok(None);
    }
    let rule = tracer.automaton().rule();
    separate::objects(rule, cells, generation, period, shift, &tracer.cancel).map(Some)
}

fn name(tracer: &mut Tracer, part: &Cycle) -> Result<Option<Vec<String>>, Error> {
    let rule = tracer.automaton().rule().clone();
    let Cycle { period, generation, .. } = *part;
    // What reaches across a grid's edge is no object of the plane, and is not taken apart.
    let pieces = match part.bounds().filter(|&bounds| tracer.space.is_clear(bounds)) {
        Some(_) => split(tracer, &part.phases[0], generation, part.motion())?,
        None => Some(Vec::new()),
    };
    let Some(pieces) = pieces else { return Ok(None) };
    if pieces.len() <= 1 {
        return Ok(part.apgcode(&rule).map(|code| vec![code]));
    }
    let code = |piece: &Vec<Cell>| {
        Ok(tracer.cycle(piece, generation, period)?.and_then(|object| object.apgcode(&rule)))
    };
    pieces.iter().map(code).collect()
}
