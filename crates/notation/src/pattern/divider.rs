//! Telling, a line at a time, where one pattern of a file ends and the next begins.

use std::sync::Arc;

use crate::pattern::{self, apgcode, database, plaintext, rle};
use crate::syntax::after;

/// What marks a census file.
const CENSUS_MARK: &[u8] = b"\"cellarium-census\"";

/// A rule that a file gives for all the patterns below.
#[derive(Debug)]
pub struct StatedRule {
    /// The rule as it is written.
    pub text: String,
    /// The line that it is on.
    pub line: usize,
    /// What the rule's digest must be.
    pub digest: Option<String>,
}

/// What a line is to its file.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// More of the current pattern's text.
    Continues,
    /// The first line of a new pattern, not counting its comments.
    Opens {
        /// Where the text of the pattern before it ends. The comments from there on belong to this one.
        cut: Option<usize>,
        /// Whether the pattern is one line of a list: an apgcode, or a row of a database.
        is_code: bool,
    },
    /// A part of a list or a log that is no pattern, and no mistake.
    Scaffolding,
}

/// How the current pattern began.
#[derive(Clone, Copy, PartialEq)]
enum Opening {
    Header,
    /// RLE without a header, and whether its `!` has been seen.
    Body(bool),
    /// A line such as `[M2]` or `#Life 1.06`, and whether any cells have followed.
    Signature(bool),
    /// Rows under a `!` comment.
    Picture,
    /// An apgcode, or a row of a database.
    Code,
    /// Something else in a list of those.
    Stray,
    /// A census file, which is not divided by lines.
    Census,
}

/// Follows a file line by line.
#[derive(Default)]
pub struct Divider {
    opening: Option<Opening>,
    /// Where the `#` lines at the end of the text begin. They belong to the next pattern, if one comes.
    comments: Option<usize>,
    /// Likewise, where `!` lines begin that would be the heading of another picture.
    heading: Option<usize>,
    /// Before any opening: whether there has been a `!` line, and a row of a picture.
    is_announced: bool,
    has_rows: bool,
    /// Whether the last line was a row of a picture or a grid.
    follows_row: bool,
    is_json: bool,
    /// In a log of apgsearch, whether this is the section that lists each object once.
    is_in_table: Option<bool>,
    stated_rule: Option<Arc<StatedRule>>,
    /// The last rule that was stated outside a `#` line, and so is no single pattern's own.
    list_rule: Option<Arc<StatedRule>>,
}

impl Divider {
    /// Takes the next line, without the spaces around it. It is line `number` of the file, and
    /// begins at `offset` in the current pattern's text.
    pub fn read(&mut self, line: &[u8], number: usize, offset: usize) -> Role {
        let is_row = self.opening == Some(Opening::Stray) && pattern::is_row(line);
        if is_row && self.follows_row {
            (self.comments, self.heading) = (None, None);
            return Role::Continues;
        }
        self.follows_row = self.opening != Some(Opening::Header) && pattern::is_row(line);
        if self.opening.is_none() {
            self.is_json |= line.starts_with(b"{");
            let is_census = self.is_json && memchr::memmem::find(line, CENSUS_MARK).is_some();
            self.opening = is_census.then_some(Opening::Census);
        }
        if line.is_empty() || self.is_in_census() {
            return Role::Continues;
        }
        if self.is_scaffolding(line, number) {
            return Role::Scaffolding;
        }
        let opening = self.opened_by(line);
        if opening.is_none() && self.is_comment(line, offset) {
            return Role::Continues;
        }
        let (comments, heading) = (self.comments.take(), self.heading.take());
        let (opening, cut) = match (opening, heading) {
            (None | Some(Opening::Stray), Some(_)) if plaintext::resembles_row(line) => {
                (Opening::Picture, heading)
            }
            (Some(opening @ Opening::Signature(_)), _) => {
                (opening, self.ends_at(opening).then_some(offset))
            }
            (Some(opening), _) => {
                (opening, self.ends_at(opening).then(|| comments.unwrap_or(offset)))
            }
            (None, _) => return self.continues(line),
        };
        let is_continued = self.opening == Some(Opening::Body(false));
        (self.opening, self.has_rows) = (Some(opening), false);
        if is_continued && cut.is_none() && opening != Opening::Code {
            return Role::Continues;
        }
        if matches!(opening, Opening::Header | Opening::Signature(_)) {
            // In these formats, a `#` line states the rule of one pattern.
            self.stated_rule = self.list_rule.clone();
        }
        Role::Opens { cut, is_code: opening == Opening::Code }
    }

    /// The rule that the file has last given for what follows.
    pub fn stated_rule(&self) -> Option<Arc<StatedRule>> {
        self.stated_rule.clone()
    }

    /// Whether any pattern has begun.
    pub fn has_opened(&self) -> bool {
        self.opening.is_some()
    }

    /// Whether the file has turned out to be a census file.
    pub fn is_in_census(&self) -> bool {
        self.opening == Some(Opening::Census)
    }

    /// Whether the last line was one of an RLE's header or body.
    pub fn is_in_body(&self) -> bool {
        self.opening == Some(Opening::Header) && self.comments.is_none() && self.heading.is_none()
    }

    /// Takes note of a rule or a log's section, and says whether the line is nothing else.
    fn is_scaffolding(&mut self, line: &[u8], number: usize) -> bool {
        let is_list = matches!(self.opening, Some(Opening::Code | Opening::Stray));
        if !is_list && !matches!(self.opening, None | Some(Opening::Body(true))) {
            return false;
        }
        // After RLE, `@RULE` begins that pattern's own rule file.
        let is_own = line[0] == b'@' && self.opening == Some(Opening::Body(true));
        let rule = pattern::stated_rule(line).filter(|_| !is_own && !database::is_row(line));
        if let Some(text) = rule.clone() {
            self.stated_rule = Some(Arc::new(StatedRule { text, line: number, digest: None }));
            if line[0] != b'#' {
                self.list_rule = self.stated_rule.clone();
            }
        }
        if line[0] == b'@' {
            let is_table = after(line, "@CENSUS TABLE").is_some();
            self.is_in_table = (is_table || self.is_in_table.is_some()).then_some(is_table);
        }
        // A log counts labels such as `zz_LINEAR` among its objects, but they stand for no cells.
        let is_label = self.is_in_table == Some(true) && apgcode::is_label(line);
        is_label
            || self.is_in_table == Some(false)
            || is_list && (rule.is_some() || line[0] == b'@')
    }

    fn opened_by(&self, line: &[u8]) -> Option<Opening> {
        let body = || rle::bare_line(line).map(Opening::Body);
        match self.opening {
            _ if matches!(line[0], b'#' | b'[') && pattern::is_signature(line) => {
                Some(Opening::Signature(false))
            }
            _ if line[0] == b'#' || after(line, "!Name:").is_some() => None,
            _ if rle::header_start(line).is_some() => Some(Opening::Header),
            _ if apgcode::find(line).is_some() || database::is_row(line) => Some(Opening::Code),
            Some(Opening::Header | Opening::Signature(_) | Opening::Picture) => None,
            Some(Opening::Code | Opening::Stray) if line[0] == b'!' && self.heading.is_some() => {
                None
            }
            Some(Opening::Code | Opening::Stray) => body().or(Some(Opening::Stray)),
            _ => body(),
        }
    }

    /// Takes note of a line that is a comment, and says whether it is one.
    fn is_comment(&mut self, line: &[u8], offset: usize) -> bool {
        match line {
            [b'#', b'L', ..] if matches!(self.opening, Some(Opening::Signature(_))) => {
                (self.opening, self.comments) = (Some(Opening::Signature(true)), None);
            }
            [b'#', ..] => self.comments = self.comments.or(Some(offset)),
            [b'!', ..] => {
                let has_picture = self.has_rows || self.opening == Some(Opening::Picture);
                let is_name = after(line, "!Name:").is_some();
                if is_name && (has_picture || self.has_opened()) {
                    self.heading = self.heading.or(Some(offset));
                }
                (self.is_announced, self.comments) = (true, None);
            }
            _ => return false,
        }
        true
    }

    /// Whether there is a pattern that is complete once `next` opens.
    fn ends_at(&self, next: Opening) -> bool {
        match (self.opening, next) {
            (Some(Opening::Body(false)), Opening::Signature(_)) => true,
            (None | Some(Opening::Body(false) | Opening::Signature(false)), _) => false,
            // What seemed a stray line was the title of an RLE.
            (Some(Opening::Stray), Opening::Header) => false,
            _ => true,
        }
    }

    /// Takes note of a line that is neither an opening nor a comment.
    fn continues(&mut self, line: &[u8]) -> Role {
        match self.opening {
            Some(Opening::Signature(_)) => self.opening = Some(Opening::Signature(true)),
            None if self.is_announced && plaintext::resembles_row(line) => {
                self.opening = Some(Opening::Picture);
                return Role::Opens { cut: None, is_code: false };
            }
            None => self.has_rows |= plaintext::is_row(line),
            _ => {}
        }

        Role::Continues
    }
}
