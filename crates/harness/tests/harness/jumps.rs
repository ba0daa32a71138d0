//! `hashlife`, `auto` and cycle skipping against `reference`, and far beyond its reach.

use std::sync::Arc;
use std::time::Duration;

use cellarium_core::topology::{Size, Torus};
use cellarium_core::{
    Automaton, BigInt, BigUint, Bounds, Canceled, Lattice, Pattern, Point, Rect, Rule, Snapshot,
    State,
};
use proptest::prelude::*;

use super::cases::*;
use super::{config, hold_to_reference};
use cellarium_engine::Hashlife;
use cellarium_engine::internals::Engine;
use cellarium_engine::{EngineKind, Error, Options, Tiles, World};

/// A world as an engine, so that the harness can drive it.
struct Steered(World);

impl Engine for Steered {
    fn kind(&self) -> EngineKind {
        self.0.engine()
    }

    fn generation(&self) -> BigUint {
        self.0.generation()
    }

    fn advance(&mut self, generations: &BigUint) -> Result<(), Error> {
        self.0.advance(generations)
    }

    fn pattern(&self) -> Pattern {
        self.0.pattern()
    }

    fn population(&self) -> BigUint {
        self.0.population()
    }

    fn bounds(&self) -> Option<Bounds> {
        self.0.bounds()
    }

    fn rasterize(&self, view: Rect, states: &mut [State]) {
        self.0.rasterize(view, states);
    }

    fn set(&mut self, at: Point, state: State) -> Result<(), Error> {
        self.0.set(at, state)
    }
}

pub(crate) fn options(engine: EngineKind, memory: usize) -> Options {
    let mut options = Options::default();
    (options.engine, options.memory) = (engine, memory);
    options
}

fn world(start: &Snapshot, engine: EngineKind) -> World {
    World::new(start, &options(engine, 1 << 30)).unwrap()
}

pub(crate) fn at_every_width(start: &Snapshot) -> Vec<Box<dyn Engine>> {
    let engine = |level| Box::new(Hashlife::with_vectors(start, &Options::default(), level)) as _;
    cellarium_engine::internals::levels().into_iter().map(engine).collect()
}

pub(crate) fn worlds(start: &Snapshot) -> Vec<Box<dyn Engine>> {
    [EngineKind::Hashlife, EngineKind::Auto]
        .map(|kind| Box::new(Steered(world(start, kind))) as _)
        .into()
}

fn any_rule() -> impl Strategy<Value = Rule> {
    prop_oneof![count_rules(), table_rules(), range_rules(), state_rules()]
}

pub(crate) fn picture(rows: &str) -> Pattern {
    let row = |(y, row): (i64, &'_ str)| {
        let live = (0..).zip(row.bytes()).filter(|&(_, cell)| cell == b'o');
        live.map(|(x, _)| (Point::new(x, y), 1)).collect::<Vec<_>>()
    };
    (0..).zip(rows.split('/')).flat_map(row).collect()
}

pub(crate) fn glider() -> Pattern {
    picture(".o./..o/ooo")
}

fn life_soup(side: i64) -> Snapshot {
    Snapshot::new(Rule::life(), soup(Rect::new(0, 0, side, side), 2, 7))
}

pub(crate) fn on_tiles(start: &Snapshot, generations: u64) -> Pattern {
    let mut tiles = Tiles::new(start, &Options::default()).unwrap();
    tiles.step(generations).unwrap();
    tiles.pattern()
}

proptest! {
    #![proptest_config(config(40))]

    #[test]
    fn bit_leaves(case in cases(prop_oneof![count_rules(), table_rules()].prop_filter("unaligned", Hashlife::runs), plane(), 40)) {
        hold_to_reference(&case, at_every_width);
    }

    #[test]
    fn phased_leaves(case in cases(phased_rules().prop_filter("unaligned", Hashlife::runs), plane(), 40)) {
        hold_to_reference(&case, at_every_width);
    }

    #[test]
    fn byte_leaves(case in cases(prop_oneof![range_rules(), state_rules()].prop_filter("unaligned", Hashlife::runs), plane(), 9)) {
        hold_to_reference(&case, at_every_width);
    }

    #[test]
    fn little_memory(case in cases(prop_oneof![count_rules(), table_rules()].prop_filter("unaligned", Hashlife::runs), plane(), 30)) {
        let options = options(EngineKind::Hashlife, 192 << 10);
        hold_to_reference(&case, |start| vec![Box::new(Hashlife::new(start, &options))]);
    }

    #[test]
    fn worlds_on_every_grid(case in cases(any_rule(), grids(), 8)) {
        hold_to_reference(&case, worlds);
    }

    #[test]
    fn leaps_stop_short_of_edges(case in cases(count_rules(), grids(), 70)) {
        hold_to_reference(&case, worlds);
    }

    #[test]
    fn cycles_are_skipped_exactly(case in cases(count_rules(), grids(), 1), more in 0..5000u64) {
        let grid = case.start.automaton.topology().size().rect();
        prop_assume!(grid.width.saturating_mul(grid.height) < 3000);
        let mut world = world(&case.start, EngineKind::Auto);
        world.step(17_000 + more).unwrap();
        prop_assert_eq!(world.pattern(), on_tiles(&case.start, 17_000 + more));
    }
}

#[test]
fn garbage_is_collected_in_mid_leap() {
    let start = life_soup(100);
    let expected = on_tiles(&start, 1500);
    for memory in [200 << 10, 1 << 20] {
        let mut hashlife = Hashlife::new(&start, &options(EngineKind::Hashlife, memory));
        hashlife.advance(&1500u32.into()).unwrap();
        assert_eq!(hashlife.pattern(), expected, "{memory} bytes");
    }
}

#[test]
fn threads_share_a_leap_within_any_memory() {
    let brain = Rule::from_fn(
        "Brain",
        3,
        Lattice::Square,
        &[Point::new(-1, 0), Point::new(1, 1), Point::new(0, -1)],
        |cell, near| (cell + u8::from(cell > 0 || near.iter().sum::<u8>() == 2)) % 3,
    );
    let on_bytes = Snapshot::new(brain.unwrap(), soup(Rect::new(0, 0, 150, 150), 3, 7));
    for (start, generations) in [(life_soup(400), 700u32), (on_bytes, 200)] {
        let (expected, mut help) = (on_tiles(&start, generations.into()), 0);
        for (threads, memory) in [(2, 1 << 30), (5, 1 << 30), (2, 4 << 20)] {
            let mut options = options(EngineKind::Hashlife, memory);
            options.threads = threads;
            let mut hashlife = Hashlife::new(&start, &options);
            hashlife.advance(&generations.into()).unwrap();
            assert_eq!(hashlife.pattern(), expected, "{threads} threads, {memory} bytes");
            assert_eq!(hashlife.has_forgotten(), memory < 1 << 30);
            help += hashlife.help();
        }
        // On a busy machine, a helper may miss a whole leap.
        assert!(help > 0);
    }
}

#[test]
fn what_cannot_fit_is_an_error_that_loses_nothing() {
    let start = life_soup(300);
    let mut world = World::new(&start, &options(EngineKind::Hashlife, 40 << 10)).unwrap();
    assert!(matches!(world.step(1000), Err(Error::OutOfMemory { .. })));
    assert_eq!(world.pattern(), on_tiles(&start, world.generation().try_into().unwrap()));
}

#[test]
fn endless_forgetting_is_an_error() {
    let mut hashlife = Hashlife::new(&life_soup(100), &options(EngineKind::Hashlife, 200 << 10));
    hashlife.max_collections = 2;
    assert!(matches!(hashlife.advance(&1500u32.into()), Err(Error::OutOfMemory { .. })));
}

#[test]
fn a_canceled_leap_can_be_taken_up_again() {
    for threads in [1, 4] {
        let (start, mut options) = (life_soup(200), Options::default());
        options.threads = threads;
        let mut hashlife = Hashlife::new(&start, &options);
        let (mut time, mut stops) = (Duration::from_micros(100), 0);
        while let Err(error) = hashlife.run(&2048u32.into(), &options.cancel.after(time)) {
            assert!(matches!(error, Error::Canceled(Canceled::OutOfTime)));
            assert_eq!(hashlife.generation(), BigUint::ZERO);
            (time, stops) = (2 * time, stops + 1);
        }
        assert!(stops > 0);
        assert_eq!(hashlife.pattern(), on_tiles(&start, 2048));
    }
}

#[test]
fn a_glider_flies_any_distance() {
    for exponent in [200, 1024] {
        let mut world = world(&Snapshot::new(Rule::life(), glider()), EngineKind::Auto);
        world.advance(&((BigUint::from(1u8) << exponent) + 4u8)).unwrap();
        let distance: BigInt = (BigInt::from(1) << (exponent - 2)) + 1;
        assert_eq!(world.pattern(), glider().shift(distance.clone(), distance));
    }
}

#[test]
fn the_r_pentomino_leaves_116_cells() {
    let mut world = world(&Snapshot::new(Rule::life(), picture(".oo/oo./.o.")), EngineKind::Auto);
    world.step(10u64.pow(18)).unwrap();
    assert_eq!((world.population(), world.engine()), (116u8.into(), EngineKind::Hashlife));
}

#[test]
fn a_torus_is_run_for_any_time() {
    let automaton = Automaton::new(Rule::life(), Arc::new(Torus::new(Size::new(31, 20))));
    let start = Snapshot::new(automaton.clone(), glider());
    let generations = BigUint::from(10u8).pow(30) + 3u8;
    let expected = on_tiles(&start, (&generations % (4u32 * 31 * 20)).try_into().unwrap());
    for engine in [EngineKind::Auto, EngineKind::Tiles, EngineKind::Hashlife] {
        // The cycle of the empty grid must be forgotten when the glider is put in.
        let mut world = world(&Snapshot::new(automaton.clone(), Pattern::default()), engine);
        world.step(1 << 40).unwrap();
        glider().cells().unwrap().for_each(|(at, state)| world.set(at, state).unwrap());
        world.advance(&generations).unwrap();
        assert_eq!(world.generation(), &generations + (1u64 << 40));
        assert_eq!(world.pattern(), expected);
    }
}

#[test]
fn a_spaceship_is_followed_down_a_tube() {
    let automaton = Automaton::new(Rule::life(), Arc::new(Torus::new(Size::new(0, 10))));
    let mut world = world(&Snapshot::new(automaton, glider()), EngineKind::Auto);
    world.advance(&(BigUint::from(40u8) << 100)).unwrap();
    assert_eq!(world.pattern(), glider().shift(BigInt::from(10) << 100, 0));
}
