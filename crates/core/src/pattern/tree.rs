//! The quadtree under a pattern, in which equal squares are one node.

use std::hash::BuildHasher;
use std::sync::Arc;

use foldhash::fast::FixedState;
use hashbrown::HashTable;
use num_bigint::BigInt;

use super::{Block, Pattern};

/// A square of cells in a [`Tree`]. Its level follows from where it is used.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Node(u32);

impl Node {
    /// The empty square of any level.
    pub const EMPTY: Node = Node(0);
    const LEAF: u32 = 1 << 31;
}

/// What a [`Node`] holds.
#[derive(Clone, Copy, Debug)]
pub enum Contents {
    /// No cells.
    Empty,
    /// Some cells, at [`Block::LEVEL`].
    Leaf(Block),
    /// Four squares of the level below, not all empty: NW, NE, SW, SE.
    Branch([Node; 4]),
}

/// Blocks stored plane by plane, so that two-state patterns pay for one plane only.
#[derive(Clone, Debug, Default)]
pub(super) struct Blocks {
    lowest: Vec<u64>,
    higher: Vec<Vec<u64>>,
}

impl Blocks {
    #[inline]
    pub(super) fn len(&self) -> usize {
        self.lowest.len()
    }

    /// Whether no cell was ever in a state above 1.
    #[inline]
    pub(super) fn is_two_state(&self) -> bool {
        self.higher.is_empty()
    }

    #[inline]
    pub(super) fn get(&self, index: usize) -> Block {
        let mut block = Block::of(self.lowest[index], 1);
        if self.is_two_state() {
            return block;
        }
        block.0[1..].iter_mut().zip(&self.higher).for_each(|(word, plane)| *word = plane[index]);
        block
    }

    /// Adds a block with state 1 at the set bits of `cells`.
    #[inline]
    pub(super) fn push(&mut self, cells: u64) {
        self.lowest.push(cells);
        self.higher.iter_mut().for_each(|plane| plane.push(0));
    }

    /// Replaces the cells at `mask`. `words` are the lowest planes; the others become 0.
    #[inline(always)]
    pub(super) fn paint(&mut self, index: usize, mask: u64, words: &[u64]) {
        self.lowest[index] = self.lowest[index] & !mask | words[0];
        if !self.is_two_state() || words[1..].iter().fold(0, |all, word| all | word) != 0 {
            self.paint_higher(index, mask, &words[1..]);
        }
    }

    fn paint_higher(&mut self, index: usize, mask: u64, words: &[u64]) {
        let used = words.iter().rposition(|&word| word != 0).map_or(0, |last| last + 1);
        if self.higher.len() < used {
            self.higher.resize(used, vec![0; self.len()]);
        }
        for (p, plane) in self.higher.iter_mut().enumerate() {
            plane[index] = plane[index] & !mask | words.get(p).unwrap_or(&0);
        }
    }
}

/// The nodes of a pattern.
#[derive(Clone, Debug, Default)]
pub struct Tree {
    leaves: Blocks,
    branches: Vec<[Node; 4]>,
}

impl Tree {
    /// What `node` holds.
    #[inline]
    pub fn get(&self, node: Node) -> Contents {
        match node.0 {
            0 => Contents::Empty,
            id if id & Node::LEAF != 0 => {
                Contents::Leaf(self.leaves.get((id ^ Node::LEAF) as usize))
            }
            id => Contents::Branch(self.branches[id as usize - 1]),
        }
    }

    /// The quarters of a node above [`Block::LEVEL`].
    #[inline]
    pub fn children(&self, node: Node) -> [Node; 4] {
        if node == Node::EMPTY { [Node::EMPTY; 4] } else { self.branches[node.0 as usize - 1] }
    }

    /// The cells of a node at [`Block::LEVEL`].
    #[inline]
    pub fn block(&self, node: Node) -> Block {
        if let Contents::Leaf(block) = self.get(node) { block } else { Block::default() }
    }

    /// The population of a node below level 32. Children are stored before their parents, so one
    /// sweep counts them all.
    pub(super) fn count(&self, node: Node) -> u64 {
        let of = |node: Node, counts: &[u64]| match node.0 & Node::LEAF {
            0 => counts[node.0 as usize],
            _ => self.block(node).occupied().count_ones().into(),
        };
        let mut counts = Vec::with_capacity(1 + self.branches.len());
        counts.push(0);
        for children in &self.branches {
            // Only a node that is no longer in use can be large enough to wrap.
            let each = children.iter().map(|&child| of(child, &counts));
            counts.push(each.fold(0, u64::wrapping_add));
        }
        of(node, &counts)
    }

    /// The 4x4 squares two levels below four nodes, by row and then column.
    pub(super) fn grid(&self, quarters: [Node; 4]) -> [[Node; 4]; 4] {
        let children = quarters.map(|quarter| self.children(quarter));
        std::array::from_fn(|y| {
            std::array::from_fn(|x| children[y / 2 * 2 + x / 2][y % 2 * 2 + x % 2])
        })
    }

    /// One more than the highest [`index`](Tree::index).
    pub fn size(&self) -> usize {
        1 + self.branches.len() + self.leaves.len()
    }

    /// Whether it is plain, without a search, that no cell is in a state above 1.
    pub(super) fn is_two_state(&self) -> bool {
        self.leaves.is_two_state()
    }

    /// A small number for each node, for tables beside the tree. The empty node has 0.
    #[inline]
    pub fn index(&self, node: Node) -> usize {
        match node.0 & Node::LEAF {
            0 => node.0 as usize,
            _ => 1 + self.branches.len() + (node.0 ^ Node::LEAF) as usize,
        }
    }
}

/// The 2x2 squares whose top-left one is at (`x`, `y`) of a grid.
pub(super) fn quarters_at(grid: &[[Node; 4]; 4], x: usize, y: usize) -> [Node; 4] {
    [grid[y][x], grid[y][x + 1], grid[y + 1][x], grid[y + 1][x + 1]]
}

/// Builds a [`Tree`] from the leaves up. Equal squares get equal nodes, but for those given as distinct.
#[derive(Debug, Default)]
pub struct TreeBuilder {
    pub(super) tree: Tree,
    leaves: HashTable<u32>,
    branches: HashTable<u32>,
}

impl TreeBuilder {
    /// A builder with room for this many leaves, and for the branches of a dense pattern.
    #[doc(hidden)]
    pub fn with_capacity(leaves: usize) -> TreeBuilder {
        let (leaves, branches) =
            (HashTable::with_capacity(leaves), HashTable::with_capacity(leaves / 3));
        TreeBuilder { tree: Tree::default(), leaves, branches }
    }

    /// The nodes so far.
    pub fn tree(&self) -> &Tree {
        &self.tree
    }

    /// The node of a block.
    #[inline]
    pub fn leaf(&mut self, block: Block) -> Node {
        match block.0 {
            [cells, 0, 0, 0, 0, 0, 0, 0] => self.leaf_of([cells]),
            words => self.leaf_of(words),
        }
    }

    /// The node of a stored block.
    #[inline]
    pub(super) fn leaf_from(&mut self, blocks: &Blocks, index: usize) -> Node {
        match blocks.is_two_state() {
            true => self.leaf_of([blocks.lowest[index]]),
            false => self.leaf(blocks.get(index)),
        }
    }

    /// The node of a block with these lowest planes. Most have one, and are quick to hash.
    #[inline]
    fn leaf_of<const N: usize>(&mut self, words: [u64; N]) -> Node {
        if words == [0; N] {
            return Node::EMPTY;
        }
        let hash = |words: &[u64]| match words[1..].iter().all(|&word| word == 0) {
            true => FixedState::default().hash_one(words[0]),
            false => FixedState::default().hash_one(words),
        };
        let stored = |&index: &u32| self.tree.leaves.get(index as usize).0;
        let is_same = |index: &u32| {
            let stored = stored(index);
            stored[..N] == words && stored[N..].iter().all(|&word| word == 0)
        };
        let entry = self.leaves.entry(hash(&words), is_same, |index| hash(&stored(index)));
        let index = *entry.or_insert(self.tree.leaves.len() as u32).get();
        if index as usize == self.tree.leaves.len() {
            self.tree.leaves.push(words[0]);
            if N > 1 {
                self.tree.leaves.paint(index as usize, u64::MAX, &words);
            }
        }
        Node(index | Node::LEAF)
    }

    /// The node of four squares of one level: NW, NE, SW, SE.
    pub fn branch(&mut self, children: [Node; 4]) -> Node {
        if children == [Node::EMPTY; 4] {
            return Node::EMPTY;
        }
        let hash = |[a, b, c, d]: [Node; 4]| FixedState::default().hash_one((a, b, c, d));
        let stored = |&index: &u32| self.tree.branches[index as usize];
        let entry =
            self.branches.entry(hash(children), |i| stored(i) == children, |i| hash(stored(i)));
        let index = *entry.or_insert(self.tree.branches.len() as u32).get();
        if index as usize == self.tree.branches.len() {
            self.tree.branches.push(children);
        }
        Node(index + 1)
    }

    /// The same, without a search, for a square that the caller will give only once. Later searches do not find it.
    #[doc(hidden)]
    pub fn distinct_branch(&mut self, children: [Node; 4]) -> Node {
        if children == [Node::EMPTY; 4] {
            return Node::EMPTY;
        }
        self.tree.branches.push(children);
        Node(self.tree.branches.len() as u32)
    }

    /// The pattern whose square `root`, of 2^`level` cells a side, has its top-left cell at
    /// (`x`, `y`). The level is from [`Block::LEVEL`] to [`Pattern::MAX_LEVEL`].
    pub fn finish(
        mut self,
        mut root: Node,
        mut level: u32,
        mut x: BigInt,
        mut y: BigInt,
    ) -> Pattern {
        if root == Node::EMPTY {
            return Pattern::default();
        }
        // Shed empty borders, or repeated operations would deepen the tree without end.
        while level > Block::LEVEL + 1 {
            let grid = self.tree.grid(self.tree.children(root));
            let used = |nodes: &[Node]| nodes.iter().filter(|&&node| node != Node::EMPTY).count();
            let all = used(grid.as_flattened());
            let mut places = (0..9).map(|place| (place % 3, place / 3));
            let Some((i, j)) = places.find(|&(i, j)| used(&quarters_at(&grid, i, j)) == all) else {
                break;
            };
            root = self.branch(quarters_at(&grid, i, j));
            level -= 1;
            x += BigInt::from(i) << (level - 1);
            y += BigInt::from(j) << (level - 1);
        }
        Pattern { tree: Arc::new(self.tree), root, level, x, y, measures: Arc::default() }
    }
}
