//! The slow path: a soup that does not simply come apart is [settled](crate::settle), as by `classify`.
//!
//! A gun or puffer gets Catagolue's label, `ylP_Q_G_HASH`, which is made from its population
//! alone: over any P generations it gains an amount that itself has period Q, G is the total gain
//! over Q generations from each of P starts, and the hash is of the squares and cubes of those.

use cellarium_core::{Cell, Snapshot};
use cellarium_engine::{Error, Options, Tiles};
use cellarium_notation::pattern::apgcode;
use md5::{Digest, Md5};

use super::isolate::independent_groups;
use super::{SoupEnd, Specimen, labels};
use crate::Result;
use crate::budget::{Budget, Limit};
use crate::catalog::Catalog;
use crate::cycle::Tracer;
use crate::population::{Invariant, rhythm};
use crate::settle::{self, Emitter, Fate};

/// The most generations for which the classifier follows a soup on.
const MAX_FOLLOWED: u64 = 1 << 13;

/// The period of a population may be up to this many times that of its source, as debris blinks.
const MAX_MULTIPLE: u64 = 6;

/// How `start` ends and the codes of what it leaves, if the classifier can tell. It is a soup
/// of `age` generations. Its guns and puffers are added to the `specimens`.
pub(super) fn resolve(
    start: &Snapshot,
    age: u64,
    whole: Budget,
    tracer: &mut Tracer,
    options: &Options,
    specimens: &mut Vec<Specimen>,
) -> Result<Option<(SoupEnd, Vec<String>)>> {
    let budget = Budget::new(Some(MAX_FOLLOWED.min(2 * age)), 4 * whole.population);
    let ending = settle::settle(tracer, start, &budget, options)?;
    let end = age + ending.age;
    let parts = match ending.fate {
        Fate::Linear(diagram) => {
            let (mut field, mut codes) = (Tiles::new(start, options)?, Vec::new());
            for source in &diagram.sources {
                for (code, cells) in name(source, tracer, &mut field)? {
                    codes.push(code.clone());
                    specimens.push((code.into(), cells));
                }
            }
            codes.extend(codes.is_empty().then(|| labels::LINEAR.into()));
            return Ok(Some((SoupEnd::Grows, codes)));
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

/// The label and the cells of each gun or puffer in a source. A ship that flies along a trail can
/// pass for a source, but does not grow by itself, and so has none.
fn name(
    source: &Emitter,
    tracer: &mut Tracer,
    field: &mut Tiles,
) -> Result<Vec<(String, Vec<Cell>)>> {
    let rule = tracer.automaton.rule();
    let (due, turns) = (u64::from(apgcode::generation(rule)), u64::from(rule.period().t));
    let wait = source.generation.max(due).next_multiple_of(turns) - source.generation;
    let mut named = Vec::new();
    // If no group grows, they were not independent after all.
    for groups in [independent_groups(source, tracer)?, vec![source.cells.clone()]] {
        for cells in groups {
            if let Some(code) = label(&cells, source, field)? {
                named.push((code, tracer.advance(&cells, source.generation, wait)?));
            }
        }
        if !named.is_empty() {
            break;
        }
    }
    Ok(named)
}

/// Runs some `cells` of a source by themselves, until what was cut from their trail has settled, and
/// labels them if they grow linearly.
fn label(cells: &[Cell], source: &Emitter, field: &mut Tiles) -> Result<Option<String>> {
    let longest = (MAX_MULTIPLE * source.motion.period) as usize;
    field.restart(cells.iter().copied(), source.generation)?;
    let most = 64 * (cells.len() + longest) as u64;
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
