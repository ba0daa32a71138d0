//! B/S rules on triangles, by bit-sliced addition of up to twelve neighbors.
//!
//! A triangle sees five cells across its level edge and three past its tip:
//!
//! ```text
//!   pointing down   # # # # #      pointing up     # # #
//!                   # # C # #                    # # C # #
//!                     # # #                      # # # # #
//! ```
//!
//! Triangles point up and down by turns. So the rows above and below are first dealt out into one row
//! that is across each cell's edge and one that is past its tip. Then all cells have the same adders.

use cellarium_core::rule::RangeCounts;
use cellarium_core::{Point, Transition};
use fearless_simd::Simd;
use fearless_simd::prelude::*;

use super::circuit::{Circuit, Compiled, EVEN_COLUMNS, Rows};
use super::counts::{OfCenter, add2, add3, terms};

/// The neighbors of a triangle that points down, in the order that the circuit adds them.
#[rustfmt::skip]
const NEIGHBORS: [(i64, i64); 12] = [
    (-2, -1), (-1, -1), (0, -1), (1, -1), (2, -1), (-2, 0), (-1, 0), (1, 0), (2, 0), (-1, 1), (0, 1), (1, 1),
];

/// The circuits for a window whose first cell points down and for one where it points up, if the two
/// transitions count some of those neighbors in the same way.
pub(super) fn compile<S: Simd>(simd: S, places: &[Transition]) -> Option<Vec<Box<dyn Compiled>>> {
    let [Transition::Range(down), Transition::Range(up)] = places else { return None };
    let flipped = down.weights().iter().map(|&(at, weight)| (Point::new(at.x, -at.y), weight));
    let (own, others) = (i64::from(down.weights()[0].1), &down.weights()[1..]);
    let counted = NEIGHBORS.map(|(x, y)| others.contains(&(Point::new(x, y), 1)));
    if !down.counts_only_live()
        || counted.iter().filter(|&&it| it).count() != others.len()
        || **up != RangeCounts::new(flipped, down.birth().clone(), down.survival().clone())
    {
        return None;
    }
    let [birth, survival] = [(down.birth(), 0), (down.survival(), own)].map(|(spans, own)| {
        (0..=12).map(|count| u16::from(spans.contains(count + own)) << count).sum()
    });
    let (counted, terms) = (counted.map(|it| if it { !0 } else { 0 }), terms(birth, survival));
    let circuit =
        |down: u64| Box::new((simd, Triangles { down: [down, !down], counted, terms })) as _;
    Some(vec![circuit(EVEN_COLUMNS), circuit(!EVEN_COLUMNS)])
}

#[derive(Clone, Copy)]
struct Triangles {
    /// The cells that point down, in even rows and in odd ones.
    down: [u64; 2],
    /// All ones for each of the [`NEIGHBORS`] that counts.
    counted: [u64; 12],
    terms: [OfCenter; 13],
}

impl<S: Simd> Circuit<S> for Triangles {
    type Digest = Rows<S>;

    #[inline(always)]
    fn digest(&self, _: S, rows: Rows<S>) -> Rows<S> {
        rows
    }

    #[inline(always)]
    fn next(&self, simd: S, [above, here, below]: [Rows<S>; 3], parity: usize) -> Rows<S> {
        let swapped = (above ^ below) & self.down[parity];
        let (edge, tip) = (below ^ swapped, above ^ swapped);
        // An odd number of columns away, a triangle points the other way, so edge and tip change roles.
        let on = &self.counted;
        let a = add3(simd, edge << 2 & on[0], tip << 1 & on[1], edge & on[2]);
        let b = add3(simd, tip >> 1 & on[3], edge >> 2 & on[4], here << 2 & on[5]);
        let c = add3(simd, here << 1 & on[6], here >> 1 & on[7], here >> 2 & on[8]);
        let d = add3(simd, edge << 1 & on[9], tip & on[10], edge >> 1 & on[11]);
        let (ones, e) = add3(simd, a.0, b.0, c.0);
        let (ones, f) = add2::<S>(ones, d.0);
        let (first, second) = (add3(simd, a.1, b.1, c.1), add3(simd, d.1, e, f));
        let (twos, carry) = add2::<S>(first.0, second.0);
        let (fours, eights) = add3(simd, first.1, second.1, carry);

        let none = S::u64s::splat(simd, 0);
        let functions = [none, here, !here, !none];
        let term = |count: usize| &functions[self.terms[count] as usize];
        macro_rules! four_terms {
            ($first:literal) => {
                *term($first)
                    ^ (ones & *term($first + 1))
                    ^ (twos & (*term($first + 2) ^ (ones & *term($first + 3))))
            };
        }
        four_terms!(0)
            ^ (fours & four_terms!(4))
            ^ (eights & (four_terms!(8) ^ (fours & *term(12))))
    }
}
