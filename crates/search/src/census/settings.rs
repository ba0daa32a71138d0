//! What is asked for, and what decides the result.

use std::path::PathBuf;

use cellarium_core::rule::Family;
use cellarium_core::soup::{self, Density, Recipe, Size, SoupError, Stream, Symmetry};
use cellarium_core::{Automaton, Digest, Lattice, Pattern, Point, Rule};
use cellarium_io::Library;
use serde::{Deserialize, Serialize};

use super::{SoupList, View};
use crate::Shard;
use crate::error::{Error, count};

/// By default, a soup may grow to this many cells for each that it covers.
const ROOM: u64 = 40;

/// What census to take. The fields are named as the flags of `cellarium census` are.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(feature = "clap", derive(clap::Args), group(skip), command(about = None, long_about = None))]
#[non_exhaustive]
pub struct Options {
    /// How many soups the whole census has.
    #[cfg_attr(feature = "clap", arg(long, value_name = "N", value_parser = cellarium_core::Integer::parse_u64, default_value_t = Options::default().soups))]
    pub soups: u64,
    /// Soup n comes from this text followed by n, as in apgsearch.
    #[cfg_attr(feature = "clap", arg(long, value_name = "TEXT", default_value_t = Options::default().seed))]
    pub seed: String,
    /// The symmetry of each soup, as Catagolue names it: C1, C2_1, C2_2, C2_4, C4_1, C4_4, D2_+1, D2_+2, D2_x,
    /// D4_+1, D4_+2, D4_+4, D4_x1, D4_x4, D8_1 or D8_4; the strips 8x32, 4x64, 2x128 and 1x256; the gutters
    /// D2_+1_gO1s0 to s2; for hexagons also D2_xo, C3_1, C6, D6_1, D6_1o and D12. An `i` in front inflates it.
    #[cfg_attr(feature = "clap", arg(long, value_name = "NAME", default_value_t = Options::default().symmetry))]
    pub symmetry: Symmetry,
    /// The size of its random part, which the symmetry copies. On a line, as many cells in one row.
    #[cfg_attr(feature = "clap", arg(long, value_name = "WxH", default_value_t = Options::default().size))]
    pub size: Size,
    /// The share of cells that start alive; or those of states 1, 2 and so on, as in 0.3,0.2; or `all`.
    #[cfg_attr(feature = "clap", arg(long, value_name = "D", default_value_t))]
    pub density: Density,
    /// A soup that has not settled after this many generations is unresolved.
    #[cfg_attr(feature = "clap", arg(long, value_name = "N", value_parser = cellarium_core::Integer::parse_u64, default_value_t = Options::default().max_generations))]
    pub max_generations: u64,
    /// So is one that outgrows this many cells. By default, 40 for each cell that a soup covers,
    /// and at least 10240.
    #[cfg_attr(feature = "clap", arg(long, value_name = "N", value_parser = cellarium_core::Integer::parse_u64))]
    pub max_population: Option<u64>,
    /// Do only part I of N, counting from 1; `merge` adds the parts' files.
    #[cfg_attr(feature = "clap", arg(long, value_name = "I/N", default_value_t))]
    pub shard: Shard,
    /// Report what each soup leaves.
    #[cfg_attr(feature = "clap", arg(long))]
    pub per_soup: bool,
    /// Report the ten soups that took longest to settle.
    #[cfg_attr(feature = "clap", arg(long, conflicts_with = "per_soup"))]
    pub longest_lived: bool,
    /// Take the soups from this file, folder or zip archive, or - for stdin, in place of random ones.
    #[cfg_attr(feature = "clap", arg(long, value_name = "INPUT", conflicts_with_all = ["soups", "seed", "symmetry", "size", "density"]))]
    pub from: Option<PathBuf>,
    /// The census file to keep up to date, and to resume from if it exists.
    #[cfg_attr(feature = "clap", arg(short, long, value_name = "FILE"))]
    pub output: Option<PathBuf>,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            soups: 10_000,
            seed: "cellarium".into(),
            symmetry: Symmetry::default(),
            size: Size::default(),
            density: Density::default(),
            max_generations: 100_000,
            max_population: None,
            shard: Shard::default(),
            per_soup: false,
            longest_lived: false,
            from: None,
            output: None,
        }
    }
}

impl Options {
    /// What each row is to be about.
    #[doc(hidden)]
    pub fn view(&self) -> Result<View, Error> {
        match (self.per_soup, self.longest_lived) {
            (true, true) => Err(Error::Together("per_soup", "longest_lived")),
            (true, false) => Ok(View::PerSoup),
            (false, true) => Ok(View::LongestLived),
            (false, false) => Ok(View::Totals),
        }
    }

    /// Fails if any option is set that only random soups have. `soups` is one, if `from` is a file.
    pub(super) fn check_unseeded(&self) -> Result<(), Error> {
        let default = Options::default();
        let differences = [
            ("soups", self.from.is_some() && self.soups != default.soups),
            ("seed", self.seed != default.seed),
            ("symmetry", self.symmetry != default.symmetry),
            ("size", self.size != default.size),
            ("density", self.density != default.density),
        ];
        differences.iter().find(|it| it.1).map_or(Ok(()), |it| Err(Error::Together("from", it.0)))
    }
}

/// Everything that decides what each soup leaves.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Settings {
    pub rule: String,
    hexagonal: bool,
    /// The lattice, if it is neither square nor hexagonal.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    lattice: Option<String>,
    /// All that a file of version 1 says about what the rule does: see [`sample`].
    rule_digest: String,
    pub seed: String,
    symmetry: Symmetry,
    size: Size,
    density: Density,
    /// The rule's states, if the soups have more than two of them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    states: Option<usize>,
    pub max_generations: u64,
    pub max_population: u64,
    /// The rule's [digest](Rule::digest), since a plugin or a table may be edited and keep its name.
    /// It is unknown only for such a rule in a file that began as version 1.
    #[serde(default)]
    pub rule_identity: Option<String>,
    /// The digest of the soups, if they were given. Then the seed and the recipe mean nothing.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub from: Option<String>,
    /// Whether these are soups of `C2_2` from a seed `l_…` that were transposed, as before version 3 of the file.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub transposed: bool,
}

impl Settings {
    pub fn new(
        automaton: &Automaton,
        options: &Options,
        list: Option<&SoupList>,
    ) -> Result<Settings, Error> {
        let (lattice, states, density) =
            (automaton.rule().lattice(), automaton.rule().states(), options.density.clone());
        let (size, symmetry) = soup::fit(lattice, options.size, options.symmetry)?;
        let is_other = ![Lattice::Square, Lattice::Hex].contains(&lattice);
        let extent = Recipe::new(size, &density, symmetry, states)?.extent();
        let has_many = density == Density::ALL || Recipe::new(size, &density, symmetry, 2).is_err();
        // A random soup has about half of its cells alive.
        let area = list.map_or((extent.x * extent.y) as u64, |list| 2 * list.largest);
        let roomy = ROOM * area.max(256);
        Ok(Settings {
            rule: automaton.to_string(),
            hexagonal: lattice == Lattice::Hex,
            lattice: is_other.then(|| lattice.geometry().name.into()),
            rule_digest: sample(automaton.rule()),
            rule_identity: Some(automaton.rule().digest().to_string()),
            from: list.map(SoupList::digest),
            transposed: false,
            seed: options.seed.clone(),
            symmetry,
            size,
            density,
            states: has_many.then_some(states),
            max_generations: count("max_generations", options.max_generations)?,
            max_population: count("max_population", options.max_population.unwrap_or(roomy))?,
        })
    }

    /// Whether the cells are the squares of a plane.
    pub fn is_square(&self) -> bool {
        !self.hexagonal && self.lattice.is_none()
    }

    pub fn recipe(&self) -> Result<Recipe, SoupError> {
        Recipe::new(self.size, &self.density, self.symmetry, self.states.unwrap_or(2).clamp(2, 256))
    }

    /// Whether soups can be made again from the seed.
    pub fn is_seeded(&self) -> bool {
        self.from.is_none() && !self.transposed
    }

    /// A random soup as a PATTERN argument.
    pub fn spelling(&self, number: u64) -> Result<String, Error> {
        match self.is_seeded() {
            true => Ok(self.recipe()?.spelling(&format!("{}{number}", self.seed))),
            false => Err(Error::Unseeded),
        }
    }

    /// The cells of a random soup.
    pub fn soup(&self, number: u64) -> Option<Pattern> {
        let recipe = self.recipe().ok().filter(|_| self.is_seeded())?;
        recipe.pattern(&format!("{}{number}", self.seed)).ok()
    }

    /// The name of the soups' symmetry, or `given`.
    pub fn symmetry(&self) -> String {
        if self.from.is_some() { "given".into() } else { self.symmetry.to_string() }
    }

    /// Whether soups of the same number are the same, whatever their limits.
    pub fn has_soups_of(&self, other: &Settings) -> bool {
        let soups =
            |it: &Settings| (it.from.clone(), it.transposed, it.seed.clone(), it.recipe().ok());
        soups(self) == soups(other)
    }

    /// Whether they are those of a census of this automaton.
    pub fn is_of(&self, automaton: &Automaton) -> bool {
        match &self.rule_identity {
            Some(identity) => *identity == automaton.rule().digest().to_string(),
            None => self.rule_digest == sample(automaton.rule()),
        }
    }

    /// Whether two rules do the same, as far as the files can tell.
    pub fn has_rule_of(&self, other: &Settings) -> bool {
        match (&self.rule_identity, &other.rule_identity) {
            (Some(own), Some(other)) => own == other,
            _ => (&self.rule, &self.rule_digest) == (&other.rule, &other.rule_digest),
        }
    }

    /// Works out the rule's identity if a file of version 1 has a rule that needs no file.
    pub fn identify_rule(&mut self) {
        let rule =
            Library::default().built_in(&self.rule).filter(|rule| sample(rule) == self.rule_digest);
        let is_from_file =
            |rule: &Rule| matches!(rule.definition().family, Family::RuleTable | Family::RuleTree);
        self.rule_identity =
            rule.filter(|rule| !is_from_file(rule)).map(|rule| rule.digest().to_string());
    }

    /// The first way in which these differ from the settings that are `wanted`, in words.
    pub fn difference(&self, wanted: &Settings) -> Option<String> {
        let is_same_rule = self.has_rule_of(wanted);
        if is_same_rule && self.from != wanted.from {
            return Some("it was made from other soups".into());
        }
        if self.transposed != wanted.transposed {
            return Some("before version 3 of the file, C2_2 gave other soups for a seed that starts with l_".into());
        }
        if !is_same_rule && self.rule == wanted.rule {
            return Some(format!("it was made when {} had other transitions", self.rule));
        }
        let [own, wanted] =
            [self, wanted].map(|each| serde_json::to_value(each).unwrap_or_default());
        let differs = |&(key, value): &(&String, &_)| {
            wanted[key] != *value && !(is_same_rule && key.starts_with("rule"))
        };
        let (key, value) = own.as_object()?.iter().find(differs)?;
        Some(format!("it has {key} {value}, not {}", wanted[key]))
    }
}

/// A digest of what the rule does in a fixed sample of neighborhoods. It can miss a difference, but is
/// the only way to compare with a file of version 1, so it must never change.
fn sample(rule: &Rule) -> String {
    let (transition, states) = (&rule.definition().transitions[0], rule.states() as u64);
    let offsets = transition.offsets();
    let samples = (1 << 22) / (2 * u64::from(rule.range()) + 1).pow(2).max(256);
    let mut stream = Stream::new(b"rule");
    let mut results = states.to_le_bytes().to_vec();
    for _ in 0..samples {
        let [crowding, salt @ ..]: [u8; 9] = std::array::from_fn(|_| stream.byte());
        let state = |at: &Point| {
            let mix = |bits: u64| (bits ^ bits >> 31).wrapping_mul(0x9e37_79b9_7f4a_7c15);
            let draw = mix(mix(mix(u64::from_le_bytes(salt) ^ at.x as u64) ^ at.y as u64)) >> 32;
            if draw as u8 <= crowding { 1 + (draw >> 8) % (states - 1) } else { 0 }
        };
        let cells: Vec<u8> = offsets.iter().map(|at| state(at) as u8).collect();
        results.push(transition.next(rule.states(), &cells).unwrap_or(u8::MAX));
    }
    Digest::of(results).to_string()[..16].into()
}
