//! Patterns as immutable values.
//!
//! A pattern is a quadtree in which equal squares are stored once, and the position of its
//! top-left corner. So moving one is free, and one of 10^20 cells is counted, compared, combined
//! and drawn at a cost that depends only on how many different squares it has.

mod algebra;
mod block;
mod builder;
mod cells;
mod measure;
mod tree;

use std::sync::Arc;

pub use block::{Block, lowest_bits, set_bits};
pub use builder::PatternBuilder;
use num_bigint::BigInt;
pub use tree::{Contents, Node, Tree, TreeBuilder};

/// The states of all cells of the plane, finitely many of them non-zero. Clones are cheap.
#[derive(Clone)]
pub struct Pattern {
    tree: Arc<Tree>,
    root: Node,
    level: u32,
    x: BigInt,
    y: BigInt,
    /// Shared by all shifts of the pattern.
    measures: Arc<measure::Measures>,
}

/// The pattern has cells beyond [`Point::LIMIT`](crate::Point::LIMIT).
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the pattern reaches more than 2^60 cells from the origin, too far to handle cell by cell")]
pub struct TooFar;

impl Pattern {
    /// Readers and engines refuse squares of more than 2 to this power cells a side, which keeps
    /// recursion over a tree shallow.
    #[doc(hidden)]
    pub const MAX_LEVEL: u32 = 1100;

    /// Whether there are no non-zero cells.
    pub fn is_empty(&self) -> bool {
        self.root == Node::EMPTY
    }

    /// The pattern moved right by `x` and down by `y`.
    pub fn shift(&self, x: impl Into<BigInt>, y: impl Into<BigInt>) -> Pattern {
        Pattern { x: &self.x + x.into(), y: &self.y + y.into(), ..self.clone() }
    }

    /// The pattern moved so that the top-left corner of its bounds is the origin.
    pub fn at_origin(&self) -> Pattern {
        self.bounds().map_or_else(Pattern::default, |bounds| self.shift(-bounds.x, -bounds.y))
    }

    /// The pattern moved so that its bounds are centered on the origin, as a finite grid is.
    pub fn centered(&self) -> Pattern {
        let (width, height) = self.bounds().map(|b| (b.width, b.height)).unwrap_or_default();
        self.at_origin().shift(-BigInt::from(width / 2u8), -BigInt::from(height / 2u8))
    }

    /// The nodes.
    #[doc(hidden)]
    pub fn tree(&self) -> &Tree {
        &self.tree
    }

    /// The square that holds every cell, and its level: it has 2^level cells a side.
    #[doc(hidden)]
    pub fn root(&self) -> (Node, u32) {
        (self.root, self.level)
    }

    /// The top-left cell of the [`root`](Pattern::root), which may be anywhere.
    #[doc(hidden)]
    pub fn root_corner(&self) -> (&BigInt, &BigInt) {
        (&self.x, &self.y)
    }

    /// Works a value out for each distinct non-empty node, children first, and gives the root's.
    /// Empty squares have the value `empty`.
    #[doc(hidden)]
    pub fn fold<T: Clone>(&self, empty: T, mut visit: impl FnMut(Visit<T>) -> T) -> T {
        fn descend<T: Clone>(
            tree: &Tree,
            node: Node,
            level: u32,
            known: &mut [Option<T>],
            visit: &mut impl FnMut(Visit<T>) -> T,
        ) -> T {
            if let Some(value) = &known[tree.index(node)] {
                return value.clone();
            }
            let value = if level == Block::LEVEL {
                visit(Visit::Leaf(tree.block(node)))
            } else {
                let below =
                    tree.children(node).map(|child| descend(tree, child, level - 1, known, visit));
                visit(Visit::Branch(level, below))
            };
            known[tree.index(node)].insert(value).clone()
        }
        let mut known = vec![None; self.tree.size()];
        known[0] = Some(empty);
        descend(&self.tree, self.root, self.level, &mut known, &mut visit)
    }
}

/// A node as [`Pattern::fold`] presents it.
#[derive(Debug)]
pub enum Visit<T> {
    /// A leaf's cells.
    Leaf(Block),
    /// A branch's level, and the values of its quarters: NW, NE, SW, SE.
    Branch(u32, [T; 4]),
}

impl Default for Pattern {
    /// The empty pattern.
    fn default() -> Pattern {
        Pattern {
            tree: Arc::default(),
            root: Node::EMPTY,
            level: Block::LEVEL,
            x: BigInt::ZERO,
            y: BigInt::ZERO,
            measures: Arc::default(),
        }
    }
}

impl std::fmt::Debug for Pattern {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "Pattern of {} cells", self.population())?;
        for (at, state) in self.cells().into_iter().flatten().take(100) {
            write!(formatter, " ({},{})={state}", at.x, at.y)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests;
