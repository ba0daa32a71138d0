//! The record of a pattern that repeats as a whole.

use std::ops::ControlFlow;

use cellarium_core::{Cell, Transform};

use super::activity::Activity;
use super::rule_range::RuleRange;
use super::{Classification, Classifier, Structure, symmetry};
use crate::apgcode::Naming;
use crate::catalog::{Catalog, ObjectCounts};
use crate::contacts::contacts;
use crate::flight::FUTURE;
use crate::separate::{self, Sets};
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
        // A pattern cannot be turned if it feels the edges of its grid, or its place under the rule.
        let is_uniform = space.period.is_uniform();
        let mut is_clear = is_uniform;
        if !space.size.is_unbounded() {
            self.tracer.replay(lap, |phase| {
                is_clear &= space::bounds(phase).is_some_and(|all| space.is_clear(all));
            })?;
        }
        let group = if is_clear { rule.symmetries() } else { &[Transform::IDENTITY] };

        let mut naming = Naming::new(&rule, group, lap);
        let mut activity = Activity::new(motion);
        let range = (statistics && is_clear)
            .then(|| self.rule_range.get_or_insert_with(|| RuleRange::of(&rule)));
        let (range, mut used, mut age) = (range.and_then(Option::as_mut), Default::default(), 0);
        self.tracer.replay(lap, |phase| {
            naming.offer(phase, age);
            activity.add(phase, age);
            if let Some(range) = &range {
                range.scan(phase, generation + age, &mut used);
            }
            age += 1;
        })?;
        record.action = activity.bounds;
        if statistics {
            activity.report(cells, record);
            if let Some(range) = range {
                range.report(&used, record);
            }
            record.modulus = Some(naming.modulus).filter(|_| is_uniform);
            let name = |bounds| symmetry::name(&naming.symmetries, bounds, rule.lattice());
            record.symmetry = space::bounds(cells).filter(|_| is_clear).map(name);
        }
        record.apgcode = naming.code().filter(|_| is_uniform);
        if !is_uniform {
            record.detail = Some("there are no apgcodes under this rule".into());
        } else if record.apgcode.is_none() {
            record.detail = Some("the cells are too scattered for an apgcode".into());
        }
        if is_clear { self.separate(lap, record) } else { Ok(()) }
    }

    /// Fills in which objects a periodic pattern consists of.
    fn separate(&mut self, lap: Lap, record: &mut Classification) -> Result<()> {
        let pieces = separate::split(&self.tracer, lap, separate::MAX_NEIGHBORS)?;
        let Some(pieces) = pieces else { return Ok(()) };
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

        let mut touching = Sets::default();
        touching.reset(objects.len());
        contacts(&objects, &self.tracer, &FUTURE, |a, b, _| {
            touching.join(a as u32, b as u32);
            ControlFlow::Continue(())
        })?;
        record.structure =
            Some(if touching.count() == 1 { Structure::Pseudo } else { Structure::Constellation });
        Ok(())
    }
}
