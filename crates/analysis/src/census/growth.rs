//! The slow path: soups that the survey cannot read go to the classifier.
//!
//! A gun or puffer gets Catagolue's label, `ylP_Q_G_HASH`, which is made from its population
//! alone: over any P generations it gains an amount that itself has period Q, G is the total gain
//! over Q generations from each of P starts, and the hash is of the squares and cubes of those.

use cellarium_core::Snapshot;
use cellarium_engine::{Error, Options, Tiles};
use md5::{Digest, Md5};

use super::searcher::{Ending, Limits};
use crate::cycle::Tracer;
use crate::settle::{self, Budget, Fate, Inventory, Source};

/// Catagolue's label for linear growth that it cannot name further.
const NAMELESS: &str = "zz_LINEAR";

/// The most generations for which the classifier follows a soup on.
const PATIENCE: u64 = 1 << 13;

/// The period of a population may be up to this many times that of its source, as debris blinks.
const MAX_MULTIPLE: u64 = 6;

/// How `start` ends and the codes of what it leaves, if the classifier can tell. It is a soup
/// of `age` generations.
pub(super) fn resolve(
    start: &Snapshot,
    age: u64,
    limits: Limits,
    tracer: &mut Tracer,
    options: &Options,
) -> Result<Option<(Ending, Vec<String>)>, Error> {
    let budget = Budget {
        generations: Some(PATIENCE.min(2 * age)),
        population: Some(4 * limits.population),
    };
    let ending = settle::settle(tracer, start, &budget, options)?;
    Ok(match ending.fate {
        Fate::Linear(diagram) => {
            let mut field = Tiles::new(start, options)?;
            let labels = diagram.sources.iter().map(|source| label(source, &mut field));
            // A ship that flies along a trail can pass for a source, but does not grow by itself.
            let named: Vec<String> =
                labels.filter_map(Result::transpose).collect::<Result<_, _>>()?;
            Some((Ending::Grows, if named.is_empty() { vec![NAMELESS.into()] } else { named }))
        }
        Fate::Parts(parts) => Inventory::default().count(tracer, &parts)?.map(|counts| {
            let each = |(code, count)| std::iter::repeat_n(code, count as usize);
            (Ending::Settles(age + ending.age), counts.into_iter().flat_map(each).collect())
        }),
        Fate::Unsettled { limit: settle::Limit::Memory, .. } => {
            return Err(Error::OutOfMemory { limit: options.memory });
        }
        _ => None,
    })
}

/// Runs a source by itself, until what was cut from its trail has settled, and labels it if
/// it grows linearly.
fn label(source: &Source, field: &mut Tiles) -> Result<Option<String>, Error> {
    let longest = (MAX_MULTIPLE * source.motion.period) as usize;
    field.restart(source.cells.iter().copied(), source.generation)?;
    let most = 64 * (source.cells.len() + longest) as u64;
    let mut populations = Vec::new();
    for _ in 0..(PATIENCE / 2) as usize + 3 * longest {
        field.step(1)?;
        let population = field.count();
        if population > most {
            return Ok(None);
        }
        populations.push(population as i64);
    }
    Ok(signature(&populations[populations.len() - 3 * longest..]))
}

/// The label of a population that grows linearly, with a period of at most a third of its length.
fn signature(populations: &[i64]) -> Option<String> {
    let longest = populations.len() / 3;
    let gain = |start: usize, span: usize| populations[start + span] - populations[start];
    let period = (1..=longest).find(|&p| (0..longest).all(|at| gain(at, p) == gain(at + p, p)))?;
    let beat =
        (1..=period).find(|&q| (0..longest).all(|at| gain(at, period) == gain(at + q, period)))?;
    let [total, squares, cubes]: [i128; 3] =
        [1, 2, 3].map(|power| (0..period).map(|at| i128::from(gain(at, beat)).pow(power)).sum());
    let hash = Md5::digest(format!("{squares}#{cubes}"));
    let hash: String = hash.iter().map(|byte| format!("{byte:02x}")).collect();
    (total > 0).then(|| format!("yl{period}_{beat}_{total}_{hash}"))
}
