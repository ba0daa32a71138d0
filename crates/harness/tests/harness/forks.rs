//! Rule tables in which each state has at most two futures, and some that are nearly so.

use cellarium_core::rule::{Diagram, Neighborhood, Table};
use cellarium_core::{Point, Rule, State, Transition};
use proptest::prelude::*;
use proptest::sample::select;

use super::cases::*;
use super::{config, hold_to_reference, jumps, tiles};

/// Each state watches some states, by their count or their places. In one rule of four, the last state
/// has a third future.
pub(crate) fn rules() -> impl Strategy<Value = Rule> {
    let shapes = select(vec![Neighborhood::Moore, Neighborhood::Hex, Neighborhood::VonNeumann]);
    let states = prop_oneof![3 => 3..6usize, 1 => 6..18usize];
    (shapes, states, any::<u64>()).prop_filter_map("no rule", |(shape, states, seed)| {
        let offsets = [&[Point::ORIGIN], shape.ring()].concat();
        let draw =
            |center: State, salt: u64, number: u64| noise(seed, [center.into(), salt, number]);
        let read = |&(center, square): &(State, u16), depth: usize, state: State| {
            let is_watched =
                draw(center, 0, state.into()).is_multiple_of(3) || center == 0 && state == 1;
            match depth {
                0 => (state, 0),
                _ => (center, square | (Table::bit(offsets[depth]) * u16::from(is_watched))),
            }
        };
        let next = |&(center, square): &(State, u16)| {
            let seen = if seed % 2 == 0 { square.count_ones().into() } else { square.into() };
            let ways = if seed / 2 % 4 == 0 && usize::from(center) + 1 == states { 3 } else { 2 };
            match (center, draw(center, 1, seen) % ways) {
                (0, way) if way == draw(0, 1, 0) % ways => 0,
                (_, way) => (draw(center, 2, way) % states as u64) as State,
            }
        };
        let diagram = Diagram::small(states, offsets.clone(), (0, 0), read, next);
        rule(states, Transition::Diagram(diagram.into()))
    })
}

proptest! {
    #![proptest_config(config(100))]

    #[test]
    fn tiles_agree(case in cases(rules(), grids(), 10)) {
        hold_to_reference(&case, tiles::at_every_width);
    }

    #[test]
    fn spots_agree(case in cases(rules(), plane(), 8)) {
        hold_to_reference(&scattered(case), tiles::at_every_width);
    }

    #[test]
    fn leaves_agree(case in cases(rules(), plane(), 10)) {
        hold_to_reference(&case, jumps::at_every_width);
    }
}
