//! The `hashlife` engine: Gosper's algorithm, which never works out the same square twice.
//!
//! The pattern is a quadtree in which equal squares are stored once. Nothing outruns light, so a
//! square decides its own center for some time to come, and that [future](future) is remembered.
//! A pattern that repeats in space or time is then run at a cost that grows with its variety, not
//! with its size or the number of generations.
//!
//! The work is a few instructions between lookups in tables far larger than the cache, so the
//! layout is chosen to wait for memory seldom, and for many things at once:
//!
//! - A [square](squares) is a 32-bit id. A branch is four ids; a [leaf](leaves) is 16x16 bits or
//!   some bytes, run by the same kernels as `tiles`.
//! - Futures are not kept in the squares but in a [memo](memo) keyed by four ids and a span of
//!   time. One cache line holds both question and answer, the overlapping squares that are only
//!   asked about are never stored, and leaps of different lengths do not evict each other.
//! - Questions are asked in batches, level by level, so their addresses are known in advance.
//!
//! When memory is full the leap unwinds, [garbage](garbage) is collected, and the leap starts
//! again, finding in the memo what it had finished.
//!
//! A [crew] of threads may share a leap. [Streams](streams) of ships that pass each other are run apart.
//!
//! The engine knows nothing of a grid's edges. [`World`](crate::World) keeps it clear of them.

mod crew;
mod future;
mod garbage;
mod leaves;
mod memo;
mod pages;
mod root;
mod squares;
mod streams;
mod tables;
mod universe;

use std::sync::OnceLock;

use cellarium_core::{
    BigUint, Bounds, Cancel, Canceled, Pattern, Point, Rect, Rule, Snapshot, State,
};
use fearless_simd::Level;
use foldhash::HashMap;
use future::{Leap, Stop};
use leaves::Leaves;
use root::Root;
use streams::{StreamWatch, Velocity};
use universe::{Universe, WORK_FOR_THREADS};

use crate::engine::Engine;
use crate::{EngineKind, Error, Options, Tiles, kernel};

/// A leap that does not fit in memory is halved at most this many times.
const MAX_HALVINGS: u32 = 8;

/// An attempt at a leap that fills memory with fewer answers than this is getting nowhere.
const LEAST_WORK: u64 = 32;

/// More threads than this would mostly wait, since few batches are long enough to halve so often.
const MAX_THREADS: usize = 8;

/// Until its first leap it only holds a pattern, which costs nothing, whatever the size and rule.
#[doc(hidden)]
pub struct Hashlife {
    rule: Rule,
    options: Options,
    vectors: Level,
    /// It gives up when memory has filled this many times in all.
    pub max_collections: u64,
    /// The most [effort](Hashlife::effort) that it may spend in all.
    allowance: u64,
    start: BigUint,
    generation: BigUint,
    universe: Option<Universe>,
    watch: StreamWatch,
    /// The cells but for the edits, in at least one of two forms.
    root: Option<Root>,
    pattern: OnceLock<Pattern>,
    edits: HashMap<Point, State>,
}

impl Hashlife {
    #[doc(hidden)]
    pub fn new(start: &Snapshot, options: &Options) -> Hashlife {
        Hashlife::with_vectors(start, options, kernel::level())
    }

    #[doc(hidden)]
    pub fn with_vectors(start: &Snapshot, options: &Options, vectors: Level) -> Hashlife {
        Hashlife {
            rule: start.automaton.rule().clone(),
            options: Options { threads: options.threads.clamp(1, MAX_THREADS), ..options.clone() },
            vectors,
            max_collections: u64::MAX,
            allowance: u64::MAX,
            start: start.generation.clone(),
            generation: start.generation.clone(),
            universe: None,
            watch: StreamWatch::new(),
            root: None,
            pattern: start.pattern.clone().into(),
            edits: HashMap::default(),
        }
    }

    /// Whether it can run the rule.
    pub fn runs(rule: &Rule) -> bool {
        Leaves::suit(rule)
    }

    /// The memory that its tables take.
    pub(crate) fn bytes(&self) -> usize {
        self.universe.as_ref().map_or(0, |universe| universe.tables.quota.used)
    }

    /// Changes the most memory that it may use.
    pub(crate) fn limit_memory(&mut self, bytes: usize) {
        self.options.memory = bytes;
        self.universe
            .iter_mut()
            .for_each(|universe| universe.tables.quota.limit = for_tables(bytes));
    }

    /// Whether it has tried to leap.
    pub(crate) fn has_started(&self) -> bool {
        self.universe.is_some()
    }

    /// How far to go on the way to `most` generations more, at a stride of 2^`exponent`. What is
    /// left becomes a multiple of the stride, so that the odd remainders are run first, while the
    /// pattern is young and small.
    pub(crate) fn next_leap(&self, most: &BigUint, exponent: u64) -> BigUint {
        let stride = BigUint::from(1u8) << exponent;
        // Leaps join the starts of the rule's periods.
        let tail = self.rule.period().time(&(&self.generation + most));
        let remainder = (most - most.min(&tail.into())) % &stride;
        if remainder == BigUint::ZERO { stride.min(most.clone()) } else { remainder }
    }

    /// The generations that it has run.
    pub(crate) fn leapt(&self) -> BigUint {
        &self.generation - &self.start
    }

    /// Runs `generations` more, in leaps that are powers of two, unless `cancel` stops it.
    pub fn run(&mut self, generations: &BigUint, cancel: &Cancel) -> Result<(), Error> {
        let mut left = generations.clone();
        while let Some(highest) = left.bits().checked_sub(1) {
            let time = self.rule.period().time(&self.generation);
            if time >= self.rule.period().t {
                self.step_lead()?;
                left -= 1u8;
                continue;
            }
            let exponent = if time > 0 { 0 } else { highest.min(Pattern::MAX_LEVEL.into()) as u32 };
            self.leap_or_halve(Leap { exponent, time }, MAX_HALVINGS, cancel)?;
            left -= BigUint::from(1u8) << exponent;
        }
        Ok(())
    }

    /// How many futures of squares it has worked out: a measure of cost that, on one thread, is the same on any machine.
    pub fn effort(&self) -> u64 {
        self.universe.as_ref().map_or(0, |universe| universe.effort)
    }

    /// Whether memory has ever filled, so that it had to discard what it had learned.
    pub fn has_forgotten(&self) -> bool {
        self.universe.as_ref().is_some_and(|universe| universe.collections > 0)
    }

    /// What `start` becomes in so many generations, unless that takes more `effort` than this. All that
    /// earlier calls have learned is used.
    pub fn future(
        &mut self,
        start: &Snapshot,
        generations: u64,
        effort: u64,
    ) -> Result<Option<Snapshot>, Error> {
        let is_at_hand = self.generation == start.generation
            && self.pattern.get().is_some_and(|it| {
                std::ptr::eq(it.tree(), start.pattern.tree())
                    && it.root_corner() == start.pattern.root_corner()
            });
        if !is_at_hand {
            (self.pattern, self.root) = (start.pattern.clone().into(), None);
            (self.start, self.generation) = (start.generation.clone(), start.generation.clone());
        }
        self.allowance = self.effort().saturating_add(effort);
        let cancel = self.options.cancel.clone();
        match self.run(&generations.into(), &cancel) {
            _ if self.effort() > self.allowance => {
                cancel.check().map(|()| None).map_err(Error::from)
            }
            ran => ran.map(|()| {
                Some(
                    Snapshot::new(start.automaton.clone(), self.unedited().clone())
                        .at(self.generation.clone()),
                )
            }),
        }
    }

    /// Runs one generation of the rule's lead on `tiles`: it never comes again, so is not worth remembering.
    fn step_lead(&mut self) -> Result<(), Error> {
        let start = Snapshot::new(self.rule.clone(), self.pattern()).at(self.generation.clone());
        let mut tiles = Tiles::with_vectors(&start, &self.options, self.vectors)?;
        tiles.step(1)?;
        (self.pattern, self.root) = (tiles.pattern().into(), None);
        self.edits.clear();
        self.generation += 1u8;
        Ok(())
    }

    fn leap_or_halve(&mut self, leap: Leap, halvings: u32, cancel: &Cancel) -> Result<(), Error> {
        match self.leap(leap, cancel) {
            Ok(()) => Ok(()),
            Err(Stop::Error(error)) => Err(error),
            // Halves must be whole periods too.
            Err(Stop::Full) if halvings > 0 && leap.exponent > self.rule.period().t.ilog2() => {
                let half = Leap { exponent: leap.exponent - 1, ..leap };
                (0..2).try_for_each(|_| self.leap_or_halve(half, halvings - 1, cancel))
            }
            Err(Stop::Full) if self.universe.as_mut().is_some_and(|it| self.watch.give_up(it)) => {
                self.leap_or_halve(leap, 0, cancel)
            }
            Err(Stop::Full) => Err(Error::OutOfMemory { limit: self.options.memory }),
            Err(Stop::Spent | Stop::Parted) => Err(Canceled::OutOfTime.into()),
        }
    }

    /// Uses layers at once, for ships that take a `period` to move by `dx` and `dy`.
    #[doc(hidden)]
    pub fn assume_streams(&mut self, period: u32, dx: i32, dy: i32) {
        if self.plant().is_ok()
            && let Some(universe) = &mut self.universe
        {
            self.watch.start(Some(Velocity { period, dx, dy }), universe);
        }
    }
    /// How often long streams of ships have been run apart, if layers are in use.
    #[doc(hidden)]
    pub fn passings(&self) -> Option<u64> {
        self.watch.streams.as_ref().map(|streams| streams.passings)
    }

    /// How much of its effort was that of other threads.
    #[doc(hidden)]
    pub fn help(&self) -> u64 {
        self.universe.as_ref().map_or(0, |universe| universe.help)
    }
    fn leap(&mut self, leap: Leap, cancel: &Cancel) -> Result<(), Stop> {
        cancel.check()?;
        self.plant()?;
        let tree = self.universe.as_mut().zip(self.root.as_mut());
        let ((universe, root), watch) = (tree.expect("the tree is planted"), &mut self.watch);
        let mut retried = false;
        loop {
            let is_layered = watch.streams.is_some() && root.suits_layers(leap);
            universe.allowance = self.allowance.min(watch.next_look);
            let (threads, corner) = (self.options.threads, universe.kernel().corner);
            if universe.is_busy {
                universe.hire(threads, || Leaves::new(&self.rule, corner, self.vectors));
            } else if threads > 1 && !is_layered {
                // If the leap proves long, it is broken off so that the other threads can join in.
                universe.allowance = universe.allowance.min(universe.effort + WORK_FOR_THREADS);
            }
            match root.leap(leap, universe, watch.streams.as_mut().filter(|_| is_layered), cancel) {
                Err(Stop::Full) => cancel.check()?,
                Err(Stop::Spent) if universe.effort <= self.allowance => {
                    watch.look(universe);
                    continue;
                }
                done => break done?,
            }
            if universe.collections >= self.max_collections {
                return Err(Stop::Error(Error::OutOfMemory { limit: self.options.memory }));
            }
            // What is known of layers does not outlive a collection, so they get only one more attempt.
            let stuck =
                std::mem::replace(&mut retried, true) && (universe.work < LEAST_WORK || is_layered);
            watch.forget(universe);
            if stuck || universe.collect(&mut root.layers, true).is_err() {
                universe.collect(&mut root.layers, false)?;
                return Err(Stop::Full);
            }
        }
        watch.generations += f64::from(leap.exponent).exp2();
        self.pattern.take();
        self.generation += BigUint::from(1u8) << leap.exponent;
        Ok(())
    }

    /// Sees that there are tables, with the present cells in them.
    fn plant(&mut self) -> Result<(), Stop> {
        if !self.edits.is_empty() {
            (self.pattern, self.root) = (self.pattern().into(), None);
            self.edits.clear();
        }
        let mut corner = Point::ORIGIN;
        if let Some((x, y)) =
            self.pattern.get().filter(|_| self.root.is_none()).map(Pattern::root_corner)
        {
            corner = self.rule.period().far_place(x, y);
            // What is known of squares in other places does not hold.
            self.universe.take_if(|universe| universe.kernel().corner != corner);
        }
        let universe = match &mut self.universe {
            Some(universe) => universe,
            none => {
                let what = "run this rule".into();
                let unsupported = Error::Unsupported { engine: EngineKind::Hashlife, what };
                let leaves = Leaves::new(&self.rule, corner, self.vectors)
                    .ok_or(Stop::Error(unsupported))?;
                none.insert(Universe::new(
                    leaves,
                    for_tables(self.options.memory),
                    self.options.threads,
                )?)
            }
        };
        if self.root.is_none() {
            let pattern = self.pattern.get().expect("there is a pattern if there is no root");
            self.root = Some(Root::import(pattern, universe).or_else(|_| {
                self.watch.forget(universe);
                universe.collect(&mut [], false)?;
                Root::import(pattern, universe)
            })?);
        }
        Ok(())
    }

    fn unedited(&self) -> &Pattern {
        self.pattern.get_or_init(|| {
            let tree = self.root.as_ref().zip(self.universe.as_ref());
            let (root, universe) = tree.expect("there is a root if there is no pattern");
            root.export(universe)
        })
    }
}

/// The tables' part of the memory. The rest is for working lists, marks, and the pattern that is given back.
fn for_tables(memory: usize) -> usize {
    memory / 8 * 7
}

impl Engine for Hashlife {
    fn kind(&self) -> EngineKind {
        EngineKind::Hashlife
    }

    fn generation(&self) -> BigUint {
        self.generation.clone()
    }

    fn advance(&mut self, generations: &BigUint) -> Result<(), Error> {
        self.run(generations, &self.options.cancel.clone())
    }

    fn pattern(&self) -> Pattern {
        let edited = self.edits.keys().map(|&at| (at, 1)).collect();
        let edits = self.edits.iter().map(|(&at, &state)| (at, state)).collect();
        self.unedited().difference(&edited).union(&edits)
    }

    fn population(&self) -> BigUint {
        self.pattern().population()
    }

    fn bounds(&self) -> Option<Bounds> {
        self.pattern().bounds()
    }

    fn rasterize(&self, view: Rect, states: &mut [State]) {
        self.unedited().rasterize(view, states);
        if !self.edits.is_empty() {
            for (state, at) in states.iter_mut().zip(view.points()) {
                *state = self.edits.get(&at).copied().unwrap_or(*state);
            }
        }
    }

    fn set(&mut self, at: Point, state: State) -> Result<(), Error> {
        self.edits.insert(at, state);
        Ok(())
    }
}
