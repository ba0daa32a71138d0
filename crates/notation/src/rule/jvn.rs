//! Von Neumann's automaton of 29 states, and Nobili's and Hutton's variants of 32.
//!
//! ```text
//!   0          ground
//!   1 to 8     sensitized: under construction, having read some bits
//!   9 to 24    arrows: ordinary, then special; of each, quiet, then excited; of each, east, north, west, south
//!   25 to 28   confluent: idle, loaded, firing, loaded and firing
//!   29 to 31   crossings that fire sideways, up and down, or both ways
//! ```
//!
//! An arrow *aims* at the cell that it points to, which is its *target*.

use cellarium_core::rule::{Color, Definition, Family};
use cellarium_core::{Lattice, Point, State, Transform};

use super::diagram;
use crate::syntax::Checked;

#[derive(Clone, Copy, PartialEq)]
enum Variant {
    VonNeumann,
    Nobili,
    Hutton,
}

/// Each variant's name, its other name, and its number of states.
const VARIANTS: [(Variant, [&str; 2], usize); 3] = [
    (Variant::VonNeumann, ["JvN29", "JvN-29"], 29),
    (Variant::Nobili, ["Nobili32", "JvN-32"], 32),
    (Variant::Hutton, ["Hutton32", "modJvN-32"], 32),
];

const ORDINARY: State = 9;
const SPECIAL: State = 17;
const CONFLUENT: State = 25;
/// What an arrow's state gains when it is excited.
const EXCITED: State = 4;

/// The center, and then the neighbors in the order of the direction in which each would aim at it.
const OFFSETS: [Point; 5] =
    [Point::ORIGIN, Point::new(-1, 0), Point::new(0, 1), Point::new(1, 0), Point::new(0, -1)];

pub(super) fn parse(text: &[u8]) -> Option<Checked<'_, Definition>> {
    let is_named =
        |names: &[&str; 2]| names.iter().any(|name| name.as_bytes().eq_ignore_ascii_case(text));
    let (variant, [name, _], states) = VARIANTS.into_iter().find(|variant| is_named(&variant.1))?;
    let read = |seen: &Seen, depth: usize, state| match depth {
        0 => Seen { center: state, ..*seen },
        _ => seen.with(state, depth as u8 - 1, variant),
    };
    let transition = diagram(states, &OFFSETS, Seen::default(), read, |seen| seen.next(variant));
    let colors = (0..states as State).map(|state| (state, color(state))).collect();
    Some(Ok(Definition {
        colors,
        turned_state: Some(turned),
        ..Definition::new(name.into(), Family::Jvn, states, Lattice::Square, transition)
    }))
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Arrow {
    is_special: bool,
    is_excited: bool,
    direction: u8,
}

impl Arrow {
    fn of(state: State) -> Option<Arrow> {
        let number = state.checked_sub(ORDINARY).filter(|_| state < CONFLUENT)?;
        Some(Arrow {
            is_special: number >= 8,
            is_excited: number % 8 >= EXCITED,
            direction: number % 4,
        })
    }
}

/// What matters about the cells read so far. A set of axes has 1 for across and 2 for down.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Seen {
    center: State,
    /// The axes along which an excited ordinary arrow aims.
    ordinary: u8,
    /// Whether an excited special arrow aims.
    special: bool,
    /// Whether a quiet ordinary arrow aims.
    quiet: bool,
    /// Whether a confluent cell or a crossing fires at the center.
    fired_at: bool,
    /// The state of the center's target.
    target: State,
    /// The first excited arrow that aims.
    driver: Option<Arrow>,
    /// The axes along which an ordinary arrow aims, and those with an arrow that does not aim.
    inlets: u8,
    outlets: u8,
    /// How many arrows aim, and how many do not.
    arrows: [u8; 2],
}

impl Seen {
    /// Reads the neighbor that lies against `inward`. Only what the center heeds is kept, so that there
    /// are few cases.
    fn with(mut self, state: State, inward: u8, variant: Variant) -> Seen {
        let (axis, own, arrow) = (1 << (inward % 2), Arrow::of(self.center), Arrow::of(state));
        let is_target = own.is_some_and(|own| own.direction == (inward + 2) % 4);
        let aiming = arrow.filter(|arrow| arrow.direction == inward);
        // An arrow takes no pulse back from its target, though it can be destroyed by it.
        let is_heeded =
            |arrow: &Arrow| !is_target || own.is_some_and(|own| own.is_special != arrow.is_special);
        let pulse = aiming.filter(|arrow| arrow.is_excited).filter(is_heeded);
        let is_confluent = self.center >= CONFLUENT;
        match (pulse, aiming) {
            (Some(Arrow { is_special: true, .. }), _) => self.special = true,
            (Some(_), _) => self.ordinary |= if is_confluent { axis } else { 1 },
            (_, Some(Arrow { is_special: false, is_excited: false, .. })) => {
                self.quiet = is_confluent
                    || variant == Variant::Hutton
                        && own.is_some_and(|own| own.is_special && own.is_excited);
            }
            _ => {}
        }
        if own.is_some() {
            self.fired_at |=
                !is_target && matches!((state, axis), (27 | 28 | 31, _) | (29, 1) | (30, 2));
        }
        match variant {
            Variant::Hutton if is_target => {
                // Some states are all alike as targets.
                self.target = match state {
                    1..=3 => 1,
                    17..=20 => SPECIAL,
                    ORDINARY.. => ORDINARY,
                    _ => state,
                };
            }
            Variant::Hutton if self.center < ORDINARY => self.driver = self.driver.or(pulse),
            Variant::Hutton if self.center == CONFLUENT && arrow.is_some() => {
                self.arrows[usize::from(aiming.is_none())] += 1
            }
            Variant::Nobili if is_confluent => match aiming {
                Some(arrow) if !arrow.is_special => self.inlets |= axis,
                None if arrow.is_some() => self.outlets |= axis,
                _ => {}
            },
            _ => {}
        }
        self
    }

    fn next(&self, variant: Variant) -> State {
        /// What each of the states from 0 to 8 becomes on reading a 0 and on reading a 1.
        const BUILT: [[State; 2]; 9] =
            [[0, 1], [2, 3], [4, 5], [6, 7], [8, 11], [12, 17], [18, 19], [20, 25], [9, 10]];
        let ordinary = self.ordinary != 0;
        match (Arrow::of(self.center), variant) {
            _ if self.center >= CONFLUENT => self.next_confluent(variant),
            (Some(arrow), Variant::Hutton) => self.next_hutton_arrow(arrow),
            (None, Variant::Hutton) => self.next_hutton_sensitized(),
            (None, _) => BUILT[usize::from(self.center)][usize::from(ordinary || self.special)],
            (Some(Arrow { is_special: true, .. }), _) if ordinary => 0,
            (Some(Arrow { is_special: false, .. }), _) if self.special => 0,
            (Some(arrow), _) => {
                let quiet = if arrow.is_special { SPECIAL } else { ORDINARY } + arrow.direction;
                quiet + EXCITED * u8::from(ordinary || self.special || self.fired_at)
            }
        }
    }

    fn next_confluent(&self, variant: Variant) -> State {
        let (is_fed, is_crossing) = (self.ordinary != 0 && !self.quiet, self.center > 28);
        let center = if is_crossing { CONFLUENT } else { self.center };
        let shifted = if center % 2 == 1 { 25 } else { 27 } + u8::from(is_fed);
        let crossed = [25, 29, 30, 31][usize::from(self.ordinary)];
        match variant {
            _ if self.special => 0,
            Variant::Nobili if self.inlets & self.outlets == 3 => crossed,
            // With nowhere to send its pulses, the cell is a memory.
            Variant::Nobili if !is_fed && self.outlets == 0 => center,
            Variant::Hutton if is_crossing || center == CONFLUENT && self.arrows == [2, 2] => {
                crossed
            }
            _ => shifted,
        }
    }

    fn next_hutton_arrow(&self, Arrow { is_special, is_excited, direction }: Arrow) -> State {
        let (ordinary, target) = (self.ordinary != 0, self.target);
        let [quiet, excited, quiet_special, excited_special] =
            [ORDINARY, ORDINARY + EXCITED, SPECIAL, SPECIAL + EXCITED]
                .map(|first| first + direction);
        match (is_special, is_excited, target) {
            (false, ..) if self.special => 0,
            (false, ..) if ordinary || self.fired_at => match (is_excited, target) {
                (_, 8 | 17..=20) | (true, 4) | (false, 5) => 0,
                (true, 7) => 1,
                _ => excited,
            },
            (false, true, 7) => 0,
            // This marks the tip of a wire that is writing.
            (false, true, 0..=3) => excited_special,
            (false, ..) => quiet,
            (true, true, 1..=4) if ordinary => excited,
            (true, true, 1..=4) if self.quiet => excited_special,
            (true, true, 5..=8) if self.quiet && !ordinary => quiet,
            (true, true, 0) => {
                if self.special {
                    excited_special
                } else {
                    quiet_special
                }
            }
            _ if ordinary => 0,
            _ if self.special || self.fired_at => excited_special,
            _ => quiet_special,
        }
    }

    fn next_hutton_sensitized(&self) -> State {
        let Some(driver) = self.driver else {
            return [0, 2, 4, 6, 8, 7, 17, 15, 8][usize::from(self.center)];
        };
        let turned = |first: State, turns: u8| first + (driver.direction + turns) % 4;
        match (self.center, self.ordinary != 0) {
            (0, true) => 1,
            (0 | 8, false) => turned(ORDINARY, 0),
            (1..=3, bit) => 2 * self.center + u8::from(bit),
            (4, true) => turned(ORDINARY, 2),
            (4, false) => 8,
            (5, true) => turned(if driver.is_special { CONFLUENT } else { SPECIAL }, 0),
            (5, false) => turned(ORDINARY, 3),
            (6, bit) => turned(SPECIAL, 1 + u8::from(bit)),
            (7, true) => CONFLUENT,
            (7, false) => turned(SPECIAL, 3),
            _ => turned(ORDINARY, 1),
        }
    }
}

/// Arrows and crossings point another way when their pattern is turned.
fn turned(transform: Transform, state: State) -> State {
    let turn = |direction: u8| {
        let behind = transform.apply(OFFSETS[usize::from(direction) + 1]);
        OFFSETS[1..].iter().position(|&at| at == behind).map_or(direction, |it| it as u8)
    };
    match (Arrow::of(state), state) {
        (Some(arrow), _) => state - arrow.direction + turn(arrow.direction),
        (_, 29 | 30) => 29 + turn(state - 29) % 2,
        _ => state,
    }
}

/// Each kind of cell has a hue, and the states of a kind have shades of it.
fn color(state: State) -> Color {
    let (first, [red, green, blue]): (State, Color) = match state {
        0 => (0, [24, 24, 28]),
        1..=8 => (1, [140, 90, 10]),
        9..=12 => (9, [50, 80, 190]),
        13..=16 => (13, [70, 210, 110]),
        17..=20 => (17, [170, 40, 50]),
        21..=24 => (21, [210, 110, 210]),
        25 => (25, [150, 150, 160]),
        26..=28 => (26, [225, 200, 60]),
        _ => (29, [70, 210, 225]),
    };
    [red, green, blue].map(|channel| channel + 14 * (state - first))
}
