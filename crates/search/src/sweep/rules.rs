//! The rules of a sweep, numbered so that any part can be had without listing the rest.

use std::io;
use std::path::Path;

use cellarium_core::Automaton;
use cellarium_io::text::unquote;
use cellarium_io::{Library, RULE_EXTENSIONS, text};
use cellarium_notation::limits::MAX_PATTERN_BYTES;
use cellarium_notation::names::has_extension;

use super::Options;
use super::parameters::ParameterRanges;
use crate::dice::Dice;
use crate::error::{Error, MAX_COUNT, count};
use crate::rule_space::{self, RandomFamily, RuleRange};

const LIST: &str = "a list of rules";

enum RuleSet {
    One(Automaton),
    /// A range of rules, all on the grid of this automaton.
    RuleRange(RuleRange, Automaton),
    Parameters(ParameterRanges),
    Random(RandomFamily),
}

pub(super) struct RuleList {
    library: Library,
    options: Options,
    /// Each source with the number of its first rule.
    sources: Vec<(u64, RuleSet)>,
    count: u64,
    /// Whether there is a range, which `random` then draws from.
    has_range: bool,
}

impl RuleList {
    pub fn new(library: &Library, options: &Options) -> Result<RuleList, Error> {
        let (library, sources) = (library.clone(), Vec::new());
        let mut rules =
            RuleList { library, options: options.clone(), sources, count: 0, has_range: false };
        options.random.map(|random| count("random", random)).transpose()?;
        for automaton in &options.automata {
            rules.push(1, RuleSet::One(automaton.clone()))?;
        }
        for text in &options.rules {
            let path = Path::new(text);
            let is_file = path.symlink_metadata().is_ok() && !path.is_dir();
            if text == "-" {
                let list = text::read(io::stdin(), LIST, MAX_PATTERN_BYTES);
                rules.add_list("stdin", &list.map_err(|error| Error::from(error).at("stdin"))?)?;
            } else if is_file && !has_extension(path, RULE_EXTENSIONS) {
                rules.add_list(text, &text::read_file(path, LIST, MAX_PATTERN_BYTES)?)?;
            } else {
                rules.add(text)?;
            }
        }
        if let Some(center) = &options.near {
            let center = rules.automaton(center)?;
            for rule in rule_space::neighbors(center.rule())? {
                rules.push(1, RuleSet::One(Automaton::new(rule, center.topology().clone())))?;
            }
        }
        match options.random {
            Some(random) if !rules.has_range => {
                rules.push(random, RuleSet::Random(options.family))?
            }
            Some(_) if options.family != RandomFamily::default() && !rules.draws_letters() => {
                let warning = "random rules are drawn from the range, so `family` has no effect";
                rules.library.warn_once(vec![warning.into()]);
            }
            _ => {}
        }
        if rules.count == 0 { Err(Error::Nothing("rules to sweep")) } else { Ok(rules) }
    }

    pub fn count(&self) -> u64 {
        self.count
    }

    pub fn get(&self, index: u64) -> Result<Automaton, Error> {
        let (first, source) =
            &self.sources[self.sources.partition_point(|&(first, _)| first <= index) - 1];
        let (index, seed, is_random) =
            (index - first, &self.options.seed, self.options.random.is_some());
        match source {
            RuleSet::One(automaton) => Ok(automaton.clone()),
            RuleSet::RuleRange(range, end) => {
                let rule = if is_random { range.draw(seed, index) } else { range.get(index) };
                Ok(Automaton::new(rule?, end.topology().clone()))
            }
            RuleSet::Parameters(ranges) if is_random => {
                self.automaton(&ranges.get(Dice::new(seed).shuffled(index, ranges.size())))
            }
            RuleSet::Parameters(ranges) => self.automaton(&ranges.get(index)),
            RuleSet::Random(family) => {
                self.automaton(rule_space::random(*family, seed, index).name())
            }
        }
    }

    fn automaton(&self, text: &str) -> Result<Automaton, Error> {
        Ok(self.library.automaton(text, self.options.topology.as_deref())?)
    }

    fn push(&mut self, size: u64, source: RuleSet) -> Result<(), Error> {
        self.sources.push((self.count, source));
        self.count = self.count.saturating_add(size);
        if self.count > MAX_COUNT { Err(Error::TooManyRules) } else { Ok(()) }
    }

    /// Adds a rule or a range.
    fn add(&mut self, text: &str) -> Result<(), Error> {
        if let Some(ranges) = ParameterRanges::parse(text).transpose()? {
            // A mistake at either end shows before any work.
            self.automaton(&ranges.get(0))?;
            self.automaton(&ranges.get(ranges.size() - 1))?;
            return self.push_range(Some(ranges.size()), RuleSet::Parameters(ranges));
        }
        if let Ok(automaton) = self.automaton(text) {
            return self.push(1, RuleSet::One(automaton));
        }
        let [min, max] = rule_space::ends(&self.library, text, self.options.topology.as_deref())?;
        let range = RuleRange::new(min.rule(), max.rule(), self.draws_letters())?;
        self.push_range(range.size(), RuleSet::RuleRange(range, max))
    }

    /// Adds all of a range or, with `random`, so many of its rules.
    fn push_range(&mut self, size: Option<u64>, range: RuleSet) -> Result<(), Error> {
        self.has_range = true;
        self.push(size.unwrap_or(u64::MAX).min(self.options.random.unwrap_or(u64::MAX)), range)
    }

    /// Whether rules that are drawn from a range are to have letters, even if its ends have none.
    fn draws_letters(&self) -> bool {
        self.options.random.is_some()
            && matches!(self.options.family, RandomFamily::Isotropic | RandomFamily::IsotropicHex)
    }

    /// Adds what each line gives. Blank lines are skipped, and `#` at the start of a word begins
    /// a comment.
    fn add_list(&mut self, file: &str, list: &str) -> Result<(), Error> {
        for (number, line) in (1u64..).zip(unquote(list).replace('\t', " ").lines()) {
            let line = line.split(" #").next().unwrap_or("").trim();
            if !line.is_empty() && !line.starts_with('#') {
                self.add(line).map_err(|error| error.at(format!("{file}:{number}")))?;
            }
        }
        Ok(())
    }
}
