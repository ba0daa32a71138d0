//! What a pattern does, as far as a picture of it cares.

use cellarium_analysis::{Kind, classify};
use cellarium_core::topology::Seam;
use cellarium_core::{BigUint, Bounds, Integer, Pattern, Point, Rect, Snapshot};
use cellarium_engine::World;
use num_traits::Zero;

use crate::camera_motion::Drift;
use crate::error::Result;
use crate::output::Medium;

/// The most frames in a filmstrip whose step is not given.
const STRIP_FRAMES: u64 = 24;
/// The generations that a stream gets to cross a picture.
const MAX_STREAM_TIME: u32 = 1 << 20;
/// The most cells that are listed to recognize a spaceship on a torus.
const MAX_TORUS_SHIP: u32 = 100_000;

/// The engine that planning runs on, and how much work the defaults may cause.
#[derive(Clone)]
pub(crate) struct Allowance {
    pub(crate) engine: cellarium_engine::Options,
    /// The most frames, when the length or the step is left open.
    pub(crate) frames: u64,
    pub(crate) classify: classify::Options,
}

impl Allowance {
    pub(crate) fn new(engine: &cellarium_engine::Options) -> Allowance {
        let mut classify = classify::Options::default();
        // A picture is not worth the seconds that leaps may take.
        (classify.statistics, classify.leaps) = (false, false);
        Allowance { engine: engine.clone(), frames: 1200, classify }
    }

    /// The most frames that a default may have.
    pub(crate) fn most_frames(&self, medium: Medium) -> u64 {
        if medium == Medium::Strip { STRIP_FRAMES } else { self.frames }
    }

    /// `start`, some generations on.
    pub(super) fn advanced(&self, start: &Snapshot, generations: &BigUint) -> Result<Snapshot> {
        if generations.is_zero() {
            return Ok(start.clone());
        }
        let mut world = World::new(start, &self.engine)?;
        world.advance(generations)?;
        Ok(world.snapshot())
    }
}

pub(super) enum Behavior {
    /// It is a still life or an oscillator.
    Repeats { period: BigUint },
    /// It is a spaceship.
    Flies(Drift),
    /// It is a gun from `onset` on, with its stationary part in `core`.
    Fires { onset: BigUint, period: BigUint, core: Bounds },
    /// Nothing new happens after `onset`, and nothing but escaping spaceships leaves `action`.
    Settles { onset: BigUint, period: BigUint, action: Option<Bounds>, velocity: Option<Drift> },
    /// It goes on. A puffer has a velocity.
    Continues(Option<Drift>),
}

impl Behavior {
    pub(super) fn of(start: &Snapshot, allowance: &Allowance) -> Result<Behavior> {
        let found = classify(start, &allowance.classify, &allowance.engine)?;
        let onset = BigUint::from(found.onset.unwrap_or(0));
        let period = found.period.as_ref().and_then(Integer::to_count).unwrap_or(1u8.into());
        let velocity = (found.dx.zip(found.dy))
            .map(|(dx, dy)| Drift { dx: dx.0, dy: dy.0, period: period.clone().into() })
            .filter(|velocity| !(velocity.dx.is_zero() && velocity.dy.is_zero()));
        Ok(match (found.kind, velocity, found.action.map(Bounds::from)) {
            (Kind::Spaceship, Some(velocity), _) if onset.is_zero() => Behavior::Flies(velocity),
            (Kind::Dies | Kind::StillLife | Kind::Oscillator, ..) if onset.is_zero() => {
                Behavior::Repeats { period }
            }
            (Kind::Gun, _, Some(core)) => Behavior::Fires { onset, period, core },
            (Kind::Ash, _, action) => Behavior::Settles { onset, period, action, velocity: None },
            (Kind::Dies | Kind::StillLife | Kind::Oscillator | Kind::Spaceship, velocity, _) => {
                Behavior::Settles { onset, period, action: None, velocity }
            }
            (_, velocity, _) => Behavior::Continues(velocity),
        })
    }

    /// The velocity that a camera can keep up with, if one is known.
    pub(super) fn velocity(&self) -> Option<&Drift> {
        match self {
            Behavior::Flies(velocity) => Some(velocity),
            Behavior::Settles { velocity, .. } | Behavior::Continues(velocity) => velocity.as_ref(),
            _ => None,
        }
    }
}

/// If `start` is a spaceship on a torus, the same ship on the plane and its velocity. On the torus
/// itself it would be classified as an oscillator.
pub(super) fn unrolled_ship(
    start: &Snapshot,
    allowance: &Allowance,
) -> Result<Option<(Snapshot, Drift)>> {
    let topology = start.automaton.topology();
    if topology.seam() != Seam::Periodic || start.pattern.population() > MAX_TORUS_SHIP.into() {
        return Ok(None);
    }
    let cells: Vec<_> = start.pattern.cells().into_iter().flatten().collect();
    let sides = topology.size();
    let across = unrolled(cells.iter().map(|(at, _)| at.x), sides.width);
    let down = unrolled(cells.iter().map(|(at, _)| at.y), sides.height);
    let whole = || cells.iter().map(|&(at, state)| (Point::new(across(at.x), down(at.y)), state));
    let plane = Snapshot::new(start.automaton.rule().clone(), whole().collect());
    let plane = plane.at(start.generation.clone());
    if plane.check().is_err() {
        return Ok(None);
    }
    let Behavior::Flies(velocity) = Behavior::of(&plane, allowance)? else {
        return Ok(None);
    };

    // On a tight torus it would run into itself.
    let (Ok(dx), Ok(dy)) = ((&velocity.dx).try_into(), (&velocity.dy).try_into()) else {
        return Ok(None);
    };
    let moved =
        whole().filter_map(|(at, state)| Some((topology.resolve(at + Point::new(dx, dy))?, state)));
    let later = allowance.advanced(start, velocity.period.magnitude())?;
    Ok((later.pattern == moved.collect::<Pattern>()).then_some((plane, velocity)))
}

/// Makes coordinates around a ring of `side` cells contiguous, by cutting it at its widest gap.
fn unrolled(coordinates: impl Iterator<Item = i64>, side: Option<u32>) -> impl Fn(i64) -> i64 {
    let mut used: Vec<i64> = coordinates.collect();
    used.sort_unstable();
    let side = side.map_or(0, i64::from);
    used.extend(used.first().map(|first| first + side));
    let cut = used.windows(2).max_by_key(|pair| pair[1] - pair[0]).map_or(0, |pair| pair[0]);
    move |coordinate| if coordinate > cut { coordinate - side } else { coordinate }
}

/// The bounds of a gun without its streams. Its `core` may hold spaceships that it has fired, so
/// this is the part of that which the `start` covers, if it is much smaller and a `firing` gun needs
/// no more to repeat.
pub(super) fn gun_alone(
    start: &Snapshot,
    firing: &Snapshot,
    period: &BigUint,
    core: &Bounds,
    allowance: &Allowance,
) -> Result<Bounds> {
    let smaller = || {
        let core = core.to_rect()?;
        let part = start.pattern.bounds()?.to_rect()?.intersection(core)?;
        let [small, large] = [part, core].map(|it| it.width as f64 * it.height as f64);
        (2.0 * small < large).then(|| Bounds::from(part))
    };
    let Some(part) = smaller() else { return Ok(core.clone()) };
    let mut alone = firing.clone();
    alone.pattern = firing.pattern.crop(&super::surroundings(&part));
    let later = |gun| allowance.advanced(gun, &(period * 2u8)).map(|it| it.pattern.crop(&part));
    let (whole, alone) = (later(firing)?, later(&alone)?);
    Ok(if whole == alone && !whole.is_empty() { part } else { core.clone() })
}

/// A whole number of periods after which a gun's streams have crossed `view`, so that it repeats.
pub(super) fn stream_time(
    gun: &Snapshot,
    period: &BigUint,
    view: &Bounds,
    allowance: &Allowance,
) -> Result<Option<BigUint>> {
    let mut world = World::new(gun, &allowance.engine)?;
    let mut periods = BigUint::ZERO;
    while periods < 4u8.into() || &periods * period < MAX_STREAM_TIME.into() {
        let before = world.pattern().crop(view);
        world.advance(period)?;
        if world.pattern().crop(view) == before {
            return Ok(Some(periods * period));
        }
        let skipped = &periods / 8u8;
        world.advance(&(&skipped * period))?;
        periods += skipped + 1u8;
    }
    Ok(None)
}

/// The smallest bounds that hold both.
pub(super) fn hull(a: &Bounds, b: &Bounds) -> Option<Bounds> {
    Some(Rect::union(a.to_rect()?, b.to_rect()?).into())
}
