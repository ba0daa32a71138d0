//! From a rule's string or name to the rule.

use std::path::{Path, PathBuf};

use cellarium_core::{Cancel, Rule};
use cellarium_notation::builtin::{self, stem};
use cellarium_notation::error::{Error, Result, shorten};
use cellarium_notation::names::{Likeness, has_extension, key, suggest};
use cellarium_notation::rule::{self, file, parameters};
use foldhash::HashMap;

use super::files::{RULE_EXTENSIONS, RuleFile, is_path, split_extension};
use super::named::OwnName;
use super::{Context, Library};
use cellarium_notation::named::Named;

/// A library forgets the rules that it has compiled when they take this many bytes. That is
/// thousands of ordinary rules, or dozens of tables.
const MAX_COMPILED_BYTES: usize = 4 << 20;

/// The rules that have been compiled, each with the doubts about its file. They go by the file's
/// name and text, so that an edited file is compiled again. A rule string is a file without a name.
#[derive(Default)]
pub(super) struct Compiled {
    rules: HashMap<RuleFile, (Rule, Vec<String>)>,
    bytes: usize,
    /// The bytes of the largest rule.
    largest: usize,
}

/// Something that has the name that is asked for.
enum Candidate {
    Path(PathBuf),
    Text(RuleFile),
    Named(Named<'static>),
    Own(OwnName),
}

impl Library {
    pub(super) fn rule(
        &self,
        name: &str,
        context: Context,
        warnings: &mut Vec<String>,
    ) -> Result<Rule> {
        let is_file = !context.is_from_file && name.contains('|') && Path::new(name).is_file();
        if !is_file
            && let Some(turns) =
                rule::alternating::parse(name, |part| self.rule(part, context, warnings))
        {
            return turns;
        }
        if let Some((plugin, list)) = parameters::split(name)
            && !self.paths(name, RULE_EXTENSIONS, context).iter().any(|it| it.0 == Likeness::Exact)
        {
            let settings = parameters::parse(name, list)?;
            return self.compile(
                &RuleFile { settings, ..self.rule_plugin(plugin, context, warnings)? },
                warnings,
            );
        }
        let is_its_name = |it: &&RuleFile| {
            file::name(&it.text).is_some_and(|own| key(&own) == key(&file::plain_name(name)))
        };
        let embedded = context.embedded.filter(is_its_name);
        if let Some(embedded) = embedded.filter(|it| file::has_transitions(&it.text)) {
            return self.compile(embedded, warnings);
        }
        // A rule file without transitions gives colors to the next rule of its name.
        let mut colorings: Vec<RuleFile> = embedded.into_iter().cloned().collect();
        // Many names begin like a notation, so a mistake in one counts only if no name fits.
        let (spelled, mistake) = match self.spelled(name) {
            Some(Ok(rule)) if !rule::yields_to_files(&rule) => {
                return Ok(colored(rule, &colorings));
            }
            Some(Ok(rule)) => (Some(rule), None),
            other => (None, other.and_then(Result::err)),
        };
        let mut candidates = self.candidates(name, context, warnings);
        if spelled.is_some() {
            candidates.retain(|(_, candidate)| matches!(candidate, Candidate::Path(_)));
        }
        for (likeness, candidate) in candidates {
            let found = match candidate {
                Candidate::Own(own) => {
                    return Ok(colored(self.own_rule(name, &own, context, warnings)?, &colorings));
                }
                Candidate::Path(path) => RuleFile::read(&path)?,
                Candidate::Text(found) => found,
                Candidate::Named(Named { rule, caveat, .. }) => {
                    let warning = |caveat| format!("{} is {rule} here; {caveat}", shorten(name));
                    warnings.extend(caveat.map(warning));
                    let rule = self.spelled(rule).expect("named rules are spelled out")?;
                    return Ok(colored(rule, &colorings));
                }
            };
            if has_extension(&found.name, &["rule"]) && !file::has_transitions(&found.text) {
                colorings.push(found);
                continue;
            }
            let rule = self.compile(&found, warnings)?;
            if likeness == Likeness::ButForPunctuation && rule.name() != name {
                warnings.push(format!("no rule is called exactly {}, so {} is used; if you mean another, give its folder with --path", shorten(name), shorten(&found.name)));
            }
            let lacks = rule.definition().colors.is_empty() || rule.icons().is_none();
            let shared = lacks.then(|| self.shared_file(&rule, &found, context)).flatten();
            colorings.extend([found].into_iter().chain(shared));
            return Ok(colored(rule, &colorings));
        }
        match (spelled, colorings.first()) {
            (Some(rule), _) => Ok(colored(rule, &colorings)),
            (_, Some(without_transitions)) => self.compile(without_transitions, warnings),
            _ => Err(rule::unsupported(name)
                .unwrap_or_else(|| self.unknown_rule(name, mistake, context))),
        }
    }

    /// The plugin that a name with parameters stands for.
    fn rule_plugin(
        &self,
        name: &str,
        context: Context,
        warnings: &mut Vec<String>,
    ) -> Result<RuleFile> {
        for (_, candidate) in self.candidates(name, context, warnings) {
            match candidate {
                Candidate::Path(path) if has_extension(&path, &["lua"]) => {
                    return RuleFile::read(&path);
                }
                Candidate::Text(file) if has_extension(&file.name, &["lua"]) => return Ok(file),
                _ => {}
            }
        }
        let other = self.rule(name, context, warnings)?;
        Err(Error::new(format!(
            "{} is no Lua plugin, so it has no parameters",
            shorten(other.name())
        )))
    }

    /// What a name may stand for, best first: an exact name anywhere beats a loose one.
    fn candidates(
        &self,
        name: &str,
        context: Context,
        warnings: &mut Vec<String>,
    ) -> Vec<(Likeness, Candidate)> {
        let paths = self.paths(name, RULE_EXTENSIONS, context).into_iter();
        let mut found: Vec<_> =
            paths.map(|(likeness, path)| (likeness, Candidate::Path(path))).collect();
        if !context.is_from_list {
            found.extend(
                self.own_names(name, warnings)
                    .into_iter()
                    .map(|(likeness, own)| (likeness, Candidate::Own(own))),
            );
        }
        if let Some(line) = builtin::named(name) {
            // People's files had these names before they were built in, so any such file comes first.
            let is_newer = || {
                ["history", "super"].contains(&&*key(name))
                    || rule::parse(line.rule)
                        .is_some_and(|it| it.is_ok_and(|it| rule::yields_to_files(&it)))
            };
            let likeness = if !found.is_empty() && is_newer() {
                Some(Likeness::ButForPunctuation)
            } else {
                line.likeness(name)
            };
            found.extend(likeness.map(|likeness| (likeness, Candidate::Named(line))));
        }
        let (bare, extensions) = split_extension(name, RULE_EXTENSIONS);
        let files = builtin::rule_files()
            .filter(|it| !is_path(name) && has_extension(it.path(), extensions));
        // An example plugin with the name of a named rule is found only if its extension is given.
        let files = files.filter(|it| bare != name || builtin::named(stem(it.path())).is_none());
        found.extend(files.filter_map(|it| {
            let likeness = Likeness::of(bare, stem(it.path()))?;
            let file = RuleFile::new(it.path().display().to_string(), it.contents());
            Some((likeness, Candidate::Text(file)))
        }));
        found.sort_by_key(|&(likeness, _)| likeness);
        found
    }

    /// `PREFIX-shared.rule`, from which Golly takes the colors and icons of a rule called `PREFIX-anything`.
    fn shared_file(&self, rule: &Rule, own: &RuleFile, context: Context) -> Option<RuleFile> {
        let name = format!("{}-shared.rule", rule.name().rsplit_once('-')?.0);
        let beside = Some(Path::new(&own.name).with_file_name(&name)).filter(|it| it.is_file());
        let searched = || self.paths(&name, &["rule"], context).into_iter().next().map(|it| it.1);
        // The file holds only those, so a fault in it is no reason to refuse the rule.
        RuleFile::read(&beside.or_else(searched)?).ok()
    }

    fn unknown_rule(&self, name: &str, mistake: Option<Error>, context: Context) -> Error {
        let files = self.folders(context).flat_map(|folder| self.listing(folder).to_vec());
        let own = self.named_rules().into_iter().map(|listing| listing.name);
        let names = builtin::rule_names()
            .map(String::from)
            .chain(own)
            .chain(files.map(|f| stem(&f).into()));
        let error = Error::new(format!("unknown rule {}", shorten(name)));
        let mut here = RULE_EXTENSIONS.iter().map(|extension| format!("{name}.{extension}"));
        if let Some(file) = here.find(|file| Path::new(file).is_file()) {
            return error.advise(format!("to use the file {}, add --path .", shorten(file)));
        }
        match (suggest(name, names).filter(|_| !name.contains(['/', ','])), mistake) {
            (Some(near), _) => error.advise(format!("did you mean {}?", shorten(near))),
            (None, Some(mistake)) => mistake,
            _ if name.is_empty() => Error::new("the rule is empty").advise("write one like B3/S23"),
            _ if split_extension(name, RULE_EXTENSIONS).0 != name => {
                error.advise("there is no such file")
            }
            _ => error.advise(match self.folders.iter().find(|folder| !folder.is_dir()) {
                Some(missing) => format!("the search path's {} is no folder", missing.display()),
                None => "see `cellarium list rules`, or give its file's folder with --path".into(),
            }),
        }
    }

    fn spelled(&self, text: &str) -> Option<Result<Rule>> {
        // No file begins on line 0, so this is not taken for one that follows a pattern.
        let key = RuleFile { first_line: 0, ..RuleFile::new(String::new(), text) };
        if let Some((rule, _)) = self.caches().rules.rules.get(&key) {
            return Some(Ok(rule.clone()));
        }
        Some(rule::parse(text)?.and_then(|rule| self.remember(key, rule, Vec::new())))
    }

    fn compile(&self, source: &RuleFile, warnings: &mut Vec<String>) -> Result<Rule> {
        if let Some((rule, doubts)) = self.caches().rules.rules.get(source) {
            warnings.extend_from_slice(doubts);
            return Ok(rule.clone());
        }
        let (rule, mut doubts) = self.define(source)?;
        let is_built_in = builtin::rule_files().any(|it| it.contents() == source.text);
        if !source.name.is_empty() && !is_built_in {
            doubts.extend(self.namesake_warning(&rule, &source.name));
        }
        warnings.extend_from_slice(&doubts);
        self.remember(source.clone(), rule, doubts)
    }

    /// The rule in a file, and the doubts about the file.
    fn define(&self, source: &RuleFile) -> Result<(Rule, Vec<String>)> {
        let RuleFile { name, text, first_line, settings } = source;
        if has_extension(name, &["lua"]) {
            return self.plugins(name)?.rule(name, text, settings).map_err(Error::new);
        }
        let placed = |error: Error| if name.is_empty() { error } else { error.within(name) };
        let (rule, doubts) = file::read(Path::new(name), text, *first_line).map_err(placed)?;
        let rule = if name.is_empty() { rule.carrying(text) } else { rule };
        Ok((rule, doubts.into_iter().map(|doubt| placed(doubt).summary()).collect()))
    }

    /// A warning if a rule string or a built-in rule has the name of `rule`, and does something else.
    #[doc(hidden)]
    pub fn namesake_warning(&self, rule: &Rule, origin: &str) -> Option<String> {
        let name = rule.name();
        self.built_in(name).filter(|other| other != rule)?;
        let advice = "rename it, or saved patterns may be read under that one";
        Some(format!("{origin} calls its rule {name}, which elsewhere means another; {advice}"))
    }

    /// What a rule string or a name means, beyond doubt, where no folder has a file for it.
    #[doc(hidden)]
    pub fn built_in(&self, name: &str) -> Option<Rule> {
        let bare = Library { plugins: self.plugins.clone(), ..Library::default() };
        let (context, mut doubts) =
            (Context { is_from_file: true, ..Context::default() }, Vec::new());
        // A loose match is a doubt, so it is not worth compiling.
        let best = bare.candidates(name, context, &mut doubts).into_iter().next();
        if matches!(best, Some((Likeness::ButForPunctuation, Candidate::Text(_))))
            && bare.spelled(name).is_none_or(|it| it.is_err())
        {
            return None;
        }
        bare.rule(name, context, &mut doubts).ok().filter(|_| doubts.is_empty())
    }

    fn remember(&self, key: RuleFile, rule: Rule, doubts: Vec<String>) -> Result<Rule> {
        // A rule whose compiling was cut short is right, but slow.
        Cancel::poll().map_err(Error::new)?;
        let (compiled, bytes) = (&mut self.caches().rules, rule.bytes() + key.text.len());
        // The largest does not count, or a large table would be compiled again for each pattern.
        if compiled.bytes + bytes - compiled.largest.max(bytes) > MAX_COMPILED_BYTES {
            *compiled = Compiled::default();
        }
        (compiled.bytes, compiled.largest) = (compiled.bytes + bytes, compiled.largest.max(bytes));
        compiled.rules.insert(key, (rule.clone(), doubts));
        Ok(rule)
    }
}

/// `rule` in the colors of the first of `files` that has any, and likewise with icons.
fn colored(rule: Rule, files: &[RuleFile]) -> Rule {
    let icons = files.iter().find_map(|it| file::icons::section(&it.text));
    let rule = icons.into_iter().fold(rule, Rule::with_icons);
    let mut colors = files.iter().map(|it| file::colors(&it.text, rule.states()));
    match colors.find(|colors| !colors.is_empty()) {
        Some(colors) => rule.with_colors(colors),
        None => rule,
    }
}
