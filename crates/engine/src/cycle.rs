//! Finding that a whole world repeats, so that its cycles can be skipped.
//!
//! Looking at every generation would cost far more than running it. So the world is looked at now
//! and then, at uneven intervals, and each look is fingerprinted. Two looks will soon fall on the
//! same phase, even of a long period. The time between them is then run once more, and comparing
//! cells proves that it is a multiple of the period.
//!
//! Under chance a repeat proves nothing, so each look asks instead whether the world is [`absorbed`].

use std::time::{Duration, Instant};

use cellarium_core::rule::Period;
use cellarium_core::topology::Size;
use cellarium_core::{Automaton, BigInt, BigUint, Pattern, Point, Snapshot};
use foldhash::HashMap;

use crate::engine::Engine;
use crate::{Options, absorbed};

/// The shortest interval between looks.
pub(crate) const LEAST_INTERVAL: u64 = 960;

const MOST_INTERVAL: u64 = LEAST_INTERVAL << 50;

/// Intervals are multiples of this, which is a whole number of double passes and so lets tiles sleep.
const GRAIN: u64 = 24;

/// Running takes at least this many times as long as looking.
const THRIFT: u32 = 8;

/// A generation of the proof that a world is absorbed costs about as much as this many of running it.
const PROOF_SHARE: u64 = 64;

/// Half of the fingerprints are forgotten when there are this many.
const MAX_LOOKS: usize = 1 << 16;

/// After `period` generations the world is the same, but moved along the axes that are infinite.
#[derive(Clone, Debug)]
pub(crate) struct Repeat {
    pub period: BigUint,
    pub shift: (BigInt, BigInt),
}

/// What two looks at one phase of a cycle have in common: the cells' fingerprint, where they are
/// along finite axes, and their place and time within the rule's period.
type Likeness = (u64, [BigInt; 2], Point, u32);

pub(crate) struct CycleDetector {
    automaton: Automaton,
    size: Size,
    period: Period,
    /// The generation of the next look.
    pub next: BigUint,
    interval: u64,
    last_look: Instant,
    seen: HashMap<Likeness, BigUint>,
    /// A pattern that is expected to be back at the next look, and after how long.
    suspect: Option<(Pattern, BigUint)>,
}

impl CycleDetector {
    pub fn new(automaton: &Automaton, generation: &BigUint) -> CycleDetector {
        CycleDetector {
            automaton: automaton.clone(),
            size: automaton.topology().size(),
            period: automaton.rule().period(),
            next: generation + LEAST_INTERVAL,
            interval: LEAST_INTERVAL,
            last_look: Instant::now(),
            seen: HashMap::default(),
            suspect: None,
        }
    }

    /// Looks at an engine that has reached the [`next`](CycleDetector::next) look.
    pub fn look(&mut self, engine: &dyn Engine, options: &Options) -> Option<Repeat> {
        let (running, started) = (self.last_look.elapsed(), Instant::now());
        let (pattern, now) = (engine.pattern(), engine.generation());
        if self.automaton.rule().has_chance() {
            let now = Snapshot::new(self.automaton.clone(), pattern).at(now);
            // A look that fails only finds nothing. The run itself reports what is wrong.
            let found = absorbed(&now, self.interval / PROOF_SHARE, options).ok().flatten();
            self.pace(running, started.elapsed());
            self.last_look = Instant::now();
            return found.map(|(period, by)| Repeat {
                period: period.into(),
                shift: (by.x.into(), by.y.into()),
            });
        }
        if let Some((earlier, period)) = self.suspect.take() {
            let ([x0, y0], [x1, y1]) = (self.corner(&earlier, false), self.corner(&pattern, false));
            let shift = (x1 - x0, y1 - y0);
            let is_allowed = self.period.far_place(&shift.0, &shift.1) == Point::ORIGIN;
            if is_allowed && earlier.shift(shift.0.clone(), shift.1.clone()) == pattern {
                return Some(Repeat { period, shift });
            }
        }
        if self.seen.len() >= MAX_LOOKS {
            // Those that stay are spread over the whole run, so any period is still found.
            let mut keep = false;
            self.seen.retain(|_, _| {
                keep = !keep;
                keep
            });
        }
        let place =
            pattern.bounds().map_or(Point::ORIGIN, |at| self.period.far_place(&at.x, &at.y));
        let key =
            (pattern.fingerprint(), self.corner(&pattern, true), place, self.period.time(&now));
        if let Some(then) = self.seen.insert(key, now.clone()) {
            self.next += &now - &then;
            self.suspect = Some((pattern, now - then));
        } else {
            self.pace(running, started.elapsed());
        }
        self.last_look = Instant::now();
        None
    }

    fn pace(&mut self, running: Duration, looking: Duration) {
        if running < looking * THRIFT {
            self.interval = (2 * self.interval).min(MOST_INTERVAL);
        } else if running > looking * 4 * THRIFT {
            self.interval = (self.interval / 2).max(LEAST_INTERVAL);
        }
        let scattered = (self.seen.len() as u64).pow(3).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32;
        self.next += self.interval + scattered % (self.interval / GRAIN) * GRAIN;
    }

    /// Where the pattern is along the axes that are `finite`, or along the others.
    fn corner(&self, pattern: &Pattern, finite: bool) -> [BigInt; 2] {
        let Some(bounds) = pattern.bounds() else { return Default::default() };
        [(bounds.x, self.size.width), (bounds.y, self.size.height)]
            .map(|(place, side)| if side.is_some() == finite { place } else { BigInt::ZERO })
    }
}
