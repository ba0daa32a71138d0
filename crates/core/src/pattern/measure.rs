//! Counting and measuring a pattern without listing its cells.

use std::sync::OnceLock;

use foldhash::HashMap;
use num_bigint::{BigInt, BigUint};

use super::{Block, Node, Pattern, Visit, set_bits};
use crate::modular::{PRIME, power, reduce, times};
use crate::{Bounds, Point, State};

/// The two arbitrary bases of fingerprints.
const BASES: [u64; 2] = [0x0b7e_1516_28ae_d2a7, 0x1243_f6a8_885a_308d];

/// The weight in a fingerprint of each cell of a block.
const IN_BLOCK: [u64; 64] = {
    let (mut weights, mut bit) = ([1; 64], 1);
    while bit < 64 {
        let (step, base) = if bit < 8 { (1, BASES[0]) } else { (8, BASES[1]) };
        weights[bit] = times(weights[bit - step], base);
        bit += 1;
    }
    weights
};

/// What has been worked out about a tree, wherever it is placed.
#[derive(Debug, Default)]
pub(super) struct Measures {
    population: OnceLock<BigUint>,
    max_state: OnceLock<State>,
    /// The empty columns or rows between the cells and the root's left, top, right and bottom.
    margins: OnceLock<[BigUint; 4]>,
}

impl Pattern {
    /// The number of non-zero cells.
    pub fn population(&self) -> BigUint {
        let work = || match self.level {
            ..32 => self.tree.count(self.root).into(),
            _ => self.fold(BigUint::ZERO, |visit| match visit {
                Visit::Leaf(block) => block.occupied().count_ones().into(),
                Visit::Branch(_, quarters) => quarters.into_iter().sum(),
            }),
        };
        self.measures.population.get_or_init(work).clone()
    }

    /// The number of cells in each state, of which there are at least `states`. State 0 is not counted.
    #[doc(hidden)]
    pub fn counts(&self, states: usize) -> Vec<BigUint> {
        let mut counts = vec![BigUint::ZERO; states.max(usize::from(self.max_state()) + 1)];
        if self.tree.is_two_state() {
            counts[1] = self.population();
            return counts;
        }
        // How often each square of one level occurs.
        let mut squares = HashMap::from_iter([(self.root, BigUint::from(1u8))]);
        for _ in Block::LEVEL..self.level {
            for (node, times) in std::mem::take(&mut squares) {
                for child in self.tree.children(node).into_iter().filter(|&it| it != Node::EMPTY) {
                    *squares.entry(child).or_default() += &times;
                }
            }
        }
        for (node, times) in squares {
            self.tree
                .block(node)
                .cells()
                .for_each(|(_, state)| counts[usize::from(state)] += &times);
        }
        counts
    }

    /// The highest state of any cell.
    pub fn max_state(&self) -> State {
        if self.tree.is_two_state() {
            return (!self.is_empty()).into();
        }
        *self.measures.max_state.get_or_init(|| {
            self.fold(0, |visit| match visit {
                Visit::Leaf(block) => block.max_state(),
                Visit::Branch(_, quarters) => quarters.into_iter().fold(0, State::max),
            })
        })
    }

    /// The smallest rectangle that holds every non-zero cell, if there are any.
    pub fn bounds(&self) -> Option<Bounds> {
        if self.is_empty() {
            return None;
        }
        let [left, top, right, bottom] = self.measures.margins.get_or_init(|| {
            [
                self.margin([0, 2], [1, 3], |at| at.x),
                self.margin([0, 1], [2, 3], |at| at.y),
                self.margin([1, 3], [0, 2], |at| 7 - at.x),
                self.margin([2, 3], [0, 1], |at| 7 - at.y),
            ]
        });
        let side = BigUint::from(1u8) << self.level;
        Some(Bounds {
            x: &self.x + BigInt::from(left.clone()),
            y: &self.y + BigInt::from(top.clone()),
            width: &side - left - right,
            height: side - top - bottom,
        })
    }

    /// The distance from one side of the root to the nearest cell. It follows the distinct squares
    /// that are nearest to that side down the tree, preferring their `near` quarters to the `far`.
    fn margin(&self, near: [usize; 2], far: [usize; 2], depth: fn(Point) -> i64) -> BigUint {
        let (mut front, mut margin) = (vec![self.root], BigUint::ZERO);
        for level in (Block::LEVEL..self.level).rev() {
            let half = |quarters: [usize; 2]| -> Vec<Node> {
                let nodes =
                    front.iter().flat_map(|&node| quarters.map(|q| self.tree.children(node)[q]));
                nodes.filter(|&node| node != Node::EMPTY).collect()
            };
            let nearer = half(near);
            margin.set_bit(level.into(), nearer.is_empty());
            front = if nearer.is_empty() { half(far) } else { nearer };
            front.sort_unstable();
            front.dedup();
        }
        let cells = front.into_iter().flat_map(|node| self.tree.block(node).cells());
        margin + cells.map(|(at, _)| depth(at).unsigned_abs()).min().unwrap_or(0)
    }

    /// A number below 2^61 that is equal for patterns that are shifts of each other, on any machine.
    /// Different patterns rarely share one, but only comparing cells proves equality.
    pub fn fingerprint(&self) -> u64 {
        // The sum of state · a^x · b^y, with x and y counted from the corner of the bounds.
        let Some(bounds) = self.bounds() else { return 0 };
        let [a, b] = BASES;
        let square = |steps: &[u64; 2]| Some(steps.map(|step| times(step, step)));
        let steps: Vec<[u64; 2]> =
            std::iter::successors(Some(BASES), square).take(self.level as usize).collect();
        let sum = self.fold(0, |visit| match visit {
            Visit::Leaf(block) => {
                let weight = |plane| set_bits(plane).map(|bit| u128::from(IN_BLOCK[bit as usize]));
                reduce(block.0.iter().rfold(0, |sum, &plane| 2 * sum + weight(plane).sum::<u128>()))
            }
            Visit::Branch(level, [nw, ne, sw, se]) => {
                let [right, down] = steps[level as usize - 1];
                (nw + times(right, ne) + times(down, sw + times(right, se))) % PRIME
            }
        });
        let undo = |base: u64, margin: BigInt| {
            power(base, PRIME - 1 - u64::try_from(margin % (PRIME - 1)).unwrap_or(0))
        };
        times(sum, times(undo(a, bounds.x - &self.x), undo(b, bounds.y - &self.y)))
    }
}
