//! From a file's bytes to text. Every reader gets its text here: patterns, rule lists, rule files,
//! census files, scripts and plugins.
//!
//! A file may be gzipped, in any Unicode encoding or in Windows-1252, and its lines may end in LF,
//! CRLF or CR. What comes out is UTF-8 with LF.

mod unpack;
pub(crate) mod unquote;

use std::fs::File;
use std::io::{BufRead, BufReader, ErrorKind, Read};
use std::path::Path;

use cellarium_core::Cancel;
use cellarium_notation::error::{Error, Result};
use encoding_rs::WINDOWS_1252;
use unpack::unpack;
pub(crate) use unpack::{Bytes, ungzip};
pub use unquote::unquote;

/// The whole of a text that is meant to be `what`, such as "a script", and is at most `limit` bytes.
pub fn read(source: impl Read + Send, what: &str, limit: usize) -> Result<String> {
    let (mut lines, mut text) = (Lines::new(source, what, limit)?, String::new());
    while let Some(line) = lines.next(text.len())? {
        text.extend([line.as_str(), "\n"]);
    }
    Ok(text)
}

/// The same for a file, which errors name.
pub fn read_file(path: &Path, what: &str, limit: usize) -> Result<String> {
    let file = File::open(path).map_err(|error| Error::unreadable(&error));
    file.and_then(|file| read(file, what, limit)).map_err(|error| error.within(path.display()))
}

/// The lines of a text, as they are read.
pub(crate) struct Lines<'a> {
    source: BufReader<Bytes<'a>>,
    limit: usize,
    line: String,
    after_return: bool,
    /// Whether the last line was not Unicode, and so was taken for Windows-1252.
    pub is_guessed: bool,
}

impl<'a> Lines<'a> {
    pub fn new(source: impl Read + Send + 'a, what: &str, limit: usize) -> Result<Lines<'a>> {
        let source = BufReader::with_capacity(1 << 15, unpack(Box::new(source), what)?);
        Ok(Lines { source, limit, line: String::new(), after_return: false, is_guessed: false })
    }

    /// The next line, which with `used` bytes before it must stay within the limit.
    pub fn next(&mut self, used: usize) -> Result<Option<&mut String>> {
        let mut bytes = std::mem::take(&mut self.line).into_bytes();
        bytes.clear();
        if !self.fill(&mut bytes, used)? {
            return Ok(None);
        }
        let line = String::from_utf8(bytes);
        self.is_guessed = line.is_err();
        self.line = line.unwrap_or_else(|other| {
            WINDOWS_1252.decode_without_bom_handling(other.as_bytes()).0.into()
        });
        Ok(Some(&mut self.line))
    }

    /// Moves the lines at hand to `text` for as long as all their bytes are `is_plain`, which
    /// holds only for ASCII other than CR. Says how many lines they were.
    #[inline]
    pub fn move_plain(&mut self, text: &mut Vec<u8>, is_plain: impl Fn(u8) -> bool) -> usize {
        // Without short circuits this is one pass of vector compares.
        let is_chunk_plain =
            |chunk: &&[u8; 64]| chunk.iter().fold(true, |all, &b| all & is_plain(b));
        let bytes = self.source.buffer();
        if self.after_return || text.len() + bytes.len() > self.limit {
            return 0;
        }
        let chunks = bytes.as_chunks().0.iter().take_while(is_chunk_plain).count();
        let length = memchr::memrchr(b'\n', &bytes[..64 * chunks]).map_or(0, |last| last + 1);
        text.extend_from_slice(&bytes[..length]);
        let count = memchr::memchr_iter(b'\n', &bytes[..length]).count();
        self.source.consume(length);
        count
    }

    fn fill(&mut self, line: &mut Vec<u8>, used: usize) -> Result<bool> {
        loop {
            if self.source.buffer().is_empty() {
                Cancel::poll().map_err(Error::new)?;
            }
            let bytes = match self.source.fill_buf() {
                Ok([]) => return Ok(!line.is_empty()),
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
            if used + line.len() + length > self.limit {
                let message = format!("the text is over the limit of {} MiB", self.limit >> 20);
                return Err(Error::new(message));
            }
            line.extend_from_slice(&bytes[..length]);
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
