//! How many frames to draw, how far apart and how fast.

use std::ops::Range;

use cellarium_core::{BigUint, Lattice};
use cellarium_engine::World;
use num_integer::Integer;
use num_traits::{One, Signed, ToPrimitive, Zero};

use crate::Options;
use crate::area::column;
use crate::camera_motion::Drift;
use crate::error::{Result, refuse};
use crate::output::{MAX_FRAMES, Medium};

/// The default pace: the most shots, and the shots a second. Longer animations get the fastest.
/// Each shot lasts a whole number of hundredths of a second, which is what a GIF can store.
const PACES: [(u64, f64); 3] = [(3, 4.0), (16, 6.25), (90, 12.5)];
const FASTEST_PACE: f64 = 25.0;

#[derive(Clone)]
pub(crate) struct Timing {
    /// The number of shots, which are the generations that are shown.
    pub(crate) shots: u64,
    /// The generations from one to the next.
    pub(crate) step: BigUint,
    /// If those change: the generations after each shot but the last.
    pub(super) steps: Vec<BigUint>,
    /// Whether each shot is that much earlier than the one before.
    pub(crate) is_backward: bool,
    /// The frames for each shot. More than one lets the camera glide between generations.
    pub(crate) tweens: u64,
    /// Whether the shot after the last would equal the first.
    pub(crate) loops: bool,
}

impl Timing {
    fn new(shots: BigUint, step: BigUint, loops: bool) -> Result<Timing> {
        let Some(shots) = shots.to_u64().filter(|&shots| shots <= MAX_FRAMES) else {
            refuse!(
                "that would take {shots} frames, and the limit is {MAX_FRAMES}; \
                 raise --step, or give fewer --generations"
            )
        };
        Ok(Timing { shots, step, steps: Vec::new(), is_backward: false, tweens: 1, loops })
    }

    /// Shots that are these `steps` apart.
    pub(super) fn uneven(steps: Vec<BigUint>) -> Timing {
        let step = steps.iter().take(1).cloned().fold(One::one(), BigUint::max);
        Timing {
            shots: steps.len() as u64 + 1,
            step,
            steps,
            is_backward: false,
            tweens: 1,
            loops: false,
        }
    }

    /// The timing if the length is not left open: one frame for a still, and otherwise the
    /// generations that were asked for, both ends included.
    pub(super) fn given(options: &Options, medium: Medium, most: u64) -> Result<Option<Timing>> {
        let (apart, generations) = match (medium, options.generations()) {
            (Medium::Still, _) => (One::one(), BigUint::ZERO),
            (_, None) => return Ok(None),
            (Medium::Strip, Some(all)) => (all.div_ceil(&most.into()).max(One::one()), all),
            (_, Some(all)) => (One::one(), all),
        };
        let step = options.step().unwrap_or(apart);
        let timing = Timing::new(generations / &step + 1u8, step, false)?;
        Ok(Some(Timing { is_backward: options.is_backward(), ..timing }))
    }

    /// The generations from one shot to another.
    pub(crate) fn generations(&self, shots: Range<u64>) -> BigUint {
        match self.steps.get(shots.start as usize..shots.end as usize) {
            Some(steps) => steps.iter().sum(),
            None => &self.step * (shots.end - shots.start),
        }
    }

    /// Takes a world some generations further.
    pub(crate) fn run(&self, world: &mut World, generations: &BigUint) -> Result {
        Ok(if self.is_backward { world.rewind(generations) } else { world.advance(generations) }?)
    }

    /// At least `span` generations, in up to `most` frames unless a step is given.
    pub(crate) fn covering(span: BigUint, options: &Options, most: u64) -> Result<Timing> {
        // An odd step lets blinkers blink.
        let step =
            options.step().unwrap_or_else(|| span.div_ceil(&(most - 1).into()) | BigUint::one());
        Timing::new(span.div_ceil(&step) + 1u8, step, false)
    }

    /// One loop of a `period`. A long one is stepped through in up to `most` frames, exactly if
    /// the period has a handy divisor.
    pub(crate) fn looping(period: &BigUint, options: &Options, most: u64) -> Result<Timing> {
        if let Some(step) = options.step() {
            return Timing::new(period / period.gcd(&step), step, true);
        }
        if *period <= most.into() {
            return Timing::new(period.clone(), One::one(), true);
        }
        let exact = (most / 4..=most).rfind(|&count| (period % count).is_zero());
        let step = period.div_ceil(&exact.unwrap_or(most).into());
        Timing::new(period.div_ceil(&step), step, exact.is_some())
    }

    /// Adds frames until the grid scrolls a quarter of a cell at a time. By half a cell, it would
    /// only seem to flicker.
    pub(super) fn smooth(&mut self, velocity: &Drift, lattice: Lattice) {
        let Drift { dx, dy, period } = velocity;
        let quarters = (column(lattice, dx, dy).abs() * 2u8).max(dy.abs() * 4u8);
        while self.step.is_one()
            && self.tweens < 4
            && quarters > period * self.tweens
            && self.fps() <= FASTEST_PACE
        {
            self.tweens *= 2;
        }
    }

    /// The frame rate when none is given.
    pub(crate) fn fps(&self) -> f64 {
        let pace = PACES.iter().find(|&&(most, _)| self.shots <= most && self.steps.is_empty());
        pace.map_or(FASTEST_PACE, |&(_, pace)| pace) * self.tweens as f64
    }
}
