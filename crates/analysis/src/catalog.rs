//! What each group of cells does on its own and which objects it is, remembered by shape.
//!
//! Unless a search is limited by effort, every answer follows from the question alone, so what is
//! remembered affects only speed. One that is so limited must start from an empty catalog.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use cellarium_core::{Cell, Point, Rect};
use foldhash::HashMap;

use crate::cycle::{Cycle, Tracer};
use crate::flight::Flight;
use crate::space::{self, Motion};
use crate::{Budget, Result, separate};

/// The catalog starts afresh past about this many bytes, so that memory stays flat.
const CAPACITY: usize = 4 << 20;

/// [`Catalog::count`] names shapes of up to this many cells, in all their phases together.
const MAX_COUNTED: u64 = 1 << 21;

/// A shape is remembered if its cells are within 2 to this power of its anchor.
const SHAPE_BITS: u32 = 27;

/// An apgcode, or a label in its place.
pub type Code = Rc<str>;

/// How many there are of each object, by apgcode.
pub(crate) type ObjectCounts = BTreeMap<String, u64>;

/// A shape that repeats.
#[derive(Debug)]
pub(crate) struct Species {
    pub cycle: Cycle,
    pub flight: Flight,
    /// The true objects that make it up, once they have been asked for.
    objects: OnceCell<Vec<Code>>,
}

/// A species in a place.
#[derive(Clone, Debug)]
pub(crate) struct Part {
    pub species: Rc<Species>,
    /// Where the origin of the species' cells is.
    pub anchor: Point,
}

impl Part {
    pub fn motion(&self) -> Motion {
        self.species.cycle.motion
    }

    pub fn flight(&self) -> Flight {
        self.species.flight.shift(self.anchor)
    }

    /// The smallest rectangle that holds every phase of one period.
    pub fn bounds(&self) -> Option<Rect> {
        Some(self.species.cycle.bounds()?.shift(self.anchor))
    }

    /// The phase at `time` generations after the first, or before it, and where its origin is.
    pub fn at(&self, time: i64) -> (&[Cell], Point) {
        let Cycle { motion: Motion { period, shift }, ref phases, .. } = self.species.cycle;
        let (laps, phase) = (time.div_euclid(period as i64), time.rem_euclid(period as i64));
        (&phases[phase as usize], self.anchor + space::scale(shift, laps))
    }

    /// The cells at that time.
    pub fn cells(&self, time: i64) -> impl Iterator<Item = Cell> {
        let (phase, origin) = self.at(time);
        phase.iter().map(move |&(at, state)| (at + origin, state))
    }
}

/// How much an object's name may cost.
#[derive(Clone, Copy, Debug)]
pub(crate) struct NamingLimits {
    /// An object of more cells gets a label, which is much quicker than an apgcode.
    pub cells: usize,
    /// A part is split up to this many neighbors of cells, over a period.
    pub neighbors: u64,
}

enum Finding {
    Repeats(Rc<Species>),
    /// It does not repeat within this many generations.
    Changes(u64),
}

#[derive(Default)]
pub(crate) struct Catalog {
    shapes: HashMap<Box<[u64]>, Finding>,
    shape: Vec<u64>,
    bytes: usize,
}

impl Catalog {
    /// What `cells` are, if they come back within the budget. They are in reading order, and
    /// `generation` is theirs.
    #[inline]
    pub fn identify(
        &mut self,
        tracer: &mut Tracer,
        cells: &[Cell],
        generation: u64,
        budget: Budget,
    ) -> Result<Option<Part>> {
        if tracer.space.is_early(generation) {
            return Ok(None);
        }
        let anchor = tracer.space.anchor(cells.first().map_or(Point::ORIGIN, |cell| cell.0));
        let (corner, mut all) = (anchor - Point::new(1 << SHAPE_BITS, 1 << SHAPE_BITS), 0);
        self.shape.clear();
        self.shape.push(if tracer.space.beat == 1 { 0 } else { generation % tracer.space.beat });
        self.shape.extend(cells.iter().map(|&(at, state)| {
            let (x, y) = ((at.x - corner.x) as u64, (at.y - corner.y) as u64);
            all |= x | y;
            (y << (SHAPE_BITS + 1) | x) << 8 | u64::from(state)
        }));
        let is_small = all >> (SHAPE_BITS + 1) == 0;
        let species = match self.shapes.get(self.shape.as_slice()).filter(|_| is_small) {
            Some(Finding::Repeats(species)) => {
                (species.cycle.motion.period <= budget.generations).then(|| species.clone())
            }
            Some(&Finding::Changes(within)) if within >= budget.generations => None,
            _ => {
                let moved: Vec<Cell> =
                    cells.iter().map(|&(at, state)| (at - anchor, state)).collect();
                self.learn(tracer.cycle(&moved, generation, budget)?, budget, is_small)
            }
        };
        Ok(species.map(|species| Part { species, anchor }))
    }

    #[cold]
    fn learn(
        &mut self,
        cycle: Option<Cycle>,
        budget: Budget,
        is_small: bool,
    ) -> Option<Rc<Species>> {
        if self.bytes > CAPACITY {
            (self.shapes, self.bytes) = Default::default();
        }
        let phases =
            cycle.iter().flat_map(|cycle| &cycle.phases).map(|cells| size_of_val(&cells[..]));
        self.bytes +=
            phases.sum::<usize>() + size_of_val(&self.shape[..]) + size_of::<Species>() + 160;
        let species = cycle.map(|cycle| {
            Rc::new(Species { flight: Flight::of(&cycle), cycle, objects: OnceCell::new() })
        });
        if is_small && (species.is_some() || budget.covers(0)) {
            let finding =
                species.clone().map_or(Finding::Changes(budget.generations), Finding::Repeats);
            self.shapes.insert(self.shape.as_slice().into(), finding);
        }
        species
    }

    /// The codes of the true objects in a part, unless it is too large to split.
    #[inline]
    pub fn objects<'a>(
        &mut self,
        tracer: &mut Tracer,
        part: &'a Part,
        limits: NamingLimits,
    ) -> Result<Option<&'a [Code]>> {
        let Species { cycle, objects, .. } = &*part.species;
        if objects.get().is_none()
            && let Some(codes) = self.name(tracer, cycle, limits)?
        {
            objects.get_or_init(|| codes);
        }
        Ok(objects.get().map(Vec::as_slice))
    }

    #[cold]
    fn name(
        &mut self,
        tracer: &mut Tracer,
        cycle: &Cycle,
        limits: NamingLimits,
    ) -> Result<Option<Vec<Code>>> {
        // What reaches across a grid's edge is no object of the plane, and is not taken apart.
        let pieces = match cycle.bounds().filter(|&bounds| tracer.space.is_clear(bounds)) {
            Some(_) => separate::split(tracer, cycle.lap(), limits.neighbors)?.map(|it| it.objects),
            None => Some(Vec::new()),
        };
        let Some(pieces) = pieces else { return Ok(None) };
        if pieces.len() <= 1 {
            return Ok(Some(vec![label(tracer, cycle, limits)]));
        }
        let budget = Budget::of_generations(cycle.motion.period);
        let code = |piece: &Vec<Cell>| {
            let object = self.identify(tracer, piece, cycle.generation, budget)?;
            Ok(object.map(|Part { species, .. }| {
                let codes = || vec![label(tracer, &species.cycle, limits)];
                species.objects.get_or_init(codes)[0].clone()
            }))
        };
        pieces.iter().map(code).collect()
    }

    /// The objects in all `parts`, unless some have no apgcode or naming them would take long.
    pub fn count(&mut self, tracer: &mut Tracer, parts: &[Part]) -> Result<Option<ObjectCounts>> {
        let limits = NamingLimits { cells: usize::MAX, neighbors: separate::MAX_NEIGHBORS };
        let (mut counts, mut named) = (ObjectCounts::new(), 0);
        for part in parts {
            let Species { cycle, objects, .. } = &*part.species;
            let cells = cycle.motion.period * cycle.phases[0].len() as u64;
            named += if objects.get().is_none() { cells } else { 0 };
            let codes =
                if named <= MAX_COUNTED { self.objects(tracer, part, limits)? } else { None };
            let Some(codes) = codes.filter(|all| all.iter().all(|code| code.starts_with('x')))
            else {
                return Ok(None);
            };
            codes.iter().for_each(|code| *counts.entry(code.to_string()).or_default() += 1);
        }
        Ok(Some(counts))
    }
}

/// The apgcode or, for an object too large to have one, Catagolue's label for such objects.
fn label(tracer: &Tracer, cycle: &Cycle, limits: NamingLimits) -> Code {
    let population = cycle.phases[0].len();
    let apgcode = (population <= limits.cells).then(|| cycle.apgcode(tracer.automaton.rule()));
    let label = || match (cycle.motion.period, cycle.motion.shift) {
        (1, Point::ORIGIN) => format!("ov_s{population}"),
        (period, Point::ORIGIN) => format!("ov_p{period}"),
        (period, _) => format!("ov_q{period}"),
    };
    apgcode.flatten().unwrap_or_else(label).into()
}
