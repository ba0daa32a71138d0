//! Combining, comparing and turning patterns, square by square.

use foldhash::{HashMap, HashMapExt};
use num_bigint::{BigInt, BigUint};

use super::block::within;
use super::tree::quarters_at;
use super::{Block, Node, Pattern, TooFar, TreeBuilder, Visit};
use crate::{Bounds, Point, State, Transform};

/// How two patterns combine, cell by cell.
#[derive(Clone, Copy, PartialEq)]
enum Operation {
    Union,
    Intersection,
    Difference,
    Mismatches,
}

impl Pattern {
    /// A rectangle full of `state`.
    pub fn filled(bounds: &Bounds, state: State) -> Pattern {
        let mut builder = TreeBuilder::default();
        let low = |side: &BigUint| side.iter_u32_digits().next().unwrap_or(0) % 8;
        let (width, height) = (low(&bounds.width), low(&bounds.height));
        // At each level: a square inside, one on the right edge, one on the bottom edge, and the corner.
        let mut squares =
            [(8, 8), (width, 8), (8, height), (width, height)].map(|(width, height)| {
                builder.leaf(Block::of(Block::corner_mask(width, height), state))
            });
        let top = (bounds.width.bits().max(bounds.height.bits()) as u32).max(Block::LEVEL);
        for level in Block::LEVEL..top {
            // Along one axis, whether each half is whole (0), cut (1) or outside.
            let halves = |cut: bool, side: &BigUint| match (cut, side.bit(level.into())) {
                (false, _) => [Some(0), Some(0)],
                (true, true) => [Some(0), Some(1)],
                (true, false) => [Some(1), None],
            };
            squares = std::array::from_fn(|kind| {
                let columns = halves(kind % 2 == 1, &bounds.width);
                let rows = halves(kind / 2 == 1, &bounds.height);
                builder.branch(std::array::from_fn(|quarter| {
                    let cuts = columns[quarter % 2].zip(rows[quarter / 2]);
                    cuts.map_or(Node::EMPTY, |(column, row)| squares[2 * row + column])
                }))
            });
        }
        builder.finish(squares[3], top, bounds.x.clone(), bounds.y.clone())
    }

    /// The cells of both. Where both have one, that of `other` is kept.
    pub fn union(&self, other: &Pattern) -> Pattern {
        self.combine(other, Operation::Union)
    }

    /// The cells of this pattern at which `other` has a non-zero cell.
    pub fn intersection(&self, other: &Pattern) -> Pattern {
        self.combine(other, Operation::Intersection)
    }

    /// The cells of this pattern at which `other` has none.
    pub fn difference(&self, other: &Pattern) -> Pattern {
        self.combine(other, Operation::Difference)
    }

    /// State 1 wherever the two have different states: their exclusive or.
    pub fn xor(&self, other: &Pattern) -> Pattern {
        self.combine(other, Operation::Mismatches).map_states(|_| 1)
    }

    /// The cells inside `bounds`.
    pub fn crop(&self, bounds: &Bounds) -> Pattern {
        self.intersection(&Pattern::filled(bounds, 1))
    }

    /// The pattern with each non-zero state replaced by what `change` gives for it.
    pub fn map_states(&self, change: impl Fn(State) -> State) -> Pattern {
        let recolor = |block: Block| {
            let mut changed = Block::default();
            block
                .cells()
                .for_each(|(at, state)| changed.set(at.x as u32, at.y as u32, change(state)));
            changed
        };
        let mut builder = TreeBuilder::default();
        let root = builder.copy(self, recolor, |quarters| quarters);
        builder.finish(root, self.level, self.x.clone(), self.y.clone())
    }

    /// The pattern turned or mirrored. The symmetries that only hexagons or triangles
    /// have move each cell in turn, so they take as long as [`cells`](Pattern::cells) and fail as it does.
    pub fn transform(&self, transform: Transform) -> Result<Pattern, TooFar> {
        let Some(upright) = transform.upright() else {
            return Ok(self.cells()?.map(|(at, state)| (transform.apply(at), state)).collect());
        };
        let origin = transform.apply(Point::ORIGIN);
        Ok(self.transform_upright(upright).shift(origin.x, origin.y))
    }

    fn transform_upright(&self, transform: Transform) -> Pattern {
        let rearrange = |quarters: [Node; 4]| {
            std::array::from_fn(|to| {
                let from = within(transform.inverse(), Point::new(to as i64 % 2, to as i64 / 2), 2);
                quarters[(2 * from.y + from.x) as usize]
            })
        };
        let mut builder = TreeBuilder::default();
        let root = builder.copy(self, |block| block.transform(transform), rearrange);

        let last: BigInt = (BigInt::from(1) << self.level) - 1;
        let (east, south) = (transform.apply(Point::new(1, 0)), transform.apply(Point::new(0, 1)));
        let corner =
            |by_x: i64, by_y: i64| &self.x * by_x + &self.y * by_y + &last * (by_x + by_y).min(0);
        builder.finish(root, self.level, corner(east.x, south.x), corner(east.y, south.y))
    }

    fn combine(&self, other: &Pattern, operation: Operation) -> Pattern {
        match (self.is_empty(), other.is_empty(), operation) {
            (true, _, Operation::Union | Operation::Mismatches)
            | (_, true, Operation::Intersection) => {
                return other.clone();
            }
            (true, _, _) | (_, true, _) => return self.clone(),
            _ => {}
        }
        // A square that holds both and in which this pattern's blocks stay whole.
        let gap = (&self.x - &other.x).bits().max((&self.y - &other.y).bits()) as u32;
        let half = gap.max(self.level).max(other.level) + 1;
        let (x, y) = (&self.x - (BigInt::from(1) << half), &self.y - (BigInt::from(1) << half));
        let mut builder = TreeBuilder::default();
        let [ours, theirs] = [self, other].map(|pattern| builder.square(pattern, &x, &y, half + 1));
        let root = builder.combine(ours, theirs, half + 1, operation, &mut HashMap::new());
        builder.finish(root, half + 1, x, y)
    }
}

impl PartialEq for Pattern {
    /// Whether every cell is the same, in the same place.
    fn eq(&self, other: &Pattern) -> bool {
        if self.bounds() != other.bounds() || self.population() != other.population() {
            return false;
        }
        let (outer, inner) = if self.level >= other.level { (self, other) } else { (other, self) };
        let mut builder = TreeBuilder::default();
        let [a, b] =
            [outer, inner].map(|each| builder.square(each, &outer.x, &outer.y, outer.level));
        a == b
    }
}

impl Eq for Pattern {}

impl TreeBuilder {
    /// The node for the square of `pattern` whose top-left cell is (`x`, `y`) and whose side is
    /// 2^`level`. The level must be at least that of the pattern's [`root`](Pattern::root).
    pub fn square(&mut self, pattern: &Pattern, x: &BigInt, y: &BigInt, level: u32) -> Node {
        assert!(level >= pattern.level, "the square is smaller than the pattern's root");
        let mut root = self.copy(pattern, |block| block, |quarters| quarters);
        for _ in pattern.level..level {
            root = self.branch([root, Node::EMPTY, Node::EMPTY, Node::EMPTY]);
        }
        // Tile the plane with squares like the root. The one asked for lies across four of them.
        let (dx, dy) = (x - &pattern.x, y - &pattern.y);
        let quarters = std::array::from_fn(|quarter| {
            let is_root = (&dx >> level) + quarter % 2 == BigInt::ZERO
                && (&dy >> level) + quarter / 2 == BigInt::ZERO;
            if is_root { root } else { Node::EMPTY }
        });
        let offset = (0..level).map(|bit| (dx.bit(bit.into()).into(), dy.bit(bit.into()).into()));
        self.window(quarters, &offset.collect::<Vec<_>>(), &mut HashMap::new())
    }

    /// Brings in a pattern's nodes, changing each on the way.
    fn copy(
        &mut self,
        pattern: &Pattern,
        leaf: impl Fn(Block) -> Block,
        branch: impl Fn([Node; 4]) -> [Node; 4],
    ) -> Node {
        pattern.fold(Node::EMPTY, |visit| match visit {
            Visit::Leaf(block) => self.leaf(leaf(block)),
            Visit::Branch(_, quarters) => self.branch(branch(quarters)),
        })
    }

    /// The square at an offset within four of its size. `offset` has the bits of x and y, lowest
    /// first, one pair for each level.
    fn window(
        &mut self,
        quarters: [Node; 4],
        offset: &[(usize, usize)],
        known: &mut HashMap<[Node; 4], Node>,
    ) -> Node {
        if quarters == [Node::EMPTY; 4] || offset.iter().all(|&bits| bits == (0, 0)) {
            return quarters[0];
        }
        if let Some(&node) = known.get(&quarters) {
            return node;
        }
        let node = if offset.len() == Block::LEVEL as usize {
            let (x, y) =
                offset.iter().rev().fold((0, 0), |(x, y), bits| (2 * x + bits.0, 2 * y + bits.1));
            self.leaf(Block::window(quarters.map(|node| self.tree.block(node)), x as u32, y as u32))
        } else {
            let (lower, (x, y)) = (&offset[..offset.len() - 1], offset[offset.len() - 1]);
            let grid = self.tree.grid(quarters);
            let children = std::array::from_fn(|quarter| {
                self.window(quarters_at(&grid, x + quarter % 2, y + quarter / 2), lower, known)
            });
            self.branch(children)
        };
        known.insert(quarters, node);
        node
    }

    fn combine(
        &mut self,
        ours: Node,
        theirs: Node,
        level: u32,
        operation: Operation,
        known: &mut HashMap<(Node, Node), Node>,
    ) -> Node {
        match (ours, theirs, operation) {
            (Node::EMPTY, _, Operation::Union | Operation::Mismatches)
            | (_, Node::EMPTY, Operation::Intersection) => {
                return theirs;
            }
            (Node::EMPTY, _, _) | (_, Node::EMPTY, _) => return ours,
            _ => {}
        }
        if let Some(&node) = known.get(&(ours, theirs)) {
            return node;
        }
        let node = if level == Block::LEVEL {
            let (ours, theirs, nothing) =
                (self.tree.block(ours), self.tree.block(theirs), Block::default());
            self.leaf(match operation {
                Operation::Union => ours.overlay(theirs, theirs.occupied()),
                Operation::Intersection => nothing.overlay(ours, theirs.occupied()),
                Operation::Difference => ours.overlay(nothing, theirs.occupied()),
                Operation::Mismatches => {
                    Block(std::array::from_fn(|plane| ours.0[plane] ^ theirs.0[plane]))
                }
            })
        } else {
            let (ours, theirs) = (self.tree.children(ours), self.tree.children(theirs));
            let children = std::array::from_fn(|q| {
                self.combine(ours[q], theirs[q], level - 1, operation, known)
            });
            self.branch(children)
        };
        known.insert((ours, theirs), node);
        node
    }
}
