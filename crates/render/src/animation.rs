//! Drawing a run, or frames that come one at a time.

use std::path::Path;

use cellarium_core::{BigInt, Cancel, Snapshot};
use cellarium_engine::World;
use serde::Serialize;

use crate::camera_motion::MovingCamera;
use crate::error::{Result, refuse};
use crate::output::{Encoder, MAX_FRAMES, Medium, Reel, Target};
use crate::paint::{Caption, Frame};
use crate::palette::Palette;
use crate::plan::{Allowance, LinePlanner, Plan, framing};
use crate::space_time::{Future, line_of};
use crate::stage::{Stage, Subject};
use crate::{Options, Size};

/// The frame rate of an [`Animation`] unless one is given.
const FPS: f64 = 12.5;

/// What was written.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// The number of frames drawn.
    pub frames: u64,
    /// The width of a frame in pixels.
    pub width: u32,
    /// The height of a frame in pixels, with its caption.
    pub height: u32,
    /// Whether the frame after the last would equal the first.
    pub loops: bool,
}

/// Draws `start` and what follows to `path`, in the format that its extension names.
/// `progress` is told the frames done and the frames in all.
pub fn render(
    start: &Snapshot,
    path: &Path,
    options: &Options,
    engine: &cellarium_engine::Options,
    progress: impl FnMut(u64, u64),
) -> Result<Summary> {
    let target = Target::new(path, options)?;
    let plan = Plan::new(start, options, target.medium(), &Allowance::new(engine))?;
    shoot(plan, target, options, engine, progress)
}

/// Carries out a plan.
pub(crate) fn shoot(
    plan: Plan,
    target: Target,
    options: &Options,
    engine: &cellarium_engine::Options,
    mut progress: impl FnMut(u64, u64),
) -> Result<Summary> {
    let Plan { first, mut generation, opening, lead, timing, camera, tiles_torus, future } = plan;
    let (frames, is_film) = (timing.shots * timing.tweens, target.medium() == Medium::Film);
    let fps = options.fps.unwrap_or(timing.fps());
    let mut shoot = Shoot::new(target, &first, camera, options, fps, frames)?;
    (shoot.stage.tiles_torus, shoot.summary.loops) = (tiles_torus, timing.loops);
    shoot.future = future;
    if frames == 1 && lead == 0 {
        let frame = shoot.expose(&first, None, &generation)?;
        shoot.write(&frame)?;
        return shoot.finish();
    }

    let mut world = World::new(&opening, engine)?;
    for _ in 0..lead {
        shoot.stage.expose(&world, &shoot.camera.aim(&world));
        timing.run(&mut world, 1)?;
    }
    let step = BigInt::from(timing.step.clone()) * if timing.is_backward { -1 } else { 1 };
    let mut first_field = None;
    for number in 0..frames {
        if number > 0 && number % timing.tweens == 0 {
            timing.run(&mut world, 1)?;
            generation += &step;
        }
        engine.cancel.check()?;
        let frame = shoot.expose(&world, None, &generation)?;
        let field = &frame.field;
        // A film that ends as it began would show that frame twice each time around.
        if is_film && number + 1 == frames && !timing.loops && first_field.as_ref() == Some(field) {
            shoot.summary.loops = true;
            break;
        }
        first_field.get_or_insert_with(|| field.clone());
        if let Err(error) = shoot.write(&frame) {
            // Ctrl-C stops ffmpeg too, and that is no failure to report.
            engine.cancel.check()?;
            return Err(error);
        }
        progress(number + 1, frames);
    }
    shoot.finish()
}

/// A file in the making, with the camera and the stage that give its frames.
struct Shoot {
    camera: MovingCamera,
    stage: Stage,
    /// For a line, what makes a space-time diagram of each frame.
    future: Option<Future>,
    encoder: Box<dyn Encoder>,
    has_caption: bool,
    summary: Summary,
}

impl Shoot {
    fn new(
        target: Target,
        first: &Snapshot,
        camera: MovingCamera,
        options: &Options,
        fps: f64,
        frames: u64,
    ) -> Result<Shoot> {
        let palette = Palette::new(&first.automaton, options, camera.zooms())?;
        let Size { width, mut height } = camera.current.size;
        height += if options.caption { Caption::HEIGHT } else { 0 };
        let reel = Reel { size: Size { width, height }, fps, palette: palette.clone() };
        Ok(Shoot {
            camera,
            stage: Stage::new(palette),
            future: None,
            encoder: target.open(reel, frames)?,
            has_caption: options.caption,
            summary: Summary { width, height, ..Summary::default() },
        })
    }

    /// The next frame. The caption of a space-time diagram is about its bottom row.
    fn expose(
        &mut self,
        subject: &impl Subject,
        label: Option<&str>,
        generation: &BigInt,
    ) -> Result<Frame> {
        let (camera, width) = (self.camera.aim(subject), self.summary.width);
        if let Some(future) = &self.future {
            let top = Snapshot::new(subject.automaton().clone(), subject.pattern());
            let top = top.at(generation.magnitude().clone());
            if let Some((diagram, bottom)) = future.of(&top, &camera)? {
                let caption = || {
                    Caption::new(width, label, &bottom.signed_generation(), &bottom.population())
                };
                let field = self.stage.expose(&diagram, &camera);
                return Ok(Frame { field, caption: self.has_caption.then(caption) });
            }
        }
        let caption = || Caption::new(width, label, generation, &subject.population());
        let field = self.stage.expose(subject, &camera);
        Ok(Frame { field, caption: self.has_caption.then(caption) })
    }

    fn write(&mut self, frame: &Frame) -> Result {
        self.encoder.frame(frame)?;
        self.summary.frames += 1;
        Ok(())
    }

    fn finish(self) -> Result<Summary> {
        self.encoder.finish()?;
        Ok(self.summary)
    }
}

/// A file that is fed one frame at a time. It appears on [`finish`](Animation::finish).
///
/// The first frame fixes the picture's size, colors and lattice. With a viewport or on a finite
/// grid the camera is fixed; otherwise it fits each frame, unless the options say how it moves.
/// Under a line rule, a frame of one row is drawn as the space-time diagram that starts from it.
pub struct Animation {
    options: Options,
    target: Option<Target>,
    shoot: Option<Shoot>,
}

impl Animation {
    /// Begins the file. The options that say which generations to show do not apply.
    pub fn create(path: &Path, options: &Options) -> Result<Animation> {
        if options.start.is_some() || options.generations.is_some() || options.step.is_some() {
            refuse!(
                "an animation shows the frames that it is given; leave out start, generations and step"
            );
        }
        let target = Some(Target::new(path, options)?);
        Ok(Animation { options: options.clone(), target, shoot: None })
    }

    /// Adds a frame. In a caption, `label` takes the place of the generation; a label on the first
    /// frame turns captions on.
    pub fn add(&mut self, frame: &Snapshot, label: Option<&str>) -> Result {
        if let Some(target) = self.target.take() {
            self.options.caption |= label.is_some();
            let (options, fps) = (&self.options, self.options.fps.unwrap_or(FPS));
            let (camera, future) = if line_of(frame).is_some() {
                let mut allowance = Allowance::new(&Default::default());
                allowance.engine.cancel = Cancel::in_force();
                let (camera, future) = LinePlanner::new(frame, options, &allowance)?.unplanned()?;
                (camera, Some(future))
            } else {
                (framing::unplanned(frame, options)?, None)
            };
            self.shoot =
                Some(Shoot { future, ..Shoot::new(target, frame, camera, options, fps, 1)? });
        }
        let Some(shoot) = &mut self.shoot else { refuse!("the animation has already failed") };
        let lattices = [shoot.camera.current.lens.lattice, frame.automaton.rule().lattice()];
        if lattices[0] != lattices[1] {
            let [first, this] = lattices.map(|lattice| lattice.geometry().name);
            refuse!(
                "the frames of one animation must all have one lattice, but this one's is {this} \
                 and the first one's is {first}"
            );
        }
        if shoot.summary.frames == MAX_FRAMES {
            refuse!("an animation may have at most {MAX_FRAMES} frames");
        }
        let frame = shoot.expose(frame, label, &frame.generation.clone().into())?;
        let written = shoot.write(&frame);
        // Half a frame may have been written, so the file must never appear.
        written.inspect_err(|_| self.shoot = None)
    }

    /// Puts the file in place.
    pub fn finish(self) -> Result<Summary> {
        match (self.shoot, self.target) {
            (Some(shoot), _) => shoot.finish(),
            (None, Some(_)) => refuse!("the animation has no frames; add one before finishing it"),
            (None, None) => refuse!("the animation has already failed"),
        }
    }
}
