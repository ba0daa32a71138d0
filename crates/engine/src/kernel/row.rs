//! Rules of two states on a line, on a row of bits.
//!
//! The next state is a *polynomial*: a sum of products, with xor for addition. For an elementary rule, the
//! factors are the three cells. For a totalistic one, they are the binary digits of the count of live cells.

use cellarium_core::rule::Table;
use cellarium_core::{Rule, Transition};
use fearless_simd::Simd;
use fearless_simd::prelude::*;

use super::by_sum;
use super::circuit::Rows;
use super::counts::{add3, coefficient};

/// At this range, a count still has four digits.
const MAX_RANGE: usize = 7;

pub(crate) struct RowKernel {
    phases: Vec<Polynomial>,
}

/// Product i has the factors that i has bits for, and is all ones here if the sum has it.
enum Polynomial {
    /// Of the west neighbor, the cell and the east neighbor.
    OfCells([u64; 8]),
    /// Of the digits of the count within a range, lowest first.
    OfCount { products: [u64; 16], range: usize },
}

/// The products of a function of some bits.
fn products<const N: usize>(lives: impl Fn(usize) -> bool) -> [u64; N] {
    std::array::from_fn(|product| u64::from(coefficient(product, &lives)).wrapping_neg())
}

/// The value of a polynomial in three factors.
#[inline(always)]
fn value<S: Simd>(has: &[u64], a: Rows<S>, b: Rows<S>, c: Rows<S>) -> Rows<S> {
    let without_c = (a & has[1]) ^ has[0] ^ (b & ((a & has[3]) ^ has[2]));
    without_c ^ (c & ((a & has[5]) ^ has[4] ^ (b & ((a & has[7]) ^ has[6]))))
}

impl Polynomial {
    fn of(phase: &Transition) -> Option<Polynomial> {
        let is_level =
            |table: &Table| Table::offsets().all(|at| at.y == 0 || !table.depends_on(at));
        if let Some(table) = phase.table().filter(is_level) {
            return Some(Polynomial::OfCells(products(|cells| table.lives((cells as u16) << 3))));
        }
        let Transition::Diagram(diagram) = phase else { return None };
        let (offsets, range) = (diagram.offsets(), diagram.offsets().len() / 2);
        let is_read = |x: i64| offsets.iter().any(|at| (at.x, at.y) == (x, 0));
        let is_whole = range <= MAX_RANGE && (-(range as i64)..=range as i64).all(is_read);
        let answers = is_whole.then(|| by_sum::answers(diagram))??;
        let products = products(|count| answers.get(count) == Some(&1));
        Some(Polynomial::OfCount { products, range })
    }
}

impl RowKernel {
    /// `None` unless the rule is on a line, and elementary or totalistic with two states.
    pub(crate) fn new(rule: &Rule) -> Option<RowKernel> {
        let is_line = rule.lattice().geometry().dimensions == 1 && rule.period().is_uniform();
        let suits = is_line && rule.states() == 2 && rule.range() as usize <= MAX_RANGE;
        let phases =
            suits.then(|| rule.phases().iter().map(Polynomial::of).collect::<Option<_>>())??;
        Some(RowKernel { phases })
    }

    /// Steps the words from the second on, at least `count` of them, at a `time` within the rule's period. Both
    /// slices need a vector of words to spare.
    #[inline(always)]
    pub(crate) fn step<S: Simd>(
        &self,
        simd: S,
        time: u32,
        now: &[u64],
        next: &mut [u64],
        count: usize,
    ) {
        let (polynomial, lanes) = (&self.phases[time as usize], S::u64s::LEN);
        for first in (0..count).step_by(lanes) {
            let words = &now[first..][..lanes + 2];
            let before = S::u64s::from_slice(simd, &words[..lanes]);
            let own = S::u64s::from_slice(simd, &words[1..=lanes]);
            let after = S::u64s::from_slice(simd, &words[2..]);
            let cells = match polynomial {
                Polynomial::OfCells(products) => {
                    value::<S>(products, own << 1 | before >> 63, own, own >> 1 | after << 63)
                }
                Polynomial::OfCount { products, range } => {
                    let none = S::u64s::splat(simd, 0);
                    let (mut ones, mut twos, mut fours, mut eights) = (own, none, none, none);
                    for distance in 1..*range as u32 + 1 {
                        let west = own << distance | before >> (64 - distance);
                        let east = own >> distance | after << (64 - distance);
                        let carry;
                        (ones, carry) = add3(simd, west, east, ones);
                        eights |= fours & twos & carry;
                        fours ^= twos & carry;
                        twos ^= carry;
                    }
                    value::<S>(products, ones, twos, fours)
                        ^ (eights & value::<S>(&products[8..], ones, twos, fours))
                }
            };
            cells.store_slice(&mut next[first + 1..][..lanes]);
        }
    }
}
