//! The smallest and the largest rule in which a pattern does the same.
//!
//! The transitions that a pattern uses must stay as they are, and the rest are free.

use cellarium_core::{Cell, Rule, Snapshot};

use super::count_range::{self, CountRanges};
use super::table_range::{Squares, TableRanges};
use super::{Classification, Classifier, Kind, MAX_SCANNED};
use crate::Result;
use crate::metered::{MAX_LISTED, listed};
use crate::space;

/// What it costs to run and list a generation however small it is, in scans of a cell.
const PHASE_COST: u64 = 32;

/// Works out ranges around one rule.
pub(super) enum RangeFinder {
    Table(Box<TableRanges>),
    Counts(CountRanges),
}

/// The transitions that a pattern has used.
#[derive(Default)]
pub(super) struct Used(Squares, count_range::Used);

impl RangeFinder {
    pub fn of(rule: &Rule) -> Option<RangeFinder> {
        let table = || TableRanges::of(rule).map(|it| RangeFinder::Table(Box::new(it)));
        table()
            .or_else(|| CountRanges::of(rule).map(RangeFinder::Counts))
            .filter(|_| !rule.has_chance())
    }

    /// What scanning one cell costs, in scans of a 3x3 square.
    pub fn cost(&self) -> u64 {
        if let RangeFinder::Counts(counts) = self { counts.neighbors() as u64 } else { 1 }
    }

    /// Adds to `used` the transitions that decide the generation after `cells`, which are in reading order.
    pub fn scan(&self, cells: &[Cell], generation: u64, used: &mut Used) {
        match self {
            RangeFinder::Table(table) => table.scan(cells, generation, &mut used.0),
            RangeFinder::Counts(counts) => counts.scan(cells, generation, &mut used.1),
        }
    }

    /// Fills in the record.
    pub fn report(&mut self, used: &Used, record: &mut Classification) {
        match self {
            RangeFinder::Table(table) => table.report(&used.0, record),
            RangeFinder::Counts(counts) => {
                [record.min_rule, record.max_rule] = counts.range(&used.1);
                (record.min_totalistic_rule, record.max_totalistic_rule) =
                    (record.min_rule.clone(), record.max_rule.clone());
            }
        }
    }
}

impl Classifier {
    /// Fills in the range of rules in which so many generations from `start` are the same. If the rule has no
    /// ranges, the pattern nears an edge, or it would `cost` more scans of a cell than that, it gives the reason.
    pub(super) fn find_range(
        &mut self,
        start: &Snapshot,
        generations: u64,
        mut cost: u64,
        record: &mut Classification,
    ) -> Result<Option<&'static str>> {
        const TOO_LARGE: &str = "the pattern is too large for a range of rules";
        let (space, rule) = (self.tracer.space, self.tracer.automaton.rule());
        let Some(finder) = self.rule_range.get_or_insert_with(|| RangeFinder::of(rule)) else {
            return Ok(Some("rules of this family have no ranges"));
        };
        let Some(cells) = listed(&start.pattern, MAX_LISTED) else { return Ok(Some(TOO_LARGE)) };
        // One lap of a cycle meets all that later ones do.
        let repeats = matches!(
            record.kind,
            Kind::Dies | Kind::StillLife | Kind::Oscillator | Kind::Spaceship
        );
        let lap =
            record.period.as_ref().map_or(Some(1), |period| period.to_count()?.try_into().ok());
        let enough = record
            .onset
            .zip(lap)
            .filter(|_| repeats)
            .and_then(|(onset, lap)| onset.checked_add(lap));
        let generations =
            generations.min(enough.map_or(u64::MAX, |enough| enough.saturating_add(space.beat)));
        let (first, mut used, mut age, mut obstacle) =
            (space.generation(&start.generation), Used::default(), 0, None);
        self.tracer.follow(&cells, first, |phase| {
            let price = phase.len() as u64 * finder.cost() + PHASE_COST;
            match space::bounds(phase) {
                _ if age == generations => return false,
                Some(bounds) if !space.is_clear(bounds) => {
                    obstacle = Some("it reaches an edge, so it has no range of rules")
                }
                // One phase is held in memory with all its neighbors.
                _ if price > cost.min(MAX_SCANNED) => obstacle = Some(TOO_LARGE),
                _ => finder.scan(phase, first + age, &mut used),
            }
            (age, cost) = (age + 1, cost.saturating_sub(price));
            obstacle.is_none()
        })?;
        if obstacle.is_none() {
            finder.report(&used, record);
        }
        Ok(obstacle)
    }
}
