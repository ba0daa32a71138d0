//! Forgetting, so as to stay within memory.
//!
//! An answer's worth grows with how lately it was used and with its level, since a large one
//! stands for more work. A collection keeps the worthiest answers, the squares that they and the
//! root mention, and nothing else. It renumbers the squares, so it runs between attempts at a leap.

use cellarium_core::pattern::set_bits;

use super::memo::{Entry, Memo};
use super::pages::Full;
use super::squares::{Id, LEAF, number};
use super::tables::Tables;
use super::universe::Universe;

/// Worths below this are left over from before the last collection.
const FRESH: u64 = 64;

/// The clock advances by about this much while memory fills.
const TICKS: u64 = 128;

/// The percentages of the answers that a collection tries to keep, until they fit.
const SHARES: [usize; 4] = [60, 35, 12, 0];

/// What is kept may take this percentage of the memory.
const MOST_KEPT: usize = 75;

/// Which squares of one kind are kept.
struct Marks {
    bits: Vec<u64>,
    /// How many are marked in the words before each.
    before: Vec<u32>,
}

impl Marks {
    fn new(len: usize) -> Marks {
        let mut bits = vec![0; len.div_ceil(64)];
        bits[0] = 1;
        Marks { bits, before: Vec::new() }
    }

    fn has(&self, number: usize) -> bool {
        self.bits[number / 64] >> (number % 64) & 1 == 1
    }

    /// Ends the marking and gives the count.
    fn count(&mut self) -> usize {
        let mut total = 0;
        let running = |word: &u64| {
            total += word.count_ones();
            total - word.count_ones()
        };
        self.before = self.bits.iter().map(running).collect();
        total as usize
    }

    fn numbers(&self) -> impl Iterator<Item = usize> {
        let each = |(index, &word)| set_bits(word).map(move |bit| index * 64usize + bit as usize);
        self.bits.iter().enumerate().flat_map(each)
    }
}

/// The marks of branches, then those of leaves.
struct Kept([Marks; 2]);

impl Kept {
    fn mark(&mut self, id: Id) {
        self.0[usize::from(id & LEAF != 0)].bits[number(id) / 64] |= 1 << (id % 64);
    }

    fn rename(&self, id: Id) -> Id {
        let (marks, word) = (&self.0[usize::from(id & LEAF != 0)], number(id) / 64);
        id & LEAF | (marks.before[word] + (marks.bits[word] & ((1 << (id % 64)) - 1)).count_ones())
    }
}

/// Says how lately an answer was used.
#[derive(Clone, Copy)]
pub(super) struct WorthClock {
    /// The answers worked out since the last collection, and how many make a tick.
    work: u64,
    tick: u64,
}

impl WorthClock {
    /// The worth of an answer at the lowest level that is used after `more` have been worked out.
    pub fn worth(self, more: u64) -> u8 {
        (FRESH + ((self.work + more) / self.tick).min(TICKS)) as u8
    }
}

impl Universe {
    pub fn worth_clock(&self) -> WorthClock {
        WorthClock {
            work: self.work,
            tick: (self.tables.quota.limit / Memo::SPARSE) as u64 / TICKS + 1,
        }
    }

    /// Frees memory and renames the roots. It fails, with nothing changed, if the roots and
    /// the pinned answers alone are too much; without `keep_pinned`, if the roots are.
    pub fn collect(&mut self, roots: &mut [Id], keep_pinned: bool) -> Result<(), Full> {
        self.tables.collect(roots, keep_pinned)?;
        (self.work, self.collections) = (0, self.collections + 1);
        Ok(())
    }
}

impl Tables {
    fn collect(&mut self, roots: &mut [Id], keep_pinned: bool) -> Result<(), Full> {
        let mut with_worth = [0; 256];
        self.memo.entries().for_each(|entry| with_worth[usize::from(entry.worth)] += 1);
        let from = |least: usize| with_worth[least..].iter().sum::<usize>();
        let least_for =
            |share| (0..255).find(|&least| from(least) <= self.memo.len() * share / 100);
        let tries = SHARES.map(|share| least_for(share).unwrap_or(255));
        let tries = if keep_pinned { &tries[..] } else { &[256] };

        let fitting = tries.iter().find_map(|&least| {
            let mut kept = self.mark(roots, least);
            let bytes = kept.0[0].count() * self.branches.cost()
                + kept.0[1].count() * self.leaves.cost()
                + from(least) * Memo::DENSE;
            (bytes <= self.quota.limit / 100 * MOST_KEPT).then_some((kept, least))
        });
        let (kept, least) = fitting.ok_or(Full)?;

        let rename = |id| kept.rename(id);
        let rename_quarters = |words: &mut [u64]| {
            bytemuck::cast_slice_mut(words).iter_mut().for_each(|id| *id = rename(*id));
        };
        let keep = |Entry { question, answer, worth }| {
            (usize::from(worth) >= least).then(|| Entry {
                question: question.renamed(rename),
                answer: rename(answer),
                worth: worth / 4,
            })
        };
        self.branches.retain(kept.0[0].numbers(), rename_quarters, &mut self.quota);
        self.leaves.retain(kept.0[1].numbers(), |_| {}, &mut self.quota);
        self.memo.retain(keep, &mut self.quota);
        roots.iter_mut().for_each(|root| *root = rename(*root));
        Ok(())
    }

    fn mark(&self, roots: &[Id], least_worth: usize) -> Kept {
        let mut kept = Kept([self.branches.len(), self.leaves.len()].map(Marks::new));
        roots.iter().for_each(|&root| kept.mark(root));
        for entry in self.memo.entries().filter(|entry| usize::from(entry.worth) >= least_worth) {
            entry.question.quad().into_iter().chain([entry.answer]).for_each(|id| kept.mark(id));
        } // Quarters mostly have lower numbers than their branch, so one pass from the highest reaches nearly all.
        let mut passed = Vec::new();
        for branch in (1..self.branches.len() as Id).rev() {
            passed.extend(kept.0[0].has(branch as usize).then_some(branch));
            while let Some(parent) = passed.pop() {
                for id in self.branches.quarters(parent) {
                    if (branch..LEAF).contains(&id) && !kept.0[0].has(id as usize) {
                        passed.push(id);
                    }
                    kept.mark(id);
                }
            }
        }
        kept
    }
}
