//! The plan for a camera that flies: along keyframes, in a zoom, or out from a small seed.

use cellarium_core::{BigInt, BigUint, Snapshot};
use num_traits::{FromPrimitive, ToPrimitive};

use super::behavior::Allowance;
use super::line::LinePlanner;
use super::timing::Timing;
use super::{framing, pace};
use crate::area::Area;
use crate::camera::Camera;
use crate::error::{Result, refuse};
use crate::flight::{Flight, Stop};
use crate::lens::{Lens, Zoom};
use crate::options::{Destination, Keyframe};
use crate::output::Medium;
use crate::palette::ruled_from;
use crate::space_time::{Future, Stack, line_of};
use crate::stage::Subject;
use crate::{Options, Size};

/// The longer side of the picture by default, in pixels.
const SIDE: u32 = 480;
/// By default a zoom takes so many frames to double the scale, within the limits for all of it.
const FRAMES_PER_DOUBLING: f64 = 14.0;
const ZOOM_FRAMES: (u64, u64) = (50, 400);
/// The frames for which a zoom that has sped up goes on at its last view.
const CODA: u64 = 50;
/// Far out, it is so many frames from one change that can be seen to the next.
const FRAMES_PER_CHANGE: f64 = 12.0;
/// An opening shows the cells of the first few shots, at up to some pixels a cell, and takes some
/// frames to pull back. It is for a long run from a seed whose side is below the picture's divided
/// by the last.
const OPENING_SHOTS: u64 = 8;
const OPENING_CELL: Zoom = Zoom::cell(16);
const OPENING_FRAMES: u64 = 25;
const SPECK: i64 = 10;

/// The timing and the flight that the options ask for. `given` is the timing if it is decided.
pub(super) fn plan(
    first: &Snapshot,
    options: &Options,
    medium: Medium,
    given: Option<Timing>,
    allowance: &Allowance,
) -> Result<(Timing, Flight)> {
    if medium == Medium::Still {
        refuse!("--zoom-to and keyframes need an animation; for a still, give a --viewport");
    }
    let frames = given.as_ref().map_or(2, |timing| timing.shots);
    let mut planned = flight(first, options, frames, first.area(), allowance)?;
    let timing = match given {
        Some(timing) => timing,
        None => {
            if options.zoom_to.is_some() {
                time_zoom(&mut planned, first, options, allowance.most_frames(medium), allowance)?;
            }
            match options.step().filter(|_| options.zoom_to.is_some()) {
                // A float may not hold it.
                Some(step) => Timing::uneven(vec![step; planned.0[1].frame as usize]),
                None => timing(&planned),
            }
        }
    };

    if let Some(line) = line_of(first) {
        // A diagram that is too large is refused now, and not when the camera gets there.
        for seen in planned.0.iter().map(|stop| stop.camera.seen()) {
            let rows = seen.bottom() - seen.y.clone().max(BigInt::ZERO);
            Stack::new(&first.automaton, line.clone(), &seen, &rows)?;
        }
        return Ok((timing, planned));
    }

    // All of the pattern includes what it has become in the end.
    let mut views = options.keyframes.iter().map(|it| &it.viewport).chain([&options.zoom_to]);
    let shows_all = options.viewport.is_none() && options.zoom_to.is_none()
        || views.any(|it| matches!(it, Some(Destination::All)));
    if shows_all {
        let mut world = cellarium_engine::World::new(first, &allowance.engine)?;
        timing.run(&mut world, &timing.generations(0..timing.shots - 1))?;
        let cells = first.area().into_iter().chain(world.area()).reduce(Area::union);
        let Flight(wider) = flight(first, options, frames, cells, allowance)?;
        for (place, stop) in planned.0.iter_mut().enumerate().skip(options.zoom_to.is_some().into())
        {
            stop.camera = wider[place.min(wider.len() - 1)].camera.clone();
        }
    }
    Ok((timing, planned))
}

/// For a line, what makes a diagram as long as a flying camera sees.
pub(crate) fn future(first: &Snapshot, allowance: &Allowance) -> Option<Future> {
    line_of(first).map(|_| Future { rows: None, engine: allowance.engine.clone() })
}

/// The flight along the keyframes, or that of a zoom over some `frames`. `cells` are all of the pattern.
pub(crate) fn flight(
    first: &Snapshot,
    options: &Options,
    frames: u64,
    cells: Option<Area>,
    allowance: &Allowance,
) -> Result<Flight> {
    let (lattice, size) = (first.automaton.rule().lattice(), Some(size(first, options)?));
    let view = |viewport, cell_size| {
        let options = Options { viewport, cell_size, size, generations: None, ..options.clone() };
        if line_of(first).is_some() {
            let planner = LinePlanner::new(first, &options, allowance)?;
            return Ok(planner.plan(Medium::Still, None, 2)?.1.current);
        }
        let all = || framing::with_margin(cells.clone(), lattice, &options);
        framing::camera(first, &framing::dictated(first, &options).unwrap_or_else(all), &options)
    };
    let view_of = |destination: &Destination| match destination {
        Destination::Cells(cells) => view(Some(cells.clone()), None),
        Destination::All => view(None, None),
    };

    // A diagram stands still unless it is told to scroll.
    let step =
        options.step().and_then(|step| step.to_f64()).unwrap_or(line_of(first).is_none().into());
    let camera = view(options.viewport.clone(), options.cell_size)?;
    let mut last = Stop { frame: 0, camera, step, is_eased: true };
    if let Some(destination) = &options.zoom_to {
        let end = Stop { frame: frames.max(2) - 1, camera: view_of(destination)?, ..last };
        return Ok(Flight(vec![last, end]));
    }
    let mut stops =
        Vec::from_iter(options.keyframes.first().filter(|it| it.frame > 0).map(|_| last.clone()));
    for keyframe in &options.keyframes {
        let camera = keyframe
            .viewport
            .as_ref()
            .map_or_else(|| Ok(adjusted(&last.camera, keyframe)), view_of)?;
        let (step, is_eased) = (keyframe.step.unwrap_or(last.step), keyframe.ease.unwrap_or(true));
        last = Stop { frame: keyframe.frame, camera, step, is_eased };
        stops.push(last.clone());
    }
    Ok(Flight(stops))
}

/// A camera with the center and the cell size of a keyframe, where that has them.
fn adjusted(camera: &Camera, Keyframe { center, cell_size, .. }: &Keyframe) -> Camera {
    let zoom = cell_size.map_or(camera.lens.zoom, |size| Zoom::from_log2(size.log2()));
    let lens = Lens { zoom, ..camera.lens };
    match center {
        Some([x, y]) => Camera::centered(lens, camera.size, &Area::cell(&x.0, &y.0, lens.lattice)),
        None if lens == camera.lens => camera.clone(),
        None => Camera::at(lens, camera.size, &camera.middle()),
    }
}

/// The size of the picture. By default it has the shape of the first viewport, if that is no sliver.
fn size(first: &Snapshot, options: &Options) -> Result<Size> {
    let lattice = first.automaton.rule().lattice();
    let destinations =
        options.zoom_to.iter().chain(options.keyframes.iter().flat_map(|it| &it.viewport));
    let mut viewports = options.viewport.iter().chain(destinations.filter_map(|it| match it {
        Destination::Cells(cells) => Some(cells),
        Destination::All => None,
    }));
    let side = options.panel_side.unwrap_or(SIDE);
    let size = match (options.size, framing::dictated(first, options), viewports.next()) {
        (Some(size), ..) => return Ok(size),
        (_, Some(area), _) if options.cell_size.is_some() => {
            framing::camera(first, &area, options)?.size
        }
        (.., Some(cells)) => {
            let area = Area::around(&cells.0, lattice);
            let (width, height) =
                Lens::exact(lattice, &area, Size { width: side, height: side }).span(&area);
            let [width, height] =
                [width, height].map(|it| it.to_u32().unwrap_or(side).clamp(side / 2, side));
            Size { width, height }
        }
        _ => Size { width: side, height: side },
    };
    Ok(Size {
        width: size.width.max(framing::least_width(options)),
        height: size.height + options.strips(),
    })
}

/// Gives a zoom its length, of at most `most` frames. Unless a step is given, time speeds up as the
/// camera pulls back, so that there is something to see at either end.
fn time_zoom(
    Flight(stops): &mut Flight,
    first: &Snapshot,
    options: &Options,
    most: u64,
    allowance: &Allowance,
) -> Result {
    let doublings = (stops[0].camera.lens.zoom.log2() - stops[1].camera.lens.zoom.log2()).abs();
    let frames = ((doublings * FRAMES_PER_DOUBLING) as u64).clamp(ZOOM_FRAMES.0, ZOOM_FRAMES.1);
    stops[1].frame = frames.min(most) - 1;
    if options.step.is_some() || line_of(first).is_some() {
        return Ok(());
    }
    for stop in stops.iter_mut() {
        let seen = Area::around(&stop.camera.seen(), stop.camera.lens.lattice);
        let change = pace::time_to_change(first, &seen, 1, allowance)?
            .and_then(|it| it.generations.to_f64());
        // In a view that is too small for that, light crosses a pixel in a frame.
        let light = -stop.camera.lens.zoom.log2();
        // A pattern that is a speck there seems to change at once.
        let step =
            change.map_or(light, |change| (change / FRAMES_PER_CHANGE).log2().max(light.min(3.0)));
        stop.step = step.clamp(0.0, 1000.0).floor().exp2();
    }
    if stops[1].step > stops[0].step && frames + CODA <= most {
        stops.push(Stop { frame: stops[1].frame + CODA, ..stops[1].clone() });
    }
    Ok(())
}

/// A frame for each of a flight's. Parts of a generation are saved up until they make a whole one.
fn timing(flight @ Flight(stops): &Flight) -> Timing {
    let mut saved = 0.0;
    let step = |frame| {
        let step = flight.step(frame) + saved;
        // Ten tenths add up to a little less than one.
        let whole = (step + 1e-9).floor();
        saved = step - whole;
        BigUint::from_f64(whole).unwrap_or_default()
    };
    Timing::uneven((0..stops[stops.len() - 1].frame).map(step).collect())
}

/// If the first frame would be a speck in the `area` of a whole run, a flight that starts close to it.
pub(super) fn opening(
    first: &Snapshot,
    timing: &Timing,
    area: &Area,
    options: &Options,
    allowance: &Allowance,
) -> Result<Option<Flight>> {
    let mut whole = framing::camera(first, area, options)?;
    let cell = whole.lens.zoom.pixels();
    if options.size.is_none()
        && options.grid.is_none()
        && cell >= ruled_from(&first.automaton, options)?
    {
        // The grid lines go, and each cell keeps the pixels that it had between them.
        let unruled = Options { cell_size: Some(cell - 1), grid: Some(false), ..options.clone() };
        whole = framing::camera(first, area, &unruled)?;
    }
    let (picture, Some(seed)) = (whole.picture(), first.area().map(|area| whole.locate(&area)))
    else {
        return Ok(None);
    };
    let is_speck = seed.width.max(seed.height) * SPECK < picture.width.max(picture.height);
    if !is_speck || timing.shots < 12 * OPENING_FRAMES {
        return Ok(None);
    }
    let early = Timing { shots: OPENING_SHOTS, ..timing.clone() };
    let area = framing::survey(first, &early, None, None, options, allowance)?;
    let lens = Lens { zoom: OPENING_CELL, ..whole.lens }.fitting(&area, whole.size);
    let stop = |frame, camera| Stop { frame, camera, step: 1.0, is_eased: true };
    let close = stop(0, Camera::centered(lens, whole.size, &area));
    Ok((lens.zoom >= whole.lens.zoom.doubled())
        .then(|| Flight(vec![close, stop(OPENING_FRAMES, whole.clone())])))
}
