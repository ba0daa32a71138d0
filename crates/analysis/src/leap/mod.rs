//! Following a pattern much further than tiles can, with HashLife.
//!
//! The pattern is *surveyed*: looked at a fixed number of times in each doubling of its age. The looks
//! show how its population grows, and whether that keeps falling back, as a [`sawtooth`]'s does. If the
//! pattern stays about the same size, a [`period`] is looked for, and then a far longer one if it is a [`counter`]. If only a few
//! ships make it larger, it may be [`ash`].
//!
//! Effort is counted in the futures that HashLife works out, so the answer is the same on any machine.

mod advice;
mod ash;
mod counter;
mod period;
mod sawtooth;
mod schedule;

pub(crate) use ash::LargeAsh;
use cellarium_core::{Pattern, Rect, Snapshot, ledger};
use cellarium_engine::{Error, Hashlife, Options, find_room};

use crate::budget::EFFORT;
use crate::cycle::Tracer;
use crate::population::Peaks;
use crate::space::{Motion, Space};

/// The effort of working out one future, and of reading one square of a pattern.
const FUTURE_EFFORT: u64 = 100;
const SQUARE_EFFORT: u64 = 100;

/// What the search for a period is allowed.
const PERIOD_EFFORT: u64 = EFFORT / 4;

/// A survey speaks for all that tiles could still find once it is this many times as far as they are.
const FAR_AHEAD: u64 = 64;

/// A pattern is too large for tiles if they have run fewer generations than this when they ask.
const FEW_GENERATIONS: u64 = 512;

/// Why leaping ended early.
enum Stop {
    Spent,
    Failed(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Stop {
        Stop::Failed(error)
    }
}

type Leaping<T> = Result<T, Stop>;

/// The result, unless the effort ran out first.
fn finished<T>(work: Leaping<T>) -> crate::Result<Option<T>> {
    match work {
        Ok(result) => Ok(Some(result)),
        Err(Stop::Spent | Stop::Failed(Error::OutOfMemory { .. } | Error::Rule(_))) => Ok(None),
        Err(Stop::Failed(error)) => Err(error),
    }
}

/// The pattern at some age.
#[derive(Clone)]
pub(crate) struct Look {
    pub age: u64,
    pub snapshot: Snapshot,
    population: u64,
}

impl Look {
    fn new(age: u64, snapshot: Snapshot) -> Look {
        let population = snapshot.pattern.population().try_into().unwrap_or(u64::MAX);
        Look { age, snapshot, population }
    }

    /// Other cells at the same moment.
    fn with_pattern(&self, pattern: Pattern) -> Look {
        let mut snapshot = self.snapshot.clone();
        snapshot.pattern = pattern;
        Look::new(self.age, snapshot)
    }
}

/// HashLife with a budget.
struct Leaper {
    engine: Hashlife,
    options: Options,
    space: Space,
    spent: u64,
    allowance: u64,
    max_population: u64,
    lacked_memory: bool,
    /// Whether its tables were freed for other work. That matters only if the effort then runs out.
    has_made_room: bool,
}

impl Leaper {
    /// A period that has been found is worth the proof that it is least, and its onset, whatever is left of the budget.
    fn allow_to_finish(&mut self) {
        self.allowance = self.spent + 2 * schedule::SLOW_MACHINE_EFFORT;
    }

    /// Frees HashLife's tables. Other work cannot make them shrink.
    fn forget(&mut self, start: &Snapshot) {
        self.engine = Hashlife::new(start, &self.options);
    }

    /// The pattern so many generations after a look at it.
    fn after(&mut self, look: &Look, generations: u64) -> Leaping<Look> {
        // The looks pile up beside tables that may have taken all the rest.
        if !find_room(0) {
            self.forget(&look.snapshot);
            self.lacked_memory = true;
            if !find_room(0) {
                return Err(Error::OutOfMemory { limit: self.options.memory }.into());
            }
        }
        let (before, left) =
            (self.engine.effort(), self.allowance.checked_sub(self.spent).ok_or(Stop::Spent)?);
        let future = self.engine.future(&look.snapshot, generations, left / FUTURE_EFFORT);
        self.lacked_memory |=
            self.engine.has_forgotten() || matches!(future, Err(Error::OutOfMemory { .. }));
        // A leap that is cut short costs all that was left, however far past that it had got.
        let Some(snapshot) = future? else {
            self.spent = self.allowance + 1;
            return Err(Stop::Spent);
        };
        self.spent += self.engine.effort().saturating_sub(before) * FUTURE_EFFORT;
        self.spent += (snapshot.pattern.tree().size() as u64 + 64) * SQUARE_EFFORT;
        Ok(Look::new(look.age + generations, snapshot))
    }
}

/// What leaping has shown.
pub(crate) enum Finding {
    /// From this look on, the whole pattern repeats.
    Repeats(Look, Motion),
    /// Its population grows without bound, but keeps falling back to about this many cells.
    Sawtooth(u64),
    /// Its peak population follows this power of time. It is `quadratic` if it has kept close to the square.
    Grows { exponent: f64, quadratic: bool },
    /// It has stopped growing by this look, though its parts may be flying apart.
    StopsGrowing(Look),
    /// It does none of these, as far as it was followed.
    Nothing,
}

/// How far tiles followed the pattern, and at what effort.
#[derive(Clone, Copy)]
pub(crate) struct TilesRun {
    pub age: u64,
    pub effort: u64,
}

/// Whether a pattern can be leapt.
pub(crate) fn can_leap(start: &Snapshot) -> bool {
    start.automaton.topology().size().is_unbounded() && Hashlife::runs(start.automaton.rule())
}

/// The looks that have been taken at a pattern, and the means to take more.
pub(crate) struct Survey {
    leaper: Leaper,
    looks: Vec<Look>,
    peaks: Peaks,
    /// A look that came again, and after how long.
    repeat: Option<(Look, u64)>,
}

impl Survey {
    /// Leaps for as long as the budget lasts, the pattern has at `most` so many cells, and HashLife is no dearer for each
    /// generation than tiles were.
    pub fn new(
        start: &Snapshot,
        pace: Option<TilesRun>,
        most: u64,
        options: &Options,
    ) -> crate::Result<Survey> {
        // Several threads would not count the same effort each time.
        let mut alone = options.clone();
        alone.threads = 1;
        let mut leaper = Leaper {
            engine: Hashlife::new(start, &alone),
            options: alone,
            space: Space::of(&start.automaton),
            spent: 0,
            allowance: 0,
            max_population: most.min(1 << 60),
            lacked_memory: false,
            has_made_room: false,
        };
        let mut looks = vec![Look::new(0, start.clone())];
        let mut peaks = Peaks::new(looks[0].population);
        let repeat =
            finished(schedule::take_looks(&mut leaper, &mut looks, &mut peaks, pace))?.flatten();
        Ok(Survey { leaper, looks, peaks, repeat })
    }

    /// How far it has gone.
    pub fn age(&self) -> u64 {
        self.looks[self.looks.len() - 1].age
    }

    /// Whether neither the population nor the size has lately grown by much.
    fn is_bounded(&self) -> bool {
        self.peaks.is_level() && period::keeps_size(late(&self.looks))
    }

    /// Leaves memory for a run on tiles, if it is short.
    pub fn make_room(&mut self) {
        if ledger::is_half_full() {
            self.leaper.forget(&self.looks[0].snapshot);
            self.leaper.has_made_room = true;
        }
    }

    /// Whether HashLife had to forget, so that more memory would have bought more leaps.
    pub fn lacked_memory(&self) -> bool {
        let Leaper { lacked_memory, has_made_room, spent, allowance, .. } = self.leaper;
        lacked_memory || has_made_room && spent > allowance
    }

    /// The ash that the pattern becomes, if that is a large oscillator and some ships. It had stopped growing at `look`.
    pub fn large_ash(
        &mut self,
        tracer: &mut Tracer,
        look: &Look,
    ) -> crate::Result<Option<LargeAsh>> {
        self.leaper.allowance = self.leaper.spent + 2 * PERIOD_EFFORT;
        // Long after that, the last ship has left and is far away.
        let later =
            self.looks.partition_point(|it| it.age / FAR_AHEAD < look.age.max(ash::LEAST_AGE));
        let look = &self.looks[later.min(self.looks.len() - 1)];
        Ok(finished(ash::find(&mut self.leaper, tracer, &self.looks, look))?.flatten())
    }
}

/// The bounds of a pattern, if it has cells and they are within reach.
fn rect(pattern: &Pattern) -> Option<Rect> {
    pattern.bounds()?.to_rect()
}

/// The looks of the last two doublings of age.
fn late(looks: &[Look]) -> &[Look] {
    &looks[looks.partition_point(|look| look.age < looks[looks.len() - 1].age / 4)..]
}

/// Tries each proof. Tiles have followed the pattern to `tiled_age`.
pub(crate) fn examine(survey: &mut Survey, tiled_age: u64) -> crate::Result<Finding> {
    let is_bounded = survey.is_bounded() && survey.peaks.exponent().is_none();
    let Survey { leaper, looks, peaks, repeat } = survey;
    let last = looks[looks.len() - 1].clone();
    leaper.allowance = leaper.spent + PERIOD_EFFORT;
    let late = late(looks);
    let (is_calm, is_behind) = (peaks.is_level(), last.age < tiled_age);
    let span = match repeat.take() {
        None if !is_behind && is_bounded && !period::is_building(looks) => {
            finished(period::search(leaper, period::midway(looks), period::unit(looks)))?.flatten()
        }
        known => known,
    };
    if let Some((look, span)) = span {
        leaper.allow_to_finish();
        if let Some((onset, motion)) = finished(period::least(leaper, looks, &look, span))? {
            return Ok(Finding::Repeats(onset, motion));
        }
    }
    let bounds =
        looks.iter().map(|look| rect(&look.snapshot.pattern)).collect::<Option<Vec<Rect>>>();
    if let Some(bounds) = bounds
        .and_then(|all| all.into_iter().reduce(Rect::union))
        .filter(|_| is_bounded && last.age >= tiled_age / FAR_AHEAD)
        && let Some((onset, motion)) =
            finished(counter::find(leaper, &looks[0], bounds, last.age.max(tiled_age)))?.flatten()
    {
        return Ok(Finding::Repeats(onset, motion));
    }
    if is_behind {
        return Ok(Finding::Nothing);
    }
    leaper.allowance = leaper.spent + EFFORT;
    if let Some(floor) = finished(sawtooth::floor(leaper, looks))?.flatten() {
        return Ok(Finding::Sawtooth(floor));
    }
    Ok(match peaks.exponent() {
        Some(exponent) => Finding::Grows { exponent, quadratic: peaks.is_quadratic() },
        None if is_calm && !period::keeps_size(late) => {
            let most = late.iter().map(|look| look.population).fold(0, u64::max);
            let least = late.iter().map(|look| look.population).fold(most, u64::min);
            let wild = looks.iter().rposition(|look| {
                !(least - least / 8..=most.saturating_add(most / 8)).contains(&look.population)
            });
            let age = 16 * wild.map_or(0, |index| looks[index].age).max(tiled_age);
            Finding::StopsGrowing(
                looks.iter().find(|look| look.age >= age).unwrap_or(&last).clone(),
            )
        }
        None => Finding::Nothing,
    })
}
