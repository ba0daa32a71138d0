//! Drawing a run, or frames that come one at a time.

use std::path::Path;

use cellarium_core::{BigUint, Snapshot};
use cellarium_engine::World;
use serde::Serialize;

use crate::camera_motion::MovingCamera;
use crate::error::refuse;
use crate::output::{Encoder, MAX_FRAMES, Medium, Reel, Target};
use crate::paint::{Caption, Frame};
use crate::palette::Palette;
use crate::plan::{Allowance, Plan, framing};
use crate::stage::{Field, Stage, Subject};
use crate::{CameraMode, Error, Options, Size};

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
) -> Result<Summary, Error> {
    let target = Target::new(path, options)?;
    let plan = Plan::new(start, options, target.medium(), &Allowance::default(), engine)?;
    shoot(plan, target, options, engine, progress)
}

/// Carries out a plan.
pub(crate) fn shoot(
    plan: Plan,
    target: Target,
    options: &Options,
    engine: &cellarium_engine::Options,
    mut progress: impl FnMut(u64, u64),
) -> Result<Summary, Error> {
    let Plan { first, opening, lead, opening_frame, timing, moving_camera, tiles_torus } = plan;
    let (frames, is_film) = (timing.frames(), target.medium() == Medium::Film);
    let fps = options.fps.unwrap_or(timing.fps());
    let mut shoot = Shoot::new(target, &first, moving_camera, options, fps, frames)?;
    (shoot.stage.tiles_torus, shoot.next, shoot.summary.loops) =
        (tiles_torus, opening_frame, timing.loops);
    if frames == 1 && lead == 0 {
        let field = shoot.expose(&first);
        shoot.write(field, &first, &first.generation, None)?;
        return shoot.finish();
    }

    let mut world = World::new(&opening, engine)?;
    for _ in 0..lead {
        shoot.expose(&world);
        world.advance(&timing.step)?;
    }
    let (mut generation, mut first_field) = (first.generation, None);
    for frame in 0..frames {
        if frame > 0 && frame % timing.tweens == 0 {
            world.advance(&timing.step)?;
            generation += &timing.step;
        }
        engine.cancel.check()?;
        let field = shoot.expose(&world);
        // A film that ends as it began would show that frame twice each time around.
        if is_film && frame + 1 == frames && !timing.loops && first_field.as_ref() == Some(&field) {
            shoot.summary.loops = true;
            break;
        }
        first_field.get_or_insert_with(|| field.clone());
        shoot.write(field, &world, &generation, None).map_err(|error| {
            match engine.cancel.check() {
                // Ctrl-C reaches ffmpeg too.
                Err(canceled) => canceled.into(),
                Ok(()) => error,
            }
        })?;
        progress(frame + 1, frames);
    }
    shoot.finish()
}

/// A camera, a stage and an open file.
struct Shoot {
    moving_camera: MovingCamera,
    stage: Stage,
    encoder: Box<dyn Encoder>,
    has_caption: bool,
    /// The moving_camera's number for the next frame.
    next: i64,
    summary: Summary,
}

impl Shoot {
    fn new(
        target: Target,
        first: &Snapshot,
        moving_camera: MovingCamera,
        options: &Options,
        fps: f64,
        frames: u64,
    ) -> Result<Shoot, Error> {
        let palette = Palette::new(&first.automaton, options, moving_camera.zooms())?;
        let Size { width, mut height } = moving_camera.camera.size;
        height += if options.caption { Caption::HEIGHT } else { 0 };
        let reel = Reel { size: Size { width, height }, fps, palette: palette.clone() };
        Ok(Shoot {
            moving_camera,
            stage: Stage::new(palette),
            encoder: target.open(reel, frames)?,
            has_caption: options.caption,
            next: 0,
            summary: Summary { width, height, ..Summary::default() },
        })
    }

    fn expose(&mut self, subject: &impl Subject) -> Field {
        let camera = self.moving_camera.aim(self.next, subject);
        self.next += 1;
        self.stage.expose(subject, &camera)
    }

    fn write(
        &mut self,
        field: Field,
        subject: &impl Subject,
        generation: &BigUint,
        label: Option<&str>,
    ) -> Result<(), Error> {
        let caption = || Caption::new(self.summary.width, label, generation, &subject.population());
        self.encoder.frame(&Frame { field, caption: self.has_caption.then(caption) })?;
        self.summary.frames += 1;
        Ok(())
    }

    fn finish(self) -> Result<Summary, Error> {
        self.encoder.finish()?;
        Ok(self.summary)
    }
}

/// A file that is fed one frame at a time. It appears on [`finish`](Animation::finish).
///
/// The first frame fixes the picture's size, colors and lattice. With a viewport or on a finite
/// grid the camera is fixed; otherwise it fits each frame, unless the options say how it moves.
pub struct Animation {
    options: Options,
    target: Option<Target>,
    shoot: Option<Shoot>,
}

impl Animation {
    /// Begins the file. The options that say which generations to show do not apply.
    pub fn create(path: &Path, options: &Options) -> Result<Animation, Error> {
        if options.start.is_some() || options.generations.is_some() || options.step.is_some() {
            refuse!(
                "an animation shows the frames that it is given; leave out start, generations and step"
            );
        }
        Ok(Animation {
            options: options.clone(),
            target: Some(Target::new(path, options)?),
            shoot: None,
        })
    }

    /// Adds a frame. In a caption, `label` takes the place of the generation; a label on the first
    /// frame turns captions on.
    pub fn add(&mut self, frame: &Snapshot, label: Option<&str>) -> Result<(), Error> {
        if let Some(target) = self.target.take() {
            self.options.caption |= label.is_some();
            let (options, fps) = (&self.options, self.options.fps.unwrap_or(FPS));
            let moving_camera = match (options.camera, framing::dictated(frame, options)) {
                (None | Some(CameraMode::Fixed), Some(area)) => {
                    MovingCamera::fixed(framing::camera(frame, &area, options)?)
                }
                (Some(CameraMode::Fixed), None) => MovingCamera::fixed(framing::camera(
                    frame,
                    &framing::roomy(frame, options),
                    options,
                )?),
                (mode, _) => {
                    MovingCamera::following(frame, options, mode == Some(CameraMode::Track))?
                }
            };
            self.shoot = Some(Shoot::new(target, frame, moving_camera, options, fps, 1)?);
        }
        let Some(shoot) = &mut self.shoot else { refuse!("the animation has already failed") };
        if frame.automaton.rule().lattice() != shoot.moving_camera.camera.lens.lattice {
            refuse!("the frames of one animation must all be square or all be hexagonal");
        }
        if shoot.summary.frames == MAX_FRAMES {
            refuse!("an animation may have at most {MAX_FRAMES} frames");
        }
        let field = shoot.expose(frame);
        let written = shoot.write(field, frame, &frame.generation, label);
        // Half a frame may have been written, so the file must never appear.
        written.inspect_err(|_| self.shoot = None)
    }

    /// Puts the file in place.
    pub fn finish(self) -> Result<Summary, Error> {
        match (self.shoot, self.target) {
            (Some(shoot), _) => shoot.finish(),
            (None, Some(_)) => refuse!("the animation has no frames; add one before finishing it"),
            (None, None) => refuse!("the animation has already failed"),
        }
    }
}
