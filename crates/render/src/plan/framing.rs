//! What to show, and how large.

use cellarium_core::lattice::Outline;
use cellarium_core::{BigInt, BigUint, Bounds, Lattice, Snapshot};
use cellarium_engine::World;
use num_integer::Integer;

use super::behavior::Allowance;
use super::timing::Timing;
use crate::area::{Area, column, columns_per_row};
use crate::camera::{Camera, near};
use crate::camera_motion::{CameraMotion, Drift, Fit, MovingCamera};
use crate::error::{Result, refuse};
use crate::lens::{Lens, Zoom};
use crate::options::MAX_CELL_SIZE;
use crate::output::{MAX_PIXELS, check_size};
use crate::paint::Strip;
use crate::palette::ruled_from;
use crate::stage::Subject;
use crate::{CameraMode, Options, Size};

/// The default scales: a side of the picture and the widest cell that it may have, in pixels.
/// Whichever pair gives the largest cells is used.
const SCALES: [(u32, u32); 3] = [(480, 24), (800, 10), (1280, 1)];
/// The same for each frame of a filmstrip.
const STRIP_SCALES: [(u32, u32); 2] = [(180, 16), (400, 4)];
/// The widest cell of a panel, in pixels.
const PANEL_CELL: u32 = 16;
/// Where the margin is ours to choose, cells are whole pixels if they are at least this share of the
/// size that would fill the picture.
const NEARLY_FULL: f64 = 0.85;
/// A finite grid up to this many cells on a side is shown whole, however little is on it.
const SMALL_GRID: u32 = 400;
/// The fewest cells of room around a pattern whose future is unknown.
const ROOM: u32 = 18;
/// The most generations whose extent is measured.
pub(super) const SAMPLES: u64 = 1200;

/// The area that the options or a finite grid dictate, margin included.
pub(crate) fn dictated(start: &Snapshot, options: &Options) -> Option<Area> {
    let whole_grid = || {
        let size = start.automaton.topology().size();
        let side = size.width?.max(size.height?);
        let used = start.pattern.bounds().map_or(BigUint::ZERO, |used| used.width.max(used.height));
        (side <= SMALL_GRID || used * 4u8 > side.into()).then(|| size.rect().into())
    };
    let bounds = options.viewport.clone().map(|viewport| viewport.0).or_else(whole_grid)?;
    let lattice = start.automaton.rule().lattice();
    Some(Area::around(&bounds, lattice).grow(&options.margin.unwrap_or(0).into(), lattice))
}

/// The area of some `cells` and of any labels, boxes and arrows, with a margin around it.
pub(crate) fn with_margin(cells: Option<Area>, lattice: Lattice, options: &Options) -> Area {
    let annotations = options.annotations();
    let marked = annotations.iter().map(|annotation| annotation.area(lattice));
    let area = marked.chain(cells).reduce(Area::union).unwrap_or_else(Area::origin);
    let default = || (area.side(lattice) / 20u8).max(2.into());
    area.grow(&options.margin.map_or_else(default, BigInt::from), lattice)
}

/// The area that holds every frame's cells, or those `within` some bounds, as seen from a camera
/// that moves at `velocity`. It includes the margin.
pub(super) fn survey(
    start: &Snapshot,
    timing: &Timing,
    within: Option<&Bounds>,
    velocity: Option<&Drift>,
    options: &Options,
    allowance: &Allowance,
) -> Result<Area> {
    let lattice = start.automaton.rule().lattice();
    let with_margin = |area| with_margin(area, lattice, options);
    if timing.shots == 1 && within.is_none() {
        return Ok(with_margin(start.area()));
    }
    let (mut world, mut all, mut shot) = (World::new(start, &allowance.engine)?, None, 0);
    loop {
        let area = match within {
            Some(bounds) => Area::of(&world.pattern().crop(bounds), lattice),
            None => world.area(),
        };
        // A gliding camera sees a shot from anywhere up to where it will be for the next.
        let views = [shot, shot + u64::from(timing.tweens > 1)].map(|shot| match velocity {
            Some(Drift { dx, dy, period }) => {
                let time = BigInt::from(&timing.step * shot);
                let (halves, rows) = (-column(lattice, dx, dy) * &time, -dy * time);
                let area = area.as_ref()?;
                let early = area.shift(&halves.div_floor(period), &rows.div_floor(period));
                Some(early.union(area.shift(&halves.div_ceil(period), &rows.div_ceil(period))))
            }
            None => area.clone(),
        });
        all = views.into_iter().flatten().chain(all).reduce(Area::union);
        let stride = timing.shots.div_ceil(SAMPLES).min(timing.shots - 1 - shot);
        if stride == 0 {
            return Ok(with_margin(all));
        }
        allowance.engine.cancel.check()?;
        timing.run(&mut world, &timing.generations(shot..shot + stride))?;
        shot += stride;
    }
}

/// The camera that shows `area` at the cell size and picture size of the options, or at good ones.
pub(crate) fn camera(start: &Snapshot, area: &Area, options: &Options) -> Result<Camera> {
    let (lattice, strips) = (start.automaton.rule().lattice(), options.strips());
    if let Some(size) = options.size.filter(|size| size.height <= strips) {
        refuse!("{} pixels leave no room beside the title or caption; raise --size", size.height);
    }
    let size = options.size.map(|size| Size { height: size.height - strips, ..size });
    let is_dictated = dictated(start, options).is_some();
    let lens = match (options.cell_size, size) {
        (Some(cell), _) => Lens { lattice, zoom: Zoom::cell(cell) },
        (None, Some(size)) => filling(lattice, area, size, is_dictated || options.margin.is_some()),
        (None, None) => default_lens(lattice, area, options),
    };
    let camera = match size {
        Some(size) => Camera::centered(lens, size, area),
        None => {
            let (width, height) = match lens.zoom.level() {
                1.. if is_dictated => lens.span(area),
                _ => lens.measure(area),
            };
            // The last row and column need their closing lines.
            let is_ruled = lens.zoom.pixels() >= ruled_from(&start.automaton, options)?;
            let line = u32::from(is_ruled && lens.outline() == Outline::Square);
            let (width, height) = (width + line, (height + line).max(1.into()));
            let advice = "lower --cell-size, or give a --viewport";
            let size = check_size(&width, &(height + strips), advice)?;
            let size =
                Size { width: size.width.max(least_width(options)), height: size.height - strips };
            let camera = Camera::centered(lens, size, area);
            if is_dictated { camera } else { camera.sharpened() }
        }
    };
    let window = camera.window();
    let cells = near(BigInt::from(window.width) * window.height) as u64;
    if lens.outline() == Outline::Hexagon && lens.zoom.level() == 0 && cells > 2 * MAX_PIXELS {
        refuse!(
            "the picture is too tall for such small hexagons; give a smaller --size or --viewport"
        );
    }
    Ok(camera)
}

/// The lens with which `area` fills a picture. Cells are whole pixels if that `is_exact` to a pixel,
/// or else nearly so.
fn filling(lattice: Lattice, area: &Area, size: Size, is_exact: bool) -> Lens {
    let exact = Lens::exact(lattice, area, size);
    let closest = Zoom::cell(exact.zoom.pixels().min(MAX_CELL_SIZE));
    let whole = Lens { lattice, zoom: closest }.fitting(area, size);
    let (width, height) = whole.measure(area);
    let fills = match is_exact {
        true => width + 1u8 >= size.width.into() || height + 1u8 >= size.height.into(),
        false => {
            whole.zoom.log2()
                >= exact.zoom.log2().min(f64::from(MAX_CELL_SIZE).log2()) + NEARLY_FULL.log2()
        }
    };
    if fills && whole.zoom.is_whole() { whole } else { exact }
}

/// The lens for a picture whose size is left open.
fn default_lens(lattice: Lattice, area: &Area, options: &Options) -> Lens {
    let square = |side| Size { width: side, height: side };
    let fit = |&(side, widest): &(u32, u32)| {
        let zoom = Zoom::cell(widest.div_ceil(columns_per_row(lattice)));
        Lens { lattice, zoom }.fitting(area, square(side))
    };
    if let Some(side) = options.panel_side.filter(|_| !options.filmstrip) {
        let whole = fit(&(side, PANEL_CELL));
        return if whole.zoom.pixels() > 1 {
            whole
        } else {
            filling(lattice, area, square(side), false)
        };
    }
    let scales = if options.filmstrip { &STRIP_SCALES[..] } else { &SCALES };
    scales
        .iter()
        .map(fit)
        .max_by_key(|lens| lens.zoom)
        .unwrap_or(Lens { lattice, zoom: Zoom::cell(1) })
}

/// The width that a picture needs for its text. A panel's is cut short sooner.
pub(super) fn least_width(options: &Options) -> u32 {
    let width_for = |words: &String| {
        let longest = "999,999,999,999";
        Strip::width_for(&words.replace("{generation}", longest).replace("{population}", longest))
    };
    // A wider picture would show cells outside the viewport.
    let words = options
        .title
        .iter()
        .chain(&options.caption_text)
        .filter(|_| options.viewport.is_none())
        .map(width_for);
    let width = words.fold(if options.caption { Strip::MIN_WIDTH } else { 1 }, u32::max);
    width.min(options.panel_side.unwrap_or(u32::MAX))
}

/// A camera for a pattern whose future is unknown. Unless the options say how it moves, it is
/// fixed on a [`dictated`] area, and otherwise fits each frame.
pub(crate) fn unplanned(first: &Snapshot, options: &Options) -> Result<MovingCamera> {
    let dictated = dictated(first, options);
    let default = if dictated.is_some() { CameraMode::Fixed } else { CameraMode::Fit };
    let camera = camera(first, &dictated.unwrap_or_else(|| roomy(first, options)), options)?;
    let motion = match options.camera.unwrap_or(default) {
        CameraMode::Fixed => CameraMotion::Fixed,
        CameraMode::Track => CameraMotion::Follow,
        CameraMode::Fit => fit(&camera, options),
    };
    Ok(MovingCamera::new(camera, motion))
}

/// The motion with which a camera keeps every cell in view.
pub(crate) fn fit(camera: &Camera, options: &Options) -> CameraMotion {
    let cell = options.cell_size.unwrap_or(12 / columns_per_row(camera.lens.lattice));
    let closest = Zoom::cell(camera.lens.zoom.pixels().max(cell));
    CameraMotion::Fit(Fit::new(options.margin.unwrap_or(2).into(), closest))
}

/// A square around a pattern, with room for whatever it may do.
pub(super) fn roomy(start: &Snapshot, options: &Options) -> Area {
    let area = start.area().unwrap_or_else(Area::origin);
    let lattice = start.automaton.rule().lattice();
    let side = area.side(lattice);
    let wider = (&side - area.breadth(lattice)) * columns_per_row(lattice);
    let taller = (&side - area.height()) / 2u8;
    let square = area.shift(&-&wider, &-&taller).union(area.shift(&wider, &taller));
    square
        .grow(&options.margin.map_or_else(|| (side / 4u8).max(ROOM.into()), BigInt::from), lattice)
}
