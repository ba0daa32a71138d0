//! What to show, and how large.

use cellarium_core::lattice::Outline;
use cellarium_core::{BigInt, BigUint, Bounds, Snapshot};
use cellarium_engine::World;
use num_integer::Integer;

use super::behavior::Allowance;
use super::timing::Timing;
use crate::area::{Area, column, columns_per_row};
use crate::camera::{Camera, Lens, Zoom, near};
use crate::camera_motion::{CameraMotion, Drift, MovingCamera};
use crate::error::{Result, refuse};
use crate::options::MAX_CELL_SIZE;
use crate::output::{MAX_PIXELS, check_size};
use crate::paint::Caption;
use crate::palette::ruled_from;
use crate::stage::Subject;
use crate::{CameraMode, Options, Size};

/// The default scales: a side of the picture and the widest cell that it may have, in pixels.
/// Whichever pair gives the largest cells is used.
const SCALES: [(u32, u32); 3] = [(480, 24), (800, 10), (1280, 1)];
/// The same for each frame of a filmstrip.
const STRIP_SCALES: [(u32, u32); 2] = [(180, 16), (400, 4)];
/// A finite grid up to this many cells on a side is shown whole, however little is on it.
const SMALL_GRID: u32 = 400;
/// The fewest cells of room around a pattern whose future is unknown.
const ROOM: u32 = 18;
/// The most generations whose extent is measured.
pub(super) const SAMPLES: u64 = 1200;

/// The area that the options or a finite grid dictate, margin included.
pub(super) fn dictated(start: &Snapshot, options: &Options) -> Option<Area> {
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
    let with_margin = |area: Option<Area>| {
        let area = area.unwrap_or_else(Area::origin);
        let default = || (area.side(lattice) / 20u8).max(2.into());
        area.grow(&options.margin.map_or_else(default, BigInt::from), lattice)
    };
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
        timing.run(&mut world, stride)?;
        shot += stride;
    }
}

/// The camera that shows `area` at the cell size and picture size of the options, or at good ones.
pub(super) fn camera(start: &Snapshot, area: &Area, options: &Options) -> Result<Camera> {
    let lattice = start.automaton.rule().lattice();
    let lens = |cell: u32| Lens { lattice, zoom: Zoom::cell(cell) };
    let strip = if options.caption { Caption::HEIGHT } else { 0 };
    if let Some(size) = options.size.filter(|size| size.height <= strip) {
        refuse!("{} pixels leave no room above the caption; raise --size", size.height);
    }
    let size = options.size.map(|size| Size { height: size.height - strip, ..size });
    let lens = match (options.cell_size, size) {
        (Some(cell), _) => lens(cell),
        (None, Some(size)) => lens(MAX_CELL_SIZE).fitting(area, size),
        (None, None) => {
            let scales = if options.filmstrip { &STRIP_SCALES[..] } else { &SCALES };
            let fit = |&(side, widest): &(u32, u32)| {
                let closest = lens(widest.div_ceil(columns_per_row(lattice)));
                closest.fitting(area, Size { width: side, height: side })
            };
            scales.iter().map(fit).max_by_key(|lens| lens.zoom).unwrap_or(lens(1))
        }
    };
    let is_hex = lens.outline() == Outline::Hexagon;
    let size = match size {
        Some(size) => size,
        None => {
            let (width, height) = lens.measure(area);
            // The last row and column need their closing lines.
            let is_ruled = lens.zoom.pixels() >= ruled_from(&start.automaton, options)?;
            let line = u32::from(is_ruled && lens.outline() == Outline::Square);
            let (width, height) = (width + line, height + line);
            let advice = "lower --cell-size, or give a --viewport";
            let size = check_size(&width, &(height + strip), advice)?;
            let least = if options.caption { Caption::MIN_WIDTH } else { 1 };
            Size { width: size.width.max(least), height: size.height - strip }
        }
    };
    let camera = Camera::centered(lens, size, area);
    let window = camera.window();
    if is_hex && near(BigInt::from(window.width) * window.height) as u64 > 2 * MAX_PIXELS {
        refuse!(
            "the picture is too tall for such small hexagons; give a smaller --size or --viewport"
        );
    }
    Ok(camera)
}

/// A camera for a pattern whose future is unknown. Unless the options say how it moves, it is
/// fixed on a [`dictated`] area, and otherwise fits each frame.
pub(crate) fn unplanned(first: &Snapshot, options: &Options) -> Result<MovingCamera> {
    let dictated = dictated(first, options);
    let default = if dictated.is_some() { CameraMode::Fixed } else { CameraMode::Fit };
    let camera = camera(first, &dictated.unwrap_or_else(|| roomy(first, options)), options)?;
    let cell = options.cell_size.unwrap_or(12 / columns_per_row(camera.lens.lattice));
    let closest = camera.lens.zoom.max(Zoom::cell(cell));
    let margin = options.margin.unwrap_or(2).into();
    let motion = match options.camera.unwrap_or(default) {
        CameraMode::Fixed => CameraMotion::Fixed,
        CameraMode::Track => CameraMotion::Follow,
        CameraMode::Fit => CameraMotion::Fit { margin, closest },
    };
    Ok(MovingCamera::new(camera, motion))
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
