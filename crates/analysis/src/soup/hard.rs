//! The slow path: a soup that does not simply come apart is [settled](crate::settle), as by `classify`.
//!
//! A gun or puffer gets Catagolue's label, `ylP_Q_G_HASH`, which is made from its population
//! alone: over any P generations it gains an amount that itself has period Q, G is the total gain
//! over Q generations from each of P starts, and the hash is of the squares and cubes of those.

use cellarium_core::Snapshot;
use cellarium_engine::{Error, Options, Tiles};
use md5::{Digest, Md5};

use super::SoupEnd;
use crate::Result;
use crate::budget::{Budget, Limit};
use crate::catalog::Catalog;
use crate::cycle::Tracer;
use crate::population::{Invariant, rhythm};
use crate::settle::{self, Emitter, Fate};

/// Catagolue's label for linear growth that it cannot name further.
const NAMELESS: &str = "zz_LINEAR";

/// The most generations for which the classifier follows a soup on.
const MAX_FOLLOWED: u64 = 1 << 13;

/// The period of a population may be up to this many times that of its source, as debris blinks.
const MAX_MULTIPLE: u64 = 6;

/// How `start` ends and the codes of what it leaves, if the classifier can tell. It is a soup
/// of `age` generations.
pub(super) fn resolve(
    start: &Snapshot,
    age: u64,
    whole: Budget,
    tracer: &mut Tracer,
    options: &Options,
) -> Result<Option<(SoupEnd, Vec<String>)>> {
    let budget = Budget::new(Some(MAX_FOLLOWED.min(2 * age)), 4 * whole.population);
    let ending = settle::settle(tracer, start, &budget, options)?;
    let end = age + ending.age;
    let parts = match ending.fate {
        Fate::Linear(diagram) => {
            let mut field = Tiles::new(start, options)?;
            let labels = diagram.sources.iter().map(|source| label(source, &mut field));
            // A ship that flies along a trail can pass for a source, but does not grow by itself.
            let named: Vec<String> =
                labels.filter_map(Result::transpose).collect::<Result<_, _>>()?;
            let named = if named.is_empty() { vec![NAMELESS.into()] } else { named };
            return Ok(Some((SoupEnd::Grows, named)));
        }
        Fate::Parts(parts) => parts,

        Fate::Unsettled { limit: Limit::Memory, .. } => {
            return Err(Error::OutOfMemory { limit: options.memory });
        }
        Fate::Periodic(_) | Fate::Unsettled { .. } => return Ok(None),
    };
    let each = |(code, count)| std::iter::repeat_n(code, count as usize);
    let counts = Catalog::default().count(tracer, &parts)?;
    Ok(counts.map(|all| (SoupEnd::Settles(end), all.into_iter().flat_map(each).collect())))
}

/// Runs a source by itself, until what was cut from its trail has settled, and labels it if
/// it grows linearly.
fn label(source: &Emitter, field: &mut Tiles) -> Result<Option<String>> {
    let longest = (MAX_MULTIPLE * source.motion.period) as usize;
    field.restart(source.cells.iter().copied(), source.generation)?;
    let most = 64 * (source.cells.len() + longest) as u64;
    let mut populations = Vec::new();
    for _ in 0..(MAX_FOLLOWED / 2) as usize + 3 * longest {
        field.step(1)?;
        let population = field.count();
        if population > most {
            return Ok(None);
        }
        populations.push(population);
    }
    Ok(signature(&populations[populations.len() - 3 * longest..]))
}

/// The label of a population that grows linearly, with a period of at most a third of its length.
fn signature(populations: &[u64]) -> Option<String> {
    let longest = populations.len() / 3;
    let period = rhythm(populations, Invariant::Gain, longest, |_| longest)?.lag;
    let gains: Vec<u64> =
        populations.iter().zip(&populations[period..]).map(|(a, b)| b.wrapping_sub(*a)).collect();
    let beat = rhythm(&gains, Invariant::Population, period, |_| longest)?.lag;
    let gain =
        |start: usize, span: usize| populations[start + span] as i64 - populations[start] as i64;
    let [total, squares, cubes]: [i128; 3] =
        [1, 2, 3].map(|power| (0..period).map(|at| i128::from(gain(at, beat)).pow(power)).sum());
    let hash = Md5::digest(format!("{squares}#{cubes}"));
    let hash: String = hash.iter().map(|byte| format!("{byte:02x}")).collect();
    (total > 0).then(|| format!("yl{period}_{beat}_{total}_{hash}"))
}
