//! Adding census files together.

use std::path::{Path, PathBuf};

use cellarium_engine as engine;
use cellarium_io::Library;
use cellarium_io::claim::Claim;
use cellarium_notation::error::shorten;
use serde::{Deserialize, Serialize};

use super::ranges::Ranges;
use super::{Census, Report, View};
use crate::Error;
use crate::query::Detectors;

/// What to do with some census files. The fields are named as the flags of `cellarium merge` are.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(feature = "clap", derive(clap::Args), group(skip), command(about = None, long_about = None))]
#[non_exhaustive]
pub struct MergeOptions {
    /// Save the sum as a census file.
    #[cfg_attr(feature = "clap", arg(short, long, value_name = "FILE"))]
    pub output: Option<PathBuf>,
    /// List all that censuses of one rule have found, whatever their symmetries, seeds and sizes.
    #[cfg_attr(feature = "clap", arg(long, conflicts_with_all = ["output", "longest_lived"]))]
    pub across: bool,
    /// Report the ten soups that took longest to settle.
    #[cfg_attr(feature = "clap", arg(long))]
    pub longest_lived: bool,
}

impl MergeOptions {
    /// What each row is to be about.
    pub fn view(&self) -> Result<View, Error> {
        match (self.across, self.longest_lived) {
            (true, _) if self.output.is_some() => Err(Error::Together("across", "output")),
            (true, true) => Err(Error::Together("across", "longest_lived")),
            (true, false) => Ok(View::Across),
            (false, true) => Ok(View::LongestLived),
            (false, false) => Ok(View::Totals),
        }
    }
}

/// Census files that are ready to be reported.
#[non_exhaustive]
pub struct Merged {
    /// Their sum, or each of them if they are to be listed across.
    pub censuses: Vec<Census>,
    /// What makes their rows.
    pub report: Report,
    /// What the user should know.
    pub warnings: Vec<String>,
}

impl Merged {
    /// Reads the files, saves their sum if that is asked for, and looks their rule up in the `library`.
    pub fn open(
        library: &Library,
        files: &[PathBuf],
        options: &MergeOptions,
        detectors: Detectors,
        engine: &engine::Options,
    ) -> Result<Merged, Error> {
        let view = options.view()?;
        let (censuses, mut warnings) = match view {
            View::Across => (of_one_rule(files)?, Vec::new()),
            _ => merge(files, options.output.as_deref())
                .map(|(sum, warnings)| (vec![sum], warnings))?,
        };
        let first = censuses.first().ok_or(Error::Nothing("files to merge"))?;
        let settings = first.settings.clone();
        let automaton =
            library.automaton(&settings.rule, None).ok().filter(|it| settings.is_of(it));
        if automaton.is_none() {
            let rule = shorten(&settings.rule);
            warnings.push(format!("{rule} is not found as it was, so rows lack a speed, a population and a pattern; give its folder with --path"));
        }
        let untimed = first.soups_done() - first.longest_lived().among;
        if view == View::LongestLived && untimed > 0 {
            warnings.push(format!("{untimed} soups were counted by an earlier release, which did not note how long they lived"));
        }
        let report =
            Report { view, automaton, list: None, settings, detectors, engine: engine.clone() };
        Ok(Merged { censuses, report, warnings })
    }
}

/// Reads any censuses of one rule. No soup may be in two of them, or its objects would count twice.
fn of_one_rule(files: &[PathBuf]) -> Result<Vec<Census>, Error> {
    let mut all: Vec<Census> = Vec::new();
    for path in files {
        let census = load(path)?;
        for (earlier, other) in files.iter().zip(&all) {
            let cause = match overlap(&census.done, &other.done) {
                _ if !census.settings.has_rule_of(&other.settings) => {
                    format!(
                        "its rule, {}, has other transitions than {}",
                        shorten(census.rule()),
                        shorten(other.rule())
                    )
                }
                Some(shared) if census.settings.has_soups_of(&other.settings) => {
                    format!("they overlap, in soups {shared}")
                }
                _ => continue,
            };
            return Err(Error::Unmergeable {
                earlier: earlier.clone(),
                later: path.clone(),
                cause,
            });
        }
        all.push(census);
    }
    Ok(all)
}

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
        if let Some(mut cause) = part.settings.difference(&sum.settings) {
            if part.settings.has_rule_of(&sum.settings) {
                cause += "; --across lists what different censuses of one rule have found";
            }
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
        sum.settings.rule_identity =
            sum.settings.rule_identity.or(part.settings.rule_identity.clone());
        sum.shards = sum.shards.max(part.shards);
        parts.push((path, part.done.clone()));
        sum.absorb(part);
    }
    if let Some(mut claim) = claim {
        let path = claim.path();
        if let Some(cause) = Census::replaced(path)?.and_then(|old| loss(&old, &sum)) {
            return Err(Error::Occupied { path: path.into(), cause });
        }
        sum.save(&mut claim)?;
    }
    let doubt = doubt.filter(|_| !rest.is_empty() || output.is_some());
    let mixed = sum.old_labels().filter(|_| sum.longest_lived().among > 0);
    let warnings = sum.missing().into_iter().chain(doubt).chain(mixed).collect();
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
