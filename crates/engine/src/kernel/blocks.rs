//! Rules that replace 2x2 blocks whole, as polynomials over bits.
//!
//! Each cell's next state is a function of four bits: itself, and the cells of its block that are beside
//! it, above or below it, and opposite it. That function is a sum of 16 products, with xor for addition.
//! Left and right cells have different sums, so each product has a mask of the columns that use it.

use cellarium_core::Transition;
use cellarium_core::rule::Blocks;
use fearless_simd::Simd;
use fearless_simd::prelude::*;

use super::circuit::{Circuit, Compiled, EVEN_COLUMNS, Rows};
use super::counts::coefficient;

/// The circuit for a window whose first cell is at each of the four places, if their transitions make up blocks.
pub(super) fn compile<S: Simd>(simd: S, places: &[Transition]) -> Option<Vec<Box<dyn Compiled>>> {
    let blocks = Blocks::of(places)?;
    // Whether a corner's sum has a product. Bit i of that stands for the cell at corner ^ i.
    let has = |corner: usize, product: usize| {
        let value = |cells: usize| (0..4).map(|i| (cells >> i & 1) << (corner ^ i)).sum::<usize>();
        u64::from(coefficient(product, |cells| blocks.next[value(cells)] >> corner & 1))
    };
    let circuit = |place: usize| {
        let first = place ^ (3 * blocks.offset as usize);
        let left = EVEN_COLUMNS << (first % 2);
        let products = [first / 2, 1 - first / 2].map(|row| {
            std::array::from_fn(|product| {
                (left * has(2 * row, product)) | (!left * has(2 * row + 1, product))
            })
        });
        Box::new((simd, Polynomials { left, top: first / 2, products })) as _
    };
    Some((0..4).map(circuit).collect())
}

#[derive(Clone, Copy)]
struct Polynomials {
    /// The columns that are on the left of their blocks.
    left: u64,
    /// The parity of the rows that are at the top of theirs.
    top: usize,
    /// For even rows and for odd ones, the columns that use each product.
    products: [[u64; 16]; 2],
}

impl<S: Simd> Circuit<S> for Polynomials {
    /// A row, and the same with the two cells of each block exchanged.
    type Digest = (Rows<S>, Rows<S>);

    #[inline(always)]
    fn digest(&self, _: S, rows: Rows<S>) -> Self::Digest {
        (rows, (rows >> 1 & self.left) | (rows << 1 & !self.left))
    }

    #[inline(always)]
    fn next(
        &self,
        simd: S,
        [above, (own, beside), below]: [Self::Digest; 3],
        parity: usize,
    ) -> Rows<S> {
        let ((across, opposite), uses) =
            (if parity == self.top { below } else { above }, &self.products[parity]);
        macro_rules! four_products {
            ($first:literal) => {
                S::u64s::splat(simd, uses[$first])
                    ^ (own & uses[$first + 1])
                    ^ (beside & ((own & uses[$first + 3]) ^ uses[$first + 2]))
            };
        }
        four_products!(0)
            ^ (across & four_products!(4))
            ^ (opposite & (four_products!(8) ^ (across & four_products!(12))))
    }
}
