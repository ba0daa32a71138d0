//! Random rules, grids, patterns and things to do with them.

use std::num::NonZeroU32;
use std::sync::Arc;

use cellarium_core::rule::*;
use cellarium_core::topology::*;
use cellarium_core::{Automaton, Lattice, Pattern, Point, Rect, Snapshot, State};
use proptest::prelude::*;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Action {
    Step(u64),
    Set(Point, State),
}

#[derive(Clone, Debug)]
pub(crate) struct Case {
    pub start: Snapshot,
    pub actions: Vec<Action>,
}

/// A well-mixed function of a seed and some numbers.
pub(crate) fn noise(seed: u64, numbers: impl IntoIterator<Item = u64>) -> u64 {
    numbers.into_iter().chain([0]).fold(seed, |hash, number| {
        let mixed =
            (hash ^ number).wrapping_add(0x9e37_79b9_7f4a_7c15).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        mixed ^ mixed >> 29
    })
}

pub(crate) fn rule(states: usize, transition: Transition) -> Option<Rule> {
    Rule::new(Definition::new("test".into(), Family::Closure, states, Lattice::Square, transition))
        .ok()
}

fn decay_states() -> impl Strategy<Value = usize> {
    prop_oneof![6 => Just(2), 3 => 3..10usize, 1 => Just(256)]
}

/// B/S rules, half of them near Life so that tiles get to sleep.
pub(crate) fn count_rules() -> impl Strategy<Value = Rule> {
    let shapes = prop::sample::select(vec![
        Neighborhood::Moore,
        Neighborhood::Hex,
        Neighborhood::VonNeumann,
    ]);
    let random =
        (shapes, any::<u16>(), any::<u16>()).prop_map(|(neighborhood, birth, survival)| {
            let all = (2 << neighborhood.ring().len()) - 1;
            Counts { neighborhood, birth: birth & all, survival: survival & all }
        });
    let tame = (0..8u16, 0..8u16).prop_map(|(birth, survival)| Counts {
        birth: Counts::LIFE.birth | birth << 6,
        survival: Counts::LIFE.survival | survival << 6,
        ..Counts::LIFE
    });
    (decay_states(), prop_oneof![2 => random, 1 => tame, 1 => Just(Counts::LIFE)])
        .prop_filter_map("B0 with decay", |(states, counts)| {
            rule(states, Transition::Counts(counts))
        })
}

pub(crate) fn table_rules() -> impl Strategy<Value = Rule> {
    (decay_states(), any::<u64>(), 2..40u64).prop_filter_map(
        "B0 with decay",
        |(states, seed, rarity)| {
            let flipped = |square: u16| noise(seed, [square.into()]).is_multiple_of(rarity);
            rule(
                states,
                Transition::Table(Table::from_fn(|square| {
                    Counts::LIFE.lives(square) != flipped(square)
                })),
            )
        },
    )
}

/// Squares, diamonds, crosses and scattered weights, with counts of every width.
pub(crate) fn range_rules() -> impl Strategy<Value = Rule> {
    let range = prop_oneof![8 => 2..4i64, 1 => Just(9)];
    let scale = prop::sample::select(vec![1, 1, 1, 300, 100_000, 500_000_000]);
    (decay_states(), range, 0..4, scale, any::<u64>()).prop_filter_map(
        "B0 with decay",
        |(states, range, shape, scale, seed)| {
            let weight = |at: Point| match shape {
                _ if at == Point::ORIGIN => (seed % 2) as i32,
                0 => 1,
                1 => (at.x.abs() + at.y.abs() <= range).into(),
                2 => (at.x * at.y == 0).into(),
                _ => (noise(seed, [at.x as u64, at.y as u64]) % 4) as i32 - 1,
            };
            let square = Rect::new(0, 0, 1, 1).grow(range);
            let weights: Vec<_> = square.points().map(|at| (at, scale * weight(at))).collect();
            let total: i64 = weights.iter().map(|&(_, weight)| i64::from(weight)).sum();
            let span = |salt: u64| {
                let start = (noise(seed, [salt]) % 12) as i64;
                total * start / 16..=total * (start + 3) / 16
            };
            let spans = |salt: u64| [span(salt), span(salt + 1)].into_iter().collect();
            let values: &[u8] = if seed % 5 == 0 { &[0, 2, 1] } else { &[0, 1] };
            rule(
                states,
                Transition::Range(
                    RangeCounts::with_values(weights, values, spans(0), spans(2)).into(),
                ),
            )
        },
    )
}

/// Rules of several states, worked out in advance or on demand. A few fill empty space.
pub(crate) fn state_rules() -> impl Strategy<Value = Rule> {
    let far = vec![Point::new(-2, 1), Point::new(0, -3), Point::new(1, 0)];
    let rings =
        vec![Neighborhood::Moore.ring().to_vec(), Neighborhood::VonNeumann.ring().to_vec(), far];
    let states = prop_oneof![4 => 2..6usize, 1 => Just(40)];
    (states, prop::sample::select(rings), any::<u64>(), any::<bool>()).prop_map(
        |(states, ring, seed, lazy)| {
            let read = move |sum: &u64, depth: usize, state: State| {
                (sum + u64::from(state) * (depth as u64 + 1)) % 101
            };
            let answer = move |sum: u64| match noise(seed, [sum]) {
                _ if sum == 0 && !seed.is_multiple_of(8) => 0,
                number => (number % (2 * states as u64)).saturating_sub(states as u64) as State,
            };
            let transition = if lazy {
                let source = move |cells: &[State]| {
                    Ok(answer(
                        cells
                            .iter()
                            .enumerate()
                            .fold(0, |sum, (depth, &state)| read(&sum, depth, state)),
                    ))
                };
                Transition::Function(
                    Function::new(states, &ring, false, cellarium_core::Digest::of("test"), source)
                        .into(),
                )
            } else {
                let (offsets, answer) =
                    ([&[Point::ORIGIN], &ring[..]].concat(), |&sum: &u64| Ok(answer(sum)));
                let diagram = Diagram::build::<_, DiagramTooLarge>(
                    states,
                    offsets,
                    usize::MAX,
                    0,
                    read,
                    answer,
                );
                Transition::Diagram(diagram.unwrap().into())
            };
            rule(states, transition).unwrap_or_else(Rule::life)
        },
    )
}

/// Rules that differ from place to place, from time to time, or both. Some mix kinds of transition.
pub(crate) fn phased_rules() -> impl Strategy<Value = Rule> {
    let places = prop::sample::select(vec![(1, 1, 0), (1, 1, 0), (2, 1, 1), (2, 2, 0), (3, 2, 1)]);
    let states = prop_oneof![3 => Just(2), 1 => 3..6usize];
    (places, 1..=5u32, states, any::<u64>()).prop_filter_map(
        "B0",
        |((x, y, skew), t, states, seed)| {
            let period = Period { x, y, t, skew, ..Period::ONE };
            let transition = |number: u64| {
                let (birth, survival) = (noise(seed, [number, 0]), noise(seed, [number, 1]));
                if seed % 4 == 0 && number % 2 == 1 {
                    let weights = [(-2, 0), (2, 1), (0, -2), (1, 1), (-1, 0)]
                        .map(|(x, y)| (Point::new(x, y), 1));
                    let spans = |low: u64| [low as i64 % 2 + 2..=3].into_iter().collect();
                    return Transition::Range(
                        RangeCounts::new(weights, spans(birth), spans(survival)).into(),
                    );
                }
                let birth = Counts::LIFE.birth | birth as u16 & 0x1c0 | u16::from(seed % 7 == 0);
                Transition::Counts(Counts {
                    birth,
                    survival: Counts::LIFE.survival | survival as u16 & 0xc2,
                    ..Counts::LIFE
                })
            };
            let transitions = (0..u64::from(x * y * t)).map(transition).collect();
            Rule::new(Definition {
                period,
                states,
                transitions,
                ..Rule::life().definition().clone()
            })
            .ok()
        },
    )
}

/// A grid whose edges are glued to cells anywhere, as a plugin's may be.
#[derive(Debug)]
struct Scrambled(Size);

impl Topology for Scrambled {
    fn suffix(&self) -> String {
        "scrambled".into()
    }

    fn size(&self) -> Size {
        self.0
    }

    fn glue(&self, outside: Point) -> Option<Point> {
        let (Rect { width, height, .. }, number) =
            (self.0.rect(), noise(0, [outside.x as u64, outside.y as u64]));
        Some(Point::new((number >> 40) as i64 % width, (number >> 8 & 0xffff) as i64 % height))
    }
}

/// Every grid, at sizes down to one cell and around the sides of tiles.
pub(crate) fn grids() -> impl Strategy<Value = Arc<dyn Topology>> {
    let side = || prop_oneof![2 => 1..6u32, 2 => 6..50u32, 3 => 53..66u32, 1 => 110..130u32];
    (0..12, side(), side(), -5..6, any::<bool>()).prop_map(|(kind, width, height, shift, flag)| {
        let size = Size::new(width, height);
        let strip = if flag { Size::new(0, height) } else { Size::new(width, 0) };
        let (width, height) = (NonZeroU32::new(width).unwrap(), NonZeroU32::new(height).unwrap());
        let (twist, x, y) =
            if flag { (Twist::TopAndBottom, shift, 0) } else { (Twist::LeftAndRight, 0, shift) };
        match kind {
            0 => Arc::new(Plane::new(size)) as Arc<dyn Topology>,
            1 => Arc::new(Plane::new(strip)),
            2 => Arc::new(Torus::new(size)),
            3 => Arc::new(Torus::new(strip)),
            4 => Arc::new(Torus::shifted(size, x, y).unwrap()),
            5 => Arc::new(KleinBottle::new(width, height, twist, shift > 0)),
            6 => Arc::new(CrossSurface::new(width, height)),
            7 => Arc::new(Sphere::new(width)),
            8 => Arc::new(Scrambled(size)),
            _ => Arc::new(Plane::INFINITE),
        }
    })
}

pub(crate) fn plane() -> impl Strategy<Value = Arc<dyn Topology>> {
    Just(Arc::new(Plane::INFINITE) as Arc<dyn Topology>)
}

/// A square of random cells, most of the live ones in state 1.
pub(crate) fn soup(area: Rect, states: usize, seed: u64) -> Pattern {
    let state = |at: Point| match noise(seed, [at.x as u64, at.y as u64]) {
        number if number % 8 == 0 => (number / 8 % states as u64) as State,
        number => (number % 8 < 4).into(),
    };
    area.points().map(|at| (at, state(at))).collect()
}

/// A soup somewhere near the edges of grids and tiles, and steps of up to `longest` generations
/// with edits between them.
pub(crate) fn cases(
    rules: impl Strategy<Value = Rule>,
    grids: impl Strategy<Value = Arc<dyn Topology>>,
    longest: u64,
) -> impl Strategy<Value = Case> {
    let place = || (-70..70i64, -70..70i64);
    let action = prop_oneof![
        4 => (0..=longest).prop_map(|generations| vec![Action::Step(generations)]),
        2 => (1..=4u64.min(longest), 1..6usize).prop_map(|(stride, times)| vec![Action::Step(stride); times]),
        1 => (place(), any::<State>()).prop_map(|((x, y), state)| vec![Action::Set(Point::new(x, y), state)]),
    ];
    let parts =
        (rules, grids, place(), 1..20i64, any::<u64>(), prop::collection::vec(action, 1..5));
    parts.prop_filter_map("fills the plane", |(rule, grid, (x, y), side, seed, actions)| {
        let (states, inside) = (rule.states(), grid.size().rect());
        let clamp = |x: i64, y: i64| {
            Point::new(
                x.clamp(inside.x, inside.right() - 1),
                y.clamp(inside.y, inside.bottom() - 1),
            )
        };
        let center = clamp(x, y);
        let area =
            Rect::new(center.x - side / 2, center.y - side / 2, side, side).intersection(inside)?;
        // The shift misaligns the pattern's blocks.
        let pattern = soup(area.shift(Point::new(-x, -y)), states, seed).shift(x, y);
        let start = Snapshot::new(Automaton::new(rule, grid), pattern).at(seed % 60);
        let fit = |action| match action {
            Action::Set(at, state) => {
                Action::Set(clamp(at.x, at.y), (usize::from(state) % states) as State)
            }
            step => step,
        };
        start
            .check()
            .is_ok()
            .then(|| Case { start, actions: actions.concat().into_iter().map(fit).collect() })
    })
}

/// The case with pieces of its soup strewn about, so that tiles see several small changes.
pub(crate) fn scattered(mut case: Case) -> Case {
    let cells: Vec<_> = case.start.pattern.cells().unwrap().collect();
    let pieces = (0..).zip(cells.chunks(12).cycle().take(12)).flat_map(|(number, piece)| {
        let [x, y] = [0, 1].map(|axis| (noise(cells.len() as u64, [number, axis]) % 100) as i64);
        piece.iter().map(move |&(at, state)| (at + Point::new(x - 50, y - 50), state))
    });
    case.start.pattern = pieces.collect();
    case
}
