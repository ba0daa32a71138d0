//! The plan for a line, each of whose frames is the space-time diagram that starts from it.

use cellarium_core::{BigInt, BigUint, Snapshot};
use cellarium_engine::World;
use num_integer::Integer;
use num_traits::{One, Zero};

use super::OPEN_ENDED;
use super::behavior::{Allowance, Behavior};
use super::framing::{self, SAMPLES};
use super::timing::Timing;
use crate::Options;
use crate::area::Area;
use crate::camera::Camera;
use crate::camera_motion::MovingCamera;
use crate::error::{Result, refuse};
use crate::output::Medium;
use crate::space_time::{Future, MAX_CELLS, check_size};
use crate::stage::Subject;

/// By default a diagram has as many rows as its first row has cells, within these limits.
const FEWEST_ROWS: u64 = 128;
const MOST_ROWS: u64 = 1000;
/// The least default space at the sides, in cells. A narrow diagram gets more, so that it is no sliver.
/// There is none above and below, where it would pass for empty generations.
const SIDE_MARGIN: u32 = 2;
/// A diagram up to this many cells on a side gets a pixel a cell by default, since its texture is all
/// that there is to see. It allows 2,000 generations of Rule 30.
const LARGEST_EXACT: u32 = 4096;

/// The first frame of a line, and how it is to be drawn.
pub(crate) struct LinePlanner<'a> {
    first: &'a Snapshot,
    options: &'a Options,
    allowance: &'a Allowance,
}

impl<'a> LinePlanner<'a> {
    pub(crate) fn new(
        first: &'a Snapshot,
        options: &'a Options,
        allowance: &'a Allowance,
    ) -> Result<LinePlanner<'a>> {
        if options.remembers() {
            refuse!("a space-time diagram shows the past already; leave out --age and --trails");
        }
        Ok(LinePlanner { first, options, allowance })
    }

    /// `given` is the timing if the options decide it, and `most` the most frames otherwise.
    pub(super) fn plan(
        &self,
        medium: Medium,
        given: Option<Timing>,
        most: u64,
    ) -> Result<(Timing, MovingCamera, Future)> {
        let asked = self.options.generations().filter(|_| medium == Medium::Still);
        let asked = asked.map(|generations| BigInt::from(generations) + 1u8);
        let rows = asked.clone().map_or_else(|| self.default_rows(), Ok)?;

        let period = if medium == Medium::Still { None } else { self.period()? };
        let timing = given.map_or_else(|| self.timing(period.as_ref(), &rows, most), Ok)?;

        let scrolled = period.unwrap_or_else(|| &timing.step * (timing.shots - 1));
        let camera = self.camera(&rows, || self.survey(&rows, scrolled))?;
        let future = if asked.is_some() { self.future(asked) } else { self.default_future(rows) };
        Ok((timing, MovingCamera::fixed(camera), future))
    }

    /// For frames that are not known yet: a fixed camera with room for the fastest possible growth.
    pub(crate) fn unplanned(&self) -> Result<(MovingCamera, Future)> {
        let rows = self.default_rows()?;
        let reach = (&rows - 1u8) * self.first.automaton.rule().range();
        let camera = self.camera(&rows, || Ok(self.first_row().widen(&reach)))?;
        Ok((MovingCamera::fixed(camera), self.default_future(rows)))
    }

    fn future(&self, rows: Option<BigInt>) -> Future {
        Future { rows, engine: self.allowance.engine.clone() }
    }

    /// A diagram that ends after its default `rows`, unless a viewport says what to show.
    fn default_future(&self, rows: BigInt) -> Future {
        self.future(self.options.viewport.is_none().then_some(rows))
    }

    fn first_row(&self) -> Area {
        self.first.area().unwrap_or_else(Area::origin)
    }

    /// The rows of a diagram for which none were asked. They fill a picture whose size and scale are known.
    fn default_rows(&self) -> Result<BigInt> {
        let (options, whole_grid) = (self.options, framing::dictated(self.first, self.options));
        let has_scale = options.cell_size.is_some() || whole_grid.is_some();
        let width: BigInt = whole_grid.unwrap_or_else(|| self.first_row()).width() / 2;
        let rows = if options.size.is_some() && has_scale {
            let Camera { lens, size, .. } = self.camera(&One::one(), || Ok(self.first_row()))?;
            let [_, rows] = lens.to_cells([0.0, f64::from(size.height) + 1e-3], 0);
            rows - 2 * u64::from(options.margin.unwrap_or(0))
        } else {
            width.clone().clamp(FEWEST_ROWS.into(), MOST_ROWS.into())
        };
        Ok(rows.min(MAX_CELLS / 2 / width).max(One::one()))
    }

    /// The generations after which the first row comes back in place, if that is soon enough for a loop.
    fn period(&self) -> Result<Option<BigUint>> {
        if self.first.generation < self.first.automaton.rule().period().lead.into() {
            return Ok(None);
        }
        let mut brief = self.allowance.clone();
        brief.classify.generations = Some(self.allowance.frames.into());
        let Behavior::Repeats { period } = Behavior::of(self.first, &brief)? else {
            return Ok(None);
        };
        Ok(Some(period))
    }

    /// One loop of a `period`, or else a scroll by up to the picture's height.
    fn timing(&self, period: Option<&BigUint>, rows: &BigInt, most: u64) -> Result<Timing> {
        // A striped background would flicker unless it scrolled by whole stripes.
        let stripes = BigUint::from(self.first.automaton.rule().period().t);
        let step = self.options.step().unwrap_or(stripes.clone());
        let stepping = Options { step: Some(step.clone().into()), ..Options::default() };
        if let Some(period) = period.filter(|&period| period / period.gcd(&step) <= most.into()) {
            return Timing::looping(&period.lcm(&stripes), &stepping, most);
        }
        let frames = rows.magnitude().div_ceil(&stripes).min(most.min(OPEN_ENDED).into());
        Timing::covering(step * (frames - 1u8), &stepping, most)
    }

    /// The camera for the viewport, or else for some `rows` of the whole grid or of the `used` columns.
    fn camera(&self, rows: &BigInt, used: impl FnOnce() -> Result<Area>) -> Result<Camera> {
        let (first, options) = (self.first, self.options);
        let is_ring = first.automaton.topology().size().width.is_some();
        let columns = match framing::dictated(first, options) {
            Some(area) if options.viewport.is_some() => {
                return framing::camera(first, &area, options);
            }
            Some(whole_grid) => whole_grid,
            None => {
                let used = used()?;
                let lacking = rows.clone().min(FEWEST_ROWS.into()) - used.width() / 2u8;
                let default = || ((lacking + 1u8) / 2u8).max(SIDE_MARGIN.into());
                used.widen(&options.margin.map_or_else(default, BigInt::from))
            }
        };
        let margin = BigInt::from(options.margin.unwrap_or(0));
        let area = Area { top: -&margin, bottom: rows + margin, ..columns };
        let camera = framing::camera(first, &area, options)?;
        let fits = area.side(camera.lens.lattice) <= LARGEST_EXACT.into();
        // Panels get one scale, so that their rows line up.
        let is_panel = options.panel_side.is_some() && options.cell_size.is_none();
        let is_small = camera.lens.zoom.level() > 0 || (is_panel && !is_ring);
        if is_small && options.size.is_none() && fits {
            return framing::camera(
                first,
                &area,
                &Options { cell_size: Some(1), ..options.clone() },
            );
        }
        Ok(camera)
    }

    /// The columns that are used in a diagram of so many `rows`, while it is `scrolled` by some more.
    fn survey(&self, rows: &BigInt, scrolled: BigUint) -> Result<Area> {
        let mut left = scrolled + rows.magnitude() - 1u8;
        let stride = left.div_ceil(&SAMPLES.into());
        let mut world = World::new(self.first, &self.allowance.engine)?;
        let mut used = self.first_row();
        while !left.is_zero() {
            // A diagram that is too large is refused as soon as that shows.
            check_size(&(used.width() / 2), rows)?;
            self.allowance.engine.cancel.check()?;
            let step = (&stride).min(&left).clone();
            world.advance(&step)?;
            left -= step;
            used = world.area().into_iter().fold(used, Area::union);
        }
        Ok(used)
    }
}
