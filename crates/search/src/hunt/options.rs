//! What to hunt for, and what to keep.

use std::path::PathBuf;

use cellarium_core::Snapshot;
use cellarium_core::soup::Size;
use serde::{Deserialize, Serialize};

use crate::Shard;

/// What to hunt for. The fields are named as the flags of `cellarium hunt` are.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(feature = "clap", derive(clap::Args), group(skip), command(about = None, long_about = None))]
#[non_exhaustive]
pub struct Options {
    /// No phase may be wider or taller than this.
    #[serde(rename = "box")]
    #[cfg_attr(feature = "clap", arg(long = "box", value_name = "WxH", required = true, value_parser = size))]
    pub box_size: Option<Size>,
    /// Look for the pattern to become this PATTERN, and not to come back.
    #[cfg_attr(feature = "clap", arg(long, value_name = "PATTERN"))]
    pub target: Option<String>,
    /// The rules to search. By default, all with the neighborhood, states and background of the pattern's rule.
    #[cfg_attr(feature = "clap", arg(long, value_name = "MIN..MAX"))]
    pub rules: Option<String>,
    /// Search only rules that count neighbors, such as Life-like ones, and none with letters.
    #[cfg_attr(feature = "clap", arg(long))]
    pub totalistic: bool,
    /// The first N generations must be as under the pattern's rule.
    #[cfg_attr(feature = "clap", arg(long, value_name = "N", value_parser = cellarium_core::Integer::parse_u64, default_value_t = 0))]
    pub keep: u64,
    /// No phase may have more cells than this.
    #[cfg_attr(feature = "clap", arg(long, value_name = "N", value_parser = cellarium_core::Integer::parse_u64))]
    pub max_population: Option<u64>,
    /// The longest period, or time to reach the target.
    #[cfg_attr(feature = "clap", arg(long, value_name = "N", value_parser = cellarium_core::Integer::parse_u64, default_value_t = Options::default().max_generations))]
    pub max_generations: u64,
    /// Stop after so many seconds.
    #[cfg_attr(feature = "clap", arg(long, value_name = "SECONDS", value_parser = cellarium_analysis::classify::seconds))]
    pub time: Option<f64>,
    /// Stop after so many finds.
    #[cfg_attr(feature = "clap", arg(long, value_name = "N", value_parser = cellarium_core::Integer::parse_u64))]
    pub limit: Option<u64>,
    /// The seed of the random order in which rules are searched.
    #[cfg_attr(feature = "clap", arg(long, value_name = "TEXT", default_value_t = Options::default().seed))]
    pub seed: String,
    /// Keep only the find with the fewest cells for each period and displacement.
    #[cfg_attr(feature = "clap", arg(long, conflicts_with = "target"))]
    pub smallest: bool,
    /// Keep only finds that this .sss file lacks, or has with more cells.
    #[cfg_attr(feature = "clap", arg(long, value_name = "FILE", conflicts_with = "target"))]
    pub known: Option<PathBuf>,
    /// Also write the finds to this .sss file.
    #[cfg_attr(feature = "clap", arg(short, long, value_name = "FILE", conflicts_with = "target"))]
    pub output: Option<PathBuf>,
    /// Save the state of the hunt in this file as it goes, and go on from there if it exists.
    #[cfg_attr(feature = "clap", arg(long, value_name = "FILE"))]
    pub checkpoint: Option<PathBuf>,
    /// Do only part I of N, counting from 1; the parts' finds together are the whole.
    #[cfg_attr(feature = "clap", arg(long, value_name = "I/N", default_value_t))]
    pub shard: Shard,
    /// A pattern that is already loaded, in place of `target`.
    #[serde(skip)]
    #[cfg_attr(feature = "clap", arg(skip))]
    pub loaded_target: Option<Snapshot>,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            box_size: None,
            target: None,
            rules: None,
            totalistic: false,
            keep: 0,
            max_population: None,
            max_generations: 100_000,
            time: None,
            limit: None,
            seed: "cellarium".into(),
            smallest: false,
            known: None,
            output: None,
            checkpoint: None,
            shard: Shard::default(),
            loaded_target: None,
        }
    }
}

#[cfg(feature = "clap")]
fn size(text: &str) -> Result<Size, &'static str> {
    text.parse().map_err(|_| "write a box like 5x5, with sides from 1 to 62")
}
