//! Rules by totals, rules with chance, and rules that update in a random order.

use std::sync::Arc;

use cellarium_core::rule::*;
use cellarium_core::topology::{Size, Torus};
use cellarium_core::{Automaton, BigUint, Lattice, Pattern, Point, Rect, Snapshot, State};
use cellarium_engine::internals::InPlace;
use cellarium_engine::{EngineKind, Options, World, absorbed};
use proptest::prelude::*;
use proptest::sample::select;

use super::cases::*;
use super::{config, hold_to_reference, tiles};

/// A transition by the sum of the neighbors' states.
fn by_total(
    states: usize,
    neighbors: &[Point],
    (anchor, seed): (Point, u64),
    odds: impl Fn(State, i64) -> Odds,
) -> Transition {
    let (terms, mut results) = (vec![(0..states as i32).collect()], Results::default());
    let answer =
        |cell, sums: &[i64]| Ok::<_, DiagramTooLarge>(results.number(odds(cell, sums[0])).unwrap());
    let cases = Totals::build(states, neighbors, &terms, answer).unwrap();
    results.transition(cases, anchor, seed)
}

/// Rules with no odds, few enough to shuffle, or over 256; on planes, lines and blocks.
fn rules() -> impl Strategy<Value = Rule> {
    let shapes = select(vec![
        (Lattice::Square, 1, 1),
        (Lattice::Square, 2, 2),
        (Lattice::Line, 1, 1),
        (Lattice::Line, 3, 1),
    ]);
    (shapes, select(vec![2, 3, 40]), select(vec![0, 4, 900]), any::<u64>()).prop_map(
        |((lattice, x, y), states, kinds, seed)| {
            let line = [Point::new(-1, 0), Point::new(2, 0)];
            let neighbors =
                if lattice == Lattice::Line { &line[..] } else { Neighborhood::VonNeumann.ring() };
            let transition = |place: Point| {
                let odds = |cell: State, total: i64| {
                    let number = noise(seed, [cell.into(), total as u64, place.x as u64]);
                    let state =
                        |salt| (noise(number % kinds.max(4), [salt]) % states as u64) as State;
                    match () {
                        _ if cell == 0 && total == 0 && seed % 3 != 0 => Odds::certain(0),
                        _ if kinds == 0 || number >> 60 < 4 => Odds::certain(state(0)),
                        _ => {
                            let share = (noise(number % kinds, [9]) % 1000) as f64 / 2000.0;
                            Odds::new([(state(0), share), (state(1), 0.5), (state(2), 0.5 - share)])
                        }
                    }
                };
                by_total(
                    states,
                    neighbors,
                    (if y == 2 { -place } else { Point::ORIGIN }, seed),
                    odds,
                )
            };
            let transitions = Rect::new(0, 0, x, y).points().map(transition).collect();
            let period = Period { x: x as u32, y: y as u32, ..Period::ONE };
            Rule::new(Definition {
                states,
                lattice,
                period,
                transitions,
                ..Rule::life().definition().clone()
            })
            .unwrap()
        },
    )
}

fn in_random_order(rule: Rule) -> Rule {
    Rule::new(Definition { random_order: Some(5), ..rule.definition().clone() }).unwrap()
}

proptest! {
    #![proptest_config(config(150))]

    #[test]
    fn draws_agree(case in cases(rules(), grids(), 5)) {
        hold_to_reference(&case, tiles::at_every_width);
    }

    #[test]
    fn random_orders_agree(case in cases(prop_oneof![rules(), count_rules()].prop_map(in_random_order), grids(), 2)) {
        hold_to_reference(&case, |start| vec![Box::new(InPlace::new(start, &Options::default()).unwrap())]);
    }
}

/// Each cell is alive next with this probability, whatever it was.
fn coin(probability: f64, side: u32) -> Snapshot {
    let odds = |_, _| Odds::new([(0, 1.0 - probability), (1, probability)]);
    let rule = rule(2, by_total(2, &[Point::new(1, 0)], (Point::ORIGIN, 1), odds)).unwrap();
    Snapshot::new(
        Automaton::new(rule, Arc::new(Torus::new(Size::new(side, side)))),
        Pattern::default(),
    )
}

#[test]
fn odds_are_honored_down_to_one_in_a_million() {
    for (probability, generations) in
        [(0.5, 4), (0.3, 4), (1.0 / 256.0, 8), (1e-3, 8), (1e-4, 40), (1e-6, 400)]
    {
        let (mut world, mut hits) =
            (World::new(&coin(probability, 1000), &Options::default()).unwrap(), 0);
        for _ in 0..generations {
            world.step(1).unwrap();
            hits += u64::try_from(world.population()).unwrap();
        }
        let expected = probability * 1e6 * f64::from(generations);
        assert!((hits as f64 - expected).abs() < 4.0 * expected.sqrt(), "{hits} for {probability}");
    }
}

#[test]
fn draws_do_not_depend_on_threads_engines_or_restarts() {
    let run = |start: &Snapshot, generations, engine, threads| {
        let mut options = Options::default();
        (options.engine, options.threads) = (engine, threads);
        let mut world = World::new(start, &options).unwrap();
        world.step(generations).unwrap();
        world.snapshot()
    };
    let start = coin(0.5, 700).at(u64::MAX - 20);
    let whole = run(&start, 60, EngineKind::Auto, 1).pattern;
    assert_eq!(run(&start, 60, EngineKind::Hashlife, 3).pattern, whole);
    assert_eq!(
        run(&run(&start, 33, EngineKind::Tiles, 2), 27, EngineKind::Tiles, 1).pattern,
        whole
    );
}

#[test]
fn a_still_pattern_is_not_skipped_while_chance_can_change_it() {
    let dies = |cell: State, _| Odds::new([(0, 1e-5), (cell, 1.0 - 1e-5)]);
    let rule = rule(2, by_total(2, &[Point::new(1, 0)], (Point::ORIGIN, 1), dies)).unwrap();
    let start = Snapshot::new(rule, [(Point::ORIGIN, 1)].into_iter().collect());
    assert_eq!(absorbed(&start, 10, &Options::default()).unwrap(), None);

    let mut world = World::new(&start, &Options::default()).unwrap();
    world.advance(&(BigUint::from(1u8) << 100)).unwrap();
    assert!(world.pattern().is_empty());
    assert_eq!(
        absorbed(&world.snapshot(), 10, &Options::default()).unwrap(),
        Some((1, Point::ORIGIN))
    );
}
