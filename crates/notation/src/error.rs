//! What went wrong, where, and what to do about it.

use std::borrow::Cow;
use std::{fmt, io};

use crate::printable::printable;

/// An excerpt shows at most this many characters on each side of the place.
const EXCERPT_REACH: usize = 48;

/// Why a rule or a pattern could not be read or written. It prints as the whole message:
///
/// ```text
/// rule B2/S37H: a cell on a hex grid has only 6 neighbors
///   B2/S37H
///        ^ use a count from 0 to 6
/// ```
#[derive(Clone, Debug)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug, Default)]
struct Details {
    message: String,
    /// The line at fault, and the carets that go under it.
    excerpt: Option<(String, String)>,
    advice: Option<String>,
    holds_no_pattern: bool,
    io_kind: Option<io::ErrorKind>,
}

/// The result of reading or writing.
pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    #[doc(hidden)]
    pub fn new(message: impl fmt::Display) -> Error {
        Error(Box::new(Details { message: message.to_string(), ..Details::default() }))
    }

    /// The input is something other than a pattern, as opposed to a pattern with a mistake.
    #[doc(hidden)]
    pub fn no_pattern(message: impl fmt::Display) -> Error {
        let mut error = Error::new(message);
        error.0.holds_no_pattern = true;
        error
    }

    /// A failure to read.
    #[doc(hidden)]
    pub fn unreadable(error: &io::Error) -> Error {
        Error::new(format!("cannot be read: {}", cause(error)))
    }

    #[doc(hidden)]
    pub fn advise(mut self, advice: impl Into<String>) -> Error {
        self.0.advice = Some(advice.into());
        self
    }

    /// Names the file, line or rule in which the error lies.
    #[doc(hidden)]
    pub fn within(mut self, place: impl fmt::Display) -> Error {
        self.0.message = format!("{}: {}", printable(&place.to_string()), self.0.message);
        self
    }

    /// The message on one line, without the excerpt.
    pub fn summary(&self) -> String {
        let message = self.0.message.lines().next().unwrap_or_default();
        match &self.0.advice {
            Some(advice) => format!("{message}; {advice}"),
            None => message.into(),
        }
    }

    /// Whether the input is no pattern at all, such as prose or an image.
    pub fn holds_no_pattern(&self) -> bool {
        self.0.holds_no_pattern
    }

    /// Why the operating system refused a write, if it did.
    pub fn io_kind(&self) -> Option<io::ErrorKind> {
        self.0.io_kind
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Details { message, excerpt, advice, .. } = &*self.0;
        formatter.write_str(message)?;
        if let Some((line, carets)) = excerpt {
            write!(formatter, "\n  {line}\n  {carets}")?;
        }
        let separator = if excerpt.is_some() { " " } else { "\n  " };
        advice.iter().try_for_each(|advice| write!(formatter, "{separator}{advice}"))
    }
}

impl std::error::Error for Error {}

impl From<io::Error> for Error {
    fn from(cause: io::Error) -> Error {
        let mut error = Error::new(&cause);
        error.0.io_kind = Some(cause.kind());
        error
    }
}

/// A mistake in the bytes `at`, which are a part of the text being parsed.
#[derive(Debug)]
pub struct Fault<'a> {
    at: &'a [u8],
    message: Cow<'static, str>,
    advice: Option<Cow<'static, str>>,
}

impl<'a> Fault<'a> {
    pub(crate) fn new(at: &'a [u8], message: impl Into<Cow<'static, str>>) -> Fault<'a> {
        Fault { at, message: message.into(), advice: None }
    }

    /// The first character of `rest` does not belong there.
    pub(crate) fn unexpected(rest: &'a [u8]) -> Fault<'a> {
        let start = String::from_utf8_lossy(&rest[..rest.len().min(4)]);
        let message = match start.chars().next() {
            None | Some('\n') => "the text ends too soon".into(),
            Some(found) => format!("`{}` does not belong here", shorten(found.to_string())),
        };
        Fault::new(&rest[..0], message)
    }

    pub(crate) fn advise(self, advice: impl Into<Cow<'static, str>>) -> Fault<'a> {
        Fault { advice: Some(advice.into()), ..self }
    }

    /// Gives general advice, unless there is some already.
    pub(crate) fn or_advise(self, advice: &'static str) -> Fault<'a> {
        Fault { advice: self.advice.or(Some(advice.into())), ..self }
    }

    /// The error in `source`, a text of one line.
    pub(crate) fn in_text(self, source: &[u8]) -> Error {
        let start = offset(source, self.at);
        let (before, after) = source.split_at(start);
        let before = &before[memchr::memrchr(b'\n', before).map_or(0, |end| end + 1)..];
        let after = &after[..memchr::memchr(b'\n', after).unwrap_or(after.len())];
        let show = |bytes: &[u8]| {
            printable(&String::from_utf8_lossy(bytes).replace('\t', " ")).into_owned()
        };
        let cut = |length: usize| if length > EXCERPT_REACH { "..." } else { "" };
        let lead = &before[before.len().saturating_sub(EXCERPT_REACH)..];
        let lead = format!("{}{}", cut(before.len()), show(lead));
        let tail = &after[..after.len().min(EXCERPT_REACH)];
        let width = show(&tail[..self.at.len().min(tail.len())]).chars().count().max(1);
        let carets = " ".repeat(lead.chars().count()) + &"^".repeat(width);
        Error(Box::new(Details {
            message: self.message.into(),
            excerpt: Some((format!("{lead}{}{}", show(tail), cut(after.len())), carets)),
            advice: self.advice.map(Cow::into_owned),
            ..Details::default()
        }))
    }

    /// The error in `source`, whose first line is number `first_line` of its file.
    pub fn in_file(self, source: &[u8], first_line: usize) -> Error {
        let line = first_line + lines_before(source, self.at);
        self.in_text(source).within(format_args!("line {line}"))
    }
}

/// An error's words, without the operating system's number for it.
pub fn cause(error: &io::Error) -> String {
    let text = error.to_string();
    text.split_once(" (os error").map_or(text.clone(), |(words, _)| words.to_lowercase())
}

/// Where `part` begins in `source`; the end if it is no part of it.
pub fn offset(source: &[u8], part: &[u8]) -> usize {
    part.as_ptr().addr().wrapping_sub(source.as_ptr().addr()).min(source.len())
}

/// The number of whole lines of `source` above `part`.
pub fn lines_before(source: &[u8], part: &[u8]) -> usize {
    memchr::memchr_iter(b'\n', &source[..offset(source, part)]).count()
}

/// Outside text as a message may quote it: short, and unable to command a terminal.
pub fn shorten(text: impl AsRef<[u8]>) -> String {
    let (text, most) = (text.as_ref(), 2 * EXCERPT_REACH);
    let start = String::from_utf8_lossy(&text[..text.len().min(most)]);
    format!("{}{}", printable(&start), if text.len() > most { "..." } else { "" })
}

impl<'a> nom::error::ParseError<&'a [u8]> for Fault<'a> {
    fn from_error_kind(rest: &'a [u8], _: nom::error::ErrorKind) -> Fault<'a> {
        // Parsers try and fail all the time, so the message waits until it is wanted.
        Fault::new(rest, "")
    }

    fn append(_: &'a [u8], _: nom::error::ErrorKind, first: Fault<'a>) -> Fault<'a> {
        first
    }
}

impl<'a> From<nom::Err<Fault<'a>>> for Fault<'a> {
    fn from(error: nom::Err<Fault<'a>>) -> Fault<'a> {
        match error {
            nom::Err::Error(fault) | nom::Err::Failure(fault) if fault.message.is_empty() => {
                Fault { advice: fault.advice, ..Fault::unexpected(fault.at) }
            }
            nom::Err::Error(fault) | nom::Err::Failure(fault) => fault,
            nom::Err::Incomplete(_) => Fault::unexpected(&[]),
        }
    }
}

impl<'a> From<Fault<'a>> for nom::Err<Fault<'a>> {
    fn from(fault: Fault<'a>) -> nom::Err<Fault<'a>> {
        nom::Err::Failure(fault)
    }
}
