//! Saying what a pattern is.

mod activity;
mod chance;
mod count_range;
mod options;
mod periodic;
mod record;
mod replicator;
mod rule_range;
mod speed;
mod symmetry;
mod table_range;
mod unsettled;

use cellarium_core::rule::Background;
use cellarium_core::{Automaton, BigInt, BigUint, Cancel, Canceled, Point, Rect, Snapshot};
use cellarium_engine::{self as engine, World};
use cellarium_notation::rule::marks;
use num_integer::Integer;
pub use options::Options;
#[cfg(feature = "clap")]
pub use options::seconds;
pub use record::{Classification, Direction, Form, Kind, Structure};
use rule_range::RangeFinder;
pub use speed::speed;
use unsettled::Outcome;

use crate::Result;
use crate::budget::{Budget, Limit};
use crate::catalog::{Catalog, ObjectCounts, Part};
use crate::cycle::Tracer;
use crate::flight::Velocity;
use crate::leap::{self, Survey, TilesRun};
use crate::metered::{MAX_LISTED, listed};
use crate::settle::{self, Fate, LinearGrowth, Settled};
use crate::space::{Lap, Motion};

/// Most patterns in bulk are small and already periodic. Up to this population and period they
/// are just followed around their cycle.
const QUICK: (u64, u64) = (2048, 64);

/// By default, a cycle is surveyed up to this many cells in all phases and orientations.
const MAX_SURVEYED: u64 = 1 << 25;

/// By default, a range of rules may cost this many scans of a cell: a few tenths of a second. One that is asked
/// for may cost 64 times as much.
const MAX_SCANNED: u64 = 1 << 23;

/// The output of a gun or a puffer is followed for at least this long, so that it goes through its own phases.
const LEAST_SCANNED: u64 = 256;

/// Why there is no classification. A budget that runs out is no error, but [`Kind::Unknown`].
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The pattern could not be run, or the work was interrupted.
    #[error(transparent)]
    Engine(#[from] engine::Error),
    /// An option makes no sense.
    #[error("the budget for {0} must be zero or more")]
    Budget(&'static str),
    /// A detector would replace a key.
    #[error("a detector adds the key `{0}`, which the record has already")]
    Key(String),
}

/// Says what a pattern is, or what it becomes.
pub fn classify(
    pattern: &Snapshot,
    options: &Options,
    engine: &engine::Options,
) -> Result<Classification, Error> {
    let cancel = options.deadline(&engine.cancel)?;
    Ok(Classifier::new(&pattern.automaton, engine)?.classify(pattern, options, &cancel)?.0)
}

/// Classifies a world, and takes it to the onset of its final behavior or to the budget's end.
pub fn until_stable(
    world: &mut World,
    options: &Options,
    engine: &engine::Options,
) -> Result<Classification, Error> {
    let cancel = options.deadline(&engine.cancel)?;
    let (mut classifier, start) = (Classifier::new(world.automaton(), engine)?, world.snapshot());
    let (record, last) = classifier.classify(&start, options, &cancel)?;
    if last.automaton == start.automaton {
        *world = World::new(&last, engine)?;
    } else {
        // It was classified without its marks, which the world must have.
        world.advance(&(last.generation - start.generation))?;
    }
    Ok(record)
}

/// Classifies patterns under one automaton. Making one costs more than a small pattern does.
pub struct Classifier {
    tracer: Tracer,
    engine: engine::Options,
    /// Worked out when first needed.
    rule_range: Option<Option<RangeFinder>>,
    /// Under a rule with marks, the classifier for the last pattern without them.
    unmarked: Option<Box<Classifier>>,
}

impl Classifier {
    /// The automaton that it is for.
    pub fn automaton(&self) -> &Automaton {
        &self.tracer.automaton
    }

    /// A classifier for patterns under `automaton`.
    pub fn new(automaton: &Automaton, engine: &engine::Options) -> Result<Classifier> {
        let tracer = Tracer::new(automaton, engine)?;
        Ok(Classifier { tracer, engine: engine.clone(), rule_range: None, unmarked: None })
    }

    /// The record of a pattern, and the pattern at its onset or where the run ended, without any marks that it was seen through. `cancel` has the
    /// options' [deadline](Options::deadline).
    pub fn classify(
        &mut self,
        start: &Snapshot,
        options: &Options,
        cancel: &Cancel,
    ) -> Result<(Classification, Snapshot), Error> {
        start.check().map_err(engine::Error::from)?;
        if let Some(plain) = marks::see_through(start) {
            let ready = self.unmarked.take().filter(|it| *it.automaton() == plain.automaton);
            let ready = ready.map_or_else(
                || Classifier::new(&plain.automaton, &self.engine).map(Box::new),
                Ok,
            )?;
            let (record, last) = self.unmarked.insert(ready).classify(&plain, options, cancel)?;
            return Ok((
                Classification { rule: Some(start.automaton.to_string()), ..record },
                last,
            ));
        }
        let budget = options.budget(start)?;
        self.tracer.cancel = cancel.clone();
        let (x, y) = remoteness(start);
        let is_remote = x != BigInt::ZERO || y != BigInt::ZERO;
        let near = is_remote.then(|| moved(start.clone(), -&x, -&y));
        let rule = Some(start.automaton.to_string());
        let mut record = Classification { rule, ..Default::default() };
        let fill = || {
            let start = near.as_ref().unwrap_or(start);
            let last = self.fill(start, &budget, options, &mut record)?;
            if let Some(generations) = options.rule_range {
                (
                    record.min_rule,
                    record.max_rule,
                    record.min_totalistic_rule,
                    record.max_totalistic_rule,
                ) = Default::default();
                let obstacle =
                    self.find_range(start, generations, 64 * MAX_SCANNED, &mut record)?;
                record.detail = obstacle.map(String::from).or(record.detail.take());
            }
            Ok(last)
        };
        let last = match engine::Error::guarding(cancel, fill) {
            Err(engine::Error::Canceled(Canceled::OutOfTime)) => {
                let detail = Some(exhausted(Limit::Time, 0));
                record = Classification { rule: record.rule, detail, ..Default::default() };
                start.clone()
            }
            last if is_remote => moved(last?, x, y),
            last => last?,
        };
        record.action.take_if(|_| is_remote);
        record.population = Some(last.pattern.population().into());
        Ok((record, last))
    }

    fn fill(
        &mut self,
        start: &Snapshot,
        budget: &Budget,
        options @ &Options { statistics, leaps, .. }: &Options,
        record: &mut Classification,
    ) -> Result<Snapshot> {
        if start.automaton.rule().has_chance() {
            return self.follow_chance(start, budget, statistics, record);
        }
        let generation = self.tracer.space.generation(&start.generation);
        if let Some(cells) = listed(&start.pattern, QUICK.0.min(budget.population))
            && !cells.is_empty()
            && let quick = Budget::of_generations(budget.generations.min(QUICK.1))
            && let Some(motion) = self.tracer.motion(&cells, generation, quick)?
        {
            (record.onset, record.generations) = (Some(0), motion.period);
            self.set_cycle(motion, record);
            let lap = Lap { cells: &cells, generation, motion };
            self.survey(lap, statistics, record)?;
            return Ok(start.clone());
        }

        let mut engine = self.engine.clone();
        engine.cancel = self.tracer.cancel.clone();
        // Only a limit that the user has set holds for HashLife too.
        let most = if options.population.is_some() { budget.population } else { u64::MAX };
        let leaps = leaps
            && !budget.covers(0)
            && leap::can_leap(start)
            && start.pattern.population() <= most.into();
        // Tiles would get nowhere with a pattern that is too large to list.
        let (outcome, last) = match leaps && start.pattern.population() > MAX_LISTED.into() {
            true => {
                let survey = Survey::new(start, None, most, &engine)?;
                (self.conclude(survey, None, most, &engine, record)?, start.clone())
            }
            false => {
                let survey_after =
                    |age, effort| Survey::new(start, Some(TilesRun { age, effort }), most, &engine);
                let mut survey = None;
                let mut worth = |age, effort| {
                    let survey = survey.insert(survey_after(age, effort)?);
                    let worth = survey.worth_of_tiles(age);
                    if worth > effort {
                        survey.make_room();
                    }
                    Ok(worth)
                };
                let adviser = leaps.then_some(&mut worth as _);
                let settled =
                    settle::settle_advised(&mut self.tracer, start, budget, &engine, adviser)?;
                let Settled {
                    fate: Fate::Unsettled { limit, exponent, is_quadratic },
                    age,
                    effort,
                    ..
                } = settled
                else {
                    return self
                        .describe_settled(start, &settled, budget, statistics, &engine, record);
                };
                record.set_growth(exponent, is_quadratic && self.tracer.space.size.is_unbounded());
                record.generations = age;
                record.set_limit(limit, age);
                let is_final = matches!(limit, Limit::Time | Limit::Memory)
                    || self.try_replicator(start, Budget { effort, ..*budget }, record)?;
                match leaps && !is_final && limit != Limit::Population(most) {
                    true => {
                        let survey = survey.map_or_else(|| survey_after(age, effort), Ok)?;
                        (self.conclude(survey, Some(age), most, &engine, record)?, settled.snapshot)
                    }
                    false => (Outcome::GoesOn, settled.snapshot),
                }
            }
        };
        match outcome {
            Outcome::Repeats(first, motion) => {
                self.describe_cycle(first, motion, budget, statistics, record)
            }
            Outcome::Settles(settled) => {
                self.describe_settled(start, &settled, budget, statistics, &engine, record)
            }
            Outcome::Described(first) => Ok(first),
            Outcome::GoesOn => Ok(last),
        }
    }

    /// Fills in the record of a pattern whose fate is known, and gives the pattern at its onset.
    fn describe_settled(
        &mut self,
        start: &Snapshot,
        settled: &Settled,
        budget: &Budget,
        statistics: bool,
        engine: &engine::Options,
        record: &mut Classification,
    ) -> Result<Snapshot> {
        let (onset, first) = settle::onset(&mut self.tracer, start, settled, engine)?;
        (record.onset, record.generations) = (Some(onset), settled.age);
        let motion = match &settled.fate {
            Fate::Periodic(motion) => Some(*motion),
            Fate::Parts(parts) => self.set_parts(parts, record)?,
            Fate::Linear(diagram) => {
                self.set_linear(diagram, record)?;
                let generations = (3 * diagram.period).max(LEAST_SCANNED);
                let is_small = first.pattern.population() * generations <= MAX_SCANNED.into();
                if statistics && is_small && record.kind != Kind::Growing {
                    self.find_range(&first, generations, MAX_SCANNED, record)?;
                }
                None
            }
            Fate::Unsettled { .. } => None,
        };
        match motion {
            Some(motion) => self.describe_cycle(first, motion, budget, statistics, record),
            None => Ok(first),
        }
    }

    /// Fills in the record of a pattern that repeats from `last` on, and gives that back.
    fn describe_cycle(
        &mut self,
        last: Snapshot,
        motion: Motion,
        budget: &Budget,
        statistics: bool,
        record: &mut Classification,
    ) -> Result<Snapshot> {
        if last.pattern.is_empty() && (motion.period == 1 || !self.tracer.space.fills) {
            record.kind = Kind::Dies;
            if self.tracer.automaton.rule().background() == Background::Changing {
                record.detail =
                    Some("only the background is left, and that is not always empty".into());
            }
            return Ok(last);
        }
        self.set_cycle(motion, record);
        // If the user has asked for at least a period's generations, surveying it is within budget.
        let orientations = if self.tracer.space.size.is_finite() { 1 } else { 8 };
        let affordable = match budget.covers(motion.period) {
            true => MAX_LISTED,
            false => MAX_LISTED.min(MAX_SURVEYED / motion.period / orientations),
        };
        if let Some(cells) = &listed(&last.pattern, affordable) {
            let generation = self.tracer.space.generation(&last.generation);
            self.survey(Lap { cells, generation, motion }, statistics, record)?;
        } else {
            record.detail = Some(TOO_LARGE.into());
        }
        Ok(last)
    }

    /// Says that the pattern repeats with `motion`.
    fn set_cycle(&self, motion: Motion, record: &mut Classification) {
        record.kind = match motion.shift {
            Point::ORIGIN if motion.period == 1 => Kind::StillLife,
            Point::ORIGIN => Kind::Oscillator,
            _ => Kind::Spaceship,
        };
        (record.dx, record.dy) = (Some(motion.shift.x.into()), Some(motion.shift.y.into()));
        record.period = Some(motion.period.into());
        if motion.shift != Point::ORIGIN {
            let lattice = self.automaton().rule().lattice();
            let velocity = Velocity::new(motion.shift, motion.period);
            (record.speed, record.direction) = Some(speed::describe(velocity, lattice)).unzip();
        }
    }

    /// Describes parts that never meet. If they move as one, it gives their common motion,
    /// unless that is too long to go around.
    fn set_parts(&mut self, parts: &[Part], record: &mut Classification) -> Result<Option<Motion>> {
        record.objects = Catalog::default().count(&mut self.tracer, parts)?;
        let staying = parts.iter().filter(|part| part.motion().shift == Point::ORIGIN);
        record.action = staying.filter_map(Part::bounds).reduce(Rect::union);
        let velocity = |part: &Part| part.flight().velocity;
        let Velocity { period: unit, shift } = velocity(&parts[0]);
        if parts.iter().any(|part| velocity(part) != velocity(&parts[0])) {
            record.kind = Kind::Ash;
            return Ok(None);
        }
        let lcm = |all: BigUint, part: &Part| all.lcm(&(part.motion().period / unit).into());
        let laps = parts.iter().fold(BigUint::from(1u8), lcm);
        if let Ok(laps) = u32::try_from(&laps) {
            let shift = crate::space::scale(shift, laps.into());
            return Ok(Some(Motion { period: unit * u64::from(laps), shift }));
        }
        self.set_cycle(Motion { period: unit, shift }, record);
        record.kind = if shift == Point::ORIGIN { Kind::Oscillator } else { Kind::Spaceship };
        let times = |value: i64| Some((BigInt::from(laps.clone()) * value).into());
        [record.period, record.dx, record.dy] = [unit as i64, shift.x, shift.y].map(times);
        record.detail = Some(TOO_LARGE.into());
        Ok(None)
    }

    fn set_linear(&mut self, diagram: &LinearGrowth, record: &mut Classification) -> Result<()> {
        let lattice = self.automaton().rule().lattice();
        let likeness = |source: &settle::Emitter| {
            let Motion { period, shift } = source.motion;
            (period, speed::describe(Velocity::new(shift, period), lattice))
        };
        let source = &diagram.sources[0];
        if diagram.sources.iter().any(|other| likeness(other) != likeness(source)) {
            (record.kind, record.exponent) = (Kind::Growing, Some(1.0));
            record.detail = Some("it has guns or puffers of several speeds or periods".into());
            return Ok(());
        }
        self.set_cycle(source.motion, record);
        record.kind = if source.motion.shift == Point::ORIGIN { Kind::Gun } else { Kind::Puffer };
        if record.kind == Kind::Gun {
            record.action = source.bounds(&mut self.tracer)?;
        }
        let laps = diagram.period / source.motion.period;
        let output =
            diagram.output.as_ref().filter(|all| all.values().all(|count| count % laps == 0));
        record.objects = output
            .map(|all| all.iter().map(|(code, count)| (code.clone(), count / laps)).collect());
        let is_ships =
            |all: &ObjectCounts| !all.is_empty() && all.keys().all(|code| code.starts_with("xq"));
        if record.kind == Kind::Puffer && diagram.output.as_ref().is_some_and(is_ships) {
            record.form = Some(Form::Rake);
        }
        if record.kind == Kind::Puffer && diagram.is_wick {
            record.form = Some(Form::Wickstretcher);
        } else if record.objects.is_none() {
            record.detail = Some("its output does not come apart into objects".into());
        }
        if diagram.sources.len() > 1 {
            record.detail = Some(format!("such puffers go {} ways", diagram.sources.len()));
        }
        Ok(())
    }
}

const TOO_LARGE: &str = "the cycle is too large for an apgcode and statistics";

/// How far to move a very distant pattern toward the origin so that its coordinates fit in `i64`.
fn remoteness(snapshot: &Snapshot) -> (BigInt, BigInt) {
    let (size, (x, y)) = (snapshot.automaton.topology().size(), snapshot.pattern.root_corner());
    let places = snapshot.automaton.rule().period().places();
    let far = |side: Option<u32>, at: &BigInt| {
        if side.is_none() && at.bits() > 56 { at - at % places } else { BigInt::ZERO }
    };
    (far(size.width, x), far(size.height, y))
}

fn moved(mut snapshot: Snapshot, x: BigInt, y: BigInt) -> Snapshot {
    snapshot.pattern = snapshot.pattern.shift(x, y);
    snapshot
}

/// Says which budget ran out.
fn exhausted(limit: Limit, age: u64) -> String {
    match limit {
        Limit::Generations => format!("not settled after {age} generations; raise --generations"),
        Limit::Population(most) => {
            format!("over {most} cells at generation {age}; raise --population")
        }
        Limit::Time => "out of time; raise --time".into(),
        Limit::Memory => format!("out of memory at generation {age}; raise --memory"),
    }
}

#[cfg(test)]
mod family_tests;
#[cfg(test)]
mod tests;
