//! The recent generations of a line, which the viewer shows above the present one.

use std::collections::VecDeque;

use cellarium_core::{BigInt, BigUint, Snapshot};
use cellarium_engine::{Error, World};
use cellarium_render::live::{Camera, SpaceTime, Stack, line_of};

/// The most generations that are kept, which fill a tall terminal at a scale of 1:2.
pub const DEPTH: usize = 256;
/// Fewer are kept if their trees would have more than about this many nodes in all.
const MAX_NODES: usize = 1 << 22;
/// Zoomed out further than this level, the past would be 4 pixels tall and slow to draw.
const FARTHEST_LEVEL: u32 = 5;

#[derive(Clone)]
pub struct Past {
    /// The row that holds the cells.
    pub line: BigInt,
    /// Oldest first.
    rows: VecDeque<Snapshot>,
}

impl Past {
    /// The past of `present`, if that is a line. It keeps the rows of the `old` one that still apply.
    pub fn of(present: &Snapshot, old: Option<Past>) -> Option<Past> {
        let line = line_of(present)?;
        let mut past = old.filter(|old| old.line == line || present.pattern.is_empty());
        if let Some(Past { rows, .. }) = &mut past {
            rows.retain(|row| {
                row.generation < present.generation && row.automaton == present.automaton
            });
        }
        past.or(Some(Past { line, rows: VecDeque::new() }))
    }

    /// Advances the world, and keeps the last generations that it goes through.
    pub fn advance(&mut self, world: &mut World, generations: &BigUint) -> Result<(), Error> {
        let kept = usize::try_from(generations).map_or(DEPTH, |all| all.min(DEPTH));
        world.advance(&(generations - kept))?;
        for _ in 0..kept {
            let row = world.snapshot();
            world.step(1)?;
            let room = (MAX_NODES / row.pattern.tree().size().max(1)).clamp(1, DEPTH);
            self.rows.push_back(row);
            self.rows.drain(..self.rows.len().saturating_sub(room));
        }
        Ok(())
    }

    /// The diagram that `camera` sees, with the world's cells in their own row at the bottom.
    pub fn diagram(&self, world: &World, camera: &Camera) -> Option<SpaceTime> {
        if camera.lens.zoom.level() > FARTHEST_LEVEL {
            return None;
        }
        let (now, view) = (world.generation(), camera.seen());
        let stack = Stack::new(world.automaton(), self.line.clone(), &view, &DEPTH.into());
        let mut stack = stack.ok()?;
        for row in &self.rows {
            let age = BigInt::from(&now - &row.generation);
            if age <= DEPTH.into() && &self.line - &age >= view.y {
                stack.add(-i64::try_from(age).ok()?, row, &row.generation);
            }
        }
        stack.add(0, world, &now);
        Some(stack.finish(self.line.clone()))
    }
}
