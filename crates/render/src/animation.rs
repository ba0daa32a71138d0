//! Drawing a run, or frames that come one at a time.

use std::path::Path;

use cellarium_core::{BigUint, Snapshot};
use cellarium_engine::World;
use serde::Serialize;

use crate::camera_motion::MovingCamera;
use crate::error::{Result, refuse};
use crate::output::{Encoder, MAX_FRAMES, Medium, Reel, Target};
use crate::paint::{Caption, Frame};
use crate::palette::Palette;
use crate::plan::{Allowance, Plan, framing};
use crate::stage::{Field, Stage, Subject};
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
    let Plan { first, opening, lead, timing, camera, tiles_torus } = plan;
    let (frames, is_film) = (timing.shots * timing.tweens, target.medium() == Medium::Film);
    let fps = options.fps.unwrap_or(timing.fps());
    let mut shoot = Shoot::new(target, &first, camera, options, fps, frames)?;
    (shoot.stage.tiles_torus, shoot.summary.loops) = (tiles_torus, timing.loops);
    if frames == 1 && lead == 0 {
        let field = shoot.expose(&first);
        shoot.write(field, None, &first.generation, || first.pattern.population())?;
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
        if let Err(error) = shoot.write(field, None, &generation, || world.population()) {
            // Ctrl-C stops ffmpeg too, and that is no failure to report.
            engine.cancel.check()?;
            return Err(error);
        }
        progress(frame + 1, frames);
    }
    shoot.finish()
}

/// A file in the making, with the camera and the stage that give its frames.
struct Shoot {
    camera: MovingCamera,
    stage: Stage,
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
            encoder: target.open(reel, frames)?,
            has_caption: options.caption,
            summary: Summary { width, height, ..Summary::default() },
        })
    }

    fn expose(&mut self, subject: &impl Subject) -> Field {
        let camera = self.camera.aim(subject);
        self.stage.expose(subject, &camera)
    }

    fn write(
        &mut self,
        field: Field,
        label: Option<&str>,
        generation: &BigUint,
        population: impl FnOnce() -> BigUint,
    ) -> Result {
        let caption = || Caption::new(self.summary.width, label, generation, &population());
        self.encoder.frame(&Frame { field, caption: self.has_caption.then(caption) })?;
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
            let camera = framing::unplanned(frame, options)?;
            self.shoot = Some(Shoot::new(target, frame, camera, options, fps, 1)?);
        }
        let Some(shoot) = &mut self.shoot else { refuse!("the animation has already failed") };
        if frame.automaton.rule().lattice() != shoot.camera.current.lens.lattice {
            refuse!("the frames of one animation must all be square or all be hexagonal");
        }
        if shoot.summary.frames == MAX_FRAMES {
            refuse!("an animation may have at most {MAX_FRAMES} frames");
        }
        let field = shoot.expose(frame);
        let written = shoot.write(field, label, &frame.generation, || frame.pattern.population());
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
