//! Cutting a file into the texts of its patterns, as it is read.

mod arrays;
pub mod census;

use std::collections::VecDeque;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use arrays::Contents;
use cellarium_core::Array;
use cellarium_notation::error::{Error, Result};
use cellarium_notation::limits::MAX_PATTERN_LINES;
use cellarium_notation::pattern::divider::{Divider, Role, StatedRule};
use cellarium_notation::syntax::lines;

use crate::text::Lines;
use crate::text::unquote::Unquoter;

/// The text of one pattern, which [`Library::read`](crate::Library::read) turns into a document.
#[derive(Clone, Debug)]
pub struct Entry {
    /// Clean UTF-8 whose lines end in LF.
    pub(crate) text: Vec<u8>,
    pub(crate) origin: Arc<str>,
    pub(crate) folder: Option<Arc<Path>>,
    /// The line of its file on which the text begins, counting from 1.
    pub(crate) first_line: usize,
    /// The line of its apgcode, if the pattern is one.
    code_line: Option<usize>,
    /// Whether it is all that the file holds.
    pub(crate) is_whole_file: bool,
    /// What the file has said about the rule, for a pattern that has no place of its own for one.
    pub(crate) stated_rule: Option<Arc<StatedRule>>,
    /// Whether some of it was not Unicode.
    pub(crate) has_guessed_text: bool,
    /// The cells, if the file is an array and so has no text, and any doubt about them.
    pub(crate) array: Option<Arc<(Array, Option<String>)>>,
}

impl Entry {
    /// The line of its file to name it by, counting from 1.
    pub fn line(&self) -> usize {
        self.code_line.unwrap_or(self.first_line)
    }
}

/// The patterns in a file. A file without any gives one entry all the same, whose error says what
/// it is instead.
pub struct Entries<'a> {
    lines: Option<Result<Lines<'a>>>,
    unquoter: Unquoter,
    divider: Divider,
    /// The entry whose lines are being gathered.
    entry: Entry,
    /// The lines in the entry.
    length: usize,
    finished: VecDeque<Entry>,
}

impl<'a> Entries<'a> {
    /// Reads `source`, which errors call `origin`. Its rules are looked for in `folder` first.
    pub fn new(source: impl Read + Send + 'a, origin: &str, folder: Option<&Path>) -> Entries<'a> {
        let entry = Entry {
            text: Vec::new(),
            origin: origin.into(),
            folder: folder.map(Arc::from),
            first_line: 1,
            code_line: None,
            is_whole_file: true,
            stated_rule: None,
            has_guessed_text: false,
            array: None,
        };
        let mut finished = VecDeque::new();
        let lines = match arrays::open(Box::new(source), origin) {
            Ok(Contents::Array(array, doubt)) => {
                finished
                    .push_back(Entry { array: Some(Arc::new((array, doubt))), ..entry.clone() });
                None
            }
            Ok(Contents::Text(lines)) => Some(Ok(lines)),
            Err(error) => Some(Err(error)),
        };
        Entries {
            lines,
            unquoter: Unquoter::default(),
            divider: Divider::default(),
            entry,
            length: 0,
            finished,
        }
    }

    /// Reads until an entry is finished, and puts `lines` back unless they have ended or failed.
    fn read(&mut self, mut lines: Lines<'a>) -> Result<()> {
        while self.finished.is_empty() {
            let Some(line) = lines.next(self.entry.text.len())? else {
                return self.finish();
            };
            if !self.divider.is_in_census() {
                self.unquoter.clean(line);
            }
            line.split('\n').for_each(|line| self.add(line.as_bytes()));
            self.entry.has_guessed_text |= lines.is_guessed;
            if self.divider.is_in_body() {
                // The plainest RLE needs no cleaning and opens nothing.
                let is_plain = |b: u8| {
                    b.is_ascii_digit() | (b == b'b') | (b == b'o') | (b == b'$') | (b == b'\n')
                };
                self.length += lines.move_plain(&mut self.entry.text, is_plain);
            }
            if self.length > MAX_PATTERN_LINES {
                return Err(Error::new(format!("the pattern has over {MAX_PATTERN_LINES} lines")));
            }
        }
        self.lines = Some(Ok(lines));
        Ok(())
    }

    /// Adds a line to the entry, or begins the next entry with it.
    fn add(&mut self, line: &[u8]) {
        let number = self.entry.first_line + self.length;
        let role = self.divider.read(line.trim_ascii(), number, self.entry.text.len());
        if let Role::Opens { cut, is_code } = role {
            cut.into_iter().for_each(|start| self.cut(start));
            self.entry.stated_rule = self.divider.stated_rule();
            self.entry.code_line = is_code.then_some(number);
        }
        if role != Role::Scaffolding {
            self.entry.text.extend_from_slice(line);
        }
        self.entry.text.push(b'\n');
        self.length += 1;
    }

    /// Finishes the entry. Its text from `start` on belongs to the next.
    fn cut(&mut self, start: usize) {
        self.entry.is_whole_file = false;
        let mut text = std::mem::take(&mut self.entry.text);
        let heading = text.split_off(start);
        self.finished.push_back(Entry { text, ..self.entry.clone() });
        let kept = lines(&heading).count();
        (self.entry.first_line, self.length) = (self.entry.first_line + self.length - kept, kept);
        self.entry.has_guessed_text &= !heading.is_ascii();
        self.entry.text = heading;
    }

    fn finish(&mut self) -> Result<()> {
        let text = std::mem::take(&mut self.entry.text);
        if self.divider.is_in_census() {
            self.finished.extend(census::objects(&text, &self.entry)?);
        } else {
            let stated_rule = match self.divider.has_opened() {
                true => self.entry.stated_rule.take(),
                false => self.divider.stated_rule(),
            };
            self.finished.push_back(Entry { text, stated_rule, ..self.entry.clone() });
        }
        Ok(())
    }
}

impl Iterator for Entries<'_> {
    type Item = Result<Entry>;

    fn next(&mut self) -> Option<Result<Entry>> {
        match self.lines.take().map(|lines| self.read(lines?)) {
            Some(Err(error)) => Some(Err(error.within(&self.entry.origin))),
            _ => self.finished.pop_front().map(Ok),
        }
    }
}
