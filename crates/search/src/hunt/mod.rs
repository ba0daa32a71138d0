//! Finding every rule in which a pattern comes back, or becomes another.
//!
//! There are 2^102 isotropic rules, but a small pattern meets only a few of their conditions in a generation. So a
//! hunt runs the pattern with no rule at all, and forks whenever it meets a condition for the first time: one side
//! has it on, and the other off. A branch of that tree stands for all the rules that agree with its forks, which
//! are a range from a smallest rule to a largest. It ends when the pattern comes back, dies, falls into another
//! cycle or outgrows its box. Nothing in this depends on what a condition is, so it serves every family of rules
//! that has birth and survival.
//!
//! ```text
//! plan        the rules, the limits and the goal
//! survey      which condition decides which cells of a phase
//! dead_ends   proofs that a branch leads nowhere
//! walk        the depth-first search of one branch
//! queue       the tree as tasks, for threads and shards
//! harvest     which finds are kept
//! checkpoint  the queue and the harvest in a file
//! ```

mod branch;
mod checkpoint;
mod dead_ends;
mod grid;
mod harvest;
mod options;
mod plan;
mod queue;
mod record;
mod survey;
mod walk;

use std::{fmt, io};

use cellarium_analysis::classify;
use cellarium_core::{Canceled, Snapshot};
use cellarium_engine as engine;
use cellarium_io::Library;
use checkpoint::{Checkpoint, State};
use harvest::{Harvest, Watch};
pub use options::Options;
use plan::Plan;
use queue::Queue;
pub use record::{Kind, Record};
use serde_json::json;
use walk::{Outcome, Steering, Walk, walker};

use crate::dice::Dice;
use crate::error::{Error, Result};
use crate::parallel;
use crate::query::{self, Compiler};

/// News from a hunt in progress, in an order that only the options decide.
#[derive(Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// The hunt has gone on.
    Progress {
        /// A guess at the share of the work that is done, or the share of the time if that is more.
        share: f64,
        /// How many finds are kept so far.
        finds: u64,
    },
    /// A find to report. If finds are sorted, or only the smallest are kept, these all come at the end.
    Find(&'a Record),
    /// Only the smallest finds are kept, and this one has fewer cells than any other of its speed so far.
    Smallest(&'a Record),
}

/// Why a hunt has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// All of its rules have been searched.
    Exhausted,
    /// It has as many finds as [`Options::limit`] allows.
    Limit,
    /// [`Options::time`] has passed.
    OutOfTime,
    /// It was asked to stop.
    Interrupted,
}

/// How a hunt went. It prints as a sentence for the user.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Summary {
    /// How many finds were reported.
    pub finds: u64,
    /// Why it ended.
    pub ending: Ending,
    /// In how many ranges of rules the pattern was still running after [`Options::max_generations`].
    pub given_up: u64,
    /// What else the user should know.
    pub warnings: Vec<String>,
}

impl fmt::Display for Summary {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let plural = |count: u64| if count == 1 { "" } else { "s" };
        let ending = match self.ending {
            Ending::Exhausted => "the search is complete",
            Ending::Limit => "that is the limit, and the search is not exhausted",
            Ending::OutOfTime => "time is up, and the search is not exhausted",
            Ending::Interrupted => "the search was stopped, and is not exhausted",
        };
        write!(formatter, "{} find{}; {ending}", self.finds, plural(self.finds))?;
        match self.given_up {
            0 => Ok(()),
            count => write!(
                formatter,
                ", but in {count} range{} of rules the pattern was still running at the last generation allowed",
                plural(count)
            ),
        }
    }
}

/// A hunt whose options have been checked.
pub struct Hunt {
    plan: Plan,
    options: Options,
    harvest: Harvest,
    checkpoint: Option<Checkpoint>,
    /// What the checkpoint held.
    earlier: Option<State>,
}

impl Hunt {
    /// Checks the options, and claims the files. The rule of `start` gives the family to search, unless
    /// [`Options::rules`] does. `compile` makes the condition of the `query`, if it has one.
    pub fn open(
        library: &Library,
        start: &Snapshot,
        options: &Options,
        query: &query::Options,
        compile: Compiler,
    ) -> Result<Hunt, Error> {
        budget(options).check()?;
        let unmarked = cellarium_notation::rule::marks::see_through(start);
        let plan = Plan::new(library, unmarked.as_ref().unwrap_or(start), options)?;
        let harvest = Harvest::new(&plan, options, query, compile)?;
        let open = |path| {
            let mut settings = plan.settings();
            let more = json!({
                "seed": options.seed,
                "shard": options.shard,
                "smallest": options.smallest,
                "known": harvest.known_digest(),
                "where": query.condition,
            });
            settings.extend(more.as_object().cloned().unwrap_or_default());
            Checkpoint::open(path, settings.into())
        };
        let (checkpoint, earlier) = options.checkpoint.as_deref().map(open).transpose()?.unzip();
        Ok(Hunt { plan, options: options.clone(), harvest, checkpoint, earlier: earlier.flatten() })
    }

    /// Whether it goes on from a checkpoint. The finds in that are then reported again.
    pub fn resumes(&self) -> bool {
        self.earlier.is_some()
    }

    /// Searches until the end, the time or the limit is reached, or `engine` is canceled. In each case, what has
    /// been found is reported and saved.
    pub fn run(
        mut self,
        engine: &engine::Options,
        mut watch: impl FnMut(Event) -> io::Result<()>,
    ) -> Result<Summary, Error> {
        let mut timed = engine.clone();
        timed.cancel = budget(&self.options).deadline(&engine.cancel)?;
        let mut state = self.earlier.take();
        let ending = match self.search(&mut state, engine, &timed, &mut watch) {
            Ok(ending) => ending,
            Err(Stop::Canceled) if engine.cancel.check().is_err() => Ending::Interrupted,
            Err(Stop::Canceled) => Ending::OutOfTime,
            Err(Stop::Limit) => Ending::Limit,
            Err(Stop::Failed(error @ Error::Where(_))) => {
                // What passed the condition before it failed is still reported.
                return self.harvest.finish(&self.plan, engine, &mut watch).and(Err(error));
            }
            Err(Stop::Failed(error)) => return Err(error),
        };
        let (finds, given_up) = (self.harvest.count, state.map_or(0, |state| state.given_up));
        // The stamp collection of an interrupted hunt is still to be written.
        let mut unhurried = engine.clone();
        if ending == Ending::Interrupted {
            unhurried.cancel = Default::default();
        }
        let warnings = self.harvest.finish(&self.plan, &unhurried, &mut watch)?;
        Ok(Summary { finds, ending, given_up, warnings })
    }

    fn search(
        &mut self,
        state: &mut Option<State>,
        engine: &engine::Options,
        timed: &engine::Options,
        watch: Watch,
    ) -> Result<Ending, Stop> {
        let Hunt { plan, options, harvest, checkpoint, .. } = self;
        let plan = &*plan;
        let state = match state {
            Some(state) => state,
            None => {
                let queue =
                    timed.cancel.govern(|| Queue::new(plan, options.shard, &options.seed))?;
                state.insert(State { queue, ..State::default() })
            }
        };
        let retrace = |own: &mut Option<Box<dyn Walk>>, branch| {
            own.get_or_insert_with(|| walker(plan)).walk(
                plan,
                &branch,
                Steering::Both(Dice::new(""), 0),
            )
        };
        parallel::ordered(
            std::mem::take(&mut state.finds).into_iter(),
            engine,
            retrace,
            |outcome| {
                engine.cancel.check()?;
                outcome?
                    .finds
                    .into_iter()
                    .try_for_each(|find| Ok::<_, Stop>(harvest.add(plan, find, watch)?))
            },
        )?;

        let mut save = |state: &mut State, harvest: &Harvest, is_final: bool| match checkpoint {
            Some(checkpoint) if is_final || checkpoint.is_due() => {
                state.finds = harvest.branches();
                checkpoint.save(state).map_err(Error::from)
            }
            _ => Ok(()),
        };
        let (start, mut done) = (std::time::Instant::now(), 1.0 - state.queue.share());
        let mut stop = if harvest.is_full() { Err(Stop::Limit) } else { Ok(()) };
        while stop.is_ok() && !state.queue.0.is_empty() {
            let turn = |own: &mut Option<Box<dyn Walk>>, task: queue::Task| {
                task.run(&mut **own.get_or_insert_with(|| walker(plan)), plan, &options.seed)
            };
            stop = parallel::ordered(state.queue.0.clone().into_iter(), timed, turn, |outcome| {
                let Outcome { finds, rest, given_up, .. } = outcome?;
                finds.into_iter().try_for_each(|find| harvest.add(plan, find, watch))?;
                state.given_up += given_up;
                done += state.queue.advance(rest);
                save(state, harvest, false)?;
                let spent = options.time.map_or(0.0, |time| start.elapsed().as_secs_f64() / time);
                let share = done.max(spent).clamp(0.0, 1.0);
                watch(Event::Progress { share, finds: harvest.count }).map_err(Error::from)?;
                if harvest.is_full() { Err(Stop::Limit) } else { Ok(()) }
            });
        }
        // After a failure, only some of a turn's finds may be in the harvest.
        if !matches!(stop, Err(Stop::Failed(_))) {
            save(state, harvest, true)?;
        }
        match stop {
            Err(Stop::Limit) if state.queue.0.is_empty() && harvest.surplus.is_empty() => {
                Ok(Ending::Exhausted)
            }
            stop => stop.map(|()| Ending::Exhausted),
        }
    }
}

/// A warning, if the user has chosen an `engine`.
pub fn ignored_engine(engine: engine::EngineKind) -> Option<String> {
    (engine != engine::EngineKind::Auto)
        .then(|| format!("a hunt runs many rules at once by a method of its own, so the engine {engine} is not used"))
}

/// The time limit, which is checked and applied as that of `classify` is.
fn budget(options: &Options) -> classify::Options {
    let mut budget = classify::Options::default();
    budget.time = options.time;
    budget
}

/// Why the search ends early.
enum Stop {
    Canceled,
    Limit,
    Failed(Error),
}

impl From<Canceled> for Stop {
    fn from(_: Canceled) -> Stop {
        Stop::Canceled
    }
}

impl From<Error> for Stop {
    fn from(error: Error) -> Stop {
        Stop::Failed(error)
    }
}

#[cfg(test)]
mod tests;
