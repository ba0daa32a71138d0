//! Adding census files together.

use std::path::{Path, PathBuf};

use cellarium_io::Library;
use cellarium_io::claim::Claim;

use super::Census;
use super::ranges::Ranges;
use crate::Error;

/// The sum of census files, which must be parts of one census with no soup in common. It is saved
/// to `output`, unless that would lose what a file there holds. It comes with warnings.
pub fn merge(files: &[PathBuf], output: Option<&Path>) -> Result<(Census, Vec<String>), Error> {
    let (first, rest) = files.split_first().ok_or(Error::Nothing("files to merge"))?;
    let claim = output.map(Claim::take).transpose()?;
    let mut sum = load(first)?;
    let (mut parts, mut doubt) = (vec![(first, sum.done.clone())], sum.doubt());
    for path in rest {
        let part = load(path)?;
        let clash = |earlier: &Path, cause| Error::Unmergeable {
            earlier: earlier.into(),
            later: path.clone(),
            cause,
        };
        if let Some(cause) = part.settings.difference(&sum.settings) {
            return Err(clash(first, cause));
        }
        if part.soups != sum.soups {
            return Err(clash(first, format!("it has soups {}, not {}", part.soups, sum.soups)));
        }
        // Only if the part overlaps the sum is each earlier file compared with it.
        if overlap(&part.done, &sum.done).is_some() {
            for (earlier, done) in &parts {
                if let Some(shared) = overlap(&part.done, done) {
                    return Err(clash(earlier, format!("they overlap, in soups {shared}")));
                }
            }
        }
        doubt = doubt.or(part.doubt());
        // Keep any known identity, or a part of version 1 could hide that two others' rules differ.
        sum.settings.rule_identity = sum.settings.rule_identity.or(part.settings.rule_identity);
        sum.shards = sum.shards.max(part.shards);
        sum.add(part.done.iter(), part.objects);
        parts.push((path, part.done));
    }
    if let Some(mut claim) = claim {
        let path = claim.path();
        if let Some(cause) = Census::replaced(path)?.and_then(|old| loss(&old, &sum)) {
            return Err(Error::Occupied { path: path.into(), cause });
        }
        sum.save(&mut claim)?;
    }
    let doubt = doubt.filter(|_| !rest.is_empty() || output.is_some());
    let warnings = sum.missing().into_iter().chain(doubt).collect();
    Ok((sum, warnings))
}

/// Reads a part. The sum will get a checksum, so a part that has none is checked as well as can be.
fn load(path: &Path) -> Result<Census, Error> {
    let part = Census::load(path)?;
    if part.is_unchecked
        && part.doubt().is_none()
        && let Some(rule) = Library::default().built_in(part.rule())
        && let Some(cause) = super::search::damage(&part, &rule.into(), &Default::default())?
    {
        return Err(Error::Read { path: path.into(), cause });
    }
    Ok(part)
}

/// Some soups that are in both, if any are.
fn overlap(a: &Ranges, b: &Ranges) -> Option<Ranges> {
    a.iter().map(|range| b.within(range)).find(|shared| shared.count() > 0)
}

/// What `old` holds that `new` does not.
fn loss(old: &Census, new: &Census) -> Option<String> {
    let lost = old.done.iter().map(|range| new.done.gaps(range)).find(|gaps| gaps.count() > 0);
    let lost = lost.map(|soups| format!("it counts soups {soups}, which the merged files lack"));
    old.settings.difference(&new.settings).or(lost)
}
