//! Finding rules, grids and plugins by what people call them.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;
use std::{env, fmt, fs};

use cellarium_core::topology::Size;
use cellarium_core::{Automaton, Lattice, Rule, Topology};
use foldhash::HashMap;

use crate::builtin::{self, stem};
use crate::entries::read_text;
use crate::error::{Error, Result, shorten};
use crate::limits::MAX_RULE_BYTES;
use crate::names::{key, suggest};
use crate::rule::{self, file, grid};

/// The rules and folders that a library remembers. It starts afresh past this many of either.
const REMEMBERED: usize = 32;

const RULE_EXTENSIONS: &[&str] = &["rule", "lua"];

/// Turns Lua source into rules and grids. An error is the whole message, with `file` in it.
pub trait Plugins: Send + Sync {
    /// The rule that a plugin defines.
    fn rule(&self, file: &str, source: &[u8]) -> std::result::Result<Rule, String>;

    /// The grid that a plugin defines, for a rule of this `range`.
    fn topology(
        &self,
        file: &str,
        source: &[u8],
        size: Option<Size>,
        range: u32,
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
    memory: Arc<Mutex<Memory>>,
}

#[derive(Default)]
struct Memory {
    /// By the file's name and its text, so that an edited file is compiled again.
    rules: HashMap<(String, Vec<u8>), Rule>,
    /// The rule files in each folder, and when it last changed.
    folders: HashMap<PathBuf, (Option<SystemTime>, Arc<[PathBuf]>)>,
}

/// A rule file or a plugin.
pub(crate) struct Source {
    /// What errors call it. That of a plugin ends in `.lua`.
    pub file: String,
    pub text: Vec<u8>,
    pub first_line: usize,
}

/// Where a rule string came from.
#[derive(Clone, Copy, Default)]
pub(crate) struct Context<'a> {
    /// The folder of the pattern file.
    pub folder: Option<&'a Path>,
    /// The rule file that follows the pattern.
    pub embedded: Option<&'a Source>,
    /// A file may name a rule or a grid, but only the user may give a path to one.
    pub is_from_file: bool,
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

    /// The rule that a string, a name or a path stands for, on the grid of `topology` or else
    /// that of its own suffix.
    pub fn automaton(&self, rule: &str, topology: Option<&str>) -> Result<Automaton> {
        self.resolve(rule, topology, Context::default())
    }

    /// `rule` on the grid of `topology`.
    pub fn on_topology(&self, rule: &Rule, topology: &str) -> Result<Automaton> {
        self.place(rule.clone(), topology, Context::default())
    }

    /// The name and the source of the plugin at a path, in the search path, or built in.
    pub fn find_plugin(&self, name: &str) -> Result<(String, Vec<u8>)> {
        let source = self.plugin(name, Context::default())?;
        let missing = || Error::new(format!("there is no plugin {}", shorten(name)));
        source.map(|source| (source.file, source.text)).ok_or_else(missing)
    }

    pub(crate) fn resolve(
        &self,
        text: &str,
        topology: Option<&str>,
        context: Context,
    ) -> Result<Automaton> {
        if text.len() > MAX_RULE_BYTES {
            return Err(Error::new(format!("the rule is over {} MiB long", MAX_RULE_BYTES >> 20)));
        }
        let (name, suffix) = split_suffix(text.trim());
        let (grid, grid_context) = match topology {
            Some(topology) => {
                (topology.trim_start_matches(':'), Context { is_from_file: false, ..context })
            }
            None => (suffix, context),
        };
        // The letters of an isotropic hex rule mean nothing without the H.
        let on_hex = || grid::split_lattice(grid).0.then(|| rule::parse_on_hex(name))??.ok();
        let rule = self.rule(name, context).or_else(|error| on_hex().ok_or(error))?;
        self.place(rule, grid, grid_context)
    }

    fn rule(&self, name: &str, context: Context) -> Result<Rule> {
        let is_its_name =
            |source: &&Source| file::name(&source.text).map(|n| key(&n)) == Some(key(name));
        if let Some(source) = context.embedded.filter(is_its_name) {
            return self.compile(source);
        }
        // Many names begin like a notation, so a mistake in one counts only if no name fits.
        let mistake = match self.spelled(name) {
            Some(Ok(rule)) => return Ok(rule),
            other => other.and_then(Result::err),
        };
        if let Some(source) = self.find(name, RULE_EXTENSIONS, context)? {
            return self.compile(&source);
        }
        if let Some(rule) = builtin::spelling(name).and_then(|spelling| self.spelled(spelling)) {
            return rule;
        }
        let (bare, extensions) = split_extension(name, RULE_EXTENSIONS);
        if let Some(file) = builtin::rule_file(bare, extensions).filter(|_| !is_path(name)) {
            let (file, text) = (file.path().display().to_string(), file.contents().into());
            return self.compile(&Source { file, text, first_line: 1 });
        }
        Err(rule::unsupported(name).unwrap_or_else(|| self.unknown_rule(name, mistake, context)))
    }

    fn unknown_rule(&self, name: &str, mistake: Option<Error>, context: Context) -> Error {
        let files = self.folders(context).flat_map(|folder| self.listing(folder).to_vec());
        let names = builtin::rule_names().map(String::from).chain(files.map(|f| stem(&f).into()));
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
        self.remembered((String::new(), text.into()), || rule::parse(text))
    }

    fn compile(&self, source: &Source) -> Result<Rule> {
        let Source { file, text, first_line } = source;
        let compile = || match is_lua(file) {
            true => self.plugins(file)?.rule(file, text).map_err(Error::new),
            false if file.is_empty() => file::read(text, *first_line),
            false => file::read(text, *first_line).map_err(|error| error.within(file)),
        };
        let rule = self.remembered((file.clone(), text.clone()), || Some(compile()));
        rule.expect("compiling always has an outcome")
    }

    fn remembered(
        &self,
        key: (String, Vec<u8>),
        make: impl FnOnce() -> Option<Result<Rule>>,
    ) -> Option<Result<Rule>> {
        if let Some(rule) = self.memory().rules.get(&key) {
            return Some(Ok(rule.clone()));
        }
        Some(make()?.inspect(|rule| remember(&mut self.memory().rules, key, rule.clone())))
    }

    fn memory(&self) -> MutexGuard<'_, Memory> {
        self.memory.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn plugins(&self, file: &str) -> Result<&dyn Plugins> {
        self.plugins
            .as_deref()
            .ok_or_else(|| Error::new("Lua plugins are not enabled").within(file))
    }

    fn place(&self, mut rule: Rule, topology: &str, context: Context) -> Result<Automaton> {
        let (is_hex, text) = match grid::split_lattice(topology.trim()) {
            (_, rest) if rest.contains(".lua") => (false, topology.trim()),
            split => split,
        };
        if is_hex && rule.lattice() != Lattice::Hex {
            rule = rule::to_hex(&rule)?;
        }
        if let Some(grid) = grid::parse(text, &rule) {
            return Ok(Automaton::new(rule, grid?));
        }
        let (name, size) = split_suffix(text);
        let Some(Source { file, text, .. }) = self.plugin(name, context)? else {
            let words = grid::KINDS.iter().map(|kind| kind.0).chain(["infinite", "hex"]);
            let advice = match suggest(name, words) {
                Some(near) => format!("did you mean {near}?"),
                None => "use infinite, hex, torus:WxH, bounded:WxH, klein:WxH, cross:WxH, \
                         sphere:N, hex-torus:WxH, hex-bounded:WxH or a plugin"
                    .into(),
            };
            return Err(Error::new(format!("unknown grid {}", shorten(topology))).advise(advice));
        };
        let size = (!size.is_empty()).then(|| grid::size(size)).transpose()?;
        let grid = self.plugins(&file)?.topology(&file, &text, size, rule.range());
        Ok(Automaton::new(rule, grid.map_err(Error::new)?))
    }

    fn plugin(&self, name: &str, context: Context) -> Result<Option<Source>> {
        Ok(self.find(name, &["lua"], context)?.or_else(|| {
            let bare = split_extension(name, &["lua"]).0;
            let text = self.plugins.as_ref()?.built_in(bare)?.into();
            Some(Source { file: format!("{bare}.lua"), text, first_line: 1 })
        }))
    }

    /// The file at a path, or the one of that name in the folders that are searched.
    fn find(&self, name: &str, extensions: &[&str], context: Context) -> Result<Option<Source>> {
        let (bare, extensions) = split_extension(name, extensions);
        let path = Path::new(name);
        // Anything may be behind a path, such as a pipe, but a bare name must have its extension.
        let is_meant = if bare == name { is_path(name) } else { true };
        if !context.is_from_file && is_meant && path.exists() && !path.is_dir() {
            return Source::read(path).map(Some);
        }
        let wanted = key(bare);
        let in_folder = |folder: &Path| {
            let files = self.listing(folder);
            let kind = |extension: &&str| {
                let mut alike = files.iter().filter(|file| {
                    key(stem(file)) == wanted
                        && file.extension().is_some_and(|its| its == *extension)
                });
                alike.clone().find(|file| stem(file) == bare).or(alike.next()).cloned()
            };
            extensions.iter().find_map(kind)
        };
        let found = self.folders(context).filter(|_| !is_path(name)).find_map(in_folder);
        found.map(|path| Source::read(&path)).transpose()
    }

    fn folders<'a>(&'a self, context: Context<'a>) -> impl Iterator<Item = &'a Path> {
        context.folder.into_iter().chain(self.folders.iter().map(PathBuf::as_path))
    }

    /// The rule files and plugins in a folder. It may hold a million patterns that each ask.
    fn listing(&self, folder: &Path) -> Arc<[PathBuf]> {
        let folder = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
        let changed = fs::metadata(folder).and_then(|metadata| metadata.modified()).ok();
        if let Some((_, files)) = self.memory().folders.get(folder).filter(|old| old.0 == changed) {
            return files.clone();
        }
        let is_rule = |path: &PathBuf| {
            RULE_EXTENSIONS.iter().any(|&kind| path.extension() == Some(kind.as_ref()))
                && path.is_file()
        };
        let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
        let mut files: Vec<PathBuf> = paths.filter(is_rule).collect();
        files.sort();
        let files: Arc<[PathBuf]> = files.into();
        // Clocks tick coarsely, so a folder that has only just changed may change again unseen.
        if changed.is_some_and(|time| time.elapsed().map_or(true, |age| age.as_millis() > 50)) {
            remember(&mut self.memory().folders, folder.into(), (changed, files.clone()));
        }
        files
    }
}

impl fmt::Debug for Library {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Library").field("folders", &self.folders).finish_non_exhaustive()
    }
}

impl Source {
    fn read(path: &Path) -> Result<Source> {
        let file = path.display().to_string();
        let text = File::open(path).map_err(|error| Error::unreadable(&error)).and_then(|source| {
            if !is_lua(&file) {
                return read_text(source, MAX_RULE_BYTES);
            }
            let mut text = Vec::new();
            match source.take(MAX_RULE_BYTES as u64 + 1).read_to_end(&mut text) {
                Ok(0..=MAX_RULE_BYTES) => Ok(text),
                Ok(_) => {
                    Err(Error::new(format!("the plugin is over {} MiB", MAX_RULE_BYTES >> 20)))
                }
                Err(error) => Err(Error::unreadable(&error)),
            }
        });
        Ok(Source { text: text.map_err(|error| error.within(&file))?, file, first_line: 1 })
    }
}

fn remember<K: Eq + std::hash::Hash, V>(memory: &mut HashMap<K, V>, key: K, value: V) {
    if memory.len() >= REMEMBERED {
        memory.clear();
    }
    memory.insert(key, value);
}

fn is_lua(file: &str) -> bool {
    file.ends_with(".lua")
}

fn is_path(name: &str) -> bool {
    name.contains(std::path::is_separator)
}

/// A name or a path, and what follows its colon. A path may have colons of its own.
fn split_suffix(text: &str) -> (&str, &str) {
    let end_of_path = RULE_EXTENSIONS.iter().find_map(|extension| {
        let (dot, _) =
            text.match_indices('.').find(|(at, _)| text[at + 1..].starts_with(extension))?;
        let end = dot + 1 + extension.len();
        matches!(text.as_bytes().get(end), None | Some(b':')).then_some(end)
    });
    let end = end_of_path.or_else(|| text.find(':')).unwrap_or(text.len());
    (text[..end].trim(), text.get(end + 1..).unwrap_or_default())
}

/// A name without its extension, and the extensions that it allows.
fn split_extension<'a>(name: &'a str, extensions: &'a [&'a str]) -> (&'a str, &'a [&'a str]) {
    let split = |extension: &'a &'a str| {
        Some((name.strip_suffix(extension)?.strip_suffix('.')?, std::slice::from_ref(extension)))
    };
    extensions.iter().find_map(split).unwrap_or((name, extensions))
}
