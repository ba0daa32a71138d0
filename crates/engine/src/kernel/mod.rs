//! Kernels: one generation of one small window of cells, as fast as the machine allows.
//!
//! A kernel knows nothing of tiles, trees or edges. It is given a window and leaves a ring of
//! garbage around the result, as deep as the rule's range for each generation, so `tiles` and
//! `hashlife` share the same ones. Each is written once over the machine's vectors; the widest
//! that the processor has are picked at run time.
//!
//! It is also told the window's [`Phase`]. Triangles and blocks have circuits of their own. Under any
//! other rule that differs from place to place, the whole window is run in bytes under each place's
//! transition, and the cells of that place are kept from each result.
//!
//! | Transition | Cells | Kernel |
//! |---|---|---|
//! | `Counts` | bit planes | [`counts`]: adders, one bit of every cell at once |
//! | `Table` | bit planes | [`table`]: byte shuffles |
//! | Either, in a long run on AVX2 | bit planes | `gates`: a circuit found for the rule |
//! | `Range`, on the nearest triangles | bit planes | [`triangles`]: adders |
//! | `Table`s that make up 2x2 blocks | bit planes | [`blocks`]: polynomials |
//! | `Diagram` of History, Super or Investigator | bit planes | [`marks`]: the base rule's kernel, then logic |
//! | `Diagram` in which each state has two futures at most | bit planes | [`forks`]: a two-state kernel for each state |
//! | `Range` | bytes | [`range`]: running sums |
//! | `Range`, a wide box or diamond | bytes, on `tiles` only | [`range`]: sums that roll down the window |
//! | `Sums` | bytes | [`sums`]: running sums for each, then a diagram |
//! | `Diagram` | bytes | [`diagram`]: byte shuffles, or a few table lookups |
//! | `Totals` | bytes | [`totals`]: one sum and one lookup |
//! | `Function` | bytes | [`function`]: the function's memo |
//! | `Chance` | bytes | [`chance`]: a diagram or totals, then draws |

mod bits;
mod blocks;
mod by_sum;
mod bytes;
mod chance;
mod circuit;
mod counts;
mod diagram;
mod forks;
mod function;
#[cfg(target_arch = "x86_64")]
mod gates;
mod marks;
mod range;
mod row;
mod sums;
mod table;
mod totals;
mod triangles;

pub(crate) use bits::{BitKernel, Leaf, Line, Window};
pub(crate) use bytes::{ByteKernel, Scratch};
use cellarium_core::Point;
use cellarium_core::rule::Period;
use fearless_simd::Level;
pub(crate) use range::{Area, Job, RollingKernel};
pub(crate) use row::RowKernel;

/// Where and when a window is, for the rules that depend on that.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Phase {
    /// The window's top-left cell, or any that the rule treats alike.
    pub corner: Point,
    /// The generation, within the rule's period.
    pub time: u32,
}

impl Phase {
    /// The phase of the same window, so many generations later.
    #[inline(always)]
    pub fn after(self, generations: u32, period: Period) -> Phase {
        let is_same = generations == 0 || period.t == 1;
        Phase {
            time: if is_same { self.time } else { (self.time + generations) % period.t },
            ..self
        }
    }

    /// The number of the transition for a cell of the window.
    #[inline(always)]
    fn at(self, x: usize, y: usize, period: Period) -> usize {
        period.phase(self.corner + Point::new(x as i64, y as i64), self.time)
    }
}

/// Every vector width that this machine can run, narrowest first.
pub fn levels() -> Vec<Level> {
    let widest = Level::new();
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    let narrower = [
        widest.as_sse2().map(Level::Sse2),
        widest.as_sse4_2().map(Level::Sse4_2),
        widest.as_avx2().filter(|_| widest.as_avx512().is_some()).map(Level::Avx2),
    ];
    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
    let narrower = [None];
    narrower.into_iter().flatten().chain([widest]).collect()
}

/// The vectors to use: the widest, unless `CELLARIUM_VECTORS` names narrower ones (`sse2`,
/// `sse4_2`, `avx2`), which lets one machine measure what others would do.
pub fn level() -> Level {
    static LEVEL: std::sync::LazyLock<Level> = std::sync::LazyLock::new(|| {
        let named = std::env::var("CELLARIUM_VECTORS").ok().and_then(|name| {
            let prefix = format!("{}(", name.to_lowercase());
            levels()
                .into_iter()
                .find(|level| format!("{level:?}").to_lowercase().starts_with(&prefix))
        });
        named.unwrap_or_else(Level::new)
    });
    *LEVEL
}
