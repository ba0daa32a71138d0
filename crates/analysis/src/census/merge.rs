//! Adding census files together.

use std::path::{Path, PathBuf};

use super::ranges::Ranges;
use super::{Census, Error};

/// The sum of census files, which must be parts of one census with no soup in common. It is saved
/// to `output`, unless that would lose what a file there holds.
pub fn merge(files: &[PathBuf], output: Option<&Path>) -> Result<Census, Error> {
    let (first, rest) = files.split_first().ok_or(Error::Nothing("files to merge"))?;
    let mut sum = Census::load(first)?;
    let mut parts = vec![(first, sum.done.clone())];
    for path in rest {
        let part = Census::load(path)?;
        let clash = |earlier: &PathBuf, cause| Error::Unmergeable {
            earlier: earlier.clone(),
            later: path.clone(),
            cause,
        };
        if let Some(cause) = part.settings.difference(&sum.settings) {
            return Err(clash(first, cause));
        }
        if part.soups != sum.soups {
            return Err(clash(first, format!("it has soups {}, not {}", part.soups, sum.soups)));
        }
        // The sum is quick to look at; only a clash needs each file.
        if overlap(&part.done, &sum.done).is_some() {
            for (earlier, done) in &parts {
                if let Some(shared) = overlap(&part.done, done) {
                    return Err(clash(earlier, format!("they overlap, in soups {shared}")));
                }
            }
        }
        sum.shards = sum.shards.max(part.shards);
        sum.add(part.done.iter(), part.objects);
        parts.push((path, part.done));
    }
    if let Some(path) = output {
        if let Some(cause) = Census::replaced(path)?.and_then(|old| loss(&old, &sum)) {
            return Err(Error::Occupied { path: path.into(), cause });
        }
        sum.save(path)?;
    }
    Ok(sum)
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
