//! From what a pattern does to the frames that show it best.
//!
//! | The pattern      | Length                       | Camera                              |
//! |------------------|------------------------------|-------------------------------------|
//! | repeats          | one period                   | fixed on every phase                |
//! | is a spaceship   | one period                   | glides with it                      |
//! | is a gun         | one period, once it streams  | fixed on it and its streams' start  |
//! | settles          | until then, and a little     | fixed on all but escaping ships     |
//! | does other things| [`OPEN_ENDED`] frames        | fixed on all of it                  |
//!
//! The small seed of a long run is first shown close up. A line is drawn as a space-time diagram, and has a planner of
//! its own, as has a camera that flies along a given [`route`].

mod behavior;
pub(crate) mod framing;
mod line;
mod pace;
pub(crate) mod route;
mod timing;

pub(crate) use behavior::Allowance;
use behavior::Behavior;
use cellarium_core::{BigInt, BigUint, Bounds, Pattern, Rect, Snapshot};
use cellarium_engine::World;
pub(crate) use line::LinePlanner;
use num_integer::Integer;
use num_traits::{One, Signed, ToPrimitive, Zero};
pub(crate) use timing::Timing;

use crate::area::{Area, columns_per_row};
use crate::camera::Camera;
use crate::camera_motion::{CameraMotion, Drift, MovingCamera};
use crate::error::Result;
use crate::output::Medium;
use crate::palette::{OLD, ruled_from};
use crate::space_time::{Future, line_of};
use crate::stage::Subject;
use crate::{CameraMode, Options};

/// The frames of a pattern that never settles.
const OPEN_ENDED: u64 = 300;
/// A large pattern gets fewer, down to [`CODA`]: its cells times its frames stay below this.
const OPEN_ENDED_WORK: u64 = 100_000_000;
/// The frames for which the end of a pattern that settles stays on show.
const CODA: u64 = 24;
/// A pattern that is seen from afar runs for this many times as long as it takes to look different.
const CHANGES: u8 = 4;
/// The cells that a spaceship is seen to fly before a fixed camera.
const FLIGHT: i64 = 12;

pub(crate) struct Plan {
    pub(crate) options: Options,
    /// The cells that were given.
    pub(crate) start: Pattern,
    /// The first frame.
    pub(crate) first: Snapshot,
    /// Its generation, which is negative if a rule has been run back that far.
    pub(crate) generation: BigInt,
    /// Where the run begins. The `lead` shots from there are not written; they give the first
    /// frame its ages and trails. In a loop, they are whole periods from the first frame itself.
    pub(crate) opening: Snapshot,
    pub(crate) lead: u64,
    pub(crate) timing: Timing,
    pub(crate) camera: MovingCamera,
    /// What it shows, if it is fixed and we chose that.
    pub(crate) area: Option<Area>,
    /// Whether the camera follows a spaceship across the edges of a torus.
    pub(crate) tiles_torus: bool,
    /// For a line, what makes a space-time diagram of each frame.
    pub(crate) future: Option<Future>,
}

/// The state of planning: the request, and the first frame as it stands.
struct Planner<'a> {
    options: &'a Options,
    allowance: &'a Allowance,
    medium: Medium,
    /// The most frames that a default may have.
    most: u64,
    /// The timing, if the options decide it.
    given: Option<Timing>,
    first: Snapshot,
    area: Option<Area>,
    tiles_torus: bool,
}

impl Plan {
    /// `given` is a timing that takes the place of the one that the options ask for.
    pub(crate) fn new(
        start: &Snapshot,
        options: &Options,
        medium: Medium,
        given: Option<Timing>,
        allowance: &Allowance,
    ) -> Result<Plan> {
        start.check()?;
        let most = allowance.most_frames(medium);
        let given = given.or(Timing::given(options, medium, most)?);
        if options.viewport.is_some()
            && let Some(area) = framing::dictated(start, options)
        {
            // A picture that is too large is refused before anything runs.
            framing::camera(start, &area, options)?;
        }

        // A still shows the last of the generations, unless it is a diagram of them all.
        let is_line = line_of(start).is_some();
        let to_last = options.generations().filter(|_| medium == Medium::Still && !is_line);
        let to_last = to_last.unwrap_or_default();
        let (first, rewound_to) = if options.is_backward() {
            let mut world = World::new(start, &allowance.engine)?;
            world.advance(&options.start())?;
            world.rewind(&to_last)?;
            (world.snapshot(), Some(world.signed_generation()))
        } else {
            (allowance.advanced(start, &(options.start() + to_last))?, None)
        };
        let plain = |first: Snapshot, timing, camera| Plan {
            options: options.clone(),
            start: start.pattern.clone(),
            generation: first.generation.clone().into(),
            opening: first.clone(),
            first,
            lead: 0,
            timing,
            camera,
            area: None,
            tiles_torus: false,
            future: None,
        };
        let mut plan = if options.flies() {
            let (timing, flight) = route::plan(&first, options, medium, given, allowance)?;
            let future = route::future(&first, allowance);
            Plan { future, ..plain(first, timing, MovingCamera::flying(flight)) }
        } else if is_line {
            let planner = LinePlanner::new(&first, options, allowance)?;
            let (timing, camera, future) = planner.plan(medium, given, most)?;
            return Ok(Plan { future: Some(future), ..plain(first, timing, camera) });
        } else {
            let mut planner = Planner {
                options,
                allowance,
                medium,
                most,
                given,
                first,
                area: None,
                tiles_torus: false,
            };
            let (timing, camera) = planner.plan()?;
            let Planner { first, area, tiles_torus, .. } = planner;
            let mut plan = Plan { area, tiles_torus, ..plain(first, timing, camera) };
            if matches!(plan.camera.motion, CameraMotion::Fly(_)) {
                // Grid lines that move would take more bytes than all the cells of the opening.
                plan.options.grid.get_or_insert(false);
            }
            plan
        };
        match rewound_to {
            Some(generation) => plan.generation = generation,
            None if options.remembers() => plan.lead_in(start, allowance)?,
            None => {}
        }
        Ok(plan)
    }

    /// Adds the shots that give the first frame its ages and trails.
    fn lead_in(&mut self, start: &Snapshot, allowance: &Allowance) -> Result {
        let Timing { shots, step, loops, .. } = &self.timing;
        if *loops {
            self.lead = u64::from(OLD).next_multiple_of(*shots);
        } else {
            let past = &self.first.generation - &start.generation;
            self.lead = (&past / step).min(OLD.into()).to_u64().unwrap_or(0);
            self.opening = allowance.advanced(start, &(past - step * self.lead))?;
            self.camera.frame = -(self.lead as i64);
        }
        Ok(())
    }
}

impl Planner<'_> {
    fn plan(&mut self) -> Result<(Timing, MovingCamera)> {
        let (options, allowance) = (self.options, self.allowance);
        let tracks = options.camera == Some(CameraMode::Track) && self.medium != Medium::Still;
        let dictated = framing::dictated(&self.first, options);
        let moves = matches!(self.medium, Medium::Film | Medium::Frames);
        let tracks_ships = tracks || (options.camera.is_none() && dictated.is_none() && moves);
        // What a pattern will do says nothing of its past.
        let is_forward = !options.is_backward();
        if tracks_ships
            && is_forward
            && let Some((plane, velocity)) = behavior::unrolled_ship(&self.first, allowance)?
        {
            self.tiles_torus = true;
            return self.glide(&plane, &Behavior::Flies(velocity.clone()), &velocity);
        }

        let is_decided = self.given.is_some() && dictated.is_some() && !tracks;
        let behavior = match is_decided || !is_forward || self.medium == Medium::Still {
            true => Behavior::Continues(None),
            false => Behavior::of(&self.first, allowance)?,
        };
        let glides = match (options.camera, &behavior) {
            (camera, Behavior::Flies(_)) => tracks_ships || camera == Some(CameraMode::Fit),
            _ => tracks,
        };
        if let Some(velocity) = behavior.velocity().filter(|_| glides) {
            return self.glide(&self.first, &behavior, velocity);
        }

        let stays = matches!(behavior, Behavior::Repeats { .. } if dictated.is_none());
        let follows = matches!(options.camera, Some(CameraMode::Fit | CameraMode::Track));
        if let Behavior::Fires { onset, period, core } = &behavior
            && !follows
        {
            let (timing, camera) = self.gun(onset, period, core)?;
            return Ok((timing, MovingCamera::fixed(camera)));
        }
        let timing = self.timing(&behavior, false)?;
        if follows && !stays && self.medium != Medium::Still {
            return Ok((timing, framing::unplanned(&self.first, options)?));
        } else if let Some(area) = dictated {
            return Ok((
                timing,
                MovingCamera::fixed(framing::camera(&self.first, &area, options)?),
            ));
        }
        let area = self.action(&behavior, &timing)?;
        let camera = framing::camera(&self.first, &area, options)?;
        self.area = Some(area.clone());

        let is_open =
            options.camera.is_none() && options.cell_size.is_none() && options.panel_side.is_none();
        if is_open
            && matches!(behavior, Behavior::Settles { .. })
            && self.medium == Medium::Film
            && self.given.is_none()
            && let Some(opening) = route::opening(&self.first, &timing, &area, options, allowance)?
        {
            return Ok((timing, MovingCamera::flying(opening)));
        }
        Ok((timing, MovingCamera::fixed(camera)))
    }

    /// The timing that was given, or else one that suits the behavior.
    fn timing(&self, behavior: &Behavior, is_tracked: bool) -> Result<Timing> {
        if let Some(given) = &self.given {
            return Ok(given.clone());
        }
        let (options, most, is_strip) = (self.options, self.most, self.medium == Medium::Strip);
        let step = options.step().unwrap_or(One::one());
        let span = match behavior {
            Behavior::Repeats { period } => return Timing::looping(period, options, most),
            Behavior::Flies(velocity) if is_tracked => {
                return Timing::looping(velocity.period.magnitude(), options, most);
            }
            Behavior::Flies(velocity) if is_strip => velocity.period.magnitude().clone(),
            Behavior::Flies(Drift { dx, dy, period }) => {
                let lattice = self.first.automaton.rule().lattice();
                let room = framing::dictated(&self.first, options).map(|area| area.side(lattice));
                let rows = room.unwrap_or(FLIGHT.into()).min(most.into());
                // Both the distance and the speed are counted in columns.
                let columns = columns_per_row(lattice);
                let periods = (rows * columns).div_ceil(&dx.abs().max(dy.abs() * columns));
                (periods * period).into_parts().1
            }
            Behavior::Settles { onset, period, .. } if is_strip => onset.max(period).clone(),
            Behavior::Settles { onset, period, .. } => {
                let pace = onset.div_ceil(&most.into()).max(step);
                // The end gets a whole period, and ash from the start gets time to fly apart.
                let frames = if onset.is_zero() { OPEN_ENDED / 3 } else { CODA };
                let coda = (&pace * frames.min(most / 3)).max(period.clone().min(pace * most));
                onset + coda
            }
            Behavior::Fires { .. } | Behavior::Continues(_) => {
                let cells = self.first.pattern.population().to_u64().unwrap_or(u64::MAX);
                let affordable = OPEN_ENDED_WORK / cells.max(1);
                let frames = OPEN_ENDED.min(affordable.max(CODA));
                let may_skip = is_strip && options.step.is_none();
                let frames = if may_skip { frames } else { frames.min(most) };
                let step = if options.step.is_some() { step } else { self.pace(frames)? };
                if !step.is_one() && !may_skip {
                    let stepping =
                        Options { step: Some(step.clone().into()), ..Options::default() };
                    return Timing::covering(step * (frames - 1), &stepping, most);
                }
                step * (frames - 1)
            }
        };
        Timing::covering(span, options, most)
    }

    /// The step with which so many `frames` show something happen.
    fn pace(&self, frames: u64) -> Result<BigUint> {
        let Some(area) = framing::dictated(&self.first, self.options).or(self.first.area()) else {
            return Ok(One::one());
        };
        let span = match pace::time_to_change(&self.first, &area, frames, self.allowance)? {
            Some(change) if change.generations < (2 * frames).into() => BigUint::ZERO,
            Some(change) => change.generations * if change.was_seen { CHANGES } else { 1 },
            None => BigUint::ZERO,
        };
        // HashLife takes a power of two in one leap.
        Ok(BigUint::one() << (span / frames).bits().saturating_sub(1))
    }

    /// What a fixed camera should see.
    fn action(&self, behavior: &Behavior, timing: &Timing) -> Result<Area> {
        let within = match behavior {
            Behavior::Settles { action: Some(ash), .. } => {
                let ends = behavior::hull(ash, &self.first.pattern.bounds().unwrap_or(ash.clone()));
                ends.map(|ends| surroundings(&ends))
            }
            _ => None,
        };
        framing::survey(&self.first, timing, within.as_ref(), None, self.options, self.allowance)
    }

    /// A camera that keeps up with `ship`, which is the first frame or the same on the plane.
    fn glide(
        &self,
        ship: &Snapshot,
        behavior: &Behavior,
        velocity: &Drift,
    ) -> Result<(Timing, MovingCamera)> {
        let options = self.options;
        let is_free = self.given.is_none() && options.step.is_none() && options.fps.is_none();
        let mut timing = self.timing(behavior, true)?;
        let frame = |timing: &Timing| {
            let area = match (framing::dictated(ship, options), behavior) {
                (Some(area), _) => area,
                (None, Behavior::Flies(_)) => {
                    framing::survey(ship, timing, None, Some(velocity), options, self.allowance)?
                }
                (None, _) => framing::roomy(ship, options),
            };
            framing::camera(ship, &area, options)
        };
        let mut camera = frame(&timing)?;
        let is_ruled = camera.lens.zoom.pixels() >= ruled_from(&ship.automaton, options)?;
        if is_free && is_ruled && self.medium == Medium::Film && !options.remembers() {
            timing.smooth(velocity, camera.lens.lattice);
            camera = frame(&timing)?;
        }
        let step = BigInt::from(timing.step.clone());
        let Drift { dx, dy, period } = velocity;
        let per_frame = Drift { dx: dx * &step, dy: dy * &step, period: period * timing.tweens };
        Ok((timing, MovingCamera::new(camera, CameraMotion::Glide(per_frame))))
    }

    /// A fixed view of a gun and its nearest streams. Unless the options say when to start or stop,
    /// the first frame is put off until the streams have crossed it, so that one period loops.
    fn gun(
        &mut self,
        onset: &BigUint,
        period: &BigUint,
        core: &Bounds,
    ) -> Result<(Timing, Camera)> {
        let (options, allowance) = (self.options, self.allowance);
        let firing = allowance.advanced(&self.first, onset)?;
        let core = &behavior::gun_alone(&self.first, &firing, period, core, allowance)?;
        let stream_time = |view: &Bounds| behavior::stream_time(&firing, period, view, allowance);
        let one_loop = Timing::looping(period, options, self.most)?;
        let area = match framing::dictated(&self.first, options) {
            Some(area) => area,
            None => {
                let near = surroundings(core);
                let streaming =
                    allowance.advanced(&firing, &stream_time(&near)?.unwrap_or_default())?;
                framing::survey(&streaming, &one_loop, Some(&near), None, options, allowance)?
            }
        };
        let camera = framing::camera(&self.first, &area, options)?;
        self.area = framing::dictated(&self.first, options).is_none().then_some(area);
        if let Some(timing) = self.given.take() {
            return Ok((timing, camera));
        }
        let view = behavior::hull(&camera.seen(), core);
        let timing = match view.as_ref().map_or(Ok(None), stream_time)?.map(|time| time + onset) {
            Some(wait) if options.start.is_none() || wait.is_zero() => {
                self.first = allowance.advanced(&self.first, &wait)?;
                one_loop
            }
            Some(wait) => Timing::covering(wait + period, options, self.most)?,
            None => self.timing(&Behavior::Continues(None), false)?,
        };
        Ok((timing, camera))
    }
}

/// Bounds with room to watch spaceships leave them.
fn surroundings(bounds: &Bounds) -> Bounds {
    let grown = |rect: Rect| rect.grow(FLIGHT.max(rect.width.max(rect.height) / 10)).into();
    bounds.to_rect().map_or(bounds.clone(), grown)
}
