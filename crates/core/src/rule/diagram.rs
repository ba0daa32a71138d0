//! Transitions as decision diagrams: rule tables, rule trees and plugins.

use std::hash::Hash;

use foldhash::{HashMap, HashMapExt};

use super::{Table, decay};
use crate::{Cancel, Point, State, Transform};

/// A symmetry test gives up, and answers no, when reordering makes a layer this large.
const REORDER_ENTRIES: usize = 1 << 22;

/// Building a [`Diagram`] would pass the limit that it was given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the rule has too many cases to work out in advance")]
pub struct DiagramTooLarge;

/// A layered decision diagram. Layer d asks for the state at `offsets[d]`. Each of its nodes has
/// one entry per state: a node of the next layer or, in the last layer, the answer. The first
/// layer has one node, and no two nodes of a layer are equal.
#[derive(Clone, Debug)]
pub struct Diagram {
    states: usize,
    offsets: Vec<Point>,
    layers: Vec<Vec<u32>>,
}

impl Diagram {
    /// Builds the diagram of a machine that reads the state at each of the `offsets` in turn.
    ///
    /// The machine begins in `start`; `read(memory, depth, state)` gives what it remembers after
    /// one more cell; `answer` turns its last memory into the next state. Equal memories are
    /// explored once, so the less it remembers the quicker this is. It fails after `limit` reads,
    /// or when the [request in force](Cancel::govern) is to stop.
    ///
    /// # Panics
    ///
    /// If there are no offsets.
    pub fn build<M: Eq + Hash, E: From<DiagramTooLarge>>(
        states: usize,
        offsets: Vec<Point>,
        limit: usize,
        start: M,
        read: impl FnMut(&M, usize, State) -> M,
        mut answer: impl FnMut(&M) -> Result<State, E>,
    ) -> Result<Diagram, E> {
        Diagram::numbered(states, offsets, limit, start, read, |it| answer(it).map(u32::from))
    }

    /// The same for a machine that is known to be small, so that nothing need cut it short.
    pub fn small<M: Eq + Hash>(
        states: usize,
        offsets: Vec<Point>,
        start: M,
        read: impl FnMut(&M, usize, State) -> M,
        answer: impl Fn(&M) -> State,
    ) -> Diagram {
        let answer = |memory: &M| Ok::<_, DiagramTooLarge>(answer(memory));
        let build = || Diagram::build(states, offsets, usize::MAX, start, read, answer);
        Cancel::default().govern(build).expect("there is no limit")
    }

    /// Like [`build`](Diagram::build), but the answers are any numbers, such as those of [`Results`](super::Results).
    pub fn numbered<M: Eq + Hash, E: From<DiagramTooLarge>>(
        states: usize,
        offsets: Vec<Point>,
        limit: usize,
        start: M,
        mut read: impl FnMut(&M, usize, State) -> M,
        answer: impl FnMut(&M) -> Result<u32, E>,
    ) -> Result<Diagram, E> {
        assert!(!offsets.is_empty(), "a diagram reads at least one cell");
        let (mut memories, mut layers, mut reads) = (vec![start], Vec::new(), 0);
        for depth in 0..offsets.len() {
            reads += memories.len() * states;
            if reads > limit || Cancel::poll().is_err() {
                return Err(DiagramTooLarge.into());
            }
            let mut next = Numbering::new();
            let pairs = memories.iter().flat_map(|memory| (0..states).map(move |s| (memory, s)));
            let layer =
                pairs.map(|(memory, state)| next.number(read(memory, depth, state as State)));
            layers.push(layer.collect::<Vec<u32>>());
            memories = next.into_items();
        }
        // Merge equal nodes from the bottom up.
        let mut renamed = memories.iter().map(answer).collect::<Result<Vec<u32>, E>>()?;
        for layer in layers.iter_mut().rev() {
            layer.iter_mut().for_each(|entry| *entry = renamed[*entry as usize]);
            let mut nodes = Numbering::new();
            renamed = layer.chunks(states).map(|node| nodes.number(node)).collect();
            *layer = nodes.into_items().concat();
        }
        Ok(Diagram { states, offsets, layers })
    }

    /// The number of states.
    pub fn states(&self) -> usize {
        self.states
    }

    /// The cell that each layer asks about.
    pub fn offsets(&self) -> &[Point] {
        &self.offsets
    }

    /// Each layer's entries: that of node n for state s is at n × states + s.
    pub fn layers(&self) -> &[Vec<u32>] {
        &self.layers
    }

    /// The next state, given the state at each of the [`offsets`](Diagram::offsets).
    pub fn next(&self, cells: impl IntoIterator<Item = State>) -> State {
        self.answer(cells) as State
    }

    /// The same diagram with other answers.
    pub fn renumbered(&self, number: impl Fn(u32) -> u32) -> Diagram {
        let mut diagram = self.clone();
        diagram.layers.last_mut().into_iter().flatten().for_each(|it| *it = number(*it));
        diagram
    }

    /// The greatest answer.
    pub(super) fn last_answer(&self) -> u32 {
        self.layers.last().into_iter().flatten().copied().fold(0, u32::max)
    }

    #[inline]
    pub(super) fn answer(&self, cells: impl IntoIterator<Item = State>) -> u32 {
        let descend = |node: u32, (layer, cell): (&Vec<u32>, State)| {
            layer[node as usize * self.states + usize::from(cell)]
        };
        self.layers.iter().zip(cells).fold(0, descend)
    }

    /// The diagram with 0 and `before` exchanged in the questions of the layers from `first` on, and 0 and
    /// `after` in the answers.
    pub(super) fn exchanged(&self, first: usize, before: State, after: State) -> Diagram {
        let mut layers = self.layers.clone();
        for layer in &mut layers[first..] {
            layer.chunks_mut(self.states).for_each(|node| node.swap(0, before.into()));
        }
        for answer in layers.last_mut().into_iter().flatten() {
            *answer = super::exchange(*answer as State, after).into();
        }
        Diagram { layers, offsets: self.offsets.clone(), ..*self }
    }

    /// Whether this range-1 diagram is `table` with decay.
    pub(super) fn is_decaying(&self, table: &Table) -> bool {
        if !self.offsets.contains(&Point::ORIGIN) || self.states > 2 && table.lives(0) {
            return false;
        }
        // Dying cells are told apart only at the center, so few paths differ unless the answer is no.
        let mut paths = vec![(0u32, 0u16, 0)];
        for (layer, &at) in self.layers.iter().zip(&self.offsets) {
            let mut next = Numbering::new();
            for &(node, square, center) in &paths {
                for (state, &entry) in self.node(layer, node).iter().enumerate() {
                    let square = if state == 1 { square | Table::bit(at) } else { square };
                    next.number((entry, square, if at == Point::ORIGIN { state } else { center }));
                }
            }
            paths = next.into_items();
            if paths.len() > 512 * self.states {
                return false;
            }
        }
        paths.into_iter().all(|(answer, square, center)| {
            answer == decay(center as State, table.lives(square), self.states).into()
        })
    }

    /// Asks about the transformed cells, sorts the layers back into this order, and compares.
    pub(super) fn obeys(&self, transform: Transform) -> bool {
        let place = |&at: &Point| self.offsets.iter().position(|&to| to == transform.apply(at));
        let places = self.offsets.iter().map(place).collect::<Option<Vec<_>>>();
        places.filter(|places| self.agrees_on_samples(places)).is_some_and(|places| {
            self.sorted(places).is_ok_and(|moved| self.has_same_answers(&moved))
        })
    }

    /// The same transition, asking about the cells in the order of `key`.
    pub fn sorted_by_key(&self, key: impl Fn(Point) -> usize) -> Result<Diagram, DiagramTooLarge> {
        self.sorted(self.offsets.iter().copied().map(key).collect())
    }

    fn sorted(&self, mut places: Vec<usize>) -> Result<Diagram, DiagramTooLarge> {
        let mut moved = self.clone();
        while let Some(depth) = places.windows(2).position(|pair| pair[0] > pair[1]) {
            places.swap(depth, depth + 1);
            moved.offsets.swap(depth, depth + 1);
            moved.swap_layers(depth)?;
        }
        Ok(moved)
    }

    /// A quick way to see that most asymmetric rules are so.
    fn agrees_on_samples(&self, places: &[usize]) -> bool {
        let mut noise = 1u64;
        (0..2000).all(|sample| {
            let states = 2 + sample % (self.states - 1);
            let mut draw = |_| {
                noise = noise.wrapping_mul(0x5851_f42d_4c95_7f2d).wrapping_add(1);
                ((noise >> 33) as usize % states) as State
            };
            let cells: Vec<State> = places.iter().map(&mut draw).collect();
            self.next(cells.iter().copied()) == self.next(places.iter().map(|&place| cells[place]))
        })
    }

    fn node<'a>(&self, layer: &'a [u32], node: u32) -> &'a [u32] {
        &layer[node as usize * self.states..][..self.states]
    }

    /// Asks the questions of layers `depth` and `depth + 1` in the other order.
    fn swap_layers(&mut self, depth: usize) -> Result<(), DiagramTooLarge> {
        let (upper, lower) = (&self.layers[depth], &self.layers[depth + 1]);
        if upper.len() * self.states > REORDER_ENTRIES {
            return Err(DiagramTooLarge);
        }
        let mut nodes = Numbering::new();
        let mut swapped = Vec::with_capacity(upper.len());
        for node in upper.chunks(self.states) {
            for second in 0..self.states {
                let entries = node.iter().map(|&child| self.node(lower, child)[second]);
                swapped.push(nodes.number(entries.collect::<Vec<u32>>()));
            }
        }
        self.layers[depth + 1] = nodes.into_items().concat();
        self.layers[depth] = swapped;
        Ok(())
    }

    /// No two nodes of a layer are equal, so equal diagrams pair their nodes one to one.
    fn has_same_answers(&self, other: &Diagram) -> bool {
        let mut partners: HashMap<u32, u32> = [(0, 0)].into_iter().collect();
        for (ours, theirs) in self.layers.iter().zip(&other.layers) {
            let mut next = HashMap::new();
            for (node, partner) in partners {
                let mut pairs = self.node(ours, node).iter().zip(self.node(theirs, partner));
                if !pairs.all(|(&our, &their)| *next.entry(our).or_insert(their) == their) {
                    return false;
                }
            }
            partners = next;
        }
        partners.into_iter().all(|(our, their)| our == their)
    }
}

/// Numbers distinct items in the order that they first appear.
struct Numbering<T>(HashMap<T, u32>);

impl<T: Eq + Hash> Numbering<T> {
    fn new() -> Numbering<T> {
        Numbering(HashMap::new())
    }

    fn number(&mut self, item: T) -> u32 {
        let next = self.0.len() as u32;
        *self.0.entry(item).or_insert(next)
    }

    fn into_items(self) -> Vec<T> {
        let mut items: Vec<(T, u32)> = self.0.into_iter().collect();
        items.sort_unstable_by_key(|&(_, number)| number);
        items.into_iter().map(|(item, _)| item).collect()
    }
}
