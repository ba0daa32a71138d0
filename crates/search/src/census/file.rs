//! The totals of a census, and the file that holds them.
//!
//! The file depends only on the settings and on which soups are done: not on threads, on
//! interruptions, or on how the work was split. Every version must open in all later releases.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Write};
use std::ops::Range;
use std::path::Path;

use cellarium_core::{Automaton, Snapshot};
use cellarium_io::claim::Claim;
use cellarium_io::text;
use cellarium_notation::pattern::{apgcode, rle};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::longest::LongestLived;
use super::names::common_name;
use super::ranges::Ranges;
use super::settings::Settings;
use crate::{Error, MAX_COUNT, MAX_SHARDS, Shard, objects};

const FORMAT: &str = "cellarium-census";
const VERSION: u64 = 3;

/// The most bytes in a file. A census of 10^15 soups has a few million objects.
const MAX_BYTES: usize = 1 << 30;

/// How many soups are remembered for each object.
const SAMPLES: usize = 3;

/// The sightings of each object, by apgcode.
pub(super) type Objects = BTreeMap<String, Sightings>;

/// How often one object has turned up.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Sightings {
    pub count: u64,
    /// The lowest numbers among the soups that leave it.
    pub sample_soups: Vec<u64>,
    /// For a gun, a puffer or an oversized object, whose label holds no cells: those of the first one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rle: Option<String>,
}

impl Sightings {
    /// Counts those of one more soup, which comes after all the others.
    pub fn add(&mut self, count: u64, soup: u64) {
        self.count += count;
        self.sample_soups.extend((self.sample_soups.len() < SAMPLES).then_some(soup));
    }

    fn merge(&mut self, other: Sightings) {
        if self.rle.is_none() || other.rle.is_some() && other.sample_soups < self.sample_soups {
            self.rle = other.rle;
        }
        self.count = self.count.saturating_add(other.count);
        self.sample_soups.extend(other.sample_soups);
        self.sample_soups.sort_unstable();
        self.sample_soups.truncate(SAMPLES);
    }
}

/// The cells of an object: those of its code or, for a label, of the `rle` that was kept with it.
pub(super) fn specimen(code: &str, rle: Option<&str>, automaton: &Automaton) -> Option<Snapshot> {
    let Some(rle) = rle else { return objects::decode(code, automaton) };
    let cells = rle::read_line(rle, automaton.rule()).ok()?;
    Some(Snapshot::new(automaton.clone(), cells).at(apgcode::generation(automaton.rule())))
}

/// One line of a census's totals.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Record<'a> {
    /// The object, or [`UNRESOLVED`](super::UNRESOLVED).
    pub apgcode: &'a str,
    /// How many there were.
    pub count: u64,
    /// The first few soups that leave it.
    pub sample_soups: &'a [u64],
    /// What people call it.
    pub name: Option<&'static str>,
}

impl Record<'_> {
    /// The keys, in order.
    pub const KEYS: [&'static str; 4] = ["apgcode", "count", "sample_soups", "name"];
}

/// What some or all of the soups of one census have left.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Census {
    format: String,
    version: u64,
    pub(super) settings: Settings,
    /// The size of the whole census.
    pub(super) soups: u64,
    /// How many parts the work is split into, or 1 once it is all done.
    pub(super) shards: u64,
    pub(super) done: Ranges,
    /// It is `None` only while a file before version 3 is compared with its checksum.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    longest_lived: Option<LongestLived>,
    #[serde(skip_serializing)]
    pub(super) objects: Objects,
    /// What the file gave as the [digest](Census::digest) of all the rest. Version 1 has none.
    #[serde(default, skip_serializing)]
    checksum: Option<String>,
    /// Whether some of it comes from a file of version 1, in which damage does not show.
    #[serde(skip)]
    pub(super) is_unchecked: bool,
}

/// Why some bytes are no census file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages say it")]
pub enum ParseError {
    #[error("it is not a census file, such as `cellarium census -o FILE` writes")]
    Foreign,
    #[error("it is a census file of version {0}, and this release reads up to version {VERSION}")]
    Version(u64),
    #[error("it is damaged: {0}")]
    Damaged(String),
}

impl Census {
    pub(super) fn new(settings: Settings, soups: u64, shards: u64) -> Census {
        let (format, version, longest_lived) =
            (FORMAT.into(), VERSION, Some(LongestLived::default()));
        let (done, objects, checksum, is_unchecked) = Default::default();
        Census {
            format,
            version,
            settings,
            soups,
            shards,
            done,
            longest_lived,
            objects,
            checksum,
            is_unchecked,
        }
    }

    /// The rule, by its canonical name.
    pub fn rule(&self) -> &str {
        &self.settings.rule
    }

    /// How many soups have been counted.
    pub fn soups_done(&self) -> u64 {
        self.done.count()
    }

    /// How many of them did not settle within their budget, and have no other label.
    pub fn unresolved(&self) -> u64 {
        self.objects.get(super::UNRESOLVED).map_or(0, |tally| tally.count)
    }

    pub(super) fn longest_lived(&self) -> &LongestLived {
        self.longest_lived.as_ref().expect("every census has them once it is read")
    }

    /// A warning for when new soups are added to some from a file before version 3, if those may have other labels.
    pub(super) fn old_labels(&self) -> Option<String> {
        let old = self.soups_done().saturating_sub(self.longest_lived().among);
        (old > 0 && self.objects.keys().any(|code| !code.starts_with('x'))).then(|| {
            format!("{old} soups were counted by an earlier release and keep its labels, so a gun may have two rows, and `unresolved` may stand for a zz_ label")
        })
    }

    /// Soup `number` as a PATTERN argument. It fails if the soups were not random.
    pub fn soup(&self, number: u64) -> Result<String, Error> {
        self.settings.spelling(number)
    }

    /// The totals, commonest first.
    pub fn records(&self) -> Vec<Record<'_>> {
        let is_square = self.settings.is_square();
        let records =
            self.objects.iter().map(|(apgcode, Sightings { count, sample_soups, .. })| {
                let name = common_name(apgcode).filter(|_| is_square);
                Record { apgcode, count: *count, sample_soups, name }
            });
        let mut records: Vec<Record> = records.collect();
        records.sort_by_key(|record| std::cmp::Reverse(record.count));
        records
    }

    /// What is left to do, in words, unless the census is complete.
    pub fn missing(&self) -> Option<String> {
        let gaps = self.done.gaps(0..self.soups);
        if gaps.count() == 0 {
            return None;
        }
        let (mut absent, mut begun) = (Ranges::default(), Ranges::default());
        for number in 1..=self.shards {
            let soups = Shard { number, count: self.shards }.of(self.soups);
            match gaps.within(soups.clone()).count() {
                0 => {}
                left if left == soups.end - soups.start => absent.insert(number..number + 1),
                _ => begun.insert(number..number + 1),
            }
        }
        let mut words = format!("{} of {} soups are not counted", gaps.count(), self.soups);
        for (shards, state) in [(absent, "missing"), (begun, "unfinished")] {
            let (noun, verb) =
                if shards.count() == 1 { ("shard", "is") } else { ("shards", "are") };
            if self.shards > 1 && shards.count() > 0 {
                words += &format!("; {noun} {shards} of {} {verb} {state}", self.shards);
            }
        }
        Some(words)
    }

    /// Counts the soups of another part of the same census.
    pub(super) fn absorb(&mut self, part: Census) {
        self.add(part.done.iter(), part.objects, &part.longest_lived.unwrap_or_default());
    }

    /// Counts more soups, none of which may be done already.
    pub(super) fn add(
        &mut self,
        soups: impl Iterator<Item = Range<u64>>,
        objects: Objects,
        longest_lived: &LongestLived,
    ) {
        self.longest_lived.get_or_insert_default().merge(longest_lived);
        soups.for_each(|range| self.done.insert(range));
        if self.soups_done() == self.soups {
            self.shards = 1;
        }
        for (apgcode, tally) in objects {
            self.objects.entry(apgcode).or_default().merge(tally);
        }
    }

    /// Reads the bytes of a census file of any version so far.
    pub fn parse(bytes: &[u8]) -> Result<Census, ParseError> {
        #[derive(Deserialize)]
        struct Header {
            #[serde(default)]
            format: Value,
            version: Option<u64>,
        }
        let damaged = |error: serde_json::Error| ParseError::Damaged(error.to_string());

        let is_ours = bytes.windows(FORMAT.len()).any(|word| word == FORMAT.as_bytes());
        match serde_json::from_slice::<Header>(bytes) {
            Err(error) if is_ours => return Err(damaged(error)),
            Ok(Header { format, .. }) if format != FORMAT => return Err(ParseError::Foreign),
            Ok(Header { version: None | Some(1..=VERSION), .. }) => {}
            Ok(Header { version: Some(other), .. }) => return Err(ParseError::Version(other)),
            Err(_) => return Err(ParseError::Foreign),
        }
        let mut census: Census = serde_json::from_slice(bytes).map_err(damaged)?;
        census.check().map_err(ParseError::Damaged)?;
        let checksum = census.checksum.take();
        if census.version == 1 {
            census.is_unchecked = true;
            census.settings.identify_rule();
        } else if checksum != Some(census.digest()) {
            return Err(ParseError::Damaged("what it holds does not match its checksum".into()));
        }
        let settings = &mut census.settings;
        settings.transposed |=
            census.version < 3 && settings.seed.starts_with("l_") && settings.symmetry() == "C2_2";
        census.version = VERSION;
        census.longest_lived.get_or_insert_default();
        Ok(census)
    }

    fn digest(&self) -> String {
        let mut file = serde_json::json!(self);
        file["objects"] = serde_json::json!(self.objects);
        cellarium_io::census_checksum(&file)
    }

    /// What cannot be known about a census that began in a file of version 1.
    pub fn doubt(&self) -> Option<String> {
        self.settings.rule_identity.is_none().then(|| {
        format!("census files of version 1 hold only a sample of what {} does, and no checksum, so a small change to that rule or to the file would not show", self.rule())
    })
    }

    fn check(&self) -> Result<(), String> {
        self.settings.recipe().map_err(|error| error.to_string())?;
        if !(1..=MAX_COUNT).contains(&self.soups) || !(1..=MAX_SHARDS).contains(&self.shards) {
            return Err("`soups` or `shards` is out of range".into());
        }
        if self.done.within(0..self.soups) != self.done {
            return Err("`done` has soups beyond `soups`".into());
        }
        let is_done = |&soup: &u64| self.done.within(soup..soup.saturating_add(1)).count() == 1;
        if self.longest_lived.iter().any(|it| {
            it.among > self.soups_done()
                || !it.soups.iter().all(|(soup, time)| is_done(soup) && *time <= MAX_COUNT)
        }) {
            return Err("`longest_lived` cannot be right".into());
        }
        let is_sound = |Sightings { count, sample_soups, .. }: &Sightings| {
            (1..=SAMPLES.min(*count as usize)).contains(&sample_soups.len())
                && sample_soups.is_sorted_by(|a, b| a < b)
                && sample_soups.iter().all(is_done)
        };
        match self.objects.iter().find(|(_, tally)| !is_sound(tally)) {
            Some((code, _)) => Err(format!("the count or samples of `{code}` cannot be right")),
            None => Ok(()),
        }
    }

    /// Reads a census file.
    pub fn load(path: &Path) -> Result<Census, Error> {
        Census::read(path).map_err(|cause| Error::Read { path: path.into(), cause })
    }

    /// The census that writing to `path` would replace. Any other file there is an error.
    pub(super) fn replaced(path: &Path) -> Result<Option<Census>, Error> {
        let has_contents = fs::metadata(path).is_ok_and(|file| file.is_file() && file.len() > 0);
        let occupied = |cause| Error::Occupied { path: path.into(), cause };
        has_contents.then(|| Census::read(path).map_err(occupied)).transpose()
    }

    fn read(path: &Path) -> Result<Census, String> {
        let mut file = BufReader::new(File::open(path).map_err(|error| error.to_string())?);
        // Whatever does not start as JSON may be endless.
        let start = file.fill_buf().map_err(|error| error.to_string())?;
        if !start.iter().take(16).any(|&byte| byte == b'{') && !start.starts_with(b"\x1f\x8b") {
            return Err(ParseError::Foreign.to_string());
        }
        let text = text::read(file, "a census file", MAX_BYTES).map_err(|error| error.summary())?;
        Census::parse(text.as_bytes()).map_err(|error| error.to_string())
    }

    /// Writes the file atomically, with a line for each key and for each object.
    pub(super) fn save(&self, file: &mut Claim) -> io::Result<()> {
        file.write(|out| {
            writeln!(out, "{{")?;
            for (key, value) in serde_json::to_value(self)?.as_object().into_iter().flatten() {
                writeln!(out, "  \"{key}\": {value},")?;
            }
            write!(out, "  \"objects\": {{")?;
            for (index, record) in self.records().into_iter().enumerate() {
                let apgcode = serde_json::to_string(record.apgcode)?;
                let tally = serde_json::to_string(&self.objects[record.apgcode])?;
                write!(out, "{}\n    {apgcode}: {tally}", if index == 0 { "" } else { "," })?;
            }
            writeln!(out, "\n  }},\n  \"checksum\": \"{}\"\n}}", self.digest())
        })
    }
}
