//! Drawing one run, or several in step as the panels of a figure.

use std::path::Path;

use cellarium_core::{BigUint, Snapshot};
use num_integer::Integer;
use num_traits::{One, Zero};

use crate::area::Area;
use crate::camera_motion::MovingCamera;
use crate::error::{Result, refuse};
use crate::output::{Medium, Target};
use crate::plan::{Allowance, Plan, Timing, framing};
use crate::sheet::Layout;
use crate::shoot::{Summary, shoot};
use crate::{Options, Size};

/// The most panels in a figure.
const MAX_PANELS: usize = 1000;
/// By default the panels of a row share this many pixels, within the limits for each.
const ROW_WIDTH: u32 = 1000;
const PANEL_SIDES: (u32, u32) = (150, 400);
/// More panels than this get one thread each.
const THREADED_PANELS: usize = 8;
/// A panel may show more than the picture of a gun alone, so its streams get this many times as long
/// to cross it.
const STREAM_TIME: u8 = 4;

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
    let plan =
        Plan::new(start, &titled_alone(options)?, target.medium(), None, &Allowance::new(engine))?;
    shoot(&[plan], None, target, engine, progress)
}

/// Draws some named patterns side by side and in step. One alone is drawn as [`render`] does.
pub fn render_panels(
    panels: &[(String, Snapshot)],
    path: &Path,
    options: &Options,
    engine: &cellarium_engine::Options,
    progress: impl FnMut(u64, u64),
) -> Result<Summary> {
    match panels {
        [(_, only)] => return render(only, path, options, engine, progress),
        _ if (2..=MAX_PANELS).contains(&panels.len()) => {}
        _ => refuse!("a figure has from 1 to {MAX_PANELS} panels, not {}", panels.len()),
    }
    let target = Target::new(path, options)?;
    let engine = &if panels.len() > THREADED_PANELS { engine.per_thread() } else { engine.clone() };
    let (count, given) = (panels.len() as u32, options.columns.filter(|_| !options.filmstrip));
    let columns = given.unwrap_or_else(|| default_columns(panels)).min(count);
    let figure = Figure {
        panels,
        titles: titles(panels, &options.title)?,
        options: Options {
            size: options.size.map(|size| Layout::tile_within(size, count, columns)).transpose()?,
            panel_side: Some((ROW_WIDTH / columns).clamp(PANEL_SIDES.0, PANEL_SIDES.1)),
            ..options.clone()
        },
        medium: target.medium(),
        allowance: Allowance::new(engine),
    };
    let mut plans = figure.plan_in_step()?;
    share_views(&mut plans)?;

    let sizes = || plans.iter().map(|plan| plan.camera.current.size);
    let (width, height) =
        sizes().fold((1, 1), |(x, y), size| (size.width.max(x), size.height.max(y)));
    plans.iter_mut().for_each(|plan| plan.camera.resize(Size { width, height }));
    let tile = Size { width, height: height + plans[0].options.strips() };
    let advice = "lower --cell-size, or give a --size";
    let mut layout = Layout::new(tile, count.into(), columns.into(), advice)?;
    layout.size = options.size.unwrap_or(layout.size);
    shoot(&plans, Some(layout), target, engine, progress)
}

/// The options of a picture that has one panel.
pub(crate) fn titled_alone(options: &Options) -> Result<Options> {
    let mut options = options.clone();
    if options.title.len() > 1 {
        refuse!("there are {} titles for one picture; give --title once", options.title.len());
    }
    options.title.retain(|title| !title.is_empty());
    Ok(options)
}

/// The titles that were `given`, or else names and rules, as far as it takes to tell panels apart.
fn titles(panels: &[(String, Snapshot)], given: &[String]) -> Result<Vec<String>> {
    match given {
        [] => {}
        [only] if only.is_empty() => return Ok(Vec::new()),
        _ if given.len() == panels.len() => return Ok(given.into()),
        _ => refuse!(
            "there are {} panels, and titles for {}; give --title for each, or one empty title for none",
            panels.len(),
            given.len()
        ),
    }
    let title = |(name, start): &(String, Snapshot)| {
        let namesakes = || panels.iter().filter(|(other, _)| other == name);
        let grid = |start: &Snapshot| {
            start.automaton.to_string().replacen(start.automaton.rule().name(), "", 1)
        };
        let rule = match namesakes().all(|(_, other)| grid(other) == grid(start)) {
            true => start.automaton.rule().name().into(),
            false => start.automaton.to_string(),
        };
        match namesakes().any(|(_, other)| other.automaton != start.automaton) {
            true if namesakes().count() == panels.len() => rule,
            true => format!("{name} in {rule}"),
            false => name.clone(),
        }
    };
    Ok(panels.iter().map(title).collect())
}

/// A row for each pattern if there are several under several rules, and otherwise a wide block.
fn default_columns(panels: &[(String, Snapshot)]) -> u32 {
    let count = panels.len();
    let columns = match panels.iter().take_while(|(name, _)| *name == panels[0].0).count() {
        rules if (2..count).contains(&rules) => rules,
        _ if count <= 3 => count,
        _ => count.div_ceil(count.isqrt()),
    };
    columns as u32
}

/// Gives one view to the panels that start with the same cells, so that they can be compared.
fn share_views(plans: &mut [Plan]) -> Result {
    let are_alike = |a: &Plan, b: &Plan| {
        let lattices = [a, b].map(|plan| plan.first.automaton.rule().lattice());
        a.area.is_some() && b.area.is_some() && lattices[0] == lattices[1] && a.start == b.start
    };
    for alike in plans.chunk_by_mut(are_alike) {
        let Some(all) = alike.iter().filter_map(|plan| plan.area.clone()).reduce(Area::union)
        else {
            continue;
        };
        for plan in alike {
            plan.camera = MovingCamera::fixed(framing::camera(&plan.first, &all, &plan.options)?);
        }
    }
    Ok(())
}

struct Figure<'a> {
    panels: &'a [(String, Snapshot)],
    /// One for each panel, or none.
    titles: Vec<String>,
    /// Those of each panel.
    options: Options,
    medium: Medium,
    allowance: Allowance,
}

impl Figure<'_> {
    /// The plan of each panel, after `delay` more generations and with this timing, if there is one.
    fn plan(&self, delay: &BigUint, timing: Option<&Timing>) -> Result<Vec<Plan>> {
        let plan = |(index, (_, start)): (usize, &(String, Snapshot))| {
            let mut options = self.options.clone();
            options.title = self.titles.get(index).cloned().into_iter().collect();
            if !delay.is_zero() {
                options.start = Some((options.start() + delay).into());
            }
            Plan::new(start, &options, self.medium, timing.cloned(), &self.allowance)
        };
        self.panels.iter().enumerate().map(plan).collect()
    }

    /// Plans with one timing: a loop of all if they have one, and otherwise as long as the longest.
    fn plan_in_step(&self) -> Result<Vec<Plan>> {
        let (options, alone) = (&self.options, self.plan(&BigUint::ZERO, None)?);
        if self.medium == Medium::Still || options.generations.is_some() {
            return Ok(alone);
        } else if options.flies() {
            return self.plan(&BigUint::ZERO, Some(&alone[0].timing));
        }
        let most = self.allowance.most_frames(self.medium);
        let starts = self.panels.iter().map(|(_, start)| &start.generation + options.start());
        // A gun's loop begins late.
        let delays: Vec<_> =
            alone.iter().zip(starts).map(|(plan, start)| &plan.first.generation - start).collect();
        let spans = || alone.iter().map(|plan| plan.timing.generations(0..plan.timing.shots));
        let period = spans().fold(BigUint::one(), |period, span| period.lcm(&span));
        let all_loop = alone.iter().all(|plan| plan.timing.loops);
        if all_loop && (period <= most.into() || spans().any(|span| span == period)) {
            let mut timing = Timing::looping(&period, options, most)?;
            let delay = delays.into_iter().max().unwrap_or_default() * STREAM_TIME;
            if !delay.is_zero() {
                // Whether the streams have crossed shows when one more frame equals the first.
                timing.shots += u64::from(self.medium == Medium::Film);
                timing.loops = false;
            }
            return self.plan(&delay, Some(&timing));
        }
        let least = BigUint::from(if all_loop { most / 4 } else { 1 });
        let span =
            spans().zip(delays).map(|(span, delay)| span + delay - 1u8).fold(least, BigUint::max);
        self.plan(&BigUint::ZERO, Some(&Timing::covering(span, options, most)?))
    }
}
