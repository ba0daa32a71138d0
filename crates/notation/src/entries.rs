//! Cutting a file into the texts of its patterns, as it is read.

use std::io::{BufRead, BufReader, ErrorKind, Read};
use std::path::Path;
use std::sync::Arc;

use crate::error::{Error, Result, offset};
use crate::limits::{MAX_PATTERN_BYTES, MAX_PATTERN_LINES};
use crate::pattern::{apgcode, rle};
use crate::syntax::lines;
use crate::unpack::{Source, unpack};
use crate::unquote::Unquoter;

/// The text of one pattern, which [`Library::read`](crate::Library::read) turns into a document.
#[derive(Clone, Debug)]
pub struct Entry {
    /// Clean UTF-8 whose lines end in LF.
    pub(crate) text: Vec<u8>,
    pub(crate) origin: Arc<str>,
    pub(crate) folder: Option<Arc<Path>>,
    line: usize,
    /// Whether it is all that the file holds.
    pub(crate) is_whole_file: bool,
}

impl Entry {
    /// The line of its file on which it begins, counting from 1.
    pub fn line(&self) -> usize {
        self.line
    }
}

/// How the pattern in an entry began.
#[derive(Clone, Copy, PartialEq)]
enum Opening {
    Header,
    /// RLE without a header, and whether its `!` has been seen.
    Body(bool),
    Code,
    /// Something else in a list of apgcodes.
    Stray,
}

/// The patterns in a file: one in any format, or many RLEs and apgcodes. A file without any
/// gives one entry all the same, whose error says what it is instead.
pub struct Entries<'a> {
    lines: Option<Result<Lines<'a>>>,
    entry: Entry,
    opening: Option<Opening>,
    /// The lines in the entry.
    length: usize,
    /// Where the `#` lines at the entry's end begin. They belong to the next pattern, if one comes.
    comments: Option<usize>,
}

impl<'a> Entries<'a> {
    /// Reads `source`, which errors call `origin`. Its rules are looked for in `folder` first.
    pub fn new(source: impl Read + Send + 'a, origin: &str, folder: Option<&Path>) -> Entries<'a> {
        let (origin, folder) = (origin.into(), folder.map(Arc::from));
        let entry = Entry { text: Vec::new(), origin, folder, line: 1, is_whole_file: true };
        let lines = Some(Lines::new(Box::new(source), MAX_PATTERN_BYTES));
        Entries { lines, entry, opening: None, length: 0, comments: None }
    }

    fn read(&mut self, lines: &mut Lines) -> Result<Option<Entry>> {
        while let Some(line) = lines.next(self.entry.text.len())? {
            let finished = self.begins_another(line).then(|| self.cut());
            match line.trim_ascii_start() {
                [] => {}
                [b'#', ..] => self.comments = self.comments.or(Some(self.entry.text.len())),
                _ => self.comments = None,
            }
            self.entry.text.extend_from_slice(line);
            self.entry.text.push(b'\n');
            self.length += 1;
            if self.opening == Some(Opening::Header)
                && self.comments.is_none()
                && finished.is_none()
            {
                self.length += lines.move_plain(&mut self.entry.text);
            }
            if self.length > MAX_PATTERN_LINES {
                return Err(Error::new(format!("the pattern has over {MAX_PATTERN_LINES} lines")));
            }
            if finished.is_some() {
                return Ok(finished);
            }
        }
        Ok(None)
    }

    /// Notes what `line` opens, and tells whether the pattern before it is thereby complete.
    fn begins_another(&mut self, line: &[u8]) -> bool {
        let (line, before) = (line.trim_ascii(), self.opening);
        let body = || rle::bare_line(line).map(Opening::Body);
        let opening = match before {
            _ if line.is_empty() || line[0] == b'#' => None,
            _ if rle::header_start(line).is_some() => Some(Opening::Header),
            _ if apgcode::find(line).is_some() => Some(Opening::Code),
            Some(Opening::Header) => None,
            Some(Opening::Code | Opening::Stray) => body().or(Some(Opening::Stray)),
            _ => body(),
        };
        self.opening = opening.or(before);
        match (before, opening) {
            (None | Some(Opening::Body(false)), _) | (_, None) => false,
            // What seemed a stray line was the title of an RLE.
            (Some(Opening::Stray), Some(Opening::Header)) => false,
            _ => true,
        }
    }

    fn cut(&mut self) -> Entry {
        self.entry.is_whole_file = false;
        let mut text = std::mem::take(&mut self.entry.text);
        let comments = text.split_off(self.comments.take().unwrap_or(text.len()));
        let finished = Entry { text, ..self.entry.clone() };
        let kept = lines(&comments).count();
        (self.entry.line, self.length) = (self.entry.line + self.length - kept, kept);
        self.entry.text = comments;
        finished
    }
}

impl Iterator for Entries<'_> {
    type Item = Result<Entry>;

    fn next(&mut self) -> Option<Result<Entry>> {
        let entry = self.lines.take()?.and_then(|mut lines| {
            let Some(entry) = self.read(&mut lines)? else {
                let text = std::mem::take(&mut self.entry.text);
                return Ok(Entry { text, ..self.entry.clone() });
            };
            self.lines = Some(Ok(lines));
            Ok(entry)
        });
        Some(entry.map_err(|error| error.within(&self.entry.origin)))
    }
}

/// The whole of a small file as clean text.
pub(crate) fn read_text(source: impl Read + Send, limit: usize) -> Result<Vec<u8>> {
    let (mut lines, mut text) = (Lines::new(Box::new(source), limit)?, Vec::new());
    while let Some(line) = lines.next(text.len())? {
        text.extend_from_slice(line);
        text.push(b'\n');
    }
    Ok(text)
}

/// The clean lines of a file, whether they end in LF, CRLF or CR.
struct Lines<'a> {
    source: BufReader<Source<'a>>,
    limit: usize,
    unquoter: Unquoter,
    line: Vec<u8>,
    /// Where the part of `line` that is yet to be given begins, if markup broke it.
    rest: Option<usize>,
    after_return: bool,
}

impl<'a> Lines<'a> {
    fn new(source: Source<'a>, limit: usize) -> Result<Lines<'a>> {
        let (source, unquoter) =
            (BufReader::with_capacity(1 << 15, unpack(source)?), Unquoter::default());
        Ok(Lines { source, limit, unquoter, line: Vec::new(), rest: None, after_return: false })
    }

    /// The next line, which with `used` bytes before it must stay within the limit.
    fn next(&mut self, used: usize) -> Result<Option<&[u8]>> {
        if self.rest.is_none() {
            if !self.fill(used)? {
                return Ok(None);
            }
            self.unquoter.clean(&mut self.line);
        }
        let rest = &self.line[self.rest.unwrap_or(0)..];
        let end = memchr::memchr(b'\n', rest);
        self.rest = end.map(|end| offset(&self.line, rest) + end + 1);
        Ok(Some(&rest[..end.unwrap_or(rest.len())]))
    }

    /// Moves the lines at hand to `text` for as long as they are the plainest RLE, which needs no
    /// cleaning and opens nothing. Says how many they were.
    fn move_plain(&mut self, text: &mut Vec<u8>) -> usize {
        // Without short circuits this is one pass of vector compares.
        let is_plain =
            |b: u8| b.is_ascii_digit() | (b == b'b') | (b == b'o') | (b == b'$') | (b == b'\n');
        let is_chunk_plain =
            |chunk: &&[u8; 64]| chunk.iter().fold(true, |all, &b| all & is_plain(b));
        let bytes = self.source.buffer();
        if self.rest.is_some() || self.after_return || text.len() + bytes.len() > self.limit {
            return 0;
        }
        let chunks = bytes.as_chunks().0.iter().take_while(is_chunk_plain).count();
        let length = memchr::memrchr(b'\n', &bytes[..64 * chunks]).map_or(0, |last| last + 1);
        text.extend_from_slice(&bytes[..length]);
        let count = memchr::memchr_iter(b'\n', &bytes[..length]).count();
        self.source.consume(length);
        count
    }

    fn fill(&mut self, used: usize) -> Result<bool> {
        self.line.clear();
        loop {
            let bytes = match self.source.fill_buf() {
                Ok([]) => return Ok(!self.line.is_empty()),
                Ok(bytes) => bytes,
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                Err(error) => return Err(Error::unreadable(&error)),
            };
            if std::mem::take(&mut self.after_return) && bytes[0] == b'\n' {
                self.source.consume(1);
                continue;
            }
            let end = memchr::memchr2(b'\n', b'\r', bytes);
            let length = end.unwrap_or(bytes.len());
            if used + self.line.len() + length > self.limit {
                let message = format!("the text is over the limit of {} MiB", self.limit >> 20);
                return Err(Error::new(message));
            }
            self.line.extend_from_slice(&bytes[..length]);
            // CR CR LF, which text mode makes of CRLF, is one line end too.
            let skipped = usize::from(bytes[length..].starts_with(b"\r\r\n"));
            self.after_return = bytes.get(length) == Some(&b'\r');
            self.source.consume(length + skipped + usize::from(end.is_some()));
            if end.is_some() {
                return Ok(true);
            }
        }
    }
}
