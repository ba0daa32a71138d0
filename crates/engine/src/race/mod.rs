//! How `auto` chooses: by the clock, since no look at a pattern tells how regular its future is.
//!
//! `hashlife` is several times slower than `tiles` while it learns a pattern. After that it may be a
//! million times faster, or it may never stop learning, and only running it tells which. So while `tiles`
//! leads, a `hashlife` follows as a *scout*. It runs the same generations in turns of its own, and keeps
//! all that it learns from turn to turn. If it catches up, it takes the lead.
//!
//! The scout may use a *share* of the time that `tiles` is forecast to need for the whole run. That
//! bounds the loss both ways. If `tiles` is the faster, the run is longer by that share. If `hashlife`
//! needs less than the share, it gets its time at [`RATE`] times the rate of `tiles`, and the run is
//! longer by a third. In between, the loss is at most 1 + 1/share times.
//!
//! When `hashlife` leads, it has a *debt*: its time as a scout, and any time beyond what `tiles` would
//! have taken. If that passes the same share, `tiles` takes over, and `hashlife` goes on as its scout.
//!
//! All times here are in seconds. The constants were chosen by replaying both engines' times for each
//! doubling of the generations, over Golly's collections.

mod clock;
mod timeline;

use cellarium_core::pattern::{Block, Node, Tree};
use cellarium_core::{Snapshot, Transition};
pub use clock::Clock;
pub(crate) use clock::WallClock;
use timeline::Timeline;

use crate::Tiles;

/// The share for a pattern that is sparse or has repeated parts, which is most likely a machine that repeats; for a soup, which is
/// never regular at first; and for what a soup has calmed down to.
const MACHINE_SHARE: f64 = 1.0 / 2.0;
const SOUP_SHARE: f64 = 1.0 / 32.0;
const ASH_SHARE: f64 = 1.0 / 8.0;

/// A pattern that starts with more of its tiles' cells alive than this is taken for a soup, if at least
/// this part of its blocks of 8x8 cells are distinct.
const SOUP_DENSITY: f64 = 1.0 / 6.0;
const SOUP_VARIETY: f64 = 0.8;

/// `hashlife` gains only by long leaps, so steps of fewer generations than this cut its share in proportion.
const LONG_STEP: f64 = 1024.0;

/// With the greatest share, the scout's time may be this many times what `tiles` has taken so far.
const RATE: f64 = 3.0;

/// The same for a rule of many states at range 1 whose tiles hold bytes. Those are so slow that `hashlife` wins on
/// nearly every machine.
const RATE_ON_BYTES: f64 = 12.0;

/// Whatever its share, the scout gets as much time as `tiles` while that is this small a part of the forecast.
const TRIFLE: f64 = 1.0 / 128.0;

/// The shortest turn. Less would be lost in setting up `hashlife`'s tables, or in finding its place again.
pub(crate) const MOMENT: f64 = 1e-3;

/// The time to convert a live cell from one engine's form to the other's, roughly, with what
/// `tiles` then spends on getting it back to sleep.
const CONVERSION: f64 = 80e-9;

/// The least time in which `hashlife` learns ash, for each live cell.
const LEARNING: f64 = 8.0 * CONVERSION;

/// A scout starts again from the present if `tiles` has become this many times faster since the scout's generation.
const CALMED: f64 = 3.0;

/// The time that `tiles` takes to set up 64x64 cells, and to run them for a generation: as bits, and as bytes.
const BIT_TILE: [f64; 2] = [2e-6, 40e-9];
const BYTE_TILE: [f64; 2] = [8e-6, 1e-6];

/// A pattern starts on `hashlife` if it touches this many squares of 64x64 cells, and has fewer distinct
/// nodes than this for each. A soup has 85.
const MANY_SQUARES: f64 = 1024.0;
const FEW_NODES: f64 = 16.0;

/// Under a rule table, so many squares take as long to set up.
const MANY_SQUARES_OF_BYTES: f64 = MANY_SQUARES * BIT_TILE[0] / BYTE_TILE[0];

/// A pattern that has grown by this factor since `tiles` was timed would have slowed `tiles` too.
const OUTGROWN: f64 = 1.5;

#[derive(Debug)]
pub(crate) struct Race {
    timeline: Timeline,
    rate: f64,
    scout: ScoutAccount,
    /// No scout is sent before `tiles` has taken this long.
    next_scout: f64,
    lead: LeadAccount,
}

#[derive(Debug, Default)]
struct ScoutAccount {
    share: f64,
    /// The ages at which it started, and at which it is.
    origin: f64,
    age: f64,
    time: f64,
    /// If it has led before, the time that `tiles` would have taken for that part of the run.
    earlier: f64,
    /// What its last leaps took, and what `tiles` took for them. Each leap halves what was there.
    recent: [f64; 2],
}

/// What `hashlife` is held to while it leads.
#[derive(Debug, Default)]
struct LeadAccount {
    /// The time that `tiles` would take for a generation and for taking over, at this population.
    pace: f64,
    handover: f64,
    population: f64,
    debt: f64,
    /// What `tiles` would have taken while that debt was run up.
    covered: f64,
    /// The least that the debt has been.
    lowest: f64,
}

impl Race {
    /// A race from `start`, and whether `hashlife` leads: it does if spreading the pattern out would cost more.
    pub fn new(start: &Snapshot, population: f64) -> (Race, bool) {
        let (tree, (root, level), rule) =
            (start.pattern.tree(), start.pattern.root(), start.automaton.rule());
        let is_table = matches!(rule.phases(), [Transition::Diagram(_)]);
        let many = if is_table { MANY_SQUARES_OF_BYTES } else { MANY_SQUARES };
        let squares = match population < many {
            true => 0.0,
            false => {
                occupied_squares(tree, root, level.saturating_sub(6), &mut vec![0.0; tree.size()])
            }
        };
        let tile = if rule.states() == 2 && rule.range() == 1 { BIT_TILE } else { BYTE_TILE };
        let [handover, pace] = tile.map(|time| time * squares);
        let race = Race {
            timeline: Timeline::new(),
            rate: RATE,
            scout: ScoutAccount { share: MACHINE_SHARE, ..Default::default() },
            next_scout: 0.0,
            lead: LeadAccount { pace, handover, population, ..Default::default() },
        };
        (race, squares >= many && (tree.size() as f64) < FEW_NODES * squares)
    }

    /// Notes the tiles that the pattern starts on, with so many `cells`.
    pub fn note_start(&mut self, start: &Snapshot, tiles: &Tiles, cells: f64) {
        let (tree, (root, level)) = (start.pattern.tree(), start.pattern.root());
        let is_varied = || {
            let blocks =
                occupied_squares(tree, root, level - Block::LEVEL, &mut vec![0.0; tree.size()]);
            // There is a branch for every three blocks.
            0.75 * tree.size() as f64 >= SOUP_VARIETY * blocks
        };
        if cells > SOUP_DENSITY * tiles.capacity() as f64 && is_varied() {
            self.scout.share = SOUP_SHARE;
        } else if start.automaton.rule().range() == 1 && !tiles.has_bit_planes() {
            self.rate = RATE_ON_BYTES;
        }
    }

    /// Notes a stride of `tiles`, and says whether the next may be longer. Strides stay a small part of
    /// the time so far, so that the scout's turns come in time.
    pub fn tiles_ran(&mut self, generations: f64, time: f64) -> bool {
        self.timeline.extend(generations, time);

        time < (self.timeline.time() / 4.0).max(MOMENT / 4.0)
    }

    /// The time for the scout's next turn, if one is due. `expected` more generations come in `steps` of that length.
    pub fn turn(&self, expected: f64, step: f64) -> Option<f64> {
        let ScoutAccount { share, time, recent: [ours, theirs], .. } = self.scout;
        let spent = self.covered();
        let left = self.timeline.forecast(expected);
        // A scout that comes near the pace of `tiles` has earned more.
        let earned = if ours > 0.0 { (theirs / ours).powi(2) } else { 0.0 };
        let share =
            (share * (step / LONG_STEP).min(1.0)).max(earned).clamp(SOUP_SHARE, MACHINE_SHARE);
        let by_rate = (self.rate * share / MACHINE_SHARE * spent).max(spent.min(TRIFLE * left));
        let turn = (by_rate.min(share * (spent + left)) - time).min(left);
        (turn >= MOMENT.max(time / 4.0)).then_some(turn)
    }

    /// The time that `tiles` has taken while the scout has followed it.
    fn covered(&self) -> f64 {
        self.scout.earlier + self.timeline.between(self.scout.origin, self.timeline.age())
    }

    /// Whether the pattern has become so much simpler than where the scout is that a new scout might do better.
    pub fn has_calmed(&self) -> bool {
        self.timeline.pace(self.scout.age.max(1.0))
            > CALMED * self.timeline.pace(self.timeline.age())
    }

    /// Whether it is time to think of sending a new scout. Each time, the wait for the next grows.
    pub fn is_scout_due(&mut self) -> bool {
        let is_due = self.timeline.time() >= self.next_scout.max(MOMENT);
        if is_due {
            self.next_scout = 1.5 * self.timeline.time();
        }
        is_due
    }

    /// Whether a scout that starts from the present could learn the pattern within its share.
    pub fn can_afford_scout(&self, expected: f64, population: f64) -> bool {
        ASH_SHARE * self.timeline.forecast(expected).min(RATE / ASH_SHARE * self.timeline.time())
            >= MOMENT + LEARNING * population
    }

    /// Opens the account of a scout that starts from the present.
    pub fn send_scout(&mut self) {
        let (share, age) = (self.scout.share.max(ASH_SHARE), self.timeline.age());
        self.scout = ScoutAccount { share, origin: age, age, ..Default::default() };
    }

    /// Notes time that the scout has taken.
    pub fn scout_took(&mut self, time: f64) {
        self.scout.time += time;
    }

    /// Notes that the scout has finished a leap, which took this long over all its turns.
    pub fn scout_leapt(&mut self, generations: f64, time: f64) {
        let ScoutAccount { age, recent: [ours, theirs], .. } = &mut self.scout;
        (*ours, *theirs) =
            (*ours / 2.0 + time, *theirs / 2.0 + self.timeline.between(*age, *age + generations));
        *age += generations;
    }

    /// Notes that the scout has caught up with `tiles`, which had this population.
    pub fn overtake(&mut self, population: f64) {
        let pace = self.timeline.pace(self.timeline.age());
        let (handover, debt) = (CONVERSION * population, self.scout.time);
        self.lead =
            LeadAccount { pace, handover, population, debt, covered: self.covered(), lowest: debt };
    }

    /// The time that a leading `hashlife` may take for a leap of some of the `expected` generations.
    pub fn allowance(&self, generations: f64, expected: f64) -> f64 {
        let LeadAccount { pace, handover, debt, covered, lowest, .. } = self.lead;
        let by_share = (self.rate * covered).min(MACHINE_SHARE * (covered + pace * expected));
        // A change of engine must be worth its own cost.
        by_share.max(lowest + 10.0 * MOMENT + 3.0 * handover + pace * generations) - debt
    }

    /// Notes the time that it took, and the generations that it gained by that.
    pub fn leader_ran(&mut self, generations: f64, time: f64) {
        self.lead.settle(self.lead.pace * generations, time);
    }

    /// Says whether a leader that has run out of time may go on, since the pattern has grown so much that
    /// `tiles` cannot have kept its old pace either.
    pub fn excuse(&mut self, population: f64) -> bool {
        let (growth, lead) = (population / self.lead.population.max(1.0), &mut self.lead);
        if growth > OUTGROWN {
            (lead.pace, lead.handover, lead.population) =
                (lead.pace * growth, lead.handover * growth, population);
            lead.settle(lead.covered * (growth - 1.0) / 2.0, 0.0);
        }
        growth > OUTGROWN
    }

    /// Notes that `tiles` has taken over, with any scout level with it and still in debt.
    pub fn fall_back(&mut self) {
        (self.timeline, self.next_scout) = (Timeline::new(), 0.0);
        self.send_scout();
        (self.scout.time, self.scout.earlier) = (self.lead.debt, self.lead.covered);
    }
}

impl LeadAccount {
    /// Books what `tiles` would have taken against the time that `hashlife` took. Winnings are not saved
    /// up, or they would hide that a pattern has turned chaotic.
    fn settle(&mut self, on_tiles: f64, time: f64) {
        self.debt = (self.debt + time - on_tiles).max(0.0);
        self.covered = if self.debt > 0.0 { self.covered + on_tiles } else { 0.0 };
        self.lowest = self.lowest.min(self.debt);
    }
}

/// How many of the squares that are `depth` levels below a node are not empty.
fn occupied_squares(tree: &Tree, node: Node, depth: u32, known: &mut [f64]) -> f64 {
    if node == Node::EMPTY || depth == 0 {
        return f64::from(node != Node::EMPTY);
    }
    if known[tree.index(node)] == 0.0 {
        let quarters =
            tree.children(node).map(|child| occupied_squares(tree, child, depth - 1, known));
        known[tree.index(node)] = quarters.iter().sum::<f64>().min(1e100);
    }
    known[tree.index(node)]
}
