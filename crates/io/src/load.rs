//! From a PATTERN argument to a document: finding it, choosing its rule, and placing it.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::Path;

use cellarium_core::topology::Size;
use cellarium_core::{Automaton, BigInt, Pattern, Snapshot, soup};
use cellarium_notation::error::{Error, Result, lines_before, offset, shorten};
use cellarium_notation::names::suggest;
use cellarium_notation::pattern::{self, Head, Notes, Place, apgcode, rle};
use cellarium_notation::syntax::{self, after, lines};
use cellarium_notation::{builtin, rule};

use crate::collection::Collection;
use crate::document::Document;
use crate::entries::{Entries, Entry};
use crate::image;
use crate::library::{Context, Library, RuleFile};

/// A rule and a grid to use in place of a pattern's own.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Overrides {
    /// A rule string, name or path. It replaces the pattern's grid too.
    pub rule: Option<String>,
    /// A grid, as `--topology` spells it.
    pub topology: Option<String>,
    automaton: Option<Automaton>,
}

impl Overrides {
    /// Overrides as the command line gives them.
    pub fn new(rule: Option<String>, topology: Option<String>) -> Overrides {
        Overrides { rule, topology, automaton: None }
    }

    /// The same with a rule that needs no looking up. A topology still applies to it.
    pub fn with_rule(self, automaton: impl Into<Automaton>) -> Overrides {
        Overrides { automaton: Some(automaton.into()), ..self }
    }

    fn has_rule(&self) -> bool {
        self.rule.is_some() || self.automaton.is_some()
    }
}

impl Library {
    /// The pattern in a file, on standard input (`-`), or given by a built-in name, an apgcode,
    /// literal RLE or `soup:WxH`. A file that exists wins over the rest.
    pub fn load(&self, pattern: impl AsRef<OsStr>, overrides: &Overrides) -> Result<Document> {
        let (path, text) = (Path::new(&pattern), pattern.as_ref().to_string_lossy());
        let loader = Loader { library: self, overrides };
        if text == "-" {
            return loader.first(Entries::new(io::stdin(), "standard input", None), None);
        }
        let metadata = fs::metadata(path);
        if metadata.as_ref().is_ok_and(|metadata| !metadata.is_dir()) {
            let file = File::open(path).map_err(|error| Error::unreadable(&error).within(&text))?;
            return loader.first(Entries::new(file, &text, path.parent()), Some(path));
        }
        if after(text.as_bytes(), "soup:").is_some() {
            let soup = soup::parse(&text, loader.given()?.rule().states()).map_err(Error::new)?;
            let mut document = loader.document_of(soup, Place::Anywhere, &text)?;
            if let [_, size, seed] = text.split(':').collect::<Vec<_>>()[..]
                && seed.parse::<soup::Density>().is_ok()
                && seed.parse::<u8>().is_err()
            {
                document.warnings.push(format!(
                    "`{seed}` is taken as the soup's seed; for a density, write soup:{size}::{seed}"
                ));
            }
            return Ok(document);
        }
        let is_path = text.contains(std::path::is_separator);
        if let Some(source) = builtin::pattern(&text).filter(|_| !is_path) {
            return loader.first(Entries::new(source, &text, None), None);
        }
        let is_code = apgcode::find(text.as_bytes()).is_some();
        let has_header = rle::header_start(text.as_bytes()).is_some();
        if is_code || has_header || text.contains(['$', '!', '\n']) {
            return loader.literal(&text);
        }
        let error = match metadata {
            Ok(_) => Error::new("this is a folder, not a pattern"),
            Err(error) if error.kind() != ErrorKind::NotFound => Error::unreadable(&error),
            Err(_) if is_path => Error::new("there is no such file"),
            Err(_) => Error::new("there is no such file or built-in pattern").advise(
                match suggest(builtin::stem(path), builtin::pattern_names()) {
                    Some(near) => format!("did you mean {near}?"),
                    None => "see `cellarium list patterns`".into(),
                },
            ),
        };
        Err(error.within(if text.is_empty() { "\"\"".into() } else { shorten(&*text) }))
    }

    /// The rule and grid that the `overrides` give. Without a rule, it is Life.
    #[doc(hidden)]
    pub fn automaton_of(&self, overrides: &Overrides) -> Result<Automaton> {
        Loader { library: self, overrides }.given()
    }

    /// The pattern in a PNG or GIF image: a live cell for each dark pixel or, if `invert`, for
    /// each light one.
    pub fn import_image(
        &self,
        path: &Path,
        invert: bool,
        overrides: &Overrides,
    ) -> Result<Document> {
        let (pattern, place) =
            image::read(path, invert).map_err(|error| error.within(path.display()))?;
        Loader { library: self, overrides }.document_of(pattern, place, &path.to_string_lossy())
    }

    /// The pattern in one of a file's [`Entries`].
    pub fn read(&self, entry: &Entry, overrides: &Overrides) -> Result<Document> {
        if let Some((array, doubt)) = entry.array.as_deref() {
            let automaton = Loader { library: self, overrides }.given()?;
            let snapshot = array.to_snapshot(automaton, Default::default()).map_err(|misfit| {
                let advice =
                    "an array does not say its rule or grid; give those with --rule and --topology";
                Error::new(misfit).advise(advice).within(&entry.origin)
            })?;
            let warnings =
                doubt.iter().map(|it| format!("{}: {it}", shorten(&*entry.origin))).collect();
            return Ok(Document { warnings, ..snapshot.into() });
        }
        let head = pattern::recognize(&entry.text).ok_or_else(|| unrecognized(entry));
        let head = head
            .and_then(|head| head.map_err(|fault| fault.in_file(&entry.text, entry.first_line)));
        let head = head.map_err(|error| error.within(&entry.origin))?;
        Loader { library: self, overrides }.complete(head, entry)
    }
}

/// Makes documents, with the rules of one library and one set of overrides.
struct Loader<'a> {
    library: &'a Library,
    overrides: &'a Overrides,
}

impl Loader<'_> {
    /// The first pattern of a file, which remembers whether there are others.
    fn first(&self, mut entries: Entries, file: Option<&Path>) -> Result<Document> {
        let entry = entries.next().expect("every file has an entry")?;
        let mut document = self.library.read(&entry, self.overrides)?;
        document.collection = Collection::of(&entry, entries, file);
        if let Some(collection) = &document.collection {
            self.library.note_collection(collection);
            if collection.is_divided {
                let warning = "only the first of several patterns is used";
                document.warnings.push(format!("{}: {warning}", shorten(&*entry.origin)));
            }
        }
        Ok(document)
    }

    /// What the user types is meant as a pattern, so one line of it is RLE if it is nothing else.
    fn literal(&self, text: &str) -> Result<Document> {
        let origin = if text.contains('\n') { "the pattern".into() } else { shorten(text) };
        match self.first(Entries::new(text.as_bytes(), &origin, None), None) {
            Err(error) if error.holds_no_pattern() && !text.contains('\n') => {
                let entry = Entries::new(text.as_bytes(), &origin, None).next();
                let entry = entry.expect("every text has an entry")?;
                self.complete(rle::bare(&entry.text), &entry)
            }
            outcome => outcome,
        }
    }

    /// The rule and grid of cells that come without any.
    fn given(&self) -> Result<Automaton> {
        self.choose("B3/S23", Context::default(), &mut Vec::new())
    }

    fn document_of(&self, pattern: Pattern, place: Place, origin: &str) -> Result<Document> {
        let automaton = self.given()?;
        let (start, corner) =
            (Snapshot::new(automaton.clone(), pattern), automaton.topology().size().corner());
        // Such cells have no phases to keep, so if they fill a grid they may start at its corner.
        let at_corner = Place::At(corner.x.into(), corner.y.into());
        let snapshot =
            arrange(start.clone(), &place, true).or_else(|_| arrange(start, &at_corner, true));
        Ok(snapshot.map_err(|error| error.within(origin))?.into())
    }

    /// The rule and grid of an entry: those of the overrides, or else those that its file gives.
    fn automaton_of(&self, head: &mut Head, entry: &Entry) -> Result<Automaton> {
        let (Loader { library, overrides }, text) = (self, &entry.text[..]);
        let line_of = |part: &[u8]| {
            (offset(text, part) < text.len()).then(|| entry.first_line + lines_before(text, part))
        };
        let embedded = head.rule_file.map(|part| RuleFile {
            name: String::new(),
            text: part.into(),
            first_line: line_of(part).unwrap_or(1),
            settings: Vec::new(),
        });
        let (folder, is_from_file) = (entry.folder.as_deref(), !overrides.has_rule());
        let context =
            Context { folder, embedded: embedded.as_ref(), is_from_file, is_from_list: false };
        if let Some(remark) = head.remark {
            let words = syntax::text(remark);
            if head.rule.is_some() || !is_from_file {
                head.comment(remark);
            } else if library.resolve(&words, None, context, &mut Vec::new()).is_ok() {
                head.rule = Some((remark, words));
            } else {
                head.comment(remark);
                let outcome = "names no rule, so it is taken for a comment";
                head.notes.warnings.push(format!("`#R {}` {outcome}", shorten(words)));
            }
        }

        let line_in_file = |at| line_of(at).filter(|_| embedded.is_none());
        let own = head.rule.as_ref().map(|(at, rule)| (rule.clone(), line_in_file(at)));
        let own = own.or_else(|| Some((rule::file::name(&embedded.as_ref()?.text)?, None)));
        let stated = entry.stated_rule.as_ref().filter(|_| own.is_none() && is_from_file);
        let own = own.or_else(|| stated.map(|stated| (stated.text.clone(), Some(stated.line))));
        let (rule, line) = own.unwrap_or(("B3/S23".into(), None));
        let digest = stated.and_then(|stated| stated.digest.as_ref());
        let check_digest = |found: Automaton| {
            if digest.is_none_or(|digest| *digest == found.rule().digest().to_string()) {
                return Ok(found);
            }
            let message = format!("it was made when {} had other transitions", shorten(&rule));
            Err(Error::new(message).advise("give the rule that it was made under with --rule"))
        };
        let automaton = self.choose(&rule, context, &mut head.notes.warnings);
        automaton.and_then(check_digest).map_err(|error| {
            // The file is not named in an error that comes from the overrides.
            let blames_grid = |grid: &String| library.automaton("B/S", Some(grid)).is_err();
            match line {
                _ if !is_from_file || overrides.topology.as_ref().is_some_and(blames_grid) => error,
                Some(line) => error.within(format_args!("line {line}")).within(&entry.origin),
                None => error.within(&entry.origin),
            }
        })
    }

    /// Chooses the rule, then reads the cells under it.
    fn complete(&self, mut head: Head, entry: &Entry) -> Result<Document> {
        let text = &entry.text[..];
        let automaton = self.automaton_of(&mut head, entry)?;
        if let Some(other) = head.overlooked(text) {
            let line = entry.first_line + lines_before(text, other);
            let advice = "it is not read; give it a file of its own";
            let warning = format!("line {line} looks like another pattern, and {advice}");
            head.notes.warnings.push(warning);
        }
        // A line that ends holds true states, and the infinite one the cells that differ from the background.
        let had_ends = head.rule.as_ref().map(|(_, rule)| rule.contains(':'));
        if automaton.rule().lattice().geometry().dimensions == 1
            && had_ends.is_some_and(|had| had == automaton.topology().size().is_unbounded())
            && Automaton::from(automaton.rule().clone()).rule().background_at(&head.generation) != 0
        {
            let cause = "the infinite line is not empty in this generation, so on this grid the cells mean something else";
            head.notes.warnings.push(cause.into());
        }
        let pattern = (head.cells)(&mut head, automaton.rule())
            .map_err(|fault| fault.in_file(text, entry.first_line).within(&entry.origin))?;
        let snapshot = Snapshot::new(automaton, pattern).at(head.generation);
        let is_new_grid = self.overrides.has_rule() || self.overrides.topology.is_some();
        let snapshot = arrange(snapshot, &head.place, is_new_grid);
        let snapshot = snapshot.map_err(|error| error.within(&entry.origin))?;
        let Notes { name, author, comments, warnings, stated } = head.notes;
        // What a file states holds only under the rule that it gives.
        let has_rule = head.rule.is_some() || entry.stated_rule.is_some();
        let stated = stated.filter(|_| has_rule && !is_new_grid);
        let placed = |warning| format!("{}: {warning}", shorten(&*entry.origin));
        let warnings = warnings.into_iter().map(placed).collect();
        let (has_guessed_text, collection) = (entry.has_guessed_text, None);
        Ok(Document {
            snapshot,
            name,
            author,
            comments,
            warnings,
            stated,
            has_guessed_text,
            collection,
        })
    }

    /// The automaton of the overrides, or else the file's `own`, whose doubts go to `warnings`.
    fn choose(&self, own: &str, context: Context, warnings: &mut Vec<String>) -> Result<Automaton> {
        let Loader { library, overrides } = self;
        match (&overrides.automaton, &overrides.rule, overrides.topology.as_deref()) {
            (Some(automaton), _, None) => Ok(automaton.clone()),
            (Some(automaton), _, Some(topology)) => library.on_topology(automaton.rule(), topology),
            (None, None, topology) => library.resolve(own, topology, context, warnings),
            (None, Some(rule), topology) => {
                let mut doubts = Vec::new();
                let automaton = library.resolve(rule, topology, context, &mut doubts);
                library.warn_once(doubts);
                automaton
            }
        }
    }
}

/// Moves cells that were read from the origin to where their file says, as Golly does. If that is
/// off a finite grid they are centered, unless the file itself chose both the place and the grid.
fn arrange(mut snapshot: Snapshot, place: &Place, is_new_grid: bool) -> Result<Snapshot> {
    let size = snapshot.automaton.topology().size();
    let fits =
        |length: u32, side: Option<u32>| length > 0 && side.is_none_or(|side| length <= side);
    match place {
        Place::At(x, y) => snapshot.pattern = snapshot.pattern.shift(x.clone(), y.clone()),
        _ if size.is_unbounded() => {}
        &Place::Header(width, height) if fits(width, size.width) && fits(height, size.height) => {
            let corner = Size::new(width, height).corner();
            snapshot.slide(corner.x.into(), corner.y.into());
        }
        _ if is_new_grid => snapshot.center(),
        Place::Anywhere => snapshot.center(),
        Place::Header(..) => snapshot.slide(size.corner().x.into(), size.corner().y.into()),
        Place::Board => {
            let start =
                |side: Option<u32>, end: BigInt| (i64::from(side.unwrap_or(0)) + 1 - end) / 2;
            let (right, bottom) =
                snapshot.pattern.bounds().map(|b| (b.right(), b.bottom())).unwrap_or_default();
            let (x, y) = (start(size.width, right), start(size.height, bottom));
            snapshot.slide(size.corner().x + x, size.corner().y + y);
        }
    }
    if is_new_grid || !matches!(place, Place::At(..)) {
        snapshot.center_if_outside();
    }
    snapshot.check().map_err(Error::new)?;
    Ok(snapshot)
}

/// Says what a text is, given that it is no pattern.
fn unrecognized(entry: &Entry) -> Error {
    let mut written = lines(&entry.text).map(<[u8]>::trim_ascii).filter(|line| !line.is_empty());
    let begins = |starts: &[&str]| {
        written.clone().take(20).any(|line| starts.iter().any(|start| after(line, start).is_some()))
    };
    let (is_html, is_rule) = (begins(&["<!doctype html", "<html"]), begins(&["@RULE"]));
    match written.find(|line| line[0] != b'#') {
        Some(line) if !entry.is_whole_file => {
            let number = entry.first_line + lines_before(&entry.text, line);
            let message = format!("line {number}: `{}` is no apgcode or RLE", shorten(line));
            // What looked like a header and is none may be any text. A stray line in a list is a mistake.
            let is_text = lines(&entry.text).any(|line| rle::header_start(line).is_some());
            if is_text { Error::no_pattern(message) } else { Error::new(message) }
        }
        None if entry.text.trim_ascii().is_empty() => Error::no_pattern("the file is empty"),
        None => Error::no_pattern("the file has comments but no pattern"),
        _ if is_html => Error::no_pattern("an HTML page with no pattern in it"),
        _ if is_rule => {
            Error::no_pattern("a rule file, not a pattern").advise("give it with --rule")
        }
        Some(line) => {
            Error::no_pattern("there is no pattern in this text").advise(pattern::advice(line))
        }
    }
}
