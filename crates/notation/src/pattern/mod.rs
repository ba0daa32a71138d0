//! Pattern formats.
//!
//! A file is read in two steps, because what its cells mean depends on the rule: a reader first
//! recognizes the text and gives its [`Head`], and once the rule is chosen the head reads the cells.

pub mod apgcode;
pub mod database;
pub mod divider;
mod golly;
mod grid;
mod life;
mod macrocell;
mod mcell;
mod plaintext;
pub mod rle;
mod runs;

use std::io::{self, Write};
use std::path::Path;

use cellarium_core::pattern::{PatternBuilder, Visit};
use cellarium_core::{Array, Automaton, BigInt, BigUint, Bounds, Pattern, Rect, Rule, Snapshot};
use serde::Deserialize;

use crate::error::{Error, Fault, Result, offset};
use crate::limits::{MAX_BLOCKS, MAX_COMMENTS};
use crate::names::key;
use crate::printable::printable;
use crate::syntax::{Checked, after, check_not_stopped, is_comment, lines, text};
use crate::{array, builtin};

/// `None` if the text is not in this format.
type Reader = fn(&[u8]) -> Option<Checked<'_, Head<'_>>>;

/// Formats that announce themselves come before those that are known only by their looks.
const READERS: &[Reader] = &[
    rle::with_header,
    macrocell::recognize,
    mcell::recognize,
    life::recognize,
    database::recognize,
    apgcode::recognize,
    rle::without_header,
    grid::recognize,
    plaintext::recognize,
];

/// The head of the pattern in `text`, if that is in any format.
pub fn recognize(text: &[u8]) -> Option<Checked<'_, Head<'_>>> {
    READERS.iter().find_map(|reader| reader(text))
}

/// Whether a line is a row of a picture or of a grid.
pub(crate) fn is_row(line: &[u8]) -> bool {
    plaintext::is_row(line) || grid::is_any_row(line)
}

/// Whether a line says which format follows.
pub(crate) fn is_signature(line: &[u8]) -> bool {
    life::is_signature(line) || after(line, "[M2]").or(after(line, "#MCell")).is_some()
}

/// The rule in a line such as `@RULE b3s23`, `#R 23/3`, `Rule: HighLife` or `# rule = B36/S23`.
pub(crate) fn stated_rule(line: &[u8]) -> Option<String> {
    if let Some(name) = after(line, "@RULE ") {
        return Some(text(name));
    }
    let remark = match tag(line) {
        Some((b'R' | b'r', rest)) => {
            let is_position = life::coordinates(rest.trim_ascii()).is_ok();
            return Some(text(rest)).filter(|rest| !is_position && may_be_rule(rest));
        }
        Some((_, rest)) => rest.trim_ascii(),
        None => line,
    };
    let [b'=' | b':', rule @ ..] = after(remark, "rule")?.trim_ascii() else { return None };
    Some(text(rule)).filter(|rule| may_be_rule(rule))
}

/// The letter of a `#` line and what follows it. A word after the `#`, as in `#Gun by Gosper`,
/// is a comment like those under `#C`.
fn tag(line: &[u8]) -> Option<(u8, &[u8])> {
    Some(match line {
        [b'#', tag]
        | [b'#', tag @ (b'A'..=b'Z' | b'a'..=b'z'), b' ' | b'\t', ..]
        | [b'#', tag @ (b'C' | b'D'), ..]
        | [b'#', tag @ (b'G' | b'P'), b'0'..=b'9' | b'-', ..]
        | [b'#', tag @ (b'r' | b'R'), b'0'..=b'9' | b'-' | b'/' | b'A'..=b'Z', ..]
        | [b'#', tag @ (b'N' | b'O'), b'A'..=b'Z', b'a'..=b'z', ..] => (*tag, &line[2..]),
        [b'#', tag @ (b'r' | b'R'), rest @ ..] if is_known_rule(&text(rest)) => (*tag, rest),
        [b'#', rest @ ..] => (b'C', rest),
        _ => return None,
    })
}

/// Whether text in a place for a rule may be one. Several words that are none are a remark.
fn may_be_rule(text: &str) -> bool {
    let is_spelled = crate::rule::parse(text).is_some() && text.contains(['/', ',']);
    !text.is_empty() && (!text.contains(' ') || is_spelled || is_known_rule(text))
}

/// What to try for a text that no reader knows, given its first line of substance.
pub fn advice(line: &[u8]) -> &'static str {
    if life::coordinates(line).is_ok() {
        "if these numbers are cells, put `#Life 1.06` above them"
    } else if macrocell::looks_like_node(line) {
        "if this is a macrocell file, put `[M2]` above it; if it is an array of states, end its name in .csv"
    } else {
        "the formats are RLE, plaintext, Life 1.05 and 1.06, macrocell, MCell, apgcode, .npy and .csv"
    }
}

/// Where a file puts its cells.
pub enum Place {
    /// It does not say.
    Anywhere,
    /// Their coordinates count from this cell.
    At(BigInt, BigInt),
    /// In a box of this width and height, centered on a finite grid.
    Header(u32, u32),
    /// In the middle of the grid, as MCell rounds it.
    Board,
}

/// What a file says in words.
#[derive(Default)]
pub struct Notes {
    /// The pattern's name.
    pub name: Option<String>,
    /// Who found it.
    pub author: Option<String>,
    /// The comments, a line each.
    pub comments: Vec<String>,
    /// What the user should know about how it was read.
    pub warnings: Vec<String>,
    /// What it says that the pattern does.
    pub stated: Option<database::Stated>,
}

/// A pattern to write, with its [`Notes`].
#[derive(Clone, Copy)]
#[expect(missing_docs, reason = "the fields are those of `Notes`")]
pub struct Annotated<'a> {
    pub snapshot: &'a Snapshot,
    pub name: &'a Option<String>,
    pub author: &'a Option<String>,
    pub comments: &'a [String],
}

/// All of a file but its cells.
pub struct Head<'a> {
    /// Where the rule is stated, and its text.
    pub rule: Option<(&'a [u8], String)>,
    /// A `#R` line of several words: the name of a rule file if there is one, or else a comment.
    pub remark: Option<&'a [u8]>,
    /// The rule file that follows the pattern.
    pub rule_file: Option<&'a [u8]>,
    /// Where the cells go.
    pub place: Place,
    /// The generation number.
    pub generation: BigUint,
    /// What the file says in words.
    pub notes: Notes,
    /// Reads the cells, once the rule is known.
    pub cells: fn(&mut Head<'a>, &Rule) -> Checked<'a, Pattern>,
    body: &'a [u8],
}

impl<'a> Head<'a> {
    fn new(body: &'a [u8], cells: fn(&mut Head<'a>, &Rule) -> Checked<'a, Pattern>) -> Head<'a> {
        let (rule, remark, rule_file, generation, notes) = Default::default();
        Head { rule, remark, rule_file, place: Place::Anywhere, generation, notes, cells, body }
    }

    /// Where `text` has what looks like another pattern, outside the one that is read: rows of a
    /// picture, or a second apgcode on a line.
    pub fn overlooked<'t>(&self, text: &'t [u8]) -> Option<&'t [u8]> {
        let (above, rest) = text.split_at(offset(text, self.body));
        let below = &rest[self.body.len().min(rest.len())..];
        let rows = |part: &'t [u8]| {
            let lines = || lines(part).map(<[u8]>::trim_ascii);
            // Lines of one mark alone may frame a comment.
            let is_mixed = |line: &[u8]| line.iter().any(|mark| b".0".contains(mark));
            let are_rows = |&(a, b): &(&[u8], &[u8])| {
                is_row(a) && is_row(b) && a != b && (is_mixed(a) || is_mixed(b))
            };
            lines().zip(lines().skip(1)).find(are_rows).map(|(first, _)| first)
        };
        let mut words = lines(below).next().unwrap_or_default().split(|b| b" \t,;".contains(b));
        rows(above).or_else(|| words.find(|word| apgcode::find(word).is_some())).or(rows(below))
    }

    /// Takes a line such as `#Rmine`, which is a comment unless a rule has that name.
    fn set_unspaced_rule(&mut self, line: &'a [u8]) {
        match after(line, "#Rule ") {
            Some(rule) => self.set_rule_or_remark(rule),
            None => self.remark = Some(&line[2..]),
        }
    }

    fn set_rule(&mut self, at: &'a [u8]) {
        let rule = text(at);
        let rule = rule.trim_end_matches([',', ';', '.']).trim_matches(['"', '\'', '“', '”']);
        if !rule.is_empty() {
            self.rule = Some((at, rule.into()));
        }
    }

    /// Takes what follows `#R`, which files use for remarks too.
    fn set_rule_or_remark(&mut self, at: &'a [u8]) {
        match text(at) {
            rule if rule.is_empty() || may_be_rule(&rule) => self.set_rule(at.trim_ascii()),
            _ => self.remark = Some(at),
        }
    }

    /// Takes the rule from a line above the pattern that states one: a damaged header, or
    /// `Rule: HighLife`. Passing over it would run the pattern as Life.
    fn heed_chatter(&mut self, above: &'a [u8]) {
        for line in lines(above).filter(|line| !is_comment(line)) {
            let start = line.windows(4).position(|word| word.eq_ignore_ascii_case(b"rule"));
            match start.map(|start| line[start + 4..].trim_ascii()) {
                Some([b'=' | b':', rule @ ..]) if is_known_rule(&text(rule)) => self.set_rule(rule),
                Some([b'=', rule @ ..]) if line.contains(&b',') => self.set_rule(rule),
                _ => {}
            }
        }
    }

    /// Keeps a comment. One that begins `Name:` or `Author:` gives that instead.
    pub fn comment(&mut self, line: &[u8]) {
        let line = line.strip_prefix(b" ").unwrap_or(line).trim_ascii_end();
        let Notes { name, author, comments, warnings, .. } = &mut self.notes;
        match (line.strip_prefix(b"Name:"), line.strip_prefix(b"Author:")) {
            (Some(rest), _) if name.is_none() => *name = note(rest),
            (_, Some(rest)) if author.is_none() => *author = note(rest),
            _ if comments.len() < MAX_COMMENTS => {
                comments.push(harmless(&String::from_utf8_lossy(line)))
            }
            _ if warnings.is_empty() => {
                warnings.push(format!("only {MAX_COMMENTS} comments are kept"))
            }
            _ => {}
        }
    }
}

/// Whether text of no fixed meaning is plainly a rule.
fn is_known_rule(text: &str) -> bool {
    let rule = text.split([':', '|']).next().unwrap_or(text);
    let rule = crate::rule::parameters::split(rule).map_or(rule, |(name, _)| name);
    let is_numbers = !rule.contains(|c: char| c == '/' || c.is_alphabetic());
    !is_numbers && crate::rule::parse(rule).is_some_and(|rule| rule.is_ok())
        || builtin::spelling(rule).is_some()
        || builtin::rule_files().any(|file| key(builtin::stem(file.path())) == key(rule))
}

fn note(line: &[u8]) -> Option<String> {
    Some(harmless(&text(line))).filter(|note| !note.is_empty())
}

/// `text` with escapes for the characters that could end a line or command a terminal.
fn harmless(text: &str) -> String {
    text.split('\t').map(printable).collect::<Vec<_>>().join("\t")
}

/// `text` from the first line that passes `test`, without the spaces before it.
fn from_line(text: &[u8], test: impl Fn(&[u8]) -> bool) -> Option<&[u8]> {
    let line = lines(text).map(<[u8]>::trim_ascii_start).find(|line| test(line))?;
    Some(&text[offset(text, line)..])
}

/// `text` to the end of the last line that passes `test`. What follows is chatter.
fn through_line(text: &[u8], test: impl Fn(&[u8]) -> bool) -> &[u8] {
    let last = text.rsplit(|&byte| byte == b'\n').find(|line| test(line.trim_ascii()));
    &text[..last.map_or(0, |line| offset(text, line) + line.len())]
}

/// Fails if a run of `length` more cells could take a pattern past the size limit.
fn check_room<'a>(canvas: &PatternBuilder, length: u64, at: &'a [u8]) -> Checked<'a, ()> {
    check_not_stopped(at)?;
    let message = match (length / 8) as usize {
        blocks if blocks > MAX_BLOCKS => format!("a run of {length} cells is over the size limit"),
        blocks if canvas.blocks() + blocks > MAX_BLOCKS => {
            format!("the pattern is over the size limit of {MAX_BLOCKS} blocks of 8x8 cells")
        }
        _ => return Ok(()),
    };
    Err(Fault::new(at, message).advise("only macrocell files can be larger"))
}

fn no_such_state<'a>(at: &'a [u8], state: usize, spelling: &str, rule: &Rule) -> Fault<'a> {
    Fault::new(at, format!("state {state}{spelling} in a rule with {} states", rule.states()))
        .advise(format!("is {} the right rule?", crate::error::shorten(rule.name())))
}

/// The formats that can be written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Format {
    /// Extended RLE: `.rle`.
    #[default]
    Rle,
    /// A picture in `.` and `O`: `.cells`.
    Plaintext,
    /// A list of coordinates: `.lif`.
    Life106,
    /// Golly's quadtree: `.mc`.
    Macrocell,
    /// NumPy's array of true states: `.npy`.
    Npy,
    /// Rows of true states: `.csv`.
    Csv,
}

impl Format {
    /// The format that a file's extension names, perhaps before `.gz`. Without one it is RLE.
    pub fn of(path: &Path) -> Result<Format> {
        let inner = if is_gzip(path) { path.with_extension("") } else { path.into() };
        match inner.extension().map(|text| text.to_string_lossy().to_lowercase()).as_deref() {
            None | Some("rle") => Ok(Format::Rle),
            Some("cells" | "txt") => Ok(Format::Plaintext),
            Some("lif" | "life") => Ok(Format::Life106),
            Some("mc") => Ok(Format::Macrocell),
            Some("npy") => Ok(Format::Npy),
            Some("csv") => Ok(Format::Csv),
            Some(other) => Err(Error::new(format!("patterns cannot be saved as .{other}"))
                .advise("use .rle, .cells, .lif, .mc, .npy or .csv, with or without .gz; render makes pictures")
                .within(path.display())),
        }
    }

    /// Fails if nothing that a pattern may become could be saved in this format.
    #[doc(hidden)]
    pub fn check_grid(self, automaton: &Automaton) -> Result<()> {
        let size = automaton.topology().size();
        match (self, size.width, size.height) {
            (Format::Npy | Format::Csv, Some(width), Some(height)) => {
                array::sized(width.into(), height.into())
                    .map(drop)
                    .map_err(|error| error.advise("save it as .rle or .mc"))
            }
            _ => Ok(()),
        }
    }

    /// Writes the text of a file, and gives a warning for each thing that the format cannot hold.
    #[doc(hidden)]
    pub fn write(self, document: Annotated, out: &mut dyn Write) -> Result<Vec<String>> {
        let mut warnings = match self {
            Format::Rle => rle::write(document, out).map(|()| Vec::new()),
            Format::Plaintext => plaintext::write(document, out),
            Format::Life106 => life::write(document, out),
            Format::Macrocell => macrocell::write(document, out).map(|()| Vec::new()),
            Format::Npy => return write_array(document.snapshot, out, array::npy::write),
            Format::Csv => return write_array(document.snapshot, out, array::csv::write),
        }?;
        warnings.extend(golly::objection(document.snapshot, self));
        Ok(warnings)
    }
}

/// Writes the states alone, and warns if it takes more than those to go on from them.
fn write_array(
    snapshot: &Snapshot,
    out: &mut dyn Write,
    write: fn(&Array, &mut dyn Write) -> io::Result<()>,
) -> Result<Vec<String>> {
    let cells =
        snapshot.array().map_err(|error| Error::new(error).advise("save it as .rle or .mc"))?;
    write(&cells, out)?;
    let (automaton, generation) = (&snapshot.automaton, &snapshot.generation);
    let warning = || {
        let is_timeless = !automaton.rule().has_chance() && automaton.rule().period().t == 1;
        let advice = if is_timeless {
            ""
        } else {
            ", on which this rule depends; to go on with the run, save it as .rle or .mc"
        };
        format!(
            "an array holds only states, not the rule {automaton} or the generation {generation}{advice}"
        )
    };
    let is_whole = *automaton == Default::default() && *generation == BigUint::ZERO;
    Ok((!is_whole).then(warning).into_iter().collect())
}

/// Whether a file's name ends in `.gz`.
pub fn is_gzip(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"))
}

/// The rectangle that a file draws. Where a cell's position matters to the rule, it starts at even
/// coordinates, since LifeViewer and a file without a position both take it to.
fn frame(snapshot: &Snapshot) -> Bounds {
    let Bounds { x, y, width, height } =
        snapshot.pattern.bounds().unwrap_or(Rect::default().into());
    let matters = !snapshot.automaton.rule().period().is_uniform();
    let [left, top] = [&x, &y].map(|at| u8::from(matters && at.bit(0)));
    Bounds { x: x - left, y: y - top, width: width + left, height: height + top }
}

fn too_large(pattern: &Pattern, format: &str) -> Error {
    let (width, height) = pattern.bounds().map(|b| (b.width, b.height)).unwrap_or_default();
    let cells = pattern.population();
    let is_far = pattern.cells().is_err() && pattern.at_origin().cells().is_ok();
    let fault = if is_far { "too far from the origin" } else { "too large" };
    Error::new(format!("a pattern of {cells} cells, {width} by {height}, is {fault} for {format}"))
        .advise("save it as macrocell, in a file whose name ends in .mc")
}

/// Fails if a format that lists each cell would be too large to read back.
fn check_listable(pattern: &Pattern, format: &str) -> Result<()> {
    let blocks = pattern.fold(0, |visit| match visit {
        Visit::Leaf(_) => 1,
        Visit::Branch(_, quarters) => quarters.into_iter().fold(0, usize::saturating_add),
    });
    if blocks > MAX_BLOCKS { Err(too_large(pattern, format)) } else { Ok(()) }
}

fn check_two_states(pattern: &Pattern, format: &str) -> Result<()> {
    match pattern.max_state() {
        0 | 1 => Ok(()),
        state => {
            let message =
                format!("{format} has only two states, but the pattern has state {state}");
            Err(Error::new(message).advise("save it as .rle or .mc"))
        }
    }
}

/// The warning for a format that has no generation number.
fn lost_generation(document: Annotated, format: &str) -> Option<String> {
    let generation = &document.snapshot.generation;
    (*generation != BigUint::ZERO)
        .then(|| format!("{format} cannot hold the generation number, {generation}"))
}

/// Writes the name, the author and the comments, each line after its own prefix.
fn write_notes(document: Annotated, prefixes: [&str; 3], out: &mut dyn Write) -> io::Result<()> {
    let notes = [document.name.as_slice(), document.author.as_slice(), document.comments];
    for (prefix, notes) in prefixes.into_iter().zip(notes) {
        for line in notes.iter().flat_map(|note| note.split('\n')) {
            let mut rest = &harmless(line)[..];
            // Golly would take the end of a very long line for cells.
            while rest.len() > golly::LONGEST_LINE / 2 {
                let (start, end) = rest.split_at(rest.floor_char_boundary(golly::LONGEST_LINE / 2));
                writeln!(out, "{prefix}{start}")?;
                rest = end;
            }
            writeln!(out, "{}", format!("{prefix}{rest}").trim_end())?;
        }
    }
    Ok(())
}
