//! Cutting the tree of a hunt into tasks, in a way that no thread has a say in.
//!
//! The top of the tree is opened level by level until it has enough branches, and a shard takes every Nth of
//! those. They wait in one queue. Each in turn is walked for a fixed number of generations, and what is left of it
//! goes to the back, as two tasks if the queue has run short. So the finds come in one order however many tasks
//! run at once, no corner of a huge tree keeps the hunt to itself, and the queue is all that a checkpoint needs.

use std::collections::VecDeque;

use cellarium_core::{Cancel, Canceled};
use serde::{Deserialize, Serialize};

use super::branch::Branch;
use super::plan::Plan;
use super::walk::{Outcome, Steering, Walk, walker};
use crate::Shard;
use crate::dice::Dice;

/// The length of the queue. More tasks spread a short hunt wider, and take longer to cut and to save.
const TASKS: usize = 1024;

/// The tree is cut into at least so many branches for each shard, so that shards come out about even.
const TASKS_PER_SHARD: usize = 64;

/// The most branches that it is cut into, which take a few seconds and 100 MB.
const MAX_TASKS: usize = 1 << 20;

/// The generations in one turn: a few milliseconds, against some microseconds to retrace the way there.
const TURN: u64 = 1 << 14;

/// A branch, and the share of the hunt that it is taken to be.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Task(pub Branch, f64);

impl Task {
    /// Walks the branch for one turn.
    pub fn run(&self, walker: &mut dyn Walk, plan: &Plan, seed: &str) -> Result<Outcome, Canceled> {
        Cancel::poll()?;
        let dice = Dice::new(&format!("{seed}:{}", String::from(self.0.clone())));
        walker.walk(plan, &self.0, Steering::Both(dice, TURN))
    }
}

/// The work that is left.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Queue(pub VecDeque<Task>);

impl Queue {
    /// All the work of a shard.
    pub fn new(plan: &Plan, shard: Shard, seed: &str) -> Result<Queue, Canceled> {
        let [number, count] = [shard.number, shard.count].map(|it| it as usize);
        let wanted = (TASKS_PER_SHARD * count).clamp(TASKS, MAX_TASKS);
        let tops = (0..plan.roots.len() as u8).map(|root| Branch { root, forks: Vec::new() });
        let (mut open, mut leaves, mut walker) =
            (VecDeque::from_iter(tops), Vec::new(), walker(plan));
        while open.len() + leaves.len() < wanted
            && let Some(branch) = open.pop_front()
        {
            Cancel::poll()?;
            let outcome = walker.walk(plan, &branch, Steering::Both(Dice::new(""), 0))?;
            if outcome.rest.is_some() {
                open.extend([false, true].map(|is_on| branch.then(is_on)));
            } else if !outcome.finds.is_empty() || outcome.given_up > 0 {
                leaves.push(branch);
            }
        }
        // The leaves are the simplest finds, and stay in front.
        let is_ours = |index: &usize| index % count == number - 1;
        let first = (0..leaves.len()).filter(is_ours).count();
        let all = leaves.into_iter().chain(open).enumerate();
        let mut ours: Vec<Branch> = all.filter(|it| is_ours(&it.0)).map(|it| it.1).collect();
        let mut dice = Dice::new(seed);
        for last in first..ours.len() {
            ours.swap(last, first + dice.below((last - first + 1) as u64) as usize);
        }
        let share = 1.0 / ours.len() as f64;
        Ok(Queue(ours.into_iter().map(|branch| Task(branch, share)).collect()))
    }

    /// Takes away the first task, which has had its turn, and adds the `rest` of it. Gives the share of the hunt
    /// that this has finished.
    pub fn advance(&mut self, rest: Option<Branch>) -> f64 {
        let share = self.0.pop_front().map_or(0.0, |task| task.1);
        let Some(mut rest) = rest else { return share };
        let other = (self.0.len() + 1 < TASKS).then(|| rest.split()).flatten();
        let share = if other.is_some() { share / 2.0 } else { share };
        self.0.extend([rest].into_iter().chain(other).map(|branch| Task(branch, share)));
        0.0
    }

    /// The share of the hunt that is left, at a guess.
    pub fn share(&self) -> f64 {
        self.0.iter().map(|task| task.1).sum()
    }
}
