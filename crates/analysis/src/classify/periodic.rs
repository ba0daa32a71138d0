//! The record of a pattern that repeats as a whole.

use std::ops::ControlFlow;

use cellarium_core::Cell;

use super::activity::Activity;
use super::rule_range::RangeFinder;
use super::{Classification, Classifier, Kind, MAX_SCANNED, Structure, symmetry};
use crate::apgcode::Naming;
use crate::catalog::{Catalog, ObjectCounts, Part};
use crate::contacts::contacts;
use crate::flight::FUTURE;
use crate::ring::{Ring, Rotation};
use crate::separate::{self, Sets, Split};
use crate::space::{self, Lap};
use crate::{Budget, Result};

impl Classifier {
    /// Goes once around a cycle for its apgcode and, if wanted, its `statistics`.
    pub(super) fn survey(
        &mut self,
        lap: Lap,
        statistics: bool,
        record: &mut Classification,
    ) -> Result<()> {
        let Lap { cells, generation, motion } = lap;
        let (rule, space) = (self.tracer.automaton.rule().clone(), self.tracer.space);
        let mut is_clear = true;
        if !space.size.is_unbounded() {
            let mut seen = 0;
            self.tracer.follow(cells, generation, |phase| {
                is_clear = space::bounds(phase).is_some_and(|all| space.is_clear(all));
                seen += 1;
                is_clear && seen < motion.period
            })?;
        }

        let ring = Ring::of(&self.tracer.automaton, cells);
        let mut naming = Naming::new(&rule, lap, is_clear, ring);
        let mut rotation = ring.map(|ring| Rotation::new(ring, lap));
        let mut activity = Activity::new(motion);
        let range = (statistics && is_clear)
            .then(|| self.rule_range.get_or_insert_with(|| RangeFinder::of(&rule)));
        let is_affordable = |range: &&mut RangeFinder| {
            range.cost() == 1 || range.cost() * cells.len() as u64 <= MAX_SCANNED / motion.period
        };
        let (range, mut used, mut age) =
            (range.and_then(Option::as_mut).filter(is_affordable), Default::default(), 0);
        self.tracer.replay(lap, |phase| {
            naming.offer(phase, age);
            activity.add(phase, age);
            if let Some(rotation) = rotation.as_mut().filter(|_| age.is_multiple_of(space.beat)) {
                rotation.offer(phase, age);
            }
            if let Some(range) = &range {
                range.scan(phase, generation + age, &mut used);
            }
            age += 1;
        })?;
        record.action = activity.bounds;
        record.detail = rotation.and_then(Rotation::describe);
        if naming.is_still {
            (record.kind, record.period, naming.modulus) = (Kind::StillLife, Some(1u64.into()), 1);
        }
        if statistics {
            activity.report(cells, record);
            if let Some(range) = range {
                range.report(&used, record);
            }
            record.modulus = Some(naming.modulus);
            let name = |bounds| symmetry::name(&naming.symmetries, bounds, rule.lattice());
            record.symmetry = space::bounds(cells).filter(|_| is_clear).map(name);
        }
        record.apgcode = naming.code();
        if record.apgcode.is_none() {
            record.detail = Some("the cells are too scattered for an apgcode".into());
        }
        // Under chance, a piece that is taken away from the others may not be certain.
        if is_clear && !rule.has_chance() { self.separate(lap, record) } else { Ok(()) }
    }

    /// Fills in which objects a periodic pattern consists of.
    fn separate(&mut self, lap: Lap, record: &mut Classification) -> Result<()> {
        let split = separate::split(&self.tracer, lap, separate::MAX_NEIGHBORS)?;
        let Some(Split { objects: pieces, are_linked }) = split else { return Ok(()) };
        if pieces.len() == 1 {
            record.structure = Some(Structure::Strict);
            record.objects = record.apgcode.clone().map(|code| ObjectCounts::from([(code, 1)]));
            return Ok(());
        }
        let (mut catalog, budget) = (Catalog::default(), Budget::of_generations(lap.motion.period));
        let part =
            |piece: &Vec<Cell>| catalog.identify(&mut self.tracer, piece, lap.generation, budget);
        let objects = pieces.iter().map(part).collect::<Result<Option<Vec<_>>>>()?;
        let Some(objects) = objects else { return Ok(()) };
        record.objects = catalog.count(&mut self.tracer, &objects)?;

        // The square around a cell stands for its neighborhood, unless the two are nothing alike.
        let space = self.tracer.space;
        let is_pseudo = match space.period.is_uniform() && space.joins_rows {
            true => self.all_touch(&objects)?,
            false => are_linked,
        };
        record.structure =
            Some(if is_pseudo { Structure::Pseudo } else { Structure::Constellation });
        Ok(())
    }

    /// Whether a chain of objects, each within twice the rule's range of the next, links any two.
    fn all_touch(&self, objects: &[Part]) -> Result<bool> {
        let mut touching = Sets::default();
        touching.reset(objects.len());
        contacts(objects, &self.tracer, &FUTURE, |a, b, _| {
            touching.join(a as u32, b as u32);
            ControlFlow::Continue(())
        })?;
        Ok(touching.count() == 1)
    }
}
