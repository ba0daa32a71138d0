//! Carrying out plans: running their worlds, and writing what their cameras see.

use cellarium_core::{Automaton, BigInt, BigUint, Snapshot};
use cellarium_engine::World;
use serde::Serialize;

use crate::camera::Camera;
use crate::camera_motion::{CameraMotion, MovingCamera};
use crate::error::Result;
use crate::options::Hold;
use crate::output::{Encoder, Medium, Reel, Target};
use crate::paint::marks::Mark;
use crate::paint::{Panel, Strip};
use crate::palette::Palette;
use crate::plan::{Plan, Timing};
use crate::sheet::{Layout, Sheet};
use crate::space_time::Future;
use crate::stage::{Stage, Subject};
use crate::{Options, Size, text};

/// In a film that does not loop, time to take in how it begins and how it ends.
const DEFAULT_HOLD: Hold = Hold { first: 1.0, last: 2.0 };
/// A run of a given length is tried beforehand, to see if it loops, if it has at most this many
/// generations a frame or this many in all, or this many times its cells. Any longer, and that would take much of the time.
const TRIED_STEP: u32 = 4;
const TRIED_GENERATIONS: u32 = 2000;
const TRIED_WORK: u32 = 10_000_000;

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

/// The camera and the stage that give one panel its frames.
pub(crate) struct Take {
    camera: MovingCamera,
    stage: Stage,
    /// For a line, what makes a space-time diagram of each frame.
    future: Option<Future>,
    options: Options,
}

impl Take {
    pub(crate) fn new(
        automaton: &Automaton,
        camera: MovingCamera,
        future: Option<Future>,
        options: Options,
    ) -> Result<Take> {
        let stage = Stage::new(Palette::new(automaton, &options, camera.scales())?);
        Ok(Take { camera, stage, future, options })
    }

    fn of(plan: &Plan) -> Result<Take> {
        let Plan { first, camera, future, options, .. } = plan;
        let mut take =
            Take::new(&first.automaton, camera.clone(), future.clone(), options.clone())?;
        take.stage.tiles_torus = plan.tiles_torus;
        Ok(take)
    }

    pub(crate) fn size(&self) -> Size {
        let size = self.camera.current.size;
        Size { height: size.height + self.options.strips(), ..size }
    }

    /// The next frame. In its caption, `label` takes the place of the generation. The caption of a
    /// space-time diagram is about its bottom row.
    pub(crate) fn expose(
        &mut self,
        subject: &impl Subject,
        label: Option<&str>,
        generation: &BigInt,
    ) -> Result<Panel> {
        let camera = self.camera.aim(subject);
        if let Some(future) = &self.future {
            let top = Snapshot::new(subject.automaton().clone(), subject.pattern());
            let top = top.at(generation.magnitude().clone());
            if let Some((diagram, bottom)) = future.of(&top, &camera)? {
                let caption =
                    self.caption(label, &bottom.signed_generation(), || bottom.population());
                return Ok(self.panel(&diagram, &camera, caption));
            }
        }
        let caption = self.caption(label, generation, || subject.population());
        Ok(self.panel(subject, &camera, caption))
    }

    fn panel(&mut self, subject: &impl Subject, camera: &Camera, caption: Option<Strip>) -> Panel {
        let title = self.options.title.first().map(|it| Strip::centered(camera.size.width, it));
        // The last view of a gliding camera is its first, so marks glide along with it.
        let mark = |annotation| Mark::of(annotation, &self.camera.current);
        let marks = self.options.annotations().iter().filter_map(mark).collect();
        Panel { title, field: self.stage.expose(subject, camera), marks, caption }
    }

    fn caption(
        &self,
        label: Option<&str>,
        generation: &BigInt,
        population: impl Fn() -> BigUint,
    ) -> Option<Strip> {
        let width = self.camera.current.size.width;
        let Some(words) = self.options.caption_text.as_deref() else {
            return self
                .options
                .caption
                .then(|| Strip::counts(width, label, generation, &population()));
        };
        let mut words =
            label.unwrap_or(words).replace("{generation}", &text::signed_count(generation));
        if words.contains("{population}") {
            words = words.replace("{population}", &text::count(&population()));
        }
        Some(Strip::centered(width, &words))
    }
}

/// A file in the making.
pub(crate) struct Shoot {
    pub(crate) takes: Vec<Take>,
    encoder: Box<dyn Encoder>,
    pub(crate) summary: Summary,
}

impl Shoot {
    /// Begins to write at least `frames` frames. Several takes have a `layout`.
    pub(crate) fn new(
        target: Target,
        takes: Vec<Take>,
        layout: Option<Layout>,
        reel: Reel,
        frames: u64,
    ) -> Result<Shoot> {
        let palette = |take: &Take| take.stage.palette.clone();
        let sheet = match layout {
            Some(layout) => Sheet::of_panels(layout, takes.iter().map(palette).collect()),
            None => Sheet::single(takes[0].size(), palette(&takes[0])),
        };
        let Size { width, height } = sheet.size;
        let summary = Summary { width, height, ..Summary::default() };
        Ok(Shoot { takes, encoder: target.open(sheet, reel, frames)?, summary })
    }

    pub(crate) fn write(&mut self, frame: &[Panel]) -> Result {
        self.encoder.frame(frame)?;
        self.summary.frames += 1;
        Ok(())
    }

    pub(crate) fn finish(self) -> Result<Summary> {
        self.encoder.finish()?;
        Ok(self.summary)
    }
}

/// Carries out the plan of each panel. They all have one timing.
pub(crate) fn shoot(
    plans: &[Plan],
    layout: Option<Layout>,
    target: Target,
    engine: &cellarium_engine::Options,
    mut progress: impl FnMut(u64, u64),
) -> Result<Summary> {
    let Plan { timing, options, .. } = &plans[0];
    let (frames, is_film) = (timing.shots * timing.tweens, target.medium() == Medium::Film);
    let hold = match options.hold {
        None if target.repeats() && !will_loop(plans, engine)? => DEFAULT_HOLD,
        given => given.unwrap_or_default(),
    };
    let reel = Reel { fps: options.fps.unwrap_or(timing.fps()), hold };
    let takes = plans.iter().map(Take::of).collect::<Result<_>>()?;
    let mut shoot = Shoot::new(target, takes, layout, reel, frames)?;
    shoot.summary.loops = timing.loops;
    if frames == 1 && plans.iter().all(|plan| plan.lead == 0) {
        let expose =
            |(take, plan): (&mut Take, &Plan)| take.expose(&plan.first, None, &plan.generation);
        let frame = shoot.takes.iter_mut().zip(plans).map(expose).collect::<Result<Vec<_>>>()?;
        shoot.write(&frame)?;
        return shoot.finish();
    }

    let open = |(take, plan)| open(take, plan, engine);
    let mut worlds = shoot.takes.iter_mut().zip(plans).map(open).collect::<Result<Vec<_>>>()?;
    let (mut elapsed, mut first_fields) = (BigInt::ZERO, Vec::new());
    for number in 0..frames {
        let shot = number / timing.tweens;
        if number > 0 && number % timing.tweens == 0 {
            let step = timing.generations(shot - 1..shot);
            worlds.iter_mut().try_for_each(|world| timing.run(world, &step))?;
            elapsed += BigInt::from(step) * if timing.is_backward { -1 } else { 1 };
        }
        engine.cancel.check()?;
        let mut frame = Vec::new();
        for ((take, world), plan) in shoot.takes.iter_mut().zip(&worlds).zip(plans) {
            frame.push(take.expose(world, None, &(&plan.generation + &elapsed))?);
        }
        let fields = frame.iter().map(|panel| &panel.field);
        if number == 0 {
            first_fields = fields.cloned().collect();
        } else if is_film && number + 1 == frames && !timing.loops && fields.eq(&first_fields) {
            // A film that ends as it began would show that frame twice each time around.
            shoot.summary.loops = true;
            break;
        }
        if let Err(error) = shoot.write(&frame) {
            // Ctrl-C stops ffmpeg too, and that is no failure to report.
            engine.cancel.check()?;
            return Err(error);
        }
        progress(number + 1, frames);
    }
    shoot.finish()
}

/// The world of a plan's first frame, once the stage has seen what leads up to that.
fn open(take: &mut Take, plan: &Plan, engine: &cellarium_engine::Options) -> Result<World> {
    let mut world = World::new(&plan.opening, engine)?;
    for _ in 0..plan.lead {
        take.stage.expose(&world, &take.camera.aim(&world));
        plan.timing.run(&mut world, &plan.timing.step)?;
    }
    Ok(world)
}

/// Whether a film is known to loop, or is soon seen to end as it began.
fn will_loop(plans: &[Plan], engine: &cellarium_engine::Options) -> Result<bool> {
    let timing @ Timing { shots, step, loops, .. } = &plans[0].timing;
    let span = timing.generations(0..shots - 1);
    let cells = plans.iter().map(|plan| plan.first.population()).sum::<BigUint>();
    let is_quick = *step <= TRIED_STEP.into()
        || span <= TRIED_GENERATIONS.into()
        || cells * &span <= TRIED_WORK.into();
    let is_given = plans.len() > 1 || plans[0].options.generations.is_some();
    if *loops || *shots == 1 || !is_quick || !is_given {
        return Ok(*loops || *shots == 1);
    }
    for plan in plans {
        if !matches!(plan.camera.motion, CameraMotion::Fixed | CameraMotion::Glide(_)) {
            return Ok(false);
        }
        let mut world = World::new(&plan.first, engine)?;
        timing.run(&mut world, &span)?;
        // A zoomed-out frame takes long to draw, so the population is asked first.
        if plan.camera.current.lens.zoom.level() > 0
            && world.population() != plan.first.population()
        {
            return Ok(false);
        }
        let (mut first, mut last) = (Take::of(plan)?, Take::of(plan)?);
        last.camera.frame += *shots as i64 - 1;
        let end = last.expose(&world, None, &world.generation().into())?;
        if end.field != first.expose(&plan.first, None, &plan.generation)?.field {
            return Ok(false);
        }
    }
    Ok(true)
}
