//! Numbers that describe a field of cells as a whole. They go by true states.

use cellarium_core::{Array, ArrayError, Bounds, Cancel, Pattern, Point, Rect, Snapshot, State};
use cellarium_engine::{self as engine, World};
use foldhash::HashMap;

use crate::separate::Sets;

/// The most cells in a block whose entropy is taken. Its states then fit in one number.
const MAX_BLOCK: i64 = 16;

/// Why something could not be measured.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say it")]
pub enum Error {
    #[error(transparent)]
    Engine(#[from] engine::Error),
    #[error(transparent)]
    Array(#[from] ArrayError),
    #[error("a block has 1 to {MAX_BLOCK} cells, not {0} by {1}")]
    Block(i64, i64),
    #[error("no block of {0} by {1} cells fits in the pattern")]
    NoBlock(i64, i64),
    #[error("their backgrounds are in different states, so they differ in infinitely many cells")]
    Backgrounds,
}

type Result<T> = std::result::Result<T, Error>;

fn poll() -> Result<()> {
    Ok(Cancel::poll().map_err(engine::Error::from)?)
}

/// Where the cell that is seen `at` some position is in an array of `snapshot`.
fn index(snapshot: &Snapshot, array: &Array, at: Point) -> Option<usize> {
    array.index(at).or_else(|| array.index(snapshot.automaton.cell_at(at).ok()??))
}

/// The Shannon entropy, in bits, of the blocks of so many columns and rows at every position. They
/// reach across the edges of a grid that has them joined.
pub fn entropy(snapshot: &Snapshot, width: i64, height: i64) -> Result<f64> {
    if width < 1 || height < 1 || width.saturating_mul(height) > MAX_BLOCK {
        return Err(Error::Block(width, height));
    }
    let (array, mut counts) = (snapshot.array()?, HashMap::<u128, u64>::default());
    let offsets: Vec<Point> = Rect::new(0, 0, width, height).points().collect();
    for corner in array.area.points() {
        if corner.x == array.area.x {
            poll()?;
        }
        let push = |block: u128, &offset: &Point| {
            Some(block << 8 | u128::from(array.states[index(snapshot, &array, corner + offset)?]))
        };
        offsets
            .iter()
            .try_fold(0, push)
            .into_iter()
            .for_each(|it| *counts.entry(it).or_default() += 1);
    }
    if counts.is_empty() && !array.states.is_empty() {
        return Err(Error::NoBlock(width, height));
    }
    // In order, so that rounding is the same in every run.
    let mut counts: Vec<u64> = counts.into_values().collect();
    counts.sort_unstable();
    let total = counts.iter().sum::<u64>() as f64;
    Ok(counts
        .into_iter()
        .fold(0.0, |sum, count| sum + count as f64 / total * (total / count as f64).log2()))
}

/// State 1 wherever two patterns are in different true states.
pub fn differences(a: &Snapshot, b: &Snapshot) -> Result<Pattern> {
    if a.background() == b.background() {
        return Ok(a.pattern.xor(&b.pattern));
    }
    let size = a.automaton.topology().size();
    let grid = size.is_finite().then(|| Bounds::from(size.rect())).ok_or(Error::Backgrounds)?;
    let true_states = |it: &Snapshot| {
        let space = Pattern::filled(&grid, it.background()).difference(&it.pattern);
        space.union(
            &it.pattern.map_states(|state| cellarium_core::rule::exchange(state, it.background())),
        )
    };
    Ok(true_states(a).xor(&true_states(b)))
}

/// The number of cells in each cluster, largest first. A cluster is cells of one state that are joined by their
/// edges or, with `corners`, by those too. It is in the given `state`, or else in any but 0.
pub fn clusters(snapshot: &Snapshot, state: Option<State>, corners: bool) -> Result<Vec<u32>> {
    let (array, lattice, mut sets) =
        (snapshot.array()?, snapshot.automaton.rule().lattice(), Sets::default());
    let is_wanted = |own: State| state.map_or(own != 0, |state| own == state);
    // The two cells are a triangle that points down and one that points up.
    let neighbors =
        [Point::ORIGIN, Point::new(1, 0)].map(|cell| lattice.geometry().touching(cell, corners));
    sets.reset(array.states.len());
    for ((own, at), &state) in (0..).zip(array.area.points()).zip(&array.states) {
        if at.x == array.area.x {
            poll()?;
        }
        for &offset in neighbors[((at.x + at.y) & 1) as usize].iter().filter(|_| is_wanted(state)) {
            if let Some(other) =
                index(snapshot, &array, at + offset).filter(|&it| array.states[it] == state)
            {
                sets.join(own, other as u32);
            }
        }
    }
    let mut sizes = vec![0; sets.count()];
    for (&set, &state) in sets.number().iter().zip(&array.states) {
        sizes[set as usize] += u32::from(is_wanted(state));
    }
    sizes.retain(|&size| size > 0);
    sizes.sort_unstable_by(|a, b| b.cmp(a));
    Ok(sizes)
}

/// What is averaged over time.
#[derive(Clone, Copy, Debug)]
pub enum Quantity {
    /// 1 if a cell has just changed.
    Change,
    /// The number of its state.
    State,
    /// 1 if it is in this state.
    Presence(State),
}

/// Runs a world on, and gives each cell's mean of a `quantity` over those generations, row by row. The cells
/// are those of a finite grid, or else all that the pattern covers in that time.
pub fn average(
    world: &mut World,
    generations: u32,
    quantity: Quantity,
    options: &engine::Options,
) -> Result<(Rect, Vec<f64>)> {
    let mut area = Array::area(world.automaton(), world.bounds())?;
    if !world.automaton().topology().size().is_finite() {
        let (mut scout, mut covered) =
            (World::new(&world.snapshot(), options)?, world.bounds().map(|_| area));
        for _ in 0..generations {
            scout.step(1)?;
            let now =
                scout.bounds().map(|it| Array::area(scout.automaton(), Some(it))).transpose()?;
            covered = covered.into_iter().chain(now).reduce(Rect::union);
            area = Array::area(scout.automaton(), covered.map(Bounds::from))?;
        }
    }
    let mut before = world.array(area).states;
    let mut sums = vec![0.0; before.len()];
    for _ in 0..generations {
        poll()?;
        world.step(1)?;
        let now = world.array(area).states;
        for ((sum, &state), &old) in sums.iter_mut().zip(&now).zip(&before) {
            *sum += f64::from(match quantity {
                Quantity::Change => (state != old).into(),
                Quantity::State => state,
                Quantity::Presence(wanted) => (state == wanted).into(),
            });
        }
        before = now;
    }
    sums.iter_mut().for_each(|sum| *sum /= f64::from(generations));
    Ok((area, sums))
}
