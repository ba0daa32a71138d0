//! Finding rules, grids and plugins by what people call them.

mod files;
mod named;
mod rules;

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::{env, fmt};

use cellarium_core::topology::Size;
use cellarium_core::{Automaton, Lattice, Rule, Topology};
use cellarium_notation::error::{Error, Result, shorten};
use cellarium_notation::limits::MAX_RULE_BYTES;
use cellarium_notation::names::suggest;
use cellarium_notation::rule::{self, grid};
pub use files::RULE_EXTENSIONS;
pub(crate) use files::RuleFile;
use files::{Listings, split_extension, split_suffix};
use foldhash::HashSet;
use rules::Compiled;

use crate::collection::Collection;

/// Where a library's warnings go.
type Warn = Arc<dyn Fn(&str) + Send + Sync>;

/// Turns Lua source into rules and grids. An error is the whole message, with `file` in it.
pub trait Plugins: Send + Sync {
    /// The rule that a plugin defines when its parameters have these `settings`, and any warnings about it.
    fn rule(
        &self,
        file: &str,
        source: &[u8],
        settings: &[(String, String)],
    ) -> std::result::Result<(Rule, Vec<String>), String>;

    /// The grid that a plugin defines.
    fn topology(
        &self,
        file: &str,
        source: &[u8],
        size: Option<Size>,
    ) -> std::result::Result<Arc<dyn Topology>, String>;

    /// The source of a shipped plugin that is no rule.
    fn built_in(&self, name: &str) -> Option<&'static str>;
}

/// Where names are looked up: beside the pattern, in the search path, then among the built-ins.
/// Clones are cheap, and share the rules that have been compiled.
#[derive(Clone, Default)]
pub struct Library {
    folders: Arc<[PathBuf]>,
    plugins: Option<Arc<dyn Plugins>>,
    warn: Option<Warn>,
    caches: Arc<Mutex<Caches>>,
}

#[derive(Default)]
struct Caches {
    rules: Compiled,
    listings: Listings,
    /// The warnings that have been given.
    warnings: HashSet<String>,
    /// The files of several patterns of which only the first has been loaded.
    collections: Vec<Collection>,
}

/// Where a rule string came from.
#[derive(Clone, Copy, Default)]
pub(crate) struct Context<'a> {
    /// The folder of the pattern file.
    pub folder: Option<&'a Path>,
    /// The rule file that follows the pattern.
    pub embedded: Option<&'a RuleFile>,
    /// A file may name a rule or a grid, but only the user may give a path to one.
    pub is_from_file: bool,
    /// A user's list of names cannot refer to such lists, lest it go in a circle.
    pub is_from_list: bool,
}

impl Library {
    /// A library that searches these folders, and then those in `CELLARIUM_PATH`.
    pub fn new(folders: impl IntoIterator<Item = PathBuf>) -> Library {
        let variable = env::var_os("CELLARIUM_PATH").unwrap_or_default();
        let inherited = env::split_paths(&variable).filter(|path| !path.as_os_str().is_empty());
        Library { folders: folders.into_iter().chain(inherited).collect(), ..Library::default() }
    }

    /// The same library, able to load Lua plugins.
    pub fn with_plugins(self, plugins: Arc<dyn Plugins>) -> Library {
        Library { plugins: Some(plugins), ..self }
    }

    /// The same library, which tells `warn` once of each doubt about a rule that it is asked for.
    /// Doubts about a pattern file's own rule are among that document's warnings instead.
    #[doc(hidden)]
    pub fn with_warnings(self, warn: impl Fn(&str) + Send + Sync + 'static) -> Library {
        Library { warn: Some(Arc::new(warn)), ..self }
    }

    /// The rule that a string, a name or a path stands for, on the grid of `topology` or else
    /// that of its own suffix.
    pub fn automaton(&self, rule: &str, topology: Option<&str>) -> Result<Automaton> {
        let mut warnings = Vec::new();
        let automaton = self.resolve(rule, topology, Context::default(), &mut warnings)?;
        self.warn_once(warnings);
        Ok(automaton)
    }

    /// A rule in words.
    #[doc(hidden)]
    pub fn explain(&self, automaton: &Automaton) -> rule::explain::Explanation {
        rule::explain::Explanation::of(automaton, |name| self.built_in(name))
    }

    /// The automaton of a pattern whose rule is changed from `old` to `new`. It keeps the old grid,
    /// unless `new` has a grid with edges.
    #[doc(hidden)]
    pub fn change_rule(old: &Automaton, new: Automaton) -> Automaton {
        if !new.topology().size().is_unbounded() {
            return new;
        }
        Automaton::new(new.rule().clone(), grid::spelled_for(old.topology().clone(), new.rule()))
    }

    /// Fails if writing to `path` would replace a file of several patterns, of which this library
    /// has loaded only the first.
    #[doc(hidden)]
    pub fn check_replaceable(&self, path: &Path) -> Result<()> {
        let collections = self.caches().collections.clone();
        collections.iter().try_for_each(|collection| collection.protect(path))
    }

    pub(crate) fn note_collection(&self, collection: &Collection) {
        let collections = &mut self.caches().collections;
        if !collections.contains(collection) {
            collections.push(collection.clone());
        }
    }

    /// Gives those of the `warnings` that have not been given before.
    #[doc(hidden)]
    pub fn warn_once(&self, warnings: Vec<String>) {
        let Some(warn) = &self.warn else { return };
        let is_new = |it: &&String| self.caches().warnings.insert(it.to_string());
        warnings.iter().filter(is_new).for_each(|it| warn(it));
    }

    /// `rule` on the grid of `topology`.
    pub fn on_topology(&self, rule: &Rule, topology: &str) -> Result<Automaton> {
        self.place(rule.clone(), topology, Context::default())
    }

    /// The name and the source of the plugin at a path, in the search path, or built in.
    pub fn find_plugin(&self, name: &str) -> Result<(String, Vec<u8>)> {
        let source = self.plugin(name, Context::default())?;
        let missing = || Error::new(format!("there is no plugin {}", shorten(name)));
        source.map(|file| (file.name, file.text)).ok_or_else(missing)
    }

    pub(crate) fn resolve(
        &self,
        text: &str,
        topology: Option<&str>,
        context: Context,
        warnings: &mut Vec<String>,
    ) -> Result<Automaton> {
        if text.len() > MAX_RULE_BYTES {
            return Err(Error::new(format!("the rule is over {} MiB long", MAX_RULE_BYTES >> 20)));
        }
        let (name, suffix) = split_suffix(text.trim());
        let grid = topology.map_or(suffix, |topology| topology.trim_start_matches(':'));
        let is_from_file = context.is_from_file && topology.is_none();
        // The letters of an isotropic hex rule mean nothing without the H.
        let on_hex = || grid::split_lattice(grid).0.then(|| rule::parse_on_hex(name))??.ok();
        let rule = self.rule(name, context, warnings).or_else(|error| on_hex().ok_or(error))?;
        self.place(rule, grid, Context { is_from_file, ..context })
    }

    fn caches(&self) -> MutexGuard<'_, Caches> {
        self.caches.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn plugins(&self, file: &str) -> Result<&dyn Plugins> {
        let disabled = || Error::new("Lua plugins are not enabled").within(file);
        self.plugins.as_deref().ok_or_else(disabled)
    }

    fn place(&self, mut rule: Rule, topology: &str, context: Context) -> Result<Automaton> {
        let (asks_for_hex, text) = match grid::split_lattice(topology.trim()) {
            (_, rest) if rest.to_lowercase().contains(".lua") => (false, topology.trim()),
            split => split,
        };
        if asks_for_hex && rule.lattice() != Lattice::Hex {
            rule = rule::to_hex(&rule)?;
        }
        if let Some(grid) = grid::parse(text, &rule) {
            return Ok(Automaton::new(rule, grid?));
        }
        let (name, size) = split_suffix(text);
        let Some(RuleFile { name: file, text, .. }) = self.plugin(name, context)? else {
            let advice = match suggest(name, grid::words()) {
                Some(near) => format!("did you mean {near}?"),
                None => "use infinite, hex, torus:WxH, bounded:WxH, klein:WxH, cross:WxH, \
                         sphere:N, ring:N, hex-torus:WxH, hex-bounded:WxH or a plugin"
                    .into(),
            };
            return Err(Error::new(format!("unknown grid {}", shorten(topology))).advise(advice));
        };
        let size = (!size.is_empty()).then(|| grid::size(size)).transpose()?;
        let grid = self.plugins(&file)?.topology(&file, &text, size).map_err(Error::new)?;
        grid.prepare(rule.range()).map_err(Error::new)?;
        Ok(Automaton::new(rule, grid))
    }

    fn plugin(&self, name: &str, context: Context) -> Result<Option<RuleFile>> {
        let paths = self.paths(name, &["lua"], context);
        if let Some((_, path)) = paths.into_iter().min_by_key(|found| found.0) {
            return RuleFile::read(&path).map(Some);
        }
        let bare = split_extension(name, &["lua"]).0;
        let text = self.plugins.as_ref().and_then(|plugins| plugins.built_in(bare));
        Ok(text.map(|text| RuleFile::new(format!("{bare}.lua"), text)))
    }
}

impl fmt::Debug for Library {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Library").field("folders", &self.folders).finish_non_exhaustive()
    }
}
