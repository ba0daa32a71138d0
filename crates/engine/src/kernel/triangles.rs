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

/// The neighbors of a triangle that points down, in the order that the circuit adds them. Each stands for its
/// mirror image too.
const NEIGHBORS: [(i64, i64); 7] = [(2, -1), (2, 0), (1, -1), (1, 0), (1, 1), (0, -1), (0, 1)];

/// The circuits for a window whose first cell points down and for one where it points up, if the two
/// transitions count some of those neighbors in the same way, and left and right alike.
pub(super) fn compile<S: Simd>(simd: S, places: &[Transition]) -> Option<Vec<Box<dyn Compiled>>> {
    let [Transition::Range(down), Transition::Range(up)] = places else { return None };
    let flipped = down.weights().iter().map(|&(at, weight)| (Point::new(at.x, -at.y), weight));
    let (own, others) = (i64::from(down.weights()[0].1), &down.weights()[1..]);
    let counted = NEIGHBORS.map(|(x, y)| others.contains(&(Point::new(x, y), 1)));
    let is_added = |&(at, weight): &(Point, _)| {
        let mirror = (Point::new(-at.x, at.y), 1);
        weight == 1 && NEIGHBORS.contains(&(at.x.abs(), at.y)) && others.contains(&mirror)
    };
    if !down.counts_only_live()
        || !others.iter().all(is_added)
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
    counted: [u64; 7],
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
        // Each column is added up once, and then serves the cells on both sides.
        let on = &self.counted;
        let far = add2::<S>(edge & on[0], here & on[1]);
        let near = add3(simd, tip & on[2], here & on[3], edge & on[4]);
        let own = add2::<S>(edge & on[5], tip & on[6]);
        let (ones, a) = add3(simd, far.0 << 2, far.0 >> 2, own.0);
        let (ones, b) = add3(simd, near.0 << 1, near.0 >> 1, ones);
        let (twos, c) = add3(simd, far.1 << 2, far.1 >> 2, own.1);
        let (twos, d) = add3(simd, near.1 << 1, near.1 >> 1, twos);
        let (twos, e) = add3(simd, a, b, twos);
        let (fours, eights) = add3(simd, c, d, e);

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
