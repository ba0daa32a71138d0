//! Drawing frames that come one at a time.
//!
//! Only all the frames together tell what the picture should show. So unless the options decide
//! that, frames wait as patterns, which are small, until the last has come.

use std::path::Path;

use cellarium_core::{BigInt, Cancel, Lattice, Snapshot};

use crate::area::Area;
use crate::camera_motion::{CameraMotion, MovingCamera};
use crate::error::{Result, refuse};
use crate::figure::titled_alone;
use crate::output::{MAX_FRAMES, Reel, Target};
use crate::paint::Strip;
use crate::plan::{Allowance, LinePlanner, framing, route};
use crate::shoot::{Shoot, Summary, Take};
use crate::space_time::{Future, line_of};
use crate::stage::Subject;
use crate::{CameraMode, Options, Size};

/// The frame rate unless one is given.
const FPS: f64 = 12.5;
/// Frames stop waiting when their trees have this many nodes, which take about 100 MB.
const MAX_WAITING_NODES: usize = 1 << 22;
/// The camera follows frames that roam over this many times the largest one's side, and some cells
/// more. A fixed one would show little but space.
const ROAMING: (u8, u8) = (4, 64);

/// A file that is fed one frame at a time. It appears on [`finish`](Animation::finish).
///
/// The first frame fixes the picture's colors and lattice. The camera is fixed on all the frames,
/// unless the options say otherwise or they roam far. Under a line rule, a frame of one row is drawn
/// as the space-time diagram that starts from it.
pub struct Animation {
    options: Options,
    /// The file, until frames stop waiting.
    target: Option<Target>,
    waiting: Vec<(Snapshot, Option<String>)>,
    waiting_nodes: usize,
    extent: Option<Extent>,
    lattice: Option<Lattice>,
    shoot: Option<Shoot>,
}

/// The cells of some frames.
#[derive(Clone)]
struct Extent {
    all: Area,
    /// An area at the origin that is as wide and as tall as any one frame.
    largest: Area,
}

impl Animation {
    /// Begins the file. The options that say which generations to show do not apply.
    pub fn create(path: &Path, options: &Options) -> Result<Animation> {
        let has_steps = options.keyframes.iter().any(|keyframe| keyframe.step.is_some());
        if options.start.is_some()
            || options.generations.is_some()
            || options.step.is_some()
            || has_steps
        {
            refuse!(
                "an animation shows the frames that it is given; leave out start, generations and step"
            );
        }
        Ok(Animation {
            options: titled_alone(options)?,
            target: Some(Target::new(path, options)?),
            waiting: Vec::new(),
            waiting_nodes: 0,
            extent: None,
            lattice: None,
            shoot: None,
        })
    }

    /// Adds a frame. In a caption, `label` takes the place of the generation; a label on the first
    /// frame turns captions on.
    pub fn add(&mut self, frame: &Snapshot, label: Option<&str>) -> Result {
        let lattice = frame.automaton.rule().lattice();
        self.options.caption |= label.is_some() && self.lattice.is_none();
        let lattices = [*self.lattice.get_or_insert(lattice), lattice];
        if lattices[0] != lattices[1] {
            let [first, this] = lattices.map(|lattice| lattice.geometry().name);
            refuse!(
                "the frames of one animation must all have one lattice, but this one's is {this} \
                 and the first one's is {first}"
            );
        }
        let written = self.shoot.as_ref().map_or(0, |shoot| shoot.summary.frames);
        if written + self.waiting.len() as u64 == MAX_FRAMES {
            refuse!("an animation may have at most {MAX_FRAMES} frames");
        }
        let Some(target) = &self.target else { return self.write(frame, label) };
        if !self.waiting.is_empty() {
            target.check_holds_more()?;
        }

        let first = self.waiting.first().map_or(frame, |(first, _)| first);
        let is_framed =
            framing::dictated(first, &self.options).is_some() || line_of(first).is_some();
        let moves = matches!(self.options.camera, Some(CameraMode::Fit | CameraMode::Track));
        let waits = self.options.flies() || !(is_framed || moves);
        if waits {
            let extent = Extent::with(self.extent.clone(), frame.area());
            // A frame that would make the picture too large is refused now, not at the end.
            if !self.options.flies() {
                self.camera_on(first, extent.as_ref())?;
            }
            self.extent = extent;
        }
        self.waiting.push((frame.clone(), label.map(String::from)));
        self.waiting_nodes += frame.pattern.tree().size();
        if waits && self.waiting_nodes <= MAX_WAITING_NODES { Ok(()) } else { self.begin(false) }
    }

    /// Puts the file in place.
    pub fn finish(mut self) -> Result<Summary> {
        if self.target.is_some() {
            self.begin(true)?;
        }
        let Some(shoot) = self.shoot else { refuse!("the animation has already failed") };
        shoot.finish()
    }

    /// Opens the file, and writes the frames that wait. `is_whole` says that no more will come.
    fn begin(&mut self, is_whole: bool) -> Result {
        let (target, waiting) = (self.target.take(), std::mem::take(&mut self.waiting));
        let (Some(target), Some((first, _))) = (target, waiting.first()) else {
            refuse!("the animation has no frames; add one before finishing it")
        };
        let (mut camera, future) = self.camera(first, waiting.len() as u64, is_whole)?;
        let (options, size) = (&self.options, camera.current.size);
        if options.size.is_none() && options.viewport.is_none() && options.has_caption() {
            let labels = waiting.iter().filter_map(|(_, label)| label.as_deref());
            let width = labels.map(Strip::width_for).fold(size.width, u32::max);
            camera.resize(Size { width, ..size });
        }
        let take = Take::new(&first.automaton, camera, future, options.clone())?;
        let reel = Reel { fps: options.fps.unwrap_or(FPS), hold: options.hold.unwrap_or_default() };
        self.shoot = Some(Shoot::new(target, vec![take], None, reel, waiting.len() as u64)?);
        for (frame, label) in &waiting {
            Cancel::poll().inspect_err(|_| self.shoot = None)?;
            self.write(frame, label.as_deref())?;
        }
        Ok(())
    }

    fn write(&mut self, frame: &Snapshot, label: Option<&str>) -> Result {
        let Some(shoot) = &mut self.shoot else { refuse!("the animation has already failed") };
        let panel = shoot.takes[0].expose(frame, label, &frame.generation.clone().into())?;
        // Half a frame may have been written, so the file must never appear.
        shoot.write(&[panel]).inspect_err(|_| self.shoot = None)
    }

    /// The camera for some `frames`, which are all if `is_whole`.
    fn camera(
        &self,
        first: &Snapshot,
        frames: u64,
        is_whole: bool,
    ) -> Result<(MovingCamera, Option<Future>)> {
        let (options, mut allowance) = (&self.options, Allowance::new(&Default::default()));
        allowance.engine.cancel = Cancel::in_force();
        if options.flies() {
            let cells = self.extent.as_ref().map(|extent| extent.all.clone());
            let camera =
                MovingCamera::flying(route::flight(first, options, frames, cells, &allowance)?);
            return Ok((camera, route::future(first, &allowance)));
        } else if line_of(first).is_some() {
            let (camera, future) = LinePlanner::new(first, options, &allowance)?.unplanned()?;
            return Ok((camera, Some(future)));
        } else if self.extent.is_none() && !is_whole {
            return Ok((framing::unplanned(first, options)?, None));
        }
        let mut camera = self.camera_on(first, self.extent.as_ref())?;
        if !is_whole && options.camera.is_none() {
            // More is to come, and may lie anywhere.
            camera.motion = match options.cell_size {
                Some(_) => CameraMotion::Follow,
                None => framing::fit(&camera.current, options),
            };
        }
        Ok((camera, None))
    }

    /// The camera that shows some frames.
    fn camera_on(&self, first: &Snapshot, extent: Option<&Extent>) -> Result<MovingCamera> {
        let (options, lattice) = (&self.options, first.automaton.rule().lattice());
        let roams = |Extent { all, largest }: &&Extent| {
            all.side(lattice) > largest.side(lattice) * ROAMING.0 + ROAMING.1
        };
        let Some(Extent { largest, .. }) =
            extent.filter(roams).filter(|_| options.camera.is_none())
        else {
            let area = framing::with_margin(extent.map(|it| it.all.clone()), lattice, options);
            return Ok(MovingCamera::fixed(framing::camera(first, &area, options)?));
        };
        let start = first.area().unwrap_or_else(Area::origin);
        let halfway = |room: BigInt, used: BigInt| (used - room) / 2;
        let around_start = largest.shift(
            &(halfway(largest.width(), start.width()) + &start.left),
            &(halfway(largest.height(), start.height()) + &start.top),
        );
        let area = framing::with_margin(Some(around_start), lattice, options);
        Ok(MovingCamera::new(framing::camera(first, &area, options)?, CameraMotion::Follow))
    }
}

impl Extent {
    /// An extent with one more frame's cells, if it has any.
    fn with(known: Option<Extent>, cells: Option<Area>) -> Option<Extent> {
        let alone = cells.map(|all| Extent { largest: all.shift(&-&all.left, &-&all.top), all });
        let both = |a: Extent, b: Extent| Extent {
            all: a.all.union(b.all),
            largest: a.largest.union(b.largest),
        };
        known.into_iter().chain(alone).reduce(both)
    }
}
