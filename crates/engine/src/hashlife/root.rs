//! The square that holds the whole pattern: bringing it in, moving it on, and giving it back.

use cellarium_core::pattern::{Block, Node, Tree, TreeBuilder};
use cellarium_core::{BigInt, Cancel, Pattern};
use foldhash::{HashMap, HashMapExt};

use super::future::{Leap, Stop, center};
use super::pages::Full;
use super::squares::{Id, Quad};
use super::streams::Streams;
use super::tables::Tables;
use super::universe::Universe;
use crate::{EngineKind, Error};

/// Patches are fetched this many at a time before they are converted.
const PATCHES_AT_ONCE: usize = 64;

/// A pattern within a [`Universe`]. Its center never moves, so squares stay aligned as they were.
pub(super) struct Root {
    /// Its cells are those of both. The second is empty, except for the sake of [`Streams`].
    pub layers: [Id; 2],
    level: u32,
    /// The cell just south-east of the center.
    center: (BigInt, BigInt),
}

impl Root {
    pub fn import(pattern: &Pattern, universe: &mut Universe) -> Result<Root, Full> {
        let (tree, (node, level)) = (pattern.tree(), pattern.root());
        let mut id = import(tree, node, level, universe, &mut vec![0; tree.size()])?;
        let leaf_level = universe.kernel().level;
        let mut level = level.max(universe.kernel().patch_level());
        while level < leaf_level + 2 {
            (id, level) = (universe.tables.join([id, 0, 0, 0])?, level + 1);
        }
        let ((x, y), half) = (pattern.root_corner(), BigInt::from(1) << (level - 1));
        Ok(Root { layers: [id, 0], level, center: (x + &half, y + half) })
    }
    pub fn export(&self, universe: &Universe) -> Pattern {
        let layer = |id| {
            let (builder, node) = export(universe, id, self.level);
            let half = BigInt::from(1) << (self.level - 1);
            builder.finish(node, self.level, &self.center.0 - &half, &self.center.1 - half)
        };
        match self.layers {
            [only, 0] => layer(only),
            [first, second] => layer(first).union(&layer(second)),
        }
    }

    pub fn suits_layers(&self, leap: Leap) -> bool {
        self.level.max(leap.exponent) < Streams::MAX_LEVEL
    }

    /// Moves on in time. If it stops, the pattern is as it was.
    pub fn leap(
        &mut self,
        leap: Leap,
        universe: &mut Universe,
        streams: Option<&mut Streams>,
        cancel: &Cancel,
    ) -> Result<(), Stop> {
        if streams.is_none() && self.layers[1] != 0 {
            *self = Root::import(&self.export(universe), universe)?;
        }
        // Nothing may outrun the square: it needs an empty rim that light cannot cross in time.
        let least = (leap.exponent + universe.kernel().lag).max(universe.kernel().level + 2);
        let tables = &mut universe.tables;
        while self.level > least && self.has_empty_rim(tables) {
            let [a, b] =
                self.layers.map(|id| center(tables.sixteenths(tables.branches.quarters(id))));
            (self.layers, self.level) = ([tables.join(a)?, tables.join(b)?], self.level - 1);
        }
        while self.level < least || !self.has_empty_rim(tables) {
            if self.level >= Pattern::MAX_LEVEL {
                let what = format!("run a pattern more than 2^{} cells wide", self.level - 2);
                return Err(Stop::Error(Error::Unsupported { engine: EngineKind::Hashlife, what }));
            }
            let [a, b] = self.padded(tables)?;
            (self.layers, self.level) = ([tables.join(a)?, tables.join(b)?], self.level + 1);
        }
        let padded = self.padded(tables)?;
        self.layers = match streams {
            Some(streams) => streams.future(universe, padded, self.level + 1, leap, cancel)?,
            None => [universe.future(padded[0], self.level + 1, leap, cancel)?, 0],
        };
        Ok(())
    }

    /// Whether every cell is in the square half as wide at the center.
    fn has_empty_rim(&self, tables: &Tables) -> bool {
        self.layers.iter().all(|&id| {
            let quarters = tables.sixteenths(tables.branches.quarters(id));
            (0..4)
                .all(|outer| (0..4).all(|inner| inner == 3 - outer || quarters[outer][inner] == 0))
        })
    }

    /// For each layer, the quarters of the square twice as wide that has this one at its center.
    fn padded(&self, tables: &mut Tables) -> Result<[Quad; 2], Full> {
        let mut layers = self.layers.map(|id| tables.branches.quarters(id));
        for (outer, id) in layers.iter_mut().flat_map(|quarters| quarters.iter_mut().enumerate()) {
            *id = tables
                .join(std::array::from_fn(|inner| if inner == 3 - outer { *id } else { 0 }))?;
        }
        Ok(layers)
    }
}

fn import(
    tree: &Tree,
    node: Node,
    level: u32,
    universe: &mut Universe,
    known: &mut [Id],
) -> Result<Id, Full> {
    if node == Node::EMPTY || known[tree.index(node)] != 0 {
        return Ok(known[tree.index(node)]);
    }
    let id = if level <= universe.kernel().patch_level() {
        let leaves = if level > universe.kernel().level { 4 } else { 1 };
        let (mut patch, mut ids) = (vec![0; leaves * universe.kernel().words], [0; 4]);
        each_block(tree, node, level, (0, 0), &mut |x, y, block| {
            universe.kernel().set_block(&mut patch, x, y, block);
        });
        universe.tables.leaves.intern_all(
            &patch,
            &mut ids[..leaves],
            &mut universe.tables.quota,
        )?;
        if leaves == 1 { ids[0] } else { universe.tables.join(ids)? }
    } else {
        let mut quad = [0; 4];
        for (id, child) in quad.iter_mut().zip(tree.children(node)) {
            *id = import(tree, child, level - 1, universe, known)?;
        }
        universe.tables.join(quad)?
    };
    known[tree.index(node)] = id;
    Ok(id)
}

/// Visits the blocks of a node that is at `(x, y)` in units of its own width.
fn each_block(
    tree: &Tree,
    node: Node,
    level: u32,
    (x, y): (usize, usize),
    visit: &mut impl FnMut(usize, usize, Block),
) {
    if level == Block::LEVEL {
        return visit(x, y, tree.block(node));
    }
    for (quarter, child) in tree.children(node).into_iter().enumerate() {
        each_block(tree, child, level - 1, (2 * x + quarter % 2, 2 * y + quarter / 2), visit);
    }
}

/// A square as the node of a new tree. It goes a level at a time, so that the waits for memory overlap.
fn export(universe: &Universe, root: Id, level: u32) -> (TreeBuilder, Node) {
    let (Tables { leaves, branches, .. }, kernel) = (&universe.tables, universe.kernel());
    // The distinct squares of a level, and for each level above it, the places of its squares' quarters in the next.
    let (mut ids, mut levels) = (vec![root], Vec::new());
    for _ in kernel.patch_level()..level {
        let mut quads: Vec<Quad> = ids.drain(..).map(|id| branches.quarters(id)).collect();
        let mut places = HashMap::with_capacity(2 * quads.len());
        ids.push(0);
        for id in quads.as_flattened_mut().iter_mut().filter(|id| **id != 0) {
            *id = *places.entry(*id).or_insert_with(|| {
                ids.push(*id);
                ids.len() as u32 - 1
            });
        }
        levels.push(quads);
    }

    let mut builder = TreeBuilder::with_capacity(2 * ids.len());
    let (mut nodes, mut patches) = (Vec::with_capacity(ids.len()), Vec::new());
    for batch in ids.chunks(PATCHES_AT_ONCE) {
        patches.clear();
        for &id in batch {
            let quarters = (kernel.patch_level() > kernel.level).then(|| branches.quarters(id));
            for &leaf in quarters.as_ref().map_or(&[id][..], |quarters| quarters) {
                patches.extend_from_slice(leaves.get(leaf));
            }
        }
        nodes.extend(patches.chunks(patches.len() / batch.len()).map(|patch| {
            join_blocks(&mut builder, kernel.patch_level(), (0, 0), &|x, y| {
                kernel.block(patch, x, y)
            })
        }));
    }
    for quads in levels.iter().rev() {
        let node = |quad: &Quad| builder.distinct_branch(quad.map(|place| nodes[place as usize]));
        nodes = quads.iter().map(node).collect();
    }
    (builder, nodes[0])
}

/// The inverse of [`each_block`].
fn join_blocks(
    builder: &mut TreeBuilder,
    level: u32,
    (x, y): (usize, usize),
    block: &impl Fn(usize, usize) -> Block,
) -> Node {
    if level == Block::LEVEL {
        return builder.leaf(block(x, y));
    }
    let children = std::array::from_fn(|quarter| {
        join_blocks(builder, level - 1, (2 * x + quarter % 2, 2 * y + quarter / 2), block)
    });
    builder.branch(children)
}
