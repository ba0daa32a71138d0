//! A short circuit for any two-state 3x3 rule, found while the rule runs.
//!
//! Life's fixed circuit takes 21 logic operations for a vector of cells. The kernels
//! that run any rule take about 40 for counts and 150 for a table. Yet most rules that people study have
//! circuits of 25 to 90 gates, and some milliseconds are enough to find one:
//!
//! 1. [`draft`] writes down a correct circuit: the nearest B/S rule, and its exceptions.
//! 2. [`shorten`] rewires it at random, in ways that keep its output, and drops the gates left idle.
//! 3. [`unroll`] repeats it for each line of a window, and [`avx2`] makes machine code of that.
//!    An interpreter would spend more on fetching a gate's inputs than the shorter circuit saves.
//!
//! A short run would not repay this. So a rule starts on its general kernel, and the [`Tuner`] searches a
//! little further each time that the work done has doubled. Results are the same whichever circuit runs.
//!
//! This is only for AVX2. AVX-512 has wide shuffles and three-input logic, which make the general
//! kernels about as short. They also stay if the system refuses to run code made at run time.

mod avx2;
mod draft;
mod machine;
mod netlist;
mod set;
mod shorten;
mod unroll;

use cellarium_core::Transition;
use cellarium_core::rule::Counts;
use fearless_simd::{Avx2, Level};
use machine::Machine;
use netlist::Netlist;
use shorten::Shortener;

use super::bits::BoxedCircuit;

/// The first search comes after this many generations of a window. They take several times as long as the
/// search does, so a run that ends just after it loses little.
const FIRST_SEARCH: u64 = 1 << 15;

/// A search makes as many moves for each gate as the square root of the work done, divided by this.
/// Twice the moves save about a tenth of the gates, so at this rate more would cost what they gain.
const ROOT_PER_MOVE: u64 = 300;

/// A longer circuit is no faster than the shuffles of a table.
const MOST_GATES: usize = 130;

/// Replaces a kernel's circuits by shorter ones as it works.
pub(super) struct Tuner {
    searches: Vec<Search>,
    /// The generations of a window that have been run, and at how many the next search is due.
    work: u64,
    due: u64,
}

/// The search for one of the circuits.
struct Search {
    avx2: Avx2,
    circuit: usize,
    transition: Transition,
    netlist: Option<Netlist>,
    /// The length to beat.
    gates: usize,
}

impl Tuner {
    /// A tuner for the circuits of these transitions, which share the work evenly.
    pub(super) fn new(level: Level, transitions: &[Transition]) -> Tuner {
        let search = |(circuit, transition): (usize, &Transition)| match (level, transition) {
            (_, Transition::Counts(Counts::LIFE)) => None,
            (Level::Avx2(avx2), _) => {
                let transition = transition.clone();
                Some(Search { avx2, circuit, transition, netlist: None, gates: MOST_GATES })
            }
            _ => None,
        };
        let searches: Vec<_> = transitions.iter().enumerate().filter_map(search).collect();
        let due =
            if searches.is_empty() { u64::MAX } else { FIRST_SEARCH * transitions.len() as u64 };
        Tuner { searches, work: 0, due }
    }

    /// Searches if that is due, and says whether it replaced a circuit.
    #[inline]
    pub(super) fn note_work(&mut self, work: u64, circuits: &mut [BoxedCircuit]) -> bool {
        self.work += work;
        self.work >= self.due && self.search(circuits)
    }

    #[cold]
    fn search(&mut self, circuits: &mut [BoxedCircuit]) -> bool {
        self.due = self.work.saturating_mul(2);
        let root = (self.work / circuits.len() as u64).isqrt();
        let mut has_replaced = false;
        self.searches.retain_mut(|search| {
            if search.netlist.is_none() {
                search.netlist = search.transition.table().and_then(|it| draft::draft(&it));
            }
            let Some(netlist) = &mut search.netlist else { return false };
            let moves = root * search.gates.min(netlist.cost()) as u64 / ROOT_PER_MOVE;
            Shortener::new(self.work).shorten(search.avx2, netlist, moves);
            if netlist.cost() < search.gates
                && let Some(machine) = Machine::new(search.avx2, netlist)
            {
                search.gates = netlist.cost();
                circuits[search.circuit] = BoxedCircuit(Box::new(machine));
                has_replaced = true;
            }
            true
        });
        has_replaced
    }
}
