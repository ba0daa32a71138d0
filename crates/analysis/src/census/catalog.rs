//! What each cluster of cells does on its own, remembered by shape.
//!
//! Every answer follows from the question alone, so what is remembered affects only speed.

use std::rc::Rc;

use cellarium_core::{Automaton, Cancel, Cell, Point, Rule};
use cellarium_engine::{Error, Options};
use foldhash::HashMap;

use crate::cycle::{Cycle, Tracer};
use crate::meeting::Flight;
use crate::separate;

/// The catalog starts afresh past about this many bytes, so that memory stays flat.
const CAPACITY: usize = 4 << 20;

/// An object's place among the catalog's codes.
pub(crate) type Code = u32;

/// A cluster that repeats. Positions count from its first cell.
pub(super) struct Species {
    pub period: u64,
    pub shift: Point,
    pub flight: Flight,
    /// The true objects that make it up.
    pub objects: Vec<Code>,
    /// Each generation of one period.
    pub phases: Vec<Vec<Cell>>,
}

enum Entry {
    Repeats(Rc<Species>),
    /// It does not repeat within this many generations.
    Changes(u64),
}

pub(super) struct Catalog {
    pub tracer: Tracer,
    rule: Rule,
    cancel: Cancel,
    /// An object of more cells gets a label, which is much quicker than an apgcode.
    largest_named: usize,
    shapes: HashMap<Box<[u64]>, Entry>,
    shape: Vec<u64>,
    codes: Vec<Rc<str>>,
    places: HashMap<Rc<str>, Code>,
    bytes: usize,
}

impl Catalog {
    pub fn new(
        automaton: &Automaton,
        largest_named: usize,
        options: &Options,
    ) -> Result<Catalog, Error> {
        let (shapes, shape, codes, places, bytes) = Default::default();
        let (rule, cancel) = (automaton.rule().clone(), options.cancel.clone());
        let tracer = Tracer::new(automaton, options)?;
        Ok(Catalog { tracer, rule, cancel, largest_named, shapes, shape, codes, places, bytes })
    }

    /// Forgets everything if there is too much. No [`Code`] may be kept across this.
    pub fn tidy(&mut self) {
        if self.bytes > CAPACITY {
            self.shapes.clear();
            self.codes.clear();
            self.places.clear();
            self.bytes = 0;
        }
    }

    pub fn text(&self, code: Code) -> &str {
        &self.codes[code as usize]
    }

    pub fn code(&mut self, text: &str) -> Code {
        if let Some(&code) = self.places.get(text) {
            return code;
        }
        let (text, code) = (Rc::<str>::from(text), self.codes.len() as Code);
        self.bytes += text.len() + 64;
        self.codes.push(text.clone());
        self.places.insert(text, code);
        code
    }

    /// What `cells` are, if they come back within `limit` generations. They are in reading order,
    /// at an even generation.
    #[inline]
    pub fn identify(&mut self, cells: &[Cell], limit: u64) -> Result<Option<Rc<Species>>, Error> {
        // Nothing within reach of the budget is 2^28 cells across.
        let pack = |&(at, state): &Cell| {
            let Point { x, y } = at - cells[0].0;
            ((y << 36) + (x << 8)) as u64 | u64::from(state)
        };
        self.shape.clear();
        self.shape.extend(cells.iter().map(pack));
        match self.shapes.get(self.shape.as_slice()) {
            Some(Entry::Repeats(species)) => Ok((species.period <= limit).then(|| species.clone())),
            Some(&Entry::Changes(within)) if within >= limit => Ok(None),
            _ => self.learn(cells, limit),
        }
    }

    #[cold]
    fn learn(&mut self, cells: &[Cell], limit: u64) -> Result<Option<Rc<Species>>, Error> {
        let shape: Box<[u64]> = self.shape.as_slice().into();
        let cells: Vec<Cell> = cells.iter().map(|&(at, state)| (at - cells[0].0, state)).collect();
        let cycle = self.tracer.cycle(&cells, 0, limit)?;
        let species = cycle.map(|cycle| self.describe(&cells, cycle)).transpose()?.map(Rc::new);
        self.bytes += size_of_val(&*shape) + size_of::<Species>() + 96;
        self.shapes.insert(shape, species.clone().map_or(Entry::Changes(limit), Entry::Repeats));
        Ok(species)
    }

    fn describe(&mut self, cells: &[Cell], cycle: Cycle) -> Result<Species, Error> {
        let Cycle { period, shift, .. } = cycle;
        let parts = separate::objects(&self.rule, cells, 0, period, shift, &self.cancel)?;
        let mut objects = Vec::new();
        if parts.len() == 1 {
            objects.push(self.code(&self.label(&cycle)));
        } else {
            for part in parts {
                let species = self.identify(&part, period)?.expect("true objects stand alone");
                objects.extend(&species.objects);
            }
        }
        let flight = Flight::of(&cycle);
        let phases = cycle.phases;
        self.bytes += phases.iter().map(|cells| size_of_val(cells.as_slice())).sum::<usize>();
        Ok(Species { period, shift, flight, objects, phases })
    }

    /// The apgcode or, for an object too large to have one, Catagolue's label for such objects.
    fn label(&self, cycle: &Cycle) -> String {
        let population = cycle.phases[0].len();
        let apgcode = (population <= self.largest_named).then(|| cycle.apgcode(&self.rule));
        apgcode.flatten().unwrap_or_else(|| match (cycle.period, cycle.shift) {
            (1, Point::ORIGIN) => format!("ov_s{population}"),
            (period, Point::ORIGIN) => format!("ov_p{period}"),
            (period, _) => format!("ov_q{period}"),
        })
    }
}
