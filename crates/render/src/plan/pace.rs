//! How fast to run a pattern that is too large for its cells to be seen.
//!
//! A field of metapixels looks the same for 35,328 generations. So the run is doubled until a coarse
//! picture of it has changed.

use std::time::Duration;

use cellarium_core::{BigUint, Snapshot};
use cellarium_engine::World;

use super::behavior::Allowance;
use crate::area::Area;
use crate::blend::Paint;
use crate::camera::Camera;
use crate::error::Result;
use crate::lens::Lens;
use crate::palette::Palette;
use crate::{Options, Size, density};

/// Up to this many cells on a side, gliders are seen to move.
const SMALL: u32 = 4096;
const COARSE: Size = Size { width: 64, height: 64 };
/// The share of a coarse picture's ink that must move.
const CHANGE: f32 = 0.08;
/// The search ends when light has crossed the pattern this often, or when this time is up.
const CROSSINGS: u8 = 8;
const TIME: Duration = Duration::from_secs(3);

pub(super) struct Change {
    pub(super) generations: BigUint,
    /// False if the search ended first.
    pub(super) was_seen: bool,
}

/// How long it takes until an `area` looks different from afar: a power of two, of at least about
/// `least` generations. `None` if the area is small.
pub(super) fn time_to_change(
    first: &Snapshot,
    area: &Area,
    least: u64,
    allowance: &Allowance,
) -> Result<Option<Change>> {
    let lattice = first.automaton.rule().lattice();
    let side = area.side(lattice).into_parts().1;
    if side <= SMALL.into() {
        return Ok(None);
    }
    let camera = Camera::centered(Lens::exact(lattice, area, COARSE), COARSE, area);
    let palette =
        Palette::new(&first.automaton, &Options::default(), camera.lens.zoom..=camera.lens.zoom)?;
    let before = density::means(&first.pattern, &camera, &palette).pixels;

    let mut engine = allowance.engine.clone();
    engine.cancel = engine.cancel.after(TIME);
    let (mut world, mut done) = (World::new(first, &engine)?, BigUint::ZERO);
    while done < &side * CROSSINGS {
        let step = done.clone().max(least.next_power_of_two().into());
        if world.advance(&step).is_err() {
            // Unless all work is to stop, a longer run is just too costly.
            allowance.engine.cancel.check()?;
            break;
        }
        done += step;
        if has_changed(&before, &density::means(&world.pattern(), &camera, &palette).pixels) {
            return Ok(Some(Change { generations: done, was_seen: true }));
        }
    }
    Ok(Some(Change { generations: done, was_seen: false }))
}

fn has_changed(before: &[Paint], after: &[Paint]) -> bool {
    let size = |Paint(channels): Paint| channels.map(f32::abs).iter().sum::<f32>();
    let moved: f32 = before.iter().zip(after).map(|(old, &new)| size(old.plus(new, -1.0))).sum();
    moved > CHANGE * before.iter().chain(after).map(|&paint| size(paint)).sum::<f32>()
}
