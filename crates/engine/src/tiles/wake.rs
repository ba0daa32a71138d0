//! Making the list of the tiles that are awake.

use cellarium_core::pattern::set_bits;
use cellarium_core::topology::Seam;
use cellarium_core::{Point, Rect};

use super::Tiles;
use super::calls::Call;
use super::changes::{Around, CENTER, Changes, EVERYWHERE, seen_from};
use crate::Error;

impl Tiles {
    /// Takes note that a cell of a tile has been set.
    pub(super) fn note_edit(&mut self, slot: u32, at: Point) {
        if self.restless == 2 {
            return;
        }
        let changes = self.layout.locate(at);
        match self.edits.last_mut() {
            Some(last) if last.slot == slot => last.changes |= changes,
            _ => self.edits.push(Call { slot, changes }),
        }
        if self.edits.len() > self.map.len() + 16 {
            self.forget_calls();
        }
    }

    /// Adds to the list before a pass: the edits and, while restless, every place with cells.
    pub(super) fn rouse(&mut self) -> Result<(), Error> {
        let calls = &mut self.workers[0].worker().calls;
        self.awake.iter().for_each(|call| calls.wake(call.slot, call.changes));
        self.edits.iter().for_each(|edit| calls.announce(self.map.tile(edit.slot), edit.changes));
        if self.restless > 0 {
            self.restless -= 1;
            let lines = self.map.tiling.shape.lines;
            let fills_space = self.automaton.rule().fills_space();
            for tile in self.map.tiles().filter(|_| !fills_space) {
                let occupied = [&self.now, &self.before].map(|buffer| {
                    self.layout.occupied(&buffer[tile.slot() as usize * lines..][..lines])
                });
                calls.announce(tile, occupied[0] | occupied[1]);
            }
            if fills_space {
                let mut keys = self.map.tiling.all_keys().points();
                keys.try_for_each(|key| self.wake(key, EVERYWHERE))?;
            }
        }
        self.list_awake()
    }

    /// Makes the list after a pass. The next one writes over the edits, so they count again.
    pub(super) fn finish_calls(&mut self) -> Result<(), Error> {
        let calls = &mut self.workers[0].worker().calls;
        self.edits.drain(..).for_each(|edit| calls.wake(edit.slot, edit.changes));
        self.list_awake()
    }

    /// Gives up what is known about sleep, as after a pass that failed.
    pub(super) fn forget_calls(&mut self) {
        self.workers.iter_mut().for_each(|shared| shared.worker().calls.clear());
        self.edits.clear();
        self.restless = 2;
    }

    /// Turns the calls into the list, and makes the tiles that they call for.
    fn list_awake(&mut self) -> Result<(), Error> {
        if self.map.tiling.seam == Seam::Arbitrary {
            self.wake_borders()?;
        }
        let mut unlinked = std::mem::take(&mut self.calls().unlinked);
        unlinked.drain(..).try_for_each(|call| self.wake_unlinked(call))?;
        self.calls().unlinked = unlinked;
        self.workers[0].worker().calls.drain(&mut self.awake);
        Ok(())
    }

    fn wake(&mut self, key: Point, changes: Changes) -> Result<(), Error> {
        let slot = self.make(key)?;
        self.calls().wake(slot, changes);
        Ok(())
    }

    /// Under an arbitrary seam a change anywhere may be seen from any edge, so the tiles there
    /// never sleep. The last row and column may be thin, which puts two deep near those edges.
    fn wake_borders(&mut self) -> Result<(), Error> {
        let all = self.map.tiling.all_keys();
        let borders = [
            Rect { height: 1, ..all },
            Rect { width: 1, ..all },
            Rect { y: all.bottom() - 2, height: 2, ..all },
            Rect { x: all.right() - 2, width: 2, ..all },
        ];
        let borders = borders.into_iter().filter_map(|border| border.intersection(all));
        borders.flat_map(Rect::points).try_for_each(|key| self.wake(key, EVERYWHERE))
    }

    /// Wakes the tiles that see a change and were out of the links' reach when it was announced.
    fn wake_unlinked(
        &mut self,
        (Call { slot, changes }, places): (Call, Around),
    ) -> Result<(), Error> {
        for place in set_bits((places & !(1 << CENTER)).into()).map(|place| place as usize) {
            match seen_from(place, changes) {
                0 => {}
                seen => self.wake(self.map.tile(slot).key_at(place), seen)?,
            }
        }
        // The seam is mutual: those that see this tile across an edge are those that it sees.
        let mut index = 0;
        while let Some(&(key, _)) =
            self.map.tile(slot).edge.as_ref().and_then(|edge| edge.plan.get(index))
        {
            self.wake(key, EVERYWHERE)?;
            index += 1;
        }
        Ok(())
    }
}
